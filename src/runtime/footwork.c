#include "runtime/footwork.h"

typedef struct foot_change {
    pf_vec3 parts[PF_FOOT_PARTS];
} foot_change;

static pf_vec3 find_toe(const pf_skeleton *skeleton, const pf_pose *pose, int toe,
                        const pf_reach *reach)
{
    int foot = reach->limb->foot;
    if (toe == foot)
        return reach->foot.translation;
    if (!pf_joint_is_even(skeleton, pose, foot))
        return pf_joint_frame(skeleton, pose, toe).translation;
    return pf_transform_point(reach->foot,
                              pf_joint_frame_under(skeleton, pose, toe, foot).translation);
}

static void aim(const pf_skeleton *skeleton, pf_pose *pose, int toe, const foot_change *change,
                pf_reach *reach)
{
    pf_vec3 pivot = find_toe(skeleton, pose, toe, reach);
    pf_quat turn = pf_quat_exp(change->parts[PF_FOOT_ROLL]);
    pf_vec3 heel = pf_quat_rotate(turn, pf_vec3_sub(reach->foot.translation, pivot));
    reach->foot.translation = pf_vec3_add(pf_vec3_add(pivot, change->parts[PF_TOE_SHIFT]), heel);
    reach->foot.rotation = pf_quat_mul(turn, reach->foot.rotation);
    reach->share = 1;
    if (toe != reach->limb->foot)
        pf_pose_set_rotation(
            pose, toe,
            pf_quat_mul(pf_quat_exp(change->parts[PF_TOE_CURL]), pf_pose_rotation(pose, toe)));
}

/* Makes one change for each of the gait's feet, by whichever of the limbs leads to it. Returns
 * whether there was anything to do. */
static bool change_feet(const pf_gait *gait, const pf_ground *ground, pf_reach *reaches,
                        int limb_count, const foot_change *changes, pf_pose *pose)
{
    const pf_vec3 none = {0, 0, 0};
    bool is_needed = false;
    for (int i = 0; i < gait->foot_count; i++)
        for (int part = 0; part < PF_FOOT_PARTS; part++)
            is_needed |= !pf_vec3_equal(changes[i].parts[part], none);
    if (!is_needed)
        return false;
    pf_limbs_measure_again(ground, reaches, limb_count, pose);
    for (int limb = 0; limb < limb_count; limb++)
        for (int i = 0; i < gait->foot_count; i++)
            if (reaches[limb].share == 0 &&
                pf_skeleton_is_under(ground->skeleton, gait->feet[i].toe, reaches[limb].limb->foot))
                aim(ground->skeleton, pose, gait->feet[i].toe, &changes[i], &reaches[limb]);
    pf_limbs_solve(ground, reaches, limb_count, NULL, pose);
    return true;
}

bool pf_footwork_apply(const pf_puppet *puppet, pf_reach *reaches, double time, pf_pose *pose)
{
    const pf_puppet_travel *travel = &puppet->travel;
    if (travel->sway)
        pf_ground_sway(&puppet->ground, travel->root, pf_path_sample(travel->sway, time), pose);
    foot_change changes[PF_MAX_FEET];
    for (int i = 0; i < travel->gait.foot_count; i++)
        for (int part = 0; part < PF_FOOT_PARTS; part++)
            changes[i].parts[part] = pf_path_sample_or_zero(travel->changes[i][part], time);
    return change_feet(&travel->gait, &puppet->ground, reaches, puppet->limb_count, changes, pose);
}
