/* operations.h: what it takes to issue one instruction of LLVM IR, once it is machine code. */
#pragma once

#include "engine/llvm/module.h"

/* The parts of the core that an operation keeps busy, besides its slots of the issue width. */
typedef enum {
    UNIT_NONE,
    UNIT_LOAD,
    UNIT_STORE,
    UNIT_BRANCH,
    UNIT_MULTIPLIER,
    UNIT_VECTOR,
    UNIT_DIVIDER,
    UNIT_COUNT
} ExecutionUnit;

typedef struct {
    double slots;
    double busy[UNIT_COUNT]; /* in cycles */
    double latency;
    double addend_latency; /* from the third argument of a multiply-add that is not fused */
    uint32_t atomic_updates;
    const char *library_function; /* that the back end calls in its place, or NULL */
    uint32_t library_calls;       /* how often: once for each lane */
    uint64_t library_amount;
} OperationCost;

static inline double operation_latency(const OperationCost *cost, uint32_t operand) {
    return operand == 3 && cost->addend_latency > 0 ? cost->addend_latency : cost->latency;
}

/* What the instructions of one function are priced with. */
typedef struct {
    const LlvmModule *module;
    const LlvmFunction *body;
    uint32_t vector_bits;
    bool has_sse4, has_fma; /* or their like on another target */
    uint8_t *uses;          /* by statement: how its result is used */
    bool makes_calls;
} Pricing;

Pricing pricing_start(Arena *arena, const LlvmModule *module, const LlvmFunction *body);
OperationCost operation_cost(const Pricing *pricing, const LlvmInstruction *instruction);

/* The size of a memcpy, memmove, memset or memcmp that becomes a few loads and stores; else 0. */
uint64_t inline_copy_size(const LlvmModule *module, const LlvmFunction *body,
                          const LlvmInstruction *call);
/* Whether a call of the library becomes a few instructions, which its block pays for. */
bool call_is_inlined(const LlvmModule *module, const LlvmFunction *body,
                     const LlvmInstruction *call);
