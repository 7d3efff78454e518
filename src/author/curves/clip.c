#include "author/curves/clip.h"

#include "author/curves/track_curves.h"
#include "base/arena.h"
#include "base/number.h"
#include "runtime/math/quat.h"

#include <string.h>

const char *const pf_interpolation_names[PF_INTERPOLATION_COUNT] = {"linear", "step", "spline",
                                                                    "hermite"};

int pf_channel_width(const pf_skeleton *skeleton, int joint, pf_channel channel)
{
    if (channel == PF_WEIGHTS)
        return skeleton->joints[joint].weight_count;
    return channel == PF_ROTATION ? 4 : 3;
}

void pf_channel_get(const pf_skeleton *skeleton, const pf_pose *pose, int joint, pf_channel channel,
                    float *value)
{
    const pf_pose_block *block = &pose->blocks[joint / PF_BLOCK_JOINTS];
    for (int part = 0; part < pf_channel_width(skeleton, joint, channel); part++)
        value[part] = channel == PF_WEIGHTS
                          ? pose->weights[skeleton->joints[joint].first_weight + part]
                          : block->rows[pf_channel_row(channel) + part][joint % PF_BLOCK_JOINTS];
}

pf_clip *pf_clip_create(void)
{
    return PF_SHARED(pf_clip);
}

pf_track *pf_clip_append(pf_clip *clip, const pf_track *track)
{
    pf_track *tracks = pf_arena_grow(clip->arena, clip->tracks, clip->track_count, sizeof *tracks);
    if (!tracks)
        return NULL;
    clip->tracks = tracks;
    tracks[clip->track_count] = *track;
    return &tracks[clip->track_count++];
}

pf_track *pf_clip_add_track(pf_clip *clip, const pf_skeleton *skeleton, int joint,
                            pf_channel channel)
{
    pf_track track = {.joint_name = pf_arena_text(clip->arena, skeleton->joints[joint].name),
                      .joint = joint,
                      .channel = channel,
                      .width = pf_channel_width(skeleton, joint, channel)};
    return track.joint_name ? pf_clip_append(clip, &track) : NULL;
}

void pf_clip_drop_empty_tracks(pf_clip *clip)
{
    int kept = 0;
    for (int i = 0; i < clip->track_count; i++)
        if (clip->tracks[i].key_count > 0)
            clip->tracks[kept++] = clip->tracks[i];
    clip->track_count = kept;
}

static pf_status check_times(const double *times, int count, pf_error *error)
{
    for (int key = 0; key < count; key++) {
        if (!(fabs(times[key]) <= PF_MAX_SECONDS))
            return pf_fail(error, PF_LIMIT, "a key at %s s is past the limit of 24 hours a clip",
                           pf_rounded_text(times[key], 7).text);
        if (key > 0 && times[key] <= times[key - 1])
            return pf_fail(error, PF_INVALID, "key %d, at %s s, does not come after the one before",
                           key, pf_rounded_text(times[key], 7).text);
    }
    return PF_OK;
}

/* Written without an early exit, so that it compiles to vector code. */
static bool all_in_range(const float *values, size_t count)
{
    int faults = 0;
    for (size_t i = 0; i < count; i++)
        faults |= !(fabsf(values[i]) <= (float)PF_LARGEST_VALUE);
    return !faults;
}

static pf_status check_values(const pf_track *track, pf_error *error)
{
    size_t count = (size_t)track->key_count * (size_t)track->width;
    if (!all_in_range(track->values, count) ||
        (track->tangents && !all_in_range(track->tangents, 2 * count)))
        return pf_fail(error, PF_INVALID, "a value is past the limit of 1e18, or is not a number");
    for (int key = 0; key < (track->key_interpolations ? track->key_count : 1); key++)
        if (pf_track_interpolation(track, key) == PF_HERMITE && !track->tangents)
            return pf_fail(error, PF_INVALID, "hermite interpolation needs tangents");
    return PF_OK;
}

static pf_status check_track(const pf_track *track, const pf_track *previous,
                             const pf_skeleton *skeleton, pf_error *error)
{
    if (track->key_count < 1)
        return pf_fail(error, PF_INVALID, "there are no keys");
    int width =
        track->joint < 0 ? track->width : pf_channel_width(skeleton, track->joint, track->channel);
    if (track->width != width)
        return pf_fail(error, PF_INVALID, "a key has %d numbers, and the joint takes %d",
                       track->width, width);
    bool checked =
        previous && previous->times == track->times && previous->key_count == track->key_count;
    pf_status status = checked ? PF_OK : check_times(track->times, track->key_count, error);
    return status == PF_OK ? check_values(track, error) : status;
}

static void release_layout(void *holder)
{
    pf_shared_release(atomic_load((const struct pf_clip_layout *_Atomic *)holder));
}

pf_status pf_clip_finish(pf_clip *clip, const pf_skeleton *skeleton, pf_error *error)
{
    clip->start = clip->end = 0;
    clip->layout = pf_shared_create(sizeof *clip->layout);
    if (!clip->layout)
        return pf_fail_memory(error);
    pf_shared_header_of((void *)clip->layout)->let_go = release_layout;
    if (!pf_arena_adopt(clip->arena, (void *)clip->layout)) {
        clip->layout = NULL;
        return pf_fail_memory(error);
    }
    for (int i = 0; i < clip->track_count; i++) {
        pf_track *track = &clip->tracks[i];
        pf_status status = check_track(track, i ? track - 1 : NULL, skeleton, error);
        if (status != PF_OK)
            return pf_fail_within(error, status, "%s of \"%s\"", pf_channel_names[track->channel],
                                  track->joint_name);
        track->first_weight = track->joint < 0 ? 0 : skeleton->joints[track->joint].first_weight;
        double first = track->times[0], last = track->times[track->key_count - 1];
        clip->start = i == 0 || first < clip->start ? first : clip->start;
        clip->end = i == 0 || last > clip->end ? last : clip->end;
    }
    return PF_OK;
}

static bool copy_track(pf_clip *clip, const pf_track *source, bool shares_times)
{
    size_t count = (size_t)source->key_count, floats = count * (size_t)source->width;
    pf_track track = *source;
    track.joint_name = pf_arena_text(clip->arena, source->joint_name);
    track.target = source->target ? pf_arena_text(clip->arena, source->target) : NULL;
    if (pf_track_curves(source))
        return track.joint_name && !track.target == !source->target &&
               pf_arena_hold(clip->arena, source->curves) && pf_clip_append(clip, &track);
    track.curves = NULL;
    track.times = shares_times ? clip->tracks[clip->track_count - 1].times
                               : pf_arena_copy(clip->arena, source->times, count, sizeof(double));
    track.values = pf_arena_copy(clip->arena, source->values, floats, sizeof(float));
    if (source->tangents)
        track.tangents = pf_arena_copy(clip->arena, source->tangents, 2 * floats, sizeof(float));
    if (source->key_interpolations)
        track.key_interpolations = pf_arena_copy(clip->arena, source->key_interpolations, count, 1);
    return track.joint_name && track.times && track.values && !track.target == !source->target &&
           !track.tangents == !source->tangents &&
           !track.key_interpolations == !source->key_interpolations && pf_clip_append(clip, &track);
}

/* A copy that shares no keys with its source; or NULL. */
static pf_clip *detach(const pf_clip *source)
{
    pf_clip *clip = pf_clip_create();
    bool whole = clip && pf_arena_hold(clip->arena, source->ease.table);
    for (int i = 0; whole && i < source->track_count; i++) {
        const pf_track *track = &source->tracks[i];
        whole = copy_track(clip, track,
                           i > 0 && track->times == track[-1].times &&
                               track->key_count == track[-1].key_count);
    }
    if (!whole) {
        pf_shared_release(clip);
        return NULL;
    }
    clip->ease = source->ease;
    clip->fps = source->fps;
    return clip;
}

/* Each keeps the clip before it alive, so now and then a whole copy lets them all go. */
enum {
    MOST_GENERATIONS = 64
};

pf_clip *pf_clip_derive(const pf_clip *source)
{
    bool shares = source->generation < MOST_GENERATIONS;
    pf_clip *clip = shares ? pf_clip_create() : detach(source);
    bool made = clip && (!shares || pf_arena_hold(clip->arena, source));
    for (int i = 0; made && shares && i < source->track_count; i++)
        made = pf_clip_append(clip, &source->tracks[i]) != NULL;
    if (!made) {
        pf_shared_release(clip);
        return NULL;
    }
    clip->ease = source->ease;
    clip->fps = source->fps;
    clip->generation = shares ? source->generation + 1 : 0;
    clip->start = source->start;
    clip->end = source->end;
    return clip;
}

pf_status pf_clip_hand_over(pf_clip *clip, pf_status status, const pf_skeleton *skeleton,
                            pf_clip **result, pf_error *error)
{
    if (status == PF_OK)
        status = pf_clip_finish(clip, skeleton, error);
    if (status == PF_OK)
        *result = clip;
    else
        pf_shared_release(clip);
    return status;
}

pf_status pf_clip_restyle(const pf_clip *clip, const pf_clip_style *style, pf_clip **styled,
                          pf_error *error)
{
    pf_clip *copy = pf_clip_derive(clip);
    if (!copy || (style->ease && !pf_arena_hold(copy->arena, style->ease->table))) {
        pf_shared_release(copy);
        return pf_fail_memory(error);
    }
    if (style->ease)
        copy->ease = *style->ease;
    const pf_interpolation *wanted[PF_CHANNEL_COUNT] = {style->translation, style->rotation};
    for (int i = 0; i < copy->track_count; i++) {
        pf_track *track = &copy->tracks[i];
        if (!wanted[track->channel])
            continue;
        track->interpolation = *wanted[track->channel];
        track->key_interpolations = NULL;
        track->tangents = NULL;
    }
    *styled = copy;
    return PF_OK;
}

long pf_clip_key_count(const pf_clip *clip)
{
    long count = 0;
    for (int i = 0; i < clip->track_count; i++)
        count += (long)clip->tracks[i].key_count * (clip->tracks[i].tangents ? 3 : 1);
    return count;
}

bool pf_tracks_share_times(const pf_track *a, const pf_track *b)
{
    return a->key_count == b->key_count &&
           (a->times == b->times ||
            memcmp(a->times, b->times, (size_t)a->key_count * sizeof *a->times) == 0);
}

bool pf_track_is_still(const pf_track *track)
{
    size_t bytes = (size_t)(track->key_count - 1) * (size_t)track->width * sizeof *track->values;
    return track->key_count == 1 ||
           (!track->tangents && memcmp(track->values, track->values + track->width, bytes) == 0);
}

float pf_track_spread(const pf_track *track)
{
    float spread = 0;
    const float *first = track->values, *value = first;
    for (int key = 0; key < track->key_count; key++, value += track->width) {
        bool negated = track->channel == PF_ROTATION && !track->tangents &&
                       pf_quat_dot(pf_quat_load(value), pf_quat_load(first)) < 0;
        for (int part = 0; part < track->width; part++)
            spread = pf_max(spread, fabsf((negated ? -value[part] : value[part]) - first[part]));
    }
    float seconds = (float)(track->times[track->key_count - 1] - track->times[0]);
    for (long i = 0; track->tangents && i < 2L * track->key_count * track->width; i++)
        spread = pf_max(spread, fabsf(track->tangents[i]) * seconds);
    return spread;
}
