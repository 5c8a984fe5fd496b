/* stored_pair.h: --commit and --base, for the commands that read a verdict from the store. */
#pragma once

#include "cmd/command.h"
#include "engine/compare/verdict.h"
#include "engine/ingest/ingest.h"

#define OPTIONS_STORED_PAIR                                                                        \
    {"commit", 0, "ID", "the commit (default: the one that is checked out, else the newest)"}, {   \
        "base", 0, "ID", "what to compare it with (default: the base that it was ingested with)"   \
    }

/* Prepares the pair if need be, and loads its verdict into arena. commit and base are as a user
 * gives them; NULL means the commit at hand, and that commit's own base. */
bool stored_pair_load(Arena *arena, Store *store, const char *commit, const char *base,
                      const WorkOptions *options, Verdict *verdict, Error *error);
/* Prepares the pair of each commit and its own base, after a command has changed the bases. */
bool stored_pairs_prepare(Store *store, const CommitList *commits, const WorkOptions *options,
                          Error *error);
