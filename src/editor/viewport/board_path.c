/* A take's path on a board: a tail behind the ball, or points to edit. */
#include "editor/viewport/board.h"
#include "editor/viewport/colors.h"

static const double edited_seconds = 6;  /* either side of now, so a long take costs no more */
static const double tail_seconds = 0.45; /* behind a ball that plays or is recorded */
static const double line_rate = 60, point_rate = 15;
static const float point_reach = 7;

/* Steps of 1 / rate along the part of the path that is shown. */
typedef struct path_window {
    const pf_path *path;
    int first, last;
    double rate;
} path_window;

static bool edited_window(const pf_viewport *viewport, const pf_board *board, double rate,
                          path_window *window)
{
    const pf_take *take = pf_control_take(board->control);
    if (!take || !viewport->switches[PF_SHOW_PATH] || viewport->recorder.phase != PF_RECORDER_OFF)
        return false;
    const pf_path *path = pf_take_path(take);
    double now = pf_take_raw_time(take, viewport->session->time);
    *window = (path_window){path, (int)ceil(fmax(now - edited_seconds, path->times[0]) * rate),
                            (int)floor(fmin(now + edited_seconds, pf_path_end(path)) * rate), rate};
    return true;
}

static bool project_step(const pf_board *board, const path_window *window, int step,
                         pf_point *point)
{
    return pf_board_project(board, pf_path_sample(window->path, step / window->rate), point);
}

pf_drag pf_board_find_path(const pf_viewport *viewport, const pf_board *board)
{
    pf_drag found = {0};
    path_window window;
    if (!edited_window(viewport, board, point_rate, &window))
        return found;
    for (int step = window.first; step <= window.last; step++) {
        double time = step / window.rate;
        pf_drag point = pf_board_hold(board, PF_DRAG_PATH, step, pf_path_sample(window.path, time),
                                      viewport->ui->pointer);
        point.time = time;
        pf_board_keep_nearer(&found, point, point_reach);
    }
    return found;
}

static void draw_points(pf_viewport *viewport, const pf_board *board, path_window window,
                        pf_drag lit)
{
    pf_point point;
    for (int step = window.first; step <= window.last; step++) {
        double away = fabs(step / window.rate - lit.time) / viewport->nudge_radius;
        float pull = lit.kind == PF_DRAG_PATH ? pf_smoothstep(1 - (float)away) : 0;
        if (project_step(board, &window, step, &point))
            pf_draw_disc(&viewport->ui->draw, point, 2.5f + 2 * pull,
                         pf_color_mix(PF_COLOR_PATH, PF_COLOR_WHITE, pull));
    }
}

static void draw_line(pf_draw_list *draw, const pf_board *board, path_window window)
{
    pf_point from, to;
    for (int step = window.first; step < window.last; step++)
        if (project_step(board, &window, step, &from) &&
            project_step(board, &window, step + 1, &to))
            pf_draw_line(draw, from, to, 1.4f, pf_color_fade(PF_COLOR_PATH, 0.6f));
}

static void draw_tail(pf_viewport *viewport, const pf_board *board)
{
    const int segments = (int)(tail_seconds * line_rate);
    pf_moment moment = viewport->shown.moment;
    pf_point from, to;
    bool seen = pf_board_project(board, pf_shown_ball(&viewport->shown, board->index), &from);
    for (int i = 0; seen && i < segments; i++) {
        float fresh = 1 - (float)i / (float)segments;
        moment.time -= 1 / line_rate;
        seen = pf_board_project(board, pf_moment_ball(viewport->shown.scene, &moment, board->index),
                                &to);
        if (seen && pf_point_distance(from, to) > 0)
            pf_draw_line(&viewport->ui->draw, from, to, 1 + 2 * fresh,
                         pf_color_fade(PF_COLOR_PATH, 0.55f * fresh));
        from = to;
    }
}

void pf_board_draw_path(pf_viewport *viewport, const pf_board *board, pf_drag lit)
{
    path_window line, points;
    if (edited_window(viewport, board, line_rate, &line) &&
        edited_window(viewport, board, point_rate, &points)) {
        draw_line(&viewport->ui->draw, board, line);
        draw_points(viewport, board, points, lit);
    } else if (pf_viewport_is_playing(viewport) || pf_viewport_is_recording(viewport)) {
        draw_tail(viewport, board);
    }
}
