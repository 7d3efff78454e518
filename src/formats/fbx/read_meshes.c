/* A geometry becomes a mesh for each of its materials.
 *
 * FBX has control points, which hold positions, skin weights and morph offsets, and polygons whose
 * corners each have a normal, a UV and a colour of their own. A vertex is a control point with one
 * set of those. */
#include "formats/fbx/reader.h"

#include "author/rig/morph.h"
#include "base/array.h"
#include "base/number.h"
#include "formats/polygon.h"

enum {
    MOST_TWINS_SEARCHED = 16 /* of one control point, so that a cone's tip takes linear time */
};

typedef enum spread {
    BY_CORNER,
    BY_POINT,
    BY_POLYGON,
    ALL_SAME
} spread;

/* One of a geometry's layer elements. */
typedef struct element {
    const pf_fbx_record *record;
    spread spread;
    int width;
    pf_fbx_numbers values, indices;
} element;

typedef struct vertex {
    int point;
    int twin;  /* the vertex before it with the same point, or -1 */
    int color; /* its number in the element, or -1 for white */
    float normal[3], uv[2];
} vertex;

typedef struct polygon {
    int first, count; /* of its corners */
    int next;         /* in its part, or -1 */
} polygon;

typedef struct part {
    int first_polygon, triangle_count;
    int material_slot, texture_slot;
    int first_vertex;
    pf_mesh *mesh; /* NULL if it has no triangles */
    pf_morph_target *targets;
} part;

typedef struct mesh_reader {
    pf_fbx_reader *reader;
    pf_fbx_file *file;
    pf_arena *scratch;
    int joint;
    pf_fbx_object *model;
    const pf_fbx_object *geometry;
    pf_mat4 place, for_normals; /* the geometric transform */

    int point_count, polygon_count, part_count, vertex_count, most_corners;
    pf_vec3 *points;
    int *newest; /* for each point, its latest vertex, or -1 */
    pf_fbx_numbers corners;
    polygon *polygons;
    part *parts;
    vertex *vertices;
    element normals, uvs, colors;
    pf_fbx_influences influences;
    pf_morph_draft draft; /* of the vertices of all parts */

    pf_vec3 *outline; /* these three have room for any polygon */
    pf_polygon_corner *ring;
    uint32_t *outline_vertices;
} mesh_reader;

/* Layer elements */

static element read_element(const mesh_reader *job, const pf_fbx_record *record, const char *values,
                            const char *indices, int width)
{
    pf_fbx_file *file = job->file;
    pf_span mapping = pf_fbx_child_text(file, record, "MappingInformationType");
    element read = {record, BY_CORNER, width,
                    .values = pf_fbx_child_numbers(file, job->scratch, record, values)};
    if (pf_fbx_is(mapping, "ByVertice") || pf_fbx_is(mapping, "ByVertex"))
        read.spread = BY_POINT;
    if (pf_fbx_is(mapping, "ByPolygon"))
        read.spread = BY_POLYGON;
    if (pf_fbx_is(mapping, "AllSame"))
        read.spread = ALL_SAME;
    if (indices &&
        !pf_fbx_is(pf_fbx_child_text(file, record, "ReferenceInformationType"), "Direct"))
        read.indices = pf_fbx_child_numbers(file, job->scratch, record, indices);
    read.values.count /= width;
    if (!mapping.start && read.values.count == job->point_count && !read.indices.count && indices)
        read.spread = BY_POINT;
    if (pf_fbx_is(pf_fbx_child_text(file, record, "MaterialAssignation"), "AllSame") && !indices)
        read.spread = ALL_SAME;
    /* Some old exporters say this of what they list by corner. */
    if (read.spread == BY_POLYGON && indices &&
        (read.indices.count ? read.indices.count : read.values.count) >= job->corners.count)
        read.spread = BY_CORNER;
    return read;
}

/* Before version 6 the geometry holds the arrays itself. */
static const pf_fbx_record *layer_element(const mesh_reader *job, const char *name)
{
    const pf_fbx_record *record = job->geometry->record;
    return job->reader->objects.is_nested ? record : pf_fbx_child(job->file, record, name);
}

/* NULL where the file has none. */
static inline const double *element_at(const element *of, int face, int corner, int point)
{
    int index = of->spread == BY_CORNER    ? corner
                : of->spread == BY_POINT   ? point
                : of->spread == BY_POLYGON ? face
                                           : 0;
    if (of->indices.count)
        index = index < of->indices.count ? pf_fbx_index(of->indices.items[index], of->values.count)
                                          : -1;
    return index >= 0 && index < of->values.count
               ? of->values.items + (size_t)index * (size_t)of->width
               : NULL;
}

static void choose_uvs(mesh_reader *job, pf_span name)
{
    const pf_fbx_record *chosen = pf_fbx_child(job->file, job->geometry->record, "LayerElementUV");
    for (const pf_fbx_record *each = chosen;
         each && pf_span_length(name) && pf_fbx_spend(job->file, 1); each = each->next)
        if (pf_fbx_is(each->name, "LayerElementUV") &&
            pf_fbx_same(pf_fbx_child_text(job->file, each, "Name"), name)) {
            chosen = each;
            break;
        }
    if (job->reader->objects.is_nested)
        job->uvs =
            read_element(job, pf_fbx_child(job->file, job->geometry->record, "GeometryUVInfo"),
                         "TextureUV", "TextureUVVerticeIndex", 2);
    else if (chosen != job->uvs.record)
        job->uvs = read_element(job, chosen, "UV", "UVIndex", 2);
}

/* Points and polygons */

static pf_vec3 vector_at(const double *numbers)
{
    return (pf_vec3){(float)numbers[0], (float)numbers[1], (float)numbers[2]};
}

static void read_points(mesh_reader *job)
{
    const pf_fbx_record *record = job->geometry->record;
    pf_fbx_numbers numbers = pf_fbx_child_numbers(job->file, job->scratch, record, "Vertices");
    job->point_count = numbers.count / 3;
    job->points = PF_FBX_NEW(job->file, job->scratch, pf_vec3, job->point_count);
    job->newest = PF_FBX_NEW(job->file, job->scratch, int, job->point_count);
    for (int i = 0; job->newest && i < job->point_count; i++) {
        job->points[i] = pf_mat4_point(&job->place, vector_at(numbers.items + 3 * i));
        job->newest[i] = -1;
        if (!pf_vec3_is_finite(job->points[i]))
            pf_fbx_fail(job->file, record, PF_INVALID, "vertex %d of \"%.*s\" is not a number", i,
                        PF_SPAN_SHOWN(job->model->name));
    }
}

/* A polygon's last corner has its bits inverted. */
static inline int point_at(const mesh_reader *job, int corner)
{
    double stored = job->corners.items[corner];
    return pf_fbx_index(stored < 0 ? -1 - stored : stored, job->point_count);
}

static void read_polygons(mesh_reader *job)
{
    const pf_fbx_record *record = job->geometry->record;
    job->corners = pf_fbx_child_numbers(job->file, job->scratch, record, "PolygonVertexIndex");
    int most = 1;
    for (int i = 0; i < job->corners.count; i++)
        most += job->corners.items[i] < 0;
    job->polygons = PF_FBX_NEW(job->file, job->scratch, polygon, most);
    for (int i = 0, first = 0; i < job->corners.count && pf_fbx_ok(job->file); i++) {
        if (point_at(job, i) < 0)
            pf_fbx_fail(job->file, record, PF_INVALID,
                        "polygon %d of \"%.*s\" names a vertex that is not among its %d",
                        job->polygon_count, PF_SPAN_SHOWN(job->model->name), job->point_count);
        if (job->corners.items[i] >= 0 && i + 1 < job->corners.count)
            continue;
        job->polygons[job->polygon_count++] = (polygon){first, i + 1 - first, -1};
        job->most_corners = pf_max_int(job->most_corners, i + 1 - first);
        first = i + 1;
    }
}

/* A model's materials and textures are numbered in the order of their connections. */
static pf_fbx_object *in_slot(const mesh_reader *job, const char *class, int slot)
{
    PF_FBX_EACH (link, job->file, slot < 0 ? NULL : job->model->sources, class, NULL)
        if (slot-- == 0)
            return link->object;
    return NULL;
}

static int count_slots(const mesh_reader *job, const char *class)
{
    int count = 0;
    PF_FBX_EACH (link, job->file, job->model->sources, class, NULL)
        count++;
    return count;
}

static int slot_at(const element *slots, int face, int count, int fallback)
{
    const double *stored = element_at(slots, face, face, face);
    int slot = stored ? pf_fbx_index(*stored, count) : -1;
    return slot < 0 ? fallback : slot;
}

/* Only version 6 gives polygons a texture apart from their material. */
static void sort_into_parts(mesh_reader *job)
{
    pf_fbx_file *file = job->file;
    const pf_fbx_record *record = job->geometry->record;
    element materials =
        read_element(job, layer_element(job, "LayerElementMaterial"), "Materials", NULL, 1);
    element textures =
        read_element(job, pf_fbx_child(file, record, "LayerElementTexture"), "TextureId", NULL, 1);
    int material_count = pf_max_int(count_slots(job, "Material"), 1);
    int row = textures.values.count ? count_slots(job, "Texture") + 1 : 1;
    job->parts = PF_FBX_NEW(file, job->scratch, part, (size_t)material_count * (size_t)row);
    if (!job->parts)
        return;
    job->part_count = material_count * row;
    for (int i = 0; i < job->part_count; i++)
        job->parts[i] = (part){-1, .material_slot = i / row, .texture_slot = i % row - 1};
    for (int face = job->polygon_count - 1; face >= 0; face--) {
        if (job->polygons[face].count < 3)
            continue;
        part *into = &job->parts[slot_at(&materials, face, material_count, 0) * row +
                                 slot_at(&textures, face, row - 1, -1) + 1];
        job->polygons[face].next = into->first_polygon;
        into->first_polygon = face;
        into->triangle_count += job->polygons[face].count - 2;
    }
}

/* Vertices */

static inline void copy_finite(const double *from, int count, float *to)
{
    for (int i = 0; from && i < count; i++)
        to[i] = pf_usable_or_zero(from[i]);
}

static pf_quat color_of(const mesh_reader *job, const vertex *of)
{
    float color[4] = {1, 1, 1, 1};
    copy_finite(of->color < 0 ? NULL : job->colors.values.items + 4 * (size_t)of->color, 4, color);
    return pf_quat_load(color);
}

static inline bool are_alike(const mesh_reader *job, const vertex *a, const vertex *b)
{
    return pf_vec3_equal(pf_vec3_load(a->normal), pf_vec3_load(b->normal)) &&
           a->uv[0] == b->uv[0] && a->uv[1] == b->uv[1] &&
           (a->color == b->color || pf_quat_equal(color_of(job, a), color_of(job, b)));
}

static int vertex_for(mesh_reader *job, int in_part, int face, int corner, bool is_colored)
{
    /* It is made in the next free place, which is zeroed, and stays there if it has no like. */
    vertex *made = &job->vertices[job->vertex_count];
    made->point = point_at(job, corner);
    made->color = -1;
    copy_finite(element_at(&job->normals, face, corner, made->point), 3, made->normal);
    copy_finite(element_at(&job->uvs, face, corner, made->point), 2, made->uv);
    const double *color = is_colored ? element_at(&job->colors, face, corner, made->point) : NULL;
    if (color)
        made->color = (int)((color - job->colors.values.items) / 4);
    if (job->normals.values.count && pf_vec3_equal(pf_vec3_load(made->normal), (pf_vec3){0, 0, 0}))
        pf_vec3_store(pf_polygon_normal(job->outline, 3), made->normal);
    made->twin = job->newest[made->point];
    for (int twin = made->twin, left = MOST_TWINS_SEARCHED;
         twin >= job->parts[in_part].first_vertex && left-- > 0; twin = job->vertices[twin].twin)
        if (are_alike(job, &job->vertices[twin], made)) {
            *made = (vertex){0};
            return twin;
        }
    return job->newest[made->point] = job->vertex_count++;
}

static void add_triangles(mesh_reader *job, int in_part, bool is_colored, uint32_t *indices)
{
    const part *own = &job->parts[in_part];
    bool mirrors = pf_mat4_determinant(&job->place) < 0;
    for (int face = own->first_polygon; face >= 0 && pf_fbx_ok(job->file);
         face = job->polygons[face].next) {
        polygon each = job->polygons[face];
        for (int i = 0; i < each.count; i++)
            job->outline[i] = job->points[point_at(job, each.first + i)];
        for (int i = 0; i < each.count; i++)
            job->outline_vertices[i] =
                (uint32_t)(vertex_for(job, in_part, face, each.first + i, is_colored) -
                           own->first_vertex);
        if (each.count == 3)
            memcpy(indices, (uint32_t[]){0, 1, 2}, 3 * sizeof *indices);
        else
            pf_fbx_spend(job->file, pf_polygon_triangulate(job->outline, each.count, job->ring,
                                                           job->file->allowance, indices));
        for (int i = 2; i < each.count; i++, indices += 3) {
            uint32_t second = indices[mirrors ? 2 : 1], third = indices[mirrors ? 1 : 2];
            indices[0] = job->outline_vertices[indices[0]];
            indices[1] = job->outline_vertices[second];
            indices[2] = job->outline_vertices[third];
        }
    }
}

static void keep_surface(const mesh_reader *job, const vertex *vertices, bool is_colored,
                         pf_mesh *mesh)
{
    pf_fbx_file *file = job->file;
    pf_arena *owner = job->reader->character->arena;
    int count = mesh->vertex_count;
    const pf_fbx_mapping *mapping = &job->reader->mappings[mesh->material];
    pf_vec3 *positions = PF_FBX_NEW(file, owner, pf_vec3, count);
    pf_vec3 *normals = job->normals.values.count ? PF_FBX_NEW(file, owner, pf_vec3, count) : NULL;
    float *uvs = job->uvs.values.count ? PF_FBX_NEW(file, owner, float, 2 * count) : NULL;
    float *colors = is_colored ? PF_FBX_NEW(file, owner, float, 4 * count) : NULL;
    uint32_t *points = PF_FBX_NEW(file, owner, uint32_t, count);
    for (int i = 0; positions && points && i < count; i++) {
        const vertex *each = &vertices[i];
        points[i] = (uint32_t)each->point;
        positions[i] = job->points[each->point];
        if (normals) {
            pf_vec3 normal = pf_mat4_direction(&job->for_normals, pf_vec3_load(each->normal));
            float length = pf_vec3_length(normal);
            normals[i] = length > 1e-18f && length < 1e18f ? pf_vec3_scale(normal, 1 / length)
                                                           : (pf_vec3){0, 1, 0};
        }
        /* FBX counts texture coordinates from the bottom. */
        for (int axis = 0; uvs && axis < 2; axis++) {
            const double *row = mapping->rows[axis];
            double mapped = row[0] * each->uv[0] + row[1] * each->uv[1] + row[2];
            copy_finite(&(double){axis ? 1 - mapped : mapped}, 1, &uvs[2 * i + axis]);
        }
        if (colors)
            pf_quat_store(color_of(job, each), colors + 4 * i);
        for (int channel = 0; colors && channel < 4; channel++)
            colors[4 * i + channel] = pf_clamp(colors[4 * i + channel], 0, 1);
    }
    mesh->positions = positions;
    mesh->source_vertices = points;
    mesh->normals = normals;
    mesh->uvs = uvs;
    mesh->colors = colors;
}

static void keep_influences(const mesh_reader *job, const vertex *vertices, pf_mesh *mesh)
{
    pf_arena *owner = job->reader->character->arena;
    size_t width = (size_t)job->influences.width, count = (size_t)mesh->vertex_count;
    uint16_t *slots = PF_FBX_NEW(job->file, owner, uint16_t, count * width);
    float *weights = PF_FBX_NEW(job->file, owner, float, count *width);
    for (size_t i = 0; weights && i < count; i++) {
        size_t from = (size_t)vertices[i].point * width;
        memcpy(slots + i * width, job->influences.slots + from, width * sizeof *slots);
        memcpy(weights + i * width, job->influences.weights + from, width * sizeof *weights);
    }
    float *shares = job->influences.dual_shares ? PF_FBX_NEW(job->file, owner, float, count) : NULL;
    for (size_t i = 0; shares && i < count; i++)
        shares[i] = job->influences.dual_shares[vertices[i].point];
    mesh->dual_shares = shares;
    mesh->influence_count = job->influences.width;
    mesh->influence_joints = slots;
    mesh->influence_weights = weights;
}

static void build_part(mesh_reader *job, int index)
{
    pf_fbx_reader *reader = job->reader;
    pf_character *character = reader->character;
    part *own = &job->parts[index];
    int material = pf_fbx_material(reader, in_slot(job, "Material", own->material_slot),
                                   in_slot(job, "Texture", own->texture_slot));
    uint32_t *indices = PF_FBX_NEW(job->file, character->arena, uint32_t, 3 * own->triangle_count);
    if (!indices)
        return;
    /* Under a texture, vertex colours are mostly masks for a game's own shaders. */
    bool is_colored =
        job->colors.values.count && !character->materials[material].maps[PF_MAP_COLOR].is_used;
    choose_uvs(job, reader->mappings[material].uv_set);
    own->first_vertex = job->vertex_count;
    add_triangles(job, index, is_colored, indices);
    *own->mesh = (pf_mesh){.joint = job->joint,
                           .skin = job->influences.skin,
                           .material = material,
                           .vertex_count = job->vertex_count - own->first_vertex,
                           .index_count = 3 * own->triangle_count,
                           .indices = indices};
    keep_surface(job, job->vertices + own->first_vertex, is_colored, own->mesh);
    if (job->influences.skin >= 0)
        keep_influences(job, job->vertices + own->first_vertex, own->mesh);
}

/* Morph targets */

static void make_room_for_targets(mesh_reader *job, int count)
{
    pf_fbx_need(job->file, pf_morph_draft_init(&job->draft, job->scratch, job->vertex_count));
    for (part *each = job->parts; each < job->parts + job->part_count; each++) {
        if (!each->mesh)
            continue;
        each->targets =
            PF_FBX_NEW(job->file, job->reader->character->arena, pf_morph_target, count);
        each->mesh->targets = each->targets;
        each->mesh->target_count = count;
    }
}

static void spread_offsets(const mesh_reader *job, pf_fbx_numbers points, pf_fbx_numbers offsets,
                           pf_fbx_numbers mask, bool for_normals)
{
    for (int i = 0; i < pf_min_int(points.count, offsets.count / 3) && pf_fbx_ok(job->file); i++) {
        int point = pf_fbx_index(points.items[i], job->point_count), steps = 0;
        pf_vec3 offset = pf_mat4_direction(for_normals ? &job->for_normals : &job->place,
                                           vector_at(offsets.items + 3 * i));
        if (mask.count == points.count)
            offset = pf_vec3_scale(offset, (float)(mask.items[i] / 100));
        if (point < 0 || !pf_vec3_is_finite(offset) || pf_vec3_equal(offset, (pf_vec3){0, 0, 0}))
            continue;
        for (int at = job->newest[point]; at >= 0; at = job->vertices[at].twin, steps++) {
            pf_vec3 *to = (for_normals ? job->draft.normal_offsets : job->draft.offsets) + at;
            *to = pf_vec3_add(*to, offset);
            pf_morph_draft_mark(&job->draft, (uint32_t)at);
        }
        pf_fbx_spend(job->file, steps * (double)sizeof(pf_vec3));
    }
}

static void add_target(const mesh_reader *job, int target, pf_fbx_shape shape)
{
    pf_fbx_file *file = job->file;
    pf_arena *scratch = pf_arena_create();
    pf_fbx_need(file, scratch);
    pf_fbx_numbers points = pf_fbx_child_numbers(file, scratch, shape.record, "Indexes");
    pf_fbx_numbers mask = pf_fbx_child_numbers(file, scratch, shape.mask, "FullWeights");
    spread_offsets(job, points, pf_fbx_child_numbers(file, scratch, shape.record, "Vertices"), mask,
                   false);
    pf_fbx_numbers normals = pf_fbx_child_numbers(
        file, scratch, job->normals.values.count ? shape.record : NULL, "Normals");
    spread_offsets(job, points, normals, mask, true);
    pf_shared_release(scratch);
    /* Finding the marked vertices reads a bit for each. */
    pf_fbx_spend(file, job->part_count + job->vertex_count / 64.0);
    for (part *each = job->parts; each < job->parts + job->part_count && pf_fbx_ok(file); each++)
        if (each->mesh)
            pf_fbx_need(
                file, pf_morph_draft_take(&job->draft, each->first_vertex, each->mesh->vertex_count,
                                          job->reader->character->arena, &each->targets[target]));
}

/* A whole geometry */

static pf_mesh *add_meshes(pf_fbx_reader *reader, int count)
{
    pf_character *character = reader->character;
    for (int i = 0; i < count && pf_fbx_spend(reader->file, 4 * sizeof(pf_mesh)); i++) {
        pf_mesh *meshes = pf_arena_grow(character->arena, character->meshes, character->mesh_count,
                                        sizeof *meshes);
        if (!pf_fbx_need(reader->file, meshes))
            break;
        character->meshes = meshes;
        character->mesh_count++;
    }
    return pf_fbx_ok(reader->file) && count ? character->meshes + character->mesh_count - count
                                            : NULL;
}

static void read_geometry(mesh_reader *job)
{
    pf_fbx_file *file = job->file;
    const pf_fbx_record *record = job->geometry->record;
    job->for_normals = pf_mat4_for_normals(&job->place);
    read_points(job);
    read_polygons(job);
    sort_into_parts(job);
    int count = 0;
    for (int i = 0; i < job->part_count; i++)
        count += job->parts[i].triangle_count > 0;
    pf_mesh *mesh = add_meshes(job->reader, count);
    if (!mesh)
        return;
    job->normals =
        read_element(job, layer_element(job, "LayerElementNormal"), "Normals", "NormalsIndex", 3);
    job->colors = read_element(job, pf_fbx_child(file, record, "LayerElementColor"), "Colors",
                               "ColorIndex", 4);
    job->influences =
        pf_fbx_read_skin(job->reader, job->scratch, job->joint, job->geometry, job->point_count);
    job->vertices = PF_FBX_NEW(file, job->scratch, vertex, job->corners.count);
    job->outline = PF_FBX_NEW(file, job->scratch, pf_vec3, job->most_corners);
    job->ring = PF_FBX_NEW(file, job->scratch, pf_polygon_corner, job->most_corners);
    job->outline_vertices = PF_FBX_NEW(file, job->scratch, uint32_t, job->most_corners);
    for (int i = 0; i < job->part_count && pf_fbx_ok(file); i++)
        if (job->parts[i].triangle_count) {
            job->parts[i].mesh = mesh++;
            build_part(job, i);
        }
    const pf_fbx_shape *shapes = pf_fbx_read_morphs(job->reader, job->joint, job->geometry);
    int targets = shapes ? job->reader->character->skeleton.joints[job->joint].weight_count : 0;
    if (targets)
        make_room_for_targets(job, targets);
    for (int i = 0; i < targets && pf_fbx_ok(file); i++)
        add_target(job, i, shapes[i]);
}

/* Instances share their vertices, if they place and paint them alike. */
static bool is_like(const mesh_reader *job, int joint)
{
    const pf_fbx_joint *other = &job->reader->joints[joint];
    pf_mat4 place = pf_fbx_geometric_matrix(&other->node);
    for (int i = 0; i < 16; i++)
        if (place.m[i] != job->place.m[i])
            return false;
    const pf_fbx_link *ours = job->model->sources;
    const pf_fbx_link *theirs = job->reader->objects.items[other->object].sources;
    for (;; ours = ours->next, theirs = theirs->next) {
        ours = pf_fbx_follow(job->file, ours, "Material", NULL);
        theirs = pf_fbx_follow(job->file, theirs, "Material", NULL);
        if (!ours || !theirs || ours->object != theirs->object)
            return !ours && !theirs;
    }
}

static void share_meshes(const mesh_reader *job, int first)
{
    pf_character *character = job->reader->character;
    int count = 0;
    while (first + count < character->mesh_count &&
           character->meshes[first + count].joint == character->meshes[first].joint)
        count++;
    pf_mesh *meshes = add_meshes(job->reader, count);
    for (int i = 0; meshes && i < count; i++) {
        meshes[i] = character->meshes[first + i];
        meshes[i].joint = job->joint;
        pf_fbx_spend(job->file, meshes[i].vertex_count);
    }
    pf_fbx_read_morphs(job->reader, job->joint, job->geometry);
}

/* A geometry is `made` into its first mesh. */
void pf_fbx_read_meshes(pf_fbx_reader *reader)
{
    pf_fbx_file *file = reader->file;
    pf_character *character = reader->character;
    int count = character->skeleton.joint_count;
    character->skins = PF_FBX_NEW(file, character->arena, pf_skin, count);
    for (int joint = 0; joint < count && pf_fbx_ok(file); joint++) {
        const pf_fbx_joint *node = &reader->joints[joint];
        pf_fbx_object *model = node->object < 0 ? NULL : &reader->objects.items[node->object];
        pf_fbx_object *geometry = model ? pf_fbx_geometry_of(file, model) : NULL;
        if (!geometry)
            continue;
        mesh_reader job = {reader,
                           file,
                           pf_arena_create(),
                           joint,
                           model,
                           geometry,
                           .place = pf_fbx_geometric_matrix(&node->node)};
        int first = character->mesh_count, earlier = geometry == model ? -1 : geometry->made;
        if (earlier >= 0 && is_like(&job, character->meshes[earlier].joint))
            share_meshes(&job, earlier);
        else if (pf_fbx_need(file, job.scratch))
            read_geometry(&job);
        if (geometry != model && character->mesh_count > first)
            geometry->made = first;
        pf_shared_release(job.scratch);
    }
}
