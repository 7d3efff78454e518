/* A field: key poses pinned to points, and the blend between them. */
#ifndef POSEFIELD_FIELD_H
#define POSEFIELD_FIELD_H

#include <posefield/pose.h>

typedef struct pf_field pf_field;

typedef enum pf_kernel {
    PF_KERNEL_LINEAR, /* r: levels off beyond the markers */
    PF_KERNEL_SMOOTH  /* r^1.5: no kink in velocity at a marker */
} pf_kernel;

/* Zero is the default for everything after `poses`. */
typedef struct pf_field_desc {
    int dimensions; /* 2 ignores z; or 3 */
    int key_count;
    int joint_count;
    const pf_vec3 *markers;    /* one per key */
    const pf_transform *poses; /* joint_count per key, key after key */
    int weight_count;          /* morph weights in a pose */
    const float *weights;      /* weight_count per key, key after key */
    pf_kernel kernel;
    bool extrapolate;             /* carry on the keys' trend beyond the markers */
    const char *const *key_names; /* one per key, used only in error messages */
} pf_field_desc;

/* Fits the blend. Markers must be at least a thousandth of the layout's diameter apart; rotations
 * are normalised. The field keeps nothing that `desc` points to. */
PF_API pf_status pf_field_create(const pf_field_desc *desc, pf_field **field, pf_error *error);
PF_API void pf_field_destroy(pf_field *field);

/* Writes the blend at `ball`; on a marker, that is exactly its key. The pose is left as it is if
 * the field has no keys or other counts. Allocates nothing; threads may share a field. */
PF_API void pf_field_sample(const pf_field *field, pf_vec3 ball, pf_pose *pose);

/* Samples one ball into one pose for each of `count` characters. It starts no threads: give each
 * of yours a part of the crowd. */
PF_API void pf_field_sample_crowd(const pf_field *field, int count, const pf_vec3 *balls,
                                  pf_pose *const *poses);

/* Writes each key's share of the blend at `ball`. They sum to 1. */
PF_API void pf_field_weights(const pf_field *field, pf_vec3 ball, float *weights);

#endif
