/* floats.c: x86's intrinsics on floats. */
#include "engine/vm/operations/x86/rows.h"

/* Whether an operation on the lowest lane alone leaves this one as the first operand has it. */
#define PASSES_THROUGH (operation->sign && lane > 0)
#define FORMAT FIRST->shape.format

static bool holds(FloatPredicate predicate, const VmOperation *operation, const uint8_t *registers,
                  uint32_t lane) {
    return float_compare(predicate, FIRST->shape.format, WORD(FIRST, lane), WORD(SECOND, lane));
}

/* min and max: the first operand if the predicate `variant` holds, else the second. */
LANES_OF(extreme) {
    if (PASSES_THROUGH || holds(operation->variant, operation, registers, lane))
        return WORD(FIRST, lane);
    return WORD(SECOND, lane);
}

LANES_OF(compare_lowest) { return holds(operation->variant, operation, registers, lane); }

LANES_OF(compare) {
    static const FloatPredicate predicates[] = {FLOAT_EQUAL, FLOAT_LESS, FLOAT_LESS | FLOAT_EQUAL,
                                                FLOAT_UNORDERED};
    if (PASSES_THROUGH)
        return WORD(FIRST, lane);
    /* Two bits choose the predicate, the third negates it, and the fourth flips it for NaNs. */
    const uint64_t code = WORD(&operation->operands[2], 0);
    FloatPredicate predicate = predicates[code & 3];
    if (code & 4)
        predicate = ~predicate;
    if (code & 8)
        predicate ^= FLOAT_UNORDERED;
    return -(uint64_t)holds(predicate, operation, registers, lane);
}

/* Exact, where each make of processor has its own approximation. variant: whether of the root. */
LANES_OF(reciprocal) {
    FloatBits value = WORD(FIRST, lane);
    if (PASSES_THROUGH)
        return (uint64_t)value;
    if (operation->variant)
        value = float_unary(FLOAT_SQRT, FLOAT_SINGLE, value);
    return (uint64_t)float_binary(FLOAT_DIV, FLOAT_SINGLE, single_to_bits(1), value);
}

LANES_OF(to_integer) {
    if (lane >= FIRST->shape.lanes)
        return 0;
    const FloatFormat format = FIRST->shape.format;
    const FloatBits rounded = float_unary(operation->variant, format, WORD(FIRST, lane));
    return (uint64_t)float_to_integer(format, lane_width(&operation->result), true, rounded);
}

LANES_OF(narrow) {
    const Operand *source = &operation->operands[operation->sign];
    if (PASSES_THROUGH)
        return WORD(FIRST, lane);
    if (lane >= source->shape.lanes)
        return 0;
    return (uint64_t)float_convert(FLOAT_DOUBLE, FLOAT_SINGLE, WORD(source, lane));
}

LANES_OF(horizontal) {
    uint32_t at;
    const Operand *source = neighbours_of(operation, lane, &at);
    return (uint64_t)float_binary(operation->variant, FORMAT, WORD(source, at),
                                  WORD(source, at + 1));
}

LANES_OF(subtract_and_add) {
    return (uint64_t)float_binary(lane % 2 ? FLOAT_ADD : FLOAT_SUB, FORMAT, WORD(FIRST, lane),
                                  WORD(SECOND, lane));
}

LANES_OF(fused_subtract_and_add) {
    FloatBits addend = WORD(THIRD, lane);
    if (lane % 2 == 0)
        addend = float_unary(FLOAT_NEG, FORMAT, addend);
    return (uint64_t)float_fused(FORMAT, WORD(FIRST, lane), WORD(SECOND, lane), addend);
}

/* The high half of the immediate chooses the products, and the low one who gets their sum. */
LANES_OF(dot_product) {
    const uint32_t count = LESSER(lanes_in_16_bytes(FIRST), 4), first = lane / count * count;
    const uint64_t code = WORD(THIRD, 0);
    FloatBits sums[2] = {0}, products[4] = {0};
    if (!(code >> lane % count & 1))
        return 0;
    for (uint32_t i = 0; i < count; i++)
        if (code >> (4 + i) & 1)
            products[i] =
                float_binary(FLOAT_MUL, FORMAT, WORD(FIRST, first + i), WORD(SECOND, first + i));
    for (size_t i = 0; i < 2; i++)
        sums[i] = float_binary(FLOAT_ADD, FORMAT, products[2 * i], products[2 * i + 1]);
    return (uint64_t)(count == 2 ? sums[0] : float_binary(FLOAT_ADD, FORMAT, sums[0], sums[1]));
}

enum { CURRENT_MODE = 4 }; /* in an immediate whose two lowest bits are a FloatRounding */

LANES_OF(round_lanes) {
    static const FloatUnary functions[] = {FLOAT_ROUNDEVEN, FLOAT_FLOOR, FLOAT_CEIL, FLOAT_TRUNC};
    if (PASSES_THROUGH)
        return WORD(FIRST, lane);
    const Operand *source = &operation->operands[operation->sign];
    const uint64_t code = WORD(source + 1, 0);
    const FloatUnary function = code & CURRENT_MODE ? FLOAT_NEARBYINT : functions[code & 3];
    return (uint64_t)float_unary(function, FORMAT, WORD(source, lane));
}

LANES_OF(to_half) {
    const uint64_t code = WORD(SECOND, 0);
    if (lane >= FIRST->shape.lanes)
        return 0;
    const FloatRounding rounding = code & CURRENT_MODE ? float_rounding() : code & 3;
    return (uint64_t)float_convert_rounding(rounding, FLOAT_SINGLE, FLOAT_HALF, WORD(FIRST, lane));
}

/* clang-format off */
#define COMPARISONS(set, name, predicate)                                                          \
    {set ".comi" name, compare_lowest, predicate},                                                 \
    {set ".ucomi" name, compare_lowest, predicate}
#define FLOAT_ROWS(set, packed, scalar)                                                            \
    {set ".min." packed, extreme, FLOAT_LESS},                                                     \
    {set ".min." scalar, extreme, FLOAT_LESS, true},                                               \
    {set ".max." packed, extreme, FLOAT_GREATER},                                                  \
    {set ".max." scalar, extreme, FLOAT_GREATER, true},                                            \
    {set ".cmp." packed, compare},                                                                 \
    {set ".cmp." scalar, compare, .sign = true},                                                   \
    {set ".cvt" scalar "2si", to_integer, FLOAT_RINT},                                             \
    {set ".cvt" scalar "2si64", to_integer, FLOAT_RINT},                                           \
    {set ".cvtt" scalar "2si", to_integer, FLOAT_TRUNC},                                           \
    {set ".cvtt" scalar "2si64", to_integer, FLOAT_TRUNC},                                         \
    {"sse2.cvt" packed "2dq", to_integer, FLOAT_RINT},                                             \
    {"sse2.cvtt" packed "2dq", to_integer, FLOAT_TRUNC},                                           \
    COMPARISONS(set, "eq", FLOAT_EQUAL),                                                           \
    COMPARISONS(set, "neq", FLOAT_LESS | FLOAT_GREATER | FLOAT_UNORDERED),                         \
    COMPARISONS(set, "lt", FLOAT_LESS),                                                            \
    COMPARISONS(set, "le", FLOAT_LESS | FLOAT_EQUAL),                                              \
    COMPARISONS(set, "gt", FLOAT_GREATER),                                                         \
    COMPARISONS(set, "ge", FLOAT_GREATER | FLOAT_EQUAL)
/* clang-format on */

const X86Intrinsic x86_float_rows[] = {
    FLOAT_ROWS("sse", "ps", "ss"),
    FLOAT_ROWS("sse2", "pd", "sd"),
    {"sse.rcp.ps", reciprocal, false},
    {"sse.rcp.ss", reciprocal, false, true},
    {"sse.rsqrt.ps", reciprocal, true},
    {"sse.rsqrt.ss", reciprocal, true, true},
    {"sse2.cvtpd2ps", narrow},
    {"sse2.cvtsd2ss", narrow, .sign = true},
    {"sse3.hadd", horizontal, FLOAT_ADD},
    {"sse3.hsub", horizontal, FLOAT_SUB},
    {"sse3.addsub", subtract_and_add},
    {"sse41.dpps", dot_product},
    {"sse41.dppd", dot_product},
    {"sse41.round.ps", round_lanes},
    {"sse41.round.pd", round_lanes},
    {"sse41.round.ss", round_lanes, .sign = true},
    {"sse41.round.sd", round_lanes, .sign = true},
    {"avx.hadd", horizontal, FLOAT_ADD},
    {"avx.hsub", horizontal, FLOAT_SUB},
    {"avx.addsub", subtract_and_add},
    {"avx.dp", dot_product},
    {"avx.round", round_lanes},
    {"avx.min", extreme, FLOAT_LESS},
    {"avx.max", extreme, FLOAT_GREATER},
    {"avx.cmp", compare},
    {"avx.rcp", reciprocal, false},
    {"avx.rsqrt", reciprocal, true},
    {"avx.cvt.ps2dq", to_integer, FLOAT_RINT},
    {"avx.cvt.pd2dq", to_integer, FLOAT_RINT},
    {"avx.cvtt.ps2dq", to_integer, FLOAT_TRUNC},
    {"avx.cvtt.pd2dq", to_integer, FLOAT_TRUNC},
    {"avx.cvt.pd2.ps", narrow},
    {"fma.vfmaddsub", fused_subtract_and_add},
    {"vcvtps2ph", to_half},
    {0},
};
