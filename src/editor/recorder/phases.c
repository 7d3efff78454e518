/* A recording from arming to its end. */
#include "editor/recorder/phases.h"

#include "editor/recorder/laps.h"

static const double lead_in = 1;         /* seconds played before a punch-in */
static const double shortest_lap = 0.25; /* seconds */

double pf_recorder_stamp(const pf_recorder *recorder, double clock)
{
    const pf_recording *recording = &recorder->recording;
    if (recorder->phase != PF_RECORDER_RECORDING)
        return clock;
    return recording->start + fmax(clock - recording->clock, 0) * recording->settings.speed;
}

void pf_recorder_arm(pf_recorder *recorder)
{
    if (recorder->phase != PF_RECORDER_OFF)
        return;
    recorder->phase = PF_RECORDER_ARMED;
    for (int i = 0; i < PF_HAND_COUNT; i++)
        if (recorder->hands[i].grip == PF_GRIP_HOLDING)
            pf_recording_count_in(recorder, recorder->clock);
}

static pf_recording plan(const pf_recorder *recorder, double clock)
{
    pf_recorder_settings settings = recorder->settings;
    pf_recording recording = {.clock = clock + settings.countdown, .settings = settings};
    pf_playback_range(recorder->session, &recording.from, &recording.to);
    recording.start = recording.from;
    if (settings.punch) {
        recording.from = fmin(settings.punch_in, settings.punch_out);
        recording.to = fmax(settings.punch_in, settings.punch_out);
        recording.start = fmax(recording.from - lead_in, 0);
    } else if (!settings.loop) {
        recording.to = PF_MAX_SECONDS;
    }
    recording.to = fmax(recording.to, recording.from + shortest_lap);
    return recording;
}

void pf_recording_count_in(pf_recorder *recorder, double clock)
{
    if (recorder->phase != PF_RECORDER_ARMED)
        return;
    recorder->playback.playing = false;
    recorder->recording = plan(recorder, clock);
    recorder->phase = PF_RECORDER_COUNTING;
    pf_session_set_time(recorder->session, recorder->recording.start);
    pf_recording_start_if_due(recorder, clock);
}

void pf_recording_start_if_due(pf_recorder *recorder, double clock)
{
    if (recorder->phase != PF_RECORDER_COUNTING || clock < recorder->recording.clock)
        return;
    recorder->phase = PF_RECORDER_RECORDING;
    for (pf_hand *hand = recorder->hands; hand < recorder->hands + PF_HAND_COUNT; hand++) {
        if (hand->grip == PF_GRIP_SETTLING)
            hand->grip = PF_GRIP_NONE;
        if (hand->grip != PF_GRIP_NONE)
            pf_hand_restart(hand, recorder->recording.start, pf_hand_point(hand));
    }
    pf_lap_begin(recorder);
}

static void free_hands(pf_recorder *recorder)
{
    recorder->phase = PF_RECORDER_OFF;
    recorder->changes++;
    for (int i = 0; i < PF_HAND_COUNT; i++)
        recorder->hands[i].grip = PF_GRIP_NONE;
}

static void end_at(pf_recorder *recorder, double end)
{
    pf_lap_keep(recorder, end);
    free_hands(recorder);
    pf_session_set_time(recorder->session, fmax(end - pf_lap_offset(&recorder->recording), 0));
}

void pf_recording_close_laps(pf_recorder *recorder, double clock)
{
    pf_recording *recording = &recorder->recording;
    while (recorder->phase == PF_RECORDER_RECORDING) {
        double end = recording->to + pf_lap_offset(recording);
        if (pf_recorder_stamp(recorder, clock) < end)
            return;
        if (!recording->settings.loop) {
            end_at(recorder, end);
            return;
        }
        pf_lap_keep(recorder, end);
        recording->laps++;
        pf_lap_begin(recorder);
    }
}

void pf_recording_end(pf_recorder *recorder, double clock)
{
    pf_recording_close_laps(recorder, clock);
    if (recorder->phase != PF_RECORDER_RECORDING)
        return;
    double end = pf_recorder_stamp(recorder, clock);
    for (const pf_hand *hand = recorder->hands; hand < recorder->hands + PF_HAND_COUNT; hand++)
        if (hand->grip != PF_GRIP_NONE)
            end = fmax(end, pf_path_end(&hand->path));
    end_at(recorder, end);
}

void pf_recorder_finish(pf_recorder *recorder)
{
    pf_recording_end(recorder, recorder->clock);
    free_hands(recorder);
}

void pf_recorder_cancel(pf_recorder *recorder)
{
    if (recorder->phase == PF_RECORDER_RECORDING) {
        pf_journal_end(recorder->autosave);
        pf_session_set_time(recorder->session, recorder->recording.from);
    }
    free_hands(recorder);
}
