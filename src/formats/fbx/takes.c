#include "formats/fbx/takes.h"

#include "base/array.h"
#include "base/number.h"
#include "formats/fbx/fbx.h"
#include "runtime/times.h"

/* Takes and layers */

enum {
    ADDITIVE_LAYER = 0, /* values of BlendMode */
    PASSTHROUGH_LAYER = 2
};

static pf_fbx_binding *add_binding(pf_fbx_file *file, pf_fbx_take *take, pf_fbx_binding binding)
{
    if (!pf_fbx_spend(file, 4 * sizeof binding))
        return NULL;
    pf_fbx_binding *grown =
        pf_arena_grow(file->arena, take->bindings, take->binding_count, sizeof binding);
    if (!pf_fbx_need(file, grown))
        return NULL;
    take->bindings = grown;
    grown[take->binding_count] = binding;
    return &grown[take->binding_count++];
}

/* A curve node's channels are "d|X", "d|Y" and "d|Z", or just one with any name. */
static int axis_of(pf_span channel)
{
    if (pf_span_length(channel) == strlen("d|X"))
        channel.start += strlen("d|");
    return pf_fbx_is(channel, "Y") ? 1 : pf_fbx_is(channel, "Z") ? 2 : 0;
}

static void bind_curve_node(pf_fbx_file *file, const pf_fbx_layer *layer, const pf_fbx_object *node,
                            pf_fbx_take *take)
{
    pf_fbx_binding binding = {layer, .values = {NAN, NAN, NAN}};
    for (const pf_fbx_record *each = pf_fbx_children(node->properties); each && pf_fbx_ok(file);
         each = each->next) {
        pf_span channel = pf_fbx_value_at(file, each, 0).bytes;
        pf_fbx_property_numbers(file, node, channel, 1, &binding.values[axis_of(channel)]);
    }
    PF_FBX_EACH (link, file, node->sources, "AnimationCurve", NULL)
        binding.curves[axis_of(link->property)] = link->object->record;
    for (const pf_fbx_link *link = node->targets; link && pf_fbx_spend(file, 1);
         link = link->next) {
        binding.target = link->object;
        binding.property = link->property;
        if (pf_span_length(link->property) && link->object->record)
            add_binding(file, take, binding);
    }
}

static const pf_fbx_layer *describe_layer(pf_fbx_file *file, const pf_fbx_object *object,
                                          bool is_base)
{
    pf_fbx_layer *layer = PF_FBX_NEW(file, file->arena, pf_fbx_layer, 1);
    double mode = pf_fbx_number(file, object, "BlendMode", ADDITIVE_LAYER);
    if (layer)
        *layer = (pf_fbx_layer){
            .object = object,
            .replaces = is_base || (mode != ADDITIVE_LAYER && mode != PASSTHROUGH_LAYER),
            .adds = mode == ADDITIVE_LAYER,
            .composes_rotation = pf_fbx_number(file, object, "RotationAccumulationMode", 0) == 0,
            .composes_scale = pf_fbx_number(file, object, "ScaleAccumulationMode", 0) == 0,
            .percent = pf_fbx_number(file, object, "Weight", 100)};
    return layer;
}

/* As in Maya, a solo layer silences the others but for the base. */
static void read_stack(pf_fbx_file *file, const pf_fbx_object *stack, pf_fbx_take *take)
{
    bool has_solo = false, is_base = true;
    PF_FBX_EACH (link, file, stack->sources, "AnimationLayer", NULL)
        has_solo |= pf_fbx_number(file, link->object, "Solo", 0) != 0;
    PF_FBX_EACH (link, file, stack->sources, "AnimationLayer", NULL) {
        const pf_fbx_object *object = link->object;
        bool plays = pf_fbx_number(file, object, "Mute", 0) == 0 &&
                     (is_base || !has_solo || pf_fbx_number(file, object, "Solo", 0) != 0);
        const pf_fbx_layer *layer = describe_layer(file, object, is_base);
        PF_FBX_EACH (node, file, plays ? object->sources : NULL, "AnimationCurveNode", NULL)
            bind_curve_node(file, layer, node->object, take);
        is_base = false;
    }
}

static bool holds_curve(pf_fbx_file *file, const pf_fbx_record *channel)
{
    return pf_fbx_child(file, channel, "Key") || pf_fbx_child(file, channel, "Default");
}

/* In version 6 a channel is a curve, or holds one for each axis. */
static void bind_channel(pf_fbx_file *file, const pf_fbx_object *target, pf_span property,
                         const pf_fbx_record *channel, pf_fbx_take *take)
{
    static const pf_fbx_layer only_layer = {.replaces = true};
    pf_fbx_binding binding = {&only_layer, target, property, .values = {NAN, NAN, NAN}};
    if (holds_curve(file, channel))
        binding.curves[0] = channel;
    else
        for (const pf_fbx_record *axis = channel->children; axis; axis = axis->next)
            if (pf_fbx_is(axis->name, "Channel"))
                binding.curves[axis_of(pf_fbx_value_at(file, axis, 0).bytes)] = axis;
    for (int i = 0; i < 3; i++)
        binding.values[i] = pf_fbx_child_number(file, binding.curves[i], "Default", NAN);
    add_binding(file, take, binding);
}

static void bind_channels(pf_fbx_file *file, const pf_fbx_object *target,
                          const pf_fbx_record *holder, bool is_transform, pf_fbx_take *take)
{
    static const char *const letters[] = {"T", "R", "S"};
    static const char old_suffix[] = " (Shape)";
    for (const pf_fbx_record *channel = holder->children; channel && pf_fbx_spend(file, 1);
         channel = channel->next) {
        pf_span name = pf_fbx_value_at(file, channel, 0).bytes;
        for (int i = 0; is_transform && i < PF_COUNT(letters); i++)
            if (pf_fbx_is(name, letters[i]))
                name = pf_span_of(pf_fbx_part_names[i]);
        if (pf_span_length(name) > strlen(old_suffix) &&
            pf_fbx_is((pf_span){name.end - strlen(old_suffix), name.end}, old_suffix))
            name.end -= strlen(old_suffix);
        if (pf_fbx_is(name, "Transform"))
            bind_channels(file, target, channel, true, take);
        else if (pf_fbx_is(channel->name, "Channel"))
            bind_channel(file, target, name, channel, take);
    }
}

static void read_listed_range(pf_fbx_file *file, const pf_fbx_record *listed, pf_fbx_take *take)
{
    const pf_fbx_record *range = pf_fbx_child(file, listed, "LocalTime");
    take->start = pf_fbx_value_at(file, range, 0).number;
    take->stop = pf_fbx_value_at(file, range, 1).number;
}

static void read_listed_take(pf_fbx_file *file, const pf_fbx_objects *objects,
                             const pf_fbx_record *listed, pf_fbx_take *take)
{
    take->name = pf_fbx_value_at(file, listed, 0).bytes;
    read_listed_range(file, listed, take);
    for (const pf_fbx_record *model = listed->children; model; model = model->next) {
        const pf_fbx_object *target =
            model->children ? pf_fbx_find(objects, pf_fbx_value_at(file, model, 0)) : NULL;
        if (target)
            bind_channels(file, target, model, false, take);
    }
}

/* Version 7 has a stack for each take, and the list of takes only repeats their ranges. */
pf_fbx_take *pf_fbx_find_takes(pf_fbx_file *file, const pf_fbx_objects *objects, int *count)
{
    const pf_fbx_record *list = pf_fbx_children(pf_fbx_child(file, &file->root, "Takes"));
    int stacks = 0, listed = 0;
    for (int i = 0; i < objects->count; i++)
        stacks += pf_fbx_is_a(&objects->items[i], "AnimationStack", NULL);
    for (const pf_fbx_record *each = list; each; each = each->next)
        listed++;
    pf_fbx_take *takes = PF_FBX_NEW(file, file->arena, pf_fbx_take, stacks + listed + 1);
    *count = 0;
    for (const pf_fbx_record *each = list; takes && !stacks && each; each = each->next)
        if (pf_fbx_is(each->name, "Take"))
            read_listed_take(file, objects, each, &takes[(*count)++]);
    /* A model that is the same in every take has its channels itself. */
    for (int i = 0; objects->is_nested && takes && i < objects->count; i++) {
        const pf_fbx_object *model = &objects->items[i];
        if (!pf_fbx_is_a(model, "Model", NULL) || !pf_fbx_child(file, model->record, "Channel"))
            continue;
        *count = pf_max_int(*count, 1);
        for (int take = 0; take < *count && pf_fbx_ok(file); take++)
            bind_channels(file, model, model->record, false, &takes[take]);
    }
    for (int i = 0; takes && i < objects->count; i++) {
        const pf_fbx_object *stack = &objects->items[i];
        if (!pf_fbx_is_a(stack, "AnimationStack", NULL))
            continue;
        pf_fbx_take *take = &takes[(*count)++];
        *take = (pf_fbx_take){.name = stack->name,
                              .start = pf_fbx_number(file, stack, "LocalStart", 0),
                              .stop = pf_fbx_number(file, stack, "LocalStop", 0)};
        for (const pf_fbx_record *each = list;
             !pf_fbx_children(stack->properties) && each && pf_fbx_spend(file, 1);
             each = each->next)
            if (each->children && pf_fbx_same(pf_fbx_value_at(file, each, 0).bytes, take->name))
                read_listed_range(file, each, take);
        read_stack(file, stack, take);
    }
    return takes;
}

/* Curves */

/* A key's flags. */
enum {
    STEPPED = 0x2,
    LINEAR = 0x4,
    CUBIC = 0x8,
    STEPS_AT_ONCE = 0x100, /* with STEPPED */
    TCB = 0x200,
    SLOPES_GIVEN = 0x400,
    BROKEN = 0x800,
    FLAT_IF_LEVEL = 0x1000,
    IGNORES_SPACING = 0x2000,
    NEVER_OVERSHOOTS = 0x4000,
    WEIGHTED_OUT = 0x1000000,
    WEIGHTED_NEXT_IN = 0x2000000
};

enum {
    BITS_AS_INTEGERS_VERSION = 7200, /* from here on, text gives a key's floats by their bits */
    CODED_KEYS = 4004,               /* the KeyVer from which steps and given slopes have a code */
    NEWEST_KEYS = 4005
};

#define BIAS_NOISE 0.01   /* percent; what rounding leaves of none */
#define LEAST_WEIGHT 1e-6 /* since 0 means unweighted */

/* What a key says of the segment that follows it. */
typedef struct key_style {
    uint32_t flags;
    /* The slopes out of it and into the next. For automatic tangents they are biases instead, in
     * percent; and for TCB they are the tension, the continuity and the bias. */
    double numbers[3];
    double weights[2];
} key_style;

static double secant(const pf_curve_key *from, const pf_curve_key *to)
{
    return from == to ? 0 : (to->value - from->value) / (to->time - from->time);
}

/* A key with its neighbours, and the slopes of the lines to them. At either end of the curve it is
 * its own neighbour. */
typedef struct key_view {
    const pf_curve_key *before, *key, *after;
    double left, right;
} key_view;

/* Past 500%, a bias also adds a slope of its own. */
static double excess_of(double bias)
{
    double excess = fmax(fabs(bias) / 100 - 5, 0);
    return 40 * excess * excess;
}

static inline double automatic_slope(key_view at, uint32_t flags, double bias)
{
    double left = at.left, right = at.right;
    bias = flags & IGNORES_SPACING || fabs(bias) <= BIAS_NOISE ? 0 : bias;
    if (at.before == at.key || at.after == at.key) {
        bool flat = flags & NEVER_OVERSHOOTS || (flags & FLAT_IF_LEVEL && left + right == 0);
        return flat ? 0 : left + right + copysign(excess_of(bias), bias);
    }
    if (flags & FLAT_IF_LEVEL && (left == 0 || right == 0))
        return 0;
    /* That of the chord, or else half way from it to the parabola through the three keys. */
    double slope = flags & IGNORES_SPACING ? secant(at.before, at.after) : (left + right) / 2;
    if (bias != 0) {
        double pull = (bias > 0 ? right : left) - slope;
        slope +=
            pull * fabs(bias) / 100 + copysign(excess_of(bias), fabs(pull) > 1e-5 ? pull : bias);
    }
    if (!(flags & NEVER_OVERSHOOTS))
        return slope;
    double side = copysign(1, slope), steepest = fabs(slope);
    double in = side * (at.key->in.weight > 0 ? left / at.key->in.weight : 3 * left);
    double out = side * (at.key->out.weight > 0 ? right / at.key->out.weight : 3 * right);
    steepest = in < steepest ? in : steepest;
    steepest = out < steepest ? out : steepest;
    return side * (steepest + fabs(steepest)) / 2;
}

/* Kochanek and Bartels, "Interpolating splines with local tension, continuity, and bias control".
 */
static double tcb_slope(key_view at, const double *tcb, int side)
{
    double continuity = side * tcb[1], bias = tcb[2];
    double sum = (1 + bias) * (1 + continuity) * at.left + (1 - bias) * (1 - continuity) * at.right;
    return (1 - tcb[0]) * (at.before == at.key || at.after == at.key ? sum : sum / 2);
}

/* Gives a key its way out, and the next its way in. Keys are styled in order, and each
 * returns the next one's `left`. */
static inline double style_key(pf_anim_curve *curve, int index, double left, const key_style *style)
{
    pf_curve_key *key = &curve->keys[index], *next = key + (index + 1 < curve->key_count);
    key_view at = {key - (index > 0), key, next, left, secant(key, next)};
    pf_key_handle in = {style->numbers[1], 0, PF_TANGENT_FREE};
    key->out = (pf_key_handle){style->numbers[0], 0, PF_TANGENT_FREE};
    if (style->flags & STEPPED) {
        key->out = (pf_key_handle){.kind = style->flags & STEPS_AT_ONCE ? PF_TANGENT_STEP_NEXT
                                                                        : PF_TANGENT_STEP};
        in.slope = 0;
    } else if (!(style->flags & CUBIC)) {
        key->out = in = (pf_key_handle){at.right, 0, PF_TANGENT_LINEAR};
    } else {
        if (style->flags & WEIGHTED_OUT)
            key->out.weight = (float)pf_clamp_double(style->weights[0], LEAST_WEIGHT, 1);
        if (style->flags & WEIGHTED_NEXT_IN && !(style->flags & TCB))
            in.weight = (float)pf_clamp_double(style->weights[1], LEAST_WEIGHT, 1);
        if (style->flags & TCB) {
            key->in.slope = tcb_slope(at, style->numbers, -1);
            key->out.slope = tcb_slope(at, style->numbers, 1);
            in.slope = 0;
        } else if (!(style->flags & SLOPES_GIVEN)) {
            bool is_even = -key->in.slope == key->out.slope;
            key->out.slope = automatic_slope(at, style->flags, key->out.slope);
            key->in.slope =
                is_even ? key->out.slope : automatic_slope(at, style->flags, -key->in.slope);
        }
    }
    /* A straight segment stays straight, whatever tangent the key at its end has. */
    if (key->in.kind == PF_TANGENT_LINEAR)
        key->in.slope = left;
    key->broken = style->flags & BROKEN;
    if (next != key)
        next->in = in;
    return at.right;
}

typedef struct curve_reader {
    pf_fbx_file *file;
    pf_arena *scratch;
    const pf_fbx_record *record;
    double ticks, origin;
    pf_anim_curve *curve;
} curve_reader;

/* Two keys at one time make a jump, so the second is put just after. */
static inline void place_key(const curve_reader *job, int index, double ticks, double value)
{
    pf_curve_key *key = &job->curve->keys[index];
    double time = (ticks - job->origin) / job->ticks;
    if (!isfinite(time) || !(fabs(value) <= PF_LARGEST_VALUE))
        pf_fbx_fail(job->file, job->record, PF_INVALID,
                    "key %d has a time or a value that is not a number, or is past 1e18", index);
    if (index > 0 && time < key[-1].time + 4 * PF_SAME_TIME) {
        if (time < key[-1].time - 1e-3)
            pf_fbx_fail(job->file, job->record, PF_INVALID, "key %d is before the one before it",
                        index);
        time = key[-1].time + 4 * PF_SAME_TIME;
    }
    key->time = time;
    key->value = value;
}

static bool make_keys(const curve_reader *job, pf_arena *owner, int count)
{
    job->curve->keys = PF_FBX_NEW(job->file, owner, pf_curve_key, count);
    job->curve->key_count = job->curve->keys ? count : 0;
    return job->curve->key_count > 0;
}

/* Of four floats, the third holds both weights, as 16-bit counts of ten-thousandths. */
static key_style unpack_style(const pf_fbx_file *file, double flags, const double *numbers)
{
    key_style style = {.flags = fabs(flags) <= UINT32_MAX ? (uint32_t)(int64_t)flags : 0};
    bool as_bits = !file->is_binary && file->version >= BITS_AS_INTEGERS_VERSION;
    union {
        float value;
        uint32_t bits;
    } word = {0};
    for (int i = 0; i < 3; i++) {
        if (as_bits && fabs(numbers[i]) <= UINT32_MAX && numbers[i] == floor(numbers[i]))
            word.bits = (uint32_t)(int64_t)numbers[i];
        else
            word.value = (float)numbers[i];
        style.numbers[i] = word.value;
    }
    style.weights[0] = (word.bits & 0xffff) * 1e-4;
    style.weights[1] = (word.bits >> 16) * 1e-4;
    return style;
}

/* Version 7 lists the styles apart from the keys, each with the number of keys that share it. */
static void read_key_arrays(const curve_reader *job, pf_arena *owner)
{
    static const char *const names[] = {"KeyTime", "KeyValueFloat", "KeyAttrFlags",
                                        "KeyAttrDataFloat", "KeyAttrRefCount"};
    pf_fbx_numbers arrays[PF_COUNT(names)];
    for (int i = 0; i < PF_COUNT(names); i++)
        arrays[i] = (i ? pf_fbx_child_numbers : pf_fbx_repeated_numbers)(job->file, job->scratch,
                                                                         job->record, names[i]);
    pf_fbx_numbers times = arrays[0], values = arrays[1], flags = arrays[2], runs = arrays[4];
    if (times.count != values.count || flags.count != runs.count ||
        arrays[3].count / 4 != runs.count) {
        pf_fbx_fail(job->file, job->record, PF_INVALID, "a curve's arrays differ in length");
        return;
    }
    /* Most baked curves never move, and only their ends matter. */
    bool is_level = times.count > 2;
    for (int i = 0; is_level && i < times.count; i++)
        is_level = values.items[i] == values.items[0];
    for (int i = 0; is_level && i < runs.count; i++)
        is_level = arrays[3].items[4 * i] == 0 && arrays[3].items[4 * i + 1] == 0;
    int stride = is_level ? times.count - 1 : 1;
    times.count = is_level ? 2 : times.count;
    if (!make_keys(job, owner, times.count))
        return;
    for (int i = 0; i < times.count; i++)
        place_key(job, i, times.items[i * stride], values.items[i * stride]);
    key_style style = {.flags = LINEAR};
    double left = 0, slope = 0;
    for (int i = 0, run = 0; i < times.count; i++, left--) {
        for (; left <= 0 && run < runs.count; run++) {
            style = unpack_style(job->file, flags.items[run], arrays[3].items + 4 * run);
            left = runs.items[run];
        }
        slope = style_key(job->curve, i, slope, &style);
    }
}

/* Not-a-number once the list has run out. */
static double take(pf_fbx_numbers *list)
{
    return list->count-- > 0 ? *list->items++ : (double)NAN;
}

static bool take_weights(pf_fbx_numbers *list, key_style *style)
{
    double code = take(list);
    if (code == 'a' || code == 'r') {
        style->flags |= WEIGHTED_OUT;
        style->weights[0] = take(list);
    }
    if (code == 'a' || code == 'l') {
        style->flags |= WEIGHTED_NEXT_IN;
        style->weights[1] = take(list);
    }
    return code == 'a' || code == 'r' || code == 'l' || code == 'n' || code == 'c';
}

/* After its time and value, a key of version 6 has L for linear, C and a letter for stepped, or U,
 * a letter for its tangents, their numbers, and codes for their weights. Only s and b give slopes;
 * the rest are played as automatic. */
static bool take_style(pf_fbx_numbers *list, double version, key_style *style)
{
    static const struct {
        char letter;
        int numbers, old_codes, codes;
    } tangents[] = {{'s', 2, 1, 1}, {'b', 2, 1, 1}, {'a', 0, 0, 1}, {'p', 2, 1, 2},
                    {'q', 2, 1, 2}, {'t', 3, 0, 0}, {'d', 1, 1, 1}};
    double kind = take(list),
           letter = kind == 'U' || (kind == 'C' && version >= CODED_KEYS) ? take(list) : 0;
    *style =
        (key_style){.flags = kind == 'L' ? LINEAR : STEPPED | (letter == 'n' ? STEPS_AT_ONCE : 0)};
    for (int i = 0; kind == 'U' && i < PF_COUNT(tangents); i++) {
        if (letter != tangents[i].letter)
            continue;
        style->flags = CUBIC | (letter == 's'   ? SLOPES_GIVEN
                                : letter == 'b' ? SLOPES_GIVEN | BROKEN
                                                : NEVER_OVERSHOOTS | IGNORES_SPACING);
        for (int n = 0; n < tangents[i].numbers; n++)
            style->numbers[n] = take(list);
        bool sound = true;
        int codes = version < NEWEST_KEYS ? tangents[i].old_codes : tangents[i].codes;
        for (int n = version == CODED_KEYS - 1 && style->flags & SLOPES_GIVEN ? 0 : codes; n > 0;
             n--)
            sound &= take_weights(list, style);
        return sound;
    }
    return kind == 'L' || kind == 'C';
}

static void read_key_list(const curve_reader *job, pf_arena *owner)
{
    pf_fbx_file *file = job->file;
    pf_fbx_numbers list = pf_fbx_child_numbers(file, job->scratch, job->record, "Key");
    int usual = NEWEST_KEYS - (file->version < 6000) - (file->version < 5000);
    double version = pf_fbx_child_number(file, job->record, "KeyVer", usual);
    if (!make_keys(job, owner, (list.count + 2) / 3))
        return;
    key_style *styles = PF_FBX_NEW(file, job->scratch, key_style, job->curve->key_count);
    int count = 0;
    for (; list.count > 0 && pf_fbx_ok(file); count++) {
        double ticks = take(&list), value = take(&list);
        if (!take_style(&list, version, &styles[count]) || list.count < 0)
            pf_fbx_fail(file, job->record, PF_INVALID, "key %d is of no known kind", count);
        place_key(job, count, ticks, value);
    }
    job->curve->key_count = count;
    double slope = 0;
    for (int i = 0; i < count; i++)
        slope = style_key(job->curve, i, slope, &styles[i]);
}

/* `reach` gets the number of repeats, which is infinite if they never stop. */
static pf_extension read_extension(const curve_reader *job, const char *name, double *reach)
{
    static const char letters[PF_EXTEND_COUNT] = {'C', 'K', 'R', 'A', 'M'};
    const pf_fbx_record *record = pf_fbx_child(job->file, job->record, name);
    double letter = pf_fbx_child_number(job->file, record, "Type", 0);
    double repeats = pf_fbx_child_number(job->file, record, "Repetition", -1);
    pf_extension kind = PF_EXTEND_COUNT - 1;
    while (kind > PF_EXTEND_HOLD && letter != letters[kind])
        kind--;
    *reach = kind >= PF_EXTEND_CYCLE && repeats >= 0 ? repeats : (double)INFINITY;
    return kind;
}

static void finish_curve(const curve_reader *job, pf_fbx_curve *read)
{
    pf_anim_curve *curve = job->curve;
    pf_curve_key *first = curve->keys, *last = first + curve->key_count - 1;
    first->in = (pf_key_handle){first == last ? 0 : first->out.slope, 0, PF_TANGENT_FREE};
    last->out = (pf_key_handle){last->in.slope, 0, PF_TANGENT_FREE};
    for (const pf_curve_key *key = first; key <= last; key++) {
        if (!(fabs(key->in.slope) <= PF_LARGEST_VALUE && fabs(key->out.slope) <= PF_LARGEST_VALUE))
            pf_fbx_fail(job->file, job->record, PF_INVALID,
                        "key %d has a slope that is not a number, or is past 1e18",
                        (int)(key - first));
        read->moves |= key->value != first->value || key->in.slope != 0 || key->out.slope != 0;
    }
    if (!read->moves) {
        /* Its ends still give the clip its length. */
        curve->key_count = pf_min_int(curve->key_count, 2);
        first[curve->key_count - 1] = *last;
        return;
    }
    double before, after;
    curve->before = read_extension(job, "Pre-Extrapolation", &before);
    curve->after = read_extension(job, "Post-Extrapolation", &after);
    read->since = first->time - before * (last->time - first->time);
    read->until = last->time + after * (last->time - first->time);
}

pf_fbx_curve pf_fbx_read_curve(pf_fbx_file *file, pf_arena *owner, const pf_fbx_record *record,
                               double ticks, double origin, double constant)
{
    pf_fbx_curve read = {{.constant = constant}, -INFINITY, INFINITY, false};
    if (!record)
        return read;
    curve_reader job = {file, pf_arena_create(), record, ticks, origin, &read.curve};
    if (pf_fbx_need(file, job.scratch))
        (pf_fbx_is(record->name, "Channel") ? read_key_list : read_key_arrays)(&job, owner);
    if (pf_fbx_ok(file) && read.curve.key_count > 0)
        finish_curve(&job, &read);
    pf_shared_release(job.scratch);
    if (!pf_fbx_ok(file))
        read.curve.key_count = 0;
    return read;
}

double pf_fbx_curve_value(const pf_fbx_curve *curve, double time)
{
    if (!curve->moves)
        return curve->curve.key_count ? curve->curve.keys->value : curve->curve.constant;
    /* The repeats before the keys start with the first one, not with the end of one more. */
    double earliest =
        curve->since + (curve->curve.before == PF_EXTEND_CYCLE ? 2 * PF_SAME_TIME : 0);
    return pf_curve_value(&curve->curve, pf_clamp_double(time, earliest, curve->until));
}
