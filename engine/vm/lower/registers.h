/* registers.h: what the passes that assign a function's registers share. */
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
    /* The value whose register it shares, or itself. That owner may have an owner in turn. */
    uint32_t *owners;
    /* Its uses, in order; those of a cast that changes no bits count as its operand's. */
    uint32_t *first_use;
    SharingUse *uses;
} Sharing;

static inline uint32_t final_owner(const Sharing *sharing, uint32_t number) {
    while (sharing->owners[number] != number)
        number = sharing->owners[number];
    return number;
}

/* Lets phis share registers with their incoming values wherever those do not interfere, so that
 * most edges need no moves. */
void coalesce_phis(Sharing *sharing);
