/* The "character" value of a scene or a .keys file: a path, or an inline character. */
#ifndef PF_FORMATS_SCENE_FILE_CHARACTER_H
#define PF_FORMATS_SCENE_FILE_CHARACTER_H

#include "formats/format.h"

/* Sets the scene's character from JSON text. A path is relative to `source`; with `with_clips`,
 * the clips in that file are added too. */
pf_status pf_character_json_parse(const pf_source *source, const char *json, size_t size,
                                  bool with_clips, pf_scene *scene, pf_error *error);

/* Writes the scene's character on one line, as the file `path` should name or embed it. */
void pf_character_json_write(const pf_scene *scene, const char *path, pf_text *out);

#endif
