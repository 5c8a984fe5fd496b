/* sse.c: the llvm.x86.* functions of SSE and SSE2, and the common ones up to AVX2. Clang
 * writes the rest of those instruction sets as plain vector code. */
#include "engine/vm/operations/operation.h"

#define FIRST (&operation->operands[0])
#define SECOND (&operation->operands[1])
#define WORD(operand, lane) lane_word(operand, registers, lane)
#define SIGNED(operand, lane) lane_signed(operand, registers, lane)
/* Whether an operation on the lowest lane alone leaves this one as the first operand has it. */
#define PASSES_THROUGH (operation->sign && lane > 0)

/* Defines an operation by the value of each lane of its result. */
#define LANES_OF(name)                                                                             \
    static uint64_t name##_lane(const VmOperation *operation, const uint8_t *registers,            \
                                uint32_t lane);                                                    \
    static bool name(Vm *vm, const VmOperation *operation, uint8_t *registers) {                   \
        (void)vm;                                                                                  \
        EACH_LANE(lane)                                                                            \
        lane_set(&operation->result, registers, lane, name##_lane(operation, registers, lane));    \
        return true;                                                                               \
    }                                                                                              \
    static uint64_t name##_lane(const VmOperation *operation, const uint8_t *registers,            \
                                uint32_t lane)

static uint32_t width_of(const Operand *operand) {
    return operand->shape.bits < 64 ? operand->shape.bits : 64;
}

static uint64_t product(const VmOperation *operation, const uint8_t *registers, uint32_t lane) {
    return operation->sign ? (uint64_t)SIGNED(FIRST, lane) * (uint64_t)SIGNED(SECOND, lane)
                           : WORD(FIRST, lane) * WORD(SECOND, lane);
}

LANES_OF(multiply_high) { return product(operation, registers, lane) >> 16; }
LANES_OF(multiply_even) { return product(operation, registers, 2 * lane); }
LANES_OF(multiply_add) {
    return product(operation, registers, 2 * lane) + product(operation, registers, 2 * lane + 1);
}
LANES_OF(average) { return (WORD(FIRST, lane) + WORD(SECOND, lane) + 1) / 2; }

LANES_OF(sum_of_differences) {
    uint64_t sum = 0;
    for (uint32_t i = 8 * lane; i < 8 * lane + 8; i++)
        sum += integer_unary(INTEGER_ABS, 64, WORD(FIRST, i) - WORD(SECOND, i));
    return sum;
}

/* Each 16 bytes of the result come from the same 16 of both operands. */
LANES_OF(pack) {
    const uint32_t half = 128 / width_of(FIRST), width = width_of(&operation->result);
    const int64_t value =
        SIGNED(lane / half % 2 ? SECOND : FIRST, lane / half / 2 * half + lane % half);
    const int64_t most = (int64_t)(integer_mask(width) >> operation->sign),
                  least = operation->sign ? ~most : 0;
    if (value > most)
        return most;
    return value < least ? least : value;
}

/* By the low 64 bits of the second operand, or with `sign` by its lanes. A large amount shifts
 * everything out. */
LANES_OF(shift) {
    const uint64_t amount =
        operation->sign ? WORD(SECOND, lane) : word_load(operand_bytes(SECOND, registers));
    const uint32_t width = width_of(FIRST);
    if (amount >= width && operation->variant != INTEGER_ASHR)
        return 0;
    return integer_binary(operation->variant, width, WORD(FIRST, lane),
                          amount < width ? amount : width - 1);
}

LANES_OF(permute) { return WORD(FIRST, WORD(SECOND, lane) % FIRST->shape.lanes); }
LANES_OF(blend) { return WORD(SIGNED(&operation->operands[2], lane) < 0 ? SECOND : FIRST, lane); }

/* Of neighbouring lanes, laid out like pack. */
LANES_OF(add_pairs) {
    const uint32_t half = 64 / width_of(FIRST), at = 2 * (lane / half / 2 * half + lane % half);
    const Operand *source = lane / half % 2 ? SECOND : FIRST;
    return (uint64_t)float_binary(FLOAT_ADD, FIRST->shape.format, WORD(source, at),
                                  WORD(source, at + 1));
}

LANES_OF(checksum) {
    const uint32_t castagnoli = 0x82f63b78;
    uint32_t sum = (uint32_t)WORD(FIRST, lane);
    for (uint32_t bit = 0; bit < width_of(SECOND); bit++)
        sum = sum >> 1 ^ ((sum ^ WORD(SECOND, lane) >> bit) & 1 ? castagnoli : 0);
    return sum;
}

/* Between the low bits and those of a mask. variant: whether towards the mask's. */
LANES_OF(move_bits) {
    const uint64_t value = WORD(FIRST, lane);
    uint64_t result = 0, low = 1;
    for (uint64_t mask = WORD(SECOND, lane); mask; mask &= mask - 1, low <<= 1)
        if (value & (operation->variant ? low : mask & -mask))
            result |= operation->variant ? mask & -mask : low;
    return result;
}

LANES_OF(sign_mask) {
    uint64_t mask = 0;
    for (uint32_t i = lane; i < FIRST->shape.lanes && i < 64; i++)
        mask |= (uint64_t)(SIGNED(FIRST, i) < 0) << i;
    return mask;
}

LANES_OF(shuffle_bytes) {
    return SIGNED(SECOND, lane) < 0 ? 0 : WORD(FIRST, (lane & ~15u) | (WORD(SECOND, lane) & 15));
}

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
    return (uint64_t)float_to_integer(format, width_of(&operation->result), true, rounded);
}

LANES_OF(narrow) {
    const Operand *source = &operation->operands[operation->sign];
    if (PASSES_THROUGH)
        return WORD(FIRST, lane);
    if (lane >= source->shape.lanes)
        return 0;
    return (uint64_t)float_convert(FLOAT_DOUBLE, FLOAT_SINGLE, WORD(source, lane));
}

LANES_OF(constant) {
    (void)registers;
    return lane ? 0 : operation->variant;
}

#define DEFAULT_CONTROL 0x1f80

static bool store_control(Vm *vm, const VmOperation *operation, uint8_t *registers) {
    return memory_store(vm, WORD(FIRST, 0), 4, DEFAULT_CONTROL);
}

static bool store_masked(Vm *vm, const VmOperation *operation, uint8_t *registers) {
    for (uint32_t lane = 0; lane < FIRST->shape.lanes; lane++) {
        if (SIGNED(SECOND, lane) >= 0)
            continue;
        if (!memory_store(vm, WORD(&operation->operands[2], 0) + lane, 1, WORD(FIRST, lane)))
            return false;
    }
    return true;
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
    {set ".movmsk", sign_mask},                                                                    \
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
#define INTEGER_ROWS(set)                                                                          \
    {set ".pmulh", multiply_high, .sign = true},                                                   \
    {set ".pmulhu", multiply_high},                                                                \
    {set ".pmadd.wd", multiply_add, .sign = true},                                                 \
    {set ".pavg", average},                                                                        \
    {set ".psad.bw", sum_of_differences},                                                          \
    {set ".packsswb", pack, .sign = true},                                                         \
    {set ".packssdw", pack, .sign = true},                                                         \
    {set ".packuswb", pack},                                                                       \
    {set ".psll", shift, INTEGER_SHL}, {set ".pslli", shift, INTEGER_SHL},                         \
    {set ".psrl", shift, INTEGER_LSHR}, {set ".psrli", shift, INTEGER_LSHR},                       \
    {set ".psra", shift, INTEGER_ASHR}, {set ".psrai", shift, INTEGER_ASHR},                       \
    {set ".pmovmskb", sign_mask}
/* clang-format on */

static const SseIntrinsic sse_intrinsics[] = {
    FLOAT_ROWS("sse", "ps", "ss"),
    FLOAT_ROWS("sse2", "pd", "sd"),
    {"sse.rcp.ps", reciprocal, false},
    {"sse.rcp.ss", reciprocal, false, true},
    {"sse.rsqrt.ps", reciprocal, true},
    {"sse.rsqrt.ss", reciprocal, true, true},
    {"sse2.cvtpd2ps", narrow},
    {"sse2.cvtsd2ss", narrow, .sign = true},
    INTEGER_ROWS("sse2"),
    INTEGER_ROWS("avx2"),
    {"sse2.pmulu.dq", multiply_even},
    {"sse41.packusdw", pack},
    {"avx2.packusdw", pack},
    {"sse2.padds", operation_integer, INTEGER_SADD_SAT},
    {"sse2.paddus", operation_integer, INTEGER_UADD_SAT},
    {"sse2.psubs", operation_integer, INTEGER_SSUB_SAT},
    {"sse2.psubus", operation_integer, INTEGER_USUB_SAT},
    {"avx2.psllv", shift, INTEGER_SHL, true},
    {"avx2.psrlv", shift, INTEGER_LSHR, true},
    {"avx2.psrav", shift, INTEGER_ASHR, true},
    {"avx2.permd", permute},
    {"avx2.permps", permute},
    {"sse41.pblendvb", blend},
    {"sse41.blendvps", blend},
    {"sse41.blendvpd", blend},
    {"avx2.pblendvb", blend},
    {"avx.blendv", blend},
    {"sse3.hadd", add_pairs},
    {"avx.hadd", add_pairs},
    {"avx.min", extreme, FLOAT_LESS},
    {"avx.max", extreme, FLOAT_GREATER},
    {"avx.cmp", compare},
    {"avx.movmsk", sign_mask},
    {"avx.cvt.ps2dq", to_integer, FLOAT_RINT},
    {"avx.cvtt.ps2dq", to_integer, FLOAT_TRUNC},
    {"avx.vzeroupper", constant},
    {"sse42.crc32", checksum},
    {"bmi.pdep", move_bits, true},
    {"bmi.pext", move_bits, false},
    {"sse2.maskmov.dqu", store_masked},
    {"ssse3.pshuf.b.128", shuffle_bytes},
    {"avx2.pshuf.b", shuffle_bytes},
    {"sse.stmxcsr", store_control},
    {"sse.sfence", constant},
    {"sse2.lfence", constant},
    {"sse2.mfence", constant},
    {"sse2.pause", constant},
    {"sse2.clflush", constant},
    {"rdtsc", constant},
};

const SseIntrinsic *sse_find_intrinsic(Text symbol) {
    if (!text_skip(&symbol, "llvm.x86."))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(sse_intrinsics); i++)
        if (llvm_intrinsic_is(symbol, sse_intrinsics[i].name))
            return &sse_intrinsics[i];
    return NULL;
}
