/* Finding which joint of a rig is which bone of a body. */
#ifndef PF_AUTHOR_RETARGET_HUMANOID_H
#define PF_AUTHOR_RETARGET_HUMANOID_H

#include "author/retarget/bones.h"
#include "author/rig/character.h"

enum {
    PF_NO_JOINT = -1,
    PF_FIND_JOINT = -2
};

typedef struct pf_humanoid {
    int joints[PF_BONE_COUNT]; /* or PF_NO_JOINT */
    int tips[PF_LIMB_COUNT];   /* where each lower limb ends; or a forearm that has no such joint */
    int pelvis;                /* what the legs hang from: the hips, or a joint just under them */
    bool is_whole;             /* it has hips and four limbs, and stands on two of them */
    bool is_quadruped;
} pf_humanoid;

/* Takes each bone from `given`, unless that is NULL or says PF_FIND_JOINT; then from the file's own
 * map, from names that agree with the hierarchy, and last from its shape. The character may be no
 * more than a skeleton. False if memory runs out. */
bool pf_humanoid_find(const pf_character *character, const int *given, pf_humanoid *found);

/* Why it is not whole: "has no leftUpperArm, leftLowerArm". */
typedef struct pf_humanoid_fault {
    char text[256];
} pf_humanoid_fault;

pf_humanoid_fault pf_humanoid_fault_of(const pf_humanoid *humanoid);

#endif
