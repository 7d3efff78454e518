/* Placing labels beside markers so that they cover neither each other nor any marker. */
#ifndef PF_EDITOR_VIEWPORT_LABELS_H
#define PF_EDITOR_VIEWPORT_LABELS_H

#include "ui/rect.h"

enum {
    PF_MAX_LABELS = 96
};

/* Starts zeroed but for the first four fields. */
typedef struct pf_labels {
    pf_rect bounds;
    const pf_point *markers;
    int marker_count;
    float clearance; /* points kept free round each marker */
    int count;
    pf_rect placed[PF_MAX_LABELS];
} pf_labels;

/* Looks for room that many label heights away from the marker; false if there is none. */
bool pf_labels_place(pf_labels *labels, pf_point marker, pf_point size, int steps, pf_rect *place);

#endif
