/* naming.h: what a file is, from its name alone. */
#pragma once

#include "engine/fileset/fileset.h"

/* x.inputs.json and the like: files that belong to the module x. */
typedef struct {
    const char *kind, *extension;
    FileRole role;
} CompanionKind;

enum { COMPANION_KIND_COUNT = 5 };
extern const CompanionKind companion_kinds[COMPANION_KIND_COUNT];

/* Sets role, module and stage from path. False for a file that irlens does not read, which is then
 * named as a module would be. */
bool naming_classify(Arena *arena, const TextVector *extra_labels, CommitFile *file);
/* Gives modules that share a name, other than a crate's codegen units, their whole names back
 * and appends a problem for each. files are sorted by path. */
void naming_separate(Arena *arena, CommitFile *files, uint32_t count, ProblemList *problems);
