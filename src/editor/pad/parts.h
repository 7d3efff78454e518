/* The parts of the Pad. */
#ifndef PF_EDITOR_PAD_PARTS_H
#define PF_EDITOR_PAD_PARTS_H

#include "editor/viewport/board.h"

#define PF_LARGEST_THUMBNAIL 60.0f /* points */

/* The key whose picture is under the pointer, as pf_board_find_marker gives it. */
pf_drag pf_thumbnails_find(const pf_viewport *viewport, const pf_board *board);

/* Each key's name, and its picture if those are shown. */
void pf_thumbnails_draw(pf_viewport *viewport, const pf_board *board);

/* A larger picture of one key, for layouts too crowded to show it well. */
void pf_thumbnails_close_up(pf_viewport *viewport, const pf_board *board, int key);

void pf_heat_draw(pf_viewport *viewport, const pf_board *board);

/* Numbers each finding's place on the board, and lists them all with a button to correct each. */
void pf_findings_draw_places(pf_viewport *viewport, const pf_board *board);
void pf_findings_list(pf_viewport *viewport, pf_rect rect);

#endif
