/* What a scene says about single joints: limits, follow-through, hiding and planting. */
#include "perform/planting.h"
#include "rig/limits.h"
#include "scene/edit/items.h"

#include <string.h>

/* These work on any of the scene's arrays whose items start with a pf_joint_ref. */
#define REMOVE_JOINTS(scene, items, count, names, error)                                           \
    remove_joints(scene, items, &(count), sizeof *(items), names, error)

static pf_status remove_joints(pf_scene *scene, void *items, int *count, size_t size,
                               pf_names names, pf_error *error)
{
    bool *chosen = PF_NEW(scene, bool, scene->character->skeleton.joint_count);
    pf_status status =
        chosen ? pf_choose_joints(scene, names, chosen, error) : pf_fail_memory(error);
    for (int i = *count - 1; status == PF_OK && i >= 0; i--) {
        int joint = ((const pf_joint_ref *)((char *)items + (size_t)i * size))->index;
        if (joint >= 0 ? chosen[joint] : names.count == 0)
            pf_array_remove(items, count, i, size);
    }
    return status;
}

/* The joint's item, or a new zeroed one but for its name; NULL if memory runs out. */
#define ITEM_OF_JOINT(scene, items, count, name)                                                   \
    item_of_joint(scene, &(items), &(count), sizeof *(items), name)

static void *item_of_joint(pf_scene *scene, void *items_address, int *count, size_t size,
                           const char *name)
{
    char *items;
    memcpy(&items, items_address, sizeof items);
    int index = pf_named_find(items, *count, size, name);
    if (index >= 0)
        return items + (size_t)index * size;
    name = pf_shared_text(scene, name);
    pf_joint_ref *added = name ? pf_scene_append(scene, items_address, count, size) : NULL;
    if (added)
        added->name = name;
    return added;
}

pf_status pf_edit_limit(pf_scene *scene, pf_names joints, pf_wave_channel channel, float min,
                        float max, pf_error *error)
{
    if ((unsigned)channel >= PF_WAVE_CHANNEL_COUNT)
        return pf_fail(error, PF_INVALID, "there is no channel %d", (int)channel);
    for (int i = 0; i < joints.count; i++) {
        if (pf_need_joint(scene, joints.items[i], error) < 0)
            return PF_INVALID;
        int count = scene->limit_count;
        pf_limit *limit = ITEM_OF_JOINT(scene, scene->limits, scene->limit_count, joints.items[i]);
        if (!limit)
            return pf_fail_memory(error);
        if (scene->limit_count > count)
            limit->range = pf_range_open();
        limit->range.min[channel] = min;
        limit->range.max[channel] = max;
        bool is_open = true;
        for (int other = 0; other < PF_WAVE_CHANNEL_COUNT; other++)
            is_open &= limit->range.min[other] == -INFINITY && limit->range.max[other] == INFINITY;
        if (is_open)
            pf_array_remove(scene->limits, &scene->limit_count, (int)(limit - scene->limits),
                            sizeof *limit);
    }
    return pf_scene_prepare(scene, error);
}

pf_status pf_edit_limits_clear(pf_scene *scene, pf_names joints, pf_error *error)
{
    pf_status status = REMOVE_JOINTS(scene, scene->limits, scene->limit_count, joints, error);
    return status == PF_OK ? pf_scene_prepare(scene, error) : status;
}

pf_status pf_edit_follow(pf_scene *scene, pf_names joints, const pf_spring *spring, pf_error *error)
{
    pf_status status =
        spring ? PF_OK
               : REMOVE_JOINTS(scene, scene->followers, scene->follower_count, joints, error);
    for (int i = 0; spring && i < joints.count; i++) {
        if (pf_need_joint(scene, joints.items[i], error) < 0)
            return PF_INVALID;
        pf_follower *follower =
            ITEM_OF_JOINT(scene, scene->followers, scene->follower_count, joints.items[i]);
        if (!follower)
            return pf_fail_memory(error);
        follower->spring = *spring;
    }
    return status == PF_OK ? pf_scene_prepare(scene, error) : status;
}

static pf_status hide(pf_scene *scene, pf_names joints, pf_error *error)
{
    const pf_character *character = scene->character;
    bool *chosen = PF_NEW(scene, bool, character->skeleton.joint_count), found = false;
    pf_status status =
        chosen ? pf_choose_joints(scene, joints, chosen, error) : pf_fail_memory(error);
    for (int i = 0; status == PF_OK && i < character->mesh_count; i++) {
        int joint = character->meshes[i].joint;
        if (chosen[joint] && !pf_scene_append_joint(scene, &scene->hidden_meshes,
                                                    character->skeleton.joints[joint].name))
            return pf_fail_memory(error);
        found |= chosen[joint];
        chosen[joint] = false;
    }
    if (status == PF_OK && !found)
        return pf_fail(error, PF_INVALID, "none of these joints has a mesh of its own");
    return status;
}

pf_status pf_edit_meshes_hide(pf_scene *scene, pf_names joints, bool hidden, pf_error *error)
{
    pf_joint_list *list = &scene->hidden_meshes;
    pf_status status = REMOVE_JOINTS(scene, list->items, list->count, joints, error);
    if (status == PF_OK && hidden)
        status = hide(scene, joints, error);
    return status == PF_OK ? pf_scene_prepare(scene, error) : status;
}

static pf_status choose_feet(pf_scene *scene, pf_names feet, pf_error *error)
{
    const char *names[PF_MAX_FEET];
    if (feet.count == 0 && scene->travel.feet.count > 0)
        return PF_OK;
    if (feet.count == 0) {
        int guessed[PF_MAX_FEET];
        feet = (pf_names){pf_feet_guess(scene->character, guessed), names};
        for (int i = 0; i < feet.count; i++)
            names[i] = scene->character->skeleton.joints[guessed[i]].name;
    }
    if (feet.count == 0)
        return pf_fail(error, PF_INVALID, "no feet were found; name them");
    if (feet.count > PF_MAX_FEET)
        return pf_fail(error, PF_LIMIT, "there is a limit of %d feet", PF_MAX_FEET);
    return pf_set_joint_list(scene, &scene->travel.feet, feet, error);
}

/* A root that was chosen before is kept for as long as every foot hangs from it. */
static pf_status choose_root(pf_scene *scene, const char *name, pf_error *error)
{
    const pf_skeleton *skeleton = &scene->character->skeleton;
    pf_travel *travel = &scene->travel;
    int root = name ? pf_need_joint(scene, name, error) : travel->root.index;
    if (name && root < 0)
        return PF_INVALID;
    int feet[PF_MAX_FEET], count = 0;
    for (int i = 0; i < travel->feet.count; i++) {
        int foot = pf_skeleton_find(skeleton, travel->feet.items[i].name);
        if (foot < 0)
            continue;
        feet[count++] = foot;
        if (root < 0 || pf_skeleton_is_under(skeleton, foot, root))
            continue;
        if (name)
            return pf_fail(error, PF_INVALID, "foot \"%s\" does not hang from \"%s\"",
                           skeleton->joints[foot].name, name);
        root = -1;
    }
    if (root < 0 && count > 0)
        root = pf_root_guess(skeleton, feet, count);
    travel->root.name = root >= 0 ? pf_shared_text(scene, skeleton->joints[root].name) : NULL;
    return root < 0 || travel->root.name ? PF_OK : pf_fail_memory(error);
}

pf_status pf_edit_planting(pf_scene *scene, bool on, pf_names feet, const char *root,
                           pf_error *error)
{
    pf_status status = on || feet.count > 0 ? choose_feet(scene, feet, error) : PF_OK;
    if (status == PF_OK && (on || root))
        status = choose_root(scene, root, error);
    scene->travel.planting = on;
    return status == PF_OK ? pf_scene_prepare(scene, error) : status;
}

pf_status pf_edit_travel_clear(pf_scene *scene, pf_error *error)
{
    scene->travel = (pf_travel){0};
    return pf_scene_prepare(scene, error);
}
