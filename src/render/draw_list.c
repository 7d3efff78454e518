#include "render/draw_list.h"

#include "render/gl/objects.h"
#include "ui/theme.h"

#include <math.h>
#include <stdlib.h>

enum {
    QUADS_IN_A_CALL = 8192,
    QUAD_INDICES = 6
};

struct pf_painter {
    GLuint shape_program, image_program;
    GLuint vertex_array, vertices, indices, atlas;
    unsigned atlas_version;
};

static const char *const vertex_source[] = {
    "layout(location = 0) in vec4 place;\n"
    "layout(location = 1) in vec4 box_in;\n"
    "layout(location = 2) in float paint_in;\n"
    "layout(location = 3) in uint color_in;\n"
    "uniform vec2 window;\n"
    "out vec2 uv;\n"
    "out vec4 color;\n"
    "flat out vec4 box;\n"
    "flat out float paint;\n"
    "void main() {\n"
    "    gl_Position = vec4((place.xy / window * 2.0 - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);\n"
    "    uv = place.zw;\n"
    "    box = box_in;\n"
    "    paint = paint_in;\n"
    "    color = vec4((uvec4(color_in) >> uvec4(24, 16, 8, 0)) & 255u) / 255.0;\n"
    "    color.rgb *= color.a;\n"
    "}\n",
    NULL};

/* A box is covered by its signed distance. The numbers for `paint` are those of pf_paint. */
static const char *const shape_source[] = {
    "uniform sampler2D picture;\n"
    "in vec2 uv;\n"
    "in vec4 color;\n"
    "flat in vec4 box;\n"
    "flat in float paint;\n"
    "out vec4 result;\n"
    "void main() {\n"
    "    vec2 corner = abs(uv) - box.xy + box.z;\n"
    "    float outside = length(max(corner, 0.0)) + min(max(corner.x, corner.y), 0.0) - box.z;\n"
    "    float cover = clamp(0.5 - outside, 0.0, 1.0);\n"
    "    if (box.w > 0.0) cover -= clamp(0.5 - outside - box.w, 0.0, 1.0);\n"
    "    if (paint == 0.0) cover = 1.0;\n"
    "    if (paint == 2.0) cover = pow(texelFetch(picture, ivec2(uv), 0).r, 0.85);\n"
    "    result = color * cover;\n"
    "}\n",
    NULL};

static const char *const image_source[] = {
    "uniform sampler2D picture;\n"
    "in vec2 uv;\n"
    "in vec4 color;\n"
    "out vec4 result;\n"
    "void main() { result = color * texture(picture, uv); }\n",
    NULL};

static pf_status make_buffers(pf_painter *painter, pf_error *error)
{
    static const int quad[QUAD_INDICES] = {0, 1, 2, 0, 2, 3};
    GLushort *indices = malloc(sizeof *indices * QUADS_IN_A_CALL * QUAD_INDICES);
    if (!indices)
        return pf_fail_memory(error);
    for (int i = 0; i < QUADS_IN_A_CALL * QUAD_INDICES; i++)
        indices[i] = (GLushort)(i / QUAD_INDICES * 4 + quad[i % QUAD_INDICES]);
    glGenVertexArrays(1, &painter->vertex_array);
    glGenBuffers(1, &painter->vertices);
    glGenBuffers(1, &painter->indices);
    glBindVertexArray(painter->vertex_array);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, painter->indices);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, sizeof *indices * QUADS_IN_A_CALL * QUAD_INDICES, indices,
                 GL_STATIC_DRAW);
    free(indices);
    pf_gl_attribute(0, painter->vertices, 4, sizeof(pf_vertex), offsetof(pf_vertex, x));
    pf_gl_attribute(1, painter->vertices, 4, sizeof(pf_vertex), offsetof(pf_vertex, half_width));
    pf_gl_attribute(2, painter->vertices, 1, sizeof(pf_vertex), offsetof(pf_vertex, paint));
    glVertexAttribIPointer(3, 1, GL_UNSIGNED_INT, sizeof(pf_vertex),
                           (const void *)offsetof(pf_vertex, color));
    glEnableVertexAttribArray(3);
    return PF_OK;
}

pf_status pf_painter_create(pf_painter **painter, pf_error *error)
{
    pf_painter *made = calloc(1, sizeof *made);
    if (!made)
        return pf_fail_memory(error);
    pf_status status =
        pf_gl_program_create(vertex_source, shape_source, &made->shape_program, error);
    if (status == PF_OK)
        status = pf_gl_program_create(vertex_source, image_source, &made->image_program, error);
    if (status == PF_OK)
        status = make_buffers(made, error);
    if (status == PF_OK)
        *painter = made;
    else
        pf_painter_destroy(made);
    return status;
}

void pf_painter_destroy(pf_painter *painter)
{
    if (!painter)
        return;
    glDeleteProgram(painter->shape_program);
    glDeleteProgram(painter->image_program);
    glDeleteVertexArrays(1, &painter->vertex_array);
    glDeleteBuffers(1, &painter->vertices);
    glDeleteBuffers(1, &painter->indices);
    glDeleteTextures(1, &painter->atlas);
    free(painter);
}

static void upload_atlas(pf_painter *painter, const pf_atlas *atlas)
{
    if (painter->atlas && painter->atlas_version == atlas->version)
        return;
    if (!painter->atlas)
        glGenTextures(1, &painter->atlas);
    glBindTexture(GL_TEXTURE_2D, painter->atlas);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_R8, atlas->side, atlas->used_rows, 0, GL_RED,
                 GL_UNSIGNED_BYTE, atlas->pixels);
    painter->atlas_version = atlas->version;
}

static void draw_batch(const pf_draw_batch *batch, GLuint program, GLuint texture, pf_point window)
{
    glUseProgram(program);
    glUniform2f(glGetUniformLocation(program, "window"), window.x, window.y);
    glBindTexture(GL_TEXTURE_2D, texture);
    glScissor((GLint)batch->clip.x, (GLint)(window.y - batch->clip.y - batch->clip.height),
              (GLsizei)batch->clip.width, (GLsizei)batch->clip.height);
    for (int done = 0; done < batch->vertex_count / 4; done += QUADS_IN_A_CALL) {
        int left = batch->vertex_count / 4 - done;
        glDrawElementsBaseVertex(GL_TRIANGLES,
                                 (left < QUADS_IN_A_CALL ? left : QUADS_IN_A_CALL) * QUAD_INDICES,
                                 GL_UNSIGNED_SHORT, NULL, batch->first_vertex + done * 4);
    }
}

static void clear_window(pf_point window)
{
    const pf_color color = PF_COLOR_WINDOW;
    glViewport(0, 0, (GLsizei)window.x, (GLsizei)window.y);
    glClearColor((float)(color >> 24) / 255, (float)(color >> 16 & 0xff) / 255,
                 (float)(color >> 8 & 0xff) / 255, 1);
    glClear(GL_COLOR_BUFFER_BIT);
}

void pf_painter_draw(pf_painter *painter, const pf_draw_list *list, const unsigned *textures,
                     int texture_count)
{
    pf_point window = pf_draw_pixel_size(list, (pf_rect){0, 0, list->width, list->height});
    clear_window(window);
    upload_atlas(painter, pf_font_atlas(list->font));
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    glEnable(GL_SCISSOR_TEST);
    glBindVertexArray(painter->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, painter->vertices);
    for (const pf_draw_layer *layer = list->layers; layer < list->layers + PF_LAYER_COUNT;
         layer++) {
        if (layer->vertices.count > 0)
            glBufferData(GL_ARRAY_BUFFER, layer->vertices.count * (GLsizeiptr)sizeof(pf_vertex),
                         layer->vertices.items, GL_STREAM_DRAW);
        for (int i = 0; i < layer->batches.count; i++) {
            const pf_draw_batch *batch = &layer->batches.items[i];
            if (batch->image < 0)
                draw_batch(batch, painter->shape_program, painter->atlas, window);
            else if (batch->image < texture_count && textures[batch->image])
                draw_batch(batch, painter->image_program, textures[batch->image], window);
        }
    }
    glDisable(GL_SCISSOR_TEST);
    glDisable(GL_BLEND);
}
