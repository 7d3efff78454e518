#include "base/shared.h"
#include "track/interpolate.h"

struct pf_clip_cursor {
    const pf_clip *clip;
};

pf_clip_cursor *pf_clip_cursor_create(const pf_clip *clip)
{
    pf_clip_cursor *cursor = pf_shared_create(sizeof *cursor);
    if (cursor)
        cursor->clip = clip;
    return cursor;
}

static void play_track(const pf_track *track, const pf_ease *ease, double time, pf_pose *pose)
{
    if (track->channel == PF_WEIGHTS) {
        pf_track_sample(track, ease, time, pose->weights + track->first_weight);
        return;
    }
    float value[4];
    pf_track_sample(track, ease, time, value);
    pf_pose_block *block = &pose->blocks[track->joint / PF_BLOCK_JOINTS];
    for (int part = 0; part < track->width; part++)
        block->rows[pf_channel_row(track->channel) + part][track->joint % PF_BLOCK_JOINTS] =
            value[part];
}

void pf_clip_sample(const pf_clip *clip, double time, pf_clip_cursor *cursor, pf_pose *pose)
{
    (void)cursor;
    for (int i = 0; i < clip->track_count; i++)
        if (clip->tracks[i].joint >= 0)
            play_track(&clip->tracks[i], &clip->ease, time, pose);
}
