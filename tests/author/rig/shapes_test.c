#include "support/check.h"

#include "author/rig/deform.h"
#include "author/rig/shapes.h"
#include "base/arena.h"
#include "base/array.h"
#include "runtime/math/transform.h"

static pf_character *character_of(const pf_shape *shapes, int count)
{
    pf_error error;
    pf_character *character = pf_character_create();
    character->skeleton.joints = PF_NEW(character->arena, pf_joint, 1);
    character->skeleton.joints[0] = (pf_joint){"root", -1, .rest = PF_TRANSFORM_IDENTITY};
    character->skeleton.joint_count = 1;
    character->shapes = pf_arena_copy(character->arena, shapes, (size_t)count, sizeof *shapes);
    character->shape_count = count;
    assert_ok(pf_character_finish(character, &error));
    return character;
}

static pf_character *one_shape(pf_shape_kind kind, pf_vec3 size)
{
    return character_of(&(pf_shape){kind, .place = {.rotation = PF_QUAT_IDENTITY, size}}, 1);
}

static const pf_mesh *first_mesh(const pf_character *character)
{
    return pf_mesh_made(character->meshes, character->arena);
}

/* By the divergence theorem, so it is right only for a closed mesh that faces out. */
static double volume(const pf_mesh *mesh)
{
    double sum = 0;
    for (const uint32_t *corner = mesh->indices; corner < mesh->indices + mesh->index_count;
         corner += 3)
        sum += pf_vec3_dot(mesh->positions[corner[0]],
                           pf_vec3_cross(mesh->positions[corner[1]], mesh->positions[corner[2]]));
    return sum / 6;
}

TEST(each_shape_fills_its_box_and_has_its_volume)
{
    const double volumes[PF_SHAPE_KIND_COUNT] = {
        [PF_SHAPE_SPHERE] = 4 * M_PI,   [PF_SHAPE_BOX] = 24,           [PF_SHAPE_CONE] = 2 * M_PI,
        [PF_SHAPE_CYLINDER] = 6 * M_PI, [PF_SHAPE_CAPSULE] = 5 * M_PI, [PF_SHAPE_DOME] = 4 * M_PI};
    for (pf_shape_kind kind = 0; kind < PF_SHAPE_KIND_COUNT; kind++) {
        pf_character *character = one_shape(kind, (pf_vec3){2, 4, 3});
        assert_vec3_near(character->rest_bounds.min, -1, -2, -1.5f, 1e-5);
        assert_vec3_near(character->rest_bounds.max, 1, 2, 1.5f, 1e-5);
        assert_near(volume(first_mesh(character)) / volumes[kind], 0.99, 0.01);
        pf_shared_release(character);
    }
}

TEST(normals_agree_with_their_triangles_even_when_mirrored)
{
    for (pf_shape_kind kind = 0; kind < PF_SHAPE_KIND_COUNT; kind++) {
        pf_character *character = one_shape(kind, (pf_vec3){1, -3, 2});
        const pf_mesh *mesh = first_mesh(character);
        for (int i = 0; i < mesh->index_count; i++) {
            const uint32_t *corners = mesh->indices + i - i % 3;
            pf_vec3 first = mesh->positions[corners[0]];
            pf_vec3 face = pf_vec3_cross(pf_vec3_sub(mesh->positions[corners[1]], first),
                                         pf_vec3_sub(mesh->positions[corners[2]], first));
            assert_near(pf_vec3_dot(pf_vec3_normalize(face), mesh->normals[mesh->indices[i]]), 1,
                        0.15);
        }
        pf_shared_release(character);
    }
}

TEST(an_ellipsoid_has_the_normals_of_its_equation)
{
    pf_character *character = one_shape(PF_SHAPE_SPHERE, (pf_vec3){2, 8, 4});
    const pf_mesh *mesh = first_mesh(character);
    for (int i = 0; i < mesh->vertex_count; i++) {
        pf_vec3 gradient = pf_vec3_mul(mesh->positions[i], (pf_vec3){1, 1 / 16.f, 1 / 4.f});
        assert_same_point(mesh->normals[i], pf_vec3_normalize(gradient), 1e-5);
    }
    assert_near(character->reach[0], 4, 1e-5);
    pf_shared_release(character);
}

TEST(a_shape_is_counted_and_posed_as_its_mesh_is)
{
    pf_transform place = {{1, -2, 3}, pf_quat_from_axis_angle((pf_vec3){1, 2, 3}, 1), {2, -4, 3}};
    pf_mat4 model = pf_transform_to_mat4(place);
    for (pf_shape_kind kind = 0; kind < PF_SHAPE_KIND_COUNT; kind++) {
        pf_character *character = character_of(&(pf_shape){kind, .place = place}, 1);
        const pf_mesh *counted = character->meshes, *made = first_mesh(character);
        const pf_pose *rest = character->skeleton.rest;
        assert_int_equal(counted->vertex_count, made->vertex_count);
        assert_int_equal(counted->index_count, made->index_count);
        assert_in_range(made->vertex_count, 1, PF_SHAPE_VERTICES);
        pf_vec3 posed[PF_SHAPE_VERTICES];
        pf_box box = pf_box_empty(), bounds = pf_mesh_bounds(character, counted, rest, &model);
        pf_mesh_deform(character, counted, rest, &model, posed, NULL);
        for (int i = 0; i < made->vertex_count; i++) {
            assert_same_point(posed[i], pf_mat4_point(&model, made->positions[i]), 1e-5);
            box = pf_box_include(box, posed[i]);
        }
        assert_same_point(bounds.min, box.min, 0);
        assert_same_point(bounds.max, box.max, 0);
        pf_shared_release(character);
    }
}

TEST(a_character_holds_no_vertices_for_its_shapes)
{
    pf_shape shapes[100];
    for (int i = 0; i < PF_COUNT(shapes); i++)
        shapes[i] = (pf_shape){.place = {.rotation = PF_QUAT_IDENTITY, {1, 2, (float)i + 1}}};
    pf_character *character = character_of(shapes, PF_COUNT(shapes));
    assert_in_range(pf_shared_weight(character, NULL), 1, 1024 * PF_COUNT(shapes));
    pf_shared_release(character);
}

TEST(shapes_of_one_colour_share_a_linear_material)
{
    pf_shape shapes[] = {{.color = 0xff8000}, {.color = 0x0a0a0a}, {.color = 0xff8000}};
    pf_character *character = character_of(shapes, PF_COUNT(shapes));
    assert_int_equal(character->material_count, 2);
    assert_int_equal(character->meshes[2].material, 0);
    assert_vec3_near(pf_vec3_load(character->materials[0].color), 1, 0.21586f, 0, 1e-5);
    assert_near(character->materials[1].color[0], 0.0030353, 1e-6);
    pf_shared_release(character);
}

TEST(an_empty_character_has_size_one)
{
    pf_error error;
    pf_character *character = pf_character_create();
    assert_ok(pf_character_finish(character, &error));
    assert_near(character->size, 1, 0);
    pf_shared_release(character);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_shape_fills_its_box_and_has_its_volume),
        cmocka_unit_test(normals_agree_with_their_triangles_even_when_mirrored),
        cmocka_unit_test(an_ellipsoid_has_the_normals_of_its_equation),
        cmocka_unit_test(a_shape_is_counted_and_posed_as_its_mesh_is),
        cmocka_unit_test(a_character_holds_no_vertices_for_its_shapes),
        cmocka_unit_test(shapes_of_one_colour_share_a_linear_material),
        cmocka_unit_test(an_empty_character_has_size_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
