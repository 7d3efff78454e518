#include "author/rig/deform.h"

#include "author/rig/joint_boxes.h"
#include "author/rig/shapes.h"
#include "base/array.h"
#include "runtime/math/transform.h"

#include <stdlib.h>
#include <string.h>

enum {
    CACHED_JOINTS = 512 /* skinning matrices kept on the stack */
};

typedef float column __attribute__((vector_size(16)));

typedef struct affine {
    column x, y, z, origin;
} affine;

/* Skinning matrices are made when first used; in a larger skin, joints share slots. */
typedef struct deformer {
    const pf_mesh *mesh;
    const pf_vec3 *positions;
    const pf_skin *skin; /* NULL for a rigid mesh */
    const pf_mat4 *model;
    const float *morph_weights;
    int cached[CACHED_JOINTS];
    affine skinning[CACHED_JOINTS];
    pf_transform parts[CACHED_JOINTS]; /* of the same, if the mesh blends dual quaternions */
} deformer;

static inline affine affine_load(const pf_mat4 *matrix)
{
    affine loaded;
    memcpy(&loaded, matrix, sizeof loaded);
    return loaded;
}

static inline pf_vec3 column_vector(column c)
{
    return (pf_vec3){c[0], c[1], c[2]};
}

static inline pf_vec3 affine_point(const affine *matrix, pf_vec3 p)
{
    return column_vector(matrix->x * p.x + matrix->y * p.y + (matrix->z * p.z + matrix->origin));
}

static inline column rolled(column c)
{
    return (column){c[1], c[2], c[0], c[3]};
}

static inline column cross(column a, column b)
{
    return rolled(a * rolled(b) - rolled(a) * b);
}

/* The inverse transpose but for a positive factor, which suits normals under any scale. */
static inline affine normal_matrix(const affine *matrix)
{
    column x = cross(matrix->y, matrix->z), y = cross(matrix->z, matrix->x),
           z = cross(matrix->x, matrix->y);
    float side = copysignf(1, pf_vec3_dot(column_vector(x), column_vector(matrix->x)));
    return (affine){x * side, y * side, z * side, {0}};
}

static void deformer_init(deformer *job, const pf_character *character, const pf_mesh *mesh,
                          const pf_pose *pose, const pf_mat4 *model)
{
    job->mesh = mesh;
    job->positions = mesh->positions;
    job->skin = mesh->skin >= 0 ? &character->skins[mesh->skin] : NULL;
    job->model = model;
    job->morph_weights = pf_mesh_weights(character, mesh, pose);
    if (job->skin)
        memset(job->cached, -1, sizeof job->cached);
}

static inline const affine *skinning_matrix(deformer *job, int joint)
{
    int slot = joint & (CACHED_JOINTS - 1);
    if (job->cached[slot] != joint) {
        pf_mat4 matrix =
            pf_mat4_mul(&job->model[job->skin->joints[joint]], &job->skin->inverse_binds[joint]);
        job->skinning[slot] = affine_load(&matrix);
        job->cached[slot] = joint;
        if (job->mesh->dual_shares)
            job->parts[slot] = pf_mat4_to_transform(&matrix);
    }
    return &job->skinning[slot];
}

/* Kavan, Collins, Žára and O'Sullivan, "Geometric skinning with approximate dual quaternion
 * blending", 2008. Scale is blended by itself, and applied first. */
static affine blend_duals(deformer *job, int vertex, affine linear)
{
    const pf_mesh *mesh = job->mesh;
    size_t first = (size_t)vertex * (size_t)mesh->influence_count;
    pf_quat real = {0}, dual = {0}, lead = {0};
    pf_vec3 scale = {0};
    for (size_t i = first; i < first + (size_t)mesh->influence_count; i++) {
        float weight = mesh->influence_weights[i];
        if (weight == 0)
            continue;
        const pf_transform *part =
            &job->parts[skinning_matrix(job, mesh->influence_joints[i]) - job->skinning];
        lead = pf_quat_dot(lead, lead) > 0 ? lead : part->rotation;
        pf_quat turn = pf_quat_align(part->rotation, lead);
        pf_quat shift = {part->translation.x, part->translation.y, part->translation.z, 0};
        real = pf_quat_add_scaled(real, turn, weight);
        dual = pf_quat_add_scaled(dual, pf_quat_mul(shift, turn), weight);
        scale = pf_vec3_add_scaled(scale, part->scale, weight);
    }
    pf_quat moved = pf_quat_mul(dual, (pf_quat){-real.x, -real.y, -real.z, real.w});
    pf_mat4 matrix = pf_transform_to_mat4((pf_transform){
        pf_vec3_scale((pf_vec3){moved.x, moved.y, moved.z}, 1 / pf_quat_dot(real, real)),
        pf_quat_normalize(real), scale});
    affine own = affine_load(&matrix);
    float share = mesh->dual_shares[vertex], rest = 1 - share;
    return (affine){own.x * share + linear.x * rest, own.y * share + linear.y * rest,
                    own.z * share + linear.z * rest, own.origin * share + linear.origin * rest};
}

static inline affine vertex_matrix(deformer *job, int vertex)
{
    const pf_mesh *mesh = job->mesh;
    size_t first = (size_t)vertex * (size_t)mesh->influence_count;
    affine sum = {0};
    for (size_t i = first; i < first + (size_t)mesh->influence_count; i++) {
        float weight = mesh->influence_weights[i];
        if (weight == 0)
            continue;
        const affine *matrix = skinning_matrix(job, mesh->influence_joints[i]);
        sum.x += matrix->x * weight;
        sum.y += matrix->y * weight;
        sum.z += matrix->z * weight;
        sum.origin += matrix->origin * weight;
    }
    return mesh->dual_shares ? blend_duals(job, vertex, sum) : sum;
}

/* The place in the target's list of its first vertex that is not before `vertex`. */
static int first_from(const pf_morph_target *target, uint32_t vertex)
{
    int low = 0, high = target->count;
    while (low < high) {
        int middle = low + (high - low) / 2;
        if (target->vertices[middle] < vertex)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* A run of the positions or normals with the targets added; it is in `room` if they change it. */
static const pf_vec3 *morph(const deformer *job, bool of_normals, int first, int count,
                            pf_vec3 *room)
{
    const pf_mesh *mesh = job->mesh;
    const pf_vec3 *result = (of_normals ? mesh->normals : job->positions) + first;
    uint32_t start = (uint32_t)first, end = start + (uint32_t)count;
    for (int t = 0; t < mesh->target_count; t++) {
        const pf_morph_target *target = &mesh->targets[t];
        const pf_vec3 *offsets = of_normals ? target->normal_offsets : target->offsets;
        float weight = job->morph_weights[t];
        if (weight == 0 || !offsets || target->count == 0 || target->vertices[0] >= end ||
            target->vertices[target->count - 1] < start)
            continue;
        if (result != room)
            result = memcpy(room, result, (size_t)count * sizeof *room);
        for (int i = first_from(target, start), stop = first_from(target, end); i < stop; i++) {
            pf_vec3 *sum = &room[target->vertices[i] - start];
            *sum = pf_vec3_add_scaled(*sum, offsets[i], weight);
        }
    }
    return result;
}

static void deform_run(deformer *job, int first, int count, pf_vec3 *positions, pf_vec3 *normals)
{
    const pf_mesh *mesh = job->mesh;
    const pf_vec3 *points = morph(job, false, first, count, positions);
    const pf_vec3 *facings = normals ? morph(job, true, first, count, normals) : NULL;
    if (job->skin) {
        for (int i = 0; i < count; i++) {
            affine matrix = vertex_matrix(job, first + i);
            positions[i] = affine_point(&matrix, points[i]);
            if (normals) {
                affine turn = normal_matrix(&matrix);
                normals[i] = pf_vec3_normalize(affine_point(&turn, facings[i]));
            }
        }
        return;
    }
    affine matrix = affine_load(&job->model[mesh->joint]), turn = normal_matrix(&matrix);
    for (int i = 0; i < count; i++)
        positions[i] = affine_point(&matrix, points[i]);
    for (int i = 0; normals && i < count; i++)
        normals[i] = pf_vec3_normalize(affine_point(&turn, facings[i]));
}

void pf_mesh_deform(const pf_character *character, const pf_mesh *mesh, const pf_pose *pose,
                    const pf_mat4 *model, pf_vec3 *positions, pf_vec3 *normals)
{
    deformer job;
    deformer_init(&job, character, mesh, pose, model);
    job.positions = pf_mesh_positions(mesh, positions);
    deform_run(&job, 0, mesh->vertex_count, positions, mesh->normals ? normals : NULL);
}

static pf_box include_run(deformer *job, int run, pf_box bounds)
{
    pf_vec3 positions[PF_RUN_VERTICES];
    int first = run * PF_RUN_VERTICES;
    int count = pf_min_int(PF_RUN_VERTICES, job->mesh->vertex_count - first);
    deform_run(job, first, count, positions, NULL);
    for (int i = 0; i < count; i++)
        bounds = pf_box_include(bounds, positions[i]);
    return bounds;
}

/* How far a box reaches along -X, -Y, -Z, X, Y or Z. */
static inline float reach(pf_box box, int side)
{
    return side < 3 ? -pf_vec3_get(box.min, side) : pf_vec3_get(box.max, side - 3);
}

/* Poses only the runs that could reach past the bounds so far, and first those that could reach
 * farthest. `runs` holds a box round each. */
static pf_box include_outer_runs(deformer *job, pf_box *runs, int run_count)
{
    static const float shares[] = {0.9f, 0.5f, 0}; /* of the way out to the farthest */
    pf_box bounds = include_run(job, 0, pf_box_empty()), limit = bounds;
    for (int run = 1; run < run_count; run++)
        limit = pf_box_join(limit, runs[run]);
    for (int round = 0; round < PF_COUNT(shares); round++)
        for (int run = 1; run < run_count; run++)
            for (int side = 0; side < 6; side++) {
                float sure = reach(bounds, side), beyond = reach(runs[run], side) - sure;
                if (beyond > 0 && !(beyond < shares[round] * (reach(limit, side) - sure))) {
                    bounds = include_run(job, run, bounds);
                    runs[run] = pf_box_empty();
                }
            }
    return bounds;
}

pf_box pf_mesh_bounds(const pf_character *character, const pf_mesh *mesh, const pf_pose *pose,
                      const pf_mat4 *model)
{
    if (mesh->shape)
        return pf_shape_bounds(mesh->shape, &model[mesh->joint]);
    deformer job;
    deformer_init(&job, character, mesh, pose, model);
    int run_count = mesh->vertex_count ? (mesh->vertex_count - 1) / PF_RUN_VERTICES + 1 : 0;
    size_t box_count = mesh->boxes ? (size_t)mesh->boxes->count : 0;
    pf_mat4 *matrices = box_count > 1 ? malloc(box_count * sizeof *matrices) : NULL;
    pf_box *placed = matrices ? malloc((box_count + (size_t)run_count) * sizeof *placed) : NULL;
    pf_box bounds = pf_box_empty();
    if (placed) {
        pf_box *runs = placed + box_count;
        pf_joint_boxes_place(character, mesh, pose, model, matrices, placed);
        for (int run = 0; run < run_count; run++)
            runs[run] = pf_joint_boxes_of_run(mesh->boxes, placed, run);
        bounds = include_outer_runs(&job, runs, run_count);
    }
    for (int run = 0; !placed && run < run_count; run++)
        bounds = include_run(&job, run, bounds);
    free(matrices);
    free(placed);
    return bounds;
}
