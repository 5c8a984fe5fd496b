/* library.h: what calls of the C, C++ and Rust libraries cost. Their code is not counted. */
#pragma once

#include "engine/cost/amounts.h"
#include "engine/llvm/module.h"

typedef enum {
    LIBRARY_ALLOCATES = 1,    /* the amount is what it allocates */
    LIBRARY_COUNTS_ITEMS = 2, /* the amount is no bytes that it handles */
    LIBRARY_FORMATS = 4,      /* each of its variadic arguments adds to its cost */
    LIBRARY_STREAM = 8,       /* it reads or writes when a stream's buffer says so */
    LIBRARY_FLUSHES = 16,     /* it empties that buffer */
    LIBRARY_TRANSFERS = 32,   /* its system call is a read or a write */
} LibraryTrait;

typedef struct {
    const char *names; /* raw symbols, separated by blanks; "*" at either end stands for any text */
    double cycles, cycles_per_unit; /* of the amount */
    AmountSource amount;
    uint8_t size, times; /* operands; a call's first argument is its operand 1 */
    uint8_t traits;
    uint8_t system_calls;
} LibraryFunction;

enum { UNKNOWN_CALL = 20 }; /* cycles; chosen, for a short function */

/* A larger allocation is taken to fail, as it does in a test of that. */
#define LARGEST_ALLOCATION (UINT64_C(1) << 40)

/* NULL if the table lacks it. */
const LibraryFunction *library_function(Text symbol);
/* To keep in a plan. NULL has a number too. */
uint32_t library_function_number(const LibraryFunction *function);
const LibraryFunction *library_function_at(uint32_t number);

/* Of one call, without its amount. function is NULL for one that the table lacks. */
uint32_t library_call_cycles(const LibraryFunction *function, const LlvmModule *module,
                             const LlvmFunction *body, const LlvmInstruction *call);
