/* Rows that the studio's panels share. */
#ifndef PF_EDITOR_STUDIO_ROWS_H
#define PF_EDITOR_STUDIO_ROWS_H

#include "editor/viewport/state.h"
#include "ui/column.h"
#include "ui/widgets.h"

bool pf_number_row(pf_column *column, const char *label, const char *tip, pf_number_style style,
                   double *value);
bool pf_toggle_row(pf_column *column, const char *label, const char *tip, bool *value);

/* A button that is dimmed while it cannot be used. */
bool pf_button_if(pf_ui *ui, bool enabled, pf_rect rect, const char *label, const char *tip);

/* A name on the left and a dim detail on the right, within a row of a list. */
void pf_draw_item(pf_draw_list *draw, pf_rect row, pf_icon icon, const char *name,
                  const char *detail, pf_color color);

/* Appends the names of the selected joints, with all that hangs from them if `branches`. */
void pf_write_selection(const pf_session *session, bool branches, pf_text *names);

#endif
