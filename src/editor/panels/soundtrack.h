/* The waveform and the time markers, across any rectangle whose sides are at the ends of a span. */
#ifndef PF_EDITOR_PANELS_SOUNDTRACK_H
#define PF_EDITOR_PANELS_SOUNDTRACK_H

#include "editor/context.h"

/* Lets the markers' flags, along the top, be clicked, dragged, renamed and deleted. Call it before
 * pf_ui_touch for what lies beneath. */
void pf_soundtrack_touch(pf_editor *editor, pf_rect rect, pf_span_of_time span);
void pf_soundtrack_draw(pf_editor *editor, pf_rect rect, pf_span_of_time span);

/* The action that puts a time marker on the frame being heard, unless one is there. */
void pf_time_marker_tap(pf_editor *editor, int value);

#endif
