/* runs_phase.h: the phase that runs a commit's cases, and running stored cases again. */
#pragma once

#include "engine/compare/replay.h"
#include "engine/ingest/ingest.h"
#include "engine/run/cases/run_case.h"
#include "engine/store/pairs.h"
#include "engine/store/write.h"

/* Runs each case at every LLVM stage of its module, and stores the runs and the files that cases
 * name. The commit's modules must be stored already. A run that depends on nothing that changed is
 * taken over from base, which may be NO_COMMIT. Mistakes in inputs files are appended to errors. */
bool runs_ingest(Arena *arena, Store *store, const FileSet *inputs, const CommitPart *part,
                 CommitId base, const WorkOptions *options, ProblemList *errors, Error *error);

/* Runs one case and makes it ready to be stored under run->key. run lives in arena, and summary in
 * scratch. On any thread. */
bool runs_prepare(Store *store, Arena *arena, Arena *scratch, const BoundCase *bound,
                  RunSummary *summary, PreparedRun *run, Error *error);

/* Replays from the archive, and stores the traces around a parting with the pair; so it is to be
 * used by one thread, within a transaction. False if memory runs out. */
bool runs_replayer_create(Store *store, CommitPair pair, Replayer *replayer, Error *error);
void runs_replayer_destroy(Replayer *replayer);

/* Makes a stored run ready to run again, from the archive alone. All of it lives in arena. */
bool runs_load_case(Arena *arena, Store *store, CommitId commit, const RunSummary *run,
                    BoundCase *bound, Error *error);
