/* snapshot.h: a call that is just starting, as a case. */
#pragma once

#include "engine/run/cases/run_case.h"

typedef struct {
    CaseProgram *program;
    const VmFunction *entry;       /* the innermost frame's function */
    const HandleVector *functions; /* all that the call will enter, by VmFunction.index */
    uint64_t most_bytes;
    Interner *patterns; /* so that all cases share one copy of each */
} SnapshotRequest;

/* A buffer with more content than this is always a named one. */
enum { LARGEST_PLAIN_BUFFER = 2048 };

/* Fills in the case's arguments, the objects that they reach, and the changed globals that they or
 * the functions reach. Beyond most_bytes it gives the case a mistake instead. The case is fit for
 * writing only. */
void snapshot_call(Arena *arena, Vm *vm, const SnapshotRequest *request, Case *subject);
