/* The last stage of a performance that travels: the root's sway, and the feet's holds. Both were
 * worked out when it was compiled (author/compile/plant.c), for its own takes and clips. */
#ifndef PF_RUNTIME_FOOTWORK_H
#define PF_RUNTIME_FOOTWORK_H

#include "runtime/limb.h"
#include "runtime/puppet.h"

/* For a pose on the spot, at a time of the performance. `reaches` have been planned as one batch.
 * Returns whether any leg was moved. */
bool pf_footwork_apply(const pf_puppet *puppet, pf_reach *reaches, double time, pf_pose *pose);

#endif
