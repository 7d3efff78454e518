/* Where a performance goes: its path, and a ghost at each key. */
#ifndef PF_RENDER_TRAIL_H
#define PF_RENDER_TRAIL_H

#include "render/shot.h"

/* A shared object. */
typedef struct pf_trail {
    pf_stroke path; /* of the first joint that is moved; it has no points if none is */
    int key_count;
    double *key_times; /* of all the clip's tracks, in order */
    int ghost_count;   /* evenly chosen from the keys, if there are too many to tell apart */
    pf_ghost *ghosts;
} pf_trail;

pf_status pf_trail_create(pf_shot *shot, pf_trail **trail, pf_error *error);

void pf_trail_show_path(pf_trail *trail, pf_view *view);
void pf_trail_show_ghosts(const pf_trail *trail, pf_view *view);

#endif
