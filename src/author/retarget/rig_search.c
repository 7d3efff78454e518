#include "author/retarget/rig_search.h"

#include <string.h>

static void mark_props(pf_rig_search *in, bool *has_mesh)
{
    const pf_character *character = in->character;
    for (int i = 0; i < character->mesh_count; i++)
        has_mesh[character->meshes[i].joint] = true;
    for (int i = 0; i < in->count; i++) {
        pf_rig_node *joint = &in->nodes[i];
        joint->is_prop = has_mesh[i] && in->branches[i].first_child < 0 &&
                         !character->shape_count &&
                         (character->skin_count || joint->parent < 0 || !has_mesh[joint->parent]);
    }
    for (int s = 0; s < character->skin_count; s++)
        for (int i = 0; i < character->skins[s].joint_count; i++)
            in->nodes[character->skins[s].joints[i]].is_prop = false;
}

/* Importers and riggers put a node over a bone to hold part of its transform, and name it after the
 * bone: LeftArm_unscale, LeftArm_offset. */
static bool is_wrapper(const pf_rig_search *in, int joint)
{
    int child = in->branches[joint].first_child;
    if (child < 0 || in->branches[child].next_sibling >= 0)
        return false;
    const char *name = in->skeleton->joints[joint].name, *inner = in->skeleton->joints[child].name;
    size_t length = strlen(inner);
    /* A name that says nothing may be the start of another by chance, so the two must coincide. */
    pf_part part = in->nodes[child].name.part;
    bool is_one =
        part ? part == in->nodes[joint].name.part
             : pf_rig_gap(in, joint, child) < 1e-3f * pf_vec3_length(pf_rig_place(in, child));
    return is_one && !in->nodes[child].is_prop && strncmp(name, inner, length) == 0 &&
           name[length + strspn(name + length, "0123456789._ ")];
}

static void pass_over_wrappers(pf_rig_search *in)
{
    for (int i = 0; i < in->count; i++) {
        pf_rig_node *joint = &in->nodes[i];
        if (joint->parent >= 0 && is_wrapper(in, joint->parent))
            joint->parent = in->nodes[joint->parent].parent;
    }
    for (int i = 0; i < in->count; i++) {
        if (is_wrapper(in, i))
            in->nodes[i] = (pf_rig_node){
                .world = in->nodes[i].world, .parent = -1, .is_prop = true, .onward = -1};
        in->branches[i] = (pf_branch){.first_child = -1, .next_sibling = -1};
    }
    for (int i = in->count - 1; i >= 0; i--) {
        int parent = in->nodes[i].parent;
        if (parent < 0)
            continue;
        in->branches[i].next_sibling = in->branches[parent].first_child;
        in->branches[parent].first_child = i;
    }
}

static void measure_subtrees(pf_rig_search *in, bool is_skinned)
{
    const pf_character *character = in->character;
    for (int i = in->count - 1; i >= 0; i--) {
        pf_rig_node *joint = &in->nodes[i];
        bool moves = character->reach && character->reach[i] > 0;
        joint->is_drawn |= moves || !is_skinned;
        /* A BVH file, which has no unit, ends every chain with a marker. */
        joint->is_tip = in->branches[i].first_child < 0 && !moves &&
                        (is_skinned || joint->name.is_helper ||
                         (character->unit == 0 && !character->mesh_count && !joint->name.part));
        if (joint->parent < 0)
            continue;
        pf_rig_node *parent = &in->nodes[joint->parent];
        parent->is_drawn |= joint->is_drawn;
        parent->forks += pf_rig_is_bone(joint);
        parent->has_prop |= joint->is_prop;
        if (joint->is_prop || !(joint->is_drawn || joint->is_tip))
            continue;
        float length = pf_rig_gap(in, joint->parent, i);
        if (length + joint->depth >= parent->depth) {
            parent->depth = length + joint->depth;
            parent->onward = i;
        }
    }
}

bool pf_rig_survey(pf_rig_search *in, bool is_skinned, pf_arena *scratch)
{
    in->nodes = PF_NEW(scratch, pf_rig_node, in->count);
    in->branches = PF_NEW(scratch, pf_branch, in->count);
    bool *has_mesh = PF_NEW(scratch, bool, in->count);
    if (!in->nodes || !in->branches || !has_mesh)
        return false;
    pf_skeleton_branches(in->skeleton, in->branches);
    pf_transform upright = {{0, 0, 0}, in->character->to_y_up, {1, 1, 1}};
    for (int i = 0; i < in->count; i++) {
        const pf_joint *joint = &in->skeleton->joints[i];
        pf_transform above = joint->parent < 0 ? upright : in->nodes[joint->parent].world;
        in->nodes[i] = (pf_rig_node){.name = pf_name_sense_of(joint->name),
                                     .world = pf_transform_compose(above, joint->rest),
                                     .parent = joint->parent,
                                     .onward = -1};
    }
    mark_props(in, has_mesh);
    pass_over_wrappers(in);
    measure_subtrees(in, is_skinned);
    return true;
}

pf_rig_path pf_rig_path_down(const pf_rig_search *in, int joint)
{
    pf_rig_path down = {0};
    for (; joint >= 0 && down.count < PF_LONGEST_RIG_PATH; joint = in->nodes[joint].onward)
        down.joints[down.count++] = joint;
    return down;
}

pf_rig_path pf_rig_path_up(const pf_rig_search *in, int joint, int above)
{
    pf_rig_path up = {0};
    for (; joint > above && up.count < PF_LONGEST_RIG_PATH; joint = in->nodes[joint].parent)
        up.joints[up.count++] = joint;
    return up;
}

int pf_common_ancestor(const pf_skeleton *skeleton, int a, int b)
{
    while (a != b && a >= 0 && b >= 0)
        if (a > b)
            a = skeleton->joints[a].parent;
        else
            b = skeleton->joints[b].parent;
    return a == b ? a : -1;
}
