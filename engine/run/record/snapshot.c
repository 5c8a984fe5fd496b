/* snapshot.c: a call that is just starting, as a case. */
#include "engine/run/record/snapshot.h"

#include "engine/run/cases/layouts.h"
#include "engine/run/cases/symbols.h"
#include "engine/run/cases/values.h"
#include "engine/semantics/floating.h"

/* Recorded in place of a pointer to a dead or nameless object. It is not null, and traps if used.
 */
enum { UNUSABLE_ADDRESS = 1 };

typedef struct {
    MemoryObject object;
    bool by_name; /* a global that the case will find by its name, rather than copy */
    bool inlined; /* it is written as the argument itself, and not among the objects */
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

/* Adds the object to those that are yet to be visited, if it is new. */
static Reached *reach(Snapshotter *snapshotter, const MemoryObject *object, bool by_name) {
    Arena *arena = snapshotter->arena;
    const uint64_t key = object->start * 2 + by_name;
    const uint32_t known = handle_map_get(&snapshotter->numbers, key);
    if (known != TABLE_NONE)
        return &snapshotter->reached.items[known];
    Reached reached = {.object = *object, .by_name = by_name};
    if (by_name)
        reached.name = arena_copy_text(arena, object->symbol);
    else
        reached.name = arena_format(arena, "o%u", ++snapshotter->copy_count);
    const uint32_t number = snapshotter->reached.count;
    handle_map_set(arena, &snapshotter->numbers, key, number);
    VECTOR_PUSH(arena, &snapshotter->reached, reached);
    return &snapshotter->reached.items[number];
}

static bool is_found_by_name(const Snapshotter *snapshotter, const MemoryObject *object) {
    const SnapshotRequest *request = snapshotter->request;
    return object->symbol.length &&
           symbols_find_global(request->program, request->entry, object->symbol).address ==
               object->start;
}

static bool is_local_constant(const MemoryObject *object) {
    if (!object->read_only || !object->bytes)
        return false;
    return object->global && llvm_is_local(object->global);
}

static CaseValue describe_pointer(Snapshotter *snapshotter, VmAddress address,
                                  const MemoryObject *object) {
    /* The names of a module's own constants do not outlast a compilation. */
    const bool by_name = !is_local_constant(object) && is_found_by_name(snapshotter, object);
    if (!by_name && !object->bytes)
        return (CaseValue){.kind = CASE_NULL, .offset = UNUSABLE_ADDRESS};
    Reached *reached = reach(snapshotter, object, by_name);
    reached->references++;
    return (CaseValue){.kind = by_name ? CASE_GLOBAL : CASE_OBJECT,
                       .text = reached->name,
                       .object = (uint32_t)(reached - snapshotter->reached.items),
                       .offset = (int64_t)(address - object->start)};
}

static bool describe(void *context, VmAddress address, const MemoryObject *object,
                     CaseValue *value) {
    *value = describe_pointer(context, address, object);
    return true;
}

static void reach_global_at(Snapshotter *snapshotter, VmAddress address) {
    MemoryObject object;
    if (memory_find(snapshotter->vm, address, &object) && object.kind == OBJECT_GLOBAL)
        reach(snapshotter, &object, true);
}

static void reach_constant(Snapshotter *snapshotter, const VmFunction *function,
                           const LlvmConstant *constant) {
    const LlvmModule *module = function->module;
    if (constant->kind == LLVM_CONSTANT_GLOBAL) {
        const VmProgram *program = snapshotter->request->program->program;
        const Text name = module->globals[constant->global].name;
        reach_global_at(snapshotter, vm_find_address(program, function->unit, name));
        return;
    }
    for (uint32_t i = 0; i < constant->element_count; i++)
        reach_constant(snapshotter, function, &module->constants[constant->elements[i]]);
}

static void reach_globals_named_in(Snapshotter *snapshotter, const VmFunction *function) {
    const LlvmFunction *body = function->body;
    for (uint32_t i = 0; i < body->instruction_count; i++) {
        const LlvmOperand *operands = llvm_operands(body, &body->instructions[i]);
        for (uint32_t j = 0; j < body->instructions[i].operand_count; j++) {
            const LlvmConstant *constant = llvm_constant(function->module, operands[j].value);
            if (constant)
                reach_constant(snapshotter, function, constant);
        }
    }
}

static void copy_object(Snapshotter *snapshotter, uint32_t number) {
    Arena *arena = snapshotter->arena;
    const MemoryObject object = snapshotter->reached.items[number].object;
    SCOPED(buffer_release) Buffer plain = {0};
    buffer_add(&plain, object.bytes, object.size);
    /* Addresses mean nothing in another run, so pointers are listed apart, and their bytes zeroed.
     */
    VECTOR(CasePointer) pointers = {0};
    CasePointer pointer = {0};
    VmAddress address;
    while (memory_next_pointer(snapshotter->vm, &object, &pointer.offset, &address)) {
        MemoryObject target = {0};
        memory_find(snapshotter->vm, address, &target);
        memset(plain.bytes + pointer.offset, 0, sizeof address);
        pointer.target = describe_pointer(snapshotter, address, &target);
        VECTOR_PUSH(arena, &pointers, pointer);
        pointer.offset += sizeof address;
    }
    CaseBuffer *buffer = ARENA_NEW(arena, CaseBuffer);
    SCOPED(arena_release) Arena scratch = {0};
    Interner *patterns = snapshotter->request->patterns;
    value_make_buffer(&scratch, buffer_text(&plain), buffer);
    const uint32_t known = interner_add_copy(arena, patterns, buffer->pattern);
    buffer->pattern = patterns->texts.items[known];
    buffer->name = snapshotter->reached.items[number].name;
    buffer->pointers = pointers.items;
    buffer->pointer_count = pointers.count;
    snapshotter->reached.items[number].buffer = buffer;
    snapshotter->bytes += buffer->pattern.length + pointers.count * sizeof address;
}

static void visit(Snapshotter *snapshotter, uint32_t number) {
    const Reached reached = snapshotter->reached.items[number];
    const MemoryObject *object = &reached.object;
    if (!reached.by_name) {
        copy_object(snapshotter, number);
        return;
    }
    if (!object->bytes || !object->global || !object->global->defined)
        return;
    const bool changed = !object->read_only && memory_global_changed(snapshotter->vm, object);
    if (changed && is_found_by_name(snapshotter, object)) {
        copy_object(snapshotter, number);
        return;
    }
    /* This global needs no copy, but one that it points to may. */
    VmAddress address;
    for (uint64_t offset = 0; memory_next_pointer(snapshotter->vm, object, &offset, &address);
         offset += sizeof address)
        reach_global_at(snapshotter, address);
}

/* Has the buffer written as numbers of that type, unless that would lose a NaN's payload. */
static void spell_as(Arena *arena, Reached *reached, CaseElement element) {
    CaseBuffer *buffer = reached->buffer;
    if (!element.size || buffer->pointer_count || buffer->size % element.size ||
        buffer->pattern.length > LARGEST_PLAIN_BUFFER)
        return;
    const FloatFormat format = element.size == sizeof(double) ? FLOAT_DOUBLE : FLOAT_SINGLE;
    size_t length = 0;
    for (; length < buffer->pattern.length; length += element.size) {
        FloatBits bits = 0;
        memcpy(&bits, reached->object.bytes + length, element.size);
        if (element.sort == 'f' && float_compare(FLOAT_UNORDERED, format, bits, bits))
            return;
    }
    buffer->element = element;
    buffer->pattern = arena_copy_text(arena, (Text){(const char *)reached->object.bytes, length});
}

/* Puts each copy into the case: in an argument, among the objects, or among the globals. */
static void place_copies(Snapshotter *snapshotter, Case *subject) {
    const SnapshotRequest *request = snapshotter->request;
    const LlvmParameter *parameters = request->entry->body->parameters;
    for (uint32_t i = 0; i < subject->arguments.count; i++) {
        CaseValue *argument = &subject->arguments.items[i];
        if (argument->kind != CASE_OBJECT || parameters[i].type == LLVM_I64)
            continue;
        Reached *reached = &snapshotter->reached.items[argument->object];
        spell_as(snapshotter->arena, reached,
                 layouts_pointee(snapshotter->arena, request->program, request->entry, i));
        /* If only this argument points to the object, and to its start, it needs no name. */
        reached->inlined = reached->references == 1 && !argument->offset &&
                           reached->buffer->pattern.length <= LARGEST_PLAIN_BUFFER;
        if (reached->inlined)
            *argument = (CaseValue){.kind = CASE_BUFFER, .buffer = reached->buffer};
    }
    for (uint32_t i = 0; i < snapshotter->reached.count; i++) {
        const Reached *reached = &snapshotter->reached.items[i];
        CaseBufferList *list = reached->by_name ? &subject->globals : &subject->objects;
        if (reached->buffer && !reached->inlined)
            VECTOR_PUSH(snapshotter->arena, list, *reached->buffer);
    }
}

void snapshot_call(Arena *arena, Vm *vm, const SnapshotRequest *request, Case *subject) {
    const VmFunction *entry = request->entry;
    Snapshotter snapshotter = {.arena = arena, .vm = vm, .request = request};
    const ValueDecoder decoder = {.arena = arena,
                                  .vm = vm,
                                  .module = entry->module,
                                  .describe = describe,
                                  .context = &snapshotter};
    for (uint32_t i = 0; i < entry->body->parameter_count; i++) {
        const LlvmParameter *parameter = &entry->body->parameters[i];
        const uint64_t *words = vm_value(vm, llvm_value(LLVM_ARGUMENT, i));
        CaseValue value = {.kind = CASE_LIST}; /* of nothing, for an empty struct */
        if (words)
            value_decode(&decoder, parameter->type, parameter->attributes, (const uint8_t *)words,
                         &value);
        VECTOR_PUSH(arena, &subject->arguments, value);
    }
    for (uint32_t i = 0; i < request->functions->count; i++)
        reach_globals_named_in(
            &snapshotter, vm_function(request->program->program, request->functions->items[i]));
    /* `reached` is a worklist: a visit adds what the object points to. */
    for (uint32_t i = 0; i < snapshotter.reached.count; i++) {
        visit(&snapshotter, i);
        if (snapshotter.bytes > request->most_bytes) {
            subject->mistake = TEXT("it reaches more memory than --max-bytes allows");
            return;
        }
    }
    place_copies(&snapshotter, subject);
}
