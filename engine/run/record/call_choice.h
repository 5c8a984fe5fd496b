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
    uint64_t call_count, last_entered;
    bool *reached;             /* by block */
    VECTOR(ChosenCall) chosen; /* only calls that returned */
} FunctionCalls;

/* Start with the first four members. */
typedef struct {
    Arena *arena;
    const VmProgram *program;
    const bool *wanted;       /* by VmFunction.index */
    uint32_t most_calls;      /* of each function */
    FunctionCalls *functions; /* by VmFunction.index */
    VECTOR(struct OpenCall) open;
    uint64_t clock, reached_count;
} CallChoice;

/* False if memory runs out. */
bool call_choice_observer(CallChoice *choice, VmObserver *observer);
