#include "formats/gltf/base64.h"

#include <string.h>

static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

bool pf_base64_decode(const char *text, size_t length, unsigned char *bytes, size_t *size)
{
    signed char values[256];
    memset(values, -1, sizeof values);
    for (signed char i = 0; i < 64; i++)
        values[(unsigned char)alphabet[i]] = i;

    unsigned bits = 0;
    size_t written = 0;
    for (size_t i = 0, held = 0; i < length; i++) {
        signed char value = values[(unsigned char)text[i]];
        if (value < 0 && !strchr("= \t\r\n", text[i]))
            return false;
        if (value < 0)
            continue;
        bits = bits << 6 | (unsigned)value;
        held += 6;
        if (held >= 8) {
            held -= 8;
            bytes[written++] = (unsigned char)(bits >> held);
        }
    }
    *size = written;
    return true;
}

static void encode_group(unsigned bits, char *letters)
{
    for (int i = 0; i < 4; i++)
        letters[i] = alphabet[bits >> (18 - 6 * i) & 63];
}

void pf_base64_add(pf_base64_encoder *encoder, const void *bytes, size_t size)
{
    char letters[4096];
    size_t used = 0;
    unsigned bits = encoder->bits;
    int held = encoder->held;
    for (size_t i = 0; i < size; i++) {
        bits = bits << 8 | ((const unsigned char *)bytes)[i];
        if (++held < 3)
            continue;
        encode_group(bits, letters + used);
        held = 0;
        used = (used + 4) % sizeof letters;
        if (used == 0)
            pf_text_bytes(encoder->out, letters, sizeof letters);
    }
    pf_text_bytes(encoder->out, letters, used);
    encoder->bits = bits;
    encoder->held = held;
}

void pf_base64_finish(pf_base64_encoder *encoder)
{
    if (encoder->held == 0)
        return;
    char letters[4];
    encode_group(encoder->bits << 8 * (3 - encoder->held), letters);
    memset(letters + encoder->held + 1, '=', (size_t)(3 - encoder->held));
    pf_text_bytes(encoder->out, letters, sizeof letters);
}
