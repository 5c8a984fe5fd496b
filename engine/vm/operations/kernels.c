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
        const uint64_t sign = PREDICATE_IS_SIGNED(predicate) ? integer_sign_bit(width) : 0;        \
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
    return shape_has_word_lanes(shape) ? __builtin_ctz(shape.stride) : -1;
}

/* Whether it is a vector of 8, 16, 32 or 64-bit lanes. */
static bool has_whole_lanes(Shape shape) {
    return shape_has_word_lanes(shape) && !shape_is_packed(shape);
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
    /* A bitwise operation is the same for any lanes, so the widest serve. */
    if (operation_is_bitwise(operation) && shape.size % PIECE == 0)
        return kernels[operation][3];
    if (shape.bits == 32 && shape.vector && !kernels[operation][2])
        return any_integer_32;
    if (shape.bits == 128)
        return longs[operation];
    if (!has_whole_lanes(shape))
        return NULL;
    return kernels[operation][stride_class(shape)];
}

/* Both shapes are vectors of as many lanes, which each fit a word. */
static OperationFunction *cast_kernel(Cast cast, Shape from, Shape to) {
    static OperationFunction *const resizes[4][4] = {BY_WIDTH(resize_8), BY_WIDTH(resize_16),
                                                     BY_WIDTH(resize_32), BY_WIDTH(resize_64)};
    static OperationFunction *const singles_from_integers[] = BY_WIDTH(singles_from);
    if (cast == CAST_RESIZE)
        return resizes[stride_class(from)][stride_class(to)];
    if (cast == CAST_FROM_INTEGER && is_single(to) && has_whole_lanes(from))
        return singles_from_integers[stride_class(from)];
    if (cast == CAST_TO_INTEGER && is_single(from) && to.bits == 32)
        return singles_to_integers;
    return NULL;
}

static bool is_like_result(const VmOperation *operation, uint32_t operand) {
    return shape_has_same_lanes(operation->operands[operand].shape, operation->result.shape);
}

static bool operands_are_alike(const VmOperation *operation) {
    return shape_has_same_lanes(operation->operands[0].shape, operation->operands[1].shape);
}

static bool is_uniform(const VmOperation *operation) {
    return is_like_result(operation, 0) && is_like_result(operation, 1);
}

/* The first operand and the result are vectors of as many lanes, which each fit a word. */
static OperationFunction *lanewise_kernel(const VmOperation *operation) {
    static OperationFunction *const floats[][2] = {FAST_FLOAT_OPERATIONS(FLOAT_ROW, )};
    static OperationFunction *const compares[] = BY_WIDTH(compare);
    static OperationFunction *const selects[] = BY_WIDTH(select);
    static OperationFunction *const absolutes[] = BY_WIDTH(absolute);
    OperationFunction *run = operation->run;
    const Shape result = operation->result.shape, first = operation->operands[0].shape;
    const int from = stride_class(first), to = stride_class(result);
    if (run == operation_cast)
        return cast_kernel(operation->variant, first, result);
    if (run == operation_float && operation->variant < COUNT_OF(floats)) {
        if (is_uniform(operation) && to >= 2)
            return floats[operation->variant][to - 2];
    } else if (run == operation_integer_unary && operation->variant == INTEGER_ABS) {
        if (is_like_result(operation, 0) && has_whole_lanes(first))
            return absolutes[to];
    } else if (run == operation_select && from == 0) {
        if (is_like_result(operation, 1) && is_like_result(operation, 2))
            return selects[to];
    } else if (operands_are_alike(operation) && to == 0) {
        if (run == operation_float_compare && is_single(first))
            return compare_singles;
        if (run == operation_compare && has_whole_lanes(first))
            return compares[from];
    }
    return NULL;
}

static OperationFunction *find_kernel(const VmOperation *operation) {
    static OperationFunction *const shuffles[] = BY_WIDTH(shuffle);
    static OperationFunction *const reductions[] = BY_WIDTH(reduce);
    OperationFunction *run = operation->run;
    const Shape result = operation->result.shape, first = operation->operands[0].shape;
    const int from = stride_class(first), to = stride_class(result);
    if (run == operation_integer && is_uniform(operation))
        return integer_kernel(operation->variant, result);
    if (run == operation_reduce && has_whole_lanes(first) && result.bits == first.bits)
        return reductions[from];
    if (from < 0 || to < 0)
        return NULL;
    if (run == operation_shuffle && operands_are_alike(operation) && from == to)
        return shuffles[to];
    if (first.lanes != result.lanes)
        return NULL;
    return lanewise_kernel(operation);
}

OperationFunction *operation_fastest(const VmOperation *operation) {
    OperationFunction *kernel = find_kernel(operation);
    return kernel ? kernel : operation->run;
}
