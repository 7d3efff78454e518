#include "editor/panels/ruler.h"

#define LABEL_SPACING 56.0f
#define TICK_SPACING 7.0f
#define KEY_RADIUS 4.5f
#define KEY_SPACING 3.0f /* closer keys are drawn as one */
#define LABEL_HEIGHT 15.0f
#define FARTHEST_X 1e6

float pf_ruler_x(const pf_ruler *ruler, double time)
{
    double along = (time - ruler->range.from) / (ruler->range.to - ruler->range.from);
    return ruler->rect.x +
           (float)pf_clamp_double(along * ruler->rect.width, -FARTHEST_X, FARTHEST_X);
}

double pf_ruler_time(const pf_ruler *ruler, float x)
{
    return ruler->range.from +
           (ruler->range.to - ruler->range.from) * (x - ruler->rect.x) / ruler->rect.width;
}

static double next_key_in_clip(const pf_session *session, double time)
{
    const pf_clip *clip = session->scene->playing;
    const double *searched = NULL;
    double next = INFINITY, fraction;
    for (int i = 0; clip && i < clip->track_count; i++) {
        const pf_track *track = &clip->tracks[i];
        if (track->joint < 0 || track->times == searched ||
            (session->selection.joint_count > 0 && !session->joints[track->joint].selected))
            continue;
        searched = track->times;
        int key = pf_times_locate(track->times, track->key_count, time, &fraction);
        key += track->times[key] < time;
        if (key < track->key_count)
            next = fmin(next, track->times[key]);
    }
    return next;
}

double pf_ruler_next_key(const pf_ruler *ruler, double time)
{
    const pf_time_map *retime = ruler->session->scene->clip_retime;
    double shown = pf_scene_keying_time(ruler->session->scene, fmax(time, 0));
    double key = next_key_in_clip(ruler->session, shown);
    if (!retime)
        return key;
    double fraction;
    int row = pf_times_locate(retime->from, retime->count, time, &fraction);
    if (time <= retime->from[0] && key == shown)
        return retime->from[0];
    for (; row + 1 < retime->count && time <= retime->from[retime->count - 1]; row++) {
        const double *from = retime->from + row, *to = retime->to + row;
        if (to[0] < key && key <= to[1])
            return fmax(time, from[0] + (from[1] - from[0]) * (key - to[0]) / (to[1] - to[0]));
    }
    return INFINITY;
}

bool pf_ruler_is_crowded(const pf_ruler *ruler, double key)
{
    double gap = pf_ruler_time(ruler, KEY_SPACING) - pf_ruler_time(ruler, 0);
    return pf_ruler_next_key(ruler, key + gap / 4) - key <= 2 * gap;
}

/* The least of 1, 2, 5, 10, 20... that is at least `least`, and divides `whole` if that is given.
 */
static double round_step(double least, double whole)
{
    static const double steps[] = {1, 2, 5};
    for (int power = 0;; power++)
        for (int i = 0; i < PF_COUNT(steps); i++) {
            double step = steps[i] * pow(10, power);
            if (step >= least && (whole == 0 || step >= whole || fmod(whole, step) == 0))
                return step;
        }
}

typedef struct flag {
    char label[24];
    pf_rect rect;
} flag;

static flag playhead_flag(const pf_ruler *ruler, const pf_draw_list *draw)
{
    pf_rect rect = ruler->rect;
    flag made;
    snprintf(made.label, sizeof made.label, "%ld", lrint(ruler->session->time * ruler->fps));
    float width = pf_draw_text_width(draw, made.label, PF_FACE_SMALL) + PF_PADDING;
    float left = pf_ruler_x(ruler, ruler->session->time) - width / 2;
    made.rect = (pf_rect){pf_clamp(left, rect.x - PF_GAP, rect.x + rect.width + PF_GAP - width),
                          rect.y + 2, width, LABEL_HEIGHT};
    return made;
}

static void draw_frames(const pf_ruler *ruler, pf_draw_list *draw, pf_rect covered)
{
    pf_rect rect = ruler->rect;
    double frames_a_point = (ruler->range.to - ruler->range.from) * ruler->fps / rect.width;
    double labelled = round_step(frames_a_point * LABEL_SPACING, 0);
    double step = round_step(frames_a_point * TICK_SPACING, labelled);
    for (long tick = lrint(ceil(ruler->range.from * ruler->fps / step));; tick++) {
        double frame = (double)tick * step;
        float x = pf_ruler_x(ruler, frame / ruler->fps);
        if (x > rect.x + rect.width + 1)
            break;
        bool major = fmod(frame, labelled) == 0;
        float top = major ? PF_GAP : rect.height - PF_KEY_LANE_HEIGHT - PF_GAP;
        pf_draw_rect(draw, (pf_rect){x, rect.y + top, 1, rect.height - PF_KEY_LANE_HEIGHT - top}, 0,
                     PF_COLOR_HOVER);
        char label[24];
        snprintf(label, sizeof label, "%ld", lrint(frame));
        float right = x + PF_GAP + pf_draw_text_width(draw, label, PF_FACE_SMALL);
        if (major && right < rect.x + rect.width + PF_GAP &&
            (right < covered.x || x + PF_GAP > covered.x + covered.width))
            pf_draw_text(draw, (pf_rect){x + PF_GAP, rect.y + 2, LABEL_SPACING, LABEL_HEIGHT},
                         label, PF_FACE_SMALL, PF_COLOR_DIM);
    }
}

static void draw_take(const pf_ruler *ruler, pf_draw_list *draw, float y)
{
    const pf_control *control = pf_session_control(ruler->session);
    const pf_take *take = control ? pf_control_take(control) : NULL;
    if (take)
        pf_draw_rect(draw,
                     pf_rect_between((pf_point){pf_ruler_x(ruler, pf_take_start(take)), y - 2},
                                     (pf_point){pf_ruler_x(ruler, pf_take_end(take)), y + 2}),
                     2, pf_color_mix(PF_COLOR_WELL, PF_COLOR_RECORD, 0.5f));
}

static void draw_keys(const pf_ruler *ruler, pf_draw_list *draw, float y,
                      const pf_span_of_time *selection)
{
    double gap = pf_ruler_time(ruler, KEY_SPACING) - pf_ruler_time(ruler, 0);
    double time = pf_ruler_next_key(ruler, ruler->range.from - gap);
    while (time <= ruler->range.to + gap) {
        double next = pf_ruler_next_key(ruler, time + gap);
        bool lit = selection && time > selection->from - gap / 2 && time < selection->to + gap / 2;
        pf_color color = lit ? PF_COLOR_WHITE : PF_COLOR_GOOD;
        float x = pf_ruler_x(ruler, time);
        if (!pf_ruler_is_crowded(ruler, time))
            pf_draw_diamond(draw, (pf_point){x, y}, KEY_RADIUS, color);
        else
            pf_draw_rect(draw, pf_rect_around((pf_point){x, y}, 1, 2 * KEY_RADIUS), 0, color);
        time = next;
    }
}

static void draw_playhead(const pf_ruler *ruler, pf_draw_list *draw, const flag *head)
{
    float x = pf_ruler_x(ruler, ruler->session->time);
    pf_draw_rect(draw, (pf_rect){x - 1, head->rect.y, 2, ruler->rect.height - 2}, 0,
                 PF_COLOR_ACCENT);
    pf_draw_rect(draw, head->rect, PF_RADIUS - 1, PF_COLOR_ACCENT);
    pf_draw_text(draw, head->rect, head->label, PF_FACE_SMALL | PF_ALIGN_CENTER, PF_COLOR_WINDOW);
}

void pf_ruler_draw(const pf_ruler *ruler, pf_draw_list *draw, const pf_span_of_time *selection)
{
    if (draw->muted)
        return;
    float lane_middle = ruler->rect.y + ruler->rect.height - PF_KEY_LANE_HEIGHT / 2;
    flag head = playhead_flag(ruler, draw);
    draw_frames(ruler, draw, head.rect);
    draw_take(ruler, draw, lane_middle);
    draw_playhead(ruler, draw, &head);
    draw_keys(ruler, draw, lane_middle, selection);
}
