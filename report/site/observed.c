/* observed.c: merging the profiles of several cases. */
#include "report/site/observed.h"

enum { LONGEST_TYPES = 200 };

static double real_of(uint64_t bits) {
    double real;
    memcpy(&real, &bits, sizeof real);
    return real;
}

static bool is_less(ValueKind kind, uint64_t left, uint64_t right) {
    return kind == VALUE_FLOAT     ? real_of(left) < real_of(right)
           : kind == VALUE_INTEGER ? (int64_t)left < (int64_t)right
                                   : left < right;
}

static void merge_types(Arena *arena, ObservedValue *value, Text types) {
    if (value->types.length < LONGEST_TYPES)
        value->types = arena_format(arena, "%.*s%s%.*s", TEXT_FORMAT(value->types),
                                    value->types.length ? "; " : "", TEXT_FORMAT(types));
}

static void merge_value(Arena *arena, ObservedValue *value, const Observation *seen,
                        const Text *texts) {
    if (seen->types != UINT32_MAX)
        merge_types(arena, value, texts[seen->types]);
    if (seen->kind == VALUE_NONE || (value->kind != VALUE_NONE && value->kind != seen->kind))
        return;
    if (value->kind == VALUE_NONE) {
        *value = (ObservedValue){seen->least, seen->greatest, .types = value->types,
                                 .kind = seen->kind, .constant = true};
        if (seen->kind == VALUE_TEXT)
            value->first = arena_copy_text(arena, texts[seen->first]);
    }
    if (seen->kind == VALUE_TEXT) {
        value->last = arena_copy_text(arena, texts[seen->last]);
        value->constant &= seen->constant && text_equal(value->first, value->last);
        return;
    }
    value->constant &= seen->constant && seen->least == value->least;
    if (is_less(seen->kind, seen->least, value->least))
        value->least = seen->least;
    if (is_less(seen->kind, value->greatest, seen->greatest))
        value->greatest = seen->greatest;
}

static Observed *observed_new(Arena *arena, const FunctionProfile *function) {
    Observed *observed = ARENA_NEW(arena, Observed);
    if (observed)
        *observed = (Observed){
            .block_counts = ARENA_ARRAY(arena, uint64_t, function->block_count),
            .edge_counts = ARENA_ARRAY(arena, uint64_t, function->edge_count),
            .values = ARENA_ARRAY(arena, ObservedValue, function->statement_count),
            .block_count = function->block_count,
            .edge_count = function->edge_count,
            .statement_count = function->statement_count,
        };
    return observed;
}

bool observed_add(Arena *arena, Observed **observed, uint32_t run, const FunctionProfile *function,
                  const Text *texts) {
    Observed *sum = *observed = *observed ? *observed : observed_new(arena, function);
    if (arena->failed)
        return false;
    sum->steps += function->steps;
    for (uint32_t i = 0; i < sum->block_count && i < function->block_count; i++)
        sum->block_counts[i] += function->block_counts[i];
    for (uint32_t i = 0; i < sum->edge_count && i < function->edge_count; i++)
        sum->edge_counts[i] += function->edge_counts[i];
    for (uint32_t i = 0; i < sum->statement_count && i < function->statement_count; i++)
        merge_value(arena, &sum->values[i], &function->observations[i], texts);
    return VECTOR_PUSH(arena, &sum->visits, (Visit){run, function->calls, function->steps}) &&
           !arena->failed;
}

static void spell_number(ValueKind kind, uint64_t bits, Buffer *out) {
    if (kind == VALUE_FLOAT)
        buffer_format(out, "%.6g", real_of(bits));
    else
        buffer_add_signed(out, (int64_t)bits);
}

void observed_spell(const ObservedValue *value, Buffer *out) {
    if (value->types.length)
        buffer_format(out, "was %.*s%s", TEXT_FORMAT(value->types),
                      value->kind == VALUE_NONE ? "" : ": ");
    if (value->kind == VALUE_POINTER) {
        /* An address means nothing outside its run. */
        buffer_add_string(out, !value->greatest ? "null"
                               : value->least   ? "non-null"
                                                : "null at times");
    } else if (value->kind == VALUE_TEXT) {
        buffer_add_text(out, value->first);
        if (!value->constant)
            buffer_format(out, " … %.*s", TEXT_FORMAT(value->last));
    } else if (value->kind != VALUE_NONE) {
        spell_number(value->kind, value->least, out);
        if (value->constant)
            return;
        buffer_add_string(out, value->kind == VALUE_FLOAT ? " .. " : "..");
        spell_number(value->kind, value->greatest, out);
    }
}
