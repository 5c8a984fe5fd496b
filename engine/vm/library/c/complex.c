/* complex.c: complex.h for float and double, by the host's library. The parts of a complex float
 * share a word. On x86-64 it is a vector, and so has a second word, like a complex double. */
#include <complex.h>

#include "engine/vm/library/library.h"

enum { SINGLE, DOUBLE }; /* the variant of a row */

static double complex from_parts(const Call *call, uint64_t real, uint64_t imaginary) {
    if (call->row->variant == SINGLE)
        return __builtin_complex(single_from_bits((uint32_t)real),
                                 single_from_bits((uint32_t)imaginary));
    return __builtin_complex(double_from_bits(real), double_from_bits(imaginary));
}

static double complex argument(const Call *call, size_t index) {
    const uint64_t *words = call->words;
    if (call->row->variant == DOUBLE)
        return from_parts(call, words[2 * index], words[2 * index + 1]);
    const uint64_t both = words[host_is_aarch64(call->vm) ? index : 2 * index];
    return from_parts(call, both, both >> 32);
}

static uint64_t result(Call *call, double complex value) {
    if (call->row->variant == SINGLE)
        return (uint64_t)single_to_bits((float)cimag(value)) << 32 |
               single_to_bits((float)creal(value));
    return return_pair(call, double_to_bits(creal(value)), double_to_bits(cimag(value)));
}

/* The compiler's own helpers take the parts one by one. */
static uint64_t c_multiply(Call *call) {
    const uint64_t *words = call->words;
    return result(call,
                  from_parts(call, words[0], words[1]) * from_parts(call, words[2], words[3]));
}

static uint64_t c_divide(Call *call) {
    const uint64_t *words = call->words;
    return result(call,
                  from_parts(call, words[0], words[1]) / from_parts(call, words[2], words[3]));
}

static uint64_t c_unary(Call *call) {
    const double complex value = argument(call, 0);
    if (call->row->variant == SINGLE)
        return result(call, ((float complex (*)(float complex))call->row->native)(value));
    return result(call, ((double complex (*)(double complex))call->row->native)(value));
}

static uint64_t c_to_real(Call *call) {
    const double complex value = argument(call, 0);
    if (call->row->variant == SINGLE)
        return single_to_bits(((float (*)(float complex))call->row->native)(value));
    return double_to_bits(((double (*)(double complex))call->row->native)(value));
}

static uint64_t c_power(Call *call) {
    const double complex base = argument(call, 0), exponent = argument(call, 1);
    return result(call,
                  call->row->variant == SINGLE ? cpowf(base, exponent) : cpow(base, exponent));
}

/* clang-format off */
#define BOTH(name, implementation)                                                                        \
    {#name "f", implementation, SINGLE, NATIVE(name##f)}, {#name, implementation, DOUBLE, NATIVE(name)}

const LibraryRow complex_rows[] = {
    {"__mulsc3", c_multiply, SINGLE}, {"__muldc3", c_multiply, DOUBLE},
    {"__divsc3", c_divide, SINGLE}, {"__divdc3", c_divide, DOUBLE},
    BOTH(cabs, c_to_real), BOTH(carg, c_to_real), BOTH(creal, c_to_real), BOTH(cimag, c_to_real),
    BOTH(conj, c_unary), BOTH(cproj, c_unary), BOTH(csqrt, c_unary),
    BOTH(cexp, c_unary), BOTH(clog, c_unary), BOTH(cpow, c_power),
    BOTH(csin, c_unary), BOTH(ccos, c_unary), BOTH(ctan, c_unary),
    BOTH(casin, c_unary), BOTH(cacos, c_unary), BOTH(catan, c_unary),
    BOTH(csinh, c_unary), BOTH(ccosh, c_unary), BOTH(ctanh, c_unary),
    BOTH(casinh, c_unary), BOTH(cacosh, c_unary), BOTH(catanh, c_unary),
    {0},
};
/* clang-format on */
