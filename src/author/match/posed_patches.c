#include "author/match/posed_patches.h"

#include "author/match/nearest.h"
#include "author/match/procrustes.h"
#include "author/match/weld.h"

#include <string.h>

enum {
    USUAL_PATCHES = 2000,
    MOST_PATCHES = 5000
};

#define TOUCHING_RADII 2.5f /* how near two pieces stay if they are taken to touch */

static bool weld(pf_posed_patches *patches, pf_arena *owner, const pf_soup *mesh)
{
    int count = mesh->vertex_count, corners = 3 * mesh->triangle_count;
    int *numbers = patches->welded_of = PF_NEW(owner, int, count);
    pf_vec3 *positions = pf_arena_copy(owner, mesh->positions, (size_t)count, sizeof *positions);
    uint32_t *indices = pf_arena_copy(owner, mesh->indices, (size_t)corners, sizeof *indices);
    if (!numbers || !positions || !indices ||
        (count = pf_weld(positions, count, 0, numbers, indices, corners)) < 0)
        return false;
    patches->welded = (pf_soup){count, mesh->triangle_count, positions, indices};
    return (patches->patch_of = PF_NEW(owner, int, count));
}

/* Each piece gets a patch however small it is, so crumbs are thinned out until few enough remain.
 * A patch with no area is left out. */
static bool coarsen(pf_posed_patches *patches, pf_arena *owner, pf_graph *fine)
{
    float radius = sqrtf(patches->area / USUAL_PATCHES);
    int *labels = NULL;
    for (unsigned spared = 2;; spared *= 2, radius *= 1.3f) {
        if (!pf_graph_coarsen(owner, fine, radius, patches->patch_of, &patches->graph))
            return false;
        if (patches->graph.count <= MOST_PATCHES)
            return true;
        if (!labels && !(labels = PF_NEW(owner, int, fine->count)))
            return false;
        pf_graph_label(fine, labels);
        for (int i = 0; i < fine->count; i++)
            if (fine->patches[i].piece < 2 * logf(radius) &&
                ((unsigned)labels[i] * 2654435761u >> 8) % spared)
                fine->patches[i].area = 0;
    }
}

static bool follow(pf_posed_patches *patches, pf_arena *owner, const pf_graph *fine,
                   const pf_mesh_poses *poses)
{
    const pf_graph *graph = &patches->graph;
    patches->places = PF_NEW(owner, pf_vec3, graph->count * poses->count);
    float *areas = PF_NEW(owner, float, graph->count);
    pf_nearest *tree = pf_nearest_of(owner, graph->patches, graph->count);
    if (!patches->places || !areas || !tree)
        return false;
    for (int vertex = 0, next = 0; vertex < poses->first.vertex_count; vertex++) {
        if (patches->welded_of[vertex] != next)
            continue;
        const pf_patch *part = &fine->patches[next];
        int *patch = &patches->patch_of[next++];
        if (!(part->area > 0)) {
            *patch = *patch < 0 ? pf_nearest_point(tree, part->position) : *patch;
            continue;
        }
        areas[*patch] += part->area;
        for (int pose = 0; pose < poses->count; pose++) {
            pf_vec3 *mean = &patches->places[*patch * poses->count + pose];
            *mean = pf_vec3_lerp(*mean, poses->positions[pose][vertex], part->area / areas[*patch]);
        }
    }
    return true;
}

static bool find_triangles(pf_posed_patches *patches, pf_arena *owner)
{
    for (int c = 0; c < 3 * patches->welded.triangle_count; c += 3) {
        int at[3];
        for (int k = 0; k < 3; k++)
            at[k] = patches->patch_of[patches->welded.indices[c + k]];
        if (at[0] == at[1] || at[1] == at[2] || at[2] == at[0])
            continue;
        patches->corners =
            pf_arena_grow(owner, patches->corners, patches->triangle_count, sizeof at);
        if (!patches->corners)
            return false;
        memcpy(&patches->corners[3 * patches->triangle_count++], at, sizeof at);
    }
    return true;
}

static float widest_gap(const pf_posed_patches *patches, int a, int b)
{
    float gap = 0;
    for (int pose = 0; pose < patches->pose_count; pose++)
        gap = pf_max(
            pf_vec3_distance(pf_patch_places(patches, a)[pose], pf_patch_places(patches, b)[pose]),
            gap);
    return gap;
}

typedef struct bridge {
    pf_edge edge; /* its `contact` is set once there is one */
    float gap;
} bridge;

/* Borůvka's rounds: each piece is joined to the one that it stays nearest, until there is one. */
static bool join_pieces(pf_posed_patches *patches, pf_arena *owner)
{
    pf_graph *graph = &patches->graph;
    pf_nearest *tree = pf_nearest_of(owner, graph->patches, graph->count);
    int *labels = PF_NEW(owner, int, graph->count);
    pf_edge *edges = PF_NEW(owner, pf_edge, 2 * graph->count);
    for (bool is_first = true; tree && labels && edges; is_first = false) {
        bridge *best = PF_NEW(owner, bridge, graph->count);
        size_t count = 0;
        int pieces = 0;
        pf_graph_label(graph, labels);
        for (int i = 0; i < graph->count; i++)
            pieces += labels[i] == i;
        for (int i = 0; best && pieces > 1 && i < graph->count; i++) {
            float cost = INFINITY;
            pf_likeness foreign = {.groups = labels, .shunned = labels[i]};
            int other = pf_nearest_find(tree, &graph->patches[i], &foreign, &cost);
            if (other < 0)
                continue;
            bridge found = {{i, other, true}, widest_gap(patches, i, other)};
            if (is_first && found.gap < TOUCHING_RADII * graph->radius)
                edges[count++] = found.edge;
            if (!best[labels[i]].edge.contact || found.gap < best[labels[i]].gap)
                best[labels[i]] = found;
        }
        for (int i = 0; best && i < graph->count; i++)
            if (best[i].edge.contact)
                edges[count++] = best[i].edge;
        if (!best || !count)
            return best;
        if (!pf_graph_connect(owner, graph, edges, count))
            return false;
    }
    return false;
}

bool pf_posed_patches_init(pf_posed_patches *patches, pf_arena *owner, const pf_mesh_poses *poses)
{
    *patches = (pf_posed_patches){.pose_count = poses->count};
    pf_arena *scratch = pf_arena_create();
    pf_graph fine;
    bool ok = scratch && weld(patches, owner, &poses->first) &&
              pf_graph_of_mesh(scratch, &patches->welded, &fine);
    pf_box box = pf_box_empty();
    double area = 0;
    for (int i = 0; ok && i < fine.count; i++) {
        area += fine.patches[i].area;
        box = fine.patches[i].area > 0 ? pf_box_include(box, fine.patches[i].position) : box;
    }
    patches->size = pf_box_extent(box);
    patches->area = (float)area;
    if (ok && patches->area > 0 && isfinite(patches->area))
        ok = coarsen(patches, owner, &fine) && follow(patches, owner, &fine, poses) &&
             find_triangles(patches, owner) && join_pieces(patches, owner);
    pf_shared_release(scratch);
    return ok;
}

float pf_posed_patches_distance(const pf_posed_patches *patches, int pose, int other)
{
    const pf_graph *graph = &patches->graph;
    pf_procrustes sums = {0};
    for (int i = 0; i < graph->count; i++)
        pf_procrustes_add(&sums, pf_patch_places(patches, i)[pose],
                          pf_patch_places(patches, i)[other], graph->patches[i].area);
    pf_transform motion = pf_procrustes_solve(&sums);
    double square = 0;
    for (int i = 0; i < graph->count; i++) {
        const pf_vec3 *places = pf_patch_places(patches, i);
        double gap = pf_vec3_distance(pf_transform_point(motion, places[pose]), places[other]);
        square += graph->patches[i].area * gap * gap;
    }
    return (float)(sqrt(square / sums.weight) / patches->size);
}
