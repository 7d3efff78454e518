/* The error of key reduction: how far two poses put any point of a character apart.
 *
 * A vertex is at the sum of w M p over its influences, where M is a joint's matrix, p is the vertex
 * in that joint's space, and the weights w sum to 1. So it is off by no more than the largest
 * |(M' - M) p|. That is convex in p, and so largest at a corner of any box round the joint's
 * vertices: eight corners answer for them all. The box covers every place that morphing takes them
 * to, and an error in the morph weights adds at most its size times the target's longest offset.
 * "Shell" is the word of Frechette's Animation Compression Library, which uses three points. */
#ifndef PF_AUTHOR_REDUCE_SHELL_H
#define PF_AUTHOR_REDUCE_SHELL_H

#include "author/rig/character.h"

enum {
    PF_SHELL_POINTS = 9
};

/* In the joint's space: its origin, then its box's corners. A joint without vertices has a point
 * along each axis instead, so that its turning still counts. */
typedef struct pf_joint_shell {
    int count;
    pf_vec3 points[PF_SHELL_POINTS];
} pf_joint_shell;

/* `joint` moves vertices that the weights of `owner` morph. */
typedef struct pf_morph_binding {
    int joint, owner;
    float stretch; /* from the mesh's space to the joint's */
} pf_morph_binding;

/* A shared object (base/arena.h), for one thread. */
typedef struct pf_shell {
    pf_arena *arena;
    const pf_character *character;
    pf_joint_shell *joints;
    int binding_count;
    pf_morph_binding *bindings;
    float *offsets; /* for each morph weight, its longest in the mesh's space */

    /* From the last comparison: for each joint, a bound on its points and on those it morphs. */
    float *errors;

    struct pf_shell_state *state;
} pf_shell;

/* NULL if memory runs out. */
pf_shell *pf_shell_create(const pf_character *character);

/* Grows the boxes to hold the morphs of these poses. */
void pf_shell_cover(pf_shell *shell, pf_pose *const *poses, int count);

/* Returns the largest of `errors`. */
float pf_shell_compare(pf_shell *shell, const pf_pose *a, const pf_pose *b);

/* An error that 32-bit floats alone could give in the last comparison. */
float pf_shell_rounding(const pf_shell *shell, double tolerance);

/* The error of the last comparison at the joints' outermost vertices, rather than at the corners
 * beyond them; or `least`, if that is more. */
float pf_shell_vertex_error(const pf_shell *shell, float least);

/* The most that the matrix lengthens any vector, or a little more if it shears. */
float pf_largest_stretch(const pf_mat4 *matrix);

/* The distance to a joint's farthest vertex, and at least 2% of the character's size. */
static inline float pf_joint_reach(const pf_character *character, int joint)
{
    return pf_max(0.02f * character->size, character->reach[joint]);
}

#endif
