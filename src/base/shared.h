/* Reference-counted objects that own their parts.
 *
 * Whatever is allocated from a shared object, or held by it, goes when its last reference does, so
 * a builder that fails half-way only releases the object. Once a second owner has it, an object
 * never changes. One also serves as scratch memory for a job: pf_shared_create(0). */
#ifndef PF_BASE_SHARED_H
#define PF_BASE_SHARED_H

#include <stdbool.h>
#include <stddef.h>

/* A zeroed object with one reference, or NULL. */
void *pf_shared_create(size_t size);

/* Both accept NULL, and may be called from any thread. */
void pf_shared_retain(const void *object);
void pf_shared_release(const void *object);

/* Memory that lives as long as `owner`, aligned for any vector once it is 64 bytes or more.
 * NULL only if memory runs out, so never for a count of zero. */
void *pf_shared_alloc(void *owner, size_t count, size_t size); /* zeroed */
void *pf_shared_copy(void *owner, const void *items, size_t count, size_t size);
char *pf_shared_text(void *owner, const char *text);
char *pf_shared_span(void *owner, const char *text, size_t length);
char *pf_shared_join(void *owner, const char *start, const char *end);

#define PF_NEW(owner, type, count) ((type *)pf_shared_alloc(owner, (size_t)(count), sizeof(type)))

/* `items` with room for item number `count`, which is zeroed. For an array that starts as NULL
 * and is only ever sized by this call; NULL if memory runs out. */
void *pf_shared_grow(void *owner, void *items, int count, size_t size);

/* Keeps `other`, which may be NULL, alive as long as `owner`. False if memory runs out. */
bool pf_shared_hold(void *owner, const void *other);

/* As pf_shared_hold, taking over the caller's reference whether or not it succeeds. */
bool pf_shared_adopt(void *owner, const void *other);

/* Frees `memory`, which came from malloc, with `owner`; or at once, returning false. */
bool pf_shared_adopt_memory(void *owner, void *memory);

#endif
