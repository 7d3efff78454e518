/* Writing USD text with UsdSkel. Every joint is in one skeleton, and every mesh is bound to it. */
#ifndef PF_FORMATS_USDA_USDA_H
#define PF_FORMATS_USDA_USDA_H

#include "base/arena.h"
#include "formats/format.h"
#include "runtime/math/transform.h"

/* USD keeps bind poses with the skeleton, so a skin whose pose disagrees needs a copy of it. */
typedef struct pf_usda_skeleton {
    pf_mat4 *binds; /* for each joint, in the world */
    bool *in_use;   /* for each joint, whether a skin depends on its bind pose */
} pf_usda_skeleton;

typedef struct pf_usda_binding {
    int skeleton;
    pf_mat4 geometry; /* from the mesh's space to that of the bind pose */
} pf_usda_binding;

typedef struct pf_usda {
    const pf_export *job;
    const pf_character *character;
    pf_arena *scratch;
    pf_text *out;
    const char *root;          /* the name of the top prim */
    const char **joint_ids;    /* each joint's name as an identifier; no two are equal */
    const char **joint_paths;  /* through its ancestors */
    const char **weight_ids;   /* the same for each morph weight */
    const char **image_files;  /* beside the output */
    pf_image *images;          /* and what goes in it */
    pf_usda_binding *bindings; /* for each skin */
    pf_usda_skeleton *skeletons;
    int skeleton_count;
} pf_usda;

/* These fill in the names, and the skeletons and bindings. */
pf_status pf_usda_name(pf_usda *usda, pf_error *error);
bool pf_usda_bind(pf_usda *usda);

void pf_usda_write_skeleton(const pf_usda *usda, int index);
bool pf_usda_write_animation(const pf_usda *usda);
bool pf_usda_write_mesh(const pf_usda *usda, int index);
enum {
    PF_USDA_MAP_COUNT = PF_MAP_EMISSION + 1 /* a toon's are not written */
};

/* The first kind of map that lies as this one does. Its number follows "st", unless it is 0. */
pf_map_kind pf_usda_coordinates_of(const pf_material *material, pf_map_kind kind);

bool pf_usda_write_materials(const pf_usda *usda);

/* Saves the textures that the materials name. */
pf_status pf_usda_save_images(const pf_usda *usda, pf_error *error);

/* Values, each after a comma unless it is number 0 of its list. */
void pf_usda_string(pf_text *out, int place, const char *string);
void pf_usda_tuple(pf_text *out, int place, const float *values, int count);
void pf_usda_vector(pf_text *out, int place, pf_vec3 vector);
void pf_usda_rotation(pf_text *out, int place, pf_quat rotation);
void pf_usda_matrix(pf_text *out, int place, const pf_mat4 *matrix);
void pf_usda_number(pf_text *out, int place, float value);
void pf_usda_whole(pf_text *out, int place, long value);

#endif
