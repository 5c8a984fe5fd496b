/* build.h: builds a project with its own build system, through a wrapper around the compiler.
 *
 * For each compilation the wrapper keeps the optimized IR and the remarks, adds counters to the IR,
 * and hands the build an object made from that. So the programs that come out count what they run,
 * block by block of the very IR that is archived. */
#pragma once

#include "engine/base/workers.h"
#include "engine/project/workspace.h"

typedef enum { BUILD_CMAKE, BUILD_MESON, BUILD_CARGO, BUILD_CUSTOM } BuildKind;

typedef struct {
    const char *command;  /* for a shell, in the mirror; NULL to recognize the build system */
    TextVector arguments; /* for cmake, meson setup or cargo */
    const char *clang;    /* NULL to look for one */
    bool keeps_output;    /* leave the output folder of the build before as it is, and make none */
    unsigned threads;
    const Progress *progress;
} BuildOptions;

/* One counted compilation. */
typedef struct {
    Text module, stage; /* as the manifest names them */
    Text plan;          /* the path of its packed CountPlan */
} BuiltUnit;

typedef enum { HARNESS_LIBTEST, HARNESS_CRITERION, HARNESS_OTHER } CargoHarness;

/* A test program of cargo's. */
typedef struct {
    Text module, target;    /* "semver/test_version.test", "test_version" */
    Text program, folder;   /* the folder that cargo would run it in */
    TextVector environment; /* what cargo would add, as "NAME=value" */
    CargoHarness harness;
    bool is_benchmark;
} CargoProgram;

/* The doc tests of a cargo workspace. */
typedef struct {
    TextVector names;                  /* as rustdoc lists them */
    bool is_list_broken;               /* rustdoc failed, so some may be missing */
    TextVector arguments, environment; /* of the command that runs them all */
} CargoDocTests;

typedef struct {
    BuildKind kind;
    /* Not empty if the project does not build: the message of the compiler or the build system. The
     * rest is then unset. */
    Text failure;
    Text output; /* a folder as `capture` writes one, whose roots are in the mirror */
    VECTOR(BuiltUnit) units;
    TextVector
        environment; /* "NAME=value" for any command that may compile, as `make check` does */
    VECTOR(CargoProgram) cargo_programs;
    CargoDocTests cargo_doc_tests;
    TextVector notes; /* sentences for the user, as on a benchmark that does not build */
} Build;

/* Of what the mirror holds now. False only if the build could not be tried: no build system was
 * recognized, or a tool is missing or too old. */
bool project_build(Arena *arena, const Workspace *workspace, const BuildOptions *options,
                   Build *build, Error *error);
/* Brings output and units up to date, after a test command that has compiled something itself. */
bool build_collect(Arena *arena, const Workspace *workspace, const BuildOptions *options,
                   Build *build, Error *error);
/* Fails if no compilation was counted. */
bool build_check_output(const Workspace *workspace, const Build *build, Error *error);
