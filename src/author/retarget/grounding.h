/* Standing transferred poses on the floor: planted feet keep still, and nothing sinks.
 *
 * Every frame is noted, then all are solved together, and then each is mended. Last, each is raised
 * by whatever mending could not keep out of the floor. */
#ifndef PF_AUTHOR_RETARGET_GROUNDING_H
#define PF_AUTHOR_RETARGET_GROUNDING_H

#include "author/retarget/transfer.h"

typedef struct pf_grounding pf_grounding;

/* For the source's clip at `times`. With `is_poses` they do not follow one another, as keys do not.
 * In `owner`, or NULL. */
pf_grounding *pf_grounding_create(const pf_transfer *transfer, const pf_clip *clip,
                                  const double *times, int count, bool is_poses, pf_arena *owner);

/* True for a joint that mending may turn even if nothing drives it, as the root of a cape. */
bool pf_grounding_swings(const pf_grounding *grounding, int joint);

/* Each frame in turn, after pf_transfer_pose has given it. May turn the feet. */
void pf_grounding_note(pf_grounding *grounding, int frame, pf_pose *pose);

void pf_grounding_solve(pf_grounding *grounding);

/* Each frame in turn. `pose` is what noting left. */
void pf_grounding_mend(pf_grounding *grounding, int frame, pf_pose *pose);

/* Any frame, once all are mended. `pose` is what mending left. */
void pf_grounding_raise(pf_grounding *grounding, int frame, pf_pose *pose);

/* A part of the span that leads to a frame. */
typedef struct pf_span {
    int frame;
    double start, end;
} pf_span;

/* True if mending there needs the source's pose in the transfer's `source_frames`. */
bool pf_grounding_follows_feet(const pf_grounding *grounding, pf_span span);

/* For the pose that is interpolated in the middle of a span. Returns whether it sank, slid or came
 * apart by enough to be worth a key of its own. */
bool pf_grounding_mend_between(const pf_grounding *grounding, pf_span span, pf_pose *pose);

#endif
