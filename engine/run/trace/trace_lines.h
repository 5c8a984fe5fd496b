/* trace_lines.h: a line for each block that a run executes, streamed with the guest's output. */
#pragma once

#include "engine/run/cases/run_case.h"

typedef struct {
    bool scalars;
    bool memory; /* a line for each load and store too */
    bool json;
    TextVector functions; /* patterns; all are traced if there are none */
    uint64_t most_lines;  /* the run is stopped after that many */
    void *context;
    bool (*write)(void *context, int stream, Text bytes); /* false stops the run */
} TraceLineOptions;

typedef struct TraceLines TraceLines;

/* It lives in arena, and borrows options. NULL if a pattern matches no function. Its buffers are on
 * the heap, so declare it `SCOPED(trace_lines_release) TraceLines *lines`. */
TraceLines *trace_lines_create(Arena *arena, CaseProgram *program, const TraceLineOptions *options,
                               Error *error);
void trace_lines_release(TraceLines **lines); /* *lines may be NULL */
/* For one run. Nothing is traced before `starting` is called; the guest writes through `write`. */
CaseWatch trace_lines_watch(TraceLines *lines);
/* Writes what is pending. *cut tells whether most_lines stopped the run. */
bool trace_lines_finish(TraceLines *lines, bool *cut, Error *error);
