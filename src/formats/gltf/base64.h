/* Base64 (RFC 4648), as data URIs hold it. */
#ifndef PF_FORMATS_GLTF_BASE64_H
#define PF_FORMATS_GLTF_BASE64_H

#include "base/text.h"

/* Writes at most three quarters of `length` bytes, skipping white space and padding. False at any
 * other letter that does not belong. */
bool pf_base64_decode(const char *text, size_t length, unsigned char *bytes, size_t *size);

/* Starts zeroed but for `out`. */
typedef struct pf_base64_encoder {
    pf_text *out;
    unsigned bits;
    int held; /* bytes waiting in `bits` */
} pf_base64_encoder;

void pf_base64_add(pf_base64_encoder *encoder, const void *bytes, size_t size);
void pf_base64_finish(pf_base64_encoder *encoder);

#endif
