/* Each material's faces become a mesh. A point is split where its corners differ, and every
 * vertex remembers its point, so that the file's own order can be written again. */
#include "formats/mesh/polygons.h"

#include "formats/polygon.h"
#include "formats/side_file.h"
#include "runtime/math/transform.h"

#include <stdlib.h>
#include <string.h>

#define CREASE_COSINE 0.8f /* of a face that stands 37 degrees off the smooth normal */
#define FLAT_SHARE 0.25    /* of the surface at creases, which makes a shape a faceted one */
#define STEPS_A_CORNER 256.0

enum {
    MOST_SPLITS_SEARCHED = 16, /* a point may be in any number of faces, each with its own normal */
    UNCLAIMED = -2
};

pf_status pf_polygons_add_point(pf_polygons *polygons, const double xyz[3], pf_error *error)
{
    pf_status status = pf_point_check(xyz, polygons->points.count, error);
    return status != PF_OK ||
                   PF_PUSH(polygons->points, (pf_vec3){(float)xyz[0], (float)xyz[1], (float)xyz[2]})
               ? status
               : pf_fail_memory(error);
}

bool pf_polygons_shade_corners(pf_polygons *polygons)
{
    if (!PF_RESERVE(polygons->shadings, polygons->corners.count))
        return false;
    while (polygons->shadings.count < polygons->corners.count)
        polygons->shadings.items[polygons->shadings.count++] = (pf_corner_shading){-1, -1};
    return true;
}

pf_status pf_polygons_add_any_corner(pf_polygons *polygons, pf_corner corner, pf_error *error)
{
    int index = polygons->corners.count;
    bool is_shaded = corner.uv >= 0 || corner.normal >= 0;
    if (index == PF_MAX_CORNERS)
        return pf_fail(error, PF_LIMIT, "is past the limit of 134,217,728 corners of faces");
    if (!PF_PUSH(polygons->corners, corner.point) ||
        (is_shaded && !pf_polygons_shade_corners(polygons)))
        return pf_fail_memory(error);
    if (is_shaded)
        polygons->shadings.items[index] = (pf_corner_shading){corner.uv, corner.normal};
    return PF_OK;
}

pf_status pf_polygons_end_face(pf_polygons *polygons, int material, pf_error *error)
{
    pf_face_run *last =
        polygons->runs.count ? &polygons->runs.items[polygons->runs.count - 1] : NULL;
    int first = last ? last->end : 0, end = polygons->corners.count;
    if (end - first < 3) { /* a line or a point, which has no surface */
        polygons->corners.count = first;
        polygons->shadings.count = pf_min_int(polygons->shadings.count, first);
    } else if (last && last->sides == end - first && last->material == material) {
        last->end = end;
    } else if (!PF_PUSH(polygons->runs, (pf_face_run){first, end, end - first, material})) {
        return pf_fail_memory(error);
    }
    return PF_OK;
}

static pf_corner corner_at(const pf_polygons *polygons, int index)
{
    pf_corner_shading shading = index < polygons->shadings.count ? polygons->shadings.items[index]
                                                                 : (pf_corner_shading){-1, -1};
    return (pf_corner){polygons->corners.items[index], shading.uv, shading.normal};
}

pf_status pf_keyword_check(pf_span word, pf_error *error)
{
    for (const char *at = word.start; at < word.end; at++)
        if (*at & 0x80)
            return pf_fail(
                error, PF_INVALID,
                "\"%.*s\" has a character that is not plain ASCII, such as a no-break space",
                PF_SPAN_SHOWN(word));
    return PF_OK;
}

pf_status pf_polygons_add_material(pf_polygons *polygons, pf_span name, pf_error *error)
{
    pf_character *character = polygons->character;
    if (character->material_count == PF_MAX_MESH_MATERIALS)
        return pf_fail(error, PF_LIMIT, "is past the limit of 4,096 materials");
    /* Scans have holes, and faces that point either way. */
    pf_material material = {
        .color = {0.6f, 0.5f, 0.42f, 1}, .roughness = 0.7f, .double_sided = true};
    material.name = pf_arena_span(character->arena, name.start, pf_span_length(name));
    pf_material *materials = pf_arena_grow(character->arena, character->materials,
                                           character->material_count, sizeof material);
    if (!materials || !material.name)
        return pf_fail_memory(error);
    character->materials = materials;
    materials[character->material_count++] = material;
    return PF_OK;
}

pf_status pf_polygons_add_texture(pf_polygons *polygons, const char *from, pf_span name,
                                  pf_material *material, pf_error *error)
{
    pf_character *character = polygons->character;
    const char *text = pf_arena_span(character->arena, name.start, pf_span_length(name));
    int image = -1;
    if (!text || !pf_side_file_add_image(character, from, text, (pf_image){0},
                                         &polygons->source->options->reporter, &image))
        return pf_fail_memory(error);
    material->maps[PF_MAP_COLOR] = pf_map_of(image);
    return PF_OK;
}

/* Shading */

static inline pf_vec3 face_normal(const pf_vec3 *points, const int *face, int sides)
{
    pf_vec3 sum = {0, 0, 0}, origin = points[face[0]];
    for (int i = 2; i < sides; i++)
        sum = pf_vec3_add(sum, pf_vec3_cross(pf_vec3_sub(points[face[i - 1]], origin),
                                             pf_vec3_sub(points[face[i]], origin)));
    return sum;
}

static bool has_normal(const pf_polygons *polygons, pf_corner corner)
{
    return corner.normal >= 0 && pf_vec3_length(polygons->normals.items[corner.normal]) > 0;
}

/* Fills a normal for each point. */
static void smooth_normals(const pf_polygons *polygons, pf_vec3 *restrict normals)
{
    const int *corners = polygons->corners.items;
    for (int r = 0; r < polygons->runs.count; r++) {
        pf_face_run run = polygons->runs.items[r];
        for (const int *face = corners + run.first; face < corners + run.end; face += run.sides) {
            pf_vec3 normal = face_normal(polygons->points.items, face, run.sides);
            for (int i = 0; i < run.sides; i++)
                normals[face[i]] = pf_vec3_add(normals[face[i]], normal);
        }
    }
    for (int i = 0; i < polygons->points.count; i++) {
        pf_vec3 normal = pf_vec3_normalize(normals[i]);
        normals[i] = pf_vec3_dot(normal, normal) > 0 ? normal : (pf_vec3){0, 1, 0};
    }
}

/* It is if the file has normals, or if the smooth ones suit the shape. */
static bool is_smooth(const pf_polygons *polygons, const pf_vec3 *normals)
{
    for (int c = 0; c < polygons->shadings.count; c++)
        if (has_normal(polygons, corner_at(polygons, c)))
            return true;
    const int *corners = polygons->corners.items;
    double area = 0, creased = 0;
    for (int r = 0; r < polygons->runs.count; r++) {
        pf_face_run run = polygons->runs.items[r];
        for (const int *face = corners + run.first; face < corners + run.end; face += run.sides) {
            pf_vec3 normal = face_normal(polygons->points.items, face, run.sides);
            float size = pf_vec3_length(normal);
            area += size;
            for (int i = 0; i < run.sides; i++)
                if (pf_vec3_dot(normal, normals[face[i]]) < CREASE_COSINE * size)
                    creased += size / (float)run.sides;
        }
    }
    return creased <= FLAT_SHARE * area;
}

/* Meshes */

typedef struct split {
    pf_corner corner;
    int earlier; /* a vertex of the same point, or -1 */
} split;

typedef struct mesh_builder {
    pf_polygons *polygons;
    pf_arena *scratch;
    const pf_vec3 *smooth; /* for each point; NULL for flat shading */
    int *latest;           /* for each point, its last vertex in this mesh, or -1 */
    PF_ARRAY(split) vertices;
    /* For the largest face. */
    pf_vec3 *outline;
    pf_polygon_corner *ring;
} mesh_builder;

/* -1 if memory runs out. */
static int vertex_of(mesh_builder *job, pf_corner corner)
{
    int latest = job->latest[corner.point];
    for (int at = latest, searched = 0; at >= 0 && searched < MOST_SPLITS_SEARCHED; searched++) {
        split *known = &job->vertices.items[at];
        if (known->corner.uv == UNCLAIMED)
            known->corner = corner;
        if (known->corner.uv == corner.uv && known->corner.normal == corner.normal)
            return at;
        at = known->earlier;
    }
    return PF_PUSH(job->vertices, (split){corner, latest})
               ? (job->latest[corner.point] = job->vertices.count - 1)
               : -1;
}

/* Of the face whose corners start at `first`. */
static bool add_triangles(mesh_builder *job, int first, int sides, uint32_t *indices)
{
    const pf_polygons *polygons = job->polygons;
    indices[0] = 0, indices[1] = 1, indices[2] = 2;
    if (sides > 3) {
        for (int i = 0; i < sides; i++)
            job->outline[i] = polygons->points.items[polygons->corners.items[first + i]];
        pf_polygon_triangulate(job->outline, sides, job->ring, STEPS_A_CORNER * sides, indices);
    }
    for (int i = 0; i < 3 * (sides - 2); i++) {
        int vertex = vertex_of(job, corner_at(polygons, first + (int)indices[i]));
        if (vertex < 0)
            return false;
        indices[i] = (uint32_t)vertex;
    }
    return true;
}

static void fill_color(const pf_polygons *polygons, int point, float *rgba)
{
    for (int i = 0; i < 4; i++)
        rgba[i] =
            i < 3 && point < polygons->colors.count
                ? pf_linear_from_srgb(pf_clamp(pf_vec3_get(polygons->colors.items[point], i), 0, 1))
                : 1;
}

static void fill_vertex(const mesh_builder *job, int vertex, pf_mesh *mesh)
{
    const pf_polygons *polygons = job->polygons;
    pf_corner corner = job->vertices.items[vertex].corner;
    ((pf_vec3 *)mesh->positions)[vertex] = polygons->points.items[corner.point];
    if (mesh->source_vertices)
        ((uint32_t *)mesh->source_vertices)[vertex] = (uint32_t)corner.point;
    if (mesh->normals)
        ((pf_vec3 *)mesh->normals)[vertex] =
            has_normal(polygons, corner) ? pf_vec3_normalize(polygons->normals.items[corner.normal])
                                         : job->smooth[corner.point];
    if (mesh->uvs && corner.uv >= 0) {
        ((float *)mesh->uvs)[2 * vertex] = polygons->uvs.items[corner.uv].u;
        ((float *)mesh->uvs)[2 * vertex + 1] = 1 - polygons->uvs.items[corner.uv].v;
    }
    if (mesh->colors)
        fill_color(polygons, corner.point, (float *)mesh->colors + 4 * vertex);
}

static bool fill_vertices(mesh_builder *job, bool is_alone, pf_mesh *mesh)
{
    const pf_polygons *polygons = job->polygons;
    pf_arena *owner = polygons->character->arena;
    int count = mesh->vertex_count = job->vertices.count;
    /* Scanners colour the points from the texture, and the two together would be too dark. */
    bool is_textured = polygons->uvs.count &&
                       polygons->character->materials[mesh->material].maps[PF_MAP_COLOR].is_used;
    bool is_colored = polygons->colors.count && !is_textured;
    bool is_reordered = !is_alone || count != polygons->points.count;
    if (!(mesh->positions = PF_NEW(owner, pf_vec3, count)) ||
        (job->smooth && !(mesh->normals = PF_NEW(owner, pf_vec3, count))) ||
        (polygons->uvs.count && !(mesh->uvs = PF_NEW(owner, float, 2 * count))) ||
        (is_colored && !(mesh->colors = PF_NEW(owner, float, 4 * count))) ||
        (is_reordered && !(mesh->source_vertices = PF_NEW(owner, uint32_t, count))))
        return false;
    for (int i = 0; i < count; i++) {
        fill_vertex(job, i, mesh);
        job->latest[job->vertices.items[i].corner.point] = -1;
    }
    job->vertices.count = 0;
    return true;
}

/* The first mesh starts with the points that no other mesh needs, in their order. */
static bool keep_own_points(mesh_builder *job, int material)
{
    const pf_polygons *polygons = job->polygons;
    bool *is_foreign = PF_NEW(job->scratch, bool, polygons->points.count);
    for (int r = 0; is_foreign && r < polygons->runs.count; r++) {
        pf_face_run run = polygons->runs.items[r];
        for (int c = run.first; run.material != material && c < run.end; c++)
            is_foreign[polygons->corners.items[c]] = true;
    }
    for (int i = 0; is_foreign && i < polygons->points.count; i++)
        if (!is_foreign[i] && vertex_of(job, (pf_corner){i, UNCLAIMED, -1}) < 0)
            return false;
    return is_foreign;
}

static bool build_mesh(mesh_builder *job, const pf_face_run *runs, int count, bool is_alone)
{
    pf_character *character = job->polygons->character;
    pf_mesh *mesh = &character->meshes[character->mesh_count];
    *mesh = (pf_mesh){.skin = -1, .material = runs[0].material};
    for (const pf_face_run *run = runs; run < runs + count; run++)
        mesh->index_count += (run->end - run->first) / run->sides * 3 * (run->sides - 2);
    uint32_t *indices = PF_NEW(character->arena, uint32_t, mesh->index_count);
    mesh->indices = indices;
    if (!indices || (character->mesh_count++ == 0 && !keep_own_points(job, mesh->material)))
        return false;
    for (const pf_face_run *run = runs; run < runs + count; run++)
        for (int c = run->first; c < run->end; c += run->sides, indices += 3 * (run->sides - 2))
            if (!add_triangles(job, c, run->sides, indices))
                return false;
    return fill_vertices(job, is_alone, mesh);
}

static int compare_runs(const void *first, const void *second)
{
    const pf_face_run *a = first, *b = second;
    return a->material != b->material ? a->material - b->material : a->first - b->first;
}

static bool start_builder(mesh_builder *job)
{
    pf_polygons *polygons = job->polygons;
    pf_face_run *runs = polygons->runs.items;
    int most = 0;
    bool is_sorted = true;
    for (int r = 0; r < polygons->runs.count; r++) {
        most = pf_max_int(most, runs[r].sides);
        is_sorted &= r == 0 || runs[r - 1].material <= runs[r].material;
    }
    if (!is_sorted)
        qsort(runs, (size_t)polygons->runs.count, sizeof *runs, compare_runs);
    pf_vec3 *smooth = PF_NEW(job->scratch, pf_vec3, polygons->points.count);
    job->latest = PF_NEW(job->scratch, int, polygons->points.count);
    job->outline = PF_NEW(job->scratch, pf_vec3, most);
    job->ring = PF_NEW(job->scratch, pf_polygon_corner, most);
    if (!smooth || !job->latest || !job->outline || !job->ring)
        return false;
    memset(job->latest, -1, (size_t)polygons->points.count * sizeof *job->latest);
    smooth_normals(polygons, smooth);
    job->smooth = is_smooth(polygons, smooth) ? smooth : NULL;
    return true;
}

static bool build_meshes(pf_polygons *polygons)
{
    mesh_builder job = {.polygons = polygons, .scratch = pf_arena_create()};
    bool ok = job.scratch && start_builder(&job);
    const pf_face_run *runs = polygons->runs.items;
    for (int first = 0, end = 0; ok && first < polygons->runs.count; first = end) {
        while (end < polygons->runs.count && runs[end].material == runs[first].material)
            end++;
        ok = build_mesh(&job, runs + first, end - first, end - first == polygons->runs.count);
    }
    free(job.vertices.items);
    pf_shared_release(job.scratch);
    return ok;
}

/* Triangles of one material with nothing to split their points, as most scans are, are a mesh as
 * they stand. */
static bool is_mesh_already(const pf_polygons *polygons)
{
    return polygons->runs.count == 1 && polygons->runs.items->sides == 3 &&
           !polygons->shadings.count && !polygons->uvs.count;
}

/* Gives `owner` the first `size` bytes of an array from malloc. NULL if memory runs out. */
static void *hand_over(pf_arena *owner, void *items, size_t size)
{
    void *trimmed = realloc(items, size);
    items = trimmed ? trimmed : items;
    return pf_arena_adopt_memory(owner, items, size) ? items : NULL;
}

static bool hand_over_mesh(pf_polygons *polygons)
{
    pf_arena *owner = polygons->character->arena;
    pf_face_run run = polygons->runs.items[0];
    int count = polygons->points.count;
    pf_vec3 *normals = PF_NEW(owner, pf_vec3, count);
    float *colors = polygons->colors.count ? PF_NEW(owner, float, 4 * count) : NULL;
    if (!normals || (polygons->colors.count && !colors))
        return false;
    for (int i = 0; colors && i < count; i++)
        fill_color(polygons, i, colors + 4 * i);
    smooth_normals(polygons, normals);
    pf_mesh *mesh = &polygons->character->meshes[polygons->character->mesh_count++];
    *mesh = (pf_mesh){.skin = -1,
                      .material = run.material,
                      .vertex_count = count,
                      .index_count = run.end,
                      .normals = is_smooth(polygons, normals) ? normals : NULL,
                      .colors = colors};
    mesh->positions = hand_over(owner, polygons->points.items, (size_t)count * sizeof(pf_vec3));
    mesh->indices = hand_over(owner, polygons->corners.items, (size_t)run.end * sizeof(int));
    polygons->points.items = NULL;
    polygons->corners.items = NULL;
    return mesh->positions && mesh->indices;
}

/* Faces without a material share one. */
static pf_status settle_materials(pf_polygons *polygons, pf_error *error)
{
    pf_character *character = polygons->character;
    int plain = character->material_count;
    bool needs_plain = false;
    for (int r = 0; r < polygons->runs.count; r++)
        if (polygons->runs.items[r].material < 0)
            polygons->runs.items[r].material = plain, needs_plain = true;
    pf_status status =
        needs_plain ? pf_polygons_add_material(polygons, pf_span_of("clay"), error) : PF_OK;
    for (int i = 0; i < character->material_count; i++) {
        pf_material *material = &character->materials[i];
        /* A texture or the points' colours take the colour's place, instead of tinting it. */
        if (material->maps[PF_MAP_COLOR].is_used || polygons->colors.count)
            material->color[0] = material->color[1] = material->color[2] = 1;
        if (!pf_is_utf8(material->name) || !material->name[0])
            material->name = NULL;
    }
    return status;
}

static pf_status finish(pf_polygons *polygons, pf_error *error)
{
    pf_character *character = polygons->character;
    if (!polygons->runs.count)
        return polygons->points.count
                   ? pf_fail(error, PF_INVALID,
                             "has %d points but no faces; if it is a point cloud, make a surface "
                             "of it first",
                             polygons->points.count)
                   : pf_fail(error, PF_INVALID, "is an empty mesh, with no vertices or faces");
    /* Some programs write colours up to 255, even as floats. */
    float brightest = 0;
    for (int i = 0; i < polygons->colors.count; i++) {
        pf_vec3 color = polygons->colors.items[i];
        brightest = pf_max(pf_max(color.x, color.y), pf_max(color.z, brightest));
    }
    for (int i = 0; brightest > 2 && i < polygons->colors.count; i++)
        polygons->colors.items[i] = pf_vec3_scale(polygons->colors.items[i], 1.0f / 255);
    pf_status status = settle_materials(polygons, error);
    if (status != PF_OK)
        return status;
    /* The name is the same in every file, so that keys survive a change of file. */
    pf_joint joint = {.name = "mesh", .parent = -1, .rest = PF_TRANSFORM_IDENTITY};
    character->skeleton.joint_count = 1;
    character->skeleton.joints = pf_arena_copy(character->arena, &joint, 1, sizeof joint);
    character->lacks_up = true;
    character->meshes = PF_NEW(character->arena, pf_mesh, character->material_count);
    return character->skeleton.joints && character->meshes &&
                   (is_mesh_already(polygons) ? hand_over_mesh(polygons) : build_meshes(polygons))
               ? pf_character_finish(character, error)
               : pf_fail_memory(error);
}

pf_status pf_polygons_read(const pf_source *source,
                           pf_status parse(pf_polygons *polygons, pf_error *error), pf_scene *scene,
                           pf_error *error)
{
    pf_polygons polygons = {.source = source, .character = pf_character_create()};
    pf_status status = polygons.character ? parse(&polygons, error) : pf_fail_memory(error);
    if (status == PF_OK)
        status = finish(&polygons, error);
    if (status == PF_OK && !pf_scene_set_character(scene, polygons.character))
        status = pf_fail_memory(error);
    pf_shared_release(polygons.character);
    free(polygons.points.items);
    free(polygons.colors.items);
    free(polygons.normals.items);
    free(polygons.uvs.items);
    free(polygons.corners.items);
    free(polygons.shadings.items);
    free(polygons.runs.items);
    return status;
}
