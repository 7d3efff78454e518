#include "editor/keymap.h"

#include "editor/actions.h"
#include "editor/state.h"

#include <string.h>

static const pf_binding bindings[] = {
    {'N', PF_CTRL, "file.new", NULL},
    {'O', PF_CTRL, "file.open", NULL},
    {'S', PF_CTRL, "file.save", NULL},
    {'S', PF_CTRL | PF_SHIFT, "file.save_as", NULL},
    {'E', PF_CTRL, "file.export", NULL},
    {'Q', PF_CTRL, "app.quit", NULL},
    {'Z', PF_CTRL, "edit.undo", NULL},
    {'Z', 0, "edit.undo", NULL},
    {'Y', PF_CTRL, "edit.redo", NULL},
    {'Z', PF_SHIFT, "edit.redo", NULL},
    {'Z', PF_CTRL | PF_SHIFT, "edit.redo", NULL},
    {PF_KEY_DELETE, 0, "app.delete", NULL},
    {'P', PF_CTRL, "app.palette", NULL},
    {PF_KEY_F1, 0, "app.hotkeys", NULL},
    {'K', PF_CTRL, "key.set", NULL},
    {'D', PF_CTRL, "key.duplicate", NULL},
    {'C', PF_CTRL, "pose.copy", NULL},
    {'V', PF_CTRL, "pose.paste", NULL},
    {'M', PF_CTRL, "pose.mirror", NULL},
    {'P', 0, "ik.pin", NULL},
    {'H', 0, "mesh.hide", NULL},
    {'A', PF_CTRL, "select.all", NULL},
    {'D', PF_ALT, "select.joints mode=replace", "Select Nothing"},
    {PF_KEY_UP, 0, "select.walk up", "Select Parent"},
    {PF_KEY_DOWN, 0, "select.walk down", "Select Child"},
    {PF_KEY_LEFT, 0, "select.walk left", "Select Previous Sibling"},
    {PF_KEY_RIGHT, 0, "select.walk right", "Select Next Sibling"},
    {'S', 0, "timekey.set", NULL},
    {'W', PF_SHIFT, "timekey.set channels=translation", "Key Translation"},
    {'E', PF_SHIFT, "timekey.set channels=rotation", "Key Rotation"},
    {'R', PF_SHIFT, "timekey.set channels=scale", "Key Scale"},
    {',', 0, "time.previous_key", NULL},
    {'.', 0, "time.next_key", NULL},
    {',', PF_ALT, "time.step -1", "Previous Frame"},
    {'.', PF_ALT, "time.step 1", "Next Frame"},
    {'V', PF_ALT | PF_SHIFT, "time.start", NULL},
    {PF_KEY_HOME, 0, "time.start", NULL},
    {PF_KEY_END, 0, "time.end", NULL},
};

int pf_binding_count(void)
{
    return PF_COUNT(bindings) + pf_viewport_action_count;
}

pf_binding pf_binding_at(int index)
{
    if (index < PF_COUNT(bindings))
        return bindings[index];
    const pf_viewport_action *action = &pf_viewport_actions[index - PF_COUNT(bindings)];
    return (pf_binding){action->key, action->modifiers, action->name, NULL};
}

pf_keys_text pf_binding_keys(pf_binding binding)
{
    static const char *const names[] = {"Esc",       "Enter", "Tab", "Backspace", "Delete",
                                        "Left",      "Right", "Up",  "Down",      "Page Up",
                                        "Page Down", "Home",  "End", "F1"};
    char letter[2] = {(char)binding.key};
    /* Alone, these two are specks. */
    const char *name = binding.key == ',' ? "Comma" : binding.key == '.' ? "Period" : letter;
    pf_keys_text keys;
    snprintf(keys.text, sizeof keys.text, "%s%s%s%s", binding.modifiers & PF_CTRL ? "Ctrl+" : "",
             binding.modifiers & PF_ALT ? "Alt+" : "", binding.modifiers & PF_SHIFT ? "Shift+" : "",
             binding.key >= PF_KEY_ESCAPE ? names[binding.key - PF_KEY_ESCAPE] : name);
    return keys;
}

pf_keys_text pf_keymap_keys(const char *line)
{
    for (int i = 0; i < pf_binding_count(); i++)
        if (strcmp(pf_binding_at(i).line, line) == 0)
            return pf_binding_keys(pf_binding_at(i));
    return (pf_keys_text){""};
}

static void cancel_drag(pf_editor *editor)
{
    if (!pf_session_is_dragging(editor->session))
        return;
    pf_session_cancel(editor->session);
    pf_ui_let_go(&editor->ui);
}

void pf_keymap_apply(pf_editor *editor)
{
    pf_ui *ui = &editor->ui;
    /* A command in the middle of a drag would split it in two. */
    int first = pf_ui_is_holding(ui) ? PF_COUNT(bindings) : 0;
    for (int i = first; ui->event_count > 0 && i < pf_binding_count(); i++) {
        pf_binding binding = pf_binding_at(i);
        if (!pf_ui_take_key(ui, binding.key, binding.modifiers))
            continue;
        if (binding.key == PF_KEY_ESCAPE)
            cancel_drag(editor);
        pf_action_run(editor, binding.line);
    }
}
