#include "formats/json.h"

#include "base/array.h"
#include "base/text.h"

#include <errno.h>
#include <float.h>
#include <json.h>
#include <math.h>
#include <stdarg.h>
#include <string.h>

enum {
    MAX_DEPTH = 64
};

static int line_at(const char *bytes, size_t offset)
{
    int line = 1;
    for (size_t i = 0; i < offset; i++)
        line += bytes[i] == '\n' || (bytes[i] == '\r' && (i + 1 == offset || bytes[i + 1] != '\n'));
    return line;
}

/* json-c stops at a NUL. Only padding, as in a .glb, may follow one. */
static pf_status check_nothing_follows(const char *bytes, size_t end, size_t size, pf_error *error)
{
    while (end < size && (unsigned char)bytes[end] <= ' ')
        end++;
    if (end == size)
        return PF_OK;
    return pf_fail(error, PF_INVALID, "line %d: not valid JSON: more follows its end",
                   line_at(bytes, end));
}

static pf_status parse(json_tokener *tokener, const char *bytes, size_t size, json_object **root,
                       pf_error *error)
{
    json_tokener_set_flags(tokener, JSON_TOKENER_STRICT | JSON_TOKENER_VALIDATE_UTF8);
    errno = 0;
    *root = json_tokener_parse_ex(tokener, bytes, (int)size);
    enum json_tokener_error fault = json_tokener_get_error(tokener);
    if (*root)
        return check_nothing_follows(bytes, json_tokener_get_parse_end(tokener), size, error);
    /* json-c has no code of its own for this. */
    if (errno == ENOMEM)
        return pf_fail_memory(error);
    int line = line_at(bytes, json_tokener_get_parse_end(tokener));
    if (fault == json_tokener_error_depth)
        return pf_fail(error, PF_LIMIT, "line %d: JSON nested past the limit of %d levels", line,
                       MAX_DEPTH);
    const char *cause = fault == json_tokener_continue  ? "it ends too early"
                        : fault == json_tokener_success ? "it holds no value"
                                                        : json_tokener_error_desc(fault);
    return pf_fail(error, PF_INVALID, "line %d: not valid JSON: %s", line, cause);
}

pf_json pf_json_open(pf_json_document *document, const char *bytes, size_t size, pf_error *error)
{
    size_t mark = size >= 3 && memcmp(bytes, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    *document = (pf_json_document){.error = error};
    json_tokener *tokener = json_tokener_new_ex(MAX_DEPTH);
    document->status = tokener ? parse(tokener, bytes + mark, size - mark, &document->root, error)
                               : pf_fail_memory(error);
    if (tokener)
        json_tokener_free(tokener);
    return (pf_json){.document = document, .value = document->root};
}

pf_status pf_json_close(pf_json_document *document)
{
    json_object_put(document->root);
    document->root = NULL;
    return document->status;
}

void pf_json_path(const pf_json *json, char *path, size_t size)
{
    path[0] = '\0';
    if (!json->parent)
        return;
    pf_json_path(json->parent, path, size);
    size_t used = strlen(path);
    if (json->key)
        snprintf(path + used, size - used, "%s%s", used ? "." : "", json->key);
    else
        snprintf(path + used, size - used, "[%d]", json->index);
}

bool pf_json_check(const pf_json *json, pf_status status)
{
    if (status == PF_OK || !pf_json_ok(json))
        return pf_json_ok(json);
    char path[256];
    pf_json_path(json, path, sizeof path);
    if (path[0])
        pf_error_locate(json->document->error, "%s", path);
    json->document->status = status;
    return false;
}

bool pf_json_fail(const pf_json *json, pf_status status, const char *format, ...)
{
    if (!pf_json_ok(json))
        return false;
    pf_error cause;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause.message, sizeof cause.message, format, arguments);
    va_end(arguments);
    return pf_json_check(json, pf_fail(json->document->error, status, "%s", cause.message));
}

bool pf_json_fail_memory(const pf_json *json)
{
    return pf_json_fail(json, PF_NO_MEMORY, "out of memory");
}

/* False for an absent value too, but that is no failure. */
static bool holds(const pf_json *json, json_type type, const char *expected)
{
    if (!json->value || !pf_json_ok(json))
        return false;
    json_type found = json_object_get_type(json->value);
    return found == type || (type == json_type_double && found == json_type_int) ||
           pf_json_fail(json, PF_INVALID, "expected %s", expected);
}

pf_json pf_json_get(const pf_json *object, const char *key)
{
    pf_json member = {object->document, NULL, object, key, 0};
    if (holds(object, json_type_object, "an object"))
        member.value = json_object_object_get(object->value, key);
    return member;
}

pf_json pf_json_need(const pf_json *object, const char *key)
{
    pf_json member = pf_json_get(object, key);
    if (!member.value)
        pf_json_fail(object, PF_INVALID, "\"%s\" is missing", key);
    return member;
}

static pf_json member_at(const pf_json *object, const struct lh_entry *entry)
{
    if (!entry || !pf_json_ok(object))
        return (pf_json){.document = object->document};
    return (pf_json){object->document, lh_entry_v(entry), object, lh_entry_k(entry), 0};
}

pf_json pf_json_first(const pf_json *object)
{
    bool has_members = holds(object, json_type_object, "an object");
    return member_at(object,
                     has_members ? lh_table_head(json_object_get_object(object->value)) : NULL);
}

pf_json pf_json_next(const pf_json *member)
{
    struct lh_table *members = json_object_get_object(member->parent->value);
    return member_at(member->parent, lh_entry_next(lh_table_lookup_entry(members, member->key)));
}

bool pf_json_is_string(const pf_json *json)
{
    return json_object_is_type(json->value, json_type_string);
}

int pf_json_count(const pf_json *array)
{
    return holds(array, json_type_array, "an array") ? (int)json_object_array_length(array->value)
                                                     : 0;
}

pf_json pf_json_at(const pf_json *array, int index)
{
    pf_json item = {array->document, NULL, array, NULL, index};
    bool listed = index >= 0 && index < pf_json_count(array);
    if (listed)
        item.value = json_object_array_get_idx(array->value, (size_t)index);
    if (!item.value)
        pf_json_fail(&item, PF_INVALID,
                     listed ? "expected a value, not null" : "there is no such item");
    return item;
}

bool pf_json_bool(pf_json json, bool fallback)
{
    return holds(&json, json_type_boolean, "true or false") ? json_object_get_boolean(json.value)
                                                            : fallback;
}

static double number_within(const pf_json *json, double largest, double fallback)
{
    if (!holds(json, json_type_double, "a number"))
        return fallback;
    double value = json_object_get_double(json->value);
    if (fabs(value) <= largest)
        return value;
    pf_json_fail(json, PF_INVALID,
                 isnan(value) ? "expected a number, not NaN" : "the number is too large");
    return fallback;
}

double pf_json_number(pf_json json, double fallback)
{
    return number_within(&json, DBL_MAX, fallback);
}

float pf_json_float(pf_json json, float fallback)
{
    return (float)number_within(&json, FLT_MAX, fallback);
}

int pf_json_int(pf_json json, int low, int high, int fallback)
{
    if (!json.value)
        return fallback;
    double value = pf_json_number(json, fallback);
    if (value >= low && value <= high && value == floor(value))
        return (int)value;
    if (high < low)
        pf_json_fail(&json, PF_INVALID, "it refers to something that the file does not have");
    else
        pf_json_fail(&json, PF_INVALID, "expected a whole number from %d to %d", low, high);
    return fallback;
}

const char *pf_json_string(pf_json json, const char *fallback)
{
    return holds(&json, json_type_string, "a string") ? json_object_get_string(json.value)
                                                      : fallback;
}

int pf_json_choice(pf_json json, const char *const *words, int count, int fallback)
{
    const char *word = pf_json_string(json, NULL);
    int index = word ? pf_word_find(words, count, word) : fallback;
    if (!word || index >= 0)
        return index;
    pf_text choices = {0};
    for (int i = 0; i < count; i++)
        pf_text_format(&choices, "%s%s", i ? ", " : "", words[i]);
    pf_json_fail(&json, PF_INVALID, "\"%s\" is not one of: %s", word,
                 choices.bytes ? choices.bytes : "");
    pf_text_free(&choices);
    return fallback;
}

bool pf_json_floats(pf_json json, int count, float *values)
{
    if (!json.value)
        return false;
    int found = pf_json_count(&json);
    if (found != count)
        return pf_json_fail(&json, PF_INVALID, "expected %d numbers, not %d", count, found);
    for (int i = 0; i < count; i++)
        values[i] = pf_json_float(pf_json_at(&json, i), 0);
    return pf_json_ok(&json);
}
