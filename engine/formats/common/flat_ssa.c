/* flat_ssa.c: the analyses' questions, answered from a FlatFunction. */
#include "engine/formats/common/flat_ssa.h"

#include "engine/formats/common/lexeme.h"

static const FlatValue *value_at(const void *function, ValueId value) {
    return &((const FlatFunction *)function)->values.items[value];
}

static const FlatStatement *statement_at(const void *function, StatementId statement) {
    return &((const FlatFunction *)function)->statements.items[statement];
}

static uint32_t value_count(const void *function) {
    return ((const FlatFunction *)function)->values.count;
}

static SsaValueKind value_kind(const void *function, ValueId value) {
    return value_at(function, value)->kind;
}

static uint32_t statement_count(const void *function, BlockId block) {
    return ((const FlatFunction *)function)->block_sizes.items[block];
}

static SsaStatement ssa_statement(const void *function, StatementId statement) {
    return statement_at(function, statement)->statement;
}

static Text value_name(const void *function, ValueId value) {
    return value_at(function, value)->name;
}

static void spell_type(const void *function, ValueId value, Buffer *out) {
    buffer_add_text(out, value_at(function, value)->type);
}

const SsaOps flat_ssa_ops = {.value_count = value_count,
                             .value_kind = value_kind,
                             .statement_count = statement_count,
                             .statement = ssa_statement,
                             .value_name = value_name,
                             .spell_type = spell_type};

static bool has_threads(const void *function) {
    return ((const FlatFunction *)function)->has_threads;
}

static Uniformity statement_uniformity(const void *function, StatementId statement, bool precise) {
    const FlatStatement *found = statement_at(function, statement);
    if (precise && found->precisely_inherited)
        return UNIFORMITY_INHERITED;
    return found->uniformity;
}

static Uniformity value_uniformity(const void *function, ValueId value, bool precise) {
    (void)precise;
    return value_at(function, value)->uniformity;
}

static bool is_undefined(const void *function, StatementId statement) {
    return statement_at(function, statement)->undefined;
}

const DivergenceAdapter flat_divergence = {.has_threads = has_threads,
                                           .statement = statement_uniformity,
                                           .value = value_uniformity,
                                           .is_undefined = is_undefined};

static Fact value_fact(const void *function, ValueId value) {
    return value_at(function, value)->fact;
}

static Operation statement_operation(const void *function, StatementId statement) {
    return statement_at(function, statement)->operation;
}

const LatticeAdapter flat_lattice = {.value = value_fact, .operation = statement_operation};

static GpuStatement gpu_statement(const void *function, StatementId statement) {
    return statement_at(function, statement)->gpu;
}

static GpuPointer pointer_of(const void *function, ValueId value) {
    return value_at(function, value)->pointer;
}

static BlockShape shape_of(const void *function) { return ((const FlatFunction *)function)->shape; }

const GpuAdapter flat_gpu = {.statement = gpu_statement, .pointer = pointer_of, .shape = shape_of};

StatementId flat_listed(const void *function, StatementId statement) {
    return statement_at(function, statement)->listed;
}

Operation flat_find_operation(const OperationRow *rows, Text opcode) {
    for (; rows->opcodes; rows++)
        if (word_in(opcode, rows->opcodes))
            return rows->operation;
    return (Operation){.kind = OPERATION_UNKNOWN};
}
