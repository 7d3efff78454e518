/* Text in a draw list. Lengths in this file are pixels. */
#include "ui/quad.h"
#include "ui/theme.h"

#include <math.h>
#include <string.h>

enum {
    FACE_BITS = PF_ALIGN_CENTER - 1
};

static const char ellipsis[] = "…";

/* Returns the end of as much of `text` as fits in `room`. */
static const char *fit(const pf_draw_list *list, const char *text, pf_face face, float room,
                       float *width)
{
    *width = 0;
    while (*text) {
        const char *next = text;
        float advance = pf_font_glyph(list->font, face, pf_utf8_next(&next), 0).advance;
        if (*width + advance > room)
            break;
        *width += advance;
        text = next;
    }
    return text;
}

float pf_draw_text_width(const pf_draw_list *list, const char *text, pf_face face)
{
    float width;
    fit(list, text, face, INFINITY, &width);
    return ceilf(width) / list->scale;
}

static void draw_span(pf_draw_list *list, pf_point pen, const char *text, const char *end,
                      pf_face face, pf_color color)
{
    while (text < end) {
        float whole = floorf(pen.x);
        pf_glyph glyph = pf_font_glyph(list->font, face, pf_utf8_next(&text), pen.x - whole);
        float width = (float)glyph.width, height = (float)glyph.height;
        if (glyph.width > 0)
            pf_draw_tile(
                list, (pf_rect){whole + (float)glyph.left, pen.y - (float)glyph.top, width, height},
                (pf_rect){(float)glyph.x, (float)glyph.y, width, height},
                (pf_vertex){.paint = PF_PAINT_GLYPH, .color = color}, -1);
        pen.x += glyph.advance;
    }
}

static pf_point pen_in(const pf_draw_list *list, pf_rect rect, pf_face face)
{
    float middle = (rect.y + rect.height / 2) * list->scale;
    return (pf_point){rintf(rect.x * list->scale),
                      rintf(middle + pf_font_cap_height(list->font, face) / 2)};
}

void pf_draw_text(pf_draw_list *list, pf_rect rect, const char *text, unsigned style,
                  pf_color color)
{
    if (list->muted || !(rect.width > 0) || !isfinite(rect.x + rect.y))
        return;
    pf_face face = style & FACE_BITS;
    pf_point pen = pen_in(list, rect, face);
    float room = rect.width * list->scale + 0.5f, width;
    const char *end = fit(list, text, face, room, &width);
    if (*end) {
        room -= pf_draw_text_width(list, ellipsis, face) * list->scale;
        end = fit(list, text, face, room, &width);
        if (room >= 0)
            draw_span(list, (pf_point){pen.x + width, pen.y}, ellipsis, strchr(ellipsis, 0), face,
                      color);
    } else if (style & (PF_ALIGN_CENTER | PF_ALIGN_RIGHT)) {
        pen.x += floorf((room - width) / (style & PF_ALIGN_CENTER ? 2 : 1));
    }
    draw_span(list, pen, text, end, face, color);
}

/* Where a line ends: at a newline, else the last space that fits, else within a long word. */
static const char *line_end(const pf_draw_list *list, const char *text, float room)
{
    float width;
    const char *end = fit(list, text, PF_FACE_REGULAR, room, &width);
    const char *newline = memchr(text, '\n', (size_t)(end - text));
    if (newline || !*end)
        return newline ? newline : end;
    for (const char *space = end; space > text; space--)
        if (*space == ' ')
            return space;
    if (end == text)
        pf_utf8_next(&end);
    return end;
}

float pf_draw_paragraph(pf_draw_list *list, pf_rect rect, const char *text, pf_color color)
{
    pf_rect line = {rect.x, rect.y, rect.width, PF_LINE_HEIGHT};
    while (*text) {
        const char *end = line_end(list, text, rect.width * list->scale + 0.5f);
        if (color && !list->muted)
            draw_span(list, pen_in(list, line, PF_FACE_REGULAR), text, end, PF_FACE_REGULAR, color);
        text = end + (*end == ' ' || *end == '\n');
        line.y += line.height;
    }
    return line.y - rect.y;
}
