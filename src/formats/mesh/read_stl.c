/* STL, binary or text. It lists each triangle's corners, so those in one place are joined, in the
 * order in which they first come. Its normals are often zero, and are not used. */
#include "formats/mesh/polygons.h"

#include "author/match/weld.h"
#include "base/letters.h"
#include "formats/rows.h"

#include <stdlib.h>
#include <string.h>

enum {
    HEADER = 84, /* bytes: a title, and the count of triangles */
    TRIANGLE = 50
};

static uint32_t little_endian(const char *at)
{
    const unsigned char *bytes = (const unsigned char *)at;
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

static inline pf_status add_corner(pf_polygons *polygons, pf_welder *welder, const double xyz[3],
                                   pf_error *error)
{
    pf_status status = pf_point_check(xyz, 0, error);
    if (status != PF_OK)
        return status;
    int point = pf_welder_add(welder, (pf_vec3){(float)xyz[0], (float)xyz[1], (float)xyz[2]});
    if (point < 0)
        return pf_fail_memory(error);
    return point < PF_MAX_POINTS
               ? pf_polygons_add_corner(polygons, (pf_corner){point, -1, -1}, error)
               : pf_point_check(xyz, point, error);
}

static pf_status read_binary(pf_polygons *polygons, pf_welder *welder, pf_error *error)
{
    const pf_source *source = polygons->source;
    if (source->size < HEADER)
        return pf_fail(error, PF_INVALID, source->size ? "is too short to be STL" : "is empty");
    uint32_t count = little_endian(source->bytes + HEADER - 4);
    size_t held = (source->size - HEADER) / TRIANGLE;
    if (count > held)
        return pf_fail(error, PF_INVALID,
                       "byte 80: it counts %lu triangles but holds %lu, so it is cut short or is "
                       "not STL",
                       (unsigned long)count, (unsigned long)held);
    /* A closed surface has half as many points as triangles. */
    if (!pf_welder_reserve(welder, (int)(count / 2)) ||
        !PF_RESERVE(polygons->corners, 3 * (int)count))
        return pf_fail_memory(error);
    for (size_t i = 0; i < count; i++) {
        pf_status status = PF_OK;
        for (size_t corner = 1; status == PF_OK && corner <= 3; corner++) {
            double xyz[3];
            for (size_t axis = 0; axis < 3; axis++) {
                union {
                    uint32_t bits;
                    float value;
                } number = {
                    little_endian(source->bytes + HEADER + TRIANGLE * i + 12 * corner + 4 * axis)};
                xyz[axis] = number.value;
            }
            status = add_corner(polygons, welder, xyz, error);
        }
        if (status == PF_OK)
            status = pf_polygons_end_face(polygons, -1, error);
        if (status != PF_OK)
            return pf_fail_within(error, status, "triangle %lu", (unsigned long)i + 1);
    }
    return PF_OK;
}

static pf_status read_text(pf_polygons *polygons, pf_welder *welder, pf_error *error)
{
    pf_rows rows;
    pf_status status = pf_rows_open(&rows, polygons->source->bytes, polygons->source->size, error);
    bool is_in_facet = false;
    rows.started = rows.decimal_commas = true;
    for (pf_span line, word; status == PF_OK && pf_lines_next(&rows.lines, &line);) {
        double xyz[3];
        int count;
        if (!pf_span_word(&line, &word))
            continue;
        if (pf_span_is(word, "vertex")) {
            status = pf_rows_scan(&rows, line, &(pf_row_shape){"x y z", 3, 3}, xyz, &count, error);
            if (status == PF_OK)
                status = add_corner(polygons, welder, xyz, error);
        } else if (pf_span_is(word, "facet") || pf_span_is(word, "endfacet")) {
            is_in_facet = pf_span_is(word, "facet");
            status = pf_polygons_end_face(polygons, -1, error);
        } else if (is_in_facet && pf_keyword_check(word, error) != PF_OK) {
            status = pf_fail_within(error, PF_INVALID, "line %d", rows.lines.number);
        }
    }
    if (status == PF_OK && is_in_facet)
        return pf_rows_fail(&rows, error, PF_INVALID,
                            "the file ends within a facet, so it is cut short");
    return pf_lines_blame_encoding(&rows.lines, status, error);
}

/* Binary files start with "solid" too, but their count of triangles has a zero byte in it. */
static bool is_text(const pf_source *source)
{
    pf_span text = pf_span_without_mark((pf_span){source->bytes, source->bytes + source->size});
    bool is_wide = source->size > 1 &&
                   (!memcmp(source->bytes, "\xFF\xFE", 2) || !memcmp(source->bytes, "\xFE\xFF", 2));
    if (source->size >= HEADER &&
        source->size == HEADER + TRIANGLE * (uint64_t)little_endian(source->bytes + HEADER - 4))
        return false;
    pf_span_skip_blanks(&text);
    return is_wide || (pf_compare_folded(text.start, "solid", 5) == 0 &&
                       !memchr(source->bytes, '\0', source->size < HEADER ? source->size : HEADER));
}

static pf_status parse(pf_polygons *polygons, pf_error *error)
{
    pf_welder welder = {0};
    pf_status status =
        (is_text(polygons->source) ? read_text : read_binary)(polygons, &welder, error);
    polygons->points.items = welder.points;
    polygons->points.count = polygons->points.capacity = welder.count;
    free(welder.slots);
    return status;
}

pf_status pf_stl_read(const pf_source *source, pf_scene *scene, pf_error *error)
{
    return pf_polygons_read(source, parse, scene, error);
}
