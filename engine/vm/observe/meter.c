/* meter.c: the simulator's state, and the allocator that places objects for it. */
#include "engine/vm/observe/meter.h"

#include <stdlib.h>

enum {
    HEAP_START = 1 << 24,
    CHUNK_HEADER = 8,
    CHUNK_ALIGNMENT = 16,
    LARGEST_EXACT_CHUNK = 1024, /* beyond it, each doubling has eight classes */
    FIRST_PAGE_CAPACITY = 16,
};

void meter_start(Vm *vm) {
    vm->meter = heap_zeroed_array(1, sizeof(Meter));
    vm->meter->heap_end = HEAP_START;
}

void meter_end(Vm *vm) {
    Meter *meter = vm->meter;
    if (!meter)
        return;
    free(meter->shifts);
    free(meter->simulator.caches.pages);
    arena_release(&meter->arena);
    free(meter);
    vm->meter = NULL;
}

/* Sets *room to the size of the class's chunks. size is below 2^32. */
static uint32_t class_of(uint64_t size, uint64_t *room) {
    *room = GREATER(align_up(size + CHUNK_HEADER, CHUNK_ALIGNMENT), 2 * CHUNK_ALIGNMENT);
    if (*room <= LARGEST_EXACT_CHUNK)
        return (uint32_t)(*room / CHUNK_ALIGNMENT);
    const int doublings = 63 - __builtin_clzll((*room - 1) / LARGEST_EXACT_CHUNK);
    const uint64_t step = (uint64_t)LARGEST_EXACT_CHUNK / 8 << doublings;
    *room = align_up(*room, step);
    return LARGEST_EXACT_CHUNK / CHUNK_ALIGNMENT + 8 * doublings + (uint32_t)(*room / step - 8);
}

static uint64_t take_chunk(Meter *meter, uint64_t size, uint64_t alignment) {
    uint64_t room;
    const uint32_t class = class_of(size, &room);
    if (meter->vacant[class].count && alignment <= CHUNK_ALIGNMENT)
        return meter->vacant[class].items[--meter->vacant[class].count];
    const bool is_usable = alignment > CHUNK_ALIGNMENT && alignment <= 1 << PAGE_BITS;
    const uint64_t start = align_up(meter->heap_end, is_usable ? alignment : CHUNK_ALIGNMENT);
    meter->heap_end = start + room;
    return start;
}

static void cover_slots(Meter *meter, uint64_t count) {
    if (count <= meter->slot_count)
        return;
    meter->shifts = heap_resize(meter->shifts, 2 * count * sizeof *meter->shifts);
    memset(meter->shifts + meter->slot_count, 0,
           (2 * count - meter->slot_count) * sizeof *meter->shifts);
    meter->slot_count = 2 * count;
}

void meter_place(Vm *vm, uint32_t slot, VmAddress address, uint64_t alignment) {
    Meter *meter = vm->meter;
    const uint64_t size = vm->memory.objects[slot].size;
    const uint32_t count = object_slot_count(size);
    cover_slots(meter, (uint64_t)slot + count);
    const uint64_t shift = take_chunk(meter, size, alignment) - address;
    for (uint32_t i = 0; i < count; i++)
        meter->shifts[slot + i] = shift;
}

void meter_vacate(Vm *vm, uint32_t slot) {
    Meter *meter = vm->meter;
    const Object *object = &vm->memory.objects[slot];
    uint64_t room;
    const uint32_t class = class_of(object->size, &room);
    const uint64_t start = meter_address(meter, slot, object_address(&vm->memory, slot, object));
    VECTOR_PUSH(&meter->arena, &meter->vacant[class], start);
}

void meter_look_up(Meter *meter, uint64_t simulated, uint64_t *counters) {
    Caches *caches = &meter->simulator.caches;
    if (caches->page_count + 1 >= meter->page_capacity && meter->page_capacity < PAGE_RECORDS) {
        const uint32_t capacity = GREATER(4 * meter->page_capacity, FIRST_PAGE_CAPACITY);
        caches->pages = heap_resize(caches->pages, capacity * sizeof(PageRecord));
        meter->page_capacity = capacity;
    }
    caches_look_up(caches, simulated, (AccessCounts *)counters);
}

void meter_learn(Meter *meter, uint32_t key, uint64_t *counters) {
    predictor_learn(&meter->simulator.predictor, key, counters);
}

void meter_jump(Meter *meter, uint32_t key, uint32_t target, uint64_t *counters) {
    if (!predictor_knows_target(&meter->simulator.predictor, key, target))
        predictor_learn_target(&meter->simulator.predictor, key, target, counters);
}

void meter_call(Meter *meter, uint32_t key, VmAddress target, uint64_t *counters) {
    meter_jump(meter, key, predictor_number(&meter->simulator.predictor, target), counters);
}
