/* Rigs differ in their joints' axes and in how they rest: in a T, in an A, with the arms down, in
 * the middle of a stride, or with every bone along one axis. So each bone is given the turn that
 * takes it into one stance, and a pose is passed on as turns from there.
 *
 * Limbs and fingers are straightened from the trunk outwards, each by the shortest turn, which
 * keeps their roll unless a bent knee or elbow shows it better. The trunk, the collar bones and the
 * feet of a rest pose that stands are left alone: where their joints lie is the character's build.
 */
#include "author/retarget/body.h"

enum {
    LOOKS = 240 /* frames of a clip that are examined */
};

static const pf_vec3 LEFT = {1, 0, 0}, UP = {0, 1, 0}, FORWARD = {0, 0, 1};

void pf_body_frames(const pf_body *body, const pf_pose *pose, pf_transform *frames)
{
    const pf_skeleton *skeleton = &body->character->skeleton;
    pf_transform stage = {{0, 0, 0}, body->to_stage, {1, 1, 1}};
    for (int i = 0; i < skeleton->joint_count; i++) {
        int parent = skeleton->joints[i].parent;
        frames[i] = pf_frame_step(parent < 0 ? &stage : &frames[parent], pf_pose_local(pose, i));
    }
}

pf_vec3 pf_limb_direction(int limb)
{
    return limb < PF_LEG_COUNT ? (pf_vec3){0, -1, 0} : (pf_vec3){limb % 2 ? -1 : 1, 0, 0};
}

pf_vec3 pf_body_hinge(const pf_body *body, int limb)
{
    int joint = body->humanoid.joints[pf_limb_bone(limb) + 1];
    pf_quat stance = pf_quat_mul(body->to_stance[joint], body->frames[joint].rotation);
    pf_vec3 hinge = limb < PF_LEG_COUNT ? LEFT : pf_vec3_scale(UP, limb % 2 ? 1 : -1);
    return pf_quat_rotate(pf_quat_inverse(stance), hinge);
}

pf_vec3 pf_body_middle(const pf_body *body, const pf_transform *frames, int bone)
{
    const int *joints = body->humanoid.joints;
    return pf_vec3_lerp(frames[joints[bone]].translation,
                        frames[joints[bone + PF_RIGHT_SIDE]].translation, 0.5f);
}

/* A forearm that ends at no joint is taken to lie in its frame as the upper arm does in its own. */
pf_vec3 pf_body_limb_end(const pf_body *body, const pf_transform *frames, int limb)
{
    const int *joints = &body->humanoid.joints[pf_limb_bone(limb)];
    pf_transform tip = frames[body->humanoid.tips[limb]];
    if (body->humanoid.tips[limb] != joints[1])
        return tip.translation;
    return pf_transform_point(tip, pf_transform_inverse_point(frames[joints[0]], tip.translation));
}

static pf_vec3 way(const pf_body *body, int from, int to)
{
    return pf_vec3_sub(body->frames[to].translation, body->frames[from].translation);
}

static pf_vec3 direction(const pf_body *body, int from, int to)
{
    return pf_vec3_normalize(way(body, from, to));
}

/* The child that lies farthest from a joint, apart from meshes; or -1. */
static int farthest_child(const pf_body *body, int joint)
{
    const pf_character *character = body->character;
    int best = -1;
    float most = 0.01f * body->leg;
    for (int i = joint + 1; joint >= 0 && i < character->skeleton.joint_count; i++) {
        if (character->skeleton.joints[i].parent != joint)
            continue;
        bool is_mesh = false;
        for (int m = 0; m < character->mesh_count && !character->shape_count; m++)
            is_mesh |= character->meshes[m].joint == i;
        if (!is_mesh && pf_vec3_length(way(body, joint, i)) > most) {
            most = pf_vec3_length(way(body, joint, i));
            best = i;
        }
    }
    return best;
}

int pf_body_toe(const pf_body *body, int leg)
{
    const int *foot = &body->humanoid.joints[pf_limb_bone(leg) + 2];
    int toe = foot[1] >= 0 ? foot[1] : farthest_child(body, foot[0]);
    return toe >= 0 ? toe : body->humanoid.tips[leg];
}

int pf_body_finger_count(const pf_body *body, int side)
{
    int count = 0;
    for (int i = 0; i < PF_FINGER_COUNT; i++)
        count += body->humanoid.joints[PF_FINGERS + side + 3 * i] >= 0;
    return count;
}

/* ---- The stage and the reference ---- */

static pf_vec3 trunk_direction(const pf_body *body)
{
    return pf_vec3_normalize(pf_vec3_sub(pf_body_middle(body, body->frames, PF_UPPER_ARM),
                                         pf_body_middle(body, body->frames, PF_UPPER_LEG)));
}

static pf_vec3 leftward(const pf_body *body, int bone)
{
    return direction(body, body->humanoid.joints[bone + PF_RIGHT_SIDE],
                     body->humanoid.joints[bone]);
}

static pf_vec3 without(pf_vec3 v, pf_vec3 axis)
{
    return pf_vec3_add_scaled(v, axis, -pf_vec3_dot(v, axis));
}

/* The turn that takes `up` to Y, and `left` as near to X as it can. */
static pf_quat squaring(pf_vec3 left, pf_vec3 up)
{
    left = pf_vec3_normalize(without(left, up));
    if (!(pf_vec3_length(pf_vec3_cross(left, up)) > 0.5f))
        return pf_quat_between(up, UP);
    return pf_quat_inverse(pf_quat_from_axes(left, up, pf_vec3_cross(left, up)));
}

static pf_vec3 nearest_axis(pf_vec3 v)
{
    int axis = fabsf(v.x) > pf_max(fabsf(v.y), fabsf(v.z)) ? 0 : fabsf(v.z) > fabsf(v.y) ? 2 : 1;
    return pf_vec3_axis(axis, pf_vec3_get(v, axis) < 0 ? -1 : 1);
}

static pf_vec3 bone_direction(const pf_body *body, int limb, int lower)
{
    const int *joints = &body->humanoid.joints[pf_limb_bone(limb)];
    if (!lower)
        return direction(body, joints[0], joints[1]);
    return pf_vec3_normalize(pf_vec3_sub(pf_body_limb_end(body, body->frames, limb),
                                         body->frames[joints[1]].translation));
}

/* True if the frames show it upright along an axis, with its feet side by side. */
static bool is_standing(const pf_body *body)
{
    pf_vec3 up = nearest_axis(trunk_direction(body));
    pf_vec3 left = nearest_axis(leftward(body, PF_UPPER_LEG));
    pf_vec3 stride = without(way(body, body->humanoid.tips[0], body->humanoid.tips[1]), left);
    bool stands = pf_vec3_dot(trunk_direction(body), up) > 0.9f &&
                  pf_vec3_dot(leftward(body, PF_UPPER_LEG), left) > 0.97f &&
                  pf_vec3_dot(leftward(body, PF_UPPER_ARM), left) > 0.97f &&
                  pf_vec3_dot(left, up) == 0 && pf_vec3_length(stride) < 0.15f * body->leg;
    for (int leg = 0; leg < PF_LEG_COUNT; leg++) {
        int hip = body->humanoid.joints[pf_limb_bone(leg)];
        stands &= pf_vec3_dot(direction(body, hip, body->humanoid.tips[leg]), up) < -0.8f;
    }
    return stands;
}

/* Higher the nearer the frames are to standing at ease. */
static float ease(const pf_body *body)
{
    pf_vec3 up = trunk_direction(body);
    float score =
        4 * up.y + 6 * pf_vec3_dot(leftward(body, PF_UPPER_LEG), leftward(body, PF_UPPER_ARM));
    for (int limb = 0; limb < PF_LIMB_COUNT; limb++)
        for (int lower = 0; lower < 2; lower++) {
            pf_vec3 along = bone_direction(body, limb, lower);
            pf_vec3 front = pf_vec3_cross(leftward(body, PF_UPPER_ARM), up);
            float rise = pf_vec3_dot(along, up);
            score -= limb < PF_LEG_COUNT
                         ? 2 * rise
                         : pf_max(rise, 0) + 0.1f * fabsf(pf_vec3_dot(along, front));
        }
    return score;
}

static int look_count(const pf_clip *clip)
{
    return !clip ? 0 : clip->end > clip->start ? LOOKS : 1;
}

/* Makes one frame of the clip the reference; or the rest pose, for -1. */
static void look(pf_body *body, const pf_clip *clip, int index)
{
    pf_pose_copy(body->reference, body->character->skeleton.rest);
    if (index >= 0)
        pf_clip_sample(clip, clip->start + (clip->end - clip->start) * index / (LOOKS - 1), NULL,
                       body->reference);
    pf_body_frames(body, body->reference, body->frames);
}

static int best_look(pf_body *body, const pf_clip *clip, float score(const pf_body *))
{
    int best = -1;
    float most = -INFINITY;
    for (int i = 0; i < look_count(clip); i++) {
        look(body, clip, i);
        float found = score(body);
        best = found > most ? i : best;
        most = pf_max(found, most);
    }
    return best;
}

/* Many files are Z-up without saying so, some only in their rest pose and some only in their
 * motion. Lying on the floor is told from standing along Z by where the floor is. */
static pf_vec3 find_up(pf_body *body, const pf_clip *clip, pf_vec3 rest_up)
{
    if (!clip)
        return body->character->lacks_up ? rest_up : UP;
    pf_vec3 lean = {0, 0, 0}, hips = {0, 0, 0};
    float share = 1 / (float)look_count(clip);
    for (int i = 0; i < look_count(clip); i++) {
        look(body, clip, i);
        lean = pf_vec3_add_scaled(lean, trunk_direction(body), share);
        hips = pf_vec3_add_scaled(hips, pf_body_middle(body, body->frames, PF_UPPER_LEG),
                                  share / body->leg);
    }
    if (rest_up.y < 1)
        return pf_vec3_dot(lean, rest_up) > lean.y || (lean.y < 0.7f && body->character->lacks_up)
                   ? rest_up
                   : UP;
    bool stands_along_z = body->character->lacks_up && lean.z > 0.85f && hips.z > 0.7f &&
                          hips.z < 1.4f && !(hips.y > 0.05f && hips.y < 0.3f);
    return stands_along_z ? FORWARD : UP;
}

/* Returns whether the rest pose stands along some axis, if not the stage's. */
static bool set_stage(pf_body *body, const pf_clip *clip)
{
    bool stands = is_standing(body);
    pf_vec3 rest_up = stands ? nearest_axis(trunk_direction(body)) : UP;
    pf_vec3 left = nearest_axis(leftward(body, PF_UPPER_LEG)), up = find_up(body, clip, rest_up);
    body->stands = stands && pf_vec3_equal(up, rest_up);
    body->to_stage = pf_quat_mul(squaring(body->stands ? left : LEFT, up), body->to_stage);
    look(body, clip, stands ? -1 : best_look(body, clip, ease));
    return stands;
}

/* ---- The stance ---- */

/* `turn`, and then the shortest that brings what was `from` to `to`. */
static pf_quat aimed(pf_quat turn, pf_vec3 from, pf_vec3 to)
{
    return pf_quat_mul(pf_quat_between(pf_quat_rotate(turn, from), to), turn);
}

/* `turn`, and then a share of the roll about `axis` that brings what was `from` towards `to`. */
static pf_quat rolled(pf_quat turn, pf_vec3 axis, pf_vec3 from, pf_vec3 to, float share)
{
    from = without(pf_quat_rotate(turn, from), axis);
    float angle = atan2f(pf_vec3_dot(pf_vec3_cross(from, to), axis), pf_vec3_dot(from, to));
    return pf_quat_mul(pf_quat_from_axis_angle(axis, share * angle), turn);
}

/* Also for all that hangs from the joint, until that is given its own. */
static void set_turn(pf_body *body, int joint, pf_quat turn)
{
    const pf_skeleton *skeleton = &body->character->skeleton;
    for (int i = joint; joint >= 0 && i < skeleton->joint_count; i++)
        if (pf_skeleton_is_under(skeleton, i, joint))
            body->to_stance[i] = pf_quat_normalize(turn);
}

/* Returns the chest's turn. */
static pf_quat square_trunk(pf_body *body, bool stands)
{
    pf_vec3 up = trunk_direction(body), left = leftward(body, PF_UPPER_LEG);
    pf_quat hips = stands ? squaring(nearest_axis(left), nearest_axis(up)) : squaring(left, up);
    pf_quat chest = stands ? hips : squaring(leftward(body, PF_UPPER_ARM), up);
    for (int i = 0; i < body->character->skeleton.joint_count; i++)
        body->to_stance[i] = hips;
    const int *joints = body->humanoid.joints;
    set_turn(body, joints[PF_SPINE],
             joints[PF_CHEST] < 0 ? chest : pf_quat_slerp(hips, chest, 0.5f));
    set_turn(body, joints[PF_CHEST], chest);
    return chest;
}

static void straighten_limb(pf_body *body, int limb, pf_quat turn)
{
    const int *joints = &body->humanoid.joints[pf_limb_bone(limb)];
    pf_vec3 upper = bone_direction(body, limb, 0), lower = bone_direction(body, limb, 1);
    pf_vec3 along = pf_limb_direction(limb);
    pf_vec3 folds = pf_vec3_scale(FORWARD, limb < PF_LEG_COUNT ? -1 : 1);
    turn = aimed(turn, upper, along);
    /* A slight bend may be the build, such as bow legs, and one the wrong way may be the design. */
    pf_vec3 bend = without(pf_quat_rotate(turn, lower), along);
    float share = pf_smoothstep((pf_vec3_length(bend) - 0.25f) / 0.25f);
    if (pf_vec3_dot(pf_vec3_normalize(bend), folds) > -0.5f)
        turn = rolled(turn, along, lower, folds, share);
    set_turn(body, joints[0], turn);
    turn = aimed(turn, lower, along);
    set_turn(body, joints[1], turn);
    set_turn(body, joints[2], turn);
}

static void straighten_fingers(pf_body *body, int side, pf_quat hand, pf_vec3 along)
{
    for (int finger = 0; finger < PF_FINGER_COUNT; finger++) {
        const int *joints = &body->humanoid.joints[PF_FINGERS + side + 3 * finger];
        pf_vec3 wanted = finger ? along : (pf_vec3){0.75f * along.x, -0.25f, 0.6f};
        pf_quat turn = hand;
        for (int i = 0; i < 3 && joints[i] >= 0; i++) {
            int next =
                i < 2 && joints[i + 1] >= 0 ? joints[i + 1] : farthest_child(body, joints[i]);
            if (next >= 0)
                turn = aimed(turn, way(body, joints[i], next), wanted);
            set_turn(body, joints[i], turn);
        }
    }
}

/* The knuckles show how a hand lies. Without them it is taken to rest in line with the forearm. */
static void straighten_hand(pf_body *body, int side)
{
    const int *joints = body->humanoid.joints;
    int hand = joints[PF_HAND + side], first = -1, last = -1;
    pf_vec3 along = pf_limb_direction(PF_LEG_COUNT + (side != 0)), knuckles = {0, 0, 0};
    pf_quat turn = body->to_stance[joints[PF_LOWER_ARM + side]];
    for (int finger = 1; hand >= 0 && finger < PF_FINGER_COUNT; finger++) {
        int base = joints[PF_FINGERS + side + 3 * finger];
        if (base < 0)
            continue;
        first = first < 0 ? base : first;
        last = base;
        knuckles = pf_vec3_add(knuckles, way(body, hand, base));
    }
    if (first != last && pf_vec3_length(way(body, last, first)) > 0.01f * body->leg) {
        turn = rolled(aimed(turn, knuckles, along), along, way(body, last, first), FORWARD, 1);
        set_turn(body, hand, turn);
    }
    straighten_fingers(body, side, turn, along);
}

static pf_quat point_foot(const pf_body *body, int leg, pf_quat turn)
{
    pf_vec3 toe = way(body, body->humanoid.tips[leg], pf_body_toe(body, leg));
    bool shows = pf_vec3_length(without(pf_quat_rotate(turn, toe), UP)) > 0.03f * body->leg;
    return shows ? rolled(turn, UP, toe, FORWARD, 1) : turn;
}

static float left_ankle_depth(const pf_body *body)
{
    return -body->frames[body->humanoid.tips[0]].translation.y;
}

static float right_ankle_depth(const pf_body *body)
{
    return -body->frames[body->humanoid.tips[1]].translation.y;
}

/* A foot is flat in a rest pose that stands, unless it is splayed with the leg as in CMU's
 * captures. Otherwise it is flat when its ankle is lowest. This leaves the reference changed. */
static pf_quat flat_foot(pf_body *body, const pf_clip *clip, int leg, bool stands)
{
    const int *joints = &body->humanoid.joints[pf_limb_bone(leg)];
    pf_quat hips = body->to_stance[body->humanoid.joints[PF_HIPS]];
    if (stands) {
        bool is_splayed = !body->character->mesh_count && body->character->lacks_up &&
                          fabsf(pf_quat_rotate(hips, bone_direction(body, leg, 1)).x) > 0.25f;
        return point_foot(body, leg, is_splayed ? body->to_stance[joints[1]] : hips);
    }
    if (!clip)
        return point_foot(body, leg, body->to_stance[joints[1]]);
    pf_quat in_reference = body->frames[joints[2]].rotation;
    look(body, clip, best_look(body, clip, leg ? right_ankle_depth : left_ankle_depth));
    pf_quat flat = point_foot(body, leg, squaring(leftward(body, PF_UPPER_LEG), UP));
    return pf_quat_mul(pf_quat_mul(flat, body->frames[joints[2]].rotation),
                       pf_quat_inverse(in_reference));
}

static bool find_stance(pf_body *body, const pf_clip *clip, bool stands, pf_arena *owner)
{
    const int *joints = body->humanoid.joints;
    pf_pose *reference = pf_pose_clone(owner, body->reference);
    if (!reference)
        return false;
    pf_quat chest = square_trunk(body, stands);
    for (int limb = 0; limb < PF_LIMB_COUNT; limb++)
        straighten_limb(body, limb, limb < PF_LEG_COUNT ? body->to_stance[joints[PF_HIPS]] : chest);
    for (int leg = 0; leg < PF_LEG_COUNT; leg++) {
        int foot = joints[pf_limb_bone(leg) + 2];
        straighten_hand(body, leg * PF_RIGHT_SIDE);
        if (foot >= 0)
            set_turn(body, foot, flat_foot(body, clip, leg, stands));
        pf_pose_copy(body->reference, reference);
        pf_body_frames(body, reference, body->frames);
    }
    return true;
}

bool pf_body_measure(pf_body *body, const pf_clip *clip, pf_arena *owner)
{
    const pf_skeleton *skeleton = &body->character->skeleton;
    body->to_stage = body->character->to_y_up;
    body->reference = pf_pose_clone(owner, skeleton->rest);
    body->frames = PF_NEW(owner, pf_transform, skeleton->joint_count);
    body->to_stance = PF_NEW(owner, pf_quat, skeleton->joint_count);
    if (!body->reference || !body->frames || !body->to_stance)
        return false;
    look(body, NULL, -1);
    body->leg = 0;
    for (int leg = 0; leg < PF_LEG_COUNT; leg++) {
        const int *joints = &body->humanoid.joints[pf_limb_bone(leg)];
        body->leg += (pf_vec3_length(way(body, joints[0], joints[1])) +
                      pf_vec3_length(way(body, joints[1], body->humanoid.tips[leg]))) /
                     PF_LEG_COUNT;
    }
    return find_stance(body, clip, set_stage(body, clip), owner);
}
