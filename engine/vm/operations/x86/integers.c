/* integers.c: x86's intrinsics on integers and bits, and its shuffles. */
#include "engine/vm/operations/x86/rows.h"

/* To the lanes of the result. */
static uint64_t saturate(const VmOperation *operation, int64_t value) {
    const uint32_t width = LESSER(lane_width(&operation->result), 32);
    const int64_t most = (int64_t)(integer_mask(width) >> operation->sign);
    const int64_t least = operation->sign ? ~most : 0;
    return (uint64_t)GREATER(LESSER(value, most), least);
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
    const uint32_t half = lanes_in_16_bytes(FIRST);
    const int64_t value =
        SIGNED(lane / half % 2 ? SECOND : FIRST, lane / half / 2 * half + lane % half);
    return saturate(operation, value);
}

/* By the low 64 bits of the second operand, or with `sign` by its lanes. A large amount shifts
 * everything out. */
LANES_OF(shift) {
    const uint64_t amount =
        operation->sign ? WORD(SECOND, lane) : word_load(operand_bytes(SECOND, registers));
    const uint32_t width = lane_width(FIRST);
    if (amount >= width && operation->variant != INTEGER_ASHR)
        return 0;
    return integer_binary(operation->variant, width, WORD(FIRST, lane),
                          amount < width ? amount : width - 1);
}

LANES_OF(permute) { return WORD(FIRST, WORD(SECOND, lane) % FIRST->shape.lanes); }
LANES_OF(blend) { return WORD(SIGNED(&operation->operands[2], lane) < 0 ? SECOND : FIRST, lane); }

LANES_OF(checksum) {
    const uint32_t castagnoli = 0x82f63b78;
    uint32_t sum = (uint32_t)WORD(FIRST, lane);
    for (uint32_t bit = 0; bit < lane_width(SECOND); bit++)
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

LANES_OF(multiply_and_round) { return (product(operation, registers, lane) + (1 << 14)) >> 15; }

/* The first operand's bytes are unsigned, and the second's signed. */
LANES_OF(multiply_add_bytes) {
    uint64_t sum = 0;
    for (uint32_t i = 2 * lane; i < 2 * lane + 2; i++)
        sum += WORD(FIRST, i) * (uint64_t)SIGNED(SECOND, i);
    return saturate(operation, (int64_t)sum);
}

LANES_OF(horizontal) {
    uint32_t at;
    const Operand *source = neighbours_of(operation, lane, &at);
    return integer_binary(operation->variant, lane_width(source), WORD(source, at),
                          WORD(source, at + 1));
}

LANES_OF(apply_sign) {
    if (SIGNED(SECOND, lane) < 0)
        return -WORD(FIRST, lane);
    return WORD(SECOND, lane) ? WORD(FIRST, lane) : 0;
}

/* Four bytes of the second operand, against four of the first that slide on by one a lane. */
LANES_OF(sliding_differences) {
    const uint32_t piece = lane / 8, choice = (uint32_t)WORD(THIRD, 0) >> 3 * (piece % 2);
    const uint32_t sliding = 16 * piece + (choice & 4) + lane % 8;
    const uint32_t fixed = 16 * piece + 4 * (choice & 3);
    uint64_t sum = 0;
    for (uint32_t i = 0; i < 4; i++)
        sum += integer_unary(INTEGER_ABS, 64, WORD(FIRST, sliding + i) - WORD(SECOND, fixed + i));
    return sum;
}

/* The least lane, then its index, then zeros. */
LANES_OF(minimum_and_index) {
    uint32_t index = 0;
    for (uint32_t i = 1; i < 8; i++)
        if (WORD(FIRST, i) < WORD(FIRST, index))
            index = i;
    if (lane == 0)
        return WORD(FIRST, index);
    return lane == 1 ? index : 0;
}

enum { NONE_IN_BOTH, NONE_IN_SECOND_ALONE, SOME_IN_EACH };

/* Of all bits, or with `sign` of the lanes' signs. */
LANES_OF(test_bits) {
    uint64_t in_both = 0, in_second_alone = 0;
    const uint64_t tested = operation->sign ? integer_sign_bit(lane_width(FIRST)) : UINT64_MAX;
    for (uint32_t i = 0; i < FIRST->shape.lanes; i++) {
        in_both |= WORD(FIRST, i) & WORD(SECOND, i) & tested;
        in_second_alone |= ~WORD(FIRST, i) & WORD(SECOND, i) & tested;
    }
    if (operation->variant == SOME_IN_EACH)
        return in_both && in_second_alone;
    return operation->variant == NONE_IN_BOTH ? !in_both : !in_second_alone;
}

/* A lane of 64 bits is chosen by the second bit of its selector. */
LANES_OF(permute_within) {
    const uint32_t count = lanes_in_16_bytes(FIRST);
    const uint64_t choice = WORD(SECOND, lane) >> (count == 2);
    return WORD(FIRST, lane / count * count + choice % count);
}

/* The immediate holds a mask of lanes to clear, the lane to replace, and the one to take. */
LANES_OF(insert_lane) {
    const uint32_t code = (uint8_t)WORD(THIRD, 0);
    if (code >> lane % 4 & 1)
        return 0;
    return lane == (code >> 4 & 3) ? WORD(SECOND, code >> 6) : WORD(FIRST, lane);
}

LANES_OF(multiply_carryless) {
    const uint32_t code = (uint8_t)WORD(THIRD, 0), piece = lane & ~1u;
    const __uint128_t left = WORD(FIRST, piece + (code & 1));
    const uint64_t right = WORD(SECOND, piece + (code >> 4 & 1));
    __uint128_t sum = 0;
    for (uint64_t rest = right; rest; rest &= rest - 1)
        sum ^= left << __builtin_ctzll(rest);
    return (uint64_t)(sum >> 64 * (lane % 2));
}

static uint64_t low_bits(uint64_t value, uint8_t count) {
    return count < 64 ? value & (((uint64_t)1 << count) - 1) : value;
}

LANES_OF(clear_high_bits) { return low_bits(WORD(FIRST, lane), (uint8_t)WORD(SECOND, lane)); }

LANES_OF(extract_field) {
    const uint8_t start = (uint8_t)WORD(SECOND, lane), length = (uint8_t)(WORD(SECOND, lane) >> 8);
    return start < 64 ? low_bits(WORD(FIRST, lane) >> start, length) : 0;
}

/* Gives {i8 carry, iN sum}. variant: whether it subtracts. */
static bool add_with_carry(Vm *vm, const VmOperation *operation, uint8_t *registers) {
    (void)vm;
    const uint32_t width = lane_width(SECOND), size = width / 8;
    const __uint128_t left = WORD(SECOND, 0);
    const __uint128_t right = (__uint128_t)WORD(THIRD, 0) + (WORD(FIRST, 0) != 0);
    const __uint128_t sum = operation->variant ? left - right : left + right;
    uint8_t pair[16] = {(uint8_t)(sum >> width & 1)};
    memcpy(pair + size, &sum, size);
    memcpy(registers + operation->result.offset, pair,
           LESSER(sizeof pair, operation->result.shape.size));
    return true;
}

/* clang-format off */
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
/* Without a suffix, those of SSSE3 are MMX's. */
#define SSSE3_ROWS(set, suffix)                                                                    \
    {set ".phadd.w" suffix, horizontal, INTEGER_ADD},                                              \
    {set ".phadd.d" suffix, horizontal, INTEGER_ADD},                                              \
    {set ".phadd.sw" suffix, horizontal, INTEGER_SADD_SAT},                                        \
    {set ".phsub.w" suffix, horizontal, INTEGER_SUB},                                              \
    {set ".phsub.d" suffix, horizontal, INTEGER_SUB},                                              \
    {set ".phsub.sw" suffix, horizontal, INTEGER_SSUB_SAT},                                        \
    {set ".pmadd.ub.sw" suffix, multiply_add_bytes, .sign = true},                                 \
    {set ".pmul.hr.sw" suffix, multiply_and_round, .sign = true},                                  \
    {set ".pshuf.b" suffix, shuffle_bytes},                                                        \
    {set ".psign.b" suffix, apply_sign},                                                           \
    {set ".psign.w" suffix, apply_sign},                                                           \
    {set ".psign.d" suffix, apply_sign}
#define TEST_ROWS(name, of_signs)                                                                  \
    {name "z", test_bits, NONE_IN_BOTH, of_signs},                                                 \
    {name "c", test_bits, NONE_IN_SECOND_ALONE, of_signs},                                         \
    {name "nzc", test_bits, SOME_IN_EACH, of_signs}
/* clang-format on */

const X86Intrinsic x86_integer_rows[] = {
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
    SSSE3_ROWS("ssse3", ".128"),
    SSSE3_ROWS("avx2", ""),
    TEST_ROWS("sse41.ptest", false),
    TEST_ROWS("avx.ptest", false),
    TEST_ROWS("avx.vtest", true),
    {"sse41.mpsadbw", sliding_differences},
    {"avx2.mpsadbw", sliding_differences},
    {"sse41.phminposuw", minimum_and_index},
    {"sse41.insertps", insert_lane},
    {"avx.vpermilvar", permute_within},
    {"sse.movmsk", sign_mask},
    {"sse2.movmsk", sign_mask},
    {"avx.movmsk", sign_mask},
    {"pclmulqdq", multiply_carryless},
    {"sse42.crc32", checksum},
    {"bmi.pdep", move_bits, true},
    {"bmi.pext", move_bits, false},
    {"bmi.bextr", extract_field},
    {"bmi.bzhi", clear_high_bits},
    {"addcarry", add_with_carry, false},
    {"subborrow", add_with_carry, true},
    {0},
};
