/* reader.h: LLVM IR as one of the formats. */
#pragma once

#include "engine/formats/reader.h"
#include "engine/llvm/cfg.h"

extern const FormatReader llvm_reader;

const LlvmModule *llvm_unit_module(const Unit *unit);
/* The function that an item is, or is an alias of; NULL for a global. */
const LlvmFunction *llvm_unit_function(const Unit *unit, uint32_t item);
