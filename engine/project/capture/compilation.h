/* compilation.h: one entry of a compilation database, on its way to being compiled again. */
#pragma once

#include "engine/project/capture/staging.h"
#include "engine/project/capture/words.h"

#define SOURCE_NAMES "*.c *.cc *.cp *.cpp *.cxx *.c++ *.C *.CPP *.cu *.i *.ii"
#define HEADER_NAMES "*.h *.hh *.hpp *.hxx *.cuh"

typedef enum { COMPILER_CLANG, COMPILER_GCC, COMPILER_NVCC } CompilerKind;

typedef struct {
    CompilerKind kind;
    Text program, version;
    Text machine; /* gcc's target triple */
    Text problem; /* why it cannot be used; else empty */
} Compiler;

typedef struct {
    Text directory, source; /* absolute */
    Text program;           /* the compiler, without launchers */
    TextVector arguments;   /* the words after the program */
    Text object;            /* what the build makes of it; may be empty */
    Text target;            /* may be empty */
    Text module;
    Text problem; /* why it cannot be compiled; else empty */
} Compilation;

typedef VECTOR(Compilation) UnitVector;

/* ---- compile_database.c. Entries that are no C, C++ or CUDA source go to skipped. */
bool units_read(Arena *arena, const char *path, UnitVector *units, UnitVector *skipped,
                Error *error);

/* ---- naming.c */
/* The target that a path such as lib/CMakeFiles/core.dir/a.cpp.o was built for; or empty. */
Text target_of_object(Text object);
/* Fills in the manifest's roots. */
bool units_find_roots(Staging *staging, const UnitVector *units, Error *error);
/* Gives each unit a module of its own, and drops repeated entries. */
void units_name(Arena *arena, const Manifest *manifest, UnitVector *units);

/* ---- flags.c */
/* The unit's flags, less those that name outputs or would spoil the capture. */
TextVector flags_keep(Arena *arena, const Compilation *unit, CompilerKind kind,
                      const Manifest *manifest);
/* The flags that shape the code, as one text that is the same in any checkout, and that holds no
 * value of a definition. */
Text flags_describe(Arena *arena, const TextVector *flags);
/* The unit's definitions, as they would be in any checkout. */
DefinitionList flags_definitions(Arena *arena, const Compilation *unit, const Manifest *manifest);
/* Appends the headers that flags such as -include name, as if each were a definition. */
void flags_add_forced_headers(Arena *arena, const Compilation *unit, DefinitionList *definitions);
/* Moves the flags that clang's messages reject to dropped. False if there was none. */
bool flags_drop_rejected(Arena *arena, TextVector *flags, Text messages, TextVector *dropped);
/* text with the roots' folders replaced by their prefixes. */
Text roots_strip(Arena *arena, const Manifest *manifest, Text text);

/* ---- compile.c and cuda.c */
typedef struct {
    Arena arena;
    const Staging *staging;
    const Compilation *unit;
    const Compiler *compiler, *clang;
    DefinitionList definitions;
    VECTOR(ManifestFile) files;
    VECTOR(TextVector) dependencies; /* by file: the paths of what it was compiled from */
    TextVector dropped_flags;
    Text failure; /* the compiler's message; else empty */
} UnitJob;

/* A compiler that fails is no error, and sets the job's failure. */
bool unit_compile(UnitJob *job, Error *error);
bool unit_compile_cuda(UnitJob *job, Error *error);
/* Runs a tool in the unit's folder. False, with the job's failure set, if that fails. */
bool job_run(UnitJob *job, const TextVector *words, ProcessResult *result);
/* The file MODULE.LABEL.extension in the temporary folder; label may be empty. */
Text job_path(UnitJob *job, Text label, const char *extension);
/* Adds that file to the job's files. details describes its compiler, and is NULL for a file that
 * holds no code. */
void job_list(UnitJob *job, Text label, const char *extension, const ManifestFile *details);
/* Has the compiler list what it reads, for the next job_list. */
void job_ask_for_dependencies(UnitJob *job, TextVector *words);
/* Adds a -ffile-prefix-map flag for each root, with `lead` in front of each. */
void job_map_roots(UnitJob *job, const char *lead, TextVector *words);

/* ---- cmake.c */
/* Fills in the manifest's executables, if CMake wrote the database. */
bool cmake_find_executables(Staging *staging, const UnitVector *units, Error *error);
/* The source folder that the cache in a build folder names; bytes is NULL if there is none. */
Text cmake_source_folder(Arena *arena, Text build_folder);
