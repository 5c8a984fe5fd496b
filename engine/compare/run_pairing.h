/* run_pairing.h: which run of the base became which of the commit. */
#pragma once

#include "engine/compare/comparison.h"

/* Fills in the comparison's runs, once its modules and items are paired. Linear time. */
void runs_pair(Arena *arena, Comparison *comparison);
