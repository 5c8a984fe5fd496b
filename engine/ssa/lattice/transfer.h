/* transfer.h: the shared domain's view of one function: what each generic operation makes of facts
 * (transfer.c), and what a branch or an assumption teaches (guards.c). */
#pragma once

#include "engine/ssa/lattice/adapter.h"
#include "engine/ssa/lattice/domain.h"
#include "engine/ssa/uses.h"

/* The least and the greatest of the cases of a switch that lead to one block, in signed order. */
typedef struct {
    StatementId statement;
    int64_t least, greatest;
    uint32_t count;
} CaseRange;

typedef struct {
    Arena *arena; /* for the fields of aggregates*/
    const LatticeAdapter *adapter;
    const Uses *uses;
    CaseRange *case_ranges; /* scratch, by block; made for the first switch */
    uint32_t block_count;
} Transfer;

static inline const Fact *operand_fact(Operands operands, uint32_t index) {
    return (const Fact *)operands.facts + operands.cells[index];
}

static inline Fact transfer_widest(const Transfer *transfer, ValueId value) {
    return transfer->adapter->value(transfer->uses->ssa.function, value);
}

static inline Operation transfer_operation(const Transfer *transfer, StatementId statement) {
    return transfer->adapter->operation(transfer->uses->ssa.function, statement);
}

/* Of all of a statement's operands, those that its operation names. */
static inline Operands operation_operands(const Operation *operation, Operands all) {
    if (operation->first_operand >= all.count)
        return (Operands){0};
    return (Operands){all.facts, all.cells + operation->first_operand,
                      all.count - operation->first_operand};
}

/* The result of any operation but a call. widest is the result's; operands are the operation's. */
Fact transfer_evaluate(const Transfer *transfer, StatementId statement, const Operation *operation,
                       Operands operands, const Fact *widest);

/* As in Domain. */
uint32_t transfer_guards(Transfer *transfer, StatementId statement, BlockId target, Guard *guards);
Fact transfer_refine(const Guard *guard, Operands operands);
void transfer_choose(const Transfer *transfer, StatementId branch, Operands operands, bool *closed);
/* What a comparison with a constant says of an arm of a select: 1 for then, 2 for else. */
void transfer_refine_arm(const Transfer *transfer, StatementId select, uint32_t arm, Fact *fact);
