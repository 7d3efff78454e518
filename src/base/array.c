#include "base/array.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

bool pf_array_reserve(void *items_address, int *capacity, int needed, size_t size)
{
    if (needed <= *capacity)
        return true;
    if (needed > INT_MAX / 2)
        return false;
    int doubled = *capacity < 8 ? 8 : 2 * *capacity;
    int room = needed > doubled ? needed : doubled;
    void *items;
    memcpy(&items, items_address, sizeof items);
    items = realloc(items, (size_t)room * size);
    if (!items)
        return false;
    memcpy(items_address, &items, sizeof items);
    *capacity = room;
    return true;
}

void pf_array_remove(void *items, int *count, int index, size_t size)
{
    char *gap = (char *)items + (size_t)index * size;
    memmove(gap, gap + size, (size_t)(--*count - index) * size);
}

int pf_word_find(const char *const *words, int count, const char *word)
{
    for (int i = 0; i < count; i++)
        if (strcmp(words[i], word) == 0)
            return i;
    return -1;
}
