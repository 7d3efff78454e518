/* How shapes and text enter a draw list. */
#ifndef PF_UI_QUAD_H
#define PF_UI_QUAD_H

#include "ui/draw.h"

/* Adds the quad unless it is clipped away. `image` is -1 for all but PF_PAINT_IMAGE. */
void pf_draw_quad(pf_draw_list *list, const pf_vertex corners[4], int image);

/* An upright quad over `pixels`, with `u` and `v` running across `source`. */
void pf_draw_tile(pf_draw_list *list, pf_rect pixels, pf_rect source, pf_vertex style, int image);

#endif
