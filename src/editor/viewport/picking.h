/* Finding the part of the character that is under the pointer. */
#ifndef PF_EDITOR_VIEWPORT_PICKING_H
#define PF_EDITOR_VIEWPORT_PICKING_H

#include "editor/viewport/lens.h"
#include "editor/viewport/shown.h"

typedef struct pf_pick {
    int joint; /* or -1 */
    int mesh;  /* -1 unless a surface was hit */
} pf_pick;

bool pf_is_shown_joint(const pf_shown *shown, int joint, bool helpers);

/* The nearest surface, and the joint that moves it most there. */
pf_pick pf_pick_mesh(const pf_shown *shown, const pf_lens *lens, pf_point pointer);

/* The joint within reach, or else the one that a bone within reach hangs from; or -1. */
int pf_pick_bone(const pf_shown *shown, const pf_lens *lens, pf_point pointer, bool helpers);

#endif
