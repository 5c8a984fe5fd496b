/* acceptances.h: which findings have been accepted. An id holds the finding's figures and no
 * commit, so a finding is accepted in whichever commit it turns up: a branch's, and then the
 * merge's. */
#pragma once

#include "engine/compare/settings.h"
#include "engine/store/store.h"

/* Sets `accepted` in each finding that the store or the commit's settings accept, and in those
 * folded under it; clears it in the others. */
bool acceptances_mark(Arena *arena, Store *store, const Settings *settings, FindingList *findings,
                      Error *error);
/* The same by the settings alone. Findings are stored so, since queries cannot read settings. */
void acceptances_mark_by_settings(Arena *arena, const Settings *settings, FindingList *findings);

/* What a commit's verdict counts: its new findings that are neither folded nor accepted. */
typedef struct {
    uint32_t counts[SEVERITY_COUNT];
    const Finding *worst; /* the first error or warning; or NULL */
} FindingCounts;

bool findings_count(Arena *arena, Store *store, const StoredCommit *commit, FindingCounts *counts,
                    Error *error);
