#include "runtime/memory.h"

#include <stdlib.h>
#include <string.h>

typedef struct custom_header {
    pf_allocator allocator;
    pf_shared_header shared;
} custom_header;

void *pf_shared_create(size_t size)
{
    pf_shared_header *created = calloc(1, sizeof *created + size);
    if (!created)
        return NULL;
    atomic_init(&created->references, 1);
    created->size = size;
    return created + 1;
}

/* A NULL or zeroed allocator means the C library's. */
static void *create_with(const pf_allocator *allocator, size_t size)
{
    if (!allocator || !allocator->allocate)
        return pf_shared_create(size);
    custom_header *created = allocator->allocate(allocator->context, sizeof *created + size);
    if (!created)
        return NULL;
    memset(created, 0, sizeof *created + size);
    created->allocator = *allocator;
    created->shared.has_allocator = true;
    created->shared.size = size;
    atomic_init(&created->shared.references, 1);
    return created + 1;
}

void pf_shared_retain(const void *object)
{
    if (object)
        atomic_fetch_add_explicit(&pf_shared_header_of(object)->references, 1,
                                  memory_order_relaxed);
}

void pf_shared_release(const void *object)
{
    if (!object)
        return;
    pf_shared_header *header = pf_shared_header_of(object);
    if (atomic_fetch_sub(&header->references, 1) > 1)
        return;
    if (header->let_go)
        header->let_go(header + 1);
    if (!header->has_allocator) {
        free(header);
        return;
    }
    custom_header *custom = (custom_header *)object - 1;
    if (custom->allocator.release)
        custom->allocator.release(custom->allocator.context, custom);
}

void *pf_pool_take(pf_pool *pool, uint64_t count, size_t size)
{
    uint64_t start = (pool->used + PF_VECTOR_ALIGNMENT - 1) & -(uint64_t)PF_VECTOR_ALIGNMENT;
    pool->used = start + count * size;
    return pool->memory ? pool->memory + start : NULL;
}

void *pf_pool_open(pf_pool *pool, const pf_allocator *allocator, size_t size)
{
    if (pool->used > PTRDIFF_MAX / 2)
        return NULL;
    char *object = create_with(allocator, size + PF_VECTOR_ALIGNMENT + (size_t)pool->used);
    if (object)
        *pool = (pf_pool){object + size + (-(uintptr_t)(object + size) % PF_VECTOR_ALIGNMENT), 0};
    return object;
}
