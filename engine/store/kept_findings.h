/* kept_findings.h: the findings of a commit whose base was pruned. Private to this folder.
 *
 * They cannot be found again: against an older base, what the pruned commits brought would be new
 * or unseen. So they are kept, and stand for what any later judging of the commit finds. Once the
 * commit is built again they are *outdated*, and only the open ones among them count. */
#pragma once

#include "engine/model/finding.h"
#include "engine/store/database.h"

typedef struct {
    bool present, outdated;
    FindingList findings;
} KeptFindings;

bool kept_findings_put(Store *store, CommitId commit, const KeptFindings *kept, Error *error);
bool kept_findings_load(Store *store, Arena *arena, CommitId commit, KeptFindings *kept,
                        Error *error);
bool kept_findings_outdate(Store *store, CommitId commit, Error *error);
/* What to store for the commit and its own base, given what judging has found. */
FindingList kept_findings_apply(Arena *arena, const KeptFindings *kept, const FindingList *judged);
