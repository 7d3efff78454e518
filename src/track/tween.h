/* Shape tweening: polylines matched point for point, as a character with morph targets. */
#ifndef PF_TRACK_TWEEN_H
#define PF_TRACK_TWEEN_H

#include "rig/character.h"
#include "track/clip.h"

typedef struct pf_outline {
    int count; /* at least 1 */
    const pf_vec3 *points;
    const char *name; /* for its morph weight; may be NULL */
} pf_outline;

/* A finished character of one joint and one polyline. It rests as the first outline, and weight
 * i - 1 turns it into outline i.
 *
 * If all the counts are equal, points pair by index. Otherwise they pair by their share of the
 * length from the first point, every corner is kept, and a closed outline that winds against the
 * first is walked backwards. */
pf_status pf_tween_character(const char *joint_name, const pf_outline *outlines, int outline_count,
                             pf_topology topology, pf_character **character, pf_error *error);

/* For such a character of two outlines: a clip that runs from the first to the second. */
pf_status pf_tween_clip(const pf_character *character, double seconds, pf_clip **clip,
                        pf_error *error);

#endif
