/* A character: a skeleton and what is drawn on it. */
#ifndef PF_AUTHOR_RIG_CHARACTER_H
#define PF_AUTHOR_RIG_CHARACTER_H

#include "author/rig/material.h"
#include "author/rig/skeleton.h"
#include "base/arena.h"
#include "runtime/math/vec3.h"

#include <stdint.h>

typedef enum pf_topology {
    PF_TRIANGLES,
    PF_POLYLINE_CLOSED, /* a polyline runs through its vertices in order, and has no indices */
    PF_POLYLINE_OPEN,
    PF_POLYLINE_FILLED
} pf_topology;

/* What a morph weight of 1 adds to the vertices that it changes at all. See morph.h. */
typedef struct pf_morph_target {
    int count;
    const uint32_t *vertices; /* ascending, each once */
    const pf_vec3 *offsets;
    const pf_vec3 *normal_offsets; /* or NULL */
} pf_morph_target;

/* Vertices with one material. They are morphed, then skinned or else carried by `joint`. */
typedef struct pf_mesh {
    int joint;    /* gives the mesh its name and its morph weights */
    int skin;     /* or -1 */
    int material; /* or -1 */
    pf_topology topology;
    int vertex_count, index_count;
    const pf_vec3 *positions;
    const pf_vec3 *normals;  /* NULL for flat shading */
    const float *uvs;        /* 2 a vertex, from the image's top left; or NULL */
    const float *second_uvs; /* likewise, for the maps that ask for them */
    const float *colors;     /* linear RGBA, 4 a vertex; or NULL */
    const uint32_t *indices;
    /* For each vertex, its number in the file among those of this joint's meshes; NULL if the file
     * has them as they are here. */
    const uint32_t *source_vertices;
    int influence_count;              /* for each vertex; a multiple of 4 */
    const uint16_t *influence_joints; /* indices into the skin */
    const float *influence_weights;   /* each vertex's sum to 1 */
    /* For each vertex, from 0 for a linear blend of its joints to 1 for one of their dual
     * quaternions; NULL for 0 throughout. */
    const float *dual_shares;
    int target_count;
    const pf_morph_target *targets;
    const struct pf_joint_boxes *boxes; /* derived, for a heavy character's triangles; or NULL */
    /* If set, the mesh has its counts but no arrays until something makes them (shapes.h). */
    const struct pf_shape *shape;
} pf_mesh;

/* Each fills the box from -0.5 to 0.5 before its transform, and stands along Y. */
typedef enum pf_shape_kind {
    PF_SHAPE_SPHERE,
    PF_SHAPE_BOX,
    PF_SHAPE_CONE,
    PF_SHAPE_CYLINDER,
    PF_SHAPE_CAPSULE, /* its ends stay round however long it is */
    PF_SHAPE_DOME,
    PF_SHAPE_KIND_COUNT
} pf_shape_kind;

/* A coloured primitive on a joint of an inline character. */
typedef struct pf_shape {
    pf_shape_kind kind;
    int joint;
    pf_transform place; /* its scale is the shape's size */
    uint32_t color;     /* sRGB, 0xRRGGBB */
    float roughness, metallic;
    float glow; /* the light that it gives off, as a multiple of its colour */
} pf_shape;

typedef struct pf_human_bone {
    const char *name; /* as in VRM 1.0, such as "leftUpperArm" */
    int joint;
} pf_human_bone;

typedef struct pf_morph_bind {
    int joint, target;
    float weight; /* above 0: the target's, when the expression is at 1 */
} pf_morph_bind;

/* See expressions.h. */
typedef struct pf_expression {
    const char *name;
    int bind_count;
    pf_morph_bind *binds;
    bool is_binary;
    int driver; /* in a .vrma file, the joint whose X translation is its value; or -1 */
} pf_expression;

/* The `to_y_up` of a file that faces -Z, and of one with Z up. */
#define PF_HALF_TURN ((pf_quat){0, 1, 0, 0})
#define PF_FROM_Z_UP ((pf_quat){-0.70710678f, 0, 0, 0.70710678f})

/* A shared object (base/arena.h), whose parts are allocated from it. */
typedef struct pf_character {
    pf_arena *arena;
    pf_skeleton skeleton;
    int mesh_count, skin_count, material_count, image_count, shape_count;
    pf_mesh *meshes;
    pf_skin *skins;
    pf_material *materials;
    pf_image *images;
    pf_shape *shapes; /* pf_character_finish makes them the character's meshes and materials */
    double unit;      /* metres in one unit; 0 if the file does not say */
    pf_quat to_y_up;  /* turns the file's space upright, and to face +Z if it says how it faces */
    bool lacks_up;    /* the file does not say which way is up, so the scene may */
    int humanoid_count, expression_count;
    const pf_human_bone *humanoid; /* the file's own map */
    pf_expression *expressions;
    const struct pf_gltf_source *gltf; /* the file it came from, if that was glTF */
    const struct pf_fbx_source *fbx;   /* or if it was FBX */

    /* Derived by pf_character_finish. */
    pf_box rest_bounds; /* of joints and vertices */
    float size;         /* the longest side of those bounds, or 1 if that is zero */
    const float *reach; /* for each joint, the distance at rest to its farthest vertex; 0 if none */
} pf_character;

/* The mesh's coordinates for a map, before pf_map_place; or NULL. */
static inline const float *pf_mesh_uvs(const pf_mesh *mesh, const pf_map *map)
{
    return map->uses_second_uvs ? mesh->second_uvs : mesh->uvs;
}

/* The pose's weight for each of the mesh's targets; NULL if it has none. */
static inline const float *pf_mesh_weights(const pf_character *character, const pf_mesh *mesh,
                                           const pf_pose *pose)
{
    return mesh->target_count > 0
               ? pose->weights + character->skeleton.joints[mesh->joint].first_weight
               : NULL;
}

/* An empty character to fill in, or NULL. Release it with pf_shared_release. */
pf_character *pf_character_create(void);

/* Finishes the skeleton and derives the rest. The meshes' indices must all be in range. */
pf_status pf_character_finish(pf_character *character, pf_error *error);

#endif
