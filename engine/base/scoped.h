/* scoped.h: the part of recovery.h that allocators need. */
#pragma once

#include <stddef.h>

/* Before a declaration: release(&variable) runs when the block is left, by any way. */
#define SCOPED(release) __attribute__((cleanup(release), unused))

/* Unwinds to the nearest recovery point. */
_Noreturn void out_of_memory(void);

/* For what cannot live in an arena. None of these returns NULL; end with free. */
void *heap_allocate(size_t size);
void *heap_zeroed_array(size_t count, size_t size);
void *heap_resize(void *memory, size_t size); /* the old block is still valid while unwinding */
