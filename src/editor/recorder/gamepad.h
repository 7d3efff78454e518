/* A gamepad's sticks as hands on balls. */
#ifndef PF_EDITOR_RECORDER_GAMEPAD_H
#define PF_EDITOR_RECORDER_GAMEPAD_H

#include "editor/recorder/recorder.h"

/* `controls` has the control of each stick; one that the scene lacks leaves the stick idle. */
void pf_gamepad_perform(pf_recorder *recorder, const int controls[PF_STICK_COUNT],
                        const pf_event *event);

/* The box round a control's markers, in its own space. */
pf_box pf_marker_bounds(const pf_control *control);

#endif
