#include "author/rig/character.h"

#include "author/rig/deform.h"
#include "author/rig/joint_boxes.h"
#include "author/rig/shapes.h"
#include "base/arena.h"
#include "base/error.h"
#include "runtime/kinematics.h"
#include "runtime/math/transform.h"

pf_character *pf_character_create(void)
{
    pf_character *character = PF_SHARED(pf_character);
    if (character)
        character->to_y_up = PF_QUAT_IDENTITY;
    return character;
}

/* The index of the shape's material, which is added unless another shape looks the same; or -1
 * if memory runs out. */
static int shape_material(pf_character *character, const pf_shape *shape)
{
    for (const pf_shape *other = character->shapes; other < shape; other++)
        if (other->color == shape->color && other->roughness == shape->roughness &&
            other->metallic == shape->metallic && other->glow == shape->glow)
            return character->meshes[other - character->shapes].material;
    character->materials = pf_arena_grow(character->arena, character->materials,
                                         character->material_count, sizeof(pf_material));
    if (!character->materials)
        return -1;
    character->materials[character->material_count] = pf_shape_material(shape);
    return character->material_count++;
}

static bool mesh_shapes(pf_character *character)
{
    character->meshes = PF_NEW(character->arena, pf_mesh, character->shape_count);
    if (!character->meshes)
        return false;
    character->mesh_count = character->shape_count;
    character->material_count = 0;
    for (int i = 0; i < character->shape_count; i++) {
        const pf_shape *shape = &character->shapes[i];
        pf_mesh *mesh = &character->meshes[i];
        *mesh = (pf_mesh){.joint = shape->joint, .skin = -1};
        mesh->material = shape_material(character, shape);
        if (mesh->material < 0)
            return false;
        pf_shape_count(shape, mesh);
    }
    return true;
}

static void reach_to(float *squares, const pf_mat4 *model, int joint, pf_vec3 point)
{
    pf_vec3 offset = pf_vec3_sub(point, pf_mat4_column(&model[joint], 3));
    squares[joint] = pf_max(pf_vec3_dot(offset, offset), squares[joint]);
}

static void measure_mesh(pf_character *character, const pf_mesh *mesh, const pf_mat4 *model,
                         pf_vec3 *points, float *reach_squares)
{
    pf_mesh_deform(character, mesh, character->skeleton.rest, model, points, NULL);
    size_t influence = 0;
    for (int i = 0; i < mesh->vertex_count; i++) {
        character->rest_bounds = pf_box_include(character->rest_bounds, points[i]);
        if (mesh->skin < 0) {
            reach_to(reach_squares, model, mesh->joint, points[i]);
            continue;
        }
        const int *joints = character->skins[mesh->skin].joints;
        for (int k = 0; k < mesh->influence_count; k++, influence++)
            if (mesh->influence_weights[influence] > 0)
                reach_to(reach_squares, model, joints[mesh->influence_joints[influence]],
                         points[i]);
    }
}

static int most_vertices(const pf_character *character)
{
    int most = 0;
    for (int i = 0; i < character->mesh_count; i++)
        most = pf_max_int(most, character->meshes[i].vertex_count);
    return most;
}

static bool measure(pf_character *character, pf_arena *scratch)
{
    const pf_skeleton *skeleton = &character->skeleton;
    float *reach = PF_NEW(character->arena, float, skeleton->joint_count);
    pf_mat4 *model = PF_NEW(scratch, pf_mat4, skeleton->joint_count);
    pf_vec3 *points = PF_NEW(scratch, pf_vec3, most_vertices(character));
    if (!reach || !model || !points)
        return false;
    pf_skeleton_model_matrices(skeleton, skeleton->rest, model);
    character->rest_bounds = skeleton->joint_count > 0 ? pf_box_empty() : (pf_box){0};
    for (int i = 0; i < character->mesh_count; i++)
        measure_mesh(character, &character->meshes[i], model, points, reach);
    for (int i = 0; i < skeleton->joint_count; i++) {
        character->rest_bounds =
            pf_box_include(character->rest_bounds, pf_mat4_column(&model[i], 3));
        reach[i] = sqrtf(reach[i]);
    }
    float extent = pf_box_extent(character->rest_bounds);
    character->size = extent > 0 ? extent : 1;
    character->reach = reach;
    return true;
}

pf_status pf_character_finish(pf_character *character, pf_error *error)
{
    pf_status status = pf_skeleton_finish(&character->skeleton, character->arena, error);
    if (status != PF_OK)
        return status;
    if (character->shape_count > 0 && !mesh_shapes(character))
        return pf_fail_memory(error);
    pf_arena *scratch = pf_arena_create();
    bool measured =
        scratch && measure(character, scratch) && pf_character_box_meshes(character, scratch);
    pf_shared_release(scratch);
    if (!measured)
        return pf_fail_memory(error);
    if (!isfinite(character->size * character->size))
        return pf_fail(error, PF_INVALID,
                       "the character is too large to measure; check its scales");
    return PF_OK;
}
