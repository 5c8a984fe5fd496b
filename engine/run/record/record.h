/* record.h: calls of a running program, saved as cases. The program runs twice. The first run is
 * the one that the user sees, and it chooses the calls. The second has no output, and copies the
 * arguments and memory of the chosen calls. Each case is then run by itself, and kept only if it
 * does what the call did. */
#pragma once

#include "engine/run/cases/run_case.h"

typedef struct {
    TextVector functions; /* patterns */
    uint32_t most_calls;  /* of each function; at least 1 */
    uint64_t most_bytes;  /* of each case's memory */
    Text command;         /* that records them again */
    Text data_folder;     /* for the files that they name, relative to the inputs file */
    bool allows_failure;  /* of main, as its expectation */
} RecordOptions;

typedef struct Recorder Recorder;

/* Changes *guest so that a machine made with it runs for the recorder, which lives in arena and
 * borrows options. NULL on failure. */
Recorder *recorder_create(Arena *arena, CaseProgram *program, const VmFunction *main,
                          const RecordOptions *options, VmOptions *guest, Error *error);

typedef struct {
    CaseFile file;
    CasePairList data;       /* the path and the bytes of each file that its cases name */
    uint32_t function_count; /* that have a case */
    TextVector warnings;     /* for each function that was called and has none, why */
} Recording;

/* Once main has run. */
bool recorder_finish(Recorder *recorder, Recording *recording, Error *error);
