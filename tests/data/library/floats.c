/* Rounding modes, exception flags, and the mathematics of binary128. */
#include <fenv.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <xmmintrin.h>

#include "show.h"

typedef __float128 Quad;
Quad floorf128(Quad), sqrtf128(Quad), expf128(Quad), fmodf128(Quad, Quad), frexpf128(Quad, int *);
Quad strtof128(const char *, char **);

#define EXACT(value) printf("%d: %La\n", __LINE__, (long double)(value))
#define RAISED(value) (feclearexcept(FE_ALL_EXCEPT), sink = (value), NUMBER(fetestexcept(FE_ALL_EXCEPT)))

volatile double one = 1, three = 3, zero = 0, huge = DBL_MAX, tiny = DBL_MIN, sink;
volatile long odd = (1L << 53) + 1;

static void round_everything(int mode) {
    NUMBER(fesetround(mode) == 0 && fegetround() == mode);
    NUMBER(FLT_ROUNDS);
    EXACT(one / three);
    EXACT((float)(-one / three));
    EXACT((long double)one / three);
    EXACT((double)-odd);
    EXACT((float)huge);
    EXACT(rint(one / 2) + nearbyint(-three / 2) + lrint(three / 2));
    EXACT(sqrt(three));
    EXACT(strtod("0.1", NULL));
    printf("%.0f %.1f\n", one / 2, -one / 4);
    EXACT(_mm_cvtss_f32(_mm_div_ps(_mm_set1_ps(one), _mm_set1_ps(three))));
}

static void flags(void) {
    fexcept_t saved;
    fenv_t environment;
    RAISED(one + three);
    RAISED(one / three);
    RAISED(zero / zero);
    RAISED(huge * three);
    RAISED(tiny * tiny);
    RAISED((float)huge);
    RAISED((float)tiny);
    RAISED((int)huge);
    RAISED((int)(three / 2));
    RAISED(sqrt(-one));
    RAISED(nearbyint(three / 2));
    RAISED(one / zero);
    fegetexceptflag(&saved, FE_ALL_EXCEPT);
    feholdexcept(&environment);
    NUMBER(fetestexcept(FE_ALL_EXCEPT));
    feraiseexcept(FE_INVALID);
    feupdateenv(&environment);
    NUMBER(fetestexcept(FE_ALL_EXCEPT));
    fesetexceptflag(&saved, FE_ALL_EXCEPT);
    NUMBER(fetestexcept(FE_ALL_EXCEPT));
    NUMBER(fesetround(12345) != 0);
    fesetenv(FE_DFL_ENV);
    _MM_SET_ROUNDING_MODE(_MM_ROUND_UP);
    EXACT(one / three);
    NUMBER(_mm_getcsr());
    fesetenv(FE_DFL_ENV);
}

static void show_quad(Quad value) {
    const unsigned __int128 bits = (union { Quad value; unsigned __int128 bits; }){value}.bits;
    printf("%016lx%016lx\n", (unsigned long)(bits >> 64), (unsigned long)bits);
}

static void quads(void) {
    volatile Quad big = 0x1p70Q + 1, below_one = 1 - 0x1p-100Q;
    int exponent;
    show_quad(floorf128(below_one));
    show_quad(fmodf128(big, 2));
    show_quad(sqrtf128(big));
    show_quad(frexpf128(big, &exponent) + exponent);
    show_quad(__builtin_fmaf128(below_one, below_one, -1));
    show_quad(strtof128("0.1", NULL));
    NUMBER(expf128(0x1p-100Q) > 1);
}

int main(void) {
    round_everything(FE_UPWARD);
    round_everything(FE_DOWNWARD);
    round_everything(FE_TOWARDZERO);
    round_everything(FE_TONEAREST);
    flags();
    quads();
}
