/* structs.h: the sizes of a module's structs. */
#pragma once

#include "engine/llvm/module.h"
#include "engine/model/struct_sizes.h"

/* Those that debug info gives for the project's sources; without any, the named types of the IR. */
StructSizeList llvm_struct_sizes(Arena *arena, const LlvmModule *module);
