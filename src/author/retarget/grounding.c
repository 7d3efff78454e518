/* Joins poses to the stages that stand them on the floor: ankle.c tilts the feet, steps.c finds
 * where they and the hips go, and clearance.c keeps the rest out of it. Lengths below are in legs.
 */
#include "author/retarget/grounding.h"

#include "author/perform/holds.h"
#include "author/retarget/ankle.h"
#include "author/retarget/clearance.h"
#include "author/retarget/steps.h"
#include "runtime/limb.h"

enum {
    MOST_LOOKS = 2000 /* at the source, to find its floor */
};

static const float SLOW = 1.5f; /* a second: a faster foot may cut corners between frames */
static const float STILL = 0.005f, STRAY = 0.25f; /* a second, and a share, that those may add */
static const float BRIEF = 0.01f; /* seconds: frames so close need none between for the feet */
static const float MOST_GAP = 0.001f, MOST_DEPTH = 0.005f; /* between two frames */
static const pf_vec3 UP = {0, 1, 0};

struct pf_grounding {
    const pf_transfer *transfer;
    pf_steps motion;
    pf_flesh flesh;
    pf_clearance clearance;
    pf_limb_chain limbs[PF_LIMB_COUNT];
    pf_ankle ankles[PF_LEG_COUNT];
    float ankle_level, toe_level; /* of the source on its floor, scaled */
    int toes[PF_LEG_COUNT];
};

static pf_step *step_at(const pf_grounding *grounding, int frame, int leg)
{
    return &grounding->motion.frames[frame].steps[leg];
}

/* In the transfer's frames; or `ceiling`, if that is lower. */
static float lowest_of(const pf_grounding *grounding, int part, float ceiling)
{
    return pf_flesh_lowest(&grounding->flesh.parts[part], grounding->transfer->frames, UP, ceiling,
                           NULL);
}

static pf_limb_chain describe_limb(const pf_transfer *transfer, int limb)
{
    const pf_body *body = transfer->to;
    const int *joints = &body->humanoid.joints[pf_limb_bone(limb)];
    int tip = body->humanoid.tips[limb];
    pf_transform knee = body->frames[joints[1]];
    return (pf_limb_chain){.hip = joints[0],
                           .knee = joints[1],
                           .foot = tip,
                           .toe = -1,
                           .body = -1,
                           .on = -1,
                           .is_loose =
                               !pf_skeleton_is_under(&body->character->skeleton, tip, joints[1]),
                           .end = pf_transform_inverse_point(knee, body->frames[tip].translation),
                           .hinge = pf_body_hinge(body, limb)};
}

/* The height of the source's left ankle or toe on its floor. A rest pose that stands there shows
 * it. That of a capture stands nowhere, so its floor is where its feet mostly come down to. */
static float source_level(const pf_grounding *grounding, int joint, float *heights, int count)
{
    const pf_body *from = grounding->transfer->from;
    float found = pf_quantile(heights, count, 0.1f), rest = from->frames[joint].translation.y;
    float ankle = from->frames[from->humanoid.tips[0]].translation.y / from->leg;
    bool is_placed = ankle > -0.05f && ankle < 0.5f;
    bool is_trusted = from->character->mesh_count || !grounding->motion.times ||
                      (!from->character->lacks_up && found > rest);
    return from->stands && is_trusted && (is_placed || from->character->mesh_count) ? rest : found;
}

static bool find_source_floor(pf_grounding *grounding, const pf_clip *clip, const double *times,
                              pf_arena *owner)
{
    const pf_transfer *transfer = grounding->transfer;
    const int *ankles = transfer->from->humanoid.tips, *toes = transfer->source_toes;
    pf_transform *frames = transfer->source_frames;
    pf_pose *pose = pf_pose_clone(owner, transfer->from->character->skeleton.rest);
    if (!pose)
        return false;
    int first = pf_times_count_until(times, grounding->motion.count, clip->start - PF_SAME_TIME);
    int own =
        pf_times_count_until(times, grounding->motion.count, clip->end + PF_SAME_TIME) - first;
    int count = pf_clamp_int(own, 1, MOST_LOOKS);
    float *heels = grounding->motion.values, *balls = grounding->motion.slips;
    for (int i = 0; i < count; i++) {
        pf_clip_sample(
            clip, times[pf_min_int(first, grounding->motion.count - 1) + (int64_t)i * own / count],
            NULL, pose);
        pf_body_frames(transfer->from, pose, frames);
        heels[i] = pf_min(frames[ankles[0]].translation.y, frames[ankles[1]].translation.y);
        balls[i] = pf_min(frames[toes[0]].translation.y, frames[toes[1]].translation.y);
    }
    grounding->ankle_level = transfer->scale * source_level(grounding, ankles[0], heels, count);
    grounding->toe_level = transfer->scale * source_level(grounding, toes[0], balls, count);
    return true;
}

pf_grounding *pf_grounding_create(const pf_transfer *transfer, const pf_clip *clip,
                                  const double *times, int count, bool is_poses, pf_arena *owner)
{
    pf_grounding *grounding = PF_NEW(owner, pf_grounding, 1);
    if (!grounding)
        return NULL;
    grounding->transfer = transfer;
    grounding->motion = (pf_steps){is_poses ? NULL : times, count, .leg = transfer->to->leg};
    for (int limb = 0; limb < PF_LIMB_COUNT; limb++)
        grounding->limbs[limb] = describe_limb(transfer, limb);
    /* A source without toes shows only where the ankles go. */
    for (int leg = 0; leg < PF_LEG_COUNT; leg++)
        grounding->toes[leg] = transfer->source_toes[leg] == transfer->from->humanoid.tips[leg]
                                   ? grounding->limbs[leg].foot
                                   : pf_body_toe(transfer->to, leg);
    if (!pf_steps_init(&grounding->motion, owner) ||
        !pf_flesh_measure(&grounding->flesh, transfer, owner) ||
        !find_source_floor(grounding, clip, times, owner))
        return NULL;
    grounding->motion.floor = grounding->flesh.floor;
    for (int leg = 0; leg < PF_LEG_COUNT; leg++)
        grounding->ankles[leg] = pf_ankle_of(transfer, &grounding->flesh, leg);
    return pf_clearance_init(&grounding->clearance, transfer, &grounding->flesh, owner) ? grounding
                                                                                        : NULL;
}

bool pf_grounding_swings(const pf_grounding *grounding, int joint)
{
    for (int part = PF_FLESH_HEAD; part < grounding->flesh.part_count; part++)
        if (grounding->flesh.parts[part].pivot == joint)
            return true;
    return false;
}

/* The knee turns only about its hinge, so a leg that is bowed across that does not straighten. */
static float reach_of(const pf_limb_chain *limb, const pf_transform *frames)
{
    pf_vec3 hinge = pf_quat_rotate(frames[limb->knee].rotation, limb->hinge);
    pf_vec3 thigh = pf_vec3_sub(frames[limb->knee].translation, frames[limb->hip].translation);
    pf_vec3 shin = pf_vec3_sub(frames[limb->foot].translation, frames[limb->knee].translation);
    float along =
        pf_vec3_length(pf_vec3_cross(thigh, hinge)) + pf_vec3_length(pf_vec3_cross(shin, hinge));
    float across = pf_vec3_dot(pf_vec3_add(thigh, shin), hinge);
    return sqrtf(along * along + across * across);
}

/* As the transfer's frames have it. */
static pf_step step_of(const pf_grounding *grounding, int leg)
{
    const pf_transfer *transfer = grounding->transfer;
    const pf_transform *source = transfer->source_frames, *frames = transfer->frames;
    return (pf_step){
        pf_vec3_scale(source[transfer->from->humanoid.tips[leg]].translation, transfer->scale),
        pf_vec3_scale(source[transfer->source_toes[leg]].translation, transfer->scale),
        frames[grounding->limbs[leg].hip].translation,
        frames[grounding->limbs[leg].foot].translation,
        frames[grounding->toes[leg]].translation,
        .sole = 0};
}

void pf_grounding_note(pf_grounding *grounding, int frame, pf_pose *pose)
{
    pf_step_frame *now = &grounding->motion.frames[frame];
    float rises[PF_LEG_COUNT], lifts[PF_LEG_COUNT];
    now->lowest = pf_clearance_needed(&grounding->clearance);
    for (int leg = 0; leg < PF_LEG_COUNT; leg++) {
        now->steps[leg] = step_of(grounding, leg);
        rises[leg] = now->steps[leg].source_ankle.y - grounding->ankle_level;
        lifts[leg] = pf_min(rises[leg], now->steps[leg].source_toe.y - grounding->toe_level);
    }
    for (int leg = 0; leg < PF_LEG_COUNT; leg++) {
        pf_step *it = &now->steps[leg];
        it->lift = pf_max(lifts[leg], 0);
        pf_ankle_turn(&grounding->ankles[leg],
                      (pf_footfall){rises[leg], it->lift, lifts[leg] - lifts[1 - leg],
                                    pf_steps_seconds_to(&grounding->motion, frame)},
                      pose);
        it->sole = lowest_of(grounding, leg, INFINITY);
        it->toe = grounding->transfer->frames[grounding->toes[leg]].translation;
        it->reach = reach_of(&grounding->limbs[leg], grounding->transfer->frames);
    }
}

void pf_grounding_solve(pf_grounding *grounding)
{
    pf_steps_solve(&grounding->motion,
                   grounding->flesh.floor + grounding->flesh.ankle_height - grounding->ankle_level);
}

/* ---- Mending a frame ---- */

/* A foot that is out of reach leaves the floor sooner, which shows less than a slide. */
static pf_vec3 within_reach(const pf_grounding *grounding, int leg, pf_vec3 move)
{
    const pf_limb_chain *limb = &grounding->limbs[leg];
    const pf_transform *frames = grounding->transfer->frames;
    pf_vec3 way = pf_vec3_add(
        pf_vec3_sub(frames[limb->foot].translation, frames[limb->hip].translation), move);
    float reach = reach_of(limb, frames);
    float depth =
        sqrtf(pf_max(reach * reach - way.x * way.x - way.z * way.z, 0.16f * reach * reach));
    move.y += pf_max(-way.y - depth, 0);
    return move;
}

/* In the pose and in the transfer's frames. */
static void move_feet(const pf_grounding *grounding, const pf_vec3 *moves, pf_pose *pose)
{
    const pf_body *body = grounding->transfer->to;
    pf_ground ground = {&body->character->skeleton, body->to_stage, body->character->size};
    pf_reach reaches[PF_LEG_COUNT];
    pf_quat tips[PF_LEG_COUNT];
    pf_limbs_measure(&ground, grounding->limbs, PF_LEG_COUNT, pose, reaches);
    for (int leg = 0; leg < PF_LEG_COUNT; leg++) {
        pf_transform foot = reaches[leg].foot;
        pf_vec3 move = pf_quat_rotate(pf_quat_inverse(body->to_stage),
                                      within_reach(grounding, leg, moves[leg]));
        pf_reach_ease(&reaches[leg], pf_vec3_add(foot.translation, move), foot.rotation, 1);
        tips[leg] = pf_pose_rotation(pose, grounding->limbs[leg].foot);
    }
    pf_limbs_solve(&ground, reaches, PF_LEG_COUNT, NULL, pose);
    for (int leg = 0; leg < PF_LEG_COUNT; leg++) {
        const pf_limb_chain *limb = &grounding->limbs[leg];
        /* What only marks the end of a leg, where there is no foot, goes along. */
        if (body->humanoid.joints[pf_limb_bone(leg) + 2] < 0)
            pf_pose_set_rotation(pose, limb->foot, tips[leg]);
        pf_transfer_frames_from(grounding->transfer, pose, limb->hip);
        if (limb->is_loose)
            pf_transfer_frames_from(grounding->transfer, pose, limb->foot);
    }
}

/* Puts loose feet and hands back on their limbs. Returns whether any had come far off. */
static bool rejoin(const pf_grounding *grounding, pf_pose *pose)
{
    const pf_transfer *transfer = grounding->transfer;
    float gap = 0;
    for (const pf_limb_chain *limb = grounding->limbs; limb < grounding->limbs + PF_LIMB_COUNT;
         limb++) {
        if (!limb->is_loose)
            continue;
        pf_vec3 *foot = &transfer->frames[limb->foot].translation;
        pf_vec3 end = pf_transform_point(transfer->frames[limb->knee], limb->end);
        gap = pf_max(pf_vec3_distance(*foot, end), gap);
        *foot = end;
    }
    if (gap > 0) {
        pf_transfer_shift(transfer, (pf_vec3){0, 0, 0}, pose);
        pf_transfer_frames(transfer, pose);
    }
    return gap > MOST_GAP * transfer->to->leg;
}

void pf_grounding_mend(pf_grounding *grounding, int frame, pf_pose *pose)
{
    const pf_transfer *transfer = grounding->transfer;
    pf_step_frame *now = &grounding->motion.frames[frame];
    pf_transfer_frames(transfer, pose);
    pf_transfer_shift(transfer, now->shift, pose);
    pf_vec3 moves[PF_LEG_COUNT];
    for (int leg = 0; leg < PF_LEG_COUNT; leg++)
        moves[leg] = pf_vec3_sub(now->steps[leg].correction, now->shift);
    move_feet(grounding, moves, pose);
    rejoin(grounding, pose);
    float lowest = pf_clearance_drag(&grounding->clearance,
                                     pf_steps_seconds_to(&grounding->motion, frame), pose);
    rejoin(grounding, pose);
    for (int leg = 0; leg < PF_LEG_COUNT; leg++) {
        now->steps[leg].ankle = transfer->frames[grounding->limbs[leg].foot].translation;
        now->steps[leg].toe = transfer->frames[grounding->toes[leg]].translation;
    }
    float depth = grounding->flesh.floor - lowest;
    /* Smoothed once the last is known, for pf_grounding_raise. */
    grounding->motion.values[frame] = depth > 1e-4f * transfer->to->leg ? depth : 0;
    if (frame == grounding->motion.count - 1)
        pf_steps_envelop(&grounding->motion);
}

void pf_grounding_raise(pf_grounding *grounding, int frame, pf_pose *pose)
{
    float rise = grounding->motion.values[frame];
    if (!(rise > 1e-5f * grounding->transfer->to->leg))
        return;
    pf_transfer_frames(grounding->transfer, pose);
    pf_transfer_shift(grounding->transfer, (pf_vec3){0, rise, 0}, pose);
    for (int leg = 0; leg < PF_LEG_COUNT; leg++)
        step_at(grounding, frame, leg)->ankle.y += rise;
}

/* ---- Between frames ---- */

bool pf_grounding_follows_feet(const pf_grounding *grounding, pf_span span)
{
    const pf_step *steps = grounding->motion.frames[span.frame].steps;
    return pf_steps_seconds_to(&grounding->motion, span.frame) > BRIEF &&
           pf_min(steps[0].speed, steps[1].speed) < SLOW;
}

/* Playing turns each joint evenly, which takes a foot off its path. This puts it back, and returns
 * whether that had added much to its speed. */
static bool keep_paths(const pf_grounding *grounding, pf_span span, pf_pose *pose)
{
    float half = (float)(span.end - span.start) / 2;
    float gone = ((float)(span.start - grounding->motion.times[span.frame - 1]) + half) /
                 pf_steps_seconds_to(&grounding->motion, span.frame);
    pf_vec3 moves[PF_LEG_COUNT];
    bool strays = false;
    for (int leg = 0; leg < PF_LEG_COUNT; leg++) {
        const pf_step *before = step_at(grounding, span.frame - 1, leg),
                      *after = step_at(grounding, span.frame, leg);
        pf_step now = step_of(grounding, leg);
        moves[leg] = pf_vec3_lerp(pf_step_slip(before, &now), pf_step_slip(after, &now), gone);
        moves[leg].y = pf_min(before->plant, after->plant) *
                       (pf_lerp(before->ankle.y, after->ankle.y, gone) - now.ankle.y);
        float allowed = (STILL + STRAY * after->speed) * half * grounding->transfer->to->leg;
        strays |= after->speed < SLOW && hypotf(moves[leg].x, moves[leg].z) > allowed;
    }
    move_feet(grounding, moves, pose);
    return strays;
}

bool pf_grounding_mend_between(const pf_grounding *grounding, pf_span span, pf_pose *pose)
{
    const pf_transfer *transfer = grounding->transfer;
    float floor = grounding->flesh.floor, limit = floor - MOST_DEPTH * transfer->to->leg;
    pf_transfer_frames(transfer, pose);
    bool is_needed = rejoin(grounding, pose);
    if (pf_grounding_follows_feet(grounding, span)) {
        for (int leg = 0; leg < PF_LEG_COUNT; leg++)
            is_needed |= lowest_of(grounding, leg, limit) < limit;
        is_needed |= keep_paths(grounding, span, pose);
        rejoin(grounding, pose);
    }
    float lowest = pf_clearance_swing(&grounding->clearance, limit, pose, &is_needed);
    if (lowest < floor)
        pf_transfer_shift(transfer, (pf_vec3){0, floor - lowest, 0}, pose);
    return is_needed || lowest < limit;
}
