#include "author/curves/ease.h"

#include "base/arena.h"
#include "base/array.h"
#include "base/number.h"
#include "runtime/math/vec3.h"

#include <stdlib.h>
#include <string.h>

enum {
    NAMED_CURVES = PF_EASE_BEZIER
};

static const char *const names[] = {"linear", "in", "out", "in-out", "cubic-bezier", "table"};

typedef PF_ARRAY(double) number_list;

static const char *skip_blanks(const char *text)
{
    return text + strspn(text, " \t");
}

/* Reads "(a, b, ...)", which must end the text. */
static pf_status read_arguments(const char *text, number_list *numbers, pf_error *error)
{
    const char *end = text + strlen(text);
    for (char before = '('; *text == before; before = ',') {
        double number;
        text = pf_number_scan(skip_blanks(text + 1), end, &number);
        if (!text || fabs(number) > PF_LARGEST_EASE_NUMBER)
            return pf_fail(error, PF_INVALID, "expected a number of at most a million");
        if (!PF_PUSH(*numbers, number))
            return pf_fail_memory(error);
        text = skip_blanks(text);
    }
    if (!numbers->count || *text != ')' || *skip_blanks(text + 1))
        return pf_fail(error, PF_INVALID, "expected numbers in brackets, with commas between");
    return PF_OK;
}

static pf_status make_bezier(const number_list *numbers, pf_ease *ease, pf_error *error)
{
    if (numbers->count != PF_COUNT(ease->bezier))
        return pf_fail(error, PF_INVALID, "expected 4 numbers, not %d", numbers->count);
    for (int i = 0; i < numbers->count; i++) {
        if (i % 2 == 0 && (numbers->items[i] < 0 || numbers->items[i] > 1))
            return pf_fail(error, PF_INVALID, "the first and third numbers must be from 0 to 1");
        ease->bezier[i] = (float)numbers->items[i];
    }
    return PF_OK;
}

pf_status pf_ease_from_table(const pf_time_map *table, pf_ease *ease, pf_error *error)
{
    int last = table->count - 1;
    for (int row = 0; row < last; row++)
        if (!(table->from[row] < table->from[row + 1]))
            return pf_fail(error, PF_INVALID, "t must increase, and does not in row %d", row + 2);
    if (table->from[0] != 0 || table->to[0] != 0 || table->from[last] != 1 || table->to[last] != 1)
        return pf_fail(error, PF_INVALID, "the rows must run from 0 0 to 1 1");
    *ease = (pf_ease){.kind = PF_EASE_TABLE, .table = table};
    return PF_OK;
}

static pf_status make_table(pf_arena *owner, const number_list *numbers, pf_ease *ease,
                            pf_error *error)
{
    if (numbers->count % 2)
        return pf_fail(error, PF_INVALID, "expected pairs of t and u");
    pf_time_map *table = pf_time_map_create(numbers->count / 2);
    if (!table || !pf_arena_adopt(owner, table))
        return pf_fail_memory(error);
    for (int i = 0; i < numbers->count; i++)
        (i % 2 ? table->to : table->from)[i / 2] = numbers->items[i];
    return pf_ease_from_table(table, ease, error);
}

static pf_status read_curve(pf_arena *owner, const char *arguments, pf_ease *ease, pf_error *error)
{
    number_list numbers = {0};
    pf_status status = read_arguments(arguments, &numbers, error);
    if (status == PF_OK)
        status = ease->kind == PF_EASE_BEZIER ? make_bezier(&numbers, ease, error)
                                              : make_table(owner, &numbers, ease, error);
    free(numbers.items);
    return status == PF_OK ? PF_OK : pf_fail_within(error, status, "%s", names[ease->kind]);
}

/* Sets `rest` to what follows the name; -1 if the text is not written as a curve. */
static int find_kind(const char *text, const char **rest)
{
    for (int kind = 0; kind < PF_COUNT(names); kind++) {
        size_t length = strlen(names[kind]);
        if (strncmp(text, names[kind], length) != 0)
            continue;
        *rest = skip_blanks(text + length);
        if (**rest == (kind < NAMED_CURVES ? '\0' : '('))
            return kind;
    }
    return -1;
}

bool pf_ease_is_named(const char *text)
{
    const char *rest;
    return find_kind(text, &rest) >= 0;
}

pf_status pf_ease_parse(pf_arena *owner, const char *text, pf_ease *ease, pf_error *error)
{
    const char *rest;
    int kind = find_kind(text, &rest);
    if (kind < 0)
        return pf_fail(error, PF_INVALID,
                       "no easing is called \"%.80s\"; use linear, in, out, in-out or "
                       "cubic-bezier(a,b,c,d)",
                       text);
    pf_ease read = {.kind = (pf_ease_kind)kind};
    pf_status status = kind < NAMED_CURVES ? PF_OK : read_curve(owner, rest, &read, error);
    if (status == PF_OK)
        *ease = read;
    return status;
}

void pf_ease_write(const pf_ease *ease, pf_text *text)
{
    pf_text_add(text, names[ease->kind]);
    if ((int)ease->kind < NAMED_CURVES)
        return;
    pf_text_add(text, "(");
    if (ease->kind == PF_EASE_BEZIER)
        pf_text_floats(text, ease->bezier, PF_COUNT(ease->bezier), ",");
    for (int row = 0; ease->kind == PF_EASE_TABLE && row < ease->table->count; row++) {
        pf_text_add(text, row ? ", " : "");
        pf_text_double(text, ease->table->from[row]);
        pf_text_add(text, ",");
        pf_text_double(text, ease->table->to[row]);
    }
    pf_text_add(text, ")");
}

void pf_ease_handles(const pf_ease *ease, float handles[4])
{
    const float third = 1.0f / 3;
    bool eases_in = ease->kind == PF_EASE_IN || ease->kind == PF_EASE_IN_OUT;
    bool eases_out = ease->kind == PF_EASE_OUT || ease->kind == PF_EASE_IN_OUT;
    const float named[] = {third,
                           eases_in    ? 0
                           : eases_out ? 2 * third
                                       : third,
                           2 * third,
                           eases_out  ? 1
                           : eases_in ? third
                                      : 2 * third};
    memcpy(handles, ease->kind == PF_EASE_BEZIER ? ease->bezier : named, sizeof named);
}
