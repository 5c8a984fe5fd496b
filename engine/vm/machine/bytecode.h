/* bytecode.h: the machine's instructions, which are called ops, and a function as it is lowered to
 * them.
 *
 * A frame is one run of bytes: parameters, then results and locals, then an area that holds a
 * statement's temporaries or a call's arguments, where the callee's frame begins. A register is a
 * byte offset into the frame. With %x in register 0 and %y in register 8,
 *
 *     %y = add i64 %x, 5        is       ADD_64_K a=8 b=0 k=5
 *     ret i64 %y                         RETURN b=8 d=2
 *
 * An op is not a step. Steps are charged by the branch, call or return that ends a run of
 * statements: here RETURN charges both.
 *
 * A function is lowered anew for each way of profiling and watching it. All of these versions use
 * the same registers and have the same points, the places where control can arrive. So a frame can
 * change from one version to another while it runs. */
#pragma once

#include "engine/llvm/trace_plan.h"
#include "engine/vm/link/program.h"

typedef struct {
    const void *handler;
    uint32_t a, b, c, d;
    union {
        uint64_t k;
        const void *data;
        struct {
            uint32_t e, f;
        };
    };
} Op;

/* clang-format off */
#define FAST_INTEGER_OPERATIONS(X, Y)                                                              \
    X(Y, ADD) X(Y, SUB) X(Y, MUL) X(Y, SHL) X(Y, LSHR) X(Y, ASHR) X(Y, AND) X(Y, OR) X(Y, XOR)     \
    X(Y, UMIN) X(Y, UMAX) X(Y, SMIN) X(Y, SMAX)
#define DIVISIONS(X, Y) X(Y, UDIV) X(Y, SDIV) X(Y, UREM) X(Y, SREM)
#define INTEGER_PREDICATES(X, Y)                                                                   \
    X(Y, EQ) X(Y, NE) X(Y, UGT) X(Y, UGE) X(Y, ULT) X(Y, ULE) X(Y, SGT) X(Y, SGE) X(Y, SLT) X(Y, SLE)
#define FAST_FLOAT_OPERATIONS(X, Y) X(Y, ADD) X(Y, SUB) X(Y, MUL) X(Y, DIV)
/* On 16 bytes: opcode, lane, operator, and the function and variant of the VmOperation it replaces. */
#define VECTOR_OPERATIONS(X, Y)                                                                    \
    X(Y, VADD_32, uint32_t, +, operation_integer, INTEGER_ADD)                                       \
    X(Y, VSUB_32, uint32_t, -, operation_integer, INTEGER_SUB)                                       \
    X(Y, VFADD_32, float, +, operation_float, FLOAT_ADD)                                             \
    X(Y, VFSUB_32, float, -, operation_float, FLOAT_SUB)                                             \
    X(Y, VFMUL_32, float, *, operation_float, FLOAT_MUL)                                             \
    X(Y, VFADD_64, double, +, operation_float, FLOAT_ADD)                                            \
    X(Y, VFSUB_64, double, -, operation_float, FLOAT_SUB)                                            \
    X(Y, VFMUL_64, double, *, operation_float, FLOAT_MUL)
#define ACCESS_SIZES(X, Y) X(Y, 1) X(Y, 2) X(Y, 4) X(Y, 8) X(Y, 16)
/* How many values one op can observe, from the most down. */
#define OP_MOST_OBSERVED 12
#define OBSERVE_COUNTS(X, Y)                                                                         \
    X(Y, 12) X(Y, 11) X(Y, 10) X(Y, 9) X(Y, 8) X(Y, 7) X(Y, 6) X(Y, 5) X(Y, 4) X(Y, 3) X(Y, 2) X(Y, 1)

#define PREDICATE_IS_SIGNED(predicate) ((predicate) >= INTEGER_SGT)

/* Below, the letters a to f are an Op's members. Each names a register, unless it is called a
 * number, a width or a count. An opcode that ends in _K takes its last operand from the constant k.
 * A branch has its target in a, as a distance in bytes, and its steps in d. */

/* a = b op c; the 32-bit ones then mask with the number d, and so serve narrower types too. */
#define INTEGER_OPS(X, name) X(name##_32) X(name##_32_K) X(name##_64) X(name##_64_K)
#define DIVISION_OPS(X, name) X(name##_32) X(name##_64)
/* Signed ones first shift both sides left by the number e, or b alone by the number c. SELECT_IF
 * gives e or f, and shifts by the number d. */
#define COMPARISON_OPS(X, name)                                                                    \
    X(SET_##name) X(SET_##name##_K) X(IF_##name) X(IF_##name##_K) X(SELECT_IF_##name)
#define FLOAT_OPS(X, name) X(F##name##_32) X(F##name##_32_K) X(F##name##_64) X(F##name##_64_K)
#define VECTOR_OP(X, name, ...) X(name)
/* a is loaded from or stored to b + k; _INDEXED, b + c * d + k; _GLOBAL, c * d + k. */
#define ACCESS_OPS(X, size)                                                                        \
    X(LOAD_##size) X(LOAD_##size##_INDEXED) X(LOAD_##size##_GLOBAL)                                \
    X(STORE_##size) X(STORE_##size##_INDEXED) X(STORE_##size##_GLOBAL)                             \
    X(STORE_##size##_K) /* of the numbers c and d, low half first */                               \
    X(GET_##size) /* a = the bytes at b, zero-extended */                                          \
    X(PUT_##size) /* the bytes at a = b */
/* Each first updates `count` ValueProfiles, which start at the offset f of the frame's profile. */
#define OBSERVE_OPS(X, count)                                                                        \
    X(OBSERVE_##count) X(OBSERVE_FLOATS_##count) X(COUNT_JUMP_##count) X(COUNT_IF_##count)

#define OPCODES(X)                                                                                 \
    X(MOVE)          /* a = b */                                                                   \
    X(MOVE_2)        /* then c = d */                                                              \
    X(MOVE_3)        /* then e = f */                                                              \
    X(CONSTANT)      /* a = k */                                                                   \
    X(COPY)          /* d bytes from b to a */                                                     \
    X(COPY_CONSTANT) /* d bytes from data to a */                                                  \
    X(CONSTANT_16)   /* the same for 16 */                                                         \
    X(SPLAT)         /* d bytes at a, each word of them b * k */                                   \
    X(ZERO)          /* d bytes at a */                                                            \
    FAST_INTEGER_OPERATIONS(INTEGER_OPS, X)                                                        \
    DIVISIONS(DIVISION_OPS, X)                                                                     \
    X(INTEGER)       /* a = b op c, for the operation e at the width d */                          \
    X(UNARY)         /* a = op b, likewise */                                                      \
    X(OVERFLOWS)     /* a = whether b op c overflows, likewise; signed if the number f */          \
    X(FUNNEL)        /* a = (b << d | c >> e) & the mask of the width f */                         \
    X(SEXT)          /* a = b, extended from the width c and masked with k */                      \
    X(SELECT)        /* a = b ? c : d */                                                           \
    X(SELECT_K)      /* a = b == the number d ? c : k */                                           \
    X(ADDRESS)       /* a = b + c * d + k */                                                       \
    X(ADDRESS_GLOBAL) /* a = c * d + k */                                                          \
    INTEGER_PREDICATES(COMPARISON_OPS, X)                                                          \
    FAST_FLOAT_OPERATIONS(FLOAT_OPS, X)                                                            \
    X(FMULADD_32) X(FMULADD_64) /* a = b * c + d */                                                \
    X(FMULADD_32_K) X(FMULADD_64_K) /* a = b * k + d */                                            \
    VECTOR_OPERATIONS(VECTOR_OP, X)                                                                \
    X(FSQRT_32) X(FSQRT_64)                                                                        \
    X(FSET_32) X(FSET_64) X(FIF_32) X(FIF_64) /* b against c, for the predicate k */               \
    X(FROM_INTEGER_32) X(FROM_INTEGER_64) /* a = b, taken as signed at the width c */              \
    X(TO_INTEGER_32) X(TO_INTEGER_64) /* a = b, at the width c; signed if the number d */          \
    X(FEXTEND) X(FTRUNCATE)                                                                        \
    ACCESS_SIZES(ACCESS_OPS, X)                                                                    \
    X(CHECK_ALIGNMENT) /* of b + c * d + k, to a bytes */                                          \
    X(LOAD_BYTES) X(STORE_BYTES) /* d bytes at b + k */                                            \
    X(MEMMOVE) X(MEMSET) /* to a, from or with b; (c & k) + d bytes */                             \
    X(ALLOCA)        /* a = a new object: c bytes of the frame at b, the first d of them zeroed */ \
    X(OPERATION)       /* data is a VmOperation */                                                 \
    X(JUMP)                                                                                        \
    X(MOVE_JUMP)     /* b = c first */                                                             \
    X(MOVE_2_JUMP)   /* b = c and e = f first */                                                   \
    X(CONSTANT_JUMP) /* b = k first */                                                             \
    X(IF_ANY) X(IF_NONE) /* of the bits k are set in b */                                          \
    X(SWITCH_DENSE)  /* on b, among the c cases at data, which begin with the least value */       \
    X(SWITCH_SORTED)                                                                               \
    X(CALL)          /* a = callee c, whose frame is at b and starts with e and f; d steps */      \
    X(CALL_INDIRECT) /* the same, with the callee's address in c */                                \
    X(RETURN)        /* b; d steps */                                                              \
    X(RETURN_K)                                                                                    \
    X(RETURN_BYTES)  /* the number c of them */                                                    \
    X(RESUME)        /* the exception in b; d steps */                                             \
    X(STOP)          /* with the outcome b and the message data */                                 \
    X(HALT)          /* back to the host */                                                        \
    X(EVENT)         /* tells the observer of the Event a */                                       \
    X(PROFILE_ENTER) X(PROFILE_LEAVE) /* the latter with d steps not yet charged */                \
    /* These tell the simulator, with the site's counters at the offset c and its key in d. */     \
    X(TOUCH)         /* of an access at b */                                                       \
    X(PREDICT_BRANCH) /* of the direction b */                                                     \
    X(PREDICT_JUMP)  /* of the target with the number b */                                         \
    X(PREDICT_CALL)  /* of the target at b */                                                      \
    X(PROFILE_COPY)  /* notes a memcpy or memset of b bytes */                                     \
    X(COUNT_JUMP)    /* counts the edge whose counter is at the offset c */                        \
    X(COUNT_IF)      /* if b is the number e; the counters for true and false start at c */        \
    OBSERVE_COUNTS(OBSERVE_OPS, X)
/* clang-format on */

#define AS_OPCODE(name) OP_##name,
typedef enum { OPCODES(AS_OPCODE) OPCODE_COUNT } Opcode;

typedef enum {
    EVENT_ENTER,
    EVENT_LEAVE,
    EVENT_BLOCK,
    EVENT_STATEMENT,
    EVENT_LOAD, /* of the address in b, or the cell d if b is NO_REGISTER; the size is in c */
    EVENT_STORE
} Event;

typedef struct {
    uint64_t value;
    int64_t distance;
} OpSwitchCase;

#define NO_POINT UINT32_MAX

/* What is known of an op besides what running it needs. */
typedef struct {
    StatementId statement;
    uint32_t pending; /* steps that have begun by now and are not yet charged */
    uint32_t point;   /* that it begins, or NO_POINT */
    uint32_t argument_words, result_words; /* of a call */
    uint8_t result_bits;                   /* of its first word */
    uint8_t observed_count;                /* of the ValueProfiles that it updates */
    uint16_t opcode;
} OpPlace;

/* Points are numbered: the entry, then the blocks, the edges and the statements. */
#define ENTRY_POINT 0
static inline uint32_t block_point(BlockId block) { return 1 + block; }
/* Before the edge's phis take their values. An unconditional branch has no such point. */
static inline uint32_t edge_point(const LlvmFunction *body, uint32_t edge) {
    return 1 + body->block_count + edge;
}
/* The op that makes the call. */
static inline uint32_t call_point(const LlvmFunction *body, StatementId statement) {
    return edge_point(body, body->edge_count) + statement;
}

struct VmCode {
    const Op *ops;
    uint64_t frame_room;      /* the bytes that its ops may touch */
    const Function *function; /* NULL for the host's calls into the guest */
    const OpPlace *places;    /* by op */
    const uint32_t *points;   /* the op of each */
    uint32_t op_count;
    VmWatch watch;
};

#define NO_REGISTER UINT32_MAX

/* The arrays are indexed by value_number. */
struct RegisterMap {
    uint32_t *
        offsets; /* its register; NO_REGISTER for a value that has none, such as a cell's address */
    uint32_t *storage; /* of an alloca or byval parameter that lies in the frame, or NO_REGISTER */
    uint32_t *use_counts;
    /* A cell is an alloca that is only loaded and stored. Its storage is a register. */
    uint32_t cells_start, cells_size; /* of the cells that must start as zero */
    TracePlan loops;                  /* without its blocks */
    uint32_t arguments, coordinates;  /* where watched code keeps the frame's history */
    uint32_t size;                    /* where the temporaries begin */
    uint32_t room;                    /* and end; 0 if the frame would be too large */
};

/* Numbers a function's local values: first the statements' results, then the parameters. */
static inline uint32_t value_number(const LlvmFunction *body, LlvmValue value) {
    if (llvm_value_kind(value) == LLVM_ARGUMENT)
        return body->instruction_count + llvm_value_index(value);
    return llvm_value_index(value);
}

static inline bool value_is_local(LlvmValue value) {
    return llvm_value_kind(value) == LLVM_RESULT || llvm_value_kind(value) == LLVM_ARGUMENT;
}

/* The register of the cell that value is the address of, or NO_REGISTER. */
static inline uint32_t registers_cell(const RegisterMap *map, LlvmValue value) {
    const uint32_t index = llvm_value_index(value);
    if (llvm_value_kind(value) != LLVM_RESULT || map->offsets[index] != NO_REGISTER)
        return NO_REGISTER;
    return map->storage[index];
}

const RegisterMap *registers_assign(Arena *arena, const VmFunction *function);
const VmCode *lower_function(VmProgram *program, Function *function, bool profiled, VmWatch watch);
/* The size of what a byval parameter points to; false for any other parameter. */
bool parameter_by_value(const VmFunction *function, uint32_t parameter, uint64_t *size);

const void *dispatch_handler(Opcode opcode, bool chained);
/* Gives finished ops their handlers. */
void chain_ops(Op *ops, const OpPlace *places, uint32_t count);
