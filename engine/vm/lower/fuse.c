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
    const LlvmGlobal *callee = llvm_callee(lowerer->module, lowerer->body, instruction);
    return !(target && target->kind == LLVM_CONSTANT_ASSEMBLY) &&
           !(callee && text_starts_with(callee->name, "llvm."));
}

static uint32_t register_of_value(const Lowerer *lowerer, LlvmValue value) {
    return value_is_local(value) ? lowerer->registers->offsets[value_number(lowerer->body, value)]
                                 : NO_REGISTER;
}

uint32_t written_register(const Lowerer *lowerer, StatementId statement) {
    const LlvmInstruction *instruction = &lowerer->body->instructions[statement];
    const LlvmOperand *operands = llvm_operands(lowerer->body, instruction);
    const uint32_t result = lowerer->registers->offsets[statement];
    if (instruction->opcode == LLVM_STORE && instruction->operand_count > 1) {
        const uint32_t cell = registers_cell(lowerer->registers, operands[1].value);
        return cell == register_of_value(lowerer, operands[0].value) ? NO_REGISTER : cell;
    }
    if (instruction->opcode == LLVM_LOAD &&
        registers_cell(lowerer->registers, operands[0].value) == result)
        return NO_REGISTER;
    const bool copies = instruction->opcode == LLVM_ZEXT || instruction->opcode == LLVM_BITCAST;
    return copies && register_of_value(lowerer, operands[0].value) == result ? NO_REGISTER : result;
}

const LlvmInstruction *fused_definition(const Lowerer *lowerer, LlvmValue value) {
    const uint32_t index = llvm_value_index(value);
    return llvm_value_kind(value) == LLVM_RESULT && lowerer->fused_until[index]
               ? &lowerer->body->instructions[index]
               : NULL;
}

static bool is_literal(const Lowerer *lowerer, LlvmValue value, uint64_t most) {
    const LlvmConstant *constant = llvm_constant(lowerer->module, value);
    return constant && constant->kind == LLVM_CONSTANT_INTEGER && constant->bits <= most;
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
    return mask && mask->kind == LLVM_CONSTANT_ZERO && shape.vector && shape.stride <= 8;
}

static bool is_fusable(const Lowerer *lowerer, StatementId statement) {
    const LlvmInstruction *instruction = &lowerer->body->instructions[statement];
    const LlvmOperand *operands = llvm_operands(lowerer->body, instruction);
    const uint32_t uses = lowerer->registers->use_counts[statement];
    switch (instruction->opcode) {
    case LLVM_GETELEMENTPTR:
        return instruction->type == LLVM_PTR &&
               (uses == 1 || count_local_operands(lowerer, instruction, 1) <= 1);
    case LLVM_FCMP: return uses == 1 && fast_float_bits(shape_of(lowerer->module, operands->type));
    case LLVM_INSERTELEMENT:
        return uses == 1 && instruction->operand_count == 3 &&
               is_literal(lowerer, operands[2].value, 0) &&
               shape_is_word(shape_of(lowerer->module, operands[1].type));
    case LLVM_AND:
    case LLVM_ICMP:
    case LLVM_TRUNC: return uses == 1 && shape_is_word(shape_of(lowerer->module, operands->type));
    default: return false;
    }
}

/* Whether a user can do the work of the instruction that defines its operand number `index`. */
static bool absorbs(const Lowerer *lowerer, StatementId statement, uint32_t index,
                    const LlvmInstruction *fused) {
    const LlvmInstruction *user = &lowerer->body->instructions[statement];
    switch (fused->opcode) {
    case LLVM_GETELEMENTPTR:
        return user->opcode == LLVM_STORE
                   ? index == 1
                   : user->opcode == LLVM_LOAD || (user->opcode == LLVM_GETELEMENTPTR &&
                                                   index == 0 && user->type == LLVM_PTR);
    case LLVM_INSERTELEMENT: return index == 0 && is_splat(lowerer, user);
    case LLVM_AND:
        return user->opcode == LLVM_ICMP && lowerer->fused_until[statement] && index == 0 &&
               (user->predicate == LLVM_EQ || user->predicate == LLVM_NE) &&
               is_literal(lowerer, llvm_operands(lowerer->body, user)[1].value, 0) &&
               is_literal(lowerer, llvm_operands(lowerer->body, fused)[1].value, UINT64_MAX);
    case LLVM_ICMP:
        if (user->opcode == LLVM_SELECT)
            return index == 0 && user->operand_count == 3 &&
                   shape_is_word(shape_of(lowerer->module, user->type)) &&
                   count_local_operands(lowerer, user, 1) +
                           count_local_operands(lowerer, fused, 0) ==
                       4;
        return user->opcode == LLVM_BR;
    default: return user->opcode == LLVM_BR;
    }
}

static bool reads_register(const Lowerer *lowerer, const LlvmInstruction *instruction,
                           uint32_t changed) {
    for (uint32_t i = 0; changed != NO_REGISTER && i < instruction->operand_count; i++)
        if (register_of_value(lowerer, llvm_operands(lowerer->body, instruction)[i].value) ==
            changed)
            return true;
    return false;
}

/* The last statement at which a statement's work would be done, or 0 if it must do its own. */
static StatementId find_fusion(const Lowerer *lowerer, StatementId statement, StatementId end) {
    const LlvmInstruction *instructions = lowerer->body->instructions,
                          *fused = &instructions[statement];
    uint32_t uses = lowerer->registers->use_counts[statement];
    StatementId until = 0;
    for (StatementId at = statement + 1; at < end && at - statement <= FUSE_DISTANCE; at++) {
        const LlvmInstruction *user = &instructions[at];
        for (uint32_t i = 0; i < user->operand_count && i < 3; i++) {
            if (llvm_operands(lowerer->body, user)[i].value != llvm_value(LLVM_RESULT, statement))
                continue;
            if (!absorbs(lowerer, at, i, fused))
                return 0;
            const StatementId done = lowerer->fused_until[at] ? lowerer->fused_until[at] : at;
            until = done > until ? done : until;
            uses--;
        }
        if (uses == 0 && until <= at)
            return until;
        if (makes_call(lowerer, user) ||
            (!lowerer->fused_until[at] &&
             reads_register(lowerer, fused, written_register(lowerer, at))))
            break;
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
