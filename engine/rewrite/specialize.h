/* specialize.h: partial evaluation of one function. docs/specialize.md has the rules for users.
 *
 * A *hint* is a call of irlens_concrete, whose argument must become a constant. A *state* is a
 * block together with the constants that enter it. Evaluation copies each block once for every
 * state that reaches it, and leaves out what it can compute. The result is the *residual*.
 * A constant that comes from a hint is *concrete*, and passes through phis. Any other constant is
 * *little*: it becomes a variable at the next phi, unless that phi is *pinned*.
 *
 * When a hint meets a variable, evaluation stops and traces the variable back (demand.c). It pins
 * the phis on the way, turns a choice between two values into a branch, or inlines a call. Then
 * it starts again. If the variable comes from an unknown argument, say, specializing fails.
 *
 * Invariant: given the known arguments, the residual does what the function does, and it holds no
 * hint. Only a constant that some hint asked for can make a loop unroll.
 *
 * Example: an interpreter runs `for (pc = 0;; pc++) switch (irlens_concrete(code[pc]))`, and `code`
 * is known. The first pass stops at the hint, because pc is a variable after the loop's phi. With
 * that phi pinned, the second pass has states for pc = 0, 1, 2... and each switch is decided. So
 * the residual is the cases of the guest's program in a row, without the dispatch. */
#pragma once

#include "engine/llvm/module.h"
#include "engine/model/cases/cases.h"
#include "engine/model/residual.h"

#define HINT_NAME "irlens_concrete"
#define DEFAULT_STATE_LIMIT 200000

typedef struct {
    const LlvmFunction *function;
    const Case *arguments; /* gives the values of the known arguments; NULL if there are none */
    HandleVector known;    /* their positions */
    uint64_t state_limit;  /* 0 for DEFAULT_STATE_LIMIT */
} SpecializeRequest;

/* Appends the whole module to out, with that function's body replaced. residual lives in arena. */
bool specialize(Arena *arena, const LlvmModule *module, const SpecializeRequest *request,
                Buffer *out, Residual *residual, Error *error);

/* By function of the module: whether it calls the hint, itself or through direct calls. */
bool *functions_reaching_hint(Arena *arena, const LlvmModule *module);
/* Whether the text is a module that `specialize` wrote. */
bool specialize_wrote(Text module);
