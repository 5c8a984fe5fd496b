/* lattice_operations.c: LLVM's instructions and intrinsics as the lattice's generic operations. */
#include "engine/formats/llvm/lattice_values.h"
#include "engine/llvm/operations.h"

static const OperationKind plain_operations[LLVM_OPCODE_COUNT] = {
    [LLVM_RET] = OPERATION_RETURN,
    [LLVM_FREEZE] = OPERATION_COPY,
    [LLVM_TRUNC] = OPERATION_ZERO_EXTEND,
    [LLVM_ZEXT] = OPERATION_ZERO_EXTEND,
    [LLVM_SEXT] = OPERATION_SIGN_EXTEND,
    [LLVM_FPTRUNC] = OPERATION_FLOAT_RESIZE,
    [LLVM_FPEXT] = OPERATION_FLOAT_RESIZE,
    [LLVM_FPTOUI] = OPERATION_FLOAT_TO_UNSIGNED,
    [LLVM_FPTOSI] = OPERATION_FLOAT_TO_SIGNED,
    [LLVM_UITOFP] = OPERATION_UNSIGNED_TO_FLOAT,
    [LLVM_SITOFP] = OPERATION_SIGNED_TO_FLOAT,
    [LLVM_BITCAST] = OPERATION_BITCAST,
    [LLVM_SELECT] = OPERATION_SELECT,
};

/* No real offset; it marks a getelementptr or a switch that the lattice cannot follow. */
#define NOT_FOLLOWED (UINT64_C(1) << 63)

static void prepare_offset(LlvmSsa *ssa, const LlvmInstruction *instruction) {
    const LlvmOperand *operands = llvm_operands(ssa->body, instruction);
    uint64_t *scales = ssa->scales + instruction->first_operand;
    LlvmTypeId type = instruction->source_type;
    for (uint32_t i = 1; i < instruction->operand_count; i++) {
        if (!llvm_apply_index(ssa->module, &type, i == 1,
                              llvm_constant(ssa->module, operands[i].value), scales, &scales[i])) {
            scales[0] = NOT_FOLLOWED;
            return;
        }
    }
}

/* False unless each case is an integer. */
static bool prepare_cases(LlvmSsa *ssa, const LlvmInstruction *instruction) {
    const LlvmOperand *operands = llvm_operands(ssa->body, instruction);
    const LlvmBlock *block = &ssa->body->blocks[instruction->block];
    if (block->edge_count != instruction->operand_count)
        return false;
    for (uint32_t i = 1; i < block->edge_count; i++) {
        const LlvmConstant *constant = llvm_constant(ssa->module, operands[i].value);
        if (!constant || constant->kind != LLVM_CONSTANT_INTEGER)
            return false;
        const uint32_t edge = block->first_edge + i;
        ssa->cases[edge] =
            (SwitchCase){.value = constant->bits, .target = ssa->body->successors[edge]};
    }
    return true;
}

void llvm_lattice_open(Arena *arena, LlvmSsa *ssa) {
    ssa->scales = ARENA_ARRAY(arena, uint64_t, (size_t)ssa->operand_count + 1);
    for (StatementId id = 0; id < ssa->body->instruction_count; id++) {
        const LlvmInstruction *instruction = &ssa->body->instructions[id];
        if (instruction->opcode == LLVM_GETELEMENTPTR)
            prepare_offset(ssa, instruction);
        if (instruction->opcode != LLVM_SWITCH)
            continue;
        if (!ssa->cases)
            ssa->cases = ARENA_ARRAY(arena, SwitchCase, ssa->body->edge_count);
        if (!prepare_cases(ssa, instruction))
            ssa->scales[instruction->first_operand] = NOT_FOLLOWED;
    }
}

static Operation describe_branch(const LlvmSsa *ssa, const LlvmInstruction *instruction) {
    const BlockSpan targets = llvm_successors(ssa->body, instruction->block);
    if (instruction->opcode == LLVM_BR && targets.count == 2)
        return (Operation){
            .kind = OPERATION_BRANCH, .target = targets.ids[0], .otherwise = targets.ids[1]};
    if (instruction->opcode == LLVM_BR || ssa->scales[instruction->first_operand] == NOT_FOLLOWED)
        return (Operation){0};
    return (Operation){.kind = OPERATION_SWITCH,
                       .otherwise = targets.ids[0],
                       .case_count = targets.count - 1,
                       .cases = ssa->cases + ssa->body->blocks[instruction->block].first_edge + 1};
}

static Operation describe_comparison(const LlvmInstruction *instruction) {
    static const uint32_t relations[INTEGER_PREDICATE_COUNT] = {
        [INTEGER_EQ] = RELATION_EQUAL,
        [INTEGER_NE] = RELATION_UNEQUAL,
        [INTEGER_UGT] = RELATION_GREATER,
        [INTEGER_UGE] = RELATION_GREATER | RELATION_EQUAL,
        [INTEGER_ULT] = RELATION_LESS,
        [INTEGER_ULE] = RELATION_LESS | RELATION_EQUAL,
        [INTEGER_SGT] = RELATION_SIGNED | RELATION_GREATER,
        [INTEGER_SGE] = RELATION_SIGNED | RELATION_GREATER | RELATION_EQUAL,
        [INTEGER_SLT] = RELATION_SIGNED | RELATION_LESS,
        [INTEGER_SLE] = RELATION_SIGNED | RELATION_LESS | RELATION_EQUAL,
    };
    IntegerPredicate integer;
    FloatPredicate floating;
    if (instruction->opcode == LLVM_ICMP &&
        llvm_integer_predicate(instruction->predicate, &integer))
        return (Operation){.kind = OPERATION_COMPARE, .relation = relations[integer]};
    if (instruction->opcode == LLVM_FCMP && llvm_float_predicate(instruction->predicate, &floating))
        return (Operation){.kind = OPERATION_COMPARE, .relation = floating};
    return (Operation){0};
}

/* Only one level of fields is followed. */
static Operation describe_field(const LlvmSsa *ssa, const LlvmInstruction *instruction) {
    const bool inserts = instruction->opcode == LLVM_INSERTVALUE;
    if (instruction->operand_count != 2U + inserts)
        return (Operation){0};
    const LlvmValue index = llvm_operands(ssa->body, instruction)[1 + inserts].value;
    return (Operation){.kind = inserts ? OPERATION_INSERT : OPERATION_EXTRACT,
                       .field = (uint32_t)llvm_constant(ssa->module, index)->bits};
}

/* Operand 0 of a call is its callee. */
#define CALL_OPERATION(...) ((Operation){.first_operand = 1, __VA_ARGS__})

/* The operation of an intrinsic on integers; else OPERATION_CALL. */
static Operation describe_integer_intrinsic(const LlvmIntrinsic *row) {
    switch (row->class) {
    case LLVM_CLASS_INTEGER:
        return CALL_OPERATION(.kind = OPERATION_INTEGER, .integer = row->integer);
    case LLVM_CLASS_INTEGER_UNARY:
        return CALL_OPERATION(.kind = OPERATION_UNARY, .unary = row->integer_unary);
    case LLVM_CLASS_WITH_OVERFLOW:
        return CALL_OPERATION(.kind = OPERATION_CHECKED, .integer = row->integer,
                              .is_signed = row->is_signed);
    default: return CALL_OPERATION(.kind = OPERATION_CALL);
    }
}

static Operation describe_call(const LlvmSsa *ssa, const LlvmInstruction *instruction) {
    const LlvmGlobal *callee = llvm_callee(ssa->module, ssa->body, instruction);
    const LlvmIntrinsic *row = llvm_intrinsic(callee);
    /* The rounding mode of a constrained function is not known. */
    if (row->id == LLVM_NO_INTRINSIC || callee->defined || llvm_is_constrained(callee->name))
        return CALL_OPERATION(.kind = OPERATION_CALL);
    switch (row->id) {
    case LLVM_INTRINSIC_ASSUME: return CALL_OPERATION(.kind = OPERATION_ASSUME);
    case LLVM_INTRINSIC_EXPECT:
    case LLVM_INTRINSIC_SSA_COPY:
    case LLVM_INTRINSIC_THREADLOCAL_ADDRESS: return CALL_OPERATION(.kind = OPERATION_COPY);
    /* Of the functions on floats, only those that every processor rounds alike. */
    case LLVM_INTRINSIC_FABS:
    case LLVM_INTRINSIC_SQRT:
    case LLVM_INTRINSIC_FLOOR:
    case LLVM_INTRINSIC_CEIL:
    case LLVM_INTRINSIC_TRUNC:
        return CALL_OPERATION(.kind = OPERATION_FLOAT_UNARY, .float_unary = row->float_unary);
    case LLVM_INTRINSIC_COPYSIGN:
        return CALL_OPERATION(.kind = OPERATION_FLOAT, .floating = row->floating);
    /* The lattice follows neither masked pointers nor saturating shifts. */
    case LLVM_INTRINSIC_PTRMASK:
    case LLVM_INTRINSIC_USHL_SAT:
    case LLVM_INTRINSIC_SSHL_SAT: return CALL_OPERATION(.kind = OPERATION_CALL);
    default: return describe_integer_intrinsic(row);
    }
}

static Operation describe_pointer_cast(const LlvmSsa *ssa, const LlvmInstruction *cast) {
    const LlvmType *from = &ssa->module->types[llvm_operands(ssa->body, cast)->type];
    const LlvmType *to = &ssa->module->types[cast->type];
    return (Operation){.kind = from->bits == to->bits ? OPERATION_BITCAST : OPERATION_UNKNOWN};
}

static Operation describe(const void *function, StatementId id) {
    const LlvmSsa *ssa = function;
    const LlvmInstruction *instruction = &ssa->body->instructions[id];
    const uint64_t *scales = ssa->scales + instruction->first_operand;
    switch (instruction->opcode) {
    case LLVM_BR:
    case LLVM_SWITCH: return describe_branch(ssa, instruction);
    case LLVM_ICMP:
    case LLVM_FCMP: return describe_comparison(instruction);
    case LLVM_EXTRACTVALUE:
    case LLVM_INSERTVALUE: return describe_field(ssa, instruction);
    case LLVM_CALL:
    case LLVM_INVOKE: return describe_call(ssa, instruction);
    case LLVM_PTRTOINT:
    case LLVM_INTTOPTR: return describe_pointer_cast(ssa, instruction);
    case LLVM_FNEG: return (Operation){.kind = OPERATION_FLOAT_UNARY, .float_unary = FLOAT_NEG};
    case LLVM_LOAD:
        if (llvm_has_flag(instruction->flags, LLVM_FLAG_VOLATILE))
            return (Operation){.kind = OPERATION_UNKNOWN};
        return (Operation){.kind = OPERATION_LOAD};
    case LLVM_GETELEMENTPTR:
        return (Operation){.kind = scales[0] == NOT_FOLLOWED ? OPERATION_UNKNOWN : OPERATION_OFFSET,
                           .scales = scales + 1,
                           .offset = scales[0]};
    default: break;
    }
    Operation operation = {.kind = plain_operations[instruction->opcode]};
    if (llvm_opcodes[instruction->opcode].shape != LLVM_SHAPE_BINARY)
        return operation;
    if (llvm_integer_operation(instruction->opcode, &operation.integer))
        operation.kind = OPERATION_INTEGER;
    else if (llvm_float_operation(instruction->opcode, &operation.floating))
        operation.kind = OPERATION_FLOAT;
    return operation;
}

/* A byval parameter points to a copy, not to what its caller passed; assembly may call by name. */
static bool callers_known(const void *function) {
    const LlvmSsa *ssa = function;
    const LlvmGlobal *global = &ssa->module->globals[ssa->body->global];
    if (!llvm_is_local(global) || global->address_taken || ssa->module->assembly_count)
        return false;
    for (uint32_t i = 0; i < ssa->body->parameter_count; i++)
        if (llvm_find_attribute(ssa->module, ssa->body->parameters[i].attributes, "byval", NULL))
            return false;
    return true;
}

static bool replaceable(const void *function) {
    const LlvmSsa *ssa = function;
    if (llvm_is_replaceable(&ssa->module->globals[ssa->body->global]))
        return true;
    /* A naked function returns from its assembly. */
    return ssa->body->block_count == 1 &&
           llvm_find_attribute(ssa->module, ssa->body->trailing, "naked", NULL);
}

const LatticeAdapter llvm_lattice_adapter = {.value = llvm_lattice_value,
                                             .operation = describe,
                                             .read_constant = llvm_lattice_read,
                                             .object = llvm_lattice_object,
                                             .spell_object = llvm_lattice_spell,
                                             .callers_known = callers_known,
                                             .replaceable = replaceable};
