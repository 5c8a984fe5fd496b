/* lower.h: what the files that turn a function into bytecode share.
 *
 * Nothing here fails. What cannot be lowered becomes an op that stops the run if it is reached, and
 * the ops after it are dead. A result may share its register with an operand, so it is only written
 * by the last op that reads one. */
#pragma once

#include <assert.h>

#include "engine/llvm/features.h"
#include "engine/vm/machine/bytecode.h"
#include "engine/vm/operations/operation.h"

typedef struct {
    StatementId phi;
    const LlvmOperand *value;
} PhiIncoming;

typedef struct {
    StatementId terminator;
    uint32_t edge;
} EdgeStub;

typedef struct {
    VmProgram *program;
    Arena *arena; /* ends with the lowering */
    const VmFunction *function;
    const LlvmModule *module;
    const LlvmFunction *body;
    LlvmFeatures target;
    const RegisterMap *registers;
    bool profiled;
    VmWatch watch;

    VECTOR(Op) ops;
    VECTOR(OpPlace) places;
    uint32_t *points;
    HandleVector jumps;  /* the ops whose targets are still points */
    uint32_t next_point; /* that the next op begins, or NO_POINT */

    StatementId statement;
    uint32_t pending;   /* steps since the last charge */
    uint64_t temporary; /* the next free register of this statement */

    /* By statement: the last user that computes it as part of its own op (fuse.c), or 0. */
    StatementId *fused_until;
    uint32_t *first_incoming; /* by block: the values that it hands to phis, in their order */
    PhiIncoming *incoming;
    VECTOR(EdgeStub) stubs;    /* edges whose moves follow the last block */
    HandleVector unobserved;   /* statements whose values the profile has yet to take in */
    uint32_t observed[2];      /* how many integers and floats it has taken in */
    const CostPlan *cost_plan; /* NULL unless it is profiled */
    uint32_t *first_sites;     /* by statement, into the plan's sites; or TABLE_NONE */
    Op accesses[2];            /* events to send once the statement has run */
    uint32_t access_count;
} Lowerer;

static inline const LlvmInstruction *lowered_instruction(const Lowerer *lowerer) {
    return &lowerer->body->instructions[lowerer->statement];
}

static inline bool operand_is_constant(Operand operand) {
    return operand.immediate || operand.constant;
}

/* ---- emit.c */

void emit(Lowerer *lowerer, Opcode opcode, Op op);
/* Of the op that was emitted last. */
OpPlace *last_place(Lowerer *lowerer);
/* op.a is a point. It charges the pending steps. */
void emit_jump(Lowerer *lowerer, Opcode opcode, Op op);
/* Of the ValueProfiles from index `first` on; at most OP_MOST_OBSERVED. */
void emit_observe(Lowerer *lowerer, bool floating, uint32_t first, uint32_t count);
void emit_stop(Lowerer *lowerer, Outcome outcome, const char *message);
void emit_unsupported(Lowerer *lowerer, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
void emit_move(Lowerer *lowerer, Operand target, Operand source);
void emit_operation(Lowerer *lowerer, VmOperation operation);
/* The next op begins this point. */
void emit_point(Lowerer *lowerer, uint32_t point);
uint32_t take_steps(Lowerer *lowerer);

Operand immediate_operand(uint32_t bits, uint64_t value);
Operand temporary_operand(Lowerer *lowerer, Shape shape);
Operand value_operand(Lowerer *lowerer, const LlvmOperand *written);
/* Of the statement that is being lowered. A void result is a temporary. */
Operand nth_operand(Lowerer *lowerer, uint32_t index);
Operand result_operand(Lowerer *lowerer);
/* Puts a constant into a temporary. */
uint32_t register_of(Lowerer *lowerer, Operand operand);

/* ---- fuse.c */

void fuse_block(Lowerer *lowerer, BlockId block);
/* The instruction that defines value, if its users do its work; else NULL. */
const LlvmInstruction *fused_definition(const Lowerer *lowerer, LlvmValue value);
/* The register that a statement changes, or NO_REGISTER. */
uint32_t written_register(const Lowerer *lowerer, StatementId statement);
/* Whether a statement changes a register that `reader` reads. */
bool overwrites_operand(const Lowerer *lowerer, StatementId statement,
                        const LlvmInstruction *reader);
/* Whether it is a shuffle that repeats the first lane, and that lane fits a word. */
bool is_splat(const Lowerer *lowerer, const LlvmInstruction *instruction);
/* Whether it is a call of anything but an intrinsic or assembly. */
bool makes_call(const Lowerer *lowerer, const LlvmInstruction *instruction);

/* ---- arithmetic.c */

void lower_integer(Lowerer *lowerer, IntegerOperation operation, Operand result, Operand left,
                   Operand right);
void lower_float(Lowerer *lowerer, FloatOperation operation, Operand result, Operand left,
                 Operand right);
void lower_float_unary(Lowerer *lowerer, FloatUnary operation, Operand result, Operand value);
void lower_compare(Lowerer *lowerer, IntegerPredicate predicate, Operand result, Operand left,
                   Operand right);
void lower_select(Lowerer *lowerer, Operand result, Operand condition, Operand chosen,
                  Operand other);
void lower_cast(Lowerer *lowerer, Cast cast, bool sign, Operand result, Operand value);
/* Does what the cast instruction `opcode` does. */
void lower_conversion(Lowerer *lowerer, LlvmOpcode opcode, Operand result, Operand value);
/* Goes to point if condition is as wanted. */
void lower_branch(Lowerer *lowerer, const LlvmOperand *condition, bool wanted, uint32_t point);
/* Any instruction that computes its result from its operands alone; false for others. */
bool lower_arithmetic(Lowerer *lowerer);
/* 32 or 64 for a float or double that ops may compute with, else 0. */
uint32_t fast_float_bits(const Lowerer *lowerer, Shape shape);

/* ---- multiply_add.c */

bool target_fuses(const Lowerer *lowerer, Shape shape);
bool may_contract(const LlvmInstruction *instruction); /* by its flags */
void lower_multiply_add(Lowerer *lowerer, Operand result, const Operand arguments[3]);
/* A sum that the back end fuses with a product, as under -ffp-contract=fast; false for others. */
bool lower_contraction(Lowerer *lowerer);

/* ---- memory.c */

/* Between a value and its form in memory, which lies in registers at offset. */
void lower_encode(Lowerer *lowerer, uint32_t offset, Operand value);
void lower_decode(Lowerer *lowerer, Operand result, uint32_t offset);
/* For an observer; call it before the statement changes any register. */
void note_access(Lowerer *lowerer, Event event, Operand address, Operand size);
/* Any instruction on memory or addresses; false for others. */
bool lower_memory(Lowerer *lowerer);

/* ---- parts.c */

/* Of the struct that the statement gives. */
Shape member_shape(Lowerer *lowerer, uint32_t index);
void lower_set_member(Lowerer *lowerer, uint32_t index, Operand value);
/* Any instruction that builds or takes apart an aggregate or a vector; false for others. */
bool lower_parts(Lowerer *lowerer);

/* ---- control.c */

/* Fills first_incoming and incoming. */
void gather_incoming(Lowerer *lowerer);
void lower_call(Lowerer *lowerer);
void lower_terminator(Lowerer *lowerer);
void lower_stubs(Lowerer *lowerer);

/* ---- history.c. These emit nothing for code that is not watched. */

void lower_saved_arguments(Lowerer *lowerer);
/* At the start of a block. */
void lower_iteration(Lowerer *lowerer, BlockId block);
/* For an edge of the current block: whether lower_loop_entry emits anything. */
bool enters_loop(const Lowerer *lowerer, uint32_t edge);
void lower_loop_entry(Lowerer *lowerer, uint32_t edge);

/* ---- sites.c. These emit nothing for code that is not profiled. */

void index_sites(Lowerer *lowerer);
/* What the cost model must know of the statement, before that runs. */
void lower_sites(Lowerer *lowerer);
/* The same of the edge that a switch takes. */
void lower_switch_site(Lowerer *lowerer, uint32_t edge);

/* ---- lower.c */

/* Lets the profile take in the values that it has not yet seen. */
void flush_observations(Lowerer *lowerer);
/* Whatever the profile and the observer want once the statement has run. */
void finish_statement(Lowerer *lowerer);

/* ---- intrinsics.c */

void lower_intrinsic(Lowerer *lowerer, const LlvmGlobal *callee);

/* ---- rearranging.c, for the classes of these names */

void lower_rearrangement(Lowerer *lowerer, const LlvmGlobal *callee);
void lower_interleave(Lowerer *lowerer);
void lower_deinterleave(Lowerer *lowerer, uint32_t parts);

/* ---- assembly.c */

void lower_assembly(Lowerer *lowerer, const LlvmInstruction *call);
