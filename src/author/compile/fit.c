/* From a control's keys to its blend. */
#include "author/compile/prepare.h"

#include "base/recipe.h"
#include "runtime/kinematics.h"
#include "runtime/math/transform.h"

#include <string.h>

static pf_recipe *recipe_of(const pf_scene *scene, const pf_control *control)
{
    pf_recipe *recipe = pf_recipe_create();
    pf_recipe_add_object(recipe, scene->character);
    pf_record_add_to_recipe(&pf_control_record, control, PF_FIT, recipe);
    return recipe;
}

static void pose_key(const pf_key *key, const pf_skeleton *skeleton, pf_pose *pose)
{
    pf_pose_copy(pose, skeleton->rest);
    pf_key_pose_apply(key->pose, skeleton, pose);
}

static void place_markers(pf_control *control, const pf_skeleton *skeleton, pf_pose *pose)
{
    for (int i = 0; i < control->key_count; i++) {
        pf_key *key = &control->keys[i];
        pose_key(key, skeleton, pose);
        pf_mat4 model = pf_skeleton_model_matrix(skeleton, pose, control->marker_joint.index);
        key->at = pf_transform_inverse_point(control->space, pf_mat4_column(&model, 3));
        if (control->dimensions == 2)
            key->at.z = 0;
    }
}

static void mark_driven(const pf_control *control, const pf_skeleton *skeleton, bool *driven)
{
    for (int i = 0; control->has_joints && i < control->joints.count; i++)
        if (control->joints.items[i].index >= 0)
            driven[control->joints.items[i].index] = true;
    for (int k = 0; !control->has_joints && k < control->key_count; k++) {
        const pf_key_pose *pose = control->keys[k].muted ? NULL : control->keys[k].pose;
        for (int i = 0; pose && i < pose->count; i++) {
            int joint = pf_skeleton_find(skeleton, pose->joints[i].name);
            if (joint >= 0)
                driven[joint] = true;
        }
    }
}

/* Joints that the control does not drive are at rest in every key, which costs the field nothing.
 */
static void flatten(const pf_skeleton *skeleton, const bool *driven, const pf_pose *pose,
                    pf_transform *locals, float *weights)
{
    for (int i = 0; i < skeleton->joint_count; i++) {
        const pf_joint *joint = &skeleton->joints[i];
        const pf_pose *source = driven[i] ? pose : skeleton->rest;
        locals[i] = pf_pose_get(source, i);
        memcpy(&weights[joint->first_weight], &source->weights[joint->first_weight],
               (size_t)joint->weight_count * sizeof *weights);
    }
}

/* `pose` is scratch, and owns the other scratch memory too. */
static pf_status fit_field(const pf_control *control, const pf_skeleton *skeleton, pf_pose *pose,
                           pf_blend *blend, pf_error *error)
{
    size_t room = (size_t)control->key_count, joints = (size_t)skeleton->joint_count,
           morphs = (size_t)skeleton->weight_count;
    pf_vec3 *markers = PF_NEW(pf_arena_of(pose), pf_vec3, room);
    const char **names = PF_NEW(pf_arena_of(pose), const char *, room);
    pf_transform *locals = PF_NEW(pf_arena_of(pose), pf_transform, room * joints);
    float *weights = PF_NEW(pf_arena_of(pose), float, room *morphs);
    if (!markers || !names || !locals || !weights)
        return pf_fail_memory(error);
    for (int i = 0; i < control->key_count; i++) {
        if (control->keys[i].muted)
            continue;
        size_t slot = (size_t)blend->key_count++;
        markers[slot] = control->keys[i].at;
        names[slot] = control->keys[i].name;
        pose_key(&control->keys[i], skeleton, pose);
        flatten(skeleton, blend->driven, pose, &locals[slot * joints], &weights[slot * morphs]);
    }
    pf_field_desc desc = {.dimensions = control->dimensions,
                          .key_count = blend->key_count,
                          .joint_count = skeleton->joint_count,
                          .markers = markers,
                          .poses = locals,
                          .weight_count = skeleton->weight_count,
                          .weights = weights,
                          .kernel = (pf_kernel)control->kernel,
                          .extrapolate = control->extrapolate,
                          .key_names = names};
    pf_status status = pf_field_create(&desc, &blend->field, error);
    return status != PF_OK || pf_arena_adopt(pf_arena_of(blend), blend->field)
               ? status
               : pf_fail_memory(error);
}

static pf_status refit(pf_scene *scene, pf_control *control, const pf_recipe *recipe,
                       pf_error *error)
{
    const pf_skeleton *skeleton = &scene->character->skeleton;
    pf_blend *blend = pf_shared_create(sizeof *blend);
    if (!blend || !pf_arena_adopt(scene->arena, blend) ||
        !pf_arena_hold(pf_arena_of(blend), recipe))
        return pf_fail_memory(error);
    bool *driven = PF_NEW(pf_arena_of(blend), bool, skeleton->joint_count);
    if (!driven)
        return pf_fail_memory(error);
    mark_driven(control, skeleton, driven);
    *blend = (pf_blend){.driven = driven, .recipe = recipe};
    pf_pose *pose = pf_pose_create(skeleton->joint_count, skeleton->weight_count);
    pf_status status =
        pose ? fit_field(control, skeleton, pose, blend, error) : pf_fail_memory(error);
    pf_pose_destroy(pose);
    if (status == PF_OK)
        control->blend = blend;
    return status;
}

static pf_status fit_if_changed(pf_scene *scene, pf_control *control, pf_error *error)
{
    pf_recipe *recipe = recipe_of(scene, control);
    bool current = control->blend && pf_recipe_same(recipe, control->blend->recipe);
    pf_status status = current ? PF_OK : refit(scene, control, recipe, error);
    pf_shared_release(recipe);
    return status;
}

/* Markers at a joint depend on the character, which may have changed so that they cannot be fitted.
 * The control is then switched off, and shown with its markers as they were, or else in a row. An
 * edit that brings this about in a control that worked is refused instead. */
static pf_status fit_at_joint(pf_scene *scene, pf_control *control, pf_pose *pose, pf_error *error)
{
    bool may_be_off = control->fault || !control->blend;
    size_t count = (size_t)control->key_count;
    const pf_key *before = pf_arena_copy(pf_arena_of(pose), control->keys, count, sizeof *before);
    if (!before)
        return pf_fail_memory(error);
    pf_error cause;
    control->fault = NULL;
    place_markers(control, &scene->character->skeleton, pose);
    pf_status status = fit_if_changed(scene, control, &cause);
    if (status != PF_INVALID || !may_be_off)
        return status == PF_OK ? PF_OK : pf_fail(error, status, "%s", cause.message);
    /* Without its advice to move a marker, which these do not allow. */
    control->fault = pf_arena_span(scene->arena, cause.message, strcspn(cause.message, ";"));
    memcpy(control->keys, before, count * sizeof *before);
    status = control->fault ? fit_if_changed(scene, control, error) : pf_fail_memory(error);
    for (int i = 0; status == PF_INVALID && i < control->key_count; i++)
        control->keys[i].at = (pf_vec3){(float)i, 0, 0};
    return status == PF_INVALID ? fit_if_changed(scene, control, error) : status;
}

pf_status pf_control_fit(pf_scene *scene, pf_control *control, pf_error *error)
{
    if (control->marker_joint.index < 0) {
        control->fault = NULL;
        return fit_if_changed(scene, control, error);
    }
    const pf_skeleton *skeleton = &scene->character->skeleton;
    pf_pose *pose = pf_pose_create(skeleton->joint_count, skeleton->weight_count);
    pf_status status = pose ? fit_at_joint(scene, control, pose, error) : pf_fail_memory(error);
    pf_pose_destroy(pose);
    return status;
}

void pf_control_weights(const pf_control *control, pf_vec3 ball, float *weights)
{
    int fitted = control->blend->key_count;
    pf_field_weights(control->blend->field, ball, weights);
    for (int key = control->key_count - 1; key >= 0; key--)
        weights[key] = control->keys[key].muted ? 0 : weights[--fitted];
}
