/* tree.h: the files that a mirror is to hold, listed from the working tree or from a commit.
 * Nothing here writes to the project or to its repository. A tree lives in its arena. */
#pragma once

#include <sys/stat.h>

#include "engine/base/process.h"
#include "engine/base/table.h"
#include "engine/project/workspace.h"

#define IN_WORKING_TREE UINT32_MAX

/* The project's repository, or a submodule. */
typedef struct {
    Text path;   /* below the top; empty for the top itself */
    Text commit; /* empty before the first one */
} TreeRepository;

typedef struct {
    Text path;           /* below the top */
    Text version;        /* differs whenever the content or the mode may */
    uint32_t repository; /* whose commit holds it, or IN_WORKING_TREE */
    Text origin;         /* where it can be read; for a commit's file, set by tree_extract */
} TreeFile;

/* Start with {.arena, .workspace}. */
typedef struct {
    Arena *arena;
    const Workspace *workspace;
    VECTOR(TreeFile) files; /* regular files and links */
    Interner paths;         /* numbered as files are */
    VECTOR(TreeRepository) repositories;
    TextVector empty_folders; /* such as submodules that are not checked out */
} Tree;

/* ---- tree.c */
/* Of that commit, or with NULL of the working tree. */
bool tree_list(Tree *tree, const char *commit, Error *error);
/* Gives each chosen file an origin, which lasts until the next call. */
bool tree_extract(Tree *tree, const HandleVector *chosen, Error *error);
/* A text that changes when the file is written to. */
Text file_stamp(Arena *arena, const struct stat *status);

/* ---- repository.c */
typedef struct {
    Arena *arena;
    Text folder;
    Text input;
    Text index; /* a file to use in place of the repository's index; or empty */
    ProcessResult result;
} GitCall;

/* Whether git ran and succeeded. If not, result.messages says why. */
bool git_call(GitCall *git, const char *const *arguments);
#define GIT_TRY(git, ...) git_call(git, (const char *const[]){__VA_ARGS__, NULL})
bool git_call_fail(const GitCall *git, Error *error); /* always false */
Text git_call_line(const GitCall *git);               /* the output's first line */

/* Makes that folder of the mirror a repository at its commit, with the project's tags and branches,
 * so that a build can ask `git describe`. It borrows the project's objects. */
bool repository_mirror(const Workspace *workspace, const TreeRepository *repository, Error *error);
