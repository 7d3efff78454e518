/* Playing a prepared scene, which is playing its puppet. */
#ifndef PF_AUTHOR_COMPILE_EVALUATE_H
#define PF_AUTHOR_COMPILE_EVALUATE_H

#include "author/document/scene.h"
#include "runtime/evaluate.h"

/* A shared object, or NULL. The first holds the scene, and plays it as it was then; the second
 * does not hold the puppet. */
pf_workspace *pf_workspace_create(const pf_scene *scene);
pf_workspace *pf_workspace_create_for(const pf_puppet *puppet);

/* These are the functions of runtime/evaluate.h. The first can also show the unkeyed edit. */
void pf_scene_evaluate(const pf_scene *scene, const pf_moment *moment, pf_workspace *workspace,
                       pf_pose *pose);

static inline void pf_scene_apply_limits(const pf_scene *scene, pf_pose *pose)
{
    pf_puppet_apply_limits(scene->puppet, pose);
}

static inline pf_vec3 pf_moment_ball(const pf_scene *scene, const pf_moment *moment, int control)
{
    return pf_puppet_ball(scene->puppet, moment, control);
}

static inline pf_vec3 pf_moment_place(const pf_scene *scene, const pf_moment *moment)
{
    return pf_puppet_place(scene->puppet, moment);
}

/* Where in the active clip a key goes: at that time if it is retimed. Otherwise it is not held or
 * looped, so that a key past the clip's end lengthens it. */
double pf_scene_keying_time(const pf_scene *scene, double time);

/* Seconds after the last movement until follow-through has settled; 0 without any. */
double pf_scene_settling_time(const pf_scene *scene);

#endif
