/* table.h: hash tables in an arena. Start with {0}. Nothing is ever removed. */
#pragma once

#include "engine/base/vector.h"

#define TABLE_NONE UINT32_MAX

/* Numbers texts 0, 1, 2... in order of arrival, so side tables are plain arrays. */
typedef struct {
    TextVector texts; /* by number */
    uint64_t *slots;
    uint32_t slot_count;
} Interner;

/* The number of text; a new one equals the count before the call.
 * interner_add borrows a new text, and interner_add_copy copies it into arena. */
uint32_t interner_add(Arena *arena, Interner *interner, Text text);
uint32_t interner_add_copy(Arena *arena, Interner *interner, Text text);
uint32_t interner_find(const Interner *interner, Text text); /* or TABLE_NONE */

/* From any 64-bit key to a handle other than TABLE_NONE. */
typedef struct {
    struct HandleMapSlot *slots;
    uint32_t count, slot_count;
} HandleMap;

void handle_map_set(Arena *arena, HandleMap *map, uint64_t key, uint32_t handle);
uint32_t handle_map_get(const HandleMap *map, uint64_t key); /* or TABLE_NONE */
