/* fields.c: walks the objects that a run left behind, breadth first and twice: the first walk finds
 * each object's type, and the second lists its fields. */
#include "engine/run/cases/fields/walk.h"

#include "engine/listing/names.h"
#include "engine/run/cases/parameters.h"

static void add_object(FieldWalk *walk, const ReachedObject *reached) {
    const FieldSpan whole = span_of(&reached->object);
    const FieldSpan view = span_within(whole, reached->start, reached->extent);
    const FieldSpan after = span_within(whole, reached->start + reached->extent, UINT64_MAX);
    if (!reached->type) {
        fields_add_bytes(walk, reached->place, whole, (Field){0});
        return;
    }
    if (reached->is_row) {
        fields_add_elements(walk, reached->place, reached->type->element, view);
        fields_add_doubts(walk, reached->place, reached->type->element, view);
        return;
    }
    fields_add_value(walk, reached->place, reached->type, view);
    if (reached->start)
        fields_add_bytes(walk, fields_place_at(walk, reached->place, STEP_BEFORE, 0),
                         span_within(whole, 0, reached->start), (Field){0});
    if (after.size)
        fields_add_bytes(walk, fields_place_at(walk, reached->place, STEP_AFTER, 0), after,
                         (Field){0});
}

static void add_pending(FieldWalk *walk) {
    for (uint32_t i = 0; i < walk->pending.count; i++) {
        ReachedObject *reached = walk->pending.items[i];
        reached->is_pending = false;
        const ReachedObject now = *reached; /* its view may change meanwhile */
        add_object(walk, &now);
    }
    walk->pending.count = 0;
}

static FieldSpan span_of_words(const uint64_t *words, uint64_t count) {
    return (FieldSpan){(const uint8_t *)words, count * sizeof *words, 0};
}

/* One for each parameter of the IR's function. */
static FieldSpan *argument_spans(Arena *arena, const CaseArguments *arguments) {
    const VmFunction *entry = arguments->bound->entry;
    FieldSpan *spans = ARENA_ARRAY(arena, FieldSpan, entry->body->parameter_count);
    const uint64_t *words = arguments->words;
    for (uint32_t i = 0; i < arguments->bound->subject->arguments.count; i++) {
        spans[i] =
            span_of_words(words, vm_value_words(entry->module, entry->body->parameters[i].type));
        words += spans[i].size / sizeof *words;
    }
    return spans;
}

/* A parameter or the result, which is in its pieces or behind its one piece. */
static void add_declared(FieldWalk *walk, FieldPlace place, const TypePair *type,
                         const SourceParameter *parameter, const FieldSpan *pieces) {
    const uint64_t size = type->own->size;
    if (parameter->is_indirect) {
        VmAddress address;
        memcpy(&address, pieces[0].bytes, sizeof address);
        const Text rest = memory_rest(walk->vm, address);
        fields_add_value(
            walk, place, type,
            (FieldSpan){(const uint8_t *)rest.bytes, LESSER(rest.length, size), address});
        return;
    }
    uint8_t *bytes = ARENA_ARRAY(walk->scratch, uint8_t, size + 1);
    for (uint32_t i = 0; i < parameter->count && parameter->offsets[i] < size; i++)
        memcpy(bytes + parameter->offsets[i], pieces[i].bytes,
               LESSER(pieces[i].size, size - parameter->offsets[i]));
    fields_add_value(walk, place, type, (FieldSpan){bytes, size, 0});
}

typedef struct {
    SourceSignature own, other;
    bool is_typed;
} SignaturePair;

static SignaturePair pair_signatures(Arena *arena, const BoundCase *bound, const BoundCase *other) {
    SignaturePair pair = {parameters_read(arena, bound->program, bound->entry),
                          parameters_read(arena, other->program, other->entry), false};
    pair.is_typed = pair.own.is_matched && pair.other.is_matched &&
                    pair.own.parameters.count == pair.other.parameters.count;
    return pair;
}

static void add_call(FieldWalk *walk, const SignaturePair *signatures, const FieldSpan *arguments,
                     FieldSpan returned) {
    for (uint32_t i = 0; i < signatures->own.parameters.count; i++) {
        const SourceParameter *own = &signatures->own.parameters.items[i];
        const SourceParameter *other = &signatures->other.parameters.items[i];
        const Text key = arena_format(walk->scratch, "args[%u]", i);
        const Text name = type_pair_name(own->name, other->name);
        add_declared(walk, fields_root_place(walk, name.length ? name : key, key),
                     type_pair(&walk->pairer, own->type, other->type), own, arguments + own->first);
    }
    SourceParameter result = signatures->own.result;
    const TypePair *type = type_pair(&walk->pairer, result.type, signatures->other.result.type);
    result.count = 1;
    if (type && (result.is_indirect || returned.size))
        add_declared(walk, fields_root_place(walk, TEXT("return"), TEXT("return")), type, &result,
                     result.is_indirect ? arguments : &returned);
}

static void add_untyped_call(FieldWalk *walk, const FieldSpan *arguments, uint32_t count,
                             FieldSpan returned) {
    for (uint32_t i = 0; i <= count; i++) {
        const Text key = i < count ? arena_format(walk->scratch, "args[%u]", i) : TEXT("return");
        const FieldSpan span = i < count ? arguments[i] : returned;
        if (span.size &&
            !fields_add_if_address(walk, fields_root_place(walk, key, key), NULL, span))
            fields_add_bytes(walk, fields_root_place(walk, key, key), span, (Field){0});
    }
}

FieldList fields_of_result(Arena *arena, const CaseArguments *arguments, const CaseResult *result,
                           const BoundCase *other) {
    const BoundCase *bound = arguments->bound;
    SCOPED(arena_release) Arena scratch = {0};
    FieldWalk walk = {arena,
                      &scratch,
                      arguments->vm,
                      {&scratch, bound->program, other->program},
                      .follows_globals = true};
    const SignaturePair signatures = pair_signatures(&scratch, bound, other);
    const FieldSpan *spans = argument_spans(&scratch, arguments);
    const FieldSpan returned =
        span_of_words(result->words, vm_value_words(bound->entry->module, result->type));
    for (int pass = 0; pass < 2; pass++) {
        walk.is_listing = pass;
        if (signatures.is_typed)
            add_call(&walk, &signatures, spans, returned);
        else
            add_untyped_call(&walk, spans, bound->entry->body->parameter_count, returned);
        add_pending(&walk);
    }
    return walk.fields;
}

bool fields_replace_return(const BoundCase *bound, const BoundCase *other) {
    SCOPED(arena_release) Arena scratch = {0};
    TypePairer pairer = {&scratch, bound->program, other->program};
    const SignaturePair signatures = pair_signatures(&scratch, bound, other);
    const TypePair *type =
        type_pair(&pairer, signatures.own.result.type, signatures.other.result.type);
    return signatures.is_typed && type && (type->kind == DATA_STRUCT || type->kind == DATA_CHOICE);
}

bool fields_pair_globals(FieldsGlobal own, FieldsGlobal other) {
    const DataType *left = data_type_of_global(own.program, own.module, own.global);
    const DataType *right = data_type_of_global(other.program, other.module, other.global);
    if (!left || !right)
        return false;
    if (left->element && right->element) {
        if (left->size / left->element->size != right->size / right->element->size)
            return false;
        left = left->element;
        right = right->element;
    }
    return left->kind == DATA_STRUCT && right->kind == DATA_STRUCT &&
           text_equal(left->name, right->name);
}

FieldList fields_of_global(Arena *arena, Vm *vm, VmAddress address, FieldsGlobal own,
                           FieldsGlobal other) {
    SCOPED(arena_release) Arena scratch = {0};
    FieldWalk walk = {arena, &scratch, vm, {&scratch, own.program, other.program}};
    MemoryObject object;
    if (!memory_find(vm, address, &object) || !object.bytes)
        return walk.fields;
    ReachedObject *reached = fields_reach(&walk, &object);
    const Text key = name_key(&scratch, own.global->name);
    fields_view_as_global(&walk, reached, own, other);
    reached->place = fields_root_place(&walk, name_display(&scratch, key), key);
    reached->is_placed = true;
    for (int pass = 0; pass < 2; pass++) {
        walk.is_listing = pass;
        fields_visit_later(&walk, reached);
        add_pending(&walk);
    }
    return walk.fields;
}
