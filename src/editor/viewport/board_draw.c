/* Drawing markers with their labels, and balls. */
#include "editor/viewport/board.h"
#include "editor/viewport/colors.h"
#include "editor/viewport/labels.h"

#include <stdio.h>

static const float label_height = 17, label_padding = 4, widest_name = 130;
static const float weight_width = 31;
static const pf_color other_ball_color = 0x9c8689ffU, pad_ball_color = 0xeb8f85ffU;

typedef struct marker_layout {
    pf_point points[PF_MAX_KEYS]; /* off the screen for one that cannot be seen */
    float weights[PF_MAX_KEYS];
} marker_layout;

static bool is_selected_control(const pf_viewport *viewport, const pf_board *board)
{
    return board->index == viewport->session->selection.control;
}

static void lay_out(const pf_viewport *viewport, const pf_board *board, marker_layout *layout)
{
    const pf_control *control = board->control;
    pf_control_weights(control, pf_shown_ball(&viewport->shown, board->index), layout->weights);
    for (int key = 0; key < control->key_count; key++)
        if (!pf_board_project(board, control->keys[key].at, &layout->points[key]))
            layout->points[key] = (pf_point){-PF_MAX_PIXELS, -PF_MAX_PIXELS};
}

static void draw_ground_line(pf_viewport *viewport, const pf_board *board, pf_vec3 at,
                             pf_color color)
{
    const int segments = 16;
    const float foot_radius = 7; /* points */
    if (board->is_pad || board->control->dimensions != 3)
        return;
    const pf_lens *lens = &board->lens;
    pf_vec3 sky = pf_camera_sky(&lens->camera), top = pf_transform_point(board->space, at);
    pf_vec3 foot = pf_vec3_add_scaled(top, sky, viewport->ground - pf_vec3_dot(top, sky));
    pf_lens_draw_line(lens, &viewport->ui->draw, top, foot, 1, color);
    pf_vec3 spoke =
        pf_vec3_scale(pf_camera_right(&lens->camera), foot_radius * pf_lens_point_size(lens, foot));
    pf_quat turn = pf_quat_from_axis_angle(sky, 2 * PF_PI / (float)segments);
    for (int i = 0; i < segments; i++) {
        pf_vec3 next = pf_quat_rotate(turn, spoke);
        pf_lens_draw_line(lens, &viewport->ui->draw, pf_vec3_add(foot, spoke),
                          pf_vec3_add(foot, next), 1.2f, color);
        spoke = next;
    }
}

static void draw_marker(pf_draw_list *draw, pf_point point, const pf_key *key, float weight,
                        bool lit)
{
    const float halo = 13; /* points added at full weight */
    float radius = PF_MARKER_RADIUS + (lit ? 1.5f : 0);
    if (weight > 0)
        pf_draw_disc(draw, point, radius + halo * sqrtf(pf_min(weight, 1)),
                     pf_color_fade(PF_COLOR_MARKER, 0.16f));
    pf_draw_disc(draw, point, radius + 1.2f, PF_COLOR_OUTLINE);
    if (key->muted)
        pf_draw_ring(draw, point, radius, 1.5f, pf_color_fade(PF_COLOR_MARKER, 0.6f));
    else
        pf_draw_disc(draw, point, radius, lit ? PF_COLOR_LIT : PF_COLOR_MARKER);
}

/* The weight has a fixed width, so that labels stay put while the ball moves. */
static pf_point label_size(const pf_draw_list *draw, const pf_key *key)
{
    float name_width = pf_min(pf_draw_text_width(draw, key->name, PF_FACE_SMALL) + 1, widest_name);
    return (pf_point){name_width + weight_width + 2 * label_padding, label_height};
}

static void draw_leader(pf_draw_list *draw, pf_point marker, pf_rect label)
{
    pf_point end = {pf_clamp(marker.x, label.x, label.x + label.width),
                    pf_clamp(marker.y, label.y, label.y + label.height)};
    pf_draw_line(draw, pf_point_add_scaled(marker, pf_point_towards(marker, end), PF_MARKER_RADIUS),
                 end, 1, pf_color_fade(PF_COLOR_MARKER, 0.45f));
}

static void draw_label(pf_draw_list *draw, pf_rect rect, const pf_key *key, float weight,
                       bool selected)
{
    char percent[16] = "off";
    if (!key->muted)
        snprintf(percent, sizeof percent, "%ld%%", lroundf(100 * pf_clamp(weight, -9.99f, 9.99f)));
    pf_draw_rect(draw, rect, PF_RADIUS,
                 selected ? pf_color_fade(PF_COLOR_SELECTED, 0.9f) : PF_COLOR_PLATE);
    rect = pf_rect_inset(rect, label_padding, 0);
    pf_draw_text(draw, pf_cut_left(&rect, rect.width - weight_width + 0.5f), key->name,
                 PF_FACE_SMALL, key->muted ? PF_COLOR_DIM : PF_COLOR_TEXT);
    pf_draw_text(draw, rect, percent, PF_FACE_SMALL | PF_ALIGN_RIGHT,
                 pf_color_mix(PF_COLOR_DIM, PF_COLOR_MARKER, pf_clamp(3 * weight, 0, 1)));
}

/* Labels that find no room beside their marker go further out, on a line, or wait for the
 * pointer. */
static void draw_labels(pf_viewport *viewport, const pf_board *board, const marker_layout *layout,
                        int lit_key)
{
    const int farthest = 4;
    pf_draw_list *draw = &viewport->ui->draw;
    const pf_control *control = board->control;
    pf_labels labels = {.bounds = pf_rect_inset(board->lens.rect, PF_PADDING, PF_PADDING),
                        .markers = layout->points,
                        .marker_count = control->key_count,
                        .clearance = PF_BALL_RADIUS - 1};
    bool placed[PF_MAX_KEYS] = {false};
    int last_step = control->key_count <= PF_MAX_LABELS / 2 ? farthest : 0;
    for (int steps = 0; steps <= last_step; steps++) {
        for (int key = 0; key < control->key_count; key++) {
            pf_rect rect;
            if (placed[key] ||
                !pf_labels_place(&labels, layout->points[key],
                                 label_size(draw, &control->keys[key]), steps, &rect))
                continue;
            placed[key] = true;
            if (steps > 0)
                draw_leader(draw, layout->points[key], rect);
            draw_label(draw, rect, &control->keys[key], layout->weights[key],
                       key == viewport->session->selection.key);
        }
    }
    if (lit_key < 0 || lit_key >= control->key_count || placed[lit_key])
        return;
    pf_point above =
        pf_point_add_scaled(layout->points[lit_key], (pf_point){0, -1}, label_height + 2);
    pf_point size = label_size(draw, &control->keys[lit_key]);
    draw_label(draw, pf_rect_around(above, size.x, size.y), &control->keys[lit_key],
               layout->weights[lit_key], true);
}

void pf_board_draw_markers(pf_viewport *viewport, const pf_board *board, pf_drag lit)
{
    pf_draw_list *draw = &viewport->ui->draw;
    const pf_control *control = board->control;
    marker_layout layout;
    lay_out(viewport, board, &layout);
    if (!is_selected_control(viewport, board)) {
        for (int key = 0; key < control->key_count; key++)
            pf_draw_disc(draw, layout.points[key], 3.5f, pf_color_fade(PF_COLOR_MARKER, 0.35f));
        return;
    }
    for (int key = 0; key < control->key_count; key++) {
        draw_ground_line(viewport, board, control->keys[key].at,
                         pf_color_fade(PF_COLOR_MARKER, 0.16f));
        draw_marker(draw, layout.points[key], &control->keys[key], layout.weights[key],
                    lit.kind == PF_DRAG_MARKER && lit.item == key);
    }
    if (!board->is_pad)
        draw_labels(viewport, board, &layout, lit.kind == PF_DRAG_MARKER ? lit.item : -1);
}

static void draw_control_name(pf_draw_list *draw, pf_point ball, const char *name)
{
    pf_point below = {ball.x, ball.y + PF_BALL_RADIUS + label_height / 2};
    pf_draw_text(draw, pf_rect_around(below, widest_name, label_height), name,
                 PF_FACE_SMALL | PF_ALIGN_CENTER, PF_COLOR_DIM);
}

void pf_board_draw_ball(pf_viewport *viewport, const pf_board *board, pf_drag lit)
{
    pf_draw_list *draw = &viewport->ui->draw;
    pf_vec3 at = pf_shown_ball(&viewport->shown, board->index);
    pf_point point;
    if (!pf_board_project(board, at, &point))
        return;
    bool selected = is_selected_control(viewport, board);
    float radius = PF_BALL_RADIUS * (selected ? 1 : 0.75f);
    pf_color color = !selected ? other_ball_color : board->is_pad ? pad_ball_color : PF_COLOR_BALL;
    draw_ground_line(viewport, board, at, pf_color_fade(PF_COLOR_PATH, selected ? 0.8f : 0.35f));
    pf_draw_disc(draw, point, radius + 1.5f, PF_COLOR_OUTLINE);
    pf_draw_disc(draw, point, radius, color);
    pf_draw_disc(draw, pf_point_add_scaled(point, (pf_point){-0.36f, -0.4f}, radius), radius / 5,
                 pf_color_fade(PF_COLOR_WHITE, 0.55f));
    if (lit.kind == PF_DRAG_BALL && lit.control == board->index)
        pf_draw_ring(draw, point, radius + 4.5f, 1.5f, pf_color_fade(PF_COLOR_WHITE, 0.75f));
    if (!selected)
        draw_control_name(draw, point, board->control->name);
}
