/* process.h: child processes. No shell is involved, so arguments stay as they are. */
#pragma once

#include "engine/base/error.h"

typedef struct {
    const char *const *arguments;   /* ends with NULL; the first is looked up in PATH */
    const char *folder;             /* NULL for the current one */
    const char *const *environment; /* NULL, or ends with NULL: "NAME=value" sets, "NAME" unsets */
    Text input;                     /* its standard input */
    unsigned seconds;               /* it is killed after that, with its children; 0 for never */
} ProcessRequest;

typedef struct {
    int status; /* the exit status, or 128 + the signal that ended it */
    bool timed_out;
    Text output, messages; /* standard output and error, in the arena, each with a zero after it */
} ProcessResult;

/* False only if the program could not be started or its output not be kept. Thread-safe. */
bool process_run(Arena *arena, const ProcessRequest *request, ProcessResult *result, Error *error);
/* The path of an executable in PATH, or NULL. */
const char *process_find(Arena *arena, const char *name);
