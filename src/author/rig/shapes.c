/* Every shape is a profile swept round the Y axis. A box is a narrow profile whose four quarters
 * are moved out to the corners. Edges are slightly rounded, so that they catch the light. */
#include "author/rig/shapes.h"

#include "base/arena.h"
#include "runtime/math/transform.h"

enum {
    EDGE_STEPS = 3,
    MOST_AROUND = 4 * PF_SHAPE_STEPS
};

static const float EDGE_SHARE = 0.06f; /* of the shortest side */

/* `radius` is a share of the sweep's radii, and `height` is in the shape's units. */
typedef struct ring {
    float radius, height;
    float normal_out, normal_up;
    bool on_axis;
} ring;

typedef struct sweep {
    ring rings[PF_SHAPE_RINGS]; /* from the bottom up */
    int ring_count;
    int steps; /* in each quarter of a ring */
    float radius_x, radius_z;
    float corner_x, corner_z;

    /* For each vertex of a ring: its direction within its quarter, and the quarter's signs. */
    int around;
    float x[MOST_AROUND], z[MOST_AROUND], sign_x[MOST_AROUND], sign_z[MOST_AROUND];
} sweep;

/* Of each step in a quarter turn. Exact at both ends, where cosf is not. */
static void quarter_cosines(int steps, float cosines[PF_SHAPE_STEPS + 1])
{
    for (int step = 0; step <= steps; step++)
        cosines[step] = sinf(PF_PI / 2 * (float)(steps - step) / (float)steps);
}

static void add_ring(sweep *profile, ring next)
{
    profile->rings[profile->ring_count++] = next;
}

/* A quarter ellipse that leads from facing down to facing out or, if `rise` is positive, from
 * facing out to facing up. It is widest at `height`. */
static void add_arc(sweep *profile, float width, float height, float rise, int steps)
{
    float cosines[PF_SHAPE_STEPS + 1];
    quarter_cosines(steps, cosines);
    for (int i = 0; i <= steps; i++) {
        int step = rise > 0 ? i : steps - i;
        float out = cosines[step], up = cosines[steps - step];
        add_ring(profile, (ring){1 - width + width * out, height + rise * up, out * fabsf(rise),
                                 copysignf(up * width, rise), false});
    }
}

static void add_flat_centre(sweep *profile, float height)
{
    add_ring(profile, (ring){0, height, 0, copysignf(1, height), true});
}

static void add_capsule(sweep *profile, float top, float cap)
{
    add_arc(profile, 1, cap - top, -cap, profile->steps);
    if (cap == top)
        profile->ring_count--; /* the two halves share their widest ring */
    add_arc(profile, 1, top - cap, cap, profile->steps);
}

static void add_drum(sweep *profile, float top, float edge, float edge_width)
{
    add_flat_centre(profile, -top);
    add_arc(profile, edge_width, edge - top, -edge, EDGE_STEPS);
    add_arc(profile, edge_width, top - edge, edge, EDGE_STEPS);
    add_flat_centre(profile, top);
}

static void add_base(sweep *profile, float top)
{
    add_flat_centre(profile, -top);
    add_ring(profile, (ring){1, -top, 0, -1, false});
}

/* Rings crowd towards the tip, where long triangles would show as streaks. */
static void add_cone_side(sweep *profile, float top)
{
    static const float radii[] = {1, 0.5f, 0.25f, 0.1f, 0};
    for (size_t i = 0; i < sizeof radii / sizeof *radii; i++)
        add_ring(profile, (ring){radii[i], top - 2 * top * radii[i], 2 * top, 1, false});
}

/* Only a box has a gap between one quarter's last vertex and the next one's first. */
static void plan_ring(sweep *profile)
{
    static const float signs[4][2] = {{1, 1}, {-1, 1}, {-1, -1}, {1, -1}};
    int steps = profile->steps, count = steps + (profile->corner_x > 0);
    float cosines[PF_SHAPE_STEPS + 1];
    quarter_cosines(steps, cosines);
    for (int quarter = 0; quarter < 4; quarter++)
        for (int i = 0; i < count; i++) {
            int step = quarter % 2 ? steps - i : i, at = profile->around++;
            profile->x[at] = cosines[step];
            profile->z[at] = cosines[steps - step];
            profile->sign_x[at] = signs[quarter][0];
            profile->sign_z[at] = signs[quarter][1];
        }
}

/* A zero side would leave no direction for the normals. */
static pf_vec3 half_size(pf_vec3 size)
{
    static const float least = 1e-9f;
    return pf_vec3_max((pf_vec3){fabsf(size.x) / 2, fabsf(size.y) / 2, fabsf(size.z) / 2},
                       (pf_vec3){least, least, least});
}

static sweep plan_sweep(const pf_shape *shape, int steps)
{
    pf_shape_kind kind = shape->kind;
    pf_vec3 half = half_size(shape->place.scale);
    sweep profile = {.steps = steps, .radius_x = half.x, .radius_z = half.z};
    float narrowest = pf_min(half.x, half.z);
    float edge = 2 * EDGE_SHARE * pf_min(narrowest, half.y);
    if (kind == PF_SHAPE_BOX) {
        profile = (sweep){.steps = EDGE_STEPS, edge, edge, half.x - edge, half.z - edge};
        add_drum(&profile, half.y, edge, 1);
    } else if (kind == PF_SHAPE_CYLINDER) {
        add_drum(&profile, half.y, edge, edge / narrowest);
    } else if (kind == PF_SHAPE_CONE) {
        add_base(&profile, half.y);
        add_cone_side(&profile, half.y);
    } else if (kind == PF_SHAPE_DOME) {
        add_base(&profile, half.y);
        add_arc(&profile, 1, -half.y, 2 * half.y, steps);
    } else {
        add_capsule(&profile, half.y, kind == PF_SHAPE_SPHERE ? half.y : pf_min(narrowest, half.y));
    }
    plan_ring(&profile);
    return profile;
}

static inline pf_vec3 swept_point(const sweep *profile, ring level, int i)
{
    float spread = level.on_axis ? 0 : 1;
    float x = spread * profile->corner_x + profile->x[i] * level.radius * profile->radius_x;
    float z = spread * profile->corner_z + profile->z[i] * level.radius * profile->radius_z;
    return (pf_vec3){x * profile->sign_x[i], level.height, z * profile->sign_z[i]};
}

static pf_vec3 swept_normal(const sweep *profile, ring level, int i)
{
    float flattening = profile->radius_x / profile->radius_z;
    return pf_vec3_normalize((pf_vec3){
        profile->x[i] * level.normal_out * profile->sign_x[i], level.normal_up * profile->radius_x,
        profile->z[i] * level.normal_out * flattening * profile->sign_z[i]});
}

/* The shapes are symmetric in X and Z, so the only mirror that shows is a half turn. */
static pf_quat turn_of(const pf_shape *shape)
{
    pf_quat turn = shape->place.rotation;
    return shape->place.scale.y < 0 ? pf_quat_mul(turn, (pf_quat){1, 0, 0, 0}) : turn;
}

static void place_points(const pf_shape *shape, const sweep *profile, pf_vec3 *restrict positions)
{
    pf_quat turn = turn_of(shape);
    pf_vec3 shift = shape->place.translation;
    for (int r = 0; r < profile->ring_count; r++) {
        ring level = profile->rings[r];
        for (int i = 0; i < profile->around; i++)
            *positions++ = pf_vec3_add(pf_quat_rotate(turn, swept_point(profile, level, i)), shift);
    }
}

static int add_triangle(const pf_vec3 *positions, int a, int b, int c, uint32_t *indices)
{
    if (pf_vec3_equal(positions[a], positions[b]) || pf_vec3_equal(positions[b], positions[c]) ||
        pf_vec3_equal(positions[c], positions[a]))
        return 0;
    indices[0] = (uint32_t)a;
    indices[1] = (uint32_t)b;
    indices[2] = (uint32_t)c;
    return 3;
}

/* Sets the mesh's counts. `indices` needs room for six a vertex. */
static void join_rings(const sweep *profile, uint32_t *indices, pf_mesh *mesh)
{
    pf_vec3 points[PF_SHAPE_VERTICES];
    int around = profile->around, count = 0;
    for (int r = 0; r < profile->ring_count; r++)
        for (int i = 0; i < around; i++)
            points[r * around + i] = swept_point(profile, profile->rings[r], i);
    for (int here = 0; here < (profile->ring_count - 1) * around; here++) {
        int next = (here + 1) % around ? here + 1 : here + 1 - around;
        count += add_triangle(points, here, here + around, next, indices + count);
        count += add_triangle(points, next, here + around, next + around, indices + count);
    }
    mesh->vertex_count = profile->ring_count * around;
    mesh->index_count = count;
}

void pf_shape_count(const pf_shape *shape, pf_mesh *mesh)
{
    sweep profile = plan_sweep(shape, PF_SHAPE_STEPS);
    uint32_t indices[6 * PF_SHAPE_VERTICES];
    join_rings(&profile, indices, mesh);
    mesh->shape = shape;
}

bool pf_shape_mesh(const pf_shape *shape, int steps, pf_arena *owner, pf_mesh *mesh)
{
    sweep profile = plan_sweep(shape, steps);
    int count = profile.around * profile.ring_count;
    pf_vec3 *positions = PF_NEW(owner, pf_vec3, count), *normals = PF_NEW(owner, pf_vec3, count);
    uint32_t *indices = PF_NEW(owner, uint32_t, 6 * count);
    if (!positions || !normals || !indices)
        return false;
    mesh->shape = NULL;
    mesh->positions = positions;
    mesh->normals = normals;
    mesh->indices = indices;
    join_rings(&profile, indices, mesh);
    place_points(shape, &profile, positions);
    pf_quat turn = turn_of(shape);
    for (int r = 0; r < profile.ring_count; r++)
        for (int i = 0; i < profile.around; i++)
            *normals++ = pf_quat_rotate(turn, swept_normal(&profile, profile.rings[r], i));
    return true;
}

const pf_mesh *pf_mesh_made(const pf_mesh *mesh, pf_arena *owner)
{
    if (!mesh->shape)
        return mesh;
    pf_mesh *made = pf_arena_copy(owner, mesh, 1, sizeof *mesh);
    return made && pf_shape_mesh(mesh->shape, PF_SHAPE_STEPS, owner, made) ? made : NULL;
}

const pf_vec3 *pf_mesh_positions(const pf_mesh *mesh, pf_vec3 *room)
{
    if (!mesh->shape)
        return mesh->positions;
    sweep profile = plan_sweep(mesh->shape, PF_SHAPE_STEPS);
    place_points(mesh->shape, &profile, room);
    return room;
}

/* Each place round the rings keeps its own least and greatest, so that the loop is vector code. */
pf_box pf_shape_bounds(const pf_shape *shape, const pf_mat4 *model)
{
    sweep profile = plan_sweep(shape, PF_SHAPE_STEPS);
    pf_quat turn = turn_of(shape);
    pf_vec3 shift = shape->place.translation, x = pf_mat4_column(model, 0),
            y = pf_mat4_column(model, 1), z = pf_mat4_column(model, 2),
            origin = pf_mat4_column(model, 3);
    float low[3][MOST_AROUND], high[3][MOST_AROUND];
    for (int axis = 0; axis < 3; axis++)
        for (int i = 0; i < MOST_AROUND; i++)
            low[axis][i] = INFINITY, high[axis][i] = -INFINITY;
    for (int r = 0; r < profile.ring_count; r++) {
        ring level = profile.rings[r];
        for (int i = 0; i < profile.around; i++) {
            pf_vec3 p = pf_vec3_add(pf_quat_rotate(turn, swept_point(&profile, level, i)), shift);
            p = pf_vec3_add(pf_vec3_add_scaled(pf_vec3_scale(x, p.x), y, p.y),
                            pf_vec3_add_scaled(origin, z, p.z));
            for (int axis = 0; axis < 3; axis++) {
                low[axis][i] = pf_min(pf_vec3_get(p, axis), low[axis][i]);
                high[axis][i] = pf_max(pf_vec3_get(p, axis), high[axis][i]);
            }
        }
    }
    pf_box box = pf_box_empty();
    for (int i = 0; i < profile.around; i++)
        box = pf_box_join(
            box, (pf_box){{low[0][i], low[1][i], low[2][i]}, {high[0][i], high[1][i], high[2][i]}});
    return box;
}

pf_material pf_shape_material(const pf_shape *shape)
{
    pf_material material = {
        .color = {0, 0, 0, 1}, .roughness = shape->roughness, .metallic = shape->metallic};
    for (int i = 0; i < 3; i++) {
        material.color[i] = pf_linear_from_srgb((float)(shape->color >> (16 - 8 * i) & 0xff) / 255);
        material.emission[i] = material.color[i] * shape->glow;
    }
    return material;
}
