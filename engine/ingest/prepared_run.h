/* prepared_run.h: from a bound case to what the store keeps of its run. */
#pragma once

#include "engine/run/loaded_cases.h"
#include "engine/store/write.h"

/* Runs the case, on any thread. run lives in arena, and summary in scratch. */
bool run_prepare(Store *store, Arena *arena, Arena *scratch, const BoundCase *bound, Digest key,
                 RunSummary *summary, PreparedRun *run, Error *error);
