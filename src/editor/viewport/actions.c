/* The table of what menus, hotkeys and the toolbox can ask of the viewport. */
#include "editor/viewport/navigation.h"
#include "ui/widgets.h"

#include <stdio.h>

static void choose_tool(pf_viewport *viewport, int tool)
{
    if (viewport->drag.kind != PF_DRAG_GIZMO)
        viewport->tool = (pf_tool)tool;
}

static bool is_tool(const pf_viewport *viewport, int tool)
{
    return (int)viewport->tool == tool;
}

static void flip(pf_viewport *viewport, int which)
{
    viewport->switches[which] = !viewport->switches[which];
}

static bool is_on(const pf_viewport *viewport, int which)
{
    return viewport->switches[which];
}

static void shade(pf_viewport *viewport, int shading)
{
    viewport->shading = (pf_shading)shading;
}

static bool is_shading(const pf_viewport *viewport, int shading)
{
    return (int)viewport->shading == shading;
}

static void frame(pf_viewport *viewport, int everything)
{
    if (everything)
        pf_navigation_frame_all(viewport);
    else
        pf_navigation_frame_selection(viewport);
}

static void look_from(pf_viewport *viewport, int side)
{
    pf_navigation_look_from(viewport, (pf_side)side);
}

/* The actions below share their two functions, and are told apart by these. */
enum {
    ORTHOGRAPHIC,
    PLAYING,
    LOOPING,
    ARMED
};

static bool is_in_mode(const pf_viewport *viewport, int mode)
{
    switch (mode) {
    case ORTHOGRAPHIC: return viewport->lens.camera.orthographic;
    case PLAYING: return pf_viewport_is_playing(viewport);
    case LOOPING: return !viewport->recorder.playback.once;
    default: return pf_viewport_is_armed(viewport);
    }
}

static void toggle_playing(pf_viewport *viewport)
{
    pf_recorder *recorder = &viewport->recorder;
    if (recorder->playback.playing || recorder->phase >= PF_RECORDER_COUNTING)
        pf_viewport_stop(viewport);
    else
        pf_playback_start(&recorder->playback, viewport->session, viewport->ui->time);
}

static void toggle_arming(pf_viewport *viewport)
{
    if (pf_viewport_is_armed(viewport))
        pf_recorder_finish(&viewport->recorder);
    else if (pf_session_control(viewport->session))
        pf_recorder_arm(&viewport->recorder);
    else
        pf_session_log(viewport->session, PF_LOG_WARNING,
                       "there is no ball to record: pose the character and press Ctrl+K first");
}

static void toggle_mode(pf_viewport *viewport, int mode)
{
    switch (mode) {
    case ORTHOGRAPHIC: viewport->lens.camera.orthographic ^= true; break;
    case PLAYING: toggle_playing(viewport); break;
    case LOOPING: viewport->recorder.playback.once ^= true; break;
    default: toggle_arming(viewport);
    }
}

static void cancel(pf_viewport *viewport, int value)
{
    (void)value;
    pf_viewport_cancel(viewport);
    pf_playback_stop(&viewport->recorder.playback, viewport->session);
}

#define TOOL(tool) "Tools", choose_tool, is_tool, .value = (tool)
#define SWITCH(menu, which) menu, flip, is_on, .value = (which)
#define SHADING(shading) "Display", shade, is_shading, .value = (shading)
#define SIDE(side) "View", look_from, .value = (side)
#define MODE(menu, mode) menu, toggle_mode, is_in_mode, .value = (mode)

const pf_viewport_action pf_viewport_actions[] = {
    {"tool.select", "Select", TOOL(PF_TOOL_SELECT), PF_ICON_SELECT, 'Q'},
    {"tool.move", "Move", TOOL(PF_TOOL_MOVE), PF_ICON_MOVE, 'W'},
    {"tool.rotate", "Rotate", TOOL(PF_TOOL_ROTATE), PF_ICON_ROTATE, 'E'},
    {"tool.scale", "Scale", TOOL(PF_TOOL_SCALE), PF_ICON_SCALE, 'R'},
    {"tool.ik", "Drag with IK", TOOL(PF_TOOL_IK), PF_ICON_IK, 'T'},
    {"tool.grab", "Grab the Character", TOOL(PF_TOOL_GRAB), PF_ICON_GRAB, 'G'},
    {"tool.snap", "Snap to Steps", SWITCH("Tools", PF_SNAP), .key = 'J', .starts_group = true},
    {"tool.world", "Use World Axes", SWITCH("Tools", PF_WORLD_AXES)},
    {"tool.grab_exactly", "Finish Grabs with IK", SWITCH("Tools", PF_GRAB_EXACTLY)},

    {"view.frame_selection", "Frame Selection", "View", frame, .key = 'F'},
    {"view.frame_all", "Frame All", "View", frame, .value = true, PF_ICON_FRAME, 'A'},
    {"view.three_quarter", "Perspective View", SIDE(PF_SIDE_THREE_QUARTER), .starts_group = true},
    {"view.front", "Front View", SIDE(PF_SIDE_FRONT)},
    {"view.side", "Side View", SIDE(PF_SIDE_RIGHT)},
    {"view.top", "Top View", SIDE(PF_SIDE_TOP)},
    {"view.orthographic", "Orthographic", MODE("View", ORTHOGRAPHIC), .key = 'O',
     .starts_group = true},
    {"view.follow", "Follow the Character", SWITCH("View", PF_FOLLOW_TRAVEL)},

    {"show.wire", "Wireframe", SHADING(PF_WIREFRAME), PF_ICON_WIRE, '4'},
    {"show.shaded", "Shaded", SHADING(PF_SHADED), PF_ICON_SHADED, '5'},
    {"show.wire_on_shaded", "Wireframe on Shaded", SHADING(PF_WIRE_ON_SHADED), .key = '6'},
    {"show.joints", "X-Ray Joints", SWITCH("Display", PF_SHOW_JOINTS), PF_ICON_JOINT, 'X',
     .starts_group = true},
    {"show.helpers", "Helper Bones", SWITCH("Display", PF_SHOW_HELPERS)},
    {"show.markers", "Markers", SWITCH("Display", PF_SHOW_MARKERS), PF_ICON_MARKER, 'M'},
    {"show.path", "Take Path, to Edit", SWITCH("Display", PF_SHOW_PATH), PF_ICON_TAKE},
    {"show.grid", "Ground", SWITCH("Display", PF_SHOW_GRID), PF_ICON_GRID},
    {"show.trails", "Motion Trails of the Selection", SWITCH("Display", PF_SHOW_TRAILS),
     PF_ICON_WAVE, .starts_group = true},
    {"show.onion", "Onion Skins", SWITCH("Display", PF_SHOW_ONION), PF_ICON_ONION},

    {"play.toggle", "Play or Stop", MODE("Perform", PLAYING), PF_ICON_PLAY, 'V', PF_ALT},
    {"play.cancel", "Stop or Cancel", "Perform", cancel, .icon = PF_ICON_STOP, PF_KEY_ESCAPE},
    {"play.loop", "Loop Playback", MODE("Perform", LOOPING), PF_ICON_LOOP},
    {"record.arm", "Arm Recording", MODE("Perform", ARMED), PF_ICON_RECORD, 'R', PF_CTRL,
     .starts_group = true},
};

const int pf_viewport_action_count = PF_COUNT(pf_viewport_actions);

const pf_viewport_action *pf_viewport_action_find(const char *name)
{
    int index = PF_FIND_NAMED(pf_viewport_actions, pf_viewport_action_count, name);
    return index >= 0 ? &pf_viewport_actions[index] : NULL;
}

void pf_viewport_button(pf_viewport *viewport, pf_rect rect, const char *name, const char *label)
{
    const pf_viewport_action *action = pf_viewport_action_find(name);
    bool on = action->checked && action->checked(viewport, action->value);
    char tip[96];
    snprintf(tip, sizeof tip, action->key ? "%s (%s%c)" : "%s", action->title,
             action->modifiers & PF_CTRL ? "Ctrl+" : "", action->key);
    bool clicked = label ? pf_ui_chip(viewport->ui, rect, label, on)
                         : pf_ui_icon_button(viewport->ui, rect, action->icon, tip, on);
    pf_ui_tooltip(viewport->ui, tip);
    if (clicked)
        action->run(viewport, action->value);
}
