/* A timed path of a point. */
#ifndef PF_PERFORM_PATH_H
#define PF_PERFORM_PATH_H

#include <posefield/core.h>

/* Straight between rows, and held beyond the ends. One in a scene is a shared object
 * (base/shared.h); a live one may point at any memory. */
typedef struct pf_path {
    int count;     /* at least 1 */
    double *times; /* increasing */
    pf_vec3 *points;
} pf_path;

/* A shared path with copies of these rows, or with zeros for a NULL array. NULL if no memory. */
pf_path *pf_path_create(int count, const double *times, const pf_vec3 *points);

/* Checks that there are rows, that they are finite and in order, and the 24-hour limit. */
pf_status pf_path_check(const pf_path *path, pf_error *error);

pf_vec3 pf_path_sample(const pf_path *path, double time);

static inline double pf_path_end(const pf_path *path)
{
    return path->times[path->count - 1];
}

#endif
