/* allocation.c: malloc and its kin, and anonymous mappings. */
#include <errno.h>

#include "engine/vm/library/library.h"

enum { PAGE_SIZE = 4096, MAPPING_ANONYMOUS = 0x20, MAPPING_FIXED = 0x10 };

static bool is_power_of_two(uint64_t number) { return number && !(number & (number - 1)); }

/* Passes address on, and sets the guest's errno if it is 0. */
static VmAddress note_if_refused(Vm *vm, VmAddress address) {
    if (!address)
        guest_fail(vm, ENOMEM);
    return address;
}

static VmAddress allocate(Vm *vm, uint64_t size, uint64_t alignment) {
    return note_if_refused(vm, memory_allocate(vm, OBJECT_HEAP, size, alignment));
}

/* variant: the alignment, or 0 for the usual one. */
static uint64_t c_malloc(Call *call) {
    return allocate(call->vm, call->words[0], (uint64_t)call->row->variant);
}

static uint64_t c_calloc(Call *call) {
    return allocate(call->vm, saturating_product(call->words[0], call->words[1]), 0);
}

static uint64_t c_free(Call *call) { return memory_free(call->vm, OBJECT_HEAP, call->words[0]); }

static VmAddress reallocate(Vm *vm, VmAddress old, uint64_t size) {
    if (!old)
        return allocate(vm, size, 0);
    if (!size) {
        memory_free(vm, OBJECT_HEAP, old);
        return 0;
    }
    return note_if_refused(vm, memory_reallocate(vm, old, size, 0));
}

static uint64_t c_realloc(Call *call) {
    return reallocate(call->vm, call->words[0], call->words[1]);
}

static uint64_t c_reallocarray(Call *call) {
    return reallocate(call->vm, call->words[0], saturating_product(call->words[1], call->words[2]));
}

static uint64_t c_aligned_alloc(Call *call) {
    if (is_power_of_two(call->words[0]))
        return allocate(call->vm, call->words[1], call->words[0]);
    guest_fail(call->vm, EINVAL);
    return 0;
}

static uint64_t c_posix_memalign(Call *call) {
    const uint64_t alignment = call->words[1];
    if (!is_power_of_two(alignment) || alignment < sizeof(VmAddress))
        return EINVAL;
    const VmAddress address = memory_allocate(call->vm, OBJECT_HEAP, call->words[2], alignment);
    if (!address)
        return ENOMEM;
    store_word(call->vm, call->words[0], address);
    return 0;
}

static uint64_t c_malloc_usable_size(Call *call) {
    return memory_rest(call->vm, call->words[0]).length;
}

static uint64_t c_mmap(Call *call) {
    const uint64_t size = call->words[1], flags = call->words[3];
    if (!(flags & MAPPING_ANONYMOUS) || flags & MAPPING_FIXED)
        return vm_stop(call->vm, OUTCOME_UNSUPPORTED, "mmap of a file or at a fixed address");
    /* If rounding up to whole pages wraps, the huge size is kept, and is refused. */
    const uint64_t rounded = greatest(size, (size + PAGE_SIZE - 1) & -PAGE_SIZE);
    const VmAddress address = memory_allocate(call->vm, OBJECT_LIBRARY, rounded, PAGE_SIZE);
    if (!address)
        return guest_fail(call->vm, ENOMEM);
    return address;
}

/* Unmapping only a part of a mapping succeeds and does nothing. */
static uint64_t c_munmap(Call *call) {
    const VmAddress start = call->words[0];
    MemoryObject object;
    if (!memory_find(call->vm, start, &object))
        return 0;
    const bool is_whole = object.start == start && call->words[1] + PAGE_SIZE > object.size;
    if (is_whole)
        memory_free(call->vm, OBJECT_LIBRARY, start);
    return 0;
}

const LibraryRow allocation_rows[] = {
    {"malloc", c_malloc},
    {"valloc", c_malloc, PAGE_SIZE},
    {"calloc", c_calloc},
    {"realloc", c_realloc},
    {"reallocarray", c_reallocarray},
    {"free", c_free},
    {"aligned_alloc|memalign", c_aligned_alloc},
    {"posix_memalign", c_posix_memalign},
    {"malloc_usable_size", c_malloc_usable_size},
    {"mmap", c_mmap},
    {"munmap", c_munmap},
    {"mprotect|madvise|malloc_trim", return_variant},
    {"getpagesize", return_variant, PAGE_SIZE},
    {0},
};
