/* naming.h: what a file is, from its name alone. */
#pragma once

#include "engine/fileset/fileset.h"

/* Sets role, module, stage and label from path. *known is false for a file to pass over; it is
 * then named as a module would be. False if memory runs out. */
bool naming_classify(Arena *arena, const TextVector *extra_labels, CommitFile *file, bool *known);
/* Gives modules that share a name, other than a crate's codegen units, their whole names back
 * and appends a problem for each. files are sorted by path. False if memory runs out. */
bool naming_separate(Arena *arena, CommitFile *files, uint32_t count, ProblemList *problems);
