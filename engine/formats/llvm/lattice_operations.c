/* lattice_operations.c: LLVM's instructions and intrinsics as the lattice's generic operations. */
#include "engine/formats/llvm/lattice_values.h"
#include "engine/llvm/operations.h"

#define INTEGER(operation)                                                                         \
    { OPERATION_INTEGER, 1, .integer = operation }
#define UNARY(operation)                                                                           \
    { OPERATION_UNARY, 1, .unary = operation }
#define CHECKED(operation, sign)                                                                   \
    { OPERATION_CHECKED, 1, .integer = operation, .is_signed = sign }
#define FLOAT_UNARY(operation)                                                                     \
    { OPERATION_FLOAT_UNARY, 1, .float_unary = operation }

/* Of float functions, only those that every processor rounds alike. */
static const struct {
    const char *name;
    Operation operation;
} intrinsics[] = {
    {"assume", {OPERATION_ASSUME, 1}},
    {"expect", {OPERATION_COPY, 1}},
    {"ssa.copy", {OPERATION_COPY, 1}},
    {"threadlocal.address", {OPERATION_COPY, 1}},
    {"umin", INTEGER(INTEGER_UMIN)},
    {"umax", INTEGER(INTEGER_UMAX)},
    {"smin", INTEGER(INTEGER_SMIN)},
    {"smax", INTEGER(INTEGER_SMAX)},
    {"uadd.sat", INTEGER(INTEGER_UADD_SAT)},
    {"sadd.sat", INTEGER(INTEGER_SADD_SAT)},
    {"usub.sat", INTEGER(INTEGER_USUB_SAT)},
    {"ssub.sat", INTEGER(INTEGER_SSUB_SAT)},
    {"abs", UNARY(INTEGER_ABS)},
    {"ctpop", UNARY(INTEGER_CTPOP)},
    {"ctlz", UNARY(INTEGER_CTLZ)},
    {"cttz", UNARY(INTEGER_CTTZ)},
    {"bswap", UNARY(INTEGER_BSWAP)},
    {"bitreverse", UNARY(INTEGER_BITREVERSE)},
    {"uadd.with.overflow", CHECKED(INTEGER_ADD, false)},
    {"sadd.with.overflow", CHECKED(INTEGER_ADD, true)},
    {"usub.with.overflow", CHECKED(INTEGER_SUB, false)},
    {"ssub.with.overflow", CHECKED(INTEGER_SUB, true)},
    {"umul.with.overflow", CHECKED(INTEGER_MUL, false)},
    {"smul.with.overflow", CHECKED(INTEGER_MUL, true)},
    {"fabs", FLOAT_UNARY(FLOAT_ABS)},
    {"sqrt", FLOAT_UNARY(FLOAT_SQRT)},
    {"floor", FLOAT_UNARY(FLOAT_FLOOR)},
    {"ceil", FLOAT_UNARY(FLOAT_CEIL)},
    {"trunc", FLOAT_UNARY(FLOAT_TRUNC)},
    {"copysign", {OPERATION_FLOAT, 1, .floating = FLOAT_COPYSIGN}},
};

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

LlvmLattice *llvm_lattice_share(Arena *arena, const LlvmModule *module) {
    LlvmLattice *lattice = ARENA_NEW(arena, LlvmLattice);
    if (!lattice)
        return NULL;
    lattice->arena = arena;
    lattice->intrinsics = ARENA_ARRAY(arena, const Operation *, module->global_count);
    if (!lattice->intrinsics || !llvm_lattice_share_values(module, lattice))
        return NULL;
    for (uint32_t global = 0; global < module->global_count; global++) {
        Text name = module->globals[global].name;
        if (module->globals[global].defined || !text_skip(&name, "llvm."))
            continue;
        for (size_t row = 0; row < COUNT_OF(intrinsics); row++)
            if (llvm_intrinsic_is(name, intrinsics[row].name))
                lattice->intrinsics[global] = &intrinsics[row].operation;
    }
    return lattice;
}

/* No real offset; it marks a getelementptr or a switch that the lattice cannot follow. */
#define NOT_FOLLOWED (UINT64_C(1) << 63)

static void prepare_offset(LlvmSsa *ssa, const LlvmInstruction *instruction) {
    const LlvmOperand *operands = llvm_operands(ssa->body, instruction);
    uint64_t *scales = ssa->scales + instruction->first_operand;
    LlvmTypeId type = instruction->source_type;
    for (uint32_t i = 1; i < instruction->operand_count; i++) {
        if (!llvm_index_step(ssa->module, &type, i == 1,
                             llvm_constant(ssa->module, operands[i].value), scales, &scales[i])) {
            scales[0] = NOT_FOLLOWED;
            return;
        }
    }
}

static void prepare_cases(LlvmSsa *ssa, const LlvmInstruction *instruction) {
    const LlvmOperand *operands = llvm_operands(ssa->body, instruction);
    const LlvmBlock *block = &ssa->body->blocks[instruction->block];
    bool followed = block->edge_count == instruction->operand_count;
    for (uint32_t i = 1; followed && i < block->edge_count; i++) {
        const LlvmConstant *constant = llvm_constant(ssa->module, operands[i].value);
        followed = constant && constant->kind == LLVM_CONSTANT_INTEGER;
        ssa->cases[block->first_edge + i] = (SwitchCase){
            followed ? constant->bits : 0, ssa->body->successors[block->first_edge + i]};
    }
    if (!followed)
        ssa->scales[instruction->first_operand] = NOT_FOLLOWED;
}

bool llvm_lattice_open(Arena *arena, LlvmSsa *ssa) {
    ssa->scales = ARENA_ARRAY(arena, uint64_t, (size_t)ssa->operand_count + 1);
    for (StatementId id = 0; !arena->failed && id < ssa->body->instruction_count; id++) {
        const LlvmInstruction *instruction = &ssa->body->instructions[id];
        if (instruction->opcode == LLVM_GETELEMENTPTR)
            prepare_offset(ssa, instruction);
        if (instruction->opcode != LLVM_SWITCH)
            continue;
        if (!ssa->cases)
            ssa->cases = ARENA_ARRAY(arena, SwitchCase, ssa->body->edge_count);
        if (ssa->cases)
            prepare_cases(ssa, instruction);
    }
    return !arena->failed;
}

static Operation describe_branch(const LlvmSsa *ssa, const LlvmInstruction *instruction) {
    const BlockSpan targets = llvm_successors(ssa->body, instruction->block);
    if (instruction->opcode == LLVM_BR && targets.count == 2)
        return (Operation){OPERATION_BRANCH, .target = targets.ids[0], .otherwise = targets.ids[1]};
    if (instruction->opcode == LLVM_BR || ssa->scales[instruction->first_operand] == NOT_FOLLOWED)
        return (Operation){0};
    return (Operation){OPERATION_SWITCH, .otherwise = targets.ids[0],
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
        return (Operation){OPERATION_COMPARE, .relation = relations[integer]};
    if (instruction->opcode == LLVM_FCMP && llvm_float_predicate(instruction->predicate, &floating))
        return (Operation){OPERATION_COMPARE, .relation = floating};
    return (Operation){0};
}

/* Only one level of fields is followed. */
static Operation describe_field(const LlvmSsa *ssa, const LlvmInstruction *instruction) {
    const bool inserts = instruction->opcode == LLVM_INSERTVALUE;
    if (instruction->operand_count != 2U + inserts)
        return (Operation){0};
    const LlvmValue index = llvm_operands(ssa->body, instruction)[1 + inserts].value;
    return (Operation){inserts ? OPERATION_INSERT : OPERATION_EXTRACT,
                       .field = (uint32_t)llvm_constant(ssa->module, index)->bits};
}

static Operation describe_call(const LlvmSsa *ssa, const LlvmInstruction *instruction) {
    const LlvmGlobal *callee = llvm_callee(ssa->module, ssa->body, instruction);
    const Operation *intrinsic =
        callee ? ssa->shared->lattice->intrinsics[callee - ssa->module->globals] : NULL;
    return intrinsic ? *intrinsic : (Operation){OPERATION_CALL, 1};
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
    case LLVM_INTTOPTR:
        return (Operation){
            ssa->module->types[instruction->type].bits ==
                    ssa->module->types[llvm_operands(ssa->body, instruction)->type].bits
                ? OPERATION_BITCAST
                : OPERATION_UNKNOWN};
    case LLVM_FNEG: return (Operation){OPERATION_FLOAT_UNARY, .float_unary = FLOAT_NEG};
    case LLVM_LOAD:
        return (Operation){llvm_has_flag(instruction->flags, LLVM_FLAG_VOLATILE) ? OPERATION_UNKNOWN
                                                                                 : OPERATION_LOAD};
    case LLVM_GETELEMENTPTR:
        return (Operation){scales[0] == NOT_FOLLOWED ? OPERATION_UNKNOWN : OPERATION_OFFSET,
                           .scales = scales + 1, .offset = scales[0]};
    default: break;
    }
    Operation operation = {plain_operations[instruction->opcode]};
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

/* A naked function returns from its assembly. */
static bool replaceable(const void *function) {
    const LlvmSsa *ssa = function;
    return llvm_is_replaceable(&ssa->module->globals[ssa->body->global]) ||
           (ssa->body->block_count == 1 &&
            llvm_find_attribute(ssa->module, ssa->body->trailing, "naked", NULL));
}

const LatticeAdapter llvm_lattice_adapter = {.value = llvm_lattice_value,
                                             .operation = describe,
                                             .read_constant = llvm_lattice_read,
                                             .object = llvm_lattice_object,
                                             .spell_object = llvm_lattice_spell,
                                             .callers_known = callers_known,
                                             .replaceable = replaceable};
