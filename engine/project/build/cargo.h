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

/* The linker's work, for the arguments that follow its name. It becomes the real linker, so it
 * returns only if it fails. */
bool cargo_link(Arena *arena, const TextVector *arguments, Error *error);
/* The archiver's work. It does nothing for a crate that is no rlib or static library. */
bool cargo_count_archives(Arena *arena, Error *error);
