/* floating.h: the one definition of each floating-point operation. They round as the host's
 * current mode says, which is to nearest outside of float_environment_enter.
 * A value is the bits of its own format, zero-extended; those of the formats up to double fit a
 * uint64_t, which converts both ways. Fast-math flags are ignored. */
#pragma once

#include <string.h>

#include "engine/semantics/integer.h"

typedef __uint128_t FloatBits;

typedef enum {
    FLOAT_HALF,
    FLOAT_BFLOAT,
    FLOAT_SINGLE,
    FLOAT_DOUBLE,
    FLOAT_EXTENDED, /* x86_fp80 */
    FLOAT_QUAD,
} FloatFormat;

/* In the order of x86's control register. */
typedef enum { ROUND_TO_NEAREST, ROUND_DOWNWARD, ROUND_UPWARD, ROUND_TOWARD_ZERO } FloatRounding;

/* Likewise in the bits that x86 has for them. */
enum {
    RAISED_INVALID = 1,
    RAISED_DIVISION_BY_ZERO = 4,
    RAISED_OVERFLOW = 8,
    RAISED_UNDERFLOW = 16,
    RAISED_INEXACT = 32,
    RAISED_ANY = 61,
};

typedef struct {
    FloatRounding rounding;
    unsigned raised;
} FloatEnvironment;

typedef enum {
    FLOAT_ADD,
    FLOAT_SUB,
    FLOAT_MUL,
    FLOAT_DIV,
    FLOAT_REM,
    FLOAT_POW,
    FLOAT_ATAN2,
    FLOAT_COPYSIGN,
    FLOAT_MINNUM, /* the other operand if one is a NaN */
    FLOAT_MAXNUM,
    FLOAT_MINIMUM, /* a NaN if either is */
    FLOAT_MAXIMUM,
} FloatOperation;

// clang-format off
#define FLOAT_FUNCTIONS(X) /* constant, name in libm and after "llvm." */                          \
    X(FLOAT_SQRT, sqrt) X(FLOAT_FLOOR, floor) X(FLOAT_CEIL, ceil) X(FLOAT_TRUNC, trunc)            \
    X(FLOAT_RINT, rint) X(FLOAT_ROUND, round) X(FLOAT_SIN, sin) X(FLOAT_COS, cos)                  \
    X(FLOAT_TAN, tan) X(FLOAT_ASIN, asin) X(FLOAT_ACOS, acos) X(FLOAT_ATAN, atan)                  \
    X(FLOAT_SINH, sinh) X(FLOAT_COSH, cosh) X(FLOAT_TANH, tanh) X(FLOAT_EXP, exp)                  \
    X(FLOAT_EXP2, exp2) X(FLOAT_EXP10, exp10) X(FLOAT_LOG, log) X(FLOAT_LOG2, log2)                \
    X(FLOAT_LOG10, log10) X(FLOAT_NEARBYINT, nearbyint) X(FLOAT_ROUNDEVEN, roundeven)
// clang-format on

#define FLOAT_AS_CONSTANT(constant, name) constant,
typedef enum { FLOAT_NEG, FLOAT_ABS, FLOAT_FUNCTIONS(FLOAT_AS_CONSTANT) } FloatUnary;

/* A predicate is the set of relations for which it holds: "ule" is UNORDERED | LESS | EQUAL. */
enum { FLOAT_EQUAL = 1, FLOAT_GREATER = 2, FLOAT_LESS = 4, FLOAT_UNORDERED = 8 };
typedef unsigned FloatPredicate;

typedef union {
    uint64_t bits;
    double value;
} DoubleBits;

typedef union {
    uint32_t bits;
    float value;
} SingleBits;

SEMANTICS_INLINE double double_from_bits(uint64_t bits) { return (DoubleBits){.bits = bits}.value; }
SEMANTICS_INLINE uint64_t double_to_bits(double value) { return (DoubleBits){.value = value}.bits; }
SEMANTICS_INLINE float single_from_bits(uint32_t bits) { return (SingleBits){.bits = bits}.value; }
SEMANTICS_INLINE uint32_t single_to_bits(float value) { return (SingleBits){.value = value}.bits; }

/* FLOAT_ADD to FLOAT_DIV on the host's own types, for callers that cannot afford a call. */
#define FLOAT_APPLY_ADD(left, right) ((left) + (right))
#define FLOAT_APPLY_SUB(left, right) ((left) - (right))
#define FLOAT_APPLY_MUL(left, right) ((left) * (right))
#define FLOAT_APPLY_DIV(left, right) ((left) / (right))

/* float_compare for the same callers. */
SEMANTICS_INLINE bool double_compare(FloatPredicate predicate, double left, double right) {
    const unsigned relation = (left >= right) + 2 * (left <= right); /* 0 if unordered */
    static const uint8_t relations[] = {FLOAT_UNORDERED, FLOAT_GREATER, FLOAT_LESS, FLOAT_EQUAL};
    return predicate & relations[relation];
}

unsigned float_width(FloatFormat format);
long double float_to_host(FloatFormat format, FloatBits value);
FloatBits float_from_host(FloatFormat format, long double value);

FloatBits float_binary(FloatOperation operation, FloatFormat format, FloatBits left,
                       FloatBits right);
FloatBits float_unary(FloatUnary operation, FloatFormat format, FloatBits value);
/* Rounded once. */
FloatBits float_fused(FloatFormat format, FloatBits left, FloatBits right, FloatBits addend);
bool float_compare(FloatPredicate predicate, FloatFormat format, FloatBits left, FloatBits right);
/* The one bit of llvm.is.fpclass's mask that value has. */
unsigned float_class(FloatFormat format, FloatBits value);

/* As ldexp, frexp and modf. */
FloatBits float_scale(FloatFormat format, FloatBits value, int exponent);
FloatBits float_normalize(FloatFormat format, FloatBits value, int *exponent);
FloatBits float_fraction(FloatFormat format, FloatBits value, FloatBits *whole);

/* The operations between these two obey the environment, and add to its raised exceptions. */
void float_environment_enter(const FloatEnvironment *environment);
void float_environment_leave(FloatEnvironment *environment);
FloatRounding float_rounding(void);

FloatBits float_convert(FloatFormat from, FloatFormat to, FloatBits value);
/* It raises nothing. */
FloatBits float_convert_rounding(FloatRounding rounding, FloatFormat from, FloatFormat to,
                                 FloatBits value);
/* Integers are zero-extended and have 1 to 128 bits. */
FloatBits float_from_integer(FloatFormat format, unsigned width, bool sign, __uint128_t value);
/* What does not fit, which LLVM calls poison, gives what x86-64 gives. */
__uint128_t float_to_integer(FloatFormat format, unsigned width, bool sign, FloatBits value);
__uint128_t float_to_integer_saturated(FloatFormat format, unsigned width, bool sign,
                                       FloatBits value);

/* float_to_integer at up to 64 bits, without a call in the usual case. */
SEMANTICS_INLINE uint64_t double_to_integer(unsigned width, bool sign, double value) {
    if (value > -0x1p31 && value < 0x1p31)
        return (uint64_t)(int64_t)value & integer_mask(width);
    return (uint64_t)float_to_integer(FLOAT_DOUBLE, width, sign, double_to_bits(value));
}
