/* git.h: what git knows of the commit that a folder belongs to. */
#pragma once

#include "engine/base/error.h"
#include "engine/base/vector.h"

typedef struct {
    Text hash; /* empty outside a repository, before its first commit, and without git */
    Text branch, parents, subject;
    int64_t time;
    bool dirty; /* tracked files are modified */
} GitCommit;

/* Of `revision` if that is the start of a commit's hash, else of HEAD. revision may be NULL. */
bool git_describe(Arena *arena, const char *folder, const char *revision, GitCommit *commit,
                  Error *error);
/* Nearest first, without the commit itself. A shallow clone still gives its parents. */
bool git_ancestors(Arena *arena, const char *folder, const GitCommit *commit, TextVector *hashes,
                   Error *error);
