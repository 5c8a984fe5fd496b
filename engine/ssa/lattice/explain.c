/* explain.c: spells facts, and follows imprecision back along operands. */
#include "engine/ssa/lattice/explain.h"

#include "engine/model/run.h"

static LatticeKind describe_pointer(const LatticeAdapter *adapter, const void *function,
                                    const Fact *fact, Buffer *out) {
    if (fact->object == NO_OBJECT) {
        buffer_add_string(out, fact->may_be_other ? "non-null" : "null");
        return fact->may_be_other ? LATTICE_RANGE : LATTICE_CONSTANT;
    }
    if (fact->may_be_null)
        buffer_add_string(out, "null or ");
    const bool exact = integer_fact_is_constant(&fact->integer);
    if (!exact && !fact_is_near_object(fact))
        buffer_add_string(out, "into ");
    adapter->spell_object(function, fact->object, out);
    if (exact ? fact->integer.low != 0 : fact_is_near_object(fact)) {
        buffer_add_string(out, " + ");
        integer_fact_spell(&fact->integer, out);
    }
    if (!exact || fact->may_be_null)
        return LATTICE_RANGE;
    /* A local variable has another address in each call. */
    return adapter->object(function, fact->object).fixed ? LATTICE_CONSTANT : LATTICE_RANGE;
}

static LatticeKind describe_fields(const LatticeAdapter *adapter, const void *function,
                                   const Fact *fact, Buffer *out) {
    LatticeKind kind = LATTICE_CONSTANT;
    for (uint32_t i = 0; i < fact->field_count; i++) {
        buffer_add_string(out, i ? ", " : "{");
        const LatticeKind field = lattice_describe(adapter, function, &fact->fields[i], out);
        if (field == LATTICE_TYPE || field == LATTICE_UNREACHABLE)
            buffer_add_byte(out, '?');
        if (field != LATTICE_CONSTANT)
            kind = LATTICE_RANGE;
    }
    buffer_add_byte(out, '}');
    return kind;
}

LatticeKind lattice_describe(const LatticeAdapter *adapter, const void *function, const Fact *fact,
                             Buffer *out) {
    if (fact_is_bare(fact))
        return LATTICE_TYPE;
    const uint64_t bits = fact->integer.low;
    switch (fact->sort) {
    case FACT_INTEGER:
        integer_fact_spell(&fact->integer, out);
        return integer_fact_is_constant(&fact->integer) ? LATTICE_CONSTANT : LATTICE_RANGE;
    case FACT_FLOAT:
        run_value_spell(VALUE_FLOAT,
                        fact->integer.width == 32 ? double_to_bits(single_from_bits(bits)) : bits,
                        NULL, out);
        return LATTICE_CONSTANT;
    case FACT_POINTER: return describe_pointer(adapter, function, fact, out);
    case FACT_AGGREGATE: return describe_fields(adapter, function, fact, out);
    default: return LATTICE_UNREACHABLE;
    }
}

typedef enum { EXACT, PARTIAL, BARE } Imprecision;

static Imprecision imprecision_of(const Fact *fact) {
    if (fact_is_bare(fact))
        return BARE;
    switch (fact->sort) {
    case FACT_AGGREGATE:
        for (uint32_t i = 0; i < fact->field_count; i++)
            if (imprecision_of(&fact->fields[i]) != EXACT)
                return PARTIAL;
        return EXACT;
    case FACT_POINTER:
        if (fact->object == NO_OBJECT)
            return fact->may_be_other ? PARTIAL : EXACT;
        if (fact->may_be_null)
            return PARTIAL;
        break;
    case FACT_INTEGER: break;
    default: return EXACT;
    }
    return integer_fact_is_constant(&fact->integer) ? EXACT : PARTIAL;
}

static StatementId find_loss(const Uses *uses, const FunctionLattice *facts,
                             const LatticeAdapter *adapter, const StatementId *losses,
                             StatementId id) {
    const SsaStatement statement = uses_statement(uses, id);
    if (!statement.results.count)
        return NO_STATEMENT;
    const Fact *fact = lattice_fact(facts, statement.results.ids[0]);
    const Imprecision own = imprecision_of(fact);
    if (own == EXACT || fact->sort == FACT_OTHER)
        return NO_STATEMENT;
    /* What memory or a callee gives is not the fault of the operands. */
    const OperationKind kind = adapter->operation(uses->ssa.function, id).kind;
    if (kind == OPERATION_LOAD || kind == OPERATION_CALL)
        return id;
    /* Blame an operand that is as imprecise. Any inexact operand can make a truth value bare. */
    const bool is_truth = fact->sort == FACT_INTEGER && fact->integer.width == 1;
    const Imprecision enough = is_truth ? PARTIAL : own;
    for (uint32_t i = 0; i < statement.operands.count; i++) {
        const Fact *operand = lattice_operand(facts, id, i);
        const StatementId definition = uses->definition[statement.operands.ids[i]];
        if (!operand || imprecision_of(operand) < enough)
            continue;
        if (definition != NO_STATEMENT && losses[definition] != NO_STATEMENT)
            return losses[definition];
    }
    return id;
}

StatementId *lattice_losses(Arena *arena, const LatticeAdapter *adapter, const SsaFunction *code,
                            const FunctionLattice *facts) {
    const Uses *uses = &code->uses;
    StatementId *losses = arena_handle_array(arena, uses->statement_count);
    const BlockSpan order = code->flow.cycles.order;
    for (uint32_t i = 0; i < order.count; i++) {
        const StatementId *bounds = &uses->first_statement[order.ids[i]];
        for (StatementId id = bounds[0]; id < bounds[1]; id++)
            losses[id] = find_loss(uses, facts, adapter, losses, id);
    }
    return losses;
}
