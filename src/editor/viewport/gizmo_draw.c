#include "editor/viewport/colors.h"
#include "editor/viewport/gizmo.h"

static const float line_width = 2.2f, arrow_length = 15, arrow_half_width = 5.5f;
static const float box_side = 10, centre_side = 14;

static pf_color color_of(int handle, pf_handle lit)
{
    if (handle == (int)lit)
        return PF_COLOR_LIT;
    if (handle == PF_HANDLE_VIEW || handle == PF_HANDLE_CENTRE)
        return 0x9fd8f0ffU;
    return pf_axis_color(handle % PF_HANDLE_PLANE_X);
}

static void draw_ring(const pf_gizmo *gizmo, pf_draw_list *draw, int axis, float width,
                      pf_color color)
{
    pf_point ends[2];
    for (int segment = 0; segment < PF_RING_SEGMENTS; segment++)
        if (pf_gizmo_arc(gizmo, axis, segment, ends))
            pf_draw_line(draw, ends[0], ends[1], width, color);
}

static void draw_rings(const pf_gizmo *gizmo, pf_draw_list *draw, pf_handle lit)
{
    pf_draw_disc(draw, gizmo->center, PF_GIZMO_RADIUS,
                 lit == PF_HANDLE_CENTRE ? pf_color_fade(PF_COLOR_WHITE, 0.1f)
                                         : pf_color_fade(PF_COLOR_OUTLINE, 0.2f));
    for (int axis = 0; axis <= PF_HANDLE_VIEW; axis++) {
        draw_ring(gizmo, draw, axis, line_width + 2, pf_color_fade(PF_COLOR_OUTLINE, 0.5f));
        draw_ring(gizmo, draw, axis, line_width, color_of(axis, lit));
    }
}

static void draw_axis(const pf_gizmo *gizmo, pf_draw_list *draw, int axis, pf_color color)
{
    pf_point tip;
    if (!pf_gizmo_tip(gizmo, axis, &tip))
        return;
    pf_point along = pf_point_towards(gizmo->center, tip), across = {-along.y, along.x};
    pf_point start = pf_point_add_scaled(gizmo->center, along, centre_side * 0.7f);
    pf_point neck = pf_point_add_scaled(tip, along, -arrow_length / 2);
    pf_draw_line(draw, start, neck, line_width + 2, pf_color_fade(PF_COLOR_OUTLINE, 0.5f));
    pf_draw_line(draw, start, gizmo->kind == PF_GIZMO_SCALE ? tip : neck, line_width, color);
    if (gizmo->kind == PF_GIZMO_SCALE)
        pf_draw_rect(draw, pf_rect_around(tip, box_side, box_side), 2, color);
    else
        pf_draw_triangle(draw, pf_point_add_scaled(neck, along, arrow_length),
                         pf_point_add_scaled(neck, across, arrow_half_width),
                         pf_point_add_scaled(neck, across, -arrow_half_width), color);
}

static void draw_plane(const pf_gizmo *gizmo, pf_draw_list *draw, int axis, pf_color color)
{
    pf_point corners[5];
    if (!pf_gizmo_plane(gizmo, axis, corners))
        return;
    corners[4] = corners[0];
    pf_draw_triangle(draw, corners[0], corners[1], corners[2], pf_color_fade(color, 0.35f));
    pf_draw_triangle(draw, corners[0], corners[2], corners[3], pf_color_fade(color, 0.35f));
    pf_draw_polyline(draw, corners, PF_COUNT(corners), 1.2f, color);
}

void pf_gizmo_draw(const pf_gizmo *gizmo, pf_draw_list *draw, pf_handle lit)
{
    if (gizmo->kind == PF_GIZMO_ROTATE) {
        draw_rings(gizmo, draw, lit);
        return;
    }
    for (int axis = 0; axis < 3; axis++) {
        if (gizmo->kind == PF_GIZMO_MOVE)
            draw_plane(gizmo, draw, axis, color_of(PF_HANDLE_PLANE_X + axis, lit));
        draw_axis(gizmo, draw, axis, color_of(axis, lit));
    }
    pf_draw_outline(draw, pf_rect_around(gizmo->center, centre_side, centre_side), 2, 1.5f,
                    color_of(PF_HANDLE_CENTRE, lit));
}
