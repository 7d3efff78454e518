/* The graph editor: the active clip's curves for the selected joints. */
#include "editor/graph/editing.h"
#include "editor/viewport/overlays.h"
#include "ui/widgets.h"

static const float ease_width = 150;

static bool chip(pf_ui *ui, pf_rect *bar, const char *label, bool enabled, bool on)
{
    float width = pf_draw_text_width(&ui->draw, label, PF_FACE_REGULAR) + 2 * PF_PADDING - 2;
    if (bar->width < width)
        return false;
    ui->disabled = !enabled;
    bool clicked = pf_ui_chip(ui, pf_cut_left(bar, width), label, enabled && on);
    ui->disabled = false;
    pf_cut_left(bar, 2);
    return clicked;
}

static void channel_chips(pf_viewport *viewport, const pf_curves *curves, pf_rect *bar)
{
    static const char *const channels[PF_CHANNEL_COUNT] = {"Translate", "Rotate", "Scale", "Morph"};
    static const char *const axes[] = {"X", "Y", "Z"};
    pf_graph *graph = &viewport->graph;
    for (int i = 0; i < PF_CHANNEL_COUNT; i++) {
        if (i == PF_WEIGHTS && !curves->has_channel[i])
            continue;
        if (chip(viewport->ui, bar, channels[i], curves->has_channel[i],
                 i == (int)curves->channel)) {
            graph->has_channel = true;
            graph->channel = (pf_channel)i;
            graph->has_selection = graph->is_navigated = false;
        }
    }
    pf_cut_left(bar, PF_PADDING);
    for (int axis = 0; axis < PF_COUNT(axes); axis++)
        graph->hidden_axes[axis] ^=
            chip(viewport->ui, bar, axes[axis], curves->count > 0 && curves->channel != PF_WEIGHTS,
                 !graph->hidden_axes[axis]);
}

static void interpolation_chips(pf_viewport *viewport, const pf_curves *curves, pf_rect *bar)
{
    static const struct {
        const char *label, *command, *tip;
    } kinds[] = {
        [PF_LINEAR] = {"Linear", "timekey.interpolation linear",
                       "Straight on from the selected keys"},
        [PF_STEP] = {"Step", "timekey.interpolation step", "Hold the selected keys until the next"},
        [PF_SPLINE] = {"Spline", "timekey.interpolation spline",
                       "Curve on from the selected keys"}};
    pf_interpolation current = pf_curves_interpolation(curves);
    for (int i = 0; i < PF_COUNT(kinds); i++) {
        if (chip(viewport->ui, bar, kinds[i].label, current != PF_INTERPOLATION_COUNT,
                 i == (int)current))
            pf_graph_apply(viewport, curves, kinds[i].command);
        pf_ui_tooltip(viewport->ui, kinds[i].tip);
    }
}

static void show(pf_viewport *viewport, const pf_curves *curves, pf_touch touch)
{
    pf_ui *ui = viewport->ui;
    const pf_session *session = viewport->session;
    pf_rect outer_clip = pf_draw_clip(&ui->draw, curves->graph->plot);
    pf_draw_rect(&ui->draw, curves->graph->plot, PF_RADIUS, PF_COLOR_WELL);
    if (curves->count > 0)
        pf_curves_draw(curves, &ui->draw, pf_scene_fps(session->scene),
                       pf_scene_clip_time(session->scene, session->time));
    else
        pf_draw_text(&ui->draw, curves->graph->plot,
                     "Select a joint that has time keys to see its curves.",
                     PF_FACE_REGULAR | PF_ALIGN_CENTER, PF_COLOR_DIM);
    if (touch.dragged && viewport->graph.drag == PF_GRAPH_BOXING)
        pf_draw_marquee(&ui->draw, pf_rect_between(touch.start, ui->pointer));
    ui->draw.clip = outer_clip;
    if (touch.hovered || touch.held)
        viewport->help = "Drag a key; Shift keeps its time or its value. Box keys to move them "
                         "together. The wheel zooms, right drag pans, F fits.";
}

static void curve_editor(pf_viewport *viewport, pf_rect rect)
{
    pf_graph *graph = &viewport->graph;
    pf_rect bar = pf_cut_top(&rect, PF_ROW_HEIGHT);
    pf_cut_top(&rect, PF_GAP);
    graph->plot = rect;
    pf_curves *curves = pf_rect_is_empty(rect) ? NULL : pf_curves_create(viewport->session, graph);
    if (!curves)
        return;
    channel_chips(viewport, curves, &bar);
    pf_cut_left(&bar, PF_PADDING);
    interpolation_chips(viewport, curves, &bar);
    pf_touch touch = pf_ui_touch(viewport->ui, "curves", rect);
    if (!graph->is_navigated && (touch.pressed || !(touch.held || touch.released)))
        graph->window = pf_curves_fit(curves);
    if (viewport->ui->event_count > 0)
        pf_graph_take_input(viewport, curves, touch);
    if (!viewport->ui->draw.muted)
        show(viewport, curves, touch);
    pf_shared_release(curves);
}

void pf_graph_panel(pf_viewport *viewport, pf_rect rect)
{
    pf_ui *ui = viewport->ui;
    rect = pf_rect_inset(rect, PF_GAP + 2, PF_GAP + 2);
    if (!viewport->session->scene->playing) {
        pf_draw_text(&ui->draw, rect,
                     "Press S to set a time key, or activate a clip, to see curves.",
                     PF_FACE_REGULAR | PF_ALIGN_CENTER, PF_COLOR_DIM);
        return;
    }
    pf_ui_push(ui, "graph", 0);
    pf_ease_editor(viewport, pf_cut_right(&rect, ease_width));
    pf_cut_right(&rect, PF_PADDING);
    if (viewport->session->scene->playing)
        curve_editor(viewport, rect);
    pf_ui_pop(ui);
}
