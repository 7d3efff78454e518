#include "author/rig/pose.h"
#include "base/arena.h"
#include "base/array.h"
#include "bench/bench.h"
#include "bench/textbook.h"
#include "runtime/math/vec3.h"
#include "runtime/puppet.h"
#include "support/check.h"
#include "support/fields.h"

#include <posefield/learn.h>
#include <posefield/scene.h>

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    BALLS = 256,
    CROWD = 1024,
    CROWD_FRAMES = 50 /* enough to hide the start of a thread */
};

static const float key_spread = 60 * PF_DEGREE;

typedef struct rig {
    pf_field_desc desc;
    pf_field *field;
    textbook *book;
    pf_pose *pose;
    pf_vec3 balls[BALLS];
} rig;

static rig *rig_of(pf_arena *scratch, pf_field_desc desc)
{
    uint64_t seed = 2;
    rig *made = PF_NEW(scratch, rig, 1);
    made->desc = desc;
    made->field = owned_field(scratch, &made->desc);
    made->book = textbook_create(scratch, &made->desc);
    made->pose = owned_pose(scratch, desc.joint_count, 0);
    for (int i = 0; i < BALLS; i++)
        made->balls[i] = random_point(&seed);
    return made;
}

static rig *rig_create(pf_arena *scratch, int keys, int joints)
{
    uint64_t seed = 1;
    return rig_of(scratch, random_field_desc(scratch, &seed, 3, keys, joints, key_spread));
}

static void sample_ours(void *context, int turn)
{
    rig *with = context;
    pf_field_sample(with->field, with->balls[turn % BALLS], with->pose);
}

static void sample_textbook(void *context, int turn)
{
    rig *with = context;
    textbook_sample(with->book, with->balls[turn % BALLS]);
}

static bench_times time_rig(rig *with, const char *what)
{
    bench_times times = bench_measure((bench_job){sample_ours, with, &with->pose->lanes},
                                      (bench_job){sample_textbook, with, NULL});
    char work[100];
    snprintf(work, sizeof work, "%s %d keys x %d joints", what, with->desc.key_count,
             with->desc.joint_count);
    bench_print(work, times);
    return times;
}

static bench_times time_sampling(pf_arena *scratch, int keys, int joints)
{
    return time_rig(rig_create(scratch, keys, joints), "sample");
}

typedef struct recording {
    const char *name, *file, *clip;
} recording;

/* The puppet that `learn` makes of it, which still has the clip. */
static const pf_puppet *learn_puppet(pf_arena *scratch, const char *corpus, recording from,
                                     int keys, int *clip)
{
    char path[1024];
    snprintf(path, sizeof path, "%s/%s", corpus, from.file);
    pf_scene *scene;
    pf_puppet *puppet;
    pf_error error;
    assert_ok(pf_scene_load(path, NULL, &scene, &error));
    *clip = from.clip ? pf_scene_find_clip(scene, from.clip) : 0;
    pf_learn_options options = {.key_count = keys, .clip_count = 1, .clips = clip};
    if (keys)
        assert_ok(pf_scene_learn(scene, &options, NULL, &error));
    assert_ok(pf_scene_compile(scene, &puppet, &error));
    pf_scene_destroy(scene);
    pf_arena_adopt(scratch, puppet);
    return puppet;
}

/* The ball follows the learned take. */
static void time_learned(pf_arena *scratch, const char *corpus, recording from, int keys)
{
    int clip;
    const pf_puppet *puppet = learn_puppet(scratch, corpus, from, keys, &clip);
    const pf_field *field = puppet->controls[0].field;
    int joints = pf_puppet_joint_count(puppet);
    pf_transform *poses = PF_NEW(scratch, pf_transform, keys * joints);
    pf_pose *pose = owned_pose(scratch, joints, field->table.first->weight_count);
    for (int key = 0; key < field->layout.count; key++) {
        pf_key_table_copy(&field->table, key, pose);
        pf_pose_get_all(pose, &poses[key * joints], NULL);
    }
    rig *with = rig_of(scratch, (pf_field_desc){.dimensions = 2,
                                                .key_count = field->layout.count,
                                                .joint_count = joints,
                                                .markers = field->layout.markers,
                                                .poses = poses,
                                                .kernel = field->weighting.kernel});
    const pf_path *take = puppet->controls[0].takes[0].path;
    for (int i = 0; i < BALLS; i++)
        with->balls[i] = pf_path_sample(take, pf_path_end(take) * (i + 0.5) / BALLS);
    time_rig(with, from.name);
}

/* `learn` makes no more than a hundred keys, so these are a clip's frames on random markers. */
static void time_frames(pf_arena *scratch, const char *corpus, recording from, int keys)
{
    int clip;
    const pf_puppet *puppet = learn_puppet(scratch, corpus, from, 0, &clip);
    int joints = pf_puppet_joint_count(puppet);
    uint64_t seed = 1;
    pf_field_desc desc = random_field_desc(scratch, &seed, 3, keys, joints, 0);
    pf_transform *poses = PF_NEW(scratch, pf_transform, keys * joints);
    pf_player *player;
    assert_int_equal(pf_player_start(puppet, &player, NULL), PF_OK);
    pf_player_start_clip(player, clip, &(pf_playback){.keeps_travel = true});
    for (int key = 0; key < keys; key++) {
        pf_player_step(player, pf_puppet_clip_info(puppet, clip).duration / keys);
        pf_pose_get_all(pf_player_pose(player), &poses[key * joints], NULL);
    }
    pf_player_destroy(player);
    desc.poses = poses;
    time_rig(rig_of(scratch, desc), from.name);
}

static void time_recordings(pf_arena *scratch, const char *corpus)
{
    static const recording recordings[] = {{"Fox", "gltf/Fox.glb", "Run"},
                                           {"CMU 05_20", "bvh/cmu_05_20_dance.bvh", NULL},
                                           {"Knight", "gltf/KayKit_Knight.glb", "Running_A"}};
    for (int i = 0; i < PF_COUNT(recordings); i++) {
        for (int keys = 4; keys <= 16; keys *= 2)
            time_learned(scratch, corpus, recordings[i], keys);
        for (int keys = 256; keys <= PF_MAX_KEYS; keys *= 4)
            time_frames(scratch, corpus, recordings[i], keys);
    }
}

static void refit_ours(void *context, int turn __attribute__((unused)))
{
    pf_field *field = NULL;
    pf_field_create(&((rig *)context)->desc, &field, NULL);
    pf_field_destroy(field);
}

static void refit_textbook(void *context, int turn __attribute__((unused)))
{
    textbook_fit(((rig *)context)->book);
}

typedef struct crowd {
    const pf_field *field;
    int count;
    pf_vec3 *balls;
    pf_pose **poses;
} crowd;

static void *play_crowd(void *context)
{
    const crowd *part = context;
    for (int frame = 0; frame < CROWD_FRAMES; frame++)
        pf_field_sample_crowd(part->field, part->count, part->balls, part->poses);
    return NULL;
}

static void play_on_one_thread(void *context, int turn __attribute__((unused)))
{
    play_crowd(context);
}

static void play_on_two_threads(void *context, int turn __attribute__((unused)))
{
    const crowd *all = context;
    int half = all->count / 2;
    crowd first = {all->field, half, all->balls, all->poses};
    crowd second = {all->field, half, all->balls + half, all->poses + half};
    pthread_t thread;
    if (pthread_create(&thread, NULL, play_crowd, &second))
        return;
    play_crowd(&first);
    pthread_join(thread, NULL);
}

static void time_crowd(pf_arena *scratch)
{
    const rig *with = rig_create(scratch, 8, 64);
    crowd all = {with->field, CROWD, PF_NEW(scratch, pf_vec3, CROWD),
                 PF_NEW(scratch, pf_pose *, CROWD)};
    for (int member = 0; member < CROWD; member++) {
        all.balls[member] = with->balls[member % BALLS];
        all.poses[member] = owned_pose(scratch, with->desc.joint_count, 0);
    }
    bench_times times = bench_measure((bench_job){play_on_two_threads, &all, NULL},
                                      (bench_job){play_on_one_thread, &all, NULL});
    times.baseline /= CROWD_FRAMES;
    times.ours[pf_lanes_best()] /= CROWD_FRAMES;
    bench_print("crowd of 1,024 (8 x 64): two threads against one", times);
}

void bench_field(pf_arena *scratch)
{
    const int key_counts[] = {3, 8, 32}, joint_counts[] = {24, 64, 256};
    bench_times times[3 * 3];
    for (int i = 0; i < PF_COUNT(times); i++)
        times[i] = time_sampling(scratch, key_counts[i / 3], joint_counts[i % 3]);
    bench_print("geometric mean of those, against textbook C", bench_mean(times, PF_COUNT(times)));
    time_sampling(scratch, 128, 64);
    for (int i = 0; i < 2 * PF_COUNT(joint_counts); i++)
        time_sampling(scratch, i < 3 ? 256 : PF_MAX_KEYS, joint_counts[i % 3]);
    const char *corpus = getenv("POSEFIELD_CORPUS");
    if (corpus)
        time_recordings(scratch, corpus);

    rig *with = rig_create(scratch, 32, 64);
    bench_print("refit 32 keys x 64 joints, against dgesv",
                bench_measure((bench_job){refit_ours, with, NULL},
                              (bench_job){refit_textbook, with, NULL}));
    time_crowd(scratch);
}
