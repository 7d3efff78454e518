#include "formats/refit.h"

#include "base/error.h"
#include "math/transform.h"
#include "rig/kinematics.h"

#include <string.h>

/* Bones within this factor in length are taken for another build of body, not another unit. */
#define SAME_UNIT_FACTOR 2.0f

/* One of the two files. */
typedef struct rig {
    const pf_character *character;
    pf_mat4 *rest; /* for each joint, in the file's world */
    bool *moved;   /* for each joint */
    float unit;
} rig;

static bool measure_rig(void *scratch, const pf_scene *scene, const pf_clip *clip, rig *measured)
{
    const pf_skeleton *skeleton = &scene->character->skeleton;
    *measured = (rig){scene->character, PF_NEW(scratch, pf_mat4, skeleton->joint_count),
                      PF_NEW(scratch, bool, skeleton->joint_count), (float)pf_scene_unit(scene)};
    if (!measured->rest || !measured->moved)
        return false;
    pf_skeleton_model_matrices(skeleton, skeleton->rest, measured->rest);
    for (int i = 0; i < clip->track_count; i++)
        if (clip->tracks[i].joint >= 0)
            measured->moved[clip->tracks[i].joint] = true;
    return true;
}

static int parent_of(const rig *side, int joint)
{
    return side->character->skeleton.joints[joint].parent;
}

/* True if the parents are one joint of the rig, and not just each file's wrapper round it. */
static bool have_same_parent(const rig *from, int source, const rig *to, int target)
{
    source = parent_of(from, source);
    target = parent_of(to, target);
    return source >= 0 && target >= 0 && (from->moved[source] || parent_of(from, source) >= 0) &&
           strcmp(pf_name_without_namespace(from->character->skeleton.joints[source].name),
                  pf_name_without_namespace(to->character->skeleton.joints[target].name)) == 0;
}

static float bone_length(const rig *side, int joint)
{
    return pf_vec3_distance(pf_mat4_column(&side->rest[joint], 3),
                            pf_mat4_column(&side->rest[parent_of(side, joint)], 3));
}

/* Where a file does not state its unit, the bones that both have show it. */
static void settle_units(rig *from, const pf_clip *clip, rig *to, const pf_clip *bound)
{
    if (from->unit > 0 && to->unit > 0)
        return;
    float source_length = 0, target_length = 0;
    for (int i = 0; i < clip->track_count; i++) {
        int source = clip->tracks[i].joint, target = bound->tracks[i].joint;
        if (source >= 0 && target >= 0 && have_same_parent(from, source, to, target)) {
            source_length += bone_length(from, source);
            target_length += bone_length(to, target);
        }
    }
    float ratio = source_length > 0 && target_length > 0 ? target_length / source_length : 1;
    from->unit = ratio > SAME_UNIT_FACTOR || ratio < 1 / SAME_UNIT_FACTOR ? ratio : 1;
    to->unit = 1;
}

/* From the space that a joint moves in to an upright world that both files share. */
static pf_mat4 parent_space(const rig *side, int joint)
{
    pf_mat4 upright = pf_transform_to_mat4(
        (pf_transform){{0, 0, 0}, side->character->to_y_up, {side->unit, side->unit, side->unit}});
    int parent = parent_of(side, joint);
    return parent < 0 ? upright : pf_mat4_mul(&upright, &side->rest[parent]);
}

static pf_transform change_of_space(const rig *from, int source, const rig *to, int target)
{
    pf_mat4 out = parent_space(from, source), in = parent_space(to, target);
    if (pf_transform_equal(pf_mat4_to_transform(&out), pf_mat4_to_transform(&in)))
        return PF_TRANSFORM_IDENTITY;
    if (have_same_parent(from, source, to, target)) {
        float ratio = cbrtf(fabsf(pf_mat4_determinant(&out) / pf_mat4_determinant(&in)));
        ratio = isfinite(ratio) ? ratio : 1;
        return (pf_transform){{0, 0, 0}, PF_QUAT_IDENTITY, {ratio, ratio, ratio}};
    }
    in = pf_mat4_inverse(&in);
    pf_mat4 across = pf_mat4_mul(&in, &out);
    return pf_mat4_to_transform(&across);
}

static const float *change_values(pf_clip *clip, const pf_track *track, const float *values,
                                  int count, pf_transform change)
{
    float *changed = PF_NEW(clip, float, (size_t)count *(size_t)track->width);
    for (int i = 0; changed && i < count * track->width; i += track->width)
        if (track->channel == PF_ROTATION)
            pf_quat_store(pf_quat_mul(change.rotation, pf_quat_load(values + i)), changed + i);
        else
            pf_vec3_store(pf_transform_point(change, pf_vec3_load(values + i)), changed + i);
    return changed;
}

static bool change_track(pf_clip *clip, pf_track *track, pf_transform change)
{
    if (track->channel > PF_ROTATION || pf_transform_equal(change, PF_TRANSFORM_IDENTITY))
        return true;
    track->values = change_values(clip, track, track->values, track->key_count, change);
    if (!track->tangents)
        return track->values != NULL;
    change.translation = (pf_vec3){0, 0, 0};
    track->tangents = change_values(clip, track, track->tangents, 2 * track->key_count, change);
    return track->values && track->tangents;
}

static bool change_tracks(void *scratch, const pf_clip *clip, const pf_scene *source_scene,
                          const pf_scene *target_scene, pf_clip *bound)
{
    rig from, to;
    if (!measure_rig(scratch, source_scene, clip, &from) ||
        !measure_rig(scratch, target_scene, bound, &to))
        return false;
    settle_units(&from, clip, &to, bound);
    for (int i = 0; i < clip->track_count; i++) {
        int source = clip->tracks[i].joint, target = bound->tracks[i].joint;
        if (source >= 0 && target >= 0 &&
            !change_track(bound, &bound->tracks[i], change_of_space(&from, source, &to, target)))
            return false;
    }
    return true;
}

pf_status pf_clip_refit(const pf_clip *clip, const pf_scene *from, const pf_scene *to,
                        pf_clip **refitted, pf_error *error)
{
    const pf_skeleton *skeleton = &to->character->skeleton;
    pf_clip *bound;
    pf_status status = pf_clip_bind(clip, skeleton, &bound, error);
    if (status != PF_OK)
        return status;
    pf_clip *changed = pf_clip_derive(bound);
    void *scratch = pf_shared_create(0);
    bool done = changed && scratch && change_tracks(scratch, clip, from, to, changed);
    pf_shared_release(scratch);
    pf_shared_release(bound);
    return pf_clip_hand_over(changed, done ? PF_OK : pf_fail_memory(error), skeleton, refitted,
                             error);
}
