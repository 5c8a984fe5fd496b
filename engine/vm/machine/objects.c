/* objects.c: the birth and death of a guest's objects. */
#include <inttypes.h>
#include <stdlib.h>

#include "engine/vm/machine/machine.h"

/* A freed slot waits for this many others, so a late access can still be told what it hit. */
#define QUARANTINED_SLOTS 1024
#define QUARANTINED_RUNS 32
/* What the host spends on an object besides its bytes. */
#define OBJECT_OVERHEAD 48

static uint32_t usable_alignment(uint64_t alignment) {
    if (alignment <= 16 || alignment & (alignment - 1))
        return 16;
    return alignment < OBJECT_WINDOW ? alignment : OBJECT_WINDOW;
}

VmAddress object_first_address(uint32_t slot, uint64_t alignment) {
    /* Scattered, so that a long stray from one object is unlikely to meet another. */
    Object object = {.start = slot * 0x9e3779b1u >> 11};
    return object_advance(slot, &object, usable_alignment(alignment));
}

uint32_t object_slot_count(uint64_t size) {
    return size <= OBJECT_WINDOW ? 1 : 2 + (uint32_t)((size + 3 * OBJECT_WINDOW) >> SLOT_BITS);
}

static bool grow(Vm *vm, void *items_address, uint32_t *capacity, size_t size, uint64_t wanted) {
    if (wanted <= *capacity)
        return true;
    if (wanted > SLOT_LIMIT)
        return vm_stop(vm, OUTCOME_LIMIT, "memory limit: more than %u objects", SLOT_LIMIT);
    void *items;
    memcpy(&items, items_address, sizeof items);
    items = realloc(items, 2 * wanted * size);
    if (!items)
        return host_out_of_memory(vm);
    memcpy(items_address, &items, sizeof items);
    *capacity = 2 * wanted;
    return true;
}

static bool add_slots(Vm *vm, uint32_t count, uint32_t *first) {
    Memory *memory = &vm->memory;
    if (!grow(vm, &memory->objects, &memory->capacity, sizeof(Object), memory->count + count))
        return false;
    memory->origin = (uintptr_t)memory->objects - FIRST_SLOT * sizeof(Object);
    *first = memory->count;
    for (uint32_t slot = *first; slot < *first + count; slot++)
        memory->objects[slot] = (Object){.start = (uint32_t)object_first_address(slot, 0)};
    memory->count += count;
    return true;
}

bool memory_start(Vm *vm) {
    uint32_t first;
    if (!add_slots(vm, vm->program->slot_count, &first))
        return false;
    for (uint32_t i = 0; i < vm->program->variables.count; i++) {
        const VmAddress address = vm->program->variables.items[i].address;
        const uint32_t slot = slot_of(address);
        const uint32_t end = i + 1 < vm->program->variables.count
                                 ? slot_of(vm->program->variables.items[i + 1].address)
                                 : vm->program->slot_count;
        vm->memory.objects[slot] = (Object){.start = (uint32_t)address,
                                            .link = i,
                                            .kind = OBJECT_GLOBAL,
                                            .state = OBJECT_UNTOUCHED};
        for (uint32_t further = slot + 1; further < end; further++)
            vm->memory.objects[further] = (Object){.link = slot, .state = OBJECT_CONTINUED};
    }
    return true;
}

static bool owns_bytes(const Object *object) {
    return object->state == OBJECT_LIVE && !object->in_frame;
}

void memory_free_bytes(Memory *memory) {
    for (uint64_t slot = 0; slot < memory->count; slot++)
        if (owns_bytes(&memory->objects[slot]))
            free(memory->objects[slot].bytes);
}

void memory_end(Vm *vm) {
    memory_free_bytes(&vm->memory);
    free(vm->memory.objects);
    free(vm->memory.stack);
}

bool memory_charge(Vm *vm, uint64_t size) {
    if (size > vm->options.limits.memory - vm->memory.used)
        return vm_stop(vm, OUTCOME_LIMIT,
                       "memory limit of %" PRIu64 " bytes reached, with %" PRIu64
                       " in use and %" PRIu64 " more wanted; see --max-memory",
                       vm->options.limits.memory, vm->memory.used, size);
    vm->memory.used += size;
    return true;
}

static uint8_t *new_bytes(Vm *vm, uint64_t size) {
    /* calloc passes the allocator's cache of small blocks by; malloc and memset do not. */
    uint8_t *bytes = size <= 256 ? malloc(align_up(size + 1, 8)) : calloc(1, size);
    if (!bytes)
        host_out_of_memory(vm);
    else if (size <= 256)
        clear_few(bytes, size);
    return bytes;
}

const uint8_t *memory_save_bytes(const Memory *memory, Arena *arena) {
    uint8_t *saved = arena_allocate(arena, memory->used), *next = saved;
    for (uint64_t slot = 0; saved && slot < memory->count; slot++)
        if (owns_bytes(&memory->objects[slot]))
            next = mempcpy(next, memory->objects[slot].bytes, memory->objects[slot].size);
    return saved;
}

void memory_restore_bytes(Vm *vm, const uint8_t *saved) {
    for (uint64_t slot = 0; slot < vm->memory.count; slot++) {
        Object *object = &vm->memory.objects[slot];
        if (object->state == OBJECT_CONTINUED)
            object->bytes = vm->memory.objects[object->link].bytes;
        if (!owns_bytes(object))
            continue;
        object->bytes = new_bytes(vm, object->size);
        if (object->bytes)
            memcpy(object->bytes, saved, object->size);
        saved += object->size;
    }
}

/* Gives the object in a slot its bytes. */
static void bring_to_life(Memory *memory, uint32_t slot, uint8_t *bytes, uint32_t size,
                          bool read_only) {
    Object *object = &memory->objects[slot];
    object->bytes = bytes;
    object->size = object->readable = size;
    object->writable = read_only ? 0 : size;
    object->reused = object->state == OBJECT_DEAD;
    object->state = OBJECT_LIVE;
    for (uint32_t i = 1, count = object_slot_count(size); i < count; i++) {
        object[i] = *object;
        object[i].state = OBJECT_CONTINUED;
        object[i].link = slot;
    }
}

uint8_t *memory_initial_bytes(Vm *vm, const VmSymbol *variable, uint64_t size) {
    uint8_t *bytes = new_bytes(vm, size);
    if (!bytes || !variable->global->defined ||
        constant_write(vm->program, variable->unit, variable->global->initializer, bytes, size))
        return bytes;
    free(bytes);
    machine_refuse_symbol(vm, variable->name, "has an initializer that irlens cannot evaluate");
    return NULL;
}

bool memory_touch(Vm *vm, VmAddress address) {
    uint64_t slot = slot_of(address);
    if (slot >= vm->program->slot_count)
        return true;
    if (vm->memory.objects[slot].state == OBJECT_CONTINUED)
        slot = vm->memory.objects[slot].link;
    if (vm->memory.objects[slot].state != OBJECT_UNTOUCHED)
        return true;
    VmSymbol *variable = &vm->program->variables.items[vm->memory.objects[slot].link];
    const HostSymbol *host = symbol_host(vm->program, variable);
    const LlvmModule *module = vm->program->units[variable->unit].given.module;
    if (variable->problem || (!variable->global->defined && (!host || host->function)))
        return machine_refuse_symbol(vm, variable->name, variable->problem);
    const uint64_t size = host ? host->size : module->types[variable->global->type].size;
    uint8_t *bytes = memory_charge(vm, size) ? memory_initial_bytes(vm, variable, size) : NULL;
    if (!bytes)
        return false;
    bring_to_life(&vm->memory, slot, bytes, size, !host && variable->global->constant);
    if (host && host->initialize)
        host->initialize(vm, host, variable->address);
    return true;
}

static bool take_run(Vm *vm, uint32_t count, uint32_t *first) {
    SlotRun *runs = vm->memory.free_runs.items;
    for (uint32_t i = 0; i + QUARANTINED_RUNS < vm->memory.free_runs.count; i++)
        if (runs[i].count == count) {
            *first = runs[i].first;
            memmove(runs + i, runs + i + 1, (--vm->memory.free_runs.count - i) * sizeof *runs);
            return true;
        }
    return add_slots(vm, count, first);
}

static bool take_slots(Vm *vm, uint64_t size, uint32_t *first) {
    Memory *memory = &vm->memory;
    if (size > OBJECT_WINDOW)
        return take_run(vm, object_slot_count(size), first);
    if (memory->free_count <= QUARANTINED_SLOTS)
        return add_slots(vm, 1, first);
    *first = memory->first_free;
    memory->first_free = memory->objects[*first].link;
    memory->free_count--;
    return true;
}

VmAddress memory_allocate(Vm *vm, ObjectKind kind, uint64_t size, uint64_t alignment) {
    Memory *memory = &vm->memory;
    uint32_t slot = 0;
    if (size >> 47 || !memory_charge(vm, size + OBJECT_OVERHEAD))
        return 0;
    if (size > OBJECT_SIZE_LIMIT)
        return vm_stop(vm, OUTCOME_LIMIT, "memory limit: no object can have %" PRIu64 " bytes",
                       size);
    uint8_t *bytes = take_slots(vm, size, &slot) ? new_bytes(vm, size) : NULL;
    if (!bytes)
        return 0;
    Object *object = &memory->objects[slot];
    const VmAddress address = object_advance(slot, object, usable_alignment(alignment));
    object->kind = kind;
    bring_to_life(memory, slot, bytes, size, false);
    if (kind == OBJECT_HEAP) {
        vm->costs.allocations++;
        vm->costs.bytes_allocated += size;
        memory->heap += size;
        if (memory->heap > memory->heap_before + vm->costs.peak_heap)
            vm->costs.peak_heap = memory->heap - memory->heap_before;
    }
    return address;
}

static void release(Vm *vm, uint32_t slot) {
    Memory *memory = &vm->memory;
    Object *object = &memory->objects[slot];
    const uint32_t count = object_slot_count(object->size);
    free(object->bytes);
    memory->used -= object->size + OBJECT_OVERHEAD;
    memory->heap -= object->kind == OBJECT_HEAP ? object->size : 0;
    object->state = OBJECT_DEAD;
    for (uint32_t i = 0; i < count; i++)
        object[i].readable = object[i].writable = 0;
    if (count > 1) {
        (void)HOST_PUSH(vm, &memory->free_runs, (SlotRun){slot, count});
        return;
    }
    if (memory->free_count++)
        memory->objects[memory->last_free].link = slot;
    else
        memory->first_free = slot;
    memory->last_free = slot;
}

static bool check_freeable(Vm *vm, ObjectKind kind, VmAddress address) {
    const uint64_t slot = slot_of(address);
    const Object *object = slot < vm->memory.count ? &vm->memory.objects[slot] : NULL;
    return (object && object->start == (uint32_t)address && object->state == OBJECT_LIVE &&
            object->kind == kind) ||
           fault_free(vm, address);
}

bool memory_free(Vm *vm, ObjectKind kind, VmAddress address) {
    if (address && !check_freeable(vm, kind, address))
        return false;
    if (address)
        release(vm, slot_of(address));
    return true;
}

VmAddress memory_reallocate(Vm *vm, VmAddress address, uint64_t size, uint64_t alignment) {
    if (address && !check_freeable(vm, OBJECT_HEAP, address))
        return 0;
    const VmAddress moved = memory_allocate(vm, OBJECT_HEAP, size, alignment);
    if (moved && address) {
        const Object *old = &vm->memory.objects[slot_of(address)];
        memcpy(vm->memory.objects[slot_of(moved)].bytes, old->bytes,
               size < old->size ? size : old->size);
        release(vm, slot_of(address));
    }
    return moved;
}

bool stack_reserve(Vm *vm) {
    Memory *memory = &vm->memory;
    uint32_t slot;
    if (memory->stack_top < memory->stack_count)
        return true;
    if (!memory_charge(vm, OBJECT_OVERHEAD) || !add_slots(vm, 1, &slot) ||
        !grow(vm, &memory->stack, &memory->stack_capacity, sizeof slot, memory->stack_count + 1))
        return false;
    memory->objects[slot].kind = OBJECT_STACK;
    memory->objects[slot].in_frame = true;
    memory->stack[memory->stack_count++] = slot;
    return true;
}

VmAddress stack_push(Vm *vm, uint64_t size, uint64_t alignment) {
    if (size >> 47)
        return vm_stop(vm, OUTCOME_LIMIT, "memory limit: a stack object of %" PRIu64 " bytes",
                       size);
    const VmAddress address =
        stack_reserve(vm) ? memory_allocate(vm, OBJECT_STACK, size, alignment) : 0;
    if (address)
        vm->memory.objects[vm->memory.stack[vm->memory.stack_top++]].link = slot_of(address) + 1;
    return address;
}

void stack_pop_to(Vm *vm, uint32_t top) {
    Memory *memory = &vm->memory;
    while (memory->stack_top > top) {
        Object *object = &memory->objects[memory->stack[--memory->stack_top]];
        if (object->link) {
            release(vm, object->link - 1);
            object->link = 0;
        } else {
            object->readable = object->writable = 0;
            object->state = OBJECT_DEAD;
        }
    }
}
