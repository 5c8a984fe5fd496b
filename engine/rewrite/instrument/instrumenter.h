/* instrumenter.h: what the parts of instrumentation share. Every name that they add starts with
 * "irlens", and none is a number, so the module's numbered values keep their numbers. */
#pragma once

#include "engine/llvm/trace_plan.h"

typedef struct {
    Arena *arena;
    const LlvmModule *module;
    bool scalars;
    bool typed;  /* pointers are spelt as i8* */
    bool device; /* nvptx, which has only vprintf */
    Buffer *out;
    uint32_t copied;     /* how much of the module's text out has */
    Buffer *formats;     /* the globals that hold the lines, which go at the end */
    uint32_t name_count; /* numbers the values and globals that are added */
} Instrumenter;

/* ---- splice.c: the module's own text. Offsets must not decrease from one call to the next. */

void splice_copy(Instrumenter *instrumenter, uint32_t end);
/* The same, less the function attributes that printing makes untrue. */
void splice_copy_attributes(Instrumenter *instrumenter, uint32_t end);
/* Adds text in which "~" stands for a pointer to the type in the braces after it: "~{i32}". */
void splice_format(Instrumenter *instrumenter, Buffer *out, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
bool splice_wants_typed_pointers(const LlvmModule *module);
/* Adds the type, as the module spells it, of what block uses or has as a phi. */
void splice_scalar_type(Instrumenter *instrumenter, const LlvmFunction *function, BlockId block,
                        StatementId scalar);

/* A function of the C library, which the module may have declared with types of its own. */
typedef struct {
    const char *name, *result, *parameters;
} Import;

/* Unless the module does. Fails if the module has something else of that name. */
bool splice_declare(Instrumenter *instrumenter, Import import, Error *error);
/* As splice_format, for code in which each "$" stands for the address of the next of imports. */
void splice_code(Instrumenter *instrumenter, const char *code, const Import *imports);

/* ---- lines.c: the code that prints the line of one block. */

/* On a device, how many 8-byte slots %irlens.arguments needs for any line of plan. */
uint32_t lines_slot_count(const TracePlan *plan);
void lines_add(Instrumenter *instrumenter, const LlvmFunction *function, const TracePlan *plan,
               BlockId block);

/* ---- runtime.c: the globals and functions that the lines call. */

/* The slots at the start of %irlens.arguments that @irlens.print fills in. */
enum { DEVICE_PREFIX_SLOTS = 4 };
#define DEVICE_PREFIX_FORMAT "[%u,%u,%u:%u,%u,%u]%*c"

bool runtime_add(Instrumenter *instrumenter, Error *error);
