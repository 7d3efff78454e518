/* A whole character as a new file: a node for each joint, and on it one mesh with all its
 * materials, its skin and its blend shapes. */
#include "formats/fbx/writer.h"

#include "author/rig/shapes.h"
#include "runtime/kinematics.h"

typedef struct joint_facts {
    const pf_mesh **meshes; /* those that are written */
    int mesh_count;
    bool is_bone, is_morphed, is_keyed; /* the last counts the joints above it too */
} joint_facts;

typedef struct character_writer {
    pf_fbx_writer *writer;
    pf_fbx_out *out;
    const pf_character *character;
    joint_facts *joints;
    pf_mat4 *model;     /* at rest */
    int64_t *materials; /* ids, once written; the last material is the plain one */
} character_writer;

/* The meshes of one joint, with their vertices numbered in a row. */
typedef struct geometry {
    int joint;
    const char *name;
    const pf_mesh *const *meshes;
    int mesh_count;
    size_t vertex_count, corner_count;
    pf_arena *scratch;
    int32_t *indices; /* room for each corner, or each vertex */
    double *numbers;  /* and for four numbers for each */
    int64_t id, model;
} geometry;

static int64_t material_id(character_writer *job, int index)
{
    int64_t *id = &job->materials[index < 0 ? job->character->material_count : index];
    if (!*id)
        *id = pf_fbx_write_material(job->writer, index);
    return *id;
}

/* Geometry */

static double *store_vector(double *numbers, pf_vec3 vector)
{
    for (int i = 0; i < 3; i++)
        *numbers++ = pf_vec3_get(vector, i);
    return numbers;
}

/* A polygon's last corner is given as its complement. */
static void write_corners(pf_fbx_out *out, const geometry *shape, const char *name, bool marks_ends)
{
    int32_t *index = shape->indices, first = 0;
    for (int m = 0; m < shape->mesh_count; first += shape->meshes[m++]->vertex_count)
        for (int i = 0; i < shape->meshes[m]->index_count; i++) {
            int32_t vertex = first + (int32_t)shape->meshes[m]->indices[i];
            *index++ = marks_ends && i % 3 == 2 ? ~vertex : vertex;
        }
    pf_fbx_array(out, name, 'i', shape->indices, shape->corner_count);
}

static void open_element(pf_fbx_out *out, const char *type, const char *name, const char *mapping,
                         const char *reference)
{
    pf_fbx_open(out, type, "I", 0);
    PF_FBX_LEAF(out, "Version", "I", 101);
    PF_FBX_LEAF(out, "Name", "S", name);
    PF_FBX_LEAF(out, "MappingInformationType", "S", mapping);
    PF_FBX_LEAF(out, "ReferenceInformationType", "S", reference);
}

static pf_vec3 corner_normal(const pf_mesh *mesh, int corner)
{
    if (mesh->normals)
        return mesh->normals[mesh->indices[corner]];
    const uint32_t *face = mesh->indices + corner - corner % 3;
    pf_vec3 a = mesh->positions[face[0]], b = mesh->positions[face[1]],
            c = mesh->positions[face[2]];
    return pf_vec3_normalize(pf_vec3_cross(pf_vec3_sub(b, a), pf_vec3_sub(c, a)));
}

static void write_normals(pf_fbx_out *out, const geometry *shape)
{
    double *number = shape->numbers;
    for (int m = 0; m < shape->mesh_count; m++)
        for (int i = 0; i < shape->meshes[m]->index_count; i++)
            number = store_vector(number, corner_normal(shape->meshes[m], i));
    open_element(out, "LayerElementNormal", "", "ByPolygonVertex", "Direct");
    pf_fbx_array(out, "Normals", 'd', shape->numbers, 3 * shape->corner_count);
    pf_fbx_close(out);
}

/* Colours, or else UVs, whose V runs up from the bottom. False if no mesh has any. */
static bool write_attribute(const character_writer *job, const geometry *shape, bool are_colors)
{
    static const pf_map none;
    pf_fbx_out *out = job->out;
    double *number = shape->numbers;
    int width = are_colors ? 4 : 2;
    bool any = false;
    for (int m = 0; m < shape->mesh_count; m++) {
        const pf_mesh *mesh = shape->meshes[m];
        const pf_map *map = mesh->material < 0
                                ? &none
                                : pf_material_first_map(&job->character->materials[mesh->material]);
        const float *values = are_colors ? mesh->colors : pf_mesh_uvs(mesh, map);
        any |= values != NULL;
        for (size_t i = 0; i < (size_t)mesh->vertex_count; i++) {
            float uv[2] = {1, 0};
            if (values && !are_colors)
                pf_map_place(map, values + 2 * i, uv);
            for (size_t k = 0; k < (size_t)width; k++)
                *number++ = !are_colors ? (k ? 1 - (double)uv[1] : uv[0])
                            : values    ? values[4 * i + k]
                                        : 1;
        }
    }
    if (!any)
        return false;
    open_element(out, are_colors ? "LayerElementColor" : "LayerElementUV",
                 are_colors ? "colorSet1" : "map1", "ByPolygonVertex", "IndexToDirect");
    pf_fbx_array(out, are_colors ? "Colors" : "UV", 'd', shape->numbers,
                 (size_t)(number - shape->numbers));
    write_corners(out, shape, are_colors ? "ColorIndex" : "UVIndex", false);
    pf_fbx_close(out);
    return true;
}

/* A polygon names its material by the order in which they are connected to the model. */
static void assign_materials(character_writer *job, const geometry *shape)
{
    int *slots = PF_NEW(shape->scratch, int, job->character->material_count + 1), count = 0;
    int32_t *index = shape->indices;
    for (int m = 0; pf_fbx_have(job->writer, slots) && m < shape->mesh_count; m++) {
        const pf_mesh *mesh = shape->meshes[m];
        int *slot = &slots[mesh->material + 1];
        if (!*slot) {
            *slot = ++count;
            pf_fbx_connect(job->writer, material_id(job, mesh->material), shape->model, NULL);
        }
        for (int i = 0; i < mesh->index_count / 3; i++)
            *index++ = *slot - 1;
    }
}

static void write_geometry(character_writer *job, geometry *shape)
{
    static const char *const elements[] = {"LayerElementMaterial", "LayerElementNormal",
                                           "LayerElementUV", "LayerElementColor"};
    pf_fbx_out *out = job->out;
    assign_materials(job, shape);
    shape->id = pf_fbx_open_object(job->writer, PF_FBX_GEOMETRY, shape->name, "Geometry", "Mesh");
    pf_fbx_connect(job->writer, shape->id, shape->model, NULL);
    PF_FBX_LEAF(out, "GeometryVersion", "I", 124);
    open_element(out, elements[0], "", "ByPolygon", "IndexToDirect");
    pf_fbx_array(out, "Materials", 'i', shape->indices, shape->corner_count / 3);
    pf_fbx_close(out);
    double *number = shape->numbers;
    for (int m = 0; m < shape->mesh_count; m++)
        for (int i = 0; i < shape->meshes[m]->vertex_count; i++)
            number = store_vector(number, shape->meshes[m]->positions[i]);
    pf_fbx_array(out, "Vertices", 'd', shape->numbers, 3 * shape->vertex_count);
    write_corners(out, shape, "PolygonVertexIndex", true);
    write_normals(out, shape);
    bool has[] = {true, true, write_attribute(job, shape, false), false};
    has[3] = write_attribute(job, shape, true);
    pf_fbx_open(out, "Layer", "I", 0);
    PF_FBX_LEAF(out, "Version", "I", 100);
    for (int i = 0; i < PF_COUNT(elements); i++) {
        if (!has[i])
            continue;
        pf_fbx_open(out, "LayerElement", "");
        PF_FBX_LEAF(out, "Type", "S", elements[i]);
        PF_FBX_LEAF(out, "TypedIndex", "I", 0);
        pf_fbx_close(out);
    }
    pf_fbx_close(out);
    pf_fbx_close(out);
}

/* Blend shapes */

static int64_t write_shape(character_writer *job, const geometry *shape, int target,
                           const char *name)
{
    size_t count = 0;
    double *offsets = shape->numbers, *normals = offsets + 3 * shape->vertex_count;
    for (int m = 0, first = 0; m < shape->mesh_count; first += shape->meshes[m++]->vertex_count) {
        const pf_mesh *mesh = shape->meshes[m];
        const pf_morph_target *own = target < mesh->target_count ? &mesh->targets[target] : NULL;
        for (int i = 0; own && i < own->count; i++) {
            store_vector(offsets + 3 * count, own->offsets[i]);
            store_vector(normals + 3 * count,
                         own->normal_offsets ? own->normal_offsets[i] : (pf_vec3){0});
            shape->indices[count++] = first + (int)own->vertices[i];
        }
    }
    /* Readers refuse a shape without vertices. */
    if (count == 0 && shape->vertex_count > 0) {
        store_vector(offsets, (pf_vec3){0});
        store_vector(normals, (pf_vec3){0});
        shape->indices[count++] = 0;
    }
    int64_t id = pf_fbx_open_object(job->writer, PF_FBX_GEOMETRY, name, "Geometry", "Shape");
    PF_FBX_LEAF(job->out, "Version", "I", 100);
    pf_fbx_array(job->out, "Indexes", 'i', shape->indices, count);
    pf_fbx_array(job->out, "Vertices", 'd', offsets, 3 * count);
    pf_fbx_array(job->out, "Normals", 'd', normals, 3 * count);
    pf_fbx_close(job->out);
    return id;
}

static void write_morphs(character_writer *job, const geometry *shape)
{
    pf_fbx_writer *writer = job->writer;
    const pf_fbx_joint *node = &writer->nodes[shape->joint];
    const pf_joint *joint = &job->character->skeleton.joints[shape->joint];
    const char *name = pf_arena_join(shape->scratch, joint->name, PF_FBX_MORPHS_SUFFIX);
    if (!node->morph_count || !pf_fbx_have(writer, name))
        return;
    int64_t deformer = pf_fbx_open_object(writer, PF_FBX_DEFORMER, name, "Deformer", "BlendShape");
    PF_FBX_LEAF(job->out, "Version", "I", 100);
    pf_fbx_close(job->out);
    pf_fbx_connect(writer, deformer, shape->id, NULL);
    for (const pf_fbx_morph *morph = node->morphs;
         morph && morph < node->morphs + node->morph_count; morph++) {
        if (!morph->shape_count)
            continue;
        pf_fbx_morph_name spare;
        int64_t channel = *pf_fbx_channel_id(writer, shape->joint, morph) = pf_fbx_open_object(
            writer, PF_FBX_DEFORMER,
            pf_fbx_target_name(joint, morph->first_weight + morph->shape_count - 1, &spare),
            "SubDeformer", "BlendShapeChannel");
        PF_FBX_LEAF(job->out, "Version", "I", 100);
        pf_fbx_open(job->out, "Properties70", "");
        PF_FBX_PROPERTY(job->out, "DeformPercent", "Number", "", "A", "D", morph->percent);
        pf_fbx_close(job->out);
        PF_FBX_LEAF(job->out, "DeformPercent", "D", morph->percent);
        pf_fbx_array(job->out, "FullWeights", 'd', morph->full_percents,
                     (size_t)morph->shape_count);
        pf_fbx_close(job->out);
        pf_fbx_connect(writer, channel, deformer, NULL);
        for (int i = morph->first_weight; i < morph->first_weight + morph->shape_count; i++)
            pf_fbx_connect(writer, write_shape(job, shape, i, pf_fbx_target_name(joint, i, &spare)),
                           channel, NULL);
    }
}

/* Skins */

static void write_matrix(pf_fbx_out *out, const char *name, pf_mat4 matrix)
{
    double numbers[16];
    for (int i = 0; i < 16; i++)
        numbers[i] = matrix.m[i];
    pf_fbx_array(out, name, 'd', numbers, 16);
}

/* Where a bone was when the mesh, at `place`, was bound to it. */
static pf_mat4 bound_at(const pf_skin *skin, int bone, const pf_mat4 *place)
{
    pf_mat4 bind = pf_mat4_inverse(&skin->inverse_binds[bone]);
    return pf_mat4_mul(place, &bind);
}

static void write_bind_pose(character_writer *job, const geometry *shape, const pf_skin *skin,
                            const pf_mat4 *place)
{
    pf_fbx_out *out = job->out;
    pf_fbx_open_object(job->writer, PF_FBX_POSE, shape->name, "Pose", "BindPose");
    PF_FBX_LEAF(out, "Type", "S", "BindPose");
    PF_FBX_LEAF(out, "Version", "I", 100);
    PF_FBX_LEAF(out, "NbPoseNodes", "I", skin->joint_count + 1);
    for (int i = -1; i < skin->joint_count; i++) {
        pf_fbx_open(out, "PoseNode", "");
        PF_FBX_LEAF(out, "Node", "L", i < 0 ? shape->model : job->writer->ids[skin->joints[i]]);
        write_matrix(out, "Matrix", i < 0 ? *place : bound_at(skin, i, place));
        pf_fbx_close(out);
    }
    pf_fbx_close(out);
}

typedef struct cluster {
    size_t count;
    int32_t *vertices; /* NULL while they are only counted */
    double *weights;
} cluster;

static void deal_influences(const geometry *shape, cluster *clusters)
{
    for (int m = 0, first = 0; m < shape->mesh_count; first += shape->meshes[m++]->vertex_count) {
        const pf_mesh *mesh = shape->meshes[m];
        size_t each = (size_t)mesh->influence_count;
        for (size_t i = 0; mesh->skin >= 0 && i < each * (size_t)mesh->vertex_count; i++) {
            if (mesh->influence_weights[i] == 0)
                continue;
            cluster *to = &clusters[mesh->influence_joints[i]];
            int32_t vertex = first + (int32_t)(i / each);
            if (!to->vertices || !to->count || to->vertices[to->count - 1] != vertex)
                to->count++;
            if (to->vertices) {
                to->vertices[to->count - 1] = vertex;
                to->weights[to->count - 1] += mesh->influence_weights[i];
            }
        }
    }
}

static void write_skin(character_writer *job, const geometry *shape, const pf_skin *skin,
                       const pf_mat4 *place)
{
    pf_fbx_writer *writer = job->writer;
    cluster *clusters = PF_NEW(shape->scratch, cluster, skin->joint_count);
    if (!pf_fbx_have(writer, clusters))
        return;
    deal_influences(shape, clusters);
    for (cluster *each = clusters; each < clusters + skin->joint_count; each++) {
        *each = (cluster){0, PF_NEW(shape->scratch, int32_t, each->count),
                          PF_NEW(shape->scratch, double, each->count)};
        if (!pf_fbx_have(writer, each->vertices && each->weights))
            return;
    }
    deal_influences(shape, clusters);
    int64_t deformer = pf_fbx_open_object(writer, PF_FBX_DEFORMER, shape->name, "Deformer", "Skin");
    PF_FBX_LEAF(job->out, "Version", "I", 101);
    PF_FBX_LEAF(job->out, "Link_DeformAcuracy", "D", 50.0);
    pf_fbx_close(job->out);
    pf_fbx_connect(writer, deformer, shape->id, NULL);
    for (int i = 0; i < skin->joint_count; i++) {
        int bone = skin->joints[i];
        int64_t id =
            pf_fbx_open_object(writer, PF_FBX_DEFORMER, job->character->skeleton.joints[bone].name,
                               "SubDeformer", "Cluster");
        PF_FBX_LEAF(job->out, "Version", "I", 100);
        PF_FBX_LEAF(job->out, "UserData", "SS", "", "");
        if (clusters[i].count) {
            pf_fbx_array(job->out, "Indexes", 'i', clusters[i].vertices, clusters[i].count);
            pf_fbx_array(job->out, "Weights", 'd', clusters[i].weights, clusters[i].count);
        }
        write_matrix(job->out, "Transform", skin->inverse_binds[i]);
        write_matrix(job->out, "TransformLink", bound_at(skin, i, place));
        pf_fbx_close(job->out);
        pf_fbx_connect(writer, id, deformer, NULL);
        pf_fbx_connect(writer, writer->ids[bone], id, NULL);
    }
    write_bind_pose(job, shape, skin, place);
}

/* Nodes */

static int order_code(const int order[3])
{
    static const int codes[3][3] = {{0, 0, 1}, {3, 0, 2}, {4, 5, 0}};
    return codes[order[0]][order[1]];
}

/* The geometric parts are left out, since a character's vertices include them. */
static int64_t write_model(character_writer *job, const char *name, const char *kind,
                           const pf_fbx_transform *node, int64_t parent)
{
    pf_fbx_out *out = job->out;
    int64_t id = pf_fbx_open_object(job->writer, PF_FBX_MODEL, name, "Model", kind);
    PF_FBX_LEAF(out, "Version", "I", 232);
    pf_fbx_open(out, "Properties70", "");
    PF_FBX_PROPERTY(out, "RotationActive", "bool", "", "", "I", node->is_oriented);
    PF_FBX_PROPERTY(out, "RotationOrder", "enum", "", "", "I", order_code(node->order));
    PF_FBX_PROPERTY(out, "InheritType", "enum", "", "", "I", (int)node->inheritance);
    PF_FBX_PROPERTY(out, "DefaultAttributeIndex", "int", "Integer", "", "I", 0);
    for (pf_fbx_part part = 0; part < PF_FBX_GEOMETRIC_TRANSLATION; part++) {
        const char *property = pf_fbx_part_names[part];
        const double *value = node->parts[part];
        bool is_unused = part <= PF_FBX_POST_ROTATION && !node->is_oriented;
        if (part <= PF_FBX_SCALING)
            PF_FBX_PROPERTY(out, property, property, "", "A", "V", value);
        else if (!is_unused && (value[0] != 0 || value[1] != 0 || value[2] != 0))
            PF_FBX_PROPERTY(out, property, "Vector3D", "Vector", "", "V", value);
    }
    pf_fbx_close(out);
    PF_FBX_LEAF(out, "Shading", "C", 'T');
    PF_FBX_LEAF(out, "Culling", "S", "CullingOff");
    pf_fbx_close(out);
    pf_fbx_connect(job->writer, id, parent, NULL);
    if (strcmp(kind, "Mesh") != 0) {
        int64_t attribute =
            pf_fbx_open_object(job->writer, PF_FBX_ATTRIBUTE, name, "NodeAttribute", kind);
        PF_FBX_LEAF(out, "TypeFlags", "S", strcmp(kind, "Null") == 0 ? "Null" : "Skeleton");
        pf_fbx_close(out);
        pf_fbx_connect(job->writer, attribute, id, NULL);
    }
    return id;
}

static const pf_skin *skin_of(const character_writer *job, const joint_facts *facts)
{
    int skin = facts->mesh_count ? facts->meshes[0]->skin : -1;
    return skin < 0 ? NULL : &job->character->skins[skin];
}

/* A node is a bone or a mesh, but not both. And Maya moves a skinned mesh twice if its node moves,
 * so that gets a node of its own, at the top. */
static bool holds_its_mesh(const character_writer *job, const joint_facts *facts)
{
    return facts->mesh_count && !facts->is_bone && !(skin_of(job, facts) && facts->is_keyed);
}

static void write_nodes(character_writer *job)
{
    const pf_skeleton *skeleton = &job->character->skeleton;
    int64_t *ids = job->writer->ids;
    for (int i = 0; i < skeleton->joint_count; i++) {
        const joint_facts *facts = &job->joints[i];
        int parent = skeleton->joints[i].parent;
        ids[i] = parent < 0 ? 0 : ids[parent];
        if (job->writer->nodes[i].object >= 0)
            ids[i] = write_model(job, skeleton->joints[i].name,
                                 facts->is_bone               ? "LimbNode"
                                 : holds_its_mesh(job, facts) ? "Mesh"
                                                              : "Null",
                                 &job->writer->nodes[i].node, ids[i]);
    }
}

static void write_mesh(character_writer *job, geometry *shape)
{
    const joint_facts *facts = &job->joints[shape->joint];
    const pf_skin *skin = skin_of(job, facts);
    for (int m = 0; m < shape->mesh_count; m++) {
        shape->vertex_count += (size_t)shape->meshes[m]->vertex_count;
        shape->corner_count += (size_t)shape->meshes[m]->index_count;
    }
    shape->indices = PF_NEW(shape->scratch, int32_t, shape->vertex_count + shape->corner_count);
    shape->numbers =
        PF_NEW(shape->scratch, double, 6 * shape->vertex_count + 3 * shape->corner_count);
    if (!holds_its_mesh(job, facts))
        shape->name = pf_arena_join(shape->scratch, shape->name, "_mesh");
    if (!pf_fbx_have(job->writer, shape->indices && shape->numbers && shape->name))
        return;
    pf_mat4 place = job->model[shape->joint];
    if (!holds_its_mesh(job, facts)) {
        pf_transform own = skin ? pf_mat4_to_transform(&place) : PF_TRANSFORM_IDENTITY;
        pf_fbx_transform node;
        pf_fbx_plain_transform(own, &node);
        place = pf_transform_to_mat4(own);
        shape->model = write_model(job, shape->name, "Mesh", &node, skin ? 0 : shape->model);
    }
    write_geometry(job, shape);
    write_morphs(job, shape);
    if (skin)
        write_skin(job, shape, skin, &place);
}

static void write_meshes(character_writer *job)
{
    const pf_skeleton *skeleton = &job->character->skeleton;
    for (int i = 0; i < skeleton->joint_count; i++) {
        const joint_facts *facts = &job->joints[i];
        if (!facts->mesh_count || !pf_export_goes_on(job->writer->job, &job->out->text, 0))
            continue;
        geometry shape = {i,
                          skeleton->joints[i].name,
                          facts->meshes,
                          facts->mesh_count,
                          .scratch = pf_arena_create(),
                          .model = job->writer->ids[i]};
        if (pf_fbx_have(job->writer, shape.scratch))
            write_mesh(job, &shape);
        pf_shared_release(shape.scratch);
    }
}

/* Keys on a blend shape need their mesh, even in a file of animation alone. */
static void choose_meshes(character_writer *job)
{
    const pf_export *export = job->writer->job;
    bool has_lines = false;
    for (int i = 0; i < job->character->mesh_count; i++) {
        const pf_mesh *mesh = &job->character->meshes[i];
        joint_facts *facts = &job->joints[mesh->joint];
        has_lines |= mesh->topology != PF_TRIANGLES;
        if (mesh->topology != PF_TRIANGLES || !mesh->index_count ||
            pf_scene_mesh_is_hidden(export->scene, mesh) ||
            (export->options->animation_only && !facts->is_morphed))
            continue;
        const pf_mesh **grown = pf_arena_grow(job->writer->scratch, facts->meshes,
                                              facts->mesh_count, sizeof(const pf_mesh *));
        mesh = pf_mesh_made(mesh, job->writer->scratch);
        if (!pf_fbx_have(job->writer, grown && mesh))
            return;
        facts->meshes = grown;
        grown[facts->mesh_count++] = mesh;
    }
    if (has_lines)
        pf_warn(&export->reporter,
                "polylines are left out of FBX; write .glb or .usda to keep them");
}

/* Bones are the joints of skins, and those below that are empty or keyed, since Blender drops the
 * keys of a mesh that hangs from a bone. Without meshes, all are. */
static void find_facts(character_writer *job)
{
    const pf_character *character = job->character;
    const pf_fbx_writer *writer = job->writer;
    for (const pf_fbx_keying *take = writer->takes;
         take && take < writer->takes + writer->take_count; take++)
        for (const pf_fbx_keyed *keyed = take->items; keyed && keyed < take->items + take->count;
             keyed++) {
            job->joints[keyed->joint].is_morphed |= keyed->morph != NULL;
            job->joints[keyed->joint].is_keyed |= !keyed->morph;
        }
    for (const pf_skin *skin = character->skins;
         skin && skin < character->skins + character->skin_count; skin++)
        for (int i = 0; i < skin->joint_count; i++)
            job->joints[skin->joints[i]].is_bone = true;
    choose_meshes(job);
    for (int i = 0; i < character->skeleton.joint_count; i++) {
        joint_facts *facts = &job->joints[i];
        int parent = character->skeleton.joints[i].parent;
        bool is_under_bone = parent >= 0 && job->joints[parent].is_bone;
        facts->is_bone |=
            !character->mesh_count || (is_under_bone && (!facts->mesh_count || facts->is_keyed));
        facts->is_keyed |= parent >= 0 && job->joints[parent].is_keyed;
    }
}

/* The file */

/* The id and the time go with the footer's code, and are the same in every file. */
static void write_header(pf_fbx_out *out)
{
    static const char id[] = "\x28\xb3\x2a\xeb\xb6\x24\xcc\xc2\xbf\xc8\xb0\x2a\xa9\x2b\xfc\xf1";
    static const char *const stamp[] = {"Version", "Year",   "Month",  "Day",
                                        "Hour",    "Minute", "Second", "Millisecond"};
    static const int epoch[] = {1000, 1970, 1, 1, 10, 0, 0, 0};
    pf_fbx_open(out, "FBXHeaderExtension", "");
    PF_FBX_LEAF(out, "FBXHeaderVersion", "I", 1003);
    PF_FBX_LEAF(out, "FBXVersion", "I", out->file->version);
    PF_FBX_LEAF(out, "EncryptionType", "I", 0);
    pf_fbx_open(out, "CreationTimeStamp", "");
    for (int i = 0; i < PF_COUNT(stamp); i++)
        PF_FBX_LEAF(out, stamp[i], "I", epoch[i]);
    pf_fbx_close(out);
    PF_FBX_LEAF(out, "Creator", "S", "Posefield");
    pf_fbx_close(out);
    PF_FBX_LEAF(out, "FileId", "R", pf_span_of(id));
    PF_FBX_LEAF(out, "CreationTime", "S", "1970-01-01 10:00:00:000");
    PF_FBX_LEAF(out, "Creator", "S", "Posefield");
}

/* The vertices stay in their own space, and the file says which of its axes is which. */
static void write_settings(pf_fbx_writer *writer)
{
    enum {
        CUSTOM_RATE = 14
    };
    static const char *const names[3][2] = {
        {"CoordAxis", "CoordAxisSign"}, {"UpAxis", "UpAxisSign"}, {"FrontAxis", "FrontAxisSign"}};
    static const double rates[CUSTOM_RATE] = {0, 120, 100, 60, 50, 48, 30, 0, 0, 0, 25, 24, 1000};
    pf_fbx_out *out = &writer->out;
    pf_fbx_open(out, "GlobalSettings", "");
    PF_FBX_LEAF(out, "Version", "I", 1000);
    pf_fbx_open(out, "Properties70", "");
    for (int i = 0; i < 3; i++) {
        pf_vec3 way =
            pf_quat_rotate(pf_quat_inverse(writer->character->to_y_up), pf_vec3_axis(i, 1));
        int axis = fabsf(way.x) > 0.7f ? 0 : fabsf(way.y) > 0.7f ? 1 : 2;
        PF_FBX_PROPERTY(out, names[i][0], "int", "Integer", "", "I", axis);
        PF_FBX_PROPERTY(out, names[i][1], "int", "Integer", "", "I",
                        pf_vec3_get(way, axis) < 0 ? -1 : 1);
    }
    double centimetres = 100 * pf_fbx_unit_of(writer->job->scene);
    PF_FBX_PROPERTY(out, "UnitScaleFactor", "double", "Number", "", "D", centimetres);
    PF_FBX_PROPERTY(out, "OriginalUnitScaleFactor", "double", "Number", "", "D", centimetres);
    int mode = 0;
    while (mode < CUSTOM_RATE && rates[mode] != writer->job->fps)
        mode++;
    double end = writer->take_count ? writer->takes[0].clip->clip->end : 0;
    PF_FBX_PROPERTY(out, "TimeMode", "enum", "", "", "I", mode);
    PF_FBX_PROPERTY(out, "CustomFrameRate", "double", "Number", "", "D", writer->job->fps);
    PF_FBX_PROPERTY(out, "TimeSpanStart", "KTime", "Time", "", "L", (int64_t)0);
    PF_FBX_PROPERTY(out, "TimeSpanStop", "KTime", "Time", "", "L",
                    (int64_t)llround(end * writer->source.ticks));
    pf_fbx_close(out);
    pf_fbx_close(out);
}

static void write_document(pf_fbx_writer *writer)
{
    pf_fbx_out *out = &writer->out;
    pf_fbx_open(out, "Documents", "");
    PF_FBX_LEAF(out, "Count", "I", 1);
    pf_fbx_open(out, "Document", "LSS", ++writer->last_id, "", "Scene");
    pf_fbx_open(out, "Properties70", "");
    PF_FBX_PROPERTY(out, "ActiveAnimStackName", "KString", "", "", "S",
                    writer->current ? writer->current : "");
    pf_fbx_close(out);
    PF_FBX_LEAF(out, "RootNode", "L", (int64_t)0);
    pf_fbx_close(out);
    pf_fbx_close(out);
    PF_FBX_LEAF(out, "References", "");
}

/* The definitions count the objects that follow them, so they are amended afterwards. */
static void write_objects(character_writer *job)
{
    pf_fbx_out *out = job->out;
    size_t count_ends[PF_FBX_CLASS_COUNT];
    pf_fbx_open(out, "Definitions", "");
    PF_FBX_LEAF(out, "Version", "I", 100);
    PF_FBX_LEAF(out, "Count", "I", 0);
    size_t total_end = out->text.size;
    for (int i = 0; i < PF_FBX_CLASS_COUNT; i++) {
        pf_fbx_open(out, "ObjectType", "S", pf_fbx_class_names[i]);
        PF_FBX_LEAF(out, "Count", "I", 0);
        count_ends[i] = out->text.size;
        pf_fbx_close(out);
    }
    pf_fbx_close(out);
    pf_fbx_open(out, "Objects", "");
    write_nodes(job);
    write_meshes(job);
    pf_fbx_write_stacks(job->writer);
    pf_fbx_close(out);
    int total = 0;
    for (int i = 0; i < PF_FBX_CLASS_COUNT; i++) {
        pf_fbx_amend(out, count_ends[i], job->writer->counts[i]);
        total += job->writer->counts[i];
    }
    pf_fbx_amend(out, total_end, total);
}

void pf_fbx_write_character(pf_fbx_writer *writer)
{
    const pf_character *character = writer->character;
    const pf_skeleton *skeleton = &character->skeleton;
    pf_fbx_out *out = &writer->out;
    character_writer job = {writer,
                            out,
                            character,
                            PF_NEW(writer->scratch, joint_facts, skeleton->joint_count),
                            PF_NEW(writer->scratch, pf_mat4, skeleton->joint_count),
                            PF_NEW(writer->scratch, int64_t, character->material_count + 1)};
    if (!pf_fbx_have(writer, job.joints && job.model && job.materials))
        return;
    pf_skeleton_model_matrices(skeleton, skeleton->rest, job.model);
    find_facts(&job);
    write_header(out);
    write_settings(writer);
    write_document(writer);
    write_objects(&job);
    pf_fbx_open(out, "Connections", "");
    pf_fbx_write_connections(writer);
    pf_fbx_close(out);
    pf_fbx_open(out, "Takes", "");
    PF_FBX_LEAF(out, "Current", "S", writer->current ? writer->current : "");
    pf_fbx_list_takes(writer);
    pf_fbx_close(out);
}
