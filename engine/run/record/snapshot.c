/* snapshot.c: a call that is just starting, as a case. */
#include "engine/run/record/snapshot.h"

#include "engine/run/cases/layouts.h"
#include "engine/run/cases/symbols.h"
#include "engine/run/cases/values.h"
#include "engine/semantics/floating.h"

/* Stands for a pointer to what is dead or has no name: not null, and good for nothing. */
enum { UNUSABLE_ADDRESS = 1 };

typedef struct {
    MemoryObject object;
    bool by_name; /* a global that the case will find by its name, rather than copy */
    bool inlined;
    uint32_t references;
    CaseBuffer *buffer; /* NULL for a global that is as it was at the start */
    Text name;
} Reached;

typedef struct {
    Arena *arena;
    Vm *vm;
    const SnapshotRequest *request;
    VECTOR(Reached) reached;
    HandleMap numbers; /* from twice an object's address, plus 1 if it is by name */
    uint32_t copy_count;
    uint64_t bytes;
} Snapshotter;

static Reached *reach(Snapshotter *snapshotter, const MemoryObject *object, bool by_name) {
    Arena *arena = snapshotter->arena;
    const uint64_t key = object->start * 2 + by_name;
    uint32_t number = handle_map_get(&snapshotter->numbers, key);
    if (number == TABLE_NONE) {
        number = snapshotter->reached.count;
        const Text name = by_name ? arena_copy_text(arena, object->symbol)
                                  : arena_format(arena, "o%u", ++snapshotter->copy_count);
        if (!name.bytes || !handle_map_set(arena, &snapshotter->numbers, key, number) ||
            !VECTOR_PUSH(arena, &snapshotter->reached, (Reached){*object, by_name, .name = name}))
            return NULL;
    }
    return &snapshotter->reached.items[number];
}

static bool is_found_by_name(const Snapshotter *snapshotter, const MemoryObject *object) {
    const SnapshotRequest *request = snapshotter->request;
    return object->symbol.length &&
           symbols_find_global(request->program, request->entry, object->symbol).address ==
               object->start;
}

static bool describe(void *context, VmAddress address, const MemoryObject *object,
                     CaseValue *value) {
    Snapshotter *snapshotter = context;
    /* The names of a module's own constants do not outlast a compilation. */
    const bool own_constant =
        object->read_only && object->bytes && object->global && llvm_is_local(object->global);
    const bool by_name = !own_constant && is_found_by_name(snapshotter, object);
    if (!by_name && !object->bytes) {
        *value = (CaseValue){CASE_NULL, .offset = UNUSABLE_ADDRESS};
        return true;
    }
    Reached *reached = reach(snapshotter, object, by_name);
    if (!reached)
        return false;
    reached->references++;
    *value = (CaseValue){by_name ? CASE_GLOBAL : CASE_OBJECT, reached->name,
                         (uint32_t)(reached - snapshotter->reached.items),
                         (int64_t)(address - object->start)};
    return true;
}

static bool reach_global_at(Snapshotter *snapshotter, VmAddress address) {
    MemoryObject object;
    return !memory_find(snapshotter->vm, address, &object) || object.kind != OBJECT_GLOBAL ||
           reach(snapshotter, &object, true);
}

static bool reach_constant(Snapshotter *snapshotter, const VmFunction *function,
                           const LlvmConstant *constant) {
    const LlvmModule *module = function->module;
    if (constant->kind == LLVM_CONSTANT_GLOBAL)
        return reach_global_at(
            snapshotter, vm_find_address(snapshotter->request->program->program, function->unit,
                                         module->globals[constant->global].name));
    for (uint32_t i = 0; i < constant->element_count; i++)
        if (!reach_constant(snapshotter, function, &module->constants[constant->elements[i]]))
            return false;
    return true;
}

static bool reach_named_in(Snapshotter *snapshotter, const VmFunction *function) {
    const LlvmFunction *body = function->body;
    for (uint32_t i = 0; i < body->instruction_count; i++) {
        for (uint32_t j = 0; j < body->instructions[i].operand_count; j++) {
            const LlvmConstant *constant = llvm_constant(
                function->module, llvm_operands(body, &body->instructions[i])[j].value);
            if (constant && !reach_constant(snapshotter, function, constant))
                return false;
        }
    }
    return true;
}

static bool copy_object(Snapshotter *snapshotter, uint32_t number) {
    Arena *arena = snapshotter->arena;
    const MemoryObject object = snapshotter->reached.items[number].object;
    VECTOR(CasePointer) pointers = {0};
    SCOPED(buffer_release) Buffer plain = {0};
    buffer_add(&plain, object.bytes, object.size);
    CaseBuffer *buffer = ARENA_NEW(arena, CaseBuffer);
    bool sound = buffer && !plain.failed;
    VmAddress address;
    for (CasePointer pointer = {0};
         sound && memory_next_pointer(snapshotter->vm, &object, &pointer.offset, &address);
         pointer.offset += sizeof address) {
        MemoryObject target = {0};
        memory_find(snapshotter->vm, address, &target);
        memset(plain.bytes + pointer.offset, 0, sizeof address);
        sound = describe(snapshotter, address, &target, &pointer.target) &&
                VECTOR_PUSH(arena, &pointers, pointer);
    }
    if ((sound = sound && value_make_buffer(arena, buffer_text(&plain), buffer))) {
        buffer->name = snapshotter->reached.items[number].name;
        buffer->pointers = pointers.items;
        buffer->pointer_count = pointers.count;
        snapshotter->reached.items[number].buffer = buffer;
        snapshotter->bytes += buffer->pattern.length + pointers.count * sizeof address;
    }
    buffer_release(&plain);
    return sound;
}

static bool visit(Snapshotter *snapshotter, uint32_t number) {
    const Reached reached = snapshotter->reached.items[number];
    const MemoryObject *object = &reached.object;
    if (!reached.by_name)
        return copy_object(snapshotter, number);
    if (!object->bytes || !object->global || !object->global->defined)
        return true;
    if (!object->read_only && memory_global_changed(snapshotter->vm, object) &&
        is_found_by_name(snapshotter, object))
        return copy_object(snapshotter, number);
    VmAddress address;
    for (uint64_t offset = 0; memory_next_pointer(snapshotter->vm, object, &offset, &address);
         offset += sizeof address)
        if (!reach_global_at(snapshotter, address))
            return false;
    return true;
}

/* Only where that keeps every bit: a NaN's payload would be lost. */
static bool spell_as(Arena *arena, Reached *reached, CaseElement element) {
    CaseBuffer *buffer = reached->buffer;
    if (!element.size || buffer->pointer_count || buffer->size % element.size)
        return true;
    const FloatFormat format = element.size == sizeof(double) ? FLOAT_DOUBLE : FLOAT_SINGLE;
    size_t length = 0;
    for (; length < buffer->pattern.length; length += element.size) {
        FloatBits bits = 0;
        memcpy(&bits, reached->object.bytes + length, element.size);
        if (element.sort == 'f' && float_compare(FLOAT_UNORDERED, format, bits, bits))
            return true;
    }
    buffer->element = element;
    buffer->pattern = arena_copy_text(arena, (Text){(const char *)reached->object.bytes, length});
    return buffer->pattern.bytes != NULL;
}

/* A buffer that one argument alone points to the start of reads best in its place. */
static bool arrange(Snapshotter *snapshotter, Case *subject) {
    const LlvmParameter *parameters = snapshotter->request->entry->body->parameters;
    for (uint32_t i = 0; i < subject->arguments.count; i++) {
        CaseValue *argument = &subject->arguments.items[i];
        if (argument->kind != CASE_OBJECT || parameters[i].type == LLVM_I64)
            continue;
        Reached *reached = &snapshotter->reached.items[argument->object];
        if (!spell_as(snapshotter->arena, reached, layouts_pointee(snapshotter->request->entry, i)))
            return false;
        if ((reached->inlined = reached->references == 1 && !argument->offset))
            *argument = (CaseValue){CASE_BUFFER, .buffer = reached->buffer};
    }
    for (uint32_t i = 0; i < snapshotter->reached.count; i++) {
        const Reached *reached = &snapshotter->reached.items[i];
        CaseBufferList *list = reached->by_name ? &subject->globals : &subject->objects;
        if (reached->buffer && !reached->inlined &&
            !VECTOR_PUSH(snapshotter->arena, list, *reached->buffer))
            return false;
    }
    return true;
}

bool snapshot_call(Arena *arena, Vm *vm, const SnapshotRequest *request, Case *subject) {
    const VmFunction *entry = request->entry;
    Snapshotter snapshotter = {arena, vm, request};
    const ValueDecoder decoder = {arena, vm, entry->module, describe, &snapshotter};
    for (uint32_t i = 0; i < entry->body->parameter_count; i++) {
        const LlvmParameter *parameter = &entry->body->parameters[i];
        const uint64_t *words = vm_value(vm, llvm_value(LLVM_ARGUMENT, i));
        CaseValue value = {CASE_LIST}; /* of nothing, for an empty struct */
        if ((words && !value_decode(&decoder, parameter->type, parameter->attributes,
                                    (const uint8_t *)words, &value)) ||
            !VECTOR_PUSH(arena, &subject->arguments, value))
            return false;
    }
    for (uint32_t i = 0; i < request->functions->count; i++)
        if (!reach_named_in(&snapshotter,
                            vm_function(request->program->program, request->functions->items[i])))
            return false;
    for (uint32_t i = 0; i < snapshotter.reached.count; i++) {
        if (!visit(&snapshotter, i))
            return false;
        if (snapshotter.bytes > request->most_bytes) {
            subject->mistake = TEXT("it reaches more memory than --max-bytes allows");
            return true;
        }
    }
    return arrange(&snapshotter, subject);
}
