/* listed.c: carries the facts of an Ssa's statements over to those of the listing. */
#include "engine/formats/analyses.h"

typedef struct {
    const StatementFacts *facts; /* by the Ssa's statements */
    StatementId *listed;         /* likewise */
    uint32_t count;
} Steps;

/* Follows the cause of a divergence to the first statement that is listed, and is another. */
static void take_divergence(const Steps *steps, StatementId id, StatementFacts *into) {
    const StatementId own = steps->listed[id];
    into->divergence = steps->facts[id].divergence;
    StatementId cause = steps->facts[id].divergence_cause;
    for (uint32_t i = 0; cause != NO_STATEMENT && i < steps->count; i++) {
        if (steps->listed[cause] != NO_STATEMENT && steps->listed[cause] != own)
            break;
        if (into->divergence == DIVERGENCE_OPERAND)
            into->divergence = steps->facts[cause].divergence;
        cause = steps->facts[cause].divergence_cause;
    }
    into->divergence_cause = cause == NO_STATEMENT ? NO_STATEMENT : steps->listed[cause];
}

void annotations_carry_to_listing(Arena *arena, const FormatAnalyses *format, const Uses *uses,
                                  uint32_t statement_count, Annotations *annotations) {
    const Steps steps = {.facts = annotations->statements,
                         .listed = arena_handle_array(arena, uses->statement_count),
                         .count = uses->statement_count};
    for (StatementId id = 0; id < steps.count; id++)
        steps.listed[id] = format->listed(uses->ssa.function, id);
    annotations->statements = ARENA_ARRAY(arena, StatementFacts, statement_count);
    annotations->statement_count = statement_count;
    /* Each listed statement has a step, and its last one stands for it. */
    for (StatementId id = 0; id < steps.count; id++) {
        if (steps.listed[id] == NO_STATEMENT)
            continue;
        StatementFacts *facts = &annotations->statements[steps.listed[id]];
        *facts = steps.facts[id];
        if (facts->lost_at != NO_STATEMENT)
            facts->lost_at = steps.listed[facts->lost_at];
        take_divergence(&steps, id, facts);
    }
}
