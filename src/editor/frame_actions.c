/* The actions that belong to the frame: its dialogs and panels, and leaving. */
#include "editor/actions.h"
#include "editor/state.h"

#define UNUSED __attribute__((unused))

static void quit(pf_editor *editor, int value UNUSED)
{
    editor->quit = true;
}

static void recover(pf_editor *editor, int value UNUSED)
{
    pf_error error;
    if (!pf_autosave_offer(editor->autosave))
        pf_session_log(editor->session, PF_LOG_WARNING, "there is no work to recover");
    else if (pf_autosave_recover(editor->autosave, &error) != PF_OK)
        pf_session_log(editor->session, PF_LOG_ERROR, "%s", error.message);
}

static void save(pf_editor *editor, int value UNUSED)
{
    pf_dialogs_save(editor);
}

static void open_dialog(pf_editor *editor, int kind)
{
    pf_dialog_open(editor, (pf_dialog_kind)kind);
}

static void delete_selected(pf_editor *editor, int value UNUSED)
{
    static const char *const lines[PF_SUBJECT_COUNT] = {[PF_SUBJECT_KEY] = "key.delete",
                                                        [PF_SUBJECT_CONTROL] = "control.delete",
                                                        [PF_SUBJECT_TAKE] = "take.delete",
                                                        [PF_SUBJECT_CLIP] = "clip.delete",
                                                        [PF_SUBJECT_OSCILLATOR] =
                                                            "oscillator.delete"};
    const char *line = lines[editor->channel_box.subject];
    if (line)
        pf_action_run(editor, line);
    else
        pf_session_log(editor->session, PF_LOG_WARNING,
                       "Delete: select a key, a control, a take, a clip or an oscillator first");
}

static void hide_mesh(pf_editor *editor, int value UNUSED)
{
    const char *clicked = pf_viewport_clicked_mesh(editor->viewport);
    if (clicked)
        pf_session_do(editor->session, "mesh.hide joints=%q", clicked);
    else
        pf_session_do(editor->session, "mesh.hide");
}

static void toggle_hint(pf_editor *editor, int value UNUSED)
{
    editor->hid_hint = editor->shows_hint;
    editor->shows_hint = !editor->shows_hint;
}

static bool shows_hint(const pf_editor *editor, int value UNUSED)
{
    return editor->shows_hint;
}

static void toggle_auto_key(pf_editor *editor, int value UNUSED)
{
    pf_session_do(editor->session, "time.auto_key %b", !editor->session->auto_key);
}

static bool auto_keys(const pf_editor *editor, int value UNUSED)
{
    return editor->session->auto_key;
}

static void go_to_end(pf_editor *editor, int is_last)
{
    double start, end;
    pf_viewport_stop(editor->viewport);
    pf_session_range(editor->session, &start, &end);
    pf_session_set_time(editor->session, is_last ? end : start);
}

static void reset_layout(pf_editor *editor, int value UNUSED)
{
    pf_layout_reset(editor);
}

#define PANEL(name, title, help, panel)                                                            \
    {                                                                                              \
        name, title, help, pf_panel_toggle, pf_panel_is_shown, .value = (panel)                    \
    }

const pf_frame_action pf_frame_actions[] = {
    {"file.save", "Save", "Saves the scene, asking for a name the first time.", .run = save},
    {"app.quit", "Quit", "Closes the editor.", quit, .closes_scene = true},
    {"app.recover", "Recover Unsaved Work", "Opens what was autosaved before a crash.", recover,
     .closes_scene = true},
    {"app.palette", "Command Palette", "Finds any command by typing part of its name.", open_dialog,
     .value = PF_DIALOG_PALETTE},
    {"app.hotkeys", "Hotkeys", "Lists every key and mouse gesture.", open_dialog,
     .value = PF_DIALOG_HOTKEYS},
    {"app.hints", "Hints", "Suggests the next step above the viewport.", toggle_hint,
     .checked = shows_hint},
    {"app.delete", "Delete", "Deletes the key, control, take, clip or oscillator last selected.",
     .run = delete_selected},
    {"mesh.hide", "Hide Mesh", "Hides or shows the mesh last clicked, or the selected joints' own.",
     .run = hide_mesh},
    {"time.auto_key", "Auto-Key", "While it is on, posing a joint sets a time key.",
     toggle_auto_key, .checked = auto_keys},
    {"time.start", "Go to Start", "Goes to the start of the range.", go_to_end, .value = false},
    {"time.end", "Go to End", "Goes to the end of the range.", go_to_end, .value = true},
    PANEL("panel.outliner", "Outliner", "Everything in the scene.", PF_PANEL_OUTLINER),
    PANEL("panel.pad", "Pad", "A 2D control laid flat, with its health.", PF_PANEL_PAD),
    PANEL("panel.channels", "Channel Box", "The values of what is selected.", PF_PANEL_CHANNELS),
    PANEL("panel.layers", "Layers", "How the controls are mixed.", PF_PANEL_LAYERS),
    PANEL("panel.takes", "Takes", "Recording and clean-up.", PF_PANEL_TAKES),
    PANEL("panel.motion", "Motion", "Follow-through and walking.", PF_PANEL_MOTION),
    PANEL("panel.oscillators", "Oscillators", "Sine waves on joints.", PF_PANEL_OSCILLATORS),
    PANEL("panel.graph", "Graph Editor", "The active clip's curves.", PF_PANEL_GRAPH),
    PANEL("panel.script", "Script Log", "Every action as a line to replay.", PF_PANEL_SCRIPT),
    {"panel.reset", "Reset Layout", "Puts the panels back as they started.", .run = reset_layout},
};

const int pf_frame_action_count = PF_COUNT(pf_frame_actions);
