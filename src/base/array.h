/* Arrays that grow in memory from malloc, and edits that any array needs. */
#ifndef PF_BASE_ARRAY_H
#define PF_BASE_ARRAY_H

#include <stdbool.h>
#include <stddef.h>

#define PF_COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))

/* Starts zeroed; free `items` when done. */
#define PF_ARRAY(type)                                                                             \
    struct {                                                                                       \
        type *items;                                                                               \
        int count, capacity;                                                                       \
    }

/* Both are false if memory runs out, and then leave the array as it was. */
#define PF_RESERVE(array, needed)                                                                  \
    pf_array_reserve(&(array).items, &(array).capacity, needed, sizeof *(array).items)
#define PF_PUSH(array, ...)                                                                        \
    (PF_RESERVE(array, (array).count + 1) && ((array).items[(array).count++] = (__VA_ARGS__), true))

bool pf_array_reserve(void *items_address, int *capacity, int needed, size_t size);

/* Closes the gap, keeping the order. */
void pf_array_remove(void *items, int *count, int index, size_t size);

/* The index of `word` in `words`, or -1. */
int pf_word_find(const char *const *words, int count, const char *word);

#endif
