/* math.c: math.h, by the host's library. One line gives a function for float, double, long double
 * and _Float128. */
#include <errno.h>

#include "engine/semantics/quad.h"
#include "engine/vm/library/library.h"

/* The variant of a row is a FloatFormat, and FLOAT_EXTENDED stands for the target's long double. */
static FloatFormat format_of(const Call *call) {
    return call->row->variant == FLOAT_EXTENDED ? host_long_double(call->vm)
                                                : (FloatFormat)call->row->variant;
}

static uint32_t words_of_real(const Call *call) {
    return call->row->variant >= FLOAT_EXTENDED ? 2 : 1;
}

static FloatBits real_argument(const Call *call, uint32_t index) {
    const uint64_t *words = call->words + (size_t)index * words_of_real(call);
    return words_of_real(call) == 2 ? (FloatBits)words[1] << 64 | words[0] : words[0];
}

/* The integer or pointer argument that follows this number of real arguments. */
static uint64_t word_after(const Call *call, uint32_t reals) {
    return call->words[(size_t)reals * words_of_real(call)];
}

/* Also passes the host's errno on to the guest, so clear that before the computation. */
static uint64_t real_result(Call *call, FloatBits value) {
    if (errno)
        guest_fail(call->vm, errno);
    return return_pair(call, (uint64_t)value, (uint64_t)(value >> 64));
}

static void store_real(Call *call, VmAddress address, FloatBits value) {
    memory_write(call->vm, address, &value, float_width(format_of(call)) / 8);
}

static long double extended_from_bits(FloatBits bits) {
    return float_to_host(FLOAT_EXTENDED, bits);
}
static FloatBits extended_to_bits(long double value) {
    return float_from_host(FLOAT_EXTENDED, value);
}

/* Clears errno and calls the row's host function. CALL(function, Real, kind) does so for one type,
 * whose values kind##_from_bits and kind##_to_bits convert. */
#define APPLY(call, CALL)                                                                          \
    (errno = 0, format_of(call) == FLOAT_DOUBLE   ? CALL((call)->row->native, double, double)      \
                : format_of(call) == FLOAT_SINGLE ? CALL((call)->row->native, float, single)       \
                : format_of(call) == FLOAT_QUAD                                                    \
                    ? CALL((call)->row->native_quad, Quad, quad)                                   \
                    : CALL((call)->row->native, long double, extended))
/* clang-format off */
#define NTH(kind, index) kind##_from_bits(real_argument(call, index))
#define REAL(kind, value) (FloatBits)kind##_to_bits(value)
#define UNARY(f, Real, kind) REAL(kind, ((Real (*)(Real))(f))(NTH(kind, 0)))
#define BINARY(f, Real, kind) REAL(kind, ((Real (*)(Real, Real))(f))(NTH(kind, 0), NTH(kind, 1)))
#define SCALING(f, Real, kind) REAL(kind, ((Real (*)(Real, int))(f))(NTH(kind, 0), number))
#define SPLITTING(f, Real, kind) REAL(kind, ((Real (*)(Real, int *))(f))(NTH(kind, 0), &number))
#define DIVIDING(f, Real, kind)                                                                    \
    REAL(kind, ((Real (*)(Real, Real, int *))(f))(NTH(kind, 0), NTH(kind, 1), &number))
#define TO_LONG(f, Real, kind) ((long (*)(Real))(f))(NTH(kind, 0))
#define TO_INT(f, Real, kind) ((int (*)(Real))(f))(NTH(kind, 0))
/* clang-format on */

static uint64_t c_unary(Call *call) { return real_result(call, APPLY(call, UNARY)); }
static uint64_t c_binary(Call *call) { return real_result(call, APPLY(call, BINARY)); }
static uint64_t c_lround(Call *call) { return (uint64_t)APPLY(call, TO_LONG); }
static uint64_t c_to_int(Call *call) { return (uint64_t)APPLY(call, TO_INT); }

static uint64_t c_fma(Call *call) {
    errno = 0;
    return real_result(call, float_fused(format_of(call), real_argument(call, 0),
                                         real_argument(call, 1), real_argument(call, 2)));
}

static uint64_t c_ldexp(Call *call) {
    const int number = (int32_t)word_after(call, 1);
    return real_result(call, APPLY(call, SCALING));
}

static uint64_t c_frexp(Call *call) {
    int number = 0;
    const uint64_t result = real_result(call, APPLY(call, SPLITTING));
    memory_store(call->vm, word_after(call, 1), 4, (uint64_t)number);
    return result;
}

static uint64_t c_remquo(Call *call) {
    int number = 0;
    const uint64_t result = real_result(call, APPLY(call, DIVIDING));
    memory_store(call->vm, word_after(call, 2), 4, (uint64_t)number);
    return result;
}

static uint64_t c_modf(Call *call) {
    FloatBits whole;
    const FloatBits fraction = float_fraction(format_of(call), real_argument(call, 0), &whole);
    store_real(call, word_after(call, 1), whole);
    errno = 0;
    return real_result(call, fraction);
}

static uint64_t c_sincos(Call *call) {
    const VmAddress *results = call->words + words_of_real(call);
    store_real(call, results[0], float_unary(FLOAT_SIN, format_of(call), real_argument(call, 0)));
    store_real(call, results[1], float_unary(FLOAT_COS, format_of(call), real_argument(call, 0)));
    return 0;
}

static uint64_t c_nan(Call *call) {
    errno = 0;
    return real_result(call, float_from_host(format_of(call), NAN));
}

/* As a double, which has the same class and sign. */
static double like_argument(const Call *call) {
    static const double by_class[] = {NAN, NAN, INFINITY,     1, DBL_TRUE_MIN,
                                      0,   0,   DBL_TRUE_MIN, 1, INFINITY};
    const FloatBits value = real_argument(call, 0);
    const bool is_negative = value >> (float_width(format_of(call)) - 1) & 1;
    return copysign(by_class[__builtin_ctz(float_class(format_of(call), value))],
                    is_negative ? -1 : 1);
}

static uint64_t c_fpclassify(Call *call) { return (uint64_t)fpclassify(like_argument(call)); }
static uint64_t c_isnan(Call *call) { return isnan(like_argument(call)) != 0; }
static uint64_t c_isinf(Call *call) { return (uint64_t)__builtin_isinf_sign(like_argument(call)); }
static uint64_t c_finite(Call *call) { return isfinite(like_argument(call)) != 0; }
static uint64_t c_signbit(Call *call) { return signbit(like_argument(call)) != 0; }

/* lgamma itself writes a global of the host's, which threads would share. */
static float own_lgammaf(float x) { return lgammaf_r(x, &(int){0}); }
static double own_lgamma(double x) { return lgamma_r(x, &(int){0}); }
static long double own_lgammal(long double x) { return lgammal_r(x, &(int){0}); }
#if LDBL_MANT_DIG != 113
static Quad own_lgammaf128(Quad x) { return lgammaf128_r(x, &(int){0}); }
#endif

/* clang-format off */
#define NATIVE_QUAD(function) .native_quad = (void (*)(void))(function)
#define REALS_AS(name, implementation, host)                                                       \
    {#name "f", implementation, FLOAT_SINGLE, NATIVE(host##f)},                                    \
    {#name, implementation, FLOAT_DOUBLE, NATIVE(host)},                                           \
    {#name "l", implementation, FLOAT_EXTENDED, NATIVE(host##l), NATIVE_QUAD(OF_QUAD(host))},      \
    {#name "f128", implementation, FLOAT_QUAD, NATIVE_QUAD(OF_QUAD(host))}
#define OWN_REALS(name, implementation)                                                            \
    {#name "f", implementation, FLOAT_SINGLE}, {#name, implementation, FLOAT_DOUBLE},              \
    {#name "l", implementation, FLOAT_EXTENDED}, {#name "f128", implementation, FLOAT_QUAD}
#define REALS(name, implementation) REALS_AS(name, implementation, name)

const LibraryRow math_rows[] = {
    REALS(sin, c_unary), REALS(cos, c_unary), REALS(tan, c_unary),
    REALS(asin, c_unary), REALS(acos, c_unary), REALS(atan, c_unary), REALS(atan2, c_binary),
    REALS(sinh, c_unary), REALS(cosh, c_unary), REALS(tanh, c_unary),
    REALS(asinh, c_unary), REALS(acosh, c_unary), REALS(atanh, c_unary),
    REALS(exp, c_unary), REALS(exp2, c_unary), REALS(exp10, c_unary), REALS(expm1, c_unary),
    REALS(log, c_unary), REALS(log2, c_unary), REALS(log10, c_unary), REALS(log1p, c_unary),
    REALS(sqrt, c_unary), REALS(cbrt, c_unary), REALS(pow, c_binary), REALS(hypot, c_binary),
    REALS(erf, c_unary), REALS(erfc, c_unary), REALS(tgamma, c_unary),
    REALS_AS(lgamma, c_unary, own_lgamma),
    REALS(j0, c_unary), REALS(j1, c_unary), REALS(y0, c_unary), REALS(y1, c_unary),
    REALS(floor, c_unary), REALS(ceil, c_unary), REALS(trunc, c_unary), REALS(round, c_unary),
    REALS(rint, c_unary), REALS(nearbyint, c_unary), REALS(roundeven, c_unary),
    REALS(lround, c_lround), REALS_AS(llround, c_lround, lround),
    REALS(lrint, c_lround), REALS_AS(llrint, c_lround, lrint),
    REALS(fabs, c_unary), REALS(copysign, c_binary), REALS(nextafter, c_binary),
    REALS(fmin, c_binary), REALS(fmax, c_binary), REALS(fdim, c_binary), OWN_REALS(fma, c_fma),
    REALS(fmod, c_binary), REALS(remainder, c_binary), REALS(remquo, c_remquo),
    REALS(ldexp, c_ldexp), REALS(scalbn, c_ldexp), REALS(frexp, c_frexp), OWN_REALS(modf, c_modf),
    REALS(logb, c_unary), REALS(ilogb, c_to_int), OWN_REALS(nan, c_nan),
    OWN_REALS(__fpclassify, c_fpclassify), OWN_REALS(__isnan, c_isnan), OWN_REALS(__isinf, c_isinf),
    OWN_REALS(__finite, c_finite), OWN_REALS(__signbit, c_signbit),
    OWN_REALS(sincos, c_sincos),
    {"lgammaf_r", c_frexp, FLOAT_SINGLE, NATIVE(lgammaf_r)},
    {"lgamma_r", c_frexp, FLOAT_DOUBLE, NATIVE(lgamma_r)},
    {0},
};
/* clang-format on */
