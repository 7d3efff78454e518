#include "ui/column.h"

#include "ui/state.h"

#include <math.h>

#define WHEEL_DISTANCE (3 * PF_ROW_HEIGHT)
#define SHORTEST_THUMB 24.0f
#define LABEL_SHARE 0.36f
#define WIDEST_LABEL 132.0f

static pf_scroll *find_scroll(pf_ui_state *state, pf_id id)
{
    for (int i = 0; i < PF_SCROLL_COUNT; i++)
        if (state->scrolls[i].id == id)
            return &state->scrolls[i];
    state->next_scroll = (state->next_scroll + 1) % PF_SCROLL_COUNT;
    state->scrolls[state->next_scroll] = (pf_scroll){.id = id};
    return &state->scrolls[state->next_scroll];
}

static void confine_scroll(pf_column *column)
{
    pf_scroll *scroll = column->scroll;
    scroll->offset = fmaxf(fminf(scroll->offset, scroll->content - column->view.height), 0);
}

/* It lies in the right margin, so the rows keep their width. */
static void scroll_bar(pf_column *column)
{
    pf_ui *ui = column->ui;
    pf_scroll *scroll = column->scroll;
    pf_rect view = column->view, track = pf_cut_right(&view, PF_PADDING);
    float hidden = scroll->content - view.height;
    float length = fmaxf(view.height * view.height / scroll->content, SHORTEST_THUMB);
    float travel = track.height - length;
    if (hidden <= 0 || !(travel > 0))
        return;
    pf_touch touch = pf_ui_touch(ui, "scroll bar", track);
    pf_rect thumb = {track.x, track.y + travel * scroll->offset / hidden, track.width, length};
    if (touch.pressed)
        ui->state->hold.value =
            pf_rect_contains(thumb, ui->pointer) ? ui->pointer.y - thumb.y : length / 2;
    if (touch.held)
        scroll->offset = (ui->pointer.y - (float)ui->state->hold.value - track.y) * hidden / travel;
    pf_draw_rect(&ui->draw, pf_rect_inset(thumb, 2, 2), 2,
                 touch.hovered || touch.held ? PF_COLOR_DIM : PF_COLOR_FAINT);
}

pf_column pf_column_begin(pf_ui *ui, pf_rect rect, const char *name)
{
    pf_column column = {
        .ui = ui, .view = rect, .next = pf_rect_inset(rect, PF_PADDING, PF_PADDING)};
    column.scroll = find_scroll(ui->state, pf_ui_id(ui, name));
    column.outer_clip = pf_draw_clip(&ui->draw, rect);
    pf_ui_push(ui, name, 0);
    confine_scroll(&column);
    column.next.y -= rintf(column.scroll->offset);
    return column;
}

void pf_column_end(pf_column *column)
{
    pf_ui *ui = column->ui;
    pf_scroll *scroll = column->scroll;
    bool disabled = ui->disabled;
    scroll->content = column->next.y + rintf(scroll->offset) - column->view.y + PF_GAP;
    scroll->offset -= pf_ui_take_scroll(ui, column->view).y * WHEEL_DISTANCE;
    ui->disabled = false;
    scroll_bar(column);
    ui->disabled = disabled;
    pf_ui_pop(ui);
    ui->draw.clip = column->outer_clip;
}

pf_rect pf_column_row(pf_column *column, float height)
{
    pf_rect row = {column->next.x, column->next.y, column->next.width, height};
    column->next.y += height + PF_GAP;
    return row;
}

bool pf_column_skip(pf_column *column, float height)
{
    float top = column->next.y - column->view.y;
    bool hidden = top + height < 0 || top > column->view.height;
    if (hidden)
        pf_column_row(column, height);
    return hidden;
}

pf_rect pf_column_labelled(pf_column *column, const char *label)
{
    pf_rect row = pf_column_row(column, PF_ROW_HEIGHT);
    float width = rintf(fminf(row.width * LABEL_SHARE, WIDEST_LABEL));
    pf_ui_label(column->ui, pf_cut_left(&row, width - PF_GAP), label);
    pf_cut_left(&row, PF_GAP);
    return row;
}

void pf_column_heading(pf_column *column, const char *title)
{
    pf_draw_list *draw = &column->ui->draw;
    if (column->next.y + rintf(column->scroll->offset) > column->view.y + PF_PADDING + 1)
        column->next.y += PF_PADDING;
    pf_rect row = pf_column_row(column, PF_LINE_HEIGHT);
    pf_draw_text(draw, row, title, PF_FACE_BOLD, PF_COLOR_TEXT);
    pf_cut_left(&row, pf_draw_text_width(draw, title, PF_FACE_BOLD) + PF_PADDING);
    pf_draw_rect(draw, pf_rect_around(pf_rect_center(row), row.width, 1), 0, PF_COLOR_LINE);
}

void pf_column_note(pf_column *column, const char *text)
{
    pf_column_row(column, pf_draw_paragraph(&column->ui->draw, column->next, text, PF_COLOR_DIM));
}

pf_row_run pf_column_rows(pf_column *column, int count, float height)
{
    pf_rect top = pf_column_row(column, height * (float)count);
    top.height = height;
    float first = (column->view.y - top.y) / height, end = first + column->view.height / height + 1;
    return (pf_row_run){(int)fminf(fmaxf(first, 0), (float)count),
                        (int)fminf(fmaxf(end, 0), (float)count), top};
}

pf_rect pf_row_at(const pf_row_run *rows, int index)
{
    pf_rect row = rows->top;
    row.y += row.height * (float)index;
    return row;
}

void pf_column_reveal(pf_column *column, pf_rect row)
{
    pf_rect view = pf_rect_inset(column->view, 0, PF_GAP);
    float distance = fminf(row.y - view.y, fmaxf(row.y + row.height - view.y - view.height, 0));
    distance = rintf(column->scroll->offset + distance) - rintf(column->scroll->offset);
    column->scroll->offset += distance;
    column->next.y -= distance;
    if (fabsf(distance) >= 1 && !column->ui->draw.muted && view.height > row.height)
        pf_ui_wake(column->ui, 0);
}
