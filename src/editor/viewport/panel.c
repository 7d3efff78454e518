/* The viewport panel: what the pointer does in it, and the order in which it is drawn. */
#include "editor/viewport/board.h"
#include "editor/viewport/navigation.h"
#include "editor/viewport/overlays.h"
#include "editor/viewport/posing.h"

static const char menu_name[] = "viewport menu";

static const char *const tool_help[] = {
    [PF_TOOL_SELECT] =
        "Click or box joints; Shift toggles. Alt+drag or right drag moves the camera.",
    [PF_TOOL_MOVE] = "Click a joint, then drag an arrow, a plane or the centre. Ctrl snaps.",
    [PF_TOOL_ROTATE] = "Click a joint, then drag a ring, or inside them to roll. Ctrl snaps.",
    [PF_TOOL_SCALE] = "Click a joint, then drag a box, or the centre to scale evenly. Ctrl snaps.",
    [PF_TOOL_IK] = "Drag a hand or a foot. P pins the selection; [ and ] change the chain.",
    [PF_TOOL_GRAB] =
        "Drag part of the character, and the ball goes where the blend puts it there."};

static pf_drag find_marker(const pf_viewport *viewport)
{
    int control = viewport->session->selection.control;
    if (control < 0 || !viewport->switches[PF_SHOW_MARKERS])
        return (pf_drag){0};
    pf_board board = pf_viewport_board(viewport, control);
    return pf_board_find_marker(viewport, &board);
}

static pf_drag find_path(const pf_viewport *viewport)
{
    int control = viewport->session->selection.control;
    if (control < 0)
        return (pf_drag){0};
    pf_board board = pf_viewport_board(viewport, control);
    return pf_board_find_path(viewport, &board);
}

/* The selected control's ball wins where balls overlap. */
static pf_drag find_ball(const pf_viewport *viewport)
{
    pf_drag found = {0};
    for (int control = 0; control < viewport->shown.scene->control_count; control++) {
        pf_board board = pf_viewport_board(viewport, control);
        pf_drag ball = pf_board_find_ball(viewport, &board);
        if (ball.kind && (!found.kind || control == viewport->session->selection.control))
            found = ball;
    }
    return found;
}

static pf_drag find(const pf_viewport *viewport)
{
    pf_drag found = pf_board_choose(viewport, find_ball(viewport), find_marker(viewport));
    if (!found.kind)
        found = pf_posing_find_handle(viewport);
    return found.kind ? found : find_path(viewport);
}

static void press(pf_viewport *viewport, pf_touch touch)
{
    if (touch.button != PF_BUTTON_LEFT || (viewport->ui->modifiers & PF_ALT)) {
        viewport->drag =
            (pf_drag){.kind = PF_DRAG_CAMERA,
                      .item = (int)pf_camera_move_for(touch.button, viewport->ui->modifiers)};
        return;
    }
    if (!pf_is_board_drag(find(viewport).kind))
        pf_shown_end_walk(&viewport->shown);
    if (!pf_viewport_refresh(viewport))
        return;
    pf_drag found = find(viewport);
    if (pf_is_board_drag(found.kind))
        pf_board_press(viewport, found);
    else if (found.kind == PF_DRAG_GIZMO)
        viewport->drag = found;
    else
        pf_posing_press(viewport);
}

static void drag_camera(pf_viewport *viewport, pf_touch touch)
{
    if (touch.dragged)
        pf_navigation_move(viewport, (pf_camera_move)viewport->drag.item, touch.moved);
    else if (touch.released && touch.button == PF_BUTTON_RIGHT && !viewport->ui->modifiers)
        pf_context_menu_open(viewport, menu_name,
                             (pf_context){find_marker(viewport), pf_posing_pick(viewport)});
}

static void drag(pf_viewport *viewport, pf_touch touch)
{
    pf_drag_kind kind = viewport->drag.kind;
    if (pf_is_board_drag(kind) && viewport->drag.control < viewport->shown.scene->control_count) {
        pf_board board = pf_viewport_board(viewport, viewport->drag.control);
        pf_board_drag(viewport, &board, touch);
    } else if (kind == PF_DRAG_CAMERA) {
        drag_camera(viewport, touch);
    } else if (kind == PF_DRAG_GIZMO) {
        pf_posing_drag_gizmo(viewport, touch);
    } else if (kind == PF_DRAG_GRAB || kind == PF_DRAG_EXACT_GRAB) {
        pf_posing_drag_grab(viewport, touch);
    } else if (kind == PF_DRAG_MARQUEE && touch.released) {
        pf_posing_select(viewport, touch);
    }
    if (touch.released)
        viewport->drag.kind = PF_DRAG_NONE;
}

static void take_input(pf_viewport *viewport, pf_touch touch)
{
    pf_ui *ui = viewport->ui;
    pf_point scroll = pf_ui_take_scroll(ui, viewport->lens.rect);
    if (!touch.held && scroll.y != 0)
        pf_navigation_zoom(viewport, scroll.y);
    if (touch.pressed)
        press(viewport, touch);
    else if (touch.held || touch.released)
        drag(viewport, touch);
    if (viewport->tool != PF_TOOL_IK)
        return;
    if (pf_ui_take_key(ui, '[', 0))
        pf_posing_change_chain(viewport, -1);
    if (pf_ui_take_key(ui, ']', 0))
        pf_posing_change_chain(viewport, 1);
}

static void draw_picture(pf_viewport *viewport)
{
    const pf_shown *shown = &viewport->shown;
    for (int joint = 0; joint < shown->scene->character->skeleton.joint_count; joint++)
        shown->highlighted[joint] = viewport->session->joints[joint].selected ||
                                    viewport->session->joints[shown->roles[joint].bone].selected;
    pf_viewport_draw_view(viewport, viewport->lens.rect,
                          (pf_view){.camera = viewport->lens.camera,
                                    .scene = shown->scene,
                                    .pose = shown->pose,
                                    .shading = viewport->shading,
                                    .highlighted = shown->highlighted,
                                    .grid = viewport->switches[PF_SHOW_GRID],
                                    .shadow = viewport->switches[PF_SHOW_GRID],
                                    .ground = viewport->ground,
                                    .ghost_count = pf_onion_skins(viewport),
                                    .ghosts = viewport->ghosts});
}

static void draw_control(pf_viewport *viewport, int control, pf_drag lit)
{
    pf_board board = pf_viewport_board(viewport, control);
    if (control == viewport->session->selection.control)
        pf_board_draw_path(viewport, &board, lit);
    if (viewport->switches[PF_SHOW_MARKERS])
        pf_board_draw_markers(viewport, &board, lit);
    pf_board_draw_ball(viewport, &board, lit);
}

static void draw(pf_viewport *viewport, pf_touch touch, pf_drag lit)
{
    pf_ui *ui = viewport->ui;
    int selected = viewport->session->selection.control;
    draw_picture(viewport);
    pf_trails_overlay(viewport);
    pf_skeleton_overlay(viewport);
    pf_gizmo gizmo;
    if (pf_posing_gizmo(viewport, &gizmo))
        pf_gizmo_draw(&gizmo, &ui->draw, lit.kind == PF_DRAG_GIZMO ? lit.handle : PF_HANDLE_NONE);
    for (int control = 0; control < viewport->shown.scene->control_count; control++)
        if (control != selected)
            draw_control(viewport, control, lit);
    if (selected >= 0)
        draw_control(viewport, selected, lit);
    if (lit.kind == PF_DRAG_MARQUEE && touch.dragged)
        pf_draw_marquee(&ui->draw, pf_rect_between(touch.start, ui->pointer));
}

static void show(pf_viewport *viewport, pf_touch touch, const pf_hud *hud)
{
    pf_drag lit = touch.held ? viewport->drag : touch.hovered ? find(viewport) : (pf_drag){0};
    const char *help = pf_board_help(viewport, lit);
    if (touch.hovered || touch.held)
        viewport->help = help ? help : tool_help[viewport->tool];
    pf_navigation_welcome(viewport);
    draw(viewport, touch, lit);
    pf_hud_draw(viewport, hud);
}

void pf_viewport_panel(pf_viewport *viewport, pf_rect rect)
{
    pf_ui *ui = viewport->ui;
    pf_ui_push(ui, "viewport", 0);
    pf_rect outer_clip = pf_draw_clip(&ui->draw, rect);
    pf_viewport_bar(viewport, pf_cut_top(&rect, PF_BAR_HEIGHT));
    pf_draw_clip(&ui->draw, rect);
    if (!pf_rect_is_empty(rect)) {
        viewport->lens.rect = rect;
        pf_hud hud = pf_hud_touch(viewport);
        pf_touch touch = pf_ui_touch(ui, "picture", rect);
        if (ui->event_count > 0 && pf_viewport_refresh(viewport))
            take_input(viewport, touch);
        if (!ui->draw.muted && pf_viewport_refresh(viewport))
            show(viewport, touch, &hud);
    }
    ui->draw.clip = outer_clip;
    pf_context_menu(viewport, menu_name);
    pf_ui_pop(ui);
}
