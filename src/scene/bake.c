#include "scene/bake.h"

#include "math/quat.h"
#include "scene/evaluate.h"

#include <stdlib.h>
#include <string.h>

static const float ROUNDING = 4e-7f; /* relative; a channel this close to rest has not left it */
static const float SLIGHT_CORNER = 1e-4f; /* of the extent of a take's path */
static const double JUST_AFTER = 1e-9;

enum {
    PROGRESS_SAMPLES = 1024
};

/* One step of the grid, and the times that a take or clip plays at its ends. */
typedef struct step {
    double start, end;
    double from, to;
} step;

static double scene_time_of(step span, double played)
{
    return span.start + (span.end - span.start) * (played - span.from) / (span.to - span.from);
}

static int first_after(const double *times, int count, double time)
{
    double fraction;
    int index = pf_times_locate(times, count, time, &fraction);
    return index + (times[index] <= time);
}

/* The row within the step that a straight line across it misses by most, if by more than `least`.
 */
static int sharpest_corner(const pf_path *path, step span, float least)
{
    pf_vec3 from = pf_path_sample(path, span.from), to = pf_path_sample(path, span.to);
    int sharpest = -1;
    for (int row = first_after(path->times, path->count, fmin(span.from, span.to));
         row < path->count && path->times[row] < fmax(span.from, span.to); row++) {
        float u = (float)((path->times[row] - span.from) / (span.to - span.from));
        float miss = pf_vec3_distance(path->points[row], pf_vec3_lerp(from, to, u));
        sharpest = miss > least ? row : sharpest;
        least = pf_max(miss, least);
    }
    return sharpest;
}

static bool add_take_corners(const pf_take *take, int grid_count, pf_time_list *times)
{
    const pf_path *path = pf_take_path(take);
    pf_box box = pf_box_empty();
    for (int row = 0; row < path->count; row++)
        box = pf_box_include(box, path->points[row]);
    for (int i = 1; i < grid_count; i++) {
        double start = times->items[i - 1], end = times->items[i];
        step span = {start, end, pf_take_raw_time(take, start), pf_take_raw_time(take, end)};
        bool wraps = span.to < span.from && !take->retime;
        int row = wraps ? -1 : sharpest_corner(path, span, SLIGHT_CORNER * pf_box_extent(box));
        if (row >= 0 && !PF_PUSH(*times, scene_time_of(span, path->times[row])))
            return false;
    }
    return PF_PUSH(*times, pf_take_start(take)) && PF_PUSH(*times, pf_take_end(take));
}

static bool add_clip_corners(const pf_scene *scene, int grid_count, pf_time_list *times)
{
    pf_time_list keys = {0};
    bool added = pf_times_add_keys(&keys, scene->playing);
    for (int i = 1; added && keys.count && i < grid_count; i++) {
        double start = times->items[i - 1], end = times->items[i];
        step span = {start, end, pf_scene_clip_time(scene, start), pf_scene_clip_time(scene, end)};
        for (int key = first_after(keys.items, keys.count, span.from);
             added && key < keys.count && keys.items[key] < span.to; key++)
            added = PF_PUSH(*times, scene_time_of(span, keys.items[key]) + JUST_AFTER);
    }
    free(keys.items);
    return added;
}

static bool choose_times(const pf_scene *scene, const pf_sampling *sampling, pf_time_list *times)
{
    pf_sampling unrounded = {.start = sampling->start, .end = sampling->end};
    double still = scene->duration + pf_scene_settling_time(scene) + 1 / PF_GRID_RATE;
    if (!pf_times_add_grid(times, sampling->start, fmin(sampling->end, still), PF_GRID_RATE) ||
        !pf_times_settle(times, &unrounded))
        return false;
    int grid_count = times->count;
    for (int i = 0; i < scene->control_count; i++) {
        const pf_take *take = pf_control_take(&scene->controls[i]);
        if (take && !add_take_corners(take, grid_count, times))
            return false;
    }
    for (int i = 0; i < scene->oscillator_count; i++)
        if (!PF_PUSH(*times, scene->oscillators[i].wave.start) ||
            !PF_PUSH(*times, scene->oscillators[i].wave.end))
            return false;
    return (!scene->playing || add_clip_corners(scene, grid_count, times)) &&
           pf_times_settle(times, sampling);
}

typedef struct baker {
    const pf_skeleton *skeleton;
    const pf_time_list *times;
    pf_clip *clip;
    pf_pose *pose;
    float **values; /* for each channel of each joint; NULL while it has stayed at rest */
    long floats;    /* in one sample of all those */
    float *now, *rest;
} baker;

static bool is_at_rest(const baker *job, int joint, pf_channel channel, int width)
{
    pf_channel_get(job->skeleton, job->pose, joint, channel, job->now);
    pf_channel_get(job->skeleton, job->skeleton->rest, joint, channel, job->rest);
    if (channel == PF_ROTATION)
        pf_quat_store(pf_quat_align(pf_quat_load(job->now), pf_quat_load(job->rest)), job->now);
    float change = 0, magnitude = 0;
    for (int part = 0; part < width; part++) {
        change += fabsf(job->now[part] - job->rest[part]);
        magnitude += fabsf(job->rest[part]);
    }
    return change <= ROUNDING * magnitude;
}

static pf_status record_channel(baker *job, int sample, int joint, pf_channel channel,
                                pf_error *error)
{
    int width = pf_channel_width(job->skeleton, joint, channel);
    float **values = &job->values[joint * PF_CHANNEL_COUNT + (int)channel];
    if (!*values) {
        if (is_at_rest(job, joint, channel, width))
            return PF_OK;
        pf_status status = pf_times_check_room(job->times, job->floats += width, error);
        if (status != PF_OK)
            return status;
        *values = PF_NEW(job->clip, float, (long)job->times->count *width);
        if (!*values)
            return pf_fail_memory(error);
        for (long earlier = 0; earlier < sample; earlier++)
            memcpy(*values + earlier * width, job->rest, (size_t)width * sizeof(float));
    }
    float *value = *values + (long)sample * width;
    pf_channel_get(job->skeleton, job->pose, joint, channel, value);
    if (channel == PF_ROTATION && sample > 0)
        pf_quat_store(pf_quat_align(pf_quat_load(value), pf_quat_load(value - width)), value);
    return PF_OK;
}

static bool add_tracks(const baker *job, double origin)
{
    const double *key_times = pf_times_from(job->clip, job->times, origin);
    for (int i = 0; key_times && i < job->skeleton->joint_count * PF_CHANNEL_COUNT; i++) {
        if (!job->values[i])
            continue;
        pf_track *track = pf_clip_add_track(job->clip, job->skeleton, i / PF_CHANNEL_COUNT,
                                            (pf_channel)(i % PF_CHANNEL_COUNT));
        if (!track)
            return false;
        track->key_count = job->times->count;
        track->times = key_times;
        track->values = job->values[i];
    }
    return key_times != NULL;
}

static pf_status record(const pf_scene *scene, pf_workspace *workspace, baker *job,
                        const pf_reporter *reporter, pf_error *error)
{
    int channel_count = job->skeleton->joint_count * PF_CHANNEL_COUNT;
    job->pose = pf_pose_clone(workspace, job->skeleton->rest);
    job->values = PF_NEW(workspace, float *, channel_count);
    job->now = PF_NEW(workspace, float, job->skeleton->weight_count + 4);
    job->rest = PF_NEW(workspace, float, job->skeleton->weight_count + 4);
    pf_status status =
        job->pose && job->values && job->now && job->rest ? PF_OK : pf_fail_memory(error);
    for (int sample = 0; status == PF_OK && sample < job->times->count; sample++) {
        pf_moment moment = {.time = job->times->items[sample], .past_is_unchanged = true};
        pf_scene_evaluate(scene, &moment, workspace, job->pose);
        for (int i = 0; status == PF_OK && i < channel_count; i++)
            status = record_channel(job, sample, i / PF_CHANNEL_COUNT,
                                    (pf_channel)(i % PF_CHANNEL_COUNT), error);
        if (sample % PROGRESS_SAMPLES == PROGRESS_SAMPLES - 1)
            pf_progress(reporter, (double)sample / job->times->count);
    }
    return status;
}

pf_status pf_scene_bake(const pf_scene *scene, const pf_sampling *sampling,
                        const pf_reporter *reporter, pf_clip **clip, pf_error *error)
{
    pf_sampling wanted = sampling ? *sampling : (pf_sampling){.end = scene->duration};
    pf_time_list times = {0};
    baker job = {
        .skeleton = &scene->character->skeleton, .times = &times, .clip = pf_clip_create()};
    pf_workspace *workspace = pf_workspace_create(scene);
    pf_status status = job.clip && workspace ? PF_OK : pf_fail_memory(error);
    if (status == PF_OK && wanted.fps > 0)
        status = pf_times_of_frames(&wanted, &times, error);
    else if (status == PF_OK && !choose_times(scene, &wanted, &times))
        status = pf_fail_memory(error);
    if (status == PF_OK)
        status = record(scene, workspace, &job, reporter, error);
    if (status == PF_OK && !add_tracks(&job, wanted.origin))
        status = pf_fail_memory(error);
    if (status == PF_OK)
        job.clip->fps = wanted.fps;
    pf_shared_release(workspace);
    free(times.items);
    return pf_clip_hand_over(job.clip, status, job.skeleton, clip, error);
}
