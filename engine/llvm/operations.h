/* operations.h: which operation of engine/semantics an LLVM opcode, predicate or type stands for.
 * Each function is false if there is none. */
#pragma once

#include "engine/llvm/module.h"
#include "engine/semantics/floating.h"

bool llvm_integer_operation(LlvmOpcode opcode, IntegerOperation *operation);
bool llvm_integer_predicate(LlvmPredicate written, IntegerPredicate *predicate);
bool llvm_float_operation(LlvmOpcode opcode, FloatOperation *operation);
bool llvm_float_predicate(LlvmPredicate written, FloatPredicate *predicate);
bool llvm_float_format(const LlvmType *type, FloatFormat *format);
