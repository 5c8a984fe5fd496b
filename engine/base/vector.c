/* vector.c: growth by doubling. */
#include "engine/base/vector.h"

#include <stdlib.h>

void vector_grow(Arena *arena, void *items_address, uint32_t *capacity, size_t item_size,
                 size_t wanted) {
    if (wanted > INT32_MAX)
        out_of_memory();
    size_t grown = *capacity ? (size_t)*capacity * 2 : 8;
    grown = GREATER(grown, wanted);
    void *items;
    memcpy(&items, items_address, sizeof items);
    items = arena_grow(arena, items, *capacity * item_size, grown * item_size);
    memcpy(items_address, &items, sizeof items);
    *capacity = (uint32_t)grown;
}

void array_sort(void *items, size_t count, size_t size,
                int (*compare)(const void *, const void *)) {
    if (count > 1)
        qsort(items, count, size, compare);
}
