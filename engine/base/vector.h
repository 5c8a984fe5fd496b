/* vector.h: a growing array in an arena. Start with {0}. Growth moves the items. */
#pragma once

#include "engine/base/arena.h"

#define VECTOR(Type)                                                                               \
    struct {                                                                                       \
        Type *items;                                                                               \
        uint32_t count, capacity;                                                                  \
    }

typedef VECTOR(uint32_t) HandleVector;
typedef VECTOR(Text) TextVector;

/* Use the macros. items_address is the address of the vector's items pointer. */
void vector_grow(Arena *arena, void *items_address, uint32_t *capacity, size_t item_size,
                 size_t wanted);

#define VECTOR_RESERVE(arena, vector, wanted)                                                      \
    ((size_t)(wanted) > (vector)->capacity                                                         \
         ? vector_grow(arena, &(vector)->items, &(vector)->capacity, sizeof *(vector)->items,      \
                       wanted)                                                                     \
         : (void)0)
/* The value must not read the vector's count. */
#define VECTOR_PUSH(arena, vector, ...)                                                            \
    (VECTOR_RESERVE(arena, vector, (size_t)(vector)->count + 1),                                   \
     (vector)->items[(vector)->count] = (__VA_ARGS__), (void)(vector)->count++)

/* qsort, which also accepts the NULL items of an empty vector. */
void array_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *));
#define VECTOR_SORT(vector, compare)                                                               \
    array_sort((vector)->items, (vector)->count, sizeof *(vector)->items, compare)
