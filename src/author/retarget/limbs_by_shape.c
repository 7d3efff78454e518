#include "author/retarget/limbs_by_shape.h"

#include "author/retarget/humanoid.h"

enum {
    MOST_CHILDREN = 64, /* of one joint, that are compared in pairs */
    MOST_PAIRS = 12     /* of mirrored chains, that are tried as arms and legs */
};

static const float SHORTEST_LEG = 0.18f; /* of the longest way from the hips: less is a finger */

/* Two chains from one joint that look like mirror images. */
typedef struct pair {
    int fork, roots[2];
    float length;
} pair;

static bool are_close(float a, float b)
{
    return fabsf(a - b) <= 0.12f * pf_max(a, b);
}

static void keep_if_long(pair *pairs, int *count, pair found)
{
    int at = *count;
    *count = pf_min_int(*count + 1, MOST_PAIRS);
    for (; at > 0 && pairs[at - 1].length < found.length; at--)
        if (at < MOST_PAIRS)
            pairs[at] = pairs[at - 1];
    if (at < MOST_PAIRS)
        pairs[at] = found;
}

static int find_pairs(const pf_rig_search *in, pair *pairs)
{
    int count = 0;
    for (int a = 0; a < in->count; a++) {
        const pf_rig_node *one = &in->nodes[a];
        int length = pf_rig_path_down(in, a).count, b = in->branches[a].next_sibling;
        if (one->parent < 0 || !pf_rig_is_bone(one) || length < 3)
            continue;
        for (int tried = 0; b >= 0 && tried < MOST_CHILDREN; tried++) {
            const pf_rig_node *other = &in->nodes[b];
            if (pf_rig_is_bone(other) && are_close(one->depth, other->depth) &&
                are_close(one->extent, other->extent) && pf_rig_path_down(in, b).count >= 3 &&
                are_close(pf_rig_gap(in, one->parent, a) + 0.2f * one->depth,
                          pf_rig_gap(in, one->parent, b) + 0.2f * one->depth))
                keep_if_long(pairs, &count, (pair){one->parent, {a, b}, one->depth});
            b = in->branches[b].next_sibling;
        }
    }
    return count;
}

static bool holds(const pf_rig_search *in, const pair *outer, int joint)
{
    return pf_rig_is_under(in, joint, outer->roots[0]) ||
           pf_rig_is_under(in, joint, outer->roots[1]);
}

/* Legs fork near the root and arms further on. Long hair forks further still. */
static bool choose_pairs(const pf_rig_search *in, pair *legs, pair *arms)
{
    pair pairs[MOST_PAIRS];
    int count = find_pairs(in, pairs);
    float best = -INFINITY;
    for (const pair *low = pairs; low < pairs + count; low++)
        for (const pair *high = pairs; high < pairs + count; high++) {
            int root = pf_common_ancestor(in->skeleton, low->fork, high->fork);
            if (root < 0 || holds(in, low, high->fork) || holds(in, high, low->fork) ||
                pf_rig_gap(in, root, high->fork) <=
                    pf_rig_gap(in, root, low->fork) + 0.1f * low->length ||
                low->length < SHORTEST_LEG * in->nodes[root].depth ||
                high->length < 0.35f * low->length || high->length > 3 * low->length)
                continue;
            float score = low->length + pf_min(high->length, 0.6f * low->length) +
                          0.05f * in->nodes[high->roots[0]].extent -
                          0.5f * pf_rig_gap(in, root, high->fork);
            if (score > best) {
                best = score;
                *legs = *low;
                *arms = *high;
            }
        }
    return best > -INFINITY;
}

static float square(float value)
{
    return value * value;
}

/* How unlike a limb it is to bend at these three places of the path: the two bones are about as
 * long as each other, start some way from their mirror image, and leave a hand's or a foot's
 * length. */
static float limb_cost(const pf_rig_search *in, const pf_rig_path *down, const pf_rig_path *mirror,
                       const int at[3], bool is_leg)
{
    int upper = down->joints[at[0]], lower = down->joints[at[1]], end = down->joints[at[2]];
    float first = pf_rig_gap(in, upper, lower), second = pf_rig_gap(in, lower, end),
          length = first + second;
    if (first < 0.2f * length || second < 0.2f * length || !(length > 0))
        return INFINITY;
    float offset = pf_rig_gap(in, upper, mirror->joints[at[0]]) / 2 / length;
    float cost = 4 * square(logf(first / second / (is_leg ? 1 : 1.1f))) +
                 square((in->nodes[end].depth / length - 0.25f) / 0.25f) +
                 square((offset - (is_leg ? 0.13f : 0.35f)) / 0.3f) + 3.0f * (offset < 0.02f);
    for (int i = at[0]; i <= at[2]; i++) {
        /* Of joints in one place, the first is the bone, and the others hold parts of a transform.
         */
        bool is_chosen = i == at[0] || i == at[1] || i == at[2];
        bool repeats =
            i > 0 && pf_rig_gap(in, down->joints[i - 1], down->joints[i]) < 1e-4f * length;
        cost += 0.1f * (is_chosen && repeats);
        if (is_chosen || repeats)
            continue;
        /* A twist bone lies on the line of the bone that it is part of. */
        int joint = down->joints[i], from = i < at[1] ? upper : lower, to = i < at[1] ? lower : end;
        float detour =
            (pf_rig_gap(in, from, joint) + pf_rig_gap(in, joint, to)) / pf_rig_gap(in, from, to) -
            1;
        cost +=
            0.4f + 30 * detour + 2.0f * (in->nodes[joint].forks > 1 || in->nodes[joint].has_prop);
    }
    return cost;
}

static bool divide_limbs(const pf_rig_search *in, const pair *chains, bool is_leg, int found[2][3])
{
    pf_rig_path sides[2] = {pf_rig_path_down(in, chains->roots[0]),
                            pf_rig_path_down(in, chains->roots[1])};
    int count = pf_min_int(sides[0].count, sides[1].count), at[3];
    float best = 12; /* beyond which it is no limb */
    bool any = false;
    for (at[0] = 0; at[0] < count; at[0]++)
        for (at[1] = at[0] + 1; at[1] < count; at[1]++)
            for (at[2] = at[1] + 1; at[2] < count; at[2]++) {
                float cost = limb_cost(in, &sides[0], &sides[1], at, is_leg);
                if (!(cost < best))
                    continue;
                best = cost;
                any = true;
                for (int i = 0; i < 6; i++)
                    found[i / 3][i % 3] = sides[i / 3].joints[at[i % 3]];
            }
    return any;
}

/* Toes point forward, and knees bend so. Failing both, files face +Z, or -Y if Z is up. */
static pf_vec3 forward_by_shape(const pf_rig_search *in, int limbs[PF_LIMB_COUNT][3], pf_vec3 up)
{
    pf_vec3 forward = fabsf(up.z) > fabsf(up.y) ? (pf_vec3){0, -1, 0} : (pf_vec3){0, 0, 1};
    forward = pf_vec3_scale(forward, 0.01f * pf_rig_gap(in, limbs[0][0], limbs[0][2]));
    for (int leg = 0; leg < PF_LEG_COUNT; leg++) {
        const int *joints = limbs[leg];
        pf_rig_path foot = pf_rig_path_down(in, joints[2]);
        pf_vec3 knee =
            pf_vec3_sub(pf_rig_place(in, joints[1]), pf_rig_middle(in, joints[0], joints[2]));
        forward = pf_vec3_add_scaled(forward, knee, 0.5f);
        forward = pf_vec3_add(forward, pf_rig_way(in, joints[2], foot.joints[foot.count - 1]));
    }
    return forward;
}

/* 1 if the names call the first of two limbs left and the second right, -1 if the reverse. */
static int named_order(const pf_rig_search *in, int limbs[2][3])
{
    int side = in->nodes[limbs[0][0]].name.side;
    for (int i = 0; i < 4; i++)
        if (in->nodes[limbs[i / 2][i % 2]].name.side != (i < 2 ? side : -side))
            return 0;
    return side;
}

bool pf_limbs_find_by_shape(const pf_rig_search *in, int limbs[PF_LIMB_COUNT][3])
{
    pair legs = {0}, arms = {0};
    if (!choose_pairs(in, &legs, &arms) || !divide_limbs(in, &legs, true, limbs) ||
        !divide_limbs(in, &arms, false, limbs + 2))
        return false;
    pf_vec3 up = pf_vec3_sub(pf_rig_middle(in, limbs[2][0], limbs[3][0]),
                             pf_rig_middle(in, limbs[0][0], limbs[1][0]));
    pf_vec3 left = pf_vec3_cross(up, forward_by_shape(in, limbs, up));
    bool is_named_so = named_order(in, limbs) && named_order(in, limbs + 2);
    for (int limb = 0; limb < PF_LIMB_COUNT; limb += 2) {
        bool is_reversed =
            is_named_so ? named_order(in, limbs + limb) < 0
                        : pf_vec3_dot(pf_rig_way(in, limbs[limb][0], limbs[limb + 1][0]), left) > 0;
        for (int i = 0; is_reversed && i < 3; i++) {
            int first = limbs[limb][i];
            limbs[limb][i] = limbs[limb + 1][i];
            limbs[limb + 1][i] = first;
        }
        left = pf_rig_way(in, limbs[1][0], limbs[0][0]); /* so that the arms agree with the legs */
    }
    return true;
}
