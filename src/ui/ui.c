#include "ui/state.h"

#include "base/error.h"
#include "base/hash.h"

#include <math.h>
#include <stdlib.h>

#define DRAG_DISTANCE 3.0f
#define DOUBLE_CLICK_SECONDS 0.4

pf_status pf_ui_init(pf_ui *ui, pf_error *error)
{
    *ui = (pf_ui){.pointer = {-1, -1}, .state = calloc(1, sizeof *ui->state)};
    if (!ui->state)
        return pf_fail_memory(error);
    pf_status status = pf_font_create(&ui->state->font, error);
    if (status != PF_OK)
        pf_ui_free(ui);
    return status;
}

void pf_ui_free(pf_ui *ui)
{
    if (ui->state)
        pf_font_destroy(ui->state->font);
    free(ui->state);
    pf_draw_free(&ui->draw);
    *ui = (pf_ui){0};
}

typedef struct frame {
    pf_ui *ui;
    const pf_input *input;
    void (*pass)(void *context);
    void *context;
} frame;

static void read_events(pf_ui *ui, const pf_event *events, int count)
{
    pf_ui_state *state = ui->state;
    pf_point before = ui->pointer;
    ui->events = events;
    ui->event_count = count;
    state->event = count > 0 ? &events[count - 1] : NULL;
    for (const pf_event *event = events; count-- > 0; event++) {
        ui->pointer = event->pointer;
        ui->modifiers = event->modifiers;
        ui->time = fmax(ui->time, event->time);
        state->still_since = event->kind == PF_EVENT_MOVE ? event->time : INFINITY;

        if (pf_point_distance(ui->pointer, state->hold.start) > DRAG_DISTANCE)
            state->hold.dragged = true;
    }
    state->moved = (pf_point){ui->pointer.x - before.x, ui->pointer.y - before.y};
}

static void run_pass(const frame *run, const pf_event *events, int count, bool drawn)
{
    pf_ui *ui = run->ui;
    pf_ui_state *state = ui->state;
    pf_draw_begin(&ui->draw, state->font, run->input->width, run->input->height, run->input->scale);
    read_events(ui, events, count);
    ui->draw.muted = !drawn;
    ui->disabled = state->hover_taken = state->keyboard.seen = state->menu.seen = false;
    ui->cursor = PF_CURSOR_ARROW;
    ui->complaint = NULL;
    state->depth = 0;
    state->tip[0] = 0;
    state->next_top_layer = PF_LAYER_PANELS;

    run->pass(run->context);

    state->top_layer = state->next_top_layer;
    if (count > 0 && events->kind == PF_EVENT_RELEASE && events->button == state->hold.button)
        pf_ui_let_go(ui);
    if (!state->keyboard.seen)
        state->keyboard.field = 0;
    if (!state->menu.seen)
        state->menu.id = 0;
}

static bool is_movement(const pf_event *event)
{
    return event->kind == PF_EVENT_MOVE || event->kind == PF_EVENT_GAMEPAD;
}

/* What was typed must take effect before a click or a hotkey changes what it applies to. */
static bool ends_typing(const pf_ui *ui, const pf_event *event)
{
    if (!pf_ui_is_typing(ui))
        return false;
    if (event->kind == PF_EVENT_KEY)
        return ui->state->top_layer == PF_LAYER_PANELS && !pf_keyboard_uses(event);
    return event->kind == PF_EVENT_CLOSE || event->kind == PF_EVENT_DROP ||
           (event->kind == PF_EVENT_PRESS &&
            !pf_rect_contains(ui->state->keyboard.rect, event->pointer));
}

static void run_event(const frame *run, const pf_event *event)
{
    pf_keyboard *keyboard = &run->ui->state->keyboard;
    if (ends_typing(run->ui, event)) {
        keyboard->must_finish = true;
        run_pass(run, NULL, 0, false);
        keyboard->must_finish = false;
    }
    run_pass(run, event, 1, false);
    /* Lets whatever the event opened or closed take its place before the next one. */
    run_pass(run, NULL, 0, false);
    keyboard->wants_next = false;
}

void pf_ui_frame(pf_ui *ui, const pf_input *input, void (*pass)(void *context), void *context)
{
    frame run = {ui, input, pass, context};
    ui->wake_time = INFINITY;
    ui->copied = NULL;
    for (int first = 0, count; first < input->event_count; first += count) {
        const pf_event *events = &input->events[first];
        for (count = 0; first + count < input->event_count && is_movement(&events[count]);)
            count++;
        if (count > 0)
            run_pass(&run, events, count, false);
        else
            run_event(&run, &events[count++]);
    }
    ui->time = fmax(ui->time, input->time);
    run_pass(&run, NULL, 0, true);
    pf_ui_draw_tooltip(ui);
    ui->state->keyboard.wanted = 0;
}

void pf_ui_wake(pf_ui *ui, double seconds)
{
    ui->wake_time = fmin(ui->wake_time, ui->time + seconds);
}

pf_id pf_ui_id(const pf_ui *ui, const char *name)
{
    pf_id id = pf_hash_mix(ui->state->scopes[ui->state->depth % PF_SCOPE_DEPTH], '/');
    while (*name)
        id = pf_hash_mix(id, (unsigned char)*name++);
    return id ? id : 1;
}

void pf_ui_push(pf_ui *ui, const char *name, int index)
{
    pf_id scope = pf_hash_mix(pf_ui_id(ui, name), (unsigned)index);
    ui->state->scopes[++ui->state->depth % PF_SCOPE_DEPTH] = scope;
}

void pf_ui_pop(pf_ui *ui)
{
    ui->state->depth--;
}

const pf_event *pf_ui_event(const pf_ui *ui, pf_event_kind kind)
{
    const pf_event *event = ui->state->event;
    return event && event->kind == kind && ui->draw.layer == ui->state->top_layer ? event : NULL;
}

bool pf_ui_is_over(const pf_ui *ui, pf_rect rect)
{
    return ui->draw.layer == ui->state->top_layer && pf_rect_contains(rect, ui->pointer) &&
           pf_rect_contains(ui->draw.clip, ui->pointer);
}

/* True if it is the second press of a double click. */
static bool begin_hold(pf_ui_state *state, pf_id id, const pf_event *press)
{
    const pf_event *last = &state->last_press;
    bool again = id == state->last_pressed && press->button == last->button &&
                 press->time - last->time < DOUBLE_CLICK_SECONDS &&
                 pf_point_distance(press->pointer, last->pointer) <= DRAG_DISTANCE;
    state->hold = (pf_hold){.id = id, .button = press->button, .start = press->pointer};
    state->last_press = *press;
    state->last_pressed = again ? 0 : id;
    state->event = NULL;
    return again;
}

pf_touch pf_ui_touch(pf_ui *ui, const char *name, pf_rect rect)
{
    pf_ui_state *state = ui->state;
    pf_id id = pf_ui_id(ui, name);
    bool free_to_hover = state->hold.id ? state->hold.id == id : !state->hover_taken;
    state->last_hovered = free_to_hover && pf_ui_is_over(ui, rect);
    state->hover_taken |= state->last_hovered;
    pf_touch touch = {.hovered = state->last_hovered && !ui->disabled};
    if (touch.hovered && !state->hold.id && pf_ui_event(ui, PF_EVENT_PRESS)) {
        touch.pressed = true;
        touch.double_clicked = begin_hold(state, id, state->event);
    }
    if (state->hold.id != id)
        return touch;
    const pf_event *event = state->event;
    touch.released =
        event && event->kind == PF_EVENT_RELEASE && event->button == state->hold.button;
    touch.held = !touch.released;
    touch.dragged = state->hold.dragged;
    touch.button = state->hold.button;
    touch.clicked = touch.released && touch.hovered && touch.button == PF_BUTTON_LEFT;
    touch.start = state->hold.start;
    if (!touch.pressed)
        touch.moved = state->moved;
    return touch;
}

bool pf_ui_is_holding(const pf_ui *ui)
{
    return ui->state->hold.id != 0;
}

void pf_ui_let_go(pf_ui *ui)
{
    ui->state->hold.id = 0;
}

pf_point pf_ui_take_scroll(pf_ui *ui, pf_rect rect)
{
    const pf_event *event = pf_ui_event(ui, PF_EVENT_SCROLL);
    if (!event || !pf_ui_is_over(ui, rect))
        return (pf_point){0, 0};
    ui->state->event = NULL;
    return event->scroll;
}

bool pf_ui_steal_key(pf_ui *ui, int key, unsigned modifiers)
{
    const pf_event *event = pf_ui_event(ui, PF_EVENT_KEY);
    if (!event || event->key != key || event->modifiers != modifiers)
        return false;
    ui->state->event = NULL;
    return true;
}

bool pf_ui_take_key(pf_ui *ui, int key, unsigned modifiers)
{
    return !pf_ui_is_typing(ui) && pf_ui_steal_key(ui, key, modifiers);
}

pf_color pf_ui_ink(const pf_ui *ui, pf_color color)
{
    return ui->disabled ? PF_COLOR_FAINT : color;
}

bool pf_ui_was_hovered(const pf_ui *ui)
{
    return ui->state->last_hovered;
}

bool pf_ui_is_covered(const pf_ui *ui)
{
    return ui->draw.layer != ui->state->top_layer;
}
