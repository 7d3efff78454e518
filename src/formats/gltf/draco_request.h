/* The file that the import helper is given to decode Draco meshes: just the compressed primitives,
 * so that it has no URI to follow and little else to trip over. */
#ifndef PF_FORMATS_GLTF_DRACO_REQUEST_H
#define PF_FORMATS_GLTF_DRACO_REQUEST_H

#include "formats/gltf/reader.h"

/* Each primitive is on a node with this name, made from its mesh's number and its own. The joints
 * of the one skin are named by their numbers alone. */
pf_gltf_label pf_draco_node_name(int mesh, int primitive);

/* Writes a .glb file, or nothing if no primitive needs decoding. */
void pf_draco_write_request(pf_gltf_reader *reader, pf_text *out);

#endif
