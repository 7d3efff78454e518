/* Retiming by performing: scrubbing a take or a clip by hand while the clock runs. */
#ifndef PF_EDITOR_STUDIO_RETIME_H
#define PF_EDITOR_STUDIO_RETIME_H

#include "editor/recorder/hand.h"
#include "editor/viewport/viewport.h"
#include "ui/column.h"

typedef struct pf_retime {
    bool prefers_clip; /* when there is both a take and an active clip */
    bool performing;
    double clock;      /* at the press */
    double start, end; /* of what is scrubbed, in its own time */
    pf_hand hand;      /* x is how far along that the pointer is, from 0 to 1 */
} pf_retime;

/* Runs the scene's time while a timing is being performed. */
void pf_retime_step(pf_viewport *viewport);

void pf_retime_rows(pf_viewport *viewport, pf_column *column);

#endif
