/* Mesh and curve prims, with their skinning and blend shapes. */
#include "formats/usda/usda.h"

#include "author/rig/shapes.h"

#define INDENT "        "
#define FOR_EACH_VERTEX "(interpolation = \"vertex\")\n"

static bool is_curve(const pf_mesh *mesh)
{
    return mesh->topology == PF_POLYLINE_OPEN || mesh->topology == PF_POLYLINE_CLOSED;
}

static void write_faces(const pf_usda *usda, const pf_mesh *mesh)
{
    pf_text *out = usda->out;
    bool triangles = mesh->topology == PF_TRIANGLES;
    if (!triangles ||
        (mesh->material >= 0 && usda->character->materials[mesh->material].double_sided))
        pf_text_add(out, INDENT "uniform bool doubleSided = 1\n");
    pf_text_add(out, INDENT "uniform token subdivisionScheme = \"none\"\n" INDENT
                            "int[] faceVertexCounts = [");
    for (int face = 0; face < (triangles ? mesh->index_count / 3 : 1); face++)
        pf_usda_whole(out, face, triangles ? 3 : mesh->vertex_count);
    pf_text_add(out, "]\n" INDENT "int[] faceVertexIndices = [");
    for (int i = 0; i < (triangles ? mesh->index_count : mesh->vertex_count); i++)
        pf_usda_whole(out, i, triangles ? (long)mesh->indices[i] : i);
    pf_text_add(out, "]\n");
}

static void write_curve(const pf_mesh *mesh, pf_text *out)
{
    pf_text_format(out,
                   INDENT "uniform token type = \"linear\"\n" INDENT
                          "uniform token wrap = \"%s\"\n" INDENT "int[] curveVertexCounts = [%d]\n",
                   mesh->topology == PF_POLYLINE_CLOSED ? "periodic" : "nonperiodic",
                   mesh->vertex_count);
}

static void write_points(const pf_mesh *mesh, pf_text *out)
{
    pf_box box = pf_box_empty();
    pf_text_add(out, INDENT "point3f[] points = [");
    for (int i = 0; i < mesh->vertex_count; i++) {
        pf_usda_vector(out, i, mesh->positions[i]);
        box = pf_box_include(box, mesh->positions[i]);
    }
    pf_text_add(out, "]\n" INDENT "float3[] extent = [");
    pf_usda_vector(out, 0, box.min);
    pf_usda_vector(out, 1, box.max);
    pf_text_add(out, "]\n");
}

static void write_normals(const pf_mesh *mesh, pf_text *out)
{
    if (mesh->normals) {
        pf_text_add(out, INDENT "normal3f[] normals = [");
        for (int i = 0; i < mesh->vertex_count; i++)
            pf_usda_vector(out, i, mesh->normals[i]);
        pf_text_add(out, "] " FOR_EACH_VERTEX);
    }
}

/* USD counts texture coordinates from the bottom. Transforms are baked, since few programs read
 * UsdTransform2d. */
static void write_coordinates(const pf_usda *usda, const pf_mesh *mesh)
{
    static const pf_material plain;
    const pf_material *material =
        mesh->material >= 0 ? &usda->character->materials[mesh->material] : &plain;
    for (pf_map_kind kind = 0; kind < (pf_map_kind)PF_USDA_MAP_COUNT; kind++) {
        const pf_map *map = kind ? &material->maps[kind] : pf_material_first_map(material);
        const float *uvs = pf_mesh_uvs(mesh, map);
        if (!uvs || pf_usda_coordinates_of(material, kind) != kind)
            continue;
        pf_text_format(usda->out, INDENT "texCoord2f[] primvars:st%.0d = [", (int)kind);
        for (int i = 0; i < mesh->vertex_count; i++) {
            float uv[2];
            pf_map_place(map, uvs + 2 * (size_t)i, uv);
            pf_usda_tuple(usda->out, i, (float[]){uv[0], 1 - uv[1]}, 2);
        }
        pf_text_add(usda->out, "] " FOR_EACH_VERTEX);
    }
}

/* A material cannot multiply by a vertex's colour, so the product goes here for it to read. */
static void write_colors(const pf_usda *usda, const pf_mesh *mesh)
{
    static const float white[4] = {1, 1, 1, 1};
    const float *tint =
        mesh->material >= 0 ? usda->character->materials[mesh->material].color : white;
    const float *colors = mesh->colors ? mesh->colors : white;
    const char *ending = mesh->colors ? "] " FOR_EACH_VERTEX : "]\n";
    int count = mesh->colors ? mesh->vertex_count : 1;
    pf_text_add(usda->out, INDENT "color3f[] primvars:displayColor = [");
    for (int i = 0; i < count; i++)
        pf_usda_vector(usda->out, i, pf_vec3_mul(pf_vec3_load(colors + 4 * i), pf_vec3_load(tint)));
    pf_text_add(usda->out, ending);
    if (mesh->material < 0 ||
        usda->character->materials[mesh->material].alpha_mode == PF_ALPHA_OPAQUE)
        return;
    pf_text_add(usda->out, INDENT "float[] primvars:displayOpacity = [");
    for (int i = 0; i < count; i++)
        pf_usda_number(usda->out, i, colors[4 * i + 3] * tint[3]);
    pf_text_add(usda->out, ending);
}

/* A rigid mesh is one that a single joint moves whole. */
static void write_skinning(const pf_usda *usda, const pf_mesh *mesh)
{
    pf_text *out = usda->out;
    bool rigid = mesh->skin < 0;
    pf_usda_binding binding = rigid ? (pf_usda_binding){0, usda->skeletons[0].binds[mesh->joint]}
                                    : usda->bindings[mesh->skin];
    int width = rigid ? 1 : mesh->influence_count, count = rigid ? 1 : width * mesh->vertex_count;
    char metadata[80];
    snprintf(metadata, sizeof metadata, "] (elementSize = %d; interpolation = \"%s\")\n", width,
             rigid ? "constant" : "vertex");
    pf_text_format(out, INDENT "rel skel:skeleton = </%s/Skeleton%d>\n", usda->root,
                   binding.skeleton);
    pf_text_add(out, INDENT "matrix4d primvars:skel:geomBindTransform = ");
    pf_usda_matrix(out, 0, &binding.geometry);
    pf_text_add(out, "\n" INDENT "int[] primvars:skel:jointIndices = [");
    const int *joints = rigid ? &mesh->joint : usda->character->skins[mesh->skin].joints;
    for (int i = 0; i < count; i++)
        pf_usda_whole(out, i, joints[rigid ? 0 : mesh->influence_joints[i]]);
    pf_text_format(out, "%s" INDENT "float[] primvars:skel:jointWeights = [", metadata);
    for (int i = 0; i < count; i++)
        pf_usda_number(out, i, rigid ? 1 : mesh->influence_weights[i]);
    pf_text_add(out, metadata);
}

static void write_offsets(const char *name, const pf_vec3 *offsets, int count, pf_text *out)
{
    pf_text_format(out, INDENT "    uniform vector3f[] %s = [", name);
    for (int i = 0; i < count; i++)
        pf_usda_vector(out, i, offsets[i]);
    pf_text_add(out, "]\n");
}

static void write_shape(const pf_morph_target *target, pf_text *out)
{
    /* An empty list would mean every vertex. */
    const pf_morph_target still = {1, &(uint32_t){0}, &(pf_vec3){0, 0, 0}, NULL};
    target = target->count ? target : &still;
    pf_text_add(out, INDENT "    uniform int[] pointIndices = [");
    for (int i = 0; i < target->count; i++)
        pf_usda_whole(out, i, (long)target->vertices[i]);
    pf_text_add(out, "]\n");
    write_offsets("offsets", target->offsets, target->count, out);
    if (target->normal_offsets)
        write_offsets("normalOffsets", target->normal_offsets, target->count, out);
}

static void write_blend_shapes(const pf_usda *usda, const pf_mesh *mesh, int index)
{
    pf_text *out = usda->out;
    const char *const *ids =
        usda->weight_ids + usda->character->skeleton.joints[mesh->joint].first_weight;
    pf_text_add(out, INDENT "uniform token[] skel:blendShapes = [");
    for (int target = 0; target < mesh->target_count; target++)
        pf_usda_string(out, target, ids[target]);
    pf_text_add(out, "]\n" INDENT "rel skel:blendShapeTargets = [");
    for (int target = 0; target < mesh->target_count; target++)
        pf_text_format(out, "%s</%s/%s_%d/%s>", target ? ", " : "", usda->root,
                       usda->joint_ids[mesh->joint], index, ids[target]);
    pf_text_add(out, "]\n");
    for (int target = 0; target < mesh->target_count; target++) {
        pf_text_format(out, "\n" INDENT "def BlendShape \"%s\"\n" INDENT "{\n", ids[target]);
        write_shape(&mesh->targets[target], out);
        pf_text_add(out, INDENT "}\n");
    }
}

bool pf_usda_write_mesh(const pf_usda *usda, int index)
{
    const pf_mesh *mesh = pf_mesh_made(&usda->character->meshes[index], usda->scratch);
    if (!mesh)
        return false;
    pf_text *out = usda->out;
    pf_text_format(out,
                   "\n    def %s \"%s_%d\" (prepend apiSchemas = [\"SkelBindingAPI\"%s])\n    {\n",
                   is_curve(mesh) ? "BasisCurves" : "Mesh", usda->joint_ids[mesh->joint], index,
                   mesh->material >= 0 ? ", \"MaterialBindingAPI\"" : "");
    if (is_curve(mesh))
        write_curve(mesh, out);
    else
        write_faces(usda, mesh);
    write_points(mesh, out);
    write_normals(mesh, out);
    write_coordinates(usda, mesh);
    if (mesh->colors || mesh->material >= 0)
        write_colors(usda, mesh);
    if (mesh->material >= 0)
        pf_text_format(out, INDENT "rel material:binding = </%s/Materials/Material%d>\n",
                       usda->root, mesh->material);
    write_skinning(usda, mesh);
    if (mesh->target_count)
        write_blend_shapes(usda, mesh, index);
    pf_text_add(out, "    }\n");
    return true;
}
