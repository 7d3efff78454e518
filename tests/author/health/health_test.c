#include "author/field/field.h"
#include "author/health/health.h"
#include "base/array.h"
#include "runtime/limits.h"
#include "runtime/math/quat.h"
#include "support/check.h"

#include <stdio.h>
#include <string.h>

static pf_arena *owner;

typedef struct key {
    pf_vec3 at;
    int axis;
    float degrees;
} key;

/* Keys a, b, c... that turn two arms alike, and a head a little. */
static pf_scene *scene_with(const char *more_joints, int dimensions, int count, const key *keys)
{
    char text[512];
    snprintf(text, sizeof text,
             "{\"posefield\": 1, \"character\": {\"joints\": [{\"name\": \"head\"},"
             "{\"name\": \"arm\", \"translation\": [1, 0, 0]}, {\"name\": \"twin\"}%s]}}",
             more_joints);
    pf_scene *scene;
    pf_error error;
    assert_ok(pf_scene_load_memory("arms.posefield", text, strlen(text), NULL, &scene, &error));
    pf_arena_adopt(owner, scene);
    pf_control *control = pf_scene_append_control(scene, "body", dimensions);
    for (int i = 0; i < count; i++) {
        pf_key_pose *pose = pf_key_pose_create();
        for (int joint = 0; joint < 3; joint++) {
            pf_joint_pose turned = {.name = scene->character->skeleton.joints[joint].name,
                                    .channels = 1u << PF_ROTATION};
            turned.local.rotation = pf_quat_from_axis_angle(
                pf_vec3_axis(keys[i].axis, 1), keys[i].degrees * PF_DEGREE * (joint ? 1 : 0.1f));
            pf_key_pose_add(pose, &turned);
        }
        pf_scene_append_key(scene, control, (char[]){(char)('a' + i % 26), i < 26 ? 0 : '2', 0},
                            keys[i].at, pose);
        pf_shared_release(pose);
    }
    assert_ok(pf_scene_prepare(scene, &error));
    return scene;
}

static pf_scene *scene_of(int dimensions, int count, const key *keys)
{
    return scene_with("", dimensions, count, keys);
}

static pf_scene *two_keys(float degrees)
{
    return scene_of(2, 2, (key[]){{{0, 0, 0}, 2, 0}, {{2, 1, 0}, 2, degrees}});
}

static pf_scene *triangle(int dimensions, bool half_turns)
{
    key keys[] = {{{0, 0, 0}, 1, 0}, {{1, 0, 0}, 1, 120}, {{0.5f, 0.8660254f, 0}, 1, 240}};
    for (int i = 0; half_turns && i < 3; i++)
        keys[i] = (key){keys[i].at, i, 180};
    return scene_of(dimensions, 3, keys);
}

static const pf_health *health_of(pf_scene *scene)
{
    pf_health *health;
    pf_error error;
    assert_ok(pf_scene_prepare(scene, &error));
    assert_ok(pf_health_check(scene, 0, NULL, &health, &error));
    pf_arena_adopt(owner, health);
    return health;
}

static const pf_health *correct_worst(pf_scene *scene)
{
    int added, before = scene->controls[0].key_count;
    pf_error error;
    assert_ok(pf_finding_correct(scene, 0, &health_of(scene)->findings[0], NULL, &added, &error));
    assert_int_equal(added, before);
    return health_of(scene);
}

static void limit_arm(pf_scene *scene, float degrees)
{
    pf_limit *limit = PF_SCENE_APPEND(scene, scene->limits, scene->limit_count);
    *limit = (pf_limit){{"arm", -1}, pf_range_open()};
    limit->range.max[PF_ROTATE_Z] = degrees;
}

TEST(ordinary_blends_have_no_findings)
{
    assert_int_equal(health_of(scene_of(2, 0, NULL))->count, 0);
    assert_int_equal(health_of(scene_of(3, 1, (key[]){{{1, 2, 3}, 0, 180}}))->count, 0);
    assert_int_equal(health_of(two_keys(120))->count, 0);
    key nearly_opposite[] = {{{0, 0, 0}, 2, 178}, {{1, 0, 0}, 2, -178}};
    assert_int_equal(health_of(scene_of(2, 2, nearly_opposite))->count, 0);
}

TEST(opposite_keys_flip_midway)
{
    pf_scene *scene = two_keys(180);
    const pf_health *health = health_of(scene);
    assert_int_equal(health->count, 2);
    assert_int_equal(health->fault_count, 2);
    assert_string_equal(pf_finding_describe(scene, 0, &health->findings[0]).text,
                        "joint \"arm\" flips between keys \"a\" and \"b\" at (1, 0.5)");
}

TEST(keys_170_degrees_apart_race_at_the_known_speed)
{
    pf_finding finding = health_of(two_keys(170))->findings[0];
    assert_int_equal(finding.kind, PF_FINDING_RACE);
    assert_near(finding.amount, 7.7, 0.05);
    assert_vec3_near(finding.place, 1, 0.5f, 0, 0.01);
}

TEST(a_whole_turn_round_a_triangle_flips_at_its_centre)
{
    for (int dimensions = 2; dimensions <= 3; dimensions++) {
        const pf_health *health = health_of(triangle(dimensions, false));
        assert_int_equal(health->count, 2);
        assert_int_equal(health->findings[0].kind, PF_FINDING_FLIP);
        assert_int_equal(health->findings[0].key_count, 3);
        assert_near(health->findings[0].place.x, 0.5, 0.01); /* in 3D, anywhere along z */
        assert_near(health->findings[0].place.y, 0.288675, 0.01);
    }
    assert_int_equal(health_of(triangle(2, true))->findings[0].kind, PF_FINDING_FLIP);
}

TEST(a_flip_smaller_than_the_grid_is_found)
{
    key keys[] = {{{0.513f, 0.21f, 0}, 1, 0},
                  {{0.523f, 0.211f, 0}, 1, 120},
                  {{0.517f, 0.219f, 0}, 1, 240},
                  {{-1, -1, 0}, 1, 0},
                  {{1, 1, 0}, 1, 0}};
    const pf_health *health = health_of(scene_of(2, PF_COUNT(keys), keys));
    bool found = false;
    for (int i = 0; i < health->fault_count; i++)
        found |= pf_vec3_distance(health->findings[i].place, keys[0].at) < 0.01f;
    assert_true(found);
}

/* With more keys than channels, most places are cleared without finding weights. */
TEST(one_opposite_key_among_many_is_found)
{
    key keys[49];
    for (int i = 0; i < PF_COUNT(keys); i++) {
        int column = i % 7, row = i / 7;
        keys[i] = (key){{(float)column, (float)row, 0}, 2, (float)i};
    }
    assert_int_equal(health_of(scene_of(2, PF_COUNT(keys), keys))->count, 0);
    keys[24].degrees += 180;
    pf_scene *scene = scene_of(2, PF_COUNT(keys), keys);
    assert_true(scene->controls[0].blend->field->weighting.sum_count > 0);
    const pf_health *health = health_of(scene);
    assert_true(health->fault_count >= 2);
    assert_int_equal(health->findings[0].kind, PF_FINDING_FLIP);
    assert_near(pf_vec3_distance(health->findings[0].place, keys[24].at), 0.55, 0.25);
}

TEST(findings_skip_muted_keys_and_name_the_right_ones)
{
    key keys[] = {{{0.5f, 0, 0}, 2, 90}, {{0, 0, 0}, 2, 0}, {{1, 0, 0}, 2, 180}};
    pf_scene *scene = scene_of(2, 3, keys);
    assert_int_equal(health_of(scene)->count, 0);
    scene->controls[0].keys[0].muted = true;
    pf_finding finding = health_of(scene)->findings[0];
    assert_contains(pf_finding_describe(scene, 0, &finding).text, "keys \"b\" and \"c\"");
}

TEST(one_key_mends_every_joint_that_flips_or_races_there)
{
    assert_int_equal(correct_worst(two_keys(180))->count, 0);
    assert_int_equal(correct_worst(triangle(2, false))->count, 0);
    assert_int_equal(correct_worst(triangle(3, false))->count, 0);

    pf_scene *scene = two_keys(170);
    assert_int_equal(correct_worst(scene)->count, 0);
    const pf_key_pose *pose = scene->controls[0].keys[2].pose;
    pf_vec3 z = {0, 0, 1};
    assert_same_rotation(pose->joints[0].local.rotation,
                         pf_quat_from_axis_angle(z, 8.5f * PF_DEGREE), 1e-3);
    assert_same_rotation(pose->joints[1].local.rotation, pf_quat_from_axis_angle(z, 85 * PF_DEGREE),
                         1e-3);
}

TEST(a_key_past_a_limit_is_named_but_is_no_fault)
{
    pf_scene *scene = two_keys(90);
    limit_arm(scene, 60);
    const pf_health *health = health_of(scene);
    assert_int_equal(health->count, 1);
    assert_int_equal(health->fault_count, 0);
    assert_near(health->findings[0].amount, 30, 1e-2);
    assert_false(health->findings[0].correctable);
    assert_contains(pf_finding_describe(scene, 0, &health->findings[0]).text,
                    "joint \"arm\" breaks its limit near key \"b\"");
}

TEST(a_key_mends_an_overshoot_past_a_limit)
{
    pf_scene *scene = two_keys(90);
    scene->controls[0].extrapolate = true;
    limit_arm(scene, 90);
    assert_false(health_of(scene)->findings[0].correctable);

    key keys[] = {{{0, 0, 0}, 2, 0}, {{0.2f, 0, 0}, 2, 90}, {{1, 0, 0}, 2, 90}};
    scene = scene_of(2, 3, keys);
    scene->controls[0].kernel = PF_KERNEL_SMOOTH;
    limit_arm(scene, 90);
    float before = health_of(scene)->findings[0].amount;
    const pf_health *after = correct_worst(scene);
    assert_true(after->count == 0 || after->findings[0].amount < before / 2);
}

TEST(crowded_keys_are_named_once)
{
    key keys[] = {{{0, 0, 0}, 2, 0}, {{1, 0, 0}, 2, 40}, {{0.98f, 0, 0}, 2, 10}};
    pf_scene *scene = scene_of(2, 3, keys);
    const pf_health *health = health_of(scene);
    assert_int_equal(health->count, 1);
    assert_string_equal(pf_finding_describe(scene, 0, &health->findings[0]).text,
                        "keys \"b\" and \"c\" crowd, 2% of the layout apart, at (0.99, 0); "
                        "joint \"arm\" differs most");
}

TEST(the_map_is_hot_at_a_flip_and_past_a_limit_and_cold_elsewhere)
{
    pf_scene *scene = two_keys(180);
    limit_arm(scene, 170);
    health_of(scene);
    pf_health_cell cells[5];
    pf_error error;
    pf_health_grid along = {.across = {0.5f, 0.25f, 0}, .columns = 3, .rows = 1};
    assert_ok(pf_health_map(scene, 0, along, NULL, cells, &error));
    assert_near(cells[0].heat, 0, 0);
    assert_true(cells[1].heat > 0 && cells[1].heat < 0.5f);
    assert_near(cells[2].heat, 1, 1e-3);
    assert_int_equal(cells[2].kind, PF_FINDING_FLIP);
    assert_int_equal(cells[2].joint, 1);

    scene = two_keys(90);
    limit_arm(scene, 60);
    health_of(scene);
    along.columns = 5;
    assert_ok(pf_health_map(scene, 0, along, NULL, cells, &error));
    assert_near(cells[2].heat, 0, 0);
    assert_true(cells[4].kind == PF_FINDING_LIMIT && cells[4].heat > 0.5f);
}

TEST(a_joint_that_moves_nothing_drawn_is_no_finding)
{
    pf_scene *scene = scene_with(
        ", {\"name\": \"hand\", \"parent\": \"twin\", \"shapes\": [{\"shape\": \"box\"}]}", 2, 2,
        (key[]){{{0, 0, 0}, 2, 0}, {{2, 0, 0}, 2, 180}});
    const pf_health *health = health_of(scene);
    assert_int_equal(health->count, 1);
    assert_int_equal(health->findings[0].joint, pf_scene_find_joint(scene, "twin"));
    pf_health_cell cell;
    pf_error error;
    pf_health_grid middle = {.origin = {1, 0, 0}, .columns = 1, .rows = 1};
    assert_ok(pf_health_map(scene, 0, middle, NULL, &cell, &error));
    assert_int_equal(cell.joint, health->findings[0].joint);

    assert_true(pf_scene_append_joint(scene, &scene->hidden_meshes, "hand"));
    assert_int_equal(health_of(scene)->count, 0);
    assert_ok(pf_health_map(scene, 0, middle, NULL, &cell, &error));
    assert_near(cell.heat, 0, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_joint_that_moves_nothing_drawn_is_no_finding),
        cmocka_unit_test(ordinary_blends_have_no_findings),
        cmocka_unit_test(opposite_keys_flip_midway),
        cmocka_unit_test(keys_170_degrees_apart_race_at_the_known_speed),
        cmocka_unit_test(a_whole_turn_round_a_triangle_flips_at_its_centre),
        cmocka_unit_test(a_flip_smaller_than_the_grid_is_found),
        cmocka_unit_test(one_opposite_key_among_many_is_found),
        cmocka_unit_test(findings_skip_muted_keys_and_name_the_right_ones),
        cmocka_unit_test(one_key_mends_every_joint_that_flips_or_races_there),
        cmocka_unit_test(a_key_past_a_limit_is_named_but_is_no_fault),
        cmocka_unit_test(a_key_mends_an_overshoot_past_a_limit),
        cmocka_unit_test(crowded_keys_are_named_once),
        cmocka_unit_test(the_map_is_hot_at_a_flip_and_past_a_limit_and_cold_elsewhere),
    };
    owner = pf_arena_create();
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    pf_shared_release(owner);
    return failures;
}
