/* arena.c: small allocations share blocks that double in size; a large one has a block of its
 * own, so that it can grow in place. */
#include "engine/base/arena.h"

#include <stdalign.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

/* Under AddressSanitizer, gaps between allocations make an overrun visible. */
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#define GAP 16
#else
#define ASAN_POISON_MEMORY_REGION(memory, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(memory, size) ((void)0)
#define GAP 0
#endif

enum { LARGE = 32 << 10, FIRST_BLOCK = 48 << 10, LARGEST_BLOCK = 768 << 10 };
#define HUGE_PAGE ((size_t)2 << 20)

struct ArenaBlock {
    ArenaBlock *older, *newer;
    alignas(max_align_t) char memory[];
};

void arena_release(Arena *arena) {
    for (ArenaBlock *block = arena->blocks, *older; block; block = older) {
        older = block->older;
        free(block);
    }
    *arena = (Arena){0};
}

static char *add_block(Arena *arena, size_t size, bool zeroed) {
    if (size > PTRDIFF_MAX / 2)
        out_of_memory();
    size += sizeof(ArenaBlock);
    ArenaBlock *block = zeroed ? heap_zeroed_array(1, size) : heap_allocate(size);
    /* Touching fresh memory page by page is a quarter of the time that reading a module takes. */
    if (size >= 2 * HUGE_PAGE) {
        const size_t skipped = HUGE_PAGE - (uintptr_t)block % HUGE_PAGE;
        madvise((char *)block + skipped, (size - skipped) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
    }
    block->older = arena->blocks;
    block->newer = NULL;
    if (block->older)
        block->older->newer = block;
    arena->blocks = block;
    return block->memory;
}

void *arena_allocate(Arena *arena, size_t size) {
    if (size >= LARGE)
        return add_block(arena, size, false);
    const size_t padded = (size + GAP + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    if (!arena->next || padded > (size_t)(arena->end - arena->next)) {
        if (arena->block_size < LARGEST_BLOCK)
            arena->block_size = arena->block_size ? arena->block_size * 2 : FIRST_BLOCK;
        char *memory = add_block(arena, arena->block_size, false);
        ASAN_POISON_MEMORY_REGION(memory, arena->block_size);
        arena->next = memory;
        arena->end = memory + arena->block_size;
    }
    char *memory = arena->next;
    arena->next += padded;
    ASAN_UNPOISON_MEMORY_REGION(memory, size);
    return memory;
}

void *arena_zeroed_array(Arena *arena, size_t count, size_t size) {
    if (__builtin_mul_overflow(count, size, &size))
        out_of_memory();
    if (size >= LARGE)
        return add_block(arena, size, true);
    return memset(arena_allocate(arena, size), 0, size);
}

uint32_t *arena_handle_array(Arena *arena, size_t count) {
    if (count > SIZE_MAX / sizeof(uint32_t))
        out_of_memory();
    uint32_t *handles = arena_allocate(arena, count * sizeof *handles);
    return memset(handles, 0xff, count * sizeof *handles);
}

void *arena_grow(Arena *arena, void *memory, size_t old_size, size_t new_size) {
    if (new_size <= old_size && memory)
        return memory;
    if (old_size < LARGE) {
        void *moved = arena_allocate(arena, new_size);
        if (old_size)
            memcpy(moved, memory, old_size);
        return moved;
    }
    if (new_size > PTRDIFF_MAX / 2)
        out_of_memory();
    ArenaBlock *block =
        heap_resize((char *)memory - offsetof(ArenaBlock, memory), sizeof *block + new_size);
    if (block->older)
        block->older->newer = block;
    if (block->newer)
        block->newer->older = block;
    else
        arena->blocks = block;
    return block->memory;
}

Text arena_copy_text(Arena *arena, Text text) {
    char *copy = arena_allocate(arena, text.length + 1);
    if (text.length)
        memcpy(copy, text.bytes, text.length);
    copy[text.length] = 0;
    return (Text){copy, text.length};
}

Text arena_format(Arena *arena, const char *format, ...) {
    char attempt[256];
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(attempt, sizeof attempt, format, arguments);
    va_end(arguments);
    if (length < 0) /* longer than INT_MAX, or the C library could not allocate */
        out_of_memory();
    if ((size_t)length < sizeof attempt)
        return arena_copy_text(arena, (Text){attempt, (size_t)length});
    char *bytes = arena_allocate(arena, (size_t)length + 1);
    va_start(arguments, format);
    vsnprintf(bytes, (size_t)length + 1, format, arguments);
    va_end(arguments);
    return (Text){bytes, (size_t)length};
}
