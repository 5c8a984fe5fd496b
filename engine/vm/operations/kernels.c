/* kernels.c: copies of the common vector operations for one lane type each, which the compiler
 * turns into the host's vector instructions. Those that keep the lane type work on whole pieces of
 * 16 bytes, since a vector's register is padded to that. */
#include "engine/vm/machine/machine.h"
#include "engine/vm/operations/operation.h"

#define PIECE 16

#define KERNEL(name)                                                                               \
    SEMANTICS_INLINE void name##_body(const VmOperation *operation, uint8_t *out,                  \
                                      const uint8_t *first, const uint8_t *second,                 \
                                      const uint8_t *registers);                                   \
    static bool name(Vm *vm, const VmOperation *operation, uint8_t *registers) {                   \
        (void)vm;                                                                                  \
        name##_body(operation, registers + operation->result.offset,                               \
                    operand_bytes(&operation->operands[0], registers),                             \
                    operand_bytes(&operation->operands[1], registers), registers);                 \
        return true;                                                                               \
    }                                                                                              \
    SEMANTICS_INLINE void name##_body(const VmOperation *operation, uint8_t *out,                  \
                                      const uint8_t *first,                                        \
                                      __attribute__((unused)) const uint8_t *second,               \
                                      __attribute__((unused)) const uint8_t *registers)

#define PIECEWISE(name, Type, expression)                                                          \
    KERNEL(name) {                                                                                 \
        for (uint32_t at = 0, size = operation->result.shape.size; at < size; at += PIECE) {       \
            Type lefts[PIECE / sizeof(Type)], rights[PIECE / sizeof(Type)];                        \
            memcpy(lefts, first + at, PIECE);                                                      \
            memcpy(rights, second + at, PIECE);                                                    \
            for (size_t i = 0; i < PIECE / sizeof(Type); i++) {                                    \
                const Type left = lefts[i], right = rights[i];                                     \
                lefts[i] = (expression);                                                           \
            }                                                                                      \
            memcpy(out + at, lefts, PIECE);                                                        \
        }                                                                                          \
    }

SEMANTICS_INLINE uint64_t get(const uint8_t *lanes, size_t lane, unsigned bits) {
    return word_load_part(lanes + lane * (bits / 8), bits / 8);
}

SEMANTICS_INLINE void put(uint8_t *lanes, size_t lane, unsigned bits, uint64_t value) {
    memcpy(lanes + lane * (bits / 8), &value, bits / 8);
}

#define LANES(lane)                                                                                \
    for (uint32_t lane = 0, lanes = operation->result.shape.lanes; lane < lanes; lane++)
#define WIDTHS(X, Y) X(Y, 8) X(Y, 16) X(Y, 32) X(Y, 64)
#define BY_WIDTH(name)                                                                             \
    { name##_8, name##_16, name##_32, name##_64 }

#define INTEGER_KERNEL(name, bits)                                                                 \
    PIECEWISE(integer_##name##_##bits, uint##bits##_t,                                             \
              integer_binary(INTEGER_##name, bits, left, right))
#define INTEGER_KERNELS(unused, name) WIDTHS(INTEGER_KERNEL, name)
#define INTEGER_ROW(unused, name) [INTEGER_##name] = BY_WIDTH(integer_##name),
FAST_INTEGER_OPERATIONS(INTEGER_KERNELS, )

#define FLOAT_KERNELS(unused, name)                                                                \
    PIECEWISE(single_##name, float, FLOAT_APPLY_##name(left, right))                               \
    PIECEWISE(double_##name, double, FLOAT_APPLY_##name(left, right))
#define FLOAT_ROW(unused, name) [FLOAT_##name] = {single_##name, double_##name},
FAST_FLOAT_OPERATIONS(FLOAT_KERNELS, )

#define RESIZE_KERNEL(from, to)                                                                    \
    KERNEL(resize_##from##_##to) {                                                                 \
        const uint64_t sign =                                                                      \
            operation->sign ? integer_sign_bit(operation->operands[0].shape.bits) : 0;             \
        const uint64_t mask = integer_mask(operation->result.shape.bits);                          \
        LANES(lane) put(out, lane, to, ((get(first, lane, from) ^ sign) - sign) & mask);           \
    }

#define WIDTH_KERNELS(unused, width)                                                               \
    RESIZE_KERNEL(width, 8)                                                                        \
    RESIZE_KERNEL(width, 16)                                                                       \
    RESIZE_KERNEL(width, 32) RESIZE_KERNEL(width, 64) KERNEL(absolute_##width) {                   \
        LANES(lane) put(out, lane, width, integer_absolute(width, get(first, lane, width)));       \
    }                                                                                              \
    KERNEL(compare_##width) {                                                                      \
        const IntegerPredicate predicate = operation->variant;                                     \
        const uint64_t sign = predicate >= INTEGER_SGT ? integer_sign_bit(width) : 0;              \
        const uint8_t answers[] = {integer_compare(predicate, 64, 0, 0),                           \
                                   integer_compare(predicate, 64, 0, 1),                           \
                                   integer_compare(predicate, 64, 1, 0)};                          \
        LANES(lane) {                                                                              \
            const uint64_t left = get(first, lane, width) ^ sign,                                  \
                           right = get(second, lane, width) ^ sign;                                \
            out[lane] = answers[(left < right) + 2 * (left > right)];                              \
        }                                                                                          \
    }                                                                                              \
    KERNEL(singles_from_##width) {                                                                 \
        LANES(lane) {                                                                              \
            const uint64_t value = get(first, lane, width);                                        \
            put(out, lane, 32,                                                                     \
                single_to_bits(operation->sign ? (float)integer_signed(width, value)               \
                                               : (float)value));                                   \
        }                                                                                          \
    }                                                                                              \
    KERNEL(select_##width) {                                                                       \
        const uint8_t *choices[] = {operand_bytes(&operation->operands[2], registers), second};    \
        LANES(lane) put(out, lane, width, get(choices[first[lane] & 1], lane, width));             \
    }                                                                                              \
    KERNEL(shuffle_##width) {                                                                      \
        const uint32_t *indices = operation->data, count = operation->operands[0].shape.lanes;     \
        LANES(lane) {                                                                              \
            const uint32_t index = indices[lane];                                                  \
            put(out, lane, width,                                                                  \
                index < count       ? get(first, index, width)                                     \
                : index < 2 * count ? get(second, index - count, width)                            \
                                    : 0);                                                          \
        }                                                                                          \
    }                                                                                              \
    KERNEL(reduce_##width) {                                                                       \
        uint64_t total = get(first, 0, width);                                                     \
        for (uint32_t lane = 1; lane < operation->operands[0].shape.lanes; lane++)                 \
            total = integer_binary(operation->variant, width, total, get(first, lane, width));     \
        word_store(out, total);                                                                    \
    }
WIDTHS(WIDTH_KERNELS, )

KERNEL(compare_singles) {
    LANES(lane)
    out[lane] = double_compare(operation->variant, single_from_bits(get(first, lane, 32)),
                               single_from_bits(get(second, lane, 32)));
}

KERNEL(singles_to_integers) {
    LANES(lane)
    put(out, lane, 32,
        double_to_integer(32, operation->sign, single_from_bits(get(first, lane, 32))));
}

/* For the operations that have no kernel of their own, divisions above all. */
static bool any_integer_32(Vm *vm, const VmOperation *operation, uint8_t *registers) {
    const uint8_t *first = operand_bytes(&operation->operands[0], registers),
                  *second = operand_bytes(&operation->operands[1], registers);
    LANES(lane) {
        const uint64_t left = get(first, lane, 32), right = get(second, lane, 32);
        if (integer_faults(operation->variant, 32, left, right))
            return fault_division(vm, right == 0);
        put(registers + operation->result.offset, lane, 32,
            integer_binary(operation->variant, 32, left, right));
    }
    return true;
}

#define LONG_KERNEL(name, expression) PIECEWISE(long_##name, __uint128_t, expression)
LONG_KERNEL(add, left + right)
LONG_KERNEL(sub, left - right)
LONG_KERNEL(mul, left *right)
LONG_KERNEL(shl, right < 128 ? left << right : 0)
LONG_KERNEL(lshr, right < 128 ? left >> right : 0)

/* 0 to 3 for lanes of 1 to 8 bytes, else -1. */
static int stride_class(Shape shape) {
    return shape.vector && shape.stride <= 8 ? __builtin_ctz(shape.stride) : -1;
}

static bool is_single(Shape shape) { return shape.kind == SHAPE_FLOAT && shape.bits == 32; }

static OperationFunction *integer_kernel(IntegerOperation operation, Shape shape) {
    static OperationFunction *const kernels[INTEGER_OPERATION_COUNT][4] = {
        FAST_INTEGER_OPERATIONS(INTEGER_ROW, )};
    static OperationFunction *const longs[INTEGER_OPERATION_COUNT] = {[INTEGER_ADD] = long_add,
                                                                      [INTEGER_SUB] = long_sub,
                                                                      [INTEGER_MUL] = long_mul,
                                                                      [INTEGER_SHL] = long_shl,
                                                                      [INTEGER_LSHR] = long_lshr};
    const bool bitwise =
        operation == INTEGER_AND || operation == INTEGER_OR || operation == INTEGER_XOR;
    if (bitwise && shape.size % PIECE == 0)
        return kernels[operation][3];
    if (shape.bits == 32 && shape.vector && !kernels[operation][2])
        return any_integer_32;
    if (shape.bits == 128)
        return longs[operation];
    return stride_class(shape) < 0 || shape_is_packed(shape)
               ? NULL
               : kernels[operation][stride_class(shape)];
}

static OperationFunction *find_kernel(const VmOperation *operation) {
    static OperationFunction *const floats[][2] = {FAST_FLOAT_OPERATIONS(FLOAT_ROW, )};
    static OperationFunction *const resizes[4][4] = {BY_WIDTH(resize_8), BY_WIDTH(resize_16),
                                                     BY_WIDTH(resize_32), BY_WIDTH(resize_64)};
    static OperationFunction *const compares[] = BY_WIDTH(compare),
                                    *const selects[] = BY_WIDTH(select),
                                    *const shuffles[] = BY_WIDTH(shuffle),
                                    *const reductions[] = BY_WIDTH(reduce);
    static OperationFunction *const absolutes[] = BY_WIDTH(absolute);
    static OperationFunction *const singles_from_integers[] = BY_WIDTH(singles_from);
    OperationFunction *run = operation->run;
    const Shape result = operation->result.shape, first = operation->operands[0].shape;
    const Shape second = operation->operands[1].shape, third = operation->operands[2].shape;
    const int from = stride_class(first), to = stride_class(result);
    const bool pair = shape_has_same_lanes(first, second),
               uniform = pair && shape_has_same_lanes(first, result);
    if (run == operation_integer && uniform)
        return integer_kernel(operation->variant, result);
    if (run == operation_reduce && from >= 0 && !shape_is_packed(first) &&
        result.bits == first.bits)
        return reductions[from];
    if (from < 0 || to < 0)
        return NULL;
    if (run == operation_shuffle && pair && from == to)
        return shuffles[to];
    if (first.lanes != result.lanes)
        return NULL;
    if (run == operation_float && uniform && operation->variant <= FLOAT_DIV && to >= 2)
        return floats[operation->variant][to - 2];
    if (run == operation_integer_unary && operation->variant == INTEGER_ABS &&
        shape_has_same_lanes(first, result) && !shape_is_packed(first))
        return absolutes[to];
    if (run == operation_float_compare && pair && to == 0 && is_single(first))
        return compare_singles;
    if (run == operation_cast && operation->variant == CAST_FROM_INTEGER && is_single(result) &&
        !shape_is_packed(first))
        return singles_from_integers[from];
    if (run == operation_cast && operation->variant == CAST_TO_INTEGER && is_single(first) &&
        result.bits == 32)
        return singles_to_integers;
    if (run == operation_cast && operation->variant == CAST_RESIZE)
        return resizes[from][to];
    if (run == operation_compare && pair && to == 0 && !shape_is_packed(first))
        return compares[from];
    if (run == operation_select && from == 0 && shape_has_same_lanes(second, result) &&
        shape_has_same_lanes(third, result))
        return selects[to];
    return NULL;
}

OperationFunction *operation_fastest(const VmOperation *operation) {
    OperationFunction *kernel = find_kernel(operation);
    return kernel ? kernel : operation->run;
}
