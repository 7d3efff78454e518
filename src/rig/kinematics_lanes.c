#include "rig/kinematics.h"

#include "math/lanes_vector.h"
#include "math/transform.h"

#include <stdalign.h>

typedef float column __attribute__((vector_size(16)));

/* The local matrices of one block: entry [column][row][joint]. */
typedef struct local_block {
    alignas(64) float entries[3][3][PF_BLOCK_JOINTS];
} local_block;

PF_INLINE void make_axes(const pf_pose_block *block, int lane, local_block *local)
{
    const float(*rotation)[PF_BLOCK_JOINTS] = &block->rows[PF_ROW_ROTATION];
    pf_floats x = pf_floats_load(&rotation[0][lane]), y = pf_floats_load(&rotation[1][lane]);
    pf_floats z = pf_floats_load(&rotation[2][lane]), w = pf_floats_load(&rotation[3][lane]);
    pf_floats x2 = x + x, y2 = y + y, z2 = z + z;
    const pf_floats axes[3][3] = {{1 - y * y2 - z * z2, x * y2 + w * z2, x * z2 - w * y2},
                                  {x * y2 - w * z2, 1 - x * x2 - z * z2, y * z2 + w * x2},
                                  {x * z2 + w * y2, y * z2 - w * x2, 1 - x * x2 - y * y2}};
    PF_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        pf_floats scale = pf_floats_load(&block->rows[PF_ROW_SCALE + axis][lane]);
        PF_UNROLL
        for (int row = 0; row < 3; row++)
            pf_floats_store(axes[axis][row] * scale, &local->entries[axis][row][lane]);
    }
}

PF_INLINE column load_column(const pf_mat4 *matrix, int index)
{
    column loaded;
    memcpy(&loaded, &matrix->m[4 * index], sizeof loaded);
    return loaded;
}

void PF_LANES_NAME(pf_kinematics_run)(const pf_skeleton *skeleton, const pf_pose *pose,
                                      pf_mat4 *model)
{
    static const pf_mat4 identity = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}};
    const pf_joint *joints = skeleton->joints;
    int count = skeleton->joint_count;
    for (int first = 0; first < count; first += PF_BLOCK_JOINTS) {
        const pf_pose_block *block = &pose->blocks[first / PF_BLOCK_JOINTS];
        local_block local;
        for (int lane = 0; lane < PF_BLOCK_JOINTS; lane += PF_WIDTH)
            make_axes(block, lane, &local);
        int end = pf_min_int(count - first, PF_BLOCK_JOINTS);
        for (int lane = 0; lane < end; lane++) {
            int parent = joints[first + lane].parent;
            const pf_mat4 *above = parent < 0 ? &identity : &model[parent];
            column x = load_column(above, 0), y = load_column(above, 1), z = load_column(above, 2),
                   o = load_column(above, 3);
            column out[4];
            PF_UNROLL
            for (int axis = 0; axis < 3; axis++)
                out[axis] = x * local.entries[axis][0][lane] + y * local.entries[axis][1][lane] +
                            z * local.entries[axis][2][lane];
            out[3] =
                o + x * block->rows[0][lane] + y * block->rows[1][lane] + z * block->rows[2][lane];
            PF_UNROLL
            for (int axis = 0; axis < 4; axis++)
                memcpy(&model[first + lane].m[4 * axis], &out[axis], sizeof(column));
        }
    }
}
