/* specialize.h: partial evaluation of one function, steered by calls of irlens_concrete.
 * docs/specialize.md has the rules. */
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

/* By function of the module: whether it calls the hint, itself or through direct calls.
 * NULL if memory runs out. */
bool *functions_reaching_hint(Arena *arena, const LlvmModule *module);
