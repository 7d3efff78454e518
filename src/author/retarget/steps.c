/* A body of other proportions that copies every turn has feet that slide and sink. Each foot is
 * given a correction c that is small, yet makes it move as the source's does, scaled by the legs:
 *
 *     minimise  sum |c[i]|^2 + (memory / travel[i])^2 |c[i] - c[i - 1] - slip[i]|^2
 *
 * where travel is how far the source's foot went in that frame, and slip how much further than the
 * target's. So a correction fades over a distance, and not over a time. A still foot stays, one
 * that pivots or glides strays by a small share of its speed, and nothing need decide which are
 * planted. The hips take what spares the knees most, and the legs the remainder. Lengths below are
 * in legs. */
#include "author/retarget/steps.h"

static const float ON_FLOOR = 0.05f, OFF_FLOOR = 0.25f;
static const float MEMORY = 0.35f, MEMORY_IN_AIR = 0.08f;
static const float JITTER = 0.04f; /* seconds either side, over which a capture's noise cancels */
static const float SMOOTHING = 0.04f; /* seconds, of what the hips are given */
static const float SETTLING = 0.3f; /* a second: the slowest that they dip or rise ahead of need */
static const float KEPT_BEND =
    0.35f;                        /* the share of a leg's slack that is left, lest its knee snap */
static const float DROOP = 0.08f; /* how far a leg that lies reaches down for the floor */
static const float SAME_PLACE = 0.01f;

bool pf_steps_init(pf_steps *motion, pf_arena *owner)
{
    float **rows[] = {&motion->values, &motion->stiffness, &motion->slips, &motion->sweep};
    for (int i = 0; i < 4; i++)
        if (!(*rows[i] = PF_NEW(owner, float, motion->count)))
            return false;
    motion->frames = PF_NEW(owner, pf_step_frame, motion->count);
    return motion->frames != NULL;
}

/* ---- Heights ---- */

static pf_step *step_at(const pf_steps *motion, int frame, int leg)
{
    return &motion->frames[frame].steps[leg];
}

static float nearness(const pf_steps *motion, const pf_step *it)
{
    return 1 - pf_smoothstep((it->lift / motion->leg - ON_FLOOR) / (OFF_FLOOR - ON_FLOOR));
}

/* Near the floor, a sole is as high as the source's. */
static void set_heights(const pf_steps *motion, float rise)
{
    for (int i = 0; i < PF_LEG_COUNT * motion->count; i++) {
        pf_step *it = step_at(motion, i / PF_LEG_COUNT, i % PF_LEG_COUNT);
        float clear = it->sole + rise - motion->floor;
        it->plant = 1 - pf_smoothstep((it->lift / motion->leg - ON_FLOOR / 2) / (2 * ON_FLOOR));
        it->correction.y = pf_max((it->lift - clear) * nearness(motion, it), -clear);
    }
}

/* ---- Places ---- */

/* Solves the sum at the top of this file, with `values` in place of 0 as what c should be near, by
 * Thomas's algorithm. `sweep` is how firmly the frames so far hold each one. */
static void relax(const pf_steps *motion, bool slips)
{
    float *x = motion->values, *firmness = motion->sweep;
    const float *stiffness = motion->stiffness;
    firmness[0] = 1;
    for (int i = 1; i < motion->count; i++) {
        float link = firmness[i - 1] * stiffness[i] / (firmness[i - 1] + stiffness[i]);
        firmness[i] = 1 + link;
        x[i] = (x[i] + link * (x[i - 1] + (slips ? motion->slips[i] : 0))) / firmness[i];
    }
    for (int i = motion->count - 1; i > 0; i--)
        x[i - 1] = pf_lerp(x[i - 1], x[i] - (slips ? motion->slips[i] : 0),
                           stiffness[i] / (firmness[i - 1] + stiffness[i]));
}

static float over_ground(pf_vec3 from, pf_vec3 to)
{
    pf_vec3 way = pf_vec3_sub(to, from);
    return sqrtf(way.x * way.x + way.z * way.z);
}

/* A foot of another length cannot move both ends as the source's does, so it follows the one that
 * moves less. */
pf_vec3 pf_step_slip(const pf_step *from, const pf_step *to)
{
    pf_vec3 ankle = pf_vec3_sub(to->source_ankle, from->source_ankle),
            toe = pf_vec3_sub(to->source_toe, from->source_toe);
    float heel = ankle.x * ankle.x + ankle.z * ankle.z, ball = toe.x * toe.x + toe.z * toe.z;
    return pf_vec3_lerp(pf_vec3_sub(ankle, pf_vec3_sub(to->ankle, from->ankle)),
                        pf_vec3_sub(toe, pf_vec3_sub(to->toe, from->toe)),
                        heel > 0 ? heel / (heel + ball) : 0);
}

/* Of the slower end of the source's foot, over the ground and between two frames. */
static float speed_of(const pf_steps *motion, int leg, int first, int last)
{
    const pf_step *from = step_at(motion, first, leg), *to = step_at(motion, last, leg);
    return pf_min(over_ground(from->source_ankle, to->source_ankle),
                  over_ground(from->source_toe, to->source_toe)) /
           motion->leg / (float)(motion->times[last] - motion->times[first]);
}

static void follow_foot(const pf_steps *motion, int leg)
{
    for (int i = 1; i < motion->count; i++) {
        pf_step *now = step_at(motion, i, leg), *before = step_at(motion, i - 1, leg);
        float seconds = pf_steps_seconds_to(motion, i);
        int more = (int)pf_min(JITTER / seconds, (float)pf_min_int(i - 1, motion->count - 1 - i));
        now->speed =
            pf_min(speed_of(motion, leg, i - 1, i), speed_of(motion, leg, i - 1 - more, i + more));
        float frames = pf_lerp(MEMORY_IN_AIR, MEMORY,
                               pf_max(nearness(motion, now), nearness(motion, before))) /
                       ((now->speed + 1e-3f) * seconds);
        motion->stiffness[i] = pf_min(frames * frames, 1e12f);
    }
    for (int axis = 0; axis < 3; axis += 2) {
        for (int i = 0; i < motion->count; i++) {
            const pf_step *before = step_at(motion, i - (i > 0), leg);
            motion->values[i] = 0;
            motion->slips[i] = pf_vec3_get(pf_step_slip(before, step_at(motion, i, leg)), axis);
        }
        relax(motion, true);
        for (int i = 0; i < motion->count; i++) {
            pf_vec3 *correction = &step_at(motion, i, leg)->correction;
            *correction = pf_vec3_add(*correction, pf_vec3_axis(axis, motion->values[i]));
        }
    }
}

/* Keys that put a foot in one place still do, so that a contact between them holds. */
static void gather_foot(const pf_steps *motion, int leg)
{
    float near = SAME_PLACE * motion->leg;
    for (int i = 0; i < motion->count; i++) {
        pf_step *it = step_at(motion, i, leg);
        pf_vec3 sum = {0, 0, 0};
        float count = 0;
        for (int k = 0; k < motion->count; k++) {
            const pf_step *other = step_at(motion, k, leg);
            if (k != i && !(pf_vec3_distance(other->source_ankle, it->source_ankle) < near))
                continue;
            sum = pf_vec3_add(sum, pf_vec3_sub(other->ankle, it->ankle));
            count++;
        }
        it->correction.x = it->plant * sum.x / count;
        it->correction.z = it->plant * sum.z / count;
    }
}

/* ---- The hips ---- */

static void smooth(const pf_steps *motion)
{
    for (int i = 1; i < motion->count; i++) {
        float frames = SMOOTHING / pf_steps_seconds_to(motion, i);
        motion->stiffness[i] = pf_min(frames * frames, 1e12f);
    }
    relax(motion, false);
}

/* What is left of a dip or a rise after the time that leads to a frame. */
static float settled(const pf_steps *motion, float height, int frame)
{
    float seconds = pf_steps_seconds_to(motion, frame);
    return height / (1 + seconds / (2 * SMOOTHING)) - SETTLING * motion->leg * seconds;
}

void pf_steps_envelop(const pf_steps *motion)
{
    float *x = motion->values, *needed = motion->slips;
    for (int i = 0; i < motion->count; i++) {
        needed[i] = x[i];
        x[i] = i ? pf_max(settled(motion, x[i - 1], i), x[i]) : x[i];
    }
    for (int i = motion->count - 1; i > 0; i--)
        x[i - 1] = pf_max(settled(motion, x[i], i), x[i - 1]);
    smooth(motion);
    for (int i = 0; i < motion->count; i++)
        x[i] = pf_max(needed[i], x[i]);
}

static pf_vec3 hip_to_ankle(const pf_step_frame *now, int leg)
{
    const pf_step *it = &now->steps[leg];
    return pf_vec3_sub(pf_vec3_add(it->ankle, it->correction), pf_vec3_add(it->hip, now->shift));
}

/* From 0 for a leg that lies to 1 for one that could stand. */
static float steepness(pf_vec3 leg)
{
    return pf_smoothstep((-pf_vec3_normalize(leg).y - 0.45f) / 0.3f);
}

/* The shift that turns the legs' bones least. To move an ankle across its leg turns them by that
 * distance, and along it by that over the sine of half the knee's bend, so a straight leg has the
 * most say in its own direction. Two Gauss-Newton steps from the feet's mean correction, each of
 * which is a sum of the legs' directions. */
static pf_vec3 best_shift(const pf_step_frame *now)
{
    const pf_step *steps = now->steps;
    float weights[] = {steps[0].plant + 0.05f, steps[1].plant + 0.05f};
    pf_vec3 mean = pf_vec3_lerp(steps[0].correction, steps[1].correction,
                                weights[1] / (weights[0] + weights[1]));
    pf_vec3 shift = mean;
    for (int round = 0; round < 2; round++) {
        pf_vec3 along[PF_LEG_COUNT];
        float excess[PF_LEG_COUNT], give[PF_LEG_COUNT];
        for (int leg = 0; leg < PF_LEG_COUNT; leg++) {
            const pf_step *it = &steps[leg];
            pf_vec3 own = pf_vec3_sub(it->ankle, it->hip),
                    way = pf_vec3_add(own, pf_vec3_sub(it->correction, shift));
            float was = pf_vec3_length(own), length = pf_vec3_length(way),
                  cosine = (was + pf_min(length, it->reach)) / (2 * it->reach);
            along[leg] = pf_vec3_scale(way, 1 / pf_max(length, 1e-3f * it->reach));
            excess[leg] = length - was + pf_vec3_dot(along[leg], pf_vec3_sub(shift, mean));
            give[leg] = (weights[0] + weights[1]) * (pf_max(1 - cosine * cosine, 0) + 0.02f) /
                        (it->plant * it->plant + 1e-3f);
        }
        float overlap = pf_vec3_dot(along[0], along[1]),
              determinant = (1 + give[0]) * (1 + give[1]) - overlap * overlap;
        shift = mean;
        for (int leg = 0; leg < PF_LEG_COUNT; leg++)
            shift = pf_vec3_add_scaled(
                shift, along[leg],
                ((1 + give[1 - leg]) * excess[leg] - overlap * excess[1 - leg]) / determinant);
    }
    return shift;
}

static void share_corrections(const pf_steps *motion)
{
    pf_step_frame *frames = motion->frames;
    for (int i = 0; i < motion->count; i++)
        frames[i].shift = best_shift(&frames[i]);
    for (int axis = 0; axis < 3; axis++) {
        for (int i = 0; i < motion->count; i++)
            motion->values[i] = pf_vec3_get(frames[i].shift, axis);
        smooth(motion);
        for (int i = 0; i < motion->count; i++)
            frames[i].shift = pf_vec3_add(
                frames[i].shift,
                pf_vec3_axis(axis, motion->values[i] - pf_vec3_get(frames[i].shift, axis)));
    }
}

/* How far the hips must dip for a planted foot to be reached. */
static float shortfall(const pf_step_frame *now, int leg)
{
    const pf_step *it = &now->steps[leg];
    pf_vec3 way = hip_to_ankle(now, leg);
    float reach = pf_lerp(it->reach, pf_vec3_distance(it->hip, it->ankle), KEPT_BEND);
    float dip = -way.y -
                sqrtf(pf_max(reach * reach - way.x * way.x - way.z * way.z, 0.25f * reach * reach));
    return it->plant * pf_clamp(dip, 0, OFF_FLOOR * reach);
}

/* A foot in the air goes along with the hips, as far as the floor lets it. So does that
 * of a leg that lies, where a stout trunk holds it too high to reach the floor with ease. */
static void free_feet(const pf_steps *motion, pf_step_frame *now, float rise)
{
    for (pf_step *it = now->steps; it < now->steps + PF_LEG_COUNT; it++) {
        float y = pf_lerp(now->shift.y, it->correction.y, it->plant);
        float droop = (now->shift.y - y) / it->reach;
        y += (now->shift.y - y) * (1 - steepness(pf_vec3_sub(it->ankle, it->hip))) *
             pf_smoothstep((droop - DROOP) / 0.2f);
        it->correction.y = pf_max(y, motion->floor - it->sole - rise) + rise;
    }
    now->shift.y += rise;
}

/* A leg that lies gains no reach from a dip, and so a slow foot draws the hips towards it. */
static void draw_hips(const pf_steps *motion, int leg)
{
    for (int i = 0; i < motion->count; i++) {
        const pf_step *it = step_at(motion, i, leg);
        pf_vec3 way = hip_to_ankle(&motion->frames[i], leg);
        float speed =
            pf_min(it->speed, step_at(motion, pf_min_int(i + 1, motion->count - 1), leg)->speed);
        float excess =
            hypotf(way.x, way.z) - sqrtf(pf_max(it->reach * it->reach - way.y * way.y, 0));
        motion->values[i] = pf_max(excess, 0) * (1 - steepness(way)) * pf_smoothstep(2 - 2 * speed);
    }
    pf_steps_envelop(motion);
    for (int i = 0; i < motion->count; i++) {
        pf_step_frame *now = &motion->frames[i];
        pf_vec3 way = hip_to_ankle(now, leg);
        now->shift = pf_vec3_add_scaled(
            now->shift, (pf_vec3){way.x, 0, way.z},
            motion->values[i] / pf_max(hypotf(way.x, way.z), 0.5f * now->steps[leg].reach));
    }
}

/* A sole is higher than in the frame beside only by about what the source's foot has moved, or by
 * more if that is fast. */
static void limit_hover(pf_step *it, const pf_step *beside, float seconds)
{
    float travel = pf_max(pf_vec3_distance(it->source_ankle, beside->source_ankle),
                          pf_vec3_distance(it->source_toe, beside->source_toe));
    it->correction.y =
        pf_min(it->correction.y, beside->sole + beside->correction.y - it->sole +
                                     travel * (1.3f + 2 * travel / (seconds * it->reach)));
}

/* So that a still foot does not bob with a body that lies or breathes. */
static void still_feet(const pf_steps *motion, int leg)
{
    for (int i = 1; i < motion->count; i++)
        limit_hover(step_at(motion, i, leg), step_at(motion, i - 1, leg),
                    pf_steps_seconds_to(motion, i));
    for (int i = motion->count - 1; i > 0; i--)
        limit_hover(step_at(motion, i - 1, leg), step_at(motion, i, leg),
                    pf_steps_seconds_to(motion, i));
}

static void place_hips(const pf_steps *motion, float rise)
{
    pf_step_frame *frames = motion->frames;
    share_corrections(motion);
    for (int i = 0; i < motion->count; i++)
        motion->values[i] = pf_max(shortfall(&frames[i], 0), shortfall(&frames[i], 1));
    pf_steps_envelop(motion);
    for (int i = 0; i < motion->count; i++) {
        frames[i].shift.y -= motion->values[i];
        motion->values[i] =
            pf_max(motion->floor - (frames[i].lowest + rise + frames[i].shift.y), 0);
    }
    pf_steps_envelop(motion);
    for (int i = 0; i < motion->count; i++) {
        frames[i].shift.y += motion->values[i];
        free_feet(motion, &frames[i], rise);
    }
    for (int leg = 0; motion->times && leg < PF_LEG_COUNT; leg++) {
        still_feet(motion, leg);
        draw_hips(motion, leg);
    }
}

void pf_steps_solve(const pf_steps *motion, float rise)
{
    set_heights(motion, rise);
    for (int leg = 0; leg < PF_LEG_COUNT; leg++)
        if (motion->times)
            follow_foot(motion, leg);
        else
            gather_foot(motion, leg);
    place_hips(motion, rise);
}
