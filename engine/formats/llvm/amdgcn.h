/* amdgcn.h: which of AMD's GPU intrinsics differ between threads, for LLVM IR and MachineIR. */
#pragma once

#include "engine/ssa/divergence/adapter.h"

/* name is whole, as in "llvm.amdgcn.workitem.id.x", with or without its type suffixes. */
Uniformity amdgcn_intrinsic_uniformity(Text name);
