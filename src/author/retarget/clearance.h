/* Keeping what is not stood on out of the floor: heads, hands, what they hold, and what dangles. */
#ifndef PF_AUTHOR_RETARGET_CLEARANCE_H
#define PF_AUTHOR_RETARGET_CLEARANCE_H

#include "author/retarget/flesh.h"

/* How far an arm has given way. */
typedef struct pf_arm_yield {
    pf_quat shoulder; /* on the stage */
    float elbow;
} pf_arm_yield;

/* Each part gives way from where it had at the last frame, so that it drags along the floor and
 * never flips to the other side. */
typedef struct pf_clearance {
    const pf_transfer *transfer;
    const pf_flesh *flesh;
    pf_quat *swings; /* of each part */
    pf_arm_yield arms[2];
} pf_clearance;

/* False if memory runs out. */
bool pf_clearance_init(pf_clearance *clearance, const pf_transfer *transfer, const pf_flesh *flesh,
                       pf_arena *owner);

/* The rest work on the transfer's frames, and keep them in step with the pose. */

/* The height of the lowest point that the body must be raised to clear. */
float pf_clearance_needed(const pf_clearance *clearance);

/* For the frame `seconds` after the last, which may be INFINITY. Returns the height of the lowest
 * point of the whole body, or the floor's if that is lower. */
float pf_clearance_drag(pf_clearance *clearance, float seconds, pf_pose *pose);

/* The same for a pose between two that are clear. Sets `swung` if it moves what was under `limit`.
 */
float pf_clearance_swing(const pf_clearance *clearance, float limit, pf_pose *pose, bool *swung);

#endif
