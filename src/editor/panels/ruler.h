/* The picture of the time slider: frames, takes and the ticks of the active clip's keys. */
#ifndef PF_EDITOR_PANELS_RULER_H
#define PF_EDITOR_PANELS_RULER_H

#include "editor/panels/panels.h"

/* Keys lie along the bottom, in a lane this high. */
#define PF_KEY_LANE_HEIGHT 16.0f

typedef struct pf_ruler {
    const pf_session *session;
    pf_rect rect; /* its sides are at the ends of the range */
    pf_span_of_time range;
    double fps;
} pf_ruler;

float pf_ruler_x(const pf_ruler *ruler, double time);
double pf_ruler_time(const pf_ruler *ruler, float x);

/* When the first key at or after `time` plays, among those of the selected joints, or of all if
 * none is selected; INFINITY if there is none. */
double pf_ruler_next_key(const pf_ruler *ruler, double time);

/* True if the next key is too near for this one to be a diamond, as in motion capture. */
bool pf_ruler_is_crowded(const pf_ruler *ruler, double key);

/* Keys within `selection`, which may be NULL, are lit. */
void pf_ruler_draw(const pf_ruler *ruler, pf_draw_list *draw, const pf_span_of_time *selection);

#endif
