#include "author/rig/morph.h"

#include "base/number.h"

/* Vertices `first` to `end` of some dense offsets, of which only the marked can be other than 0. */
typedef struct run {
    const pf_vec3 *offsets, *normal_offsets;
    const uint64_t *marks; /* NULL for all */
    int first, end;
} run;

/* The first marked vertex from `vertex` on, or at least `end`. */
static inline int next_marked(const run *from, int vertex)
{
    if (!from->marks || vertex >= from->end)
        return vertex;
    int word = vertex / 64;
    uint64_t bits = from->marks[word] & ~UINT64_C(0) << vertex % 64;
    while (!bits && word < (from->end - 1) / 64)
        bits = from->marks[++word];
    return bits ? word * 64 + __builtin_ctzll(bits) : from->end;
}

/* Exporters write NaN for the normal of a collapsed triangle, and the like. */
static inline pf_vec3 offset_at(const pf_vec3 *offsets, int vertex)
{
    pf_vec3 v = offsets ? offsets[vertex] : (pf_vec3){0, 0, 0};
    return (pf_vec3){pf_usable_or_zero(v.x), pf_usable_or_zero(v.y), pf_usable_or_zero(v.z)};
}

static inline bool moves(const pf_vec3 *offsets, int vertex)
{
    const pf_vec3 zero = {0, 0, 0};
    return offsets && !pf_vec3_equal(offsets[vertex], zero) &&
           !pf_vec3_equal(offset_at(offsets, vertex), zero);
}

static bool gather(const run *from, pf_arena *owner, pf_morph_target *target)
{
    int count = 0;
    bool turns = false;
    for (int at = next_marked(from, from->first); at < from->end; at = next_marked(from, at + 1)) {
        bool turns_here = moves(from->normal_offsets, at);
        count += turns_here || moves(from->offsets, at);
        turns |= turns_here;
    }
    *target = (pf_morph_target){0};
    if (count == 0)
        return true;
    uint32_t *vertices = PF_NEW(owner, uint32_t, count);
    pf_vec3 *offsets = PF_NEW(owner, pf_vec3, count);
    pf_vec3 *normal_offsets = turns ? PF_NEW(owner, pf_vec3, count) : NULL;
    if (!vertices || !offsets || (turns && !normal_offsets))
        return false;
    *target = (pf_morph_target){count, vertices, offsets, normal_offsets};
    for (int at = next_marked(from, from->first); at < from->end; at = next_marked(from, at + 1)) {
        if (!moves(from->normal_offsets, at) && !moves(from->offsets, at))
            continue;
        *vertices++ = (uint32_t)(at - from->first);
        *offsets++ = offset_at(from->offsets, at);
        if (turns)
            *normal_offsets++ = offset_at(from->normal_offsets, at);
    }
    return true;
}

bool pf_morph_target_from_dense(pf_arena *owner, const pf_vec3 *offsets,
                                const pf_vec3 *normal_offsets, int vertex_count,
                                pf_morph_target *target)
{
    return gather(&(run){offsets, normal_offsets, NULL, 0, vertex_count}, owner, target);
}

void pf_morph_target_spread(const pf_morph_target *target, const pf_vec3 *values, pf_vec3 *dense)
{
    for (int i = 0; values && i < target->count; i++)
        dense[target->vertices[i]] = pf_vec3_add(dense[target->vertices[i]], values[i]);
}

bool pf_morph_draft_init(pf_morph_draft *draft, pf_arena *scratch, int vertex_count)
{
    *draft = (pf_morph_draft){PF_NEW(scratch, pf_vec3, vertex_count),
                              PF_NEW(scratch, pf_vec3, vertex_count),
                              PF_NEW(scratch, uint64_t, vertex_count / 64 + 1)};
    return draft->offsets && draft->normal_offsets && draft->marks;
}

bool pf_morph_draft_take(const pf_morph_draft *draft, int first, int count, pf_arena *owner,
                         pf_morph_target *target)
{
    const run from = {draft->offsets, draft->normal_offsets, draft->marks, first, first + count};
    bool gathered = gather(&from, owner, target);
    for (int at = next_marked(&from, first); at < from.end; at = next_marked(&from, at + 1)) {
        draft->offsets[at] = draft->normal_offsets[at] = (pf_vec3){0, 0, 0};
        draft->marks[at / 64] &= ~(UINT64_C(1) << at % 64);
    }
    return gathered;
}
