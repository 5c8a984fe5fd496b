/* count.h: a module that counts, when it runs natively, how often it takes each edge. */
#pragma once

#include "engine/llvm/module.h"
#include "engine/model/counts_file.h"

/* Appends the counted module to out, and its packed CountPlan (engine/model/count_plan.h) to plan.
 * The module has no debug info, and is to be compiled with no further optimization. It links also
 * without the runtime, and then keeps no counts. */
bool count_module(const LlvmModule *module, Buffer *out, Buffer *plan, Error *error);

/* The runtime, as C source. Compile it with -O2 -fPIC, and add it to each program and shared
 * library, before any counted object. */
Text count_runtime_source(void);

/* A counted module that needs only the C library, and prints "steps N" on stderr at exit. */
bool count_module_standalone(const LlvmModule *module, Buffer *out, Error *error);
/* Whether the text is a counted module. */
bool count_wrote(Text module);
