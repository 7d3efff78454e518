/* Easing curves as text. */
#ifndef PF_AUTHOR_CURVES_EASE_H
#define PF_AUTHOR_CURVES_EASE_H

#include "author/curves/time_map.h"
#include "base/arena.h"
#include "base/text.h"
#include "runtime/track.h"

#define PF_LARGEST_EASE_NUMBER 1e6

/* Reads linear, in, out, in-out, cubic-bezier(a,b,c,d) or table(t,u, t,u, ...). A table is held
 * by `owner`. */
pf_status pf_ease_parse(pf_arena *owner, const char *text, pf_ease *ease, pf_error *error);

/* True if `text` is meant for pf_ease_parse, rather than being the name of a file. */
bool pf_ease_is_named(const char *text);

/* Checks that t increases and that the rows run from 0 0 to 1 1. Keeps the pointer. */
pf_status pf_ease_from_table(const pf_time_map *table, pf_ease *ease, pf_error *error);

/* Writes what pf_ease_parse reads. */
void pf_ease_write(const pf_ease *ease, pf_text *text);

/* The Bezier handles that draw each named curve exactly, and a table's starting point. */
void pf_ease_handles(const pf_ease *ease, float handles[4]);

#endif
