/* call_choice.h: watches a run, and chooses the calls that are worth recording: for each wanted
 * function, those during which the most blocks ran that no wanted call had reached before. */
#pragma once

#include "engine/vm/vm.h"

typedef struct {
    uint64_t ordinal; /* among its function's calls, from 0 */
    uint64_t new_blocks;
    HandleVector functions; /* those that it entered, itself too */
    const uint64_t *result;
} ChosenCall;

typedef struct {
    uint64_t call_count;
    uint64_t last_entered;     /* by the clock */
    bool *reached;             /* by block */
    VECTOR(ChosenCall) chosen; /* only calls that returned */
} FunctionCalls;

/* Start with the first four members. */
typedef struct {
    Arena *arena;
    const VmProgram *program;
    const bool *wanted;           /* by VmFunction.index */
    uint32_t most_calls;          /* of each function */
    FunctionCalls *functions;     /* by VmFunction.index */
    VECTOR(struct OpenCall) open; /* the wanted calls that are on the stack */
    uint64_t clock;               /* counts the calls of all functions */
    uint64_t reached_count;       /* of blocks that ran during a wanted call */
} CallChoice;

/* The observer that fills in `functions`. */
VmObserver call_choice_observer(CallChoice *choice);
