#include "author/reduce/shell.h"

#include "author/rig/shapes.h"
#include "base/array.h"
#include "runtime/kinematics.h"
#include "runtime/math/transform.h"

#include <float.h>
#include <string.h>

static const float SHORTEST_ARM = 0.02f; /* of the character's size */
static const float SIZE_ROUNDING = 2e-6f, POSITION_ROUNDING = 1.5f * FLT_EPSILON;
static const float MORPH_HEADROOM = 1.25f; /* so that a growing weight seldom changes the boxes */

/* To a cube's faces, edges and corners. A joint keeps its outermost vertex each way along each. */
static const pf_vec3 directions[] = {{1, 0, 0},  {0, 1, 0},  {0, 0, 1},  {1, 1, 0},  {1, -1, 0},
                                     {1, 0, 1},  {1, 0, -1}, {0, 1, 1},  {0, 1, -1}, {1, 1, 1},
                                     {1, 1, -1}, {1, -1, 1}, {1, -1, -1}};

enum {
    DIRECTIONS = PF_COUNT(directions),
    FARTHEST = 2 * DIRECTIONS, /* the vertex farthest from the origin, which itself comes last */
    OUTER_QUADS = (FARTHEST + 2 + 3) / 4
};

typedef float quad __attribute__((vector_size(16)));

typedef struct four_points {
    quad x, y, z;
} four_points;

/* Zeroed, it is the origin alone. */
typedef struct hull {
    four_points corners[2], outermost[OUTER_QUADS];
    float extents[FARTHEST + 1];
    pf_box box;
    pf_vec3 arms;
    int last_mesh; /* that was bound to it, from 1 */
} hull;

/* A point p of a joint is off by x p.x + y p.y + z p.z + origin, and by up to `morph` more. */
typedef struct displacement {
    quad x, y, z, origin;
    float morph;
} displacement;

struct pf_shell_state {
    hull *hulls;
    displacement *displacements;
    pf_mat4 *a, *b;
    float *lowest, *highest; /* the morph weights that the boxes cover */
    bool *grown;             /* for each of those, whether the boxes have yet to follow it */
    pf_box *places;          /* these two have room for the vertices of any mesh that morphs */
    bool *stale;
};

float pf_largest_stretch(const pf_mat4 *matrix)
{
    /* Gershgorin's bound on the largest eigenvalue of its square. */
    pf_vec3 x = pf_mat4_column(matrix, 0), y = pf_mat4_column(matrix, 1),
            z = pf_mat4_column(matrix, 2);
    float xy = fabsf(pf_vec3_dot(x, y)), xz = fabsf(pf_vec3_dot(x, z)),
          yz = fabsf(pf_vec3_dot(y, z));
    return sqrtf(pf_max(pf_max(pf_vec3_dot(x, x) + xy + xz, pf_vec3_dot(y, y) + xy + yz),
                        pf_vec3_dot(z, z) + xz + yz));
}

static void set_point(four_points *points, int index, pf_vec3 point)
{
    points[index / 4].x[index % 4] = point.x;
    points[index / 4].y[index % 4] = point.y;
    points[index / 4].z[index % 4] = point.z;
}

static void offer_outermost(hull *around, int index, float extent, pf_vec3 point)
{
    if (extent <= around->extents[index])
        return;
    around->extents[index] = extent;
    set_point(around->outermost, index, point);
}

static void enclose_point(hull *around, pf_vec3 point)
{
    around->box = pf_box_include(around->box, point);
    for (int i = 0; i < DIRECTIONS; i++) {
        float along = pf_vec3_dot(point, directions[i]);
        offer_outermost(around, 2 * i + (along < 0), fabsf(along), point);
    }
    offer_outermost(around, FARTHEST, pf_vec3_dot(point, point), point);
}

static void enclose(hull *around, const pf_mat4 *bind, pf_box places)
{
    bool morphs = !pf_vec3_equal(places.min, places.max);
    for (int corner = 0; corner < (morphs ? 8 : 1); corner++)
        enclose_point(around, pf_mat4_point(bind, pf_box_corner(places, corner)));
}

static int target_count(const pf_character *character, const pf_mesh *mesh)
{
    int weights = character->skeleton.joints[mesh->joint].weight_count;
    return pf_min_int(mesh->target_count, weights);
}

/* Everywhere that the covered weights take each vertex. */
static void find_places(const pf_shell *shell, const pf_mesh *mesh)
{
    int first = shell->character->skeleton.joints[mesh->joint].first_weight;
    pf_box *places = shell->state->places;
    for (int vertex = 0; vertex < mesh->vertex_count; vertex++)
        places[vertex] = (pf_box){mesh->positions[vertex], mesh->positions[vertex]};
    for (int t = 0; t < target_count(shell->character, mesh); t++) {
        const pf_morph_target *target = &mesh->targets[t];
        float low = shell->state->lowest[first + t], high = shell->state->highest[first + t];
        for (int i = 0; (low != 0 || high != 0) && i < target->count; i++) {
            pf_vec3 from = pf_vec3_scale(target->offsets[i], low);
            pf_box range =
                pf_box_include((pf_box){from, from}, pf_vec3_scale(target->offsets[i], high));
            pf_box *own = &places[target->vertices[i]];
            *own = (pf_box){pf_vec3_add(own->min, range.min), pf_vec3_add(own->max, range.max)};
        }
    }
}

static void enclose_vertex(const pf_shell *shell, const pf_mesh *mesh, int vertex, pf_box places)
{
    hull *hulls = shell->state->hulls;
    const pf_skin *skin = mesh->skin < 0 ? NULL : &shell->character->skins[mesh->skin];
    size_t first = (size_t)vertex * (size_t)mesh->influence_count;
    if (!skin)
        enclose(&hulls[mesh->joint], &PF_MAT4_IDENTITY, places);
    for (size_t i = first; skin && i < first + (size_t)mesh->influence_count; i++) {
        int index = mesh->influence_joints[i];
        if (mesh->influence_weights[i] > 0)
            enclose(&hulls[skin->joints[index]], &skin->inverse_binds[index], places);
    }
}

/* Hulls only grow, so they need only the vertices of the targets whose weights have gone further.
 */
static void enclose_grown(const pf_shell *shell, const pf_mesh *mesh)
{
    const struct pf_shell_state *state = shell->state;
    const bool *grown = state->grown + shell->character->skeleton.joints[mesh->joint].first_weight;
    bool any = false;
    for (int t = 0; t < target_count(shell->character, mesh); t++)
        for (int i = 0; grown[t] && i < mesh->targets[t].count; i++)
            any = state->stale[mesh->targets[t].vertices[i]] = true;
    if (!any)
        return;
    find_places(shell, mesh);
    for (int vertex = 0; vertex < mesh->vertex_count; vertex++) {
        if (state->stale[vertex])
            enclose_vertex(shell, mesh, vertex, state->places[vertex]);
        state->stale[vertex] = false;
    }
}

static void finish_joint(hull *around, pf_joint_shell *joint)
{
    pf_box box = around->box;
    bool bare = pf_box_extent(box) == 0;
    *joint = (pf_joint_shell){.count = bare ? 4 : PF_SHELL_POINTS};
    for (int axis = 0; axis < 3; axis++) {
        joint->points[axis + 1] = pf_vec3_axis(axis, pf_vec3_get(around->arms, axis));
        box = pf_box_include(box, joint->points[axis + 1]);
    }
    for (int i = 1; i < joint->count; i++) {
        if (bare)
            set_point(around->outermost, i, joint->points[i]);
        else
            joint->points[i] = pf_box_corner(box, i - 1);
        set_point(around->corners, i - 1, joint->points[i]);
    }
}

static void finish_joints(const pf_shell *shell)
{
    for (int joint = 0; joint < shell->character->skeleton.joint_count; joint++)
        finish_joint(&shell->state->hulls[joint], &shell->joints[joint]);
}

void pf_shell_cover(pf_shell *shell, pf_pose *const *poses, int count)
{
    float *lowest = shell->state->lowest, *highest = shell->state->highest;
    bool *grown = shell->state->grown, any = false;
    for (int pose = 0; pose < count; pose++)
        for (int i = 0; i < poses[pose]->weight_count; i++) {
            float weight = poses[pose]->weights[i];
            grown[i] |= weight < lowest[i] || weight > highest[i];
            any |= grown[i];
            lowest[i] = weight < lowest[i] ? MORPH_HEADROOM * weight : lowest[i];
            if (weight > highest[i])
                highest[i] = weight <= 1 ? 1 : MORPH_HEADROOM * weight;
        }
    if (!any)
        return;
    for (int i = 0; i < shell->character->mesh_count; i++)
        enclose_grown(shell, &shell->character->meshes[i]);
    memset(grown, 0, (size_t)shell->character->skeleton.weight_count * sizeof *grown);
    finish_joints(shell);
}

static bool bind(pf_shell *shell, int mesh, int joint, float stretch)
{
    if (shell->state->hulls[joint].last_mesh == mesh + 1)
        return true;
    shell->state->hulls[joint].last_mesh = mesh + 1;
    shell->bindings =
        pf_arena_grow(shell->arena, shell->bindings, shell->binding_count, sizeof *shell->bindings);
    if (shell->bindings)
        shell->bindings[shell->binding_count++] =
            (pf_morph_binding){joint, shell->character->meshes[mesh].joint, stretch};
    return shell->bindings != NULL;
}

static bool bind_morphs(pf_shell *shell, int index)
{
    const pf_character *character = shell->character;
    const pf_mesh *mesh = &character->meshes[index];
    float *longest = shell->offsets + character->skeleton.joints[mesh->joint].first_weight;
    for (int target = 0; target < target_count(character, mesh); target++) {
        float square = 0;
        const pf_vec3 *offset = mesh->targets[target].offsets;
        for (int i = 0; i < mesh->targets[target].count; i++, offset++)
            square = pf_max(square, pf_vec3_dot(*offset, *offset));
        longest[target] = pf_max(longest[target], sqrtf(square));
    }
    if (mesh->skin < 0)
        return bind(shell, index, mesh->joint, 1);
    const pf_skin *skin = &character->skins[mesh->skin];
    for (long i = 0; i < (long)mesh->vertex_count * mesh->influence_count; i++) {
        int at = mesh->influence_joints[i];
        if (mesh->influence_weights[i] > 0 &&
            !bind(shell, index, skin->joints[at], pf_largest_stretch(&skin->inverse_binds[at])))
            return false;
    }
    return true;
}

static bool measure_character(pf_shell *shell)
{
    const pf_character *character = shell->character;
    const pf_skeleton *skeleton = &character->skeleton;
    for (int i = 0; i < character->mesh_count; i++)
        if (target_count(character, &character->meshes[i]) && !bind_morphs(shell, i))
            return false;
    pf_skeleton_model_matrices(skeleton, skeleton->rest, shell->state->a);
    for (int joint = 0; joint < skeleton->joint_count; joint++) {
        float arms[3];
        for (int axis = 0; axis < 3; axis++) {
            float stretch = pf_vec3_length(pf_mat4_column(&shell->state->a[joint], axis));
            arms[axis] = SHORTEST_ARM * character->size / (stretch > 0 ? stretch : 1);
        }
        shell->state->hulls[joint].arms = pf_vec3_load(arms);
    }
    for (int i = 0; i < character->mesh_count; i++) {
        const pf_mesh *mesh = &character->meshes[i];
        pf_vec3 room[PF_SHAPE_VERTICES];
        const pf_vec3 *positions = pf_mesh_positions(mesh, room);
        for (int vertex = 0; vertex < mesh->vertex_count; vertex++)
            enclose_vertex(shell, mesh, vertex, (pf_box){positions[vertex], positions[vertex]});
    }
    finish_joints(shell);
    return true;
}

pf_shell *pf_shell_create(const pf_character *character)
{
    int joints = character->skeleton.joint_count, weights = character->skeleton.weight_count;
    pf_shell *shell = PF_SHARED(pf_shell);
    if (!shell)
        return NULL;
    pf_arena *owner = shell->arena;
    int most_morphed = 0;
    for (int i = 0; i < character->mesh_count; i++)
        if (character->meshes[i].target_count)
            most_morphed = pf_max_int(most_morphed, character->meshes[i].vertex_count);
    struct pf_shell_state state = {
        PF_NEW(owner, hull, joints),      PF_NEW(owner, displacement, joints),
        PF_NEW(owner, pf_mat4, joints),   PF_NEW(owner, pf_mat4, joints),
        PF_NEW(owner, float, weights),    PF_NEW(owner, float, weights),
        PF_NEW(owner, bool, weights),     PF_NEW(owner, pf_box, most_morphed),
        PF_NEW(owner, bool, most_morphed)};
    *shell = (pf_shell){owner,
                        character,
                        PF_NEW(owner, pf_joint_shell, joints),
                        .offsets = PF_NEW(owner, float, weights),
                        .errors = PF_NEW(owner, float, joints),
                        .state = pf_arena_copy(owner, &state, 1, sizeof state)};
    if (state.hulls && state.displacements && state.a && state.b && state.lowest && state.highest &&
        state.grown && state.places && state.stale && shell->joints && shell->offsets &&
        shell->errors && shell->state && measure_character(shell))
        return shell;
    pf_shared_release(shell);
    return NULL;
}

static inline quad column(const pf_mat4 *matrix, int index)
{
    quad loaded;
    memcpy(&loaded, matrix->m + 4 * index, sizeof loaded);
    return loaded;
}

static inline quad translation_of(const pf_pose *pose, int joint)
{
    const pf_pose_block *block = &pose->blocks[joint / PF_BLOCK_JOINTS];
    int lane = joint % PF_BLOCK_JOINTS;
    return (quad){block->rows[PF_ROW_TRANSLATION][lane], block->rows[PF_ROW_TRANSLATION + 1][lane],
                  block->rows[PF_ROW_TRANSLATION + 2][lane], 0};
}

static inline float largest_miss(const displacement *off, const four_points *points, int count)
{
    float worst = 0;
    for (const four_points *p = points; p < points + count; p++) {
        quad x = off->x[0] * p->x + off->y[0] * p->y + (off->z[0] * p->z + off->origin[0]);
        quad y = off->x[1] * p->x + off->y[1] * p->y + (off->z[1] * p->z + off->origin[1]);
        quad z = off->x[2] * p->x + off->y[2] * p->y + (off->z[2] * p->z + off->origin[2]);
        quad square = x * x + y * y + z * z;
        worst = pf_max(worst, pf_max(pf_max(square[0], square[1]), pf_max(square[2], square[3])));
    }
    return sqrtf(worst);
}

/* The origin's error is summed down the limb from local differences, which stays precise however
 * far the character has travelled. */
static inline void displace(const struct pf_shell_state *state, int joint, int parent, quad from,
                            quad to)
{
    const pf_mat4 *a = &state->a[joint], *b = &state->b[joint];
    quad moved = to - from;
    if (parent >= 0) {
        const displacement *above = &state->displacements[parent];
        const pf_mat4 *axes = &state->b[parent];
        moved = column(axes, 0) * moved[0] + column(axes, 1) * moved[1] +
                column(axes, 2) * moved[2] + above->x * from[0] + above->y * from[1] +
                above->z * from[2] + above->origin;
    }
    state->displacements[joint] =
        (displacement){column(b, 0) - column(a, 0), column(b, 1) - column(a, 1),
                       column(b, 2) - column(a, 2), moved, 0};
}

/* An owner answers for the error of all that it morphs. */
static void add_morph_errors(const pf_shell *shell, const pf_pose *a, const pf_pose *b)
{
    const pf_morph_binding *first = shell->bindings;
    float moved = 0;
    for (int i = 0; i < shell->binding_count; i++) {
        const pf_joint *owner = &shell->character->skeleton.joints[first[i].owner];
        if (i == 0 || first[i].owner != first[i - 1].owner) {
            moved = 0;
            for (int w = owner->first_weight; w < owner->first_weight + owner->weight_count; w++)
                moved += fabsf(a->weights[w] - b->weights[w]) * shell->offsets[w];
        }
        float *morph = &shell->state->displacements[first[i].joint].morph;
        float more =
            moved * first[i].stretch * pf_largest_stretch(&shell->state->b[first[i].joint]);
        shell->errors[first[i].joint] += pf_max(more - *morph, 0);
        *morph = pf_max(more, *morph);
    }
    for (int i = 0; i < shell->binding_count; i++)
        shell->errors[first[i].owner] =
            pf_max(shell->errors[first[i].owner], shell->errors[first[i].joint]);
}

float pf_shell_compare(pf_shell *shell, const pf_pose *a, const pf_pose *b)
{
    const pf_skeleton *skeleton = &shell->character->skeleton;
    const struct pf_shell_state *state = shell->state;
    pf_skeleton_model_matrices(skeleton, a, state->a);
    pf_skeleton_model_matrices(skeleton, b, state->b);
    float largest = 0;
    for (int joint = 0; joint < skeleton->joint_count; joint++) {
        displace(state, joint, skeleton->joints[joint].parent, translation_of(a, joint),
                 translation_of(b, joint));
        shell->errors[joint] =
            largest_miss(&state->displacements[joint], state->hulls[joint].corners,
                         shell->joints[joint].count / 4);
    }
    add_morph_errors(shell, a, b);
    for (int joint = 0; joint < skeleton->joint_count; joint++)
        largest = pf_max(largest, shell->errors[joint]);
    return largest;
}

float pf_shell_rounding(const pf_shell *shell, double tolerance)
{
    float lever = 0, farthest = 0;
    for (int joint = 0; joint < shell->character->skeleton.joint_count; joint++) {
        const pf_mat4 *model = &shell->state->a[joint];
        displacement axes = {.x = column(model, 0), .y = column(model, 1), .z = column(model, 2)};
        lever = pf_max(lever, largest_miss(&axes, shell->state->hulls[joint].corners,
                                           shell->joints[joint].count / 4));
        pf_vec3 origin = pf_mat4_column(model, 3);
        farthest = pf_max(farthest, pf_vec3_dot(origin, origin));
    }
    /* A scale or a morph may take a point so far out that floats cannot keep it within the
     * tolerance. Its distance is then the size, or noise would be chased to the microsecond. */
    float size = pf_max(shell->character->size, POSITION_ROUNDING * lever > tolerance ? lever : 0);
    return SIZE_ROUNDING * size + POSITION_ROUNDING * sqrtf(farthest);
}

float pf_shell_vertex_error(const pf_shell *shell, float least)
{
    for (int joint = 0; joint < shell->character->skeleton.joint_count; joint++) {
        const displacement *off = &shell->state->displacements[joint];
        if (shell->errors[joint] > least)
            least =
                pf_max(least, off->morph + largest_miss(off, shell->state->hulls[joint].outermost,
                                                        OUTER_QUADS));
    }
    return least;
}
