/* cargo.h: the counted build of a cargo workspace, in the profile of `cargo test` but optimized.
 *
 * A script around rustc has it write each crate as one module of IR. The counted object that clang
 * makes of that then replaces rustc's own: in an archive after rustc has ended, and in a program or
 * shared library just before it is linked. */
#pragma once

#include "engine/project/build/build.h"

/* As project_build. */
bool cargo_build(Arena *arena, const Workspace *workspace, const BuildOptions *options,
                 Build *build, Error *error);

/* The names under which the script calls irlens. rustc takes a linker for ld unless its name ends
 * in "-cc". */
#define CARGO_LINKER_NAME "irlens-rust-cc"
#define CARGO_ARCHIVER_NAME "irlens-rust-ar"

/* Whether the path has one of those names. */
bool cargo_is_link(const char *link);
/* Does the work of that link; words ends with NULL. The linker goes on to become the real one. */
bool cargo_run_link(const char *link, char *const *words, Error *error);
