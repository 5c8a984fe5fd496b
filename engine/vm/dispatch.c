/* dispatch.c: runs bytecode. Each op holds the address of its handler, and each handler ends by
 * jumping to the next one's. bytecode.h says what the ops do. Guest calls do not use the C stack.
 *
 * Registers may hold anything if a module is ill-formed, so no handler trusts them further than
 * memory's own checks. Before calling out, a handler saves its op and its fuel. */
#include <math.h>

#include "engine/vm/machine.h"
#include "engine/vm/profile.h"
#include "engine/vm/routine.h"

#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

#define GET(field) word_load(registers + op->field)
#define SET(field, value) word_store(registers + op->field, value)
#define NEXT goto *(++op)->handler
#define RESULT(value)                                                                              \
    SET(a, value);                                                                                 \
    NEXT
#define SAVE() (frame->op = op, vm->fuel = fuel)
#define RESTORE() (frame = vm->top, op = frame->op, registers = frame->registers, fuel = vm->fuel)

/* Charges this op's steps and goes on at another. */
#define ARRIVE(target)                                                                             \
    do {                                                                                           \
        const uint32_t steps = op->d;                                                              \
        op = (target);                                                                             \
        if (UNLIKELY((fuel -= steps) < 0))                                                         \
            goto attend;                                                                           \
        goto * op->handler;                                                                        \
    } while (0)
#define JUMP_BY(distance) ARRIVE((const Op *)((const char *)op + (distance)))
#define TAKE_BRANCH JUMP_BY((int32_t)op->a)
#define BRANCH(condition)                                                                          \
    if (condition)                                                                                 \
        TAKE_BRANCH;                                                                               \
    ARRIVE(op + 1)

/* Sets `bytes`, or leaves the handler. */
#define ACCESS(where, size, is_write)                                                              \
    address = (where);                                                                             \
    if (UNLIKELY(!object_access(&vm->memory, address, size, is_write, &bytes))) {                  \
        refused_size = (size);                                                                     \
        if (is_write)                                                                              \
            goto refused_write;                                                                    \
        goto refused_read;                                                                         \
    }

#define NARROW(value) ((uint32_t)(value))
#define INTEGER_HANDLERS(unused, name)                                                             \
    name##_32                                                                                      \
        : RESULT(integer_binary(INTEGER_##name, 32, NARROW(GET(b)), NARROW(GET(c))) & op->d);      \
    name##_32_K : RESULT(integer_binary(INTEGER_##name, 32, NARROW(GET(b)), op->e) & op->d);       \
    name##_64 : RESULT(integer_binary(INTEGER_##name, 64, GET(b), GET(c)));                        \
    name##_64_K : RESULT(integer_binary(INTEGER_##name, 64, GET(b), op->k));

#define DIVIDE(operation, width)                                                                   \
    left = GET(b) & integer_mask(width);                                                           \
    right = GET(c) & integer_mask(width);                                                          \
    if (UNLIKELY(integer_faults(operation, width, left, right)))                                   \
        goto division_fault;                                                                       \
    RESULT(integer_binary(operation, width, left, right))
#define DIVISION_HANDLERS(unused, name)                                                            \
    name##_32 : DIVIDE(INTEGER_##name, 32);                                                        \
    name##_64 : DIVIDE(INTEGER_##name, 64);

#define RAISED(name, value, amount) (INTEGER_##name >= INTEGER_SGT ? (value) << (amount) : (value))
#define HOLDS(name, amount)                                                                        \
    integer_compare(INTEGER_##name, 64, RAISED(name, GET(b), amount), RAISED(name, GET(c), amount))
#define HOLDS_K(name) integer_compare(INTEGER_##name, 64, RAISED(name, GET(b), op->c), op->k)
#define COMPARISON_HANDLERS(unused, name)                                                          \
    SET_##name : RESULT(HOLDS(name, op->e));                                                       \
    SET_##name##_K : RESULT(HOLDS_K(name));                                                        \
    IF_##name : BRANCH(HOLDS(name, op->e));                                                        \
    IF_##name##_K : BRANCH(HOLDS_K(name));                                                         \
    SELECT_IF_##name : RESULT(pick(HOLDS(name, op->d), GET(e), GET(f)));

#define SINGLE(field) single_from_bits(NARROW(GET(field)))
#define DOUBLE(field) double_from_bits(GET(field))
#define FLOAT_HANDLERS(unused, name)                                                               \
    F##name##_32 : RESULT(single_to_bits(FLOAT_APPLY_##name(SINGLE(b), SINGLE(c))));               \
    F##name##_32_K                                                                                 \
        : RESULT(single_to_bits(FLOAT_APPLY_##name(SINGLE(b), single_from_bits(op->e))));          \
    F##name##_64 : RESULT(double_to_bits(FLOAT_APPLY_##name(DOUBLE(b), DOUBLE(c))));               \
    F##name##_64_K : RESULT(double_to_bits(FLOAT_APPLY_##name(DOUBLE(b), double_from_bits(op->k))));

#define LOAD(where, size)                                                                          \
    ACCESS(where, size, false)                                                                     \
    widen(registers + op->a, bytes, size);                                                         \
    NEXT
#define STORE(where, size)                                                                         \
    ACCESS(where, size, true)                                                                      \
    memmove(bytes, registers + op->a, size);                                                       \
    NEXT
#define ACCESS_HANDLERS(unused, size)                                                              \
    LOAD_##size : LOAD(GET(b) + op->k, size);                                                      \
    LOAD_##size##_INDEXED : LOAD(GET(b) + GET(c) * op->d + op->k, size);                           \
    LOAD_##size##_GLOBAL : LOAD(GET(c) * op->d + op->k, size);                                     \
    STORE_##size : STORE(GET(b) + op->k, size);                                                    \
    STORE_##size##_INDEXED : STORE(GET(b) + GET(c) * op->d + op->k, size);                         \
    STORE_##size##_GLOBAL : STORE(GET(c) * op->d + op->k, size);                                   \
    GET_##size : widen(registers + op->a, registers + op->b, size);                                \
    NEXT;                                                                                          \
    PUT_##size : memmove(registers + op->a, registers + op->b, size);                              \
    NEXT;

#define SIGHT(value, offset, floating)                                                             \
    sighting_add((Sighting *)(frame->profile + op->offset), GET(value), floating)
#define OBSERVE_HANDLERS(name, floating)                                                           \
    name##_3 : SIGHT(e, f, floating);                                                              \
    name##_2 : SIGHT(c, d, floating);                                                              \
    name##_1 : SIGHT(a, b, floating);                                                              \
    NEXT;

SEMANTICS_INLINE void widen(uint8_t *target, const uint8_t *source, size_t size) {
    uint64_t words[2] = {0};
    memcpy(words, source, size);
    memcpy(target, words, size <= 8 ? 8 : 16);
}

/* Without a branch, which would be as hard to predict as the guest's data. */
SEMANTICS_INLINE uint64_t pick(bool condition, uint64_t chosen, uint64_t other) {
    return other ^ ((chosen ^ other) & -(uint64_t)condition);
}

SEMANTICS_INLINE uint64_t to_integer(double value, unsigned width, bool sign) {
    if (value > -0x1p31 && value < 0x1p31)
        return (uint64_t)(int64_t)value & integer_mask(width);
    return (uint64_t)float_to_integer(FLOAT_DOUBLE, width, sign, double_to_bits(value));
}

static const SwitchCase *find_case(const SwitchCase *cases, uint32_t count, uint64_t value) {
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

/* Given no machine, it only returns its handlers. */
static __attribute__((noinline)) const void *const *run(Vm *vm) {
    static const void *const handlers[OPCODE_COUNT] = {OPCODES(AS_HANDLER)};
    if (!vm)
        return handlers;
    Frame *frame;
    const Op *op;
    uint8_t *registers, *bytes;
    int64_t fuel;
    VmAddress address;
    uint64_t left, right, refused_size;
    RESTORE();
    goto * op->handler;

    /* clang-format off */
MOVE: RESULT(GET(b));
MOVE_2: SET(a, GET(b)); SET(c, GET(d)); NEXT;
MOVE_3: SET(a, GET(b)); SET(c, GET(d)); SET(e, GET(f)); NEXT;
CONSTANT: RESULT(op->k);
COPY: memmove(registers + op->a, registers + op->b, op->d); NEXT;
COPY_CONSTANT: memcpy(registers + op->a, op->data, op->d); NEXT;
ZERO: memset(registers + op->a, 0, op->d); NEXT;

    FAST_INTEGER_OPERATIONS(INTEGER_HANDLERS, )
    DIVISIONS(DIVISION_HANDLERS, )
INTEGER: DIVIDE(op->e, op->d);
UNARY: RESULT(integer_unary(op->e, op->d, GET(b)));
OVERFLOWS: RESULT(integer_overflows(op->e, op->f, op->d, GET(b), GET(c)));
FUNNEL: RESULT((GET(b) << op->d | GET(c) >> op->e) & integer_mask(op->f));
SEXT: RESULT(integer_signed(op->c, GET(b)) & op->k);
SELECT: RESULT(pick(GET(b), GET(c), GET(d)));
SELECT_K: RESULT(pick(GET(b) == op->d, GET(c), op->k));
ADDRESS: RESULT(GET(b) + GET(c) * op->d + op->k);
ADDRESS_GLOBAL: RESULT(GET(c) * op->d + op->k);
    INTEGER_PREDICATES(COMPARISON_HANDLERS, )

    FAST_FLOAT_OPERATIONS(FLOAT_HANDLERS, )
FMULADD_32: RESULT(single_to_bits(SINGLE(b) * SINGLE(c) + SINGLE(d)));
FMULADD_64: RESULT(double_to_bits(DOUBLE(b) * DOUBLE(c) + DOUBLE(d)));
FSQRT_32: RESULT(single_to_bits(sqrtf(SINGLE(b))));
FSQRT_64: RESULT(double_to_bits(sqrt(DOUBLE(b))));
FSET_32: RESULT(double_compare(op->k, SINGLE(b), SINGLE(c)));
FSET_64: RESULT(double_compare(op->k, DOUBLE(b), DOUBLE(c)));
FIF_32: BRANCH(double_compare(op->k, SINGLE(b), SINGLE(c)));
FIF_64: BRANCH(double_compare(op->k, DOUBLE(b), DOUBLE(c)));
FROM_INTEGER_32: RESULT(single_to_bits((float)integer_signed(op->c, GET(b))));
FROM_INTEGER_64: RESULT(double_to_bits((double)integer_signed(op->c, GET(b))));
TO_INTEGER_32: RESULT(to_integer(SINGLE(b), op->c, op->d));
TO_INTEGER_64: RESULT(to_integer(DOUBLE(b), op->c, op->d));
FEXTEND: RESULT(double_to_bits(SINGLE(b)));
FTRUNCATE: RESULT(single_to_bits((float)DOUBLE(b)));

    ACCESS_SIZES(ACCESS_HANDLERS, )
LOAD_BYTES: ACCESS(GET(b) + op->k, op->d, false) memmove(registers + op->a, bytes, op->d); NEXT;
STORE_BYTES: ACCESS(GET(b) + op->k, op->d, true) memmove(bytes, registers + op->a, op->d); NEXT;

JUMP: TAKE_BRANCH;
MOVE_JUMP: SET(b, GET(c)); TAKE_BRANCH;
MOVE_2_JUMP: SET(b, GET(c)); SET(e, GET(f)); TAKE_BRANCH;
CONSTANT_JUMP: SET(b, op->k); TAKE_BRANCH;
IF_ANY: BRANCH(GET(b) & op->k);
IF_NONE: BRANCH(!(GET(b) & op->k));
COUNT_JUMP: ++*(uint64_t *)(frame->profile + op->b); TAKE_BRANCH;

    OBSERVE_HANDLERS(OBSERVE, false)
    OBSERVE_HANDLERS(OBSERVE_FLOAT, true)
    /* clang-format on */

MEMMOVE:
    SAVE();
    if (UNLIKELY(!move_memory(vm, GET(a), GET(b), (GET(c) & op->k) + op->d)))
        return NULL;
    NEXT;
MEMSET:
    SAVE();
    if (UNLIKELY(!set_memory(vm, GET(a), (uint8_t)GET(b), (GET(c) & op->k) + op->d)))
        return NULL;
    NEXT;
ALLOCA:
    if (UNLIKELY(vm->memory.stack_top == vm->memory.stack_count)) {
        SAVE();
        if (!stack_reserve(vm))
            return NULL;
    }
    memset(registers + op->b, 0, op->d);
    RESULT(stack_push_in_frame(&vm->memory, registers + op->b, op->c));
ROUTINE:
    SAVE();
    if (UNLIKELY(!((const Routine *)op->data)->run(vm, op->data, registers)))
        return NULL;
    NEXT;

SWITCH_DENSE : {
    const SwitchCase *cases = op->data;
    const uint64_t index = GET(b) - cases->value;
    if (index < op->c)
        JUMP_BY(cases[index].distance);
    TAKE_BRANCH;
}
SWITCH_SORTED : {
    const SwitchCase *found = find_case(op->data, op->c, GET(b));
    if (found)
        JUMP_BY(found->distance);
    TAKE_BRANCH;
}

#define PASS_ARGUMENTS()                                                                           \
    left = GET(e);                                                                                 \
    right = GET(f);                                                                                \
    word_store(registers + op->b, left);                                                           \
    word_store(registers + op->b + 8, right)
#define ENTER(callee)                                                                              \
    do {                                                                                           \
        const Code *code = vm->ready[callee];                                                      \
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
    address = FUNCTION_ADDRESSES + (uint64_t)op->c * FUNCTION_SPACING;
    goto slow_call;
CALL_INDIRECT:
    address = GET(c);
    PASS_ARGUMENTS();
    if (callee_number(address) < vm->program->callees.count)
        ENTER(callee_number(address));
slow_call:
    fuel -= op->d;
    SAVE();
    if (!calls_make(vm, address))
        return NULL;
    goto resume;

#define LEAVE()                                                                                    \
    if (UNLIKELY(vm->memory.stack_top != frame->stack_mark))                                       \
        stack_pop_to(vm, frame->stack_mark);                                                       \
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
    memmove(frame[-1].registers + frame[-1].op->a, registers + op->b, op->c < left ? op->c : left);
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
    NEXT;
PROFILE_ENTER:
    SAVE();
    if (UNLIKELY(!profile_enter(vm)))
        return NULL;
    NEXT;
PROFILE_LEAVE:
    profile_leave(vm, vm->horizon - fuel + op->d);
    NEXT;

resume:
    RESTORE();
    if (fuel >= 0)
        goto * op->handler;
attend:
    SAVE();
    if (!machine_attend(vm))
        return NULL;
    RESTORE();
    goto * op->handler;

    /* Either it is the first access to a global, and the op starts again, or it is a trap. */
refused_read:
    SAVE();
    if (!memory_readable(vm, address, refused_size))
        return NULL;
    goto * op->handler;
refused_write:
    SAVE();
    if (!memory_writable(vm, address, refused_size))
        return NULL;
    goto * op->handler;
division_fault:
    SAVE();
    fault_division(vm, right == 0);
    return NULL;
}

void dispatch(Vm *vm) { run(vm); }

const void *const *dispatch_handlers(void) { return run(NULL); }
