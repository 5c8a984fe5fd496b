/* handlers.h: the effects that families of ops share, as macros over the variables and labels of
 * dispatch.c. */
#pragma once

/* clang-format off */
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

#define GET(field) word_load(registers + op->field)
#define SET(field, value) word_store(registers + op->field, value)
#define NARROW(value) ((uint32_t)(value))
#define SINGLE(field) single_from_bits(NARROW(GET(field)))
#define DOUBLE(field) double_from_bits(GET(field))

/* ---- Each of these leaves `op` at the op to run next. */

#define GIVE(value) SET(a, value); op++
/* Charges this op's steps. */
#define ARRIVE(target)                                                                             \
    fuel -= op->d;                                                                                 \
    op = (target);                                                                                 \
    if (UNLIKELY(fuel < 0)) goto attend
#define JUMP_BY(distance) ARRIVE((const Op *)((const char *)op + (distance)))
#define TAKE_JUMP JUMP_BY((int32_t)op->a)
#define BRANCH(condition) if (condition) { TAKE_JUMP; DISPATCH; } ARRIVE(op + 1)

#define INTEGER_32(name) GIVE(integer_binary(INTEGER_##name, 32, NARROW(GET(b)), NARROW(GET(c))) & op->d)
#define INTEGER_32_K(name) GIVE(integer_binary(INTEGER_##name, 32, NARROW(GET(b)), op->e) & op->d)
#define INTEGER_64(name) GIVE(integer_binary(INTEGER_##name, 64, GET(b), GET(c)))
#define INTEGER_64_K(name) GIVE(integer_binary(INTEGER_##name, 64, GET(b), op->k))
#define DIVIDE(operation, width)                                                                   \
    left = GET(b) & integer_mask(width);                                                           \
    right = GET(c) & integer_mask(width);                                                          \
    if (UNLIKELY(integer_faults(operation, width, left, right))) goto division_fault;              \
    GIVE(integer_binary(operation, width, left, right))

#define RAISED(name, value, amount) (INTEGER_##name >= INTEGER_SGT ? (value) << (amount) : (value))
#define HOLDS(name, amount) integer_compare(INTEGER_##name, 64, RAISED(name, GET(b), amount), RAISED(name, GET(c), amount))
#define HOLDS_K(name) integer_compare(INTEGER_##name, 64, RAISED(name, GET(b), op->c), op->k)

#define FLOAT_32(name, right) GIVE(single_to_bits(FLOAT_APPLY_##name(SINGLE(b), right)))
#define FLOAT_64(name, right) GIVE(double_to_bits(FLOAT_APPLY_##name(DOUBLE(b), right)))
#define VECTOR_OF(Type, operator) {                                                                \
        Type __attribute__((vector_size(16))) lefts, rights;                                       \
        memcpy(&lefts, registers + op->b, 16);                                                     \
        memcpy(&rights, registers + op->c, 16);                                                    \
        lefts = lefts operator rights;                                                             \
        memcpy(registers + op->a, &lefts, 16);                                                     \
    } op++

#define AT_BASE (GET(b) + op->k)
#define AT_INDEX (GET(b) + GET(c) * op->d + op->k)
#define AT_GLOBAL (GET(c) * op->d + op->k)
/* Sets `bytes`, or goes to the label. */
#define ACCESS(where, size, writes, refusal)                                                       \
    address = (where);                                                                             \
    if (UNLIKELY(!object_access(&vm->memory, address, size, writes, &bytes))) {                    \
        refused_size = (size);                                                                     \
        goto refusal;                                                                              \
    }
#define LOAD(where, size) ACCESS(where, size, false, refused_read) widen(registers + op->a, bytes, size); op++
#define STORE(where, size) ACCESS(where, size, true, refused_write) memmove(bytes, registers + op->a, size); op++
#define STORE_K(size) ACCESS(AT_BASE, size, true, refused_write) memcpy(bytes, (uint32_t[4]){op->c, op->d}, size); op++

/* ---- Families of handlers */

#define DISPATCH goto *op->handler
#define INTEGER_HANDLERS(unused, name)                                                             \
    name##_32: INTEGER_32(name); DISPATCH;                                                         \
    name##_32_K: INTEGER_32_K(name); DISPATCH;                                                     \
    name##_64: INTEGER_64(name); DISPATCH;                                                         \
    name##_64_K: INTEGER_64_K(name); DISPATCH;
#define DIVISION_HANDLERS(unused, name)                                                            \
    name##_32: DIVIDE(INTEGER_##name, 32); DISPATCH;                                               \
    name##_64: DIVIDE(INTEGER_##name, 64); DISPATCH;
#define COMPARISON_HANDLERS(unused, name)                                                          \
    SET_##name: GIVE(HOLDS(name, op->e)); DISPATCH;                                                \
    SET_##name##_K: GIVE(HOLDS_K(name)); DISPATCH;                                                 \
    IF_##name: BRANCH(HOLDS(name, op->e)); DISPATCH;                                               \
    IF_##name##_K: BRANCH(HOLDS_K(name)); DISPATCH;                                                \
    SELECT_IF_##name: GIVE(pick(HOLDS(name, op->d), GET(e), GET(f))); DISPATCH;
#define FLOAT_HANDLERS(unused, name)                                                               \
    F##name##_32: FLOAT_32(name, SINGLE(c)); DISPATCH;                                             \
    F##name##_32_K: FLOAT_32(name, single_from_bits(op->e)); DISPATCH;                             \
    F##name##_64: FLOAT_64(name, DOUBLE(c)); DISPATCH;                                             \
    F##name##_64_K: FLOAT_64(name, double_from_bits(op->k)); DISPATCH;
#define VECTOR_HANDLER(unused, name, Type, operator, ...) name: VECTOR_OF(Type, operator); DISPATCH;
#define ACCESS_HANDLERS(unused, size)                                                              \
    LOAD_##size: LOAD(AT_BASE, size); DISPATCH;                                                    \
    LOAD_##size##_INDEXED: LOAD(AT_INDEX, size); DISPATCH;                                         \
    LOAD_##size##_GLOBAL: LOAD(AT_GLOBAL, size); DISPATCH;                                         \
    STORE_##size: STORE(AT_BASE, size); DISPATCH;                                                  \
    STORE_##size##_INDEXED: STORE(AT_INDEX, size); DISPATCH;                                       \
    STORE_##size##_GLOBAL: STORE(AT_GLOBAL, size); DISPATCH;                                       \
    STORE_##size##_K: STORE_K(size); DISPATCH;                                                     \
    GET_##size: widen(registers + op->a, registers + op->b, size); op++; DISPATCH;                 \
    PUT_##size: memmove(registers + op->a, registers + op->b, size); op++; DISPATCH;

/* clang-format on */
