/* handles.h: the dense numbers by which every part of irlens names the parts of a function. */
#pragma once

#include "engine/base/text.h"

/* 0 .. block_count - 1 in the file's order; block 0 is the entry and always exists. */
typedef uint32_t BlockId;
/* 0 .. statement_count - 1 in the file's order, so a block's statements are consecutive.
 * Debug calls and records, labels, directives and comments are not statements. */
typedef uint32_t StatementId;
/* 0 .. cycle_count - 1; a parent comes before its children. */
typedef uint32_t CycleId;

#define NO_BLOCK UINT32_MAX
#define NO_STATEMENT UINT32_MAX
#define NO_CYCLE UINT32_MAX

typedef struct {
    const BlockId *ids;
    uint32_t count;
} BlockSpan;

/* The two sides of a comparison: the base, and the commit. */
typedef enum { SIDE_BEFORE, SIDE_AFTER, SIDE_COUNT } Side;

/* What identifies a function within one commit. */
typedef struct {
    Text module, stage, symbol;
} FunctionName;

static inline bool function_names_equal(FunctionName left, FunctionName right) {
    return text_equal(left.symbol, right.symbol) && text_equal(left.module, right.module) &&
           text_equal(left.stage, right.stage);
}
