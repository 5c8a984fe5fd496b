/* result.c: what a case's run left behind. Objects are numbered as they are reached, and a pointer
 * counts as its object's number and its offset, so equal graphs have equal digests. */
#include "engine/run/cases/result.h"

#include "engine/listing/names.h"
#include "engine/run/cases/values.h"
#include "engine/vm/machine/variables.h"

/* How much of the memory behind a returned pointer is spelt out. */
enum { RETURNED_BYTES_SHOWN = 1024 };

typedef struct {
    Arena *arena;
    Vm *vm;
    VECTOR(MemoryObject) reached;
    HandleMap numbers;
    Digest digest;
    bool follows_tagged; /* never for a CaseResult, whose digests inputs files hold */
    bool met_tagged;
} Digester;

static void add_text(Digester *digester, Text text) {
    digester->digest = digest_combine(digester->digest, digest_of(text));
}

static void add_numbers(Digester *digester, uint64_t first, uint64_t second) {
    const uint64_t both[] = {first, second};
    add_text(digester, (Text){(const char *)both, sizeof both});
}

static Text bytes_of(const MemoryObject *object, uint64_t start, uint64_t end) {
    return text_slice((Text){(const char *)object->bytes, object->bytes ? object->size : 0}, start,
                      end);
}

static void add_pointer(Digester *digester, VmAddress address);

static void add_tagged(Digester *digester, const TaggedPointer *pointer) {
    digester->met_tagged = true;
    add_numbers(digester, (uint64_t)pointer->shift, pointer->tag);
    add_pointer(digester, pointer->address);
}

/* Bytes that hold no plain pointer. */
static void add_stretch(Digester *digester, const MemoryObject *object, uint64_t start,
                        uint64_t end, bool follow) {
    const bool is_searched = follow && digester->follows_tagged && object->bytes;
    uint64_t word;
    for (uint64_t at = start + -start % sizeof word; is_searched && at + sizeof word <= end;
         at += sizeof word) {
        TaggedPointer pointer;
        memcpy(&word, object->bytes + at, sizeof word);
        if (!memory_find_tagged(digester->vm, word, &pointer))
            continue;
        add_text(digester, bytes_of(object, start, at));
        add_tagged(digester, &pointer);
        start = at + sizeof word;
    }
    add_text(digester, bytes_of(object, start, end));
}

static void add_contents(Digester *digester, const MemoryObject *object, uint64_t start,
                         bool follow) {
    uint64_t offset = start;
    VmAddress pointer;
    while (object->bytes && memory_next_pointer(digester->vm, object, &offset, &pointer)) {
        add_stretch(digester, object, start, offset, follow);
        if (follow)
            add_pointer(digester, pointer);
        offset += sizeof pointer;
        start = offset;
    }
    add_stretch(digester, object, start, object->size, follow);
}

static void add_pointer(Digester *digester, VmAddress address) {
    MemoryObject object;
    if (!memory_find(digester->vm, address, &object) || !object.live) {
        TaggedPointer pointer;
        if (digester->follows_tagged && memory_find_tagged(digester->vm, address, &pointer))
            add_tagged(digester, &pointer);
        else
            add_text(digester, TEXT("dead"));
        return;
    }
    const uint64_t offset = address - object.start;
    /* Compilers rename, merge and copy their own constants, so only the bytes of those count. */
    if (object.read_only && object.bytes && object.global && llvm_is_local(object.global)) {
        add_contents(digester, &object, offset, false);
        return;
    }
    if (object.symbol.length) {
        add_text(digester, name_key(digester->arena, object.symbol));
        add_numbers(digester, 0, offset);
        if (object.read_only || !object.global || !object.global->defined || !object.bytes)
            return;
    }
    uint32_t number = handle_map_get(&digester->numbers, object.start);
    if (number == TABLE_NONE) {
        number = digester->reached.count;
        handle_map_set(digester->arena, &digester->numbers, object.start, number);
        VECTOR_PUSH(digester->arena, &digester->reached, object);
    }
    add_numbers(digester, number, offset);
}

static bool note_pointer(void *context, VmAddress address, const MemoryObject *object,
                         CaseValue *value) {
    (void)object;
    *value = (CaseValue){.kind = CASE_NULL};
    add_pointer(context, address);
    return true;
}

/* Spells the memory behind a pointer, with zeros for the addresses in it. */
static bool spell_pointer(void *context, VmAddress address, const MemoryObject *object,
                          CaseValue *value) {
    Digester *digester = context;
    const uint64_t start = address - object->start;
    note_pointer(context, address, object, value);
    if (object->symbol.length &&
        (!object->bytes || !object->global || !llvm_is_local(object->global))) {
        *value = (CaseValue){.kind = CASE_GLOBAL,
                             .text = arena_copy_text(digester->arena, object->symbol),
                             .offset = (int64_t)start};
        return true;
    }
    const Text shown =
        arena_copy_text(digester->arena, bytes_of(object, start, start + RETURNED_BYTES_SHOWN));
    CaseBuffer *buffer = ARENA_NEW(digester->arena, CaseBuffer);
    VmAddress inner;
    for (uint64_t offset = start;
         shown.length && memory_next_pointer(digester->vm, object, &offset, &inner) &&
         offset - start < shown.length;
         offset += sizeof inner)
        memset((char *)shown.bytes + (offset - start), 0,
               text_slice(shown, offset - start, offset - start + sizeof inner).length);
    *value = (CaseValue){.kind = CASE_BUFFER, .buffer = buffer};
    value_make_buffer(digester->arena, shown, buffer);
    return true;
}

static void add_arguments(Digester *digester, const CaseArguments *arguments) {
    const VmFunction *entry = arguments->bound->entry;
    const ValueDecoder decoder = {.arena = digester->arena,
                                  .vm = digester->vm,
                                  .module = entry->module,
                                  .describe = note_pointer,
                                  .context = digester};
    const uint64_t *words = arguments->words;
    for (uint32_t i = 0; i < arguments->bound->subject->arguments.count; i++) {
        const LlvmParameter *parameter = &entry->body->parameters[i];
        const uint32_t count = vm_value_words(entry->module, parameter->type);
        CaseValue ignored;
        if (count)
            value_decode(&decoder, parameter->type, (LlvmSpan){0}, (const uint8_t *)words,
                         &ignored);
        words += count;
    }
}

/* Its numbers and shape; the digester has seen where its pointers lead. */
static void add_value(Digester *digester, const CaseValue *value) {
    if (value->kind == CASE_NUMBER)
        add_text(digester, value->text);
    else if (value->kind == CASE_NULL)
        add_numbers(digester, CASE_NULL, (uint64_t)value->offset);
    for (uint32_t i = 0; i < value->item_count; i++)
        add_value(digester, &value->items[i]);
}

/* Each object's pointers may add further ones. */
static void add_reached(Digester *digester) {
    for (uint32_t i = 0; i < digester->reached.count; i++) {
        const MemoryObject object = digester->reached.items[i];
        add_contents(digester, &object, 0, true);
    }
}

void result_describe(Arena *arena, const CaseArguments *arguments, bool returned,
                     CaseResult *result) {
    const VmFunction *entry = arguments->bound->entry;
    Digester digester = {.arena = arena, .vm = arguments->vm};
    const ValueDecoder decoder = {.arena = arena,
                                  .vm = arguments->vm,
                                  .module = entry->module,
                                  .describe = spell_pointer,
                                  .context = &digester};
    if (returned)
        add_arguments(&digester, arguments);
    const LlvmSpan attributes = returned ? entry->body->leading : (LlvmSpan){0};
    if (result->type != LLVM_VOID)
        value_decode(&decoder, result->type, attributes, (const uint8_t *)result->words,
                     &result->returned);
    add_reached(&digester);
    result->memory = digester.digest;
    add_value(&digester, &result->returned);
    result->all = digester.digest;
}

/* A result's own digests stop at a tagged pointer. So if it has one, all of it counts once more. */
static void add_tagged_result(Digester *outer, const CaseArguments *arguments,
                              const CaseResult *result) {
    Digester digester = {.arena = outer->arena, .vm = outer->vm, .follows_tagged = true};
    const uint32_t count = vm_value_words(arguments->bound->entry->module, result->type);
    const MemoryObject value = {.bytes = (uint8_t *)result->words,
                                .size = count * sizeof *result->words};
    add_arguments(&digester, arguments);
    add_contents(&digester, &value, 0, true);
    add_reached(&digester);
    if (digester.met_tagged)
        outer->digest = digest_combine(outer->digest, digester.digest);
}

Digest effects_digest(Arena *arena, const CaseArguments *arguments, const CaseResult *returned,
                      const CaseEffects *effects) {
    const VmProgram *program = arguments->bound->program->program;
    Digester digester = {.arena = arena, .vm = arguments->vm, .follows_tagged = true};
    if (returned)
        add_tagged_result(&digester, arguments, returned);
    add_text(&digester, effects->errors);
    for (uint32_t i = 0; i < effects->files.count; i++) {
        add_text(&digester, effects->files.items[i].name);
        add_text(&digester, effects->files.items[i].content);
    }
    for (uint32_t i = 0; i < effects->changed.count; i++)
        add_pointer(&digester, vm_variable(program, effects->changed.items[i]).address);
    add_reached(&digester);
    return digester.digest;
}
