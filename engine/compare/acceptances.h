/* acceptances.h: which findings have been accepted. An id holds the finding's figures and no
 * commit, so a finding is accepted in whichever commit it turns up: a branch's, and then the
 * merge's. */
#pragma once

#include "engine/model/finding.h"
#include "engine/store/store.h"

/* Sets `accepted` in each finding that is, and in those folded under it. */
bool acceptances_mark(Arena *arena, Store *store, FindingList *findings, Error *error);
