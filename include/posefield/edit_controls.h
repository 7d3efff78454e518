/* Editing controls, their balls and their spatial keys. See edit.h for the common contract.
 * Balls and markers are in their control's space. */
#ifndef POSEFIELD_EDIT_CONTROLS_H
#define POSEFIELD_EDIT_CONTROLS_H

#include <posefield/edit_pose.h>
#include <posefield/field.h>

/* Where a control lies in the world. What is NULL or zero stays as it is; a new control stands
 * upright beside the character, in proportion to it. */
typedef struct pf_placement {
    const pf_vec3 *position;
    const pf_vec3 *right, *up; /* its X and Y axes, such as a camera's */
    float size;                /* of one of its units */
} pf_placement;

/* `dimensions` is 2 or 3. Here `placement` may be NULL. */
PF_API pf_status pf_edit_control_add(pf_scene *scene, const char *name, int dimensions,
                                     const pf_placement *placement, pf_error *error);
PF_API pf_status pf_edit_control_place(pf_scene *scene, const char *control,
                                       const pf_placement *placement, pf_error *error);
PF_API pf_status pf_edit_control_rename(pf_scene *scene, const char *control, const char *name,
                                        pf_error *error);
PF_API pf_status pf_edit_control_delete(pf_scene *scene, const char *control, pf_error *error);

/* Controls apply in order from 0, each over those before it. */
PF_API pf_status pf_edit_control_reorder(pf_scene *scene, const char *control, int index,
                                         pf_error *error);

typedef struct pf_control_settings {
    pf_kernel kernel;
    bool extrapolate;
    float weight; /* 0 to 1 */
    bool additive, muted, solo;
} pf_control_settings;

PF_API pf_status pf_scene_control_settings(const pf_scene *scene, const char *control,
                                           pf_control_settings *settings, pf_error *error);
PF_API pf_status pf_edit_control_set(pf_scene *scene, const char *control,
                                     const pf_control_settings *settings, pf_error *error);

/* The joints it drives. NULL means those that its keys name. */
PF_API pf_status pf_edit_control_joints(pf_scene *scene, const char *control,
                                        const pf_names *joints, pf_error *error);

/* Keeps each marker where its key puts this joint. NULL frees the markers where they are. */
PF_API pf_status pf_edit_control_markers(pf_scene *scene, const char *control, const char *joint,
                                         pf_error *error);

/* Sets where the ball rests without a take. The unkeyed edit stays. */
PF_API pf_status pf_edit_ball_move(pf_scene *scene, const char *control, pf_vec3 at,
                                   pf_error *error);

typedef struct pf_grab {
    pf_limb limb;
    pf_vec3 target;      /* in the world */
    pf_vec3 direction;   /* unless zero, any point of this line through the target will do */
    const pf_vec3 *from; /* where the ball was a moment ago; NULL for where it is now */
    bool exact;          /* closes what gap is left by IK, as an unkeyed edit */
} pf_grab;

/* Moves the ball to where the blend puts the joint nearest the target. The unkeyed edit of the
 * joints above it is dropped, since it would hide the blend. */
PF_API pf_status pf_edit_ball_grab(pf_scene *scene, const pf_instant *now, const char *control,
                                   const pf_grab *grab, pf_error *error);

/* A key stores the control's own blend with the unkeyed edit, and never what other layers add.
 * Whatever adds, updates or goes to a key leaves the ball on it. A marker that would come within
 * 1% of the layout's diameter of another is pushed aside, and a NULL `at` is at the ball. */
PF_API pf_status pf_edit_key_add(pf_scene *scene, const pf_instant *now, const char *control,
                                 const char *name, const pf_vec3 *at, pf_error *error);
PF_API pf_status pf_edit_key_update(pf_scene *scene, const pf_instant *now, const char *control,
                                    const char *key, pf_error *error);

/* The name of the key whose marker the ball is on, or NULL. It lasts as long as the scene. */
PF_API const char *pf_scene_key_under_ball(const pf_scene *scene, const pf_instant *now,
                                           const char *control);

/* Shows the key as it is stored, dropping the unkeyed edit. */
PF_API pf_status pf_edit_key_go(pf_scene *scene, const char *control, const char *key,
                                pf_error *error);

/* Adds a copy, or a mirror image of the joints that the control drives. A NULL `at` finds it a
 * place. */
PF_API pf_status pf_edit_key_duplicate(pf_scene *scene, const char *control, const char *key,
                                       const char *name, const pf_vec3 *at, bool mirrored,
                                       pf_error *error);

/* Adds the key that best mends a blend that flips or races at this place. */
PF_API pf_status pf_edit_key_correct(pf_scene *scene, const char *control, pf_vec3 at,
                                     pf_error *error);

PF_API pf_status pf_edit_key_move(pf_scene *scene, const char *control, const char *key, pf_vec3 at,
                                  pf_error *error);
PF_API pf_status pf_edit_key_rename(pf_scene *scene, const char *control, const char *key,
                                    const char *name, pf_error *error);
PF_API pf_status pf_edit_key_mute(pf_scene *scene, const char *control, const char *key, bool muted,
                                  pf_error *error);
PF_API pf_status pf_edit_key_delete(pf_scene *scene, const char *control, const char *key,
                                    pf_error *error);

#endif
