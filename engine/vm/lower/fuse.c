/* fuse.c: finds the statements whose work is better done by their users: an address by its loads
 * and stores, a comparison by its branch or select. The users must follow closely in the same
 * block, before any call and before the operands' registers change. */
#include "engine/vm/lower/lower.h"

#define FUSE_DISTANCE 24

bool makes_call(const Lowerer *lowerer, const LlvmInstruction *instruction) {
    if (llvm_opcodes[instruction->opcode].shape != LLVM_SHAPE_CALL)
        return false;
    const LlvmConstant *target =
        llvm_constant(lowerer->module, llvm_operands(lowerer->body, instruction)->value);
    if (target && target->kind == LLVM_CONSTANT_ASSEMBLY)
        return false;
    const LlvmGlobal *callee = llvm_callee(lowerer->module, lowerer->body, instruction);
    return !callee || !llvm_is_reserved(callee->name);
}

static uint32_t register_of_value(const Lowerer *lowerer, LlvmValue value) {
    if (!value_is_local(value))
        return NO_REGISTER;
    return lowerer->registers->offsets[value_number(lowerer->body, value)];
}

/* The register that a copy changes: none, if it copies a register onto itself. */
static uint32_t changed_by_copy(uint32_t target, uint32_t source) {
    return target == source ? NO_REGISTER : target;
}

uint32_t written_register(const Lowerer *lowerer, StatementId statement) {
    const LlvmInstruction *instruction = &lowerer->body->instructions[statement];
    const LlvmOperand *operands = llvm_operands(lowerer->body, instruction);
    const uint32_t result = lowerer->registers->offsets[statement];
    switch (instruction->opcode) {
    case LLVM_STORE:
        if (instruction->operand_count < 2)
            return result;
        return changed_by_copy(registers_cell(lowerer->registers, operands[1].value),
                               register_of_value(lowerer, operands[0].value));
    case LLVM_LOAD:
        return changed_by_copy(result, registers_cell(lowerer->registers, operands[0].value));
    case LLVM_ZEXT:
    case LLVM_BITCAST:
        return changed_by_copy(result, register_of_value(lowerer, operands[0].value));
    default: return result;
    }
}

const LlvmInstruction *fused_definition(const Lowerer *lowerer, LlvmValue value) {
    const uint32_t index = llvm_value_index(value);
    if (llvm_value_kind(value) != LLVM_RESULT || !lowerer->fused_until[index])
        return NULL;
    return &lowerer->body->instructions[index];
}

static bool is_literal(const Lowerer *lowerer, LlvmValue value, uint64_t most) {
    const LlvmConstant *constant = llvm_constant(lowerer->module, value);
    return constant && constant->kind == LLVM_CONSTANT_INTEGER && constant->bits <= most;
}

static bool is_word_type(const Lowerer *lowerer, LlvmTypeId type) {
    return shape_is_word(shape_of(lowerer->module, type));
}

static uint32_t count_local_operands(const Lowerer *lowerer, const LlvmInstruction *instruction,
                                     uint32_t first) {
    uint32_t count = 0;
    for (uint32_t i = first; i < instruction->operand_count; i++)
        count += value_is_local(llvm_operands(lowerer->body, instruction)[i].value);
    return count;
}

bool is_splat(const Lowerer *lowerer, const LlvmInstruction *instruction) {
    if (instruction->opcode != LLVM_SHUFFLEVECTOR || instruction->operand_count != 3)
        return false;
    const LlvmConstant *mask =
        llvm_constant(lowerer->module, llvm_operands(lowerer->body, instruction)[2].value);
    const Shape shape = shape_of(lowerer->module, instruction->type);
    return mask && mask->kind == LLVM_CONSTANT_ZERO && shape_has_word_lanes(shape);
}

static bool is_fusable(const Lowerer *lowerer, StatementId statement) {
    const LlvmInstruction *instruction = &lowerer->body->instructions[statement];
    const LlvmOperand *operands = llvm_operands(lowerer->body, instruction);
    const bool used_once = lowerer->registers->use_counts[statement] == 1;
    /* Several users may each compute an address, if it is as cheap as base + index * scale. */
    if (instruction->opcode == LLVM_GETELEMENTPTR && instruction->type == LLVM_PTR)
        return used_once || count_local_operands(lowerer, instruction, 1) <= 1;
    if (!used_once)
        return false;
    switch (instruction->opcode) {
    case LLVM_FCMP: return fast_float_bits(lowerer, shape_of(lowerer->module, operands->type)) != 0;
    case LLVM_INSERTELEMENT:
        if (instruction->operand_count != 3)
            return false;
        return is_literal(lowerer, operands[2].value, 0) && is_word_type(lowerer, operands[1].type);
    case LLVM_AND:
    case LLVM_ICMP:
    case LLVM_TRUNC: return is_word_type(lowerer, operands->type);
    default: return false;
    }
}

static bool absorbs_address(const LlvmInstruction *user, uint32_t index) {
    switch (user->opcode) {
    case LLVM_LOAD: return true;
    case LLVM_STORE: return index == 1;
    case LLVM_GETELEMENTPTR: return index == 0 && user->type == LLVM_PTR;
    default: return false;
    }
}

/* Whether the statement is `icmp eq|ne %masked, 0`, and is itself fused into its user. */
static bool is_fused_zero_test(const Lowerer *lowerer, StatementId statement) {
    const LlvmInstruction *test = &lowerer->body->instructions[statement];
    if (test->opcode != LLVM_ICMP || !lowerer->fused_until[statement])
        return false;
    if (test->predicate != LLVM_EQ && test->predicate != LLVM_NE)
        return false;
    return is_literal(lowerer, llvm_operands(lowerer->body, test)[1].value, 0);
}

/* OP_SELECT_IF takes both sides of the comparison, and both choices, from registers. */
static bool select_absorbs(const Lowerer *lowerer, const LlvmInstruction *select,
                           const LlvmInstruction *comparison) {
    if (select->operand_count != 3 || !is_word_type(lowerer, select->type))
        return false;
    return count_local_operands(lowerer, select, 1) +
               count_local_operands(lowerer, comparison, 0) ==
           4;
}

/* Whether a user can do the work of the instruction that defines its operand number `index`. */
static bool absorbs(const Lowerer *lowerer, StatementId statement, uint32_t index,
                    const LlvmInstruction *fused) {
    const LlvmInstruction *user = &lowerer->body->instructions[statement];
    switch (fused->opcode) {
    case LLVM_GETELEMENTPTR: return absorbs_address(user, index);
    case LLVM_INSERTELEMENT: return index == 0 && is_splat(lowerer, user);
    case LLVM_AND:
        if (index != 0 || !is_fused_zero_test(lowerer, statement))
            return false;
        return is_literal(lowerer, llvm_operands(lowerer->body, fused)[1].value, UINT64_MAX);
    case LLVM_ICMP:
        if (user->opcode == LLVM_SELECT)
            return index == 0 && select_absorbs(lowerer, user, fused);
        return user->opcode == LLVM_BR;
    default: return user->opcode == LLVM_BR;
    }
}

bool overwrites_operand(const Lowerer *lowerer, StatementId statement,
                        const LlvmInstruction *reader) {
    const uint32_t changed = written_register(lowerer, statement);
    if (changed == NO_REGISTER)
        return false;
    const LlvmOperand *operands = llvm_operands(lowerer->body, reader);
    for (uint32_t i = 0; i < reader->operand_count; i++)
        if (register_of_value(lowerer, operands[i].value) == changed)
            return true;
    return false;
}

/* The last statement at which a statement's work would be done, or 0 if it must do its own. */
static StatementId find_fusion(const Lowerer *lowerer, StatementId statement, StatementId end) {
    const LlvmInstruction *fused = &lowerer->body->instructions[statement];
    uint32_t uses = lowerer->registers->use_counts[statement];
    StatementId until = 0;
    for (StatementId at = statement + 1; at < end && at - statement <= FUSE_DISTANCE; at++) {
        const LlvmInstruction *user = &lowerer->body->instructions[at];
        for (uint32_t i = 0; i < user->operand_count && i < 3; i++) {
            if (llvm_operands(lowerer->body, user)[i].value != llvm_value(LLVM_RESULT, statement))
                continue;
            if (!absorbs(lowerer, at, i, fused))
                return 0;
            /* A user that is itself fused passes the work on to its own users. */
            const StatementId done = lowerer->fused_until[at] ? lowerer->fused_until[at] : at;
            if (done > until)
                until = done;
            uses--;
        }
        if (uses == 0 && until <= at)
            return until;
        if (makes_call(lowerer, user))
            return 0;
        /* A fused statement changes no register. */
        if (!lowerer->fused_until[at] && overwrites_operand(lowerer, at, fused))
            return 0;
    }
    return 0;
}

void fuse_block(Lowerer *lowerer, BlockId block) {
    const LlvmBlock *found = &lowerer->body->blocks[block];
    const StatementId end = found->first_statement + found->statement_count;
    for (StatementId statement = end; statement-- > found->first_statement;)
        if (is_fusable(lowerer, statement))
            lowerer->fused_until[statement] = find_fusion(lowerer, statement, end);
}
