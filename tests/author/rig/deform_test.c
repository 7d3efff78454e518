#include "support/check.h"

#include "author/rig/deform.h"
#include "author/rig/morph.h"
#include "runtime/math/transform.h"

enum {
    JOINTS = 1500,
    VERTICES = 2700
};

TEST(a_large_skin_blends_morphed_vertices)
{
    static pf_mat4 model[JOINTS], binds[JOINTS];
    static int joints[JOINTS];
    static pf_vec3 points[VERTICES], offsets[VERTICES], deformed[VERTICES];
    static uint16_t influences[VERTICES][4];
    static float weights[VERTICES][4];
    uint64_t seed = 1;
    for (int i = 0; i < JOINTS; i++) {
        joints[i] = JOINTS - 1 - i;
        model[i] =
            pf_transform_to_mat4((pf_transform){{1, 2, 3}, random_rotation(&seed), {1, 2, 1}});
        binds[i] =
            pf_transform_to_mat4((pf_transform){{0, 1, 0}, random_rotation(&seed), {1, 1, 1}});
    }
    for (int i = 0; i < VERTICES; i++) {
        points[i] = pf_quat_vector(random_rotation(&seed));
        offsets[i] = i % 3 ? (pf_vec3){0} : pf_quat_vector(random_rotation(&seed));
        for (int k = 0; k < 4; k++) {
            influences[i][k] = (uint16_t)((i + 512 * k) % JOINTS);
            weights[i][k] = (float)(k + 1) / 10;
        }
    }
    pf_character character = {.skeleton.joints = &(pf_joint){0},
                              .skins = &(pf_skin){JOINTS, joints, binds}};
    pf_arena *arena = pf_arena_create();
    pf_morph_target target;
    assert_true(pf_morph_target_from_dense(arena, offsets, NULL, VERTICES, &target));
    assert_int_equal(target.count, VERTICES / 3);
    pf_mesh mesh = {.vertex_count = VERTICES,
                    .positions = points,
                    .influence_count = 4,
                    .influence_joints = influences[0],
                    .influence_weights = weights[0],
                    .target_count = 1,
                    .targets = &target};
    pf_pose *pose = pf_pose_create(1, 1);
    pf_pose_set_weight(pose, 0, 0.5f);
    pf_mesh_deform(&character, &mesh, pose, model, deformed, NULL);

    pf_box box = pf_box_empty();
    for (int i = 0; i < VERTICES; i++) {
        pf_vec3 expected = {0}, morphed = pf_vec3_add_scaled(points[i], offsets[i], 0.5f);
        for (int k = 0; k < 4; k++) {
            pf_vec3 bound = pf_mat4_point(&binds[influences[i][k]], morphed);
            pf_vec3 moved = pf_mat4_point(&model[joints[influences[i][k]]], bound);
            expected = pf_vec3_add_scaled(expected, moved, weights[i][k]);
        }
        assert_same_point(deformed[i], expected, 1e-5);
        box = pf_box_include(box, expected);
    }
    assert_same_point(pf_mesh_bounds(&character, &mesh, pose, model).max, box.max, 1e-5);
    pf_pose_destroy(pose);
    pf_shared_release(arena);
}

TEST(a_normal_stays_square_and_outward_under_an_uneven_mirror)
{
    pf_mat4 model = pf_transform_to_mat4((pf_transform){{0}, PF_QUAT_IDENTITY, {-4, 3, 1}});
    pf_vec3 point = {1, 1, 0}, facing = pf_vec3_normalize(point), position, normal;
    pf_mesh mesh = {.skin = -1, .vertex_count = 1, .positions = &point, .normals = &facing};
    pf_mesh_deform(&(pf_character){0}, &mesh, NULL, &model, &position, &normal);
    assert_vec3_near(position, -4, 3, 0, 1e-6);
    assert_vec3_near(normal, -0.6f, 0.8f, 0, 1e-6);
}

TEST(a_morph_offset_that_is_no_length_moves_nothing)
{
    const pf_vec3 offsets[] = {{NAN, 0, 0}, {0, 2e25f, 0}, {INFINITY, 0, 3}};
    pf_arena *arena = pf_arena_create();
    pf_morph_target target;
    assert_true(pf_morph_target_from_dense(arena, offsets, NULL, 3, &target));
    assert_int_equal(target.count, 1);
    assert_vec3_near(target.offsets[0], 0, 0, 3, 0);
    pf_shared_release(arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_large_skin_blends_morphed_vertices),
        cmocka_unit_test(a_normal_stays_square_and_outward_under_an_uneven_mirror),
        cmocka_unit_test(a_morph_offset_that_is_no_length_moves_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
