#include "author/reduce/sampler.h"

#include "base/number.h"
#include "runtime/overlay.h"

#include <stdlib.h>
#include <string.h>

/* Seconds. */
static const double WINDOW = 2,
                    WINDOW_OVERLAP = 0.05; /* breakpoints are listed this many at once */
static const double SHORTEST_GAP = 1e-6, LONGEST_JUMP = 1e-3;
static const double WIDEST_STRAIGHT_GAP = 1.0 / 20;
static const double BRIEF_GAP = 2.5e-4;

/* Shares of the tolerance. A brief gap may miss by more, so that rounding noise is not chased. */
static const double MISS = 0.15, BRIEF_MISS = 0.45, UNSPLIT_MISS = 0.8;

static const double PEAK = 1.5; /* the largest miss in a gap, over the larger at its thirds */

/* Radians. Errors that cancel along a limb at two samples do so between them only if no joint has
 * turned far. */
static const float WIDEST_TURN = 0.15f;

enum {
    MOST_PARTS = 8,
    MOST_STRAIGHT_PARTS = 32,
    FEWEST_CURVE_PARTS = 4,
    MOST_CURVE_PARTS = 1024,
    JUMP_BISECTIONS = 16
};

typedef struct candidate {
    pf_sample sample;
    double jump_end; /* if a jump begins here, the key at which it is over */
    bool is_part;    /* of a gap between breakpoints */
    double delay;    /* from its key to the breakpoint that was rounded down to it */
} candidate;

struct pf_sampler {
    pf_arena *arena;
    const pf_motion *motion;
    pf_sampling sampling;
    pf_shell *shell;
    double tolerance;
    double last_key, listed_key; /* the sampling's end, and how far candidates have been listed */
    int frame, frame_count;
    pf_breakpoint_list breakpoints;
    PF_ARRAY(candidate) waiting; /* a stack, with the earliest on top */
    pf_sample previous;
    double previous_delay;
    const pf_pose *previous_pose; /* NULL at first */
    bool has_begun;
    pf_pose *poses[3];
    bool *every_joint;
};

/* The nearest key that the file can hold, not after the time or else not before it. */
static double key_of(const pf_sampler *job, double time, bool upwards)
{
    double key = time - job->sampling.origin;
    float rounded = (float)key;
    if (!job->sampling.single_precision)
        return key;
    bool is_wrong_way = upwards ? rounded < key : rounded > key;
    return is_wrong_way ? nextafterf(rounded, upwards ? INFINITY : -INFINITY) : rounded;
}

static candidate on_key(const pf_sampler *job, double key)
{
    return (candidate){{.key = key, .time = key + job->sampling.origin}, .jump_end = -INFINITY};
}

pf_sampler *pf_sampler_create(const pf_motion *motion, const pf_sampling *sampling, pf_shell *shell,
                              double tolerance)
{
    const pf_skeleton *skeleton = &motion->character->skeleton;
    pf_sampler *job = PF_SHARED(pf_sampler);
    if (!job)
        return NULL;
    *job = (pf_sampler){job->arena, motion,
                        *sampling,  shell,
                        tolerance,  .every_joint = PF_NEW(job->arena, bool, skeleton->joint_count)};
    job->listed_key = key_of(job, sampling->start, true);
    job->last_key = key_of(job, sampling->end, true);
    bool made = job->every_joint && PF_PUSH(job->waiting, on_key(job, job->listed_key));
    for (int i = 0; made && i < PF_COUNT(job->poses); i++)
        made = (job->poses[i] = pf_pose_clone(job->arena, skeleton->rest)) != NULL;
    if (!made) {
        pf_sampler_destroy(job);
        return NULL;
    }
    memset(job->every_joint, true, (size_t)skeleton->joint_count);
    return job;
}

void pf_sampler_destroy(pf_sampler *sampler)
{
    if (!sampler)
        return;
    free(sampler->breakpoints.items);
    free(sampler->waiting.items);
    pf_shared_release(sampler);
}

bool pf_sampler_is_done(const pf_sampler *sampler)
{
    return sampler->has_begun && sampler->previous.key >= sampler->last_key;
}

/* Keys are rounded down, which keeps a gap within one step of follow-through's grid. A jump has a
 * key just outside it each way, and the pose of its own instant on the keys next to that. */
static bool add_breakpoint(pf_sampler *job, pf_breakpoint point)
{
    candidate below = on_key(job, key_of(job, point.time, false));
    below.delay = point.jumps ? 0 : point.time - below.sample.time;
    if (!point.jumps)
        return PF_PUSH(job->waiting, below);
    candidate above = on_key(job, key_of(job, point.time, true));
    candidate before = on_key(job, key_of(job, below.sample.time - SHORTEST_GAP, false));
    candidate after = on_key(job, key_of(job, above.sample.time + SHORTEST_GAP, true));
    before.jump_end = below.jump_end = above.jump_end = after.sample.key;
    below.sample.time = above.sample.time = point.time;
    return PF_PUSH(job->waiting, before) && PF_PUSH(job->waiting, below) &&
           PF_PUSH(job->waiting, above) && PF_PUSH(job->waiting, after);
}

static int latest_first(const void *a, const void *b)
{
    double first = ((const candidate *)a)->sample.key, second = ((const candidate *)b)->sample.key;
    return (first < second) - (first > second);
}

/* Leaves those after `listed_key` and up to `until`, once each, with the gaps of jumps marked. */
static void settle(pf_sampler *job, double until)
{
    candidate *items = job->waiting.items;
    int count = job->waiting.count, top = count;
    if (!count)
        return;
    qsort(items, (size_t)count, sizeof *items, latest_first);
    double jump_end = -INFINITY, same = job->sampling.single_precision ? 0 : PF_SAME_TIME;
    for (int i = count - 1; i >= 0 && items[i].sample.key <= until; i--) {
        candidate next = items[i];
        next.sample.is_jump = next.sample.key <= jump_end;
        jump_end = fmax(jump_end, next.jump_end);
        if (next.sample.key <= job->previous.key + same || next.sample.key <= job->listed_key)
            continue;
        if (top == count || next.sample.key > items[top].sample.key + same)
            items[--top] = next;
        else if (next.jump_end > -INFINITY || next.sample.key == job->last_key)
            items[top].sample = (pf_sample){next.sample.key, next.sample.time,
                                            .is_jump = items[top].sample.is_jump};
    }
    job->waiting.count = count - top;
    memmove(items, items + top, (size_t)(count - top) * sizeof *items);
}

static pf_status list_window(pf_sampler *job, pf_error *error)
{
    double origin = job->sampling.origin, until = job->listed_key + WINDOW;
    until = until + WINDOW_OVERLAP < job->last_key ? until : job->last_key;
    job->breakpoints.count = 0;
    pf_status status =
        pf_motion_breakpoints(job->motion, origin + job->listed_key - WINDOW_OVERLAP,
                              origin + until + WINDOW_OVERLAP, &job->breakpoints, error);
    candidate last = {{.key = job->last_key, .time = job->sampling.end}, .jump_end = -INFINITY};
    bool added = PF_PUSH(job->waiting, last);
    for (int i = job->breakpoints.count - 1; added && status == PF_OK && i >= 0; i--)
        added = add_breakpoint(job, job->breakpoints.items[i]);
    settle(job, until);
    job->listed_key = until;
    if (until == job->last_key && !job->waiting.count)
        added = added && PF_PUSH(job->waiting, last);
    return status != PF_OK || added ? status : pf_fail_memory(error);
}

/* The last frame is cut short to fall on the end. Keys round up, so that a step has been taken. */
static pf_status list_frame(pf_sampler *job, pf_error *error)
{
    const pf_sampling *frames = &job->sampling;
    pf_status status =
        pf_frames_count(frames->end - frames->start, frames->fps, &job->frame_count, error);
    double key = ++job->frame + 1 < job->frame_count
                     ? key_of(job, frames->start + job->frame / frames->fps, true)
                     : job->last_key;
    if (status != PF_OK || key <= job->previous.key)
        return status;
    return PF_PUSH(job->waiting, on_key(job, key)) ? PF_OK : pf_fail_memory(error);
}

/* Puts up to `parts` even gaps in place of the next. False if memory runs out. */
static bool split(pf_sampler *job, int parts)
{
    job->waiting.items[job->waiting.count - 1].is_part = true;
    double start = job->previous.key, end = job->waiting.items[job->waiting.count - 1].sample.key;
    double later = end;
    for (int part = parts - 1; part > 0; part--) {
        double time = job->sampling.origin + start + (end - start) * part / parts;
        candidate next = on_key(job, key_of(job, time, false));
        if (next.sample.key <= start)
            next = on_key(job, key_of(job, time, true));
        next.is_part = true;
        if (next.sample.key - start < SHORTEST_GAP || later - next.sample.key < SHORTEST_GAP)
            continue;
        later = next.sample.key;
        if (!PF_PUSH(job->waiting, next))
            return false;
    }
    return true;
}

/* A clip's keys may be far apart, and a reduced key can only go where there is a sample. */
static int parts_between_keys(const pf_motion *motion, double gap)
{
    double parts = ceil(gap * PF_GRID_RATE - 1e-3);
    if (!motion->is_straight)
        return (int)pf_clamp_double(parts, FEWEST_CURVE_PARTS, MOST_CURVE_PARTS);
    return gap <= WIDEST_STRAIGHT_GAP ? 1 : (int)fmin(parts, MOST_STRAIGHT_PARTS);
}

static float widest_turn(const pf_pose *a, const pf_pose *b)
{
    float least = 1;
    for (int block = 0; block < a->block_count; block++) {
        float cosines[PF_BLOCK_JOINTS] = {0};
        for (int row = PF_ROW_ROTATION; row < PF_ROW_SCALE; row++)
            for (int lane = 0; lane < PF_BLOCK_JOINTS; lane++)
                cosines[lane] +=
                    a->blocks[block].rows[row][lane] * b->blocks[block].rows[row][lane];
        for (int lane = 0; lane < PF_BLOCK_JOINTS; lane++)
            least = pf_min(least, fabsf(cosines[lane]));
    }
    return 2 * acosf(least);
}

static double miss_at(const pf_sampler *job, double gap, float share, const pf_pose *end)
{
    pf_pose *truth = job->poses[0], *straight = job->poses[1];
    pf_motion_sample(job->motion, job->sampling.origin + job->previous.key + gap * share, truth);
    pf_pose_copy(straight, job->previous_pose);
    pf_overlay_apply(&(pf_overlay){end, job->every_joint, share, false},
                     &job->motion->character->skeleton, straight);
    return PEAK * pf_shell_compare(job->shell, truth, straight);
}

/* A jump stays as large however closely it is cornered, and a quick movement does not. */
static bool hides_jump(const pf_sampler *job, const pf_sample *sample, const pf_pose *end)
{
    pf_pose *low = job->poses[0], *middle = job->poses[1], *high = job->poses[2];
    double from = job->previous.time, to = sample->time, across = 0;
    pf_pose_copy(low, job->previous_pose);
    pf_pose_copy(high, end);
    for (int round = 0; round < JUMP_BISECTIONS; round++) {
        double time = (from + to) / 2;
        pf_motion_sample(job->motion, time, middle);
        float before = pf_shell_compare(job->shell, low, middle);
        float after = pf_shell_compare(job->shell, middle, high);
        pf_pose_copy(before > after ? high : low, middle);
        *(before > after ? &to : &from) = time;
        across = pf_max(before, after);
    }
    return across > sample->miss / (2 * PEAK);
}

static pf_status fail_on_precision(const pf_sample *sample, double gap, pf_error *error)
{
    return pf_fail(error, PF_LIMIT,
                   "%s s into a glTF file its key times are %s ms apart, which is past the limit "
                   "for following this motion; use a shorter range, a larger tolerance, a frame "
                   "rate, or .keys",
                   pf_rounded_text(sample->key, 5).text, pf_rounded_text(1000 * gap, 2).text);
}

/* A clip's key may come just after the time that the file can hold, and a straight gap from there
 * cuts its corner. If that shows, the file's next time gets a sample too. Where even the gap
 * between those two cannot follow it, the corner is as good as a jump. */
static bool keep_corner(pf_sampler *job, pf_sample *next, const pf_pose *pose)
{
    double gap = next->key - job->previous.key, delay = job->previous_delay;
    if (!job->sampling.single_precision || delay <= 0 || delay >= gap)
        return true;
    double miss = miss_at(job, gap, (float)(delay / gap), pose) / PEAK;
    if (miss <= MISS * job->tolerance || miss <= pf_shell_rounding(job->shell, job->tolerance))
        return true;
    candidate above = on_key(job, key_of(job, job->previous.time + delay, true));
    above.is_part = true;
    if (above.sample.key > job->previous.key && above.sample.key < next->key)
        return PF_PUSH(job->waiting, above);
    next->is_jump = miss > UNSPLIT_MISS * job->tolerance;
    return true;
}

/* Tests the gap up to the next candidate, and writes its pose. A gap that fails is split, or else
 * `passed` is set. */
static pf_status test_gap(pf_sampler *job, pf_pose *pose, bool *passed, pf_error *error)
{
    int count = job->waiting.count;
    pf_sample next = job->waiting.items[count - 1].sample;
    double gap = next.key - job->previous.key, parts = 0;
    double allowed = (gap < BRIEF_GAP ? BRIEF_MISS : MISS) * job->tolerance;
    pf_motion_sample(job->motion, next.time, pose);
    if (!next.is_jump) {
        parts = widest_turn(job->previous_pose, pose) / WIDEST_TURN;
        for (int third = 1; !job->motion->is_straight && parts <= 1 && third <= 2; third++) {
            next.miss = fmax(next.miss, miss_at(job, gap, (float)third / 3, pose));
            if (next.miss > allowed)
                allowed = fmax(allowed, PEAK * pf_shell_rounding(job->shell, job->tolerance));
            parts = sqrt(next.miss / allowed); /* an arc's miss goes with its length squared */
        }
    }
    if (parts > 1 && !split(job, (int)fmin(ceil(parts), MOST_PARTS)))
        return pf_fail_memory(error);
    if (job->motion->is_straight && !next.is_jump && job->waiting.count == count &&
        !keep_corner(job, &next, pose))
        return pf_fail_memory(error);
    *passed = job->waiting.count == count;
    if (*passed && parts > 1 && !job->motion->is_straight) {
        next.miss = fmax(miss_at(job, gap, 1 / 3.0f, pose), miss_at(job, gap, 2 / 3.0f, pose));
        next.is_jump = gap < 3 * SHORTEST_GAP || hides_jump(job, &next, pose);
        if (!next.is_jump && next.miss > fmax(allowed, UNSPLIT_MISS * job->tolerance))
            return fail_on_precision(&next, gap, error);
    }
    if (next.is_jump && gap > LONGEST_JUMP &&
        pf_shell_compare(job->shell, job->previous_pose, pose) > job->tolerance)
        return fail_on_precision(&next, gap, error);
    next.miss = next.is_jump || !*passed ? 0 : next.miss;
    job->waiting.items[count - 1].sample = next;
    return PF_OK;
}

pf_status pf_sampler_next(pf_sampler *sampler, pf_sample *sample, pf_pose *pose, pf_error *error)
{
    bool has_gaps = sampler->has_begun && sampler->sampling.fps == 0, passed = false;
    pf_status status = PF_OK;
    while (status == PF_OK && !passed) {
        const candidate *next =
            sampler->waiting.count ? &sampler->waiting.items[sampler->waiting.count - 1] : NULL;
        if (!next) {
            status = has_gaps ? list_window(sampler, error) : list_frame(sampler, error);
        } else if (has_gaps && sampler->motion->clip && !next->is_part && !next->sample.is_jump) {
            double gap = next->sample.key - sampler->previous.key;
            if (!split(sampler, parts_between_keys(sampler->motion, gap)))
                status = pf_fail_memory(error);
        } else if (has_gaps && sampler->shell) {
            status = test_gap(sampler, pose, &passed, error);
        } else {
            if (sampler->shell)
                pf_motion_sample(sampler->motion, next->sample.time, pose);
            passed = true;
        }
    }
    if (status != PF_OK)
        return status;
    *sample = sampler->previous = sampler->waiting.items[--sampler->waiting.count].sample;
    sampler->previous_delay = sampler->waiting.items[sampler->waiting.count].delay;
    sampler->previous_pose = pose;
    sampler->has_begun = true;
    return PF_OK;
}
