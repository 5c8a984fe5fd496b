/* shared_globals.h: the global variables that two programs both define, with one type. */
#pragma once

#include "engine/run/cases/run_case.h"

typedef struct {
    Digest key; /* the same on both sides */
    uint32_t units[SIDE_COUNT];
    const LlvmGlobal *globals[SIDE_COUNT];
    bool internal; /* no other module can name it, or the program has ended */
} SharedGlobal;

typedef VECTOR(SharedGlobal) SharedGlobals;

/* Those of them that either side's run changed, as CaseEffects numbers them. Linear in the number
 * of the programs' variables. */
SharedGlobals shared_globals_find(Arena *arena, const BoundCase *const cases[SIDE_COUNT],
                                  const HandleVector changed[SIDE_COUNT]);
