/* confirm.h: the second phase of judging. The base may have been run by another irlens or on
 * another machine, so a difference counts only once the base's case has run again here. */
#pragma once

#include "engine/compare/evidence.h"
#include "engine/ingest/ingest.h"
#include "engine/store/pairs.h"

/* Fills in each of the evidence's suspects, in arena. Within a transaction, since the traces around
 * a first difference are stored with the pair. */
bool confirm_suspects(Arena *arena, Store *store, CommitPair pair, Evidence *evidence,
                      const WorkOptions *options, Error *error);
