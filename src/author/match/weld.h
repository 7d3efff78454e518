/* Finding the vertices that share a place. */
#ifndef PF_AUTHOR_MATCH_WELD_H
#define PF_AUTHOR_MATCH_WELD_H

#include <posefield/core.h>

#include <stdint.h>

/* Gives points in the same cube of side `cell` the same number, counting from 0 in the order that
 * they are met; a cell of 0 joins only equal points. Starts zeroed but for that; free `points` and
 * `slots` when done. */
typedef struct pf_welder {
    float cell;
    int count, capacity;
    pf_vec3 *points; /* the last that was given each number */
    int *slots;      /* a hash table of twice the capacity, holding one more than the numbers */
} pf_welder;

/* Makes room for so many numbers, which only saves time. False if memory runs out. */
bool pf_welder_reserve(pf_welder *welder, int count);

/* The point's number, or -1 if memory runs out. */
int pf_welder_add(pf_welder *welder, pf_vec3 point);

/* Numbers all the points, and leaves one for each number at the start of `points`, to which the
 * indices then refer. Returns how many numbers there are, or -1 if memory runs out. */
int pf_weld(pf_vec3 *points, int count, float cell, int *numbers, uint32_t *indices,
            int index_count);

#endif
