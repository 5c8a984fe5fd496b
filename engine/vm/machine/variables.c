/* variables.c: a mark is a hash of raw bytes, addresses included, since it is only compared within
 * one run. A variable that the run has not touched has the mark 0. */
#include "engine/vm/machine/variables.h"

#include "engine/vm/machine/machine.h"

typedef struct {
    Arena *arena;
    const Memory *memory;
    bool *seen;           /* by slot */
    HandleVector pending; /* slots */
} Marker;

uint32_t vm_variable_count(const VmProgram *program) { return program->variables.count; }

VmVariable vm_variable(const VmProgram *program, uint32_t number) {
    assert(number < program->variables.count);
    const VmSymbol *symbol = &program->variables.items[number];
    return (VmVariable){.unit = symbol->unit,
                        .module = program->units[symbol->unit].given.module,
                        .global = symbol->global,
                        .address = symbol->address};
}

static void reach(Marker *marker, VmAddress address) {
    const Object *objects = marker->memory->objects;
    uint64_t slot = slot_of(marker->memory, address);
    if (slot >= marker->memory->count)
        return;
    if (objects[slot].state == OBJECT_CONTINUED)
        slot = objects[slot].link;
    if (objects[slot].state != OBJECT_LIVE || objects[slot].kind != OBJECT_HEAP)
        return;
    if (!marker->seen[slot])
        VECTOR_PUSH(marker->arena, &marker->pending, slot);
    marker->seen[slot] = true;
}

static uint64_t mark_from(Marker *marker, uint32_t slot) {
    uint64_t mark = 0;
    VECTOR_PUSH(marker->arena, &marker->pending, slot);
    while (marker->pending.count) {
        const Object *object =
            &marker->memory->objects[marker->pending.items[--marker->pending.count]];
        mark = hash_of((Text){(const char *)object->bytes, object->size}, mark);
        for (uint64_t offset = 0; offset + sizeof(VmAddress) <= object->size; offset++)
            reach(marker, word_load(object->bytes + offset));
    }
    return mark | 1;
}

static void mark_variables(Marker *marker, const SymbolVector *variables, bool local,
                           uint64_t *marks) {
    for (uint32_t i = 0; i < variables->count; i++) {
        const VmSymbol *variable = &variables->items[i];
        const uint32_t slot = slot_of(marker->memory, variable->address);
        const Object *object = &marker->memory->objects[slot];
        if (object->state != OBJECT_LIVE || !object->writable || !variable->global->defined)
            continue;
        if (llvm_is_local(variable->global) == local)
            marks[i] = mark_from(marker, slot);
    }
}

const uint64_t *variables_mark(Arena *arena, Vm *vm) {
    const SymbolVector *variables = &vm->program->variables;
    uint64_t *marks = ARENA_ARRAY(arena, uint64_t, variables->count);
    SCOPED(arena_release) Arena scratch = {0};
    Marker marker = {.arena = &scratch,
                     .memory = &vm->memory,
                     .seen = ARENA_ARRAY(&scratch, bool, vm->memory.count)};
    mark_variables(&marker, variables, false, marks);
    mark_variables(&marker, variables, true, marks);
    return marks;
}

static bool differs_from_initializer(Vm *vm, VmAddress address) {
    MemoryObject object;
    return memory_find(vm, address, &object) && memory_global_changed(vm, &object);
}

HandleVector variables_changed(Arena *arena, Vm *vm, const uint64_t *marks) {
    const SymbolVector *variables = &vm->program->variables;
    SCOPED(arena_release) Arena scratch = {0};
    const uint64_t *now = variables_mark(&scratch, vm);
    HandleVector changed = {0};
    for (uint32_t i = 0; i < variables->count; i++) {
        if (now[i] == marks[i])
            continue;
        if (marks[i] || differs_from_initializer(vm, variables->items[i].address))
            VECTOR_PUSH(arena, &changed, i);
    }
    return changed;
}
