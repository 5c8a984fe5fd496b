/* registers.h: what the steps that assign a function's registers share. */
#pragma once

#include "engine/vm/machine/bytecode.h"

typedef struct {
    StatementId statement;
    uint32_t operand; /* among that statement's */
} SharingUse;

/* The arrays are indexed by value_number. */
typedef struct {
    Arena *arena; /* ends once the layout is made */
    const VmFunction *function;
    const LlvmFunction *body;
    uint32_t value_count;
    uint32_t *sizes; /* of its register */
    /* The value whose register it has, which has a register of its own; often itself. */
    uint32_t *owners;
    /* Its uses, in order; those of a cast that changes no bits count as its operand's. */
    uint32_t *first_use;
    SharingUse *uses;
} Sharing;

/* Lets phis share registers with their incoming values wherever those do not interfere, so that
 * most edges need no moves. False if memory runs out. */
bool coalesce_phis(Sharing *sharing);
