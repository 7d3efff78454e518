/* Reference-counted objects, and laying several arrays out in one allocation. */
#ifndef PF_RUNTIME_MEMORY_H
#define PF_RUNTIME_MEMORY_H

#include <posefield/core.h>

#include <stdalign.h>
#include <stdatomic.h>
#include <stdint.h>

enum {
    PF_VECTOR_ALIGNMENT = 64
};

/* What lies just before a shared object. */
typedef struct pf_shared_header {
    alignas(max_align_t) atomic_int references;
    bool has_allocator;           /* a copy of it lies before this header */
    void (*let_go)(void *object); /* of what it holds, before it is freed; or NULL */
    size_t size;                  /* of the object */

    /* For the object as an arena (base/arena.c). Its parts are listed apart from its other links,
     * so that a walk over objects skips them. */
    struct pf_arena_link *parts, *others;
    size_t weight; /* of all those */
    unsigned tidy_calls;
} pf_shared_header;

static inline pf_shared_header *pf_shared_header_of(const void *object)
{
    return (pf_shared_header *)object - 1;
}

/* A zeroed object with one reference, or NULL. */
void *pf_shared_create(size_t size);

/* Both take a shared object or NULL, and may be called from any thread. */
void pf_shared_retain(const void *object);
void pf_shared_release(const void *object);

/* Hands out zeroed parts of one allocation. Code that takes parts runs twice: first on a zeroed
 * pool, which only adds up their sizes and gives NULL, and again after pf_pool_open. */
typedef struct pf_pool {
    char *memory;
    uint64_t used; /* wide, so that a sum too large for a 32-bit machine is seen and refused */
} pf_pool;

void *pf_pool_take(pf_pool *pool, uint64_t count, size_t size);
#define PF_TAKE(pool, type, count) ((type *)pf_pool_take(pool, (uint64_t)(count), sizeof(type)))

/* A shared object of `size` bytes, followed by what the pool has measured; or NULL. */
void *pf_pool_open(pf_pool *pool, const pf_allocator *allocator, size_t size);

#endif
