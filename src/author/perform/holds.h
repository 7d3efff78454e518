/* Holds: finding the times for which a foot stands still, and keeping it still for them. */
#ifndef PF_AUTHOR_PERFORM_HOLDS_H
#define PF_AUTHOR_PERFORM_HOLDS_H

#include "author/perform/planting.h"
#include "base/array.h"

/* By foot, and then by time. */
typedef PF_ARRAY(pf_hold) pf_hold_list;

/* These feet, with their toes. */
pf_gait pf_gait_of(const pf_character *character, const int *ankles, int count);

/* One foot, frame by frame, in the upright world. */
typedef struct pf_foot_trace {
    pf_vec3 *toes;
    bool *held;
} pf_foot_trace;

typedef struct pf_footprints {
    int frame_count, foot_count;
    const double *times; /* increasing */
    bool *cuts;          /* for each frame, whether the motion may have jumped to it */
    float size;          /* the character's */
    pf_foot_trace feet[PF_MAX_FEET];
} pf_footprints;

/* Gives room, from `owner`, to footprints whose counts are set. False if memory runs out. */
bool pf_footprints_init(pf_footprints *prints, pf_arena *owner);
void pf_footprints_record(pf_footprints *prints, int frame, const pf_gait *gait,
                          const pf_ground *ground, const pf_pose *pose);

/* Smooths the toes' traces, and sets `held` wherever a foot is down and all but still. A caller
 * that keeps their creep (runtime/travel.h) gets longer holds. False if memory runs out. */
bool pf_footprints_find_holds(pf_footprints *prints, bool may_creep);

/* Appends the runs of `held`, with `foot` counting the feet. False if memory runs out. */
bool pf_footprints_list_holds(const pf_footprints *prints, pf_hold_list *holds);

/* Keeps a change for each frame where the foot is `held`, and fades it away on either side. */
void pf_footprints_fade(const pf_footprints *prints, int foot, pf_vec3 *changes);

/* Replaces a toe's trace by the shifts, so faded, that keep it still. False if memory runs out. */
bool pf_footprints_pin(pf_footprints *prints, int foot);

/* The value that has `share` of the others below it. Sorts them. */
float pf_quantile(float *values, int count, float share);

#endif
