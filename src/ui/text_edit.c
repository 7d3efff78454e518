/* What keys do to the text being typed. Offsets are bytes, on the borders of characters. */
#include "ui/state.h"

#include <fontconfig/fontconfig.h>
#include <stdlib.h>
#include <string.h>

static int selection_start(const pf_keyboard *keyboard)
{
    return keyboard->caret < keyboard->anchor ? keyboard->caret : keyboard->anchor;
}

static bool replace_selection(pf_keyboard *keyboard, const char *text, size_t length)
{
    size_t removed = (size_t)abs(keyboard->caret - keyboard->anchor);
    char *start = keyboard->text + selection_start(keyboard);
    if (strlen(keyboard->text) - removed + length >= sizeof keyboard->text)
        return false;
    memmove(start + length, start + removed, strlen(start + removed) + 1);
    memcpy(start, text, length);
    keyboard->caret = keyboard->anchor = (int)(start + length - keyboard->text);
    return removed + length > 0;
}

static bool is_inside_character(char byte)
{
    return (byte & 0xc0) == 0x80;
}

/* The next border of a character or of a word, in the direction 1 or -1. */
static int step_from(const pf_keyboard *keyboard, int direction, bool by_word)
{
    const char *text = keyboard->text;
    int at = keyboard->caret;
    if (direction < 0 ? at == 0 : !text[at])
        return at;
    do
        at += direction;
    while (at > 0 && text[at] &&
           (is_inside_character(text[at]) || (by_word && !strchr(" /_.,=", text[at - 1]))));
    return at;
}

static void move_caret(pf_keyboard *keyboard, const pf_event *key)
{
    int direction = key->key == PF_KEY_LEFT || key->key == PF_KEY_HOME ? -1 : 1;
    bool extends = key->modifiers & PF_SHIFT;
    if (key->key == PF_KEY_HOME || key->key == PF_KEY_END)
        keyboard->caret = direction < 0 ? 0 : (int)strlen(keyboard->text);
    else if (extends || keyboard->caret == keyboard->anchor)
        keyboard->caret = step_from(keyboard, direction, key->modifiers & PF_CTRL);
    else if ((keyboard->anchor - keyboard->caret) * direction > 0)
        keyboard->caret = keyboard->anchor;
    if (!extends)
        keyboard->anchor = keyboard->caret;
}

static bool apply_shortcut(pf_ui *ui, int key)
{
    pf_keyboard *keyboard = &ui->state->keyboard;
    size_t length = (size_t)abs(keyboard->caret - keyboard->anchor);
    if (key == 'A') {
        keyboard->anchor = 0;
        keyboard->caret = (int)strlen(keyboard->text);
    } else if ((key == 'C' || key == 'X') && length > 0) {
        memcpy(keyboard->copied, keyboard->text + selection_start(keyboard), length);
        keyboard->copied[length] = 0;
        ui->copied = keyboard->copied;
    }
    return key == 'X' && replace_selection(keyboard, "", 0);
}

static bool apply_key(pf_ui *ui, const pf_event *key)
{
    pf_keyboard *keyboard = &ui->state->keyboard;
    switch (key->key) {
    case PF_KEY_LEFT:
    case PF_KEY_RIGHT:
    case PF_KEY_HOME:
    case PF_KEY_END: move_caret(keyboard, key); return false;
    case PF_KEY_BACKSPACE:
    case PF_KEY_DELETE:
        if (keyboard->caret == keyboard->anchor)
            keyboard->caret =
                step_from(keyboard, key->key == PF_KEY_DELETE ? 1 : -1, key->modifiers & PF_CTRL);
        return replace_selection(keyboard, "", 0);
    default: return key->modifiers == PF_CTRL && apply_shortcut(ui, key->key);
    }
}

bool pf_keyboard_uses(const pf_event *key)
{
    return !(key->modifiers & PF_CTRL) || key->key >= PF_KEY_ESCAPE || strchr("ACVX", key->key);
}

bool pf_keyboard_edit(pf_ui *ui)
{
    pf_keyboard *keyboard = &ui->state->keyboard;
    const pf_event *event = ui->state->event;
    if (pf_ui_event(ui, PF_EVENT_PASTE))
        return replace_selection(keyboard, event->text, strcspn(event->text, "\r\n"));
    if (pf_ui_event(ui, PF_EVENT_CHARACTER) && event->character >= ' ') {
        FcChar8 bytes[FC_UTF8_MAX_LEN];
        int length = FcUcs4ToUtf8(event->character, bytes);
        return replace_selection(keyboard, (char *)bytes, (size_t)length);
    }
    return pf_ui_event(ui, PF_EVENT_KEY) && apply_key(ui, event);
}
