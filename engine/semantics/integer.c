/* integer.c: the integer operations that are too long to inline. */
#include "engine/semantics/integer.h"

IntegerPredicate integer_predicate_negated(IntegerPredicate predicate) {
    static const IntegerPredicate negated[INTEGER_PREDICATE_COUNT] = {
        [INTEGER_EQ] = INTEGER_NE,   [INTEGER_NE] = INTEGER_EQ,   [INTEGER_UGT] = INTEGER_ULE,
        [INTEGER_UGE] = INTEGER_ULT, [INTEGER_ULT] = INTEGER_UGE, [INTEGER_ULE] = INTEGER_UGT,
        [INTEGER_SGT] = INTEGER_SLE, [INTEGER_SGE] = INTEGER_SLT, [INTEGER_SLT] = INTEGER_SGE,
        [INTEGER_SLE] = INTEGER_SGT};
    return negated[predicate];
}

IntegerPredicate integer_predicate_swapped(IntegerPredicate predicate) {
    static const IntegerPredicate swapped[INTEGER_PREDICATE_COUNT] = {
        [INTEGER_EQ] = INTEGER_EQ,   [INTEGER_NE] = INTEGER_NE,   [INTEGER_UGT] = INTEGER_ULT,
        [INTEGER_UGE] = INTEGER_ULE, [INTEGER_ULT] = INTEGER_UGT, [INTEGER_ULE] = INTEGER_UGE,
        [INTEGER_SGT] = INTEGER_SLT, [INTEGER_SGE] = INTEGER_SLE, [INTEGER_SLT] = INTEGER_SGT,
        [INTEGER_SLE] = INTEGER_SGE};
    return swapped[predicate];
}

static __uint128_t extended(bool sign, unsigned width, uint64_t value) {
    return sign ? (__uint128_t)integer_signed(width, value) : value;
}

bool integer_overflows(IntegerOperation operation, bool sign, unsigned width, uint64_t left,
                       uint64_t right) {
    const uint64_t wrapped = integer_binary(operation, width, left, right);
    if (operation == INTEGER_SHL) {
        const IntegerOperation back = sign ? INTEGER_ASHR : INTEGER_LSHR;
        if (right >= width)
            return left != 0;
        return integer_binary(back, width, wrapped, right) != left;
    }
    /* No exact result reaches 2^128, so it is equal modulo that only if it is equal. */
    const __uint128_t a = extended(sign, width, left), b = extended(sign, width, right);
    const __uint128_t result = extended(sign, width, wrapped);
    switch (operation) {
    case INTEGER_ADD: return a + b != result;
    case INTEGER_SUB: return a - b != result;
    default: return a * b != result;
    }
}

uint64_t integer_saturate(IntegerOperation operation, bool sign, unsigned width, uint64_t left,
                          uint64_t right) {
    if (!integer_overflows(operation, sign, width, left, right))
        return integer_binary(operation, width, left, right);
    if (!sign)
        return operation == INTEGER_SUB ? 0 : integer_mask(width);
    /* It ran off the end that has the left operand's sign. */
    return integer_sign_bit(width) - (integer_signed(width, left) >= 0);
}

static uint64_t reverse_bits(uint64_t value) {
    value = (value & 0x5555555555555555) << 1 | (value >> 1 & 0x5555555555555555);
    value = (value & 0x3333333333333333) << 2 | (value >> 2 & 0x3333333333333333);
    value = (value & 0x0f0f0f0f0f0f0f0f) << 4 | (value >> 4 & 0x0f0f0f0f0f0f0f0f);
    return __builtin_bswap64(value);
}

uint64_t integer_unary(IntegerUnary operation, unsigned width, uint64_t value) {
    switch (operation) {
    case INTEGER_ABS: return integer_absolute(width, value);
    case INTEGER_CTPOP: return __builtin_popcountll(value);
    case INTEGER_CTLZ: return value ? __builtin_clzll(value) - (64 - width) : width;
    case INTEGER_CTTZ: return value ? (unsigned)__builtin_ctzll(value) : width;
    case INTEGER_BSWAP: return __builtin_bswap64(value) >> (64 - width);
    default: return reverse_bits(value) >> (64 - width);
    }
}
