/* What the Pad remembers: a control seen flat, with its poses and the health of its blend. */
#ifndef PF_EDITOR_PAD_PAD_H
#define PF_EDITOR_PAD_PAD_H

#include "editor/viewport/lens.h"

typedef struct pf_pad {
    bool shows_health, shows_poses;
    pf_lens lens;
    struct pf_thumbnails *thumbnails; /* these three are shared objects, or NULL */
    struct pf_heat *heat;
    struct pf_findings *findings;
} pf_pad;

void pf_pad_free(pf_pad *pad);

#endif
