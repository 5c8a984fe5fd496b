/* arithmetic.c: chooses the op for an operation by its type and its constant operands. */
#include "engine/llvm/operations.h"
#include "engine/vm/lower/lower.h"

typedef struct {
    Opcode narrow, narrow_constant, wide, wide_constant; /* 0 where there is none */
} Forms;

#define INTEGER_FORMS(unused, name)                                                                \
    [INTEGER_##name] = {OP_##name##_32, OP_##name##_32_K, OP_##name##_64, OP_##name##_64_K},
#define DIVISION_FORMS(unused, name) [INTEGER_##name] = {OP_##name##_32, 0, OP_##name##_64},
#define FLOAT_FORMS(unused, name)                                                                  \
    [FLOAT_##name] = {OP_F##name##_32, OP_F##name##_32_K, OP_F##name##_64, OP_F##name##_64_K},
#define COMPARISON_FORMS(unused, name)                                                             \
    [INTEGER_##name] = {{OP_SET_##name, OP_SET_##name##_K},                                        \
                        {OP_IF_##name, OP_IF_##name##_K},                                          \
                        {OP_SELECT_IF_##name}},

static const Forms integer_forms[INTEGER_OPERATION_COUNT] = {
    FAST_INTEGER_OPERATIONS(INTEGER_FORMS, ) DIVISIONS(DIVISION_FORMS, )};
static const Forms float_forms[] = {FAST_FLOAT_OPERATIONS(FLOAT_FORMS, )};

typedef enum { USE_SET, USE_BRANCH, USE_SELECT } ComparisonUse;
/* By predicate, use, and whether the right side is a constant. */
static const Opcode comparison_forms[][3][2] = {INTEGER_PREDICATES(COMPARISON_FORMS, )};

static bool are_words(Operand first, Operand second, Operand third) {
    return shape_is_word(first.shape) && shape_is_word(second.shape) && shape_is_word(third.shape);
}

static bool is_native_width(uint32_t bits) { return bits == 32 || bits == 64; }

uint32_t fast_float_bits(const Lowerer *lowerer, Shape shape) {
    if (shape.kind != SHAPE_FLOAT || shape.vector || lowerer->program->uses_float_environment)
        return 0;
    return is_native_width(shape.bits) ? shape.bits : 0;
}

static void emit_form(Lowerer *lowerer, Forms forms, bool wide, Op op, Operand left,
                      Operand right) {
    const Opcode with_constant = wide ? forms.wide_constant : forms.narrow_constant;
    op.b = register_of(lowerer, left);
    if (right.immediate && with_constant) {
        op.k = right.bits;
        emit(lowerer, with_constant, op);
    } else {
        op.c = register_of(lowerer, right);
        emit(lowerer, wide ? forms.wide : forms.narrow, op);
    }
}

static bool commutes(IntegerOperation operation) {
    return operation == INTEGER_ADD || operation == INTEGER_MUL || operation_is_bitwise(operation);
}

/* The width, 32 or 64, of the op that computes an operation on `width` bits; 0 if there is none. */
static uint32_t serving_width(IntegerOperation operation, uint32_t width) {
    switch (operation) {
    case INTEGER_AND:
    case INTEGER_OR:
    case INTEGER_XOR:
    case INTEGER_UMIN:
    case INTEGER_UMAX: return 64;
    case INTEGER_LSHR:
    case INTEGER_UDIV:
    case INTEGER_UREM: return width <= 32 ? 32 : 64;
    case INTEGER_ADD:
    case INTEGER_SUB:
    case INTEGER_MUL:
    case INTEGER_SHL:
        /* Only the 32-bit ops mask their result. */
        if (width <= 32)
            return 32;
        return width == 64 ? 64 : 0;
    default:
        if (!integer_forms[operation].wide)
            return 0;
        return is_native_width(width) ? width : 0;
    }
}

void lower_integer(Lowerer *lowerer, IntegerOperation operation, Operand result, Operand left,
                   Operand right) {
    const uint32_t width = result.shape.bits, serving = serving_width(operation, width);
    if (!are_words(result, left, right)) {
        emit_operation(lowerer, (VmOperation){.run = operation_integer,
                                              .variant = operation,
                                              .result = result,
                                              .operands = {left, right}});
    } else if (!serving) {
        const uint32_t b = register_of(lowerer, left), c = register_of(lowerer, right);
        emit(lowerer, OP_INTEGER,
             (Op){.a = result.offset, .b = b, .c = c, .d = width, .e = operation});
    } else {
        const Forms forms = integer_forms[operation];
        const Op op = {.a = result.offset, .d = integer_mask(width)};
        /* An op takes a constant only on the right. */
        if (left.immediate && commutes(operation))
            emit_form(lowerer, forms, serving == 64, op, right, left);
        else
            emit_form(lowerer, forms, serving == 64, op, left, right);
    }
}

void lower_float(Lowerer *lowerer, FloatOperation operation, Operand result, Operand left,
                 Operand right) {
    const uint32_t bits = fast_float_bits(lowerer, result.shape);
    if (bits && operation < COUNT_OF(float_forms) && are_words(result, left, right))
        emit_form(lowerer, float_forms[operation], bits == 64, (Op){.a = result.offset}, left,
                  right);
    else
        emit_operation(lowerer, (VmOperation){.run = operation_float,
                                              .variant = operation,
                                              .result = result,
                                              .operands = {left, right}});
}

void lower_float_unary(Lowerer *lowerer, FloatUnary operation, Operand result, Operand value) {
    const uint32_t bits = fast_float_bits(lowerer, result.shape);
    if (bits && operation == FLOAT_NEG)
        lower_integer(lowerer, INTEGER_XOR, result, value,
                      immediate_operand(bits, integer_sign_bit(bits)));
    else if (bits && operation == FLOAT_ABS)
        lower_integer(lowerer, INTEGER_AND, result, value,
                      immediate_operand(bits, integer_mask(bits - 1)));
    else if (bits && operation == FLOAT_SQRT)
        emit(lowerer, bits == 64 ? OP_FSQRT_64 : OP_FSQRT_32,
             (Op){.a = result.offset, .b = register_of(lowerer, value)});
    else
        emit_operation(lowerer, (VmOperation){.run = operation_float_unary,
                                              .variant = operation,
                                              .result = result,
                                              .operands = {value}});
}

/* Fills in the operands of a comparison of words, and returns its opcode. */
static Opcode form_comparison(Lowerer *lowerer, ComparisonUse use, IntegerPredicate predicate,
                              Operand left, Operand right, Op *op) {
    if (left.immediate && !right.immediate)
        return form_comparison(lowerer, use, integer_predicate_swapped(predicate), right, left, op);
    /* A signed comparison first shifts each sign to the top of its word. */
    const uint32_t shift = PREDICATE_IS_SIGNED(predicate) ? 64 - left.shape.bits : 0;
    op->b = register_of(lowerer, left);
    if (right.immediate) {
        op->c = shift;
        op->k = right.bits << shift;
    } else {
        op->c = right.offset;
        op->k = shift;
    }
    return comparison_forms[predicate][use][right.immediate];
}

void lower_compare(Lowerer *lowerer, IntegerPredicate predicate, Operand result, Operand left,
                   Operand right) {
    if (!are_words(result, left, right)) {
        emit_operation(lowerer, (VmOperation){.run = operation_compare,
                                              .variant = predicate,
                                              .result = result,
                                              .operands = {left, right}});
        return;
    }
    Op op = {.a = result.offset};
    const Opcode opcode = form_comparison(lowerer, USE_SET, predicate, left, right, &op);
    emit(lowerer, opcode, op);
}

static Operand operand_of(Lowerer *lowerer, const LlvmInstruction *instruction, uint32_t index) {
    return value_operand(lowerer, &llvm_operands(lowerer->body, instruction)[index]);
}

static void refuse_predicate(Lowerer *lowerer, const LlvmInstruction *comparison) {
    emit_unsupported(lowerer, "'%s %s'", llvm_opcodes[comparison->opcode].spelling,
                     llvm_predicate_spellings[comparison->predicate]);
}

static IntegerPredicate integer_predicate(Lowerer *lowerer, const LlvmInstruction *comparison) {
    IntegerPredicate predicate = INTEGER_EQ;
    if (!llvm_integer_predicate(comparison->predicate, &predicate))
        refuse_predicate(lowerer, comparison);
    return predicate;
}

static FloatPredicate float_predicate(Lowerer *lowerer, const LlvmInstruction *comparison) {
    FloatPredicate predicate = 0;
    if (!llvm_float_predicate(comparison->predicate, &predicate))
        refuse_predicate(lowerer, comparison);
    return predicate;
}

static void branch_on_bits(Lowerer *lowerer, Operand value, uint64_t bits, bool any,
                           uint32_t point) {
    emit_jump(lowerer, any ? OP_IF_ANY : OP_IF_NONE,
              (Op){.a = point, .b = register_of(lowerer, value), .k = bits});
}

static void branch_on_integers(Lowerer *lowerer, const LlvmInstruction *comparison, bool wanted,
                               uint32_t point) {
    IntegerPredicate predicate = integer_predicate(lowerer, comparison);
    if (!wanted)
        predicate = integer_predicate_negated(predicate);
    const LlvmInstruction *masking =
        fused_definition(lowerer, llvm_operands(lowerer->body, comparison)->value);
    if (masking) {
        const Operand value = operand_of(lowerer, masking, 0);
        branch_on_bits(lowerer, value, operand_of(lowerer, masking, 1).bits,
                       predicate == INTEGER_NE, point);
        return;
    }
    Op op = {.a = point};
    const Operand left = operand_of(lowerer, comparison, 0),
                  right = operand_of(lowerer, comparison, 1);
    const Opcode opcode = form_comparison(lowerer, USE_BRANCH, predicate, left, right, &op);
    emit_jump(lowerer, opcode, op);
}

void lower_branch(Lowerer *lowerer, const LlvmOperand *condition, bool wanted, uint32_t point) {
    const LlvmInstruction *fused = fused_definition(lowerer, condition->value);
    if (!fused) {
        branch_on_bits(lowerer, value_operand(lowerer, condition), 1, wanted, point);
    } else if (fused->opcode == LLVM_TRUNC) {
        branch_on_bits(lowerer, operand_of(lowerer, fused, 0), 1, wanted, point);
    } else if (fused->opcode == LLVM_ICMP) {
        branch_on_integers(lowerer, fused, wanted, point);
    } else {
        const FloatPredicate predicate = float_predicate(lowerer, fused);
        const Operand left = operand_of(lowerer, fused, 0);
        const uint32_t b = register_of(lowerer, left),
                       c = register_of(lowerer, operand_of(lowerer, fused, 1));
        emit_jump(lowerer, left.shape.bits == 64 ? OP_FIF_64 : OP_FIF_32,
                  (Op){.a = point, .b = b, .c = c, .k = wanted ? predicate : ~predicate});
    }
}

void lower_select(Lowerer *lowerer, Operand result, Operand condition, Operand chosen,
                  Operand other) {
    if (!are_words(result, chosen, other) || !shape_is_word(condition.shape)) {
        emit_operation(lowerer, (VmOperation){.run = operation_select,
                                              .result = result,
                                              .operands = {condition, chosen, other}});
        return;
    }
    const uint32_t b = register_of(lowerer, condition);
    if (other.immediate)
        emit(lowerer, OP_SELECT_K,
             (Op){.a = result.offset,
                  .b = b,
                  .c = register_of(lowerer, chosen),
                  .d = 1,
                  .k = other.bits});
    else if (chosen.immediate)
        emit(lowerer, OP_SELECT_K,
             (Op){.a = result.offset, .b = b, .c = other.offset, .d = 0, .k = chosen.bits});
    else
        emit(lowerer, OP_SELECT,
             (Op){.a = result.offset, .b = b, .c = chosen.offset, .d = other.offset});
}

static void lower_select_instruction(Lowerer *lowerer, const LlvmInstruction *select) {
    const Operand result = result_operand(lowerer), condition = nth_operand(lowerer, 0);
    const Operand chosen = nth_operand(lowerer, 1), other = nth_operand(lowerer, 2);
    const LlvmInstruction *comparison = NULL;
    if (select->operand_count)
        comparison = fused_definition(lowerer, llvm_operands(lowerer->body, select)->value);
    if (!comparison) {
        lower_select(lowerer, result, condition, chosen, other);
        return;
    }
    const IntegerPredicate predicate = integer_predicate(lowerer, comparison);
    const Operand left = operand_of(lowerer, comparison, 0),
                  right = operand_of(lowerer, comparison, 1);
    emit(lowerer, comparison_forms[predicate][USE_SELECT][0],
         (Op){.a = result.offset,
              .b = left.offset,
              .c = right.offset,
              .d = 64 - left.shape.bits,
              .e = chosen.offset,
              .f = other.offset});
}

static void resize_word(Lowerer *lowerer, bool sign, Operand result, Operand value) {
    const uint64_t mask = integer_mask(result.shape.bits);
    if (result.shape.bits < value.shape.bits)
        emit(lowerer, OP_AND_64_K,
             (Op){.a = result.offset, .b = register_of(lowerer, value), .k = mask});
    else if (sign)
        emit(lowerer, OP_SEXT,
             (Op){.a = result.offset,
                  .b = register_of(lowerer, value),
                  .c = value.shape.bits,
                  .k = mask});
    else
        emit_move(lowerer, result, value);
}

/* Each of these four is false, and emits nothing, if no op does the cast of these scalars. */
static bool resize_scalar(Lowerer *lowerer, bool sign, Operand result, Operand value) {
    if (shape_is_word(result.shape)) {
        resize_word(lowerer, sign, result, value);
        return true;
    }
    if (sign || !shape_is_word(value.shape) || result.shape.size != 16)
        return false;
    emit_move(lowerer, result, value);
    emit(lowerer, OP_CONSTANT, (Op){.a = result.offset + 8});
    return true;
}

static bool float_to_float(Lowerer *lowerer, Operand result, Operand value) {
    const uint32_t from = fast_float_bits(lowerer, value.shape),
                   to = fast_float_bits(lowerer, result.shape);
    if (!from || !to || from == to)
        return false;
    emit(lowerer, to == 64 ? OP_FEXTEND : OP_FTRUNCATE,
         (Op){.a = result.offset, .b = register_of(lowerer, value)});
    return true;
}

static bool word_to_float(Lowerer *lowerer, bool sign, Operand result, Operand value) {
    const uint32_t to = fast_float_bits(lowerer, result.shape);
    if (!to || !shape_is_word(value.shape))
        return false;
    /* The op converts a signed word, which holds any narrower unsigned value too. */
    if (!sign && value.shape.bits >= 64)
        return false;
    const uint32_t width = sign ? value.shape.bits : 64;
    emit(lowerer, to == 64 ? OP_FROM_INTEGER_64 : OP_FROM_INTEGER_32,
         (Op){.a = result.offset, .b = register_of(lowerer, value), .c = width});
    return true;
}

static bool float_to_word(Lowerer *lowerer, bool sign, Operand result, Operand value) {
    const uint32_t from = fast_float_bits(lowerer, value.shape);
    if (!from || !shape_is_word(result.shape))
        return false;
    emit(lowerer, from == 64 ? OP_TO_INTEGER_64 : OP_TO_INTEGER_32,
         (Op){.a = result.offset,
              .b = register_of(lowerer, value),
              .c = result.shape.bits,
              .d = sign});
    return true;
}

static bool cast_by_op(Lowerer *lowerer, Cast cast, bool sign, Operand result, Operand value) {
    if (result.shape.vector || value.shape.vector)
        return false;
    switch (cast) {
    case CAST_RESIZE: return resize_scalar(lowerer, sign, result, value);
    case CAST_FLOAT: return float_to_float(lowerer, result, value);
    case CAST_FROM_INTEGER: return word_to_float(lowerer, sign, result, value);
    case CAST_TO_INTEGER: return float_to_word(lowerer, sign, result, value);
    default: return false;
    }
}

void lower_cast(Lowerer *lowerer, Cast cast, bool sign, Operand result, Operand value) {
    if (cast_by_op(lowerer, cast, sign, result, value))
        return;
    emit_operation(lowerer, (VmOperation){.run = operation_cast,
                                          .variant = cast,
                                          .sign = sign,
                                          .result = result,
                                          .operands = {value}});
}

/* Whether a bitcast between these shapes, of one size in memory, leaves a register as it is. */
static bool bitcast_is_move(Shape from, Shape to) {
    if (!to.vector)
        return !from.vector;
    return !shape_is_packed(to) && !shape_is_packed(from);
}

static void lower_bitcast(Lowerer *lowerer, Operand result, Operand value) {
    if (result.shape.stored_size != value.shape.stored_size) {
        lower_cast(lowerer, CAST_RESIZE, false, result, value); /* between pointers of two sizes */
    } else if (bitcast_is_move(value.shape, result.shape)) {
        emit_move(lowerer, result, value);
    } else if (shape_is_word(result.shape) && !shape_is_packed(value.shape)) {
        lower_decode(lowerer, result, register_of(lowerer, value));
    } else {
        const Operand stored = temporary_operand(lowerer, value.shape);
        lower_encode(lowerer, stored.offset, value);
        lower_decode(lowerer, result, stored.offset);
    }
}

void lower_conversion(Lowerer *lowerer, LlvmOpcode opcode, Operand result, Operand value) {
    switch (opcode) {
    case LLVM_BITCAST: lower_bitcast(lowerer, result, value); break;
    case LLVM_FPTRUNC:
    case LLVM_FPEXT: lower_cast(lowerer, CAST_FLOAT, false, result, value); break;
    case LLVM_FPTOUI:
    case LLVM_FPTOSI:
        lower_cast(lowerer, CAST_TO_INTEGER, opcode == LLVM_FPTOSI, result, value);
        break;
    case LLVM_UITOFP:
    case LLVM_SITOFP:
        lower_cast(lowerer, CAST_FROM_INTEGER, opcode == LLVM_SITOFP, result, value);
        break;
    default: lower_cast(lowerer, CAST_RESIZE, opcode == LLVM_SEXT, result, value);
    }
}

static void lower_float_compare(Lowerer *lowerer, FloatPredicate predicate, Operand result,
                                Operand left, Operand right) {
    const uint32_t bits = fast_float_bits(lowerer, left.shape);
    if (!bits) {
        emit_operation(lowerer, (VmOperation){.run = operation_float_compare,
                                              .variant = predicate,
                                              .result = result,
                                              .operands = {left, right}});
        return;
    }
    const uint32_t b = register_of(lowerer, left), c = register_of(lowerer, right);
    emit(lowerer, bits == 64 ? OP_FSET_64 : OP_FSET_32,
         (Op){.a = result.offset, .b = b, .c = c, .k = predicate});
}

bool lower_arithmetic(Lowerer *lowerer) {
    const LlvmInstruction *instruction = lowered_instruction(lowerer);
    const LlvmOpcode opcode = instruction->opcode;
    const LlvmShape shape = llvm_opcodes[opcode].shape;
    const bool binary = shape == LLVM_SHAPE_BINARY || shape == LLVM_SHAPE_COMPARE;
    if (opcode == LLVM_SELECT) {
        lower_select_instruction(lowerer, instruction);
        return true;
    }
    if (!binary && shape != LLVM_SHAPE_UNARY && shape != LLVM_SHAPE_CAST)
        return false;
    if (lower_contraction(lowerer))
        return true;
    const Operand result = result_operand(lowerer), left = nth_operand(lowerer, 0);
    const Operand right = binary ? nth_operand(lowerer, 1) : left;
    IntegerOperation integer;
    FloatOperation floating;
    if (llvm_integer_operation(opcode, &integer))
        lower_integer(lowerer, integer, result, left, right);
    else if (llvm_float_operation(opcode, &floating))
        lower_float(lowerer, floating, result, left, right);
    else if (opcode == LLVM_ICMP)
        lower_compare(lowerer, integer_predicate(lowerer, instruction), result, left, right);
    else if (opcode == LLVM_FCMP)
        lower_float_compare(lowerer, float_predicate(lowerer, instruction), result, left, right);
    else if (opcode == LLVM_FNEG)
        lower_float_unary(lowerer, FLOAT_NEG, result, left);
    else if (opcode == LLVM_FREEZE)
        emit_move(lowerer, result, left);
    else
        lower_conversion(lowerer, opcode, result, left);
    return true;
}
