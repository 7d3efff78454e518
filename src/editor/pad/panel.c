/* The Pad: the selected control seen flat, to perform on from any camera angle. */
#include "editor/pad/parts.h"
#include "editor/recorder/gamepad.h"
#include "editor/viewport/overlays.h"
#include "ui/widgets.h"

static const char menu_name[] = "pad menu";
static const float side_margin = 34, bottom_margin = 34, list_height = 110;

void pf_pad_free(pf_pad *pad)
{
    pf_shared_release(pad->thumbnails);
    pf_shared_release(pad->heat);
    pf_shared_release(pad->findings);
}

static pf_lens fit(const pf_scene *scene, const pf_control *control, pf_rect rect)
{
    const float top_margin = PF_LARGEST_THUMBNAIL + PF_PADDING;
    pf_box box = pf_marker_bounds(control);
    if (pf_box_is_empty(box))
        box = pf_box_include(box, pf_control_ball(control, 0));
    pf_vec3 sides = pf_vec3_sub(box.max, box.min);
    if (sides.x == 0 && sides.y == 0)
        sides.x = sides.y = scene->character->size / pf_max(fabsf(control->space.scale.x), 1e-20f);
    float point_size =
        pf_max(sides.x / pf_max(rect.width - 2 * side_margin, rect.width / 2),
               sides.y / pf_max(rect.height - top_margin - bottom_margin, rect.height / 2));
    pf_lens lens = {{.target = pf_box_centre(box),
                     .distance = 1,
                     .orthographic = true,
                     .to_y_up = PF_QUAT_IDENTITY},
                    rect};
    lens.camera.distance = point_size / pf_lens_point_size(&lens, lens.camera.target);
    lens.camera.target.y += point_size * (top_margin - bottom_margin) / 2;
    return lens;
}

static pf_board board_of(const pf_viewport *viewport)
{
    return (pf_board){.lens = viewport->pad.lens,
                      .space = PF_TRANSFORM_IDENTITY,
                      .control = pf_session_control(viewport->session),
                      .index = viewport->session->selection.control,
                      .is_pad = true};
}

static pf_drag find_key(const pf_viewport *viewport, const pf_board *board)
{
    pf_drag marker = pf_board_find_marker(viewport, board);
    return marker.kind ? marker : pf_thumbnails_find(viewport, board);
}

/* Anywhere that is nothing else, the ball comes to the pointer. */
static pf_drag find(const pf_viewport *viewport, const pf_board *board)
{
    pf_drag found = pf_board_choose(viewport, pf_board_find_ball(viewport, board),
                                    pf_board_find_marker(viewport, board));
    if (!found.kind)
        found = pf_board_find_path(viewport, board);
    if (!found.kind)
        found = pf_thumbnails_find(viewport, board);
    if (found.kind)
        return found;
    pf_point pointer = viewport->ui->pointer;
    pf_vec3 at = pf_board_slide(board, pf_shown_ball(&viewport->shown, board->index), pointer);
    return pf_board_hold(board, PF_DRAG_BALL, 0, at, pointer);
}

static void take_input(pf_viewport *viewport, pf_touch touch)
{
    pf_board board = board_of(viewport);
    if (touch.button == PF_BUTTON_RIGHT && touch.released)
        pf_context_menu_open(viewport, menu_name,
                             (pf_context){find_key(viewport, &board), {-1, -1}});
    else if (touch.button == PF_BUTTON_LEFT && touch.pressed)
        pf_board_press(viewport, find(viewport, &board));
    else if ((touch.held || touch.released) && pf_is_board_drag(viewport->drag.kind))
        pf_board_drag(viewport, &board, touch);
    if (touch.released)
        viewport->drag.kind = PF_DRAG_NONE;
}

static void show(pf_viewport *viewport, pf_touch touch)
{
    pf_draw_list *draw = &viewport->ui->draw;
    pf_board board = board_of(viewport);
    pf_drag lit = touch.held      ? viewport->drag
                  : touch.hovered ? find(viewport, &board)
                                  : (pf_drag){0};
    const char *help = pf_board_help(viewport, lit);
    if (help)
        viewport->help = help;
    pf_rect outer_clip = pf_draw_clip(draw, board.lens.rect);
    pf_draw_rect(draw, board.lens.rect, PF_RADIUS, PF_COLOR_WELL);
    if (viewport->pad.shows_health)
        pf_heat_draw(viewport, &board);
    pf_thumbnails_draw(viewport, &board);
    pf_board_draw_path(viewport, &board, lit);
    pf_board_draw_markers(viewport, &board, lit);
    if (viewport->pad.shows_health)
        pf_findings_draw_places(viewport, &board);
    pf_board_draw_ball(viewport, &board, lit);
    if (lit.kind == PF_DRAG_MARKER && !touch.held && !pf_viewport_is_armed(viewport))
        pf_thumbnails_close_up(viewport, &board, lit.item);
    pf_recording_border(viewport, board.lens.rect);
    draw->clip = outer_clip;
}

static void surface(pf_viewport *viewport, pf_rect rect)
{
    pf_touch touch = pf_ui_touch(viewport->ui, "surface", rect);
    if (!pf_session_control(viewport->session) || pf_rect_is_empty(rect) ||
        !pf_viewport_refresh(viewport))
        return;
    /* The frame holds still under a marker that is being dragged. */
    if (touch.pressed || !(touch.held || touch.released))
        viewport->pad.lens =
            fit(viewport->shown.scene, pf_session_control(viewport->session), rect);
    take_input(viewport, touch);
    if (!viewport->ui->draw.muted && pf_viewport_refresh(viewport))
        show(viewport, touch);
}

static void bar(pf_viewport *viewport, pf_rect rect)
{
    const float chip_width = 54;
    pf_ui *ui = viewport->ui;
    pf_pad *pad = &viewport->pad;
    const pf_scene *scene = viewport->session->scene;
    pf_viewport_button(viewport, pf_cut_right(&rect, PF_ROW_HEIGHT), "record.arm", NULL);
    pf_cut_right(&rect, 2);
    pad->shows_health ^=
        pf_ui_chip(ui, pf_cut_right(&rect, chip_width), "Health", pad->shows_health);
    pf_ui_tooltip(ui, "Map where joints flip, race or break a limit, and where keys crowd");
    pf_cut_right(&rect, 2);
    pad->shows_poses ^= pf_ui_chip(ui, pf_cut_right(&rect, chip_width), "Poses", pad->shows_poses);
    pf_ui_tooltip(ui, "Show a picture of each key");
    pf_cut_right(&rect, PF_GAP);
    int chosen = viewport->session->selection.control;
    if (PF_UI_CHOOSE_NAMED(ui, rect, "control", scene->controls, scene->control_count, &chosen))
        pf_session_do(viewport->session, "select.control %q", scene->controls[chosen].name);
}

void pf_pad_panel(pf_viewport *viewport, pf_rect rect)
{
    const float tallest = 1.25f; /* in widths */
    pf_ui *ui = viewport->ui;
    pf_rect inside = pf_rect_inset(rect, PF_PADDING, PF_PADDING);
    if (!pf_session_control(viewport->session)) {
        pf_draw_paragraph(&ui->draw, inside,
                          "The Pad shows a control flat, with a picture of each key. Pose the "
                          "character and press Ctrl+K to make the first.",
                          PF_COLOR_DIM);
        return;
    }
    pf_ui_push(ui, "pad", 0);
    bar(viewport, pf_cut_top(&inside, PF_ROW_HEIGHT));
    pf_cut_top(&inside, PF_PADDING);
    float height = inside.height;
    if (viewport->pad.shows_health)
        height = pf_min(pf_max(height - list_height, 0.7f * height), tallest * inside.width);
    surface(viewport, pf_cut_top(&inside, height));
    if (viewport->pad.shows_health && pf_session_control(viewport->session))
        pf_findings_list(viewport,
                         (pf_rect){rect.x, inside.y, rect.width, inside.height + PF_PADDING});
    pf_context_menu(viewport, menu_name);
    pf_ui_pop(ui);
}
