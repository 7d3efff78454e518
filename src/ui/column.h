/* A scrolling column of rows: the body of a panel or dialog. */
#ifndef PF_UI_COLUMN_H
#define PF_UI_COLUMN_H

#include "ui/ui.h"

typedef struct pf_column {
    pf_ui *ui;
    pf_rect view;
    pf_rect next; /* where the next row starts, and how wide it is */
    pf_rect outer_clip;
    struct pf_scroll *scroll;
} pf_column;

/* Clips to `rect` and starts a scope. The scroll position is remembered under the name. */
pf_column pf_column_begin(pf_ui *ui, pf_rect rect, const char *name);
void pf_column_end(pf_column *column);

/* The next row, with a gap after it. */
pf_rect pf_column_row(pf_column *column, float height);

/* If the next row cannot be seen, passes over it and is true. */
bool pf_column_skip(pf_column *column, float height);

/* Draws a label and returns the rest of its row. */
pf_rect pf_column_labelled(pf_column *column, const char *label);
void pf_column_heading(pf_column *column, const char *title);
void pf_column_note(pf_column *column, const char *text); /* dim and wrapped */

/* Room for many equal rows, of which only `first` to before `end` can be seen. */
typedef struct pf_row_run {
    int first, end;
    pf_rect top; /* of row 0 */
} pf_row_run;

pf_row_run pf_column_rows(pf_column *column, int count, float height);
pf_rect pf_row_at(const pf_row_run *rows, int index);

/* Scrolls so that a row can be seen. */
void pf_column_reveal(pf_column *column, pf_rect row);

#endif
