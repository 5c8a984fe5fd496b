/* floating.c: floating-point operations. float, double and x86_fp80 compute in the host's type of
 * that size. The two 16-bit formats compute in float, which has enough bits that rounding twice
 * does no harm. Conversions and comparisons go through binary128, which holds every value. */
#include "engine/semantics/floating.h"

#include <fenv.h>

#include "engine/semantics/quad.h"

typedef struct {
    unsigned width, fraction_bits;
    int bias;
} Layout;

/* x86_fp80 also stores its leading bit, between the fraction and the exponent. */
static const Layout layouts[] = {
    [FLOAT_HALF] = {16, 10, 15},        [FLOAT_BFLOAT] = {16, 7, 127},
    [FLOAT_SINGLE] = {32, 23, 127},     [FLOAT_DOUBLE] = {64, 52, 1023},
    [FLOAT_EXTENDED] = {80, 63, 16383}, [FLOAT_QUAD] = {128, 112, 16383},
};

unsigned float_width(FloatFormat format) { return layouts[format].width; }

static FloatBits bit(unsigned position) { return (FloatBits)1 << position; }
static FloatBits sign_bit(FloatFormat format) { return bit(layouts[format].width - 1); }

static FloatBits fraction_of(FloatFormat format, FloatBits value) {
    return value & (bit(layouts[format].fraction_bits) - 1);
}

static int exponent_of(FloatFormat format, FloatBits value) {
    const unsigned position = layouts[format].fraction_bits + (format == FLOAT_EXTENDED);
    return (int)((value & (sign_bit(format) - 1)) >> position);
}

static int top_exponent(FloatFormat format) { return 2 * layouts[format].bias + 1; }

static bool is_nan(FloatFormat format, FloatBits value) {
    return exponent_of(format, value) == top_exponent(format) && fraction_of(format, value);
}

typedef enum { SHRINK_MAGNITUDE, NEAREST_MAGNITUDE, GROW_MAGNITUDE } Direction;

/* value is not 0. */
static FloatBits shift_rounding(FloatBits value, unsigned amount, Direction direction) {
    if (amount > 120)
        return direction == GROW_MAGNITUDE;
    if (amount == 0 || direction == SHRINK_MAGNITUDE)
        return value >> amount;
    if (direction == GROW_MAGNITUDE)
        return (value + bit(amount) - 1) >> amount;
    return (value + bit(amount - 1) - 1 + (value >> amount & 1)) >> amount;
}

static Direction direction_of(FloatRounding rounding, bool is_negative) {
    if (rounding == ROUND_TO_NEAREST)
        return NEAREST_MAGNITUDE;
    return rounding == (is_negative ? ROUND_DOWNWARD : ROUND_UPWARD) ? GROW_MAGNITUDE
                                                                     : SHRINK_MAGNITUDE;
}

/* The exponent and fraction in format `to` of a finite value that is not zero. */
static FloatBits convert_finite(FloatRounding rounding, FloatFormat from, FloatFormat to,
                                FloatBits value) {
    const Direction direction = direction_of(rounding, value & sign_bit(from));
    const Layout source = layouts[from], target = layouts[to];
    int exponent = exponent_of(from, value);
    FloatBits digits = fraction_of(from, value) << (112 - source.fraction_bits);
    if (exponent)
        digits |= bit(112);
    else
        for (exponent = 1; !(digits >> 112); exponent--)
            digits <<= 1;
    exponent += target.bias - source.bias;
    if (exponent >= top_exponent(to))
        return ((FloatBits)top_exponent(to) << target.fraction_bits) -
               (direction == SHRINK_MAGNITUDE);
    if (exponent < 1)
        return shift_rounding(digits, 112 - target.fraction_bits + 1 - exponent, direction);
    /* The leading bit adds one to the exponent, and a carry out of the rounding another. */
    return ((FloatBits)(exponent - 1) << target.fraction_bits) +
           shift_rounding(digits, 112 - target.fraction_bits, direction);
}

FloatBits float_convert_rounding(FloatRounding rounding, FloatFormat from, FloatFormat to,
                                 FloatBits value) {
    if (from == to)
        return value;
    const unsigned fraction_bits = layouts[to].fraction_bits;
    const FloatBits fraction = fraction_of(from, value);
    FloatBits result = 0;
    if (exponent_of(from, value) == top_exponent(from)) {
        result = (FloatBits)top_exponent(to) << fraction_bits;
        if (fraction)
            result |= bit(fraction_bits - 1) |
                      fraction << (112 - layouts[from].fraction_bits) >> (112 - fraction_bits);
    } else if (fraction || exponent_of(from, value)) {
        result = convert_finite(rounding, from, to, value);
    }
    if (to == FLOAT_EXTENDED && result >> 63)
        result = result >> 63 << 64 | bit(63) | fraction_of(to, result);
    return value & sign_bit(from) ? result | sign_bit(to) : result;
}

static const int host_roundings[] = {FE_TONEAREST, FE_DOWNWARD, FE_UPWARD, FE_TOWARDZERO};

/* Conversions are done by hand, and ask this only so that they cost nothing otherwise. */
static _Thread_local const FloatEnvironment *entered;

FloatRounding float_rounding(void) { return entered ? entered->rounding : ROUND_TO_NEAREST; }

void float_environment_enter(const FloatEnvironment *environment) {
    entered = environment;
    feclearexcept(FE_ALL_EXCEPT);
    fesetround(host_roundings[environment->rounding]);
}

void float_environment_leave(FloatEnvironment *environment) {
    static const int flags[][2] = {{FE_INVALID, RAISED_INVALID},
                                   {FE_DIVBYZERO, RAISED_DIVISION_BY_ZERO},
                                   {FE_OVERFLOW, RAISED_OVERFLOW},
                                   {FE_UNDERFLOW, RAISED_UNDERFLOW},
                                   {FE_INEXACT, RAISED_INEXACT}};
    const int raised = fetestexcept(FE_ALL_EXCEPT);
    for (size_t i = 0; i < sizeof flags / sizeof *flags; i++)
        if (raised & flags[i][0])
            environment->raised |= (unsigned)flags[i][1];
    fesetround(FE_TONEAREST);
    entered = NULL;
}

static void raise_for_conversion(FloatFormat from, FloatFormat to, FloatBits value,
                                 FloatBits result) {
    if (is_nan(from, value) || float_convert_rounding(ROUND_TO_NEAREST, to, from, result) == value)
        return;
    const int exponent = exponent_of(from, value) - layouts[from].bias;
    int raised = FE_INEXACT;
    if (exponent > layouts[to].bias || exponent_of(to, result) == top_exponent(to))
        raised |= FE_OVERFLOW;
    else if (exponent_of(to, result) == 0)
        raised |= FE_UNDERFLOW;
    feraiseexcept(raised);
}

FloatBits float_convert(FloatFormat from, FloatFormat to, FloatBits value) {
    const FloatBits result = float_convert_rounding(float_rounding(), from, to, value);
    if (entered)
        raise_for_conversion(from, to, value, result);
    return result;
}

static Quad to_quad(FloatFormat format, FloatBits value) {
    return quad_from_bits(float_convert(format, FLOAT_QUAD, value));
}

static FloatBits from_quad(FloatFormat format, Quad value) {
    return float_convert(FLOAT_QUAD, format, quad_to_bits(value));
}

#define HOST_FORMAT (LDBL_MANT_DIG == 113 ? FLOAT_QUAD : FLOAT_EXTENDED)
_Static_assert(sizeof(long double) == sizeof(FloatBits), "long double is x86_fp80 or binary128");

long double float_to_host(FloatFormat format, FloatBits value) {
    if (format == FLOAT_DOUBLE)
        return double_from_bits((uint64_t)value);
    if (format == FLOAT_SINGLE)
        return single_from_bits((uint32_t)value);
    const FloatBits bits = float_convert(format, HOST_FORMAT, value);
    long double result;
    memcpy(&result, &bits, sizeof result);
    return result;
}

FloatBits float_from_host(FloatFormat format, long double value) {
    FloatBits bits = 0;
    memcpy(&bits, &value, float_width(HOST_FORMAT) / 8);
    return float_convert(HOST_FORMAT, format, bits);
}

static float to_single(FloatFormat format, FloatBits value) {
    return single_from_bits((uint32_t)float_convert(format, FLOAT_SINGLE, value));
}

static FloatBits from_single(FloatFormat format, float value) {
    return float_convert(FLOAT_SINGLE, format, single_to_bits(value));
}

static double to_double(FloatBits value) { return double_from_bits((uint64_t)value); }

#define OF_SINGLE(name) name##f
#define OF_DOUBLE(name) name
#define OF_HOST(name) name##l
#define ARITHMETIC(name, Type, NAMED)                                                              \
    static Type name(FloatOperation operation, Type left, Type right) {                            \
        switch (operation) {                                                                       \
        case FLOAT_ADD: return FLOAT_APPLY_ADD(left, right);                                       \
        case FLOAT_SUB: return FLOAT_APPLY_SUB(left, right);                                       \
        case FLOAT_MUL: return FLOAT_APPLY_MUL(left, right);                                       \
        case FLOAT_DIV: return FLOAT_APPLY_DIV(left, right);                                       \
        case FLOAT_REM: return NAMED(fmod)(left, right);                                           \
        case FLOAT_POW: return NAMED(pow)(left, right);                                            \
        default: return NAMED(atan2)(left, right);                                                 \
        }                                                                                          \
    }
ARITHMETIC(single_arithmetic, float, OF_SINGLE)
ARITHMETIC(double_arithmetic, double, OF_DOUBLE)
ARITHMETIC(host_arithmetic, long double, OF_HOST)
ARITHMETIC(quad_arithmetic, Quad, OF_QUAD)

static FloatBits choose(FloatFormat format, bool least, bool nan_wins, FloatBits left,
                        FloatBits right) {
    if (is_nan(format, left) || is_nan(format, right))
        return is_nan(format, left) == nan_wins ? left : right;
    if (float_compare(FLOAT_EQUAL, format, left, right))
        return least ? left | right : left & right; /* -0 is less than 0 */
    return float_compare(FLOAT_LESS, format, left, right) == least ? left : right;
}

FloatBits float_binary(FloatOperation operation, FloatFormat format, FloatBits left,
                       FloatBits right) {
    switch (operation) {
    case FLOAT_COPYSIGN: return (left & ~sign_bit(format)) | (right & sign_bit(format));
    case FLOAT_MINNUM: return choose(format, true, false, left, right);
    case FLOAT_MAXNUM: return choose(format, false, false, left, right);
    case FLOAT_MINIMUM: return choose(format, true, true, left, right);
    case FLOAT_MAXIMUM: return choose(format, false, true, left, right);
    default: break;
    }
    switch (format) {
    case FLOAT_DOUBLE:
        return double_to_bits(double_arithmetic(operation, to_double(left), to_double(right)));
    case FLOAT_EXTENDED:
        return float_from_host(format, host_arithmetic(operation, float_to_host(format, left),
                                                       float_to_host(format, right)));
    case FLOAT_QUAD:
        return from_quad(format,
                         quad_arithmetic(operation, to_quad(format, left), to_quad(format, right)));
    default:
        return from_single(format, single_arithmetic(operation, to_single(format, left),
                                                     to_single(format, right)));
    }
}

#define AS_ROW(constant, name) [constant] = {name##f, name, name##l, OF_QUAD(name)},
static const struct {
    float (*of_single)(float);
    double (*of_double)(double);
    long double (*of_host)(long double);
    Quad (*of_quad)(Quad);
} functions[] = {FLOAT_FUNCTIONS(AS_ROW)};

FloatBits float_unary(FloatUnary operation, FloatFormat format, FloatBits value) {
    if (operation == FLOAT_NEG)
        return value ^ sign_bit(format);
    if (operation == FLOAT_ABS)
        return value & ~sign_bit(format);
    if (format == FLOAT_DOUBLE)
        return double_to_bits(functions[operation].of_double(to_double(value)));
    if (format == FLOAT_QUAD)
        return quad_to_bits(functions[operation].of_quad(quad_from_bits(value)));
    if (format == FLOAT_EXTENDED)
        return float_from_host(format, functions[operation].of_host(float_to_host(format, value)));
    return from_single(format, functions[operation].of_single(to_single(format, value)));
}

FloatBits float_fused(FloatFormat format, FloatBits left, FloatBits right, FloatBits addend) {
    if (format == FLOAT_DOUBLE)
        return double_to_bits(fma(to_double(left), to_double(right), to_double(addend)));
    if (format == FLOAT_SINGLE)
        return single_to_bits(
            fmaf(to_single(format, left), to_single(format, right), to_single(format, addend)));
    if (format == FLOAT_EXTENDED)
        return float_from_host(format,
                               fmal(float_to_host(format, left), float_to_host(format, right),
                                    float_to_host(format, addend)));
    return from_quad(format, OF_QUAD(fma)(to_quad(format, left), to_quad(format, right),
                                          to_quad(format, addend)));
}

FloatBits float_scale(FloatFormat format, FloatBits value, int exponent) {
    return from_quad(format, OF_QUAD(ldexp)(to_quad(format, value), exponent));
}

FloatBits float_normalize(FloatFormat format, FloatBits value, int *exponent) {
    return from_quad(format, OF_QUAD(frexp)(to_quad(format, value), exponent));
}

FloatBits float_fraction(FloatFormat format, FloatBits value, FloatBits *whole) {
    Quad integral;
    const Quad fraction = OF_QUAD(modf)(to_quad(format, value), &integral);
    *whole = from_quad(format, integral);
    return from_quad(format, fraction);
}

/* An integer that is ordered as the number is, since magnitudes are ordered as their bits are. */
static __int128_t order_of(FloatFormat format, FloatBits value) {
    const __int128_t magnitude = (__int128_t)(value & ~sign_bit(format));
    return value & sign_bit(format) ? -magnitude : magnitude;
}

bool float_compare(FloatPredicate predicate, FloatFormat format, FloatBits left, FloatBits right) {
    if (is_nan(format, left) || is_nan(format, right))
        return predicate & FLOAT_UNORDERED;
    const __int128_t first = order_of(format, left), second = order_of(format, right);
    if (first == second)
        return predicate & FLOAT_EQUAL;
    return predicate & (first < second ? FLOAT_LESS : FLOAT_GREATER);
}

unsigned float_class(FloatFormat format, FloatBits value) {
    enum { SIGNALING_NAN = 1, QUIET_NAN = 2, NEGATIVE_ZERO = 32, POSITIVE_ZERO = 64 };
    const FloatBits fraction = fraction_of(format, value);
    const int exponent = exponent_of(format, value);
    if (is_nan(format, value))
        return fraction >> (layouts[format].fraction_bits - 1) ? QUIET_NAN : SIGNALING_NAN;
    /* The mask runs outwards from the two zeros: subnormal, normal, infinite. */
    unsigned distance = 0;
    if (exponent == top_exponent(format))
        distance = 3;
    else if (exponent)
        distance = 2;
    else if (fraction)
        distance = 1;
    return value & sign_bit(format) ? NEGATIVE_ZERO >> distance : POSITIVE_ZERO << distance;
}

static __uint128_t long_mask(unsigned width) { return ~(__uint128_t)0 >> (128 - width); }

FloatBits float_from_integer(FloatFormat format, unsigned width, bool sign, __uint128_t value) {
    const bool negative = sign && value >> (width - 1);
    __uint128_t magnitude = negative ? -value & long_mask(width) : value;
    /* Bits that binary128 would round away must still break a tie in a narrower format. */
    if (format != FLOAT_QUAD && magnitude >> 113 && (uint16_t)magnitude)
        magnitude = (magnitude >> 16 | 1) << 16;
    return from_quad(format, negative ? -(Quad)magnitude : (Quad)magnitude);
}

/* The width of the signed integer that the processor converts to. */
static unsigned conversion_width(unsigned width, bool sign) {
    if (width > 64)
        return 128;
    if (width < 32 || (width == 32 && sign))
        return 32;
    return 64;
}

__uint128_t float_to_integer(FloatFormat format, unsigned width, bool sign, FloatBits value) {
    /* If the conversion overflows, the processor answers the least number of that width. */
    const unsigned converted = conversion_width(width, sign);
    const Quad number = to_quad(format, value), limit = (Quad)bit(converted - 1);
    __uint128_t result = bit(converted - 1);
    if (number >= -limit && number < limit)
        result = (__uint128_t)(__int128_t)number;
    else if (!sign && width == converted && number >= 0 && number < 2 * limit)
        result = (__uint128_t)number;
    else if (entered)
        feraiseexcept(FE_INVALID);
    return result & long_mask(width);
}

__uint128_t float_to_integer_saturated(FloatFormat format, unsigned width, bool sign,
                                       FloatBits value) {
    const Quad number = to_quad(format, value), half = (Quad)bit(width - 1);
    if (is_nan(format, value))
        return 0;
    if (number >= (sign ? half : 2 * half))
        return long_mask(width) >> sign;
    if (number <= (sign ? -half : 0))
        return sign ? bit(width - 1) : 0;
    return float_to_integer(format, width, sign, value);
}
