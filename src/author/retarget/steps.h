/* Where the feet and the hips of a transferred motion should be, solved over all its frames. */
#ifndef PF_AUTHOR_RETARGET_STEPS_H
#define PF_AUTHOR_RETARGET_STEPS_H

#include "author/retarget/bones.h"
#include "base/arena.h"
#include "runtime/math/transform.h"

/* One leg in one frame, on the stage and at the target's scale. */
typedef struct pf_step {
    pf_vec3 source_ankle, source_toe;
    pf_vec3 hip, ankle, toe;
    float lift;  /* of the source's foot off its floor */
    float sole;  /* the height of the foot's lowest point */
    float reach; /* of the leg, as its knee is turned */

    /* Solved. */
    float plant; /* from 0 in the air to 1 on the floor */
    float speed; /* of the slower end of the source's foot over the ground, in legs a second */
    pf_vec3 correction; /* to the ankle */
} pf_step;

typedef struct pf_step_frame {
    pf_step steps[PF_LEG_COUNT];
    float lowest;  /* of what the hips must be raised to clear */
    pf_vec3 shift; /* of the hips; solved */
} pf_step_frame;

typedef struct pf_steps {
    const double *times; /* NULL for poses that do not follow one another, such as keys */
    int count;
    float leg, floor; /* a length and a height */
    pf_step_frame *frames;
    float *values, *stiffness, *slips, *sweep; /* room for a number a frame */
} pf_steps;

/* Gives room, from `owner`, to steps whose count is set. False if memory runs out. */
bool pf_steps_init(pf_steps *motion, pf_arena *owner);

/* Since the frame before; INFINITY if this does not follow one. */
static inline float pf_steps_seconds_to(const pf_steps *motion, int frame)
{
    return motion->times && frame > 0 ? (float)(motion->times[frame] - motion->times[frame - 1])
                                      : INFINITY;
}

/* `rise` takes the source's floor to the target's. */
void pf_steps_solve(const pf_steps *motion, float rise);

/* Raises `values`, which are heights of at least 0, to a smooth curve that is nowhere below them.
 */
void pf_steps_envelop(const pf_steps *motion);

/* How much further the source's foot has gone than the target's, from one step to another. */
pf_vec3 pf_step_slip(const pf_step *from, const pf_step *to);

#endif
