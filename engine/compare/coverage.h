/* coverage.h: what a verdict did and did not check. Judging stores the part that takes more than
 * the two snapshots to know. */
#pragma once

#include "engine/compare/evidence.h"

typedef VECTOR(FunctionName) FunctionNameList;

/* How a case was judged, where that is not simply "against its run on the base, by their digests".
 */
typedef struct {
    Text module, stage, case_name;
    Text reference;      /* the commit that it was compared with; empty if it was not compared */
    Text reason;         /* why it was not */
    ResultChange change; /* if it was */
} CaseNote;

typedef struct {
    uint32_t modules, functions;
    uint32_t cases, cases_compared; /* all that the commit has; those with an earlier run */
    uint32_t cases_not_run;         /* stale, or beyond what the interpreter supports */
    uint32_t cases_stopped;         /* by a trap or a limit */
    uint32_t tests_failed;
    uint32_t unreadable_files, files_without_functions;
    uint32_t opaque_count; /* pieces of unknown syntax, which were compared as text */
    /* Functions that were changed or added, by whether a case ran the change. */
    FunctionNameList reached, not_reached;
    VECTOR(CaseNote) notes;      /* also of cases that an earlier commit had and this one lacks */
    uint32_t cases_not_compared; /* of the notes */
    HandleMap notes_by_name;
} Coverage;

/* After the confirm phase. */
bool coverage_store(Store *store, CommitPair pair, const Evidence *evidence, Error *error);
bool coverage_load(Arena *arena, Store *store, CommitPair pair, const Comparison *comparison,
                   Coverage *coverage, Error *error);
const CaseNote *coverage_note(const Coverage *coverage, const RunSummary *run); /* or NULL */
