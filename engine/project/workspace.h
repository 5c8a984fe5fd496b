/* workspace.h: the folder in which irlens builds a project, so that the project's own stays
 * untouched.
 *
 * It lies in the user's cache, and holds a *mirror* of the sources. The mirror can be brought to
 * the working tree or to any commit. Only files that differ are written, so the build system
 * compiles only what it would in the project itself. */
#pragma once

#include "engine/base/error.h"
#include "engine/base/vector.h"

/* Start with `SCOPED(workspace_release) Workspace workspace = {0}`. All paths are absolute. */
typedef struct {
    Text project; /* the user's folder */
    Text top;     /* the top of its repository; outside git, the same */
    Text folder;  /* in the cache */
    Text mirror;  /* the copy of top */
    Text source;  /* the copy of project, within the mirror */
    Text build;   /* for a build system that builds outside the sources */
    bool is_in_git;
    bool is_locked;
    int lock;
} Workspace;

/* Builds with different flavours, such as other configure arguments, get different workspaces.
 * Waits while another process has this one. */
bool workspace_open(Arena *arena, const char *project, Text flavour, Workspace *workspace,
                    Error *error);
void workspace_release(Workspace *workspace);

/* Makes the mirror that commit, or with NULL the working tree less what git ignores. */
bool workspace_sync(const Workspace *workspace, const char *commit, Error *error);
/* The paths, below the mirror, of what was last synced. The rest there was made by a build. */
void workspace_list_files(Arena *arena, const Workspace *workspace, TextVector *paths);
/* The paths, below the mirror, at which what was last synced differs from that commit. */
bool workspace_list_changes(Arena *arena, const Workspace *workspace, const char *commit,
                            TextVector *paths, Error *error);
/* Makes those paths what they are in that commit, absent ones too, until the next sync. */
bool workspace_take_files(const Workspace *workspace, const char *commit, const TextVector *paths,
                          Error *error);
