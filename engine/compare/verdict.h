/* verdict.h: all that `check` and `report` say about a commit and its base. */
#pragma once

#include "engine/compare/coverage.h"

typedef struct Verdict {
    Text commit;
    Text base;        /* empty if there is none */
    Text base_reason; /* how the base was chosen; empty if it was named for this verdict */
    const Snapshot *before, *after; /* before is NULL if there is no base */
    Comparison comparison;
    /* Each list is in order of importance, and a folded finding follows the one that it is under.
     * `open` holds those of earlier commits that still stand. */
    FindingList findings, open, accepted;
    uint32_t counts[SEVERITY_COUNT], open_counts[SEVERITY_COUNT]; /* without folded findings */
    Coverage coverage;
    CleanupOptions cleanup; /* how its listings are shown: as the settings say, at first */
    Text sentence;          /* the whole verdict, with its full stop */
} Verdict;

/* Reads a pair that has been judged. The verdict lives in arena and needs the store to stay open.
 */
bool verdict_load(Arena *arena, Store *store, Text name, Text base_name, Verdict *verdict,
                  Error *error);

/* Whether the gate fails: there is a new error, or with fail_open an open one. */
bool verdict_fails(const Verdict *verdict, bool fail_open);
