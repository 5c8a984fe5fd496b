/* rewrites.h: what a change of toolchain did to all the code: totals, counts by opcode, and the
 * changed lines in groups, so that one pattern in many functions is told once. */
#pragma once

#include "engine/compare/comparison.h"

typedef struct {
    Text name;
    int64_t counts[SIDE_COUNT];
} OpcodeCount;

typedef struct {
    Text pattern; /* such as "gains `nuw`" */
    bool is_of_facts;
    uint64_t lines; /* a changed line counts once */
    uint32_t functions;
    const ItemPair *pair; /* of the example */
    StatementId statement;
    Text example[SIDE_COUNT]; /* empty for a side that lacks the line */
} Rewrite;

typedef struct {
    Text stage;
    int64_t instructions[SIDE_COUNT], vector_loops[SIDE_COUNT], inlined_calls[SIDE_COUNT];
} StageTotals;

/* Of the modules that both sides have. */
typedef struct {
    VECTOR(StageTotals) stages;
    VECTOR(OpcodeCount) opcodes; /* those that moved most first */
    VECTOR(Rewrite) rewrites;    /* the largest first */
    uint64_t lines;
} Rewrites;

bool rewrites_find(Arena *arena, const Comparison *comparison, unsigned threads, Rewrites *found,
                   Error *error);
