/* Where a board's parts are on the screen. */
#include "editor/viewport/board.h"

static const float slack = 4;           /* points round a ball or marker that still pick it */
static const float least_facing = 0.2f; /* below this cosine a 2D control is seen edge on */

pf_board pf_viewport_board(const pf_viewport *viewport, int control)
{
    pf_board board = {.lens = viewport->lens,
                      .control = &viewport->shown.scene->controls[control],
                      .index = control};
    board.space = board.control->space;
    board.space.translation = pf_vec3_add(board.space.translation, viewport->carried);
    return board;
}

bool pf_board_project(const pf_board *board, pf_vec3 at, pf_point *point)
{
    return pf_lens_project(&board->lens, pf_transform_point(board->space, at), point);
}

pf_vec3 pf_board_slide(const pf_board *board, pf_vec3 at, pf_point point)
{
    pf_vec3 world = pf_transform_point(board->space, at);
    pf_vec3 normal = pf_quat_rotate(board->space.rotation, (pf_vec3){0, 0, 1});
    bool flat = board->control->dimensions == 2;
    bool faces = fabsf(pf_vec3_dot(normal, pf_camera_forward(&board->lens.camera))) >= least_facing;
    if (!flat || !faces)
        world = pf_lens_unproject(&board->lens, point, world);
    else if (!pf_lens_hit_plane(&board->lens, point, board->space.translation, normal, &world))
        return at;
    pf_vec3 moved = pf_transform_inverse_point(board->space, world);
    if (flat)
        moved.z = 0;
    return pf_vec3_is_finite(moved) ? moved : at;
}

pf_vec3 pf_board_push(const pf_board *board, pf_vec3 at, float points)
{
    const pf_lens *lens = &board->lens;
    pf_vec3 world = pf_transform_point(board->space, at);
    world = pf_vec3_add_scaled(world, pf_lens_sight(lens, world),
                               points * pf_lens_point_size(lens, world));
    pf_point seen;
    if (board->control->dimensions == 2 || !pf_lens_project(lens, world, &seen))
        return at;
    return pf_transform_inverse_point(board->space, world);
}

pf_drag pf_board_hold(const pf_board *board, pf_drag_kind kind, int item, pf_vec3 at,
                      pf_point pointer)
{
    pf_point point;
    if (!pf_board_project(board, at, &point))
        return (pf_drag){0};
    return (pf_drag){.kind = kind,
                     .control = board->index,
                     .item = item,
                     .start = at,
                     .at = at,
                     .offset = pf_point_sub(point, pointer),
                     .pointer = pointer};
}

void pf_board_keep_nearer(pf_drag *nearest, pf_drag candidate, float reach)
{
    float square = pf_point_dot(candidate.offset, candidate.offset);
    if (candidate.kind && square <= reach * reach &&
        (!nearest->kind || square < pf_point_dot(nearest->offset, nearest->offset)))
        *nearest = candidate;
}

pf_drag pf_board_find_ball(const pf_viewport *viewport, const pf_board *board)
{
    pf_drag found = {0};
    pf_vec3 at = pf_shown_ball(&viewport->shown, board->index);
    pf_board_keep_nearer(&found, pf_board_hold(board, PF_DRAG_BALL, 0, at, viewport->ui->pointer),
                         PF_BALL_RADIUS + slack);
    return found;
}

pf_drag pf_board_find_marker(const pf_viewport *viewport, const pf_board *board)
{
    pf_drag found = {0};
    for (int key = 0; key < board->control->key_count; key++)
        pf_board_keep_nearer(&found,
                             pf_board_hold(board, PF_DRAG_MARKER, key, board->control->keys[key].at,
                                           viewport->ui->pointer),
                             PF_MARKER_RADIUS + slack);
    return found;
}

pf_drag pf_board_choose(const pf_viewport *viewport, pf_drag ball, pf_drag marker)
{
    return ball.kind && !(marker.kind && (viewport->ui->modifiers & PF_SHIFT)) ? ball : marker;
}
