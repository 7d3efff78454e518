/* Aiming the viewport's camera. */
#ifndef PF_EDITOR_VIEWPORT_NAVIGATION_H
#define PF_EDITOR_VIEWPORT_NAVIGATION_H

#include "editor/viewport/state.h"

typedef enum pf_camera_move {
    PF_TUMBLE,
    PF_TRACK,
    PF_DOLLY,
    PF_CAMERA_MOVE_COUNT
} pf_camera_move;

typedef enum pf_side {
    PF_SIDE_THREE_QUARTER,
    PF_SIDE_FRONT,
    PF_SIDE_RIGHT,
    PF_SIDE_TOP
} pf_side;

/* Maya's meanings with Alt; without it, those of the right and middle buttons. */
pf_camera_move pf_camera_move_for(pf_button button, unsigned modifiers);
void pf_navigation_move(pf_viewport *viewport, pf_camera_move move, pf_point by);
void pf_navigation_zoom(pf_viewport *viewport, float notches);
void pf_navigation_look_from(pf_viewport *viewport, pf_side side);

void pf_navigation_frame_all(pf_viewport *viewport);
void pf_navigation_frame_selection(pf_viewport *viewport);

/* Frames a character that has just been opened, or a new control that is out of view, and keeps
 * all in view while the picture is resized. */
void pf_navigation_welcome(pf_viewport *viewport);

/* Keeps up with a character that travels. */
void pf_navigation_follow(pf_viewport *viewport);

#endif
