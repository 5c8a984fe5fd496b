/* evidence.h: all that the rules are given about a commit and its base. Judging fills it in two
 * phases: select_suspects picks the cases that differ, and confirm_suspects (engine/ingest) runs
 * them again. It lives in one arena, and needs the store to stay open. */
#pragma once

#include "engine/compare/comparison.h"
#include "engine/store/store.h"

/* A case whose result or cost differs between the stored runs. */
typedef struct {
    const RunPair *pair;
    /* The base's case as it runs here and now. NULL if it cannot be run again, as a plugin's
     * cannot; the stored run then counts. */
    const RunSummary *replayed;
    Text replayed_profile;    /* packed; empty if the replay was the stored run over again */
    RunDifference difference; /* if the replay's result is not that of the commit's run */
} Suspect;

typedef struct {
    Comparison comparison;
    VECTOR(Suspect) suspects; /* in the order of the commit's runs */
    /* The base's own findings, each with `since`, and with `accepted` where it is. */
    FindingList earlier;
    const Comparison *pinned; /* against the pinned base; NULL if that is not stored or not set */
} Evidence;

/* Leaves the suspects empty. base->id is NO_COMMIT for none. The base should have been judged
 * against its own base before. */
bool evidence_load(Arena *arena, Store *store, const StoredCommit *commit, const StoredCommit *base,
                   Evidence *evidence, Error *error);
bool select_suspects(Arena *arena, Evidence *evidence, Error *error);

/* Compares two stored commits. base is empty for none. */
bool comparison_load(Arena *arena, Store *store, Text commit, Text base, Comparison *comparison,
                     Error *error);
