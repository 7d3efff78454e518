/* What is drawn over and around the viewport's picture. */
#ifndef PF_EDITOR_VIEWPORT_OVERLAYS_H
#define PF_EDITOR_VIEWPORT_OVERLAYS_H

#include "editor/viewport/state.h"

/* Bones, the selection, IK chains, pins and planted feet. */
void pf_skeleton_overlay(pf_viewport *viewport);

void pf_trails_overlay(pf_viewport *viewport);

/* Poses the ghosts, and returns how many there are. */
int pf_onion_skins(pf_viewport *viewport);

void pf_viewport_bar(pf_viewport *viewport, pf_rect rect);

/* Buttons over the picture take the pointer before it does, but are drawn after it. */
typedef struct pf_hud {
    pf_touch camera_buttons[3], key_button, discard_button;
} pf_hud;

pf_hud pf_hud_touch(pf_viewport *viewport);
void pf_hud_draw(pf_viewport *viewport, const pf_hud *hud);

/* Shows, round a picture that a take can be made in, that one is armed or under way. */
void pf_recording_border(pf_viewport *viewport, pf_rect rect);

void pf_draw_marquee(pf_draw_list *draw, pf_rect marquee);

/* Opens the right-click menu for what is under the pointer, and makes it while it is open. */
void pf_context_menu_open(pf_viewport *viewport, const char *name, pf_context context);
void pf_context_menu(pf_viewport *viewport, const char *name);

#endif
