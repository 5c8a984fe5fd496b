/* operation.h: operations that have no op of their own: on vectors, on wide or unusual types, and
 * rare ones. A routine works lane by lane, and accepts operands of any shape: one with too few
 * lanes repeats its first, which is also how a scalar applies to a vector. */
#pragma once

#include "engine/vm/link/program.h"

typedef struct {
    const uint8_t *constant; /* its bytes, if it is in no register */
    uint32_t offset;         /* of its register */
    Shape shape;
    bool immediate; /* a constant of one word, `bits` */
    uint64_t bits;
} Operand;

#define ROUTINE_OPERANDS 4

typedef struct VmOperation VmOperation;
/* False if the run stopped. */
typedef bool RoutineFunction(Vm *vm, const VmOperation *routine, uint8_t *registers);

struct VmOperation {
    RoutineFunction *run;
    uint32_t operation; /* an enumeration of engine/semantics, unless the routine says otherwise */
    bool sign;
    const void *data;
    Operand result, operands[ROUTINE_OPERANDS];
};

static inline const uint8_t *operand_bytes(const Operand *operand, const uint8_t *registers) {
    return operand->constant ? operand->constant : registers + operand->offset;
}

static inline const uint8_t *lane_bytes(const Operand *operand, const uint8_t *registers,
                                        uint32_t lane) {
    return operand_bytes(operand, registers) +
           (lane < operand->shape.lanes ? (size_t)lane * operand->shape.stride : 0);
}

/* The low 128 or 64 bits of a lane. */
FloatBits lane_bits(const Operand *operand, const uint8_t *registers, uint32_t lane);
static inline uint64_t lane_word(const Operand *operand, const uint8_t *registers, uint32_t lane) {
    return (uint64_t)lane_bits(operand, registers, lane);
}
int64_t lane_signed(const Operand *operand, const uint8_t *registers, uint32_t lane);
/* Does nothing if there is no such lane. */
void lane_set(const Operand *operand, uint8_t *registers, uint32_t lane, FloatBits value);

#define EACH_LANE(lane) for (uint32_t lane = 0; lane < routine->result.shape.lanes; lane++)

typedef enum {
    CAST_RESIZE,
    CAST_FLOAT,
    CAST_FROM_INTEGER,
    CAST_TO_INTEGER,
    CAST_TO_INTEGER_SATURATED
} Cast;

/* ---- lanes.c */

RoutineFunction routine_integer, routine_integer_unary, routine_overflows, routine_compare;
RoutineFunction routine_funnel;    /* operation: whether rightwards */
RoutineFunction routine_three_way; /* operation: the predicate for "less" */
RoutineFunction routine_float, routine_float_unary, routine_fused, routine_float_compare;
RoutineFunction routine_float_class, routine_power, routine_scale;
RoutineFunction routine_frexp, routine_modf; /* operation: which of their two results */
RoutineFunction routine_cast;                /* operation: a Cast */
RoutineFunction routine_select, routine_extract, routine_insert;
RoutineFunction routine_shuffle; /* data: for each lane, a uint32_t index into both operands */
RoutineFunction routine_reduce, routine_reduce_float; /* with `sign`, a start value comes first */
RoutineFunction routine_partial_sums; /* adds a longer vector to the first, piece by piece */
RoutineFunction routine_encode, routine_decode;

/* ---- kernels.c */

/* A routine that does the same for these shapes, faster if there is one. */
RoutineFunction *routine_specialize(const VmOperation *routine);

/* ---- effects.c */

typedef enum { LANES_IN_PLACE, LANES_SCATTERED, LANES_COMPRESSED } LaneAddressing;

/* operation: a LaneAddressing. Operands: address, mask, and the values to keep or to store. */
RoutineFunction routine_masked_load, routine_masked_store;
RoutineFunction routine_alloca; /* operands: count, size of each, alignment */
RoutineFunction routine_stack_save, routine_stack_restore, routine_frame_address;
RoutineFunction routine_va_start, routine_va_copy;
RoutineFunction routine_va_next; /* operands: list, size, alignment; gives the argument's address */
RoutineFunction routine_landing; /* operation: whether it gives the selector, or the exception */
RoutineFunction routine_load_relative;
