/* The strip of buttons above the picture. */
#include "editor/viewport/navigation.h"
#include "editor/viewport/overlays.h"
#include "editor/viewport/posing.h"
#include "ui/widgets.h"

static const float chip_padding = 14;

/* Actions, with NULL for a divider. */
static const char *const display_buttons[] = {
    "view.frame_all", NULL,        "show.shaded", "show.wire",   "show.joints", NULL,
    "show.markers",   "show.path", "show.grid",   "show.trails", "show.onion"};

static pf_rect cut_chip(const pf_viewport *viewport, pf_rect *bar, const char *label)
{
    float width = pf_draw_text_width(&viewport->ui->draw, label, PF_FACE_REGULAR) + chip_padding;
    pf_rect chip = pf_cut_right(bar, width);
    pf_cut_right(bar, 2);
    return chip;
}

static void camera_choice(pf_viewport *viewport, pf_rect rect)
{
    static const char *const names[] = {"Perspective", "Front", "Side", "Top", "Orthographic"};
    const int free_orthographic = PF_COUNT(names) - 1;
    pf_camera *camera = &viewport->lens.camera;
    int chosen = !camera->orthographic                            ? PF_SIDE_THREE_QUARTER
                 : camera->yaw == 0 && camera->pitch == 0         ? PF_SIDE_FRONT
                 : camera->yaw == PF_PI / 2 && camera->pitch == 0 ? PF_SIDE_RIGHT
                 : camera->yaw == 0 && camera->pitch == PF_PI / 2 ? PF_SIDE_TOP
                                                                  : free_orthographic;
    if (!pf_ui_choice(viewport->ui, rect, "camera", names, PF_COUNT(names), &chosen))
        return;
    if (chosen == free_orthographic)
        camera->orthographic = true;
    else
        pf_navigation_look_from(viewport, (pf_side)chosen);
}

static void ik_options(pf_viewport *viewport, pf_rect *bar)
{
    pf_ui *ui = viewport->ui;
    int joint = pf_session_lead_joint(viewport->session);
    if (joint < 0 || !pf_viewport_refresh(viewport))
        return;
    if (pf_ui_chip(ui, cut_chip(viewport, bar, "Pin"), "Pin",
                   viewport->session->joints[joint].pinned))
        pf_session_do(viewport->session, "ik.pin");
    pf_ui_tooltip(ui, "Keep the selected joints where they are while another is dragged (P)");
    double length = pf_posing_chain_length(viewport, joint);
    pf_number_style style = {
        .low = 1, .high = PF_MAX_JOINTS, .step = 0.05, .whole = true, .unit = " bones"};
    if (pf_ui_number(ui, pf_cut_right(bar, 72), "chain", style, &length))
        pf_session_drag(viewport->session, "ik.chain %d", (int)length);
    pf_ui_tooltip(ui, "How many bones above the joint IK turns ([ and ])");
}

static void tool_options(pf_viewport *viewport, pf_rect *bar)
{
    pf_tool tool = viewport->tool;
    /* The IK step is an unkeyed edit, which a take cannot hold. */
    if (tool == PF_TOOL_GRAB && !pf_viewport_is_armed(viewport))
        pf_viewport_button(viewport, cut_chip(viewport, bar, "Land exactly"), "tool.grab_exactly",
                           "Land exactly");
    if (tool == PF_TOOL_SELECT || tool == PF_TOOL_GRAB)
        return;
    pf_viewport_button(viewport, cut_chip(viewport, bar, "Snap"), "tool.snap", "Snap");
    if (tool == PF_TOOL_IK)
        ik_options(viewport, bar);
    else if (tool != PF_TOOL_SCALE)
        pf_viewport_button(viewport, cut_chip(viewport, bar, "World axes"), "tool.world",
                           "World axes");
}

void pf_viewport_bar(pf_viewport *viewport, pf_rect rect)
{
    pf_draw_list *draw = &viewport->ui->draw;
    pf_draw_rect(draw, rect, 0, PF_COLOR_BAR);
    pf_rect bar = pf_rect_inset(rect, PF_GAP, (rect.height - PF_ROW_HEIGHT) / 2);
    camera_choice(viewport, pf_cut_left(&bar, 116));
    pf_cut_left(&bar, PF_GAP);
    tool_options(viewport, &bar);
    for (int i = 0; i < PF_COUNT(display_buttons) && bar.width >= PF_ROW_HEIGHT + 2; i++) {
        if (display_buttons[i])
            pf_viewport_button(viewport, pf_rect_inset(pf_cut_left(&bar, PF_ROW_HEIGHT + 4), 1, 0),
                               display_buttons[i], NULL);
        else
            pf_draw_rect(draw, pf_rect_inset(pf_cut_left(&bar, 9), 4, 3), 0, PF_COLOR_LINE);
    }
}
