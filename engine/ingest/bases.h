/* bases.h: which stored commit a user means (meant_commit.c), which one a commit is compared with
 * (bases.c), and how that changes as more commits arrive (arrivals.c). docs/files.md has the rules.
 */
#pragma once

#include "engine/ingest/ingest.h"
#include "engine/ingest/lineage.h"
#include "engine/project/ci.h"
#include "engine/project/git.h"

/* store_require_commit, which also takes git's names for a commit in the repository's folder. A
 * name of NULL means the commit at hand: the checkout's or the CI job's, else the newest. */
bool commit_require(Arena *arena, Store *store, const char *repository, const char *name,
                    StoredCommit *commit, Error *error);

typedef struct {
    const char *repository;    /* a folder in which git is asked */
    Text base_branch;          /* as the user gave it, or empty */
    const GitCommit *checkout; /* all zero unless the commit is being ingested from one */
    const CiJob *job;
} BaseSearch;

typedef struct {
    const StoredCommit *base; /* in the lineage; NULL if there is none */
    Text reason;
    bool is_nearest; /* it is known to be the nearest ancestor, and no guess by branch and time */
} BaseChoice;

/* The commit need not be stored. Its base never rests on it, so bases form no circle. */
bool base_choose(Arena *arena, const Lineage *lineage, const BaseSearch *search,
                 const StoredCommit *commit, BaseChoice *choice, Error *error);

typedef struct {
    const char *repository;
    const char *base_branch;    /* NULL for that of each commit's settings */
    const WorkOptions *options; /* or NULL */
    ProblemList *warnings;      /* gets the errors that only a new base shows; or NULL */
} Arrival;

/* Jobs finish in any order, so a commit may arrive after its descendants. Those for which it is the
 * better base get it, and they and the commits that rest on them are judged again. */
bool bases_follow_ingest(Arena *arena, Store *store, const Arrival *arrival, Text name,
                         Error *error);
/* The same after the last merge. The merged commits get better bases too, since each job chose
 * among the commits of its own store; their items in the list are brought up to date. */
bool bases_follow_merge(Arena *arena, Store *store, const Arrival *arrival, CommitList *merged,
                        Error *error);
