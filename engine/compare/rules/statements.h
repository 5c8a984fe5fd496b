/* statements.h: counting a function's statements of a kind that a rule does not welcome. */
#pragma once

#include "engine/compare/rules/rules.h"

typedef bool StatementTest(const LoadedCode *code, StatementId statement);

/* Empty facts for a statement that has none, and for NO_STATEMENT. */
const StatementFacts *statement_facts(const LoadedCode *code, StatementId statement);
bool statement_is_unstable(const LoadedCode *code, StatementId statement);

/* Where the instability that a statement inherits starts. */
static inline StatementId start_of_instability(const LoadedCode *code, StatementId statement) {
    const StatementId start = statement_facts(code, statement)->lost_at;
    return start == NO_STATEMENT ? statement : start;
}

typedef struct {
    uint32_t before, after; /* counts */
    StatementId first;      /* or NO_STATEMENT, which it is too unless the count rose */
} Increase;

/* If `was` is given, only a statement whose earlier self passes it is new. */
Increase find_increase(RuleId rule, JudgedFunction *function, StatementTest *was);
Draft draft_about_increase(Judge *judge, RuleId rule, const JudgedFunction *function,
                           Increase increase);
