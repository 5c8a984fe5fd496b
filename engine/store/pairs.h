/* pairs.h: what belongs to a commit together with a base. */
#pragma once

#include "engine/model/finding.h"
#include "engine/store/write.h"

typedef struct {
    CommitId commit;
    CommitId base; /* NO_COMMIT for the findings of a commit that is compared with nothing */
} CommitPair;

/* A commit with its own base. */
bool store_own_pair(Store *store, const StoredCommit *commit, CommitPair *pair, Error *error);

/* Whether store_put_findings has been called, with any key, since either commit was last ingested.
 */
bool store_pair_was_judged(Store *store, CommitPair pair, bool *judged, Error *error);
/* Whether store_put_findings was given this key since either commit was last ingested. */
bool store_pair_is_prepared(Store *store, CommitPair pair, Digest key, bool *prepared,
                            Error *error);
/* The pair is then no longer prepared, and keeps its findings until it is. */
bool store_outdate_pair(Store *store, CommitPair pair, Error *error);
/* Removes the pair's findings and blobs, before it is prepared again. */
bool store_clear_pair(Store *store, CommitPair pair, Error *error);
bool store_clear_pairs_of(Store *store, CommitId commit, Error *error); /* with every base */
/* Replaces the pair's findings and marks it as prepared. key is the caller's, of whatever else
 * they depend on, such as irlens's version and the settings. A finding with `since` is an open
 * one, which the view `findings` leaves out. If the commit's base was pruned and this is the base
 * that it got instead, the findings that it had then are put in their place. */
bool store_put_findings(Store *store, CommitPair pair, Digest key, const FindingList *findings,
                        Error *error);
/* In the order in which they were put; none if they never were. */
bool store_load_findings(Store *store, Arena *arena, CommitPair pair, FindingList *findings,
                         Error *error);

/* Names a blob of a pair, such as the base's replayed run, a window of a trace or a first
 * difference. */
typedef struct {
    const char *kind;
    Text module, stage, case_name; /* each may be empty */
} PairBlobName;

bool store_put_pair_blob(Store *store, CommitPair pair, const PairBlobName *name,
                         const PreparedBlob *blob, Error *error);
/* The same for content that no worker has prepared. */
bool store_put_pair_content(Store *store, CommitPair pair, const PairBlobName *name, Text content,
                            Error *error);
/* Empty if there is none. */
bool store_load_pair_blob(Store *store, Arena *arena, CommitPair pair, const PairBlobName *name,
                          Text *content, Error *error);
/* Those against the commit's own base, which may have been pruned. */
bool store_load_own_findings(Store *store, Arena *arena, const StoredCommit *commit,
                             FindingList *findings, Error *error);
