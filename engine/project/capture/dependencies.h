/* dependencies.h: the sources and headers that each captured file was compiled from, as compilers
 * list them for make. Each is read once. Start with {.arena, .manifest}. */
#pragma once

#include "engine/model/manifest.h"

typedef struct {
    ManifestSource source;
    HandleVector mentions; /* the defined names that it holds, by their numbers */
} SourceDependency;

typedef struct {
    Arena *arena;
    const Manifest *manifest; /* its roots name the sources */
    Interner defined;         /* the names of all definitions; fill it before any file is added */
    Interner paths;
    VECTOR(SourceDependency *) by_path; /* NULL for one that is the toolchain's, or is unreadable */
} Dependencies;

/* Appends the absolute paths that the first rule of a dependency file names after its colon. A
 * relative one starts from folder. Appends nothing if there is no such file. */
void dependency_file_read(Arena *arena, const char *path, Text folder, TextVector *paths);

/* Sets the file's sources to those at paths. Returns the definitions whose names they hold. */
DefinitionList dependencies_add(Dependencies *dependencies, ManifestFile *file,
                                const TextVector *paths, const DefinitionList *definitions);
