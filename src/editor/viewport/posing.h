/* The tools that pose the character: selecting, the gizmos, IK and grabbing. */
#ifndef PF_EDITOR_VIEWPORT_POSING_H
#define PF_EDITOR_VIEWPORT_POSING_H

#include "editor/viewport/state.h"

/* True if bones are drawn, and so can be picked. */
bool pf_posing_shows_bones(const pf_viewport *viewport);
pf_pick pf_posing_pick(const pf_viewport *viewport);

/* Selects what a click or a marquee picks, as the modifier keys say. */
void pf_posing_select(pf_viewport *viewport, pf_touch touch);

/* The gizmo on the selection; false if the tool has none or nothing is selected. */
bool pf_posing_gizmo(const pf_viewport *viewport, pf_gizmo *gizmo);
pf_drag pf_posing_find_handle(const pf_viewport *viewport);

/* Takes hold of the character if the tool does that; otherwise starts selecting. */
void pf_posing_press(pf_viewport *viewport);
void pf_posing_drag_gizmo(pf_viewport *viewport, pf_touch touch);

/* Leading a joint with the ball. */
void pf_posing_start_grab(pf_viewport *viewport, int joint);
void pf_posing_drag_grab(pf_viewport *viewport, pf_touch touch);

/* How many joints above this one IK turns, and a command to change that. */
int pf_posing_chain_length(const pf_viewport *viewport, int joint);
void pf_posing_change_chain(pf_viewport *viewport, int by);

#endif
