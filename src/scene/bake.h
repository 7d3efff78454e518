/* Turning a scene's performance into a clip. */
#ifndef PF_SCENE_BAKE_H
#define PF_SCENE_BAKE_H

#include "scene/scene.h"

/* Zero is the default for everything. */
typedef struct pf_bake_options {
    bool has_range; /* otherwise from 0 until the performance has ended and settled */
    double start, end;
    bool keep_times; /* otherwise the clip's time 0 is `start` */
    double fps;      /* just these frames; otherwise 120 Hz and the corners of takes and clips */
    pf_reporter reporter;
} pf_bake_options;

/* Straight tracks that share their times, for the channels that leave the rest pose. */
pf_status pf_scene_bake(const pf_scene *scene, const pf_bake_options *options, pf_clip **clip,
                        pf_error *error);

#endif
