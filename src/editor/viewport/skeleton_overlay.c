#include "editor/viewport/colors.h"
#include "editor/viewport/labels.h"
#include "editor/viewport/overlays.h"
#include "editor/viewport/posing.h"

static const float joint_radius = 3.6f, bone_half_width = 3.2f;

static bool project_joint(const pf_viewport *viewport, int joint, pf_point *point)
{
    return joint >= 0 &&
           pf_lens_project(&viewport->lens, pf_shown_position(&viewport->shown, joint), point);
}

static pf_color joint_color(const pf_viewport *viewport, int joint)
{
    if (joint == pf_session_lead_joint(viewport->session))
        return PF_COLOR_LEAD;
    return viewport->session->joints[joint].selected ? PF_COLOR_WHITE : PF_COLOR_BONE;
}

/* A wedge that narrows towards the child, as Maya draws it. */
static void draw_bone(pf_viewport *viewport, int parent, int child, pf_color color)
{
    pf_draw_list *draw = &viewport->ui->draw;
    pf_point from, to;
    if (!project_joint(viewport, parent, &from) || !project_joint(viewport, child, &to) ||
        pf_point_distance(from, to) < 2 * joint_radius)
        return;
    pf_point along = pf_point_towards(from, to), across = {-along.y, along.x};
    pf_point base = pf_point_add_scaled(from, along, joint_radius);
    pf_point wedge[] = {pf_point_add_scaled(base, across, bone_half_width), to,
                        pf_point_add_scaled(base, across, -bone_half_width)};
    pf_draw_triangle(draw, wedge[0], wedge[1], wedge[2], pf_color_fade(PF_COLOR_OUTLINE, 0.6f));
    pf_draw_polyline(draw, wedge, PF_COUNT(wedge), 1.1f, color);
}

static void draw_joint(pf_viewport *viewport, int joint, pf_color color)
{
    pf_point point;
    if (!project_joint(viewport, joint, &point))
        return;
    pf_draw_disc(&viewport->ui->draw, point, joint_radius + 1, PF_COLOR_OUTLINE);
    pf_draw_ring(&viewport->ui->draw, point, joint_radius, 1.3f, color);
}

static void draw_bones(pf_viewport *viewport)
{
    const pf_skeleton *skeleton = &viewport->shown.scene->character->skeleton;
    const pf_joint_state *states = viewport->session->joints;
    bool all = pf_posing_shows_bones(viewport), helpers = viewport->switches[PF_SHOW_HELPERS];
    for (int joint = 0; joint < skeleton->joint_count; joint++) {
        int parent = skeleton->joints[joint].parent;
        if (parent >= 0 && (all || states[parent].selected) &&
            pf_is_shown_joint(&viewport->shown, joint, helpers))
            draw_bone(viewport, parent, joint, joint_color(viewport, parent));
    }
    for (int joint = 0; joint < skeleton->joint_count; joint++)
        if (states[joint].selected || (all && pf_is_shown_joint(&viewport->shown, joint, helpers)))
            draw_joint(viewport, joint, joint_color(viewport, joint));
}

static void draw_chain(pf_viewport *viewport, int joint)
{
    const pf_joint *joints = viewport->shown.scene->character->skeleton.joints;
    int length = pf_posing_chain_length(viewport, joint);
    for (joint = pf_ik_tip(viewport->shown.ik, joint); length > 0; length--) {
        draw_bone(viewport, joints[joint].parent, joint, PF_COLOR_CHAIN);
        joint = joints[joint].parent;
        draw_joint(viewport, joint, PF_COLOR_CHAIN);
    }
}

static void draw_pins(pf_viewport *viewport)
{
    const float side = 20;
    pf_draw_list *draw = &viewport->ui->draw;
    pf_point point;
    for (int joint = 0; joint < viewport->shown.scene->character->skeleton.joint_count; joint++) {
        if (!viewport->session->joints[joint].pinned || !project_joint(viewport, joint, &point))
            continue;
        pf_draw_disc(draw, point, side / 2, PF_COLOR_PLATE);
        pf_draw_icon(draw, pf_rect_around(point, side, side), PF_ICON_PIN, PF_COLOR_CHAIN);
    }
}

static void draw_unkeyed(pf_viewport *viewport, const pf_key_pose *unkeyed)
{
    const pf_skeleton *skeleton = &viewport->shown.scene->character->skeleton;
    pf_point point;
    for (int i = 0; unkeyed && i < unkeyed->count; i++) {
        int joint = pf_skeleton_find(skeleton, unkeyed->joints[i].name);
        if (project_joint(viewport, joint, &point) && pf_viewport_shows_joint(viewport, joint))
            pf_draw_disc(&viewport->ui->draw, point, joint_radius - 1.2f, PF_COLOR_WARNING);
    }
}

static void draw_tag(pf_viewport *viewport, pf_labels *labels, int joint, const char *text)
{
    const pf_point size = {34, 15};
    pf_draw_list *draw = &viewport->ui->draw;
    pf_point point;
    pf_rect tag;
    if (!project_joint(viewport, joint, &point))
        return;
    pf_draw_diamond(draw, point, 5.5f, PF_COLOR_OUTLINE);
    pf_draw_diamond(draw, point, 4, PF_COLOR_GOOD);
    if (!pf_labels_place(labels, point, size, 0, &tag))
        return;
    pf_draw_rect(draw, tag, PF_RADIUS, PF_COLOR_PLATE);
    pf_draw_text(draw, tag, text, PF_FACE_SMALL | PF_ALIGN_CENTER, PF_COLOR_GOOD);
}

/* Only beside the Motion panel, since they hide the feet and jostle during a walk. */
static void draw_planting(pf_viewport *viewport, const pf_travel *travel)
{
    if (!travel->planting || !viewport->shows_feet)
        return;
    pf_labels labels = {.bounds = viewport->lens.rect, .clearance = 8};
    draw_tag(viewport, &labels, travel->root.index, "root");
    for (int i = 0; i < travel->feet.count; i++)
        draw_tag(viewport, &labels, travel->feet.items[i].index, "foot");
}

/* With no mesh and no bone beyond it, nothing else shows that a driven joint turns. */
static void draw_tip_axes(pf_viewport *viewport, const pf_control *control)
{
    static const pf_color colors[] = {PF_COLOR_X, PF_COLOR_Y, PF_COLOR_Z};
    const float length = 40; /* points */
    const pf_shown *shown = &viewport->shown;
    if (!control || !control->blend || !pf_drawn_as_bones(shown->scene->character))
        return;
    for (int joint = 0; joint < shown->scene->character->skeleton.joint_count; joint++) {
        if (shown->roles[joint].has_children || !control->blend->driven[joint])
            continue;
        pf_vec3 at = pf_shown_position(shown, joint);
        for (int axis = 0; axis < PF_COUNT(colors); axis++) {
            pf_vec3 along = pf_vec3_normalize(pf_mat4_column(&shown->model[joint], axis));
            pf_vec3 end =
                pf_vec3_add_scaled(at, along, length * pf_lens_point_size(&viewport->lens, at));
            pf_lens_draw_line(&viewport->lens, &viewport->ui->draw, at, end, 2, colors[axis]);
        }
    }
}

void pf_skeleton_overlay(pf_viewport *viewport)
{
    draw_tip_axes(viewport, pf_session_control(viewport->session));
    draw_bones(viewport);
    if (viewport->tool == PF_TOOL_IK && pf_session_lead_joint(viewport->session) >= 0)
        draw_chain(viewport, pf_session_lead_joint(viewport->session));
    draw_unkeyed(viewport, viewport->shown.scene->unkeyed);
    draw_planting(viewport, &viewport->shown.scene->travel);
    draw_pins(viewport);
}
