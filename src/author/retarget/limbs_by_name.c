#include "author/retarget/limbs_by_name.h"

enum {
    MOST_CANDIDATES = 64
};

/* Between joints that claim one name. */
static float merit(const pf_rig_node *joint)
{
    return 4.0f * joint->is_drawn - 8.0f * joint->is_prop - 0.05f * (float)joint->name.surplus;
}

int pf_rig_named_under(const pf_rig_search *in, int above, pf_part part, int side)
{
    int best = -1;
    for (int i = above + 1; i < in->count; i++)
        if (pf_rig_is_named(&in->nodes[i], part, side) &&
            (above < 0 || pf_rig_is_under(in, i, above)) &&
            (best < 0 ||
             (merit(&in->nodes[i]) > merit(&in->nodes[best]) && !pf_rig_is_under(in, i, best))))
            best = i;
    return best;
}

typedef struct limb_words {
    pf_part upper, either, lower, socket, end;
} limb_words;

static const limb_words leg_words = {PF_PART_THIGH, PF_PART_LEG, PF_PART_SHIN, PF_PART_HIP,
                                     PF_PART_FOOT},
                        arm_words = {PF_PART_UPPER_ARM, PF_PART_ARM, PF_PART_FOREARM,
                                     PF_PART_SHOULDER, PF_PART_HAND};

/* A bone may come in pieces, as upperleg01 and upperleg02, and then starts at the highest. */
int pf_rig_named_above(const pf_rig_search *in, int joint, pf_part part, int side, bool highest)
{
    pf_rig_path up = pf_rig_path_up(in, in->nodes[joint].parent, -1);
    int found = -1;
    for (int i = 0; i < up.count && (highest || found < 0); i++)
        if (pf_rig_is_named(&in->nodes[up.joints[i]], part, side))
            found = up.joints[i];
    return found;
}

static int upper_by_name(const pf_rig_search *in, int lower, const limb_words *words, int side)
{
    const pf_rig_node *joint = &in->nodes[lower];
    if ((!pf_rig_is_named(joint, words->lower, side) &&
         !pf_rig_is_named(joint, words->either, side)) ||
        pf_rig_named_above(in, lower, joint->name.part, side, false) >= 0)
        return -1;
    int upper = pf_rig_named_above(in, lower, words->upper, side, true);
    if (upper < 0)
        upper = pf_rig_named_above(in, lower, words->either, side, true);
    /* Under a sided pelvis bone, a "leg" is the thigh. */
    if (upper < 0 &&
        (joint->name.part == words->lower || pf_rig_named_under(in, lower, words->lower, side) < 0))
        upper = pf_rig_named_above(in, lower, words->socket, side, false);
    return upper >= 0 && pf_rig_gap(in, upper, lower) > 0 ? upper : -1;
}

bool pf_limb_find_by_name(const pf_rig_search *in, int limb, int found[3])
{
    const limb_words *words = limb < PF_LEG_COUNT ? &leg_words : &arm_words;
    int side = limb % 2 ? -1 : 1, tried = 0;
    float best = -INFINITY;
    found[0] = found[1] = found[2] = -1;
    for (int lower = 0; lower < in->count && tried < MOST_CANDIDATES; lower++) {
        const pf_name_sense *name = &in->nodes[lower].name;
        tried += name->side == side && name->part == words->either;
        int upper = upper_by_name(in, lower, words, side);
        if (upper < 0)
            continue;
        tried++;
        int end = pf_rig_named_under(in, lower, words->end, side);
        float ratio = end < 0 ? 1 : pf_rig_gap(in, lower, end) / pf_rig_gap(in, upper, lower);
        float score = merit(&in->nodes[lower]) + 2.0f * (end >= 0);
        if (ratio > 0.3f && ratio < 3 && score > best) {
            best = score;
            found[0] = upper;
            found[1] = lower;
            found[2] = end;
        }
    }
    return found[0] >= 0;
}
