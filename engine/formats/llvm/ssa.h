/* ssa.h: LLVM IR as an Ssa, and its adapters. All of it lives in the arenas that are given.
 * The values are the parameters, then the results, then the constants that the function uses. */
#pragma once

#include "engine/formats/analyses.h"
#include "engine/llvm/module.h"

extern const FormatAnalyses llvm_analyses;
extern const DivergenceAdapter llvm_divergence_adapter;
extern const LatticeAdapter llvm_lattice_adapter;
extern const GpuAdapter llvm_gpu_adapter;

/* What the functions of one module share. */
typedef struct {
    const LlvmModule *module;
    FunctionId *function_ids; /* by the module's functions; NO_FUNCTION for a declaration */
    ValueId *constant_values; /* for each constant, its value in the function last opened */
    struct LlvmLattice *lattice;
} LlvmSsaModule;

/* The `function` of an Ssa. */
typedef struct {
    const LlvmSsaModule *shared;
    const LlvmModule *module;
    const LlvmFunction *body;
    VECTOR(LlvmValue) values;
    ValueId *results; /* for each statement, or NO_VALUE */
    /* In the places of the body's operands; a phi's are its values and then its blocks. */
    uint32_t *operands;
    uint32_t operand_count;
    /* For the lattice, in the same places: a getelementptr's offset and then its scales. */
    uint64_t *scales;
    SwitchCase *cases; /* in the places of the body's successors */
} LlvmSsa;

/* A definition's FunctionId is its place among the module's functions, until the caller changes
 * function_ids. */
LlvmSsaModule *llvm_ssa_share(Arena *arena, const LlvmModule *module);
/* Of a function with a body. */
void llvm_ssa_open(Arena *arena, LlvmSsaModule *shared, const LlvmFunction *body, Ssa *result);
/* Zeros if the function requires no size of its work-groups. */
void llvm_required_group_size(const LlvmSsa *ssa, uint64_t size[3]);
