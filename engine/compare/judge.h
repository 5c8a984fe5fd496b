/* judge.h: the last phase of judging. The rules read the evidence and the snapshots behind it; they
 * run nothing and write nothing. */
#pragma once

#include "engine/compare/evidence.h"

/* The new findings in order of importance, then those of `earlier` that still stand. They live in
 * arena and borrow from the evidence. */
bool rules_apply(Arena *arena, const Evidence *evidence, FindingList *findings, Error *error);
