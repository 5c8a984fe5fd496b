/* objects.c: the birth and death of a guest's objects. */
#include <assert.h>
#include <inttypes.h>
#include <stdlib.h>

#include "engine/vm/machine/machine.h"
#include "engine/vm/observe/meter.h"

/* A freed slot waits for this many others, so a late access can still be told what it hit. */
#define QUARANTINED_SLOTS 1024
#define QUARANTINED_RUNS 32
/* What the host spends on an object besides its bytes. */
#define OBJECT_OVERHEAD 48
#define SMALL_OBJECT 256

static uint32_t usable_alignment(uint64_t alignment) {
    const bool power_of_two = (alignment & (alignment - 1)) == 0;
    if (alignment <= 16 || !power_of_two)
        return 16;
    return LESSER(alignment, OBJECT_WINDOW);
}

VmAddress object_first_address(const AddressLayout *layout, uint32_t slot, uint64_t alignment) {
    /* Scattered, so that a long stray from one object is unlikely to meet another. */
    Object object = {.start = slot * 0x9e3779b1u >> 11};
    if (layout->number)
        object.start = (uint32_t)address_layout_random(layout, slot);
    return object_advance(slot + layout->first_slot, &object, usable_alignment(alignment));
}

uint32_t object_slot_count(uint64_t size) {
    if (size <= OBJECT_WINDOW)
        return 1;
    return 2 + (uint32_t)((size + 3 * OBJECT_WINDOW) >> SLOT_BITS);
}

/* Appends unused slots; false if the run stopped. */
static bool add_slots(Vm *vm, uint32_t count, uint32_t *first) {
    Memory *memory = &vm->memory;
    const uint64_t wanted = memory->count + count;
    if (wanted > memory->capacity) {
        if (wanted > SLOT_LIMIT)
            return vm_stop(vm, OUTCOME_LIMIT, "memory limit: more than %u objects", SLOT_LIMIT);
        memory->objects = heap_resize(memory->objects, 2 * wanted * sizeof(Object));
        memory->capacity = 2 * wanted;
    }

    memory->origin = (uintptr_t)memory->objects - memory->first_slot * sizeof(Object);
    *first = memory->count;
    for (uint32_t slot = *first; slot < *first + count; slot++)
        memory->objects[slot] =
            (Object){.start = (uint32_t)object_first_address(&vm->program->layout, slot, 0)};
    memory->count += count;
    return true;
}

/* Lists a batch of unused slots, in the order in which they are to be taken. */
static void list_spares(Vm *vm, uint32_t first) {
    Memory *memory = &vm->memory;
    uint32_t order[SLOT_BATCH];
    address_layout_order(&vm->program->layout, first, order, SLOT_BATCH);
    for (uint32_t i = SLOT_BATCH; i-- > 0;) {
        memory->objects[first + order[i]].link = memory->first_spare;
        memory->first_spare = first + order[i];
    }
    memory->spare_count = SLOT_BATCH;
}

/* One slot that has never been used; false if the run stopped. */
static bool take_new_slot(Vm *vm, uint32_t *slot) {
    Memory *memory = &vm->memory;
    if (!vm->program->layout.number)
        return add_slots(vm, 1, slot);
    if (!memory->spare_count) {
        if (!add_slots(vm, SLOT_BATCH, slot))
            return false;
        list_spares(vm, *slot);
    }
    *slot = memory->first_spare;
    memory->first_spare = memory->objects[*slot].link;
    memory->objects[*slot].link = 0;
    memory->spare_count--;
    return true;
}

/* The program's variables take the slots at the addresses that vm_link gave them. */
void memory_start(Vm *vm) {
    const SymbolVector *variables = &vm->program->variables;
    uint32_t first;
    assert(vm->program->slot_count < SLOT_LIMIT);
    vm->memory.first_slot = vm->program->layout.first_slot;
    add_slots(vm, vm->program->slot_count, &first);
    if (slots_below_variables(&vm->program->layout))
        list_spares(vm, 0);
    uint32_t end = vm->program->slot_count;
    for (uint32_t i = variables->count; i-- > 0;) {
        const VmAddress address = variables->items[i].address;
        const uint32_t slot = slot_of(&vm->memory, address);
        vm->memory.objects[slot] = (Object){.start = (uint32_t)address,
                                            .link = i,
                                            .kind = OBJECT_GLOBAL,
                                            .state = OBJECT_UNTOUCHED};
        for (uint32_t further = slot + 1; further < end; further++)
            vm->memory.objects[further] = (Object){.link = slot, .state = OBJECT_CONTINUED};
        end = slot;
    }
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

uint8_t *object_bytes_create(uint64_t size) {
    if (size > SMALL_OBJECT)
        return heap_zeroed_array(1, size);
    /* malloc has a cache of small blocks, which calloc does not use. */
    uint8_t *bytes = heap_allocate(align_up(size + 1, 8));
    clear_few(bytes, size);
    return bytes;
}

void object_bytes_release(uint8_t **bytes) { free(*bytes); }

const uint8_t *memory_save_bytes(const Memory *memory, Arena *arena) {
    uint8_t *saved = arena_allocate(arena, memory->used);
    uint8_t *next = saved;
    for (uint64_t slot = 0; slot < memory->count; slot++)
        if (owns_bytes(&memory->objects[slot]))
            next = mempcpy(next, memory->objects[slot].bytes, memory->objects[slot].size);
    return saved;
}

void memory_restore_bytes(Memory *memory, const uint8_t *saved) {
    /* The table still points to freed bytes. If an allocation below unwinds, memory_end must not
     * free those again. */
    for (uint64_t slot = 0; slot < memory->count; slot++)
        if (owns_bytes(&memory->objects[slot]))
            memory->objects[slot].bytes = NULL;

    for (uint64_t slot = 0; slot < memory->count; slot++) {
        Object *object = &memory->objects[slot];
        if (object->state == OBJECT_CONTINUED)
            object->bytes = memory->objects[object->link].bytes;
        if (!owns_bytes(object))
            continue;
        object->bytes = object_bytes_create(object->size);
        memcpy(object->bytes, saved, object->size);
        saved += object->size;
    }
}

/* Gives the object in a slot its bytes. */
static void bring_to_life(Memory *memory, uint32_t slot, uint8_t *bytes, uint32_t size,
                          bool read_only) {
    Object *object = &memory->objects[slot];
    assert(object->state != OBJECT_LIVE);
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

bool memory_write_initializer(Vm *vm, const VmSymbol *variable, uint8_t *bytes, uint64_t size) {
    const LlvmGlobal *global = variable->global;
    if (global->defined &&
        !constant_write(vm->program, variable->unit, global->initializer, bytes, size))
        return machine_refuse_symbol(vm, variable->name,
                                     "has an initializer that irlens cannot evaluate");
    return true;
}

static bool initialize_global(Vm *vm, uint32_t slot) {
    VmSymbol *variable = &vm->program->variables.items[vm->memory.objects[slot].link];
    const LlvmGlobal *global = variable->global;
    const HostSymbol *host = symbol_host(vm->program, variable);
    const bool in_library = host && !host->function;
    if (variable->problem || !(global->defined || in_library))
        return machine_refuse_symbol(vm, variable->name, variable->problem);

    const LlvmModule *module = vm->program->units[variable->unit].given.module;
    const uint64_t size = in_library ? host->size : module->types[global->type].size;
    if (!memory_charge(vm, size))
        return false;
    SCOPED(object_bytes_release) uint8_t *bytes = object_bytes_create(size);
    if (!memory_write_initializer(vm, variable, bytes, size))
        return false;
    bring_to_life(&vm->memory, slot, bytes, size, !in_library && global->constant);
    bytes = NULL; /* they are the object's now */
    if (vm->meter)
        meter_place(vm, slot, variable->address, global->alignment);
    if (in_library && host->initialize)
        host->initialize(vm, host, variable->address);
    return true;
}

bool memory_touch(Vm *vm, VmAddress address) {
    uint64_t slot = slot_of(&vm->memory, address);
    if (slot >= vm->program->slot_count)
        return true;
    if (vm->memory.objects[slot].state == OBJECT_CONTINUED)
        slot = vm->memory.objects[slot].link;
    if (vm->memory.objects[slot].state != OBJECT_UNTOUCHED)
        return true;
    return initialize_global(vm, slot);
}

static bool take_run(Vm *vm, uint32_t count, uint32_t *first) {
    SlotRun *runs = vm->memory.free_runs.items;
    for (uint32_t i = 0; i + QUARANTINED_RUNS < vm->memory.free_runs.count; i++)
        if (runs[i].count == count) {
            *first = runs[i].first;
            vm->memory.free_runs.count--;
            memmove(runs + i, runs + i + 1, (vm->memory.free_runs.count - i) * sizeof *runs);
            return true;
        }
    return add_slots(vm, count, first);
}

static bool take_slots(Vm *vm, uint64_t size, uint32_t *first) {
    Memory *memory = &vm->memory;
    if (size > OBJECT_WINDOW)
        return take_run(vm, object_slot_count(size), first);
    if (memory->free_count <= QUARANTINED_SLOTS)
        return take_new_slot(vm, first);
    *first = memory->first_free;
    memory->first_free = memory->objects[*first].link;
    memory->free_count--;
    return true;
}

VmAddress memory_allocate(Vm *vm, ObjectKind kind, uint64_t size, uint64_t alignment) {
    Memory *memory = &vm->memory;
    uint32_t slot = 0;
    if (size >> ADDRESS_BITS || !memory_charge(vm, size + OBJECT_OVERHEAD))
        return 0;
    if (size > OBJECT_SIZE_LIMIT) {
        vm_stop(vm, OUTCOME_LIMIT, "memory limit: no object can have %" PRIu64 " bytes", size);
        return 0;
    }
    if (!take_slots(vm, size, &slot))
        return 0;
    uint8_t *bytes = object_bytes_create(size);
    Object *object = &memory->objects[slot];
    const VmAddress address =
        object_advance(slot + memory->first_slot, object, usable_alignment(alignment));
    object->kind = kind;
    bring_to_life(memory, slot, bytes, size, false);
    if (vm->meter)
        meter_place(vm, slot, address, alignment);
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
    assert(owns_bytes(object));
    const uint32_t count = object_slot_count(object->size);
    free(object->bytes);
    object->state = OBJECT_DEAD;
    memory->used -= object->size + OBJECT_OVERHEAD;
    if (object->kind == OBJECT_HEAP)
        memory->heap -= object->size;
    for (uint32_t i = 0; i < count; i++)
        object[i].readable = object[i].writable = 0;

    if (vm->meter)
        meter_vacate(vm, slot);

    /* The slots go to the back of their queue. */
    if (count > 1) {
        HOST_PUSH(vm, &memory->free_runs, (SlotRun){slot, count});
        return;
    }
    if (memory->free_count > 0)
        memory->objects[memory->last_free].link = slot;
    else
        memory->first_free = slot;
    memory->last_free = slot;
    memory->free_count++;
}

static bool check_freeable(Vm *vm, ObjectKind kind, VmAddress address) {
    const uint64_t slot = slot_of(&vm->memory, address);
    if (slot >= vm->memory.count)
        return fault_free(vm, address);
    const Object *object = &vm->memory.objects[slot];
    if (object->start != (uint32_t)address || object->state != OBJECT_LIVE || object->kind != kind)
        return fault_free(vm, address);
    return true;
}

bool memory_free(Vm *vm, ObjectKind kind, VmAddress address) {
    if (!address)
        return true;
    if (!check_freeable(vm, kind, address))
        return false;
    release(vm, slot_of(&vm->memory, address));
    return true;
}

VmAddress memory_reallocate(Vm *vm, VmAddress address, uint64_t size, uint64_t alignment) {
    if (!address)
        return memory_allocate(vm, OBJECT_HEAP, size, alignment);
    if (!check_freeable(vm, OBJECT_HEAP, address))
        return 0;
    const VmAddress moved = memory_allocate(vm, OBJECT_HEAP, size, alignment);
    if (!moved)
        return 0;
    const Object *old = &vm->memory.objects[slot_of(&vm->memory, address)];
    memcpy(vm->memory.objects[slot_of(&vm->memory, moved)].bytes, old->bytes,
           LESSER(size, old->size));
    release(vm, slot_of(&vm->memory, address));
    return moved;
}

bool stack_reserve(Vm *vm) {
    Memory *memory = &vm->memory;
    uint32_t slot;
    if (memory->stack_top < memory->stack_count)
        return true;
    if (!memory_charge(vm, OBJECT_OVERHEAD))
        return false;
    if (!take_new_slot(vm, &slot))
        return false;
    if (memory->stack_count == memory->stack_capacity) {
        const uint32_t capacity = 2 * (memory->stack_count + 1);
        memory->stack = heap_resize(memory->stack, capacity * sizeof *memory->stack);
        memory->stack_capacity = capacity;
    }
    memory->objects[slot].kind = OBJECT_STACK;
    memory->objects[slot].in_frame = true;
    memory->stack[memory->stack_count++] = slot;
    return true;
}

VmAddress stack_push(Vm *vm, uint64_t size, uint64_t alignment) {
    if (size >> ADDRESS_BITS) {
        vm_stop(vm, OUTCOME_LIMIT, "memory limit: a stack object of %" PRIu64 " bytes", size);
        return 0;
    }
    if (!stack_reserve(vm))
        return 0;
    const VmAddress address = memory_allocate(vm, OBJECT_STACK, size, alignment);
    if (!address)
        return 0;
    /* The stack's own slot only points to the object, so that stack_pop_to frees it. */
    const uint32_t slot = vm->memory.stack[vm->memory.stack_top++];
    vm->memory.objects[slot].link = slot_of(&vm->memory, address) + 1;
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
