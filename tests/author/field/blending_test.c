/* Situations that break blends. Each runs at every vector width. */
#include "author/rig/pose.h"
#include "base/arena.h"
#include "base/array.h"
#include "runtime/math/transform.h"
#include "support/check.h"
#include "support/fields.h"

enum {
    MOST_KEYS = 8
};

static pf_arena *owner;
static pf_lanes lanes;

/* One joint with one morph weight. */
typedef struct keys {
    pf_field_desc desc;
    pf_vec3 markers[MOST_KEYS];
    pf_transform poses[MOST_KEYS];
    float weights[MOST_KEYS];
} keys;

static keys *keys_at(int dimensions, int count, const pf_vec3 *markers)
{
    keys *made = PF_NEW(owner, keys, 1);
    made->desc = (pf_field_desc){.dimensions = dimensions,
                                 .key_count = count,
                                 .joint_count = 1,
                                 .markers = made->markers,
                                 .poses = made->poses,
                                 .weight_count = 1,
                                 .weights = made->weights};
    for (int key = 0; key < count; key++) {
        made->markers[key] = markers[key];
        made->poses[key] = PF_TRANSFORM_IDENTITY;
    }
    return made;
}

static keys *two_keys(void)
{
    return keys_at(2, 2, (pf_vec3[]){{0, 0, 0}, {1, 0, 0}});
}

static keys *three_keys(void)
{
    return keys_at(2, 3, (pf_vec3[]){{1, 0, 0}, {-0.5f, 0.8660254f, 0}, {-0.5f, -0.8660254f, 0}});
}

static keys *vary(keys *with, int variant)
{
    uint64_t seed = 3;
    with->desc.kernel = variant % 2 ? PF_KERNEL_SMOOTH : PF_KERNEL_LINEAR;
    with->desc.extrapolate = variant / 2;
    for (int key = 0; key < with->desc.key_count; key++) {
        with->poses[key].translation = random_point(&seed);
        with->poses[key].rotation = pf_quat_exp(pf_vec3_scale(random_point(&seed), 0.5f));
    }
    return with;
}

static pf_pose *sample_pose(const pf_field_desc *desc, pf_vec3 ball)
{
    pf_pose *pose = owned_pose(owner, desc->joint_count, desc->weight_count);
    pose->lanes = lanes;
    pf_field_sample(owned_field(owner, desc), ball, pose);
    return pose;
}

static pf_transform sample(const keys *with, pf_vec3 ball)
{
    pf_transform local = pf_pose_get(sample_pose(&with->desc, ball), 0);
    assert_true(pf_vec3_is_finite(local.translation) && pf_vec3_is_finite(local.scale));
    assert_near(pf_quat_dot(local.rotation, local.rotation), 1, 1e-6);
    return local;
}

static void assert_same_pose(pf_transform actual, pf_transform expected)
{
    assert_same_point(actual.translation, expected.translation, 1e-5);
    assert_same_rotation(actual.rotation, expected.rotation, 1e-5);
}

static pf_quat turn(int axis, float degrees)
{
    return pf_quat_from_axis_angle(pf_vec3_axis(axis, 1), degrees * PF_DEGREE);
}

TEST(no_keys_leave_the_pose_and_one_key_is_the_pose)
{
    assert_true(
        pf_transform_equal(sample(keys_at(2, 0, NULL), (pf_vec3){1, 2, 0}), PF_TRANSFORM_IDENTITY));
    for (int variant = 0; variant < 4; variant++) {
        keys *one = vary(keys_at(3, 1, (pf_vec3[]){{5, 5, 5}}), variant);
        assert_same_pose(sample(one, (pf_vec3){1, 2, 3}), one->poses[0]);
        float weight;
        pf_field_weights(owned_field(owner, &one->desc), (pf_vec3){1, 2, 3}, &weight);
        assert_near(weight, 1, 0);
    }
}

static void check_flat_layout(const keys *with)
{
    const pf_field *field = owned_field(owner, &with->desc);
    for (int key = 0; key < with->desc.key_count; key++) {
        assert_true(pf_transform_equal(sample(with, with->markers[key]), with->poses[key]));
        pf_vec3 beside = pf_vec3_add(with->markers[key], (pf_vec3){1e-6f, 0, 0});
        assert_same_pose(sample(with, beside), with->poses[key]);
    }
    uint64_t seed = 5;
    for (int i = 0; i < 50; i++) {
        float weights[MOST_KEYS], sum = 0, magnitude = 0;
        pf_field_weights(field, pf_vec3_add((pf_vec3){0.5f, 0.5f, 0}, random_point(&seed)),
                         weights);
        for (int key = 0; key < with->desc.key_count; key++) {
            sum += weights[key];
            magnitude += fabsf(weights[key]);
        }
        assert_near(sum, 1, 1e-6);
        assert_true(magnitude < 4);
    }
}

TEST(flat_layouts_are_exact_at_markers_without_large_weights)
{
    const pf_vec3 layouts[][4] = {{{0, 0, 0}, {0.3f, 0.3f, 0}, {0.7f, 0.7f, 0}, {1, 1, 0}},
                                  {{0, 0, 0}, {1, 0, 0.5f}, {0, 1, 0.25f}, {1, 1, 0.75f}},
                                  {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0.001f}}};
    for (int variant = 0; variant < 4; variant++) {
        check_flat_layout(vary(two_keys(), variant));
        for (int layout = 0; layout < PF_COUNT(layouts); layout++)
            check_flat_layout(vary(keys_at(3, 4, layouts[layout]), variant));
    }
}

TEST(values_on_a_line_are_the_known_ones)
{
    const float places[] = {0, 4, 9, 14};
    const double expected[4][4] = {{60, 30, 45, 90},
                                   {68.987, 26.768, 39.341, 102.555},
                                   {54, 30, 45, 96},
                                   {66.769, 27.021, 38.979, 104.819}};
    for (int variant = 0; variant < 4; variant++) {
        keys *row = vary(keys_at(2, 3, (pf_vec3[]){{2, 0, 0}, {6, 0, 0}, {12, 0, 0}}), variant);
        row->poses[0].translation.x = 60;
        row->poses[1].translation.x = 0;
        row->poses[2].translation.x = 90;
        for (int i = 0; i < 4; i++)
            assert_near(sample(row, (pf_vec3){places[i], 0, 7}).translation.x, expected[variant][i],
                        1e-3);
    }
}

/* A rectangle's spreads are as its sides, and by symmetry its long axis adds nothing across it. */
TEST(a_short_axis_fades_into_the_extrapolation)
{
    const float heights[] = {0.19f, 0.25f, 0.3f, 0.41f}, shares[] = {0, 0.25f, 0.5f, 1};
    for (int i = 0; i < PF_COUNT(heights); i++) {
        float height = heights[i];
        keys *box = keys_at(
            2, 4, (pf_vec3[]){{-1, -height, 0}, {1, -height, 0}, {-1, height, 0}, {1, height, 0}});
        for (int key = 0; key < 4; key++)
            box->poses[key].translation = box->markers[key];
        float level = sample(box, (pf_vec3){0, 3, 0}).translation.y;
        box->desc.extrapolate = true;
        assert_near(sample(box, (pf_vec3){0, 3, 0}).translation.y, pf_lerp(level, 3, shares[i]),
                    1e-5);
    }
}

/* The blend is linear in its fits, so each axis's share can be read off a linear channel. */
TEST(two_short_axes_fade_in_by_their_own_shares)
{
    pf_vec3 corners[8];
    for (int i = 0; i < 8; i++)
        corners[i] = pf_box_corner((pf_box){{-1, -0.35f, -0.25f}, {1, 0.35f, 0.25f}}, i);
    keys *box = keys_at(3, 8, corners);
    for (int key = 0; key < 8; key++)
        box->poses[key].translation = corners[key];
    pf_vec3 ball = {2, 3, -4}, level = sample(box, ball).translation;
    box->desc.extrapolate = true;
    assert_vec3_near(sample(box, ball).translation, 2, pf_lerp(level.y, 3, 0.75f),
                     pf_lerp(level.z, -4, 0.25f), 1e-5);
}

static keys *scattered(int variant)
{
    const pf_vec3 markers[] = {{0, 0, 0}, {1, 0.25f, 0}, {0.5f, 1, 0.125f}, {-1, 0.5f, 0.75f}};
    return vary(keys_at(3, 4, markers), variant);
}

TEST(order_and_quaternion_sign_do_not_matter)
{
    for (int variant = 0; variant < 4; variant++) {
        keys *given = scattered(variant), *other = scattered(variant);
        for (int key = 0; key < 4; key++) {
            other->markers[3 - key] = given->markers[key];
            other->poses[3 - key] = given->poses[key];
        }
        other->poses[1].rotation = pf_quat_scale(other->poses[1].rotation, -3);
        assert_same_pose(sample(other, (pf_vec3){0.3f, 2, 1}),
                         sample(given, (pf_vec3){0.3f, 2, 1}));
    }
}

TEST(scaling_or_moving_the_layout_does_not_matter)
{
    const float scales[] = {1e-3f, 1e3f, 1}, shifts[] = {0, 0, 1024};
    const pf_vec3 ball = {341 / 1024.0f, 1.5f, -0.25f};
    for (int variant = 0; variant < 4; variant++)
        for (int i = 0; i < PF_COUNT(scales); i++) {
            keys *moved = scattered(variant);
            pf_vec3 shift = {shifts[i], shifts[i], shifts[i]};
            for (int key = 0; key < 4; key++)
                moved->markers[key] = pf_vec3_add_scaled(shift, moved->markers[key], scales[i]);
            assert_same_pose(sample(moved, pf_vec3_add_scaled(shift, ball, scales[i])),
                             sample(scattered(variant), ball));
        }
}

static void assert_refused(const keys *with, pf_status status, const char *part)
{
    pf_field *field = NULL;
    pf_error error;
    assert_int_equal(pf_field_create(&with->desc, &field, &error), status);
    assert_contains(error.message, part);
    assert_null(field);
}

TEST(close_markers_are_refused_by_name)
{
    keys *with = keys_at(2, 3, (pf_vec3[]){{0, 0, 0}, {1, 0, 0}, {0, 0, 9}});
    assert_refused(with, PF_INVALID, "keys 0 and 2 share a marker");
    with->desc.key_names = (const char *[]){"up", "side", "down"};
    with->markers[2].x = 0.0009f;
    assert_refused(with, PF_INVALID, "\"up\" and \"down\" are only 0.0009 apart");
    with->markers[2].x = 0.001f;
    sample(with, (pf_vec3){0});
    with->markers[1] = with->markers[2] = with->markers[0];
    assert_refused(with, PF_INVALID, "\"up\" and \"side\" share");
}

TEST(bad_descriptions_are_refused)
{
    keys *with = two_keys();
    with->weights[0] = INFINITY;
    assert_refused(with, PF_INVALID, "key 0: morph weight 0");
    with->poses[1].scale.z = NAN;
    assert_refused(with, PF_INVALID, "key 1: joint 0");
    with->markers[1].y = NAN;
    assert_refused(with, PF_INVALID, "marker of key 1");
    with->desc.poses = NULL;
    assert_refused(with, PF_INVALID, "no poses");
    with->desc.key_count = PF_MAX_KEYS + 1;
    assert_refused(with, PF_LIMIT, "1,024");
    with->desc.dimensions = 4;
    assert_refused(with, PF_INVALID, "2 or 3 dimensions");
}

TEST(nearly_opposite_angles_meet_through_half_a_turn)
{
    keys *with = two_keys();
    with->poses[0].rotation = turn(2, 178);
    with->poses[1].rotation = turn(2, -178);
    for (int step = 0; step <= 4; step++)
        assert_same_rotation(sample(with, (pf_vec3){0.25f * (float)step, 0, 0}).rotation,
                             turn(2, (float)(178 + step)), 2e-5);
}

TEST(blends_without_one_answer_still_give_a_rotation)
{
    keys *yaws = three_keys(), *half_turns = three_keys(), *opposite = two_keys();
    keys *zero = keys_at(2, 4, (pf_vec3[]){{1, 0, 0}, {0, 1, 0}, {-1, 0, 0}, {0, -1, 0}});
    for (int key = 0; key < 3; key++) {
        yaws->poses[key].rotation = turn(1, 120 * (float)key);
        pf_vec3 axis = pf_vec3_axis(key, 1);
        half_turns->poses[key].rotation = (pf_quat){axis.x, axis.y, axis.z, 0};
        zero->poses[key] = half_turns->poses[key];
    }
    opposite->poses[1].rotation = (pf_quat){0, 1, 0, 0};
    for (int step = -4; step <= 4; step++) {
        pf_vec3 ball = {0.25f * (float)step, 0, 0};
        pf_quat yaw = sample(yaws, ball).rotation, half = sample(opposite, ball).rotation;
        assert_near(hypotf(yaw.x, yaw.z) + hypotf(half.x, half.z), 0, 1e-6);
        assert_near(sample(half_turns, ball).rotation.w, 0, 1e-6);
    }
    assert_same_rotation(sample(zero, (pf_vec3){0}).rotation, PF_QUAT_IDENTITY, 1e-6);
}

TEST(a_key_updated_from_its_own_pose_does_not_drift)
{
    keys *with = scattered(3);
    pf_transform before = with->poses[2];
    for (int i = 0; i < 100; i++)
        with->poses[2] = sample(with, with->markers[2]);
    assert_true(pf_transform_equal(with->poses[2], before));
}

TEST(a_distant_ball_keeps_scales_and_morphs_in_range)
{
    const float places[] = {-1e6f, -3, 0.5f, 4, 1e6f, 3e38f, INFINITY, NAN};
    for (int variant = 0; variant < 4; variant++)
        for (int i = 0; i < PF_COUNT(places); i++) {
            keys *with = vary(two_keys(), variant);
            with->poses[0].scale = (pf_vec3){0.1f, -0.1f, 1};
            with->poses[1].scale.y = -1;
            with->weights[1] = 0.75f;
            pf_vec3 ball = {places[i], 1, 0}, scale = sample(with, ball).scale;
            assert_true(scale.x >= 0.05f && scale.y <= -0.05f && scale.z == 1);
            float weight = pf_pose_get_weight(sample_pose(&with->desc, ball), 0);
            assert_true(weight >= 0 && weight <= 0.75f);
        }
}

TEST(what_no_key_changes_is_copied_exactly)
{
    uint64_t seed = 9;
    pf_field_desc desc = random_field_desc(owner, &seed, 2, 3, 40, 0);
    pf_transform *poses = pf_arena_copy(owner, desc.poses, 3 * 40, sizeof *poses);
    poses[40 + 18] = (pf_transform){{1, 2, 3}, turn(0, 30), {2, 2, 2}};
    float weights[3][20] = {{[3] = 0.3f}, {[3] = 0.3f, [19] = 1}, {[3] = 0.3f}};
    desc.poses = poses;
    desc.weight_count = 20;
    desc.weights = weights[0];
    pf_pose *pose = sample_pose(&desc, pf_vec3_lerp(desc.markers[1], desc.markers[0], 0.1f));
    for (int joint = 0; joint < 40; joint++)
        assert_int_equal(pf_transform_equal(pf_pose_get(pose, joint), poses[joint]), joint != 18);
    assert_near(pf_pose_get_weight(pose, 3), 0.3f, 0);
    assert_near(pf_pose_get_weight(pose, 19), 0.9, 0.1);
}

TEST(a_crowd_gets_what_each_would_alone)
{
    keys *with = scattered(0);
    const pf_vec3 balls[] = {{0.5f, 0, 0}, {0, 0, 0}, {3, 1, 2}};
    pf_pose *poses[PF_COUNT(balls)];
    for (int i = 0; i < PF_COUNT(balls); i++)
        poses[i] = owned_pose(owner, 1, 1);
    pf_field_sample_crowd(owned_field(owner, &with->desc), PF_COUNT(balls), balls, poses);
    for (int i = 0; i < PF_COUNT(balls); i++)
        assert_same_pose(pf_pose_get(poses[i], 0), sample(with, balls[i]));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_keys_leave_the_pose_and_one_key_is_the_pose),
        cmocka_unit_test(flat_layouts_are_exact_at_markers_without_large_weights),
        cmocka_unit_test(values_on_a_line_are_the_known_ones),
        cmocka_unit_test(a_short_axis_fades_into_the_extrapolation),
        cmocka_unit_test(two_short_axes_fade_in_by_their_own_shares),
        cmocka_unit_test(order_and_quaternion_sign_do_not_matter),
        cmocka_unit_test(scaling_or_moving_the_layout_does_not_matter),
        cmocka_unit_test(close_markers_are_refused_by_name),
        cmocka_unit_test(bad_descriptions_are_refused),
        cmocka_unit_test(nearly_opposite_angles_meet_through_half_a_turn),
        cmocka_unit_test(blends_without_one_answer_still_give_a_rotation),
        cmocka_unit_test(a_key_updated_from_its_own_pose_does_not_drift),
        cmocka_unit_test(a_distant_ball_keeps_scales_and_morphs_in_range),
        cmocka_unit_test(what_no_key_changes_is_copied_exactly),
        cmocka_unit_test(a_crowd_gets_what_each_would_alone),
    };
    int failures = 0;
    owner = pf_arena_create();
    for (lanes = PF_LANES_BASE; lanes <= pf_lanes_best(); lanes++)
        failures += cmocka_run_group_tests_name(pf_lanes_name(lanes), tests, NULL, NULL);
    pf_shared_release(owner);
    return failures;
}
