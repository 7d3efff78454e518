/* Finding a rig's limbs where its names say nothing. */
#ifndef PF_AUTHOR_RETARGET_LIMBS_BY_SHAPE_H
#define PF_AUTHOR_RETARGET_LIMBS_BY_SHAPE_H

#include "author/retarget/rig_search.h"

/* The three joints of each, if there are all four. */
bool pf_limbs_find_by_shape(const pf_rig_search *in, int limbs[PF_LIMB_COUNT][3]);

#endif
