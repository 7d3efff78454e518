/* Everything after this file sees evenly sized patches, so neither the number of triangles nor
 * their shapes matter to a match. Lengths are in the surface's own space. */
#include "author/match/surface.h"

#include "author/match/weld.h"
#include "author/match/winding.h"
#include "base/array.h"
#include "base/error.h"

#include <stdlib.h>
#include <string.h>

#define WELD 1e-5f
#define LONGEST_EDGE 0.012f
#define MOST_SPLITS 1e6
#define FARTHEST 1e6f   /* an unused vertex beyond this is brought in, so that squares are finite */
#define STRAY_GAP 0.03f /* a piece is stray if it is this far from the rest... */
#define STRAY_AREA 0.01f /* ...and has less than this share of the area */

static const struct {
    float radius;
    int most;
} LEVELS[PF_DETAILS] = {{0, 0}, {0.0125f, 9000}, {0.028f, PF_MAX_MEDIUM}, {0.058f, PF_MAX_COARSE}};

/* Place and unit */

static double triangle_area(const pf_soup *mesh, int triangle, double middle[3])
{
    const uint32_t *at = &mesh->indices[3 * (size_t)triangle];
    double u[3], v[3];
    for (int k = 0; k < 3; k++) {
        double a = pf_vec3_get(mesh->positions[at[0]], k);
        u[k] = pf_vec3_get(mesh->positions[at[1]], k) - a;
        v[k] = pf_vec3_get(mesh->positions[at[2]], k) - a;
        middle[k] = a + (u[k] + v[k]) / 3;
    }
    double x = u[1] * v[2] - u[2] * v[1], y = u[2] * v[0] - u[0] * v[2];
    double z = u[0] * v[1] - u[1] * v[0];
    return sqrt(x * x + y * y + z * z) / 2;
}

/* False if there is no area, or more than floats can hold. */
static bool find_space(const pf_soup *mesh, const pf_surface *like, pf_surface *surface)
{
    double area = 0, mean[3] = {0}, squares = 0, middle[3];
    for (int t = 0; t < mesh->triangle_count; t++) {
        double part = triangle_area(mesh, t, middle);
        area += part;
        for (int k = 0; k < 3 && part > 0; k++) {
            double offset = middle[k] - mean[k];
            mean[k] += offset * part / area;
            squares += part * offset * (middle[k] - mean[k]);
        }
    }
    if (!(area > 1e-40 && area < 1e60))
        return false;
    surface->centre = (pf_vec3){(float)mean[0], (float)mean[1], (float)mean[2]};
    surface->unit = (float)sqrt(area);
    float gyration = (float)sqrt(squares / area);
    if (like) {
        /* Holes and hidden faces change the area, and a pose the gyration; units change both. */
        float by_area = logf(surface->unit / like->unit);
        float by_gyration = logf(gyration / (like->gyration * like->unit));
        if (fabsf(by_area) < 0.12f || (fabsf(by_area) < 0.7f && !(by_gyration / by_area > 0.6f)))
            surface->unit = like->unit;
    }
    surface->gyration = gyration / surface->unit;
    return true;
}

/* The vertex level */

typedef struct splitter {
    PF_ARRAY(pf_vec3) points;
    PF_ARRAY(uint32_t) indices;
    float longest;
} splitter;

/* Edge k runs from corner k to the next. */
static int longest_edge(const pf_vec3 *points, const uint32_t at[3], float *length)
{
    int longest = 0;
    *length = 0;
    for (int k = 0; k < 3; k++) {
        float side = pf_vec3_distance(points[at[k]], points[at[(k + 1) % 3]]);
        if (side > *length)
            *length = side, longest = k;
    }
    return longest;
}

/* Two triangles halve the edge that they share at equal points, which welding then joins. */
static bool split(splitter *s, const uint32_t at[3])
{
    float length;
    int k = longest_edge(s->points.items, at, &length);
    uint32_t a = at[k], b = at[(k + 1) % 3], c = at[(k + 2) % 3], added = (uint32_t)s->points.count;
    pf_vec3 from = s->points.items[a], to = s->points.items[b];
    pf_vec3 middle = pf_vec3_scale(pf_vec3_add(from, to), 0.5f);
    if (length <= s->longest || pf_vec3_equal(middle, from) || pf_vec3_equal(middle, to))
        return PF_PUSH(s->indices, a) && PF_PUSH(s->indices, b) && PF_PUSH(s->indices, c);
    return PF_PUSH(s->points, middle) && split(s, (uint32_t[]){a, added, c}) &&
           split(s, (uint32_t[]){added, b, c});
}

/* Halving a sliver makes three of half the length, so one of length n gives n^1.6 triangles. */
static float affordable_edge(const pf_vec3 *points, const pf_soup *mesh)
{
    double splits = 0;
    float most = 0;
    for (size_t c = 0; c < 3 * (size_t)mesh->triangle_count; c += 3) {
        float length;
        longest_edge(points, &mesh->indices[c], &length);
        splits += length > LONGEST_EDGE ? powf(length / LONGEST_EDGE, 1.6f) : 0;
        most = pf_max(most, length);
    }
    float stretch = (float)pow(fmax(1, splits / MOST_SPLITS), 1 / 1.6);
    return pf_max(LONGEST_EDGE * stretch, most / 4096);
}

static bool split_mesh(const pf_surface *surface, const pf_soup *mesh, splitter *s)
{
    if (!PF_RESERVE(s->points, mesh->vertex_count))
        return false;
    pf_box sane = {{-FARTHEST, -FARTHEST, -FARTHEST}, {FARTHEST, FARTHEST, FARTHEST}};
    for (int i = 0; i < mesh->vertex_count; i++)
        s->points.items[i] = pf_box_clamp(sane, pf_surface_from_mesh(surface, mesh->positions[i]));
    s->points.count = mesh->vertex_count;
    s->longest = affordable_edge(s->points.items, mesh);
    for (size_t c = 0; c < 3 * (size_t)mesh->triangle_count; c += 3)
        if (!split(s, &mesh->indices[c]))
            return false;
    return true;
}

static bool make_vertex_level(pf_arena *owner, const pf_soup *mesh, pf_surface *surface)
{
    splitter s = {0};
    int *numbers = split_mesh(surface, mesh, &s) ? PF_NEW(owner, int, s.points.count) : NULL;
    int count = numbers ? pf_weld(s.points.items, s.points.count, WELD, numbers, s.indices.items,
                                  s.indices.count)
                        : -1;
    bool ok = count >= 0;
    if (ok) {
        pf_soup welded = {count, s.indices.count / 3, s.points.items, s.indices.items};
        surface->vertices = numbers;
        ok = pf_wind_outwards(&welded, s.indices.items) &&
             pf_graph_of_mesh(owner, &welded, &surface->levels[PF_DETAIL_VERTICES]);
    }
    free(s.points.items);
    surface->triangle_count = s.indices.count / 3;
    surface->indices = s.indices.items;
    return s.indices.items &&
           pf_arena_adopt_memory(owner, s.indices.items,
                                 (size_t)s.indices.capacity * sizeof(uint32_t)) &&
           ok;
}

/* Links the vertices of pieces smaller than a fine patch to others close by, so that a mesh whose
 * triangles do not quite meet does not get a patch for each. */
static bool gather_crumbs(pf_arena *owner, pf_arena *scratch, pf_graph *graph)
{
    float radius = LEVELS[PF_DETAIL_FINE].radius, small = logf(2 * radius * radius);
    int count = 0, *crumbs = PF_NEW(scratch, int, graph->count);
    if (!crumbs)
        return false;
    for (int i = 0; i < graph->count; i++)
        if (graph->patches[i].area > 0 && graph->patches[i].piece < small)
            crumbs[count++] = i;
    pf_vec3 *points = PF_NEW(scratch, pf_vec3, count);
    int *cubes = PF_NEW(scratch, int, count), *lasts = PF_NEW(scratch, int, count);
    pf_edge *edges = PF_NEW(scratch, pf_edge, count);
    if (!points || !cubes || !lasts || !edges)
        return false;
    for (int c = 0; c < count; c++)
        points[c] = graph->patches[crumbs[c]].position;
    if (pf_weld(points, count, radius / 2, cubes, NULL, 0) < 0)
        return false;
    for (int c = 0; c < count; c++)
        lasts[cubes[c]] = crumbs[c];
    for (int c = 0; c < count; c++)
        edges[c] = (pf_edge){crumbs[c], lasts[cubes[c]], true};
    return !count || pf_graph_connect(owner, graph, edges, (size_t)count);
}

/* Joining pieces */

typedef struct joiner {
    pf_arena *owner;
    pf_graph *graph;
    const pf_nearest *tree;
    int *groups;
    pf_edge *edges;
    float *areas, *gaps; /* by group; gaps are squared */
} joiner;

/* The patch of another group that is nearest to patch `i`, within a squared distance. */
static int nearest_stranger(const joiner *j, int i, float *within)
{
    pf_likeness others = {.groups = j->groups, .shunned = j->groups[i]};
    return pf_nearest_find(j->tree, &j->graph->patches[i], &others, within);
}

/* Returns the group with the most area. */
static int regroup(joiner *j)
{
    pf_graph_label(j->graph, j->groups);
    memset(j->areas, 0, (size_t)j->graph->count * sizeof *j->areas);
    int largest = 0;
    for (int i = 0; i < j->graph->count; i++) {
        j->areas[j->groups[i]] += j->graph->patches[i].area;
        if (j->areas[j->groups[i]] > j->areas[largest])
            largest = j->groups[i];
    }
    return largest;
}

static bool join_touching(joiner *j)
{
    regroup(j);
    size_t count = 0;
    for (int i = 0; i < j->graph->count; i++) {
        float within = j->graph->radius * j->graph->radius;
        int other = nearest_stranger(j, i, &within);
        if (other >= 0)
            j->edges[count++] = (pf_edge){i, other, true};
    }
    return pf_graph_connect(j->owner, j->graph, j->edges, count);
}

/* Borůvka's rounds: each group but the largest joins the nearest other within `reach`. */
static bool join_apart(joiner *j, float reach)
{
    for (;;) {
        int largest = regroup(j);
        for (int i = 0; i < j->graph->count; i++)
            j->gaps[i] = reach * reach, j->edges[i].to = -1;
        for (int i = 0; i < j->graph->count; i++) {
            int group = j->groups[i];
            int other = group == largest ? -1 : nearest_stranger(j, i, &j->gaps[group]);
            if (other >= 0)
                j->edges[group] = (pf_edge){i, other, true};
        }
        size_t count = 0;
        for (int i = 0; i < j->graph->count; i++)
            if (j->edges[i].to >= 0)
                j->edges[count++] = j->edges[i];
        if (!count)
            return true;
        if (!pf_graph_connect(j->owner, j->graph, j->edges, count))
            return false;
    }
}

/* Takes the area from the vertices of stray groups, and says whether there were any. */
static bool drop_strays(joiner *j, pf_surface *surface)
{
    int largest = regroup(j);
    pf_graph *vertices = &surface->levels[PF_DETAIL_VERTICES];
    bool dropped = false;
    for (int i = 0; i < vertices->count; i++) {
        if (!(vertices->patches[i].area > 0))
            continue;
        int group = j->groups[surface->parents[PF_DETAIL_VERTICES][i]];
        if (group != largest && j->areas[group] < STRAY_AREA)
            vertices->patches[i].area = 0, dropped = true;
    }
    return dropped;
}

/* Levels */

/* Widens the clusters until they are few enough, or would be as wide as any figure. */
static bool make_level(pf_arena *owner, pf_surface *surface, pf_detail level)
{
    const pf_graph *finer = &surface->levels[level - 1];
    pf_graph *graph = &surface->levels[level];
    int *parents = surface->parents[level - 1] = PF_NEW(owner, int, finer->count);
    float radius = LEVELS[level].radius, most = (float)LEVELS[level].most;
    for (;;) {
        if (!parents || !pf_graph_coarsen(owner, finer, radius, parents, graph))
            return false;
        if (graph->count <= LEVELS[level].most || (level == PF_DETAIL_FINE && radius > 0.1f))
            break;
        radius *= 1.02f * sqrtf((float)graph->count / most);
    }
    if (level == PF_DETAIL_COARSE)
        return true;
    return (surface->trees[level] = pf_nearest_of(owner, graph->patches, graph->count));
}

static bool make_joined_level(pf_arena *owner, pf_arena *scratch, pf_surface *surface)
{
    for (bool first = true;; first = false) {
        if (!make_level(owner, surface, PF_DETAIL_FINE))
            return false;
        pf_graph *graph = &surface->levels[PF_DETAIL_FINE];
        joiner j = {owner,
                    graph,
                    surface->trees[PF_DETAIL_FINE],
                    PF_NEW(scratch, int, graph->count),
                    PF_NEW(scratch, pf_edge, graph->count),
                    PF_NEW(scratch, float, graph->count),
                    PF_NEW(scratch, float, graph->count)};
        if (!j.groups || !j.edges || !j.areas || !j.gaps || !join_touching(&j) ||
            !join_apart(&j, STRAY_GAP))
            return false;
        if (!first || !drop_strays(&j, surface))
            return join_apart(&j, INFINITY);
    }
}

/* Gives a patch to each vertex that has none, and measures the rest. */
static void adopt_strays(pf_surface *surface)
{
    const pf_graph *vertices = &surface->levels[PF_DETAIL_VERTICES];
    int *parents = surface->parents[PF_DETAIL_VERTICES];
    pf_box box = pf_box_empty();
    for (int i = 0; i < vertices->count; i++) {
        pf_vec3 position = vertices->patches[i].position;
        if (parents[i] < 0)
            parents[i] = pf_nearest_point(surface->trees[PF_DETAIL_FINE], position);
        else
            box = pf_box_include(box, position);
    }
    surface->size = pf_box_extent(box);
}

/* They run over the medium level, between the patches nearest to the middles of the coarse ones. */
static bool measure_geodesics(pf_arena *owner, pf_arena *scratch, pf_surface *surface)
{
    const pf_graph *medium = &surface->levels[PF_DETAIL_MEDIUM];
    const pf_graph *coarse = &surface->levels[PF_DETAIL_COARSE];
    int middles[PF_MAX_COARSE] = {0};
    float offsets[PF_MAX_COARSE];
    for (int c = 0; c < PF_MAX_COARSE; c++)
        offsets[c] = INFINITY;
    for (int i = 0; i < medium->count; i++) {
        int c = surface->parents[PF_DETAIL_MEDIUM][i];
        float offset = pf_vec3_distance(medium->patches[i].position, coarse->patches[c].position);
        if (offset < offsets[c])
            offsets[c] = offset, middles[c] = i;
    }
    float *rows = PF_NEW(scratch, float, coarse->count * medium->count);
    surface->geodesics = pf_arena_alloc(owner, PF_MAX_COARSE, sizeof *surface->geodesics);
    if (!rows || !surface->geodesics || !pf_graph_distances(medium, middles, coarse->count, rows))
        return false;
    for (int a = 0; a < coarse->count; a++)
        for (int b = 0; b < coarse->count; b++)
            surface->geodesics[a][b] = rows[a * medium->count + middles[b]];
    return true;
}

static pf_status build(pf_arena *owner, pf_arena *scratch, const pf_soup *mesh,
                       const pf_reporter *reporter, pf_surface *surface, pf_error *error)
{
    if (!make_vertex_level(owner, mesh, surface) ||
        !gather_crumbs(owner, scratch, &surface->levels[PF_DETAIL_VERTICES]))
        return pf_fail_memory(error);
    pf_status status = pf_advance(reporter, 0.5, error);
    if (status)
        return status;
    if (!make_joined_level(owner, scratch, surface))
        return pf_fail_memory(error);
    if (!surface->levels[PF_DETAIL_FINE].count)
        return pf_fail(error, PF_INVALID, "the mesh has no surface: its triangles are too thin");
    adopt_strays(surface);
    pf_graph_find_creases(&surface->levels[PF_DETAIL_FINE]);
    if (!make_level(owner, surface, PF_DETAIL_MEDIUM) ||
        !make_level(owner, surface, PF_DETAIL_COARSE) ||
        !measure_geodesics(owner, scratch, surface))
        return pf_fail_memory(error);
    return pf_advance(reporter, 1, error);
}

pf_status pf_surface_create(pf_arena *owner, const pf_soup *mesh, const pf_surface *like,
                            const pf_reporter *reporter, pf_surface *surface, pf_error *error)
{
    *surface = (pf_surface){0};
    if (!find_space(mesh, like, surface))
        return pf_fail(error, PF_INVALID, "the mesh has no surface: no triangle has any area");
    pf_arena *scratch = pf_arena_create();
    if (!scratch)
        return pf_fail_memory(error);
    pf_status status = build(owner, scratch, mesh, reporter, surface, error);
    pf_shared_release(scratch);
    if (status || !like)
        return status;
    const pf_graph *vertices = &surface->levels[PF_DETAIL_VERTICES];
    surface->trees[PF_DETAIL_VERTICES] = pf_nearest_of(owner, vertices->patches, vertices->count);
    return surface->trees[PF_DETAIL_VERTICES] ? PF_OK : pf_fail_memory(error);
}
