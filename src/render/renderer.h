/* Draws views with OpenGL 3.3 core. Every call needs the context that it was created in.
 *
 * A call leaves framebuffer 0 bound, with blending, depth testing and scissoring off, and with
 * texture unit 0 active. It changes the viewport, the program and the vertex array. */
#ifndef PF_RENDER_RENDERER_H
#define PF_RENDER_RENDERER_H

#include "render/view.h"

typedef struct pf_renderer pf_renderer;

/* `reporter`, which may be NULL, hears of textures that cannot be decoded. */
pf_status pf_renderer_create(const pf_reporter *reporter, pf_renderer **renderer, pf_error *error);
void pf_renderer_destroy(pf_renderer *renderer);

/* Gives a GL_TEXTURE_2D of the view's size, drawing it only if the view with this id has changed.
 * It holds sRGB values with premultiplied alpha, and v = 0 is the picture's top. */
pf_status pf_renderer_texture(pf_renderer *renderer, const pf_view *view, unsigned *texture,
                              pf_error *error);

/* Call after each frame: frees the textures that it did not ask for. */
void pf_renderer_end_frame(pf_renderer *renderer);

/* Writes the view as rows of sRGB RGBA bytes with straight alpha, top row first. */
pf_status pf_renderer_pixels(pf_renderer *renderer, const pf_view *view, unsigned char *pixels,
                             pf_error *error);

#endif
