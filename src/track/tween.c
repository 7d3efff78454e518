#include "track/tween.h"

#include "base/shared.h"
#include "math/transform.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_MATCHED_POINTS = 1 << 26 /* over all the outlines */
};

/* Shares of the length that are closer than this are one corner of two shapes. */
static const double SAME_SHARE = 1e-7;

/* An outline in the order it is walked. A closed one ends with its first point again. */
typedef struct walk {
    int count;
    pf_vec3 *points;
    double *shares; /* of the whole length, up to each point */
} walk;

/* Twice the area, along the side from which the outline looks counter-clockwise. */
static pf_vec3 facing(const pf_outline *outline)
{
    pf_vec3 sum = {0, 0, 0}, first = outline->points[0];
    for (int i = 2; i < outline->count; i++)
        sum = pf_vec3_add(sum, pf_vec3_cross(pf_vec3_sub(outline->points[i - 1], first),
                                             pf_vec3_sub(outline->points[i], first)));
    return pf_vec3_normalize(sum);
}

static double edge_length(pf_vec3 a, pf_vec3 b)
{
    return hypot(hypot((double)a.x - b.x, (double)a.y - b.y), (double)a.z - b.z);
}

static bool start_walk(void *scratch, const pf_outline *outline, bool closed, bool backwards,
                       walk *route)
{
    int count = outline->count + closed;
    *route = (walk){count, PF_NEW(scratch, pf_vec3, count), PF_NEW(scratch, double, count)};
    if (!route->points || !route->shares)
        return false;
    for (int i = 0; i < count; i++) {
        route->points[i] = outline->points[(backwards ? outline->count - i : i) % outline->count];
        if (i > 0)
            route->shares[i] =
                route->shares[i - 1] + edge_length(route->points[i - 1], route->points[i]);
    }
    double length = route->shares[count - 1];
    for (int i = 0; length > 0 && i < count; i++)
        route->shares[i] /= length;
    return true;
}

static int compare_shares(const void *a, const void *b)
{
    double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

/* Every walk's corners, in order and once each. Returns how many. */
static int merge_corners(const walk *routes, int route_count, bool closed, double *corners)
{
    int total = 0, count = 1;
    for (int i = 0; i < route_count; i++)
        for (int point = 0; point < routes[i].count; point++)
            corners[total++] = routes[i].shares[point];
    qsort(corners, (size_t)total, sizeof *corners, compare_shares);
    for (int i = 1; i < total; i++)
        if (corners[i] - corners[count - 1] > SAME_SHARE &&
            !(closed && corners[i] > 1 - SAME_SHARE))
            corners[count++] = corners[i];
    return count;
}

static pf_vec3 point_along(const walk *route, double share)
{
    double unused;
    int edge = pf_times_locate(route->shares, route->count, share + SAME_SHARE, &unused);
    const double *ends = &route->shares[edge];
    if (edge + 1 == route->count || share <= ends[0])
        return route->points[edge];
    return pf_vec3_lerp(route->points[edge], route->points[edge + 1],
                        (float)((share - ends[0]) / (ends[1] - ends[0])));
}

/* Room for the mesh's positions followed by its targets. */
static pf_status make_room(pf_character *character, pf_mesh *mesh, long vertex_count,
                           pf_vec3 **points, pf_error *error)
{
    long total = vertex_count * (mesh->target_count + 1);
    if (total > MAX_MATCHED_POINTS)
        return pf_fail(error, PF_LIMIT, "matching these shapes is past the limit of %d points",
                       MAX_MATCHED_POINTS);
    mesh->vertex_count = (int)vertex_count;
    *points = PF_NEW(character, pf_vec3, total);
    return *points ? PF_OK : pf_fail_memory(error);
}

static pf_status match_by_length(void *scratch, const pf_outline *outlines, pf_character *character,
                                 pf_vec3 **points, pf_error *error)
{
    pf_mesh *mesh = character->meshes;
    int count = mesh->target_count + 1;
    bool closed = mesh->topology != PF_POLYLINE_OPEN;
    pf_vec3 front = facing(outlines);
    walk *routes = PF_NEW(scratch, walk, count);
    long total = 0;
    for (int i = 0; routes && i < count; i++) {
        bool backwards = closed && pf_vec3_dot(facing(&outlines[i]), front) < 0;
        if (!start_walk(scratch, &outlines[i], closed, backwards, &routes[i]))
            return pf_fail_memory(error);
        total += routes[i].count;
    }
    double *corners = PF_NEW(scratch, double, total);
    if (!routes || !corners)
        return pf_fail_memory(error);
    pf_status status =
        make_room(character, mesh, merge_corners(routes, count, closed, corners), points, error);
    for (int i = 0; status == PF_OK && i < count * mesh->vertex_count; i++)
        (*points)[i] =
            point_along(&routes[i / mesh->vertex_count], corners[i % mesh->vertex_count]);
    return status;
}

static pf_status match(const pf_outline *outlines, pf_character *character, pf_vec3 **points,
                       pf_error *error)
{
    pf_mesh *mesh = character->meshes;
    bool equal = true;
    for (int i = 1; i <= mesh->target_count; i++)
        equal &= outlines[i].count == outlines->count;
    if (!equal) {
        void *scratch = pf_shared_create(0);
        pf_status status = scratch ? match_by_length(scratch, outlines, character, points, error)
                                   : pf_fail_memory(error);
        pf_shared_release(scratch);
        return status;
    }
    pf_status status = make_room(character, mesh, outlines->count, points, error);
    for (int i = 0; status == PF_OK && i <= mesh->target_count; i++)
        memcpy(*points + i * outlines->count, outlines[i].points,
               (size_t)outlines->count * sizeof **points);
    return status;
}

static bool add_joint(pf_character *character, const char *name, const pf_outline *targets,
                      int target_count)
{
    pf_joint *joint = PF_NEW(character, pf_joint, 1);
    const char **names = PF_NEW(character, const char *, target_count);
    if (!joint || !names)
        return false;
    *joint = (pf_joint){.name = pf_shared_text(character, name),
                        .parent = -1,
                        .rest = PF_TRANSFORM_IDENTITY,
                        .weight_count = target_count,
                        .weight_names = names};
    for (int i = 0; i < target_count; i++) {
        names[i] = pf_shared_text(character, targets[i].name ? targets[i].name : "shape");
        if (!names[i])
            return false;
    }
    character->skeleton = (pf_skeleton){.joint_count = 1, .joints = joint};
    return joint->name != NULL;
}

static pf_status add_polyline(pf_character *character, const pf_outline *outlines, int target_count,
                              pf_topology topology, pf_error *error)
{
    pf_mesh *mesh = character->meshes = PF_NEW(character, pf_mesh, 1);
    if (!mesh)
        return pf_fail_memory(error);
    *mesh =
        (pf_mesh){.skin = -1, .material = -1, .topology = topology, .target_count = target_count};
    character->mesh_count = 1;
    pf_vec3 *points;
    pf_status status = match(outlines, character, &points, error);
    if (status != PF_OK)
        return status;
    pf_vec3 *offsets = points + mesh->vertex_count;
    for (int i = 0; i < target_count * mesh->vertex_count; i++) {
        offsets[i] = pf_vec3_sub(offsets[i], points[i % mesh->vertex_count]);
        if (!pf_vec3_is_finite(offsets[i]))
            return pf_fail(error, PF_INVALID, "the shapes are too far apart to blend");
    }
    mesh->positions = points;
    mesh->target_positions = target_count ? offsets : NULL;
    return pf_character_finish(character, error);
}

pf_status pf_tween_character(const char *joint_name, const pf_outline *outlines, int outline_count,
                             pf_topology topology, pf_character **character, pf_error *error)
{
    pf_character *made = pf_character_create();
    pf_status status = made && add_joint(made, joint_name, outlines + 1, outline_count - 1)
                           ? add_polyline(made, outlines, outline_count - 1, topology, error)
                           : pf_fail_memory(error);
    if (status == PF_OK)
        *character = made;
    else
        pf_shared_release(made);
    return status;
}

pf_status pf_tween_clip(const pf_character *character, double seconds, pf_clip **clip,
                        pf_error *error)
{
    static const float weights[] = {0, 1};
    pf_clip *made = pf_clip_create();
    pf_track *track = made ? pf_clip_add_track(made, &character->skeleton, 0, PF_WEIGHTS) : NULL;
    if (track) {
        track->key_count = 2;
        track->times = pf_shared_copy(made, (const double[]){0, seconds}, 2, sizeof(double));
        track->values = weights;
    }
    pf_status status = track && track->times ? PF_OK : pf_fail_memory(error);
    return pf_clip_hand_over(made, status, &character->skeleton, clip, error);
}
