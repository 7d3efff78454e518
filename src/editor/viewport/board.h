/* A control as the viewport or the Pad shows it: its ball, its markers and its take's path. */
#ifndef PF_EDITOR_VIEWPORT_BOARD_H
#define PF_EDITOR_VIEWPORT_BOARD_H

#include "editor/viewport/state.h"

#define PF_BALL_RADIUS 11.0f /* points */
#define PF_MARKER_RADIUS 6.0f

typedef struct pf_board {
    pf_lens lens;
    pf_transform space; /* from the control's space to the lens's */
    const pf_control *control;
    int index;
    bool is_pad;
} pf_board;

pf_board pf_viewport_board(const pf_viewport *viewport, int control);

bool pf_board_project(const pf_board *board, pf_vec3 at, pf_point *point);

/* Where something at `at` goes when dragged to `point`: in a 2D control's plane, or the view's. */
pf_vec3 pf_board_slide(const pf_board *board, pf_vec3 at, pf_point point);

/* Moves it away from the viewer by this many points. */
pf_vec3 pf_board_push(const pf_board *board, pf_vec3 at, float points);

/* A hold on what is at `at`, which need not be right under the pointer. */
pf_drag pf_board_hold(const pf_board *board, pf_drag_kind kind, int item, pf_vec3 at,
                      pf_point pointer);
void pf_board_keep_nearer(pf_drag *nearest, pf_drag candidate, float reach);

/* What is under the pointer; its kind is PF_DRAG_NONE if nothing is. */
pf_drag pf_board_find_ball(const pf_viewport *viewport, const pf_board *board);
pf_drag pf_board_find_marker(const pf_viewport *viewport, const pf_board *board);
pf_drag pf_board_find_path(const pf_viewport *viewport, const pf_board *board);

/* The ball covers a marker beneath it, unless Shift is down. */
pf_drag pf_board_choose(const pf_viewport *viewport, pf_drag ball, pf_drag marker);

/* Takes hold of one of those, and then carries it along for each pass of the drag. */
void pf_board_press(pf_viewport *viewport, pf_drag found);
void pf_board_drag(pf_viewport *viewport, const pf_board *board, pf_touch touch);
bool pf_is_board_drag(pf_drag_kind kind);

/* What the mouse would do to one of those; NULL for anything else. */
const char *pf_board_help(const pf_viewport *viewport, pf_drag found);

/* `lit` is what the pointer is over or holds. */
void pf_board_draw_path(pf_viewport *viewport, const pf_board *board, pf_drag lit);
void pf_board_draw_markers(pf_viewport *viewport, const pf_board *board, pf_drag lit);
void pf_board_draw_ball(pf_viewport *viewport, const pf_board *board, pf_drag lit);

#endif
