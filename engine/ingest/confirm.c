/* confirm.c: a job is a batch of suspects that share their reference, module and stage, and so
 * their programs. */
#include "engine/ingest/confirm.h"

#include "engine/compare/run_pairs.h"
#include "engine/ingest/prepared_run.h"
#include "engine/run/archive.h"
#include "engine/run/difference/contrast.h"
#include "engine/run/difference/first_difference.h"

/* Few enough to keep all workers busy on one module, and enough to pay for assembling it. */
enum { SUSPECTS_PER_JOB = 64 };
/* Each job reads all the cases of its module, so with very many suspects the jobs grow instead. */
enum { MOST_FULL_JOBS = 32 };

/* A run borrows from its program, so it leaves its worker packed. Each is empty if there is none.
 */
typedef struct {
    Text summary, profile;
} PackedRun;

/* What a worker found, in the arena of its job. */
typedef struct {
    PackedRun replayed, revived;
    Text refusal;
    bool has_contrast;
    RunContrast contrast;
    RunDifference difference;
    PreparedBlob traces[SIDE_COUNT];
} Replay;

typedef struct {
    Suspect *suspects;
    uint32_t count;
    const Archive *reference;
    Arena arena;
    Replay *replays;
    uint32_t next; /* the first suspect that has no replay yet */
} ConfirmJob;

typedef struct {
    Arena *arena; /* of the evidence */
    const Evidence *evidence;
    Store *store;
    CommitPair pair;
    const Progress *progress;
    Archive commit;
    Archive *references; /* the base's, and then those of the older references */
    VECTOR(ConfirmJob) jobs;
    uint32_t interpreted_tests;
} Confirmation;

static void confirmation_release(Confirmation *confirmation) {
    for (uint32_t i = 0; i < confirmation->jobs.count; i++)
        arena_release(&confirmation->jobs.items[i].arena);
    archive_release(&confirmation->commit);
    for (uint32_t i = 0; i <= confirmation->evidence->older.count; i++)
        archive_release(&confirmation->references[i]);
}

/* ---- On the workers */

typedef struct {
    const Confirmation *confirmation;
    ConfirmJob *job;
    ArchivedProgram before, after;
    ArchivedProgram foreign; /* the commit's code, for the reference's cases */
    Error *error;
} Replayer;

static void replayer_release(Replayer *replayer) {
    archived_program_release(&replayer->foreign);
    archived_program_release(&replayer->before);
    archived_program_release(&replayer->after);
}

static RunDifference copy_difference(Arena *arena, RunDifference difference) {
    RunPlace *place = &difference.place;
    Text *const texts[] = {&difference.description, &place->source_file, &place->function.module,
                           &place->function.stage, &place->function.symbol};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        *texts[i] = arena_copy_text(arena, *texts[i]);
    return difference;
}

static bool prepare_trace(Replayer *replayer, const Trace *trace, PreparedBlob *blob) {
    SCOPED(buffer_release) Buffer packed = {0};
    trace_pack(trace, &packed);
    return store_prepare_blob(replayer->confirmation->store, &replayer->job->arena,
                              buffer_text(&packed), blob, replayer->error);
}

static bool find_difference(Replayer *replayer, Arena *scratch, const Suspect *suspect,
                            ComparedRun runs[SIDE_COUNT], Replay *replay) {
    RunDifference difference = {0};
    first_difference_find(scratch, &runs[SIDE_BEFORE], &runs[SIDE_AFTER], &difference);
    replay->difference = copy_difference(&replayer->job->arena, difference);
    if (!difference.found || !suspect_keeps_traces(replayer->confirmation->evidence, suspect))
        return true;
    for (Side side = 0; side < SIDE_COUNT; side++)
        if (!prepare_trace(replayer, &runs[side].trace, &replay->traces[side]))
            return false;
    return true;
}

static bool is_same_run(const RunSummary *left, const RunSummary *right) {
    return digest_equal(left->result, right->result) &&
           memcmp(&left->costs, &right->costs, sizeof left->costs) == 0;
}

/* Its profile is left out if `stored`, which may be NULL, is the same run. */
static PackedRun pack_run(Arena *arena, const RunSummary *summary, const RunProfile *profile,
                          const RunSummary *stored) {
    PackedRun run = {0};
    SCOPED(buffer_release) Buffer packed = {0};
    run_summary_pack(summary, &packed);
    run.summary = buffer_finish(&packed, arena);
    if (stored && is_same_run(summary, stored))
        return run;
    run_profile_pack(profile, &packed);
    run.profile = buffer_finish(&packed, arena);
    return run;
}

/* Runs the reference's case on the commit's code. False if it cannot be; replay then says why. */
static bool revive(Replayer *replayer, Arena *scratch, const Suspect *suspect,
                   BoundCase bound[SIDE_COUNT], RunSummary *summary, Replay *replay) {
    Error reason;
    const ForeignCase foreign = {
        .cases = &replayer->before.cases,
        .subject = cases_find_loaded(&replayer->before.cases, suspect->before->case_name, &reason),
        .module = suspect->host,
        .stage = suspect->before->stage,
        .function = suspect->function,
        .old_tests = suspect->keeps_old_tests ? replayer->job->reference : NULL};
    if (!archive_bind_foreign(scratch, &replayer->confirmation->commit, &replayer->foreign,
                              &foreign, &bound[SIDE_AFTER], &reason)) {
        replay->refusal = arena_copy_text(&replayer->job->arena, text_of(reason.message));
        return false;
    }
    if (suspect->successor && !digest_equal(bound[SIDE_AFTER].input, suspect->successor->input))
        return false;
    RunProfile profile;
    case_run(scratch, &bound[SIDE_AFTER], &(CaseWatch){.profile = &profile}, summary);
    if (suspect->keeps_old_tests && !run_succeeded(summary)) {
        replay->refusal = arena_format(&replayer->job->arena, "its earlier version %s",
                                       run_describe_end(scratch, summary).bytes);
        return false;
    }
    summary->module = suspect->module;
    summary->input = suspect->before->input;
    replay->revived = pack_run(&replayer->job->arena, summary, &profile, NULL);
    return true;
}

static bool contrast(Replayer *replayer, const BoundCase bound[SIDE_COUNT],
                     const RunSummary *before, const RunSummary *after, Replay *replay) {
    /* Each further layout would take a run to the limit again, and its result is plain enough. */
    if (outcome_is_cut_short(before->outcome) || outcome_is_cut_short(after->outcome))
        return true;
    const Settings *settings =
        settings_of_module(&replayer->confirmation->commit.set.settings, after->module);
    const ContrastRequest request = {.cases = {&bound[SIDE_BEFORE], &bound[SIDE_AFTER]},
                                     .masks = settings->masks,
                                     .costs_differ = costs_differ(settings, before, after),
                                     .estimates = {before->costs.estimate, after->costs.estimate}};
    replay->has_contrast = true;
    return runs_contrast(&replayer->job->arena, &request, &replay->contrast, replayer->error);
}

static bool explain_change(Replayer *replayer, Arena *scratch, const Suspect *suspect,
                           const BoundCase bound[SIDE_COUNT], const RunSummary *before,
                           const RunSummary *after, Replay *replay) {
    if (!contrast(replayer, bound, before, after, replay))
        return false;
    const bool has_changed = replay->has_contrast ? result_has_changed(replay->contrast.change)
                                                  : !digest_equal(before->result, after->result);
    if (!has_changed)
        return true;
    ComparedRun runs[SIDE_COUNT] = {
        {.bound = &bound[SIDE_BEFORE], .step_count = before->costs.steps},
        {.bound = &bound[SIDE_AFTER], .step_count = after->costs.steps}};
    for (Side side = 0; side < SIDE_COUNT; side++) {
        runs[side].spot = replay->contrast.spots[side];
        runs[side].deed = replay->contrast.deeds[side];
    }
    return find_difference(replayer, scratch, suspect, runs, replay);
}

/* Runs a failed test's command on one side. False, with the reason in replay, unless it passes or
 * fails there as it did natively. */
static bool interpret_test(Replayer *replayer, Arena *scratch, const RunSummary *test, Side side,
                           BoundCase *bound, RunSummary *run, Replay *replay) {
    Arena *arena = &replayer->job->arena;
    const bool is_base = side == SIDE_BEFORE;
    const Archive *archive = is_base ? replayer->job->reference : &replayer->confirmation->commit;
    Error reason;
    if (!archive_bind(scratch, archive, is_base ? &replayer->before : &replayer->after, test, bound,
                      &reason)) {
        replay->refusal = error_text(arena, &reason);
        return false;
    }
    case_run(scratch, bound, &(CaseWatch){0}, run);
    replay->refusal = test_refusal(arena, is_base ? OUTCOME_PASSED : OUTCOME_FAILED, run);
    return replay->refusal.length == 0;
}

/* The native runs have decided the verdict. This only looks for where they first differ. */
static bool replay_test(Replayer *replayer, const Suspect *suspect, Replay *replay) {
    SCOPED(arena_release) Arena scratch = {0};
    BoundCase bound[SIDE_COUNT];
    RunSummary runs[SIDE_COUNT];
    for (Side side = 0; side < SIDE_COUNT; side++)
        if (!interpret_test(replayer, &scratch, suspect->after, side, &bound[side], &runs[side],
                            replay))
            return true;
    if (!explain_change(replayer, &scratch, suspect, bound, &runs[SIDE_BEFORE], &runs[SIDE_AFTER],
                        replay))
        return false;
    replay->has_contrast = false;
    return true;
}

static bool replay_suspect(Replayer *replayer, const Suspect *suspect, Replay *replay) {
    if (run_is_test(suspect->before))
        return replay_test(replayer, suspect, replay);
    SCOPED(arena_release) Arena scratch = {0};
    BoundCase bound[SIDE_COUNT];
    Error reason;
    if (!archive_bind(&scratch, replayer->job->reference, &replayer->before, suspect->before,
                      &bound[SIDE_BEFORE], &reason)) {
        replay->refusal = arena_copy_text(&replayer->job->arena, text_of(reason.message));
        return true;
    }
    RunSummary before, after;
    RunProfile profile;
    case_run(&scratch, &bound[SIDE_BEFORE], &(CaseWatch){.profile = &profile}, &before);
    replay->replayed = pack_run(&replayer->job->arena, &before, &profile, suspect->before);
    if (suspect->after) {
        after = *suspect->after;
        if (!archive_bind(&scratch, &replayer->confirmation->commit, &replayer->after,
                          suspect->after, &bound[SIDE_AFTER], &reason))
            return true;
    } else if (!revive(replayer, &scratch, suspect, bound, &after, replay)) {
        return true;
    }
    if (!run_happened(&before) || !run_happened(&after))
        return true;
    return explain_change(replayer, &scratch, suspect, bound, &before, &after, replay);
}

typedef struct {
    const Confirmation *confirmation;
    ConfirmJob *job;
} Attempt;

static bool replay_remaining(void *context, Error *error) {
    const Attempt *attempt = context;
    ConfirmJob *job = attempt->job;
    SCOPED(replayer_release)
    Replayer replayer = {.confirmation = attempt->confirmation, .job = job, .error = error};
    for (; job->next < job->count; job->next++) {
        const Suspect *suspect = &job->suspects[job->next];
        WORKING_ON_CASE(suspect->before->module, suspect->before->case_name);
        job->replays[job->next] = (Replay){0};
        if (!replay_suspect(&replayer, suspect, &job->replays[job->next]))
            return false;
    }
    return true;
}

/* A job that runs out of the host's memory stops short, and is finished alone. */
static bool produce(void *context, size_t number, Error *error) {
    const Confirmation *confirmation = context;
    ConfirmJob *job = &confirmation->jobs.items[number];
    job->replays = ARENA_ARRAY(&job->arena, Replay, job->count);
    return recovery_run(replay_remaining, &(Attempt){confirmation, job}, error) != WORK_FAILED;
}

/* A suspect that does not fit even now is not replayed, so its stored runs count. */
static bool finish_alone(const Confirmation *confirmation, ConfirmJob *job, Error *error) {
    for (;;) {
        const WorkOutcome outcome =
            recovery_run(replay_remaining, &(Attempt){confirmation, job}, error);
        if (outcome != WORK_OUT_OF_MEMORY)
            return outcome == WORK_DONE;
        job->replays[job->next++] = (Replay){.refusal = TEXT(RUN_TOO_LARGE)};
    }
}

/* ---- Keeping what they found */

static bool keep_run(Arena *arena, const PackedRun *packed, FreshRun *run, Error *error) {
    if (!packed->summary.length)
        return true;
    RunSummary *summary = ARENA_NEW(arena, RunSummary);
    *run = (FreshRun){.summary = summary, .profile = arena_copy_text(arena, packed->profile)};
    return run_summary_unpack(arena, arena_copy_text(arena, packed->summary), summary, error);
}

static bool keep_traces(const Confirmation *confirmation, const Replay *replay,
                        const RunSummary *run, Error *error) {
    static const char *const kinds[SIDE_COUNT] = {TRACE_DIFFERENCE_BEFORE, TRACE_DIFFERENCE_AFTER};
    for (Side side = 0; side < SIDE_COUNT; side++) {
        if (!replay->traces[side].present)
            continue;
        const PairBlobName name = {.kind = kinds[side],
                                   .module = run->module,
                                   .stage = run->stage,
                                   .case_name = run->case_name};
        if (!store_put_pair_blob(confirmation->store, confirmation->pair, &name,
                                 &replay->traces[side], error))
            return false;
    }
    return true;
}

static bool keep_replay(const Confirmation *confirmation, const Replay *replay, Suspect *suspect,
                        Error *error) {
    Arena *arena = confirmation->arena;
    suspect->refusal = arena_copy_text(arena, replay->refusal);
    suspect->lacks_shards = confirmation->commit.lacks_shards;
    suspect->difference = copy_difference(arena, replay->difference);
    if (replay->has_contrast) {
        RunContrast *kept = ARENA_NEW(arena, RunContrast);
        *kept = replay->contrast;
        for (Side side = 0; side < SIDE_COUNT; side++)
            kept->deeds[side] = arena_copy_text(arena, kept->deeds[side]);
        suspect->contrast = kept;
    }
    if (!keep_run(arena, &replay->replayed, &suspect->replayed, error))
        return false;
    if (!keep_run(arena, &replay->revived, &suspect->revived, error))
        return false;
    return keep_traces(confirmation, replay, suspect->after, error);
}

static bool consume(void *context, size_t number, Error *error) {
    const Confirmation *confirmation = context;
    ConfirmJob *job = &confirmation->jobs.items[number];
    if (job->next < job->count)
        return true;
    for (uint32_t i = 0; i < job->count; i++)
        if (!keep_replay(confirmation, &job->replays[i], &job->suspects[i], error))
            return false;
    arena_release(&job->arena);
    progress_update(confirmation->progress, "confirming", number + 1, confirmation->jobs.count,
                    job->suspects->before->module);
    return true;
}

static bool finish_put_off(Confirmation *confirmation, Error *error) {
    for (uint32_t i = 0; i < confirmation->jobs.count; i++) {
        ConfirmJob *job = &confirmation->jobs.items[i];
        if (job->next == job->count)
            continue;
        if (!finish_alone(confirmation, job, error))
            return false;
        if (!consume(confirmation, i, error))
            return false;
    }
    return true;
}

/* ---- Planning */

static bool takes(const Confirmation *confirmation, const ConfirmJob *job, const Suspect *suspect) {
    const uint32_t share = confirmation->evidence->suspects.count / MOST_FULL_JOBS;
    const Suspect *first = job->suspects;
    if (first + job->count != suspect)
        return false;
    if (job->count == GREATER(share, (uint32_t)SUSPECTS_PER_JOB) ||
        first->reference != suspect->reference)
        return false;
    if (run_is_test(first->before) != run_is_test(suspect->before))
        return false;
    return text_equal(first->before->module, suspect->before->module) &&
           text_equal(first->before->stage, suspect->before->stage);
}

/* Opens it when it is first asked for. NULL on failure. */
static Archive *archive_of(Confirmation *confirmation, const Reference *reference, Error *error) {
    const Evidence *evidence = confirmation->evidence;
    Archive *archive = &confirmation->references[0];
    for (uint32_t i = 0; i < evidence->older.count; i++)
        if (evidence->older.items[i] == reference)
            archive = &confirmation->references[i + 1];
    if (!archive->set.store &&
        !archive_open(archive, confirmation->store, reference->commit, error))
        return NULL;
    return archive;
}

/* A test was repeated when it ran, so it needs no confirming. */
static bool is_worth_interpreting(const Confirmation *confirmation, const Suspect *suspect) {
    if (confirmation->interpreted_tests == MOST_INTERPRETED_TESTS || !suspect->after ||
        !suspect->after->entry.symbol.length || suspect->after->refusal.length)
        return false;
    return suspect->before->outcome == OUTCOME_PASSED && suspect->after->outcome == OUTCOME_FAILED;
}

static bool plan_suspect(Confirmation *confirmation, Suspect *suspect, Error *error) {
    const RunSummary *before = suspect->before;
    const bool is_test = run_is_test(before);
    if (is_test && !is_worth_interpreting(confirmation, suspect))
        return true;
    Archive *reference = archive_of(confirmation, suspect->reference, error);
    const Text old_home = is_test ? run_home(suspect->after) : before->module;
    if (!reference || !archive_prepare(reference, old_home, before->stage, error))
        return false;
    const Text module = suspect->after ? run_home(suspect->after) : suspect->host;
    const Text stage = suspect->after ? suspect->after->stage : before->stage;
    if (!archive_prepare(&confirmation->commit, module, stage, error))
        return false;
    confirmation->interpreted_tests += is_test;
    const uint32_t count = confirmation->jobs.count;
    if (!count || !takes(confirmation, &confirmation->jobs.items[count - 1], suspect))
        VECTOR_PUSH(confirmation->arena, &confirmation->jobs,
                    (ConfirmJob){.suspects = suspect, .reference = reference});
    confirmation->jobs.items[confirmation->jobs.count - 1].count++;
    return true;
}

bool confirm_suspects(Arena *arena, Store *store, CommitPair pair, Evidence *evidence,
                      const WorkOptions *options, Error *error) {
    if (!evidence->suspects.count)
        return true;
    Archive *references = ARENA_ARRAY(arena, Archive, evidence->older.count + 1);
    SCOPED(confirmation_release)
    Confirmation confirmation = {.arena = arena,
                                 .evidence = evidence,
                                 .store = store,
                                 .pair = pair,
                                 .progress = options->progress,
                                 .references = references};
    if (!archive_open(&confirmation.commit, store, pair.commit, error))
        return false;
    for (uint32_t i = 0; i < evidence->suspects.count; i++)
        if (!plan_suspect(&confirmation, &evidence->suspects.items[i], error))
            return false;
    const Jobs jobs = {.context = &confirmation,
                       .count = confirmation.jobs.count,
                       .threads = options->threads,
                       .window = 16,
                       .produce = produce,
                       .consume = consume};
    if (!workers_run(&jobs, error))
        return false;
    return finish_put_off(&confirmation, error);
}
