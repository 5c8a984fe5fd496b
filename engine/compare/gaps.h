/* gaps.h: the cases and modules that a commit has no good state of, and where their last one is.
 *
 * A case's state is *good* in a commit if it ran to its end there, and a module's if it could be
 * read. Each judged commit keeps a list of its gaps, made from its own losses and the gaps of its
 * base. So the last good state of anything is in the base or one look-up away:
 *
 *     monday     a.ll returns 2     no gap
 *     tuesday    a.ll is cut short  module a and its case: last good on monday
 *     wednesday  a.ll is missing    the same
 *     thursday   a.ll returns 3     compared with monday; no gap */
#pragma once

#include "engine/store/pairs.h"

typedef struct {
    Text module, stage; /* as `commit` names them */
    Text home;          /* the latest name of that module */
    Text case_name;     /* empty for a module */
    Digest input;       /* of the case */
    Text commit;        /* that holds its last good state */
    bool untried;       /* no commit since has had the code to run the case on */
    bool is_orphan;     /* the case can be run without its module */
    /* An open finding is about it. Until that is fixed or accepted, the case is run on each
     * commit's code although the commit lacks it, and `prune` keeps its last good state. */
    bool open;
    /* Findings that were open on its last good state, and have been fixed since. That state still
     * has their fault, so they are kept: to know the fix for one, and to tell if the fault returns.
     */
    FindingList mended;
} Gap;

typedef VECTOR(Gap) GapList;

/* Those of a commit against its own base; none if it has not been judged. */
bool gaps_load(Arena *arena, Store *store, const StoredCommit *commit, GapList *gaps, Error *error);
bool gaps_store(Store *store, CommitPair pair, const GapList *gaps, Error *error);
/* Sets `open` from findings whose acceptances are marked. */
void gaps_mark_open(GapList *gaps, const FindingList *findings);
/* Sets `mended` to those of `earlier` that no finding of the commit has taken over. */
void gaps_keep_mended(Arena *arena, GapList *gaps, const FindingList *earlier,
                      const FindingList *findings);
