/* format.h: LLVM IR as one of the formats. */
#pragma once

#include "engine/formats/format.h"
#include "engine/formats/llvm/module.h"

extern const Format llvm_format;

const LlvmModule *llvm_unit_module(const Unit *unit);
/* The function that an item is, or is an alias of; NULL for a global. */
const LlvmFunction *llvm_unit_function(const Unit *unit, uint32_t item);
Cfg llvm_cfg(const LlvmFunction *function);
