/* Finding a rig's joints by what their names say. */
#ifndef PF_AUTHOR_RETARGET_LIMBS_BY_NAME_H
#define PF_AUTHOR_RETARGET_LIMBS_BY_NAME_H

#include "author/retarget/rig_search.h"

/* The best joint of that name under `above`, or anywhere for -1. Of equals, the highest. Or -1. */
int pf_rig_named_under(const pf_rig_search *in, int above, pf_part part, int side);

/* The nearest of that name above a joint, or the highest; or -1. */
int pf_rig_named_above(const pf_rig_search *in, int joint, pf_part part, int side, bool highest);

/* Its three joints, if the hierarchy agrees with their names. The last may be -1. */
bool pf_limb_find_by_name(const pf_rig_search *in, int limb, int found[3]);

#endif
