/* A character that did not come from glTF: its primitives, and then its nodes, skins and scene.
 * Node i is joint i. */
#include "formats/gltf/writer.h"

#include "author/rig/morph.h"
#include "author/rig/shapes.h"
#include "runtime/math/transform.h"

#include <stdlib.h>
#include <string.h>

static void put_attribute(pf_gltf_writer *writer, pf_json_writer *json, const char *name,
                          pf_gltf_array array)
{
    pf_json_put_double(json, name,
                       pf_gltf_add_array(&writer->builder, array, PF_GLTF_FOR_VERTICES));
}

static pf_gltf_array floats(const pf_mesh *mesh, const void *numbers, int width)
{
    return (pf_gltf_array){numbers, mesh->vertex_count, width, PF_GLTF_FLOAT, false};
}

/* In metres. `points` is NULL for zeros. */
static pf_gltf_array lengths(pf_gltf_writer *writer, const pf_vec3 *points, int count)
{
    if (points && writer->metres != 1) {
        pf_vec3 *scaled = PF_GLTF_SCRATCH(&writer->builder, pf_vec3, count);
        for (int i = 0; scaled && i < count; i++)
            scaled[i] = pf_vec3_scale(points[i], writer->metres);
        points = scaled;
    }
    return (pf_gltf_array){points, count, 3, PF_GLTF_FLOAT, true};
}

/* glTF wants every normal of unit length, even that of a collapsed triangle. */
static void put_normals(pf_gltf_writer *writer, const pf_mesh *mesh, pf_json_writer *json)
{
    pf_vec3 *normals = PF_GLTF_SCRATCH(&writer->builder, pf_vec3, mesh->vertex_count);
    for (int i = 0; normals && i < mesh->vertex_count; i++) {
        pf_vec3 normal = pf_vec3_normalize(mesh->normals[i]);
        normals[i] = fabsf(pf_vec3_dot(normal, normal) - 1) < 1e-3f ? normal : (pf_vec3){0, 1, 0};
    }
    put_attribute(writer, json, "NORMAL", floats(mesh, normals, 3));
}

static void put_colors(pf_gltf_writer *writer, const pf_mesh *mesh, pf_json_writer *json)
{
    size_t count = 4 * (size_t)mesh->vertex_count;
    float *colors = PF_GLTF_SCRATCH(&writer->builder, float, count);
    for (size_t i = 0; colors && i < count; i++)
        colors[i] = pf_clamp(mesh->colors[i], 0, 1);
    put_attribute(writer, json, "COLOR_0", floats(mesh, colors, 4));
}

/* One set of four out of each vertex's joints or weights. */
static void put_influence_set(pf_gltf_writer *writer, const pf_mesh *mesh, const char *stem,
                              int set, pf_gltf_array all, pf_json_writer *json)
{
    size_t size = PF_GLTF_SET_WIDTH * pf_gltf_component_size(all.component);
    size_t set_count = (size_t)mesh->influence_count / PF_GLTF_SET_WIDTH;
    if (set_count > 1) {
        char *picked = pf_gltf_builder_alloc(&writer->builder, (size_t)all.count, size);
        for (size_t i = 0; picked && i < (size_t)all.count; i++)
            memcpy(picked + i * size,
                   (const char *)all.numbers + (i * set_count + (size_t)set) * size, size);
        all.numbers = picked;
    }
    put_attribute(writer, json, pf_gltf_numbered(stem, set).text, all);
}

/* glTF wants coordinates wherever the material has a map, so those that are lacking are zeros. */
static void put_uvs(pf_gltf_writer *writer, const pf_mesh *mesh, pf_json_writer *json)
{
    int count = mesh->second_uvs ? 2 : mesh->uvs != NULL;
    for (pf_map_kind kind = 0; mesh->material >= 0 && kind < PF_MAP_KIND_COUNT; kind++) {
        const pf_map *map = &writer->character->materials[mesh->material].maps[kind];
        count = pf_max_int(count, map->is_used + map->uses_second_uvs);
    }
    for (int set = 0; set < count; set++)
        put_attribute(writer, json, pf_gltf_numbered("TEXCOORD", set).text,
                      floats(mesh, set ? mesh->second_uvs : mesh->uvs, 2));
}

/* An attribute of our own cannot be of 32-bit integers. */
static void put_source_vertices(pf_gltf_writer *writer, const pf_mesh *mesh, pf_json_writer *json)
{
    float *numbers = PF_GLTF_SCRATCH(&writer->builder, float, mesh->vertex_count);
    for (int i = 0; numbers && i < mesh->vertex_count; i++)
        numbers[i] = (float)mesh->source_vertices[i];
    put_attribute(writer, json, PF_GLTF_SOURCE_VERTEX, floats(mesh, numbers, 1));
}

static void put_attributes(pf_gltf_writer *writer, const pf_mesh *mesh, pf_json_writer *json)
{
    pf_json_begin(json, "attributes", '{');
    put_attribute(writer, json, "POSITION", lengths(writer, mesh->positions, mesh->vertex_count));
    if (mesh->normals)
        put_normals(writer, mesh, json);
    if (mesh->colors)
        put_colors(writer, mesh, json);
    put_uvs(writer, mesh, json);
    if (mesh->source_vertices && writer->job->keeps_vertex_order)
        put_source_vertices(writer, mesh, json);
    pf_gltf_array joints = {mesh->influence_joints, mesh->vertex_count, PF_GLTF_SET_WIDTH,
                            PF_GLTF_UINT16, false};
    pf_gltf_array weights = floats(mesh, mesh->influence_weights, PF_GLTF_SET_WIDTH);
    for (int set = 0; mesh->skin >= 0 && set < mesh->influence_count / PF_GLTF_SET_WIDTH; set++) {
        put_influence_set(writer, mesh, "JOINTS", set, joints, json);
        put_influence_set(writer, mesh, "WEIGHTS", set, weights, json);
    }
    pf_json_end(json, '}');
}

/* NULL for zeros. */
static const pf_vec3 *spread(pf_gltf_writer *writer, const pf_mesh *mesh,
                             const pf_morph_target *target, const pf_vec3 *values)
{
    pf_vec3 *dense =
        target->count ? PF_GLTF_SCRATCH(&writer->builder, pf_vec3, mesh->vertex_count) : NULL;
    if (dense)
        pf_morph_target_spread(target, values, dense);
    return dense;
}

/* Sparse, at 16 bytes for each vertex that moves, if that is less than 12 for every vertex. */
static void put_target(pf_gltf_writer *writer, const pf_mesh *mesh, const pf_morph_target *target,
                       pf_json_writer *json)
{
    pf_gltf_builder *builder = &writer->builder;
    int length = mesh->vertex_count;
    bool turns = mesh->normals && target->normal_offsets;
    if (target->count == 0 || target->count >= length - length / 4) {
        put_attribute(writer, json, "POSITION",
                      lengths(writer, spread(writer, mesh, target, target->offsets), length));
        if (turns)
            put_attribute(writer, json, "NORMAL",
                          floats(mesh, spread(writer, mesh, target, target->normal_offsets), 3));
        return;
    }
    pf_gltf_add_bytes(builder, target->vertices, (size_t)target->count * sizeof *target->vertices);
    int places = pf_gltf_close_view(builder, PF_GLTF_FOR_OTHER);
    pf_gltf_array offsets = lengths(writer, target->offsets, target->count);
    pf_json_put_double(json, "POSITION", pf_gltf_add_sparse(builder, offsets, length, places));
    pf_gltf_array normals = {target->normal_offsets, target->count, 3, PF_GLTF_FLOAT, false};
    if (turns)
        pf_json_put_double(json, "NORMAL", pf_gltf_add_sparse(builder, normals, length, places));
}

/* Every primitive of a mesh needs every target, so those that it lacks are written as zeros. */
static void put_targets(pf_gltf_writer *writer, const pf_mesh *mesh, pf_json_writer *json)
{
    int count = writer->character->skeleton.joints[mesh->joint].weight_count;
    if (count == 0)
        return;
    pf_json_begin(json, "targets", '[');
    for (int i = 0; i < count; i++) {
        pf_json_begin(json, NULL, '{');
        put_target(writer, mesh, i < mesh->target_count ? &mesh->targets[i] : &(pf_morph_target){0},
                   json);
        pf_json_end(json, '}');
    }
    pf_json_end(json, ']');
}

static void put_indices(pf_gltf_writer *writer, const pf_mesh *mesh, pf_json_writer *json)
{
    pf_gltf_array array = {mesh->indices, mesh->index_count, 1, PF_GLTF_UINT32, false};
    if (mesh->vertex_count <= UINT16_MAX) {
        uint16_t *narrow = PF_GLTF_SCRATCH(&writer->builder, uint16_t, mesh->index_count);
        for (int i = 0; narrow && i < mesh->index_count; i++)
            narrow[i] = (uint16_t)mesh->indices[i];
        array.numbers = narrow;
        array.component = PF_GLTF_UINT16;
    }
    pf_json_put_double(json, "indices",
                       pf_gltf_add_array(&writer->builder, array, PF_GLTF_FOR_INDICES));
}

static pf_gltf_mode drawing_mode(const pf_mesh *mesh)
{
    if (mesh->topology == PF_TRIANGLES)
        return mesh->index_count > 0 ? PF_GLTF_TRIANGLES : PF_GLTF_POINTS;
    if (mesh->vertex_count < 2)
        return PF_GLTF_POINTS;
    return mesh->topology == PF_POLYLINE_OPEN ? PF_GLTF_LINE_STRIP : PF_GLTF_LINE_LOOP;
}

static void write_primitive(pf_gltf_writer *writer, const pf_mesh *mesh, pf_json_writer *json)
{
    pf_json_begin(json, NULL, '{');
    put_attributes(writer, mesh, json);
    put_targets(writer, mesh, json);
    if (drawing_mode(mesh) == PF_GLTF_TRIANGLES)
        put_indices(writer, mesh, json);
    else
        pf_json_put_double(json, "mode", drawing_mode(mesh));
    if (mesh->material >= 0)
        pf_json_put_double(json, "material", mesh->material);
    pf_json_end(json, '}');
}

typedef struct extra_node {
    int joint, mesh, skin;
} extra_node;

typedef struct tree_writer {
    pf_gltf_writer *writer;
    const pf_skeleton *skeleton;
    pf_branch *branches;
    int *roots; /* for each joint, the top of its tree */
    int first_root;
    int *skin_numbers; /* for each of the character's skins, 1 + its place in the file; or 0 */
    extra_node *extras;
    int extra_count;
    bool needs_common_root;
} tree_writer;

static void link_joints(tree_writer *job)
{
    const pf_joint *joints = job->skeleton->joints;
    for (int i = 0; i < job->skeleton->joint_count; i++) {
        job->roots[i] = joints[i].parent < 0 ? i : job->roots[joints[i].parent];
        job->writer->joints[i] = (pf_gltf_joint_nodes){.node = i, .mesh = -1, .skin = -1};
    }
    pf_skeleton_branches(job->skeleton, job->branches);
    job->first_root = job->skeleton->joint_count > 0 ? 0 : -1;
}

static void put_siblings(const tree_writer *job, int first, pf_json_writer *json)
{
    for (int joint = first; joint >= 0; joint = job->branches[joint].next_sibling)
        pf_json_put_double(json, NULL, joint);
}

static int write_inverse_binds(pf_gltf_writer *writer, const pf_skin *skin)
{
    pf_mat4 *matrices = PF_GLTF_SCRATCH(&writer->builder, pf_mat4, skin->joint_count);
    for (int i = 0; matrices && i < skin->joint_count; i++) {
        matrices[i] = skin->inverse_binds[i];
        float *m = matrices[i].m;
        pf_vec3_store(pf_vec3_scale(pf_mat4_column(&matrices[i], 3), writer->metres), m + 12);
        m[3] = m[7] = m[11] = 0; /* exactly, as glTF demands */
        m[15] = 1;
    }
    pf_gltf_array array = {matrices, skin->joint_count, 16, PF_GLTF_FLOAT, false};
    return pf_gltf_add_array(&writer->builder, array, PF_GLTF_FOR_OTHER);
}

/* The skin's place in the file, where it is written when first used. */
static int use_skin(tree_writer *job, int index)
{
    if (index < 0 || job->skin_numbers[index] > 0)
        return index < 0 ? -1 : job->skin_numbers[index] - 1;
    const pf_skin *skin = &job->writer->character->skins[index];
    pf_gltf_builder *builder = &job->writer->builder;
    pf_json_writer *json = pf_gltf_begin_item(builder, PF_GLTF_SKINS);
    pf_json_begin(json, "joints", '[');
    for (int i = 0; i < skin->joint_count; i++) {
        pf_json_put_double(json, NULL, skin->joints[i]);
        job->needs_common_root |= job->roots[skin->joints[i]] != job->roots[skin->joints[0]];
    }
    pf_json_end(json, ']');
    pf_json_put_double(json, "inverseBindMatrices", write_inverse_binds(job->writer, skin));
    pf_json_end(json, '}');
    job->skin_numbers[index] = builder->sections[PF_GLTF_SKINS].count;
    return job->skin_numbers[index] - 1;
}

/* Importers make an armature only of a skin's joints, so bare bones get a skin of their own. */
static void write_bare_skin(tree_writer *job, int root)
{
    pf_json_writer *json = pf_gltf_begin_item(&job->writer->builder, PF_GLTF_SKINS);
    pf_json_begin(json, "joints", '[');
    for (int i = root; i < job->skeleton->joint_count; i++)
        if (job->roots[i] == root)
            pf_json_put_double(json, NULL, i);
    pf_json_end(json, ']');
    pf_json_end(json, '}');
}

static void put_weights(const pf_joint *joint, pf_json_writer *json)
{
    if (joint->weight_count > 0 && joint->rest_weights)
        pf_json_put_floats(json, "weights", joint->rest_weights, joint->weight_count);
    if (joint->weight_count == 0 || !joint->weight_names)
        return;
    pf_json_begin(json, "extras", '{');
    pf_json_begin(json, "targetNames", '[');
    for (int i = 0; i < joint->weight_count; i++)
        pf_json_put_string(json, NULL, joint->weight_names[i]);
    pf_json_end(json, ']');
    pf_json_end(json, '}');
}

/* `parts` share a joint and a skin. */
static void write_mesh(tree_writer *job, const pf_mesh *const *parts, int count)
{
    pf_gltf_builder *builder = &job->writer->builder;
    extra_node use = {parts[0]->joint, builder->sections[PF_GLTF_MESHES].count,
                      use_skin(job, parts[0]->skin)};
    const pf_joint *joint = &job->skeleton->joints[use.joint];
    pf_json_writer *json = pf_gltf_begin_item(builder, PF_GLTF_MESHES);
    pf_json_begin(json, "primitives", '[');
    for (int i = 0; i < count; i++) {
        const pf_mesh *made = pf_mesh_made(parts[i], builder->scratch);
        builder->out_of_memory |= !made;
        if (made)
            write_primitive(job->writer, made, json);
    }
    pf_json_end(json, ']');
    pf_json_put_string(json, "name", joint->name);
    put_weights(joint, json);
    pf_json_end(json, '}');

    pf_gltf_joint_nodes *nodes = &job->writer->joints[use.joint];
    if (nodes->mesh >= 0) {
        nodes->extra_count++;
        job->extras[job->extra_count++] = use;
        return;
    }
    nodes->mesh = use.mesh;
    nodes->skin = use.skin;
    nodes->takes_weights = joint->weight_count > 0;
    nodes->first_extra = job->skeleton->joint_count + job->extra_count;
}

static int compare_groups(const pf_mesh *a, const pf_mesh *b)
{
    return a->joint != b->joint ? a->joint - b->joint : a->skin - b->skin;
}

static int compare_meshes(const void *first, const void *second)
{
    const pf_mesh *a = *(const pf_mesh *const *)first, *b = *(const pf_mesh *const *)second;
    return compare_groups(a, b) != 0 ? compare_groups(a, b) : (a > b) - (a < b);
}

static void write_meshes(tree_writer *job, const pf_mesh **shown)
{
    const pf_character *character = job->writer->character;
    int count = 0;
    for (int i = 0; i < character->mesh_count; i++) {
        const pf_mesh *mesh = &character->meshes[i];
        if (mesh->vertex_count > 0 && !pf_scene_mesh_is_hidden(job->writer->job->scene, mesh))
            shown[count++] = mesh;
    }
    qsort(shown, (size_t)count, sizeof *shown, compare_meshes);
    for (int first = 0, end = 0; first < count; first = end) {
        while (end < count && compare_groups(shown[first], shown[end]) == 0)
            end++;
        write_mesh(job, shown + first, end - first);
    }
    for (int root = job->first_root; count == 0 && root >= 0;
         root = job->branches[root].next_sibling)
        if (job->branches[root].first_child >= 0)
            write_bare_skin(job, root);
}

static pf_json_writer *start_node(tree_writer *job, extra_node use)
{
    pf_json_writer *json = pf_gltf_begin_item(&job->writer->builder, PF_GLTF_NODES);
    pf_json_put_string(json, "name", job->skeleton->joints[use.joint].name);
    if (use.mesh >= 0)
        pf_json_put_double(json, "mesh", use.mesh);
    if (use.skin >= 0)
        pf_json_put_double(json, "skin", use.skin);
    return json;
}

static void put_rest(const tree_writer *job, int joint, pf_channel channel, pf_json_writer *json)
{
    static const float defaults[][4] = {{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};
    float value[4] = {0};
    pf_channel_get(job->skeleton, job->skeleton->rest, joint, channel, value);
    pf_gltf_convert(job->writer, joint, channel, value);
    for (int i = 0; channel == PF_ROTATION && i < 4; i++)
        value[i] = pf_clamp(value[i], -1, 1);
    if (!pf_quat_equal(pf_quat_load(value), pf_quat_load(defaults[channel])))
        pf_json_put_floats(json, pf_channel_names[channel], value,
                           pf_channel_width(job->skeleton, joint, channel));
}

static void write_joint(tree_writer *job, int joint)
{
    const pf_gltf_joint_nodes *nodes = &job->writer->joints[joint];
    pf_json_writer *json = start_node(job, (extra_node){joint, nodes->mesh, nodes->skin});
    for (pf_channel channel = PF_TRANSLATION; channel <= PF_SCALE; channel++)
        put_rest(job, joint, channel, json);
    if (job->branches[joint].first_child >= 0 || nodes->extra_count > 0) {
        pf_json_begin(json, "children", '[');
        put_siblings(job, job->branches[joint].first_child, json);
        for (int i = 0; i < nodes->extra_count; i++)
            pf_json_put_double(json, NULL, nodes->first_extra + i);
        pf_json_end(json, ']');
    }
    pf_json_end(json, '}');
}

/* glTF wants the joints of a skin in one tree. */
static int write_common_root(tree_writer *job)
{
    pf_gltf_builder *builder = &job->writer->builder;
    pf_json_writer *json = pf_gltf_begin_item(builder, PF_GLTF_NODES);
    pf_json_begin(json, "children", '[');
    put_siblings(job, job->first_root, json);
    pf_json_end(json, ']');
    pf_json_end(json, '}');
    return builder->sections[PF_GLTF_NODES].count - 1;
}

static void write_scene(tree_writer *job)
{
    pf_json_writer *json = pf_gltf_begin_item(&job->writer->builder, PF_GLTF_SCENES);
    if (job->first_root >= 0) {
        pf_json_begin(json, "nodes", '[');
        if (job->needs_common_root)
            pf_json_put_double(json, NULL, write_common_root(job));
        else
            put_siblings(job, job->first_root, json);
        pf_json_end(json, ']');
    }
    pf_json_end(json, '}');
}

void pf_gltf_write_character(pf_gltf_writer *writer)
{
    const pf_character *character = writer->character;
    pf_gltf_builder *builder = &writer->builder;
    tree_writer job = {.writer = writer, .skeleton = &character->skeleton};
    job.branches = PF_GLTF_SCRATCH(builder, pf_branch, job.skeleton->joint_count);
    job.roots = PF_GLTF_SCRATCH(builder, int, job.skeleton->joint_count);
    job.skin_numbers = PF_GLTF_SCRATCH(builder, int, character->skin_count);
    job.extras = PF_GLTF_SCRATCH(builder, extra_node, character->mesh_count);
    const pf_mesh **shown = PF_GLTF_SCRATCH(builder, const pf_mesh *, character->mesh_count);
    if (!job.branches || !job.roots || !job.skin_numbers || !job.extras || !shown)
        return;
    pf_gltf_add_asset(builder);
    link_joints(&job);
    pf_gltf_write_materials(writer);
    write_meshes(&job, shown);
    for (int i = 0; i < job.skeleton->joint_count; i++)
        write_joint(&job, i);
    for (int i = 0; i < job.extra_count; i++)
        pf_json_end(start_node(&job, job.extras[i]), '}');
    write_scene(&job);
}
