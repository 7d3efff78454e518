/* Turning drags of a gizmo or of the character into commands. */
#include "editor/viewport/posing.h"

static const float turn_snap = 15 * PF_DEGREE, scale_snap = 0.1f;

bool pf_posing_gizmo(const pf_viewport *viewport, pf_gizmo *gizmo)
{
    pf_tool tool = viewport->tool;
    int joint = pf_session_lead_joint(viewport->session);
    if (joint < 0 || tool == PF_TOOL_SELECT || tool == PF_TOOL_GRAB)
        return false;
    pf_transform place = pf_mat4_to_transform(&viewport->shown.model[joint]);
    pf_gizmo_kind kind = tool == PF_TOOL_ROTATE  ? PF_GIZMO_ROTATE
                         : tool == PF_TOOL_SCALE ? PF_GIZMO_SCALE
                                                 : PF_GIZMO_MOVE;
    bool world = tool == PF_TOOL_IK || (viewport->switches[PF_WORLD_AXES] && tool != PF_TOOL_SCALE);
    return pf_gizmo_make(gizmo, kind, &viewport->lens, place.translation,
                         world ? PF_QUAT_IDENTITY : place.rotation);
}

static pf_drag gizmo_drag(const pf_viewport *viewport)
{
    pf_drag drag = {.item = pf_session_lead_joint(viewport->session),
                    .pointer = viewport->ui->pointer,
                    .handle = PF_HANDLE_CENTRE,
                    .roll = PF_QUAT_IDENTITY};
    if (pf_posing_gizmo(viewport, &drag.gizmo))
        drag.kind = PF_DRAG_GIZMO;
    return drag;
}

pf_drag pf_posing_find_handle(const pf_viewport *viewport)
{
    pf_drag drag = gizmo_drag(viewport);
    if (drag.kind == PF_DRAG_GIZMO)
        drag.handle = pf_gizmo_find(&drag.gizmo, drag.pointer);
    return drag.handle == PF_HANDLE_NONE ? (pf_drag){0} : drag;
}

void pf_posing_press(pf_viewport *viewport)
{
    viewport->drag = (pf_drag){.kind = PF_DRAG_MARQUEE};
    bool holds = viewport->tool == PF_TOOL_IK || viewport->tool == PF_TOOL_GRAB;
    if (!holds || (viewport->ui->modifiers & (PF_SHIFT | PF_CTRL)))
        return;
    viewport->clicked = pf_posing_pick(viewport);
    int joint = viewport->clicked.joint;
    if (joint < 0)
        return;
    pf_session_do(viewport->session, "select.joints %q", pf_viewport_joint_name(viewport, joint));
    if (!pf_viewport_refresh(viewport))
        return;
    if (viewport->tool == PF_TOOL_IK)
        viewport->drag = gizmo_drag(viewport);
    else
        pf_posing_start_grab(viewport, joint);
}

static bool snaps(const pf_viewport *viewport)
{
    return viewport->switches[PF_SNAP] != ((viewport->ui->modifiers & PF_CTRL) != 0);
}

/* The power of ten nearest to a twentieth of the character. */
static float move_snap(const pf_viewport *viewport)
{
    return powf(10, roundf(log10f(viewport->session->scene->character->size / 20)));
}

static void drag_move(pf_viewport *viewport, pf_point from)
{
    const pf_drag *drag = &viewport->drag;
    pf_vec3 by = pf_gizmo_offset(&drag->gizmo, drag->handle, from, viewport->ui->pointer,
                                 snaps(viewport) ? move_snap(viewport) : 0);
    if (viewport->tool == PF_TOOL_IK)
        pf_session_drag(viewport->session, "pose.reach %v", pf_vec3_add(drag->gizmo.origin, by));
    else
        pf_session_drag(viewport->session, "pose.move %v", by);
}

static void drag_rotate(pf_viewport *viewport)
{
    pf_drag *drag = &viewport->drag;
    pf_vec3 turn = pf_gizmo_turn(&drag->gizmo, drag->handle, drag->pointer, viewport->ui->pointer);
    pf_vec3 axis;
    drag->pointer = viewport->ui->pointer;
    if (drag->handle == PF_HANDLE_CENTRE) {
        drag->roll = pf_quat_normalize(pf_quat_mul(pf_quat_exp(turn), drag->roll));
        axis = pf_vec3_normalize(pf_quat_log(drag->roll));
        drag->angle = pf_vec3_length(pf_quat_log(drag->roll));
    } else {
        axis = drag->gizmo.axes[drag->handle];
        drag->angle += pf_vec3_dot(turn, axis);
    }
    float degrees =
        (snaps(viewport) ? roundf(drag->angle / turn_snap) * turn_snap : drag->angle) / PF_DEGREE;
    /* Several joints each turn about their own axis, which curls a finger or a tail. */
    bool each = drag->handle <= PF_HANDLE_Z && !viewport->switches[PF_WORLD_AXES] &&
                viewport->session->selection.joint_count > 1;
    if (pf_vec3_length(axis) > 0)
        pf_session_drag(viewport->session, "pose.rotate %g %v space=%s", degrees,
                        each ? pf_vec3_axis((int)drag->handle, 1) : axis, each ? "local" : "world");
}

void pf_posing_drag_gizmo(pf_viewport *viewport, pf_touch touch)
{
    const pf_drag *drag = &viewport->drag;
    if (!touch.dragged) {
        /* A click through the trackball picks what is behind it. */
        if (touch.released && drag->handle == PF_HANDLE_CENTRE && viewport->tool == PF_TOOL_ROTATE)
            pf_posing_select(viewport, touch);
        return;
    }
    pf_playback_stop(&viewport->recorder.playback, viewport->session);
    if (drag->gizmo.kind == PF_GIZMO_MOVE)
        drag_move(viewport, touch.start);
    else if (drag->gizmo.kind == PF_GIZMO_ROTATE)
        drag_rotate(viewport);
    else
        pf_session_drag(viewport->session, "pose.scale %v",
                        pf_gizmo_factors(&drag->gizmo, drag->handle, touch.start,
                                         viewport->ui->pointer, snaps(viewport) ? scale_snap : 0));
}

int pf_posing_chain_length(const pf_viewport *viewport, int joint)
{
    const pf_shown *shown = &viewport->shown;
    int tip = pf_ik_tip(shown->ik, joint), length = 0;
    int top = pf_ik_chain_top(shown->ik, tip, viewport->session->joints[joint].chain);
    for (joint = tip; top >= 0 && joint != top; length++)
        joint = shown->scene->character->skeleton.joints[joint].parent;
    return length;
}

void pf_posing_change_chain(pf_viewport *viewport, int by)
{
    int joint = pf_session_lead_joint(viewport->session);
    if (joint >= 0)
        pf_session_do(viewport->session, "ik.chain %d",
                      pf_max_int(pf_posing_chain_length(viewport, joint) + by, 1));
}
