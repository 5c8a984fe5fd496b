/* special.c: the pure operations of the vectorizer's masks and searches, of fixed-point numbers and
 * of matrices. */
#include "engine/vm/machine/machine.h"
#include "engine/vm/operations/operation.h"

#define FIRST (&operation->operands[0])
#define SECOND (&operation->operands[1])
#define THIRD (&operation->operands[2])
#define RESULT (&operation->result)
#define BITS(operand, lane) lane_bits(operand, registers, lane)
#define GIVE(lane, value) lane_set(RESULT, registers, lane, value)
#define PURE(name)                                                                                 \
    bool operation_##name(__attribute__((unused)) Vm *vm, const VmOperation *operation,            \
                          uint8_t *registers)

PURE(steps) {
    EACH_LANE(lane) GIVE(lane, lane);
    return true;
}

PURE(first_set) {
    uint32_t lane = 0;
    while (lane < FIRST->shape.lanes && !BITS(FIRST, lane))
        lane++;
    GIVE(0, lane);
    return true;
}

PURE(lanes_below) {
    EACH_LANE(lane) GIVE(lane, BITS(FIRST, 0) + lane < BITS(SECOND, 0));
    return true;
}

PURE(compress) {
    uint32_t count = 0;
    EACH_LANE(lane) GIVE(lane, BITS(THIRD, lane));
    EACH_LANE(lane) {
        if (BITS(SECOND, lane))
            GIVE(count++, BITS(FIRST, lane));
    }
    return true;
}

PURE(last_active) {
    FloatBits value = BITS(THIRD, 0);
    for (uint32_t lane = 0; lane < FIRST->shape.lanes; lane++)
        if (BITS(SECOND, lane))
            value = BITS(FIRST, lane);
    GIVE(0, value);
    return true;
}

PURE(match) {
    EACH_LANE(lane) {
        bool found = false;
        for (uint32_t i = 0; i < SECOND->shape.lanes; i++)
            found |= BITS(SECOND, i) == BITS(FIRST, lane);
        GIVE(lane, found && BITS(THIRD, lane));
    }
    return true;
}

PURE(carryless) {
    EACH_LANE(lane) {
        FloatBits sum = 0;
        for (uint32_t bit = 0; bit < LESSER(RESULT->shape.bits, 128); bit++)
            if (BITS(SECOND, lane) >> bit & 1)
                sum ^= BITS(FIRST, lane) << bit;
        GIVE(lane, sum);
    }
    return true;
}

static uint64_t magnitude_of(const VmOperation *operation, const Operand *operand,
                             const uint8_t *registers, uint32_t lane, bool *is_negative) {
    const int64_t value = lane_signed(operand, registers, lane);
    if (!operation->sign || value >= 0)
        return lane_word(operand, registers, lane);
    *is_negative = !*is_negative;
    return -(uint64_t)value;
}

/* Both round downward, as the back end's expansion does. Lanes have up to 64 bits. */
bool operation_fixed_point(Vm *vm, const VmOperation *operation, uint8_t *registers) {
    const uint32_t width = LESSER(RESULT->shape.bits, 64), scale = LESSER(BITS(THIRD, 0), 64);
    EACH_LANE(lane) {
        bool is_negative = false;
        const __uint128_t left = magnitude_of(operation, FIRST, registers, lane, &is_negative);
        const __uint128_t right = magnitude_of(operation, SECOND, registers, lane, &is_negative);
        const bool multiplies = operation->variant == INTEGER_MUL;
        const __uint128_t dividend = multiplies ? left * right : left << scale;
        const __uint128_t divisor = multiplies ? (__uint128_t)1 << scale : right;
        if (divisor == 0)
            return fault_division(vm, true);
        __uint128_t magnitude = dividend / divisor + (is_negative && dividend % divisor);
        const __uint128_t most = (integer_mask(width) >> operation->sign) + is_negative;
        if (BITS(&operation->operands[3], 0) && magnitude > most)
            magnitude = most;
        GIVE(lane, is_negative ? -magnitude : magnitude);
    }
    return true;
}

static FloatBits add_product(const VmOperation *operation, const uint8_t *registers,
                             const FloatBits *sum, FloatBits left, FloatBits right) {
    const FloatFormat format = RESULT->shape.format;
    if (RESULT->shape.kind != SHAPE_FLOAT)
        return (sum ? *sum : 0) + left * right;
    if (sum && BITS(&operation->operands[4], 0))
        return float_fused(format, left, right, *sum);
    const FloatBits product = float_binary(FLOAT_MUL, format, left, right);
    return sum ? float_binary(FLOAT_ADD, format, *sum, product) : product;
}

/* A matrix lies column by column. */
PURE(matrix_product) {
    const uint32_t rows = (uint32_t)GREATER(LESSER(BITS(THIRD, 0), RESULT->shape.lanes), 1);
    const uint32_t inner = LESSER(BITS(&operation->operands[3], 0), FIRST->shape.lanes);
    EACH_LANE(lane) {
        FloatBits sum = 0;
        for (uint32_t i = 0; i < inner; i++)
            sum = add_product(operation, registers, i ? &sum : NULL,
                              BITS(FIRST, i * rows + lane % rows),
                              BITS(SECOND, lane / rows * inner + i));
        GIVE(lane, sum);
    }
    return true;
}
