/* expectation.c: whether a run did what its case expects. */
#include "engine/llvm/operations.h"
#include "engine/run/cases/result.h"
#include "engine/run/cases/values.h"

/* How much of a value or an output a message quotes. */
enum { QUOTED_BYTES = 60 };

/* Memory that starts with the buffer's bytes matches; where it holds a pointer, anything does. */
static bool memory_matches(Arena *arena, Vm *vm, VmAddress address, const CaseBuffer *expected) {
    MemoryObject object;
    if (!memory_find(vm, address, &object) || memory_rest(vm, address).length < expected->size)
        return false;
    if (!expected->size)
        return true;
    uint8_t *bytes = ARENA_ARRAY(arena, uint8_t, expected->size + sizeof address);
    case_buffer_fill(expected, bytes);
    const uint64_t start = address - object.start;
    VmAddress inner;
    for (uint64_t offset = start;
         memory_next_pointer(vm, &object, &offset, &inner) && offset - start < expected->size;
         offset += sizeof inner)
        memcpy(bytes + (offset - start), &inner, sizeof inner);
    return memcmp(bytes, object.bytes + start, expected->size) == 0;
}

static bool value_matches(Arena *arena, CaseArguments *arguments, LlvmTypeId id,
                          const uint8_t *bytes, const CaseValue *expected) {
    const LlvmModule *module = arguments->bound->entry->module;
    const LlvmType *type = &module->types[id];
    if (expected->kind == CASE_LIST) {
        for (uint32_t i = 0; i < expected->item_count; i++) {
            const ValuePart part = value_part(module, type, i);
            if (!value_matches(arena, arguments, part.type, bytes + part.offset,
                               &expected->items[i]))
                return false;
        }
        return true;
    }
    const size_t size = (type->bits + 7) / 8;
    FloatBits actual = 0, *wanted = ARENA_ARRAY(arena, FloatBits, size / sizeof actual + 1);
    memcpy(&actual, bytes, LESSER(size, sizeof actual));
    if (expected->kind == CASE_BUFFER)
        return memory_matches(arena, arguments->vm, (VmAddress)actual, expected->buffer);
    value_encode(&(ValueEncoder){.module = module,
                                 .address_of = case_arguments_address,
                                 .context = arguments},
                 id, expected, (uint8_t *)wanted);
    FloatFormat format;
    if (!llvm_float_format(type, &format))
        return memcmp(bytes, wanted, size) == 0;
    const bool both_nan = float_compare(FLOAT_UNORDERED, format, actual, actual) &&
                          float_compare(FLOAT_UNORDERED, format, *wanted, *wanted);
    return both_nan || float_compare(FLOAT_EQUAL, format, actual, *wanted);
}

static void begin_miss(Buffer *out, const char *key) {
    buffer_format(out, "%s%s: expected ", out->length ? "; " : "", key);
}

static void quote(Buffer *out, Text text) {
    buffer_add_printable(out, text_slice(text, 0, QUOTED_BYTES));
    buffer_add_string(out, text.length > QUOTED_BYTES ? "..." : "");
}

static void check_returned(Arena *arena, CaseArguments *arguments, const CaseResult *result,
                           const RunSummary *summary, Buffer *out) {
    const CaseValue *expected = arguments->bound->subject->expect.returned;
    SCOPED(buffer_release) Buffer spelt = {0};
    if (result->type != LLVM_VOID &&
        value_check(arguments->bound->entry->module, result->type, expected, &spelt) &&
        value_matches(arena, arguments, result->type, (const uint8_t *)result->words, expected))
        return;
    spelt.length = 0;
    case_value_write(expected, &spelt);
    begin_miss(out, "return");
    quote(out, buffer_text(&spelt));
    if (result->type == LLVM_VOID)
        buffer_format(out, ", but the outcome is %s", outcome_names[summary->outcome]);
    else
        buffer_add_string(out, ", got ");
    quote(out, summary->returned);
}

/* Quotes both from the first line that differs. */
static void miss_output(Text expected, Text actual, Buffer *out) {
    size_t start = 0, line = 1;
    const size_t shared = LESSER(expected.length, actual.length);
    for (size_t i = 0; i < shared && expected.bytes[i] == actual.bytes[i]; i++) {
        if (expected.bytes[i] == '\n')
            line++;
        if (expected.bytes[i] == '\n' || i - start > QUOTED_BYTES * 2 / 3)
            start = i + 1;
    }
    begin_miss(out, "stdout");
    buffer_add_byte(out, '"');
    quote(out, text_from(expected, start));
    buffer_add_string(out, "\", got \"");
    quote(out, text_from(actual, start));
    buffer_format(out, "\" on line %zu", line);
}

void result_check(Arena *arena, CaseArguments *arguments, const CaseResult *result,
                  const RunSummary *summary, Buffer *out) {
    const CaseExpectation *expect = &arguments->bound->subject->expect;
    if (expect->has_outcome && expect->outcome != summary->outcome) {
        begin_miss(out, "outcome");
        buffer_format(out, "%s, got %s", outcome_names[expect->outcome],
                      outcome_names[summary->outcome]);
        return;
    }
    if (expect->returned)
        check_returned(arena, arguments, result, summary, out);
    if (expect->has_output && !text_equal(expect->output, summary->output))
        miss_output(expect->output, summary->output, out);
    if (expect->memory.length && !text_is(expect->memory, digest_hex(result->memory).digits))
        buffer_format(out, "%smemory: what the arguments and the result reach is not as recorded",
                      out->length ? "; " : "");
}
