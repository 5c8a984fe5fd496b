/* module_origins.h: why a module's code may differ: its toolchain, its definitions or its sources.
 */
#pragma once

#include "engine/compare/comparison.h"

/* Fills in toolchain_changed and sources of each of the comparison's modules, and the comparison's
 * toolchain, redefined_count and edited_data_count. The statuses must have been counted. */
bool module_origins_compare(Arena *arena, Comparison *comparison, Error *error);
