#include "editor/panels/soundtrack.h"

#include "editor/panels/rows.h"

#include "platform/filename.h"

#include <stdlib.h>
#include <string.h>

#define FLAG_HEIGHT 14.0f
#define FLAG_REACH 4.0f /* to the left of its pole */
#define NARROWEST_FLAG 6.0f
#define WIDEST_FLAG 120.0f
#define NAME_FIELD_WIDTH 110.0f
#define WAVE_COLOR 0x3f7d86ffU
#define FLAG_COLOR 0xc79bf2ffU

typedef struct lane {
    pf_rect rect;
    pf_span_of_time span;
} lane;

typedef struct flag {
    int marker;
    pf_rect rect; /* its pole is its left side */
    bool has_name;
} flag;

typedef PF_ARRAY(flag) flags;

static float lane_x(const lane *at, double time)
{
    return at->rect.x +
           (float)((time - at->span.from) / (at->span.to - at->span.from)) * at->rect.width;
}

static double lane_time(const lane *at, float x)
{
    return at->span.from + (at->span.to - at->span.from) * (x - at->rect.x) / at->rect.width;
}

/* The index of the nearest time marker within `reach` seconds, or -1. */
static int time_marker_near(const pf_scene *scene, double time, double reach)
{
    int nearest = -1;
    for (int i = 0; i < scene->time_marker_count; i++) {
        double away = fabs(scene->time_markers[i].time - time);
        if (away <= reach) {
            nearest = i;
            reach = away;
        }
    }
    return nearest;
}

static double on_frame(const pf_scene *scene, double time)
{
    return fmax(round(time * pf_scene_fps(scene)) / pf_scene_fps(scene), 0);
}

void pf_time_marker_tap(pf_editor *editor, int value)
{
    (void)value;
    pf_session *session = editor->session;
    double time = on_frame(session->scene, session->time);
    if (!pf_session_is_dragging(session) &&
        time_marker_near(session->scene, time, 0.5 / pf_scene_fps(session->scene)) < 0)
        pf_session_do(session, "timemarker.add time=%f", time);
}

static int compare_flags(const void *a, const void *b)
{
    float first = ((const flag *)a)->rect.x, second = ((const flag *)b)->rect.x;
    return (first > second) - (first < second);
}

/* Those in view, from the left, with at most one to a point. A name that would reach the next flag
 * is cut short or left out. The caller frees the items. */
static flags place_flags(const pf_editor *editor, const lane *at)
{
    const pf_scene *scene = editor->session->scene;
    flags all = {0};
    for (int i = 0; i < scene->time_marker_count; i++) {
        double time = scene->time_markers[i].time;
        if (time >= at->span.from && time <= at->span.to)
            (void)PF_PUSH(all, (flag){i, {lane_x(at, time), at->rect.y, 0, FLAG_HEIGHT}, false});
    }
    if (all.count > 1)
        qsort(all.items, (size_t)all.count, sizeof *all.items, compare_flags);
    int count = 0;
    for (int i = 0; i < all.count; i++)
        if (count == 0 || all.items[i].rect.x >= all.items[count - 1].rect.x + 1)
            all.items[count++] = all.items[i];
    all.count = count;
    for (flag *each = all.items; count-- > 0; each++) {
        float room = (count ? each[1].rect.x - 2 : at->rect.x + at->rect.width) - each->rect.x;
        const char *name = scene->time_markers[each->marker].name;
        float wanted = room > 2 * NARROWEST_FLAG
                           ? pf_draw_text_width(&editor->ui.draw, name, PF_FACE_SMALL) + PF_PADDING
                           : WIDEST_FLAG;
        each->has_name = room >= pf_min(wanted, WIDEST_FLAG / 3);
        each->rect.width =
            each->has_name ? pf_min(pf_min(wanted, room), WIDEST_FLAG) : NARROWEST_FLAG;
    }
    return all;
}

/* A bar for each column of pixels. */
static void draw_waveform(const pf_session *session, pf_draw_list *draw, const lane *at)
{
    const pf_scene_sound *sound = &session->scene->sound;
    pf_color color = sound->muted ? PF_COLOR_RAISED : WAVE_COLOR;
    float pixel = 1 / draw->scale, middle = at->rect.y + at->rect.height / 2;
    for (int column = 0; (float)column * pixel < at->rect.width; column++) {
        float x = at->rect.x + (float)column * pixel;
        double from = lane_time(at, x) - sound->start, to = lane_time(at, x + pixel) - sound->start;
        if (to <= 0 || from >= session->sound.seconds)
            continue;
        float height =
            pf_max(pf_sound_peak(&session->sound, from, to) * (at->rect.height - 2), pixel);
        pf_draw_rect(draw, (pf_rect){x, middle - height / 2, pixel, height}, 0, color);
    }
}

/* Beneath the flags, and over their poles. */
static void draw_absence(pf_draw_list *draw, pf_rect rect, const char *path)
{
    char text[PF_TEXT_CAPACITY];
    snprintf(text, sizeof text, "%s is missing or unreadable", pf_filename_base(path));
    float width = pf_min(pf_draw_text_width(draw, text, PF_FACE_SMALL) + PF_PADDING, rect.width);
    rect = pf_rect_around(pf_rect_center(pf_cut_bottom(&rect, PF_LINE_HEIGHT)), width, FLAG_HEIGHT);
    pf_draw_rect(draw, rect, 2, PF_COLOR_WELL);
    pf_draw_text(draw, rect, text, PF_FACE_SMALL | PF_ALIGN_CENTER, PF_COLOR_WARNING);
}

void pf_soundtrack_draw(pf_editor *editor, pf_rect rect, pf_span_of_time span)
{
    pf_draw_list *draw = &editor->ui.draw;
    const pf_session *session = editor->session;
    if (draw->muted || pf_rect_is_empty(rect) || span.to <= span.from)
        return;
    lane at = {rect, span};
    if (session->sound.seconds > 0)
        draw_waveform(session, draw, &at);
    flags shown = place_flags(editor, &at);
    for (int i = 0; i < shown.count; i++) {
        const flag *each = &shown.items[i];
        pf_draw_rect(draw, (pf_rect){each->rect.x, rect.y, 1, rect.height}, 0, FLAG_COLOR);
        if (!each->has_name) {
            pf_draw_rect(draw, (pf_rect){each->rect.x, rect.y, NARROWEST_FLAG, NARROWEST_FLAG}, 1,
                         FLAG_COLOR);
            continue;
        }
        pf_draw_rect(draw, each->rect, 2, FLAG_COLOR);
        pf_draw_text(draw, pf_rect_inset(each->rect, PF_GAP - 1, 0),
                     session->scene->time_markers[each->marker].name, PF_FACE_SMALL,
                     PF_COLOR_WINDOW);
    }
    free(shown.items);
    if (session->sound.path && session->sound.seconds == 0)
        draw_absence(draw, rect, session->sound.path);
}

static const flag *flag_under(const flags *shown, pf_point pointer)
{
    for (int i = shown->count - 1; i >= 0; i--)
        if (pf_rect_contains(shown->items[i].rect, pointer))
            return &shown->items[i];
    for (int i = 0; i < shown->count; i++)
        if (pf_rect_contains(pf_rect_inset(shown->items[i].rect, -FLAG_REACH, 0), pointer))
            return &shown->items[i];
    return NULL;
}

static void start_renaming(pf_editor *editor)
{
    editor->held_marker.is_renamed = true;
    pf_ui_focus(&editor->ui, "marker name");
}

static void type_name(pf_editor *editor, const lane *at, const pf_time_marker *marker)
{
    pf_ui *ui = &editor->ui;
    pf_rect field = {
        pf_min(lane_x(at, marker->time), at->rect.x + at->rect.width - NAME_FIELD_WIDTH),
        at->rect.y, NAME_FIELD_WIDTH, PF_ROW_HEIGHT};
    pf_ui_layer outer = ui->draw.layer;
    /* It is shown over the waveform, which is drawn later, but takes keys as part of its panel. */
    ui->draw.layer = ui->draw.muted ? outer : PF_LAYER_DIALOG;
    pf_typing typing = pf_ui_text_field(ui, field, "marker name", marker->name, "");
    ui->draw.layer = outer;
    editor->held_marker.is_renamed = typing.active && !typing.finished;
    if (typing.finished && strcmp(typing.text, marker->name) != 0)
        pf_session_do(editor->session, "timemarker.rename %q %q", marker->name, typing.text);
}

static void offer_menu(pf_editor *editor, const pf_time_marker *marker)
{
    pf_ui *ui = &editor->ui;
    if (!pf_menu_begin(ui, "marker"))
        return;
    bool renames = pf_menu_item(ui, "Rename Time Marker", NULL, false);
    if (pf_menu_item(ui, "Delete Time Marker", "Delete", false))
        pf_session_do(editor->session, "timemarker.delete %q", marker->name);
    pf_action_item(editor, "timemarker.clear", NULL, false);
    pf_menu_end(ui);
    if (renames)
        start_renaming(editor);
}

static void use_flag(pf_editor *editor, const lane *at, pf_touch touch, int index)
{
    pf_ui *ui = &editor->ui;
    pf_session *session = editor->session;
    pf_held_marker *held = &editor->held_marker;
    const pf_time_marker *marker = &session->scene->time_markers[index];
    if (touch.pressed)
        *held = (pf_held_marker){.index = index, .time = marker->time, .lane_y = at->rect.y};
    held->is_dragged = touch.held;
    ui->cursor = PF_CURSOR_HAND;
    editor->help = "Click to go to the time marker, drag to move it, and double-click to rename "
                   "it. Delete deletes it.";
    pf_ui_tooltip(ui, marker->name);
    double shift = lane_time(at, ui->pointer.x) - lane_time(at, touch.start.x);
    if (touch.pressed && touch.button == PF_BUTTON_RIGHT)
        pf_menu_open(ui, "marker", pf_rect_around(ui->pointer, 0, 0));
    else if (touch.double_clicked)
        start_renaming(editor);
    else if (touch.held && touch.dragged && ui->event_count > 0)
        pf_session_drag(session, "timemarker.move %q %f", marker->name,
                        on_frame(session->scene, held->time + shift));
    else if (touch.clicked && !touch.dragged && !pf_recorder_is_recording(&editor->recorder))
        pf_session_set_time(session, marker->time);
    else if (!touch.held && pf_ui_take_key(ui, PF_KEY_DELETE, 0))
        pf_session_do(session, "timemarker.delete %q", marker->name);
}

void pf_soundtrack_touch(pf_editor *editor, pf_rect rect, pf_span_of_time span)
{
    pf_ui *ui = &editor->ui;
    const pf_scene *scene = editor->session->scene;
    pf_held_marker *held = &editor->held_marker;
    if (scene->time_marker_count == 0 || pf_rect_is_empty(rect) || span.to <= span.from)
        return;
    lane at = {rect, span};
    bool is_here = held->lane_y == rect.y && held->index < scene->time_marker_count;
    if (is_here && held->is_renamed) {
        type_name(editor, &at, &scene->time_markers[held->index]);
        return;
    }
    int index = held->index;
    pf_rect reach = rect;
    if (!(is_here && held->is_dragged)) {
        flags shown = pf_rect_contains(pf_rect_inset(rect, -NARROWEST_FLAG, 0), ui->pointer)
                          ? place_flags(editor, &at)
                          : (flags){0};
        const flag *under = flag_under(&shown, ui->pointer);
        index = under ? under->marker : -1;
        reach = under ? pf_rect_inset(under->rect, -FLAG_REACH, 0) : (pf_rect){0};
        free(shown.items);
    }
    pf_touch touch = pf_ui_touch(ui, "time marker", reach);
    if (index >= 0 && (touch.hovered || touch.held || touch.released))
        use_flag(editor, &at, touch, index);
    else if (is_here)
        held->is_dragged = false;
    scene = editor->session->scene;
    if (held->lane_y == rect.y && held->index < scene->time_marker_count)
        offer_menu(editor, &scene->time_markers[held->index]);
}
