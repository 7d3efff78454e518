/* Meshes for the primitive shapes of an inline character. One is 30 KB, from a line of a file, so a
 * character holds only their counts, and whatever draws or writes them makes the rest. */
#ifndef PF_AUTHOR_RIG_SHAPES_H
#define PF_AUTHOR_RIG_SHAPES_H

#include "author/rig/character.h"
#include "base/arena.h"

enum {
    PF_SHAPE_STEPS = 10, /* in a quarter turn, at full detail */
    PF_SHAPE_RINGS = 2 * PF_SHAPE_STEPS + 2,
    PF_SHAPE_VERTICES = 4 * PF_SHAPE_STEPS * PF_SHAPE_RINGS /* at most */
};

/* Sets the mesh's shape, and its counts at full detail. */
void pf_shape_count(const pf_shape *shape, pf_mesh *mesh);

/* Fills the mesh's vertices and indices, in `owner`, with at most PF_SHAPE_STEPS.
 * Triangles wind counter-clockwise from outside. False if memory runs out. */
bool pf_shape_mesh(const pf_shape *shape, int steps, pf_arena *owner, pf_mesh *mesh);

/* Any mesh with its arrays: itself, or for a shape a copy in `owner`. NULL if memory runs out. */
const pf_mesh *pf_mesh_made(const pf_mesh *mesh, pf_arena *owner);

/* Any mesh's positions: its own, or a shape's, which are written to `room`. */
const pf_vec3 *pf_mesh_positions(const pf_mesh *mesh, pf_vec3 *room);

/* The box round its vertices at full detail, on a joint with this matrix. */
pf_box pf_shape_bounds(const pf_shape *shape, const pf_mat4 *model);

pf_material pf_shape_material(const pf_shape *shape);

#endif
