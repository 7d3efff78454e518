#include "rig/layer.h"

#include "math/transform.h"

static float ratio(float value, float rest)
{
    return rest != 0 ? value / rest : 1;
}

static pf_transform add_difference(pf_transform under, pf_transform over, pf_transform rest,
                                   float weight)
{
    pf_transform change = {pf_vec3_sub(over.translation, rest.translation),
                           pf_quat_mul(pf_quat_inverse(rest.rotation), over.rotation),
                           {ratio(over.scale.x, rest.scale.x), ratio(over.scale.y, rest.scale.y),
                            ratio(over.scale.z, rest.scale.z)}};
    if (weight < 1)
        change = pf_transform_mix(PF_TRANSFORM_IDENTITY, change, weight);
    return (pf_transform){pf_vec3_add(under.translation, change.translation),
                          pf_quat_mul(under.rotation, change.rotation),
                          pf_vec3_mul(under.scale, change.scale)};
}

static pf_transform layered_joint(const pf_layer *layer, const pf_joint *joint, pf_transform under,
                                  pf_transform over)
{
    if (layer->additive)
        return add_difference(under, over, joint->rest, layer->weight);
    return layer->weight < 1 ? pf_transform_mix(under, over, layer->weight) : over;
}

void pf_layer_apply(const pf_layer *layer, const pf_skeleton *skeleton, pf_pose *pose)
{
    const pf_pose *reference = layer->additive ? skeleton->rest : pose;
    for (int i = 0; i < skeleton->joint_count; i++) {
        if (!layer->driven[i])
            continue;
        const pf_joint *joint = &skeleton->joints[i];
        pf_pose_set(pose, i,
                    layered_joint(layer, joint, pf_pose_get(pose, i), pf_pose_get(layer->pose, i)));
        for (int w = joint->first_weight; w < joint->first_weight + joint->weight_count; w++)
            pose->weights[w] += layer->weight * (layer->pose->weights[w] - reference->weights[w]);
    }
}
