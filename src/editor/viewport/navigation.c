#include "editor/viewport/navigation.h"

#include "editor/viewport/board.h"
#include "rig/deform.h"

static const pf_point margin = {44, 64};    /* points kept free round what is framed, for labels */
static const float least_selection = 0.12f; /* of the character's size, round a framed joint */

pf_camera_move pf_camera_move_for(pf_button button, unsigned modifiers)
{
    if (button == PF_BUTTON_MIDDLE || (modifiers & PF_SHIFT))
        return PF_TRACK;
    bool maya_dolly = button == PF_BUTTON_RIGHT && (modifiers & PF_ALT);
    return maya_dolly || (modifiers & PF_CTRL) ? PF_DOLLY : PF_TUMBLE;
}

void pf_navigation_move(pf_viewport *viewport, pf_camera_move move, pf_point by)
{
    pf_camera *camera = &viewport->lens.camera;
    if (move == PF_TUMBLE)
        pf_camera_tumble(camera, by.x, by.y);
    else if (move == PF_TRACK)
        pf_camera_track(camera, pf_lens_screen(&viewport->lens), by.x, by.y);
    else
        pf_camera_dolly(camera, by.x, by.y);
}

void pf_navigation_look_from(pf_viewport *viewport, pf_side side)
{
    pf_camera *camera = &viewport->lens.camera;
    camera->orthographic = side != PF_SIDE_THREE_QUARTER;
    camera->yaw = side == PF_SIDE_RIGHT ? PF_PI / 2 : 0;
    camera->pitch = side == PF_SIDE_TOP ? PF_PI / 2 : 0;
    if (side == PF_SIDE_THREE_QUARTER) {
        camera->yaw = PF_THREE_QUARTER_YAW;
        camera->pitch = PF_THREE_QUARTER_PITCH;
    }
}

typedef struct extent {
    pf_box world, screen;
} extent;

static void include(extent *all, const pf_lens *lens, pf_vec3 world)
{
    pf_point point;
    all->world = pf_box_include(all->world, world);
    if (pf_lens_project(lens, world, &point))
        all->screen = pf_box_include(all->screen, (pf_vec3){point.x, point.y, 0});
}

static void include_box(extent *all, const pf_lens *lens, pf_box box)
{
    for (int corner = 0; corner < 8 && !pf_box_is_empty(box); corner++)
        include(all, lens, pf_box_corner(box, corner));
}

static void include_character(extent *all, const pf_lens *lens, const pf_shown *shown)
{
    const pf_character *character = shown->scene->character;
    for (const pf_mesh *mesh = character->meshes; mesh < character->meshes + character->mesh_count;
         mesh++)
        if (!pf_scene_mesh_is_hidden(shown->scene, mesh))
            include_box(all, lens, pf_mesh_bounds(character, mesh, shown->pose, shown->model));
    if (pf_box_is_empty(all->world))
        include_box(all, lens, pf_drawn_bounds(shown->scene, shown->pose, shown->model));
}

static void include_control(extent *all, const pf_viewport *viewport, int control)
{
    const float free_room = 0.6f; /* round a new control's ball, for the keys to come */
    pf_board board = pf_viewport_board(viewport, control);
    pf_vec3 ball = pf_shown_ball(&viewport->shown, control);
    float reach = board.control->key_count < 2 ? free_room : 0;
    pf_box round_ball = {pf_vec3_add(ball, (pf_vec3){-reach, -reach, 0}),
                         pf_vec3_add(ball, (pf_vec3){reach, reach, 0})};
    for (int corner = 0; corner < 4; corner++)
        include(all, &board.lens,
                pf_transform_point(board.space, pf_box_corner(round_ball, corner)));
    for (int key = 0; key < board.control->key_count; key++)
        include(all, &board.lens, pf_transform_point(board.space, board.control->keys[key].at));
}

static extent measure_all(const pf_viewport *viewport)
{
    extent all = {pf_box_empty(), pf_box_empty()};
    include_character(&all, &viewport->lens, &viewport->shown);
    for (int control = 0; control < viewport->shown.scene->control_count; control++)
        include_control(&all, viewport, control);
    return all;
}

/* The box round a character and a control beside it is mostly empty, so close in on the parts. */
static void close_in(pf_lens *lens, pf_box seen)
{
    const float closest = 0.6f; /* of the distance, so that nothing ends up behind the camera */
    pf_rect room = pf_rect_inset(lens->rect, margin.x, margin.y);
    if (pf_box_extent(seen) == 0 || pf_rect_is_empty(room))
        return;
    pf_vec3 middle = pf_box_centre(seen), sides = pf_vec3_sub(seen.max, seen.min);
    lens->camera.target =
        pf_lens_unproject(lens, (pf_point){middle.x, middle.y}, lens->camera.target);
    lens->camera.distance *= pf_max(pf_max(sides.x / room.width, sides.y / room.height), closest);
}

void pf_navigation_frame_all(pf_viewport *viewport)
{
    const int refinements = 2; /* perspective changes as the camera moves */
    if (!pf_viewport_refresh(viewport))
        return;
    pf_lens *lens = &viewport->lens;
    pf_camera_frame(&lens->camera, pf_lens_screen(lens), measure_all(viewport).world);
    for (int i = 0; i < refinements; i++)
        close_in(lens, measure_all(viewport).screen);
}

void pf_navigation_frame_selection(pf_viewport *viewport)
{
    if (!pf_viewport_refresh(viewport))
        return;
    const pf_selection *selection = &viewport->session->selection;
    const pf_character *character = viewport->shown.scene->character;
    pf_box box = pf_box_empty();
    for (int i = 0; i < selection->joint_count; i++) {
        int joint = selection->joints[i];
        pf_vec3 at = pf_shown_position(&viewport->shown, joint);
        float reach = pf_max(character->reach[joint], least_selection * character->size);
        box = pf_box_include(box, pf_vec3_add_scaled(at, (pf_vec3){1, 1, 1}, reach));
        box = pf_box_include(box, pf_vec3_add_scaled(at, (pf_vec3){1, 1, 1}, -reach));
    }
    if (pf_box_is_empty(box))
        pf_navigation_frame_all(viewport);
    else
        pf_camera_frame(&viewport->lens.camera, pf_lens_screen(&viewport->lens), box);
}

/* A flat control is easiest to perform on from nearly in front of it. */
static void face_first_control(pf_viewport *viewport)
{
    const float aside = 16 * PF_DEGREE, steepest = 0.7f;
    const pf_control *control = pf_viewport_control(viewport);
    pf_camera *camera = &viewport->lens.camera;
    if (!control || control->dimensions != 2)
        return;
    pf_vec3 normal =
        pf_quat_rotate(pf_quat_mul(camera->to_y_up, control->space.rotation), (pf_vec3){0, 0, 1});
    if (fabsf(normal.y) > steepest) {
        camera->pitch = PF_PI / 4;
        return;
    }
    float facing = atan2f(normal.x, normal.z);
    camera->yaw = facing + pf_clamp(remainderf(camera->yaw - facing, 2 * PF_PI), -aside, aside);
}

static bool is_in_view(const pf_viewport *viewport, int control)
{
    extent seen = {pf_box_empty(), pf_box_empty()};
    include_control(&seen, viewport, control);
    pf_rect rect = viewport->lens.rect;
    return pf_rect_contains(rect, (pf_point){seen.screen.min.x, seen.screen.min.y}) &&
           pf_rect_contains(rect, (pf_point){seen.screen.max.x, seen.screen.max.y});
}

static void meet_character(pf_viewport *viewport)
{
    const pf_shown *shown = &viewport->shown;
    const pf_character *character = shown->scene->character;
    viewport->lens.camera = pf_camera_default(character->to_y_up);
    viewport->lens.camera.distance *= character->size;
    viewport->ground =
        pf_ground_under(character, pf_drawn_bounds(shown->scene, shown->pose, shown->model));
    face_first_control(viewport);
    pf_navigation_frame_all(viewport);
}

void pf_navigation_welcome(pf_viewport *viewport)
{
    const pf_scene *scene = viewport->shown.scene;
    const pf_character *before = viewport->framed;
    bool was_missing = before && before->skeleton.joint_count == 0 && before != scene->character;
    if (!before || was_missing) {
        pf_shared_retain(scene->character);
        pf_shared_release(before);
        viewport->framed = scene->character;
        meet_character(viewport);
    } else if (scene->control_count > viewport->framed_controls &&
               !is_in_view(viewport, scene->control_count - 1)) {
        pf_navigation_frame_all(viewport);
    }
    viewport->framed_controls = scene->control_count;
}

void pf_navigation_follow(pf_viewport *viewport)
{
    pf_vec3 carried = {0, 0, 0};
    if (viewport->switches[PF_FOLLOW_TRAVEL])
        carried = pf_shown_travel(&viewport->shown);
    pf_vec3 *target = &viewport->lens.camera.target;
    *target = pf_vec3_add(*target, pf_vec3_sub(carried, viewport->carried));
    viewport->carried = carried;
}
