/* The Takes panel: the recorder's settings, a control's takes, and their clean-up. */
#include "base/number.h"
#include "editor/studio/rows.h"

#include <stdio.h>

static const pf_number_style seconds = {.high = PF_MAX_SECONDS, .unit = " s"};

static void record_button(pf_viewport *viewport, pf_rect rect)
{
    const pf_viewport_action *arm = pf_viewport_action_find("record.arm");
    pf_ui *ui = viewport->ui;
    const char *label = viewport->recorder.phase >= PF_RECORDER_COUNTING ? "Finish the take"
                        : pf_viewport_is_armed(viewport)                 ? "Armed: grab the ball"
                                                                         : "Arm recording";
    bool clicked = pf_viewport_is_armed(viewport) ? pf_ui_button(ui, rect, label)
                                                  : pf_ui_primary_button(ui, rect, label);
    pf_ui_tooltip(ui, "The take starts when you grab the ball and ends when you let go (Ctrl+R)");
    if (clicked)
        arm->run(viewport, arm->value);
}

static void punch_rows(pf_viewport *viewport, pf_column *column)
{
    pf_recorder_settings *settings = &viewport->recorder.settings;
    if (pf_toggle_row(column, "Punch in", "Replace only a span of the take that plays",
                      &settings->punch) &&
        settings->punch) {
        double start, end;
        pf_playback_range(viewport->session, &start, &end);
        double now = viewport->session->time;
        settings->punch_in = !viewport->session->has_range && now < end ? now : start;
        settings->punch_out = end;
    }
    if (!settings->punch)
        return;
    pf_number_row(column, "From", "Where the new performance starts", seconds, &settings->punch_in);
    pf_number_row(column, "To", "Where the old take carries on", seconds, &settings->punch_out);
}

static void recorder_rows(pf_viewport *viewport, pf_column *column)
{
    pf_recorder_settings *settings = &viewport->recorder.settings;
    record_button(viewport, pf_column_row(column, PF_BAR_HEIGHT));
    pf_number_row(column, "Countdown", "From grabbing the ball to the start of the take",
                  (pf_number_style){.high = 10, .step = 0.05, .whole = true, .unit = " s"},
                  &settings->countdown);
    pf_number_row(column, "Speed", "Below 1, time runs slowly while you record",
                  (pf_number_style){.low = 0.05, .high = 4, .unit = "\u00d7"}, &settings->speed);
    pf_toggle_row(column, "Loop recording", "Go round the range; each lap is a take of its own",
                  &settings->loop);
    punch_rows(viewport, column);
}

static void take_row(pf_viewport *viewport, pf_rect row, const pf_control *control,
                     const pf_take *take)
{
    pf_ui *ui = viewport->ui;
    bool plays = take == pf_control_take(control);
    if (pf_ui_list_row(ui, row, "take", plays, PF_ROW_HEIGHT).clicked) {
        if (plays)
            pf_session_do(viewport->session, "take.deactivate");
        else
            pf_session_do(viewport->session, "take.activate %q", take->name);
    }
    pf_ui_tooltip(ui, plays ? "This take plays; click to play none" : "Click to play this take");
    if (pf_ui_icon_button(ui, pf_cut_right(&row, PF_ROW_HEIGHT), PF_ICON_DELETE, "Delete this take",
                          false))
        pf_session_do(viewport->session, "take.delete %q", take->name);
    char length[48];
    snprintf(length, sizeof length, "%s s",
             pf_rounded_text(pf_take_end(take) - pf_take_start(take), 3).text);
    pf_draw_item(&ui->draw, row, plays ? PF_ICON_PLAY : PF_ICON_TAKE, take->name, length,
                 plays ? PF_COLOR_WHITE : PF_COLOR_TEXT);
}

static void take_rows(pf_viewport *viewport, pf_column *column, const pf_control *control)
{
    char title[96];
    snprintf(title, sizeof title, "Takes of %s", control->name);
    pf_column_heading(column, title);
    if (control->take_count == 0)
        pf_column_note(column, "None yet. Other layers play their takes while you record.");
    pf_row_run rows = pf_column_rows(column, control->take_count, PF_ROW_HEIGHT);
    for (int i = rows.first; i < rows.end; i++) {
        pf_ui_push(viewport->ui, "take", i);
        take_row(viewport, pf_row_at(&rows, i), control, &control->takes[i]);
        pf_ui_pop(viewport->ui);
    }
}

static void cleanup_numbers(pf_viewport *viewport, pf_column *column, const pf_take *take)
{
    const pf_cleanup *cleanup = &take->cleanup;
    struct {
        const char *label, *parameter, *tip;
        pf_number_style style;
        double value;
    } rows[] = {{"Smoothing",
                 "smoothing",
                 "Removes shakes quicker than this, without lag",
                 {.high = 2, .step = 0.002, .unit = " s"},
                 cleanup->smoothing},
                {"Trim start", "trim_start", "Cut from the start", seconds, cleanup->trim_start},
                {"Trim end", "trim_end", "Cut from the end", seconds, cleanup->trim_end},
                {"Close loop", "close_loop",
                 "Bends this much of the end to meet the start smoothly", seconds,
                 cleanup->close_loop},
                {"Repeats",
                 "repeats",
                 "How many times it plays",
                 {.low = 1, .high = 10000, .step = 0.05, .whole = true},
                 pf_max_int(cleanup->repeats, 1)},
                {"Time scale",
                 "time_scale",
                 "2 takes twice as long",
                 {.low = 0.01, .high = 100, .unit = "\u00d7"},
                 cleanup->time_scale > 0 ? cleanup->time_scale : 1},
                {"Shift", "shift", "Plays it later or earlier", {.unit = " s"}, cleanup->shift}};
    for (int i = 0; i < PF_COUNT(rows); i++)
        if (pf_number_row(column, rows[i].label, rows[i].tip, rows[i].style, &rows[i].value))
            pf_session_drag(viewport->session, "take.clean take=%q %s=%f", take->name,
                            rows[i].parameter, rows[i].value);
}

static void cleanup_rows(pf_viewport *viewport, pf_column *column, const pf_take *take)
{
    pf_column_heading(column, "Clean-up");
    cleanup_numbers(viewport, column, take);
    pf_toggle_row(column, "Edit the path", "Show the path, and drag its points",
                  &viewport->switches[PF_SHOW_PATH]);
    if (viewport->switches[PF_SHOW_PATH])
        pf_number_row(column, "Softness", "How far either side of a dragged point the path follows",
                      (pf_number_style){.low = 0.02, .high = 10, .unit = " s"},
                      &viewport->nudge_radius);
    if (pf_button_if(viewport->ui, true, pf_column_row(column, PF_ROW_HEIGHT),
                     "Back to the raw take", "Drop all clean-up, path edits and retiming"))
        pf_session_do(viewport->session, "take.reset take=%q", take->name);
}

void pf_takes_panel(pf_viewport *viewport, pf_rect rect)
{
    pf_column column = pf_column_begin(viewport->ui, rect, "takes");
    const pf_control *control = pf_session_control(viewport->session);
    if (control) {
        recorder_rows(viewport, &column);
        take_rows(viewport, &column, control);
    } else {
        pf_column_note(&column, "A take is a recorded path of a ball. Pose the character and press "
                                "Ctrl+K to make a ball and its first key.");
    }
    if (control && pf_control_take(control))
        cleanup_rows(viewport, &column, pf_control_take(control));
    pf_retime_rows(viewport, &column);
    pf_column_end(&column);
}
