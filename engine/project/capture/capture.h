/* capture.h: compiles a user's project again, to the files that ingest reads, without touching
 * the user's build. The result lives in the arena given. */
#pragma once

#include "engine/base/workers.h"
#include "engine/model/manifest.h"

typedef struct {
    const char *project; /* compile_commands.json, Cargo.toml, or the folder that holds one */
    const char *out;
    const char *source_root; /* NULL to work it out */
    const char *clang;       /* compiles gcc's entries to IR; NULL to look for one */
    TextVector passes;       /* shell patterns of the functions whose passes are to be dumped */
    TextVector levels;       /* "O0": further stages, beside that of the project's own flags */
    TextVector targets;      /* only these, with what they link; none for all */
    TextVector cargo_options;
    bool tests; /* a cargo project's tests too */
    bool force; /* also replace files in `out` that irlens did not write */
    unsigned threads;
    const Progress *progress;
} CaptureOptions;

typedef struct {
    Manifest manifest;
    TextVector dropped_flags; /* gcc's flags that clang rejects, each once */
    uint32_t module_count, reused_count;
} CaptureResult;

/* A unit that does not compile is no error: it is listed among the manifest's failures. */
bool capture_project(Arena *arena, const CaptureOptions *options, CaptureResult *result,
                     Error *error);
