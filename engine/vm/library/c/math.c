/* math.c: math.h, by the host's library. One line gives a function for float, double and long
 * double. */
#include <errno.h>
#include <math.h>

#include "engine/vm/library/library.h"

/* The variant of a row. */
enum { SINGLE, DOUBLE, LONG_DOUBLE };

/* A long double holds the narrower types exactly, so arguments and results pass through one. */
static long double real_argument(const Call *call, uint32_t index) {
    switch (call->row->variant) {
    case SINGLE: return single_from_bits((uint32_t)call->words[index]);
    case DOUBLE: return double_from_bits(call->words[index]);
    default: return call_long_double(call, 2 * index);
    }
}

/* The integer or pointer argument that follows this number of real arguments. */
static uint64_t word_after(const Call *call, uint32_t reals) {
    return call->words[call->row->variant == LONG_DOUBLE ? 2 * reals : reals];
}

/* Also passes the host's errno on to the guest, so clear that before the computation. */
static uint64_t real_result(Call *call, long double value) {
    if (errno)
        guest_fail(call->vm, errno);
    switch (call->row->variant) {
    case SINGLE: return single_to_bits((float)value);
    case DOUBLE: return double_to_bits((double)value);
    default: return return_long_double(call, value);
    }
}

/* Clears errno and calls the row's host function. SIGNATURE(Real) is its type for each of the three
 * reals. */
#define APPLY(call, SIGNATURE, ...)                                                                \
    (errno = 0, (call)->row->variant == SINGLE                                                     \
                    ? ((SIGNATURE(float))(call)->row->native)(__VA_ARGS__)                         \
                : (call)->row->variant == DOUBLE                                                   \
                    ? ((SIGNATURE(double))(call)->row->native)(__VA_ARGS__)                        \
                    : ((SIGNATURE(long double))(call)->row->native)(__VA_ARGS__))
/* clang-format off */
#define UNARY(Real) Real (*)(Real)
#define BINARY(Real) Real (*)(Real, Real)
#define TERNARY(Real) Real (*)(Real, Real, Real)
#define SCALING(Real) Real (*)(Real, int)
#define SPLITTING(Real) Real (*)(Real, int *)
#define DIVIDING(Real) Real (*)(Real, Real, int *)
#define TO_LONG(Real) long (*)(Real)
#define TO_INT(Real) int (*)(Real)
/* clang-format on */

static uint64_t c_unary(Call *call) {
    const long double x = real_argument(call, 0);
    return real_result(call, APPLY(call, UNARY, x));
}

static uint64_t c_binary(Call *call) {
    const long double x = real_argument(call, 0), y = real_argument(call, 1);
    return real_result(call, APPLY(call, BINARY, x, y));
}

static uint64_t c_fma(Call *call) {
    const long double x = real_argument(call, 0), y = real_argument(call, 1);
    return real_result(call, APPLY(call, TERNARY, x, y, real_argument(call, 2)));
}

static uint64_t c_ldexp(Call *call) {
    const long double x = real_argument(call, 0);
    return real_result(call, APPLY(call, SCALING, x, (int32_t)word_after(call, 1)));
}

static uint64_t c_frexp(Call *call) {
    int part = 0;
    const long double x = real_argument(call, 0);
    const uint64_t result = real_result(call, APPLY(call, SPLITTING, x, &part));
    memory_store(call->vm, word_after(call, 1), 4, (uint64_t)part);
    return result;
}

static uint64_t c_remquo(Call *call) {
    int quotient = 0;
    const long double x = real_argument(call, 0), y = real_argument(call, 1);
    const uint64_t result = real_result(call, APPLY(call, DIVIDING, x, y, &quotient));
    memory_store(call->vm, word_after(call, 2), 4, (uint64_t)quotient);
    return result;
}

static uint64_t c_lround(Call *call) {
    return (uint64_t)APPLY(call, TO_LONG, real_argument(call, 0));
}

static uint64_t c_to_int(Call *call) {
    return (uint64_t)APPLY(call, TO_INT, real_argument(call, 0));
}

static void store_real(Call *call, VmAddress address, long double value) {
    if (call->row->variant == LONG_DOUBLE)
        guest_put_long_double(call->vm, address, value);
    else
        memory_store(call->vm, address, call->row->variant == SINGLE ? 4 : 8,
                     real_result(call, value));
}

static uint64_t c_modf(Call *call) {
    long double whole;
    errno = 0;
    const long double fraction = modfl(real_argument(call, 0), &whole);
    store_real(call, word_after(call, 1), whole);
    return real_result(call, fraction);
}

static uint64_t c_sincos(Call *call) {
    const bool single = call->row->variant == SINGLE;
    const double x = (double)real_argument(call, 0);
    errno = 0;
    store_real(call, call->words[1], single ? sinf((float)x) : sin(x));
    store_real(call, call->words[2], single ? cosf((float)x) : cos(x));
    return 0;
}

static uint64_t c_nan(Call *call) {
    errno = 0;
    return real_result(call, NAN);
}

static uint64_t c_fpclassify(Call *call) {
    const long double x = real_argument(call, 0);
    switch (call->row->variant) {
    case SINGLE: return (uint64_t)fpclassify((float)x);
    case DOUBLE: return (uint64_t)fpclassify((double)x);
    default: return (uint64_t)fpclassify(x);
    }
}

/* Every operation rounds to nearest, which is 0 on both targets. */
static uint64_t c_fesetround(Call *call) {
    if ((uint32_t)call->words[0] != 0)
        vm_stop(call->vm, OUTCOME_UNSUPPORTED, "rounding other than to nearest (fesetround)");
    return 0;
}

/* lgamma itself writes a global of the host's, which threads would share. */
static float own_lgammaf(float x) { return lgammaf_r(x, &(int){0}); }
static double own_lgamma(double x) { return lgamma_r(x, &(int){0}); }
static long double own_lgammal(long double x) { return lgammal_r(x, &(int){0}); }

/* clang-format off */
#define REALS_AS(name, implementation, host)                                                              \
    {#name "f", implementation, SINGLE, NATIVE(host##f)}, {#name, implementation, DOUBLE, NATIVE(host)},         \
    {#name "l", implementation, LONG_DOUBLE, NATIVE(host##l)}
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
    REALS(fmin, c_binary), REALS(fmax, c_binary), REALS(fdim, c_binary), REALS(fma, c_fma),
    REALS(fmod, c_binary), REALS(remainder, c_binary), REALS(remquo, c_remquo),
    REALS(ldexp, c_ldexp), REALS(scalbn, c_ldexp), REALS(frexp, c_frexp), REALS(modf, c_modf),
    REALS(logb, c_unary), REALS(ilogb, c_to_int), REALS(nan, c_nan),
    REALS(__fpclassify, c_fpclassify), REALS(__isnan, c_to_int), REALS(__isinf, c_to_int),
    REALS(__finite, c_to_int), REALS(__signbit, c_to_int),
    {"sincosf", c_sincos, SINGLE}, {"sincos", c_sincos, DOUBLE},
    {"lgammaf_r", c_frexp, SINGLE, NATIVE(lgammaf_r)},
    {"lgamma_r", c_frexp, DOUBLE, NATIVE(lgamma_r)},
    {"fesetround", c_fesetround},
    {"fegetround|feclearexcept", return_variant},
    {0},
};
/* clang-format on */
