/* Picking the part of the character that is under the pointer, and the tool that selects it. */
#include "editor/tools/tools.h"

#include "author/rig/deform.h"
#include "author/rig/shapes.h"
#include "session/line.h"

#include <stdlib.h>

static const float joint_reach = 8, bone_reach = 5; /* points */

typedef struct surface_hit {
    float distance;
    int mesh;
    uint32_t corners[3];
    float shares[3]; /* of each corner in the place hit */
} surface_hit;

static void hit_mesh(const pf_scene *scene, const pf_pose *pose, const pf_mat4 *model, int index,
                     pf_ray ray, surface_hit *nearest)
{
    const pf_mesh *mesh = &scene->character->meshes[index];
    if (mesh->index_count == 0 || pf_scene_mesh_is_hidden(scene, mesh))
        return;
    pf_arena *scratch = pf_arena_create();
    mesh = scratch ? pf_mesh_made(mesh, scratch) : NULL;
    pf_vec3 *positions = mesh ? PF_NEW(scratch, pf_vec3, mesh->vertex_count) : NULL;
    if (positions)
        pf_mesh_deform(scene->character, mesh, pose, model, positions, NULL);
    for (int i = 0; positions && i + 2 < mesh->index_count; i += 3) {
        const uint32_t *corners = mesh->indices + i;
        surface_hit hit = {.mesh = index, .corners = {corners[0], corners[1], corners[2]}};
        hit.distance = pf_ray_hit_triangle(ray, positions, corners, hit.shares);
        if (hit.distance < nearest->distance)
            *nearest = hit;
    }
    pf_shared_release(scratch);
}

static size_t influence_at(const pf_mesh *mesh, const surface_hit *hit, int slot)
{
    return (size_t)hit->corners[slot / mesh->influence_count] * (size_t)mesh->influence_count +
           (size_t)(slot % mesh->influence_count);
}

static int strongest_influence(const pf_mesh *mesh, const surface_hit *hit)
{
    int slots = 3 * mesh->influence_count, strongest = 0;
    float most = -1;
    for (int candidate = 0; candidate < slots; candidate++) {
        int joint = mesh->influence_joints[influence_at(mesh, hit, candidate)];
        float pull = 0;
        for (int slot = 0; slot < slots; slot++)
            if (mesh->influence_joints[influence_at(mesh, hit, slot)] == joint)
                pull += hit->shares[slot / mesh->influence_count] *
                        mesh->influence_weights[influence_at(mesh, hit, slot)];
        if (pull > most) {
            most = pull;
            strongest = joint;
        }
    }
    return strongest;
}

/* The nearest surface, and the joint that moves it most there. */
static pf_pick pick_mesh(const pf_preview *preview, const pf_lens *lens, pf_point pointer)
{
    const pf_character *character = preview->scene->character;
    surface_hit hit = {.distance = INFINITY, .mesh = -1};
    for (int i = 0; i < character->mesh_count; i++)
        hit_mesh(preview->scene, preview->pose, preview->model, i, pf_lens_ray(lens, pointer),
                 &hit);
    if (hit.mesh < 0)
        return (pf_pick){-1, -1};
    const pf_mesh *mesh = &character->meshes[hit.mesh];
    if (mesh->skin < 0)
        return (pf_pick){preview->roles[mesh->joint].bone, hit.mesh};
    return (pf_pick){character->skins[mesh->skin].joints[strongest_influence(mesh, &hit)],
                     hit.mesh};
}

/* The joint within reach, or else the one that a bone within reach hangs from; or -1. */
static int pick_bone(const pf_preview *preview, const pf_lens *lens, pf_point pointer, bool helpers)
{
    const pf_skeleton *skeleton = &preview->scene->character->skeleton;
    int nearest_joint = -1, nearest_bone = -1;
    float joint_distance = joint_reach, bone_distance = bone_reach;
    for (int joint = 0; joint < skeleton->joint_count; joint++) {
        int parent = skeleton->joints[joint].parent;
        pf_point end, start;
        if (!pf_preview_is_bone(preview, joint, helpers) ||
            !pf_lens_project(lens, pf_preview_position(preview, joint), &end))
            continue;
        if (pf_point_distance(end, pointer) <= joint_distance) {
            joint_distance = pf_point_distance(end, pointer);
            nearest_joint = joint;
        }
        if (parent >= 0 && pf_lens_project(lens, pf_preview_position(preview, parent), &start) &&
            pf_segment_distance(start, end, pointer) < bone_distance) {
            bone_distance = pf_segment_distance(start, end, pointer);
            nearest_bone = parent;
        }
    }
    return nearest_joint >= 0 ? nearest_joint : nearest_bone;
}

bool pf_shows_bones(const pf_editor *editor)
{
    return editor->switches[PF_SHOW_JOINTS] || editor->viewport.shading == PF_WIREFRAME;
}

pf_pick pf_pick_under_pointer(const pf_editor *editor)
{
    const pf_preview *preview = &editor->preview;
    pf_point pointer = editor->ui.pointer;
    pf_pick pick = pick_mesh(preview, &editor->viewport.lens, pointer);
    int bone =
        pick_bone(preview, &editor->viewport.lens, pointer, editor->switches[PF_SHOW_HELPERS]);
    if (bone >= 0 && (pf_shows_bones(editor) || pf_drawn_as_bones(preview->scene->character)))
        pick.joint = bone;
    return pick;
}

/* The guest of the scene whose surface is the nearest under the pointer, or -1. A set would take
 * every click that missed. */
static int pick_guest(const pf_editor *editor)
{
    const pf_preview *preview = &editor->preview;
    pf_ray ray = pf_lens_ray(&editor->viewport.lens, editor->ui.pointer);
    surface_hit hit = {.distance = INFINITY};
    int guest = -1;
    for (int i = 0; i < preview->cast->count; i++) {
        const pf_cast_member *member = &preview->cast->members[i];
        float before = hit.distance;
        for (int mesh = 0; !member->is_set && mesh < member->guest->scene->character->mesh_count;
             mesh++)
            hit_mesh(member->guest->scene, member->pose, member->model, mesh, ray, &hit);
        guest = hit.distance < before ? member->listed : guest;
    }
    float nearest = hit.distance;
    for (int mesh = 0; guest >= 0 && mesh < preview->scene->character->mesh_count; mesh++)
        hit_mesh(preview->scene, preview->pose, preview->model, mesh, ray, &hit);
    return hit.distance < nearest ? -1 : guest;
}

/* False if the click was for a joint, or on nothing. Bones that are drawn lie over any guest. */
static bool select_guest(pf_editor *editor)
{
    const pf_preview *preview = &editor->preview;
    bool has_bones = pf_shows_bones(editor) || pf_drawn_as_bones(preview->scene->character);
    int guest = pick_guest(editor);
    if (guest < 0 || (has_bones && pick_bone(preview, &editor->viewport.lens, editor->ui.pointer,
                                             editor->switches[PF_SHOW_HELPERS]) >= 0))
        return false;
    pf_session_do(editor->session, "select.guest %q", preview->scene->guests[guest].name);
    editor->subject = PF_SUBJECT_GUEST;
    return true;
}

const char *pf_clicked_mesh(const pf_editor *editor)
{
    const pf_character *character = editor->session->scene->character;
    pf_pick clicked = editor->viewport.clicked;
    if (clicked.mesh < 0 || clicked.mesh >= character->mesh_count ||
        clicked.joint != pf_session_lead_joint(editor->session) ||
        editor->session->selection.joint_count > 1)
        return NULL;
    return pf_editor_joint_name(editor, character->meshes[clicked.mesh].joint);
}

/* As in Maya. */
static const char *mode_for(unsigned modifiers)
{
    if (modifiers & PF_CTRL)
        return modifiers & PF_SHIFT ? "add" : "remove";
    return modifiers & PF_SHIFT ? "toggle" : "replace";
}

static void list_joints_in(const pf_editor *editor, pf_rect marquee, pf_text *names)
{
    const pf_preview *preview = &editor->preview;
    for (int joint = 0; joint < preview->scene->character->skeleton.joint_count; joint++) {
        pf_point point;
        if (pf_preview_is_bone(preview, joint, editor->switches[PF_SHOW_HELPERS]) &&
            pf_lens_project(&editor->viewport.lens, pf_preview_position(preview, joint), &point) &&
            pf_rect_contains(marquee, point))
            pf_line_format(names, "%s%q", names->size > 0 ? "," : "",
                           pf_editor_joint_name(editor, joint));
    }
}

void pf_select_picked(pf_editor *editor, pf_touch touch)
{
    const pf_ui *ui = &editor->ui;
    if (!touch.dragged && select_guest(editor))
        return;
    if (editor->subject == PF_SUBJECT_GUEST)
        editor->subject = PF_SUBJECT_JOINT;
    pf_text names = {0};
    editor->viewport.clicked = touch.dragged ? (pf_pick){-1, -1} : pf_pick_under_pointer(editor);
    int clicked = editor->viewport.clicked.joint;
    if (touch.dragged)
        list_joints_in(editor, pf_rect_between(touch.start, ui->pointer), &names);
    else if (clicked >= 0)
        pf_line_format(&names, "%q", pf_editor_joint_name(editor, clicked));
    if (names.size > 0 && !names.failure)
        pf_session_do(editor->session, "select.joints %s mode=%s", names.bytes,
                      mode_for(ui->modifiers));
    else if (!(ui->modifiers & (PF_SHIFT | PF_CTRL)) && pf_session_lead_joint(editor->session) >= 0)
        pf_session_do(editor->session, "select.joints");
    pf_text_free(&names);
}

void pf_start_marquee(pf_editor *editor)
{
    editor->drag = (pf_drag){.kind = PF_DRAG_MARQUEE};
}

int pf_select_to_hold(pf_editor *editor)
{
    pf_start_marquee(editor);
    if (editor->ui.modifiers & (PF_SHIFT | PF_CTRL))
        return -1;
    editor->viewport.clicked = pf_pick_under_pointer(editor);
    int joint = editor->viewport.clicked.joint;
    if (joint < 0)
        return -1;
    pf_session_do(editor->session, "select.joints %q", pf_editor_joint_name(editor, joint));
    return pf_editor_refresh(editor) ? joint : -1;
}

const pf_tool pf_select_tool = {
    "Click or box joints; Shift toggles. Alt+drag or right drag moves the camera.",
    .press = pf_start_marquee};
