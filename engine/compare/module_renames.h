/* module_renames.h: which module that only the base has became which that only the commit has. */
#pragma once

#include "engine/compare/pairing.h"

/* One module at one stage, and its items among the candidates of its side. */
typedef struct {
    Text name, stage;
    bool on_side[SIDE_COUNT];
    uint32_t first[SIDE_COUNT], count[SIDE_COUNT];
} ModuleItems;

/* By module: the one that it was renamed to, or UNPAIRED. In arena. Linear time.
 *
 * A module is renamed if at least half of its own functions are in one new module. A function is
 * not its own if a module that stayed has it too, as with a header's; and `main` says nothing,
 * since every test program has one. A module with no function of its own must keep its file name or
 * its code. */
uint32_t *module_renames_find(Arena *arena, const ModuleItems *modules, uint32_t module_count,
                              const CandidateList candidates[SIDE_COUNT]);
