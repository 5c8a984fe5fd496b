/* systems.h: the build systems of C and C++, and what they share. A step of the build that fails
 * sets the build's failure, and returns true. */
#pragma once

#include "engine/project/build/toolbox.h"

typedef struct {
    Arena *arena;
    const Workspace *workspace;
    const BuildOptions *options;
    Build *build;
    Toolbox toolbox;
} Builder;

/* ---- systems.c */
bool build_with_cmake(Builder *builder, Error *error);
bool build_with_meson(Builder *builder, Error *error);
bool build_with_command(Builder *builder, Error *error);

/* ---- builder.c */
/* Runs words in the mirror, with a progress bar for that phase. */
bool builder_run(const Builder *builder, const char *phase, const TextVector *words, Error *error);
/* What a build's log says of its failure: some lines from its first error on. */
Text build_log_excerpt(Text log);
/* A *memo* is a digest that is kept under a name from one build to the next. */
bool builder_remembers(const Builder *builder, const char *name, Digest digest);
bool builder_remember(const Builder *builder, const char *name, Digest digest, Error *error);
/* Forgets all units, or only the stale ones. */
bool builder_forget_units(const Builder *builder, bool all, Error *error);
