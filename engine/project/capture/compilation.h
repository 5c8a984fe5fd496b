/* compilation.h: one compilation, from a database or from a running build, on its way to IR. */
#pragma once

#include "engine/project/capture/dependencies.h"
#include "engine/project/capture/staging.h"
#include "engine/project/capture/words.h"

#define MODULE_NAMES "*.cppm *.ccm *.cxxm *.c++m *.ixx"
#define SOURCE_NAMES "*.c *.cc *.cp *.cpp *.cxx *.c++ *.C *.CPP *.cu *.i *.ii " MODULE_NAMES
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
    TextVector environment; /* the words of `env` that come before it */
    Text object;            /* what the build makes of it; may be empty */
    Text target;            /* may be empty */
    Text module;
    Text problem; /* why it cannot be compiled; else empty */
} Compilation;

typedef VECTOR(Compilation) UnitVector;

/* ---- compilers.c */
/* Fills in the rest from the compiler's program. */
void compiler_identify(Arena *arena, Compiler *compiler);
/* The clang that the user named, or with NULL the newest one installed. NULL if there is none. */
const char *clang_locate(Arena *arena, const char *named);
unsigned clang_release(const Compiler *clang); /* 22; or 0 if it is no clang */
/* The start of a command in which clang compiles for that compiler's language and machine. */
TextVector clang_in_place_of(Arena *arena, const Compiler *clang, const Compiler *compiler);

/* ---- compile_database.c. Entries that are no C, C++ or CUDA source go to skipped. */
bool units_read(Arena *arena, const char *path, UnitVector *units, UnitVector *skipped,
                Error *error);

/* ---- naming.c */
/* The target that a path such as lib/CMakeFiles/core.dir/a.cpp.o was built for; or empty. */
Text target_of_object(Text object);
/* The folder of the compilation database, as its entries spell it, which may lead through a link.
 */
Text units_build_folder(const Staging *staging, const UnitVector *units);
/* Fills in the manifest's roots. */
bool units_find_roots(Staging *staging, const UnitVector *units, Error *error);
/* Gives each unit a module of its own, and drops repeated entries. */
void units_name(Arena *arena, const Manifest *manifest, UnitVector *units);

/* ---- flags.c */
/* The unit's flags, less those that name outputs or would spoil the capture. With a manifest
 * their paths become the same in any checkout; with NULL they stay as the build spelled them. */
TextVector flags_keep(Arena *arena, const Compilation *unit, CompilerKind kind,
                      const Manifest *manifest);
/* The flags that shape the code, as one text that is the same in any checkout, and that holds no
 * value of a definition. */
Text flags_describe(Arena *arena, const TextVector *flags);
/* The unit's definitions, as they would be in any checkout. */
DefinitionList flags_definitions(Arena *arena, const Compilation *unit, const Manifest *manifest);
/* Appends the headers that flags such as -include name, as if each were a definition. */
void flags_add_forced_headers(Arena *arena, const Compilation *unit, DefinitionList *definitions);
/* Moves the flags that a compiler's messages reject to dropped. False if there was none. */
bool flags_drop_rejected(Arena *arena, TextVector *flags, Text messages, TextVector *dropped);
/* text with the roots' folders replaced by their prefixes. */
Text roots_strip(Arena *arena, const Manifest *manifest, Text text);

/* ---- portable.c: each maps the paths in what clang wrote for a unit whose code is to run. */
void portable_module(const Manifest *manifest, const Compilation *unit, Text module, Buffer *out);
void portable_remarks(const Manifest *manifest, const Compilation *unit, Text remarks, Buffer *out);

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
    Text failure;  /* the start of the compiler's message; else empty */
    Text messages; /* all that the last tool printed */
    /* Set if the code is to run. The IR then keeps its real paths, and these flags ask for the
     * build's own warnings and list of dependencies. */
    const TextVector *build_flags;
} UnitJob;

/* A compiler that fails is no error, and sets the job's failure. */
bool unit_compile(UnitJob *job, Error *error);
bool unit_compile_cuda(UnitJob *job, Error *error);
/* For CUDA that clang compiles: the device's code, after which flags are those of the host's. */
bool job_compile_device_code(UnitJob *job, TextVector *flags, Error *error);
/* Writes and lists the IR and remarks at a level such as "O0", or at the flags' own if that is
 * empty. Takes the flags that clang rejects out of flags. */
bool job_compile_ir(UnitJob *job, TextVector *flags, Text level, Text *cpu, Error *error);
/* The same for gcc's assembly. */
void job_compile_assembly(UnitJob *job, TextVector *flags, Text cpu);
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

/* ---- gather.c. Take the definitions of all jobs before gathering any. */
void job_take_definitions(UnitJob *job, Dependencies *dependencies);
/* Adds copies of the job's files, or its failure, to the result of its staging. */
void job_gather(const UnitJob *job, Dependencies *dependencies);
/* Lists sources in other languages. A change to one shows in no module, so the verdict names it. */
void units_pass_over(Arena *arena, const UnitVector *skipped, Manifest *manifest);

/* ---- build_folder.c */
/* The source folder that the cache in a build folder names; bytes is NULL if there is none. */
Text cmake_source_folder(Arena *arena, Text build_folder);
