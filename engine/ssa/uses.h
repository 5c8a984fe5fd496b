/* uses.h: where each value is defined and used, gathered from an Ssa in one linear pass. The
 * analyses of values all read a function through this. It lives in the arena it is given. */
#pragma once

#include "engine/ssa/flow/graph.h"
#include "engine/ssa/ssa.h"

typedef struct {
    Ssa ssa;
    uint32_t statement_count, value_count;
    StatementId *first_statement; /* for each block, and one past the last */
    BlockId *block;               /* for each statement */
    StatementId *definition;      /* for each value, or NO_STATEMENT */
    uint8_t *kind;                /* for each value, its SsaValueKind */
    Lists users;                  /* for each value, a statement for each use, in order */
} Uses;

void uses_compute(Arena *arena, Ssa ssa, uint32_t block_count, Uses *uses);

static inline SsaStatement uses_statement(const Uses *uses, StatementId statement) {
    return uses->ssa.ops->statement(uses->ssa.function, statement);
}
/* Whether it is a result or an argument. */
static inline bool uses_is_local(const Uses *uses, ValueId value) {
    return uses->kind[value] == VALUE_RESULT || uses->kind[value] == VALUE_ARGUMENT;
}
