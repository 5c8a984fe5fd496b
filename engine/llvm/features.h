/* features.h: what the processor that a function is compiled for can do. */
#pragma once

#include "engine/llvm/module.h"

typedef struct {
    bool is_x86;
    bool has_sse4, has_avx; /* another processor counts as having SSE4 */
    bool has_fma;           /* for float and double */
} LlvmFeatures;

/* A module without a triple counts as one for x86-64. */
bool llvm_is_for_x86(const LlvmModule *module);
LlvmFeatures llvm_function_features(const LlvmModule *module, const LlvmFunction *body);
