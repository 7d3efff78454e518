#include "support/check.h"

#include "render/camera.h"

static const pf_screen screen = {800, 500};

static pf_quat z_up(void)
{
    return pf_quat_from_axis_angle((pf_vec3){1, 0, 0}, -PF_PI / 2);
}

TEST(the_front_view_has_x_to_the_right_and_y_up)
{
    pf_camera camera = {.distance = 10, .to_y_up = PF_QUAT_IDENTITY};
    float top = 10 * tanf(15 * PF_DEGREE);
    pf_projected seen = pf_camera_project(&camera, screen, (pf_vec3){top, top, 0});
    assert_near(seen.x, 650, 1e-3);
    assert_near(seen.y, 0, 1e-3);
    assert_near(seen.depth, 10, 1e-5);
    assert_false(pf_camera_project(&camera, screen, (pf_vec3){0, 0, 11}).in_front);
}

TEST(a_z_up_character_stands_upright)
{
    pf_camera camera = {.distance = 10, .to_y_up = z_up()};
    assert_vec3_near(pf_camera_up(&camera), 0, 0, 1, 1e-6);
    assert_vec3_near(pf_camera_sky(&camera), 0, 0, 1, 1e-6);
    assert_vec3_near(pf_camera_eye(&camera), 0, -10, 0, 1e-5);
}

TEST(a_pixels_ray_passes_through_what_it_shows)
{
    for (int orthographic = 0; orthographic < 2; orthographic++) {
        pf_camera camera = pf_camera_default(z_up());
        camera.orthographic = orthographic;
        pf_vec3 point = {0.3f, -0.7f, 0.5f};
        pf_projected seen = pf_camera_project(&camera, screen, point);
        pf_ray ray = pf_camera_ray(&camera, screen, seen.x, seen.y);
        assert_same_point(pf_vec3_normalize(pf_vec3_sub(point, ray.origin)), ray.direction, 1e-5);
        assert_same_point(pf_camera_unproject(&camera, screen, seen.x, seen.y, point), point, 1e-5);
    }
}

TEST(the_scene_follows_the_pointer)
{
    pf_camera camera = pf_camera_default(PF_QUAT_IDENTITY);
    pf_camera_track(&camera, screen, 30, -20);
    pf_projected origin = pf_camera_project(&camera, screen, (pf_vec3){0});
    assert_near(origin.x, 430, 1e-2);
    assert_near(origin.y, 230, 1e-2);

    pf_vec3 near_side = pf_vec3_sub(camera.target, pf_camera_forward(&camera));
    pf_camera_tumble(&camera, 20, 10);
    pf_projected turned = pf_camera_project(&camera, screen, near_side);
    assert_true(turned.x > 400 && turned.y > 250);
}

TEST(framing_fills_the_picture_from_millimetres_to_kilometres)
{
    for (int power = -3; power <= 4; power++) {
        float size = powf(10, (float)power);
        pf_box box = {{size, 0, -size}, {4 * size, size, size}};
        pf_camera camera = pf_camera_default(PF_QUAT_IDENTITY);
        pf_camera_frame(&camera, screen, box);
        float farthest = 0;
        for (int corner = 0; corner < 8; corner++) {
            pf_projected seen = pf_camera_project(&camera, screen, pf_box_corner(box, corner));
            farthest = pf_max(pf_max(fabsf(seen.x / 400 - 1), fabsf(seen.y / 250 - 1)), farthest);
        }
        assert_near(farthest, 0.85, 0.1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_front_view_has_x_to_the_right_and_y_up),
        cmocka_unit_test(a_z_up_character_stands_upright),
        cmocka_unit_test(a_pixels_ray_passes_through_what_it_shows),
        cmocka_unit_test(the_scene_follows_the_pointer),
        cmocka_unit_test(framing_fills_the_picture_from_millimetres_to_kilometres),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
