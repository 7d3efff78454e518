/* FNV-1a: quick, and not for secrets. */
#ifndef PF_BASE_HASH_H
#define PF_BASE_HASH_H

#include <stddef.h>
#include <stdint.h>

#define PF_HASH_START UINT64_C(0xcbf29ce484222325)

static inline uint64_t pf_hash_mix(uint64_t hash, unsigned value)
{
    return (hash ^ value) * UINT64_C(0x100000001b3);
}

static inline uint64_t pf_hash_bytes(uint64_t hash, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        hash = pf_hash_mix(hash, ((const unsigned char *)bytes)[i]);
    return hash;
}

#endif
