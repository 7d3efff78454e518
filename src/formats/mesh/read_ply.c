/* PLY (Turk, 1994), as text or in either byte order, with MeshLab's textures. */
#include "formats/mesh/polygons.h"

#include "base/letters.h"
#include "base/number.h"

#include <limits.h>
#include <string.h>

enum {
    MOST_ELEMENTS = 32,
    MOST_PROPERTIES = 128
};

typedef enum number_type {
    INT8,
    UINT8,
    INT16,
    UINT16,
    INT32,
    UINT32,
    FLOAT32,
    FLOAT64,
    NO_TYPE
} number_type;

static const char *const type_names[][NO_TYPE] = {
    {"char", "uchar", "short", "ushort", "int", "uint", "float", "double"},
    {"int8", "uint8", "int16", "uint16", "int32", "uint32", "float32", "float64"}};

/* What a property is read for. */
typedef enum role {
    X,
    Y,
    Z,
    NX,
    NY,
    NZ,
    RED,
    GREEN,
    BLUE,
    U,
    V,
    TEXTURE,
    CORNERS,
    CORNER_UVS,
    UNUSED,
    ROLE_COUNT
} role;

static const struct {
    const char *name;
    role role;
} role_names[] = {{"x", X},
                  {"y", Y},
                  {"z", Z},
                  {"nx", NX},
                  {"ny", NY},
                  {"nz", NZ},
                  {"red", RED},
                  {"green", GREEN},
                  {"blue", BLUE},
                  {"r", RED},
                  {"g", GREEN},
                  {"b", BLUE},
                  {"diffuse_red", RED},
                  {"diffuse_green", GREEN},
                  {"diffuse_blue", BLUE},
                  {"s", U},
                  {"t", V},
                  {"u", U},
                  {"v", V},
                  {"texture_u", U},
                  {"texture_v", V},
                  {"texture_s", U},
                  {"texture_t", V},
                  {"texnumber", TEXTURE},
                  {"vertex_indices", CORNERS},
                  {"vertex_index", CORNERS},
                  {"texcoord", CORNER_UVS}};

typedef struct property {
    number_type type, count_type; /* the second is NO_TYPE unless it is a list */
    role role;
} property;

typedef struct element {
    pf_span name;
    bool is_face, is_strips;
    int count, property_count;
    property properties[MOST_PROPERTIES];
    number_type types[ROLE_COUNT]; /* NO_TYPE for a role that it lacks */
} element;

typedef struct ply_reader {
    pf_polygons *polygons;
    pf_lines lines;
    bool is_binary, is_big_endian;
    int element_count;
    element elements[MOST_ELEMENTS];
    const element *vertices;
    pf_span rest;  /* of the bytes, or of the line of text */
    pf_span fault; /* a word that is not a number */
    bool is_short;
} ply_reader;

/* The header */

static number_type type_named(pf_span word)
{
    for (number_type type = 0; type < NO_TYPE; type++)
        if (pf_span_is(word, type_names[0][type]) || pf_span_is(word, type_names[1][type]))
            return type;
    return NO_TYPE;
}

static pf_status read_property(element *owner, pf_span line, pf_error *error)
{
    pf_span word = {line.end, line.end}, name;
    property read = {.count_type = NO_TYPE, .role = UNUSED};
    bool is_list = pf_span_word(&line, &word) && pf_span_is(word, "list");
    if (is_list && pf_span_word(&line, &word) && (read.count_type = type_named(word)) != NO_TYPE)
        pf_span_word(&line, &word);
    if ((read.type = type_named(word)) == NO_TYPE || !pf_span_word(&line, &name))
        return pf_fail(error, PF_INVALID, "a property needs a type, such as float, and a name");
    if (owner->property_count == MOST_PROPERTIES)
        return pf_fail(error, PF_LIMIT, "is past the limit of 128 properties an element");
    for (int i = 0; i < PF_COUNT(role_names); i++) {
        role named = role_names[i].role;
        if (pf_span_is(name, role_names[i].name) && is_list == (named >= CORNERS) &&
            owner->types[named] == NO_TYPE)
            read.role = named;
    }
    owner->types[read.role] = read.type;
    owner->properties[owner->property_count++] = read;
    return PF_OK;
}

static pf_status read_element(ply_reader *reader, pf_span line, pf_error *error)
{
    pf_span name, word;
    double count;
    if (!pf_span_word(&line, &name) || !pf_span_word(&line, &word) ||
        pf_number_scan(word.start, word.end, &count) != word.end || count < 0 ||
        count != floor(count))
        return pf_fail(error, PF_INVALID, "an element needs a name and a whole count");
    if (count > (double)reader->polygons->source->size)
        return pf_fail(
            error, PF_INVALID,
            "the file is too short to hold %.*s of \"%.*s\", so it is cut short or damaged",
            PF_SPAN_SHOWN(word), PF_SPAN_SHOWN(name));
    if (reader->element_count == MOST_ELEMENTS)
        return pf_fail(error, PF_LIMIT, "is past the limit of 32 kinds of element");
    element *added = &reader->elements[reader->element_count++];
    *added = (element){name, pf_span_is(name, "face"), pf_span_is(name, "tristrips"),
                       .count = (int)count};
    for (int i = 0; i < ROLE_COUNT; i++)
        added->types[i] = NO_TYPE;
    if (!reader->vertices && pf_span_is(name, "vertex"))
        reader->vertices = added;
    return PF_OK;
}

static pf_status read_comment(pf_polygons *polygons, pf_span line, pf_error *error)
{
    pf_span word;
    if (!pf_span_word(&line, &word) || !pf_span_is(word, "TextureFile"))
        return PF_OK;
    pf_character *character = polygons->character;
    pf_status status = pf_polygons_add_material(polygons, pf_span_of(""), error);
    return status != PF_OK
               ? status
               : pf_polygons_add_texture(polygons, polygons->source->path, pf_span_trim(line),
                                         &character->materials[character->material_count - 1],
                                         error);
}

static pf_status read_declaration(ply_reader *reader, pf_span word, pf_span line, pf_error *error)
{
    bool is_prose = pf_span_is(word, "comment") || pf_span_is(word, "obj_info");
    if (!is_prose && pf_keyword_check((pf_span){word.start, line.end}, error) != PF_OK)
        return PF_INVALID;
    if (pf_span_is(word, "element"))
        return read_element(reader, line, error);
    if (pf_span_is(word, "property"))
        return reader->element_count
                   ? read_property(&reader->elements[reader->element_count - 1], line, error)
                   : pf_fail(error, PF_INVALID, "a property comes before any element");
    if (pf_span_is(word, "comment"))
        return read_comment(reader->polygons, line, error);
    if (!pf_span_is(word, "format") || !pf_span_word(&line, &word))
        return PF_OK;
    reader->is_big_endian = pf_span_is(word, "binary_big_endian");
    reader->is_binary = reader->is_big_endian || pf_span_is(word, "binary_little_endian");
    return reader->is_binary || pf_span_is(word, "ascii")
               ? PF_OK
               : pf_fail(error, PF_INVALID, "\"%.*s\" is not a format of PLY", PF_SPAN_SHOWN(word));
}

static pf_status read_header(ply_reader *reader, pf_error *error)
{
    static const char ending[] = "end_header";
    const pf_source *source = reader->polygons->source;
    const char *end = pf_find_bytes(source->bytes, source->size, ending, sizeof ending - 1);
    pf_lines *lines = &reader->lines;
    pf_span line = {source->bytes, source->bytes}, word;
    pf_status status = pf_lines_open(lines, source->bytes,
                                     end ? (size_t)(end - source->bytes) : source->size, error);
    while (status == PF_OK && !pf_span_length(pf_span_trim(line)) && pf_lines_next(lines, &line))
        continue;
    if (status == PF_OK && !pf_span_is(pf_span_trim(line), "ply"))
        return pf_fail(error, PF_INVALID,
                       source->size ? "line 1: is not PLY, which starts with \"ply\"" : "is empty");
    if (status != PF_OK || !end)
        return status ? status
                      : pf_fail(error, PF_INVALID, "has no end_header, so it is cut short");
    bool ends_in_return = line.end[0] == '\r';
    while (status == PF_OK && pf_lines_next(lines, &line))
        if (pf_span_word(&line, &word))
            status = read_declaration(reader, word, line, error);
    if (status != PF_OK)
        return pf_fail_within(error, status, "line %d", lines->number);
    /* Binary data may start with any byte, so just one line ending is passed. */
    bool ends_in_feed =
        !ends_in_return || memchr(source->bytes, '\n', (size_t)(end - source->bytes));
    end += sizeof ending - 1 + strspn(end + sizeof ending - 1, " \t");
    end += *end == '\r';
    end += *end == '\n' && ends_in_feed;
    reader->rest = (pf_span){end, source->bytes + source->size};
    if (reader->is_binary)
        return PF_OK;
    int header_lines = lines->number + 1;
    status = pf_lines_open(lines, end, pf_span_length(reader->rest), error);
    lines->number = header_lines;
    reader->rest.end = end;
    return status;
}

/* The body */

static double take_text(ply_reader *reader)
{
    pf_span word;
    while (!pf_span_word(&reader->rest, &word))
        if (!pf_lines_next(&reader->lines, &reader->rest)) {
            reader->is_short = true;
            return 0;
        }
    double value;
    if (pf_number_scan(word.start, word.end, &value) == word.end)
        return value;
    reader->fault = word;
    return NAN;
}

/* After the end it gives zeros. With a constant size, the loop becomes one load. */
static inline uint64_t take_bits(ply_reader *reader, size_t size)
{
    if (pf_span_length(reader->rest) < size) {
        reader->is_short = true;
        return 0;
    }
    const unsigned char *bytes = (const unsigned char *)reader->rest.start;
    reader->rest.start += size;
    uint64_t bits = 0;
#pragma GCC unroll 8
    for (size_t i = 0; i < size; i++)
        bits |= (uint64_t)bytes[i] << 8 * i;
    return reader->is_big_endian ? __builtin_bswap64(bits) >> (64 - 8 * size) : bits;
}

/* What is not a number gives NaN, which a normal may be. */
static inline double take(ply_reader *reader, number_type type)
{
    if (!reader->is_binary)
        return take_text(reader);
    union {
        uint32_t bits;
        float value;
    } narrow;
    union {
        uint64_t bits;
        double value;
    } wide;
    switch (type) {
    case INT8: return (int8_t)take_bits(reader, 1);
    case UINT8: return (uint8_t)take_bits(reader, 1);
    case INT16: return (int16_t)take_bits(reader, 2);
    case UINT16: return (uint16_t)take_bits(reader, 2);
    case INT32: return (int32_t)take_bits(reader, 4);
    case UINT32: return (uint32_t)take_bits(reader, 4);
    case FLOAT32: narrow.bits = (uint32_t)take_bits(reader, 4); return narrow.value;
    default: wide.bits = take_bits(reader, 8); return wide.value;
    }
}

static pf_vec3 vector_at(const double *values, double scale)
{
    return (pf_vec3){pf_usable_or_zero(values[0] * scale), pf_usable_or_zero(values[1] * scale),
                     pf_usable_or_zero(values[2] * scale)};
}

static pf_status add_vertex(ply_reader *reader, const double *values, pf_error *error)
{
    pf_polygons *polygons = reader->polygons;
    const number_type *types = reader->vertices->types;
    double scale = types[RED] >= FLOAT32 ? 1 : types[RED] == UINT16 ? 1 / 65535.0 : 1 / 255.0;
    if ((types[NX] != NO_TYPE && !PF_PUSH(polygons->normals, vector_at(values + NX, 1))) ||
        (types[RED] != NO_TYPE && !PF_PUSH(polygons->colors, vector_at(values + RED, scale))) ||
        (types[U] != NO_TYPE && !PF_PUSH(polygons->uvs, (pf_uv){pf_usable_or_zero(values[U]),
                                                                pf_usable_or_zero(values[V])})))
        return pf_fail_memory(error);
    return pf_polygons_add_point(polygons, values, error);
}

static inline pf_status add_corner(ply_reader *reader, double point, pf_error *error)
{
    const element *vertices = reader->vertices;
    if (!(point >= 0 && point < vertices->count && point == (int)point))
        return isnan(point)
                   ? pf_fail(error, PF_INVALID, "a vertex's number is not a number")
                   : pf_fail(error, PF_INVALID, "it has vertex %s, but there are only %d",
                             pf_rounded_text(pf_usable_or_zero(point), 10).text, vertices->count);
    int index = (int)point;
    return pf_polygons_add_corner(reader->polygons,
                                  (pf_corner){index, vertices->types[U] == NO_TYPE ? -1 : index,
                                              vertices->types[NX] == NO_TYPE ? -1 : index},
                                  error);
}

/* Strips lie in one list, with -1 between them. */
static pf_status read_strips(ply_reader *reader, number_type type, int count, pf_error *error)
{
    pf_status status = PF_OK;
    double last[3] = {0};
    for (int i = 0, length = 0; status == PF_OK && i < count && !reader->is_short; i++) {
        double point = take(reader, type);
        length = point == -1 ? 0 : length + 1;
        last[0] = last[1], last[1] = last[2], last[2] = point;
        for (int k = 0; status == PF_OK && length > 2 && k < 3; k++)
            status = add_corner(reader, last[length % 2 || k == 2 ? k : 1 - k], error);
        if (status == PF_OK)
            status = pf_polygons_end_face(reader->polygons, -1, error);
    }
    return status;
}

static pf_status read_list(ply_reader *reader, const element *kind, property list, pf_error *error)
{
    pf_polygons *polygons = reader->polygons;
    double count = take(reader, list.count_type);
    if (!(count >= 0 && count <= INT_MAX))
        return pf_fail(error, PF_INVALID, "a list does not start with its length");
    if (list.role == CORNERS && kind->is_strips)
        return read_strips(reader, list.type, (int)count, error);
    pf_status status = PF_OK;
    for (int i = 0; status == PF_OK && i < (int)count && !reader->is_short; i++) {
        double value = take(reader, list.type);
        if (kind->is_face && list.role == CORNERS)
            status = add_corner(reader, value, error);
        else if (kind->is_face && list.role == CORNER_UVS &&
                 reader->vertices->types[U] == NO_TYPE && ++i < (int)count &&
                 !PF_PUSH(polygons->uvs, (pf_uv){pf_usable_or_zero(value),
                                                 pf_usable_or_zero(take(reader, list.type))}))
            status = pf_fail_memory(error);
    }
    return status;
}

static pf_status read_item(ply_reader *reader, const element *kind, pf_error *error)
{
    pf_polygons *polygons = reader->polygons;
    int first_corner = polygons->corners.count, first_uv = polygons->uvs.count;
    double values[ROLE_COUNT] = {0};
    pf_status status = PF_OK;
    for (const property *each = kind->properties;
         status == PF_OK && each < kind->properties + kind->property_count; each++)
        if (each->count_type == NO_TYPE)
            values[each->role] = take(reader, each->type);
        else
            status = read_list(reader, kind, *each, error);
    if (reader->is_short)
        return pf_fail(error, PF_INVALID, "the file ends here, so it is cut short");
    if (status != PF_OK || kind == reader->vertices)
        return status != PF_OK ? status : add_vertex(reader, values, error);
    int count = polygons->corners.count - first_corner;
    bool has_uvs = count > 0 && polygons->uvs.count - first_uv == count;
    if (has_uvs && !pf_polygons_shade_corners(polygons))
        return pf_fail_memory(error);
    for (int i = 0; has_uvs && i < count; i++)
        polygons->shadings.items[first_corner + i].uv = first_uv + i;
    bool is_textured =
        values[TEXTURE] >= 0 && values[TEXTURE] < polygons->character->material_count;
    return pf_polygons_end_face(polygons, is_textured ? (int)values[TEXTURE] : -1, error);
}

static pf_status read_items(ply_reader *reader, const element *kind, pf_error *error)
{
    for (int i = 0; kind->property_count && i < kind->count; i++) {
        reader->fault = (pf_span){0};
        pf_status status = read_item(reader, kind, error);
        if (status == PF_OK)
            continue;
        if (reader->fault.start && !reader->is_short)
            pf_error_set(error, status, "\"%.*s\" is not a number", PF_SPAN_SHOWN(reader->fault));
        pf_error_locate(error, "%.*s %d of %d", PF_SPAN_SHOWN(kind->name), i + 1, kind->count);
        return reader->is_binary ? status
                                 : pf_fail_within(error, status, "line %d", reader->lines.number);
    }
    return PF_OK;
}

static pf_status read_file(ply_reader *reader, pf_error *error)
{
    pf_status status = read_header(reader, error);
    if (status != PF_OK)
        return status;
    const element *vertices = reader->vertices;
    if (!vertices || vertices->types[X] == NO_TYPE || vertices->types[Y] == NO_TYPE ||
        vertices->types[Z] == NO_TYPE)
        return pf_fail(error, PF_INVALID, "the header has no element \"vertex\" with x, y and z");
    for (int i = 0; status == PF_OK && i < reader->element_count; i++)
        status = read_items(reader, &reader->elements[i], error);
    return status;
}

static pf_status parse(pf_polygons *polygons, pf_error *error)
{
    ply_reader *reader = pf_shared_create(sizeof *reader);
    if (!reader)
        return pf_fail_memory(error);
    reader->polygons = polygons;
    pf_status status = read_file(reader, error);
    pf_shared_release(reader);
    return status;
}

pf_status pf_ply_read(const pf_source *source, pf_scene *scene, pf_error *error)
{
    return pf_polygons_read(source, parse, scene, error);
}
