/* Levenberg-Marquardt from where the ball was, which keeps a drag continuous, and from the best
 * of the markers and a coarse grid, which gets it out of a local minimum. */
#include "author/edit/grab.h"

#include "author/field/field.h"
#include "runtime/kinematics.h"
#include "runtime/math/transform.h"

#include <string.h>

enum {
    GRID_SIDE_2D = 9,
    GRID_SIDE_3D = 5,
    RESTARTS = 6,
    MOST_STEPS = 40
};

static const float MARGIN = 0.25f;       /* round the markers, in diameters */
static const float PROBE = 5e-4f;        /* for derivatives, in diameters */
static const float CLOSE_ENOUGH = 2e-5f; /* of the character's size */
static const float WORTH_A_JUMP = 5e-4f; /* the same */
static const float LEAST_SLOPE = 5e-3f;  /* the same, for each diameter; less is rounding */
static const float FIRST_DAMPING = 1e-2f, LEAST_DAMPING = 1e-5f, MOST_DAMPING = 1e3f;

typedef struct candidate {
    pf_vec3 ball, miss;
    float distance;
} candidate;

typedef struct search {
    const pf_scene *scene;
    pf_grab_query query;
    pf_moment moment;
    pf_workspace *workspace;
    pf_pose *pose;
    pf_vec3 ball; /* the one row of the control's live path */
    pf_layout layout;
    pf_box bounds;
    float diameter;
} search;

static candidate try_ball(search *job, pf_vec3 ball)
{
    job->ball = pf_box_clamp(job->bounds, ball);
    pf_scene_evaluate(job->scene, &job->moment, job->workspace, job->pose);
    pf_mat4 model =
        pf_skeleton_model_matrix(&job->scene->character->skeleton, job->pose, job->query.joint);
    pf_vec3 miss = pf_vec3_sub(job->query.target, pf_mat4_column(&model, 3));
    miss = pf_vec3_add_scaled(miss, job->query.direction, -pf_vec3_dot(miss, job->query.direction));
    return (candidate){job->ball, miss, pf_vec3_length(miss)};
}

/* How the joint moves for each axis of the ball; nothing along one that is against the bounds.
 * False if it does not move at all, as a held foot does not. */
static bool find_slopes(search *job, candidate at, pf_vec3 slopes[3])
{
    float least = LEAST_SLOPE * job->scene->character->size / job->diameter;
    bool moves = false;
    for (int axis = 0; axis < 3; axis++) {
        slopes[axis] = (pf_vec3){0, 0, 0};
        if (axis >= job->layout.dimensions)
            continue;
        pf_vec3 probe = pf_vec3_axis(axis, PROBE * job->diameter);
        candidate ahead = try_ball(job, pf_vec3_add(at.ball, probe));
        candidate behind = try_ball(job, pf_vec3_sub(at.ball, probe));
        float gap = pf_vec3_distance(ahead.ball, behind.ball);
        const candidate *better = ahead.distance < behind.distance ? &ahead : &behind;
        if (gap > 0 && !pf_vec3_equal(better->ball, at.ball))
            slopes[axis] = pf_vec3_scale(pf_vec3_sub(behind.miss, ahead.miss), 1 / gap);
        moves |= pf_vec3_distance(behind.miss, ahead.miss) > least * gap;
    }
    return moves;
}

static pf_vec3 damped_step(const pf_vec3 slopes[3], pf_vec3 miss, float damping)
{
    float total = 0, pull[3];
    for (int axis = 0; axis < 3; axis++)
        total += pf_vec3_dot(slopes[axis], slopes[axis]);
    if (!isnormal(total))
        return (pf_vec3){0, 0, 0};
    pf_mat4 system = PF_MAT4_IDENTITY;
    for (int row = 0; row < 3; row++) {
        pull[row] = pf_vec3_dot(slopes[row], miss) / total;
        for (int column = 0; column < 3; column++)
            system.m[4 * column + row] =
                pf_vec3_dot(slopes[row], slopes[column]) / total + (row == column ? damping : 0);
    }
    pf_mat4 inverse = pf_mat4_inverse(&system);
    return pf_mat4_direction(&inverse, pf_vec3_load(pull));
}

static candidate refine(search *job, candidate best)
{
    float enough = CLOSE_ENOUGH * job->scene->character->size, damping = FIRST_DAMPING;
    pf_vec3 slopes[3];
    bool moved = true;
    for (int i = 0; i < MOST_STEPS && best.distance > enough && damping < MOST_DAMPING; i++) {
        if (moved && !find_slopes(job, best, slopes))
            break;
        pf_vec3 step = damped_step(slopes, best.miss, damping);
        float shortened = pf_min(MARGIN * job->diameter / pf_vec3_length(step), 1);
        candidate next = try_ball(job, pf_vec3_add_scaled(best.ball, step, shortened));
        moved = next.distance < best.distance;
        best = moved ? next : best;
        damping = moved ? pf_max(damping / 4, LEAST_DAMPING) : damping * 8;
    }
    return best;
}

/* Keeps the starts in order, the best first. */
static void consider(candidate starts[RESTARTS], candidate next)
{
    for (int i = 0; i < RESTARTS; i++)
        if (next.distance < starts[i].distance) {
            candidate displaced = starts[i];
            starts[i] = next;
            next = displaced;
        }
}

static void find_starts(search *job, candidate starts[RESTARTS])
{
    for (int i = 0; i < RESTARTS; i++)
        starts[i] = (candidate){.distance = INFINITY};
    for (int i = 0; i < job->layout.count; i++)
        consider(starts, try_ball(job, job->layout.markers[i]));
    bool is_flat = job->layout.dimensions == 2;
    int side = is_flat ? GRID_SIDE_2D : GRID_SIDE_3D;
    pf_vec3 cell = pf_vec3_scale(pf_vec3_sub(job->bounds.max, job->bounds.min), 1 / (float)side);
    for (int i = 0; i < side * side * (is_flat ? 1 : side); i++) {
        int column = i % side, row = i / side % side, layer = i / side / side;
        pf_vec3 place = {(float)column + 0.5f, (float)row + 0.5f, (float)layer + 0.5f};
        consider(starts, try_ball(job, pf_vec3_add(job->bounds.min, pf_vec3_mul(cell, place))));
    }
}

static pf_vec3 find_ball(search *job)
{
    float jump = WORTH_A_JUMP * job->scene->character->size;
    candidate best = refine(job, try_ball(job, job->query.from)), starts[RESTARTS];
    if (best.distance <= jump)
        return best.ball;
    find_starts(job, starts);
    /* A jump must halve the miss, unless only a jump can move the joint. */
    pf_vec3 slopes[3];
    float to_beat = best.distance * (find_slopes(job, best, slopes) ? 0.5f : 0.9f);
    for (int i = 0; i < RESTARTS && isfinite(starts[i].distance); i++) {
        candidate found = refine(job, starts[i]);
        bool is_as_good = found.distance < to_beat && found.distance < best.distance + jump / 2;
        bool is_nearer = pf_vec3_distance(found.ball, job->query.from) <
                         pf_vec3_distance(best.ball, job->query.from);
        if (is_as_good && (is_nearer || found.distance < best.distance - jump / 2))
            best = found;
    }
    return best.ball;
}

static void find_bounds(search *job)
{
    pf_box box = pf_layout_box(job->layout, 0);
    job->diameter = pf_vec3_distance(box.min, box.max);
    job->bounds = pf_layout_box(job->layout, MARGIN * job->diameter);
}

pf_status pf_grab_find_ball(const pf_scene *scene, const pf_moment *moment,
                            const pf_grab_query *query, pf_vec3 *ball, pf_error *error)
{
    const pf_control *control = &scene->controls[query->control];
    if (control->blend->key_count < 2)
        return pf_fail(error, PF_INVALID, "control \"%s\" needs two keys to blend between",
                       control->name);
    search job = {scene, *query, *moment, pf_workspace_create(scene),
                  .layout = control->blend->field->layout};
    if (!job.workspace)
        return pf_fail_memory(error);
    pf_live_control *live =
        PF_NEW(pf_arena_of(job.workspace), pf_live_control, scene->control_count);
    job.pose = pf_pose_clone(pf_arena_of(job.workspace), scene->character->skeleton.rest);
    if (live && job.pose) {
        if (moment->controls)
            memcpy(live, moment->controls, (size_t)scene->control_count * sizeof *live);
        pf_path held = {1, &(double){0}, &job.ball};
        live[query->control].path = &held;
        job.moment.controls = live;
        job.moment.skips_followers = true;
        job.query.direction = pf_vec3_normalize(query->direction);
        find_bounds(&job);
        *ball = find_ball(&job);
    }
    pf_shared_release(job.workspace);
    return live && job.pose ? PF_OK : pf_fail_memory(error);
}
