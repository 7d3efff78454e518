#include "editor/viewport/navigation.h"

#include "editor/viewport/board.h"

static const float label_room = 56;         /* points kept free on each side when framing markers */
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

static pf_box control_bounds(const pf_viewport *viewport, int index)
{
    pf_board board = pf_viewport_board(viewport, index);
    pf_vec3 ball = pf_shown_ball(&viewport->shown, index);
    pf_box box = pf_box_include(pf_box_empty(), pf_transform_point(board.space, ball));
    for (int key = 0; key < board.control->key_count; key++)
        box = pf_box_include(box, pf_transform_point(board.space, board.control->keys[key].at));
    return box;
}

static pf_box character_bounds(const pf_viewport *viewport)
{
    const pf_shown *shown = &viewport->shown;
    return pf_drawn_bounds(shown->scene, shown->pose, shown->model);
}

static void frame(pf_viewport *viewport, pf_box box)
{
    pf_screen screen = pf_lens_screen(&viewport->lens);
    if (viewport->shown.scene->control_count > 0)
        screen.width = pf_max(screen.width - label_room, screen.width / 2);
    pf_camera_frame(&viewport->lens.camera, screen, box);
}

void pf_navigation_frame_all(pf_viewport *viewport)
{
    if (!pf_viewport_refresh(viewport))
        return;
    pf_box box = character_bounds(viewport);
    for (int control = 0; control < viewport->shown.scene->control_count; control++)
        box = pf_box_join(box, control_bounds(viewport, control));
    frame(viewport, box);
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
        frame(viewport, box);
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

static bool is_ball_in_view(const pf_viewport *viewport, int control)
{
    pf_board board = pf_viewport_board(viewport, control);
    pf_point point;
    return pf_board_project(&board, pf_shown_ball(&viewport->shown, control), &point) &&
           pf_rect_contains(pf_rect_inset(viewport->lens.rect, label_room / 2, label_room / 2),
                            point);
}

static void meet_character(pf_viewport *viewport)
{
    const pf_character *character = viewport->shown.scene->character;
    viewport->lens.camera = pf_camera_default(character->to_y_up);
    viewport->lens.camera.distance *= character->size;
    viewport->ground = pf_ground_under(character, character_bounds(viewport));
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
               !is_ball_in_view(viewport, scene->control_count - 1)) {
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
