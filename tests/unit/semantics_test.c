/* semantics_test.c: each operation against a plainer one, or against the host's own arithmetic. */
#include <math.h>

#include "engine/semantics/wide.h"
#include "tests/support/support.h"

static uint64_t random_word(uint64_t *seed) {
    static const uint64_t edges[] = {0, 1, UINT64_MAX, INT64_MAX, (uint64_t)1 << 63};
    const uint64_t word =
        (uint64_t)test_random(seed, UINT32_MAX) << 32 | test_random(seed, UINT32_MAX);
    return test_random(seed, 3) ? word >> test_random(seed, 64) : edges[word % COUNT_OF(edges)];
}

static int clamp(int value, int least, int most) {
    return value < least ? least : value > most ? most : value;
}

static void test_four_bits_exhaustively(void **state) {
    (void)state;
    for (int left = -8; left < 8; left++)
        for (int right = -8; right < 8; right++) {
            const int a = left & 15, b = right & 15;
            assert_int_equal(integer_binary(INTEGER_SADD_SAT, 4, a, b),
                             clamp(left + right, -8, 7) & 15);
            assert_int_equal(integer_binary(INTEGER_SSUB_SAT, 4, a, b),
                             clamp(left - right, -8, 7) & 15);
            assert_int_equal(integer_binary(INTEGER_USUB_SAT, 4, a, b), clamp(a - b, 0, 15));
            assert_int_equal(integer_binary(INTEGER_SSHL_SAT, 4, a, b & 3),
                             clamp(left * (1 << (b & 3)), -8, 7) & 15);
            assert_int_equal(integer_overflows(INTEGER_MUL, true, 4, a, b),
                             clamp(left * right, -8, 7) != left * right);
            assert_int_equal(integer_faults(INTEGER_SDIV, 4, a, b),
                             right == 0 || left / right == 8);
            for (IntegerPredicate predicate = 0; predicate < INTEGER_PREDICATE_COUNT; predicate++) {
                const bool holds = integer_compare(predicate, 4, a, b);
                assert_int_equal(integer_compare(integer_predicate_negated(predicate), 4, a, b),
                                 !holds);
                assert_int_equal(integer_compare(integer_predicate_swapped(predicate), 4, b, a),
                                 holds);
            }
        }
}

static __uint128_t joined(const uint64_t *words) { return (__uint128_t)words[1] << 64 | words[0]; }

static __uint128_t apply(IntegerOperation operation, __uint128_t left, __uint128_t right) {
    uint64_t result[2];
    wide_binary(operation, 128, (uint64_t[]){left, left >> 64}, (uint64_t[]){right, right >> 64},
                result);
    return joined(result);
}

static void test_wide_against_the_host(void **state) {
    (void)state;
    uint64_t seed = 1, result[2];
    for (int round = 0; round < 2000; round++) {
        const uint64_t left[] = {random_word(&seed), random_word(&seed)},
                       right[] = {random_word(&seed), random_word(&seed)};
        const __uint128_t a = joined(left), b = joined(right);
        const __int128_t x = (__int128_t)a, y = (__int128_t)b;
        const unsigned amount = right[0] % 128;
        __int128_t exact;
        assert_true(apply(INTEGER_SUB, a, b) == a - b && apply(INTEGER_MUL, a, b) == a * b);
        assert_true(apply(INTEGER_SHL, a, amount) == a << amount &&
                    apply(INTEGER_LSHR, a, amount) == a >> amount);
        assert_true(apply(INTEGER_ASHR, a, amount) == (__uint128_t)(x >> amount));
        assert_true(apply(INTEGER_SMAX, a, b) == (x > y ? a : b) &&
                    apply(INTEGER_UMAX, a, b) == (a > b ? a : b));
        assert_true(apply(INTEGER_UADD_SAT, a, b) == (a + b < a ? ~(__uint128_t)0 : a + b));
        assert_true(apply(INTEGER_USHL_SAT, a, amount) ==
                    (a << amount >> amount == a ? a << amount : ~(__uint128_t)0));
        if (!wide_faults(INTEGER_SREM, 128, left, right))
            assert_true(apply(INTEGER_UDIV, a, b) == a / b &&
                        apply(INTEGER_SREM, a, b) == (__uint128_t)(x % y));
        assert_int_equal(wide_overflows(INTEGER_MUL, true, 128, left, right),
                         __builtin_mul_overflow(x, y, &exact));
        assert_int_equal(wide_overflows(INTEGER_SUB, true, 128, left, right),
                         __builtin_sub_overflow(x, y, &exact));
        wide_funnel(false, 128, left, right, right, result);
        assert_true(joined(result) == (amount ? a << amount | b >> (128 - amount) : a));
        wide_unary(INTEGER_BSWAP, 128, left, result);
        assert_int_equal(result[0], __builtin_bswap64(left[1]));
        assert_true(wide_to_float(FLOAT_SINGLE, 128, true, left) == single_to_bits((float)x));
    }
}

static void test_conversions_against_the_host(void **state) {
    (void)state;
    uint64_t seed = 2;
    for (int round = 0; round < 20000; round++) {
        const double value =
            ldexp((double)(int64_t)random_word(&seed), (int)test_random(&seed, 400) - 260);
        const uint64_t bits = double_to_bits(value);
        assert_int_equal(float_convert(FLOAT_DOUBLE, FLOAT_SINGLE, bits),
                         single_to_bits((float)value));
        assert_int_equal(float_convert(FLOAT_SINGLE, FLOAT_DOUBLE, single_to_bits((float)value)),
                         double_to_bits((float)value));
        assert_true(float_to_host(FLOAT_EXTENDED,
                                  float_convert(FLOAT_DOUBLE, FLOAT_EXTENDED, bits)) == value);
        assert_int_equal(float_to_integer_saturated(FLOAT_DOUBLE, 8, true, bits),
                         (int)fmax(-128, fmin(127, value)) & 255);
        assert_int_equal(float_to_integer(FLOAT_DOUBLE, 32, true, bits),
                         double_to_integer(32, true, value));
    }
}

static void test_special_values(void **state) {
    (void)state;
    const uint64_t nan = double_to_bits(NAN), one = double_to_bits(1),
                   negative_zero = double_to_bits(-0.0);
    assert_int_equal(float_binary(FLOAT_MINNUM, FLOAT_DOUBLE, nan, one), one);
    assert_int_equal(float_binary(FLOAT_MAXIMUM, FLOAT_DOUBLE, one, nan), nan);
    assert_int_equal(float_binary(FLOAT_MINIMUM, FLOAT_DOUBLE, 0, negative_zero), negative_zero);
    assert_int_equal(float_convert(FLOAT_DOUBLE, FLOAT_HALF, nan), 0x7e00);
    assert_int_equal(float_convert(FLOAT_DOUBLE, FLOAT_HALF, double_to_bits(65520)), 0x7c00);
    assert_int_equal(float_convert(FLOAT_DOUBLE, FLOAT_BFLOAT, one), 0x3f80);
    assert_int_equal(float_class(FLOAT_DOUBLE, negative_zero), 32);
    assert_int_equal(float_class(FLOAT_HALF, 1), 128);
    for (FloatPredicate predicate = 0; predicate < 16; predicate++) {
        assert_int_equal(float_compare(predicate, FLOAT_DOUBLE, nan, one),
                         double_compare(predicate, NAN, 1));
        assert_int_equal(float_compare(predicate, FLOAT_DOUBLE, negative_zero, 0),
                         double_compare(predicate, 0, 0));
        assert_int_equal(float_compare(predicate, FLOAT_DOUBLE, 0, one),
                         double_compare(predicate, 0, 1));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_four_bits_exhaustively), cmocka_unit_test(test_wide_against_the_host),
        cmocka_unit_test(test_conversions_against_the_host), cmocka_unit_test(test_special_values)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
