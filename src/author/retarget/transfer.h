/* Passing one pose from a body to another, with no thought for the floor. */
#ifndef PF_AUTHOR_RETARGET_TRANSFER_H
#define PF_AUTHOR_RETARGET_TRANSFER_H

#include "author/retarget/body.h"

typedef enum pf_drive_kind {
    PF_RIDES,      /* keeps its place on its carrier */
    PF_TURNS,      /* turns on the stage as its sources do */
    PF_TURNS_ALONE /* is no bone of the humanoid, and turns against its parent as its source does */
} pf_drive_kind;

/* How one joint of the target moves. */
typedef struct pf_drive {
    pf_drive_kind kind;
    int sources[2]; /* it is `mix` of the way from the first to the second; or -1 */
    float mix;
    int carrier; /* its parent; or the bone that it belongs on, as a loose foot on its shin */
    pf_transform offset; /* in the carrier */
    pf_quat stance;      /* its rotation on the stage, in the stance */
    bool travels;        /* with the hips */
    bool is_live;        /* it or a joint under it is driven, or ends a limb or a foot */
} pf_drive;

enum {
    PF_MAX_LOOSE_PROPS = 8
};

typedef struct pf_transfer {
    const pf_body *from, *to;
    pf_drive *drives;
    pf_branch *branches; /* of the target */
    int *order;          /* of the target's joints, each after its carrier */
    int root;            /* the target's joint that takes the hips' path */
    float scale;         /* the target's leg over the source's */
    int source_toes[PF_LEG_COUNT];
    int prop_count, props[PF_MAX_LOOSE_PROPS]; /* that hands carry, but do not have under them */
    pf_quat *turns; /* from the stance, for each joint of the source that drives any */
    bool *drives_any;
    int live_count,
        *live; /* the target's live joints, parents first: hair may be most of the others */
    pf_transform *source_frames, *frames; /* of the last pose; the target's only at live joints */
} pf_transfer;

/* `places` gives the target's joint of the same name for each of the source's, or -1, and `turns` a
 * correction for each bone. False if memory runs out. */
bool pf_transfer_init(pf_transfer *transfer, const pf_body *from, const pf_body *to,
                      const int *places, const pf_quat turns[PF_BONE_COUNT], pf_arena *owner);

/* `pose` must be the target's reference, or a former result. The hips go where the source's are,
 * times `scale`. */
void pf_transfer_pose(const pf_transfer *transfer, const pf_pose *source, pf_pose *pose);

/* Sets `frames` from a pose of the target. */
void pf_transfer_frames(const pf_transfer *transfer, const pf_pose *pose);

/* Then sets again that of a joint, and those of the live ones under it. */
void pf_transfer_frames_from(const pf_transfer *transfer, const pf_pose *pose, int joint);

/* Then adds the frames of a joint that is not live, and of its parent. */
void pf_transfer_frame_rider(const pf_transfer *transfer, const pf_pose *pose, int joint);

/* Moves the body on the stage, in the pose and in `frames`. */
void pf_transfer_shift(const pf_transfer *transfer, pf_vec3 shift, pf_pose *pose);

/* Gives a joint a rotation on the stage, in the pose and in `frames`. */
void pf_transfer_orient(const pf_transfer *transfer, int joint, pf_quat rotation, pf_pose *pose);

/* Likewise turns it from the one that it has. */
void pf_transfer_turn(const pf_transfer *transfer, int joint, pf_quat turn, pf_pose *pose);

/* A bit for each channel of the target's joint that is not left at rest. */
unsigned pf_transfer_channels(const pf_transfer *transfer, int joint);

#endif
