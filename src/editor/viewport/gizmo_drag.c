/* What dragging a gizmo's handle means. */
#include "editor/viewport/gizmo.h"

static const float least_factor = 0.01f;
static const float least_ring_facing = 0.3f; /* below this cosine a ring is dragged as a line */

static float snapped(float value, float snap)
{
    return snap > 0 ? roundf(value / snap) * snap : value;
}

/* The plane through an axis that faces the viewer best. */
static pf_vec3 normal_along(const pf_gizmo *gizmo, pf_vec3 axis)
{
    pf_vec3 viewer = gizmo->axes[PF_HANDLE_VIEW];
    return pf_vec3_normalize(pf_vec3_add_scaled(viewer, axis, -pf_vec3_dot(viewer, axis)));
}

static pf_vec3 slide(const pf_gizmo *gizmo, pf_vec3 normal, pf_point from, pf_point to)
{
    pf_vec3 start, end;
    if (!pf_lens_hit_plane(&gizmo->lens, from, gizmo->origin, normal, &start) ||
        !pf_lens_hit_plane(&gizmo->lens, to, gizmo->origin, normal, &end))
        return (pf_vec3){0, 0, 0};
    return pf_vec3_sub(end, start);
}

pf_vec3 pf_gizmo_offset(const pf_gizmo *gizmo, pf_handle handle, pf_point from, pf_point to,
                        float snap)
{
    bool on_axis = handle <= PF_HANDLE_Z;
    int across = (int)handle - PF_HANDLE_PLANE_X;
    pf_vec3 normal = on_axis                      ? normal_along(gizmo, gizmo->axes[handle])
                     : handle == PF_HANDLE_CENTRE ? pf_camera_forward(&gizmo->lens.camera)
                                                  : gizmo->axes[across];
    pf_vec3 moved = slide(gizmo, normal, from, to), offset = {0, 0, 0};
    for (int axis = 0; axis < 3; axis++)
        if (on_axis ? axis == (int)handle : axis != across)
            offset = pf_vec3_add_scaled(offset, gizmo->axes[axis],
                                        snapped(pf_vec3_dot(moved, gizmo->axes[axis]), snap));
    return offset;
}

pf_vec3 pf_gizmo_factors(const pf_gizmo *gizmo, pf_handle handle, pf_point from, pf_point to,
                         float snap)
{
    float growth = (to.x - from.x) / PF_GIZMO_RADIUS;
    if (handle <= PF_HANDLE_Z)
        growth = pf_vec3_dot(pf_gizmo_offset(gizmo, handle, from, to, 0), gizmo->axes[handle]) /
                 gizmo->radius;
    float factor = pf_max(snapped(1 + growth, snap), pf_max(snap, least_factor));
    if (handle > PF_HANDLE_Z)
        return (pf_vec3){factor, factor, factor};
    return pf_vec3_add((pf_vec3){1, 1, 1}, pf_vec3_axis((int)handle, factor - 1));
}

/* Rolls the near side of a ball along with the pointer. */
static pf_vec3 roll(const pf_gizmo *gizmo, pf_point from, pf_point to)
{
    pf_vec3 viewer = gizmo->axes[PF_HANDLE_VIEW];
    return pf_vec3_scale(pf_vec3_cross(viewer, slide(gizmo, viewer, from, to)), 1 / gizmo->radius);
}

static float swept_angle(const pf_gizmo *gizmo, pf_vec3 axis, pf_point from, pf_point to)
{
    pf_vec3 start, end;
    if (!pf_lens_hit_plane(&gizmo->lens, from, gizmo->origin, axis, &start) ||
        !pf_lens_hit_plane(&gizmo->lens, to, gizmo->origin, axis, &end))
        return 0;
    start = pf_vec3_sub(start, gizmo->origin);
    end = pf_vec3_sub(end, gizmo->origin);
    return atan2f(pf_vec3_dot(pf_vec3_cross(start, end), axis), pf_vec3_dot(start, end));
}

pf_vec3 pf_gizmo_turn(const pf_gizmo *gizmo, pf_handle handle, pf_point from, pf_point to)
{
    if (handle == PF_HANDLE_CENTRE)
        return roll(gizmo, from, to);
    pf_vec3 axis = gizmo->axes[handle];
    bool faces = fabsf(pf_vec3_dot(axis, gizmo->axes[PF_HANDLE_VIEW])) >= least_ring_facing;
    return pf_vec3_scale(axis, faces ? swept_angle(gizmo, axis, from, to)
                                     : pf_vec3_dot(roll(gizmo, from, to), axis));
}
