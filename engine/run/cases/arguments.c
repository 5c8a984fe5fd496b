/* arguments.c: a case's buffers, globals and arguments, built in a machine. */
#include "engine/run/cases/arguments.h"

#include "engine/run/cases/symbols.h"
#include "engine/run/cases/values.h"

enum { BUFFER_ALIGNMENT = 64 }; /* enough for any vector */

static VmAddress allocate(CaseArguments *arguments, const CaseBuffer *buffer) {
    return memory_allocate(arguments->vm, OBJECT_HEAP, buffer->size, BUFFER_ALIGNMENT);
}

static void fill(CaseArguments *arguments, const CaseBuffer *buffer, VmAddress address) {
    if (!buffer->size)
        return;
    uint8_t *bytes = memory_writable(arguments->vm, address, buffer->size);
    if (!bytes) /* a limit has stopped the run */
        return;
    case_buffer_fill(buffer, bytes);
    for (uint32_t i = 0; i < buffer->pointer_count; i++) {
        const VmAddress target = case_arguments_address(arguments, &buffer->pointers[i].target);
        memcpy(bytes + buffer->pointers[i].offset, &target, sizeof target);
    }
}

VmAddress case_arguments_address(void *context, const CaseValue *pointer) {
    CaseArguments *arguments = context;
    const BoundCase *bound = arguments->bound;
    VmAddress start = 0;
    if (pointer->kind == CASE_OBJECT) {
        start = arguments->objects[pointer->object];
    } else if (pointer->kind == CASE_GLOBAL) {
        start = symbols_find_global(bound->program, bound->entry, pointer->text).address;
    } else if (pointer->kind == CASE_BUFFER) {
        start = allocate(arguments, pointer->buffer);
        if (start)
            fill(arguments, pointer->buffer, start);
    }
    return start + (uint64_t)pointer->offset;
}

static void set_global(CaseArguments *arguments, const CaseBuffer *content) {
    const BoundCase *bound = arguments->bound;
    const GlobalMatch match = symbols_find_global(bound->program, bound->entry, content->name);
    MemoryObject object;
    if (!memory_find(arguments->vm, match.address, &object))
        return;
    if (!object.bytes || object.read_only || object.size < content->size)
        return;
    memset(object.bytes, 0, content->size);
    fill(arguments, content, match.address);
}

void case_arguments_build(Arena *arena, const BoundCase *bound, Vm *vm, CaseArguments *arguments) {
    const Case *subject = bound->subject;
    const LlvmModule *module = bound->entry->module;
    const LlvmParameter *parameters = bound->entry->body->parameters;
    size_t word_count = 0;
    for (uint32_t i = 0; i < subject->arguments.count; i++)
        word_count += vm_value_words(module, parameters[i].type);
    *arguments = (CaseArguments){.bound = bound,
                                 .vm = vm,
                                 .objects = ARENA_ARRAY(arena, VmAddress, subject->objects.count),
                                 .words = ARENA_ARRAY(arena, uint64_t, word_count)};
    /* Objects may point at each other, so all have an address before any is filled. */
    for (uint32_t i = 0; i < subject->objects.count; i++)
        arguments->objects[i] = allocate(arguments, &subject->objects.items[i]);
    for (uint32_t i = 0; i < subject->objects.count; i++)
        fill(arguments, &subject->objects.items[i], arguments->objects[i]);
    for (uint32_t i = 0; i < subject->globals.count; i++)
        set_global(arguments, &subject->globals.items[i]);
    const ValueEncoder encoder = {
        .module = module, .address_of = case_arguments_address, .context = arguments};
    uint64_t *next = arguments->words;
    for (uint32_t i = 0; i < subject->arguments.count; i++) {
        const uint32_t words = vm_value_words(module, parameters[i].type);
        if (words)
            value_encode(&encoder, parameters[i].type, &subject->arguments.items[i],
                         (uint8_t *)next);
        next += words;
    }
}
