/* Planting with contacts on, holds, and learned walks under a live ball. */
#include "support/check.h"

#include "author/compile/plant.h"
#include "author/perform/holds.h"
#include "author/rig/limbs.h"
#include "runtime/math/transform.h"
#include "support/scenes.h"

#include <posefield/posefield.h>

#include <stdio.h>
#include <stdlib.h>

/* Two units of leg, with bent knees, and four of height. Keys lie along the X axis. */
#define LEG(side, x)                                                                               \
    "{'name': 'leg." side "', 'parent': 'hips', 'translation': [" x ", 0, 0]},"                    \
    "{'name': 'knee." side "', 'parent': 'leg." side "', 'translation': [0, -1, 0.3]},"            \
    "{'name': 'foot." side "', 'parent': 'knee." side "', 'translation': [0, -1, -0.3]},"

static pf_scene *planted_figure(const char *keys, const char *path)
{
    char json[4096];
    snprintf(
        json, sizeof json,
        "{'posefield': 2, 'hold_contacts': true, 'character': {'joints': ["
        "{'name': 'hips', 'translation': [0, 2, 0]}," LEG("L", "0.3") LEG(
            "R",
            "-0.3") "{'name': 'head', 'parent': 'hips', 'translation': [0, 2, 0]}]},"
                    "'travel': {'planting': true, 'root': 'hips', 'feet': ['foot.L', 'foot.R']},"
                    "'controls': [{'name': 'c', 'keys': [%s], 'takes': [{'name': 't', 'path': "
                    "[%s]}]}]}",
        keys, path);
    return scene_from_json(json);
}

static pf_vec3 position(const pf_scene *scene, double time, const char *joint)
{
    return scene_position_at(scene, (pf_moment){.time = time}, joint);
}

static pf_vec3 place(const pf_scene *scene, double time)
{
    return pf_moment_place(scene, &(pf_moment){.time = time});
}

TEST(a_standing_leg_that_twists_turns_the_body)
{
    pf_scene *scene = planted_figure(
        "{'name': 'a', 'at': [0, 0], 'pose': {'leg.R': {'translation': [-0.3, 0.5, 0]}}},"
        "{'name': 'b', 'at': [1, 0], 'pose': {'leg.R': {'translation': [-0.3, 0.5, 0]},"
        " 'leg.L': {'rotation': [0, -0.5, 0, 0.8660254]}}}",
        "[0, 0, 0], [1, 1, 0]");
    assert_near(place(scene, 1).y, PF_PI / 3, 1e-3);
    for (int i = 0; i <= 10; i++)
        assert_vec3_near(position(scene, i / 10.0, "foot.L"), 0.3f, 0, 0, 1e-3);
    pf_scene_destroy(scene);
}

#define LEAP_KEYS                                                                                  \
    "{'name': 'back', 'at': [0, 0], 'pose': {'leg.L': {'translation': [0.3, 0, 1]},"               \
    " 'leg.R': {'translation': [-0.3, 0.5, 0]}}},"                                                 \
    "{'name': 'push', 'at': [1, 0], 'pose': {'leg.L': {'translation': [0.3, 0, -1]},"              \
    " 'leg.R': {'translation': [-0.3, 0.5, 0]}}},"                                                 \
    "{'name': 'air', 'at': [2, 0], 'pose': {'leg.L': {'translation': [0.3, 2, 1]},"                \
    " 'leg.R': {'translation': [-0.3, 2.5, 0]}}}"

TEST(a_jump_keeps_the_velocity_that_it_began_with)
{
    pf_scene *scene = planted_figure(LEAP_KEYS, "[0, 0, 0], [1, 1, 0], [1.3, 2, 0], [1.6, 1, 0]");
    assert_near(place(scene, 1).z, 2, 0.01);
    assert_near(place(scene, 1.5).z - place(scene, 1.1).z, 2 * 0.4, 0.1);
    pf_scene_destroy(scene);
}

TEST(a_ball_that_is_held_in_the_air_comes_to_a_stop)
{
    pf_scene *scene = planted_figure(LEAP_KEYS, "[0, 0, 0], [1, 1, 0], [1.3, 2, 0], [9, 2, 0]");
    assert_near(place(scene, 9).z, place(scene, 2).z, 1e-3);
    pf_scene_destroy(scene);
}

#define WALK PF_SOURCE_DIR "/poses/teddy-walk.posefield"

static pf_scene *teddy(const char *path, bool holds)
{
    pf_error error;
    pf_scene *scene = scene_from_file(path);
    assert_ok(pf_edit_contacts(scene, holds, &error));
    assert_ok(pf_edit_planting(scene, true, (pf_names){0}, NULL, &error));
    return scene;
}

TEST(a_dance_that_ends_where_it_began_does_not_drift)
{
    pf_error error;
    pf_scene *scene = teddy(PF_SOURCE_DIR "/poses/teddy-dance.posefield", true);
    const pf_control *body = scene->controls;
    double times[41];
    pf_vec3 points[41];
    for (int i = 0; i <= 40; i++) {
        times[i] = 0.4 * i;
        points[i] = body->keys[i % 40 % body->key_count].at;
    }
    assert_ok(pf_edit_take_add(scene, body->name, NULL, &(pf_samples){41, times, points}, &error));
    assert_vec3_near(place(scene, scene->duration), 0, 0, 0, 1e-4);
    pf_scene_destroy(scene);
}

static void assert_holds_are_still(const pf_scene *scene, double tolerance)
{
    const pf_walk *walk = scene->travel.walk;
    for (const pf_hold *hold = walk->holds; hold < walk->holds + walk->hold_count; hold++) {
        const char *foot = scene->travel.feet.items[hold->foot].name;
        for (double time = hold->start; time < hold->end; time += 0.023) {
            pf_vec3 moved =
                pf_vec3_sub(position(scene, time, foot), position(scene, hold->start, foot));
            assert_near(hypotf(moved.x, moved.z), 0, tolerance * scene->character->size);
        }
    }
}

TEST(a_planted_walk_goes_straight_on_held_feet)
{
    pf_scene *scene = teddy(WALK, true), *old = teddy(WALK, false);
    assert_in_range(scene->travel.walk->hold_count, 12, 14);
    assert_holds_are_still(scene, 0.001);
    pf_vec3 end = place(scene, scene->duration);
    assert_near(end.y, 0, 2 * PF_DEGREE);
    assert_near(hypotf(end.x, end.z) / place(old, old->duration).z, 1, 0.1);
    pf_scene_destroy(scene);
    pf_scene_destroy(old);
}

TEST(an_edited_hold_is_kept_in_the_take_and_shows_in_every_repeat)
{
    pf_error error;
    pf_scene *scene = teddy(WALK, true);
    int count = scene->travel.walk->hold_count;
    pf_hold hold = scene->travel.walk->holds[2];
    double middle = (hold.start + hold.end) / 2, loop = pf_path_end(scene->controls->takes->raw);
    assert_ok(pf_edit_hold_move(scene, "foot_L", middle, NAN, hold.end + 0.05, &error));
    assert_in_range(scene->controls->takes->hold_count, 2, 4);
    assert_in_range(scene->travel.walk->hold_count, count, count + 1); /* one may span the seam */
    assert_near(scene->travel.walk->holds[3].end, hold.end + 0.05 + loop, 0.02);
    assert_holds_are_still(scene, 0.001);
    assert_ok(pf_edit_hold_delete(scene, "foot_L", middle, &error));
    for (int i = 0; i < scene->travel.walk->hold_count; i++)
        assert_int_equal(scene->travel.walk->holds[i].foot, 1);
    assert_int_equal(pf_edit_hold_delete(scene, "foot_L", middle, &error), PF_INVALID);
    assert_contains(error.message, "is not held");
    assert_int_equal(pf_edit_hold_add(scene, "head", 0, 1, &error), PF_INVALID);
    assert_contains(error.message, "not one of the feet");
    assert_ok(pf_edit_hold_add(scene, "foot_L", hold.start, hold.end, &error));
    assert_near(scene->travel.walk->holds[3].start, hold.start + loop, 0.02);
    assert_ok(pf_edit_holds_reset(scene, &error));
    assert_int_equal(scene->controls->takes->hold_count, 0);
    assert_near(scene->travel.walk->holds[2].end, hold.end, 0);
    pf_scene_destroy(scene);
}

static pf_scene *learned_walk(int keys)
{
    pf_error error;
    pf_scene *scene = scene_from_file(corpus_path("bvh/cmu_12_01_walk.bvh"));
    assert_ok(pf_scene_learn(scene, &(pf_learn_options){.key_count = keys}, NULL, &error));
    return scene;
}

static void assert_stands_under_a_held_ball(const pf_scene *scene)
{
    pf_error error;
    pf_player *player;
    assert_ok(pf_player_create(scene, &player, &error));
    pf_player_set_looping(player, true);
    for (int key = 0; key < scene->controls->key_count; key++) {
        pf_player_set_ball(player, 0, scene->controls->keys[key].at);
        pf_player_step(player, 1.0 / 60);
        pf_vec3 start = pf_player_root(player).translation;
        for (int i = 0; i < (key ? 60 : 600); i++)
            pf_player_step(player, 1.0 / 60);
        assert_same_point(pf_player_root(player).translation, start, 0.01 * scene->character->size);
    }
    pf_player_destroy(player);
}

TEST(a_learned_walk_stands_under_a_held_ball_even_as_version_1_stored_it)
{
    pf_error error;
    pf_scene *scene = learned_walk(8);
    assert_stands_under_a_held_ball(scene);
    pf_take *take = scene->controls->takes;
    scene->travel.path = take->travel;
    *take = (pf_take){.name = take->name, .raw = take->raw};
    assert_ok(pf_edit_contacts(scene, false, &error));
    assert_true(pf_vec3_distance(place(scene, 4), place(scene, 0)) > scene->character->size);
    assert_stands_under_a_held_ball(scene);
    pf_scene_destroy(scene);
}

/* The ball goes round one stride of the take ten times, from a hold of a foot to its next. */
static void assert_circling_walks(const pf_scene *scene, double pace)
{
    pf_error error;
    pf_player *player;
    const pf_hold *holds = scene->travel.walk->holds;
    double from = holds[1].start, to = holds[2].start;
    pf_vec3 stride = pf_vec3_sub(position(scene, to, "Hips"), position(scene, from, "Hips"));
    assert_ok(pf_player_create(scene, &player, &error));
    pf_player_seek(player, from);
    pf_vec3 start = pf_player_root(player).translation;
    for (int i = 0; i <= 600; i++) {
        pf_player_set_ball(player, 0,
                           pf_control_ball(scene->controls, from + (to - from) * (i % 60) / 60));
        pf_player_step(player, (to - from) / 60 / pace);
    }
    pf_vec3 gone = pf_vec3_sub(pf_player_root(player).translation, start);
    assert_near(pf_vec3_dot(gone, stride) / pf_vec3_dot(stride, stride), 10, 1.5);
    pf_player_destroy(player);
}

TEST(circling_the_ball_through_a_learned_walk_walks_at_the_captures_stride)
{
    for (int keys = 8; keys <= 16; keys += 8) {
        pf_scene *scene = learned_walk(keys);
        assert_circling_walks(scene, 1);
        assert_circling_walks(scene, 0.3);
        pf_scene_destroy(scene);
    }
}

TEST(a_restored_player_goes_on_with_its_jump)
{
    pf_error error;
    pf_scene *scene = planted_figure(LEAP_KEYS, "[0, 0, 0]");
    pf_player *players[2];
    for (int i = 0; i < 2; i++)
        assert_ok(pf_player_create(scene, &players[i], &error));
    size_t size = pf_player_state_size(players[0]);
    void *saved = malloc(size);
    for (int step = 0; step < 100; step++) {
        if (step == 70) {
            pf_player_save_state(players[0], saved);
            assert_ok(pf_player_restore_state(players[1], saved, size, &error));
        }
        for (int i = 0; i <= (step >= 70); i++) {
            pf_player_set_ball(players[i], 0, (pf_vec3){(float)step / 50, 0, 0});
            pf_player_step(players[i], 0.02);
        }
    }
    assert_true(pf_player_root_motion(players[1]).translation.z > 0.02f);
    assert_same_point(pf_player_root(players[0]).translation,
                      pf_player_root(players[1]).translation, 0);
    free(saved);
    pf_player_destroy(players[0]);
    pf_player_destroy(players[1]);
    pf_scene_destroy(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_standing_leg_that_twists_turns_the_body),
        cmocka_unit_test(a_jump_keeps_the_velocity_that_it_began_with),
        cmocka_unit_test(a_ball_that_is_held_in_the_air_comes_to_a_stop),
        cmocka_unit_test(a_dance_that_ends_where_it_began_does_not_drift),
        cmocka_unit_test(a_planted_walk_goes_straight_on_held_feet),
        cmocka_unit_test(an_edited_hold_is_kept_in_the_take_and_shows_in_every_repeat),
        cmocka_unit_test(a_learned_walk_stands_under_a_held_ball_even_as_version_1_stored_it),
        cmocka_unit_test(circling_the_ball_through_a_learned_walk_walks_at_the_captures_stride),
        cmocka_unit_test(a_restored_player_goes_on_with_its_jump),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
