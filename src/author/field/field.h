/* Fitting a field's weights to its markers. */
#ifndef PF_AUTHOR_FIELD_FIELD_H
#define PF_AUTHOR_FIELD_FIELD_H

#include "author/field/layout.h"
#include "author/rig/pose.h"

/* For at least one marker, spaced as pf_layout_check requires. `owner` holds the
 * result. */
pf_status pf_weighting_fit(pf_weighting *weighting, pf_arena *owner, pf_layout layout,
                           pf_kernel kernel, bool extrapolate, pf_error *error);

/* Fills the coefficients of the tile of channels that starts at `first`, whose values are given as
 * [key][channel in the tile]. */
void pf_weighting_fit_channels(pf_weighting *weighting, int first, const double *values);

#endif
