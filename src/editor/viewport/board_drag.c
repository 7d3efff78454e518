/* Dragging a ball, a marker or a point of a path. */
#include "editor/viewport/board.h"

static const float points_per_notch = 24;

bool pf_is_board_drag(pf_drag_kind kind)
{
    return kind == PF_DRAG_BALL || kind == PF_DRAG_MARKER || kind == PF_DRAG_PATH;
}

void pf_board_press(pf_viewport *viewport, pf_drag found)
{
    pf_session *session = viewport->session;
    /* One who is about to perform means to start from that key, not to move it. */
    if (found.kind == PF_DRAG_MARKER && pf_viewport_is_armed(viewport))
        found.kind = PF_DRAG_BALL;
    if (found.control != session->selection.control)
        pf_session_do(session, "select.control %q", session->scene->controls[found.control].name);
    if (found.kind != PF_DRAG_BALL || pf_recorder_grab(&viewport->recorder, PF_POINTER_HAND,
                                                       found.control, viewport->ui->time, found.at))
        viewport->drag = found;
}

static void follow(pf_drag *drag, const pf_board *board, const pf_event *event)
{
    pf_point moved = pf_point_sub(event->pointer, drag->pointer);
    drag->pointer = event->pointer;
    if (event->kind == PF_EVENT_SCROLL) {
        drag->at = pf_board_push(board, drag->at, event->scroll.y * points_per_notch);
    } else if (board->control->dimensions == 3 && (event->modifiers & PF_CTRL)) {
        drag->at = pf_board_push(board, drag->at, -moved.y);
        drag->offset = pf_point_sub(drag->offset, moved);
    } else if (moved.x != 0 || moved.y != 0) {
        drag->at =
            pf_board_slide(board, drag->at, pf_point_add_scaled(event->pointer, drag->offset, 1));
    }
}

static void follow_events(pf_viewport *viewport, const pf_board *board)
{
    const pf_ui *ui = viewport->ui;
    for (int i = 0; i < ui->event_count; i++) {
        const pf_event *event = &ui->events[i];
        if (event->kind != PF_EVENT_MOVE && event->kind != PF_EVENT_SCROLL)
            continue;
        follow(&viewport->drag, board, event);
        if (viewport->drag.kind == PF_DRAG_BALL)
            pf_recorder_move(&viewport->recorder, PF_POINTER_HAND, event->time, viewport->drag.at);
    }
}

static void drag_marker(pf_viewport *viewport, const pf_control *control, pf_touch touch)
{
    const pf_drag *drag = &viewport->drag;
    if (drag->item >= control->key_count)
        return;
    const char *key = control->keys[drag->item].name;
    if (touch.dragged)
        pf_session_drag(viewport->session, "key.move %v key=%q control=%q", drag->at, key,
                        control->name);
    else if (touch.released) {
        pf_playback_stop(&viewport->recorder.playback, viewport->session);
        pf_session_do(viewport->session, "key.go %q control=%q", key, control->name);
    }
}

static void drag_path(pf_viewport *viewport, const pf_control *control)
{
    const pf_drag *drag = &viewport->drag;
    const pf_take *take = pf_control_take(control);
    if (take)
        pf_session_drag(viewport->session, "take.nudge %f %v radius=%f take=%q control=%q",
                        drag->time, pf_vec3_sub(drag->at, drag->start), viewport->nudge_radius,
                        take->name, control->name);
}

void pf_board_drag(pf_viewport *viewport, const pf_board *board, pf_touch touch)
{
    if (viewport->ui->event_count == 0)
        return;
    follow_events(viewport, board);
    if (viewport->drag.kind == PF_DRAG_MARKER)
        drag_marker(viewport, board->control, touch);
    else if (viewport->drag.kind == PF_DRAG_PATH && touch.dragged)
        drag_path(viewport, board->control);
    else if (viewport->drag.kind == PF_DRAG_BALL && touch.released)
        pf_recorder_let_go(&viewport->recorder, PF_POINTER_HAND, viewport->ui->time);
}

const char *pf_board_help(const pf_viewport *viewport, pf_drag found)
{
    const pf_scene *scene = viewport->shown.scene;
    if (!pf_is_board_drag(found.kind) || found.control >= scene->control_count)
        return NULL;
    if (found.kind == PF_DRAG_PATH)
        return "Drag to bend the take's path here. The raw take is kept.";
    if (pf_viewport_is_recording(viewport))
        return "Recording. Let go to keep the take; Esc cancels it.";
    if (pf_viewport_is_armed(viewport))
        return "Drag to record. The take ends when you let go.";
    if (found.kind == PF_DRAG_MARKER)
        return "Click to jump to this key. Drag to move its marker. Right-click for more.";
    if (scene->controls[found.control].dimensions == 3)
        return "Drag to blend. Ctrl+drag, or the wheel while dragging, moves it in depth.";
    return "Drag to blend. Shift+drag moves the marker beneath. Ctrl+K sets a key here.";
}
