/* What holding two feet adds to a player's step. */
#include "author/document/scene.h"
#include "bench/bench.h"
#include "support/check.h"

#include <posefield/edit.h>
#include <posefield/player.h>
#include <posefield/scene.h>

#include <stdio.h>
#include <string.h>

typedef struct held {
    pf_player *player;
    pf_vec3 from, to;
} held;

static void step(void *context, int turn)
{
    held *it = context;
    float u = 0.1f + 0.8f * (float)(turn & 63) / 64;
    pf_player_set_ball(it->player, 0, pf_vec3_lerp(it->from, it->to, u));
    pf_player_step(it->player, 1.0 / 60);
}

/* The ball goes from the first key to the one named. */
static void time_move(pf_scene *scene, const char *puppet, const char *key_name)
{
    const pf_control *control = &scene->controls[0];
    int key = 0;
    while (key < control->key_count - 1 && strcmp(control->keys[key].name, key_name) != 0)
        key++;
    pf_vec3 from = control->keys[0].at, to = control->keys[key].at;
    char work[100];
    snprintf(work, sizeof work, "%s, to \"%s\", beside no contacts", puppet,
             control->keys[key].name);
    pf_error error;
    held runs[2];
    for (int on = 0; on < 2; on++) {
        assert_ok(pf_edit_contacts(scene, on, &error));
        runs[on] = (held){NULL, from, to};
        assert_ok(pf_player_create(scene, &runs[on].player, &error));
    }
    bench_times times =
        bench_measure((bench_job){step, &runs[1], NULL}, (bench_job){step, &runs[0], NULL});
    bench_print(work, times);
    printf("  two held feet add %.3f us\n", 1e6 * (times.ours[pf_lanes_best()] - times.baseline));
    for (int on = 0; on < 2; on++)
        pf_player_destroy(runs[on].player);
}

void bench_contacts(pf_arena *scratch)
{
    pf_scene *scene;
    pf_error error;
    assert_ok(pf_scene_load(PF_SOURCE_DIR "/poses/teddy-dance.posefield", NULL, &scene, &error));
    pf_arena_adopt(scratch, scene);
    const char *const puppets[] = {"the teddy example", "the plain teddy"};
    for (int is_plain = 0; is_plain < 2; is_plain++) {
        if (is_plain)
            assert_ok(pf_edit_follow(scene, (pf_names){0}, NULL, &error));
        time_move(scene, puppets[is_plain], "crouch");     /* both feet flat */
        time_move(scene, puppets[is_plain], "sway right"); /* one pivots, so its sole is checked */
    }
}
