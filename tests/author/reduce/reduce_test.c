#include "author/curves/grain.h"
#include "author/curves/tween.h"
#include "author/document/scene.h"
#include "author/reduce/reduce.h"
#include "base/arena.h"
#include "runtime/math/transform.h"
#include "support/check.h"
#include "support/clips.h"
#include "support/scenes.h"
#include "support/skeletons.h"

#include <string.h>
#include <unistd.h>

enum {
    RATE = 120
};

static const pf_vec3 bone = {0, 1, 0};

static int open_scratch(void **state)
{
    *state = pf_arena_create();
    return 0;
}

static int close_scratch(void **state)
{
    pf_shared_release(*state);
    return 0;
}

/* Reduces a clip of even keys, and checks the bound and the report at and between them. */
static pf_clip *reduce_with(pf_arena *owner, const pf_character *character, pf_clip *clip,
                            pf_reduce_options options)
{
    pf_clip *reduced;
    pf_error error;
    pf_reduce_report reached;
    assert_ok(pf_clip_finish(clip, &character->skeleton, &error));
    assert_ok(pf_clip_reduce(clip, character, &options, &reduced, &reached, &error));
    assert_true(pf_arena_adopt(owner, reduced));
    const pf_track *track = clip->tracks;
    double measured = largest_displacement(character, clip, reduced, 2 * track->key_count - 1,
                                           2 / track->times[1]);
    assert_near(measured, 0, options.tolerance);
    assert_near(reached.error, 0, options.tolerance);
    if (track->channel != PF_WEIGHTS)
        assert_near(reached.error, measured, 0.02 * options.tolerance);
    return reduced;
}

static pf_clip *reduce(pf_arena *owner, const pf_character *character, pf_clip *clip,
                       double tolerance)
{
    return reduce_with(owner, character, clip, (pf_reduce_options){.tolerance = tolerance});
}

static pf_character *branching_character(pf_arena *owner, int joint_count, bool evenly_scaled)
{
    uint64_t seed = 4;
    pf_character *character = chain_character(owner, 1, bone);
    character->skeleton = *branching_skeleton(character->arena, &seed, joint_count, 4);
    for (int i = 0; i < joint_count; i++) {
        pf_vec3 *scale = &character->skeleton.joints[i].rest.scale;
        *scale = evenly_scaled
                     ? (pf_vec3){1, 1, 1}
                     : (pf_vec3){i % 3 ? 0.7f : -1.3f, 1, random_between(&seed, 0.6f, 1.5f)};
    }
    pf_error error;
    assert_ok(pf_character_finish(character, &error));
    return character;
}

TEST(the_bound_holds_at_every_width_and_fewer_keys_remain_as_it_grows)
{
    const pf_character *character = branching_character(*state, 20, true);
    pf_clip *clip = swaying_clip(*state, &character->skeleton, 240, RATE, false);
    for (pf_lanes lanes = 0; lanes <= pf_lanes_best(); lanes++) {
        ((pf_pose *)character->skeleton.rest)->lanes = lanes;
        long fine = pf_clip_key_count(reduce(*state, character, clip, 0.001 * character->size));
        long coarse = pf_clip_key_count(reduce(*state, character, clip, 0.05 * character->size));
        assert_in_range(fine, 3 * coarse, pf_clip_key_count(clip) / 3);
    }
}

TEST(the_bound_holds_through_shear_mirrors_sliding_and_animated_scale)
{
    const pf_character *character = branching_character(*state, 20, false);
    for (int variant = 0; variant < 4; variant++) {
        pf_clip *clip = swaying_clip(*state, &character->skeleton, 240, RATE, variant & 1);
        pf_reduce_options options = {.tolerance = 0.004 * character->size,
                                     .shared_rows = variant & 2};
        pf_clip *reduced = reduce_with(*state, character, clip, options);
        assert_true(pf_clip_key_count(reduced) < pf_clip_key_count(clip) / 2);
    }
}

TEST(the_bound_holds_where_joints_slide_without_turning)
{
    const pf_character *character = branching_character(*state, 24, true);
    pf_clip *clip = swaying_clip(*state, &character->skeleton, 240, RATE, true);
    for (int i = 0; i < clip->track_count; i++)
        if (clip->tracks[i].channel != PF_TRANSLATION && clip->tracks[i].joint % 5)
            clip->tracks[i].key_count = 1;
    assert_true(pf_clip_key_count(reduce(*state, character, clip, 0.002 * character->size)) <
                pf_clip_key_count(clip) / 2);
}

TEST(the_bound_holds_under_a_parent_scaled_flat_and_far_from_the_origin)
{
    const pf_character *character = branching_character(*state, 6, true);
    for (int variant = 0; variant < 4; variant++) {
        pf_clip *clip = swaying_clip(*state, &character->skeleton, 120, RATE, true);
        for (int key = 40; key < 120; key++)
            ((float *)clip->tracks[variant & 1 ? PF_SCALE : PF_TRANSLATION].values)[3 * key] *=
                variant & 1 ? 0 : 1e4f;
        reduce_with(
            *state, character, clip,
            (pf_reduce_options){.tolerance = 0.01 * character->size, .shared_rows = variant & 2});
    }
}

TEST(shared_rows_give_translation_and_rotation_the_same_times)
{
    const pf_character *character = chain_character(*state, 3, bone);
    pf_clip *clip = swaying_clip(*state, &character->skeleton, 240, RATE, false);
    pf_clip *reduced = reduce_with(*state, character, clip,
                                   (pf_reduce_options){.tolerance = 0.01, .shared_rows = true});
    assert_true(pf_tracks_share_times(&reduced->tracks[0], &reduced->tracks[1]));
    assert_in_range(reduced->tracks[0].key_count, 3, 80);
}

TEST(two_turns_on_the_spot_survive_with_their_ends_exact)
{
    const pf_character *character = chain_character(*state, 1, bone);
    pf_clip *clip = owned_clip(*state);
    float *values = add_track_keys(clip, &character->skeleton, 0, PF_ROTATION, 241,
                                   even_times(clip->arena, 241, RATE));
    for (int key = 0; key <= 240; key++)
        pf_quat_store(pf_quat_from_axis_angle(bone, 3 * PF_DEGREE * (float)key), values + 4 * key);
    const pf_track *track = reduce(*state, character, clip, 0.0005)->tracks;
    assert_in_range(track->key_count, 6, 7);
    assert_memory_equal(track->values + 4 * (track->key_count - 1), values + 4 * 240,
                        4 * sizeof *values);
}

TEST(a_spike_on_a_drifting_chain_keeps_the_tip_in_place)
{
    const pf_character *character = chain_character(*state, 10, bone);
    pf_clip *clip = owned_clip(*state);
    for (int joint = 0; joint < 10; joint++) {
        float *values = add_track_keys(clip, &character->skeleton, joint, PF_ROTATION, 600,
                                       even_times(clip->arena, 600, RATE));
        for (int key = 0; key < 600; key++)
            pf_quat_store(
                pf_quat_exp((pf_vec3){key == 300 ? 0.001f : 0, 0, 3e-7f * (float)(key * key)}),
                values + 4 * key);
    }
    assert_true(pf_clip_key_count(reduce(*state, character, clip, 0.005)) < 200);
}

TEST(a_square_loop_keeps_exactly_its_corners)
{
    const pf_vec3 corners[] = {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}, {0, 0, 0}, {0, 0, 0}};
    const pf_character *character = chain_character(*state, 1, bone);
    pf_clip *clip = owned_clip(*state);
    float *values = add_track_keys(clip, &character->skeleton, 0, PF_TRANSLATION, 481,
                                   even_times(clip->arena, 481, RATE));
    for (int key = 0; key <= 480; key++)
        pf_vec3_store(
            pf_vec3_lerp(corners[key / RATE], corners[key / RATE + 1], (float)(key % RATE) / RATE),
            values + 3 * key);
    for (int power = -4; power < 0; power++) {
        const pf_track *track = reduce(*state, character, clip, pow(10, power))->tracks;
        assert_int_equal(track->key_count, 5);
        assert_memory_equal(track->values, corners, 5 * sizeof *corners);
    }
}

/* Floats are 61 microseconds apart here, and each of the leap's corners is between two of them. */
TEST(a_leap_between_two_float_times_keeps_its_corners)
{
    const double tolerance = 0.001, step = 0x1p-14;
    const double times[] = {0, 520 + 0.9 * step, 520.0078125 + 0.8 * step, 521};
    const pf_character *character = chain_character(*state, 1, bone);
    pf_clip *clip = owned_clip(*state), *reduced;
    float *values = add_track_keys(clip, &character->skeleton, 0, PF_TRANSLATION, 4, times);
    values[6] = values[9] = 1;
    pf_error error;
    pf_reduce_report reached;
    pf_sampling late = {.start = 519, .end = 521, .single_precision = true};
    assert_ok(pf_clip_finish(clip, &character->skeleton, &error));
    assert_ok(pf_clip_reduce(clip, character,
                             &(pf_reduce_options){.tolerance = tolerance, .sampling = &late},
                             &reduced, &reached, &error));
    for (int i = -10; i < 150; i++) {
        double time = 520 + i * step;
        float played[3];
        pf_track_sample(reduced->tracks, &reduced->ease, time, played);
        assert_near(played[0], pf_clamp_double((time - times[1]) / (times[2] - times[1]), 0, 1),
                    tolerance);
    }
    assert_in_range(reduced->tracks->key_count, 4, 8);
    pf_shared_release(reduced);
}

TEST(a_morph_errs_by_its_weight_times_its_displacement)
{
    const pf_outline outlines[] = {{2, (pf_vec3[]){{0, 0, 0}, {1, 0, 0}}, NULL},
                                   {2, (pf_vec3[]){{0, 0, 0}, {1, 5, 0}}, NULL}};
    pf_character *character;
    pf_error error;
    assert_ok(pf_tween_character("line", outlines, 2, PF_POLYLINE_OPEN, &character, &error));
    assert_true(pf_arena_adopt(*state, character));
    pf_clip *clip = owned_clip(*state);
    float *weights = add_track_keys(clip, &character->skeleton, 0, PF_WEIGHTS, 240,
                                    even_times(clip->arena, 240, RATE));
    for (int key = 0; key < 240; key++)
        weights[key] = powf(sinf((float)key / 40), 2);
    const pf_clip *reduced = reduce(*state, character, clip, 0.01);
    assert_in_range(reduced->tracks->key_count, 10, 60);
    for (int key = 0; key < 240; key++) {
        float weight;
        pf_track_sample(reduced->tracks, &reduced->ease, (double)key / RATE, &weight);
        assert_near(weight, weights[key], 0.01 / 5);
    }
}

TEST(ten_still_minutes_after_a_move_take_a_few_keys)
{
    enum {
        COUNT = 600 * RATE
    };
    const pf_character *character = chain_character(*state, 1, bone);
    pf_clip *clip = owned_clip(*state);
    float *values = add_track_keys(clip, &character->skeleton, 0, PF_TRANSLATION, COUNT,
                                   even_times(clip->arena, COUNT, RATE));
    for (int key = 0; key < COUNT; key++)
        values[3 * key] = (float)pf_min_int(key, RATE) + (key == COUNT - 100 ? 1.0f : 0);
    assert_int_equal(reduce(*state, character, clip, 0.001)->tracks->key_count, 6);
}

TEST(the_bound_holds_to_the_end_of_a_very_long_chain)
{
    const pf_character *character = chain_character(*state, 16000, bone);
    pf_clip *clip = swaying_clip(*state, &character->skeleton, 12, RATE, false);
    assert_true(pf_clip_key_count(reduce(*state, character, clip, 8)) <
                pf_clip_key_count(clip) / 2);
    clip->track_count = 2;
    assert_int_equal(reduce(*state, character, clip, 8)->track_count, 2);
}

TEST(a_tolerance_below_rounding_keeps_the_samples)
{
    const pf_character *character = chain_character(*state, 5, bone);
    pf_clip *clip = swaying_clip(*state, &character->skeleton, 50, RATE, false);
    assert_int_equal(pf_clip_key_count(reduce(*state, character, clip, 1e-12)),
                     pf_clip_key_count(clip));
}

TEST(the_bound_holds_on_a_grain_through_the_joins_between_pieces)
{
    for (int variant = 0; variant < 4; variant++) {
        pf_character *character = branching_character(*state, 9, variant & 1);
        pf_clip *clip = swaying_clip(*state, &character->skeleton, 2100, RATE, variant < 2);
        pf_reduce_options options = {.tolerance = (variant & 1 ? 0.0005 : 0.01) * character->size,
                                     .coded = true};
        pf_clip *reduced = reduce_with(*state, character, clip, options);
        for (const pf_track *track = reduced->tracks;
             track < reduced->tracks + reduced->track_count; track++) {
            assert_true(track->grain > 0);
            for (long key = 0; key < track->key_count; key++) {
                const float *kept = track->values + key * track->width;
                float rounded[4];
                memcpy(rounded, kept, (size_t)track->width * sizeof *kept);
                pf_grain_round(track->grain, track->channel, rounded);
                assert_same_point(pf_vec3_load(rounded), pf_vec3_load(kept), 3e-7);
            }
        }
    }
}

TEST(cmu_01_01_keeps_under_23000_keys_at_a_millimetre)
{
    const char *path = "/usr/share/assimp/models/BVH/01_01.bvh";
    if (access(path, R_OK) != 0)
        skip();
    pf_scene *scene = scene_from_file(path);
    assert_true(pf_arena_adopt(*state, scene));
    assert_in_range(pf_clip_key_count(
                        reduce(*state, scene->character, (pf_clip *)scene->clips[0].clip, 0.0177)),
                    1, 23000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_bound_holds_at_every_width_and_fewer_keys_remain_as_it_grows),
        cmocka_unit_test(the_bound_holds_through_shear_mirrors_sliding_and_animated_scale),
        cmocka_unit_test(the_bound_holds_where_joints_slide_without_turning),
        cmocka_unit_test(the_bound_holds_under_a_parent_scaled_flat_and_far_from_the_origin),
        cmocka_unit_test(shared_rows_give_translation_and_rotation_the_same_times),
        cmocka_unit_test(two_turns_on_the_spot_survive_with_their_ends_exact),
        cmocka_unit_test(a_spike_on_a_drifting_chain_keeps_the_tip_in_place),
        cmocka_unit_test(a_square_loop_keeps_exactly_its_corners),
        cmocka_unit_test(a_leap_between_two_float_times_keeps_its_corners),
        cmocka_unit_test(a_morph_errs_by_its_weight_times_its_displacement),
        cmocka_unit_test(ten_still_minutes_after_a_move_take_a_few_keys),
        cmocka_unit_test(the_bound_holds_to_the_end_of_a_very_long_chain),
        cmocka_unit_test(a_tolerance_below_rounding_keeps_the_samples),
        cmocka_unit_test(the_bound_holds_on_a_grain_through_the_joins_between_pieces),
        cmocka_unit_test(cmu_01_01_keeps_under_23000_keys_at_a_millimetre),
    };
    return cmocka_run_group_tests(tests, open_scratch, close_scratch);
}
