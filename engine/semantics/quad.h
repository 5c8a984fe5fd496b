/* quad.h: binary128 on the host, and glibc's functions of it. */
#pragma once

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "engine/semantics/floating.h"

#if LDBL_MANT_DIG == 113
typedef long double Quad;
#define OF_QUAD(name) name##l
#define QUAD_FROM_STRING strtold
#define QUAD_TO_STRING strfroml
#else
typedef __float128 Quad;
#define OF_QUAD(name) name##f128
#define QUAD_FROM_STRING strtof128
#define QUAD_TO_STRING strfromf128
#endif

/* glibc has these for every compiler, and declares them only to one that it knows has _Float128. */
#if LDBL_MANT_DIG != 113 && !__HAVE_FLOAT128
typedef Quad QuadUnary(Quad), QuadBinary(Quad, Quad);
QuadUnary sqrtf128, floorf128, ceilf128, truncf128, rintf128, roundf128, sinf128, cosf128, tanf128,
    asinf128, acosf128, atanf128, sinhf128, coshf128, tanhf128, expf128, exp2f128, exp10f128,
    logf128, log2f128, log10f128, nearbyintf128, roundevenf128, asinhf128, acoshf128, atanhf128,
    expm1f128, log1pf128, cbrtf128, erff128, erfcf128, tgammaf128, j0f128, j1f128, y0f128, y1f128,
    fabsf128, logbf128;
QuadBinary fmodf128, powf128, atan2f128, hypotf128, copysignf128, nextafterf128, fminf128, fmaxf128,
    fdimf128, remainderf128;
Quad fmaf128(Quad, Quad, Quad), ldexpf128(Quad, int), scalbnf128(Quad, int), frexpf128(Quad, int *),
    modff128(Quad, Quad *), remquof128(Quad, Quad, int *), lgammaf128_r(Quad, int *),
    strtof128(const char *, char **);
long lroundf128(Quad), lrintf128(Quad);
int ilogbf128(Quad), strfromf128(char *, size_t, const char *, Quad);
#endif

static inline Quad quad_from_bits(FloatBits bits) {
    Quad value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline FloatBits quad_to_bits(Quad value) {
    FloatBits bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}
