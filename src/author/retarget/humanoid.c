/* The four limbs are found first, by their names or else by their shape, and the rest of the body
 * from where they meet. Names of the trunk say little: a rig's "Hips" may lie above the joint that
 * carries its legs or below it, and Rigify calls the head spine.006. */
#include "author/retarget/humanoid.h"

#include "author/retarget/limbs_by_name.h"
#include "author/retarget/limbs_by_shape.h"
#include "base/array.h"

#include <stdio.h>
#include <string.h>

enum {
    MOST_ENDS = 64 /* of chains on a hand, that are tried as fingers */
};

static void assign(pf_rig_search *in, int bone, int joint)
{
    for (int other = 0; other < PF_BONE_COUNT; other++)
        joint = in->joints[other] == joint ? -1 : joint;
    if (in->joints[bone] == PF_FIND_JOINT && joint >= 0)
        in->joints[bone] = joint;
}

/* ---- Hands and feet ---- */

/* Without a hand, the forearm ends at the middle one of the joints that hang from it. */
static int find_tip(const pf_rig_search *in, int lower)
{
    pf_vec3 sum = {0, 0, 0};
    PF_EACH_CHILD (child, in, lower)
        if (!in->nodes[child].is_prop)
            sum = pf_vec3_add(sum, pf_rig_way(in, lower, child));
    int best = -1;
    float most = 0;
    PF_EACH_CHILD (child, in, lower) {
        pf_vec3 offset = pf_rig_way(in, lower, child);
        float along = pf_vec3_dot(pf_vec3_normalize(offset), sum);
        if (!in->nodes[child].is_prop && along > most && pf_vec3_length(offset) > 0) {
            most = along;
            best = child;
        }
    }
    return best;
}

/* A foot that is an IK goal hangs from the root, and lies where the shin ends. */
static int find_loose_foot(const pf_rig_search *in, int limb, int tip)
{
    const int *leg = &in->joints[pf_limb_bone(limb)];
    float near = 0.15f * pf_rig_gap(in, leg[0], leg[1]);
    int named = in->trusts_names ? pf_rig_named_under(in, -1, PF_PART_FOOT, limb % 2 ? -1 : 1) : -1;
    if (named >= 0 && !pf_rig_is_under(in, leg[1], named) && pf_rig_gap(in, leg[1], named) > near &&
        (tip < 0 || pf_rig_gap(in, tip, named) < 3 * near))
        return named;
    for (int i = 0; tip >= 0 && in->character->mesh_count && i < in->count; i++)
        if (pf_rig_is_bone(&in->nodes[i]) && pf_rig_gap(in, tip, i) < near &&
            !pf_rig_is_under(in, i, leg[0]) && !pf_rig_is_under(in, leg[0], i))
            return i;
    return -1;
}

/* True if the joint is one of several fingers on a forearm that has no hand. A shield or a twist
 * bone starts further up. */
static bool is_one_of_fingers(const pf_rig_search *in, int lower, int joint)
{
    int count = 0;
    PF_EACH_CHILD (child, in, lower)
        count += pf_rig_is_bone(&in->nodes[child]) &&
                 pf_rig_gap(in, lower, child) > 0.75f * pf_rig_gap(in, lower, joint);
    return count > 2 && in->nodes[joint].forks < 3;
}

static void find_limbs(pf_rig_search *in, pf_humanoid *found)
{
    int named[PF_LIMB_COUNT][3], shaped[PF_LIMB_COUNT][3];
    in->trusts_names = true;
    bool needs_shape = false;
    for (int limb = 0; limb < PF_LIMB_COUNT; limb++)
        if (!pf_limb_find_by_name(in, limb, named[limb])) {
            in->trusts_names = false;
            needs_shape |=
                in->joints[pf_limb_bone(limb)] < 0 || in->joints[pf_limb_bone(limb) + 1] < 0;
        }
    bool has_shape = needs_shape && pf_limbs_find_by_shape(in, shaped);
    for (int limb = 0; limb < PF_LIMB_COUNT; limb++) {
        int bone = pf_limb_bone(limb), *joints = has_shape ? shaped[limb] : named[limb];
        assign(in, bone, joints[0]);
        assign(in, bone + 1, joints[1]);
        int lower = in->joints[bone + 1], end = joints[2];
        found->tips[limb] = -1;
        if (in->joints[bone] < 0 || lower < 0)
            continue;
        int tip = pf_rig_is_under(in, end, lower) && end != lower ? end : find_tip(in, lower);
        if (end != tip ||
            (has_shape && (in->nodes[end].is_tip || is_one_of_fingers(in, lower, end))))
            end = -1;
        assign(in, bone + 2, end < 0 && limb < PF_LEG_COUNT ? find_loose_foot(in, limb, tip) : end);
        tip = tip < 0 && limb >= PF_LEG_COUNT ? lower : tip;
        found->tips[limb] = in->joints[bone + 2] >= 0 ? in->joints[bone + 2] : tip;
    }
}

static void find_toes(pf_rig_search *in, int side)
{
    int foot = in->joints[PF_FOOT + side];
    if (foot < 0)
        return;
    int toes = in->trusts_names ? pf_rig_named_under(in, foot, PF_PART_TOE, side ? -1 : 1) : -1;
    toes = toes < 0 ? in->nodes[foot].onward : toes;
    if (toes >= 0 && !in->nodes[toes].is_tip && in->nodes[in->nodes[toes].parent].forks < 4)
        assign(in, PF_TOES + side, toes);
}

typedef struct finger {
    pf_rig_path bones; /* from its end */
    int kind;          /* from 0 for the thumb; -1 if its name does not say */
} finger;

/* A finger is the last three bones before an end, as far up as nothing else branches off. */
static finger finger_ending_at(const pf_rig_search *in, int joint, int hand)
{
    finger found = {.kind = -1};
    for (; joint > hand && found.bones.count < 4; joint = in->nodes[joint].parent) {
        const pf_rig_node *bone = &in->nodes[joint];
        pf_part part = in->trusts_names ? bone->name.part : PF_PART_NONE;
        if (bone->forks > 1 || part == PF_PART_HAND ||
            (in->trusts_names &&
             (bone->name.is_helper || (bone->name.is_palm && part != PF_PART_THUMB))))
            break;
        found.bones.joints[found.bones.count++] = joint;
        found.kind =
            found.kind < 0 && part >= PF_PART_THUMB ? (int)part - PF_PART_THUMB : found.kind;
    }
    if (found.bones.count < 4)
        return found;
    /* A fourth joint lies in the palm, or else marks the tip. */
    int *joints = found.bones.joints;
    if (found.kind == 0 ||
        pf_rig_gap(in, hand, joints[3]) > 0.55f * pf_rig_gap(in, hand, joints[2]))
        memmove(joints, joints + 1, 3 * sizeof *joints);
    found.bones.count = 3;
    return found;
}

static int base_of(const finger *one)
{
    return one->bones.joints[one->bones.count - 1];
}

static pf_vec3 pointing(const pf_rig_search *in, const finger *one)
{
    return pf_vec3_normalize(pf_rig_way(in, base_of(one), one->bones.joints[0]));
}

static bool is_untold(const finger *one)
{
    return one->kind < 0 && one->bones.count > 1;
}

/* The thumb starts nearest to the wrist, and points away from the others. NULL if there is none. */
static const finger *find_thumb(const pf_rig_search *in, finger *fingers, int count, int hand)
{
    pf_vec3 common = {0, 0, 0};
    float farthest = 0, least = INFINITY;
    for (const finger *one = fingers; one < fingers + count; one++) {
        if (one->kind == 0)
            return one;
        common = pf_vec3_add(common, pointing(in, one));
        farthest = pf_max(pf_rig_gap(in, hand, base_of(one)), farthest);
    }
    finger *thumb = NULL;
    for (finger *one = fingers; one < fingers + count; one++) {
        float score = pf_rig_gap(in, hand, base_of(one)) +
                      farthest * pf_vec3_dot(pointing(in, one), pf_vec3_normalize(common));
        if (is_untold(one) && score < least) {
            least = score;
            thumb = one;
        }
    }
    if (thumb)
        thumb->kind = 0;
    return thumb;
}

/* Along the knuckles, away from the thumb. */
static pf_vec3 across_palm(const pf_rig_search *in, const finger *fingers, int count,
                           const finger *thumb, int hand)
{
    pf_vec3 across = {0, 0, 0}, centre = pf_rig_place(in, hand);
    for (const finger *one = fingers; one < fingers + count; one++)
        for (const finger *other = fingers; one != thumb && other < one; other++) {
            pf_vec3 apart = pf_rig_way(in, base_of(one), base_of(other));
            if (other == thumb || pf_vec3_length(apart) <= pf_vec3_length(across))
                continue;
            across = apart;
            centre = pf_rig_middle(in, base_of(one), base_of(other));
        }
    pf_vec3 along = pf_vec3_normalize(pf_vec3_sub(centre, pf_rig_place(in, hand)));
    pf_vec3 from_thumb =
        pf_vec3_sub(centre, pf_rig_middle(in, base_of(thumb), thumb->bones.joints[0]));
    across = pf_vec3_add_scaled(across, along, -pf_vec3_dot(across, along));
    return pf_vec3_dot(across, from_thumb) < 0 ? pf_vec3_scale(across, -1) : across;
}

static void tell_fingers_apart(const pf_rig_search *in, finger *fingers, int count, int hand)
{
    const finger *thumb = find_thumb(in, fingers, count, hand);
    pf_vec3 across = thumb ? across_palm(in, fingers, count, thumb, hand) : (pf_vec3){0, 0, 0};
    for (int kind = 1; kind < PF_FINGER_COUNT; kind++) {
        finger *named = NULL, *next = NULL;
        for (finger *one = fingers; one < fingers + count; one++)
            if (one->kind == kind)
                named = one;
            else if (is_untold(one) &&
                     (!next ||
                      pf_vec3_dot(pf_rig_way(in, base_of(next), base_of(one)), across) < 0))
                next = one;
        if (!named && next)
            next->kind = kind;
    }
}

/* The joint that a side's fingers hang from. */
static int palm_of(const pf_rig_search *in, int side)
{
    return in->joints[PF_HAND + side] >= 0 ? in->joints[PF_HAND + side]
                                           : in->joints[PF_LOWER_ARM + side];
}

static bool is_end_under(const pf_rig_search *in, int joint, int hand)
{
    return pf_rig_is_bone(&in->nodes[joint]) && !in->nodes[joint].forks &&
           pf_rig_is_under(in, joint, hand);
}

/* What is held has no like in the other hand, or reaches much further than its fingers do. */
static bool is_held(const pf_rig_search *in, int side, int end)
{
    int hand = palm_of(in, side), other = palm_of(in, PF_RIGHT_SIDE - side), count = 0, shorter = 0;
    float reach = pf_rig_gap(in, hand, end), last = pf_rig_gap(in, in->nodes[end].parent, end);
    bool has_like = false;
    for (int i = other + 1; i < in->count; i++) {
        if (!is_end_under(in, i, other))
            continue;
        count++;
        shorter += 1.6f * pf_rig_gap(in, other, i) < reach;
        has_like |= fabsf(pf_rig_gap(in, in->nodes[i].parent, i) - last) <= 0.25f * last;
    }
    return count > 1 && (!has_like || 2 * shorter > count);
}

static void find_fingers(pf_rig_search *in, int side)
{
    int hand = palm_of(in, side);
    finger fingers[2 * PF_FINGER_COUNT];
    int count = 0;
    for (int i = hand + 1, ends = 0; i < in->count && count < PF_COUNT(fingers) && ends < MOST_ENDS;
         i++) {
        if (!is_end_under(in, i, hand))
            continue;
        ends++;
        fingers[count] = finger_ending_at(in, i, hand);
        count +=
            fingers[count].bones.count > 0 && (fingers[count].kind >= 0 || !is_held(in, side, i));
    }
    if (count >= 3)
        tell_fingers_apart(in, fingers, count, hand);
    for (const finger *one = fingers; one < fingers + count; one++) {
        int bone = PF_FINGERS + side + 3 * one->kind;
        if (one->kind < 0 || in->joints[bone] >= 0)
            continue;
        for (int i = 0; i < one->bones.count; i++)
            assign(in, bone + i, one->bones.joints[one->bones.count - 1 - i]);
    }
}

/* ---- The trunk ---- */

static bool is_of_trunk(const pf_rig_node *joint)
{
    return !joint->name.is_helper && joint->name.part >= PF_PART_HIP &&
           joint->name.part <= PF_PART_HEAD;
}

/* Of a trunk that the limbs do not hang from, as in Rigify's deforming bones: its last joint, apart
 * from any under `neck`. */
static int find_loose_trunk(const pf_rig_search *in, int neck)
{
    int last = -1, hips = in->joints[PF_UPPER_LEG];
    for (int i = 0; i < in->count; i++) {
        const pf_rig_node *joint = &in->nodes[i];
        bool is_trunk = joint->name.part >= PF_PART_SPINE && joint->name.part <= PF_PART_HEAD &&
                        pf_rig_is_named(joint, joint->name.part, 0) && pf_rig_is_bone(joint);
        if (is_trunk && !pf_rig_is_under(in, i, neck) &&
            (last < 0 || pf_rig_gap(in, hips, i) > pf_rig_gap(in, hips, last)))
            last = i;
    }
    /* A head alone is no trunk. */
    int above = last < 0 ? -1 : in->nodes[last].parent;
    return above >= 0 && is_of_trunk(&in->nodes[above]) ? last : -1;
}

/* True if it moves more flesh than any joint on the way down from it, as a head under a hat does.
 */
static bool is_fleshiest(const pf_rig_search *in, int joint)
{
    const float *reach = in->character->reach;
    pf_rig_path down = pf_rig_path_down(in, joint);
    for (int i = 1; reach && i < down.count; i++)
        if (!(reach[joint] > 1.1f * reach[down.joints[i]]))
            return false;
    return reach != NULL;
}

/* True if the bone from `joint`, in a neck that starts at `first`, is the head: it ends at the
 * crown or at a hat. Where no mesh shows which joints only mark an end, a last bone need be only a
 * little longer than the neck. */
static bool ends_at_crown(const pf_rig_search *in, int first, int joint, float trunk)
{
    int next = in->nodes[joint].onward;
    float length = pf_rig_gap(in, joint, next),
          neck = joint == first ? INFINITY : pf_rig_gap(in, first, joint);
    if (!in->character->mesh_count && in->nodes[next].onward < 0)
        return joint != first && length > 1.2f * pf_rig_gap(in, in->nodes[joint].parent, joint);
    return length > 0.2f * trunk &&
           (is_fleshiest(in, joint) || (length > 1.8f * neck && in->nodes[next].forks < 2));
}

/* The last joint of a neck that starts at `first`. `trunk` leads from the hips to the shoulders. */
static int top_of_neck(const pf_rig_search *in, int first, pf_vec3 trunk)
{
    int joint = first;
    for (; in->nodes[joint].forks == 1; joint = in->nodes[joint].onward) {
        int next = in->nodes[joint].onward;
        float rise = pf_vec3_dot(pf_rig_way(in, joint, next), pf_vec3_normalize(trunk));
        if (!pf_rig_is_bone(&in->nodes[next]) || rise < 0.6f * pf_rig_gap(in, joint, next) ||
            ends_at_crown(in, first, joint, pf_vec3_length(trunk)))
            break;
    }
    return joint;
}

static int find_head(const pf_rig_search *in, int chest)
{
    int named = in->trusts_names ? pf_rig_named_under(in, chest, PF_PART_HEAD, 0) : -1;
    if (named >= 0 && !in->nodes[named].is_prop)
        return named;
    const int *joints = in->joints;
    pf_vec3 centre = pf_rig_middle(in, joints[PF_UPPER_ARM], joints[PF_UPPER_ARM + PF_RIGHT_SIDE]);
    pf_vec3 trunk = pf_vec3_sub(
        centre, pf_rig_middle(in, joints[PF_UPPER_LEG], joints[PF_UPPER_LEG + PF_RIGHT_SIDE]));
    pf_vec3 up = pf_vec3_normalize(trunk);
    int head = -1;
    float best = -INFINITY;
    PF_EACH_CHILD (child, in, chest) {
        if (!pf_rig_is_bone(&in->nodes[child]) ||
            pf_rig_is_under(in, joints[PF_UPPER_ARM], child) ||
            pf_rig_is_under(in, joints[PF_UPPER_ARM + PF_RIGHT_SIDE], child))
            continue;
        /* A sword on the back may end higher than the head, but starts off the trunk's line. */
        int last = top_of_neck(in, child, trunk);
        pf_vec3 start = pf_vec3_sub(pf_rig_place(in, child), centre),
                end = pf_vec3_sub(pf_rig_place(in, last), centre);
        float score = pf_min(pf_vec3_dot(end, up), 0.3f * pf_vec3_length(trunk)) -
                      pf_vec3_length(pf_vec3_cross(start, up)) -
                      pf_vec3_length(pf_vec3_cross(end, up));
        if (score > best) {
            best = score;
            head = last;
        }
    }
    return head;
}

static void assign_trunk(pf_rig_search *in, int chest, int head)
{
    pf_rig_path spine =
        pf_rig_path_up(in, chest, pf_common_ancestor(in->skeleton, chest, in->joints[PF_HIPS]));
    /* In a Biped the thighs hang from the first spine joint, which cannot then bend. */
    while (spine.count &&
           pf_rig_is_under(in, in->joints[PF_UPPER_LEG], spine.joints[spine.count - 1]))
        spine.count--;
    if (spine.count > 0)
        assign(in, PF_SPINE, spine.joints[spine.count - 1]);
    if (spine.count > 1)
        assign(in, PF_CHEST, spine.joints[(spine.count - 1) / 2]);
    if (spine.count > 2)
        assign(in, PF_UPPER_CHEST, chest);
    assign(in, PF_HEAD, head);
    head = in->joints[PF_HEAD];
    pf_rig_path neck = pf_rig_path_up(in, head, chest);
    if (neck.count > 1)
        assign(in, PF_NECK, neck.joints[neck.count - 1]);
    if (head < 0 || !in->trusts_names)
        return;
    assign(in, PF_JAW, pf_rig_named_under(in, head, PF_PART_JAW, 0));
    assign(in, PF_EYE, pf_rig_named_under(in, head, PF_PART_EYE, 1));
    assign(in, PF_EYE + PF_RIGHT_SIDE, pf_rig_named_under(in, head, PF_PART_EYE, -1));
}

static int first_of_trunk(const pf_rig_search *in, int joint)
{
    while (in->nodes[joint].parent >= 0 && is_of_trunk(&in->nodes[in->nodes[joint].parent]))
        joint = in->nodes[joint].parent;
    return joint;
}

static void find_loose_trunk_bones(pf_rig_search *in, int head)
{
    const int *joints = in->joints;
    pf_vec3 low = pf_rig_middle(in, joints[PF_UPPER_LEG], joints[PF_UPPER_LEG + PF_RIGHT_SIDE]);
    float height = pf_vec3_distance(
        low, pf_rig_middle(in, joints[PF_UPPER_ARM], joints[PF_UPPER_ARM + PF_RIGHT_SIDE]));
    int hips = first_of_trunk(in, head), last = in->nodes[head].parent;
    /* The neck may hang apart from the spine too. */
    int spine = pf_vec3_distance(low, pf_rig_place(in, hips)) > 0.7f * height
                    ? find_loose_trunk(in, hips)
                    : -1;
    if (spine >= 0) {
        assign(in, PF_NECK, hips);
        hips = first_of_trunk(in, last = spine);
    }
    int chest = last;
    while (chest >= hips && !(pf_vec3_distance(low, pf_rig_place(in, chest)) < 0.95f * height))
        chest = in->nodes[chest].parent;
    assign(in, PF_HIPS, hips);
    if (chest >= hips)
        assign_trunk(in, chest, head);
}

static void find_trunk(pf_rig_search *in)
{
    const int *joints = in->joints;
    int legs = pf_common_ancestor(in->skeleton, joints[PF_UPPER_LEG],
                                  joints[PF_UPPER_LEG + PF_RIGHT_SIDE]);
    int chest = pf_common_ancestor(in->skeleton, joints[PF_UPPER_ARM],
                                   joints[PF_UPPER_ARM + PF_RIGHT_SIDE]);
    int hips = pf_common_ancestor(in->skeleton, legs, chest);
    bool is_loose = hips < 0 || hips == chest || in->nodes[chest].name.is_helper;
    int last = is_loose && in->trusts_names ? find_loose_trunk(in, -1) : -1;
    if (last >= 0) {
        find_loose_trunk_bones(in, last);
        return;
    }
    if (hips < 0)
        return;
    /* A Biped hangs its arms from the neck, and its legs from the spine. */
    while (in->trusts_names && chest > hips && in->nodes[chest].name.part == PF_PART_NECK)
        chest = in->nodes[chest].parent;
    int named = in->trusts_names && in->nodes[hips].name.part == PF_PART_SPINE
                    ? pf_rig_named_above(in, hips, PF_PART_HIP, 0, true)
                    : -1;
    assign(in, PF_HIPS, named >= 0 ? named : hips);
    assign_trunk(in, chest, find_head(in, chest));
}

static void find_shoulder(pf_rig_search *in, int side)
{
    int arm = in->joints[PF_UPPER_ARM + side],
        other = in->joints[PF_UPPER_ARM + PF_RIGHT_SIDE - side];
    int chest = pf_common_ancestor(in->skeleton, arm, other), sign = side ? -1 : 1;
    int named = in->trusts_names ? pf_rig_named_above(in, arm, PF_PART_COLLAR, sign, true) : -1;
    if (named < 0 && in->trusts_names)
        named = pf_rig_named_above(in, arm, PF_PART_SHOULDER, sign, true);
    pf_rig_path up = pf_rig_path_up(in, in->nodes[arm].parent, chest);
    if (named < 0 && up.count > 0 && !in->nodes[up.joints[up.count - 1]].name.is_helper)
        named = up.joints[up.count - 1];
    assign(in, PF_SHOULDER + side, named);
}

/* ---- The whole ---- */

/* Its trunk lies across its legs, and its arms reach as far down beside them. Without names to
 * speak for it, a level trunk over legs is enough. */
static bool is_quadruped(const pf_rig_search *in, const pf_humanoid *found)
{
    const int *joints = in->joints;
    pf_vec3 hips = pf_rig_middle(in, joints[PF_UPPER_LEG], joints[PF_UPPER_LEG + PF_RIGHT_SIDE]);
    pf_vec3 chest = pf_rig_middle(in, joints[PF_UPPER_ARM], joints[PF_UPPER_ARM + PF_RIGHT_SIDE]);
    pf_vec3 legs = pf_vec3_sub(pf_rig_middle(in, found->tips[0], found->tips[1]), hips);
    pf_vec3 arms = pf_vec3_sub(pf_rig_middle(in, found->tips[2], found->tips[3]), chest);
    pf_vec3 down = pf_vec3_normalize(legs);
    pf_vec3 trunk = pf_vec3_normalize(pf_vec3_sub(chest, hips));
    if (!in->trusts_names && fabsf(trunk.y) < 0.55f && down.y < -0.5f)
        return true;
    return fabsf(pf_vec3_dot(trunk, down)) < 0.55f &&
           pf_vec3_dot(pf_vec3_normalize(arms), down) > 0.8f &&
           pf_vec3_dot(arms, down) > 0.5f * pf_vec3_length(legs);
}

static bool has_limbs(const pf_rig_search *in, const pf_humanoid *found)
{
    for (int limb = 0; limb < PF_LIMB_COUNT; limb++) {
        const int *joints = &in->joints[pf_limb_bone(limb)];
        int tip = found->tips[limb];
        if (tip < 0 || !(pf_rig_gap(in, joints[0], joints[1]) > 0) ||
            !(tip == joints[1] || pf_rig_gap(in, joints[1], tip) > 0))
            return false;
    }
    return true;
}

/* From an ankle to the middle of the skin on its foot; zero if there is none. */
static pf_vec3 flesh_of_foot(const pf_rig_search *in, int ankle)
{
    const pf_character *character = in->character;
    pf_vec3 sum = {0, 0, 0};
    float total = 0;
    for (const pf_mesh *mesh = character->meshes; mesh < character->meshes + character->mesh_count;
         mesh++) {
        size_t each = mesh->skin < 0 ? 0 : (size_t)mesh->influence_count;
        for (size_t i = 0; i < each * (size_t)mesh->vertex_count; i++) {
            const pf_skin *skin = &character->skins[mesh->skin];
            int bone = mesh->influence_joints[i];
            if (!(mesh->influence_weights[i] > 0.5f) ||
                !pf_rig_is_under(in, skin->joints[bone], ankle))
                continue;
            pf_vec3 inside = pf_mat4_point(&skin->inverse_binds[bone], mesh->positions[i / each]);
            sum = pf_vec3_add(sum, pf_transform_point(in->nodes[skin->joints[bone]].world, inside));
            total++;
        }
    }
    return total > 0 ? pf_vec3_sub(pf_vec3_scale(sum, 1 / total), pf_rig_place(in, ankle)) : sum;
}

/* True if it stands with both feet pointing behind it, as when its sides were named by someone who
 * faced it. */
static bool is_named_in_reverse(const pf_rig_search *in, const pf_humanoid *found)
{
    const int *joints = in->joints;
    int left = joints[PF_UPPER_LEG], right = joints[PF_UPPER_LEG + PF_RIGHT_SIDE];
    pf_vec3 up = pf_vec3_normalize(
        pf_vec3_sub(pf_rig_middle(in, joints[PF_UPPER_ARM], joints[PF_UPPER_ARM + PF_RIGHT_SIDE]),
                    pf_rig_middle(in, left, right)));
    pf_vec3 back = pf_vec3_normalize(pf_vec3_cross(up, pf_rig_way(in, right, left)));
    for (int leg = 0; leg < PF_LEG_COUNT; leg++) {
        int ankle = found->tips[leg];
        pf_vec3 down = pf_rig_way(in, leg ? right : left, ankle);
        pf_rig_path foot = pf_rig_path_down(in, ankle);
        float least = 0.03f * pf_vec3_length(down);
        float behind = pf_vec3_dot(pf_rig_way(in, ankle, foot.joints[foot.count - 1]), back);
        if (pf_vec3_dot(pf_vec3_normalize(down), up) > -0.8f || behind < -least)
            return false;
        /* A foot may have no toe, or only a heel. */
        if (!((in->character->skin_count ? pf_vec3_dot(flesh_of_foot(in, ankle), back) : behind) >
              least))
            return false;
    }
    return true;
}

static void swap_sides(int *joints, int first, int count)
{
    for (int *joint = joints + first; joint < joints + first + count; joint++) {
        int own = *joint;
        *joint = joint[count];
        joint[count] = own;
    }
}

static void take_given(pf_rig_search *in, const int *given)
{
    for (int bone = 0; bone < PF_BONE_COUNT; bone++)
        in->joints[bone] = given ? given[bone] : PF_FIND_JOINT;
    const pf_character *character = in->character;
    for (int i = 0; i < character->humanoid_count; i++) {
        int bone = pf_bone_find(character->humanoid[i].name);
        if (bone >= 0)
            assign(in, bone, character->humanoid[i].joint);
    }
    in->is_told = in->joints[PF_UPPER_ARM] >= 0;
    /* A file's own map is complete: what it leaves out is not there. */
    for (int bone = 0; character->humanoid_count && bone < PF_BONE_COUNT; bone++) {
        int kind = pf_bone_kind(bone);
        bool is_needed = kind == PF_HIPS || (kind >= PF_UPPER_LEG && kind <= PF_FOOT) ||
                         (kind >= PF_UPPER_ARM && kind <= PF_HAND);
        if (in->joints[bone] == PF_FIND_JOINT && !is_needed)
            in->joints[bone] = PF_NO_JOINT;
    }
}

static void find_bones(pf_rig_search *in, const int *given, pf_humanoid *found)
{
    *found = (pf_humanoid){.pelvis = -1};
    take_given(in, given);
    find_limbs(in, found);
    if (!has_limbs(in, found))
        return;
    find_trunk(in);
    for (int side = 0; side <= PF_RIGHT_SIDE; side += PF_RIGHT_SIDE) {
        find_toes(in, side);
        find_shoulder(in, side);
        find_fingers(in, side);
    }
    const int *joints = in->joints;
    int legs = pf_common_ancestor(in->skeleton, joints[PF_UPPER_LEG],
                                  joints[PF_UPPER_LEG + PF_RIGHT_SIDE]);
    found->pelvis =
        pf_rig_is_under(in, legs, joints[PF_HIPS]) && !pf_rig_is_under(in, joints[PF_SPINE], legs)
            ? legs
            : joints[PF_HIPS];
    found->is_quadruped = !in->is_told && is_quadruped(in, found);
    found->is_whole = joints[PF_HIPS] >= 0 && !found->is_quadruped;
}

/* The search goes by the rig's own left and right, and `given` by the true ones. */
static void find_true_bones(pf_rig_search *in, const int *given, pf_humanoid *found)
{
    find_bones(in, NULL, found);
    bool is_reversed =
        found->is_whole && !in->character->humanoid_count && is_named_in_reverse(in, found);
    if (given) {
        int own[PF_BONE_COUNT];
        memcpy(own, given, sizeof own);
        if (is_reversed)
            swap_sides(own, PF_EYE, PF_RIGHT_SIDE);
        find_bones(in, own, found);
    }
    if (!is_reversed)
        return;
    swap_sides(found->joints, PF_EYE, PF_RIGHT_SIDE);
    swap_sides(found->tips, 0, 1);
    swap_sides(found->tips, PF_LEG_COUNT, 1);
}

static bool search_rig(const pf_character *character, const int *given, bool is_skinned,
                       pf_humanoid *found)
{
    pf_rig_search in = {.character = character,
                        .skeleton = &character->skeleton,
                        .count = character->skeleton.joint_count,
                        .joints = found->joints};
    pf_arena *scratch = pf_arena_create();
    bool whole = scratch && pf_rig_survey(&in, is_skinned, scratch);
    if (whole)
        find_true_bones(&in, given, found);
    for (int bone = 0; whole && bone < PF_BONE_COUNT; bone++)
        found->joints[bone] = pf_max_int(found->joints[bone], PF_NO_JOINT);
    pf_shared_release(scratch);
    return whole;
}

bool pf_humanoid_find(const pf_character *character, const int *given, pf_humanoid *found)
{
    bool is_skinned = character->skin_count > 0 && character->mesh_count > 0;
    if (!search_rig(character, given, is_skinned, found))
        return false;
    if (!is_skinned || found->is_whole || found->is_quadruped)
        return true;
    /* First-person arms are drawn on a part of a whole skeleton. */
    pf_humanoid bare;
    if (!search_rig(character, given, false, &bare))
        return false;
    *found = bare.is_whole ? bare : *found;
    return true;
}

pf_humanoid_fault pf_humanoid_fault_of(const pf_humanoid *humanoid)
{
    pf_humanoid_fault fault = {"does not stand upright"};
    int used = 0;
    for (int i = 0; !humanoid->is_quadruped && i < 3 * PF_LIMB_COUNT; i++) {
        int bone = pf_limb_bone(i / 3) + i % 3;
        if (i % 3 < 2 ? humanoid->joints[bone] < 0 : humanoid->tips[i / 3] < 0)
            used += snprintf(fault.text + used, sizeof fault.text - (size_t)used, "%s%s",
                             used ? ", " : "has no ", pf_bone_names[bone]);
    }
    if (!used && !humanoid->is_quadruped)
        return (pf_humanoid_fault){"has no hips that join four limbs of some length"};
    return fault;
}
