/* wide.c: schoolbook arithmetic on arrays of words. */
#include "engine/semantics/wide.h"

#include <math.h>

typedef uint64_t Wide[WIDE_MOST_WORDS];

static bool bit_at(const uint64_t *value, unsigned position) {
    return value[position / 64] >> position % 64 & 1;
}

static void set_bit(uint64_t *value, unsigned position) {
    value[position / 64] |= (uint64_t)1 << position % 64;
}

static bool is_negative(unsigned width, const uint64_t *value) { return bit_at(value, width - 1); }

static void cut(unsigned width, uint64_t *value) {
    value[(width - 1) / 64] &= integer_mask((width - 1) % 64 + 1);
}

static void fill(unsigned width, uint64_t *value, bool ones) {
    memset(value, ones ? 0xff : 0, wide_words(width) * sizeof *value);
    cut(width, value);
}

static void copy(unsigned width, const uint64_t *value, uint64_t *result) {
    memcpy(result, value, wide_words(width) * sizeof *value);
}

/* Word `index` of the value extended without end, with zeros below it. */
static uint64_t word_at(unsigned width, bool sign, const uint64_t *value, int64_t index) {
    const int64_t last = (width - 1) / 64;
    const uint64_t above = sign && is_negative(width, value) ? UINT64_MAX : 0;
    if (index < 0)
        return 0;
    if (index < last)
        return value[index];
    if (index > last)
        return above;
    return value[last] | (above & ~integer_mask((width - 1) % 64 + 1));
}

void wide_resize(unsigned from, unsigned to, bool sign, const uint64_t *value, uint64_t *result) {
    for (unsigned i = 0; i < wide_words(to); i++)
        result[i] = word_at(from, sign, value, i);
    cut(to, result);
}

static unsigned significant_bits(unsigned width, const uint64_t *value) {
    for (unsigned i = wide_words(width); i-- > 0;)
        if (value[i])
            return 64 * i + 64 - __builtin_clzll(value[i]);
    return 0;
}

static unsigned trailing_zeros(unsigned width, const uint64_t *value) {
    for (unsigned i = 0; i < wide_words(width); i++)
        if (value[i])
            return 64 * i + __builtin_ctzll(value[i]);
    return width;
}

static unsigned count_ones(unsigned width, const uint64_t *value) {
    unsigned count = 0;
    for (unsigned i = 0; i < wide_words(width); i++)
        count += __builtin_popcountll(value[i]);
    return count;
}

bool wide_is_zero(unsigned width, const uint64_t *value) {
    return significant_bits(width, value) == 0;
}

bool wide_compare(IntegerPredicate predicate, unsigned width, const uint64_t *left,
                  const uint64_t *right) {
    unsigned i = wide_words(width) - 1;
    if (left[i] != right[i])
        return integer_compare(predicate, width - 64 * i, left[i], right[i]);
    while (i > 0 && left[i] == right[i])
        i--;
    /* Lower words have no sign, so compare two small numbers that are ordered as they are. */
    return integer_compare(predicate, 64, left[i] > right[i], left[i] < right[i]);
}

bool wide_faults(IntegerOperation operation, unsigned width, const uint64_t *left,
                 const uint64_t *right) {
    if (operation == INTEGER_SDIV || operation == INTEGER_SREM)
        return wide_is_zero(width, right) ||
               (count_ones(width, right) == width && trailing_zeros(width, left) == width - 1);
    return (operation == INTEGER_UDIV || operation == INTEGER_UREM) && wide_is_zero(width, right);
}

/* add and negate_if may work in place. */
static void add(unsigned width, const uint64_t *left, const uint64_t *right, bool subtract,
                uint64_t *result) {
    __uint128_t carry = subtract;
    for (unsigned i = 0; i < wide_words(width); i++, carry >>= 64) {
        carry += (__uint128_t)left[i] + (subtract ? ~right[i] : right[i]);
        result[i] = (uint64_t)carry;
    }
    cut(width, result);
}

static void negate_if(bool negate, unsigned width, const uint64_t *value, uint64_t *result) {
    static const Wide zero;
    add(width, zero, value, negate, result);
}

static void multiply(unsigned width, const uint64_t *left, const uint64_t *right,
                     uint64_t *result) {
    const unsigned words = wide_words(width);
    fill(width, result, false);
    for (unsigned i = 0; i < words; i++) {
        __uint128_t carry = 0;
        for (unsigned j = 0; i + j < words; j++, carry >>= 64) {
            carry += (__uint128_t)left[i] * right[j] + result[i + j];
            result[i + j] = (uint64_t)carry;
        }
    }
    cut(width, result);
}

/* Rightwards; a negative amount shifts left. */
static void shift(unsigned width, bool sign, const uint64_t *value, int64_t amount,
                  uint64_t *result) {
    for (unsigned i = 0; i < wide_words(width); i++) {
        const int64_t source = i + (amount >> 6);
        result[i] = integer_funnel(true, 64, word_at(width, sign, value, source + 1),
                                   word_at(width, sign, value, source), amount & 63);
    }
    cut(width, result);
}

static int64_t shift_amount(unsigned width, const uint64_t *amount) {
    return significant_bits(width, amount) > 32 ? width : (int64_t)amount[0];
}

static void divide_unsigned(unsigned width, const uint64_t *left, const uint64_t *right,
                            uint64_t *quotient, uint64_t *remainder) {
    fill(width, quotient, false);
    fill(width, remainder, false);
    if (significant_bits(width, right) <= 64) {
        for (unsigned i = wide_words(width); i-- > 0;) {
            const __uint128_t part = (__uint128_t)remainder[0] << 64 | left[i];
            quotient[i] = (uint64_t)(part / right[0]);
            remainder[0] = (uint64_t)(part % right[0]);
        }
        return;
    }
    /* A longer divisor takes long division, one bit at a time. */
    for (unsigned position = significant_bits(width, left); position-- > 0;) {
        add(width, remainder, remainder, false, remainder);
        remainder[0] |= bit_at(left, position);
        if (wide_compare(INTEGER_UGE, width, remainder, right)) {
            add(width, remainder, right, true, remainder);
            set_bit(quotient, position);
        }
    }
}

static void divide(bool sign, bool wants_remainder, unsigned width, const uint64_t *left,
                   const uint64_t *right, uint64_t *result) {
    const bool left_negative = sign && is_negative(width, left);
    const bool right_negative = sign && is_negative(width, right);
    Wide dividend, divisor, quotient, remainder;
    negate_if(left_negative, width, left, dividend);
    negate_if(right_negative, width, right, divisor);
    divide_unsigned(width, dividend, divisor, quotient, remainder);
    if (wants_remainder)
        negate_if(left_negative, width, remainder, result);
    else
        negate_if(left_negative != right_negative, width, quotient, result);
}

static bool product_overflows(bool sign, unsigned width, const uint64_t *left,
                              const uint64_t *right) {
    uint64_t a[2 * WIDE_MOST_WORDS], b[2 * WIDE_MOST_WORDS], exact[2 * WIDE_MOST_WORDS];
    wide_resize(width, 2 * width, sign, left, a);
    wide_resize(width, 2 * width, sign, right, b);
    multiply(2 * width, a, b, exact);
    wide_resize(2 * width, width, sign, exact, a);
    wide_resize(width, 2 * width, sign, a, b);
    return wide_compare(INTEGER_NE, 2 * width, b, exact);
}

bool wide_overflows(IntegerOperation operation, bool sign, unsigned width, const uint64_t *left,
                    const uint64_t *right) {
    if (width <= 64)
        return integer_overflows(operation, sign, width, *left, *right);
    if (operation == INTEGER_MUL)
        return product_overflows(sign, width, left, right);
    Wide wrapped, back;
    wide_binary(operation, width, left, right, wrapped);
    if (operation == INTEGER_SHL) {
        shift(width, sign, wrapped, shift_amount(width, right), back);
        return wide_compare(INTEGER_NE, width, back, left);
    }
    /* The result lies below left exactly when something was taken away, unless it wrapped. */
    const bool lowers = !wide_is_zero(width, right) &&
                        (operation == INTEGER_SUB) != (sign && is_negative(width, right));
    return wide_compare(sign ? INTEGER_SLT : INTEGER_ULT, width, wrapped, left) != lowers;
}

static void saturate(IntegerOperation operation, bool sign, unsigned width, const uint64_t *left,
                     const uint64_t *right, uint64_t *result) {
    if (!wide_overflows(operation, sign, width, left, right)) {
        wide_binary(operation, width, left, right, result);
        return;
    }
    /* All ones or all zeros; a signed limit has the opposite top bit. */
    fill(width, result, sign ? !is_negative(width, left) : operation != INTEGER_SUB);
    result[(width - 1) / 64] ^= (uint64_t)sign << (width - 1) % 64;
}

static void choose(IntegerPredicate predicate, unsigned width, const uint64_t *left,
                   const uint64_t *right, uint64_t *result) {
    copy(width, wide_compare(predicate, width, left, right) ? left : right, result);
}

void wide_binary(IntegerOperation operation, unsigned width, const uint64_t *left,
                 const uint64_t *right, uint64_t *result) {
    if (width <= 64) {
        *result = integer_binary(operation, width, *left, *right);
        return;
    }
    switch (operation) {
    case INTEGER_ADD: add(width, left, right, false, result); break;
    case INTEGER_SUB: add(width, left, right, true, result); break;
    case INTEGER_MUL: multiply(width, left, right, result); break;
    case INTEGER_UDIV: divide(false, false, width, left, right, result); break;
    case INTEGER_SDIV: divide(true, false, width, left, right, result); break;
    case INTEGER_UREM: divide(false, true, width, left, right, result); break;
    case INTEGER_SREM: divide(true, true, width, left, right, result); break;
    case INTEGER_SHL: shift(width, false, left, -shift_amount(width, right), result); break;
    case INTEGER_LSHR: shift(width, false, left, shift_amount(width, right), result); break;
    case INTEGER_ASHR: shift(width, true, left, shift_amount(width, right), result); break;
    case INTEGER_UMIN: choose(INTEGER_ULT, width, left, right, result); break;
    case INTEGER_UMAX: choose(INTEGER_UGT, width, left, right, result); break;
    case INTEGER_SMIN: choose(INTEGER_SLT, width, left, right, result); break;
    case INTEGER_SMAX: choose(INTEGER_SGT, width, left, right, result); break;
    case INTEGER_UADD_SAT: saturate(INTEGER_ADD, false, width, left, right, result); break;
    case INTEGER_SADD_SAT: saturate(INTEGER_ADD, true, width, left, right, result); break;
    case INTEGER_USUB_SAT: saturate(INTEGER_SUB, false, width, left, right, result); break;
    case INTEGER_SSUB_SAT: saturate(INTEGER_SUB, true, width, left, right, result); break;
    case INTEGER_USHL_SAT: saturate(INTEGER_SHL, false, width, left, right, result); break;
    case INTEGER_SSHL_SAT: saturate(INTEGER_SHL, true, width, left, right, result); break;
    default:
        for (unsigned i = 0; i < wide_words(width); i++)
            result[i] = integer_binary(operation, 64, left[i], right[i]);
    }
}

void wide_unary(IntegerUnary operation, unsigned width, const uint64_t *value, uint64_t *result) {
    if (width <= 64) {
        *result = integer_unary(operation, width, *value);
        return;
    }
    const unsigned words = wide_words(width);
    Wide reversed;
    fill(width, result, false);
    switch (operation) {
    case INTEGER_ABS: negate_if(is_negative(width, value), width, value, result); break;
    case INTEGER_CTPOP: *result = count_ones(width, value); break;
    case INTEGER_CTLZ: *result = width - significant_bits(width, value); break;
    case INTEGER_CTTZ: *result = trailing_zeros(width, value); break;
    default:
        for (unsigned i = 0; i < words; i++)
            reversed[i] = integer_unary(operation, 64, value[words - 1 - i]);
        shift(64 * words, false, reversed, 64 * words - width, result);
    }
}

void wide_funnel(bool rightwards, unsigned width, const uint64_t *high, const uint64_t *low,
                 const uint64_t *amount, uint64_t *result) {
    if (width <= 64) {
        *result = integer_funnel(rightwards, width, *high, *low, *amount);
        return;
    }
    __uint128_t reduced = 0;
    for (unsigned i = wide_words(width); i-- > 0;)
        reduced = (reduced << 64 | amount[i]) % width;
    const int64_t up = rightwards ? width - (int64_t)reduced : (int64_t)reduced;
    Wide upper, lower;
    shift(width, false, high, -up, upper);
    shift(width, false, low, width - up, lower);
    wide_binary(INTEGER_OR, width, upper, lower, result);
}

FloatBits wide_to_float(FloatFormat format, unsigned width, bool sign, const uint64_t *value) {
    if (width <= 128)
        return float_from_integer(format, width, sign,
                                  (__uint128_t)word_at(width, false, value, 1) << 64 | *value);
    const bool negative = sign && is_negative(width, value);
    Wide magnitude, top;
    negate_if(negative, width, value, magnitude);
    /* Convert the top 128 bits and scale. Their lowest bit stands for all that are dropped. */
    const unsigned length = significant_bits(width, magnitude);
    const unsigned dropped = length > 128 ? length - 128 : 0;
    shift(width, false, magnitude, dropped, top);
    top[0] |= trailing_zeros(width, magnitude) < dropped;
    const FloatBits rounded = wide_to_float(format, 128, false, top);
    const long double scale = ldexpl(negative ? -1 : 1, (int)dropped);
    return float_binary(FLOAT_MUL, format, rounded, float_from_host(format, scale));
}

void wide_from_float(FloatFormat format, unsigned width, bool sign, FloatBits value,
                     uint64_t *result) {
    /* Beyond 128 bits, convert the digits and shift them into place. */
    int dropped = 0;
    const long double number = float_to_host(format, value);
    if (width > 128 && isfinite(number) && fabsl(number) >= 0x1p120L) {
        dropped = ilogbl(number) - 120;
        value =
            float_binary(FLOAT_MUL, format, value, float_from_host(format, ldexpl(1, -dropped)));
    }
    const unsigned converted = width < 128 ? width : 128;
    const __uint128_t digits = float_to_integer(format, converted, sign, value);
    Wide extended;
    wide_resize(converted, width, sign, (uint64_t[]){(uint64_t)digits, (uint64_t)(digits >> 64)},
                extended);
    shift(width, false, extended, -dropped, result);
}
