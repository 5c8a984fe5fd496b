/* git.h: what git knows of the repository that a folder belongs to. Outside a repository, and
 * without git, every question succeeds with an empty answer. Lists of hashes are separated by
 * blanks where they are given, and have one a line where they are returned. */
#pragma once

#include "engine/base/error.h"
#include "engine/base/vector.h"

enum { GIT_SHORT_HASH = 7, GIT_FULL_HASH = 40 };

typedef struct {
    Text hash;    /* empty outside a repository, before its first commit, and without git */
    Text refusal; /* why git would not look at a repository, such as one that another user owns */
    Text branch;  /* empty on a detached HEAD */
    Text subject;
    Text parents; /* a shallow clone has them too */
    int64_t time;
    int64_t author_time; /* amending and rebasing keep it */
    TextVector modified; /* the tracked files that differ from HEAD; none for a named revision */
} GitCommit;

/* Of `revision` if that is the start of a commit's hash, else of HEAD. revision may be NULL. */
bool git_describe(Arena *arena, const char *folder, const char *revision, GitCommit *commit,
                  Error *error);
/* The hash of the commit that git calls `name`, such as a tag or HEAD~; empty if there is none. */
bool git_resolve(Arena *arena, const char *folder, const char *name, Text *hash, Error *error);
/* The branch that origin/HEAD names. */
bool git_default_branch(Arena *arena, const char *folder, Text *branch, Error *error);
/* Whether the repository has its whole history, and none of those commits is in it. */
bool git_is_foreign_to(Arena *arena, const char *folder, Text hashes, bool *foreign, Error *error);

/* The commit `start`, its first parent, and so on: `count` at most. *next is the one after those,
 * which a shallow clone can name although it lacks it; or empty. */
bool git_first_parents(Arena *arena, const char *folder, Text start, uint32_t count, Text *hashes,
                       Text *next, Error *error);
/* Those of `starts` that git has and their ancestors, nearest first. Unless `after` is empty, only
 * the descendants of that commit. */
bool git_ancestors(Arena *arena, const char *folder, Text starts, Text after, Text *hashes,
                   Error *error);
/* The first parents of `to` that descend from `from`, and `to` itself, oldest first. */
bool git_path_between(Arena *arena, const char *folder, Text from, Text to, Text *hashes,
                      Error *error);
/* Of HEAD and that commit; empty if there is none. */
bool git_merge_base(Arena *arena, const char *folder, Text hash, Text *base, Error *error);
/* The paths that differ between two commits. */
bool git_changed_files(Arena *arena, const char *folder, Text from, Text to, TextVector *paths,
                       Error *error);
