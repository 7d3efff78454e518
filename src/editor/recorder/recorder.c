#include "editor/recorder/recorder.h"

#include "editor/recorder/laps.h"
#include "editor/recorder/phases.h"

/* A stick passes through its centre all the time, so it must stay there to count as let go. */
static const double stick_patience = 0.3, recording_stick_patience = 2;
static const double remembered_seconds = 10; /* of a path that is not being recorded */

pf_recorder pf_recorder_make(pf_session *session, pf_autosave *autosave)
{
    return (pf_recorder){
        .session = session, .autosave = autosave, .settings = {.speed = 1, .punch_out = 1}};
}

void pf_recorder_free(pf_recorder *recorder)
{
    for (int i = 0; i < PF_HAND_COUNT; i++)
        pf_hand_free(&recorder->hands[i]);
}

static bool is_in_use(const pf_hand *hand)
{
    return hand->grip == PF_GRIP_HOLDING || hand->grip == PF_GRIP_RESTING;
}

static bool is_stale(const pf_recorder *recorder, const pf_hand *hand)
{
    const pf_session *session = recorder->session;
    if (hand->control >= session->scene->control_count)
        return true;
    return hand->grip == PF_GRIP_SETTLING &&
           (session->changes != recorder->settled_changes ||
            recorder->clock >= hand->let_go + pf_scene_settling_time(session->scene));
}

static void show_recording_time(pf_recorder *recorder)
{
    const pf_recording *recording = &recorder->recording;
    double time = pf_recorder_stamp(recorder, recorder->clock) - pf_lap_offset(recording);
    pf_session_set_time(recorder->session, fmin(time, recording->to));
}

void pf_recorder_advance(pf_recorder *recorder, double clock)
{
    recorder->clock = clock;
    recorder->changes += pf_recorder_is_running(recorder);
    pf_recording_start_if_due(recorder, clock);
    if (recorder->phase == PF_RECORDER_RECORDING)
        show_recording_time(recorder);
    pf_playback_step(&recorder->playback, recorder->session, clock);
    for (pf_hand *hand = recorder->hands; hand < recorder->hands + PF_HAND_COUNT; hand++)
        if (is_stale(recorder, hand))
            hand->grip = PF_GRIP_NONE;
}

bool pf_recorder_is_running(const pf_recorder *recorder)
{
    bool trails = pf_scene_settling_time(recorder->session->scene) > 0;
    for (const pf_hand *hand = recorder->hands; hand < recorder->hands + PF_HAND_COUNT; hand++)
        if (hand->grip == PF_GRIP_HOLDING ? trails : hand->grip != PF_GRIP_NONE)
            return true;
    return recorder->playback.playing || recorder->phase >= PF_RECORDER_COUNTING;
}

static bool is_free_for(const pf_recorder *recorder, int hand, int control)
{
    for (int i = 0; i < PF_HAND_COUNT; i++)
        if (is_in_use(&recorder->hands[i]) &&
            (i == hand) != (recorder->hands[i].control == control))
            return false;
    return true;
}

bool pf_recorder_grab(pf_recorder *recorder, int hand_index, int control, double clock, pf_vec3 at)
{
    if (!is_free_for(recorder, hand_index, control))
        return false;
    pf_hand *hand = &recorder->hands[hand_index];
    bool carries_on = hand->grip != PF_GRIP_NONE && hand->control == control;
    double time = pf_recorder_stamp(recorder, clock);
    if (!(carries_on ? pf_hand_add(hand, time, at) : pf_hand_restart(hand, time, at)))
        return false;
    hand->grip = PF_GRIP_HOLDING;
    hand->control = control;
    recorder->changes++;
    pf_recording_count_in(recorder, clock);
    return true;
}

void pf_recorder_move(pf_recorder *recorder, int hand_index, double clock, pf_vec3 at)
{
    pf_hand *hand = &recorder->hands[hand_index];
    if (hand->grip != PF_GRIP_HOLDING || !pf_hand_add(hand, pf_recorder_stamp(recorder, clock), at))
        return;
    recorder->changes++;
    if (recorder->phase == PF_RECORDER_RECORDING)
        pf_lap_journal(recorder, hand, hand->times.count - 1);
    else
        pf_hand_forget(hand, clock - remembered_seconds);
}

static bool has_rested(const pf_recorder *recorder, int hand_index)
{
    const pf_hand *hand = &recorder->hands[hand_index];
    double patience =
        recorder->phase >= PF_RECORDER_COUNTING ? recording_stick_patience : stick_patience;
    return hand->grip == PF_GRIP_RESTING &&
           (hand_index == PF_POINTER_HAND || recorder->clock >= hand->let_go + patience);
}

static void put_down(pf_recorder *recorder, pf_hand *hand)
{
    pf_session *session = recorder->session;
    const pf_control *control = &session->scene->controls[hand->control];
    pf_moment moment = pf_session_moment(session);
    if (!pf_vec3_equal(pf_hand_point(hand), pf_moment_ball(session->scene, &moment, hand->control)))
        pf_session_do(session, "ball.move %v control=%q", pf_hand_point(hand), control->name);
    hand->grip = PF_GRIP_SETTLING;
    recorder->settled_changes = session->changes;
}

/* False while any hand is, or may again be, at work. */
static bool all_have_rested(const pf_recorder *recorder, double *last_let_go)
{
    *last_let_go = -INFINITY;
    for (int i = 0; i < PF_HAND_COUNT; i++) {
        if (has_rested(recorder, i))
            *last_let_go = fmax(*last_let_go, recorder->hands[i].let_go);
        else if (is_in_use(&recorder->hands[i]))
            return false;
    }
    return true;
}

static void release_rested_hands(pf_recorder *recorder)
{
    double last_let_go;
    bool all = all_have_rested(recorder, &last_let_go);
    if (recorder->phase == PF_RECORDER_RECORDING) {
        if (all)
            pf_recording_end(recorder, last_let_go);
        return;
    }
    for (int i = 0; i < PF_HAND_COUNT; i++)
        if (has_rested(recorder, i))
            put_down(recorder, &recorder->hands[i]);
    if (all && recorder->phase == PF_RECORDER_COUNTING)
        recorder->phase = PF_RECORDER_ARMED;
}

void pf_recorder_let_go(pf_recorder *recorder, int hand_index, double clock)
{
    pf_hand *hand = &recorder->hands[hand_index];
    if (hand->grip != PF_GRIP_HOLDING)
        return;
    pf_recorder_move(recorder, hand_index, clock, pf_hand_point(hand));
    hand->grip = PF_GRIP_RESTING;
    hand->let_go = clock;
    release_rested_hands(recorder);
}

void pf_recorder_catch_up(pf_recorder *recorder)
{
    for (int i = 0; i < PF_HAND_COUNT; i++)
        if (recorder->hands[i].grip == PF_GRIP_HOLDING)
            pf_recorder_move(recorder, i, recorder->clock, pf_hand_point(&recorder->hands[i]));
    release_rested_hands(recorder);
    pf_recording_close_laps(recorder, recorder->clock);
    if (recorder->phase == PF_RECORDER_RECORDING)
        show_recording_time(recorder);
}

void pf_recorder_overlay(const pf_recorder *recorder, pf_live_control *controls)
{
    double now = pf_recorder_stamp(recorder, recorder->clock);
    for (const pf_hand *hand = recorder->hands; hand < recorder->hands + PF_HAND_COUNT; hand++) {
        if (hand->grip == PF_GRIP_NONE || is_stale(recorder, hand))
            continue;
        /* Rows that shared a time were moved apart, so the last may lie just ahead of now. */
        double latest = fmax(now, pf_path_end(&hand->path));
        controls[hand->control].path = &hand->path;
        controls[hand->control].path_offset = latest - recorder->session->time;
    }
}
