/* operation.h: operations that have no op of their own: on vectors, on wide or unusual types, and
 * rare ones. An operation works lane by lane, and accepts operands of any shape: one with too few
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

#define OPERATION_OPERANDS 5

typedef struct VmOperation VmOperation;
/* False if the run stopped. */
typedef bool OperationFunction(Vm *vm, const VmOperation *operation, uint8_t *registers);

struct VmOperation {
    OperationFunction *run;
    /* Which of a family it is: an enumerator of engine/semantics, unless stated below. */
    uint32_t variant;
    bool sign; /* whether integers are signed, unless stated below */
    const void *data;
    Operand result, operands[OPERATION_OPERANDS];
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

#define EACH_LANE(lane) for (uint32_t lane = 0; lane < operation->result.shape.lanes; lane++)

typedef enum {
    CAST_RESIZE,
    CAST_FLOAT,
    CAST_FROM_INTEGER,
    CAST_TO_INTEGER,
    CAST_TO_INTEGER_SATURATED
} Cast;

static inline bool operation_is_bitwise(IntegerOperation operation) {
    return operation == INTEGER_AND || operation == INTEGER_OR || operation == INTEGER_XOR;
}

/* ---- lanes.c */

OperationFunction operation_integer, operation_integer_unary, operation_overflows,
    operation_compare;
OperationFunction operation_funnel;    /* variant: whether rightwards */
OperationFunction operation_three_way; /* variant: the predicate for "less" */
OperationFunction operation_float, operation_float_unary, operation_fma;
OperationFunction operation_float_compare; /* with `sign`, any NaN is an invalid operand */
OperationFunction operation_float_class, operation_power, operation_scale;
OperationFunction operation_frexp, operation_modf; /* variant: which of their two results */
OperationFunction operation_cast;                  /* variant: a Cast */
OperationFunction operation_select, operation_extract, operation_insert;
OperationFunction operation_shuffle; /* data: for each lane, a uint32_t index into both operands */
OperationFunction operation_reduce;
OperationFunction operation_reduce_float; /* with `sign`, a start value comes first */
OperationFunction operation_partial_sums; /* adds a longer vector to the first, piece by piece */
OperationFunction operation_encode, operation_decode;

/* ---- kernels.c */

/* An operation that does the same for these shapes, faster if there is one. */
OperationFunction *operation_fastest(const VmOperation *operation);

/* ---- effects.c */

/* variant: an LlvmLanes. Operands: address, mask, and the values to keep or to store. */
OperationFunction operation_masked_load, operation_masked_store;
OperationFunction operation_alloca; /* operands: count, size of each, alignment */
OperationFunction operation_stack_save, operation_stack_restore, operation_frame_address;
OperationFunction operation_va_start, operation_va_copy;
/* operands: list, size, alignment; gives the argument's address */
OperationFunction operation_va_next;
OperationFunction operation_landing; /* variant: whether it gives the selector, or the exception */
OperationFunction operation_load_relative, operation_set_pattern;
OperationFunction
    operation_histogram; /* variant: how it updates; operands: addresses, value, mask */
/* variant: whether it stores. Operands: address, stride, rows, and the values to store. */
OperationFunction operation_matrix_access;

/* ---- special.c: for intrinsics that a loop or a language's extension becomes. */

OperationFunction operation_steps, operation_first_set, operation_lanes_below, operation_compress,
    operation_last_active, operation_match, operation_carryless;
/* variant: INTEGER_MUL or INTEGER_UDIV. Operands: left, right, scale, and whether it saturates. */
OperationFunction operation_fixed_point;
OperationFunction operation_matrix_product; /* operands: left, right, rows, inner, and `fuses` */

/* ---- environment.c */

/* data: an operation, which it runs with the guest's rounding mode, keeping its exceptions. */
OperationFunction operation_in_environment;
OperationFunction operation_get_rounding, operation_set_rounding;

/* ---- x86/ */

typedef struct {
    const char *name; /* after "llvm.x86." */
    OperationFunction *run;
    uint32_t variant;
    bool sign;
} X86Intrinsic;

typedef enum { X86_EAX, X86_EBX, X86_ECX, X86_EDX, X86_REGISTER_COUNT } X86Register;

/* variant: the X86Register that it gives. Operands: eax and ecx. */
OperationFunction operation_cpuid, operation_xgetbv;

/* NULL if the symbol is no intrinsic of x86 that irlens runs. */
const X86Intrinsic *x86_find_intrinsic(Text symbol);
