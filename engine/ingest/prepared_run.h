/* prepared_run.h: from a bound case to what the store keeps of its run. */
#pragma once

#include "engine/run/loaded_cases.h"
#include "engine/store/write.h"

/* Runs the case, on any thread. run lives in arena, and summary in scratch. */
bool run_prepare(Store *store, Arena *arena, Arena *scratch, const BoundCase *bound, Digest key,
                 RunSummary *summary, PreparedRun *run, Error *error);

#define RUN_TOO_LARGE "this machine ran out of memory for it"

/* In place of a run that the host's memory is too small for: an unsupported one. That says nothing
 * about the code, so it gets a key that no later commit will ask for. */
bool run_prepare_too_large(Store *store, Arena *arena, const BoundCase *bound, Digest key,
                           PreparedRun *run, Error *error);

/* One bug can fail thousands of tests. */
enum { MOST_INTERPRETED_TESTS = 8 };

/* Why a test's run in the VM does not stand for a native one with that outcome; else empty. */
Text test_refusal(Arena *arena, Outcome native, const RunSummary *interpreted);
