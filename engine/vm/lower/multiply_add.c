/* multiply_add.c: a product and a sum, which the back end rounds once where the target can. */
#include "engine/vm/lower/lower.h"

bool target_fuses(const Lowerer *lowerer, Shape shape) {
    return lowerer->target.has_fma && shape.kind == SHAPE_FLOAT &&
           (shape.format == FLOAT_SINGLE || shape.format == FLOAT_DOUBLE);
}

static void lower_fused(Lowerer *lowerer, Operand result, Operand left, Operand right,
                        Operand addend) {
    emit_operation(
        lowerer,
        (VmOperation){.run = operation_fma, .result = result, .operands = {left, right, addend}});
}

void lower_multiply_add(Lowerer *lowerer, Operand result, const Operand arguments[3]) {
    static const Opcode forms[2][2] = {{OP_FMULADD_32, OP_FMULADD_32_K},
                                       {OP_FMULADD_64, OP_FMULADD_64_K}};
    const uint32_t bits = fast_float_bits(lowerer, result.shape);
    if (target_fuses(lowerer, result.shape)) {
        lower_fused(lowerer, result, arguments[0], arguments[1], arguments[2]);
        return;
    }
    if (!bits) {
        const Operand product = temporary_operand(lowerer, result.shape);
        lower_float(lowerer, FLOAT_MUL, product, arguments[0], arguments[1]);
        lower_float(lowerer, FLOAT_ADD, result, product, arguments[2]);
        return;
    }
    /* The op takes a constant factor only on the right. */
    const bool swaps = arguments[0].immediate;
    const Operand left = arguments[swaps], right = arguments[!swaps];
    Op op = {.a = result.offset, .k = right.bits};
    op.b = register_of(lowerer, left);
    op.d = register_of(lowerer, arguments[2]);
    if (!right.immediate)
        op.c = register_of(lowerer, right);
    emit(lowerer, forms[bits == 64][right.immediate], op);
}

bool may_contract(const LlvmInstruction *instruction) {
    return llvm_has_flag(instruction->flags, LLVM_FLAG_CONTRACT) ||
           llvm_has_flag(instruction->flags, LLVM_FLAG_FAST);
}

/* The product that is this operand of the sum and of nothing else, if its factors are still in
 * their registers; or NULL. */
static const LlvmInstruction *find_product(const Lowerer *lowerer, const LlvmInstruction *sum,
                                           uint32_t index) {
    enum { FARTHEST = 256 };
    const LlvmValue value = llvm_operands(lowerer->body, sum)[index].value;
    const StatementId statement = llvm_value_index(value);
    if (llvm_value_kind(value) != LLVM_RESULT || lowerer->statement - statement > FARTHEST)
        return NULL;
    const LlvmInstruction *product = &lowerer->body->instructions[statement];
    if (product->opcode != LLVM_FMUL || product->operand_count != 2 || !may_contract(product))
        return NULL;
    if (product->block != sum->block || lowerer->registers->use_counts[statement] != 1)
        return NULL;
    for (StatementId between = statement; between < lowerer->statement; between++)
        if (overwrites_operand(lowerer, between, product))
            return NULL;
    return product;
}

static Operand negated(Lowerer *lowerer, Operand value) {
    const Operand result = temporary_operand(lowerer, value.shape);
    lower_float_unary(lowerer, FLOAT_NEG, result, value);
    return result;
}

bool lower_contraction(Lowerer *lowerer) {
    const LlvmInstruction *sum = lowered_instruction(lowerer);
    if ((sum->opcode != LLVM_FADD && sum->opcode != LLVM_FSUB) || sum->operand_count != 2)
        return false;
    if (!may_contract(sum) || !target_fuses(lowerer, shape_of(lowerer->module, sum->type)) ||
        llvm_find_attribute(lowerer->module, lowerer->body->trailing, "optnone", NULL))
        return false;
    const uint32_t index = find_product(lowerer, sum, 0) ? 0 : 1;
    const LlvmInstruction *product = find_product(lowerer, sum, index);
    if (!product)
        return false;
    const LlvmOperand *factors = llvm_operands(lowerer->body, product);
    Operand left = value_operand(lowerer, &factors[0]), addend = nth_operand(lowerer, 1 - index);
    if (sum->opcode == LLVM_FSUB && index == 0)
        addend = negated(lowerer, addend);
    if (sum->opcode == LLVM_FSUB && index == 1)
        left = negated(lowerer, left);
    lower_fused(lowerer, result_operand(lowerer), left, value_operand(lowerer, &factors[1]),
                addend);
    return true;
}
