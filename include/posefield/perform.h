/* The settings that shape a performance. */
#ifndef POSEFIELD_PERFORM_H
#define POSEFIELD_PERFORM_H

#include <posefield/core.h>

/* What is done to a take's raw path, in this order. Zero leaves it as it was recorded. */
typedef struct pf_cleanup {
    double smoothing;  /* seconds; shakes quicker than this are removed, without lag */
    double trim_start; /* seconds cut from the start */
    double trim_end;   /* seconds cut from the end */
    double close_loop; /* seconds over which the end is bent to meet the start smoothly */
    int repeats;       /* times it plays; 0 means once */
    double time_scale; /* 2 takes twice as long; 0 means 1 */
    double shift;      /* seconds later */
} pf_cleanup;

/* A soft edit of a take's path. */
typedef struct pf_nudge {
    double time;    /* seconds, in the raw take */
    double radius;  /* seconds either side over which it fades out */
    pf_vec3 offset; /* in the control's space */
} pf_nudge;

/* About or along a joint's own axes; translation is in its parent's space. */
typedef enum pf_wave_channel {
    PF_ROTATE_X,
    PF_ROTATE_Y,
    PF_ROTATE_Z,
    PF_TRANSLATE_X,
    PF_TRANSLATE_Y,
    PF_TRANSLATE_Z,
    PF_WAVE_CHANNEL_COUNT
} pf_wave_channel;

/* amplitude x sin(speed x theta), where theta runs from 0 to pi in each movement. */
typedef struct pf_wave {
    pf_wave_channel channel;
    float amplitude;   /* degrees or scene units */
    float speed;       /* 1 goes out and back in a movement; 2 swings to both sides */
    double movement;   /* seconds in one movement */
    double start, end; /* seconds; it adds nothing outside them */
    bool mirror;       /* every second movement has the opposite sign */
} pf_wave;

/* How far a joint may go from its rest pose. An open side is infinite. */
typedef struct pf_joint_range {
    float min[PF_WAVE_CHANNEL_COUNT]; /* degrees about X, then Y, then Z; then scene units */
    float max[PF_WAVE_CHANNEL_COUNT];
} pf_joint_range;

/* Follow-through: how a joint trails the motion it is given. */
typedef struct pf_spring {
    float lag;    /* seconds, above 0 and at most 1 */
    float bounce; /* 0 settles without overshoot, and 1 wobbles */
} pf_spring;

#endif
