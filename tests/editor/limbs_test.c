/* Pole handles, recorded grabs that land on the pointer, and keys that start clean. */
#include "editor/tools/tools.h"
#include "support/sessions.h"
#include "support/stage.h"

#include <stdlib.h>
#include <string.h>

#define TEDDY PF_SOURCE_DIR "/poses/teddy-dance.posefield"

/* A leg with its knee bent towards +Z. */
#define LEG                                                                                        \
    "{'posefield': 1, 'character': {'joints': [{'name': 'root'},"                                  \
    "{'name': 'hip', 'parent': 'root', 'translation': [0, 2, 0]},"                                 \
    "{'name': 'tail', 'parent': 'root', 'translation': [0, 2, -1]},"                               \
    "{'name': 'knee', 'parent': 'hip', 'translation': [0, -1, 0.5]},"                              \
    "{'name': 'foot', 'parent': 'knee', 'translation': [0, -1, -0.5]},"                            \
    "{'name': 'toe', 'parent': 'foot', 'translation': [0, 0, 0.3]}]}"

TEST(a_pole_swings_the_knee_round_and_leaves_the_foot)
{
    const char *const ends[] = {"foot", "toe"};
    for (int i = 0; i < PF_COUNT(ends); i++) {
        pf_session *session = session_from_json(LEG "}");
        session_run(session, "pose.pole 7,3,0 joint=%s", ends[i]);
        assert_vec3_near(shown_position(session, "knee"), 0.5f, 1, 0, 1e-5);
        assert_vec3_near(shown_position(session, "foot"), 0, 0, 0, 1e-5);
        assert_vec3_near(shown_position(session, "toe"), 0, 0, 0.3f, 1e-5);
        session_refuses(session, "pose.pole 1,0,0 joint=knee", "no knee or elbow");
        pf_session_destroy(session);
    }
}

TEST(a_pole_stops_where_a_limit_would_move_the_foot)
{
    pf_session *session = session_from_json(LEG "}");
    session_run(session, "limit.set ry min=-30 max=30 joints=hip");
    session_run(session, "pose.pole 7,1,0 joint=foot");
    assert_vec3_near(shown_position(session, "knee"), 0.25f, 1, 0.4330f, 2e-3);
    assert_vec3_near(shown_position(session, "foot"), 0, 0, 0, 1e-3);
    pf_session_destroy(session);
}

TEST(real_knees_are_aimed_even_with_a_loose_foot)
{
    const struct {
        const char *file, *foot, *knee;
    } rigs[] = {{"gltf/RobotExpressive.glb", "Foot.L", "LowerLeg.L"},
                {"gltf/KayKit_Knight.glb", "foot.l", "lowerleg.l"},
                {"gltf/CesiumMan.glb", "leg_joint_L_3", "leg_joint_L_2"}};
    for (int i = 0; i < PF_COUNT(rigs); i++) {
        pf_session *session = session_from_file(corpus_path(rigs[i].file));
        float size = session->scene->character->size;
        pf_vec3 lifted = shown_position(session, rigs[i].foot);
        lifted.y += 0.04f * size;
        session_run(session, "pose.reach %v joint=%q", lifted, rigs[i].foot);
        pf_vec3 knee = shown_position(session, rigs[i].knee);
        pf_vec3 foot = shown_position(session, rigs[i].foot);
        session_run(session, "pose.pole %v joint=%q", pf_vec3_add(knee, (pf_vec3){9 * size, 0, 0}),
                    rigs[i].foot);
        assert_true(shown_position(session, rigs[i].knee).x > knee.x + 0.01f * size);
        assert_same_point(shown_position(session, rigs[i].foot), foot, 2e-4 * size);
        pf_session_destroy(session);
    }
}

TEST(dragging_the_pole_handle_is_one_step)
{
    stage *play = stage_open(LEG "}");
    stage_run(play, "select.joints foot");
    stage_action(play, "view.front");
    stage_key(play, 'T', 0);
    pf_point handle;
    assert_true(pf_pole_handle(play->editor, &handle));
    /* From the front, it stands 64 points before the knee; as far to the side makes nearly 45. */
    stage_drag(play, handle, (pf_point){handle.x + 64, handle.y}, PF_BUTTON_LEFT);
    pf_vec3 knee = stage_position(play, "knee");
    assert_true(knee.x > 0.1f && knee.z > 0);
    assert_near(hypotf(knee.x, knee.z), 0.5, 1e-4);
    assert_vec3_near(stage_position(play, "foot"), 0, 0, 0, 1e-5);
    stage_run(play, "edit.undo");
    assert_null(play->session->scene->unkeyed);
    stage_close(play);
}

enum {
    STEPS = 20
};

/* An arc for the teddy's foot that its keys do not follow. */
static pf_point on_arc(pf_point start, int step)
{
    float angle = PF_PI * (float)step / STEPS;
    return (pf_point){start.x - 16 * (1 - cosf(angle)), start.y - 30 * sinf(angle / 2)};
}

/* Returns how far from the pointer the take leaves the foot, at worst, in points. */
static float record_arc(stage *play, bool shows_it_landed)
{
    stage_run(play, "key.go ready");
    pf_point start = stage_joint_point(play, "foot_L");
    stage_key(play, 'R', PF_CTRL);
    stage_press(play, start, PF_BUTTON_LEFT);
    for (int step = 1; step <= STEPS; step++) {
        stage_move(play, on_arc(start, step), 0.05);
        if (shows_it_landed)
            assert_near(pf_point_distance(stage_joint_point(play, "foot_L"), play->pointer), 0, 1);
    }
    stage_release(play, PF_BUTTON_LEFT);
    float worst = 0;
    for (int step = 1; step <= STEPS; step++) {
        pf_moment moment = {.time = 0.05 * step};
        pf_vec3 foot = scene_position_at(play->session->scene, moment, "foot_L");
        worst = pf_max(pf_point_distance(stage_point(play, foot), on_arc(start, step)), worst);
    }
    return worst;
}

TEST(a_recorded_grab_lands_on_the_pointer_for_as_long_as_its_take_plays)
{
    stage *play = stage_open(TEDDY);
    stage_key(play, 'G', 0);
    stage_action(play, "tool.record_exactly");
    assert_true(record_arc(play, false) > 3);
    assert_int_equal(play->session->scene->layer_count, 0);
    const char *loose = pf_control_take(pf_session_control(play->session))->name;
    pf_moment end = {.time = 1};
    pf_vec3 missed = scene_position_at(play->session->scene, end, "foot_L");
    pf_vec3 planted = scene_position_at(play->session->scene, (pf_moment){0}, "foot_L");
    assert_true(pf_vec3_distance(missed, planted) > 0.05f); /* the contact lets go of a pull */
    char line[64];
    snprintf(line, sizeof line, "take.activate %s", loose);

    stage_action(play, "tool.record_exactly");
    assert_near(record_arc(play, true), 0, 1);
    pf_vec3 landed = scene_position_at(play->session->scene, end, "foot_L");
    stage_run(play, "take.rename exact ; control.rename bear");
    stage_run(play, line);
    assert_same_point(scene_position_at(play->session->scene, end, "foot_L"), missed, 0);
    stage_run(play, "take.activate exact");
    assert_same_point(scene_position_at(play->session->scene, end, "foot_L"), landed, 0);
    stage_run(play, "take.unland take=exact");
    assert_same_point(scene_position_at(play->session->scene, end, "foot_L"), missed, 0.01);
    stage_close(play);
}

static pf_vec3 foot_at(const stage *play, double time)
{
    return scene_position_at(play->session->scene, (pf_moment){.time = time}, "foot_L");
}

TEST(a_landing_goes_wherever_its_take_does_and_is_undone_with_it)
{
    static const struct {
        const char *line;
        double time; /* of what was recorded at 0.8 s */
    } edits[] = {{"take.clean shift=2", 2.8},
                 {"take.clean time_scale=2", 1.6},
                 {"take.retime 0,0,3,1", 2.4},
                 {"take.clean trim_start=0.5 shift=1", 1.8},
                 {"strip.set body 0 start=1 trim_start=0.5 speed=0.5", 1.6},
                 {"take.clean shift=2 ; take.punch 2.1,0,0,0,2.4,0,0,0", 2.8}};
    stage *play = stage_open(TEDDY);
    int takes = pf_session_control(play->session)->take_count;
    stage_key(play, 'G', 0);
    record_arc(play, true);
    pf_vec3 landed = foot_at(play, 0.8);
    for (int i = 0; i < PF_COUNT(edits); i++) {
        stage_run(play, edits[i].line);
        assert_same_point(foot_at(play, edits[i].time), landed, 1e-3);
        stage_key(play, 'Z', PF_CTRL);
    }
    stage_key(play, 'Z', PF_CTRL);
    assert_int_equal(pf_session_control(play->session)->take_count, takes);
    stage_close(play);
}

/* A second and a half along the arc; checks the steps that the take that plays should have. */
static void record_and_check(stage *play, double start, int first, int last, double earlier)
{
    stage_run(play, "key.go ready");
    pf_point origin = stage_joint_point(play, "foot_L");
    stage_key(play, 'R', PF_CTRL);
    stage_press(play, origin, PF_BUTTON_LEFT);
    for (int step = 1; step <= 30; step++)
        stage_move(play, on_arc(origin, step * STEPS / 30), 0.05);
    stage_release(play, PF_BUTTON_LEFT);
    for (int step = first; step <= last; step++) {
        pf_point foot = stage_point(play, foot_at(play, start + 0.05 * step - earlier));
        assert_near(pf_point_distance(foot, on_arc(origin, step * STEPS / 30)), 0, 1.5);
    }
}

TEST(each_lap_and_a_punch_in_land_too)
{
    stage *play = stage_open(TEDDY);
    stage_key(play, 'G', 0);
    stage_run(play, "time.range 0 0.6");
    play->editor->recorder.settings.loop = true;
    record_and_check(play, 0, 13, 23, 0.6);
    pf_vec3 before = foot_at(play, 0.1);
    play->editor->recorder.settings =
        (pf_recorder_settings){.speed = 1, .punch = true, .punch_in = 0.4, .punch_out = 1.2};
    record_and_check(play, 0, 11, 23, 0);
    assert_same_point(foot_at(play, 0.1), before, 1e-4);
    stage_close(play);
}

static const pf_key *last_key(const pf_session *session)
{
    return &session->scene->controls[0].keys[session->scene->controls[0].key_count - 1];
}

TEST(a_new_key_has_nothing_of_other_keys_wherever_the_ball_is)
{
    const char *const balls[] = {"0,1", "0.2,0.8"};
    for (int i = 0; i < PF_COUNT(balls); i++) {
        stage *play = stage_open(TWO_LAYER_SCENE "}");
        session_run(play->session, "ball.move %s ; pose.set root translation=0,0,1", balls[i]);
        stage_key(play, 'K', 0);
        assert_int_equal(play->session->scene->controls[0].key_count, 4);
        assert_null(play->session->scene->unkeyed);
        assert_same_point(last_key(play->session)->at, play->session->scene->controls[0].ball, 0);
        assert_vec3_near(stage_position(play, "hand"), 1, 1, 1, 1e-5);
        stage_run(play, "key.go up");
        assert_vec3_near(stage_position(play, "hand"), 1, 1, 0, 1e-5);
        stage_close(play);
    }
}

TEST(a_mixture_is_announced_and_can_be_taken_out)
{
    stage *play = stage_open(TWO_LAYER_SCENE "}");
    stage_run(play, "ball.move 0.2,0.8 ; pose.set root translation=0,0,1");
    pf_rect picture = play->editor->viewport.lens.rect;
    pf_point place = {picture.x, picture.y + 53};
    while (!strstr(pf_ui_hovered_tip(&play->editor->ui), "Take all keys out")) {
        assert_true((place.x += 10) < picture.x + picture.width);
        stage_move(play, place, 0);
    }
    stage_click(play, place);
    assert_vec3_near(stage_position(play, "hand"), 2, 0, 1, 1e-6);
    stage_move(play, place, 0);
    assert_string_equal(pf_ui_hovered_tip(&play->editor->ui), "");
    stage_run(play, "edit.undo");
    stage_run(play, "key.start_from ; key.set");
    assert_vec3_near(stage_position(play, "hand"), 1, 1, 1, 1e-5);
    stage_close(play);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pole_swings_the_knee_round_and_leaves_the_foot),
        cmocka_unit_test(a_pole_stops_where_a_limit_would_move_the_foot),
        cmocka_unit_test(real_knees_are_aimed_even_with_a_loose_foot),
        cmocka_unit_test(dragging_the_pole_handle_is_one_step),
        cmocka_unit_test(a_recorded_grab_lands_on_the_pointer_for_as_long_as_its_take_plays),
        cmocka_unit_test(a_landing_goes_wherever_its_take_does_and_is_undone_with_it),
        cmocka_unit_test(each_lap_and_a_punch_in_land_too),
        cmocka_unit_test(a_new_key_has_nothing_of_other_keys_wherever_the_ball_is),
        cmocka_unit_test(a_mixture_is_announced_and_can_be_taken_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
