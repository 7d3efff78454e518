#include "formats/gltf/primitive.h"

void pf_gltf_decode_draco(pf_gltf_reader *reader)
{
    (void)reader;
}

bool pf_gltf_needs_draco(pf_gltf_reader *reader, const pf_json *primitive)
{
    pf_json extensions, attributes = pf_json_get(primitive, "attributes");
    pf_json points = pf_gltf_follow(&reader->accessors, pf_json_get(&attributes, "POSITION"));
    return pf_gltf_extension(primitive, "KHR_draco_mesh_compression", &extensions).value &&
           points.value && !pf_json_get(&points, "bufferView").value;
}

void pf_gltf_take_draco(pf_gltf_reader *reader, const pf_json *primitive, int mesh_index,
                        pf_mesh *mesh)
{
    (void)reader, (void)mesh_index, (void)mesh;
    pf_json_fail(primitive, PF_UNSUPPORTED, "Draco meshes are not read");
}
