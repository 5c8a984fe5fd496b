/* supplied_runs.h: the runs that records describe, with their profiles and traces. */
#pragma once

#include "engine/ingest/records/reader.h"
#include "engine/model/trace.h"

typedef struct {
    /* What it is given lasts for the call. trace has no events if the records have no steps. */
    bool (*take)(void *context, const RunSummary *summary, const RunProfile *profile,
                 const Trace *trace, Error *error);
    void *context;
    Interner cases; /* those of the stage so far, in the subject's arena; start with {0} */
} RunTaker;

/* Hands on each valid run of one file. Faults become problems, as in records_read; this fails only
 * if the taker does. */
bool supplied_runs_read(RecordReader *reader, Text content, RunTaker *taker);
