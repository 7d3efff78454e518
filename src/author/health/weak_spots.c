#include "author/health/weak_spots.h"

#include "base/arena.h"
#include "base/error.h"

static const float region_margin = 0.1f; /* of the diameter */
static const float real_share = 0.1f;    /* of the heaviest key's weight */

enum {
    GRID_SIDE_2D = 25,
    GRID_SIDE_3D = 11,
    LEAP = 31, /* through the keys when any will do, since those in a row often lie together */
    MIDDLES_PER_KEY = 16 /* room for; real layouts have two to four */
};

/* Neighbours have no marker well inside the sphere between them. */
bool pf_markers_are_neighbours(pf_layout layout, int a, int b)
{
    const float well_inside = 0.9f;
    pf_vec3 middle = pf_vec3_lerp(layout.markers[a], layout.markers[b], 0.5f);
    float radius = well_inside * pf_vec3_distance(middle, layout.markers[a]);
    for (int first = 0; first < pf_min_int(layout.count, LEAP); first++)
        for (int key = first; key < layout.count; key += LEAP) {
            pf_vec3 step = pf_vec3_sub(middle, layout.markers[key]);
            if (pf_vec3_dot(step, step) < radius * radius)
                return false;
        }
    return true;
}

static void add_grid(pf_probes *probes, int side, int count)
{
    pf_vec3 cell =
        pf_vec3_scale(pf_vec3_sub(probes->region.max, probes->region.min), 1 / (float)(side - 1));
    for (int i = 0; i < count; i++) {
        int column = i % side, row = i / side % side, layer = i / side / side;
        pf_vec3 steps = {(float)column, (float)row, (float)layer};
        probes->places[probes->count++] = pf_vec3_add(probes->region.min, pf_vec3_mul(cell, steps));
    }
}

bool pf_probes_create(pf_probes *probes, pf_arena *owner, const pf_field *field)
{
    pf_layout layout = field->layout;
    int side = layout.dimensions == 3 ? GRID_SIDE_3D : GRID_SIDE_2D;
    int grid_count = side * side * (layout.dimensions == 3 ? side : 1);
    int room = layout.count * (1 + MIDDLES_PER_KEY);
    *probes = (pf_probes){pf_layout_box(layout, region_margin * (float)field->weighting.diameter),
                          0, PF_NEW(owner, pf_vec3, room + grid_count)};
    if (!probes->places)
        return false;
    for (int key = 0; key < layout.count; key++)
        probes->places[probes->count++] = layout.markers[key];
    for (int a = 0; a < layout.count; a++)
        for (int b = 0; b < a && probes->count < room; b++)
            if (pf_markers_are_neighbours(layout, a, b))
                probes->places[probes->count++] =
                    pf_vec3_lerp(layout.markers[a], layout.markers[b], 0.5f);
    add_grid(probes, side, grid_count);
    return true;
}

int pf_heaviest_keys(const float *weights, int key_count, int most, int *keys)
{
    for (int count = 0; count < most; count++) {
        int heaviest = -1;
        for (int key = 0; key < key_count; key++) {
            bool taken = false;
            for (int i = 0; i < count; i++)
                taken |= keys[i] == key;
            if (!taken && (heaviest < 0 || weights[key] > weights[heaviest]))
                heaviest = key;
        }
        if (heaviest < 0 || (count > 0 && weights[heaviest] < real_share * weights[keys[0]]))
            return count;
        keys[count] = heaviest;
    }
    return most;
}

enum {
    SEEDS = 4,        /* searches for each joint */
    HALVINGS = 9,     /* of a search's step */
    MOST_ROUNDS = 60, /* of a search */
};

/* Along a line of equal margins, this favours the place nearest the markers. */
static const float cost_of_a_diameter = 0.02f;
static const float same_spot = 0.1f; /* of the diameter */

typedef struct seed {
    pf_vec3 place;
    float cost; /* 0 for an unused one */
    int between[2];
} seed;

typedef struct search {
    const pf_field *field;
    pf_probes probes;
    seed (*seeds)[SEEDS]; /* for each joint */
    float *margins;
} search;

static void weigh(const pf_field *field, pf_vec3 ball, float *weights)
{
    PF_LANES_PICK(field->table.first->lanes, pf_weighting_evaluate)
    (&field->weighting, ball, weights);
}

static void measure_block(const pf_field *field, const float *weights, int block, float *margins)
{
    PF_LANES_PICK(field->table.first->lanes, pf_key_table_margins)
    (&field->table, weights, block, margins);
}

void pf_field_margins(const pf_field *field, pf_vec3 ball, float *margins)
{
    float weights[PF_MAX_KEYS];
    weigh(field, ball, weights);
    for (int joint = 0; joint < field->table.first->block_count * PF_BLOCK_JOINTS; joint++)
        margins[joint] = 1;
    const pf_key_pack *pack = &field->table.packs[PF_PACK_ROTATIONS];
    pf_row packed;
    for (int item = 0; item < pack->count; item++) {
        if (item % PF_BLOCK_JOINTS == 0)
            measure_block(field, weights, item / PF_BLOCK_JOINTS, packed);
        margins[pf_pose_joint_at(pack->places[item])] = packed[item % PF_BLOCK_JOINTS];
    }
}

float pf_margin_speed(float margin)
{
    const float least = 1e-3f;
    float half_angle = acosf(pf_clamp(margin, least, 1 - least));
    return tanf(half_angle) / half_angle;
}

static float joint_margin(const pf_field *field, int joint, pf_vec3 ball)
{
    const pf_key_pack *pack = &field->table.packs[PF_PACK_ROTATIONS];
    int item = 0, place = (int)pf_pose_column(joint) + PF_ROW_ROTATION * PF_BLOCK_JOINTS;
    for (int span = pack->count; span > 1; span -= span / 2)
        item += pack->places[item + span / 2] <= place ? span / 2 : 0;
    if (pack->count == 0 || pack->places[item] != place)
        return 1;
    float weights[PF_MAX_KEYS], margins[PF_BLOCK_JOINTS];
    weigh(field, ball, weights);
    measure_block(field, weights, item / PF_BLOCK_JOINTS, margins);
    return margins[item % PF_BLOCK_JOINTS];
}

static float marker_distance(const pf_field *field, pf_vec3 place)
{
    float distance;
    pf_layout_nearest(field->layout, place, -1, &distance);
    return distance;
}

static float cost_of_place(const pf_field *field, pf_vec3 place)
{
    return cost_of_a_diameter * marker_distance(field, place) / (float)field->weighting.diameter;
}

/* Keeps the cheapest seed between each pair of keys, for the cheapest pairs. */
static void offer(seed *seeds, seed offered)
{
    seed *rival = &seeds[0];
    for (seed *each = seeds; each < seeds + SEEDS; each++) {
        if (each->cost == 0 ||
            (each->between[0] == offered.between[0] && each->between[1] == offered.between[1])) {
            rival = each;
            break;
        }
        rival = each->cost > rival->cost ? each : rival;
    }
    if (rival->cost == 0 || offered.cost < rival->cost)
        *rival = offered;
}

/* A blend's value at any rotation is at most its top eigenvalue, and the squares of all four add up
 * to those of its entries, which bounds the second. `sums` are PF_ROTATION_SUMS, `stride` apart. */
static float least_margin(const float *sums, int stride, pf_quat q)
{
    float xx = sums[0], yy = sums[stride], zz = sums[2 * stride], ww = 1 - xx - yy - zz;
    float top = xx * q.x * q.x + yy * q.y * q.y + zz * q.z * q.z + ww * q.w * q.w;
    float squares = xx * xx + yy * yy + zz * zz + ww * ww;
    const float products[] = {q.x * q.y, q.x * q.z, q.x * q.w, q.y * q.z, q.y * q.w, q.z * q.w};
    for (int i = 3; i < PF_ROTATION_SUMS; i++) {
        top += 2 * sums[i * stride] * products[i - 3];
        squares += 2 * sums[i * stride] * sums[i * stride];
    }
    return top - sqrtf(pf_max(squares - top * top, 0));
}

/* Weights take keys x keys steps. A field with coefficients can clear most places without them. */
static bool is_surely_sound(const pf_field *field, pf_vec3 place)
{
    const float rounding = 0.01f;
    float sums[PF_MAX_KEYS];
    int nearest, count = field->table.packs[PF_PACK_ROTATIONS].count;
    if (!field->weighting.sum_count)
        return false;
    if (PF_LANES_PICK(field->table.first->lanes, pf_weighting_sum)(&field->weighting, place, sums,
                                                                   &nearest) >= 0)
        return true;
    for (int item = 0; item < count; item++) {
        const float *q = pf_key_table_item(&field->table, PF_PACK_ROTATIONS, item) +
                         nearest * 4 * PF_BLOCK_JOINTS;
        pf_quat key = {q[0], q[PF_BLOCK_JOINTS], q[2 * PF_BLOCK_JOINTS], q[3 * PF_BLOCK_JOINTS]};
        if (!(least_margin(&sums[item], count, key) > PF_SOUND_MARGIN + rounding))
            return false;
    }
    return true;
}

static void probe(search *with, pf_vec3 place)
{
    const pf_field *field = with->field;
    float distance, cost = cost_of_place(field, place);
    int nearest = pf_layout_nearest(field->layout, place, -1, &distance);
    int next = pf_layout_nearest(field->layout, place, nearest, &distance);
    seed offered = {place, 0, {pf_min_int(nearest, next), pf_max_int(nearest, next)}};
    pf_field_margins(field, place, with->margins);
    for (int joint = 0; joint < field->table.first->joint_count; joint++) {
        offered.cost = with->margins[joint] + cost;
        if (with->margins[joint] < PF_SOUND_MARGIN)
            offer(with->seeds[joint], offered);
    }
}

/* Moves to the cheapest of the places a step away, if one is cheaper. */
static bool step_down(const search *with, int joint, float step, seed *best)
{
    pf_vec3 from = best->place;
    int layers = with->field->layout.dimensions - 2;
    bool moved = false;
    for (int z = -layers; z <= layers; z++)
        for (int y = -1; y <= 1; y++)
            for (int x = -1; x <= 1; x++) {
                pf_vec3 to =
                    pf_vec3_add_scaled(from, (pf_vec3){(float)x, (float)y, (float)z}, step);
                to = pf_box_clamp(with->probes.region, to);
                float cost = joint_margin(with->field, joint, to) + cost_of_place(with->field, to);
                if (cost < best->cost - 1e-5f) {
                    *best = (seed){.place = to, .cost = cost};
                    moved = true;
                }
            }
    return moved;
}

static pf_weak_spot descend(const search *with, int joint, seed best)
{
    float step = marker_distance(with->field, best.place) / 2;
    for (int round = 0, halvings = 0; round < MOST_ROUNDS && halvings < HALVINGS; round++)
        if (!step_down(with, joint, step, &best)) {
            step /= 2;
            halvings++;
        }
    return (pf_weak_spot){joint, best.place, joint_margin(with->field, joint, best.place)};
}

static void add_spot(const pf_field *field, pf_weak_spot spot, pf_weak_spots *spots)
{
    for (int i = spots->count - 1; i >= 0 && spots->items[i].joint == spot.joint; i--)
        if (pf_vec3_distance(spots->items[i].place, spot.place) <
            same_spot * field->weighting.diameter) {
            if (spot.margin < spots->items[i].margin)
                spots->items[i] = spot;
            return;
        }
    spots->items[spots->count++] = spot;
}

pf_status pf_field_find_weak_spots(const pf_field *field, const bool *joints,
                                   const pf_reporter *reporter, pf_arena *owner,
                                   pf_weak_spots *spots, pf_error *error)
{
    *spots = (pf_weak_spots){0};
    if (field->layout.count < 2)
        return PF_OK;
    const pf_pose *first = field->table.first;
    search with = {.field = field,
                   .seeds = pf_arena_alloc(owner, (size_t)first->joint_count, sizeof *with.seeds),
                   .margins = PF_NEW(owner, float, first->block_count *PF_BLOCK_JOINTS)};
    spots->items = PF_NEW(owner, pf_weak_spot, first->joint_count * SEEDS);
    if (!with.seeds || !with.margins || !spots->items ||
        !pf_probes_create(&with.probes, owner, field))
        return pf_fail_memory(error);
    for (int i = 0; i < with.probes.count && !pf_cancelled(reporter); i++)
        if (!is_surely_sound(field, with.probes.places[i]))
            probe(&with, with.probes.places[i]);
    pf_status status = PF_OK;
    for (int joint = 0; !status && joint < first->joint_count; joint++) {
        bool is_examined = !joints || joints[joint];
        for (int i = 0; is_examined && i < SEEDS && with.seeds[joint][i].cost > 0; i++)
            add_spot(field, descend(&with, joint, with.seeds[joint][i]), spots);
        status = pf_advance(reporter, (joint + 1.0) / first->joint_count, error);
    }
    return status;
}
