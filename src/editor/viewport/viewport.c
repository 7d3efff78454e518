/* The life of a viewport, and what its panels share. */
#include "editor/recorder/gamepad.h"
#include "editor/viewport/navigation.h"
#include "editor/viewport/state.h"

#include <stdlib.h>

pf_viewport *pf_viewport_create(pf_ui *ui, pf_session *session, pf_autosave *autosave)
{
    pf_viewport *viewport = calloc(1, sizeof *viewport);
    if (!viewport)
        return NULL;
    *viewport = (pf_viewport){
        .ui = ui,
        .session = session,
        .recorder = pf_recorder_make(session, autosave),
        .stick_controls = {0, 1},
        .lens.camera = pf_camera_default(PF_QUAT_IDENTITY),
        .documents = session->documents,
        .switches = {[PF_SHOW_MARKERS] = true, [PF_SHOW_GRID] = true, [PF_FOLLOW_TRAVEL] = true},
        .nudge_radius = 0.25,
        .clicked = {-1, -1},
        .pad.shows_health = true,
        .pad.shows_poses = true,
        .help = ""};
    return viewport;
}

void pf_viewport_destroy(pf_viewport *viewport)
{
    if (!viewport)
        return;
    pf_recorder_free(&viewport->recorder);
    pf_shown_free(&viewport->shown);
    pf_pad_free(&viewport->pad);
    pf_hand_free(&viewport->retime.hand);
    pf_shared_release(viewport->framed);
    free(viewport->views.items);
    free(viewport);
}

void pf_viewport_cancel(pf_viewport *viewport)
{
    if (viewport->drag.kind != PF_DRAG_NONE || viewport->retime.performing) {
        pf_session_cancel(viewport->session);
        pf_ui_let_go(viewport->ui);
    }
    viewport->drag.kind = PF_DRAG_NONE;
    viewport->retime.performing = false;
    pf_recorder_cancel(&viewport->recorder);
}

static void greet_document(pf_viewport *viewport)
{
    pf_viewport_cancel(viewport);
    viewport->documents = viewport->session->documents;
    viewport->recorder.playback.playing = false;
    viewport->graph = (pf_graph){0};
    viewport->clicked = (pf_pick){-1, -1};
    viewport->switches[PF_SHOW_MARKERS] = true;
    for (int stick = 0; stick < PF_STICK_COUNT; stick++)
        viewport->stick_controls[stick] = stick;
    pf_shown_end_walk(&viewport->shown);
    pf_shared_release(viewport->framed);
    viewport->framed = NULL;
}

/* A dialog or a menu can take the pointer away in mid-drag, and then no release comes. */
static void drop_lost_drag(pf_viewport *viewport)
{
    if (pf_ui_is_holding(viewport->ui))
        return;
    viewport->drag.kind = PF_DRAG_NONE;
    viewport->retime.performing = false;
    pf_recorder_let_go(&viewport->recorder, PF_POINTER_HAND, viewport->ui->time);
}

void pf_viewport_begin(pf_viewport *viewport)
{
    pf_ui *ui = viewport->ui;
    pf_recorder *recorder = &viewport->recorder;
    viewport->help = "";
    viewport->views.count = 0;
    viewport->shows_feet = false;
    if (viewport->documents != viewport->session->documents)
        greet_document(viewport);
    pf_recorder_advance(recorder, ui->time);
    for (int i = 0; i < ui->event_count; i++)
        if (ui->events[i].kind == PF_EVENT_GAMEPAD)
            pf_gamepad_perform(recorder, viewport->stick_controls, &ui->events[i]);
    if (ui->event_count > 0)
        return;
    drop_lost_drag(viewport);
    pf_recorder_catch_up(recorder);
    pf_retime_step(viewport);
    if (pf_recorder_is_running(recorder) || viewport->retime.performing)
        pf_ui_wake(ui, 0);
}

bool pf_viewport_refresh(pf_viewport *viewport)
{
    if (!pf_shown_update(&viewport->shown, &viewport->recorder))
        return false;
    pf_navigation_follow(viewport);
    return true;
}

void pf_viewport_draw_view(pf_viewport *viewport, pf_rect rect, pf_view view)
{
    pf_draw_list *draw = &viewport->ui->draw;
    pf_point size = pf_draw_pixel_size(draw, rect);
    view.width = (int)size.x;
    view.height = (int)size.y;
    if (!draw->muted && view.width > 0 && view.height > 0 && PF_PUSH(viewport->views, view))
        pf_draw_image(draw, rect, viewport->views.count - 1, PF_COLOR_WHITE);
}

const pf_view *pf_viewport_views(const pf_viewport *viewport, int *count)
{
    *count = viewport->views.count;
    return viewport->views.items;
}

const char *pf_viewport_help(const pf_viewport *viewport)
{
    return viewport->help;
}

const pf_pose *pf_viewport_pose(pf_viewport *viewport)
{
    return pf_viewport_refresh(viewport) ? viewport->shown.pose : NULL;
}

pf_vec3 pf_viewport_ball(pf_viewport *viewport, int control)
{
    return pf_viewport_refresh(viewport) ? pf_shown_ball(&viewport->shown, control) : (pf_vec3){0};
}

const pf_camera *pf_viewport_camera(const pf_viewport *viewport)
{
    return &viewport->lens.camera;
}

bool pf_viewport_is_playing(const pf_viewport *viewport)
{
    return viewport->recorder.playback.playing;
}

bool pf_viewport_is_armed(const pf_viewport *viewport)
{
    return viewport->recorder.phase != PF_RECORDER_OFF;
}

bool pf_viewport_is_recording(const pf_viewport *viewport)
{
    return viewport->recorder.phase == PF_RECORDER_RECORDING;
}

void pf_viewport_stop(pf_viewport *viewport)
{
    pf_playback_stop(&viewport->recorder.playback, viewport->session);
    if (viewport->recorder.phase >= PF_RECORDER_COUNTING)
        pf_recorder_finish(&viewport->recorder);
}

bool pf_viewport_shows_joint(pf_viewport *viewport, int joint)
{
    return viewport->switches[PF_SHOW_HELPERS] || !pf_viewport_refresh(viewport) ||
           viewport->shown.roles[joint].moves_vertices;
}

const char *pf_viewport_joint_name(const pf_viewport *viewport, int joint)
{
    return viewport->session->scene->character->skeleton.joints[joint].name;
}
