/* A shaded view in perspective, as a POV-Ray 3.7 scene. */
#ifndef PF_RENDER_POV_H
#define PF_RENDER_POV_H

#include "base/text.h"
#include "render/figure.h"

/* `figure` is posed from the view. `image_names` has a file for each of the character's images;
 * where POV-Ray cannot find one, the material's plain colour shows. */
void pf_pov_write(const pf_view *view, const pf_figure *figure, const char *const *image_names,
                  pf_text *out);

#endif
