/* A humanoid, measured so that poses can pass between it and any other. */
#ifndef PF_AUTHOR_RETARGET_BODY_H
#define PF_AUTHOR_RETARGET_BODY_H

#include "author/curves/clip.h"
#include "author/retarget/humanoid.h"
#include "runtime/limb.h"

/* Frames are on the stage: the file's world, turned so that Y is up and the body faces +Z, with its
 * left at +X. The stance is a T there, with the palms down and the feet flat. */
typedef struct pf_body {
    const pf_character *character;
    pf_humanoid humanoid;
    pf_quat to_stage;
    pf_pose *reference;   /* the rest pose; or a frame of a clip, where the rest pose is no pose */
    pf_transform *frames; /* of each joint, in the reference */
    pf_quat *to_stance;   /* for each joint, what turns its frame from there into the stance */
    float leg;            /* from hip to knee to ankle */
    bool stands;          /* the reference is the rest pose, and stands upright on the stage */
} pf_body;

/* Fills in the rest, in `owner`, from the character and a whole humanoid. `clip`, which may be
 * NULL, is a motion of its own, and shows what the rest pose does not. False if memory runs out. */
bool pf_body_measure(pf_body *body, const pf_clip *clip, pf_arena *owner);

static inline bool pf_frame_mirrors(const pf_transform *frame)
{
    return frame->scale.x < 0 || frame->scale.y < 0 || frame->scale.z < 0;
}

/* pf_pose_get and pf_frame_outward, inline: a long capture does each ten million times. */
static inline pf_transform pf_pose_local(const pf_pose *pose, int joint)
{
    const float *column = (const float *)pose->blocks + pf_pose_column(joint);
    float n[PF_ROW_COUNT];
    for (size_t row = 0; row < PF_ROW_COUNT; row++)
        n[row] = column[row * PF_BLOCK_JOINTS];
    return (pf_transform){pf_vec3_load(n), pf_quat_load(n + PF_ROW_ROTATION),
                          pf_vec3_load(n + PF_ROW_SCALE)};
}

static inline pf_transform pf_frame_step(const pf_transform *frame, pf_transform inside)
{
    if (pf_frame_mirrors(frame))
        return pf_frame_outward(*frame, inside);
    return (pf_transform){pf_transform_point(*frame, inside.translation),
                          pf_quat_mul(frame->rotation, inside.rotation),
                          pf_vec3_mul(frame->scale, inside.scale)};
}

/* Writes each joint's frame. */
void pf_body_frames(const pf_body *body, const pf_pose *pose, pf_transform *frames);

/* The way that a limb points in the stance. */
pf_vec3 pf_limb_direction(int limb);

/* The axis that its knee or elbow folds about, in that joint's space. */
pf_vec3 pf_body_hinge(const pf_body *body, int limb);

/* Half-way between a bone's two joints, the left and the right. */
pf_vec3 pf_body_middle(const pf_body *body, const pf_transform *frames, int bone);

/* Its wrist or its ankle. */
pf_vec3 pf_body_limb_end(const pf_body *body, const pf_transform *frames, int limb);

/* The joint where a foot ends or bends; or else its ankle. */
int pf_body_toe(const pf_body *body, int leg);

int pf_body_finger_count(const pf_body *body, int side);

#endif
