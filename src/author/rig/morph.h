/* Making morph targets (character.h), which list only the vertices that they change. */
#ifndef PF_AUTHOR_RIG_MORPH_H
#define PF_AUTHOR_RIG_MORPH_H

#include "author/rig/character.h"

/* From offsets for every vertex; either array may be NULL. What is past PF_LARGEST_VALUE, or no
 * number, counts as zero. False if memory runs out. */
bool pf_morph_target_from_dense(pf_arena *owner, const pf_vec3 *offsets,
                                const pf_vec3 *normal_offsets, int vertex_count,
                                pf_morph_target *target);

/* Adds `values`, which are the target's offsets of either kind, to an array for every vertex. */
void pf_morph_target_spread(const pf_morph_target *target, const pf_vec3 *values, pf_vec3 *dense);

/* Room in which targets are put together one after another, in any order of vertices, each in time
 * for the vertices that it changes. Whoever writes a vertex's offsets marks it. */
typedef struct pf_morph_draft {
    pf_vec3 *offsets, *normal_offsets; /* for every vertex; zero between targets */
    uint64_t *marks;                   /* a bit for each vertex */
} pf_morph_draft;

bool pf_morph_draft_init(pf_morph_draft *draft, pf_arena *scratch, int vertex_count);

static inline void pf_morph_draft_mark(const pf_morph_draft *draft, uint32_t vertex)
{
    draft->marks[vertex / 64] |= UINT64_C(1) << vertex % 64;
}

/* Moves a run of the draft's vertices into a target, which counts them from `first`. */
bool pf_morph_draft_take(const pf_morph_draft *draft, int first, int count, pf_arena *owner,
                         pf_morph_target *target);

#endif
