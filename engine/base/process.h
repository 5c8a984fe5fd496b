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
    int signal; /* that signal, or 0 */
    bool timed_out;
    Text output, messages; /* standard output and error, in the arena, each with a zero after it */
} ProcessResult;

/* False only if the program could not be started or its output not be kept. Thread-safe. */
bool process_run(Arena *arena, const ProcessRequest *request, ProcessResult *result, Error *error);

/* The process that ends a watched program's descendants. Start with {0}. */
typedef struct {
    int process; /* 0 if there is none */
    int line;    /* the socket to it */
} ProcessKeeper;

/* Kills all that the program has left running, and waits until that is done. */
void process_keeper_release(ProcessKeeper *keeper);

typedef struct {
    size_t output_limit; /* of a longer stream, only the start and the end are kept */
    bool merges;         /* standard error goes to output too */
    /* Its time limit is for a program that computes so many times as fast as this one; or 0. */
    unsigned slowdown;
    /* If not NULL, what the program leaves running lives on until this is released. */
    ProcessKeeper *keeper;
    /* Optional. Called on the calling thread with the output so far, whenever that has grown. */
    void (*on_output)(void *context, Text output);
    void *context;
} ProcessWatch;

/* As process_run, for a program that may misbehave. None of its descendants outlives the call, or
 * this process however that ends, even if it has left the program's group or session. */
bool process_watch(Arena *arena, const ProcessRequest *request, const ProcessWatch *watch,
                   ProcessResult *result, Error *error);

/* The path of an executable in PATH, or NULL. */
const char *process_find(Arena *arena, const char *name);
/* The same for one of LLVM's tools, which distributions install as NAME-N: the newest. */
const char *process_find_llvm_tool(Arena *arena, const char *name);
