#include "author/match/weld.h"

#include "runtime/math/vec3.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* Adding zero makes -0 into 0, so that equal cubes have equal bytes. */
static pf_vec3 cube_of(pf_vec3 p, float cell)
{
    if (cell > 0)
        p = (pf_vec3){floorf(p.x / cell + 0.5f), floorf(p.y / cell + 0.5f),
                      floorf(p.z / cell + 0.5f)};
    return (pf_vec3){p.x + 0.0f, p.y + 0.0f, p.z + 0.0f};
}

/* Each word is folded down before the next, since round numbers differ only in their top bits. */
static size_t hash_of(pf_vec3 cube)
{
    uint32_t words[3];
    memcpy(words, &cube, sizeof words);
    uint64_t hash = 0;
    for (int i = 0; i < 3; i++) {
        hash = (hash ^ words[i]) * UINT64_C(0x9e3779b97f4a7c15);
        hash ^= hash >> 32;
    }
    return (size_t)hash;
}

/* The one that holds the point's cube, or else an empty one. */
static inline int *slot_for(const pf_welder *welder, pf_vec3 point)
{
    pf_vec3 cube = cube_of(point, welder->cell);
    for (size_t at = hash_of(cube), mask = 2 * (size_t)welder->capacity - 1;; at++) {
        int *slot = &welder->slots[at & mask];
        if (!*slot || pf_vec3_equal(cube_of(welder->points[*slot - 1], welder->cell), cube))
            return slot;
    }
}

bool pf_welder_reserve(pf_welder *welder, int count)
{
    if (count <= welder->capacity)
        return true;
    size_t capacity = 16;
    while (capacity < (size_t)count)
        capacity *= 2;
    int *slots = capacity <= INT_MAX / sizeof(pf_vec3) ? calloc(2 * capacity, sizeof *slots) : NULL;
    pf_vec3 *points = slots ? realloc(welder->points, capacity * sizeof *points) : NULL;
    free(points ? welder->slots : slots);
    if (!points)
        return false;
    *welder = (pf_welder){welder->cell, welder->count, (int)capacity, points, slots};
    for (int i = 0; i < welder->count; i++)
        *slot_for(welder, points[i]) = i + 1;
    return true;
}

int pf_welder_add(pf_welder *welder, pf_vec3 point)
{
    if (welder->count == welder->capacity && !pf_welder_reserve(welder, welder->count + 1))
        return -1;
    int *slot = slot_for(welder, point);
    if (!*slot)
        *slot = ++welder->count;
    welder->points[*slot - 1] = point;
    return *slot - 1;
}

int pf_weld(pf_vec3 *points, int count, float cell, int *numbers, uint32_t *indices,
            int index_count)
{
    pf_welder welder = {.cell = cell};
    bool whole = true;
    for (int i = 0; whole && i < count; i++)
        whole = (numbers[i] = pf_welder_add(&welder, points[i])) >= 0;
    for (int i = 0; i < welder.count; i++)
        points[i] = welder.points[i];
    for (int i = 0; whole && i < index_count; i++)
        indices[i] = (uint32_t)numbers[indices[i]];
    free(welder.points);
    free(welder.slots);
    return whole ? welder.count : -1;
}
