/* Changing the active clip from the graph editor. */
#ifndef PF_EDITOR_GRAPH_EDITING_H
#define PF_EDITOR_GRAPH_EDITING_H

#include "editor/graph/curves.h"
#include "editor/viewport/state.h"

/* Selects and moves keys, pans and zooms. */
void pf_graph_take_input(pf_viewport *viewport, const pf_curves *curves, pf_touch touch);

/* Runs a timekey command, with any values of its own, on the selected keys. */
void pf_graph_apply(pf_viewport *viewport, const pf_curves *curves, const char *command);

/* The t to u curve within each segment, with handles to bend it. */
void pf_ease_editor(pf_viewport *viewport, pf_rect rect);

#endif
