/* undefined.h: finds where a run computes poison, which lets an optimizer give it any result. */
#pragma once

#include "engine/run/cases/run_case.h"

/* Runs the case. A sentence on its first overflow, oversized shift or conversion out of range;
 * empty if it has none. Meant for unoptimized code, since an optimizer may compute poison and not
 * use it. */
Text undefined_find(Arena *arena, const BoundCase *bound);
