/* A rig at rest, as the search for its humanoid sees it. */
#ifndef PF_AUTHOR_RETARGET_RIG_SEARCH_H
#define PF_AUTHOR_RETARGET_RIG_SEARCH_H

#include "author/retarget/bones.h"
#include "author/retarget/names.h"
#include "author/rig/character.h"
#include "runtime/math/transform.h"

enum {
    PF_LONGEST_RIG_PATH = 24 /* joints looked at along one limb, trunk or finger */
};

typedef struct pf_rig_node {
    pf_name_sense name;
    pf_transform world; /* at rest, upright */
    int parent;         /* passing over wrappers */
    bool is_prop;       /* a mesh that only rides on a bone */
    bool has_prop;
    bool is_tip;   /* only marks where a bone ends */
    bool is_drawn; /* it or a joint under it moves a vertex; all are, in a bare skeleton */
    int onward;    /* the child on the longest way down, or -1 */
    int forks;     /* children that are bones */
    float depth;   /* the length of that way */
} pf_rig_node;

typedef struct pf_rig_search {
    const pf_character *character;
    const pf_skeleton *skeleton;
    pf_rig_node *nodes;
    pf_branch *branches;
    int count;
    int *joints; /* for each bone */
    bool trusts_names;
    bool is_told; /* by the user or the file, that it has arms */
} pf_rig_search;

typedef struct pf_rig_path {
    int count, joints[PF_LONGEST_RIG_PATH];
} pf_rig_path;

#define PF_EACH_CHILD(child, in, joint)                                                            \
    for (int(child) = (in)->branches[joint].first_child; (child) >= 0;                             \
         (child) = (in)->branches[child].next_sibling)

/* Fills in the nodes and the branches, in `scratch`. If `is_skinned`, only joints that move
 * vertices are taken for bones. False if memory runs out. */
bool pf_rig_survey(pf_rig_search *in, bool is_skinned, pf_arena *scratch);

/* The lowest joint that both hang from, which may be one of them; or -1. */
int pf_common_ancestor(const pf_skeleton *skeleton, int a, int b);

/* The longest way. */
pf_rig_path pf_rig_path_down(const pf_rig_search *in, int joint);

/* From `joint` up to, but not including, `above`. */
pf_rig_path pf_rig_path_up(const pf_rig_search *in, int joint, int above);

static inline pf_vec3 pf_rig_place(const pf_rig_search *in, int joint)
{
    return in->nodes[joint].world.translation;
}

static inline pf_vec3 pf_rig_way(const pf_rig_search *in, int from, int to)
{
    return pf_vec3_sub(pf_rig_place(in, to), pf_rig_place(in, from));
}

static inline float pf_rig_gap(const pf_rig_search *in, int a, int b)
{
    return pf_vec3_length(pf_rig_way(in, a, b));
}

static inline pf_vec3 pf_rig_middle(const pf_rig_search *in, int a, int b)
{
    return pf_vec3_lerp(pf_rig_place(in, a), pf_rig_place(in, b), 0.5f);
}

static inline bool pf_rig_is_under(const pf_rig_search *in, int joint, int ancestor)
{
    return joint >= 0 && ancestor >= 0 && pf_skeleton_is_under(in->skeleton, joint, ancestor);
}

static inline bool pf_rig_is_bone(const pf_rig_node *joint)
{
    return joint->is_drawn && !joint->is_prop && !joint->is_tip;
}

static inline bool pf_rig_is_named(const pf_rig_node *joint, pf_part part, int side)
{
    return joint->name.part == part && joint->name.side == side && !joint->name.is_helper;
}

#endif
