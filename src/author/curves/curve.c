#include "author/curves/curve.h"

#include "base/number.h"
#include "runtime/times.h"

#include <string.h>

const char *const pf_tangent_names[PF_TANGENT_COUNT] = {"auto", "spline",    "linear", "flat",
                                                        "step", "step_next", "free"};
const char *const pf_extension_names[PF_EXTEND_COUNT] = {"hold", "linear", "cycle", "offset",
                                                         "oscillate"};

static const double THIRD = 1.0 / 3;
static const double FAR = 4 * PF_MAX_SECONDS; /* the length of an extension's piece */

static double secant(const pf_curve_key *from, const pf_curve_key *to)
{
    return (to->value - from->value) / (to->time - from->time);
}

/* A Bézier segment stays between its keys' values if its control points do. */
static double auto_slope(const pf_curve_key *before, const pf_curve_key *key,
                         const pf_curve_key *after)
{
    if (before == key || after == key || secant(before, key) * secant(key, after) <= 0)
        return 0;
    double steepest = fmin(fabs(secant(before, key)) / pf_handle_weight(&key->in),
                           fabs(secant(key, after)) / pf_handle_weight(&key->out));
    return copysign(fmin(fabs(secant(before, after)), steepest), secant(before, after));
}

static double slope_of(const pf_anim_curve *curve, int index, const pf_key_handle *handle)
{
    const pf_curve_key *key = &curve->keys[index];
    const pf_curve_key *before = key - (index > 0), *after = key + (index + 1 < curve->key_count);
    if (handle->kind == PF_TANGENT_FREE)
        return handle->slope;
    if (before == after)
        return 0;
    bool looks_back = after == key || (handle == &key->in && before != key);
    switch (handle->kind) {
    case PF_TANGENT_AUTO: return auto_slope(before, key, after);
    case PF_TANGENT_SPLINE: return secant(before, after);
    case PF_TANGENT_LINEAR: return looks_back ? secant(before, key) : secant(key, after);
    default: return 0;
    }
}

static bool is_sound(const pf_key_handle *handle)
{
    return (handle->kind != PF_TANGENT_FREE || fabs(handle->slope) <= PF_LARGEST_VALUE) &&
           handle->weight >= 0 && handle->weight <= 1;
}

static pf_status check_key(const pf_anim_curve *curve, int index, pf_error *error)
{
    const pf_curve_key *key = &curve->keys[index];
    if (!(fabs(key->time) <= PF_MAX_SECONDS))
        return pf_fail(error, PF_LIMIT, "a key at %s s is past the limit of 24 hours a clip",
                       pf_rounded_text(key->time, 7).text);
    const char *fault =
        index > 0 && key->time <= key[-1].time + PF_SAME_TIME ? "does not come after the one before"
        : !(fabs(key->value) <= PF_LARGEST_VALUE)             ? "has a value past the limit of 1e18"
        : !is_sound(&key->in) || !is_sound(&key->out)
            ? "has a slope past the limit of 1e18, or a weight outside 0 to 1"
            : NULL;
    return fault ? pf_fail(error, PF_INVALID, "key %d, at %s s, %s", index,
                           pf_rounded_text(key->time, 7).text, fault)
                 : PF_OK;
}

pf_status pf_curve_settle(pf_anim_curve *curve, pf_error *error)
{
    for (int i = 0; i < curve->key_count; i++) {
        pf_status status = check_key(curve, i, error);
        if (status != PF_OK)
            return status;
    }
    for (int i = 0; i < curve->key_count; i++) {
        pf_curve_key *key = &curve->keys[i];
        key->in.slope = slope_of(curve, i, &key->in);
        key->out.slope = slope_of(curve, i, &key->out);
    }
    return PF_OK;
}

int pf_curve_locate(const pf_anim_curve *curve, double time)
{
    int low = 0, high = curve->key_count;
    while (low < high) {
        int middle = low + (high - low) / 2;
        if (curve->keys[middle].time <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low - 1;
}

static pf_curve_piece line_through(double start, double end, double from, double to, double slope)
{
    return (pf_curve_piece){start, end, from, to, slope, slope, THIRD, THIRD, from};
}

static pf_curve_piece segment_after(const pf_curve_key *key)
{
    const pf_curve_key *next = key + 1;
    pf_curve_piece piece = {key->time,
                            next->time,
                            key->value,
                            next->value,
                            key->out.slope,
                            next->in.slope,
                            pf_handle_weight(&key->out),
                            pf_handle_weight(&next->in),
                            key->value};
    if (key->out.kind == PF_TANGENT_STEP || key->out.kind == PF_TANGENT_STEP_NEXT) {
        double held = key->out.kind == PF_TANGENT_STEP ? key->value : next->value;
        piece = line_through(key->time, next->time, held, held, 0);
        piece.on_key = key->value;
    }
    return piece;
}

/* The piece at `time` in the cycle that is `turn` periods after the keys. */
static pf_curve_piece cycled_piece(const pf_anim_curve *curve, pf_extension kind, double time)
{
    const pf_curve_key *first = curve->keys, *last = first + curve->key_count - 1;
    double period = last->time - first->time, turn = floor((time - first->time) / period);
    bool backwards = kind == PF_EXTEND_OSCILLATE && fmod(turn, 2) != 0;
    double shift = turn * period, mirror = first->time + last->time + shift;
    int index = pf_curve_locate(curve, backwards ? mirror - time : time - shift);
    const pf_curve_key *key = first + (index < 0 ? 0 : index - (index == curve->key_count - 1));
    pf_curve_piece own = segment_after(key);
    if (backwards)
        return (pf_curve_piece){mirror - own.end, mirror - own.start, own.to,
                                own.from,         -own.arriving,      -own.leaving,
                                own.in_weight,    own.out_weight,     key[1].value};
    double rise = kind == PF_EXTEND_OFFSET ? turn * (last->value - first->value) : 0;
    /* A whole number of periods after the keys is the end of a cycle, as the last key is. */
    own.on_key =
        kind == PF_EXTEND_CYCLE && key == first && turn > 0 ? last->value : own.on_key + rise;
    own.start += shift;
    own.end += shift;
    own.from += rise;
    own.to += rise;
    return own;
}

pf_curve_piece pf_curve_piece_at(const pf_anim_curve *curve, double time)
{
    if (curve->key_count == 0)
        return line_through(-FAR, FAR, curve->constant, curve->constant, 0);
    time += PF_SAME_TIME;
    int index = pf_curve_locate(curve, time);
    if (index >= 0 && index + 1 < curve->key_count)
        return segment_after(&curve->keys[index]);
    pf_extension kind = index < 0 ? curve->before : curve->after;
    if (kind >= PF_EXTEND_CYCLE && curve->key_count > 1)
        return cycled_piece(curve, kind, time);
    const pf_curve_key *key = &curve->keys[index < 0 ? 0 : index];
    double slope = kind != PF_EXTEND_LINEAR ? 0 : index < 0 ? key->in.slope : key->out.slope;
    return index < 0 ? line_through(key->time - FAR, key->time, key->value - slope * FAR,
                                    key->value, slope)
                     : line_through(key->time, key->time + FAR, key->value,
                                    key->value + slope * FAR, slope);
}

/* One coordinate of a cubic from 0 to `end`, with these control points; and its derivative. */
static double bezier(double first, double second, double end, double s, double *rate)
{
    double r = 1 - s;
    *rate = 3 * (r * r * first + 2 * r * s * (second - first) + s * s * (end - second));
    return 3 * r * s * (r * first + s * second) + s * s * s * end;
}

/* The parameter at which a piece has run for the share `u` of its time. Newton's method, kept
 * inside a bracket, since time may level off between two long handles. */
static double parameter_at(const pf_curve_piece *piece, double u)
{
    if (piece->out_weight == THIRD && piece->in_weight == THIRD)
        return u;
    double low = 0, high = 1, s = fmin(fmax(u, 0), 1), rate;
    for (int i = 0; i < 60; i++) {
        double miss = bezier(piece->out_weight, 1 - piece->in_weight, 1, s, &rate) - u;
        if (fabs(miss) < 1e-14)
            break;
        *(miss < 0 ? &low : &high) = s;
        double next = rate > 0 ? s - miss / rate : low;
        s = next > low && next < high ? next : (low + high) / 2;
    }
    return s;
}

double pf_curve_piece_value(const pf_curve_piece *piece, double time, double *slope)
{
    double seconds = piece->end - piece->start, rise = piece->to - piece->from, climb, pace;
    double s = parameter_at(piece, (time - piece->start) / seconds);
    double value = bezier(piece->leaving * piece->out_weight * seconds,
                          rise - piece->arriving * piece->in_weight * seconds, rise, s, &climb);
    if (slope) {
        bezier(piece->out_weight, 1 - piece->in_weight, 1, s, &pace);
        *slope = climb / (fmax(pace, 1e-9) * seconds);
    }
    return time == piece->end ? piece->to : piece->from + value;
}

double pf_curve_value(const pf_anim_curve *curve, double time)
{
    pf_curve_piece piece = pf_curve_piece_at(curve, time);
    return time <= piece.start + PF_SAME_TIME ? piece.on_key
                                              : pf_curve_piece_value(&piece, time, NULL);
}

/* Keeps the slope that a handle has, unless its kind will give that anyway. */
static void pin(pf_key_handle *handle, bool straight)
{
    if (handle->kind < PF_TANGENT_FLAT && !(straight && handle->kind == PF_TANGENT_LINEAR))
        handle->kind = PF_TANGENT_FREE;
}

/* De Casteljau's construction on the times, which gives the four new handles their lengths. */
static void split_weights(const pf_curve_piece *piece, pf_curve_key *key)
{
    double u = (key->time - piece->start) / (piece->end - piece->start), s = parameter_at(piece, u);
    double a = piece->out_weight, b = 1 - piece->in_weight;
    double left = a * s, middle = a + (b - a) * s, right = b + (1 - b) * s;
    key[-1].out.weight = (float)fmin(left / u, 1);
    key->in.weight = (float)fmin(fmax((u - left - (middle - left) * s) / u, 1e-6), 1);
    key->out.weight = (float)fmin(fmax((middle + (right - middle) * s - u) / (1 - u), 1e-6), 1);
    key[1].in.weight = (float)fmin((1 - right) / (1 - u), 1);
}

int pf_curve_split(pf_anim_curve *curve, double time)
{
    int index = pf_curve_locate(curve, time) + 1;
    bool inside = index > 0 && index < curve->key_count;
    pf_curve_piece piece = pf_curve_piece_at(curve, time);
    pf_curve_key *key = &curve->keys[index];
    memmove(key + 1, key, (size_t)(curve->key_count++ - index) * sizeof *key);
    double slope;
    *key = (pf_curve_key){.time = time, .value = pf_curve_piece_value(&piece, time, &slope)};
    if (!inside)
        return index;
    pf_tangent leaving = key[-1].out.kind;
    bool stepped = leaving == PF_TANGENT_STEP || leaving == PF_TANGENT_STEP_NEXT;
    bool straight = leaving == PF_TANGENT_LINEAR && key[1].in.kind == PF_TANGENT_LINEAR;
    key->in = key->out = (pf_key_handle){slope, 0, stepped || straight ? leaving : PF_TANGENT_FREE};
    pin(&key[-1].out, straight);
    pin(&key[1].in, straight);
    pin(&key[-1].in, true);
    pin(&key[1].out, true);
    if (!stepped && (key[-1].out.weight > 0 || key[1].in.weight > 0))
        split_weights(&piece, key);
    return index;
}
