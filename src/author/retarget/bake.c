/* Each frame is transferred, and then all are stood on the floor. Playing takes a short cut between
 * two frames, which in a fast move can dip a sword into the floor or part a loose foot from its
 * shin, or slide a planted one; there the span is halved until it does not.
 *
 * Standing a frame on the floor depends on those before and after. So a cycle is run in from the
 * lap before and out into the next, and still ends as it starts. */
#include "author/retarget/bake.h"

#include "author/curves/sampling.h"
#include "author/retarget/grounding.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_HALVINGS = 4
};

static const double LONGEST_STEP = 1 / 29.0; /* seconds between frames: 30 a second are left be */
static const double SHORTEST_STEP = 1e-4;
static const double MOST_ADDED_FRAMES = 100000;
static const double LONGEST_RUN_IN = 8;    /* seconds */
static const float SLIGHT_TURN = 0.99985f; /* the cosine of half of 2 degrees */

/* Those of every key, and with `fills` enough between them to follow curves and pin feet. */
static bool list_times(const pf_clip *clip, bool fills, pf_time_list *times)
{
    pf_time_list keys = {0};
    bool whole = true;
    const pf_track *listed = NULL;
    for (int i = 0; whole && i < clip->track_count; i++) {
        const pf_track *track = &clip->tracks[i];
        if (track->channel == PF_WEIGHTS || (listed && pf_tracks_share_times(track, listed)))
            continue;
        listed = track;
        for (int key = 0; whole && key < track->key_count; key++)
            whole = PF_PUSH(keys, track->times[key]);
        if (keys.count > 2 * track->key_count)
            pf_times_sort(&keys);
    }
    whole = whole && PF_PUSH(keys, clip->start) && PF_PUSH(keys, clip->end);
    pf_times_sort(&keys);
    double step = fmax(LONGEST_STEP, (clip->end - clip->start) / MOST_ADDED_FRAMES);
    for (int i = 0; whole && i < keys.count; i++) {
        double start = keys.items[i], gap = i + 1 < keys.count ? keys.items[i + 1] - start : 0;
        int parts = fills && gap > 0 ? (int)ceil(gap / step) : 1;
        for (int part = 0; whole && part < parts && (gap == 0 || gap >= SHORTEST_STEP); part++)
            whole = PF_PUSH(*times, start + gap * part / parts);
    }
    free(keys.items);
    return whole;
}

/* One channel of one joint, among the numbers of a frame. */
typedef struct column {
    int joint, width;
    pf_channel channel;
    int offset;
    bool is_needed; /* if not, it gets a track only if it leaves the rest pose */
} column;

typedef struct added_frame {
    double time;
    const float *row;
} added_frame;

typedef struct baking {
    pf_arena *arena;
    const pf_transfer *transfer;
    const pf_clip *clip;
    pf_clip_cursor *cursor;
    pf_grounding *grounding; /* or NULL */
    pf_pose *source, *pose;
    pf_time_list times;
    int first, last; /* the frames of the clip itself, between any run-in and run-out */
    pf_vec3 stride;  /* how far the source goes in a cycle */
    int column_count;
    column *columns;
    size_t width;
    float *rows; /* one for each of the times, and then a spare one */
    PF_ARRAY(added_frame) added;
} baking;

/* ---- Cycles ---- */

static void frame_source(const baking *job, double time)
{
    pf_clip_sample(job->clip, time, job->cursor, job->source);
    pf_body_frames(job->transfer->from, job->source, job->transfer->source_frames);
}

/* True if the body ends in the pose that it starts in, and at that height. */
static bool find_cycle(baking *job)
{
    const pf_body *body = job->transfer->from;
    const pf_transform *frames = job->transfer->source_frames;
    const int *joints = body->humanoid.joints;
    pf_transform starts[PF_BONE_COUNT];
    frame_source(job, job->clip->start);
    for (int bone = 0; bone < PF_BONE_COUNT; bone++)
        starts[bone] = frames[pf_max_int(joints[bone], 0)];
    frame_source(job, job->clip->end);
    job->stride = pf_vec3_sub(frames[joints[PF_HIPS]].translation, starts[PF_HIPS].translation);
    for (int bone = 0; bone < PF_BONE_COUNT; bone++)
        if (joints[bone] >= 0 && pf_bone_kind(bone) < PF_FINGERS &&
            fabsf(pf_quat_dot(frames[joints[bone]].rotation, starts[bone].rotation)) < SLIGHT_TURN)
            return false;
    return fabsf(job->stride.y) < 0.005f * body->leg;
}

/* False if memory runs out. */
static bool add_laps(baking *job)
{
    pf_time_list own = job->times;
    double start = own.items[0], end = own.items[own.count - 1], period = end - start;
    bool whole = true;
    job->times = (pf_time_list){0};
    for (int i = 0; whole && i < own.count - 1; i++)
        whole = own.items[i] < end - LONGEST_RUN_IN || PF_PUSH(job->times, own.items[i] - period);
    job->first = job->times.count;
    job->last = job->first + own.count - 1;
    for (int i = 0; whole && i < own.count; i++)
        whole = PF_PUSH(job->times, own.items[i]);
    for (int i = 1; whole && i < own.count && own.items[i] <= start + LONGEST_RUN_IN; i++)
        whole = PF_PUSH(job->times, own.items[i] + period);
    free(own.items);
    return whole;
}

static void transfer_frame(const baking *job, int frame)
{
    const pf_transfer *transfer = job->transfer;
    int lap = (frame > job->last) - (frame < job->first);
    pf_clip_sample(job->clip, job->times.items[frame - lap * (job->last - job->first)], job->cursor,
                   job->source);
    pf_transfer_pose(transfer, job->source, job->pose);
    if (lap == 0)
        return;
    pf_vec3 stride = pf_vec3_scale(job->stride, (float)lap);
    pf_transfer_shift(transfer, pf_vec3_scale(stride, transfer->scale), job->pose);
    for (int joint = 0; joint < job->source->joint_count; joint++)
        transfer->source_frames[joint].translation =
            pf_vec3_add(transfer->source_frames[joint].translation, stride);
}

/* ---- Frames ---- */

static bool lay_out(baking *job)
{
    int count = job->transfer->to->character->skeleton.joint_count;
    job->columns = PF_NEW(job->arena, column, 2 * count);
    for (int joint = 0; job->columns && joint < count; joint++)
        for (pf_channel channel = PF_TRANSLATION; channel <= PF_ROTATION; channel++) {
            bool is_needed = pf_transfer_channels(job->transfer, joint) & 1u << channel;
            bool turns = channel == PF_ROTATION;
            if (!is_needed &&
                !(turns && job->grounding && pf_grounding_swings(job->grounding, joint)))
                continue;
            job->columns[job->column_count++] =
                (column){joint, 3 + turns, channel, (int)job->width, is_needed};
            job->width += turns ? 4 : 3;
        }
    job->rows = PF_NEW(job->arena, float, ((size_t)job->times.count + 1) * job->width);
    return job->columns && job->rows;
}

static float *row_at(const baking *job, int frame)
{
    return job->rows + (size_t)frame * job->width;
}

static float *number_in(pf_pose *pose, const column *it, int part)
{
    pf_pose_block *block = &pose->blocks[it->joint / PF_BLOCK_JOINTS];
    return &block->rows[pf_channel_row(it->channel) + part][it->joint % PF_BLOCK_JOINTS];
}

static void store_row(const baking *job, float *row)
{
    for (const column *it = job->columns; it < job->columns + job->column_count; it++)
        for (int part = 0; part < it->width; part++)
            row[it->offset + part] = *number_in(job->pose, it, part);
}

static void load_row(const baking *job, const float *row)
{
    for (const column *it = job->columns; it < job->columns + job->column_count; it++)
        for (int part = 0; part < it->width; part++)
            *number_in(job->pose, it, part) = row[it->offset + part];
}

static bool turns_far(const baking *job, const float *from, const float *to)
{
    for (const column *it = job->columns; it < job->columns + job->column_count; it++)
        if (it->channel == PF_ROTATION &&
            fabsf(pf_quat_dot(pf_quat_load(from + it->offset), pf_quat_load(to + it->offset))) <
                SLIGHT_TURN)
            return true;
    return false;
}

static void load_middle(const baking *job, const float *from, const float *to)
{
    float *middle = row_at(job, job->times.count);
    for (const column *it = job->columns; it < job->columns + job->column_count; it++) {
        const float *a = from + it->offset, *b = to + it->offset;
        if (it->channel == PF_TRANSLATION) {
            pf_vec3_store(pf_vec3_lerp(pf_vec3_load(a), pf_vec3_load(b), 0.5f),
                          middle + it->offset);
            continue;
        }
        pf_quat sum =
            pf_quat_add_scaled(pf_quat_load(a), pf_quat_align(pf_quat_load(b), pf_quat_load(a)), 1);
        pf_quat_store(pf_quat_normalize(sum), middle + it->offset);
    }
    load_row(job, middle);
}

/* Adds, in order, the frames that are needed between two. False if memory runs out. */
static bool refine(baking *job, int frame, added_frame from, added_frame to, int halvings)
{
    if (halvings == 0 || to.time - from.time < 2 * SHORTEST_STEP ||
        !turns_far(job, from.row, to.row))
        return true;
    load_middle(job, from.row, to.row);
    double time = (from.time + to.time) / 2;
    pf_span span = {frame, from.time, to.time};
    if (pf_grounding_follows_feet(job->grounding, span))
        frame_source(job, time);
    if (!pf_grounding_mend_between(job->grounding, span, job->pose))
        return true;
    float *row = PF_NEW(job->arena, float, job->width);
    if (!row)
        return false;
    store_row(job, row);
    added_frame middle = {time, row};
    return refine(job, frame, from, middle, halvings - 1) && PF_PUSH(job->added, middle) &&
           refine(job, frame, middle, to, halvings - 1);
}

static void transfer_frames(const baking *job)
{
    for (int frame = 0; frame < job->times.count; frame++) {
        transfer_frame(job, frame);
        if (job->grounding)
            pf_grounding_note(job->grounding, frame, job->pose);
        store_row(job, row_at(job, frame));
    }
}

static bool ground_frames(baking *job, bool refines)
{
    const double *times = job->times.items;
    pf_grounding_solve(job->grounding);
    for (int frame = 0; frame < job->times.count; frame++) {
        load_row(job, row_at(job, frame));
        pf_grounding_mend(job->grounding, frame, job->pose);
        store_row(job, row_at(job, frame));
    }
    bool whole = true;
    for (int frame = job->first; whole && frame <= job->last; frame++) {
        float *row = row_at(job, frame);
        load_row(job, row);
        pf_grounding_raise(job->grounding, frame, job->pose);
        store_row(job, row);
        if (refines && frame > job->first)
            whole = refine(job, frame, (added_frame){times[frame - 1], row - job->width},
                           (added_frame){times[frame], row}, MOST_HALVINGS);
    }
    return whole;
}

static bool is_worth_a_track(const baking *job, const column *it)
{
    pf_quat rest = job->transfer->to->character->skeleton.joints[it->joint].rest.rotation;
    for (int frame = job->first; !it->is_needed && frame <= job->last; frame++)
        if (!pf_quat_equal(pf_quat_load(row_at(job, frame) + it->offset), rest))
            return true;
    return it->is_needed;
}

/* `tracks` go with the first columns. */
static void write_key(const baking *job, const float *row, int key, const pf_track *tracks)
{
    for (int i = 0; i < job->column_count; i++) {
        const float *from = row + job->columns[i].offset;
        float *to = (float *)tracks[i].values + (size_t)key * (size_t)tracks[i].width;
        if (tracks[i].channel == PF_TRANSLATION)
            memcpy(to, from, 3 * sizeof *to);
        else if (key == 0)
            memcpy(to, from, 4 * sizeof *to);
        else
            pf_quat_store(
                pf_quat_align(pf_quat_normalize(pf_quat_load(from)), pf_quat_load(to - 4)), to);
    }
}

static bool write_tracks(baking *job, pf_clip *result)
{
    const pf_skeleton *skeleton = &job->transfer->to->character->skeleton;
    int count = job->last + 1 - job->first + job->added.count, first = result->track_count,
        kept = 0;
    double *times = PF_NEW(result->arena, double, count);
    for (const column *it = job->columns; times && it < job->columns + job->column_count; it++) {
        if (!is_worth_a_track(job, it))
            continue;
        pf_track *track = pf_clip_add_track(result, skeleton, it->joint, it->channel);
        float *values = PF_NEW(result->arena, float, (size_t)count *(size_t)it->width);
        if (!track || !values)
            return false;
        track->key_count = count;
        track->times = times;
        track->values = values;
        job->columns[kept++] = *it;
    }
    job->column_count = kept;
    for (int key = 0, frame = job->first, extra = 0; times && key < count; key++) {
        added_frame next = {job->times.items[frame], row_at(job, frame)};
        if (extra < job->added.count && job->added.items[extra].time < next.time)
            next = job->added.items[extra++];
        else
            frame++;
        times[key] = next.time;
        write_key(job, next.row, key, result->tracks + first);
    }
    return times != NULL;
}

bool pf_transfer_bake(const pf_transfer *transfer, const pf_clip *clip, pf_bake_style style,
                      pf_clip *result)
{
    pf_arena *scratch = pf_arena_create();
    if (!scratch)
        return false;
    baking job = {scratch,
                  transfer,
                  clip,
                  pf_clip_cursor_create(clip),
                  .source = pf_pose_clone(scratch, transfer->from->character->skeleton.rest),
                  .pose = pf_pose_clone(scratch, transfer->to->reference)};
    bool whole =
        job.cursor && job.source && job.pose && list_times(clip, !style.is_poses, &job.times);
    job.last = job.times.count - 1;
    if (whole && !style.is_part && !style.is_poses && job.last > 0 && find_cycle(&job))
        whole = add_laps(&job);
    if (whole && !style.is_part)
        job.grounding = pf_grounding_create(transfer, clip, job.times.items, job.times.count,
                                            style.is_poses, scratch);
    whole = whole && (job.grounding || style.is_part) && lay_out(&job);
    if (whole)
        transfer_frames(&job);
    whole = whole && (!job.grounding || ground_frames(&job, !style.is_poses)) &&
            write_tracks(&job, result);
    free(job.times.items);
    free(job.added.items);
    pf_shared_release(job.cursor);
    pf_shared_release(scratch);
    return whole;
}
