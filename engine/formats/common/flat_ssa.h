/* flat_ssa.h: a function's Ssa as plain arrays that a reader fills in, with the answers for the
 * divergence analysis and the lattice beside each value and statement. */
#pragma once

#include "engine/base/vector.h"
#include "engine/formats/analyses.h"

typedef struct {
    SsaValueKind kind;
    Uniformity uniformity;
    Text name, type;
    Fact fact;
    GpuPointer pointer;
} FlatValue;

typedef struct {
    SsaStatement statement;
    Operation operation;
    Uniformity uniformity;
    bool precisely_inherited; /* LLVM takes it for a source of divergence, but it is none */
    bool undefined;           /* it only makes an undefined value */
    GpuStatement gpu;
    StatementId listed; /* for flat_listed */
} FlatStatement;

/* Start with {0}. */
typedef struct {
    VECTOR(FlatValue) values;
    VECTOR(FlatStatement) statements;
    HandleVector block_sizes; /* in statements */
    bool has_threads;
    BlockShape shape;
} FlatFunction;

extern const SsaOps flat_ssa_ops;
extern const DivergenceAdapter flat_divergence;
extern const LatticeAdapter flat_lattice;
extern const GpuAdapter flat_gpu;
StatementId flat_listed(const void *function, StatementId statement);

/* Which operation an opcode is. A table of these ends with {0}. */
typedef struct {
    const char *opcodes; /* for word_in */
    Operation operation;
} OperationRow;

#define INTEGER_ROW(opcodes, which)                                                                \
    {                                                                                              \
        opcodes, { OPERATION_INTEGER, .integer = which }                                           \
    }
#define COMPARE_ROW(opcodes, which)                                                                \
    {                                                                                              \
        opcodes, { OPERATION_COMPARE, .relation = which }                                          \
    }

/* OPERATION_UNKNOWN if no row has it. */
Operation flat_find_operation(const OperationRow *rows, Text opcode);
