/* arena.h: memory that is released in bulk. One arena serves one lifetime and one thread at a
 * time. Start with `Arena arena = {0}`. No allocation returns NULL: see recovery.h. */
#pragma once

#include "engine/base/scoped.h"
#include "engine/base/text.h"

typedef struct ArenaBlock ArenaBlock;

typedef struct {
    char *next, *end;
    ArenaBlock *blocks;
    size_t block_size;
} Arena;

void arena_release(Arena *arena); /* frees everything; the arena can be used again */

/* Aligned for any type. A size of 0 still gives a pointer that is not NULL. */
void *arena_allocate(Arena *arena, size_t size);
void *arena_zeroed_array(Arena *arena, size_t count, size_t size);
/* Every element set to UINT32_MAX, which is the "none" of all dense handles. */
uint32_t *arena_handle_array(Arena *arena, size_t count);
/* Moves an allocation of old_size bytes to a larger one. */
void *arena_grow(Arena *arena, void *memory, size_t old_size, size_t new_size);

#define ARENA_NEW(arena, Type) ((Type *)arena_zeroed_array(arena, 1, sizeof(Type)))
#define ARENA_ARRAY(arena, Type, count) ((Type *)arena_zeroed_array(arena, count, sizeof(Type)))

/* These end their result with a zero byte. */
Text arena_copy_text(Arena *arena, Text text);
Text arena_format(Arena *arena, const char *format, ...) __attribute__((format(printf, 2, 3)));
