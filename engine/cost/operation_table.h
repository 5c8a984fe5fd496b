/* operation_table.h: the machine's operations.
 *
 * Latencies, and the busy cycles of the multiplier, the divider and the vector units, are rounded
 * from the line of that name of tests/bench/tables/measure; see processor.h. Slots are the number
 * of x86-64 instructions that clang emits for the operation. A row that is marked "counted" has its
 * latency from those instructions too. Three loads, two stores and two branches fit in a cycle. */
#pragma once

// clang-format off
#define MACHINE_OPERATIONS(X) /* name, slots, unit, busy, latency */                               \
    X(SIMPLE,                1,   NONE,       0,    1)                                             \
    X(EXTEND,                1,   NONE,       0,    0)  /* counted */                              \
    X(SHIFT_BY_VARIABLE,     2,   NONE,       0,    1)                                             \
    X(MULTIPLY,              1,   MULTIPLIER, 1,    3)                                             \
    X(MINIMUM,               2,   NONE,       0,    2)                                             \
    X(SATURATE,              3,   NONE,       0,    2)  /* counted */                              \
    X(COUNT_ZEROS,           1,   MULTIPLIER, 1,    3)                                             \
    X(COUNT_ONES_BY_HAND,    18,  NONE,       0,    13)                                            \
    X(DIVIDE_32,             4,   DIVIDER,    6,    12)                                            \
    X(DIVIDE_64,             6,   DIVIDER,    10,   15)                                            \
    X(DIVIDE_BY_CONSTANT,    4,   MULTIPLIER, 1,    5)                                             \
    X(REMAINDER_BY_CONSTANT, 7,   MULTIPLIER, 2,    9)                                             \
    X(FLOAT_ADD,             1,   VECTOR,     0.5,  2)                                             \
    X(FLOAT_MULTIPLY,        1,   VECTOR,     0.5,  4)                                             \
    X(FLOAT_COMPARE,         1,   VECTOR,     0.5,  3)  /* counted */                              \
    X(FLOAT_MINIMUM,         6,   VECTOR,     2,    8)                                             \
    X(DIVIDE_FLOATS,         1,   DIVIDER,    3,    11)                                            \
    X(DIVIDE_DOUBLES,        1,   DIVIDER,    4,    14)                                            \
    X(ROOT_OF_FLOAT,         1,   DIVIDER,    3,    13)                                            \
    X(ROOT_OF_DOUBLE,        1,   DIVIDER,    6,    19)                                            \
    X(CONVERT,               2,   VECTOR,     0.8,  6)                                             \
    X(VECTOR_SIMPLE,         1,   VECTOR,     0.34, 1)                                             \
    X(VECTOR_SELECT,         3,   VECTOR,     1,    2)  /* counted */                              \
    X(VECTOR_MULTIPLY,       1,   VECTOR,     0.5,  5)                                             \
    X(VECTOR_MULTIPLY_32,    6,   VECTOR,     2,    8)                                             \
    X(VECTOR_MULTIPLY_64,    9,   VECTOR,     3,    10)                                            \
    X(SHUFFLE,               1,   VECTOR,     0.5,  1)                                             \
    X(MOVE_LANE,             1.5, VECTOR,     1,    3)  /* counted */                              \
    X(LOAD,                  1,   LOAD,       0.34, 5)  /* L1 latency */                           \
    X(STORE,                 1,   STORE,      0.5,  0)  /* counted */                              \
    X(JUMP,                  0.5, BRANCH,     0.5,  0)  /* counted: half of them fall through */   \
    X(BRANCH,                1,   BRANCH,     0.5,  0)  /* counted, with its comparison */         \
    X(JUMP_BY_TABLE,         5,   BRANCH,     2,    0)  /* counted */                              \
    X(CALL,                  2,   BRANCH,     2,    2)  /* half of call and return */              \
    X(RETURN,                2,   BRANCH,     2,    0)  /* the other half */                       \
    X(SAVE_REGISTER,         2,   STORE,      0.5,  0)  /* counted, with restoring it */
// clang-format on
