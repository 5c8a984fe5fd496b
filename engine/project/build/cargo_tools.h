/* cargo_tools.h: what cargo's counted build puts in the workspace before it starts: the script
 * around rustc, the links to irlens that the script calls, and the compiled runtime. */
#pragma once

#include "engine/project/build/build.h"
#include "engine/project/capture/crates.h"

/* Variables for the linker and the archiver. The script sets the last two for each crate. */
#define CLANG_VARIABLE "IRLENS_RUST_CLANG"
#define RUNTIME_VARIABLE "IRLENS_RUST_RUNTIME"
#define STEM_VARIABLE "IRLENS_RUST_STEM"
#define LINKER_VARIABLE "IRLENS_RUST_LINKER"

/* Beside a crate's IR lie its CountPlan and, if a panic aborts it, an empty file. */
#define PLAN_EXTENSION ".plan"
#define ABORT_EXTENSION ".abort"

/* Appends the variables, as "NAME=value", that make cargo use the tools. Fails if no clang reads
 * the IR of this rustc. `clang` is the user's choice, or NULL. */
bool cargo_tools_install(Crates *crates, Text folder, const char *clang, TextVector *environment,
                         Error *error);
