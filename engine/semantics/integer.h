/* integer.h: the one definition of each operation on integers of 1 to 64 bits. A value is held
 * zero-extended, and so is every result.
 *
 * Where LLVM says poison, these give what the processors give: flags such as nsw are ignored, and
 * a shift's amount counts modulo 32 up to that width, and modulo 64 above it. The functions are
 * inline so that a caller with a constant operation and width gets a single instruction. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define SEMANTICS_INLINE static inline __attribute__((always_inline))

typedef enum {
    INTEGER_ADD,
    INTEGER_SUB,
    INTEGER_MUL,
    INTEGER_UDIV,
    INTEGER_SDIV,
    INTEGER_UREM,
    INTEGER_SREM,
    INTEGER_SHL,
    INTEGER_LSHR,
    INTEGER_ASHR,
    INTEGER_AND,
    INTEGER_OR,
    INTEGER_XOR,
    INTEGER_UMIN,
    INTEGER_UMAX,
    INTEGER_SMIN,
    INTEGER_SMAX,
    INTEGER_UADD_SAT,
    INTEGER_SADD_SAT,
    INTEGER_USUB_SAT,
    INTEGER_SSUB_SAT,
    INTEGER_USHL_SAT,
    INTEGER_SSHL_SAT,
    INTEGER_OPERATION_COUNT
} IntegerOperation;

typedef enum {
    INTEGER_ABS,
    INTEGER_CTPOP,
    INTEGER_CTLZ, /* of 0, the width */
    INTEGER_CTTZ,
    INTEGER_BSWAP,
    INTEGER_BITREVERSE,
    INTEGER_UNARY_COUNT
} IntegerUnary;

typedef enum {
    INTEGER_EQ,
    INTEGER_NE,
    INTEGER_UGT,
    INTEGER_UGE,
    INTEGER_ULT,
    INTEGER_ULE,
    INTEGER_SGT,
    INTEGER_SGE,
    INTEGER_SLT,
    INTEGER_SLE,
    INTEGER_PREDICATE_COUNT
} IntegerPredicate;

SEMANTICS_INLINE uint64_t integer_mask(unsigned width) { return UINT64_MAX >> (64 - width); }
SEMANTICS_INLINE uint64_t integer_sign_bit(unsigned width) { return (uint64_t)1 << (width - 1); }

SEMANTICS_INLINE int64_t integer_signed(unsigned width, uint64_t value) {
    return (int64_t)(value << (64 - width)) >> (64 - width);
}

/* trunc, zext or sext. */
SEMANTICS_INLINE uint64_t integer_resize(unsigned from, unsigned to, bool sign, uint64_t value) {
    return (sign ? (uint64_t)integer_signed(from, value) : value) & integer_mask(to);
}

SEMANTICS_INLINE bool integer_compare(IntegerPredicate predicate, unsigned width, uint64_t left,
                                      uint64_t right) {
    switch (predicate) {
    case INTEGER_EQ: return left == right;
    case INTEGER_NE: return left != right;
    case INTEGER_UGT: return left > right;
    case INTEGER_UGE: return left >= right;
    case INTEGER_ULT: return left < right;
    case INTEGER_ULE: return left <= right;
    case INTEGER_SGT: return integer_signed(width, left) > integer_signed(width, right);
    case INTEGER_SGE: return integer_signed(width, left) >= integer_signed(width, right);
    case INTEGER_SLT: return integer_signed(width, left) < integer_signed(width, right);
    default: return integer_signed(width, left) <= integer_signed(width, right);
    }
}

IntegerPredicate integer_predicate_negated(IntegerPredicate predicate);
IntegerPredicate integer_predicate_swapped(IntegerPredicate predicate);

/* Whether it is a division or remainder by zero, or of the least signed value by -1. */
SEMANTICS_INLINE bool integer_faults(IntegerOperation operation, unsigned width, uint64_t left,
                                     uint64_t right) {
    if (operation == INTEGER_SDIV || operation == INTEGER_SREM)
        return right == 0 || (right == integer_mask(width) && left == integer_sign_bit(width));
    return (operation == INTEGER_UDIV || operation == INTEGER_UREM) && right == 0;
}

/* Whether an ADD, SUB, MUL or SHL wraps, taking its operands as signed or not. */
bool integer_overflows(IntegerOperation operation, bool sign, unsigned width, uint64_t left,
                       uint64_t right);
/* An ADD, SUB or SHL that stops at the end of the range. */
uint64_t integer_saturate(IntegerOperation operation, bool sign, unsigned width, uint64_t left,
                          uint64_t right);

/* The operation must not fault. */
SEMANTICS_INLINE uint64_t integer_binary(IntegerOperation operation, unsigned width, uint64_t left,
                                         uint64_t right) {
    const uint64_t mask = integer_mask(width);
    const int64_t signed_left = integer_signed(width, left);
    const int64_t signed_right = integer_signed(width, right);
    const unsigned amount = right & (width <= 32 ? 31 : 63);
    switch (operation) {
    case INTEGER_ADD: return (left + right) & mask;
    case INTEGER_SUB: return (left - right) & mask;
    case INTEGER_MUL: return (left * right) & mask;
    case INTEGER_UDIV: return left / right;
    case INTEGER_SDIV: return (uint64_t)(signed_left / signed_right) & mask;
    case INTEGER_UREM: return left % right;
    case INTEGER_SREM: return (uint64_t)(signed_left % signed_right) & mask;
    case INTEGER_SHL: return (left << amount) & mask;
    case INTEGER_LSHR: return left >> amount;
    case INTEGER_ASHR: return (uint64_t)(signed_left >> amount) & mask;
    case INTEGER_AND: return left & right;
    case INTEGER_OR: return left | right;
    case INTEGER_XOR: return left ^ right;
    case INTEGER_UMIN: return left < right ? left : right;
    case INTEGER_UMAX: return left > right ? left : right;
    case INTEGER_SMIN: return signed_left < signed_right ? left : right;
    case INTEGER_SMAX: return signed_left > signed_right ? left : right;
    case INTEGER_UADD_SAT: return integer_saturate(INTEGER_ADD, false, width, left, right);
    case INTEGER_SADD_SAT: return integer_saturate(INTEGER_ADD, true, width, left, right);
    case INTEGER_USUB_SAT: return integer_saturate(INTEGER_SUB, false, width, left, right);
    case INTEGER_SSUB_SAT: return integer_saturate(INTEGER_SUB, true, width, left, right);
    case INTEGER_USHL_SAT: return integer_saturate(INTEGER_SHL, false, width, left, right);
    default: return integer_saturate(INTEGER_SHL, true, width, left, right);
    }
}

SEMANTICS_INLINE uint64_t integer_absolute(unsigned width, uint64_t value) {
    return integer_signed(width, value) < 0 ? -value & integer_mask(width) : value;
}

uint64_t integer_unary(IntegerUnary operation, unsigned width, uint64_t value);

/* fshl, or fshr if rightwards. */
SEMANTICS_INLINE uint64_t integer_funnel(bool rightwards, unsigned width, uint64_t high,
                                         uint64_t low, uint64_t amount) {
    amount %= width;
    if (amount == 0)
        return rightwards ? low : high;
    const unsigned up = rightwards ? width - amount : amount;
    return (high << up | low >> (width - up)) & integer_mask(width);
}
