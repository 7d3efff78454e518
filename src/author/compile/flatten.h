/* A scene's meshes in one pose, as one list of triangles over the vertices that its file has. */
#ifndef PF_AUTHOR_COMPILE_FLATTEN_H
#define PF_AUTHOR_COMPILE_FLATTEN_H

#include "author/document/scene.h"

/* A point is a vertex of the file, which drawing may have split at a seam. Y is up. */
typedef struct pf_flat_mesh {
    const pf_character *character;
    int point_count, triangle_count;
    pf_vec3 *positions;
    uint32_t *indices; /* of points, mesh after mesh; counter-clockwise from the front */
    struct pf_flat_part {
        const uint32_t *points;  /* for each vertex; NULL if the mesh is hidden or has no faces */
        const uint32_t *indices; /* the mesh's own */
        pf_vec3 *normals;        /* for each vertex; or NULL */
        bool is_mirrored;        /* so its triangles' last two corners have changed places */
    } * parts;                   /* for each mesh */
} pf_flat_mesh;

/* False if memory runs out. */
bool pf_scene_flatten(const pf_scene *scene, const pf_pose *pose, float scale, pf_arena *owner,
                      pf_flat_mesh *flat);

/* Round the points that triangles use. */
pf_box pf_flat_bounds(const pf_flat_mesh *flat);

/* The vertex at one of a mesh's corners, in the order of `indices`. */
static inline uint32_t pf_flat_vertex(const pf_flat_mesh *flat, int mesh, int corner)
{
    int turn = flat->parts[mesh].is_mirrored ? (corner % 3 == 1) - (corner % 3 == 2) : 0;
    return flat->parts[mesh].indices[corner + turn];
}

#endif
