#include "author/compile/flatten.h"

#include "author/rig/deform.h"
#include "author/rig/shapes.h"
#include "runtime/kinematics.h"
#include "runtime/math/transform.h"

#include <limits.h>

/* The meshes of one joint, if their vertices know their numbers in the file. */
typedef struct numbering {
    int64_t vertex_count;
    uint32_t point_count;
    bool lacks_numbers, is_placed;
    int first_point;
} numbering;

static bool is_drawn(const pf_scene *scene, const pf_mesh *mesh)
{
    return mesh->topology == PF_TRIANGLES && mesh->index_count > 0 &&
           !pf_scene_mesh_is_hidden(scene, mesh);
}

static bool count_points(const pf_scene *scene, numbering *joints, pf_flat_mesh *flat)
{
    int64_t corners = 0, vertices = 0;
    for (int m = 0; m < scene->character->mesh_count; m++) {
        const pf_mesh *mesh = &scene->character->meshes[m];
        numbering *joint = &joints[mesh->joint];
        if (!is_drawn(scene, mesh))
            continue;
        corners += mesh->index_count;
        vertices += mesh->vertex_count;
        joint->vertex_count += mesh->vertex_count;
        joint->lacks_numbers |= !mesh->source_vertices;
        for (int i = 0; mesh->source_vertices && i < mesh->vertex_count; i++)
            if (mesh->source_vertices[i] >= joint->point_count)
                joint->point_count = mesh->source_vertices[i] + 1;
    }
    flat->triangle_count = (int)(corners / 3);
    return corners <= INT_MAX && vertices <= INT_MAX / 2;
}

static bool number_points(const pf_mesh *mesh, numbering *joint, pf_arena *owner,
                          pf_flat_mesh *flat, const uint32_t **numbered)
{
    /* A file may have a few vertices that nothing uses, but not more than it has in use. */
    bool is_shared = !joint->lacks_numbers && joint->point_count <= 2 * joint->vertex_count;
    if (!is_shared || !joint->is_placed) {
        joint->is_placed = true;
        joint->first_point = flat->point_count;
        flat->point_count += is_shared ? (int)joint->point_count : mesh->vertex_count;
    }
    uint32_t *points = PF_NEW(owner, uint32_t, mesh->vertex_count);
    for (int i = 0; points && i < mesh->vertex_count; i++)
        points[i] =
            (uint32_t)joint->first_point + (is_shared ? mesh->source_vertices[i] : (uint32_t)i);
    *numbered = points;
    return points;
}

static bool place_meshes(const pf_pose *pose, const pf_mat4 *model, float scale, pf_arena *owner,
                         pf_flat_mesh *flat)
{
    const pf_character *character = flat->character;
    uint32_t *index = flat->indices = PF_NEW(owner, uint32_t, 3 * flat->triangle_count);
    flat->positions = PF_NEW(owner, pf_vec3, flat->point_count);
    pf_mat4 upright =
        pf_transform_to_mat4((pf_transform){{0, 0, 0}, character->to_y_up, {1, 1, 1}});
    for (int m = 0; index && flat->positions && m < character->mesh_count; m++) {
        struct pf_flat_part *part = &flat->parts[m];
        if (!part->points)
            continue;
        const pf_mesh *mesh = pf_mesh_made(&character->meshes[m], owner);
        if (!mesh)
            return false;
        part->indices = mesh->indices;
        pf_vec3 *posed = PF_NEW(owner, pf_vec3, mesh->vertex_count);
        part->normals = mesh->normals ? PF_NEW(owner, pf_vec3, mesh->vertex_count) : NULL;
        if (!posed || (mesh->normals && !part->normals))
            return false;
        pf_mesh_deform(character, mesh, pose, model, posed, part->normals);
        for (int i = 0; i < mesh->vertex_count; i++) {
            flat->positions[part->points[i]] =
                pf_vec3_scale(pf_mat4_direction(&upright, posed[i]), scale);
            if (part->normals)
                part->normals[i] = pf_mat4_direction(&upright, part->normals[i]);
        }
        part->is_mirrored = pf_mat4_determinant(&model[mesh->joint]) < 0;
        for (int corner = 0; corner < mesh->index_count; corner++)
            *index++ = part->points[pf_flat_vertex(flat, m, corner)];
    }
    return index && flat->positions;
}

bool pf_scene_flatten(const pf_scene *scene, const pf_pose *pose, float scale, pf_arena *owner,
                      pf_flat_mesh *flat)
{
    const pf_character *character = scene->character;
    *flat = (pf_flat_mesh){character,
                           .parts = PF_NEW(owner, struct pf_flat_part, character->mesh_count)};
    numbering *joints = PF_NEW(owner, numbering, character->skeleton.joint_count);
    pf_mat4 *model = PF_NEW(owner, pf_mat4, character->skeleton.joint_count);
    if (!flat->parts || !joints || !model || !count_points(scene, joints, flat))
        return false;
    for (int m = 0; m < character->mesh_count; m++) {
        const pf_mesh *mesh = &character->meshes[m];
        if (is_drawn(scene, mesh) &&
            !number_points(mesh, &joints[mesh->joint], owner, flat, &flat->parts[m].points))
            return false;
    }
    pf_skeleton_model_matrices(&character->skeleton, pose, model);
    return place_meshes(pose, model, scale, owner, flat);
}

pf_box pf_flat_bounds(const pf_flat_mesh *flat)
{
    pf_box box = pf_box_empty();
    for (int c = 0; c < 3 * flat->triangle_count; c++)
        box = pf_box_include(box, flat->positions[flat->indices[c]]);
    return box;
}
