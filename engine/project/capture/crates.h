/* crates.h: turns what cargo says about a build into modules of a manifest, for `capture` and for
 * `test`. Both run cargo with a script around rustc, which leaves each crate's IR and remarks
 * beside its artifact. Start with the first four members of Crates; all else lives in that arena.
 */
#pragma once

#include "engine/base/json_reader.h"
#include "engine/project/capture/dependencies.h"
#include "engine/project/capture/words.h"

/* What every such script does to a crate's command. A workspace wrapper reaches only the
 * workspace's crates, and keeps the user's RUSTFLAGS. It replaces cargo's metadata, which holds the
 * version and the checkout's path and ends up in every symbol. The IR will be "$stem.ll". */
#define RUSTC_SCRIPT_START                                                                         \
    "case $CARGO_CRATE_NAME in '' | build_script_*) exec \"$@\" ;; esac\n"                         \
    "previous= folder= hash=\n"                                                                    \
    "for word; do\n"                                                                               \
    "    shift\n"                                                                                  \
    "    case $previous in --out-dir) folder=$word ;; esac\n"                                      \
    "    case $word in\n"                                                                          \
    "    metadata=*) word=metadata=$CARGO_PKG_NAME ;;\n"                                           \
    "    extra-filename=*) hash=${word#*=} ;;\n"                                                   \
    "    esac\n"                                                                                   \
    "    set -- \"$@\" \"$word\"\n"                                                                \
    "    previous=$word\n"                                                                         \
    "done\n"                                                                                       \
    "stem=$folder/$CARGO_CRATE_NAME$hash\n"                                                        \
    "set -- \"$@\" --emit=llvm-ir -Csymbol-mangling-version=v0 \"--remap-path-prefix=$PWD=.\"\n"

/* Adds the remarks on loops, which a stable rustc writes to files only when it plays nightly. */
#define RUSTC_SCRIPT_REMARKS                                                                       \
    "rm -rf \"$stem.remarks\"\n"                                                                   \
    "export RUSTC_BOOTSTRAP=$CARGO_CRATE_NAME\n"                                                   \
    "set -- \"$@\" -Cremark=loop-vectorize \"-Zremark-dir=$stem.remarks\"\n"

/* How far rustc optimizes code that is to run, whatever its profile says. */
#define COUNTED_LEVEL "3"

typedef struct {
    Arena *arena;
    Manifest *manifest;
    Text output; /* the folder that gets the manifest's files; empty to write none */
    /* The code keeps its real paths, so those in the files are mapped to the manifest's roots. */
    bool is_to_run;

    Text refusal; /* cargo's message, if it cannot read the project; the rest is then unset */
    const json_t *metadata;
    Text root;                  /* of cargo's workspace */
    Text version;               /* all that `rustc -vV` prints */
    Text rustflags;             /* those of the environment, without values */
    DefinitionList definitions; /* among them, and among cargo's options */
    Dependencies dependencies;
    TextVector library_sources; /* of all libraries of the workspace */
} Crates;

/* One message of cargo's about a crate of the workspace: an artifact or an error. */
typedef struct {
    Text module;          /* "PACKAGE/CRATE.KIND" */
    Text package, target; /* "semver", "test_version" */
    const char *kind;     /* "lib" for any kind of library, "bin", "test", "bench", ... */
    bool is_for_tests;    /* it is compiled as a test program */
    Text error;           /* as rustc shows it; empty for an artifact */
    Text stem;            /* the path of its IR, less ".ll"; bytes is NULL if there is none */
    const json_t *message;
} Crate;

typedef VECTOR(Crate) CrateList;

/* Asks cargo about the project whose Cargo.toml is at that absolute path. */
bool crates_open(Crates *crates, Text project, const TextVector *cargo_options, Error *error);
const char *crate_kind_of(const json_t *target); /* as Crate has it */
bool crates_have_target(const Crates *crates, const char *kind);
/* Writes a script to folder. Its name follows its text, as cargo builds again when that changes. */
bool crates_write_script(Crates *crates, Text folder, Text body, Text *path, Error *error);

/* Appends what `--message-format=json` printed. A library that a build script also uses is built
 * twice, once unoptimized, so the optimized builds come first. Call it before cargo runs again. */
bool crates_read_messages(Crates *crates, Text lines, CrateList *list, Error *error);
bool crate_is_library(const Crate *crate); /* and not its unit tests */
bool crates_hold_module(const Crates *crates, Text module);
/* Adds the IR, which is `code`, with its remarks and sources. */
bool crates_add_module(Crates *crates, const Crate *crate, Text code, Error *error);
