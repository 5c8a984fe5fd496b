/* count_plan.h: what the counters of one counted module mean, so that its counts can be read
 * without its IR.
 *
 * A function's counters are consecutive: one for its calls, one for each edge, those of its
 * cost plan's sites, and then those of its tallies. A block ran as often as the edges into it.
 * Where several edges join the same two blocks, as a switch's may, the first counts them all. */
#pragma once

#include "engine/base/digest.h"
#include "engine/base/error.h"
#include "engine/base/vector.h"
#include "engine/model/handles.h"

/* Whose work an instruction does, by the source that it came from. */
typedef enum {
    WORK_OF_PROJECT,
    WORK_OF_CALLER, /* of the standard library or a dependency, which serve either of the others */
    WORK_OF_FRAMEWORK,
    WORK_OWNER_COUNT
} WorkOwner;

typedef struct {
    uint32_t steps[WORK_OWNER_COUNT];
} CountedBlock;

/* A direct call. */
typedef struct {
    BlockId block;
    uint32_t callee; /* into the plan's symbols */
    WorkOwner owner;
    /* For a callee that the library's table lacks and that is no framework's; else NO_STATEMENT. */
    StatementId unknown;
} CountedCall;

#define NO_COUNTER UINT32_MAX

/* A call of a function that the library's table has. Counters are among its function's. */
typedef struct {
    StatementId statement;
    BlockId block;
    WorkOwner owner;
    uint32_t callee;   /* into the plan's symbols */
    uint32_t function; /* its number in the table */
    uint32_t cycles;   /* of each call */
    bool is_inlined;   /* it becomes a few instructions, which its block pays for */
    /* It does the work of the function that it stands in, as malloc in an operator new does. */
    bool is_repeated;
    uint32_t call_counter;   /* for a call through a pointer; else NO_COUNTER */
    uint32_t amount_counter; /* or NO_COUNTER, and each call has the same amount */
    uint64_t amount;
} Tally;

typedef struct {
    uint32_t symbol;
    uint32_t first_counter, counter_count; /* among the module's */
    VECTOR(CountedBlock) blocks;
    HandleVector edge_targets; /* block by block, in the order of each block's successors */
    VECTOR(CountedCall) calls;
    VECTOR(Tally) tallies;
    Text cost_plan; /* packed; see engine/cost/plan.h */
    uint32_t site_counter_count;
} CountedFunction;

enum { CALLS_COUNTER, FIRST_EDGE_COUNTER };

/* A function that the module defines or calls, or an alias of one. */
typedef struct {
    Text name;
    uint32_t function; /* into the plan's functions; UINT32_MAX if it is not counted here */
    bool is_local;
} CountedSymbol;

typedef struct {
    Digest digest; /* of the module and the rest of the plan; counts name their plan by it */
    VECTOR(CountedSymbol) symbols;
    VECTOR(CountedFunction) functions; /* in the order of their counters */
    uint32_t counter_count;
} CountPlan;

void count_plan_pack(const CountPlan *plan, Buffer *out);
/* Borrows from blob. */
bool count_plan_unpack(Arena *arena, Text blob, CountPlan *plan, Error *error);
