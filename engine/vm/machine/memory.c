/* memory.c: checked access to a guest's objects, what to say when it fails, and inspection. */
#include <inttypes.h>
#include <stdio.h>

#include "engine/listing/names.h"
#include "engine/vm/machine/machine.h"

#define NULL_PAGE 65536

/* The first slot of the object whose range holds address; NULL if there never was one. */
static const Object *object_near(const Vm *vm, VmAddress address, VmAddress *start) {
    uint64_t slot = slot_of(&vm->memory, address);
    if (slot >= vm->memory.count)
        return NULL;
    if (vm->memory.objects[slot].state == OBJECT_CONTINUED)
        slot = vm->memory.objects[slot].link;
    const Object *object = &vm->memory.objects[slot];
    if (object->state == OBJECT_UNUSED)
        return NULL;
    *start = object_address(&vm->memory, slot, object);
    return object;
}

static const char *describe_object(Vm *vm, const Object *object) {
    static const char *const kinds[] = {
        [OBJECT_HEAP] = "heap", [OBJECT_STACK] = "stack", [OBJECT_LIBRARY] = "library"};
    if (object->kind != OBJECT_GLOBAL)
        return arena_format(&vm->arena, "a %s object of %u bytes", kinds[object->kind],
                            object->size)
            .bytes;
    const Text name = name_display(&vm->arena, vm->program->variables.items[object->link].name);
    return arena_format(&vm->arena, "the global '%.*s' of %u bytes", TEXT_FORMAT(name),
                        object->size)
        .bytes;
}

/* Whether a pointer at this offset from object more likely points to an earlier, dead object of
 * the same slot than that it strayed from this one. */
static bool is_stale(const Object *object, int64_t offset) {
    if (!object->reused)
        return false;
    const uint32_t position = (object->start + (uint32_t)offset) & ((1u << SLOT_BITS) - 1);
    if (position < OBJECT_WINDOW || position >= 2 * OBJECT_WINDOW)
        return false; /* no object starts there */
    return offset <= -OBJECT_GAP || offset > (int64_t)object->size + OBJECT_WINDOW / 2;
}

static bool is_near_null(VmAddress address) { return address < NULL_PAGE || -address < NULL_PAGE; }

static bool lies_within(const Object *object, int64_t offset, uint64_t size) {
    return offset >= 0 && size <= object->size && (uint64_t)offset <= object->size - size;
}

static bool fault_access(Vm *vm, VmAddress address, uint64_t size, bool writes) {
    char access[64];
    snprintf(access, sizeof access, "%s of %" PRIu64 " byte%s", writes ? "write" : "read", size,
             plural_ending(size));
    VmAddress start;
    const Object *object = object_near(vm, address, &start);
    if (!object && is_near_null(address))
        return vm_stop(vm, OUTCOME_TRAPPED, "null pointer dereference: %s at offset %" PRId64,
                       access, (int64_t)address);
    /* -fsanitize=function looks for a signature just before a function. */
    if (!writes && machine_callee(vm, align_up(address, FUNCTION_SPACING)))
        return vm_stop(vm, OUTCOME_UNSUPPORTED, "a read of a function's machine code");
    if (!object)
        return vm_stop(vm, OUTCOME_TRAPPED,
                       "out of bounds: %s through a wild pointer, in no object", access);
    const int64_t offset = (int64_t)(address - start);
    const bool stack = object->kind == OBJECT_STACK;
    const char *death = stack ? "use after return" : "use after free";
    if (is_stale(object, offset))
        return vm_stop(vm, OUTCOME_TRAPPED, "%s, or far out of bounds: %s in no live object", death,
                       access);
    const char *fault = "out of bounds";
    if (object->state == OBJECT_DEAD)
        fault = death;
    else if (lies_within(object, offset, size))
        fault = "write to read-only memory";
    return vm_stop(vm, OUTCOME_TRAPPED, "%s: %s at offset %" PRId64 " of %s", fault, access, offset,
                   describe_object(vm, object));
}

bool fault_free(Vm *vm, VmAddress address) {
    VmAddress start;
    const Object *object = NULL;
    if (memory_touch(vm, address))
        object = object_near(vm, address, &start);
    if (!object)
        return vm_stop(vm, OUTCOME_TRAPPED, "invalid free: the pointer is in no object");
    const int64_t offset = (int64_t)(address - start);
    if (object->kind == OBJECT_HEAP && (is_stale(object, offset) || object->state == OBJECT_DEAD))
        return vm_stop(vm, OUTCOME_TRAPPED, "double free of a heap object");
    return vm_stop(vm, OUTCOME_TRAPPED, "invalid free: offset %" PRId64 " of %s", offset,
                   describe_object(vm, object));
}

static uint8_t *access_checked(Vm *vm, VmAddress address, uint64_t size, bool writes) {
    uint8_t *bytes;
    if (size == 0)
        return (uint8_t *)vm->scratch;
    if (size <= OBJECT_SIZE_LIMIT && object_access(&vm->memory, address, size, writes, &bytes))
        return bytes;
    /* It may be the first access to a global. */
    if (!memory_touch(vm, address))
        return NULL;
    if (size <= OBJECT_SIZE_LIMIT && object_access(&vm->memory, address, size, writes, &bytes))
        return bytes;
    fault_access(vm, address, size, writes);
    return NULL;
}

static void tell_of_read(Vm *vm, VmAddress address, uint64_t size) {
    const VmObserver *observer = vm->options.observer;
    if (observer && observer->other_read && vm->entry != ENTRY_NONE)
        observer->other_read(observer->context, vm, address, size);
}

const uint8_t *memory_readable(Vm *vm, VmAddress address, uint64_t size) {
    tell_of_read(vm, address, size);
    return access_checked(vm, address, size, false);
}

uint8_t *memory_writable(Vm *vm, VmAddress address, uint64_t size) {
    return access_checked(vm, address, size, true);
}

bool memory_read(Vm *vm, VmAddress address, void *bytes, uint64_t size) {
    const uint8_t *source = memory_readable(vm, address, size);
    if (!source)
        return false;
    if (size)
        memmove(bytes, source, size);
    return true;
}

bool memory_write(Vm *vm, VmAddress address, const void *bytes, uint64_t size) {
    uint8_t *target = memory_writable(vm, address, size);
    if (!target)
        return false;
    if (size)
        memmove(target, bytes, size);
    return true;
}

uint64_t memory_load(Vm *vm, VmAddress address, unsigned size) {
    uint64_t value = 0;
    memory_read(vm, address, &value, size);
    return value;
}

bool memory_store(Vm *vm, VmAddress address, unsigned size, uint64_t value) {
    return memory_write(vm, address, &value, size);
}

/* As memory_touch, but a global that cannot be initialized does not stop the run. */
static void touch_quietly(Vm *vm, VmAddress address) {
    const bool before = vm->inspecting;
    vm->inspecting = true;
    memory_touch(vm, address);
    vm->inspecting = before;
}

static Text rest_of_object(Vm *vm, VmAddress address) {
    uint8_t *bytes;
    if (!object_access(&vm->memory, address, 1, false, &bytes)) {
        touch_quietly(vm, address);
        if (!object_access(&vm->memory, address, 1, false, &bytes))
            return (Text){"", 0};
    }
    const Object *object = &vm->memory.objects[slot_of(&vm->memory, address)];
    return (Text){(const char *)bytes, object->bytes + object->readable - bytes};
}

Text memory_rest(Vm *vm, VmAddress address) {
    const Text rest = rest_of_object(vm, address);
    tell_of_read(vm, address, rest.length);
    return rest;
}

bool memory_string(Vm *vm, VmAddress address, uint64_t most, Text *string) {
    *string = text_slice(rest_of_object(vm, address), 0, most);
    const char *end = memchr(string->bytes, 0, string->length);
    tell_of_read(vm, address, end ? (size_t)(end - string->bytes) : string->length);
    if (end) {
        string->length = end - string->bytes;
        return true;
    }
    if (string->length == most)
        return true;
    /* The object ends before the string does, so reading the next byte traps. */
    return memory_readable(vm, address + string->length, 1) != NULL;
}

VmAddress memory_copy_string(Vm *vm, Text text) {
    const VmAddress address = memory_allocate(vm, OBJECT_LIBRARY, text.length + 1, 1);
    if (!address || !memory_write(vm, address, text.bytes, text.length))
        return 0;
    return address;
}

static void name_object(MemoryObject *found, const VmSymbol *symbol) {
    found->symbol = symbol->name;
    found->unit = symbol->unit;
    found->global = symbol->global;
}

static void name_library_object(const Vm *vm, MemoryObject *found) {
    for (uint32_t i = 0; i < vm->extras.count; i++)
        if (vm->extras.items[i].address == found->start)
            name_object(found, &vm->extras.items[i]);
}

bool memory_find(Vm *vm, VmAddress address, MemoryObject *found) {
    const VmSymbol *callee = machine_callee(vm, address);
    if (callee) {
        *found = (MemoryObject){
            .kind = OBJECT_FUNCTION, .start = address, .live = true, .read_only = true};
        name_object(found, callee);
        return true;
    }
    VmAddress start;
    touch_quietly(vm, address);
    const Object *object = object_near(vm, address, &start);
    if (!object)
        return false;
    if (object->state != OBJECT_UNTOUCHED && address - start > object->size) {
        /* It has strayed, or points to an earlier object of the slot. */
        *found = (MemoryObject){.kind = object->kind == OBJECT_STACK ? OBJECT_STACK : OBJECT_HEAP,
                                .start = address};
        return true;
    }
    *found = (MemoryObject){.kind = object->kind,
                            .start = start,
                            .size = object->size,
                            .live = object->state != OBJECT_DEAD};
    if (object->state == OBJECT_LIVE) {
        found->bytes = object->bytes;
        found->read_only = object->writable < object->size;
    }
    if (object->kind == OBJECT_GLOBAL)
        name_object(found, &vm->program->variables.items[object->link]);
    else if (object->kind == OBJECT_LIBRARY)
        name_library_object(vm, found);
    return true;
}

static bool is_plausible(const Vm *vm, VmAddress address) {
    return address >= vm->program->layout.functions &&
           address >> SLOT_BITS < vm->memory.first_slot + vm->memory.count;
}

bool memory_next_pointer(Vm *vm, const MemoryObject *object, uint64_t *offset, VmAddress *pointer) {
    if (!object->bytes)
        return false;
    MemoryObject target;
    for (; *offset + sizeof *pointer <= object->size; ++*offset) {
        *pointer = word_load(object->bytes + *offset);
        if (is_plausible(vm, *pointer) && memory_find(vm, *pointer, &target))
            return true;
    }
    return false;
}

/* Objects start at multiples of 16, which leaves so many bits to drop or to use for a tag. */
enum { FREE_LOW_BITS = 4 };

static bool find_tagged_object(Vm *vm, VmAddress *address, MemoryObject *object) {
    if (memory_find(vm, *address, object) && object->live)
        return true;
    /* A low tag may lead beyond a small object. */
    *address = *address >> FREE_LOW_BITS << FREE_LOW_BITS;
    return memory_find(vm, *address, object) && object->live && object->start == *address;
}

bool memory_find_tagged(Vm *vm, uint64_t word, TaggedPointer *found) {
    if (word < vm->program->layout.functions >> FREE_LOW_BITS)
        return false;
    for (int shift = -FREE_LOW_BITS; shift <= 64 - ADDRESS_BITS; shift++) {
        VmAddress address = shift < 0 ? word << -shift : word >> shift;
        address &= (UINT64_C(1) << ADDRESS_BITS) - 1;
        if (!is_plausible(vm, address) || !find_tagged_object(vm, &address, &found->object))
            continue;
        found->address = address;
        found->shift = shift;
        found->tag = word ^ (shift < 0 ? address >> -shift : address << shift);
        return true;
    }
    return false;
}

bool memory_global_changed(Vm *vm, const MemoryObject *object) {
    if (object->kind != OBJECT_GLOBAL || !object->bytes)
        return false;
    if (object->read_only || !object->global->defined)
        return false;
    const uint32_t number = vm->memory.objects[slot_of(&vm->memory, object->start)].link;
    SCOPED(object_bytes_release) uint8_t *initial = object_bytes_create(object->size);
    if (!memory_write_initializer(vm, &vm->program->variables.items[number], initial, object->size))
        return false;
    return memcmp(initial, object->bytes, object->size) != 0;
}
