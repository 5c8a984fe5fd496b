/* prepared_run.c: a run's summary, profile and trace as blobs. */
#include "engine/ingest/prepared_run.h"

#include "engine/compare/run_pairs.h"
#include "engine/run/cases/observe.h"

bool run_prepare(Store *store, Arena *arena, Arena *scratch, const BoundCase *bound, Digest key,
                 RunSummary *summary, PreparedRun *run, Error *error) {
    RunProfile profile;
    Trace trace;
    case_observe(scratch, bound, summary, &profile, &trace);
    SCOPED(buffer_release) Buffer packed_profile = {0};
    SCOPED(buffer_release) Buffer packed_trace = {0};
    if (bound->fit == CASE_FITS) {
        run_profile_pack(&profile, &packed_profile);
        trace_pack(&trace, &packed_trace);
    }
    return store_prepare_run(store, arena, summary, key, buffer_text(&packed_profile),
                             buffer_text(&packed_trace), run, error);
}

bool run_prepare_too_large(Store *store, Arena *arena, const BoundCase *bound, Digest key,
                           PreparedRun *run, Error *error) {
    RunSummary summary = case_summary_not_run(bound, TEXT(RUN_TOO_LARGE));
    const Digest other_key = digest_combine(key, digest_of(TEXT(RUN_TOO_LARGE)));
    return store_prepare_run(store, arena, &summary, other_key, TEXT(""), TEXT(""), run, error);
}

Text test_refusal(Arena *arena, Outcome native, const RunSummary *interpreted) {
    if (outcome_is_cut_short(interpreted->outcome))
        return arena_copy_text(arena, interpreted->message);
    if (run_succeeded(interpreted) == (native == OUTCOME_PASSED))
        return TEXT("");
    if (native == OUTCOME_PASSED)
        return TEXT("it fails there without a cause, as a test does that reads files");
    return TEXT("it passes there");
}
