/* observed.h: what one function did in all the cases of a commit together. */
#pragma once

#include "engine/base/table.h"
#include "engine/model/run.h"

typedef struct {
    uint64_t least, greatest; /* as an Observation's */
    Text first, last;         /* of a VALUE_TEXT */
    Text types;               /* its run-time types with their counts, case after case; or empty */
    uint64_t allocations, bytes_allocated;
    uint8_t kind; /* ValueKind */
    bool constant;
} ObservedValue;

/* What the function did in one case. */
typedef struct {
    uint32_t run; /* index into the comparison's runs */
    uint64_t calls, steps, cycles;
} Visit;

typedef struct {
    uint64_t steps, cycles;
    uint64_t *block_counts, *edge_counts, *block_cycles;
    /* One for each statement and part. Its `events` are sums too, but for latency. */
    StatementCostList costs;
    HandleMap cost_numbers;
    ObservedValue *values; /* by StatementId */
    uint32_t block_count, edge_count, statement_count;
    VECTOR(Visit) visits;
    bool is_partial; /* one of those runs stopped early, so fewer steps are no gain */
} Observed;

/* Adds one run's share to *observed, which starts as NULL, and copies what it keeps. */
void observed_add(Arena *arena, Observed **observed, uint32_t run, const FunctionProfile *function,
                  const Text *texts);
/* "7", "0..49", "non-null"; nothing where no value was seen. */
void observed_spell(const ObservedValue *value, Buffer *out);
/* Adds the statement's misses, mispredictions and other costs, where they matter to the function:
 * "misses 97%". */
void observed_spell_costs(const Observed *observed, StatementId statement, uint64_t runs,
                          Buffer *out);
/* By block: 0 to 4, on a scale where each level takes about a quarter of the next one's cycles.
 * Without cycles, it goes by how often they ran. */
const uint8_t *observed_heat(Arena *arena, const Observed *observed);
