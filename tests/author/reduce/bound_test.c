/* The tolerance, measured on the deformed vertices of the written file at times between samples. */
#include "author/rig/deform.h"
#include "formats/export.h"
#include "runtime/kinematics.h"
#include "support/check.h"
#include "support/scenes.h"

#include <stdio.h>
#include <stdlib.h>

#define OSCILLATOR(joint, channel, amplitude, speed, movement, start, end)                         \
    "{'name': '" joint channel "', 'joints': ['" joint "'], 'channel': '" channel                  \
    "', 'amplitude': " #amplitude ", 'speed': " #speed ", 'movement': " #movement                  \
    ", 'start': " #start ", 'end': " #end "}"
#define SWINGING_ARM(...) ARM_SCENE "'oscillators': [" OSCILLATOR(__VA_ARGS__) "]}"

typedef struct rig {
    pf_pose *pose;
    pf_mat4 *model;
    pf_vec3 *points; /* the joints, then every vertex */
} rig;

static int point_count(const pf_character *character)
{
    int count = character->skeleton.joint_count;
    for (int i = 0; i < character->mesh_count; i++)
        count += character->meshes[i].vertex_count;
    return count;
}

static rig make_rig(pf_arena *owner, const pf_character *character)
{
    return (rig){pf_pose_clone(owner, character->skeleton.rest),
                 PF_NEW(owner, pf_mat4, character->skeleton.joint_count),
                 PF_NEW(owner, pf_vec3, point_count(character))};
}

static void deform(const pf_character *character, rig posed)
{
    pf_vec3 *next = posed.points;
    pf_skeleton_model_matrices(&character->skeleton, posed.pose, posed.model);
    for (int joint = 0; joint < character->skeleton.joint_count; joint++)
        *next++ =
            (pf_vec3){posed.model[joint].m[12], posed.model[joint].m[13], posed.model[joint].m[14]};
    for (int i = 0; i < character->mesh_count; next += character->meshes[i++].vertex_count)
        pf_mesh_deform(character, &character->meshes[i], posed.pose, posed.model, next, NULL);
}

/* The span to look at, and at how many times. `exact` makes those its two ends. */
typedef struct look {
    double start, end;
    int count;
    bool exact;
} look;

static double measure(const pf_scene *scene, const char *path, look at)
{
    const pf_character *character = scene->character;
    pf_scene *written = scene_from_file(path);
    pf_clip *clip;
    pf_error error;
    int index = pf_max_int(pf_scene_find_clip(written, "out"), 0), count = point_count(character);
    assert_ok(pf_clip_bind(written->clips[index].clip, &character->skeleton, &clip, &error));
    for (int i = 0; character->skeleton.joint_count == 1 && i < clip->track_count; i++)
        clip->tracks[i].joint = 0; /* bare rows do not name their joint */
    pf_workspace *workspace = pf_workspace_create(scene);
    rig truth = make_rig(written->arena, character), played = make_rig(written->arena, character);
    uint64_t seed = 1;
    double largest = 0;
    for (int i = 0; i < at.count; i++) {
        double share =
            at.exact ? i / (at.count - 1.0) : (i + (double)random_between(&seed, 0, 1)) / at.count;
        double time = at.start * (1 - share) + at.end * share;
        pf_scene_evaluate(scene, &(pf_moment){.time = time, .past_is_unchanged = true}, workspace,
                          truth.pose);
        pf_clip_sample(clip, time, NULL, played.pose);
        deform(character, truth);
        deform(character, played);
        for (int point = 0; point < count; point++)
            largest = fmax(largest, pf_vec3_distance(truth.points[point], played.points[point]));
    }
    pf_shared_release(workspace);
    pf_shared_release(clip);
    pf_scene_destroy(written);
    return largest;
}

/* Takes over the scene. A tolerance of 0 is the default. Returns the error over the reported one.
 */
static double check_bound(pf_scene *scene, const char *name, double tolerance, look at)
{
    pf_export_options options = {
        .name = "out", .has_tolerance = tolerance > 0, .tolerance = tolerance};
    pf_export_report report;
    pf_error error;
    assert_ok(pf_scene_export(scene, scratch_path(name), &options, &report, &error));
    at.end = at.end > 0 ? at.end : scene->duration;
    double measured = measure(scene, scratch_path(name), at);
    pf_scene_destroy(scene);
    assert_near(report.error, 0, report.tolerance);
    assert_near(measured, 0, report.tolerance);
    assert_near(measured, 0, 1.03 * report.error);
    return measured / report.error;
}

static pf_scene *example(const char *name)
{
    char path[512];
    snprintf(path, sizeof path, "%s/poses/%s.posefield", PF_SOURCE_DIR, name);
    return scene_from_file(path);
}

/* A character's own clip, as the performance. */
static pf_scene *playing(const char *path, const char *clip, const char *more)
{
    char json[1024];
    snprintf(json, sizeof json, "{'posefield': 1, 'character': '%s', 'clip': '%s'%s}", path, clip,
             more);
    return scene_from_json(json);
}

TEST(the_corners_of_a_box_that_swings_and_slides_stay_within_it)
{
    const char *bell =
        "{'posefield': 1, 'character': {'joints': [{'name': 'bell', 'shapes': [{'shape': 'box', "
        "'translation': [0, -0.5, 0], 'size': [0.3, 1, 0.3]}]}]}, 'oscillators': [" OSCILLATOR(
            "bell", "rz", 30, 2, 1.5, 0,
            6) "," OSCILLATOR("bell", "tx", 0.5, 2, 2, 0,
                              6) "," OSCILLATOR("bell", "rx", 20, 2, 1.2, 0,
                                                6) "," OSCILLATOR("bell", "tz", 0.3, 2, 3, 0,
                                                                  6) "]}";
    for (int i = 0; i < 4; i++)
        assert_near(check_bound(scene_from_json(bell), i & 1 ? "a.keys" : "a.glb", i & 2 ? 0.02 : 0,
                                (look){.count = 5000}),
                    1, 0.05);
}

TEST(the_robin_stays_within_a_coarse_tolerance)
{
    assert_near(check_bound(example("robin"), "a.glb", 0.02, (look){.count = 600}), 1, 0.1);
}

TEST(an_oscillator_of_any_speed_is_followed)
{
    const char *scenes[] = {SWINGING_ARM("arm", "rz", 40, 2, 0.008333333333333333, 0, 1),
                            SWINGING_ARM("arm", "rz", 40, 2, 0.002777777777777778, 0, 0.1),
                            SWINGING_ARM("arm", "ty", 1, 720, 1, 0.013, 0.213),
                            SWINGING_ARM("arm", "ry", 41253, 2, 2, 0, 0.25),
                            SWINGING_ARM("arm", "rz", 40, 2, 0.001, 0.5011, 0.5021)};
    for (int i = 0; i < 10; i++)
        check_bound(scene_from_json(scenes[i / 2]), i & 1 ? "a.keys" : "a.glb", 0,
                    (look){.count = 7001});
}

TEST(a_jump_is_right_on_its_instant_and_just_beside_it)
{
    const char *sawtooth = SWINGING_ARM("arm", "rz", 40, 0.5, 0.7, 0, 2.8);
    const char *steps = scratch_file(
        "steps.keys",
        "keys 1\ncharacter {\"joints\": [{\"name\": \"a\"}]}\njoint \"a\"\n"
        "interpolation translation step\n0 0 0 0 0 1 0 0\n0.7 5 0 0 0 1 0 20\n2 1 0 0 0 1 0 0\n");
    for (int i = 0; i < 4; i++) {
        const char *name = i & 1 ? "a.keys" : "a.glb";
        look at = {0.7 - 3e-6, i & 2 ? 0.7 : 0.7 + 3e-6, 2, true};
        check_bound(scene_from_json(sawtooth), name, 0, at);
        check_bound(playing(steps, "steps", ""), name, 0, at);
    }
    check_bound(scene_from_json(sawtooth), "a.glb", 0, (look){.count = 5000});
}

TEST(a_quick_spring_and_a_limit_are_followed_late_in_a_long_performance)
{
    const char *json = ARM_SCENE "'oscillators': [" OSCILLATOR(
        "root", "rz", 50, 2, 0.5, 898,
        900) "],"
             "'follow_through': [{'joint': 'arm', 'lag': 0.02, 'bounce': 1}],"
             "'limits': [{'joint': 'root', 'rz': {'min': -33, 'max': 41}}]}";
    check_bound(scene_from_json(json), "a.glb", 0, (look){897.5, 900, 9001, false});
}

TEST(a_kick_is_followed_across_the_joins_between_pieces)
{
    pf_scene *scene = example("teddy-kick");
    pf_error error;
    scene->controls[0].takes[0].cleanup.repeats = 3;
    assert_ok(pf_scene_prepare(scene, &error));
    check_bound(scene, "a.glb", 0, (look){.count = 700});
}

/* Fades that are shorter than a step of the grid, at times that are not on it. */
TEST(cross_fades_cuts_and_repeats_of_strips_are_followed)
{
    const char *json =
        "{'posefield': 2, 'character': {'joints': [{'name': 'arm'},"
        "{'name': 'hand', 'parent': 'arm', 'translation': [1, 0, 0]}]},"
        "'controls': [{'name': 'c', 'joints': ['arm'], 'keys': [{'name': 'a', 'at': [0, 0]},"
        "{'name': 'b', 'at': [1, 0], 'pose': {'arm': {'rotation': [0, 0, 0.6, 0.8]}}}],"
        "'takes': [{'name': 'up', 'path': [[0, 0, 0], [0.31, 1, 0]]},"
        "{'name': 'flick', 'path': [[0, 0, 0], [0.1001, 0, 0], [0.1004, 1, 0], [0.1007, 0, 0], "
        "[0.4, 0, 0]]}],"
        "'strips': [{'source': 'up', 'repeats': 2.5}, {'source': 'flick', 'start': 0.772, 'speed': "
        "1.3},"
        "{'source': 'up', 'start': 0.95, 'trim_start': 0.1}, {'source': 'flick', 'start': 1.3}]}]}";
    for (int i = 0; i < 2; i++) {
        const char *name = i ? "a.keys" : "a.glb";
        check_bound(scene_from_json(json), name, 0, (look){.count = 20000});
        check_bound(scene_from_json(json), name, 0, (look){1.3 - 3e-6, 1.3, 2, true});
    }
    char layers[1024];
    snprintf(layers, sizeof layers,
             "{'posefield': 2, 'character': '%s', 'layers': [{'name': 'moves', 'strips': ["
             "{'source': 'Walk', 'repeats': 1.5}, {'source': 'Run', 'start': 0.9, 'trim_end': 0.5},"
             "{'source': 'Survey', 'start': 1.7003, 'speed': 9, 'fade_out': 0.002}]}]}",
             corpus_path("gltf/Fox.glb"));
    check_bound(scene_from_json(layers), "a.glb", 0, (look){.count = 2000});
}

TEST(vertices_that_morph_on_a_moving_joint_stay_within_it)
{
    const char *more =
        ", 'oscillators': [" OSCILLATOR("AnimatedMorphCube", "rz", 50, 2, 0.9, 0, 4) "]";
    for (int i = 0; i < 2; i++)
        check_bound(playing(corpus_path("gltf/AnimatedMorphCube.glb"), "Square", more), "a.glb",
                    i * 0.05, (look){.count = 4000});
}

TEST(skinned_and_scaled_characters_stay_within_it)
{
    static const char *const clips[][2] = {{"gltf/Fox.glb", "Run"},
                                           {"gltf/CesiumMan.glb", "clip_0"},
                                           {"gltf/RobotExpressive.glb", "Death"},
                                           {"gltf/KayKit_Knight.glb", "Cheer"},
                                           {"gltf/InterpolationTest.glb", "CubicSpline Scale"}};
    for (int i = 0; i < 10; i++) {
        pf_scene *scene = playing(corpus_path(clips[i / 2][0]), clips[i / 2][1], "");
        check_bound(scene, "a.glb", (i & 1) * 0.01 * scene->character->size, (look){.count = 200});
    }
}

static pf_scene *swelling(const char *character, const char *joint, const char *channel,
                          const char *rest, const char *peak)
{
    char keys[1024];
    snprintf(keys, sizeof keys,
             "keys 1\ncharacter %s\njoint \"%s\"\ninterpolation %s catmull-rom\n"
             "%s 0 %s\n%s 0.4 %s\n%s 1 %s\n",
             character, joint, channel, channel, rest, channel, peak, channel, rest);
    return scene_from_file(scratch_file("swell.keys", keys));
}

/* Takes over the scene. Chasing its rounding would take a key every few microseconds. */
static void check_too_coarse(pf_scene *scene)
{
    pf_export_report report;
    pf_error error;
    assert_ok(pf_scene_export(scene, scratch_path("a.glb"), NULL, &report, &error));
    assert_in_range(report.keys_after, 3, 20000);
    assert_true(report.error > report.tolerance);
    pf_scene_destroy(scene);
}

TEST(a_mesh_that_swells_is_followed_as_closely_as_floats_can)
{
    const char *box = "{\"joints\": [{\"name\": \"a\", \"shapes\": [{\"shape\": \"box\"}]}]}";
    check_bound(swelling(box, "a", "scale", "1 1 1", "1000 1000 1000"), "a.glb", 0,
                (look){.count = 5000});
    check_too_coarse(swelling(box, "a", "scale", "1 1 1", "1e9 1e9 1e9"));
    char cube[512];
    snprintf(cube, sizeof cube, "\"%s\"", corpus_path("gltf/AnimatedMorphCube.glb"));
    check_too_coarse(swelling(cube, "AnimatedMorphCube", "weights", "0 0", "1e9 -1e9"));
}

static void check_refused(const char *json, const char *name, const char *cause)
{
    pf_scene *scene = scene_from_json(json);
    pf_error error;
    assert_int_equal(pf_scene_export(scene, scratch_path(name), NULL, NULL, &error), PF_LIMIT);
    assert_contains(error.message, cause);
    pf_scene_destroy(scene);
}

TEST(what_a_file_cannot_follow_or_hold_is_refused_by_name)
{
    check_refused(SWINGING_ARM("arm", "rz", 40, 2, 0.1, 0, 54000), "a.glb",
                  "key times are 3.9 ms apart");
    check_refused(SWINGING_ARM("arm", "rz", 40, 0.5, 9, 0, 54000), "a.glb", "key times are");
    check_refused(SWINGING_ARM("arm", "rz", 40, 2, 0.01, 0, 54000), "a.keys", "limit of 512 MiB");
    check_refused(SWINGING_ARM("arm", "rz", 40, 1e9, 1, 0, 1), "a.keys", "samples a second");
}

static bool is_past_half(void *context)
{
    return *(double *)context > 0.5;
}

static void note_progress(void *context, double fraction)
{
    assert_true(fraction >= *(double *)context && fraction <= 1);
    *(double *)context = fraction;
}

TEST(an_export_can_be_cancelled_and_leaves_no_file)
{
    static const char *const names[] = {"stop.glb", "stop.keys", "stop.bvh", "stop.usda"};
    pf_scene *scene = scene_from_json(SWINGING_ARM("arm", "rz", 40, 2, 1, 0, 100));
    for (int i = 0; i < 4; i++) {
        double progress = 0;
        pf_cancellable stop = {{NULL, note_progress, &progress}, is_past_half};
        pf_export_options options = {.reporter = pf_cancellable_reporter(&stop)};
        assert_int_equal(pf_scene_export(scene, scratch_path(names[i]), &options, NULL, NULL),
                         PF_CANCELLED);
        assert_near(progress, 0.6, 0.1);
        assert_null(fopen(scratch_path(names[i]), "rb"));
    }
    pf_scene_destroy(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_corners_of_a_box_that_swings_and_slides_stay_within_it),
        cmocka_unit_test(the_robin_stays_within_a_coarse_tolerance),
        cmocka_unit_test(an_oscillator_of_any_speed_is_followed),
        cmocka_unit_test(a_jump_is_right_on_its_instant_and_just_beside_it),
        cmocka_unit_test(a_quick_spring_and_a_limit_are_followed_late_in_a_long_performance),
        cmocka_unit_test(a_kick_is_followed_across_the_joins_between_pieces),
        cmocka_unit_test(cross_fades_cuts_and_repeats_of_strips_are_followed),
        cmocka_unit_test(vertices_that_morph_on_a_moving_joint_stay_within_it),
        cmocka_unit_test(skinned_and_scaled_characters_stay_within_it),
        cmocka_unit_test(a_mesh_that_swells_is_followed_as_closely_as_floats_can),
        cmocka_unit_test(what_a_file_cannot_follow_or_hold_is_refused_by_name),
        cmocka_unit_test(an_export_can_be_cancelled_and_leaves_no_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
