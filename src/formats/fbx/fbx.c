#include "formats/fbx/fbx.h"

const char *const pf_fbx_part_names[PF_FBX_PART_COUNT] = {
    "Lcl Translation", "Lcl Rotation",         "Lcl Scaling",       "PreRotation",
    "PostRotation",    "RotationOffset",       "RotationPivot",     "ScalingOffset",
    "ScalingPivot",    "GeometricTranslation", "GeometricRotation", "GeometricScaling"};

const int pf_fbx_xyz[3] = {0, 1, 2};

pf_quat pf_fbx_euler(const double degrees[3], const int order[3])
{
    pf_quat rotation = PF_QUAT_IDENTITY;
    for (int i = 0; i < 3; i++) {
        double half = degrees[order[i]] * (PF_PI_DOUBLE / 360);
        if (half == 0)
            continue;
        float turn[4] = {0, 0, 0, (float)cos(half)};
        turn[order[i]] = (float)sin(half);
        rotation = pf_quat_mul(pf_quat_load(turn), rotation);
    }
    return rotation;
}

void pf_fbx_orientation(const pf_fbx_transform *node, pf_quat *pre, pf_quat *post)
{
    *pre = *post = PF_QUAT_IDENTITY;
    if (!node->is_oriented)
        return;
    *pre = pf_fbx_euler(node->parts[PF_FBX_PRE_ROTATION], pf_fbx_xyz);
    *post = pf_quat_inverse(pf_fbx_euler(node->parts[PF_FBX_POST_ROTATION], pf_fbx_xyz));
}

static pf_quat node_rotation(const pf_fbx_transform *node)
{
    pf_quat pre, post, own = pf_fbx_euler(node->parts[PF_FBX_ROTATION], node->order);
    pf_fbx_orientation(node, &pre, &post);
    return pf_quat_normalize(pf_quat_mul(pf_quat_mul(pre, own), post));
}

static pf_vec3 vector_of(const double parts[3])
{
    return (pf_vec3){(float)parts[0], (float)parts[1], (float)parts[2]};
}

void pf_fbx_origin(const pf_fbx_transform *node, double origin[3])
{
    const double(*parts)[3] = node->parts;
    double arm[3]; /* from the rotation pivot to the origin, once scaled */
    for (int i = 0; i < 3; i++)
        arm[i] = parts[PF_FBX_SCALING_OFFSET][i] - parts[PF_FBX_ROTATION_PIVOT][i] +
                 parts[PF_FBX_SCALING_PIVOT][i] * (1 - parts[PF_FBX_SCALING][i]);
    pf_vec3 turned = vector_of(arm);
    if (arm[0] != 0 || arm[1] != 0 || arm[2] != 0)
        turned = pf_quat_rotate(node_rotation(node), turned);
    for (int i = 0; i < 3; i++)
        origin[i] = parts[PF_FBX_TRANSLATION][i] + parts[PF_FBX_ROTATION_OFFSET][i] +
                    parts[PF_FBX_ROTATION_PIVOT][i] + pf_vec3_get(turned, i);
}

pf_mat4 pf_fbx_geometric_matrix(const pf_fbx_transform *node)
{
    return pf_transform_to_mat4(
        (pf_transform){vector_of(node->parts[PF_FBX_GEOMETRIC_TRANSLATION]),
                       pf_fbx_euler(node->parts[PF_FBX_GEOMETRIC_ROTATION], pf_fbx_xyz),
                       vector_of(node->parts[PF_FBX_GEOMETRIC_SCALING])});
}

/* The bare mesh counts as one more shape, at 0, numbered -1. */
static double stop_at(const pf_fbx_morph *morph, int shape)
{
    return shape < 0 ? 0 : morph->full_percents[shape];
}

/* The nearest shape strictly on one `side`, 1 or -1, of a percentage; or `none`. */
static int stop_beyond(const pf_fbx_morph *morph, double percent, int side, int none)
{
    int found = none;
    double least = INFINITY;
    for (int shape = -1; shape < morph->shape_count; shape++) {
        double distance = (stop_at(morph, shape) - percent) * side;
        if (distance > 0 && distance < least) {
            least = distance;
            found = shape;
        }
    }
    return found;
}

/* The mesh goes straight from one shape to the next, and on past the outermost. */
void pf_fbx_morph_weights(const pf_fbx_morph *morph, double percent, float *weights)
{
    enum {
        NONE = -2
    };
    for (int shape = 0; shape < morph->shape_count; shape++)
        weights[shape] = 0;
    int high = stop_beyond(morph, percent, 1, NONE);
    if (high == NONE)
        high = stop_beyond(morph, nextafter(percent, INFINITY), -1, -1);
    int low = stop_beyond(morph, stop_at(morph, high), -1, NONE);
    if (low == NONE)
        low = stop_beyond(morph, stop_at(morph, high), 1, NONE);
    if (low == NONE)
        return;
    double share = (percent - stop_at(morph, low)) / (stop_at(morph, high) - stop_at(morph, low));
    if (low >= 0)
        weights[low] = (float)(1 - share);
    if (high >= 0)
        weights[high] = (float)share;
}

void pf_fbx_joint_channel(const pf_fbx_joint *joints, int joint, const pf_fbx_transform *node,
                          pf_fbx_scaling *scaling_of, void *context, pf_fbx_part channel,
                          float *value)
{
    if (channel == PF_FBX_ROTATION) {
        pf_quat_store(node_rotation(node), value);
        return;
    }
    int parent = joints[joint].unscaled;
    double parents[3] = {1, 1, 1}, carried[3] = {1, 1, 1}, origin[3] = {0};
    if (parent >= 0)
        scaling_of(context, parent, parents);
    for (int above = parent; above >= 0 && (above = joints[above].carried) >= 0;) {
        double scaling[3];
        scaling_of(context, above, scaling);
        for (int i = 0; i < 3; i++)
            carried[i] *= scaling[i];
    }
    if (channel == PF_FBX_TRANSLATION)
        pf_fbx_origin(node, origin);
    for (int i = 0; i < 3; i++) {
        double undone = parents[i] * carried[i];
        double kept = node->inheritance == PF_FBX_SCALE_BY_AXIS ? undone : carried[i];
        if (channel == PF_FBX_TRANSLATION)
            value[i] = (float)(origin[i] * undone);
        else if (joints[joint].object >= 0)
            value[i] = (float)(node->parts[PF_FBX_SCALING][i] * kept);
        else
            value[i] = undone != 0 ? (float)(1 / undone) : 0;
    }
}
