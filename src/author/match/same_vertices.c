/* Exporters keep the order of the vertices, or else of the triangles: OBJ may cut a bent quad the
 * other way, and STL has no vertices to keep. An equal count alone proves nothing. */
#include "author/match/same_vertices.h"

#include "author/match/graph.h"
#include "author/match/weld.h"
#include "runtime/math/vec3.h"

#include <string.h>

enum {
    EDGES_TRIED = 3000,
    MOST_LINKS_TRIED = 256
};

/* Where parts touch in one pose only, a few corners that are one vertex in it are two in another.
 */
#define PARTED_SHARE 0.05

static bool is_linked(const pf_graph *graph, uint32_t a, uint32_t b)
{
    for (int l = graph->first[a];
         l < pf_min_int(graph->first[a + 1], graph->first[a] + MOST_LINKS_TRIED); l++)
        if (graph->links[l].to == (int)b)
            return true;
    return false;
}

static bool has_same_corners(const pf_soup *first, const pf_soup *other)
{
    return first->triangle_count == other->triangle_count &&
           memcmp(first->indices, other->indices,
                  3 * (size_t)first->triangle_count * sizeof *first->indices) == 0;
}

/* Two thirds of the edges of quads remain however they are cut. */
static bool keeps_edges(const pf_soup *first, const pf_soup *other, pf_arena *scratch, bool *keeps)
{
    size_t corners = 3 * (size_t)first->triangle_count;
    *keeps = has_same_corners(first, other);
    pf_graph graph;
    if (*keeps || !pf_graph_of_mesh(scratch, other, &graph))
        return *keeps;
    int tried = 0, kept = 0;
    for (size_t c = 0; c < corners; c += 3 * (corners / (3 * EDGES_TRIED)) + 1, tried++)
        kept += is_linked(&graph, first->indices[c], first->indices[c % 3 == 2 ? c - 2 : c + 1]);
    *keeps = kept > 0.6 * tried;
    return true;
}

/* The share of the corners that meet in the first mesh and no longer do, if `indices` give their
 * places in the other. */
static double parted_share(const pf_soup *first, const int *welded, const pf_soup *other,
                           const uint32_t *indices, uint32_t *seen)
{
    pf_box box = pf_box_empty();
    for (int i = 0; i < other->vertex_count; i++)
        box = pf_box_include(box, other->positions[i]);
    float gap = 1e-4f * pf_box_extent(box);
    int parted = 0;
    memset(seen, 0, (size_t)first->vertex_count * sizeof *seen);
    for (int c = 0; c < 3 * first->triangle_count; c++) {
        uint32_t *earlier = &seen[welded[first->indices[c]]];
        parted += *earlier && pf_vec3_distance(other->positions[*earlier - 1],
                                               other->positions[indices[c]]) > gap;
        *earlier = indices[c] + 1;
    }
    return parted / (3.0 * first->triangle_count);
}

/* Each vertex goes where most of its corners do (Boyer and Moore's vote). */
static void follow_corners(const pf_soup *first, const pf_soup *other, uint32_t *votes,
                           pf_vec3 *positions)
{
    memset(votes, 0, (size_t)first->vertex_count * sizeof *votes);
    memcpy(positions, first->positions, (size_t)first->vertex_count * sizeof *positions);
    for (int c = 0; c < 3 * first->triangle_count; c++) {
        uint32_t vertex = first->indices[c];
        pf_vec3 place = other->positions[other->indices[c]];
        if (!votes[vertex])
            positions[vertex] = place;
        votes[vertex] =
            pf_vec3_equal(positions[vertex], place) ? votes[vertex] + 1 : votes[vertex] - 1;
    }
}

bool pf_find_same_vertices(const pf_soup *first, const pf_soup *other, pf_arena *scratch,
                           pf_vec3 *positions, bool *are_same)
{
    bool by_vertex = first->vertex_count == other->vertex_count;
    bool by_triangle = first->triangle_count == other->triangle_count;
    *are_same = false;
    if (!by_vertex && !by_triangle)
        return true;
    int *welded = PF_NEW(scratch, int, first->vertex_count);
    uint32_t *seen = PF_NEW(scratch, uint32_t, first->vertex_count);
    pf_vec3 *places =
        pf_arena_copy(scratch, first->positions, (size_t)first->vertex_count, sizeof *places);
    if (!welded || !seen || !places ||
        pf_weld(places, first->vertex_count, 0, welded, NULL, 0) < 0 ||
        (by_vertex && !keeps_edges(first, other, scratch, &by_vertex)))
        return false;
    double by_vertices = by_vertex ? parted_share(first, welded, other, first->indices, seen) : 1;
    double by_corners = by_triangle ? parted_share(first, welded, other, other->indices, seen) : 1;
    *are_same = fmin(by_vertices, by_corners) <= PARTED_SHARE;
    if (*are_same &&
        (by_vertices > PARTED_SHARE || (by_corners == 0 && !has_same_corners(first, other))))
        follow_corners(first, other, seen, positions);
    else if (*are_same)
        memcpy(positions, other->positions, (size_t)first->vertex_count * sizeof *positions);
    return true;
}
