#include "author/field/field.h"

#include "base/arena.h"
#include "base/error.h"
#include "runtime/math/vec3.h"

#include <lapacke.h>
#include <string.h>

/* An axis fades in as its spread goes between these parts of the longest one's. */
static const double fade_start = 0.2, fade_end = 0.4;

enum {
    LAPACK_BLOCK = 64 /* columns of workspace that let LAPACK use its blocked routines */
};

/* The system S, with `axis_count` of the principal axes in its polynomial. It is built and inverted
 * in the weighting's own memory, in rows of whole tiles, since a second copy would be megabytes. */
typedef struct linear_system {
    const pf_layout_axes *axes;
    int axis_count, size, stride;
    double *matrix, *work;
    lapack_int *pivots;
} linear_system;

static double *row_of(const linear_system *system, int term)
{
    return &system->matrix[term * system->stride];
}

static double kernel_between(const pf_weighting *weighting, int a, int b)
{
    double square = 0;
    for (int axis = 0; axis < 3; axis++) {
        double step = weighting->markers[axis][a] - weighting->markers[axis][b];
        square += step * step;
    }
    double distance = sqrt(square);
    return weighting->kernel == PF_KERNEL_SMOOTH ? distance * sqrt(distance) : distance;
}

/* The system is symmetric, so each row needs only its diagonal and what follows. */
static void build_system(const pf_weighting *weighting, const linear_system *system)
{
    int keys = weighting->key_count;
    for (int key = 0; key < keys; key++) {
        double *row = row_of(system, key);
        for (int other = key + 1; other < keys; other++)
            row[other] = kernel_between(weighting, key, other);
        row[keys] = 1;
        for (int principal = 0; principal < system->axis_count; principal++)
            for (int axis = 0; axis < 3; axis++)
                row[keys + 1 + principal] +=
                    system->axes->directions[principal][axis] * weighting->markers[axis][key];
    }
}

/* The system is not definite. LAPACK leaves its inverse in the same triangle. */
static bool invert_system(const linear_system *system)
{
    int size = system->size;
    if (LAPACKE_dsytrf_work(LAPACK_COL_MAJOR, 'L', size, system->matrix, system->stride,
                            system->pivots, system->work, size * LAPACK_BLOCK) ||
        LAPACKE_dsytri_work(LAPACK_COL_MAJOR, 'L', size, system->matrix, system->stride,
                            system->pivots, system->work))
        return false;
    for (int term = 0; term < size; term++)
        for (int other = term + 1; other < size; other++)
            row_of(system, other)[term] = row_of(system, term)[other];
    return true;
}

/* How far the polynomial with this many axes has faded in. */
static double presence(const pf_layout_axes *axes, int axis_count)
{
    if (axis_count > 3 || axes->spreads[0] == 0)
        return 0;
    double spread = axes->spreads[axis_count - 1] / axes->spreads[0];
    return pf_clamp_double((spread - fade_start) / (fade_end - fade_start), 0, 1);
}

static void subtract(double *row, const double *other, int count, double factor)
{
    for (int i = 0; i < count; i++)
        row[i] -= factor * other[i];
}

/* Weights are linear in the inverse, so mixing fits is mixing their inverses. With u for the last
 * row of one, taking away u u' / u[last] leaves the inverse of the system without that axis. */
static void fade_axes(const linear_system *system)
{
    int size = system->size, first_linear = size - system->axis_count;
    double *unmixed = system->work; /* the axes' rows, in the fit that has `axis` as its last */
    for (int axis = 0; axis < system->axis_count; axis++)
        memcpy(&unmixed[axis * size], row_of(system, first_linear + axis),
               (size_t)size * sizeof *unmixed);
    for (int axis = system->axis_count - 1; axis >= 0; axis--) {
        const double *u = &unmixed[axis * size];
        double absence = 1 - presence(system->axes, axis + 1);
        int last = first_linear + axis;
        if (absence == 0)
            return;
        for (int term = 0; term <= last; term++)
            subtract(row_of(system, term), u, last, absence * u[term] / u[last]);
        for (int lower = 0; lower < axis; lower++)
            subtract(&unmixed[lower * size], u, last, u[first_linear + lower] / u[last]);
    }
}

/* From the principal axes to x, y and z. */
static void turn_axes(const linear_system *system, int keys)
{
    for (int key = 0; system->axis_count > 0 && key < keys; key++) {
        double turned[3] = {0};
        for (int principal = 0; principal < system->axis_count; principal++)
            for (int axis = 0; axis < 3; axis++)
                turned[axis] += system->axes->directions[principal][axis] *
                                row_of(system, keys + 1 + principal)[key];
        for (int axis = 0; axis < 3; axis++)
            row_of(system, keys + 1 + axis)[key] = turned[axis];
    }
}

/* From [term][tile] to [tile][term], with zeros after the last key. What a place needs may have
 * been swapped away already, and is then found by following it. */
static void arrange_in_tiles(const linear_system *system, int keys, int terms)
{
    typedef struct tile {
        double keys[PF_WEIGHT_TILE];
    } tile;
    tile *all = (tile *)system->matrix;
    int tiles = system->stride / PF_WEIGHT_TILE;
    for (int term = 0; term < terms; term++)
        memset(row_of(system, term) + keys, 0, (size_t)(system->stride - keys) * sizeof(double));
    for (int to = 0; tiles > 1 && to < tiles * terms; to++) {
        int from = to;
        do
            from = from % terms * tiles + from / terms;
        while (from < to);
        tile displaced = all[to];
        all[to] = all[from];
        all[from] = displaced;
    }
}

static pf_status solve(pf_weighting *weighting, pf_arena *owner, pf_arena *scratch,
                       const pf_layout_axes *axes, pf_error *error)
{
    linear_system system = {.axes = axes};
    while (presence(axes, system.axis_count + 1) > 0)
        system.axis_count++;
    system.size = weighting->key_count + 1 + system.axis_count;
    system.stride = pf_weighting_room(system.size);
    system.matrix = PF_NEW(owner, double, weighting->term_count *system.stride);
    system.work = PF_NEW(scratch, double, system.size *LAPACK_BLOCK);
    system.pivots = PF_NEW(scratch, lapack_int, system.size);
    if (!system.matrix || !system.work || !system.pivots)
        return pf_fail_memory(error);
    build_system(weighting, &system);
    if (!invert_system(&system))
        return pf_fail(error, PF_INVALID, "the markers are too close together to blend");
    fade_axes(&system);
    turn_axes(&system, weighting->key_count);
    arrange_in_tiles(&system, weighting->key_count, weighting->term_count);
    weighting->inverse = system.matrix;
    return PF_OK;
}

static bool place_markers(pf_weighting *weighting, pf_arena *owner, pf_layout layout)
{
    int room = pf_weighting_room(layout.count);
    double *memory = PF_NEW(owner, double, 3 * room);
    if (!memory)
        return false;
    weighting->diameter = layout.count > 1 ? pf_layout_measure(layout).diameter : 1;
    pf_layout_centre(layout, weighting->centre);
    for (int axis = 0; axis < 3; axis++) {
        double *row = weighting->markers[axis] = memory + axis * room;
        for (int key = 0; key < layout.count; key++)
            row[key] = pf_weighting_place(weighting, axis, pf_vec3_get(layout.markers[key], axis));
        for (int key = layout.count; key < room; key++)
            row[key] = row[0]; /* so that padding is hit only when a marker is */
    }
    return true;
}

pf_status pf_weighting_fit(pf_weighting *weighting, pf_arena *owner, pf_layout layout,
                           pf_kernel kernel, bool extrapolate, pf_error *error)
{
    int terms = layout.count + (extrapolate ? PF_POLYNOMIAL_TERMS : 1);
    *weighting = (pf_weighting){.key_count = layout.count,
                                .dimensions = layout.dimensions,
                                .term_count = terms + terms % 2,
                                .kernel = kernel};
    if (!place_markers(weighting, owner, layout))
        return pf_fail_memory(error);
    pf_arena *scratch = pf_arena_create();
    if (!scratch)
        return pf_fail_memory(error);
    pf_layout_axes axes = {0};
    pf_status status = extrapolate ? pf_layout_find_axes(layout, &axes, error) : PF_OK;
    if (status == PF_OK)
        status = solve(weighting, owner, scratch, &axes, error);
    pf_shared_release(scratch);
    return status;
}

/* One term of half a tile of channels, which is as many sums as stay in registers. */
static void fit_term(const pf_weighting *weighting, int term, const double *values, double *to)
{
    double sums[PF_WEIGHT_TILE / 2] = {0};
    for (int first = 0; first < weighting->key_count; first += PF_WEIGHT_TILE) {
        const double *row = pf_weighting_entry(weighting, term, first);
        int count = pf_min_int(weighting->key_count - first, PF_WEIGHT_TILE);
        for (int key = 0; key < count; key++, values += PF_WEIGHT_TILE)
#pragma GCC unroll 16
            for (int i = 0; i < PF_WEIGHT_TILE / 2; i++)
                sums[i] += row[key] * values[i];
    }
    memcpy(to, sums, sizeof sums);
}

void pf_weighting_fit_channels(pf_weighting *weighting, int first, const double *values)
{
    int count = pf_min_int(weighting->sum_count - first, PF_WEIGHT_TILE);
    for (int in_tile = 0; in_tile < count; in_tile += PF_WEIGHT_TILE / 2)
        for (int term = 0; term < weighting->term_count; term++)
            fit_term(
                weighting, term, &values[in_tile],
                &weighting->coefficients[pf_weighting_index(weighting, term, first + in_tile)]);
}
