/* cargo_command.h: how cargo is called for the counted build. Every call has the same options and
 * variables, so that none builds again what another has built. */
#pragma once

#include "engine/project/build/build.h"
#include "engine/project/capture/crates.h"

typedef enum { CARGO_TESTS, CARGO_THE_REST, CARGO_LISTS, CARGO_STEP_COUNT } CargoStep;

typedef struct {
    Arena *arena;
    Text folder;            /* where cargo runs */
    TextVector options;     /* for after its subcommand; the user's are among them */
    TextVector environment; /* "NAME=value" sets, "NAME" unsets */
    Text tools;             /* the folder for scripts */
    Text profile;
    bool chooses_targets; /* the user's options do, as `--lib` does */
    const Progress *progress;
    CargoStep step; /* under way */
} CargoCommand;

bool cargo_command_prepare(Crates *crates, const Workspace *workspace, const BuildOptions *options,
                           CargoCommand *command, Error *error);
/* "cargo", the subcommand, and the options. */
TextVector cargo_command_words(const CargoCommand *command, const char *subcommand);
bool cargo_command_run(CargoCommand *command, const TextVector *words, ProcessResult *result,
                       Error *error);

/* Asks cargo for the folder and environment of each of the build's programs, and for its doc tests.
 * Drops a program that `cargo test` would not run. No test runs. */
bool cargo_describe_tests(CargoCommand *command, Crates *crates, Build *build, Error *error);
