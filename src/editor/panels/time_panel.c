/* The strip along the bottom: the time slider, the transport and the range slider. */
#include "editor/actions.h"
#include "editor/state.h"

#define SLIDER_HEIGHT 38.0f
#define CONTROLS_WIDTH 240.0f
#define FIELD_WIDTH 60.0f
#define BUTTON_WIDTH 34.0f
#define HANDLE_WIDTH 10.0f
#define FRAMES_A_POINT 0.25

/* Shows seconds as frames. */
static bool frame_field(pf_editor *editor, pf_rect rect, const char *tip, double *seconds)
{
    double fps = pf_scene_fps(editor->session->scene), frame = rint(*seconds * fps);
    pf_number_style style = {.high = PF_MAX_SECONDS * fps, .step = FRAMES_A_POINT, .whole = true};
    bool changed = pf_ui_number(&editor->ui, rect, tip, style, &frame);
    pf_ui_tooltip(&editor->ui, tip);
    if (changed)
        *seconds = frame / fps;
    return changed;
}

static void transport(pf_editor *editor, pf_rect rect)
{
    double time = editor->session->time;
    if (frame_field(editor, pf_rect_inset(pf_cut_left(&rect, FIELD_WIDTH), 0, 3),
                    "The current frame", &time)) {
        pf_viewport_stop(editor->viewport);
        pf_session_set_time(editor->session, time);
    }
    pf_cut_left(&rect, PF_PADDING);
    pf_icon play = pf_viewport_is_playing(editor->viewport) ? PF_ICON_STOP : PF_ICON_PLAY;
    pf_action_icon(editor, pf_cut_left(&rect, BUTTON_WIDTH), PF_ICON_TO_START, "time.start");
    pf_action_icon(editor, pf_cut_left(&rect, BUTTON_WIDTH), PF_ICON_PREVIOUS_KEY,
                   "time.previous_key");
    pf_action_icon(editor, pf_cut_left(&rect, BUTTON_WIDTH), play, "play.toggle");
    pf_action_icon(editor, pf_cut_left(&rect, BUTTON_WIDTH), PF_ICON_NEXT_KEY, "time.next_key");
    pf_action_icon(editor, pf_cut_left(&rect, BUTTON_WIDTH), PF_ICON_TO_END, "time.end");
}

static void record_button(pf_editor *editor, pf_rect rect)
{
    pf_ui *ui = &editor->ui;
    bool armed = pf_viewport_is_armed(editor->viewport);
    pf_touch touch = pf_ui_touch(ui, "record", rect);
    pf_ui_tooltip(
        ui, "Record (Ctrl+R): the take starts when you grab the ball, and ends when you let go.");
    pf_color face = armed ? pf_color_mix(PF_COLOR_BAR, PF_COLOR_RECORD, 0.45f) : PF_COLOR_RAISED;
    pf_draw_rect(&ui->draw, rect, PF_RADIUS,
                 pf_color_mix(face, PF_COLOR_WHITE, touch.hovered ? 0.1f : 0));
    pf_cut_left(&rect, PF_GAP);
    pf_draw_icon(&ui->draw, pf_cut_left(&rect, PF_ROW_HEIGHT), PF_ICON_RECORD,
                 armed ? PF_COLOR_WHITE : PF_COLOR_RECORD);
    const char *label = pf_viewport_is_recording(editor->viewport) ? "Stop" : "Armed";
    pf_draw_text(&ui->draw, rect, armed ? label : "Record", PF_FACE_REGULAR, PF_COLOR_TEXT);
    if (touch.clicked)
        pf_action_run(editor, "record.arm");
}

static void modes(pf_editor *editor, pf_rect rect)
{
    pf_ui *ui = &editor->ui;
    record_button(editor, pf_cut_left(&rect, pf_ui_button_width(ui, "Record") + PF_LINE_HEIGHT));
    pf_cut_left(&rect, PF_GAP);
    pf_action_icon(editor, pf_cut_right(&rect, BUTTON_WIDTH), PF_ICON_LOOP, "play.loop");
    pf_cut_right(&rect, PF_GAP);
    pf_action_icon(editor, pf_cut_left(&rect, BUTTON_WIDTH), PF_ICON_TIME_KEY, "timekey.set");
    if (pf_ui_chip(ui, rect, "Auto-Key", editor->session->auto_key))
        pf_action_run(editor, "time.auto_key");
    pf_ui_tooltip(ui, "While it is on, posing a joint sets a time key.");
}

static void set_range(pf_session *session, pf_span_of_time range)
{
    if (range.to > range.from)
        pf_session_drag(session, "time.range %f %f", range.from, range.to);
}

/* A press near an end of the bar moves that end, and one between them moves both. */
static void drag_range(pf_editor *editor, pf_touch touch, pf_rect track)
{
    const pf_time_slider *slider = &editor->time_slider;
    pf_span_of_time range = slider->range_at_press;
    double fps = pf_scene_fps(editor->session->scene),
           seconds_a_point = slider->whole_at_press / track.width;
    double pressed = (touch.start.x - track.x) * seconds_a_point,
           reach = HANDLE_WIDTH * seconds_a_point;
    double shift = rint((editor->ui.pointer.x - touch.start.x) * seconds_a_point * fps) / fps;
    if (pressed >= range.to - reach) {
        range.to = fmax(range.to + shift, range.from + 1 / fps);
    } else if (pressed <= range.from + reach) {
        range.from = pf_clamp_double(range.from + shift, 0, range.to - 1 / fps);
    } else {
        shift = fmax(shift, -range.from);
        range = (pf_span_of_time){range.from + shift, range.to + shift};
    }
    set_range(editor->session, range);
}

static void range_bar(pf_editor *editor, pf_rect track, pf_span_of_time range)
{
    pf_ui *ui = &editor->ui;
    pf_time_slider *slider = &editor->time_slider;
    pf_touch touch = pf_ui_touch(ui, "range", track);
    double whole = fmax(range.to, editor->session->scene->duration);
    if (touch.pressed) {
        slider->range_at_press = range;
        slider->whole_at_press = whole;
    }
    if (touch.double_clicked)
        pf_session_do(editor->session, "time.range");
    if (touch.held && touch.dragged) {
        drag_range(editor, touch, track);
        whole = fmax(slider->whole_at_press, range.to);
    }
    if (touch.hovered)
        editor->help = "Drag the bar or its ends to choose what plays. Double-click for the whole "
                       "performance.";
    pf_draw_rect(&ui->draw, track, PF_RADIUS, PF_COLOR_WELL);
    pf_rect bar = pf_rect_inset(track, 2, 2);
    float width = bar.width;
    pf_cut_left(&bar, (float)(range.from / whole) * width);
    bar.width = pf_max((float)((range.to - range.from) / whole) * width, PF_GAP);
    pf_draw_rect(&ui->draw, bar, PF_RADIUS - 1,
                 touch.hovered || touch.held ? PF_COLOR_HOVER : PF_COLOR_RAISED);
    pf_draw_rect(&ui->draw, pf_rect_inset(pf_cut_left(&bar, HANDLE_WIDTH), 4, 4), 1, PF_COLOR_DIM);
    pf_draw_rect(&ui->draw, pf_rect_inset(pf_cut_right(&bar, HANDLE_WIDTH), 4, 4), 1, PF_COLOR_DIM);
}

static void range_slider(pf_editor *editor, pf_rect rect)
{
    pf_span_of_time range;
    pf_session_range(editor->session, &range.from, &range.to);
    pf_span_of_time typed = range;
    if (frame_field(editor, pf_cut_left(&rect, FIELD_WIDTH), "The first frame of the range",
                    &typed.from))
        set_range(editor->session, typed);
    if (frame_field(editor, pf_cut_right(&rect, FIELD_WIDTH), "The last frame of the range",
                    &typed.to))
        set_range(editor->session, typed);
    range_bar(editor, pf_rect_inset(rect, PF_GAP, 2), range);
}

void pf_time_panel(pf_editor *editor, pf_rect rect)
{
    pf_ui_push(&editor->ui, "time", 0);
    pf_draw_rect(&editor->ui.draw, rect, 0, PF_COLOR_PANEL);
    rect = pf_rect_inset(rect, PF_PADDING, PF_GAP);
    pf_rect controls = pf_cut_right(&rect, CONTROLS_WIDTH);
    pf_cut_right(&rect, PF_PADDING);
    pf_time_slider_make(editor, pf_cut_top(&rect, SLIDER_HEIGHT));
    transport(editor, pf_rect_inset(pf_cut_top(&controls, SLIDER_HEIGHT), 0, PF_GAP + 1));
    range_slider(editor, pf_cut_bottom(&rect, PF_ROW_HEIGHT));
    modes(editor, pf_cut_bottom(&controls, PF_ROW_HEIGHT));
    pf_ui_pop(&editor->ui);
}
