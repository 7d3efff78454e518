/* Choosing how a clip goes from one rig to another. */
#include "author/retarget/retarget.h"

#include "author/curves/sampling.h"
#include "author/edit/expression_keys.h"
#include "author/edit/morph_targets.h"
#include "author/retarget/bake.h"
#include "author/retarget/names.h"
#include "author/retarget/namesakes.h"
#include "author/retarget/restate.h"
#include "author/retarget/rig_search.h"
#include "base/error.h"
#include "runtime/math/transform.h"

#include <stdlib.h>
#include <string.h>

bool pf_humanoid_find_mapped(const pf_character *character, const pf_bone_map *map, bool is_source,
                             pf_humanoid *found)
{
    int given[PF_BONE_COUNT];
    for (int bone = 0; bone < PF_BONE_COUNT; bone++)
        given[bone] = PF_FIND_JOINT;
    for (int i = 0; i < map->count; i++) {
        const char *name = is_source ? map->pairs[i].source : map->pairs[i].joint;
        int bone = map->pairs[i].bone && name ? pf_bone_find(map->pairs[i].bone) : -1;
        int joint = bone < 0 ? -1 : pf_skeleton_find(&character->skeleton, name);
        if (bone < 0 || (joint < 0 && *name))
            continue;
        for (int other = 0; joint >= 0 && other < PF_BONE_COUNT; other++)
            given[other] = given[other] == joint ? PF_FIND_JOINT : given[other];
        given[bone] = joint;
    }
    return pf_humanoid_find(character, given, found);
}

/* True if the limb's bones are namesakes, and so is every joint between them and the hips, or
 * whatever both hang from. */
static bool pairs_off(const pf_retarget *retarget, int limb)
{
    const pf_skeleton *from = &retarget->from.character->skeleton,
                      *to = &retarget->to.character->skeleton;
    const int *sources = retarget->from.humanoid.joints, *joints = retarget->to.humanoid.joints;
    int bone = pf_limb_bone(limb), source = sources[bone + 1], joint = joints[bone + 1];
    int top = pf_common_ancestor(from, source, sources[PF_HIPS]);
    while (source >= 0 && retarget->places[source] == joint && joint >= 0) {
        source = from->joints[source].parent;
        joint = to->joints[joint].parent;
        if (source < 0 || !pf_skeleton_is_under(from, source, top))
            return retarget->places[sources[bone]] == joints[bone];
    }
    return false;
}

static bool pair_bodies(pf_retarget *retarget, const pf_bone_map *map)
{
    pf_quat turns[PF_BONE_COUNT];
    retarget->limbs_pair_off = true;
    for (int bone = 0; bone < PF_BONE_COUNT; bone++)
        turns[bone] = PF_QUAT_IDENTITY;
    for (int i = 0; i < map->count; i++) {
        const pf_bone_pair *pair = &map->pairs[i];
        int bone = pair->bone ? pf_bone_find(pair->bone) : -1;
        if (bone < 0 || pf_vec3_length(pair->turn) == 0 ||
            (pair->joint && pf_skeleton_find(&retarget->to.character->skeleton, pair->joint) < 0))
            continue;
        turns[bone] = pf_quat_from_euler(pf_vec3_scale(pair->turn, PF_DEGREE));
        retarget->limbs_pair_off = false;
    }
    for (int limb = 0; limb < PF_LIMB_COUNT; limb++)
        retarget->limbs_pair_off &= pairs_off(retarget, limb);
    return pf_body_measure(&retarget->from, retarget->source.clip, retarget->arena) &&
           pf_body_measure(&retarget->to, retarget->target.clip, retarget->arena) &&
           pf_transfer_init(&retarget->transfer, &retarget->from, &retarget->to, retarget->places,
                            turns, retarget->arena);
}

pf_retarget *pf_retarget_create(const pf_retarget_rig *source, const pf_retarget_rig *target,
                                const pf_bone_map *map)
{
    pf_retarget *retarget = PF_SHARED(pf_retarget);
    if (!retarget)
        return NULL;
    retarget->source = *source;
    retarget->target = *target;
    retarget->from.character = source->character;
    retarget->to.character = target->character;
    const pf_humanoid *from = &retarget->from.humanoid, *to = &retarget->to.humanoid;
    if (pf_humanoid_find_mapped(source->character, map, true, &retarget->from.humanoid) &&
        pf_humanoid_find_mapped(target->character, map, false, &retarget->to.humanoid))
        retarget->places = pf_joints_pair(source->character, target->character, map,
                                          !from->is_whole && !to->is_whole, retarget->arena);
    retarget->are_humanoid = from->is_whole && to->is_whole;
    if (retarget->places && (!retarget->are_humanoid || pair_bodies(retarget, map)))
        return retarget;
    pf_shared_release(retarget);
    return NULL;
}

/* ---- Morph weights ---- */

/* One target of one of the source's weight tracks. */
typedef struct weight {
    const pf_track *track;
    int target;
} weight;

static weight find_weight(const pf_retarget *retarget, const pf_clip *clip, const char *name)
{
    const pf_joint *joints = retarget->source.character->skeleton.joints;
    pf_plain_name wanted = pf_plain_name_of(name);
    for (const pf_track *track = clip->tracks;
         track && *wanted.text && track < clip->tracks + clip->track_count; track++) {
        if (track->channel != PF_WEIGHTS || track->joint < 0)
            continue;
        for (int i = 0; i < track->width; i++)
            if (!strcmp(pf_plain_name_of(pf_target_name(&joints[track->joint], i)).text,
                        wanted.text))
                return (weight){track, i};
    }
    return (weight){NULL, 0};
}

/* For a mesh that has no namesake in the source: each of its targets from whichever mesh has one of
 * that name. Marks the tracks that it takes from. */
static bool gather_weights(const pf_retarget *retarget, const pf_clip *clip, int joint, bool *used,
                           pf_clip *result)
{
    const pf_skeleton *skeleton = &retarget->target.character->skeleton;
    const pf_joint *owner = &skeleton->joints[joint];
    weight *weights = PF_NEW(result->arena, weight, owner->weight_count);
    pf_time_list times = {0};
    bool whole = weights != NULL;
    int widest = 0;
    for (int i = 0; whole && i < owner->weight_count; i++) {
        weights[i] = find_weight(retarget, clip, pf_target_name(owner, i));
        const pf_track *from = weights[i].track;
        for (int key = 0; whole && from && key < from->key_count; key++)
            whole = PF_PUSH(times, from->times[key]);
        pf_times_sort(&times);
        widest = from ? pf_max_int(widest, from->width) : widest;
    }
    pf_track *track =
        whole && widest ? pf_clip_add_track(result, skeleton, joint, PF_WEIGHTS) : NULL;
    size_t width = (size_t)owner->weight_count, size = (size_t)times.count * width;
    float *values = track ? PF_NEW(result->arena, float, size + (size_t)widest) : NULL;
    for (size_t i = 0; values && i < size; i++) {
        const weight *from = &weights[i % width];
        values[i] = skeleton->rest->weights[(size_t)owner->first_weight + i % width];
        if (!from->track)
            continue;
        pf_track_sample(from->track, &clip->ease, times.items[i / width], values + size);
        values[i] = values[size + (size_t)from->target];
        used[from->track - clip->tracks] = true;
    }
    if (values) {
        track->key_count = times.count;
        track->times = pf_times_from(result->arena, &times, 0);
        track->values = values;
    }
    free(times.items);
    return whole && (!widest || (values && track->times));
}

static bool shares_a_target(const pf_target_map *map)
{
    for (int i = 0; i < map->old_count; i++)
        if (map->places[i] >= 0)
            return true;
    return false;
}

/* Between namesakes, weights follow their targets' names if the two have any in common, and else
 * their order. Sets `taken` unless the track does not fit. */
static bool carry_weights(const pf_retarget *retarget, const pf_track *source, int joint,
                          pf_clip *result, bool *taken)
{
    const pf_character *from = retarget->source.character, *to = retarget->target.character;
    const pf_joint *owner = &to->skeleton.joints[joint];
    bool is_named = owner->weight_names && from->skeleton.joints[source->joint].weight_names;
    const pf_target_map *map =
        is_named ? pf_target_map_create(result->arena, from, source->joint, to, joint) : NULL;
    if (is_named && !map)
        return false;
    is_named = map && shares_a_target(map);
    *taken = is_named || source->width == owner->weight_count;
    if (!*taken)
        return true;
    pf_track *track = pf_clip_append(result, source);
    const char *name = pf_arena_text(result->arena, owner->name);
    if (!track || !name)
        return false;
    track->joint = joint;
    track->joint_name = name;
    return !is_named || pf_target_map_tracks(map, result, name, result->track_count - 1);
}

/* The mesh of that name, even where a bone has the better right to it. */
static int morphed_namesake(const pf_retarget *retarget, const pf_track *track)
{
    const pf_skeleton *skeleton = &retarget->target.character->skeleton;
    int joint = retarget->places[track->joint];
    return joint >= 0 && skeleton->joints[joint].weight_count
               ? joint
               : pf_skeleton_find(skeleton, track->joint_name);
}

bool pf_retarget_morphs(const pf_retarget *retarget, const pf_clip *clip, pf_clip *result)
{
    const pf_skeleton *skeleton = &retarget->target.character->skeleton;
    bool *used = PF_NEW(result->arena, bool, clip->track_count + skeleton->joint_count);
    bool whole = used != NULL, any = false, *morphed = whole ? used + clip->track_count : NULL;
    for (int i = 0; whole && i < clip->track_count; i++) {
        const pf_track *track = &clip->tracks[i];
        if (track->channel != PF_WEIGHTS || track->joint < 0)
            continue;
        int joint = morphed_namesake(retarget, track);
        if (joint >= 0 && !morphed[joint]) {
            whole = carry_weights(retarget, track, joint, result, &used[i]);
            morphed[joint] = used[i];
        }
        any |= !used[i];
    }
    for (int joint = 0; whole && any && joint < skeleton->joint_count; joint++)
        if (!morphed[joint] && skeleton->joints[joint].weight_names)
            whole = gather_weights(retarget, clip, joint, used, result);
    for (int i = 0; whole && i < clip->track_count; i++) {
        pf_track stranger = clip->tracks[i];
        stranger.joint = -1;
        whole = stranger.channel != PF_WEIGHTS || used[i] || pf_clip_append(result, &stranger);
    }
    pf_clip_drop_empty_tracks(result);
    return whole;
}

/* ---- A clip ---- */

/* Where only one rig is humanoid, the other must be a part of the same rig, such as its arms alone.
 * A few names in common would crumple it. */
static pf_status check_kinship(const pf_retarget *retarget, const pf_clip *clip,
                               const pf_likeness *likeness, pf_error *error)
{
    const pf_humanoid *from = &retarget->from.humanoid, *to = &retarget->to.humanoid;
    int moved = 0, placed = 0, bones = 0;
    for (int i = 0; i < clip->track_count; i++)
        moved += clip->tracks[i].joint >= 0 && clip->tracks[i].channel != PF_WEIGHTS;
    if (from->is_whole == to->is_whole || !moved)
        return PF_OK;
    const pf_character *part =
        from->is_whole ? retarget->target.character : retarget->source.character;
    for (int i = 0; i < retarget->source.character->skeleton.joint_count; i++)
        placed += retarget->places[i] >= 0;
    for (int i = 0; i < part->skeleton.joint_count; i++)
        bones += part->skeleton.joints[i].parent >= 0;
    bones -= part->shape_count ? 0 : pf_min_int(part->mesh_count, bones / 2);
    bool is_same_rig = likeness->same_lengths && likeness->misfit < PF_SAME_STANCE;
    bool is_alike = likeness->misfit <= PF_OTHER_STANCE && !from->is_quadruped && !to->is_quadruped;
    if (placed > 0 && 3 * placed >= 2 * bones && (is_same_rig || is_alike))
        return PF_OK;
    return pf_fail(error, PF_INVALID,
                   "%s is a humanoid, but %s %s; pair their joints in a bone map if they do match",
                   from->is_whole ? "the motion's rig" : "the character",
                   from->is_whole ? "the character" : "the motion's rig",
                   pf_humanoid_fault_of(from->is_whole ? to : from).text);
}

/* False for a clip of the face alone, which must not pose the body as the source rests. */
static bool moves_body(const pf_retarget *retarget, const pf_clip *clip)
{
    const pf_skeleton *skeleton = &retarget->source.character->skeleton;
    for (int i = 0; i < clip->track_count; i++)
        for (int bone = 0; clip->tracks[i].channel != PF_WEIGHTS && bone < PF_BONE_COUNT; bone++) {
            int joint = retarget->from.humanoid.joints[bone], moved = clip->tracks[i].joint;
            if (joint >= 0 && moved >= 0 && pf_skeleton_is_under(skeleton, joint, moved))
                return true;
        }
    return false;
}

pf_status pf_retarget_clip(const pf_retarget *retarget, const pf_clip *clip, pf_clip **result,
                           bool *is_unlike, pf_error *error)
{
    const pf_character *from = retarget->source.character, *to = retarget->target.character;
    pf_pairing pairing = {from,
                          to,
                          retarget->source.unit,
                          retarget->target.unit,
                          retarget->places,
                          retarget->are_humanoid ? retarget->from.humanoid.joints[PF_HIPS] : -1};
    pf_likeness likeness;
    if (!pf_clip_restate(clip, &pairing, NULL, &likeness))
        return pf_fail_memory(error);
    pf_status status = check_kinship(retarget, clip, &likeness, error);
    if (status != PF_OK)
        return status;
    bool bakes =
        retarget->are_humanoid && moves_body(retarget, clip) &&
        !(retarget->limbs_pair_off && likeness.same_lengths && likeness.misfit < PF_SAME_STANCE);
    *is_unlike |= !retarget->are_humanoid && likeness.misfit > PF_OTHER_STANCE;
    pf_clip *made = pf_clip_create();
    bool whole = made && pf_arena_hold(made->arena, clip) &&
                 (bakes ? pf_transfer_bake(&retarget->transfer, clip, (pf_bake_style){0}, made)
                        : pf_clip_restate(clip, &pairing, made, &likeness)) &&
                 pf_retarget_morphs(retarget, clip, made) &&
                 pf_clip_add_expressions(made, to, clip, from);
    if (whole) {
        made->fps = clip->fps;
        made->ease = bakes ? (pf_ease){0} : clip->ease;
    }
    return pf_clip_hand_over(made, whole ? PF_OK : pf_fail_memory(error), &to->skeleton, result,
                             error);
}
