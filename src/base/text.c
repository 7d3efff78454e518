#include "base/text.h"

#include "base/number.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum {
    STREAM_PIECE = 1 << 16
};

static void send_bytes(pf_text *text, const void *bytes, size_t size)
{
    if (!text->failure && size && fwrite(bytes, 1, size, text->stream) != size)
        text->failure = errno ? errno : EIO;
}

static void send_pending(pf_text *text)
{
    send_bytes(text, text->bytes, text->size);
    text->size = 0;
}

static bool make_room(pf_text *text, size_t size)
{
    if (text->stream && text->size >= STREAM_PIECE)
        send_pending(text);
    if (text->failure || text->size + size < text->capacity)
        return !text->failure;
    size_t capacity = 2 * text->size + size + 64;
    char *bytes = realloc(text->bytes, capacity);
    if (!bytes) {
        text->failure = ENOMEM;
        return false;
    }
    text->bytes = bytes;
    text->capacity = capacity;
    return true;
}

void pf_text_bytes(pf_text *text, const void *bytes, size_t size)
{
    if (text->stream && size >= STREAM_PIECE) {
        send_pending(text);
        send_bytes(text, bytes, size);
    } else if (make_room(text, size)) {
        if (size)
            memcpy(text->bytes + text->size, bytes, size);
        text->size += size;
        text->bytes[text->size] = '\0';
    }
}

void pf_text_add(pf_text *text, const char *string)
{
    pf_text_bytes(text, string, strlen(string));
}

void pf_text_format(pf_text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    if (!make_room(text, size))
        return;
    va_start(arguments, format);
    vsnprintf(text->bytes + text->size, size + 1, format, arguments);
    va_end(arguments);
    text->size += size;
}

void pf_text_float(pf_text *text, float value)
{
    pf_number_text number = pf_float_text(value);
    pf_text_bytes(text, number.text, (size_t)number.length);
}

void pf_text_double(pf_text *text, double value)
{
    pf_number_text number = pf_double_text(value);
    pf_text_bytes(text, number.text, (size_t)number.length);
}

void pf_text_floats(pf_text *text, const float *values, int count, const char *separator)
{
    for (int i = 0; i < count; i++) {
        if (i)
            pf_text_add(text, separator);
        pf_text_float(text, values[i]);
    }
}

void pf_text_quote(pf_text *text, const char *string)
{
    pf_text_add(text, "\"");
    while (*string) {
        size_t plain = 0;
        while ((unsigned char)string[plain] >= ' ' && string[plain] != '"' && string[plain] != '\\')
            plain++;
        pf_text_bytes(text, string, plain);
        string += plain;
        if (*string == '"' || *string == '\\')
            pf_text_format(text, "\\%c", *string++);
        else if (*string)
            pf_text_format(text, "\\u%04x", *string++);
    }
    pf_text_add(text, "\"");
}

pf_status pf_text_flush(pf_text *text, pf_error *error)
{
    if (text->stream) {
        send_pending(text);
        if (!text->failure && fflush(text->stream) != 0)
            text->failure = errno;
    }
    if (text->failure == ENOMEM)
        return pf_fail_memory(error);
    return text->failure ? pf_fail(error, PF_IO, "cannot write: %s", strerror(text->failure))
                         : PF_OK;
}

void pf_text_free(pf_text *text)
{
    free(text->bytes);
    *text = (pf_text){0};
}
