#include "editor/recorder/playback.h"

static double frame_length(const pf_session *session)
{
    return 1 / pf_scene_fps(session->scene);
}

void pf_playback_range(const pf_session *session, double *start, double *end)
{
    pf_session_range(session, start, end);
    double duration = pf_scene_duration(session->scene);
    if (!session->has_range && duration > *start + frame_length(session))
        *end = duration;
}

static void show(pf_playback *playback, pf_session *session, double time)
{
    pf_session_set_time(session, time);
    playback->time = session->time;
}

void pf_playback_start(pf_playback *playback, pf_session *session, double clock)
{
    double start, end;
    pf_playback_range(session, &start, &end);
    bool inside = session->time >= start && session->time < end - frame_length(session);
    playback->playing = true;
    playback->clock = clock;
    show(playback, session, inside ? session->time : start);
}

void pf_playback_step(pf_playback *playback, pf_session *session, double clock)
{
    if (!playback->playing)
        return;
    double start, end;
    pf_playback_range(session, &start, &end);
    /* A drag reruns from the state in which it started, so its time is not a wish to seek. */
    double time = pf_session_is_dragging(session) ? playback->time : session->time;
    time += fmax(clock - playback->clock, 0);
    playback->clock = fmax(clock, playback->clock);
    if (time >= end && (playback->once || end <= start)) {
        playback->playing = false;
        time = end;
    } else if (time >= end) {
        time = start + fmod(time - start, end - start);
    }
    show(playback, session, time);
}

void pf_playback_stop(pf_playback *playback, pf_session *session)
{
    if (!playback->playing)
        return;
    playback->playing = false;
    double fps = pf_scene_fps(session->scene);
    show(playback, session, round(session->time * fps) / fps);
}
