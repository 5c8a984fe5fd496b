/* run.c: runs and their profiles, spelt and packed. */
#include "engine/model/run_packing.h"

#include <inttypes.h>

const char *const outcome_names[OUTCOME_COUNT] = {"returned",    "exited", "trapped", "limit",
                                                  "unsupported", "passed", "failed",  "skipped"};

Estimate run_profile_estimate(const RunProfile *profile) {
    Estimate sum = {0};
    for (uint32_t i = 0; i < profile->function_count; i++)
        estimate_add(&sum, &profile->functions[i].estimate);
    return sum;
}

static bool have_same_counts(const FunctionProfile *one, const FunctionProfile *other) {
    if (!text_equal(one->function.symbol, other->function.symbol) ||
        !text_equal(one->function.module, other->function.module) ||
        !text_equal(one->function.stage, other->function.stage))
        return false;
    if (one->steps != other->steps || one->calls != other->calls ||
        one->edge_count != other->edge_count)
        return false;
    return memcmp(one->edge_counts, other->edge_counts, one->edge_count * sizeof(uint64_t)) == 0;
}

bool run_profiles_have_same_counts(const RunProfile *one, const RunProfile *other) {
    if (one->function_count != other->function_count)
        return false;
    for (uint32_t i = 0; i < one->function_count; i++)
        if (!have_same_counts(&one->functions[i], &other->functions[i]))
            return false;
    return true;
}

void run_costs_widen(RunCosts *least, RunCosts *greatest, const RunCosts *costs) {
#define WIDEN(member)                                                                              \
    least->member = LESSER(least->member, costs->member);                                          \
    greatest->member = GREATER(greatest->member, costs->member)
    WIDEN(steps);
    WIDEN(allocations);
    WIDEN(bytes_allocated);
    WIDEN(peak_heap);
    WIDEN(library_bytes);
    for (size_t i = 0; i < ESTIMATE_FIGURE_COUNT; i++) {
        WIDEN(estimate.figures[i]);
    }
}

bool run_costs_have(const RunCosts *costs, size_t offset) {
#define RETURN_IF_IT_IS(name, member, absence)                                                     \
    if (offset == offsetof(RunCosts, member))                                                      \
        return !(costs->absent & (absence));
    RUN_COUNTS(RETURN_IF_IT_IS)
    if (offset == offsetof(RunCosts, timed_cycles))
        return costs->timed_cycles > 0;
    const bool is_detail = offset != offsetof(RunCosts, estimate.cycles) &&
                           offset != offsetof(RunCosts, estimate.unknown_calls);
    return costs->estimate.cycles && !(is_detail && costs->absent & ABSENT_DETAILS);
}

void run_value_spell(ValueKind kind, uint64_t bits, const Text *texts, Buffer *out) {
    double real;
    switch (kind) {
    case VALUE_INTEGER: buffer_add_signed(out, (int64_t)bits); break;
    case VALUE_FLOAT:
        memcpy(&real, &bits, sizeof real);
        buffer_format(out, "%.17g", real);
        break;
    case VALUE_POINTER: buffer_format(out, "0x%" PRIx64, bits); break;
    case VALUE_TEXT: buffer_add_text(out, texts[bits]); break;
    case VALUE_NONE: break;
    }
}

void function_name_pack(FunctionName name, Buffer *out) {
    pack_text(out, name.module);
    pack_text(out, name.stage);
    pack_text(out, name.symbol);
}

FunctionName function_name_unpack(Unpacker *unpacker) {
    FunctionName name;
    name.module = unpack_text(unpacker);
    name.stage = unpack_text(unpacker);
    name.symbol = unpack_text(unpacker);
    return name;
}

static void run_place_pack(const RunPlace *place, Buffer *out) {
    function_name_pack(place->function, out);
    pack_handle(out, place->statement);
    pack_text(out, place->source_file);
    pack_unsigned(out, place->source_line);
}

static RunPlace run_place_unpack(Unpacker *unpacker) {
    RunPlace place;
    place.function = function_name_unpack(unpacker);
    place.statement = unpack_handle(unpacker, NO_STATEMENT);
    place.source_file = unpack_text(unpacker);
    place.source_line = (uint32_t)unpack_unsigned(unpacker);
    return place;
}

uint64_t unpack_below(Unpacker *unpacker, uint64_t limit) {
    const uint64_t number = unpack_unsigned(unpacker);
    unpacker->failed |= number >= limit;
    return number < limit ? number : 0;
}

bool unpack_end(const Unpacker *unpacker, const char *what, Error *error) {
    if (unpacker->failed || unpacker->rest.length)
        return error_set(error, "a stored %s is damaged", what);
    return true;
}

static void costs_pack(const RunCosts *costs, Buffer *out) {
    pack_unsigned(out, costs->steps);
    pack_unsigned(out, costs->allocations);
    pack_unsigned(out, costs->bytes_allocated);
    pack_unsigned(out, costs->peak_heap);
    pack_unsigned(out, costs->library_bytes);
}

static RunCosts costs_unpack(Unpacker *unpacker) {
    RunCosts costs = {0};
    costs.steps = unpack_unsigned(unpacker);
    costs.allocations = unpack_unsigned(unpacker);
    costs.bytes_allocated = unpack_unsigned(unpacker);
    costs.peak_heap = unpack_unsigned(unpacker);
    costs.library_bytes = unpack_unsigned(unpacker);
    return costs;
}

void run_summary_pack(const RunSummary *run, Buffer *out) {
    pack_text(out, run->module);
    pack_text(out, run->stage);
    pack_text(out, run->case_name);
    function_name_pack(run->entry, out);
    pack_digest(out, run->input);
    pack_unsigned(out, run->outcome);
    pack_text(out, run->returned);
    pack_text(out, run->output);
    pack_digest(out, run->result);
    pack_digest(out, run->state);
    pack_text(out, run->message);
    costs_pack(&run->costs, out);
    pack_text(out, run->missed_expectation);
    pack_text(out, run->stale);
    pack_unsigned(out, run->fitted_entry);
    pack_unsigned(out, run->stack_depth);
    for (uint32_t i = 0; i < run->stack_depth; i++)
        run_place_pack(&run->stack[i], out);
    pack_digest(out, run->effects);
    pack_unsigned(out, run->stop_expected);
    pack_text(out, run->carried);
    estimate_pack(&run->costs.estimate, out);
    if (run->costs.absent) {
        pack_unsigned(out, run->costs.absent);
        pack_unsigned(out, run->costs.method);
        pack_unsigned(out, run->costs.timed_cycles);
        pack_unsigned(out, run->costs.processor);
    }
    if (!run_is_test(run))
        return;
    pack_unsigned(out, run->repeats.count);
    pack_unsigned(out, run->repeats.failures);
    costs_pack(&run->repeats.least, out);
    costs_pack(&run->repeats.greatest, out);
    estimate_pack(&run->repeats.least.estimate, out);
    estimate_pack(&run->repeats.greatest.estimate, out);
    pack_unsigned(out, run->repeats.needs_others);
    pack_text(out, run->program);
    pack_text(out, run->arguments);
    pack_text(out, run->refusal);
}

bool run_summary_unpack(Arena *arena, Text blob, RunSummary *run, Error *error) {
    Unpacker unpacker = {.rest = blob};
    *run = (RunSummary){0};
    run->module = unpack_text(&unpacker);
    run->stage = unpack_text(&unpacker);
    run->case_name = unpack_text(&unpacker);
    run->entry = function_name_unpack(&unpacker);
    run->input = unpack_digest(&unpacker);
    run->outcome = (Outcome)unpack_below(&unpacker, OUTCOME_COUNT);
    run->returned = unpack_text(&unpacker);
    run->output = unpack_text(&unpacker);
    run->result = unpack_digest(&unpacker);
    run->state = unpack_digest(&unpacker);
    run->message = unpack_text(&unpacker);
    run->costs = costs_unpack(&unpacker);
    run->missed_expectation = unpack_text(&unpacker);
    run->stale = unpack_text(&unpacker);
    run->fitted_entry = unpack_below(&unpacker, 2);
    run->stack_depth = unpack_count(&unpacker);
    RunPlace *stack = ARENA_ARRAY(arena, RunPlace, run->stack_depth);
    for (uint32_t i = 0; i < run->stack_depth; i++)
        stack[i] = run_place_unpack(&unpacker);
    run->stack = stack;
    if (unpacker.rest.length) {
        run->effects = unpack_digest(&unpacker);
        run->stop_expected = unpack_below(&unpacker, 2);
        run->carried = unpack_text(&unpacker);
        run->costs.estimate = estimate_unpack(&unpacker);
    }
    if (run_is_test(run)) {
        run->repeats.count = (uint32_t)unpack_unsigned(&unpacker);
        run->repeats.failures = (uint32_t)unpack_unsigned(&unpacker);
        run->repeats.least = costs_unpack(&unpacker);
        run->repeats.greatest = costs_unpack(&unpacker);
        run->repeats.least.estimate = estimate_unpack(&unpacker);
        run->repeats.greatest.estimate = estimate_unpack(&unpacker);
        run->repeats.needs_others = unpack_below(&unpacker, 2);
        run->program = unpack_text(&unpacker);
        run->arguments = unpack_text(&unpacker);
        run->refusal = unpack_text(&unpacker);
    } else if (unpacker.rest.length) {
        run->costs.absent = (unsigned)unpack_below(&unpacker, 2 * (uint64_t)ABSENT_DETAILS);
        run->costs.method = unpack_unsigned(&unpacker);
        run->costs.timed_cycles = unpack_unsigned(&unpacker);
        run->costs.processor = unpack_unsigned(&unpacker);
    }
    return unpack_end(&unpacker, "run", error);
}

static void pack_counts(const uint64_t *counts, uint32_t count, Buffer *out) {
    pack_unsigned(out, count);
    for (uint32_t i = 0; i < count; i++)
        pack_unsigned(out, counts[i]);
}

static uint64_t *unpack_counts(Arena *arena, Unpacker *unpacker, uint32_t *count) {
    *count = unpack_count(unpacker);
    uint64_t *counts = ARENA_ARRAY(arena, uint64_t, *count);
    for (uint32_t i = 0; i < *count; i++)
        counts[i] = unpack_unsigned(unpacker);
    return counts;
}

enum { HAS_ALLOCATIONS = 16 }; /* in an observation's first number, above its kind */

static void pack_observation(const Observation *seen, Buffer *out) {
    pack_unsigned(out, (seen->allocations ? HAS_ALLOCATIONS : 0) | (uint64_t)seen->kind << 1 |
                           seen->constant);
    if (seen->allocations) {
        pack_unsigned(out, seen->allocations);
        pack_unsigned(out, seen->bytes_allocated);
    }
    if (seen->kind == VALUE_NONE)
        return;
    pack_handle(out, seen->types);
    /* Differences are short, and all three are 0 for a constant. */
    pack_signed(out, (int64_t)seen->first);
    pack_signed(out, (int64_t)(seen->last - seen->first));
    pack_signed(out, (int64_t)(seen->least - seen->first));
    pack_signed(out, (int64_t)(seen->greatest - seen->last));
}

static Observation unpack_observation(Unpacker *unpacker, uint32_t text_count) {
    const uint64_t head = unpack_below(unpacker, 2 * (uint64_t)HAS_ALLOCATIONS);
    Observation seen = {
        .kind = head % HAS_ALLOCATIONS >> 1, .constant = head & 1, .types = UINT32_MAX};
    unpacker->failed |= seen.kind > VALUE_TEXT;
    if (head & HAS_ALLOCATIONS) {
        seen.allocations = unpack_unsigned(unpacker);
        seen.bytes_allocated = unpack_unsigned(unpacker);
    }
    if (seen.kind == VALUE_NONE)
        return seen;
    seen.types = unpack_handle(unpacker, text_count);
    seen.first = (uint64_t)unpack_signed(unpacker);
    seen.last = seen.first + (uint64_t)unpack_signed(unpacker);
    seen.least = seen.first + (uint64_t)unpack_signed(unpacker);
    seen.greatest = seen.last + (uint64_t)unpack_signed(unpacker);
    if (seen.kind == VALUE_TEXT) {
        const uint64_t indices[] = {seen.first, seen.last, seen.least, seen.greatest};
        for (size_t i = 0; i < COUNT_OF(indices); i++)
            unpacker->failed |= indices[i] >= text_count;
    }
    return seen;
}

static void pack_function(const FunctionProfile *function, Buffer *out) {
    function_name_pack(function->function, out);
    pack_unsigned(out, function->calls);
    pack_unsigned(out, function->steps);
    pack_unsigned(out, function->allocations);
    pack_unsigned(out, function->bytes_allocated);
    pack_unsigned(out, function->library_bytes);
    pack_counts(function->block_counts, function->block_count, out);
    pack_counts(function->edge_counts, function->edge_count, out);
    pack_unsigned(out, function->statement_count);
    for (uint32_t i = 0; i < function->statement_count; i++)
        pack_observation(&function->observations[i], out);
}

static void unpack_function(Arena *arena, Unpacker *unpacker, uint32_t text_count,
                            FunctionProfile *function) {
    function->function = function_name_unpack(unpacker);
    function->calls = unpack_unsigned(unpacker);
    function->steps = unpack_unsigned(unpacker);
    function->allocations = unpack_unsigned(unpacker);
    function->bytes_allocated = unpack_unsigned(unpacker);
    function->library_bytes = unpack_unsigned(unpacker);
    function->block_counts = unpack_counts(arena, unpacker, &function->block_count);
    function->edge_counts = unpack_counts(arena, unpacker, &function->edge_count);
    function->statement_count = unpack_count(unpacker);
    function->observations = ARENA_ARRAY(arena, Observation, function->statement_count);
    for (uint32_t i = 0; i < function->statement_count; i++)
        function->observations[i] = unpack_observation(unpacker, text_count);
}

/* Only blocks that ran have any. */
static void pack_cycles(const FunctionProfile *function, Buffer *out) {
    estimate_pack(&function->estimate, out);
    for (uint32_t i = 0; i < function->block_count; i++)
        if (function->block_counts[i])
            pack_unsigned(out, function->block_cycles ? function->block_cycles[i] : 0);
    statement_costs_pack(&function->costs, out);
}

static void unpack_cycles(Arena *arena, Unpacker *unpacker, FunctionProfile *function) {
    function->estimate = estimate_unpack(unpacker);
    function->block_cycles = ARENA_ARRAY(arena, uint64_t, function->block_count);
    for (uint32_t i = 0; i < function->block_count; i++)
        if (function->block_counts[i])
            function->block_cycles[i] = unpack_unsigned(unpacker);
    function->costs = statement_costs_unpack(arena, unpacker);
}

void run_profile_pack(const RunProfile *profile, Buffer *out) {
    pack_unsigned(out, profile->text_count);
    pack_unsigned(out, profile->function_count);
    pack_unsigned(out, profile->call_count);
    for (uint32_t i = 0; i < profile->text_count; i++)
        pack_text(out, profile->texts[i]);
    for (uint32_t i = 0; i < profile->function_count; i++)
        pack_function(&profile->functions[i], out);
    for (uint32_t i = 0; i < profile->call_count; i++) {
        pack_handle(out, profile->calls[i].parent);
        pack_unsigned(out, profile->calls[i].function);
        pack_unsigned(out, profile->calls[i].steps);
    }
    const bool has_cycles = run_profile_estimate(profile).cycles > 0;
    for (uint32_t i = 0; has_cycles && i < profile->function_count; i++)
        pack_cycles(&profile->functions[i], out);
}

bool run_profile_unpack(Arena *arena, Text blob, RunProfile *profile, Error *error) {
    Unpacker unpacker = {.rest = blob};
    profile->text_count = unpack_count(&unpacker);
    profile->function_count = unpack_count(&unpacker);
    profile->call_count = unpack_count(&unpacker);
    profile->texts = ARENA_ARRAY(arena, Text, profile->text_count);
    profile->functions = ARENA_ARRAY(arena, FunctionProfile, profile->function_count);
    profile->calls = ARENA_ARRAY(arena, CallNode, profile->call_count);
    for (uint32_t i = 0; i < profile->text_count; i++)
        profile->texts[i] = unpack_text(&unpacker);
    for (uint32_t i = 0; i < profile->function_count; i++)
        unpack_function(arena, &unpacker, profile->text_count, &profile->functions[i]);
    for (uint32_t i = 0; i < profile->call_count; i++) {
        profile->calls[i].parent = unpack_handle(&unpacker, i);
        profile->calls[i].function = (uint32_t)unpack_below(&unpacker, profile->function_count);
        profile->calls[i].steps = unpack_unsigned(&unpacker);
    }
    const bool has_cycles = unpacker.rest.length > 0;
    for (uint32_t i = 0; has_cycles && i < profile->function_count; i++)
        unpack_cycles(arena, &unpacker, &profile->functions[i]);
    return unpack_end(&unpacker, "profile", error);
}
