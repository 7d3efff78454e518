/* A gizmo's shape, and which handle is under the pointer. */
#include "editor/viewport/gizmo.h"

static const float reach = 8;              /* points from a handle within which it is picked */
static const float centre_reach = 10;      /* points */
static const float shortest_axis = 18;     /* points; a shorter one points at the viewer */
static const float least_facing = 0.25f;   /* below this cosine a plane's handle is hidden */
static const float view_ring_size = 1.18f; /* in radii */
static const float plane_near = 0.36f, plane_far = 0.54f;

bool pf_gizmo_make(pf_gizmo *gizmo, pf_gizmo_kind kind, const pf_lens *lens, pf_vec3 origin,
                   pf_quat orientation)
{
    *gizmo = (pf_gizmo){.kind = kind, .lens = *lens, .origin = origin};
    for (int axis = 0; axis < 3; axis++)
        gizmo->axes[axis] = pf_quat_rotate(orientation, pf_vec3_axis(axis, 1));
    gizmo->axes[PF_HANDLE_VIEW] = pf_vec3_scale(pf_lens_sight(lens, origin), -1);
    gizmo->radius = PF_GIZMO_RADIUS * pf_lens_point_size(lens, origin);
    return pf_lens_project(lens, origin, &gizmo->center);
}

static bool project(const pf_gizmo *gizmo, pf_vec3 in_radii, pf_point *point)
{
    return pf_lens_project(&gizmo->lens, pf_vec3_add_scaled(gizmo->origin, in_radii, gizmo->radius),
                           point);
}

bool pf_gizmo_tip(const pf_gizmo *gizmo, int axis, pf_point *tip)
{
    return project(gizmo, gizmo->axes[axis], tip) &&
           pf_point_distance(*tip, gizmo->center) >= shortest_axis;
}

bool pf_gizmo_plane(const pf_gizmo *gizmo, int axis, pf_point corners[4])
{
    bool seen = fabsf(pf_vec3_dot(gizmo->axes[axis], gizmo->axes[PF_HANDLE_VIEW])) >= least_facing;
    for (int i = 0; i < 4; i++) {
        pf_vec3 corner =
            pf_vec3_scale(gizmo->axes[(axis + 1) % 3], i == 1 || i == 2 ? plane_far : plane_near);
        corner = pf_vec3_add_scaled(corner, gizmo->axes[(axis + 2) % 3],
                                    i >= 2 ? plane_far : plane_near);
        seen &= project(gizmo, corner, &corners[i]);
    }
    return seen;
}

static pf_vec3 on_ring(const pf_gizmo *gizmo, int axis, int step)
{
    float angle = 2 * PF_PI * (float)step / PF_RING_SEGMENTS;
    float size = axis == PF_HANDLE_VIEW ? view_ring_size : 1;
    return pf_quat_rotate(pf_quat_between((pf_vec3){0, 0, 1}, gizmo->axes[axis]),
                          (pf_vec3){size * cosf(angle), size * sinf(angle), 0});
}

bool pf_gizmo_arc(const pf_gizmo *gizmo, int axis, int segment, pf_point ends[2])
{
    const float behind = -0.15f; /* a ring that nearly faces the viewer is shown whole */
    pf_vec3 from = on_ring(gizmo, axis, segment), to = on_ring(gizmo, axis, segment + 1);
    return pf_vec3_dot(from, gizmo->axes[PF_HANDLE_VIEW]) > behind &&
           project(gizmo, from, &ends[0]) && project(gizmo, to, &ends[1]);
}

static float ring_distance(const pf_gizmo *gizmo, int axis, pf_point pointer)
{
    float nearest = INFINITY;
    pf_point ends[2];
    for (int segment = 0; segment < PF_RING_SEGMENTS; segment++)
        if (pf_gizmo_arc(gizmo, axis, segment, ends))
            nearest = pf_min(pf_segment_distance(ends[0], ends[1], pointer), nearest);
    return nearest;
}

static float handle_distance(const pf_gizmo *gizmo, int handle, pf_point pointer)
{
    pf_point points[4];
    if (gizmo->kind == PF_GIZMO_ROTATE)
        return handle <= PF_HANDLE_VIEW ? ring_distance(gizmo, handle, pointer) : INFINITY;
    if (handle <= PF_HANDLE_Z && pf_gizmo_tip(gizmo, handle, points))
        return pf_segment_distance(gizmo->center, points[0], pointer);
    if (gizmo->kind == PF_GIZMO_MOVE && handle >= PF_HANDLE_PLANE_X &&
        pf_gizmo_plane(gizmo, handle - PF_HANDLE_PLANE_X, points))
        return pf_segment_distance(points[0], points[2], pointer);
    return INFINITY;
}

pf_handle pf_gizmo_find(const pf_gizmo *gizmo, pf_point pointer)
{
    float from_centre = pf_point_distance(gizmo->center, pointer);
    if (gizmo->kind != PF_GIZMO_ROTATE && from_centre <= centre_reach)
        return PF_HANDLE_CENTRE;
    bool in_trackball = gizmo->kind == PF_GIZMO_ROTATE && from_centre < PF_GIZMO_RADIUS;
    pf_handle found = in_trackball ? PF_HANDLE_CENTRE : PF_HANDLE_NONE;
    float nearest = reach;
    for (int handle = 0; handle < PF_HANDLE_CENTRE; handle++) {
        float distance = handle_distance(gizmo, handle, pointer);
        if (distance < nearest) {
            nearest = distance;
            found = (pf_handle)handle;
        }
    }
    return found;
}
