/* dispatch.c: runs bytecode. Each op holds the address of its handler, and each handler ends by
 * jumping to the next one's. bytecode.h says what the ops do. Guest calls do not use the C stack.
 *
 * Registers may hold anything if a module is ill-formed, so no handler trusts them further than
 * memory's own checks. Before calling out, a handler saves its op and its fuel.
 *
 * A failed allocation unwinds through `run`, which therefore must hold nothing: a computed goto
 * does not run the release of a SCOPED variable. */
#include <assert.h>
#include <math.h>

#include "engine/vm/machine/handlers.h"
#include "engine/vm/machine/machine.h"
#include "engine/vm/observe/meter.h"
#include "engine/vm/observe/profile.h"
#include "engine/vm/operations/operation.h"

#define SAVE() (frame->op = op, vm->fuel = fuel)
#define RESTORE()                                                                                  \
    (frame = vm->top, op = frame->op, registers = frame->registers, fuel = vm->fuel, UNCHAIN)

/* Up to this size, memcpy and memset cannot matter to the limit on the bytes handled. */
#define SMALL_MOVE 256

/* Without a branch, which would be as hard to predict as the guest's data. */
SEMANTICS_INLINE uint64_t pick(bool condition, uint64_t chosen, uint64_t other) {
    return other ^ ((chosen ^ other) & -(uint64_t)condition);
}

/* In whole pieces, since the processor cannot forward two narrow stores to one wide load. */
SEMANTICS_INLINE void splat(uint8_t *target, uint32_t size, uint64_t word) {
    const uint64_t __attribute__((vector_size(16))) piece = {word, word};
    for (uint32_t at = 0; at < size; at += sizeof piece)
        memcpy(target + at, &piece, sizeof piece);
}

/* A binary search without branches. There is at least one case. */
static const OpSwitchCase *find_case(const OpSwitchCase *cases, uint32_t count, uint64_t value) {
    for (; count > 1; count -= count / 2)
        cases += cases[count / 2].value <= value ? count / 2 : 0;
    return cases->value == value ? cases : NULL;
}

static bool move_memory(Vm *vm, VmAddress to, VmAddress from, uint64_t size) {
    const uint8_t *source = memory_readable(vm, from, size);
    host_count_bytes(vm, source ? size : 0);
    return source && memory_write(vm, to, source, size) && !vm->stopped;
}

static bool set_memory(Vm *vm, VmAddress to, uint8_t byte, uint64_t size) {
    uint8_t *target = memory_writable(vm, to, size);
    if (target) {
        memset(target, byte, size);
        host_count_bytes(vm, size);
    }
    return !vm->stopped;
}

#define AS_HANDLER(name) &&name,
#define AS_CHAINED_HANDLER(name) [OPCODE_COUNT + OP_##name] = &&CHAINED_##name,

/* Given no machine, it only returns its handlers: labels have no address outside their function. */
static __attribute__((noinline)) const void *const *run(Vm *vm) {
    static const void *const handlers[] = {OPCODES(AS_HANDLER) CHAINABLE_OPS(AS_CHAINED_HANDLER)};
    if (!vm)
        return handlers;
    Frame *frame;
    const Op *op;
    uint8_t *registers, *bytes;
    int64_t fuel;      /* the machine's, between RESTORE and SAVE */
    VmAddress address; /* of the access or call under way */
    uint64_t left, right, refused_size;
    uint64_t word; /* the last result, for a chained handler; so are `single` and `real` */
    ValueProfile *profiles;
    float single;
    double real;
    RESTORE();
    goto * op->handler;

    /* clang-format off */
MOVE: GIVE(GET(b));
MOVE_2: SET(a, GET(b)); SET(c, GET(d)); NEXT;
MOVE_3: SET(a, GET(b)); SET(c, GET(d)); SET(e, GET(f)); NEXT;
CONSTANT: GIVE(op->k);
COPY: memmove(registers + op->a, registers + op->b, op->d); NEXT_AFTER_CALL;
COPY_CONSTANT: memcpy(registers + op->a, op->data, op->d); NEXT_AFTER_CALL;
CONSTANT_16: memcpy(registers + op->a, op->data, 16); NEXT;
ZERO: memset(registers + op->a, 0, op->d); NEXT_AFTER_CALL;
SPLAT: splat(registers + op->a, op->d, GET(b) * op->k); NEXT;

    CHAINABLE_HANDLERS()
    CHAINABLE_HANDLERS(CHAINED_)
    DIVISIONS(DIVISION_HANDLERS, )
INTEGER: UNCHAIN; DIVIDE(op->e, op->d);
UNARY: GIVE_AFTER_CALL(integer_unary(op->e, op->d, GET(b)));
OVERFLOWS: GIVE_AFTER_CALL(integer_overflows(op->e, op->f, op->d, GET(b), GET(c)));
FUNNEL: GIVE((GET(b) << op->d | GET(c) >> op->e) & integer_mask(op->f));
SELECT_K: GIVE(pick(GET(b) == op->d, GET(c), op->k));
ADDRESS_GLOBAL: GIVE(GET(c) * op->d + op->k);
    INTEGER_PREDICATES(COMPARISON_HANDLERS, )

    VECTOR_OPERATIONS(VECTOR_HANDLER, )
FMULADD_32: GIVE_SINGLE(SINGLE(b) * SINGLE(c) + SINGLE(d));
FMULADD_64: GIVE_DOUBLE(DOUBLE(b) * DOUBLE(c) + DOUBLE(d));
FMULADD_32_K: GIVE_SINGLE(SINGLE(b) * single_from_bits(op->e) + SINGLE(d));
FMULADD_64_K: GIVE_DOUBLE(DOUBLE(b) * double_from_bits(op->k) + DOUBLE(d));
FSQRT_32: UNCHAIN; GIVE_SINGLE(sqrtf(SINGLE(b)));
FSET_32: GIVE(double_compare(op->k, SINGLE(b), SINGLE(c)));
FSET_64: GIVE(double_compare(op->k, DOUBLE(b), DOUBLE(c)));
FIF_32: BRANCH(double_compare(op->k, SINGLE(b), SINGLE(c)));
FIF_64: BRANCH(double_compare(op->k, DOUBLE(b), DOUBLE(c)));
FROM_INTEGER_32: GIVE_SINGLE((float)integer_signed(op->c, GET(b)));
FROM_INTEGER_64: GIVE_DOUBLE((double)integer_signed(op->c, GET(b)));
TO_INTEGER_32: GIVE_AFTER_CALL(double_to_integer(op->c, op->d, SINGLE(b)));
TO_INTEGER_64: GIVE_AFTER_CALL(double_to_integer(op->c, op->d, DOUBLE(b)));
FEXTEND: GIVE_DOUBLE(SINGLE(b));
FTRUNCATE: GIVE_SINGLE((float)DOUBLE(b));

    ACCESS_SIZES(ACCESS_HANDLERS, )
CHECK_ALIGNMENT:
    if (UNLIKELY((GET(b) + GET(c) * op->d + op->k) & (op->a - 1))) {
        SAVE();
        if (!fault_alignment(vm, GET(b) + GET(c) * op->d + op->k, op->a))
            return NULL;
    }
    NEXT_AFTER_CALL;
LOAD_BYTES: ACCESS(GET(b) + op->k, op->d, false, refused_read) memmove(registers + op->a, bytes, op->d); NEXT_AFTER_CALL;
STORE_BYTES: ACCESS(GET(b) + op->k, op->d, true, refused_write) memmove(bytes, registers + op->a, op->d); NEXT_AFTER_CALL;

JUMP: TAKE_JUMP;
MOVE_JUMP: SET(b, GET(c)); TAKE_JUMP;
MOVE_2_JUMP: SET(b, GET(c)); SET(e, GET(f)); TAKE_JUMP;
CONSTANT_JUMP: SET(b, op->k); TAKE_JUMP;

    OBSERVE_HANDLERS(OBSERVE, OBSERVE_INTEGER) NEXT_AFTER_CALL;
    OBSERVE_HANDLERS(OBSERVE_FLOATS, OBSERVE_FLOAT) NEXT_AFTER_CALL;
    OBSERVE_HANDLERS(COUNT_JUMP, OBSERVE_INTEGER)
COUNT_JUMP: UNCHAIN; COUNTER(0)++; TAKE_JUMP;
    OBSERVE_HANDLERS(COUNT_IF, OBSERVE_INTEGER)
COUNT_IF: UNCHAIN; if (GET(b) == op->e) { COUNTER(!op->e)++; TAKE_JUMP; } COUNTER(op->e)++; ARRIVE(op + 1);
    /* clang-format on */

MEMMOVE : {
    const uint64_t size = (GET(c) & op->k) + op->d;
    uint8_t *to, *from;
    if (size - 1 < SMALL_MOVE && object_access(&vm->memory, GET(a), size, true, &to) &&
        object_access(&vm->memory, GET(b), size, false, &from)) {
        if (size == 16) /* the commonest, and then no call */
            memmove(to, from, 16);
        else
            memmove(to, from, size);
        vm->costs.library_bytes += size;
        NEXT_AFTER_CALL;
    }
    SAVE();
    if (!move_memory(vm, GET(a), GET(b), size))
        return NULL;
    NEXT_AFTER_CALL;
}
MEMSET:
    SAVE();
    if (UNLIKELY(!set_memory(vm, GET(a), (uint8_t)GET(b), (GET(c) & op->k) + op->d)))
        return NULL;
    NEXT_AFTER_CALL;
ALLOCA:
    if (UNLIKELY(vm->memory.stack_top == vm->memory.stack_count)) {
        SAVE();
        if (!stack_reserve(vm))
            return NULL;
    }
    if (op->d - 1 < 16)
        splat(registers + op->b, 16, 0);
    else
        memset(registers + op->b, 0, op->d);
    GIVE_AFTER_CALL(stack_push_in_frame(&vm->memory, registers + op->b, op->c));
OPERATION:
    SAVE();
    if (UNLIKELY(!((const VmOperation *)op->data)->run(vm, op->data, registers)))
        return NULL;
    NEXT_AFTER_CALL;

SWITCH_SORTED : {
    const OpSwitchCase *found = find_case(op->data, op->c, GET(b));
    JUMP_BY(found ? found->distance : (int32_t)op->a);
}

/* A call op moves the first two words of the arguments itself. */
#define PASS_ARGUMENTS()                                                                           \
    left = GET(e);                                                                                 \
    right = GET(f);                                                                                \
    word_store(registers + op->b, left);                                                           \
    word_store(registers + op->b + 8, right)
/* The fast path of a call. It falls through if the callee is not ready or its frame does not fit.
 */
#define ENTER(callee)                                                                              \
    do {                                                                                           \
        const VmCode *code = vm->ready[callee];                                                    \
        uint8_t *start = registers + op->b;                                                        \
        if (UNLIKELY(!code || frame + 1 == vm->frames_end ||                                       \
                     code->frame_room > (uint64_t)((uint8_t *)frame->chunk - start)))              \
            break;                                                                                 \
        frame->op = op;                                                                            \
        vm->top = frame = frame_push(frame, code, start, frame->chunk, vm->memory.stack_top);      \
        registers = start;                                                                         \
        ARRIVE(code->ops);                                                                         \
    } while (0)

CALL:
    PASS_ARGUMENTS();
    ENTER(op->c);
    address = callee_address(&vm->program->layout, op->c);
    goto slow_call;
CALL_INDIRECT:
    address = GET(c);
    PASS_ARGUMENTS();
    if (callee_number(&vm->program->layout, address) < vm->program->callees.count)
        ENTER(callee_number(&vm->program->layout, address));
slow_call:
    fuel -= op->d;
    SAVE();
    if (!calls_make(vm, address))
        return NULL;
    goto resume;

/* Pops the frame and its stack objects. */
#define LEAVE()                                                                                    \
    if (UNLIKELY(vm->memory.stack_top != frame->stack_mark))                                       \
        stack_pop_to(vm, frame->stack_mark);                                                       \
    UNCHAIN;                                                                                       \
    vm->top = --frame;                                                                             \
    registers = frame->registers
#define RETURN_WORD(value)                                                                         \
    word_store(frame[-1].registers + frame[-1].op->a, value);                                      \
    LEAVE();                                                                                       \
    ARRIVE(frame->op + 1)

RETURN:
    RETURN_WORD(GET(b));
RETURN_K:
    RETURN_WORD(op->k);
RETURN_BYTES:
    left = 8 * (uint64_t)frame_place(frame - 1)->result_words;
    memmove(frame[-1].registers + frame[-1].op->a, registers + op->b, LESSER(op->c, left));
    LEAVE();
    ARRIVE(frame->op + 1);
RESUME:
    fuel -= op->d;
    SAVE();
    vm->unwinding.kind = UNWIND_EXCEPTION;
    vm->unwinding.exception = GET(b);
    if (!unwind_continue(vm))
        return NULL;
    goto resume;
STOP:
    SAVE();
    vm_stop(vm, op->b, "%s", (const char *)op->data);
    return NULL;
HALT:
    SAVE();
    return NULL;

EVENT:
    SAVE();
    if (UNLIKELY(!watch_event(vm)))
        return NULL;
    fuel = vm->fuel;
    NEXT_AFTER_CALL;
PROFILE_ENTER:
    SAVE();
    profile_enter(vm);
    NEXT_AFTER_CALL;
PROFILE_LEAVE:
    profile_leave(vm, vm->horizon - fuel + op->d);
    NEXT_AFTER_CALL;

TOUCH:
    address = meter_address(vm->meter, slot_of(&vm->memory, GET(b)), GET(b));
    if (!address || caches_hit_recently(&vm->meter->simulator.caches, address)) {
        NEXT_AFTER_CALL;
    }
    SAVE();
    meter_look_up(vm->meter, address, &COUNTER(0));
    NEXT_AFTER_CALL;
PREDICT_BRANCH:
    if (UNLIKELY(!predictor_is_sure(&vm->meter->simulator.predictor, op->d, GET(b) & 1)))
        meter_learn(vm->meter, op->d, &COUNTER(0));
    NEXT_AFTER_CALL;
PREDICT_JUMP:
    meter_jump(vm->meter, op->d, op->b, &COUNTER(0));
    NEXT_AFTER_CALL;
PREDICT_CALL:
    meter_call(vm->meter, op->d, GET(b), &COUNTER(0));
    NEXT_AFTER_CALL;
PROFILE_COPY:
    SAVE();
    profile_copy(vm, GET(b));
    NEXT_AFTER_CALL;

/* After a function that may have changed the innermost frame. */
resume:
    RESTORE();
    if (fuel >= 0)
        goto * op->handler;
poll:
    SAVE();
    if (!machine_poll(vm))
        return NULL;
    RESTORE();
    goto * op->handler;

    /* The quick check of an access has failed. If it is the first access to a global, the full
     * check initializes that and the op starts again, unchained. Otherwise the full check traps. */
refused_read:
    SAVE();
    if (!memory_readable(vm, address, refused_size))
        return NULL;
    goto again;
refused_write:
    SAVE();
    if (!memory_writable(vm, address, refused_size))
        return NULL;
again:
    UNCHAIN;
    goto *handlers[frame_place(frame)->opcode];
division_fault:
    SAVE();
    fault_division(vm, right == 0);
    return NULL;
}

void dispatch(Vm *vm) { run(vm); }

const void *dispatch_handler(Opcode opcode, bool chained) {
    const void *handler = run(NULL)[opcode + (chained ? OPCODE_COUNT : 0)];
    assert(handler);
    return handler;
}
