/* from_paths.h: the program that exec, trace and record run. Their paths become a small FileSet,
 * which is then assembled like a commit's, so a case does by hand what it does under `ingest`. */
#pragma once

#include "engine/run/loaded_cases.h"

typedef struct {
    const char *module;      /* the home */
    TextVector links;        /* further modules, and folders of them */
    const char *inputs;      /* NULL to run main */
    const char *settings;    /* NULL: the nearest irlens.yaml from the module's folder upwards */
    TextVector source_roots; /* further folders that the cases' files may lie in */
} ProgramPaths;

/* Start with `SCOPED(path_program_release) PathProgram program = {0}`. */
typedef struct {
    Arena arena;
    FileSet set;
    Linker linker;
    LoadedCases cases; /* all zero without inputs */
    LinkedProgram linked;
} PathProgram;

bool path_program_load(const ProgramPaths *paths, PathProgram *program, Error *error);
void path_program_release(PathProgram *program);
