/* lanes.c: the pure operations, for every type, by way of engine/semantics. */
#include <fenv.h>

#include "engine/vm/machine/machine.h"
#include "engine/vm/operations/operation.h"

typedef uint64_t Wide[WIDE_MOST_WORDS];

#define FIRST (&operation->operands[0])
#define SECOND (&operation->operands[1])
#define THIRD (&operation->operands[2])
#define RESULT (&operation->result)

static FloatBits cut_bits(FloatBits value, uint32_t bits) {
    return bits < 128 ? value & (((FloatBits)1 << bits) - 1) : value;
}

FloatBits lane_bits(const Operand *operand, const uint8_t *registers, uint32_t lane) {
    const uint8_t *bytes = lane_bytes(operand, registers, lane);
    FloatBits value = word_load_part(bytes, operand->shape.stride);
    if (operand->shape.stride > 8)
        value |= (FloatBits)word_load(bytes + 8) << 64;
    return cut_bits(value, operand->shape.bits);
}

int64_t lane_signed(const Operand *operand, const uint8_t *registers, uint32_t lane) {
    const uint32_t bits = operand->shape.bits;
    return integer_signed(bits < 64 ? bits : 64, lane_word(operand, registers, lane));
}

void lane_set(const Operand *operand, uint8_t *registers, uint32_t lane, FloatBits value) {
    const size_t stride = operand->shape.stride;
    value = cut_bits(value, operand->shape.bits);
    if (lane < operand->shape.lanes)
        memcpy(registers + operand->offset + lane * stride, &value, stride < 16 ? stride : 16);
}

/* A lane as an integer of `width` bits. */
static void read_wide(const Operand *operand, const uint8_t *registers, uint32_t lane,
                      uint32_t width, uint64_t *value) {
    const uint32_t bits = operand->shape.bits;
    const uint8_t *bytes = lane_bytes(operand, registers, lane);
    if (bits <= 64)
        value[0] = word_load_part(bytes, operand->shape.stride);
    else
        memcpy(value, bytes, operand->shape.stride);
    value[(bits - 1) / 64] &= integer_mask((bits - 1) % 64 + 1);
    if (width != bits)
        wide_resize(bits, width, false, value, value);
}

static void write_wide(const Operand *operand, uint8_t *registers, uint32_t lane,
                       const uint64_t *value) {
    const size_t stride = operand->shape.stride;
    memcpy(registers + operand->offset + lane * stride, value, stride);
}

static void copy_lane(const Operand *from, uint32_t from_lane, const Operand *to, uint32_t to_lane,
                      uint8_t *registers) {
    Wide value;
    read_wide(from, registers, from_lane, to->shape.bits, value);
    write_wide(to, registers, to_lane, value);
}

bool operation_integer(Vm *vm, const VmOperation *operation, uint8_t *registers) {
    const uint32_t width = RESULT->shape.bits;
    Wide left, right, result;
    EACH_LANE(lane) {
        read_wide(FIRST, registers, lane, width, left);
        read_wide(SECOND, registers, lane, width, right);
        if (wide_faults(operation->variant, width, left, right))
            return fault_division(vm, wide_is_zero(width, right));
        wide_binary(operation->variant, width, left, right, result);
        write_wide(RESULT, registers, lane, result);
    }
    return true;
}

/* Defines an operation that cannot fail by what it does for each lane. */
#define LANEWISE(name)                                                                             \
    static void name##_lane(const VmOperation *operation, uint8_t *registers, uint32_t lane);      \
    bool operation_##name(Vm *vm, const VmOperation *operation, uint8_t *registers) {              \
        (void)vm;                                                                                  \
        EACH_LANE(lane) name##_lane(operation, registers, lane);                                   \
        return true;                                                                               \
    }                                                                                              \
    static void name##_lane(const VmOperation *operation, uint8_t *registers, uint32_t lane)
#define BITS(operand) lane_bits(operand, registers, lane)
#define GIVE(value) lane_set(RESULT, registers, lane, value)

LANEWISE(integer_unary) {
    Wide value, result;
    read_wide(FIRST, registers, lane, RESULT->shape.bits, value);
    wide_unary(operation->variant, RESULT->shape.bits, value, result);
    write_wide(RESULT, registers, lane, result);
}

LANEWISE(funnel) {
    const uint32_t width = RESULT->shape.bits;
    Wide high, low, amount, result;
    read_wide(FIRST, registers, lane, width, high);
    read_wide(SECOND, registers, lane, width, low);
    read_wide(THIRD, registers, lane, width, amount);
    wide_funnel(operation->variant, width, high, low, amount, result);
    write_wide(RESULT, registers, lane, result);
}

LANEWISE(overflows) {
    const uint32_t width = FIRST->shape.bits;
    Wide left, right;
    read_wide(FIRST, registers, lane, width, left);
    read_wide(SECOND, registers, lane, width, right);
    GIVE(wide_overflows(operation->variant, operation->sign, width, left, right));
}

static bool holds(IntegerPredicate predicate, const VmOperation *operation,
                  const uint8_t *registers, uint32_t lane) {
    const uint32_t width = FIRST->shape.bits;
    Wide left, right;
    read_wide(FIRST, registers, lane, width, left);
    read_wide(SECOND, registers, lane, width, right);
    return wide_compare(predicate, width, left, right);
}

LANEWISE(compare) { GIVE(holds(operation->variant, operation, registers, lane)); }

LANEWISE(three_way) {
    Wide order = {holds(operation->variant, operation, registers, lane)
                      ? 3
                      : holds(INTEGER_NE, operation, registers, lane)};
    wide_resize(2, RESULT->shape.bits, true, order, order);
    write_wide(RESULT, registers, lane, order);
}

#define FORMAT FIRST->shape.format

LANEWISE(float) { GIVE(float_binary(operation->variant, FORMAT, BITS(FIRST), BITS(SECOND))); }
LANEWISE(float_unary) { GIVE(float_unary(operation->variant, FORMAT, BITS(FIRST))); }
LANEWISE(fma) { GIVE(float_fused(FORMAT, BITS(FIRST), BITS(SECOND), BITS(THIRD))); }
LANEWISE(float_class) { GIVE((float_class(FORMAT, BITS(FIRST)) & BITS(SECOND)) != 0); }

LANEWISE(float_compare) {
    if (operation->sign && float_compare(FLOAT_UNORDERED, FORMAT, BITS(FIRST), BITS(SECOND)))
        feraiseexcept(FE_INVALID);
    GIVE(float_compare(operation->variant, FORMAT, BITS(FIRST), BITS(SECOND)));
}

/* By repeated squaring, as the compilers' run-time libraries do it. */
LANEWISE(power) {
    const int32_t exponent = (int32_t)lane_signed(SECOND, registers, lane);
    const FloatBits one = float_from_host(FORMAT, 1);
    FloatBits base = BITS(FIRST), result = one;
    for (uint32_t rest = exponent < 0 ? -(uint32_t)exponent : (uint32_t)exponent; rest; rest /= 2) {
        if (rest & 1)
            result = float_binary(FLOAT_MUL, FORMAT, result, base);
        base = float_binary(FLOAT_MUL, FORMAT, base, base);
    }
    GIVE(exponent < 0 ? float_binary(FLOAT_DIV, FORMAT, one, result) : result);
}

LANEWISE(scale) {
    const int64_t exponent = lane_signed(SECOND, registers, lane);
    GIVE(float_scale(FORMAT, BITS(FIRST), (int)GREATER(LESSER(exponent, INT32_MAX), INT32_MIN)));
}

LANEWISE(frexp) {
    int exponent = 0;
    const FloatBits fraction = float_normalize(FORMAT, BITS(FIRST), &exponent);
    GIVE(operation->variant ? (FloatBits)exponent : fraction);
}

LANEWISE(modf) {
    FloatBits whole;
    const FloatBits fraction = float_fraction(FORMAT, BITS(FIRST), &whole);
    GIVE(operation->variant ? whole : fraction);
}

LANEWISE(cast) {
    const Shape from = FIRST->shape, to = RESULT->shape;
    Wide value;
    read_wide(FIRST, registers, lane, from.bits, value);
    switch ((Cast)operation->variant) {
    case CAST_FLOAT: GIVE(float_convert(from.format, to.format, BITS(FIRST))); return;
    case CAST_FROM_INTEGER:
        GIVE(wide_to_float(to.format, from.bits, operation->sign, value));
        return;
    case CAST_RESIZE: wide_resize(from.bits, to.bits, operation->sign, value, value); break;
    case CAST_TO_INTEGER:
        wide_from_float(from.format, to.bits, operation->sign, BITS(FIRST), value);
        break;
    default: {
        const uint32_t width = to.bits < 128 ? to.bits : 128;
        const __uint128_t result =
            float_to_integer_saturated(from.format, width, operation->sign, BITS(FIRST));
        memcpy(value, &result, sizeof result);
        wide_resize(width, to.bits, operation->sign, value, value);
    }
    }
    write_wide(RESULT, registers, lane, value);
}

LANEWISE(shuffle) {
    const uint32_t index = ((const uint32_t *)operation->data)[lane], lanes = FIRST->shape.lanes;
    if (index >= lanes + SECOND->shape.lanes)
        memset(registers + RESULT->offset + (size_t)lane * RESULT->shape.stride, 0,
               RESULT->shape.stride);
    else
        copy_lane(index < lanes ? FIRST : SECOND, index < lanes ? index : index - lanes, RESULT,
                  lane, registers);
}

static void copy_value(const Operand *from, const Operand *to, uint8_t *registers) {
    memmove(registers + to->offset, operand_bytes(from, registers),
            from->shape.size < to->shape.size ? from->shape.size : to->shape.size);
}

bool operation_select(Vm *vm, const VmOperation *operation, uint8_t *registers) {
    (void)vm;
    if (!FIRST->shape.vector)
        copy_value(lane_word(FIRST, registers, 0) ? SECOND : THIRD, RESULT, registers);
    else
        EACH_LANE(lane) copy_lane(BITS(FIRST) ? SECOND : THIRD, lane, RESULT, lane, registers);
    return true;
}

bool operation_extract(Vm *vm, const VmOperation *operation, uint8_t *registers) {
    (void)vm;
    const FloatBits index = lane_bits(SECOND, registers, 0);
    if (index < FIRST->shape.lanes)
        copy_lane(FIRST, (uint32_t)index, RESULT, 0, registers);
    else
        memset(registers + RESULT->offset, 0, RESULT->shape.size);
    return true;
}

bool operation_insert(Vm *vm, const VmOperation *operation, uint8_t *registers) {
    (void)vm;
    const FloatBits index = lane_bits(THIRD, registers, 0);
    copy_value(FIRST, RESULT, registers);
    if (index < RESULT->shape.lanes)
        copy_lane(SECOND, 0, RESULT, (uint32_t)index, registers);
    return true;
}

bool operation_reduce(Vm *vm, const VmOperation *operation, uint8_t *registers) {
    (void)vm;
    const uint32_t width = RESULT->shape.bits;
    Wide total, value, next;
    read_wide(FIRST, registers, 0, width, total);
    for (uint32_t lane = 1; lane < FIRST->shape.lanes; lane++) {
        read_wide(FIRST, registers, lane, width, value);
        wide_binary(operation->variant, width, total, value, next);
        memcpy(total, next, wide_words(width) * sizeof *next);
    }
    write_wide(RESULT, registers, 0, total);
    return true;
}

bool operation_reduce_float(Vm *vm, const VmOperation *operation, uint8_t *registers) {
    (void)vm;
    const Operand *values = &operation->operands[operation->sign];
    FloatBits total = lane_bits(FIRST, registers, 0);
    for (uint32_t lane = !operation->sign; lane < values->shape.lanes; lane++)
        total = float_binary(operation->variant, FORMAT, total, BITS(values));
    lane_set(RESULT, registers, 0, total);
    return true;
}

LANEWISE(partial_sums) {
    FloatBits sum = BITS(FIRST);
    for (uint32_t i = lane; i < SECOND->shape.lanes; i += RESULT->shape.lanes)
        if (RESULT->shape.kind == SHAPE_FLOAT)
            sum = float_binary(FLOAT_ADD, FORMAT, sum, lane_bits(SECOND, registers, i));
        else
            sum += lane_bits(SECOND, registers, i);
    GIVE(sum);
}

bool operation_encode(Vm *vm, const VmOperation *operation, uint8_t *registers) {
    (void)vm;
    shape_encode(FIRST->shape, operand_bytes(FIRST, registers), registers + RESULT->offset);
    return true;
}

bool operation_decode(Vm *vm, const VmOperation *operation, uint8_t *registers) {
    (void)vm;
    shape_decode(RESULT->shape, operand_bytes(FIRST, registers), registers + RESULT->offset);
    return true;
}
