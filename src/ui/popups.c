/* Dialogs and tooltips, and the look that they share with menus. */
#include "ui/popups.h"

#include "ui/state.h"

#include <math.h>
#include <stdio.h>

#define SHADE 0x00000078U
#define SHADOW 0x00000018U
#define POPUP_RADIUS 6.0f
#define DIALOG_MARGIN 16.0f
#define NARROWEST_BUTTON 84.0f
#define TOOLTIP_DELAY 0.6
#define WIDEST_TOOLTIP 340.0f

enum {
    SHADOW_RINGS = 3
};

void pf_ui_enter_layer(pf_ui *ui, pf_ui_layer layer)
{
    ui->draw.layer = layer;
    ui->draw.clip = (pf_rect){0, 0, ui->draw.width, ui->draw.height};
    if (ui->state->next_top_layer < layer)
        ui->state->next_top_layer = layer;
}

void pf_ui_draw_popup(pf_ui *ui, pf_rect rect)
{
    for (int ring = 1; ring <= SHADOW_RINGS; ring++) {
        float spread = 2 * (float)ring;
        pf_rect shadow = pf_rect_inset(rect, -spread, -spread);
        shadow.y += 2;
        pf_draw_rect(&ui->draw, shadow, POPUP_RADIUS + spread, SHADOW);
    }
    pf_draw_rect(&ui->draw, rect, POPUP_RADIUS, PF_COLOR_POPUP);
    pf_draw_outline(&ui->draw, rect, POPUP_RADIUS, 1, PF_COLOR_HOVER);
}

pf_rect pf_dialog_begin(pf_ui *ui, const char *title, float width, float height)
{
    pf_ui_enter_layer(ui, PF_LAYER_DIALOG);
    pf_ui_push(ui, title, 0);
    pf_rect window = ui->draw.clip, room = pf_rect_inset(window, PF_PADDING, PF_PADDING);
    float title_height = *title ? PF_BAR_HEIGHT + PF_GAP : 0;
    pf_rect rect =
        pf_rect_intersect(room, pf_rect_around(pf_rect_center(window), width + 2 * DIALOG_MARGIN,
                                               height + title_height + 2 * DIALOG_MARGIN));
    pf_draw_rect(&ui->draw, window, 0, SHADE);
    pf_ui_draw_popup(ui, rect);
    pf_draw_clip(&ui->draw, rect);
    pf_rect body = pf_rect_inset(rect, DIALOG_MARGIN, DIALOG_MARGIN);
    pf_rect heading = pf_cut_top(&body, title_height);
    pf_draw_text(&ui->draw, pf_cut_top(&heading, PF_ROW_HEIGHT), title, PF_FACE_TITLE,
                 PF_COLOR_TEXT);
    if (pf_ui_take_key(ui, PF_KEY_TAB, 0))
        ui->state->keyboard.wants_next = true;
    return body;
}

void pf_dialog_end(pf_ui *ui)
{
    pf_ui_pop(ui);
    pf_ui_enter_layer(ui, PF_LAYER_PANELS);
}

bool pf_dialog_is_dismissed(pf_ui *ui)
{
    return pf_ui_steal_key(ui, PF_KEY_ESCAPE, 0) ||
           (pf_ui_event(ui, PF_EVENT_PRESS) && !pf_rect_contains(ui->draw.clip, ui->pointer));
}

int pf_dialog_buttons(pf_ui *ui, pf_rect *body, const char *const *labels, int count)
{
    pf_rect row = pf_cut_bottom(body, PF_BAR_HEIGHT);
    pf_cut_bottom(body, PF_PADDING);
    int chosen = -1;
    for (int i = 0; i < count; i++) {
        float width = fmaxf(pf_ui_button_width(ui, labels[i]) + PF_PADDING, NARROWEST_BUTTON);
        if ((i == 0 ? pf_ui_primary_button : pf_ui_button)(ui, pf_cut_right(&row, width),
                                                           labels[i]))
            chosen = i;
        pf_cut_right(&row, PF_PADDING);
    }
    if (pf_ui_steal_key(ui, PF_KEY_ENTER, 0))
        return 0;
    return pf_ui_steal_key(ui, PF_KEY_ESCAPE, 0) ? count - 1 : chosen;
}

void pf_ui_tooltip(pf_ui *ui, const char *text)
{
    if (ui->state->last_hovered)
        snprintf(ui->state->tip, sizeof ui->state->tip, "%s", text);
}

const char *pf_ui_hovered_tip(const pf_ui *ui)
{
    return ui->state->tip;
}

void pf_ui_draw_tooltip(pf_ui *ui)
{
    const char *tip = ui->state->tip;
    if (!*tip || pf_ui_is_holding(ui))
        return;
    double wait = ui->state->still_since + TOOLTIP_DELAY - ui->time;
    if (wait > 0) {
        pf_ui_wake(ui, wait);
        return;
    }
    pf_ui_enter_layer(ui, PF_LAYER_TOOLTIP);
    pf_rect text = {.width = fminf(pf_draw_text_width(&ui->draw, tip, 0), WIDEST_TOOLTIP)};
    text.height = pf_draw_paragraph(&ui->draw, text, tip, 0);
    text.x = fminf(ui->pointer.x + PF_ROW_HEIGHT, ui->draw.width - text.width - 2 * PF_PADDING);
    text.y = ui->pointer.y + PF_BAR_HEIGHT;
    if (text.y + text.height + PF_PADDING > ui->draw.height)
        text.y = ui->pointer.y - PF_LINE_HEIGHT - text.height;
    pf_ui_draw_popup(ui, pf_rect_inset(text, -PF_PADDING, -PF_GAP));
    pf_draw_paragraph(&ui->draw, text, tip, PF_COLOR_TEXT);
}
