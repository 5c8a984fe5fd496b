/* expectation.c: a miss is a piece whose value tells what the run gave instead. If another layout
 * gives another value there, or meets the expectation, the piece depends on addresses. */
#include "engine/run/cases/expectation.h"

#include "engine/llvm/operations.h"
#include "engine/run/cases/moved.h"
#include "engine/run/cases/values.h"

/* How much of a value or an output a message quotes. */
enum { QUOTED_BYTES = 60 };

typedef struct {
    Arena *arena;
    CaseArguments *arguments;
    uint64_t scalar; /* counts those of the returned value */
    PieceList misses;
} ReturnCheck;

/* `word` counts within the buffer that the scalar points to. */
static void miss_scalar(ReturnCheck *check, uint64_t word, uint64_t value) {
    VECTOR_PUSH(check->arena, &check->misses, (ResultPiece){check->scalar << 32 | word, value});
}

/* Memory that starts with the buffer's bytes matches; where it holds a pointer, anything does. */
static void check_buffer(ReturnCheck *check, VmAddress address, const CaseBuffer *expected) {
    Vm *vm = check->arguments->vm;
    MemoryObject object;
    if (!memory_find(vm, address, &object) || memory_rest(vm, address).length < expected->size) {
        miss_scalar(check, 0, 1);
        return;
    }
    if (!expected->size)
        return;
    uint8_t *bytes = ARENA_ARRAY(check->arena, uint8_t, expected->size + sizeof address);
    case_buffer_fill(expected, bytes);
    const uint64_t start = address - object.start;
    VmAddress inner;
    for (uint64_t offset = start;
         memory_next_pointer(vm, &object, &offset, &inner) && offset - start < expected->size;
         offset += sizeof inner)
        memcpy(bytes + (offset - start), &inner, sizeof inner);

    for (uint64_t at = 0; at < expected->size; at += sizeof(uint64_t)) {
        const size_t size = LESSER(expected->size - at, sizeof(uint64_t));
        uint64_t wanted = 0, actual = 0;
        memcpy(&wanted, bytes + at, size);
        memcpy(&actual, object.bytes + start + at, size);
        if (wanted != actual)
            miss_scalar(check, 1 + at / sizeof(uint64_t), wanted ^ actual);
    }
}

static bool scalar_matches(ReturnCheck *check, LlvmTypeId id, Text bytes,
                           const CaseValue *expected) {
    const LlvmModule *module = check->arguments->bound->entry->module;
    FloatBits actual = 0;
    FloatBits *wanted = ARENA_ARRAY(check->arena, FloatBits, bytes.length / sizeof actual + 1);
    value_encode(&(ValueEncoder){.module = module,
                                 .address_of = case_arguments_address,
                                 .context = check->arguments},
                 id, expected, (uint8_t *)wanted);
    FloatFormat format;
    if (!llvm_float_format(&module->types[id], &format))
        return memcmp(bytes.bytes, wanted, bytes.length) == 0;
    memcpy(&actual, bytes.bytes, LESSER(bytes.length, sizeof actual));
    const bool both_nan = float_compare(FLOAT_UNORDERED, format, actual, actual) &&
                          float_compare(FLOAT_UNORDERED, format, *wanted, *wanted);
    return both_nan || float_compare(FLOAT_EQUAL, format, actual, *wanted);
}

static void check_value(ReturnCheck *check, LlvmTypeId id, const uint8_t *bytes,
                        const CaseValue *expected) {
    const LlvmModule *module = check->arguments->bound->entry->module;
    const LlvmType *type = &module->types[id];
    if (expected->kind == CASE_LIST) {
        for (uint32_t i = 0; i < expected->item_count; i++) {
            const ValuePart part = value_part(module, type, i);
            check_value(check, part.type, bytes + part.offset, &expected->items[i]);
        }
        return;
    }
    check->scalar++;
    const Text actual = {(const char *)bytes, (type->bits + 7) / 8};
    VmAddress address = 0;
    memcpy(&address, bytes, LESSER(actual.length, sizeof address));
    if (expected->kind == CASE_BUFFER) {
        check_buffer(check, address, expected->buffer);
        return;
    }
    if (scalar_matches(check, id, actual, expected))
        return;
    /* A pointer to the wrong object is wrong wherever that object lies. */
    const bool is_pointer = memory_find(check->arguments->vm, address, &(MemoryObject){0});
    miss_scalar(check, 0, is_pointer ? 1 : hash_of(actual, 0) | 1);
}

static PieceList check_returned(Arena *arena, const FinishedRun *run, const CaseValue *expected) {
    const CaseResult *result = run->result;
    const LlvmModule *module = run->arguments->bound->entry->module;
    ReturnCheck check = {.arena = arena, .arguments = run->arguments};
    SCOPED(buffer_release) Buffer reason = {0};
    if (result->type != LLVM_VOID && value_check(module, result->type, expected, &reason))
        check_value(&check, result->type, (const uint8_t *)result->words, expected);
    else
        miss_scalar(&check, 0, 1);
    return check.misses;
}

static PieceList check_text(Arena *arena, PieceCut cut, Text expected, Text actual) {
    if (text_equal(expected, actual))
        return (PieceList){0};
    SCOPED(arena_release) Arena scratch = {0};
    const PieceList wanted = pieces_cut(&scratch, cut, expected);
    const PieceList given = pieces_cut(&scratch, cut, actual);
    return pieces_unlike(arena, &given, &wanted);
}

Misses expectation_check(Arena *arena, const FinishedRun *run) {
    const CaseExpectation *expect = &run->arguments->bound->subject->expect;
    const RunSummary *summary = run->summary;
    Misses misses = {0};
    if (expect->has_outcome && expect->outcome != summary->outcome) {
        VECTOR_PUSH(arena, &misses.pieces[MISS_OUTCOME], (ResultPiece){.value = 1});
        return misses;
    }
    if (expect->returned)
        misses.pieces[MISS_RETURN] = check_returned(arena, run, expect->returned);
    if (expect->has_output)
        misses.pieces[MISS_OUTPUT] =
            check_text(arena, PIECES_TOKENS, expect->output, summary->output);
    const DigestHex memory = digest_hex(run->result->memory);
    if (expect->memory.length)
        misses.pieces[MISS_MEMORY] =
            check_text(arena, PIECES_WHOLE, expect->memory, text_of(memory.digits));
    return misses;
}

/* ---- Words for a miss */

static void begin_miss(Buffer *out, const char *key) {
    buffer_format(out, "%s%s: expected ", out->length ? "; " : "", key);
}

static void quote(Buffer *out, Text text) {
    buffer_add_printable(out, text_slice(text, 0, QUOTED_BYTES));
    buffer_add_string(out, text.length > QUOTED_BYTES ? "..." : "");
}

static void miss_returned(const CaseValue *expected, const RunSummary *summary, Buffer *out) {
    SCOPED(buffer_release) Buffer spelt = {0};
    case_value_write(expected, &spelt);
    begin_miss(out, "return");
    quote(out, buffer_text(&spelt));
    if (!summary->returned.length)
        buffer_format(out, ", but the outcome is %s", outcome_names[summary->outcome]);
    else
        buffer_add_string(out, ", got ");
    quote(out, summary->returned);
}

static Text from_line(Text text, uint32_t line) {
    Text passed;
    while (line > 0 && text_split(&text, '\n', &passed))
        line--;
    return text;
}

/* Quotes both from that line, or from nearer to where they differ. */
static void miss_output(Text expected, Text actual, uint32_t line, Buffer *out) {
    expected = from_line(expected, line);
    actual = from_line(actual, line);
    size_t start = 0;
    const size_t shared = LESSER(expected.length, actual.length);
    for (size_t i = 0; i < shared && expected.bytes[i] == actual.bytes[i]; i++)
        if (i - start > QUOTED_BYTES * 2 / 3)
            start = i + 1;
    begin_miss(out, "stdout");
    buffer_add_byte(out, '"');
    quote(out, text_from(expected, start));
    buffer_add_string(out, "\", got \"");
    quote(out, text_from(actual, start));
    buffer_format(out, "\" on line %u", line + 1);
}

static Text describe_misses(Arena *arena, const CaseExpectation *expect, const RunSummary *summary,
                            const Misses *misses) {
    SCOPED(buffer_release) Buffer out = {0};
    if (misses->pieces[MISS_OUTCOME].count) {
        begin_miss(&out, "outcome");
        buffer_format(&out, "%s, got %s", outcome_names[expect->outcome],
                      outcome_names[summary->outcome]);
    }
    if (misses->pieces[MISS_RETURN].count)
        miss_returned(expect->returned, summary, &out);
    const PieceList *output = &misses->pieces[MISS_OUTPUT];
    if (output->count)
        miss_output(expect->output, summary->output, piece_line(output->items[0].key), &out);
    if (misses->pieces[MISS_MEMORY].count)
        buffer_format(&out, "%smemory: what the arguments and the result reach is not as recorded",
                      out.length ? "; " : "");
    return buffer_finish(&out, arena);
}

/* ---- Other layouts */

typedef struct {
    Arena *arena;
    Misses misses;
    CaseExpectation met;
} Repeat;

static void check_repeat(void *context, const FinishedRun *run) {
    Repeat *repeat = context;
    repeat->misses = expectation_check(repeat->arena, run);
}

static uint64_t count_misses(const Misses *misses) {
    uint64_t count = 0;
    for (MissKind kind = 0; kind < MISS_KIND_COUNT; kind++)
        count += misses->pieces[kind].count;
    return count;
}

static void keep_repeated(PieceList *misses, const PieceList *again) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < misses->count; i++) {
        const ResultPiece *same = pieces_find(again, misses->items[i].key);
        if (same && same->value == misses->items[i].value)
            misses->items[kept++] = misses->items[i];
    }
    misses->count = kept;
}

static void repeat_check(const BoundCase *bound, Outcome outcome, LayoutTrial *trial,
                         Misses *misses) {
    SCOPED(arena_release) Arena scratch = {0};
    const BoundCase moved = case_moved(&scratch, bound, trial->layout);
    Repeat repeat = {.arena = &scratch};
    RunSummary summary;
    case_run_once(&scratch, &moved, &(CaseWatch){.context = &repeat, .finished = check_repeat},
                  &summary);
    trial->steps += summary.costs.steps;
    /* A run that ends otherwise says nothing about the value, the output or the memory. */
    if (summary.outcome != outcome && !misses->pieces[MISS_OUTCOME].count)
        return;
    const uint64_t count = count_misses(misses);
    for (MissKind kind = 0; kind < MISS_KIND_COUNT; kind++)
        keep_repeated(&misses->pieces[kind], &repeat.misses.pieces[kind]);
    if (count_misses(misses) < count)
        trial->varies = true;
}

Text expectation_confirm(Arena *arena, const BoundCase *bound, const RunSummary *summary,
                         Misses *misses) {
    LayoutTrial trial = {.steps = summary->costs.steps};
    while (count_misses(misses) && layout_trial_next(&trial))
        repeat_check(bound, summary->outcome, &trial, misses);
    return describe_misses(arena, &bound->subject->expect, summary, misses);
}

static void note_met(void *context, const FinishedRun *run) {
    Repeat *repeat = context;
    repeat->met = (CaseExpectation){.has_outcome = true,
                                    .has_output = run->summary->output.length > 0,
                                    .outcome = run->summary->outcome,
                                    .output = run->summary->output};
    if (run->result->type != LLVM_VOID) {
        CaseValue *returned = ARENA_NEW(repeat->arena, CaseValue);
        *returned = run->result->returned;
        repeat->met.returned = returned;
    }
    if (!digest_equal(run->result->memory, (Digest){0}))
        repeat->met.memory =
            arena_format(repeat->arena, "%s", digest_hex(run->result->memory).digits);
}

static CaseExpectation run_and_note(Arena *arena, const BoundCase *bound, uint32_t layout,
                                    RunSummary *summary) {
    const BoundCase moved = case_moved(arena, bound, layout);
    Repeat repeat = {.arena = arena};
    case_run_once(arena, &moved, &(CaseWatch){.context = &repeat, .finished = note_met}, summary);
    return repeat.met;
}

CaseExpectation expectation_make(Arena *arena, const BoundCase *bound, RunSummary *summary) {
    CaseExpectation met = run_and_note(arena, bound, 0, summary);
    LayoutTrial trial = {.steps = summary->costs.steps};
    while (summary->outcome == OUTCOME_RETURNED && layout_trial_next(&trial)) {
        SCOPED(arena_release) Arena scratch = {0};
        RunSummary again;
        const CaseExpectation other = run_and_note(&scratch, bound, trial.layout, &again);
        trial.steps += again.costs.steps;
        if (again.outcome != summary->outcome)
            return (CaseExpectation){0};
        if (!text_equal(again.returned, summary->returned))
            met.returned = NULL;
        if (!text_equal(again.output, summary->output))
            met.has_output = false;
        if (!text_equal(other.memory, met.memory))
            met.memory = (Text){0};
    }
    return met;
}
