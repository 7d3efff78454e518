#include "author/compile/evaluate.h"

#include "runtime/follow.h"

pf_workspace *pf_workspace_create_for(const pf_puppet *puppet)
{
    pf_pool pool = {0};
    pf_workspace_take(&pool, puppet);
    pf_workspace *workspace = pf_pool_open(&pool, NULL, sizeof *workspace);
    if (workspace)
        *workspace = pf_workspace_take(&pool, puppet);
    return workspace;
}

pf_workspace *pf_workspace_create(const pf_scene *scene)
{
    pf_workspace *workspace = pf_workspace_create_for(scene->puppet);
    if (workspace && pf_arena_hold(pf_arena_of(workspace), scene) &&
        pf_arena_hold(pf_arena_of(workspace), scene->puppet))
        return workspace;
    pf_shared_release(workspace);
    return NULL;
}

static void apply_unkeyed(const void *context, pf_pose *pose)
{
    const pf_scene *scene = context;
    pf_key_pose_apply(scene->unkeyed, &scene->character->skeleton, pose);
}

void pf_scene_evaluate(const pf_scene *scene, const pf_moment *moment, pf_workspace *workspace,
                       pf_pose *pose)
{
    workspace->apply_unkeyed = apply_unkeyed;
    workspace->unkeyed_context = scene;
    pf_puppet_evaluate(workspace, moment, pose);
}

/* The time that the active clip shows at a scene time, after retiming and looping. */
static double clip_time(const pf_scene *scene, double time)
{
    time = fmin(time, scene->duration);
    for (int i = 0; scene->playing && i < scene->layers->placed_count; i++)
        if (scene->layers->placed[i].listed == 0)
            return pf_strip_time(&scene->layers->placed[i], time);
    return time;
}

double pf_scene_keying_time(const pf_scene *scene, double time)
{
    const pf_scene_strip *strip = scene->playing ? pf_scene_active_strip(scene) : NULL;
    if (!strip || strip->retime)
        return strip ? clip_time(scene, time) : time;
    pf_placed_strip placed = pf_strip_place(scene, scene->layers, strip);
    double played = placed.phase + (time - placed.start) * placed.speed;
    bool repeats = strip->repeats + strip->phase > 1 && time <= placed.end;
    return fmax(placed.from + (repeats ? pf_time_wrap(played, placed.cycle) : played), 0);
}

double pf_scene_settling_time(const pf_scene *scene)
{
    double longest = 0;
    for (int i = 0; i < scene->follower_count; i++)
        longest = fmax(longest, pf_spring_window(scene->followers[i].spring));
    return longest;
}
