/* A big head nods, a sword turns the wrist, a long arm bends, and a cape or a tail swings from its
 * root, each by as little as brings its lowest point up to the floor. */
#include "author/retarget/clearance.h"

enum {
    MOST_ROUNDS = 12 /* each brings what is then the lowest point up to the floor */
};

static const float RETURNING = 0.08f; /* seconds: how soon a part goes back once it is free to */
static const float NOD = 0.5f, LONGEST_STEP = 0.25f, MOST_BEND = 2.5f; /* radians */
static const float SWING = 0.15f, ROLL = 2; /* how readily an upper arm does, if the elbow is 1 */
static const pf_vec3 UP = {0, 1, 0};

bool pf_clearance_init(pf_clearance *clearance, const pf_transfer *transfer, const pf_flesh *flesh,
                       pf_arena *owner)
{
    *clearance = (pf_clearance){transfer,
                                flesh,
                                PF_NEW(owner, pf_quat, flesh->part_count),
                                {{PF_QUAT_IDENTITY, 0}, {PF_QUAT_IDENTITY, 0}}};
    for (int part = 0; clearance->swings && part < flesh->part_count; part++)
        clearance->swings[part] = PF_QUAT_IDENTITY;
    return clearance->swings != NULL;
}

static float lowest_of(const pf_clearance *clearance, int part, float ceiling, pf_vec3 *point)
{
    return pf_flesh_lowest(&clearance->flesh->parts[part], clearance->transfer->frames, UP, ceiling,
                           point);
}

/* The head counts once it has nodded as far as looks easy. A big one on a body that lies down would
 * otherwise hold the back and the legs up in the air. */
float pf_clearance_needed(const pf_clearance *clearance)
{
    pf_vec3 point = {0, 0, 0};
    float trunk = lowest_of(clearance, PF_FLESH_TRUNK, INFINITY, NULL);
    float head = lowest_of(clearance, PF_FLESH_HEAD, trunk, &point);
    if (!(head < trunk))
        return trunk;
    int pivot = clearance->flesh->parts[PF_FLESH_HEAD].pivot;
    pf_vec3 lever = pf_vec3_sub(point, clearance->transfer->frames[pivot].translation);
    return pf_min(head + NOD * hypotf(lever.x, lever.z), trunk);
}

/* ---- Parts that swing whole ---- */

/* False if a part is too high to touch the floor. Otherwise makes its frames ready. */
static bool is_near_floor(const pf_clearance *clearance, int index, const pf_pose *pose)
{
    const pf_transfer *transfer = clearance->transfer;
    const pf_flesh_part *part = &clearance->flesh->parts[index];
    if (part->pivot < 0 ||
        (fabsf(clearance->swings[index].w) >= 1 &&
         transfer->frames[part->anchor].translation.y - part->tether - part->radius >
             clearance->flesh->floor))
        return false;
    if (part->anchor != part->pivot)
        pf_transfer_frame_rider(transfer, pose, part->pivot);
    return true;
}

/* From `turn` on. A pivot that is too low leaves the part under the floor, by as little as was
 * found. */
static void swing(const pf_clearance *clearance, int index, pf_quat *turn, pf_pose *pose)
{
    const pf_transfer *transfer = clearance->transfer;
    const pf_flesh_part *part = &clearance->flesh->parts[index];
    pf_vec3 pivot = transfer->frames[part->pivot].translation, tip = pivot;
    bool is_prop = index >= PF_FLESH_PROPS && index < PF_FLESH_DANGLERS;
    float room =
        pf_max(pivot.y - clearance->flesh->floor, (is_prop ? 0.25f : 0.05f) * part->radius);
    float least = INFINITY;
    pf_quat trial = *turn;
    for (int round = 0; round <= MOST_ROUNDS; round++) {
        pf_vec3 up = pf_quat_rotate(pf_quat_inverse(trial), UP);
        float level = pf_vec3_dot(up, pivot);
        float drop = level - pf_flesh_lowest(part, transfer->frames, up, level - room, &tip);
        *turn = drop < least ? trial : *turn;
        least = pf_min(drop, least);
        if (!(drop > 1.001f * room))
            break;
        pf_vec3 arm = pf_quat_rotate(trial, pf_vec3_sub(tip, pivot));
        float length = pf_vec3_length(arm);
        float angle = asinf(pf_min(drop / length, 1)) - asinf(pf_min(room / length, 1));
        trial = pf_quat_mul(pf_quat_from_axis_angle(pf_vec3_cross(arm, UP), angle), trial);
    }
    if (fabsf(turn->w) < 1)
        pf_transfer_turn(transfer, part->pivot, *turn, pose);
}

static pf_quat returned(pf_quat turn, float kept)
{
    return fabsf(turn.w) < 1 ? pf_quat_slerp(PF_QUAT_IDENTITY, turn, kept) : PF_QUAT_IDENTITY;
}

/* Returns its lowest point, or `ceiling`. */
static float drag(pf_clearance *clearance, int part, float kept, float ceiling, pf_pose *pose)
{
    if (!is_near_floor(clearance, part, pose))
        return ceiling;
    clearance->swings[part] = returned(clearance->swings[part], kept);
    swing(clearance, part, &clearance->swings[part], pose);
    return lowest_of(clearance, part, ceiling, NULL);
}

/* ---- Arms ---- */

static void yield_by(const pf_clearance *clearance, int side, pf_arm_yield more, pf_pose *pose)
{
    const pf_transfer *transfer = clearance->transfer;
    int limb = PF_LEG_COUNT + side;
    const int *joints = &transfer->to->humanoid.joints[pf_limb_bone(limb)];
    pf_quat hand = transfer->frames[joints[2] < 0 ? joints[1] : joints[2]].rotation;
    pf_vec3 hinge =
        pf_quat_rotate(transfer->frames[joints[1]].rotation, pf_body_hinge(transfer->to, limb));
    pf_transfer_turn(transfer, joints[1], pf_quat_from_axis_angle(hinge, more.elbow), pose);
    pf_transfer_turn(transfer, joints[0], more.shoulder, pose);
    if (joints[2] < 0)
        return;
    /* A hand that hangs from the root goes along too. */
    const pf_drive *it = &transfer->drives[joints[2]];
    if (it->carrier != transfer->to->character->skeleton.joints[joints[2]].parent) {
        transfer->frames[joints[2]] = pf_frame_step(&transfer->frames[it->carrier], it->offset);
        pf_transfer_shift(transfer, (pf_vec3){0, 0, 0}, pose);
    }
    pf_transfer_orient(transfer, joints[2], hand, pose);
}

/* A step of steepest ascent for `point`, at the price that each turn has in the bones' directions:
 * the elbow turns one bone, a roll of the upper arm less, and its swing both. */
static pf_arm_yield step_up(const pf_clearance *clearance, int side, pf_vec3 point, float lift)
{
    const pf_body *body = clearance->transfer->to;
    const pf_transform *frames = clearance->transfer->frames;
    int limb = PF_LEG_COUNT + side;
    const int *joints = &body->humanoid.joints[pf_limb_bone(limb)];
    pf_vec3 shoulder = frames[joints[0]].translation, elbow = frames[joints[1]].translation;
    pf_vec3 wrist = pf_body_limb_end(body, frames, limb);
    pf_vec3 upper = pf_vec3_normalize(pf_vec3_sub(elbow, shoulder)),
            lower = pf_vec3_sub(wrist, elbow);
    pf_vec3 hinge = pf_quat_rotate(frames[joints[1]].rotation, pf_body_hinge(body, limb));
    float bend = atan2f(pf_vec3_dot(pf_vec3_cross(upper, lower), hinge), pf_vec3_dot(upper, lower));
    point = joints[2] < 0 ? point : wrist; /* a hand keeps the way that it points */

    pf_vec3 slope = pf_vec3_cross(pf_vec3_sub(point, shoulder), UP);
    float elbow_slope = pf_vec3_cross(hinge, pf_vec3_sub(point, elbow)).y;
    pf_vec3 turn =
        pf_vec3_add_scaled(pf_vec3_scale(slope, SWING), upper, ROLL * pf_vec3_dot(slope, upper));
    float fold =
        elbow_slope * pf_smoothstep((elbow_slope < 0 ? bend : MOST_BEND - bend) / LONGEST_STEP);
    float rate = pf_vec3_dot(turn, slope) + fold * elbow_slope;
    /* An arm that hangs plumb has no slope, and bends at the elbow. */
    if (!(rate > 1e-4f * body->leg * body->leg))
        return (pf_arm_yield){PF_QUAT_IDENTITY, pf_min(lift / body->leg, LONGEST_STEP)};
    float size = pf_min(lift / rate, LONGEST_STEP / (pf_vec3_length(turn) + fabsf(fold)));
    return (pf_arm_yield){pf_quat_from_axis_angle(turn, size * pf_vec3_length(turn)), size * fold};
}

static void drag_arm(pf_clearance *clearance, int side, float kept, pf_pose *pose)
{
    pf_arm_yield *yield = &clearance->arms[side];
    float floor = clearance->flesh->floor, slight = 1e-4f * clearance->transfer->to->leg;
    *yield = (pf_arm_yield){returned(yield->shoulder, kept),
                            fabsf(yield->elbow) > 1e-4f ? kept * yield->elbow : 0};
    if (fabsf(yield->shoulder.w) < 1 || yield->elbow != 0)
        yield_by(clearance, side, *yield, pose);
    drag(clearance, PF_FLESH_PROPS + side, kept, floor, pose);
    for (int round = 0; round < MOST_ROUNDS; round++) {
        pf_vec3 point = {0, 0, 0};
        float lowest = lowest_of(clearance, PF_FLESH_PROPS + side, floor, &point);
        float lift = floor - lowest_of(clearance, PF_LEG_COUNT + side, lowest, &point);
        if (!(lift > slight))
            break;
        pf_arm_yield more = step_up(clearance, side, point, lift);
        yield_by(clearance, side, more, pose);
        *yield = (pf_arm_yield){pf_quat_normalize(pf_quat_mul(more.shoulder, yield->shoulder)),
                                yield->elbow + more.elbow};
    }
}

/* ---- The whole ---- */

static float lowest_of_body(const pf_clearance *clearance, float ceiling)
{
    for (int part = 0; part < PF_FLESH_DANGLERS; part++)
        ceiling = lowest_of(clearance, part, ceiling, NULL);
    return ceiling;
}

float pf_clearance_drag(pf_clearance *clearance, float seconds, pf_pose *pose)
{
    float kept = 1 / (1 + seconds / RETURNING), lowest = clearance->flesh->floor;
    drag(clearance, PF_FLESH_HEAD, kept, lowest, pose);
    for (int side = 0; side < 2; side++)
        drag_arm(clearance, side, kept, pose);
    for (int part = PF_FLESH_DANGLERS; part < clearance->flesh->part_count; part++)
        lowest = drag(clearance, part, kept, lowest, pose);
    return lowest_of_body(clearance, lowest);
}

float pf_clearance_swing(const pf_clearance *clearance, float limit, pf_pose *pose, bool *swung)
{
    float lowest = clearance->flesh->floor;
    for (int part = PF_FLESH_PROPS; part < clearance->flesh->part_count; part++) {
        pf_quat turn = PF_QUAT_IDENTITY;
        if (!is_near_floor(clearance, part, pose) ||
            !(lowest_of(clearance, part, limit, NULL) < limit))
            continue;
        swing(clearance, part, &turn, pose);
        lowest = lowest_of(clearance, part, lowest, NULL);
        *swung = true;
    }
    return lowest_of_body(clearance, lowest);
}
