#include "formats/tables.h"

#include "base/arena.h"
#include "base/array.h"
#include "formats/guard.h"
#include "formats/rows.h"
#include "platform/file.h"

#include <stdlib.h>
#include <string.h>

typedef struct timed_row {
    double time, values[3];
    int line;
} timed_row;

typedef PF_ARRAY(timed_row) timed_rows;

/* Reads at least one row, in order of time. The caller frees the items, even after a failure. */
static pf_status read_timed_rows(const char *bytes, size_t size, pf_row_shape shape,
                                 timed_rows *table, pf_error *error)
{
    pf_rows rows;
    pf_status status = pf_rows_open(&rows, bytes, size, error);
    while (status == PF_OK) {
        double values[4] = {0};
        int count;
        status = pf_rows_next(&rows, &shape, values, &count, error);
        if (status != PF_OK || !count)
            break;
        const double *previous = table->count ? &table->items[table->count - 1].time : NULL;
        status = pf_rows_check_time(&rows, values[0], previous, error);
        timed_row row = {values[0], {values[1], values[2], values[3]}, rows.lines.number};
        if (status == PF_OK && !PF_PUSH(*table, row))
            status = pf_fail_memory(error);
    }
    if (status == PF_OK && !table->count)
        return pf_fail(error, PF_INVALID, "has no rows of %s", shape.columns);
    pf_lines_blame_encoding(&rows.lines, status, error);
    return status;
}

static pf_status make_path(const timed_rows *table, int dimensions, pf_path **path, pf_error *error)
{
    for (int i = 0; i < table->count; i++)
        if (dimensions == 2 && table->items[i].values[2] != 0)
            return pf_fail(error, PF_INVALID, "line %d: the control is 2D, so rows are t x y",
                           table->items[i].line);
    pf_path *made = pf_path_create(table->count, NULL, NULL);
    if (!made)
        return pf_fail_memory(error);
    for (int i = 0; i < table->count; i++) {
        const double *values = table->items[i].values;
        made->times[i] = table->items[i].time;
        made->points[i] = (pf_vec3){(float)values[0], (float)values[1], (float)values[2]};
    }
    *path = made;
    return PF_OK;
}

pf_status pf_path_parse(const char *bytes, size_t size, int dimensions, pf_path **path,
                        pf_error *error)
{
    timed_rows table = {0};
    pf_status status =
        read_timed_rows(bytes, size, (pf_row_shape){"t x y [z]", 3, 4}, &table, error);
    if (status == PF_OK)
        status = make_path(&table, dimensions, path, error);
    free(table.items);
    return status;
}

pf_status pf_path_load(const char *file, int dimensions, pf_path **path, pf_error *error)
{
    char *bytes;
    size_t size;
    pf_status status = pf_file_read(file, &bytes, &size, error);
    if (status != PF_OK)
        return status;
    status = pf_path_parse(bytes, size, dimensions, path, error);
    free(bytes);
    return status == PF_OK ? PF_OK : pf_fail_within(error, status, "%s", file);
}

static pf_status make_ease(pf_arena *owner, const timed_rows *table, pf_ease *ease, pf_error *error)
{
    pf_time_map *map = pf_time_map_create(table->count);
    if (!map || !pf_arena_adopt(owner, map))
        return pf_fail_memory(error);
    for (int i = 0; i < table->count; i++) {
        if (fabs(table->items[i].values[0]) > PF_LARGEST_EASE_NUMBER)
            return pf_fail(error, PF_INVALID, "line %d: u is past the limit of a million",
                           table->items[i].line);
        map->from[i] = table->items[i].time;
        map->to[i] = table->items[i].values[0];
    }
    pf_status status = pf_ease_from_table(map, ease, error);
    int faulty = map->from[0] != 0 || map->to[0] != 0 ? 0 : table->count - 1;
    return status == PF_OK ? PF_OK
                           : pf_fail_within(error, status, "line %d", table->items[faulty].line);
}

pf_status pf_ease_table_parse(pf_arena *owner, const char *bytes, size_t size, pf_ease *ease,
                              pf_error *error)
{
    timed_rows table = {0};
    pf_status status = read_timed_rows(bytes, size, (pf_row_shape){"t u", 2, 2}, &table, error);
    if (status == PF_OK)
        status = make_ease(owner, &table, ease, error);
    free(table.items);
    return status;
}

pf_status pf_ease_load(pf_arena *owner, const char *text, pf_ease *ease, pf_error *error)
{
    if (pf_ease_is_named(text) || (!strpbrk(text, "./") && !pf_file_exists(text)))
        return pf_ease_parse(owner, text, ease, error);
    char *bytes;
    size_t size;
    pf_status status = pf_input_read(owner, text, "the ease", &bytes, &size, error);
    if (status != PF_OK)
        return status;
    status = pf_ease_table_parse(owner, bytes, size, ease, error);
    free(bytes);
    return status == PF_OK ? PF_OK : pf_fail_within(error, status, "%s", text);
}
