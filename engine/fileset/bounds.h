/* bounds.h: which files an input may make irlens read. A case, debug info, a manifest and a link
 * all name further files. What irlens reads goes into the store and the report, which get
 * published, so such a name must not reach a private file. All checks resolve symbolic links, and
 * no refusal quotes a file's content. */
#pragma once

#include "engine/base/error.h"
#include "engine/model/manifest.h"

/* Resolved folders. Start with {0}. */
typedef struct {
    TextVector given;        /* those of the command line's paths */
    TextVector source_roots; /* these hold a whole project, so their hidden files are left out */
} ReadBounds;

/* Each does nothing if there is no such folder. */
void bounds_add_given(Arena *arena, ReadBounds *bounds, const char *folder);
void bounds_add_source_root(Arena *arena, ReadBounds *bounds, const char *folder);
/* Adds the project that holds the folder as a source root: the nearest git repository, else the
 * nearest folder with a build file, else the folder itself. The file system's root is no project.
 */
void bounds_add_project(Arena *arena, ReadBounds *bounds, const char *folder);
/* A manifest is an input like any other. So its roots count only if they lie in the project of the
 * current folder, or in that of the manifest's own `folder`. */
void bounds_add_manifest(Arena *arena, ReadBounds *bounds, const Manifest *manifest,
                         const char *folder);

bool bounds_contain(const ReadBounds *bounds, Text resolved);
/* Passes a path that leads to no regular file, since reading it fails with a better message. */
bool bounds_check_case_file(const ReadBounds *bounds, const char *path, Error *error);
/* Whether the file is no link, or a link to what its own name promises: "x.ll" may lead to any
 * "y.ll", but not to "id_rsa". */
bool bounds_allow_link(const ReadBounds *bounds, const char *path);

/* Whether the file is source code. Its name decides; one without an extension, as C++ headers may
 * be, must hold a directive of the preprocessor. */
bool file_is_source(Text resolved);
