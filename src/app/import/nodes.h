/* Questions about assimp's nodes. */
#ifndef PF_APP_IMPORT_NODES_H
#define PF_APP_IMPORT_NODES_H

#include "app/import/importer.h"

/* For a node that assimp added, its part in an FBX transform, such as "PreRotation"; else NULL. */
const char *pf_node_role(const struct aiNode *node);

/* True for a camera, a light or the target of one, with nothing under it. They are no part of a
 * character, and stand so far off that they would swamp its size. */
bool pf_node_is_scenery(const struct aiScene *scene, const struct aiNode *node);

/* Lists the nodes that any animation scales. */
pf_name_table pf_nodes_scaled(pf_importer *importer);

bool pf_node_ignores_parent_scale(const struct aiNode *node);
bool pf_is_unit_scale(pf_vec3 scale);

#endif
