/* parameters.h: a function's parameters and result as the source declares them.
 *
 * A calling convention passes a small struct in *pieces*, each a parameter of the IR's function,
 * and a large one by its address. `long f(struct {int a; double b;} pair)` is `i64 (i32, double)`,
 * with two pieces at the offsets 0 and 8. */
#pragma once

#include "engine/run/cases/data_types.h"

enum { MOST_PIECES = 4, LARGEST_IN_PIECES = 16 };

typedef struct {
    Text name;             /* or empty */
    const DataType *type;  /* NULL for the result of a function that has none */
    uint32_t first, count; /* its pieces, among the IR's parameters */
    uint64_t offsets[MOST_PIECES];
    bool is_indirect; /* its one piece is its address */
} SourceParameter;

typedef struct {
    SourceParameter result; /* it has a piece if it is returned through memory */
    VECTOR(SourceParameter) parameters;
    /* If not, there is no debug info or an optimizer changed the parameters, and no pieces hold. */
    bool is_matched;
} SourceSignature;

SourceSignature parameters_read(Arena *arena, CaseProgram *program, const VmFunction *function);

/* Gives a parameter, from its `first` on, the pieces that hold its bytes up to `end`. */
bool parameters_take_pieces(const LlvmModule *module, const LlvmFunction *body, uint64_t end,
                            SourceParameter *parameter);

/* An optimizer may pass what a pointer led to in its place, and the types can stay the same. */
bool parameters_were_rewritten(const VmFunction *function);
