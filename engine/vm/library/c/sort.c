/* sort.c: qsort and bsearch. qsort merges, as glibc's does, so equal elements keep their order. */

#include "engine/vm/library/library.h"

typedef struct {
    Vm *vm;
    VmAddress compare, context;
    VmAddress *spare; /* room to merge into */
} Sorter;

/* Sorts the elements' addresses. The elements themselves stay in place until all is compared. */
static void merge_sort(const Sorter *sorter, VmAddress *order, size_t count) {
    if (count < 2 || vm_stopped(sorter->vm))
        return;
    const size_t half = count / 2;
    merge_sort(sorter, order, half);
    merge_sort(sorter, order + half, count - half);
    size_t left = 0, right = half, merged = 0;
    while (left < half && right < count) {
        const int32_t relation = (int32_t)GUEST_CALL(sorter->vm, sorter->compare, order[left],
                                                     order[right], sorter->context);
        if (relation <= 0)
            sorter->spare[merged++] = order[left++];
        else
            sorter->spare[merged++] = order[right++];
    }
    /* What is left of the first half goes to the end; what is left of the second is there. */
    memmove(order + merged, order + left, (half - left) * sizeof *order);
    memcpy(order, sorter->spare, merged * sizeof *order);
}

/* The comparison may have freed the array, so it is checked again here. */
static void permute(Vm *vm, VmAddress base, const VmAddress *order, size_t count, size_t size,
                    char *copy) {
    if (vm_stopped(vm))
        return;
    uint8_t *elements = memory_writable(vm, base, count * size);
    if (!elements)
        return;
    memcpy(copy, elements, count * size);
    for (size_t i = 0; i < count; i++)
        memcpy(elements + i * size, copy + (order[i] - base), size);
}

static uint64_t c_qsort(Call *call) {
    Vm *vm = call->vm;
    const VmAddress base = call->words[0];
    const uint64_t count = call->words[1], size = call->words[2];
    if (count < 2)
        return 0;
    if (!guest_bytes(vm, base, saturating_product(count, size)).length)
        return 0;
    /* One block holds two arrays of addresses and a copy of the elements. */
    SCOPED(buffer_release) Buffer scratch = {0};
    const size_t needed = count * (2 * sizeof(VmAddress) + size);
    if (!library_buffer_fits(vm, &scratch, needed))
        return 0;
    buffer_reserve(&scratch, needed);
    VmAddress *order = (VmAddress *)scratch.bytes;
    for (size_t i = 0; i < count; i++)
        order[i] = base + i * size;
    const Sorter sorter = {
        .vm = vm, .compare = call->words[3], .context = call->words[4], .spare = order + count};
    merge_sort(&sorter, order, count);
    permute(vm, base, order, count, size, (char *)(order + 2 * count));
    return 0;
}

static uint64_t c_bsearch(Call *call) {
    uint64_t low = 0, high = call->words[2];
    while (low < high && !vm_stopped(call->vm)) {
        const uint64_t middle = low + (high - low) / 2;
        const VmAddress element = call->words[1] + middle * call->words[3];
        const int32_t relation =
            (int32_t)GUEST_CALL(call->vm, call->words[4], call->words[0], element);
        if (relation == 0)
            return element;
        if (relation < 0)
            high = middle;
        else
            low = middle + 1;
    }
    return 0;
}

const LibraryRow sort_rows[] = {
    {"qsort|qsort_r", c_qsort},
    {"bsearch", c_bsearch},
    {0},
};
