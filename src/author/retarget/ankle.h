/* Turning a foot that is too big to tilt as the source's does. */
#ifndef PF_AUTHOR_RETARGET_ANKLE_H
#define PF_AUTHOR_RETARGET_ANKLE_H

#include "author/retarget/flesh.h"

/* From an ankle to its toe, when the foot is flat. */
typedef struct pf_foot_shape {
    float height, length;
} pf_foot_shape;

typedef struct pf_ankle {
    const pf_transfer *transfer;
    int shin, foot, toes;      /* the last two may be -1 */
    pf_foot_shape source, own; /* at the target's scale */
    float ball, tip;           /* how far ahead of the ankle the sole bends, and ends */
    bool lies;                 /* on its instep, at the last frame */
    float pointing;            /* follows that, from 0 to 1 */
    pf_vec3 left;              /* of the source's foot, at the last frame */
    float lag;                 /* behind that, about the vertical */
} pf_ankle;

/* Where the source's foot is in one frame, at the target's scale. */
typedef struct pf_footfall {
    float rise;    /* of its ankle, from where that stands */
    float lift;    /* of its lower end, off the floor */
    float lead;    /* of that over the other foot's */
    float seconds; /* since the last frame; INFINITY if there is none */
} pf_footfall;

pf_ankle pf_ankle_of(const pf_transfer *transfer, const pf_flesh *flesh, int leg);

/* Turns the foot and its toes, in the pose and in the transfer's frames. */
void pf_ankle_turn(pf_ankle *ankle, pf_footfall fall, pf_pose *pose);

#endif
