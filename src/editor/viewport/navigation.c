#include "editor/viewport/navigation.h"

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
    viewport->fitted = (pf_screen){0, 0};
    if (move == PF_TUMBLE)
        pf_camera_tumble(camera, by.x, by.y);
    else if (move == PF_TRACK)
        pf_camera_track(camera, pf_lens_screen(&viewport->lens), by.x, by.y);
    else
        pf_camera_dolly(camera, by.x, by.y);
}

void pf_navigation_zoom(pf_viewport *viewport, float notches)
{
    viewport->fitted = (pf_screen){0, 0};
    pf_camera_zoom(&viewport->lens.camera, notches);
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
    if (viewport->fitted.width > 0)
        pf_navigation_frame_all(viewport);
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
