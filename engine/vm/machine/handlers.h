/* handlers.h: the effects that families of ops share, as macros over the variables and labels of
 * dispatch.c.
 *
 * A value takes several cycles to come back from a register in memory, and that, more than
 * dispatch, bounds the speed. So an op also leaves its result in `word`, `single` or `real`, and
 * common ops have a second, CHAINED_ handler that takes one operand from there. */
#pragma once

/* clang-format off */
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

#define GET(field) word_load(registers + op->field)
#define SET(field, value) word_store(registers + op->field, value)
#define NARROW(value) ((uint32_t)(value))
#define SINGLE(field) single_from_bits(NARROW(GET(field)))
#define DOUBLE(field) double_from_bits(GET(field))
#define CHAINED_GET(field) word
#define CHAINED_SINGLE(field) single
#define CHAINED_DOUBLE(field) real

/* ---- Each of these ends a handler. */

#define DISPATCH goto *op->handler
/* Overwrites the three results after a call, so that the compiler does not save them across it. */
#define UNCHAIN (word = 0, single = 0, real = 0)
#define NEXT op++; DISPATCH
#define NEXT_AFTER_CALL UNCHAIN; NEXT
#define GIVE(value) word = (value); SET(a, word); NEXT
#define GIVE_AFTER_CALL(value) SET(a, value); NEXT_AFTER_CALL
#define GIVE_SINGLE(value) single = (value); SET(a, single_to_bits(single)); NEXT
#define GIVE_DOUBLE(value) real = (value); SET(a, double_to_bits(real)); NEXT
/* Goes on at target, and charges this op's steps. */
#define ARRIVE(target)                                                                             \
    fuel -= op->d;                                                                                 \
    op = (target);                                                                                 \
    if (UNLIKELY(fuel < 0)) goto poll;                                                           \
    DISPATCH
#define JUMP_BY(distance) ARRIVE((const Op *)((const char *)op + (distance)))
#define TAKE_JUMP JUMP_BY((int32_t)op->a)
#define BRANCH(condition) if (condition) { TAKE_JUMP; } ARRIVE(op + 1)

#define DIVIDE(operation, width)                                                                   \
    left = GET(b) & integer_mask(width);                                                           \
    right = GET(c) & integer_mask(width);                                                          \
    if (UNLIKELY(integer_faults(operation, width, left, right))) goto division_fault;              \
    GIVE(integer_binary(operation, width, left, right))

/* Sets `bytes`, or goes to the label. */
#define ACCESS(where, size, writes, refusal)                                                       \
    address = (where);                                                                             \
    if (UNLIKELY(!object_access(&vm->memory, address, size, writes, &bytes))) {                    \
        refused_size = (size);                                                                     \
        goto refusal;                                                                              \
    }
#define TAKE(source, size)                                                                         \
    if ((size) > 8) { memmove(registers + op->a, source, size); NEXT; }                            \
    GIVE(word_load_part(source, size))
#define LOAD(where, size) ACCESS(where, size, false, refused_read) TAKE(bytes, size)
#define STORE(where, size, source) ACCESS(where, size, true, refused_write) memmove(bytes, source, size); NEXT

/* ---- Families of handlers. P is empty or CHAINED_. */

#define INTEGER_HANDLERS(P, name)                                                                  \
    P##name##_32: GIVE(integer_binary(INTEGER_##name, 32, NARROW(P##GET(b)), NARROW(GET(c))) & op->d); \
    P##name##_32_K: GIVE(integer_binary(INTEGER_##name, 32, NARROW(P##GET(b)), op->e) & op->d);    \
    P##name##_64: GIVE(integer_binary(INTEGER_##name, 64, P##GET(b), GET(c)));                     \
    P##name##_64_K: GIVE(integer_binary(INTEGER_##name, 64, P##GET(b), op->k));
#define DIVISION_HANDLERS(P, name)                                                                 \
    name##_32: DIVIDE(INTEGER_##name, 32);                                                         \
    name##_64: DIVIDE(INTEGER_##name, 64);

/* A signed comparison moves the sign bits of its operands to the top of the word first. */
#define RAISED(name, value, amount) (PREDICATE_IS_SIGNED(INTEGER_##name) ? (value) << (amount) : (value))
#define HOLDS(name, left, amount) integer_compare(INTEGER_##name, 64, RAISED(name, left, amount), RAISED(name, GET(c), amount))
#define HOLDS_K(name, left) integer_compare(INTEGER_##name, 64, RAISED(name, left, op->c), op->k)
#define COMPARISON_HANDLERS(P, name)                                                               \
    SET_##name: GIVE(HOLDS(name, GET(b), op->e));                                                  \
    SET_##name##_K: GIVE(HOLDS_K(name, GET(b)));                                                   \
    SELECT_IF_##name: GIVE(pick(HOLDS(name, GET(b), op->d), GET(e), GET(f)));
#define BRANCH_HANDLERS(P, name)                                                                   \
    P##IF_##name: BRANCH(HOLDS(name, P##GET(b), op->e));                                           \
    P##IF_##name##_K: BRANCH(HOLDS_K(name, P##GET(b)));

#define FLOAT_HANDLERS(P, name)                                                                    \
    P##F##name##_32: GIVE_SINGLE(FLOAT_APPLY_##name(P##SINGLE(b), SINGLE(c)));                     \
    P##F##name##_32_K: GIVE_SINGLE(FLOAT_APPLY_##name(P##SINGLE(b), single_from_bits(op->e)));     \
    P##F##name##_64: GIVE_DOUBLE(FLOAT_APPLY_##name(P##DOUBLE(b), DOUBLE(c)));                     \
    P##F##name##_64_K: GIVE_DOUBLE(FLOAT_APPLY_##name(P##DOUBLE(b), double_from_bits(op->k)));
#define VECTOR_HANDLER(P, name, Type, operator, ...)                                               \
    name: {                                                                                        \
        typedef Type __attribute__((vector_size(16), aligned(1), may_alias)) Lanes;                \
        *(Lanes *)(registers + op->a) = *(Lanes *)(registers + op->b) operator *(Lanes *)(registers + op->c); \
    }                                                                                              \
    NEXT;

/* The indexed forms chain their index. */
#define LOAD_HANDLERS(P, size)                                                                     \
    P##LOAD_##size: LOAD(P##GET(b) + op->k, size);                                                 \
    P##LOAD_##size##_INDEXED: LOAD(GET(b) + op->k + P##GET(c) * op->d, size);
#define ACCESS_HANDLERS(P, size)                                                                   \
    LOAD_##size##_GLOBAL: LOAD(GET(c) * op->d + op->k, size);                                      \
    STORE_##size: STORE(GET(b) + op->k, size, registers + op->a);                                  \
    STORE_##size##_INDEXED: STORE(GET(b) + op->k + GET(c) * op->d, size, registers + op->a);       \
    STORE_##size##_GLOBAL: STORE(GET(c) * op->d + op->k, size, registers + op->a);                 \
    STORE_##size##_K: STORE(GET(b) + op->k, size, (const uint8_t *)op + offsetof(Op, c));          \
    GET_##size: TAKE(registers + op->b, size);                                                     \
    PUT_##size: memmove(registers + op->a, registers + op->b, size); NEXT;

/* The updates of value profiles are unrolled: the handler for 3 values jumps to the label _LEFT_3,
 * and falls through _LEFT_2 and _LEFT_1. The branches of a loop would crowd the guest's own out of
 * the processor's history, and cost more than the updates themselves. */
#define OBSERVE_START(name, count)                                                                   \
    name##_##count: profiles = (ValueProfile *)(frame->profile + op->f); goto name##_LEFT_##count;
#define OBSERVE_ONE(name, count, floating)                                                          \
    name##_LEFT_##count: profiles = value_profile_update(profiles + (count) - 1, registers, floating) - ((count) - 1);
#define OBSERVE_INTEGER(name, count) OBSERVE_ONE(name, count, false)
#define OBSERVE_FLOAT(name, count) OBSERVE_ONE(name, count, true)
#define OBSERVE_HANDLERS(name, update) OBSERVE_COUNTS(OBSERVE_START, name) OBSERVE_COUNTS(update, name)
#define COUNTER(index) ((uint64_t *)(frame->profile + op->c))[index]

#define CHAINABLE_HANDLERS(P)                                                                      \
    FAST_INTEGER_OPERATIONS(INTEGER_HANDLERS, P)                                                   \
    INTEGER_PREDICATES(BRANCH_HANDLERS, P)                                                         \
    FAST_FLOAT_OPERATIONS(FLOAT_HANDLERS, P)                                                       \
    ACCESS_SIZES(LOAD_HANDLERS, P)                                                                 \
    P##IF_ANY: BRANCH(P##GET(b) & op->k);                                                          \
    P##IF_NONE: BRANCH(!(P##GET(b) & op->k));                                                      \
    P##SELECT: GIVE(pick(P##GET(b), GET(c), GET(d)));                                              \
    P##SEXT: GIVE(integer_signed(op->c, P##GET(b)) & op->k);                                       \
    P##ADDRESS: GIVE(GET(b) + op->k + P##GET(c) * op->d);                                          \
    P##FSQRT_64: word = 0; single = 0; GIVE_DOUBLE(sqrt(P##DOUBLE(b)));                                                  \
    P##SWITCH_DENSE:                                                                               \
        left = P##GET(b) - ((const OpSwitchCase *)op->data)->value;                                  \
        JUMP_BY(left < op->c ? ((const OpSwitchCase *)op->data)[left].distance : (int32_t)op->a);

#define BRANCH_OPS(X, name) X(IF_##name) X(IF_##name##_K)
#define LOAD_OPS(X, size) X(LOAD_##size) X(LOAD_##size##_INDEXED)
#define CHAINABLE_OPS(X)                                                                           \
    FAST_INTEGER_OPERATIONS(INTEGER_OPS, X) INTEGER_PREDICATES(BRANCH_OPS, X)                      \
    FAST_FLOAT_OPERATIONS(FLOAT_OPS, X) ACCESS_SIZES(LOAD_OPS, X)                                  \
    X(IF_ANY) X(IF_NONE) X(SELECT) X(SEXT) X(ADDRESS) X(FSQRT_64) X(SWITCH_DENSE)
/* clang-format on */
