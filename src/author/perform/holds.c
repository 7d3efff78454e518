/* Holds are found by speed and height, and kept as in Kovar, Schreiner and Gleicher, "Footskate
 * cleanup for motion capture editing" (2002): one place for each hold, and the correction that this
 * takes at either end faded out over the frames beside it. The place is that of the toe, so that
 * the heel is free to roll. Lengths are in sizes of the character. */
#include "author/perform/holds.h"

#include "runtime/math/transform.h"

#include <stdlib.h>
#include <string.h>

static const double WINDOW = 0.026; /* seconds either side, which even out a capture's noise */

typedef struct stillness {
    float still, slow; /* speeds at which a hold can begin, and to which it can reach */
    float settling;    /* how far a foot may move at an end of a hold */
    float creep;       /* and in the whole of it */
} stillness;

static const stillness FIXED = {0.12f, 0.35f, 0.01f, 0.03f},
                       CREEPING = {0.25f, 0.5f, 0.015f, INFINITY};

static const float LOW = 0.06f;                              /* above the floor */
static const double SHORTEST = 0.04, SHORTEST_RAISED = 0.25; /* seconds; a jump's top is briefer */
static const double SHORTEST_GAP = 0.08, FADE = 0.2;         /* seconds */

/* Its farthest child that lies ahead of it rather than above. */
static int find_toe(const pf_ground *ground, int ankle)
{
    const pf_skeleton *skeleton = ground->skeleton;
    pf_vec3 heel = pf_foot_find(&(pf_foot){ankle, ankle, 0, 0}, ground, skeleton->rest).toe;
    int toe = ankle;
    float farthest = 0.01f * ground->size;
    for (int joint = ankle + 1; joint < skeleton->joint_count; joint++) {
        if (skeleton->joints[joint].parent != ankle)
            continue;
        pf_vec3 ahead = pf_vec3_sub(
            pf_foot_find(&(pf_foot){ankle, joint, 0, 0}, ground, skeleton->rest).toe, heel);
        if (ahead.y < 0.01f * ground->size && pf_vec3_length(ahead) > farthest) {
            farthest = pf_vec3_length(ahead);
            toe = joint;
        }
    }
    return toe;
}

pf_gait pf_gait_of(const pf_character *character, const int *ankles, int count)
{
    pf_ground ground = pf_character_ground(character);
    pf_gait gait = {.foot_count = count};
    for (int i = 0; i < count; i++)
        gait.feet[i] = pf_foot_of(&ground, ankles[i], find_toe(&ground, ankles[i]));
    return gait;
}

bool pf_footprints_init(pf_footprints *prints, pf_arena *owner)
{
    bool whole = (prints->cuts = PF_NEW(owner, bool, prints->frame_count));
    for (int i = 0; whole && i < prints->foot_count; i++) {
        pf_foot_trace *foot = &prints->feet[i];
        *foot = (pf_foot_trace){PF_NEW(owner, pf_vec3, prints->frame_count),
                                PF_NEW(owner, bool, prints->frame_count)};
        whole = foot->toes && foot->held;
    }
    return whole;
}

void pf_footprints_record(pf_footprints *prints, int frame, const pf_gait *gait,
                          const pf_ground *ground, const pf_pose *pose)
{
    for (int i = 0; i < prints->foot_count; i++)
        prints->feet[i].toes[frame] = pf_foot_find(&gait->feet[i], ground, pose).toe;
}

static int compare_floats(const void *first, const void *second)
{
    float a = *(const float *)first, b = *(const float *)second;
    return (a > b) - (a < b);
}

float pf_quantile(float *values, int count, float share)
{
    qsort(values, (size_t)count, sizeof *values, compare_floats);
    return values[(int)(share * (float)(count - 1))];
}

/* Finding */

static float lowest_toe(const pf_footprints *prints, int frame)
{
    float lowest = INFINITY;
    for (int i = 0; i < prints->foot_count; i++)
        lowest = pf_min(lowest, prints->feet[i].toes[frame].y);
    return lowest;
}

/* The frames within the window either side of one, and as many on each, up to any cut. */
static int window_at(const pf_footprints *prints, int frame)
{
    int half = 0;
    while (frame - half > 0 && frame + half + 1 < prints->frame_count &&
           !prints->cuts[frame - half] && !prints->cuts[frame + half + 1] &&
           prints->times[frame + half + 1] - prints->times[frame] <= WINDOW)
        half++;
    return half;
}

static void smooth(const pf_footprints *prints, pf_vec3 *toes, pf_vec3 *scratch)
{
    memcpy(scratch, toes, (size_t)prints->frame_count * sizeof *toes);
    for (int i = 0; i < prints->frame_count; i++) {
        int half = window_at(prints, i);
        for (int k = i - half; k <= i + half; k++)
            toes[i] = pf_vec3_add_scaled(toes[i], pf_vec3_sub(scratch[k], scratch[i]),
                                         1 / (float)(2 * half + 1));
    }
}

static void measure_speeds(const pf_footprints *prints, const pf_vec3 *toes, float *speeds)
{
    for (int i = 0; i < prints->frame_count; i++) {
        int half = pf_max_int(window_at(prints, i), 1);
        int first = i > 0 && !prints->cuts[i] ? i - half : i;
        int last = i + 1 < prints->frame_count && !prints->cuts[i + 1] ? i + half : i;
        speeds[i] = pf_vec3_distance(toes[first], toes[last]) / prints->size /
                    (float)fmax(prints->times[last] - prints->times[first], PF_SAME_TIME);
    }
}

typedef struct search {
    const pf_footprints *prints;
    const pf_vec3 *toes;
    const float *speeds;
    float floor;
    stillness limits;
} search;

/* The last frame from `frame` on, towards `limit`, that is slow and within `reach` of it. */
static int spread(const search *job, int frame, int limit, float reach)
{
    int way = limit > frame ? 1 : -1, at = frame;
    while (at != limit && !job->prints->cuts[way > 0 ? at + 1 : at] &&
           job->speeds[at + way] < job->limits.slow &&
           pf_vec3_distance(job->toes[at + way], job->toes[frame]) < reach * job->prints->size)
        at += way;
    return at;
}

/* On the floor; or on a stair, which it stands on for longer, and with no foot far below. */
static bool is_standing(const search *job, int first, int last)
{
    const pf_footprints *prints = job->prints;
    double seconds = prints->times[last] - prints->times[first];
    for (int i = first; seconds >= SHORTEST && i <= last; i++) {
        float floor = seconds < SHORTEST_RAISED ? job->floor : lowest_toe(prints, i);
        if (job->toes[i].y < floor + LOW * prints->size)
            return true;
    }
    return false;
}

static void find_holds(const search *job, bool *held)
{
    const pf_footprints *prints = job->prints;
    int final = prints->frame_count - 1, earliest = 0;
    for (int core = 0; core <= final; core++) {
        if (job->speeds[core] >= job->limits.still)
            continue;
        int first = spread(job, core, earliest, job->limits.settling),
            reached = spread(job, core, final, job->limits.creep);
        core = reached;
        while (job->speeds[core] >= job->limits.still)
            core--;
        int last = spread(job, core, reached, job->limits.settling);
        if (!is_standing(job, first, last))
            continue;
        for (int i = first; i <= last; i++)
            held[i] = true;
        for (earliest = last + 1; earliest <= final && !prints->cuts[earliest] &&
                                  (earliest == last + 1 ||
                                   prints->times[earliest] < prints->times[last] + SHORTEST_GAP);)
            earliest++;
        core = earliest - 1;
    }
}

bool pf_footprints_find_holds(pf_footprints *prints, bool may_creep)
{
    void *room = malloc((size_t)prints->frame_count * sizeof(pf_vec3)); /* or for floats */
    float *values = room;
    if (!values)
        return false;
    for (int i = 0; i < prints->foot_count; i++)
        smooth(prints, prints->feet[i].toes, room);
    for (int i = 0; i < prints->frame_count; i++)
        values[i] = lowest_toe(prints, i);
    float floor = pf_quantile(values, prints->frame_count, 0.2f);
    for (int i = 0; i < prints->foot_count; i++) {
        const pf_foot_trace *foot = &prints->feet[i];
        measure_speeds(prints, foot->toes, values);
        find_holds(&(search){prints, foot->toes, values, floor, may_creep ? CREEPING : FIXED},
                   foot->held);
    }
    free(values);
    return true;
}

/* Moves on to the run of `held` that starts at or after `*first`. False if there is none. */
static bool next_run(const pf_footprints *prints, const bool *held, int *first, int *last)
{
    while (*first < prints->frame_count && !held[*first])
        ++*first;
    for (*last = *first;
         *last + 1 < prints->frame_count && held[*last + 1] && !prints->cuts[*last + 1];)
        ++*last;
    return *first < prints->frame_count;
}

bool pf_footprints_list_holds(const pf_footprints *prints, pf_hold_list *holds)
{
    for (int foot = 0; foot < prints->foot_count; foot++)
        for (int first = 0, last; next_run(prints, prints->feet[foot].held, &first, &last);
             first = last + 1)
            if (!PF_PUSH(*holds, (pf_hold){prints->times[first], prints->times[last], foot}))
                return false;
    return true;
}

/* Pinning */

/* The median, so that a hold which is stretched into a step does not move. */
static void pin_toe(pf_vec3 *toes, int count, float *scratch)
{
    float place[3];
    for (int axis = 0; axis < 3; axis++) {
        for (int i = 0; i < count; i++)
            scratch[i] = pf_vec3_get(toes[i], axis);
        place[axis] = pf_quantile(scratch, count, 0.5f);
    }
    for (int i = 0; i < count; i++)
        toes[i] = pf_vec3_sub(pf_vec3_load(place), toes[i]);
}

/* From `edge`, a hold's end, into the free frames on one side of it. */
static void fade_from(const pf_footprints *prints, const bool *held, int edge, int way,
                      pf_vec3 *changes)
{
    int end = edge + way;
    double seconds = FADE;
    for (; end >= 0 && end < prints->frame_count && !prints->cuts[way > 0 ? end : end + 1];
         end += way) {
        double apart = fabs(prints->times[end] - prints->times[edge]);
        if (held[end] || apart >= FADE) {
            seconds = apart;
            break;
        }
    }
    for (int i = edge + way; i != end; i += way) {
        float gone = pf_smoothstep((float)(fabs(prints->times[i] - prints->times[edge]) / seconds));
        changes[i] = pf_vec3_add_scaled(changes[i], changes[edge], 1 - gone);
    }
}

void pf_footprints_fade(const pf_footprints *prints, int foot, pf_vec3 *changes)
{
    const bool *held = prints->feet[foot].held;
    for (int i = 0; i < prints->frame_count; i++)
        changes[i] = held[i] ? changes[i] : (pf_vec3){0, 0, 0};
    for (int first = 0, last; next_run(prints, held, &first, &last); first = last + 1) {
        fade_from(prints, held, first, -1, changes);
        fade_from(prints, held, last, 1, changes);
    }
}

bool pf_footprints_pin(pf_footprints *prints, int index)
{
    const pf_foot_trace *foot = &prints->feet[index];
    float *scratch = malloc((size_t)prints->frame_count * sizeof *scratch);
    if (!scratch)
        return false;
    for (int first = 0, last; next_run(prints, foot->held, &first, &last); first = last + 1)
        pin_toe(foot->toes + first, last - first + 1, scratch);
    pf_footprints_fade(prints, index, foot->toes);
    free(scratch);
    return true;
}
