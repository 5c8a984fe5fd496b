/* staging.h: what the two kinds of project share. Each writes its files to a temporary folder and
 * lists them in the manifest; only a finished capture replaces the one before. */
#pragma once

#include "engine/project/capture/capture.h"

typedef struct {
    Arena *arena;
    const CaptureOptions *options;
    CaptureResult *result;
    Text project; /* the absolute path of its file */
    Text folder;  /* the temporary one */
} Staging;

bool capture_compile_database(Staging *staging, Error *error);
bool capture_cargo(Staging *staging, Error *error);

/* The processor that a module of LLVM IR was compiled for; empty if it does not say. */
Text capture_target_cpu(Arena *arena, Text module);
/* The first lines of what a tool printed, beginning with its first error, and without the values of
 * definitions. */
Text capture_excerpt(Arena *arena, Text messages, const DefinitionList *definitions);
