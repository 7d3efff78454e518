#include "editor/recorder/gamepad.h"

pf_box pf_marker_bounds(const pf_control *control)
{
    pf_box box = pf_box_empty();
    for (int i = 0; i < control->key_count; i++)
        box = pf_box_include(box, control->keys[i].at);
    return box;
}

/* A stick's gate is round, so full tilt is the circle through the farthest marker. */
static pf_vec3 place_of_stick(const pf_control *control, pf_point stick)
{
    pf_vec3 centre = pf_box_centre(pf_marker_bounds(control));
    float reach = 0;
    for (int i = 0; i < control->key_count; i++) {
        pf_vec3 away = pf_vec3_sub(control->keys[i].at, centre);
        reach = pf_max(hypotf(away.x, away.y), reach);
    }
    return pf_vec3_add_scaled(centre, (pf_vec3){stick.x, stick.y, 0}, reach);
}

static void follow_stick(pf_recorder *recorder, int stick, int control, const pf_event *event)
{
    pf_point tilt = event->sticks[stick];
    pf_vec3 at = place_of_stick(&recorder->session->scene->controls[control], tilt);
    bool centred = tilt.x == 0 && tilt.y == 0;
    if (recorder->hands[stick].grip == PF_GRIP_HOLDING)
        pf_recorder_move(recorder, stick, event->time, at);
    else if (!centred)
        pf_recorder_grab(recorder, stick, control, event->time, at);
    if (centred)
        pf_recorder_let_go(recorder, stick, event->time);
}

void pf_gamepad_perform(pf_recorder *recorder, const int controls[PF_STICK_COUNT],
                        const pf_event *event)
{
    const pf_scene *scene = recorder->session->scene;
    for (int stick = 0; stick < PF_STICK_COUNT; stick++) {
        int control = controls[stick];
        if (control >= 0 && control < scene->control_count &&
            scene->controls[control].key_count > 0)
            follow_stick(recorder, stick, control, event);
    }
}
