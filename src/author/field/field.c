/* Making a field: its keys are checked and arranged for blending here, and its markers are fitted
 * in weighting.c. */
#include "author/field/field.h"

#include "base/arena.h"
#include "base/error.h"
#include "runtime/math/quat.h"

#include <float.h>
#include <string.h>

/* A rotation this near to unit length is kept bit for bit. */
static const float unit_allowance = 3e-7f;

/* For each of the `width` numbers of a key, adds up how far the other keys are from the first. The
 * sum is 0 if all agree, and not finite if any of them is not. */
static void measure_changes(const float *restrict values, size_t width, int key_count,
                            float *restrict changes)
{
    for (int key = 0; key < key_count; key++)
        for (size_t i = 0; i < width; i++)
            changes[i] += fabsf(values[(size_t)key * width + i] - values[i]);
}

/* The first key whose number `index` is not finite, or -1. */
static int find_bad_key(const float *values, size_t width, int key_count, size_t index)
{
    for (int key = 0; key < key_count; key++)
        if (!isfinite(values[(size_t)key * width + index]))
            return key;
    return -1;
}

/* `item` names what each `item_width` numbers belong to. */
static pf_status survey(const pf_field_desc *desc, const float *values, int item_count,
                        size_t item_width, const char *item, float *changes, pf_error *error)
{
    size_t width = (size_t)item_count * item_width;
    measure_changes(values, width, desc->key_count, changes);
    for (size_t i = 0; i < width; i++) {
        int key = isfinite(changes[i]) ? -1 : find_bad_key(values, width, desc->key_count, i);
        if (key >= 0)
            return pf_fail(error, PF_INVALID, "key %s: %s %zu has a number that is not finite",
                           pf_label_key(desc->key_names, key).text, item, i / item_width);
    }
    return PF_OK;
}

/* Zero gives the identity. Doubles hold the square of any float. */
static void normalise_lane(pf_row *rotations, int lane)
{
    double square = 0;
    for (int row = 0; row < 4; row++)
        square += (double)rotations[row][lane] * rotations[row][lane];
    double scale = square > 0 ? 1 / sqrt(square) : 0;
    for (int row = 0; row < 4; row++)
        rotations[row][lane] = (float)(rotations[row][lane] * scale);
    if (square == 0)
        rotations[3][lane] = 1;
}

static void normalise(pf_row *rotations)
{
    pf_row squares = {0};
    for (int row = 0; row < 4; row++)
        for (int lane = 0; lane < PF_BLOCK_JOINTS; lane++)
            squares[lane] += rotations[row][lane] * rotations[row][lane];
    for (int lane = 0; lane < PF_BLOCK_JOINTS; lane++)
        if (fabsf(squares[lane] - 1) > unit_allowance)
            normalise_lane(rotations, lane);
}

/* A number of a pose, from its place in a pose's blocks to its place among the caller's. */
static int source_of(int place)
{
    return pf_pose_joint_at(place) * PF_ROW_COUNT + pf_pose_row_at(place);
}

/* Writes the places of the items that vary, and returns how many they are. */
static int find_places(const pf_field_desc *desc, pf_pack_kind kind, const float *changes,
                       int *places)
{
    int count = 0;
    for (int index = 0; kind == PF_PACK_WEIGHTS && index < desc->weight_count; index++)
        if (changes[desc->joint_count * PF_ROW_COUNT + index] != 0)
            places[count++] = index;
    for (int first = 0; kind != PF_PACK_WEIGHTS && first < desc->joint_count;
         first += PF_BLOCK_JOINTS)
        for (int row = 0; row < PF_ROW_COUNT; row++) {
            bool is_number = row < PF_ROW_ROTATION || row >= PF_ROW_SCALE;
            if (kind == PF_PACK_ROTATIONS ? row != PF_ROW_ROTATION : !is_number)
                continue;
            for (int joint = first; joint < pf_min_int(first + PF_BLOCK_JOINTS, desc->joint_count);
                 joint++) {
                const float *own = &changes[joint * PF_ROW_COUNT + row];
                if ((is_number ? own[0] : own[0] + own[1] + own[2] + own[3]) != 0)
                    places[count++] = (int)pf_pose_column(joint) + row * PF_BLOCK_JOINTS;
            }
        }
    return count;
}

static void pack_rotations(pf_key_table *table, const pf_field_desc *desc)
{
    pf_key_pack *pack = &table->packs[PF_PACK_ROTATIONS];
    pf_row *rows = pack->keys;
    for (int first = 0; first < pack->count; first += PF_BLOCK_JOINTS) {
        int joints[PF_BLOCK_JOINTS], lanes = pf_min_int(pack->count - first, PF_BLOCK_JOINTS);
        for (int lane = 0; lane < lanes; lane++)
            joints[lane] = pf_pose_joint_at(pack->places[first + lane]);
        for (int key = 0; key < desc->key_count; key++, rows += 4) {
            const pf_transform *pose = &desc->poses[(size_t)key * (size_t)desc->joint_count];
            for (int lane = 0; lane < PF_BLOCK_JOINTS; lane++) {
                pf_quat q = lane < lanes ? pose[joints[lane]].rotation : PF_QUAT_IDENTITY;
                rows[0][lane] = q.x;
                rows[1][lane] = q.y;
                rows[2][lane] = q.z;
                rows[3][lane] = q.w;
            }
            normalise(rows);
        }
    }
}

/* Widens the range that the keys span to what a translation or a scale may reach. */
static void widen_bounds(bool is_scale, float *low, float *high)
{
    *low = is_scale && *low >= 0 ? *low / 2 : -FLT_MAX;
    *high = is_scale && *high <= 0 ? *high / 2 : FLT_MAX;
}

static void pack_numbers(pf_key_table *table, pf_pack_kind kind, const pf_field_desc *desc)
{
    pf_key_pack *pack = &table->packs[kind];
    bool are_weights = kind == PF_PACK_WEIGHTS;
    size_t stride = (size_t)(are_weights ? desc->weight_count : desc->joint_count * PF_ROW_COUNT);
    for (int item = 0; item < pack->count; item++) {
        int place = pack->places[item];
        const float *from =
            are_weights ? desc->weights + place : (const float *)desc->poses + source_of(place);
        float *to = pf_key_table_item(table, kind, item), low = INFINITY, high = -INFINITY;
        for (int key = 0; key < desc->key_count; key++) {
            float value = to[key * PF_BLOCK_JOINTS] = from[(size_t)key * stride];
            low = pf_min(low, value);
            high = pf_max(high, value);
        }
        if (!are_weights)
            widen_bounds(pf_pose_row_at(place) >= PF_ROW_SCALE, &low, &high);
        pack->bounds[item / PF_BLOCK_JOINTS * 2][item % PF_BLOCK_JOINTS] = low;
        pack->bounds[item / PF_BLOCK_JOINTS * 2 + 1][item % PF_BLOCK_JOINTS] = high;
    }
}

/* `places` is scratch, as long as `changes`. False if memory runs out. */
static bool build_pack(pf_key_table *table, pf_pack_kind kind, pf_arena *owner,
                       const pf_field_desc *desc, const float *changes, int *places)
{
    pf_key_pack *pack = &table->packs[kind];
    pack->count = find_places(desc, kind, changes, places);
    if (pack->count == 0)
        return true;
    size_t blocks = (size_t)pf_blocks_for(pack->count);
    size_t key_rows = blocks * (size_t)(desc->key_count * pf_pack_rows(kind));
    pack->places = pf_arena_copy(owner, places, (size_t)pack->count, sizeof *places);
    pack->keys = PF_NEW(owner, pf_row, key_rows + (kind == PF_PACK_ROTATIONS ? 0 : 2 * blocks));
    if (!pack->places || !pack->keys)
        return false;
    if (kind == PF_PACK_ROTATIONS) {
        pack_rotations(table, desc);
        return true;
    }
    pack->bounds = pack->keys + key_rows;
    pack_numbers(table, kind, desc);
    return true;
}

/* Checks and arranges at least one key. `owner` holds the result. */
static pf_status build_key_table(pf_key_table *table, pf_arena *owner, const pf_field_desc *desc,
                                 pf_error *error)
{
    table->key_count = desc->key_count;
    table->first = pf_pose_create(desc->joint_count, desc->weight_count);
    if (!table->first || !pf_arena_adopt(owner, table->first))
        return pf_fail_memory(error);
    int joint_numbers = desc->joint_count * PF_ROW_COUNT;
    size_t numbers = (size_t)joint_numbers + (size_t)desc->weight_count;
    float *changes = pf_shared_create(numbers * (sizeof(float) + sizeof(int)));
    if (!changes)
        return pf_fail_memory(error);
    pf_status status = survey(desc, (const float *)desc->poses, desc->joint_count, PF_ROW_COUNT,
                              "joint", changes, error);
    if (!status)
        status = survey(desc, desc->weights, desc->weight_count, 1, "morph weight",
                        changes + joint_numbers, error);
    for (pf_pack_kind kind = 0; !status && kind < PF_PACK_COUNT; kind++)
        if (!build_pack(table, kind, owner, desc, changes, (int *)(changes + numbers)))
            status = pf_fail_memory(error);
    pf_shared_release(changes);
    if (status)
        return status;
    pf_pose_set_all(table->first, desc->poses, desc->weight_count ? desc->weights : NULL);
    for (int block = 0; block < table->first->block_count; block++)
        normalise(&table->first->blocks[block].rows[PF_ROW_ROTATION]);
    return PF_OK;
}

/* Writes what each key gives for one of the table's sums, a tile's width apart. */
static void write_channel(const pf_key_table *table, int channel, double *values)
{
    static const int factors[PF_ROTATION_SUMS][2] = {{0, 0}, {1, 1}, {2, 2}, {0, 1}, {0, 2},
                                                     {0, 3}, {1, 2}, {1, 3}, {2, 3}};
    int rotations = table->packs[PF_PACK_ROTATIONS].count;
    int numbers = table->packs[PF_PACK_NUMBERS].count,
        item = channel - PF_ROTATION_SUMS * rotations;
    if (item < 0) {
        const float *q = pf_key_table_item(table, PF_PACK_ROTATIONS, channel % rotations);
        const int *pair = factors[channel / rotations];
        for (int key = 0; key < table->key_count; key++, q += 4 * PF_BLOCK_JOINTS)
            values[key * PF_WEIGHT_TILE] =
                (double)q[pair[0] * PF_BLOCK_JOINTS] * q[pair[1] * PF_BLOCK_JOINTS];
        return;
    }
    const float *from = item < numbers ? pf_key_table_item(table, PF_PACK_NUMBERS, item)
                                       : pf_key_table_item(table, PF_PACK_WEIGHTS, item - numbers);
    for (int key = 0; key < table->key_count; key++)
        values[key * PF_WEIGHT_TILE] = from[key * PF_BLOCK_JOINTS];
}

/* With a tile of keys or less, weights take no time to speak of. False if memory runs out. */
static bool fit_coefficients(pf_field *field)
{
    int keys = field->layout.count, count = pf_key_table_sum_count(&field->table);
    if (keys <= PF_WEIGHT_TILE || count == 0 || count >= keys)
        return true;
    pf_weighting *weighting = &field->weighting;
    weighting->sum_count = count;
    weighting->coefficients =
        PF_NEW(pf_arena_of(field), double, weighting->term_count *pf_weighting_room(count));
    size_t size = (size_t)keys * PF_WEIGHT_TILE * sizeof(double);
    double *values = weighting->coefficients ? pf_shared_create(size) : NULL;
    if (!values)
        return false;
    for (int first = 0; first < count; first += PF_WEIGHT_TILE) {
        memset(values, 0, size);
        for (int i = 0; i < pf_min_int(count - first, PF_WEIGHT_TILE); i++)
            write_channel(&field->table, first + i, &values[i]);
        pf_weighting_fit_channels(weighting, first, values);
    }
    pf_shared_release(values);
    return true;
}

static pf_status check_desc(const pf_field_desc *desc, pf_error *error)
{
    if (desc->dimensions != 2 && desc->dimensions != 3)
        return pf_fail(error, PF_INVALID, "a field has 2 or 3 dimensions, not %d",
                       desc->dimensions);
    if (desc->kernel != PF_KERNEL_LINEAR && desc->kernel != PF_KERNEL_SMOOTH)
        return pf_fail(error, PF_INVALID, "there is no kernel number %d", (int)desc->kernel);
    if (desc->key_count < 0 || desc->joint_count < 0 || desc->weight_count < 0)
        return pf_fail(error, PF_INVALID, "a count of keys, joints or morph weights is negative");
    if (desc->key_count > PF_MAX_KEYS)
        return pf_fail(error, PF_LIMIT, "%d keys are more than the limit of 1,024 a control",
                       desc->key_count);
    if (desc->joint_count > PF_MAX_JOINTS)
        return pf_fail(error, PF_LIMIT, "%d joints are more than the limit of 16,384",
                       desc->joint_count);
    if (desc->key_count == 0)
        return PF_OK;
    const char *missing = !desc->markers                         ? "markers"
                          : desc->joint_count && !desc->poses    ? "poses"
                          : desc->weight_count && !desc->weights ? "weights"
                                                                 : NULL;
    return missing ? pf_fail(error, PF_INVALID, "the keys have no %s", missing) : PF_OK;
}

static pf_status fit(pf_field *field, const pf_field_desc *desc, pf_error *error)
{
    pf_vec3 *markers =
        pf_arena_copy(pf_arena_of(field), desc->markers, (size_t)desc->key_count, sizeof *markers);
    if (!markers)
        return pf_fail_memory(error);
    for (int key = 0; key < desc->key_count && desc->dimensions == 2; key++)
        markers[key].z = 0;
    field->layout = (pf_layout){desc->dimensions, desc->key_count, markers};
    if (desc->key_count == 0)
        return PF_OK;

    pf_status status = pf_layout_check(field->layout, PF_LEAST_MARKER_GAP, desc->key_names, error);
    if (!status)
        status = build_key_table(&field->table, pf_arena_of(field), desc, error);
    if (!status)
        status = pf_weighting_fit(&field->weighting, pf_arena_of(field), field->layout,
                                  desc->kernel, desc->extrapolate, error);
    if (!status && !fit_coefficients(field))
        status = pf_fail_memory(error);
    return status;
}

pf_status pf_field_create(const pf_field_desc *desc, pf_field **field, pf_error *error)
{
    pf_status status = check_desc(desc, error);
    if (status)
        return status;
    pf_field *created = pf_shared_create(sizeof *created);
    if (!created)
        return pf_fail_memory(error);
    status = fit(created, desc, error);
    if (status)
        pf_field_destroy(created);
    else
        *field = created;
    return status;
}

void pf_field_destroy(pf_field *field)
{
    pf_shared_release(field);
}
