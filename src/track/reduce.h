/* Key reduction: fewer keys, with a bound on how far any point of the character moves. */
#ifndef PF_TRACK_REDUCE_H
#define PF_TRACK_REDUCE_H

#include "rig/character.h"
#include "track/clip.h"

/* The tolerance for a baked performance, as a share of the character's size. */
#define PF_DEFAULT_TOLERANCE 0.0005

typedef struct pf_reduce_options {
    double tolerance; /* scene units */
    bool shared_rows; /* a joint's translation and rotation keep the same key times */
} pf_reduce_options;

/* The clip must have only straight tracks and no easing, as a baked one does. `reached` is the
 * largest displacement at any of its key times. */
pf_status pf_clip_reduce(const pf_clip *clip, const pf_character *character,
                         const pf_reduce_options *options, pf_clip **reduced, double *reached,
                         pf_error *error);

#endif
