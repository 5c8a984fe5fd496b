/* rows.h: how the llvm.x86.* functions are written. They are those of SSE to AVX2, FMA, F16C, BMI
 * and pclmul, but for MMX's. Clang writes the rest of those instruction sets as plain vector code.
 */
#pragma once

#include "engine/vm/operations/operation.h"

#define FIRST (&operation->operands[0])
#define SECOND (&operation->operands[1])
#define THIRD (&operation->operands[2])
#define WORD(operand, lane) lane_word(operand, registers, lane)
#define SIGNED(operand, lane) lane_signed(operand, registers, lane)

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
                                __attribute__((unused)) uint32_t lane)

static inline uint32_t lane_width(const Operand *operand) {
    return LESSER(operand->shape.bits, 64);
}

/* Most instructions work on each 16 bytes of their operands apart. */
static inline uint32_t lanes_in_16_bytes(const Operand *operand) {
    return 128 / lane_width(operand);
}

/* Of a horizontal operation: the first of the two neighbours that make a lane of its result. */
static inline const Operand *neighbours_of(const VmOperation *operation, uint32_t lane,
                                           uint32_t *first) {
    const uint32_t half = lanes_in_16_bytes(FIRST) / 2;
    *first = 2 * (lane / half / 2 * half + lane % half);
    return lane / half % 2 ? SECOND : FIRST;
}

/* Each table ends with a row of zeros. */
extern const X86Intrinsic x86_integer_rows[], x86_float_rows[], x86_string_rows[],
    x86_effect_rows[];
