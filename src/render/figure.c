#include "render/figure.h"

#include "author/rig/deform.h"
#include "author/rig/joint_boxes.h"
#include "author/rig/shapes.h"
#include "base/error.h"
#include "render/bones.h"
#include "render/studio.h"
#include "runtime/kinematics.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_STEPS =
        1 << 15 /* of a vertex's loops on the card; Mesa's software renderer stops at 2^16 */
};

static const float ghost_width_share = 0.6f;
static const float thinnest_bone = 0.8f; /* in pixels, from its axis */

/* A shape is drawn with the fewest steps that keep it this many pixels from round. */
static const int shape_steps[] = {PF_SHAPE_STEPS, 7, 5, 3};
static const float solid_tolerance = 0.25f, sketch_tolerance = 1;

static bool make_bones(pf_body *body, const pf_character *character)
{
    pf_mesh *bones = PF_NEW(body->memory, pf_mesh, 1);
    body->mesh_count = 1;
    body->meshes = bones;
    return bones && pf_bones_create(body->memory, &character->skeleton, bones);
}

static bool make_shapes(pf_body *body, const pf_character *character)
{
    int count = character->shape_count;
    body->mesh_count = count * PF_COUNT(shape_steps);
    pf_mesh *meshes = PF_NEW(body->memory, pf_mesh, body->mesh_count);
    body->meshes = meshes;
    for (int i = 0; meshes && i < body->mesh_count; i++) {
        meshes[i] = character->meshes[i % count];
        if (!pf_shape_mesh(&character->shapes[i % count], shape_steps[i / count], body->memory,
                           &meshes[i]))
            return false;
    }
    return meshes != NULL;
}

static bool take_character(pf_body *body, const pf_character *character)
{
    body->memory = pf_arena_create();
    if (!body->memory || !pf_arena_hold(body->memory, character))
        return false;
    body->model = PF_NEW(body->memory, pf_mat4, character->skeleton.joint_count);
    body->mesh_count = character->mesh_count;
    body->meshes = character->meshes;
    if (!body->model || (pf_drawn_as_bones(character) && !make_bones(body, character)) ||
        (character->shape_count > 0 && !make_shapes(body, character)))
        return false;
    body->character = character;
    return true;
}

pf_body *pf_figure_body(const pf_figure *figure, const pf_character *character)
{
    for (int i = 0; i < figure->bodies.count; i++)
        if (figure->bodies.items[i].character == character)
            return &figure->bodies.items[i];
    return NULL;
}

static bool shows_character(const pf_view *view, const pf_character *character)
{
    for (int i = 0; i < view->guest_count; i++)
        if (view->guests[i].scene->character == character)
            return true;
    return view->scene->character == character;
}

/* It lasts until the next is taken. NULL if memory runs out. */
static pf_body *take_body(pf_figure *figure, const pf_view *view, const pf_character *character)
{
    if (pf_figure_body(figure, character))
        return pf_figure_body(figure, character);
    for (int i = figure->bodies.count - 1; i >= 0; i--)
        if (!shows_character(view, figure->bodies.items[i].character)) {
            pf_shared_release(figure->bodies.items[i].memory);
            figure->bodies.items[i] = figure->bodies.items[--figure->bodies.count];
        }
    pf_body body = {0};
    if (take_character(&body, character) && PF_PUSH(figure->bodies, body))
        return pf_figure_body(figure, character);
    pf_shared_release(body.memory);
    return NULL;
}

static float pixel_size_at(const pf_view *view, pf_vec3 point)
{
    return pf_camera_pixel_size(&view->camera, pf_view_screen(view), point);
}

static const pf_mesh *choose_detail(const pf_figure *figure, const pf_body *body,
                                    const pf_view *view, int index, bool is_ghost)
{
    const pf_character *character = body->character;
    if (character->shape_count == 0 || figure->full_detail)
        return &body->meshes[index];
    const pf_shape *shape = &character->shapes[index];
    const pf_mat4 *model = &body->model[shape->joint];
    float radius = 0;
    for (int axis = 0; axis < 3; axis++) {
        pf_vec3 half = pf_vec3_axis(axis, pf_vec3_get(shape->place.scale, axis) / 2);
        half = pf_mat4_direction(model, pf_quat_rotate(shape->place.rotation, half));
        radius = pf_max(pf_vec3_length(half), radius);
    }
    float allowed =
        (is_ghost || view->shading == PF_WIREFRAME ? sketch_tolerance : solid_tolerance) *
        pixel_size_at(view, pf_mat4_point(model, shape->place.translation));
    int level = PF_COUNT(shape_steps) - 1;
    while (level > 0 && radius * (1 - cosf(PF_PI / 4 / (float)shape_steps[level])) > allowed)
        level--;
    return &body->meshes[level * character->shape_count + index];
}

/* A skinned mesh is mirrored as the joint that most moves its first corner is. */
static int winding_of(const pf_body *body, const pf_mesh *mesh)
{
    if (mesh->skin < 0 || mesh->index_count == 0)
        return pf_mat4_determinant(&body->model[mesh->joint]) < 0 ? -1 : 1;
    size_t first = (size_t)mesh->indices[0] * (size_t)mesh->influence_count, most = first;
    for (size_t i = first; i < first + (size_t)mesh->influence_count; i++)
        most = mesh->influence_weights[i] > mesh->influence_weights[most] ? i : most;
    const pf_skin *skin = &body->character->skins[mesh->skin];
    int slot = mesh->influence_joints[most];
    pf_mat4 moved = pf_mat4_mul(&body->model[skin->joints[slot]], &skin->inverse_binds[slot]);
    return pf_mat4_determinant(&moved) < 0 ? -1 : 1;
}

static bool pose_part(pf_figure *figure, const pf_body *body, const pf_view *view,
                      const pf_pose *pose, pf_part *part)
{
    const pf_mesh *mesh = part->mesh;
    int first = part->first_vertex = figure->positions.count;
    if (mesh->vertex_count > INT_MAX - first ||
        !PF_RESERVE(figure->positions, first + mesh->vertex_count) ||
        !PF_RESERVE(figure->normals, first + mesh->vertex_count))
        return false;
    figure->positions.count += mesh->vertex_count;
    pf_vec3 *positions = figure->positions.items + first, *normals = figure->normals.items + first;
    if (pf_drawn_as_bones(body->character))
        pf_bones_place(body->character, body->model,
                       thinnest_bone * pixel_size_at(view, view->camera.target), positions,
                       normals);
    else
        pf_mesh_deform(body->character, mesh, pose, body->model, positions, normals);
    pf_box bounds = pf_box_empty();
    for (int i = 0; i < mesh->vertex_count; i++)
        bounds = pf_box_include(bounds, positions[i]);
    part->bounds = bounds;
    return true;
}

static int texels_for(int numbers)
{
    return (numbers + 3) / 4;
}

/* Rows, highlights, then morph weights. */
static int palette_texels(const pf_mesh *mesh)
{
    return 3 * mesh->boxes->count + texels_for(mesh->boxes->count) + texels_for(mesh->target_count);
}

static bool fits_card(const pf_figure *figure, const pf_mesh *mesh)
{
    if (!mesh->boxes || mesh->target_count + mesh->influence_count > MOST_STEPS)
        return false;
    int64_t entries = (int64_t)mesh->vertex_count * pf_max_int(mesh->influence_count - 4, 0);
    for (int i = 0; i < mesh->target_count; i++)
        entries += 2 * (int64_t)mesh->targets[i].count;
    return entries <= figure->most_texels &&
           palette_texels(mesh) <= figure->most_texels - figure->palette.count &&
           mesh->vertex_count <= INT_MAX - figure->deferred_count;
}

static bool defer_part(pf_figure *figure, const pf_body *body, const pf_pose *pose, pf_part *part)
{
    const pf_mesh *mesh = part->mesh;
    int count = mesh->boxes->count, first = figure->palette.count;
    if (!PF_RESERVE(figure->palette, first + palette_texels(mesh)) ||
        !PF_RESERVE(figure->matrices, count) || !PF_RESERVE(figure->boxes, count))
        return false;
    part->bounds = pf_joint_boxes_place(body->character, mesh, pose, body->model,
                                        figure->matrices.items, figure->boxes.items);
    part->first_vertex = figure->deferred_count;
    part->first_row = first;
    part->first_weight = part->first_tint = -1;
    figure->deferred_count += mesh->vertex_count;
    figure->palette.count += palette_texels(mesh);

    pf_texel *texel = figure->palette.items + first;
    for (int box = 0; box < count; box++) {
        const float *m = figure->matrices.items[box].m;
        for (int row = 0; row < 3; row++)
            *texel++ = (pf_texel){{m[row], m[4 + row], m[8 + row], m[12 + row]}};
    }
    memset(texel, 0, (size_t)(palette_texels(mesh) - 3 * count) * sizeof *texel);
    texel += texels_for(count);
    const float *weights = pf_mesh_weights(body->character, mesh, pose);
    for (int i = 0; i < mesh->target_count; i++) {
        texel[i / 4].numbers[i % 4] = weights[i];
        if (weights[i] != 0)
            part->first_weight = (int)(texel - figure->palette.items);
    }
    return true;
}

static bool add_part(pf_figure *figure, const pf_body *body, const pf_view *view,
                     const pf_mesh *mesh, pf_ghost shown)
{
    bool is_bones = pf_drawn_as_bones(body->character);
    pf_part part = {.character = body->character,
                    .mesh = mesh,
                    .mesh_index = (int)(mesh - body->meshes),
                    .has_normals = is_bones || mesh->normals,
                    .winding = is_bones ? 1 : winding_of(body, mesh),
                    .ghost_color = shown.color,
                    .is_deferred = fits_card(figure, mesh)};
    if (!(part.is_deferred ? defer_part(figure, body, shown.pose, &part)
                           : pose_part(figure, body, view, shown.pose, &part)))
        return false;
    figure->bounds = pf_box_join(figure->bounds, part.bounds);
    return PF_PUSH(figure->parts, part);
}

/* Of a guest, of a ghost, or with neither, of the view's own character. */
static bool add_pose(pf_figure *figure, const pf_view *view, const pf_posed_guest *guest,
                     const pf_ghost *ghost)
{
    const pf_scene *scene = guest ? guest->scene : view->scene;
    const pf_character *character = scene->character;
    const pf_body *body = take_body(figure, view, character);
    if (!body)
        return false;
    pf_ghost shown = ghost ? *ghost : (pf_ghost){guest ? guest->pose : view->pose, 0};
    pf_skeleton_model_matrices(&character->skeleton, shown.pose, body->model);
    for (int joint = 0; guest && joint < character->skeleton.joint_count; joint++)
        body->model[joint] = pf_mat4_mul(&guest->place, &body->model[joint]);
    if (pf_drawn_as_bones(character))
        return body->meshes->vertex_count == 0 || add_part(figure, body, view, body->meshes, shown);
    for (int i = 0; i < character->mesh_count; i++) {
        const pf_mesh *mesh = &character->meshes[i];
        if (mesh->vertex_count > 0 && !pf_scene_mesh_is_hidden(scene, mesh) &&
            !add_part(figure, body, view, choose_detail(figure, body, view, i, ghost != NULL),
                      shown))
            return false;
    }
    return true;
}

static float vertex_highlight(const pf_character *character, const pf_mesh *mesh, int vertex,
                              const bool *highlighted)
{
    if (pf_drawn_as_bones(character))
        return highlighted[pf_bones_joint(&character->skeleton, vertex)];
    if (mesh->skin < 0 || highlighted[mesh->joint])
        return highlighted[mesh->joint];
    const int *joints = character->skins[mesh->skin].joints;
    size_t first = (size_t)vertex * (size_t)mesh->influence_count;
    float share = 0;
    for (size_t i = first; i < first + (size_t)mesh->influence_count; i++)
        if (highlighted[joints[mesh->influence_joints[i]]])
            share += mesh->influence_weights[i];
    return share;
}

/* The card blends these by each vertex's weights, to the same result as above. */
static void highlight_boxes(pf_figure *figure, pf_part *part, const bool *highlighted, float share)
{
    const pf_mesh *mesh = part->mesh;
    const int *joints = mesh->skin < 0 ? NULL : part->character->skins[mesh->skin].joints;
    int first = part->first_row + 3 * mesh->boxes->count;
    for (int box = 0; box < mesh->boxes->count; box++) {
        if (highlighted)
            share = highlighted[mesh->joint] ||
                    (joints && highlighted[joints[mesh->boxes->slots[box]]]);
        figure->palette.items[first + box / 4].numbers[box % 4] = share;
        if (share != 0)
            part->first_tint = first;
    }
}

/* For the parts from `first` on: by joint, or without `highlighted`, all to one share. */
static bool add_highlights(pf_figure *figure, int first, const bool *highlighted, float share)
{
    if (!PF_RESERVE(figure->highlights, figure->positions.count))
        return false;
    for (int i = first; i < figure->parts.count; i++) {
        pf_part *part = &figure->parts.items[i];
        if (part->is_deferred)
            highlight_boxes(figure, part, highlighted, share);
        for (int vertex = 0; !part->is_deferred && vertex < part->mesh->vertex_count; vertex++)
            figure->highlights.items[figure->highlights.count++] =
                highlighted ? vertex_highlight(part->character, part->mesh, vertex, highlighted)
                            : share;
    }
    return true;
}

static bool add_solids(pf_figure *figure, const pf_view *view)
{
    if (!add_pose(figure, view, NULL, NULL) ||
        (view->highlighted && !add_highlights(figure, 0, view->highlighted, 0)))
        return false;
    figure->own_bounds = figure->bounds;
    for (int i = 0; i < view->guest_count; i++) {
        int first = figure->parts.count;
        if (!add_pose(figure, view, &view->guests[i], NULL) ||
            (view->highlighted &&
             !add_highlights(figure, first, NULL, view->guests[i].highlighted)))
            return false;
        for (int part = first; part < figure->parts.count; part++)
            figure->parts.items[part].is_set = view->guests[i].is_set;
    }
    return true;
}

static bool add_all(pf_figure *figure, const pf_view *view)
{
    if (view->pose && !add_solids(figure, view))
        return false;
    figure->solid_count = figure->parts.count;
    figure->solid_bounds = figure->bounds;
    for (int i = 0; i < view->ghost_count; i++)
        if (!add_pose(figure, view, NULL, &view->ghosts[i]))
            return false;
    return true;
}

pf_status pf_figure_pose(pf_figure *figure, const pf_view *view, pf_error *error)
{
    figure->parts.count = figure->solid_count = 0;
    figure->positions.count = figure->highlights.count = 0;
    figure->palette.count = figure->deferred_count = 0;
    figure->bounds = figure->solid_bounds = figure->own_bounds = pf_box_empty();
    return !view->scene || add_all(figure, view) ? PF_OK : pf_fail_memory(error);
}

pf_stroke pf_figure_outline(const pf_figure *figure, const pf_view *view, int part)
{
    const pf_part *own = &figure->parts.items[part];
    bool is_ghost = part >= figure->solid_count;
    return (pf_stroke){own->mesh->vertex_count, figure->positions.items + own->first_vertex,
                       is_ghost ? own->ghost_color : pf_view_colors(view).outline,
                       pf_outline_width(view) * (is_ghost ? ghost_width_share : 1)};
}

void pf_figure_free(pf_figure *figure)
{
    for (int i = 0; i < figure->bodies.count; i++)
        pf_shared_release(figure->bodies.items[i].memory);
    free(figure->bodies.items);
    free(figure->parts.items);
    free(figure->positions.items);
    free(figure->normals.items);
    free(figure->highlights.items);
    free(figure->palette.items);
    free(figure->matrices.items);
    free(figure->boxes.items);
    *figure = (pf_figure){0};
}
