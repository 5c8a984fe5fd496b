/* written_types.h: types as a module's text spells them. The reader takes every pointer for `ptr`,
 * so a rewrite of a module with typed pointers needs these to stay in its dialect. */
#pragma once

#include "engine/llvm/module.h"

void written_operand_type(const LlvmModule *module, const LlvmFunction *function,
                          const LlvmInstruction *instruction, uint32_t operand, Buffer *out);
void written_parameter_type(const LlvmModule *module, const LlvmFunction *function,
                            uint32_t parameter, Buffer *out);
/* Of the address of a function or variable. */
void written_global_type(const LlvmModule *module, const LlvmGlobal *global, Buffer *out);
