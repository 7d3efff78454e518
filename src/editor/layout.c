/* Where the panels go: three docks of tabs round the viewport, and the toolbox. */
#include "editor/state.h"

#include <math.h>
#include <string.h>

#define SEAM 2.0f
#define MENU_BAR_HEIGHT 30.0f
#define HELP_LINE_HEIGHT 24.0f
#define TOOLBOX_WIDTH 38.0f
#define NARROW_WINDOW 1000.0f /* starts without the left dock */
#define SMALLEST_DOCK 120.0f

static const struct {
    const char *tab;
    void (*own)(pf_editor *editor, pf_rect rect);
    void (*viewports)(pf_viewport *viewport, pf_rect rect);
} panels[PF_PANEL_COUNT] = {
    [PF_PANEL_OUTLINER] = {"Outliner", .own = pf_outliner_panel},
    [PF_PANEL_PAD] = {"Pad", .viewports = pf_pad_panel},
    [PF_PANEL_CHANNELS] = {"Channels", .own = pf_channel_box_panel},
    [PF_PANEL_LAYERS] = {"Layers", .viewports = pf_layers_panel},
    [PF_PANEL_TAKES] = {"Takes", .viewports = pf_takes_panel},
    [PF_PANEL_MOTION] = {"Motion", .viewports = pf_motion_panel},
    [PF_PANEL_OSCILLATORS] = {"Oscillators", .own = pf_oscillators_panel},
    [PF_PANEL_GRAPH] = {"Graph Editor", .viewports = pf_graph_panel},
    [PF_PANEL_SCRIPT] = {"Script Log", .own = pf_script_log_panel},
};

static const struct {
    const char *name;
    pf_rect (*cut)(pf_rect *rect, float size);
    float direction; /* in which it grows */
    float largest_share;
    int first_panel, end_panel;
} sides[PF_DOCK_COUNT] = {
    [PF_DOCK_LEFT] = {"left", pf_cut_left, 1, 0.45f, PF_PANEL_OUTLINER, PF_PANEL_CHANNELS},
    [PF_DOCK_RIGHT] = {"right", pf_cut_right, -1, 0.36f, PF_PANEL_CHANNELS, PF_PANEL_GRAPH},
    [PF_DOCK_BOTTOM] = {"bottom", pf_cut_bottom, -1, 0.7f, PF_PANEL_GRAPH, PF_PANEL_COUNT},
};

void pf_layout_reset(pf_editor *editor)
{
    editor->pad_width = 320;
    editor->is_fitted = false;
    editor->docks[PF_DOCK_LEFT] = (pf_dock){.size = 216, .panel = PF_PANEL_OUTLINER};
    editor->docks[PF_DOCK_RIGHT] = (pf_dock){.size = 324, .panel = PF_PANEL_CHANNELS};
    editor->docks[PF_DOCK_BOTTOM] = (pf_dock){.size = 250, .panel = PF_PANEL_GRAPH, .closed = true};
}

static int side_of(int panel)
{
    int side = 0;
    while (side < PF_DOCK_COUNT - 1 && panel >= sides[side].end_panel)
        side++;
    return side;
}

bool pf_panel_is_shown(const pf_editor *editor, int panel)
{
    const pf_dock *dock = &editor->docks[side_of(panel)];
    return !dock->closed && (int)dock->panel == panel;
}

void pf_panel_toggle(pf_editor *editor, int panel)
{
    pf_dock *dock = &editor->docks[side_of(panel)];
    dock->closed = pf_panel_is_shown(editor, panel);
    dock->panel = (pf_panel)panel;
}

static void dock_tabs(pf_editor *editor, int side, pf_rect rect)
{
    pf_dock *dock = &editor->docks[side];
    const char *labels[PF_PANEL_COUNT];
    int first = sides[side].first_panel, count = sides[side].end_panel - first;
    int chosen = (int)dock->panel - first;
    for (int i = 0; i < count; i++)
        labels[i] = panels[first + i].tab;
    pf_ui_tabs(&editor->ui, rect, labels, count, &chosen);
    dock->panel = (pf_panel)(first + chosen);
    pf_rect close = pf_rect_inset(pf_cut_right(&rect, PF_BAR_HEIGHT), 3, 3);
    if (side == PF_DOCK_BOTTOM &&
        pf_ui_icon_button(&editor->ui, close, PF_ICON_CLOSE, "Close", false))
        dock->closed = true;
}

static void make_panel(pf_editor *editor, pf_panel panel, pf_rect rect)
{
    pf_ui *ui = &editor->ui;
    pf_rect outer = pf_draw_clip(&ui->draw, rect);
    pf_draw_rect(&ui->draw, rect, 0, PF_COLOR_PANEL);
    pf_ui_push(ui, panels[panel].tab, 0);
    if (panels[panel].own)
        panels[panel].own(editor, rect);
    else
        panels[panel].viewports(editor->viewport, rect);
    pf_ui_pop(ui);
    ui->draw.clip = outer;
}

static void make_dock(pf_editor *editor, int side, pf_rect *room)
{
    pf_dock *dock = &editor->docks[side];
    if (dock->closed)
        return;
    float largest =
        sides[side].largest_share * (side == PF_DOCK_BOTTOM ? room->height : room->width);
    float *wanted = dock->panel == PF_PANEL_PAD ? &editor->pad_width : &dock->size;
    float size = rintf(fminf(*wanted, largest)), dragged = size;
    pf_rect rect = sides[side].cut(room, size);
    pf_ui_push(&editor->ui, sides[side].name, 0);
    pf_ui_splitter(&editor->ui, sides[side].cut(room, SEAM), "splitter", sides[side].direction,
                   &dragged);
    if (dragged != size)
        *wanted = fmaxf(dragged, SMALLEST_DOCK);
    dock_tabs(editor, side, pf_cut_top(&rect, PF_BAR_HEIGHT));
    make_panel(editor, dock->panel, rect);
    pf_ui_pop(&editor->ui);
}

static pf_rect square(pf_rect (*cut)(pf_rect *rect, float size), pf_rect *column)
{
    return pf_rect_inset(cut(column, column->width + 2), 0, 1);
}

static void make_toolbox(pf_editor *editor, pf_rect rect)
{
    pf_draw_rect(&editor->ui.draw, rect, 0, PF_COLOR_BAR);
    rect = pf_rect_inset(rect, PF_GAP, PF_GAP);
    for (int i = 0; i < pf_viewport_action_count; i++) {
        const pf_viewport_action *action = &pf_viewport_actions[i];
        if (strcmp(action->menu, "Tools") != 0 || action->icon == PF_ICON_NONE)
            continue;
        if (action->starts_group && i > 0)
            pf_cut_top(&rect, PF_PADDING);
        pf_action_icon(editor, square(pf_cut_top, &rect), action->icon, action->name);
    }
    pf_cut_top(&rect, PF_PADDING);
    pf_action_icon(editor, square(pf_cut_top, &rect), PF_ICON_ADD_MARKER, "key.set");
    pf_action_icon(editor, square(pf_cut_top, &rect), PF_ICON_MIRROR, "pose.mirror");
    pf_action_icon(editor, square(pf_cut_bottom, &rect), PF_ICON_SCRIPT, "panel.script");
    pf_action_icon(editor, square(pf_cut_bottom, &rect), PF_ICON_GRAPH, "panel.graph");
}

static void make_viewport(pf_editor *editor, pf_rect rect)
{
    pf_ui *ui = &editor->ui;
    pf_banners(editor, &rect);
    pf_rect outer = pf_draw_clip(&ui->draw, rect);
    pf_alert_card(editor, rect);
    pf_ui_push(ui, "viewport", 0);
    pf_viewport_panel(editor->viewport, rect);
    pf_ui_pop(ui);
    ui->draw.clip = outer;
}

static pf_rect cut_with_seam(pf_rect (*cut)(pf_rect *rect, float size), pf_rect *room, float size)
{
    pf_rect strip = cut(room, size);
    cut(room, SEAM);
    return strip;
}

void pf_layout_make(pf_editor *editor)
{
    pf_rect room = {0, 0, editor->ui.draw.width, editor->ui.draw.height};
    if (!editor->is_fitted && room.width < NARROW_WINDOW)
        editor->docks[PF_DOCK_LEFT].closed = true;
    editor->is_fitted = true;
    pf_channel_box_follow(editor);
    pf_menu_bar(editor, cut_with_seam(pf_cut_top, &room, MENU_BAR_HEIGHT));
    pf_rect help_line = cut_with_seam(pf_cut_bottom, &room, HELP_LINE_HEIGHT);
    pf_time_panel(editor, cut_with_seam(pf_cut_bottom, &room, PF_TIME_PANEL_HEIGHT));
    make_toolbox(editor, cut_with_seam(pf_cut_left, &room, TOOLBOX_WIDTH));
    make_dock(editor, PF_DOCK_RIGHT, &room);
    make_dock(editor, PF_DOCK_BOTTOM, &room);
    make_dock(editor, PF_DOCK_LEFT, &room);
    make_viewport(editor, room);
    pf_help_line(editor, help_line);
}
