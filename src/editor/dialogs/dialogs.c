/* Which dialog is shown, and the questions that keep work from being lost. */
#include "editor/actions.h"
#include "editor/state.h"

#include "ui/popups.h"

#include <stdlib.h>

#define QUESTION_WIDTH 420.0f

static void open_dialog(pf_editor *editor, pf_dialog_kind kind)
{
    pf_dialogs *dialogs = &editor->dialogs;
    if (dialogs->kind == PF_DIALOG_DESKTOP_FILE)
        editor->desc.ask_for_file(editor->desc.host.context, NULL);
    dialogs->kind = kind;
    dialogs->just_opened = true;
    dialogs->error.status = PF_OK;
}

void pf_dialog_open(pf_editor *editor, pf_dialog_kind kind)
{
    if (kind != PF_DIALOG_NONE) {
        pf_viewport_stop(editor->viewport);
        pf_ui_let_go(&editor->ui);
    }
    open_dialog(editor, kind);
}

void pf_dialogs_close(pf_editor *editor)
{
    open_dialog(editor, PF_DIALOG_NONE);
    pf_folder_free(&editor->dialogs.picker.listing);
    free(editor->dialogs.postponed);
    editor->dialogs.postponed = NULL;
}

static void run_postponed(pf_editor *editor)
{
    char *line = editor->dialogs.postponed;
    editor->dialogs.postponed = NULL;
    pf_dialogs_close(editor);
    if (line)
        pf_action_force(editor, line, NULL);
    free(line);
}

void pf_dialogs_finish(pf_editor *editor)
{
    if (editor->dialogs.kind == PF_DIALOG_UNSAVED)
        return;
    if (editor->session->unsaved)
        pf_dialogs_close(editor);
    else
        run_postponed(editor);
}

void pf_dialogs_save(pf_editor *editor)
{
    if (pf_viewport_is_recording(editor->viewport))
        pf_viewport_stop(editor->viewport);
    if (editor->session->path)
        pf_form_start(editor, "file.save", PF_ASK_NOTHING);
    else
        pf_form_start(editor, "file.save_as", PF_ASK_WHAT_IS_NEEDED);
}

float pf_dialog_error_height(pf_editor *editor, float width)
{
    const pf_error *error = &editor->dialogs.error;
    if (error->status == PF_OK)
        return 0;
    return pf_draw_paragraph(&editor->ui.draw, (pf_rect){.width = width}, error->message, 0) +
           PF_PADDING;
}

void pf_dialog_error(pf_editor *editor, pf_rect *body)
{
    pf_rect rect = pf_cut_bottom(body, pf_dialog_error_height(editor, body->width));
    if (!pf_rect_is_empty(rect))
        pf_draw_paragraph(&editor->ui.draw, pf_rect_inset(rect, 0, PF_GAP),
                          editor->dialogs.error.message, PF_COLOR_ERROR);
}

int pf_dialog_ask(pf_ui *ui, const char *title, const char *text, const char *const *buttons,
                  int count)
{
    float height = pf_draw_paragraph(&ui->draw, (pf_rect){.width = QUESTION_WIDTH}, text, 0);
    pf_rect body =
        pf_dialog_begin(ui, title, QUESTION_WIDTH, height + 2 * PF_PADDING + PF_BAR_HEIGHT);
    int chosen = pf_dialog_buttons(ui, &body, buttons, count);
    pf_draw_paragraph(&ui->draw, body, text, PF_COLOR_TEXT);
    /* The middle answer can be given by its first letter. */
    if (count > 2 && pf_ui_take_key(ui, buttons[1][0], 0))
        chosen = 1;
    pf_dialog_end(ui);
    return chosen;
}

static void unsaved_dialog(pf_editor *editor)
{
    static const char *const buttons[] = {"Save", "Don't Save", "Cancel"};
    enum {
        SAVE,
        DISCARD,
        CANCEL
    };
    char text[PF_TEXT_CAPACITY];
    snprintf(text, sizeof text, "%s has changes that will be lost unless you save them.",
             pf_editor_file_name(editor));
    int chosen = pf_dialog_ask(&editor->ui, "Save your changes?", text, buttons, PF_COUNT(buttons));
    if (chosen == SAVE)
        pf_dialogs_save(editor);
    else if (chosen == DISCARD)
        run_postponed(editor);
    else if (chosen == CANCEL)
        pf_dialogs_close(editor);
}

static void missing_character_dialog(pf_editor *editor)
{
    static const char *const buttons[] = {"Locate…", "Later"};
    const char *path = editor->session->scene->character_path;
    char text[PF_TEXT_CAPACITY];
    snprintf(text, sizeof text,
             "%s is not there any more. Every key is kept, and will work again once you show "
             "where the file went.",
             path ? path : "The file");
    int chosen =
        pf_dialog_ask(&editor->ui, "Where is the character?", text, buttons, PF_COUNT(buttons));
    if (chosen >= 0)
        pf_dialogs_close(editor);
    if (chosen == 0)
        pf_action_run(editor, "file.relink");
}

void pf_dialogs_make(pf_editor *editor)
{
    static void (*const makers[PF_DIALOG_COUNT])(pf_editor * editor) = {
        [PF_DIALOG_FORM] = pf_form_dialog,
        [PF_DIALOG_FILE] = pf_file_dialog,
        [PF_DIALOG_DESKTOP_FILE] = pf_desktop_file_dialog,
        [PF_DIALOG_REPLACE] = pf_replace_dialog,
        [PF_DIALOG_UNSAVED] = unsaved_dialog,
        [PF_DIALOG_MISSING_CHARACTER] = missing_character_dialog,
        [PF_DIALOG_PALETTE] = pf_palette_dialog,
        [PF_DIALOG_HOTKEYS] = pf_hotkeys_dialog};
    pf_dialogs *dialogs = &editor->dialogs;
    dialogs->is_new = dialogs->just_opened;
    dialogs->just_opened = false;
    if (makers[dialogs->kind])
        makers[dialogs->kind](editor);
}
