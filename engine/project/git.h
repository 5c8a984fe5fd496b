/* git.h: what git knows of the commit that a folder belongs to. */
#pragma once

#include "engine/base/error.h"

enum { GIT_SHORT_HASH = 7 };

typedef struct {
    Text hash;    /* empty outside a repository, before its first commit, and without git */
    Text refusal; /* why git would not look at a repository, such as one that another user owns */
    Text branch, subject;
    Text parents; /* separated by blanks; a shallow clone has them too */
    int64_t time;
    bool dirty; /* tracked files are modified */
} GitCommit;

/* Of `revision` if that is the start of a commit's hash, else of HEAD. revision may be NULL. */
bool git_describe(Arena *arena, const char *folder, const char *revision, GitCommit *commit,
                  Error *error);
/* The hash of the commit that git calls `name`, such as a tag or HEAD~; empty if there is none. */
bool git_resolve(Arena *arena, const char *folder, const char *name, Text *hash, Error *error);
/* A hash a line, nearest first: those of the parents that git has, and their ancestors. */
bool git_ancestors(Arena *arena, const char *folder, Text parents, Text *hashes, Error *error);
