/* evaluator.h: one pass over the states of a mutable function, and what is done when a hint stops
 * it. */
#pragma once

#include "engine/model/residual.h"
#include "engine/rewrite/specialize/values.h"

/* A block together with the constants that enter it. */
typedef struct {
    BlockId block;
    uint32_t parent; /* the state from which it was first reached */
    uint32_t forced; /* the successor that its phis' constants decide on, or LLVM_NONE */
    Known *values;   /* of the block's live values, its phis and its body, in that order */
} State;

typedef struct {
    Arena *arena; /* of this pass */
    MutableFunction *source;
    const KnownArgument *arguments;
    uint64_t state_limit;
    Error *error;
    MutableFunction residual; /* its block N is that of state N */
    Lists live; /* by block: the values of other blocks that it or its successors use */
    VECTOR(State) states;
    Interner state_keys;
    Known *current; /* by node, in the state being evaluated */
    VECTOR(Known) operands;
    VECTOR(uint64_t) key; /* of the state being looked up */
    NodeId stopped_hint;  /* the one that met a variable, or NO_NODE */
    uint32_t stopped_state;
} Evaluator;

/* evaluate.c: fills the residual, unless it sets stopped_hint. */
bool evaluate(Evaluator *evaluator);
uint32_t state_value_count(const Evaluator *evaluator, const State *state, bool with_body);
NodeId state_node(const Evaluator *evaluator, const State *state, uint32_t position);
Known state_value(const Evaluator *evaluator, const State *state, NodeId id);

/* demand.c: traces the stopped hint's variable back, and pins phis or splits a choice in the
 * source, or marks further functions in `inlined` and sets *rebuild. Fails with the chain if an
 * origin is dynamic. */
bool meet_demand(const Evaluator *evaluator, bool *inlined, bool *rebuild);
/* Marks the functions that are given an address in `object` and could be inlined; whether any was
 * new. *written tells whether anything else may write there. */
bool inline_users(const MutableFunction *code, Arena *arena, NodeId object, bool *inlined,
                  bool *written);

/* explain.c */
bool explain_runaway(const Evaluator *evaluator); /* always false */
void explain_residual(Arena *arena, const Evaluator *evaluator, Residual *residual);
