/* Wavefront OBJ and its MTL files, with the colours that scanners put after a vertex and that
 * ZBrush puts in #MRGB comments. Groups and objects are joined into one mesh. */
#include "formats/mesh/polygons.h"

#include "base/number.h"
#include "formats/guard.h"
#include "formats/rows.h"
#include "formats/side_file.h"
#include "platform/filename.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_LIBRARIES = 64,
    LONGEST_NAME = 255 /* of a material; the rest is cut off */
};

/* The highest number that faces have given for one kind of thing, which may be defined later. */
typedef struct reference {
    int number, line;
} reference;

typedef struct obj_reader {
    pf_polygons *polygons;
    pf_rows rows;
    pf_arena *scratch;
    pf_name_table materials;
    int material; /* in use, or -1 */
    int library_count;
    pf_span libraries[MOST_LIBRARIES];
    reference highest[3]; /* point, uv and normal */
    bool has_surfaces;
    pf_text joined; /* a line that was continued */
} obj_reader;

/* Materials */

static const char *material_name(pf_span line, char name[LONGEST_NAME + 1])
{
    line = pf_span_trim(line);
    size_t length = pf_span_length(line) < LONGEST_NAME ? pf_span_length(line) : LONGEST_NAME;
    memcpy(name, line.start, length);
    name[length] = '\0';
    return name;
}

static pf_status use_material(obj_reader *reader, pf_span line, pf_error *error)
{
    const pf_character *character = reader->polygons->character;
    char name[LONGEST_NAME + 1];
    reader->material = pf_name_table_find(&reader->materials, material_name(line, name));
    if (reader->material >= 0)
        return PF_OK;
    reader->material = character->material_count;
    pf_status status = pf_polygons_add_material(reader->polygons, pf_span_of(name), error);
    if (status == PF_OK)
        pf_name_table_add(&reader->materials, character->materials[reader->material].name,
                          reader->material);
    return status;
}

/* What follows the options, such as -s 1 1 1 and -clamp on, is the name, spaces and all. */
static pf_span texture_name(pf_span line)
{
    for (pf_span rest = line, word; pf_span_word(&rest, &word) && *word.start == '-'; rest = line) {
        pf_span_word(&rest, &word);
        line = rest;
        double number;
        while (pf_span_word(&rest, &word) &&
               pf_number_scan(word.start, word.end, &number) == word.end)
            line = rest;
    }
    return pf_span_trim(line);
}

static void set_property(pf_rows *rows, pf_span word, pf_span line, pf_material *material)
{
    double values[3];
    int count = 0;
    rows->started = rows->decimal_commas = true;
    if (pf_rows_scan(rows, line, &(pf_row_shape){"r g b", 1, 3}, values, &count, NULL) != PF_OK)
        return;
    pf_vec3 color = {(float)values[0], (float)values[count > 1], (float)values[count - 1]};
    color = pf_box_clamp((pf_box){{0, 0, 0}, {1, 1, 1}}, color);
    if (pf_span_is(word, "Kd"))
        pf_vec3_store(color, material->color);
    else if (pf_span_is(word, "Ns")) /* the inverse of what Blender writes */
        material->roughness = 1 - sqrtf(pf_clamp((float)values[0] / 1000, 0, 1));
    else if (pf_span_is(word, "Pr"))
        material->roughness = color.x;
    else if (pf_span_is(word, "Pm"))
        material->metallic = color.x;
    else if (pf_span_is(word, "Ke"))
        pf_vec3_store(color, material->emission);
    else if (pf_span_is(word, "d") && color.x > 0 && color.x < 1) {
        material->color[3] = color.x;
        material->alpha_mode = PF_ALPHA_BLEND;
    }
}

/* Only the materials that faces use are read, and what is not understood is passed over. */
static pf_status parse_library(obj_reader *reader, const char *path, pf_span text, pf_error *error)
{
    pf_rows rows;
    pf_status status = pf_rows_open(&rows, text.start, pf_span_length(text), error);
    char name[LONGEST_NAME + 1];
    int index = -1;
    for (pf_span line, word; status == PF_OK && pf_lines_next(&rows.lines, &line);) {
        if (!pf_span_word(&line, &word))
            continue;
        pf_material *material = index < 0 ? NULL : &reader->polygons->character->materials[index];
        if (pf_span_is(word, "newmtl"))
            index = pf_name_table_find(&reader->materials, material_name(line, name));
        else if (material && pf_span_is(word, "map_Kd") && !material->maps[PF_MAP_COLOR].is_used)
            status = pf_polygons_add_texture(reader->polygons, path, texture_name(line), material,
                                             error);
        else if (material)
            set_property(&rows, word, line, material);
    }
    return status;
}

/* Only a file called .mtl is opened, and an absolute path is that of the maker's machine. */
static pf_status read_library(obj_reader *reader, pf_span name, bool *found, pf_error *error)
{
    const pf_source *source = reader->polygons->source;
    const char *text = pf_arena_span(reader->scratch, name.start, pf_span_length(name)),
               *path = NULL;
    if (!text || !pf_side_file_find(reader->scratch, source->path, text, &path))
        return pf_fail_memory(error);
    *found = path && pf_filename_has_extension(path, ".mtl");
    if (!*found)
        return PF_OK;
    char *bytes = NULL;
    size_t size = 0;
    pf_error cause;
    pf_status status = pf_input_read(reader->polygons->character->arena, path,
                                     "a material of the character", &bytes, &size, &cause);
    if (status == PF_OK)
        status = parse_library(reader, path, (pf_span){bytes, bytes + size}, &cause);
    free(bytes);
    if (status == PF_NO_MEMORY)
        return pf_fail_memory(error);
    if (status != PF_OK)
        pf_warn(&source->options->reporter, "the materials in %.200s are left out: %s", text,
                cause.message);
    return PF_OK;
}

/* A line lists files between spaces, but programs write one name with spaces in it too. */
static pf_status read_libraries(obj_reader *reader, pf_error *error)
{
    pf_status status = PF_OK;
    for (int i = 0; status == PF_OK && i < reader->library_count; i++) {
        pf_span line = reader->libraries[i], rest = line, word;
        bool found = false, any = false;
        status = read_library(reader, line, &found, error);
        for (int n = 0;
             status == PF_OK && !found && n < MOST_LIBRARIES && pf_span_word(&rest, &word); n++) {
            bool one = false;
            status = read_library(reader, word, &one, error);
            any |= one;
        }
        if (status == PF_OK && !found && !any)
            pf_warn(&reader->polygons->source->options->reporter,
                    "the materials in %.*s were not found; put that file beside this one",
                    PF_SPAN_SHOWN(line));
    }
    return status;
}

/* Geometry */

static pf_status set_color(pf_polygons *polygons, int point, pf_vec3 color, pf_error *error)
{
    while (polygons->colors.count <= point)
        if (!PF_PUSH(polygons->colors, (pf_vec3){1, 1, 1}))
            return pf_fail_memory(error);
    polygons->colors.items[point] = color;
    return PF_OK;
}

static pf_status read_point(obj_reader *reader, pf_span line, pf_error *error)
{
    double values[7];
    int count;
    pf_status status = pf_rows_scan(
        &reader->rows, line, &(pf_row_shape){"x y z [r] [g] [b] [a]", 3, 7}, values, &count, error);
    if (status != PF_OK)
        return status;
    status = pf_polygons_add_point(reader->polygons, values, error);
    if (status != PF_OK)
        return pf_fail_within(error, status, "line %d", reader->rows.lines.number);
    if (count < 6)
        return PF_OK;
    pf_vec3 color = {(float)values[3], (float)values[4], (float)values[5]};
    return set_color(reader->polygons, reader->polygons->points.count - 1, color, error);
}

/* Each vertex in turn has eight hex digits: a mask, red, green and blue. */
static pf_status read_polypaint(obj_reader *reader, pf_span line, pf_error *error)
{
    pf_status status = PF_OK;
    for (line = pf_span_trim(line); status == PF_OK && pf_span_length(line) >= 8; line.start += 8) {
        char digits[7] = {0};
        unsigned long rgb = strtoul(memcpy(digits, line.start + 2, 6), NULL, 16);
        pf_vec3 color = {(float)(rgb >> 16 & 255), (float)(rgb >> 8 & 255), (float)(rgb & 255)};
        status = set_color(reader->polygons, reader->polygons->colors.count,
                           pf_vec3_scale(color, 1.0f / 255), error);
    }
    return status;
}

/* Programs write NaN for a collapsed triangle's, so one that cannot be read is zero. */
static pf_vec3 read_direction(obj_reader *reader, pf_span line)
{
    double values[3];
    int count;
    return pf_rows_scan(&reader->rows, line, &(pf_row_shape){"x y z", 1, 3}, values, &count, NULL)
               ? (pf_vec3){0, 0, 0}
               : (pf_vec3){(float)values[0], (float)values[1], (float)values[2]};
}

/* Takes a number from 1, or one counted back from the `known`, as one from 0. */
static bool take_reference(obj_reader *reader, pf_span *word, int kind, int known, int *index)
{
    const char *at = word->start + (word->start < word->end && *word->start == '-');
    int number = 0;
    for (; at < word->end && *at >= '0' && *at <= '9' && number <= PF_MAX_CORNERS; at++)
        number = 10 * number + (*at - '0');
    *index = at == word->start ? -1 : *word->start == '-' ? known - number : number - 1;
    bool is_valid = (*index >= 0 && number > 0) || (kind > 0 && number == 0 && *index < 0);
    if (*index >= reader->highest[kind].number)
        reader->highest[kind] = (reference){*index + 1, reader->rows.lines.number};
    word->start = at + (at < word->end && *at == '/');
    return is_valid && (at == word->end || *at == '/');
}

static pf_status read_face(obj_reader *reader, pf_span line, pf_error *error)
{
    pf_polygons *polygons = reader->polygons;
    pf_status status = PF_OK;
    int count = 0;
    for (pf_span word; status == PF_OK && pf_span_word(&line, &word) && *word.start != '#';
         count++) {
        pf_span rest = word;
        pf_corner corner;
        if (take_reference(reader, &rest, 0, polygons->points.count, &corner.point) &&
            take_reference(reader, &rest, 1, polygons->uvs.count, &corner.uv) &&
            take_reference(reader, &rest, 2, polygons->normals.count, &corner.normal))
            status = pf_polygons_add_corner(polygons, corner, error);
        else
            status = pf_fail(error, PF_INVALID,
                             "\"%.*s\" is not a corner of a face, such as 7, 7/2 or 7/2/5, with "
                             "vertices counted from 1",
                             PF_SPAN_SHOWN(word));
    }
    if (status == PF_OK && count < 3 &&
        reader->rows.lines.rest.start == reader->rows.lines.rest.end)
        status = pf_fail(error, PF_INVALID, "the file ends within a face, so it is cut short");
    if (status == PF_OK)
        status = pf_polygons_end_face(polygons, reader->material, error);
    return status == PF_OK ? PF_OK
                           : pf_fail_within(error, status, "line %d", reader->rows.lines.number);
}

static pf_status read_statement(obj_reader *reader, pf_span word, pf_span line, pf_error *error)
{
    pf_polygons *polygons = reader->polygons;
    if (pf_span_is(word, "v"))
        return read_point(reader, line, error);
    if (pf_span_is(word, "f"))
        return read_face(reader, line, error);
    if (pf_span_is(word, "vn") || pf_span_is(word, "vt")) {
        pf_vec3 read = read_direction(reader, line);
        bool added = pf_span_is(word, "vn") ? PF_PUSH(polygons->normals, read)
                                            : PF_PUSH(polygons->uvs, (pf_uv){read.x, read.y});
        return added ? PF_OK : pf_fail_memory(error);
    }
    if (pf_span_is(word, "usemtl"))
        return use_material(reader, line, error);
    if (pf_span_is(word, "#MRGB"))
        return read_polypaint(reader, line, error);
    if (pf_span_is(word, "mtllib") && reader->library_count < MOST_LIBRARIES) {
        line = pf_span_trim(line);
        const char *copy = pf_arena_span(reader->scratch, line.start, pf_span_length(line));
        if (!copy)
            return pf_fail_memory(error);
        reader->libraries[reader->library_count++] = pf_span_of(copy);
    }
    reader->has_surfaces |= pf_span_is(word, "surf");
    return *word.start == '#' || pf_keyword_check(word, error) == PF_OK
               ? PF_OK
               : pf_fail_within(error, PF_INVALID, "line %d", reader->rows.lines.number);
}

/* A backslash at the end of a line joins the next to it; in a comment it is only a path's. */
static bool next_statement(obj_reader *reader, pf_span *line)
{
    pf_text *joined = &reader->joined;
    joined->size = 0;
    while (pf_lines_next(&reader->rows.lines, line)) {
        *line = pf_span_trim(*line);
        bool goes_on = line->start < line->end && line->end[-1] == '\\' && *line->start != '#';
        if (!goes_on && !joined->size)
            return true;
        pf_text_bytes(joined, line->start, pf_span_length(*line) - goes_on);
        pf_text_add(joined, " ");
        if (!goes_on)
            break;
    }
    if (joined->size)
        *line = (pf_span){joined->bytes, joined->bytes + joined->size};
    return joined->size;
}

/* Some programs name uvs and normals that they then leave out altogether. */
static pf_status check_references(obj_reader *reader, pf_error *error)
{
    static const char *const kinds[] = {"vertex", "texture coordinate", "normal"};
    pf_polygons *polygons = reader->polygons;
    int known[] = {polygons->points.count, polygons->uvs.count, polygons->normals.count};
    for (int kind = 0; kind < 3; kind++)
        if (reader->highest[kind].number > known[kind] && (kind == 0 || known[kind] > 0))
            return pf_fail(error, PF_INVALID, "line %d: a face has %s %d, but there are only %d",
                           reader->highest[kind].line, kinds[kind], reader->highest[kind].number,
                           known[kind]);
    for (int i = 0; i < polygons->shadings.count; i++) {
        pf_corner_shading *corner = &polygons->shadings.items[i];
        *corner = (pf_corner_shading){known[1] ? corner->uv : -1, known[2] ? corner->normal : -1};
    }
    return PF_OK;
}

static pf_status read_statements(obj_reader *reader, pf_error *error)
{
    pf_polygons *polygons = reader->polygons;
    const pf_source *source = polygons->source;
    pf_status status = pf_rows_open(&reader->rows, source->bytes, source->size, error);
    reader->rows.started = reader->rows.decimal_commas = true; /* only spaces separate */
    for (pf_span line, word; status == PF_OK && next_statement(reader, &line);)
        if (pf_span_word(&line, &word))
            status = read_statement(reader, word, line, error);
    if (status != PF_OK)
        return pf_lines_blame_encoding(&reader->rows.lines, status, error);
    if (reader->joined.failure)
        return pf_fail_memory(error);
    if (reader->has_surfaces)
        pf_warn(&source->options->reporter,
                "its free-form surfaces are left out; convert them to polygons");
    status = check_references(reader, error);
    return status == PF_OK && polygons->character->material_count ? read_libraries(reader, error)
                                                                  : status;
}

static pf_status parse(pf_polygons *polygons, pf_error *error)
{
    obj_reader reader = {.polygons = polygons, .scratch = pf_arena_create(), .material = -1};
    pf_status status = reader.scratch && pf_name_table_init(&reader.materials, reader.scratch,
                                                            PF_MAX_MESH_MATERIALS)
                           ? read_statements(&reader, error)
                           : pf_fail_memory(error);
    pf_text_free(&reader.joined);
    pf_shared_release(reader.scratch);
    return status;
}

pf_status pf_obj_read(const pf_source *source, pf_scene *scene, pf_error *error)
{
    return pf_polygons_read(source, parse, scene, error);
}
