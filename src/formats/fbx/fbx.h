/* What a character keeps of the FBX file that it came from, and FBX's transform of a node. */
#ifndef PF_FORMATS_FBX_FBX_H
#define PF_FORMATS_FBX_FBX_H

#include "base/lines.h"
#include "runtime/math/transform.h"

#include <stdint.h>

/* A node's matrix is
 *
 *     Translation RotationOffset RotationPivot PreRotation Rotation PostRotation' RotationPivot'
 *     ScalingOffset ScalingPivot Scaling ScalingPivot'
 *
 * where ' is the inverse. Any part may be animated. The geometric ones then move the node's meshes,
 * but not its children. */
typedef enum pf_fbx_part {
    PF_FBX_TRANSLATION, /* these three match pf_channel */
    PF_FBX_ROTATION,
    PF_FBX_SCALING,
    PF_FBX_PRE_ROTATION,
    PF_FBX_POST_ROTATION,
    PF_FBX_ROTATION_OFFSET,
    PF_FBX_ROTATION_PIVOT,
    PF_FBX_SCALING_OFFSET,
    PF_FBX_SCALING_PIVOT,
    PF_FBX_GEOMETRIC_TRANSLATION,
    PF_FBX_GEOMETRIC_ROTATION,
    PF_FBX_GEOMETRIC_SCALING,
    PF_FBX_PART_COUNT
} pf_fbx_part;

/* Their properties, such as "Lcl Translation". */
extern const char *const pf_fbx_part_names[PF_FBX_PART_COUNT];

/* The values of InheritType. */
typedef enum pf_fbx_inheritance {
    PF_FBX_SCALE_BY_AXIS, /* RrSs: the parent's X scale stretches the child's own X, and so on */
    PF_FBX_SCALE_AS_MATRIX,
    PF_FBX_SCALE_IGNORED /* Rrs, which is Maya's segment scale compensation */
} pf_fbx_inheritance;

typedef struct pf_fbx_transform {
    double parts[PF_FBX_PART_COUNT][3]; /* angles are degrees about X, Y and Z */
    int order[3];                       /* of Rotation's axes, first applied first */
    bool
        is_oriented; /* RotationActive; without it the order is XYZ, with no pre or post rotation */
    pf_fbx_inheritance inheritance;
} pf_fbx_transform;

extern const int pf_fbx_xyz[3];

pf_quat pf_fbx_euler(const double degrees[3], const int order[3]);

/* The node's rotation is pre * Rotation * post. */
void pf_fbx_orientation(const pf_fbx_transform *node, pf_quat *pre, pf_quat *post);

/* Where the node's origin is in its parent: Translation, plus what the pivots add. */
void pf_fbx_origin(const pf_fbx_transform *node, double origin[3]);

pf_mat4 pf_fbx_geometric_matrix(const pf_fbx_transform *node);

/* A blend shape channel. Each of its shapes is a morph weight of the joint. */
typedef struct pf_fbx_morph {
    int object;           /* that is keyed, counted among the children of Objects */
    const char *property; /* DeformPercent or, in version 6, the shape's name as the file has it */
    double percent;       /* at rest */
    int first_weight, shape_count;
    const double *full_percents; /* at which each shape is reached */
} pf_fbx_morph;

/* Writes the weight of each shape. */
void pf_fbx_morph_weights(const pf_fbx_morph *morph, double percent, float *weights);

/* Joints inherit scale as matrices do. Where a node would then differ, an added joint above it
 * undoes the parent's scale. With S for a node's Scaling, and C for the product of S over
 * `carried`, its `carried` and so on from the parent:
 *
 *     the added joint's scale  = 1 / (S of the parent * C)
 *     the node's translation   = its origin * S of the parent * C
 *     the node's scale         = its S * C, times S of the parent if it inherits by axis */
typedef struct pf_fbx_joint {
    int object; /* its Model, counted among the children of Objects; -1 for an added joint */
    pf_fbx_transform node;
    int unscaled; /* for such a pair, the parent whose scale is undone; otherwise -1 */
    int carried;  /* the nearest unevenly scaled joint whose scale it inherits by axis, or -1 */
    int morph_count;
    const pf_fbx_morph *morphs;
} pf_fbx_joint;

/* Gives the Scaling of a joint's node. */
typedef void pf_fbx_scaling(void *context, int joint, double scaling[3]);

/* One channel of the joint's own transform, when its node is as `node`. */
void pf_fbx_joint_channel(const pf_fbx_joint *joints, int joint, const pf_fbx_transform *node,
                          pf_fbx_scaling *scaling_of, void *context, pf_fbx_part channel,
                          float *value);

typedef struct pf_fbx_source {
    pf_span bytes;              /* the whole file, followed by a NUL, for pf_fbx_parse */
    const pf_fbx_joint *joints; /* one for each of the character's */
    int clip_count;
    const char *const *clip_names; /* in the scene, of the takes that became clips */
} pf_fbx_source;

#endif
