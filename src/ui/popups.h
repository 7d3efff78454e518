/* Menus and dialogs. While one is shown, what lies beneath gets no input. */
#ifndef PF_UI_POPUPS_H
#define PF_UI_POPUPS_H

#include "ui/ui.h"

/* Opens the named menu below `anchor`, which may be an empty rectangle at the pointer. */
void pf_menu_open(pf_ui *ui, const char *name, pf_rect anchor);

/* If these return true, make the items and call pf_menu_end. The second is a menu bar's title. */
bool pf_menu_begin(pf_ui *ui, const char *name);
bool pf_menu_title(pf_ui *ui, pf_rect rect, const char *title);
void pf_menu_end(pf_ui *ui);

/* True when chosen, which closes the menu. `keys` may be NULL. */
bool pf_menu_item(pf_ui *ui, const char *label, const char *keys, bool checked);
void pf_menu_separator(pf_ui *ui);

/* Dims the window and returns the space for a dialog's contents, of at most this size. */
pf_rect pf_dialog_begin(pf_ui *ui, const char *title, float width, float height);
void pf_dialog_end(pf_ui *ui);

/* True if Esc or a click outside should close a dialog that holds nothing to lose. */
bool pf_dialog_is_dismissed(pf_ui *ui);

/* Cuts a row of buttons off the bottom of `body`, and returns the index of the one chosen, or -1.
 * Enter chooses the first, and Esc the last. */
int pf_dialog_buttons(pf_ui *ui, pf_rect *body, const char *const *labels, int count);

#endif
