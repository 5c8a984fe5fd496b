/* estimate.h: how long a run would take on the processor of engine/cost/, and why. */
#pragma once

#include "engine/base/packing.h"
#include "engine/base/vector.h"
#include "engine/model/handles.h"

typedef enum {
    COST_INSTRUCTIONS, /* issuing them */
    COST_LATENCY,      /* waiting for results, and for the divider */
    COST_ATOMICS,
    COST_MEMORY,
    COST_BRANCHES,
    COST_LIBRARY,
    COST_SYSTEM_CALLS,
    COST_PART_COUNT
} CostPart;

/* Each figure has its name in JSON and SQL. The parts add up to the cycles. */
#define ESTIMATE_FIGURES(X)                                                                        \
    X("cycles", cycles)                                                                            \
    X("instruction_cycles", parts[COST_INSTRUCTIONS])                                              \
    X("latency_cycles", parts[COST_LATENCY])                                                       \
    X("atomic_cycles", parts[COST_ATOMICS])                                                        \
    X("memory_cycles", parts[COST_MEMORY])                                                         \
    X("branch_cycles", parts[COST_BRANCHES])                                                       \
    X("library_cycles", parts[COST_LIBRARY])                                                       \
    X("system_call_cycles", parts[COST_SYSTEM_CALLS])                                              \
    X("cache_misses", cache_misses)                                                                \
    X("mispredictions", mispredictions)                                                            \
    X("system_calls", system_calls)                                                                \
    X("unknown_calls", unknown_calls)

#define ESTIMATE_AS_COLUMN(name, member) ", " name
#define ESTIMATE_COLUMNS ESTIMATE_FIGURES(ESTIMATE_AS_COLUMN) /* each after a comma */

enum { ESTIMATE_FIGURE_COUNT = COST_PART_COUNT + 5 };

/* All zero for a run that has no cycles, such as one that release 1.0 stored. */
typedef union {
    struct {
        uint64_t cycles, parts[COST_PART_COUNT];
        uint64_t cache_misses; /* of the first level */
        uint64_t mispredictions, system_calls;
        uint64_t unknown_calls; /* of functions that are neither counted nor in the table */
    };
    uint64_t figures[ESTIMATE_FIGURE_COUNT]; /* in the order above */
} Estimate;

extern const char *const estimate_figure_names[ESTIMATE_FIGURE_COUNT];
extern const char *const cost_part_names[COST_PART_COUNT]; /* for people: "system calls" */

/* What one statement costs beyond being issued. */
typedef struct {
    StatementId statement;
    CostPart part;
    uint64_t cycles;
    /* Its misses of the first-level cache, mispredictions, calls or system calls. For latency, the
     * cycles that one iteration's chain takes, or 0 for a wait within its block. */
    uint64_t events;
    uint64_t deep_misses; /* of the second level too */
    Text callee;          /* a raw symbol, for a call */
    bool is_unknown;      /* the callee is not in the table */
} StatementCost;

typedef VECTOR(StatementCost) StatementCostList;

/* They differ by no more than two native runs of one program may. */
static inline bool cycles_are_alike(uint64_t one, uint64_t other) {
    return GREATER(one, other) - LESSER(one, other) <= one / 200;
}

void estimate_add(Estimate *sum, const Estimate *term);
void estimate_pack(const Estimate *estimate, Buffer *out);
Estimate estimate_unpack(Unpacker *unpacker);
void statement_costs_pack(const StatementCostList *costs, Buffer *out);
StatementCostList statement_costs_unpack(Arena *arena, Unpacker *unpacker); /* borrows */
