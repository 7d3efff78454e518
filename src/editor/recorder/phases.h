/* The steps of a recording, for the recorder. Each does nothing in a phase that it is not for. */
#ifndef PF_EDITOR_RECORDER_PHASES_H
#define PF_EDITOR_RECORDER_PHASES_H

#include "editor/recorder/recorder.h"

void pf_recording_count_in(pf_recorder *recorder, double clock);
void pf_recording_start_if_due(pf_recorder *recorder, double clock);

/* Keeps the laps that are over by then, and ends a recording that does not loop. */
void pf_recording_close_laps(pf_recorder *recorder, double clock);
void pf_recording_end(pf_recorder *recorder, double clock);

#endif
