/* instrument.h: a module that prints its own trace when it runs natively. The lines are those of
 * trace_plan.h. The module's text is copied and added to, so it stays in its own dialect. */
#pragma once

#include "engine/llvm/module.h"

/* Appends the module to out; arena is scratch. On failure, fills error and returns false. */
bool instrument(Arena *arena, const LlvmModule *module, bool scalars, Buffer *out, Error *error);
/* Whether the text is a module that `instrument` wrote. */
bool instrument_wrote(Text module);
