/* reach.h: which changed code the commit's cases ran, at any stage, on its own or inlined. */
#pragma once

#include "engine/compare/evidence.h"

/* reach has a zeroed element for each pair. It stays REACH_UNCHANGED but for a function that was
 * changed or added. */
bool reach_measure(const Comparison *comparison, Reach *reach, Error *error);
