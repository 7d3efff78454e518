/* Turns draw lists into pixels. Every call needs a current OpenGL context. */
#ifndef PF_RENDER_DRAW_LIST_H
#define PF_RENDER_DRAW_LIST_H

#include "ui/draw.h"

typedef struct pf_painter pf_painter;

pf_status pf_painter_create(pf_painter **painter, pf_error *error);
void pf_painter_destroy(pf_painter *painter);

/* Clears the bound framebuffer and draws the list. `textures` are the OpenGL names of its images,
 * which hold sRGB values with premultiplied alpha. */
void pf_painter_draw(pf_painter *painter, const pf_draw_list *list, const unsigned *textures,
                     int texture_count);

#endif
