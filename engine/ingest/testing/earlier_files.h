/* earlier_files.h: the test files that differ from a base's, and putting the base's in their place.
 * They come from git. Where git lacks the base, as in a shallow clone, they come from the store,
 * which has the sources but no data files. */
#pragma once

#include "engine/fileset/fileset.h"
#include "engine/project/workspace.h"

typedef struct {
    TextVector paths;        /* below the mirror */
    bool library_differs;    /* some other file does too */
    const char *hash;        /* of the base, if git has it; else NULL */
    VECTOR(Digest) contents; /* without a hash: parallel to paths */
} EarlierFiles;

/* set holds the output of the build of the mirror. */
bool earlier_files_find(Arena *arena, const Workspace *workspace, Store *store,
                        const StoredCommit *base, const FileSet *set, EarlierFiles *files,
                        Error *error);
/* Until the workspace is next synced. */
bool earlier_files_restore(const Workspace *workspace, Store *store, const EarlierFiles *files,
                           Error *error);
