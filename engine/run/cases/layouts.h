/* layouts.h: what a recorded case notes about its function, so that it can tell when its bytes no
 * longer mean what they did. Nothing here depends on the optimization level. */
#pragma once

#include "engine/model/cases/cases.h"
#include "engine/vm/vm.h"

/* "i32 (ptr, i64)". */
Text layouts_signature(Arena *arena, const VmFunction *function);

/* The structs that the function's parameters and result reach, each as "16 bytes: x@0 int, ...".
 * They come from debug info; where that falls short, from the struct types that the function
 * indexes and the sizes that its parameters state. */
void layouts_collect(Arena *arena, const VmFunction *function, CasePairList *layouts);

/* The number type that a parameter points to, if debug info tells and it is wider than a byte. */
CaseElement layouts_pointee(const VmFunction *function, uint32_t parameter);
