/* Arms and legs are two pairs of chains that mirror each other. Chains are compared by the lengths
 * of their bones, which no pose changes, and followed only as far as both go. So a sword in one
 * hand is no part of its arm. What is left, twin swords and scabbards included, is told from limbs
 * by how well it divides into a limb's proportions. */
#include "author/retarget/limbs_by_shape.h"

#include <string.h>

enum {
    MOST_CHILDREN = 64, /* of one joint, that are compared in pairs */
    MOST_PAIRS = 16,    /* of mirrored chains, that are tried as arms and legs */
    MOST_STEPS = 2000   /* in following one pair */
};

static const float SHORTEST_LEG = 0.18f; /* of the longest way from the hips: less is a finger */
static const float NO_LIMB = 12;         /* a cost */

/* Two chains from one joint that look like mirror images. */
typedef struct pair {
    int fork;
    pf_rig_path sides[2];
    float length;   /* less what the two differ by */
    float costs[2]; /* as arms, and as legs */
    int at[2][3];   /* where each divides */
} pair;

/* ---- Mirrored chains ---- */

typedef struct tracing {
    const pf_rig_search *in;
    pair now, best;
    float slack; /* a length that does not count */
    int steps;
} tracing;

static bool may_follow(const pf_rig_node *joint)
{
    return !joint->is_prop && (joint->is_drawn || joint->is_tip);
}

static void trace(tracing *job, int a, int b, float length)
{
    const pf_rig_search *in = job->in;
    pf_rig_path *sides = job->now.sides;
    sides[0].joints[sides[0].count++] = a;
    sides[1].joints[sides[1].count++] = b;
    job->now.length = length;
    if (length >= job->best.length)
        job->best = job->now;
    PF_EACH_CHILD (one, in, a)
        for (int other = in->branches[b].first_child;
             other >= 0 && sides[0].count < PF_LONGEST_RIG_PATH && job->steps++ < MOST_STEPS;
             other = in->branches[other].next_sibling) {
            float first = pf_rig_gap(in, a, one), second = pf_rig_gap(in, b, other);
            float misfit = fabsf(first - second);
            if (may_follow(&in->nodes[one]) && may_follow(&in->nodes[other]) &&
                misfit <= 0.2f * pf_max(first, second) + job->slack)
                trace(job, one, other, length + pf_max(pf_min(first, second) - 3 * misfit, 0));
        }
    sides[0].count--;
    sides[1].count--;
}

/* Its length is 0 if they are unlike. */
static pair pair_from(const pf_rig_search *in, int a, int b)
{
    int fork = in->nodes[a].parent;
    float depth = pf_min(in->nodes[a].depth, in->nodes[b].depth);
    float first = pf_rig_gap(in, fork, a), second = pf_rig_gap(in, fork, b);
    tracing job = {in, {.fork = fork}, .slack = 0.02f * depth};
    if (pf_rig_is_bone(&in->nodes[b]) &&
        fabsf(first - second) <= 0.12f * (pf_max(first, second) + 0.2f * depth))
        trace(&job, a, b, 0);
    job.best.length = job.best.sides[0].count < 3 ? 0 : job.best.length;
    return job.best;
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
        if (in->nodes[a].parent < 0 || !pf_rig_is_bone(&in->nodes[a]) ||
            pf_rig_path_down(in, a).count < 3)
            continue;
        for (int tried = 0, b = in->branches[a].next_sibling; b >= 0 && tried < MOST_CHILDREN;
             tried++, b = in->branches[b].next_sibling) {
            pair found = pair_from(in, a, b);
            if (found.length > 0)
                keep_if_long(pairs, &count, found);
        }
    }
    return count;
}

/* ---- Dividing them ---- */

static float square(float value)
{
    return value * value;
}

/* How unlike a limb it is to bend at these three places: the two bones are about as long as each
 * other and in line, start some way from their mirror image, and leave a hand's or a foot's length.
 * The last counts for little, since both hands may hold something long. */
static float limb_cost(const pf_rig_search *in, const pair *chains, const int at[3], bool is_leg)
{
    const pf_rig_path *down = &chains->sides[0];
    int upper = down->joints[at[0]], lower = down->joints[at[1]], end = down->joints[at[2]];
    float first = pf_rig_gap(in, upper, lower), second = pf_rig_gap(in, lower, end),
          length = first + second;
    if (first < 0.2f * length || second < 0.2f * length || !(length > 0))
        return INFINITY;
    float offset = pf_rig_gap(in, upper, chains->sides[1].joints[at[0]]) / 2 / length;
    float beyond = pf_rig_gap(in, end, down->joints[down->count - 1]) / length;
    float cost = 4 * square(logf(first / second / (is_leg ? 1 : 1.1f))) +
                 5 * (1 - pf_rig_gap(in, upper, end) / length) +
                 pf_min(square((beyond - 0.25f) / 0.25f), 1) +
                 square((offset - (is_leg ? 0.13f : 0.35f)) / 0.3f) + 3.0f * (offset < 0.02f) +
                 (float)(in->nodes[lower].forks > 3 && in->nodes[end].forks < 3);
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

static void divide(const pf_rig_search *in, pair *chains, bool is_leg)
{
    int count = chains->sides[0].count, at[3];
    chains->costs[is_leg] = NO_LIMB;
    for (at[0] = 0; at[0] < count; at[0]++)
        for (at[1] = at[0] + 1; at[1] < count; at[1]++)
            for (at[2] = at[1] + 1; at[2] < count; at[2]++) {
                float cost = limb_cost(in, chains, at, is_leg);
                if (!(cost < chains->costs[is_leg]))
                    continue;
                chains->costs[is_leg] = cost;
                memcpy(chains->at[is_leg], at, sizeof at);
            }
}

/* ---- Choosing among them ---- */

static int joint_of(const pair *chains, bool is_leg, int side, int index)
{
    return chains->sides[side].joints[chains->at[is_leg][index]];
}

/* Of its two bones. */
static float length_of(const pf_rig_search *in, const pair *chains, bool is_leg)
{
    int lower = joint_of(chains, is_leg, 0, 1);
    return pf_rig_gap(in, joint_of(chains, is_leg, 0, 0), lower) +
           pf_rig_gap(in, lower, joint_of(chains, is_leg, 0, 2));
}

static pf_vec3 middle_of(const pf_rig_search *in, const pair *chains, bool is_leg, int index)
{
    return pf_rig_middle(in, joint_of(chains, is_leg, 0, index),
                         joint_of(chains, is_leg, 1, index));
}

static bool holds(const pf_rig_search *in, const pair *outer, int joint)
{
    return pf_rig_is_under(in, joint, outer->sides[0].joints[0]) ||
           pf_rig_is_under(in, joint, outer->sides[1].joints[0]);
}

/* Higher the more they are like legs and arms. Legs fork near the root and arms further on, and
 * long hair further still. Shoulders and ankles lie about the trunk's line, and what is worn lies
 * off it. */
static float body_score(const pf_rig_search *in, const pair *low, const pair *high)
{
    int root = pf_common_ancestor(in->skeleton, low->fork, high->fork);
    if (root < 0 || !(low->costs[true] < NO_LIMB && high->costs[false] < NO_LIMB) ||
        holds(in, low, high->fork) || holds(in, high, low->fork))
        return -INFINITY;
    float leg = length_of(in, low, true), arm = length_of(in, high, false);
    pf_vec3 hips = middle_of(in, low, true, 0), shoulders = middle_of(in, high, false, 0);
    pf_vec3 trunk = pf_vec3_normalize(pf_vec3_sub(shoulders, hips));
    pf_vec3 legs = pf_vec3_normalize(pf_vec3_sub(middle_of(in, low, true, 2), hips));
    /* With flesh the rest is a pose, and not on its head. As a last resort, one that stands may
     * hang from its chest. */
    bool is_pose = in->character->mesh_count > 0;
    if (is_pose && (trunk.y < -0.7f || pf_vec3_dot(trunk, legs) > 0.5f))
        return -INFINITY;
    bool stands = is_pose && trunk.y > 0.9f && legs.y < -0.9f;
    bool is_inverted =
        pf_rig_gap(in, root, high->fork) <= pf_rig_gap(in, root, low->fork) + 0.1f * low->length;
    if ((is_inverted && !stands) || low->length < SHORTEST_LEG * in->nodes[root].depth ||
        arm < 0.3f * leg || arm > 3 * leg)
        return -INFINITY;
    pf_vec3 line = high->fork == root
                       ? trunk
                       : pf_vec3_normalize(pf_vec3_sub(pf_rig_place(in, high->fork), hips));
    float behind = pf_vec3_length(pf_vec3_cross(line, pf_vec3_sub(shoulders, hips)));
    float splay =
        pf_vec3_length(pf_vec3_cross(line, pf_vec3_sub(middle_of(in, low, true, 2), hips)));
    bool has_fingers = in->nodes[joint_of(high, false, 0, 2)].forks > 2;
    float fit = 1 - 0.05f * (low->costs[true] + high->costs[false]) + 0.15f * has_fingers -
                2.0f * is_inverted;
    return fit * leg + pf_min(arm, 0.6f * leg) - 0.5f * pf_rig_gap(in, root, high->fork) - behind -
           2 * splay;
}

static bool choose_limbs(const pf_rig_search *in, int limbs[PF_LIMB_COUNT][3])
{
    pair pairs[MOST_PAIRS];
    int count = find_pairs(in, pairs);
    for (int i = 0; i < 2 * count; i++)
        divide(in, &pairs[i / 2], i % 2);
    float best = -INFINITY;
    for (const pair *low = pairs; low < pairs + count; low++)
        for (const pair *high = pairs; high < pairs + count; high++) {
            float score = body_score(in, low, high);
            for (int i = 0; score > best && i < 3 * PF_LIMB_COUNT; i++) {
                bool is_leg = i / 3 < PF_LEG_COUNT;
                limbs[i / 3][i % 3] = joint_of(is_leg ? low : high, is_leg, i / 3 % 2, i % 3);
            }
            best = score > best ? score : best;
        }
    return best > -INFINITY;
}

/* ---- Left and right ---- */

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
    if (!choose_limbs(in, limbs))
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
        is_named_so &= !in->character->mesh_count;
    }
    return true;
}
