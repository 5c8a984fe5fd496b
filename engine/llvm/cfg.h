/* cfg.h: a function of LLVM IR as the graph that the analyses take. */
#pragma once

#include "engine/llvm/module.h"
#include "engine/ssa/cfg.h"

Cfg llvm_cfg(const LlvmFunction *function);
