/* Each bone of the target turns from the stance as the source's does, and keeps its own length. */
#include "author/retarget/transfer.h"

#include "author/retarget/rig_search.h"
#include "runtime/limb.h"

enum {
    LONGEST_CHAIN = 64
};

static const float GRIP = 0.25f; /* of a leg: the farthest from a wrist that a prop is held */

static int parent_of(const pf_body *body, int joint)
{
    return body->character->skeleton.joints[joint].parent;
}

static bool is_under(const pf_body *body, int joint, int ancestor)
{
    return pf_skeleton_is_under(&body->character->skeleton, joint, ancestor);
}

static pf_transform frame_of(const pf_body *body, const pf_transform *frames, int joint)
{
    return joint < 0 ? (pf_transform){{0, 0, 0}, body->to_stage, {1, 1, 1}} : frames[joint];
}

static pf_quat stance_of(const pf_body *body, int joint)
{
    return pf_quat_mul(body->to_stance[joint], body->frames[joint].rotation);
}

static void drive(pf_transfer *transfer, int joint, int first, int second, float mix)
{
    if (joint < 0 || first < 0)
        return;
    pf_drive *it = &transfer->drives[joint];
    it->kind = PF_TURNS;
    it->sources[0] = first;
    it->sources[1] = mix > 0 ? second : -1;
    it->mix = mix;
    transfer->drives_any[first] = transfer->drives_any[second] = true;
}

/* The nearest bone that the body has, from this one up. */
static int joint_at_or_above(const pf_body *body, int bone)
{
    while (bone > PF_HIPS && body->humanoid.joints[bone] < 0)
        bone = pf_bone_parent(bone);
    return body->humanoid.joints[bone];
}

/* ---- Spines and necks, which have any number of joints ---- */

typedef struct chain {
    int count, joints[LONGEST_CHAIN + 1];
    float at[LONGEST_CHAIN +
             1]; /* the middle of each one's bone, from 0 at the first to 1 at the last */
} chain;

/* `base`, and then the joints from `first` to `last`, whose bone is taken to end at `end`. */
static chain chain_of(const pf_body *body, int base, int first, int last, pf_vec3 end)
{
    chain found = {1, {base}, {0}};
    if (first < 0 || !is_under(body, last, first))
        first = last;
    for (int joint = last; last != base && joint >= first && found.count <= LONGEST_CHAIN;
         joint = parent_of(body, joint))
        found.count++;
    for (int i = found.count - 1, joint = last; i > 0; i--, joint = parent_of(body, joint))
        found.joints[i] = joint;
    float before = 0;
    for (int i = 0; i < found.count; i++) {
        pf_vec3 next = i + 1 < found.count ? body->frames[found.joints[i + 1]].translation : end;
        float length = pf_vec3_distance(body->frames[found.joints[i]].translation, next);
        found.at[i] = i ? found.at[i - 1] + (before + length) / 2 + 1e-4f * body->leg : 0;
        before = length;
    }
    for (int i = 1; i < found.count; i++)
        found.at[i] /= found.at[found.count - 1];
    return found;
}

static chain spine_of(const pf_body *body)
{
    return chain_of(body, body->humanoid.pelvis, body->humanoid.joints[PF_SPINE],
                    joint_at_or_above(body, PF_UPPER_CHEST) == body->humanoid.joints[PF_HIPS]
                        ? body->humanoid.pelvis
                        : joint_at_or_above(body, PF_UPPER_CHEST),
                    pf_body_middle(body, body->frames, PF_UPPER_ARM));
}

/* Measured from where the neck starts, since the chest's own length is no part of it. */
static chain neck_of(const pf_body *body)
{
    int last = joint_at_or_above(body, PF_HEAD);
    chain found = chain_of(body, joint_at_or_above(body, PF_UPPER_CHEST),
                           body->humanoid.joints[PF_NECK], last, body->frames[last].translation);
    for (int i = 1; i < found.count; i++)
        found.at[i] = (float)i / (float)(found.count - 1);
    return found;
}

/* Chains of one length pair off. Otherwise each joint takes the turn at its place along the other.
 */
static void spread(pf_transfer *transfer, const chain *from, const chain *to)
{
    for (int i = 1, k = 0; i < to->count; i++) {
        while (k + 1 < from->count &&
               (from->count == to->count ? k < i : from->at[k + 1] <= to->at[i]))
            k++;
        bool is_between = from->count != to->count && k + 1 < from->count;
        drive(transfer, to->joints[i], from->joints[k], from->joints[k + is_between],
              is_between ? (to->at[i] - from->at[k]) / (from->at[k + 1] - from->at[k]) : 0);
    }
}

/* ---- Setting up ---- */

static void drive_bones(pf_transfer *transfer)
{
    const pf_body *from = transfer->from, *to = transfer->to;
    int pelvis = from->humanoid.pelvis;
    drive(transfer, transfer->root, pelvis, pelvis, 0);
    drive(transfer, to->humanoid.joints[PF_HIPS], pelvis, pelvis, 0);
    chain chains[] = {spine_of(from), spine_of(to), neck_of(from), neck_of(to)};
    spread(transfer, &chains[0], &chains[1]);
    spread(transfer, &chains[2], &chains[3]);
    for (int bone = PF_UPPER_LEG; bone < PF_BONE_COUNT; bone++) {
        int kind = pf_bone_kind(bone), side = bone - kind, source = from->humanoid.joints[bone];
        /* The lone finger of a capture is a marker's noise, and a mitten follows no one finger. */
        if (kind == PF_EYE || (kind >= PF_FINGERS && pf_body_finger_count(from, side) < 3))
            continue;
        if (source < 0 && (kind == PF_HAND || kind == PF_FOOT))
            source = from->humanoid.joints[bone - 1];
        drive(transfer, to->humanoid.joints[bone], source, source, 0);
    }
}

/* Eyes, jaws, tails, hair and twist bones: whatever both have that no bone hangs from. */
static void drive_others(pf_transfer *transfer, const int *places, bool *bears, bool *source_bears)
{
    const pf_body *bodies[] = {transfer->to, transfer->from};
    bool *marks[] = {bears, source_bears};
    for (int i = 0; i < 2 * PF_BONE_COUNT; i++) {
        int bone = i / 2, joint = bodies[i % 2]->humanoid.joints[bone];
        for (; bone != PF_JAW && pf_bone_kind(bone) != PF_EYE && joint >= 0 && !marks[i % 2][joint];
             joint = parent_of(bodies[i % 2], joint))
            marks[i % 2][joint] = true;
    }
    const pf_humanoid *from = &transfer->from->humanoid, *to = &transfer->to->humanoid;
    for (int source = 0; source < transfer->from->character->skeleton.joint_count; source++) {
        int joint = places[source];
        for (int bone = PF_JAW; bone < PF_BONE_COUNT; bone++)
            joint = from->joints[bone] == source ? to->joints[bone] : joint;
        if (joint < 0 || bears[joint] || source_bears[source] ||
            !is_under(transfer->to, joint, to->joints[PF_HIPS]) ||
            !is_under(transfer->from, source, from->joints[PF_HIPS]))
            continue;
        transfer->drives[joint].kind = PF_TURNS_ALONE;
        transfer->drives[joint].sources[0] = source;
    }
}

static bool is_carried_by(const pf_transfer *transfer, int joint, int carrier)
{
    while (joint >= 0 && joint != carrier)
        joint = transfer->drives[joint].carrier;
    return joint >= 0;
}

/* The root is the hips, or else what both they and any loose bones hang from. */
static void carry_loose_bones(pf_transfer *transfer)
{
    const pf_body *to = transfer->to;
    int hips = to->humanoid.joints[PF_HIPS], root = hips;
    for (int bone = PF_SPINE; bone < PF_BONE_COUNT; bone++) {
        int joint = to->humanoid.joints[bone], above = joint_at_or_above(to, pf_bone_parent(bone));
        if (joint < 0 || is_carried_by(transfer, joint, above) ||
            is_carried_by(transfer, above, joint))
            continue;
        transfer->drives[joint].carrier = above;
        root = pf_common_ancestor(&to->character->skeleton, root, joint);
    }
    transfer->root = root < 0 ? hips : root;
}

/* A Biped's props hang from the root, and would be left behind by the hand that they rest in. */
static void carry_loose_props(pf_transfer *transfer)
{
    const pf_body *to = transfer->to;
    const float *reach = to->character->reach;
    int hips = to->humanoid.joints[PF_HIPS], count = to->character->skeleton.joint_count;
    for (int joint = 0; reach && joint < count && transfer->prop_count < PF_MAX_LOOSE_PROPS;
         joint++) {
        if (!(reach[joint] > 0) || is_carried_by(transfer, joint, hips) ||
            is_under(to, hips, joint))
            continue;
        float nearest = GRIP * to->leg;
        for (int limb = PF_LEG_COUNT; limb < PF_LIMB_COUNT; limb++) {
            int hand = to->humanoid.tips[limb];
            float gap =
                pf_vec3_distance(to->frames[hand].translation, to->frames[joint].translation);
            if (gap < nearest && !is_carried_by(transfer, hand, joint)) {
                nearest = gap;
                transfer->drives[joint].carrier = hand;
            }
        }
        if (nearest < GRIP * to->leg)
            transfer->props[transfer->prop_count++] = joint;
    }
}

static void put_in_order(pf_transfer *transfer, bool *placed)
{
    int count = transfer->to->character->skeleton.joint_count;
    for (int done = 0; done < count;)
        for (int joint = 0; joint < count; joint++) {
            pf_drive *it = &transfer->drives[joint];
            if (placed[joint] || (it->carrier >= 0 && !placed[it->carrier]))
                continue;
            placed[joint] = true;
            transfer->order[done++] = joint;
            it->travels = joint == transfer->root ||
                          (it->carrier >= 0 && transfer->drives[it->carrier].travels);
            if (it->carrier != parent_of(transfer->to, joint))
                it->offset =
                    pf_frame_inward(transfer->to->frames[it->carrier], transfer->to->frames[joint]);
        }
}

/* A correction to a bone takes along all that it carries, as turning it by hand would. */
static void correct_stance(pf_transfer *transfer, const pf_quat *turns)
{
    const pf_body *to = transfer->to;
    for (int bone = PF_BONE_COUNT - 1; bone >= 0; bone--) {
        int turned = to->humanoid.joints[bone];
        if (turned < 0 || pf_quat_equal(turns[bone], PF_QUAT_IDENTITY))
            continue;
        for (int joint = 0; joint < to->character->skeleton.joint_count; joint++)
            if (transfer->drives[joint].kind == PF_TURNS && is_carried_by(transfer, joint, turned))
                transfer->drives[joint].stance =
                    pf_quat_mul(turns[bone], transfer->drives[joint].stance);
    }
}

static void mark_live(pf_transfer *transfer, int joint)
{
    for (; joint >= 0 && !transfer->drives[joint].is_live; joint = parent_of(transfer->to, joint))
        transfer->drives[joint].is_live = true;
}

static void list_live_joints(pf_transfer *transfer)
{
    const pf_body *to = transfer->to;
    int count = to->character->skeleton.joint_count;
    for (int bone = 0; bone < PF_BONE_COUNT; bone++)
        mark_live(transfer, to->humanoid.joints[bone]);
    for (int limb = 0; limb < PF_LIMB_COUNT; limb++) {
        mark_live(transfer, to->humanoid.tips[limb]);
        mark_live(transfer, limb < PF_LEG_COUNT ? pf_body_toe(to, limb) : -1);
    }
    for (int joint = 0; joint < count; joint++)
        if (transfer->drives[joint].kind != PF_RIDES ||
            transfer->drives[joint].carrier != parent_of(to, joint))
            mark_live(transfer, joint);
    for (int joint = 0; joint < count; joint++)
        if (transfer->drives[joint].is_live)
            transfer->live[transfer->live_count++] = joint;
}

bool pf_transfer_init(pf_transfer *transfer, const pf_body *from, const pf_body *to,
                      const int *places, const pf_quat turns[PF_BONE_COUNT], pf_arena *owner)
{
    int count = to->character->skeleton.joint_count;
    int source_count = from->character->skeleton.joint_count;
    *transfer = (pf_transfer){.from = from,
                              .to = to,
                              .drives = PF_NEW(owner, pf_drive, count),
                              .order = PF_NEW(owner, int, count),
                              .branches = PF_NEW(owner, pf_branch, count),
                              .live = PF_NEW(owner, int, count),
                              .scale = to->leg / from->leg,
                              .turns = PF_NEW(owner, pf_quat, source_count),
                              .drives_any = PF_NEW(owner, bool, source_count),
                              .source_frames = PF_NEW(owner, pf_transform, source_count),
                              .frames = PF_NEW(owner, pf_transform, count)};
    bool *marks = PF_NEW(owner, bool, 2 * count + source_count);
    if (!transfer->drives || !transfer->order || !transfer->branches || !transfer->live ||
        !transfer->turns || !transfer->drives_any || !transfer->source_frames ||
        !transfer->frames || !marks)
        return false;
    for (int joint = 0; joint < count; joint++)
        transfer->drives[joint] = (pf_drive){.sources = {-1, -1},
                                             .carrier = parent_of(to, joint),
                                             .offset = pf_pose_get(to->reference, joint),
                                             .stance = stance_of(to, joint)};
    pf_skeleton_branches(&to->character->skeleton, transfer->branches);
    carry_loose_bones(transfer);
    carry_loose_props(transfer);
    put_in_order(transfer, marks);
    drive_others(transfer, places, marks + count, marks + 2 * count);
    drive_bones(transfer);
    correct_stance(transfer, turns);
    list_live_joints(transfer);
    for (int leg = 0; leg < PF_LEG_COUNT; leg++)
        transfer->source_toes[leg] = pf_body_toe(from, leg);
    return true;
}

unsigned pf_transfer_channels(const pf_transfer *transfer, int joint)
{
    const pf_drive *it = &transfer->drives[joint];
    const pf_joint *own = &transfer->to->character->skeleton.joints[joint];
    pf_transform local = pf_pose_get(transfer->to->reference, joint);
    bool moves = joint == transfer->root || it->carrier != own->parent ||
                 !pf_vec3_equal(local.translation, own->rest.translation);
    bool turns =
        moves || it->kind != PF_RIDES || !pf_quat_equal(local.rotation, own->rest.rotation);
    return (unsigned)moves << PF_TRANSLATION | (unsigned)turns << PF_ROTATION;
}

/* ---- A pose ---- */

/* Joints between a limb's own may turn, and bones may slide, so each is aimed at the next. */
static void aim_limbs(const pf_transfer *transfer)
{
    const pf_humanoid *source = &transfer->from->humanoid;
    for (int i = 0; i < 2 * PF_LIMB_COUNT; i++) {
        const int *joints = &source->joints[pf_limb_bone(i / 2) + i % 2];
        const pf_transform *frames = transfer->source_frames;
        pf_vec3 end =
            i % 2 ? pf_body_limb_end(transfer->from, frames, i / 2) : frames[joints[1]].translation;
        pf_vec3 along = pf_vec3_sub(end, frames[joints[0]].translation);
        pf_quat *turn = &transfer->turns[joints[0]];
        pf_vec3 now = pf_quat_rotate(*turn, pf_limb_direction(i / 2)),
                axis = pf_vec3_cross(now, along);
        pf_quat swing = {axis.x, axis.y, axis.z, pf_vec3_length(along) + pf_vec3_dot(now, along)};
        *turn = pf_quat_mul(pf_quat_normalize(swing), *turn);
    }
}

static pf_quat turn_of(const pf_transfer *transfer, const pf_drive *it)
{
    pf_quat turn = transfer->turns[it->sources[0]];
    if (it->sources[1] < 0)
        return turn;
    return pf_quat_add_scaled(pf_quat_scale(turn, 1 - it->mix),
                              pf_quat_align(transfer->turns[it->sources[1]], turn), it->mix);
}

static pf_quat turned_alone(const pf_transfer *transfer, const pf_drive *it, const pf_pose *source)
{
    const pf_body *from = transfer->from;
    int joint = it->sources[0];
    pf_quat own = pf_quat_mul(pf_quat_inverse(pf_pose_get(from->reference, joint).rotation),
                              pf_pose_get(source, joint).rotation);
    pf_quat axes = pf_quat_mul(pf_quat_inverse(it->stance), stance_of(from, joint));
    return pf_quat_normalize(pf_quat_mul(pf_quat_mul(it->offset.rotation, axes),
                                         pf_quat_mul(own, pf_quat_inverse(axes))));
}

/* Gives a joint in the pose the rotation that it is to have on the stage. */
static void orient(const pf_transfer *transfer, int joint, pf_quat rotation, pf_pose *pose)
{
    pf_transform above = frame_of(transfer->to, transfer->frames, parent_of(transfer->to, joint));
    pf_quat inside = pf_frame_mirrors(&above)
                         ? pf_frame_inward(above, (pf_transform){.rotation = rotation}).rotation
                         : pf_quat_mul(pf_quat_inverse(above.rotation), rotation);
    pf_pose_set_rotation(pose, joint, pf_quat_normalize(inside));
}

/* Writes the frame of a root or a loose bone, which also moves, into the pose. */
static void settle(const pf_transfer *transfer, int joint, pf_pose *pose)
{
    pf_transform above = frame_of(transfer->to, transfer->frames, parent_of(transfer->to, joint));
    pf_transform inside = pf_frame_inward(above, transfer->frames[joint]);
    inside.rotation = pf_quat_normalize(inside.rotation);
    inside.scale = pf_pose_local(pose, joint).scale;
    pf_pose_set(pose, joint, inside);
}

void pf_transfer_frames(const pf_transfer *transfer, const pf_pose *pose)
{
    pf_transform stage = frame_of(transfer->to, NULL, -1);
    for (const int *joint = transfer->live; joint < transfer->live + transfer->live_count;
         joint++) {
        int parent = parent_of(transfer->to, *joint);
        transfer->frames[*joint] = pf_frame_step(parent < 0 ? &stage : &transfer->frames[parent],
                                                 pf_pose_local(pose, *joint));
    }
}

void pf_transfer_frame_rider(const pf_transfer *transfer, const pf_pose *pose, int joint)
{
    int parent = parent_of(transfer->to, joint), above = parent;
    pf_transform inside = PF_TRANSFORM_IDENTITY;
    for (; above >= 0 && !transfer->drives[above].is_live; above = parent_of(transfer->to, above))
        inside = pf_frame_outward(pf_pose_local(pose, above), inside);
    pf_transform frame = pf_frame_outward(frame_of(transfer->to, transfer->frames, above), inside);
    if (parent != above)
        transfer->frames[parent] = frame;
    transfer->frames[joint] = pf_frame_step(&frame, pf_pose_local(pose, joint));
}

void pf_transfer_shift(const pf_transfer *transfer, pf_vec3 shift, pf_pose *pose)
{
    for (const int *joint = transfer->live; joint < transfer->live + transfer->live_count;
         joint++) {
        const pf_drive *it = &transfer->drives[*joint];
        pf_vec3 *place = &transfer->frames[*joint].translation;
        *place = it->travels ? pf_vec3_add(*place, shift) : *place;
        if (*joint == transfer->root || it->carrier != parent_of(transfer->to, *joint))
            settle(transfer, *joint, pose);
    }
}

void pf_transfer_frames_from(const pf_transfer *transfer, const pf_pose *pose, int joint)
{
    pf_transform above = frame_of(transfer->to, transfer->frames, parent_of(transfer->to, joint));
    transfer->frames[joint] = pf_frame_step(&above, pf_pose_local(pose, joint));
    /* Along the branches, since a rig may be too deep for recursion. */
    const pf_branch *branches = transfer->branches;
    for (int at = branches[joint].first_child; at >= 0;) {
        int parent = parent_of(transfer->to, at);
        if (transfer->drives[at].is_live) {
            transfer->frames[at] =
                pf_frame_step(&transfer->frames[parent], pf_pose_local(pose, at));
            if (branches[at].first_child >= 0) {
                at = branches[at].first_child;
                continue;
            }
        }
        while (at != joint && branches[at].next_sibling < 0)
            at = parent_of(transfer->to, at);
        at = at == joint ? -1 : branches[at].next_sibling;
    }
}

void pf_transfer_orient(const pf_transfer *transfer, int joint, pf_quat rotation, pf_pose *pose)
{
    orient(transfer, joint, rotation, pose);
    pf_transfer_frames_from(transfer, pose, joint);
    for (const int *prop = transfer->props; prop < transfer->props + transfer->prop_count; prop++) {
        const pf_drive *it = &transfer->drives[*prop];
        transfer->frames[*prop] = pf_frame_step(&transfer->frames[it->carrier], it->offset);
        settle(transfer, *prop, pose);
    }
}

void pf_transfer_turn(const pf_transfer *transfer, int joint, pf_quat turn, pf_pose *pose)
{
    pf_transfer_orient(transfer, joint, pf_quat_mul(turn, transfer->frames[joint].rotation), pose);
}

void pf_transfer_pose(const pf_transfer *transfer, const pf_pose *source, pf_pose *pose)
{
    const pf_body *from = transfer->from, *to = transfer->to;
    pf_body_frames(from, source, transfer->source_frames);
    for (int joint = 0; joint < from->character->skeleton.joint_count; joint++)
        if (transfer->drives_any[joint])
            transfer->turns[joint] = pf_quat_mul(transfer->source_frames[joint].rotation,
                                                 pf_quat_inverse(stance_of(from, joint)));
    aim_limbs(transfer);
    for (int i = 0; i < to->character->skeleton.joint_count; i++) {
        int joint = transfer->order[i];
        const pf_drive *it = &transfer->drives[joint];
        if (!it->is_live)
            continue;
        pf_transform local = it->offset;
        if (it->kind == PF_TURNS_ALONE) {
            local.rotation = turned_alone(transfer, it, source);
            pf_pose_set(pose, joint, local);
        }
        pf_transform carrier = frame_of(to, transfer->frames, it->carrier);
        transfer->frames[joint] = pf_frame_step(&carrier, local);
        if (it->kind != PF_TURNS)
            continue;
        transfer->frames[joint].rotation =
            pf_quat_normalize(pf_quat_mul(turn_of(transfer, it), it->stance));
        if (it->carrier == parent_of(to, joint))
            orient(transfer, joint, transfer->frames[joint].rotation, pose);
    }
    pf_vec3 hips = pf_body_middle(from, transfer->source_frames, PF_UPPER_LEG);
    pf_transfer_shift(transfer,
                      pf_vec3_sub(pf_vec3_scale(hips, transfer->scale),
                                  pf_body_middle(to, transfer->frames, PF_UPPER_LEG)),
                      pose);
}
