/* Turning what the hands did in a lap of a recording into takes. */
#ifndef PF_EDITOR_RECORDER_LAPS_H
#define PF_EDITOR_RECORDER_LAPS_H

#include "editor/recorder/recorder.h"

/* How far the current lap's times are ahead of the scene's. */
double pf_lap_offset(const pf_recording *recording);

/* Starts the lap's journal, with the rows that the hands already have in it. */
void pf_lap_begin(const pf_recorder *recorder);
void pf_lap_journal(const pf_recorder *recorder, const pf_hand *hand, int row);

/* Adds a take for each hand, as one undo step, and ends the journal. */
void pf_lap_keep(const pf_recorder *recorder, double end);

#endif
