/* confirm.c: a job is a batch of suspects that share their module and stage, and so their programs.
 */
#include "engine/ingest/confirm.h"

#include "engine/run/archive.h"
#include "engine/run/difference/first_difference.h"

/* Few enough to keep all workers busy on one module, and enough to pay for assembling it. */
enum { SUSPECTS_PER_JOB = 64 };

/* What a worker found. All of it is packed, since a run borrows from its program. */
typedef struct {
    Text summary; /* of the base's run here and now; empty if it could not be run */
    Text profile; /* of that run; empty if it is the stored one over again */
    RunDifference difference;
    PreparedBlob traces[SIDE_COUNT];
} Replay;

typedef struct {
    Suspect *suspects;
    uint32_t count;
    Arena arena;
    Replay *replays;
} ConfirmJob;

typedef struct {
    Arena *arena; /* of the evidence */
    Store *store;
    CommitPair pair;
    const Progress *progress;
    Archive archives[SIDE_COUNT];
    VECTOR(ConfirmJob) jobs;
} Confirmation;

static void confirmation_release(Confirmation *confirmation) {
    for (uint32_t i = 0; i < confirmation->jobs.count; i++)
        arena_release(&confirmation->jobs.items[i].arena);
    archive_release(&confirmation->archives[SIDE_BEFORE]);
    archive_release(&confirmation->archives[SIDE_AFTER]);
}

/* ---- On the workers */

typedef struct {
    const Confirmation *confirmation;
    Arena *arena; /* of the job */
    ArchivedProgram programs[SIDE_COUNT];
    Error *error;
} Replayer;

static void replayer_release(Replayer *replayer) {
    archived_program_release(&replayer->programs[SIDE_BEFORE]);
    archived_program_release(&replayer->programs[SIDE_AFTER]);
}

/* False for a run that cannot be repeated, such as a plugin's; the stored run then counts. */
static bool bind_run(Replayer *replayer, Arena *scratch, Side side, const RunSummary *run,
                     BoundCase *bound) {
    Error reason;
    return archive_bind(scratch, &replayer->confirmation->archives[side], &replayer->programs[side],
                        run, bound, &reason);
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
    return store_prepare_blob(replayer->confirmation->store, replayer->arena, buffer_text(&packed),
                              blob, replayer->error);
}

static bool find_difference(Replayer *replayer, Arena *scratch, ComparedRun *before,
                            const RunSummary *run, Replay *replay) {
    BoundCase bound;
    if (!bind_run(replayer, scratch, SIDE_AFTER, run, &bound))
        return true;
    ComparedRun after = {.bound = &bound, .step_count = run->costs.steps};
    RunDifference difference = {0};
    first_difference_find(scratch, before, &after, &difference);
    replay->difference = copy_difference(replayer->arena, difference);
    if (!difference.found)
        return true;
    if (!prepare_trace(replayer, &before->trace, &replay->traces[SIDE_BEFORE]))
        return false;
    return prepare_trace(replayer, &after.trace, &replay->traces[SIDE_AFTER]);
}

static bool is_same_run(const RunSummary *left, const RunSummary *right) {
    return digest_equal(left->result, right->result) &&
           memcmp(&left->costs, &right->costs, sizeof left->costs) == 0;
}

static bool replay_suspect(Replayer *replayer, const RunPair *pair, Replay *replay) {
    SCOPED(arena_release) Arena scratch = {0};
    BoundCase bound;
    if (!bind_run(replayer, &scratch, SIDE_BEFORE, pair->before, &bound))
        return true;
    RunSummary summary;
    RunProfile profile;
    case_run(&scratch, &bound, &(CaseWatch){.profile = &profile}, &summary);
    SCOPED(buffer_release) Buffer packed = {0};
    run_summary_pack(&summary, &packed);
    replay->summary = buffer_finish(&packed, replayer->arena);
    if (!is_same_run(&summary, pair->before)) {
        run_profile_pack(&profile, &packed);
        replay->profile = buffer_finish(&packed, replayer->arena);
    }
    if (digest_equal(summary.result, pair->after->result))
        return true;
    ComparedRun before = {.bound = &bound, .step_count = summary.costs.steps};
    return find_difference(replayer, &scratch, &before, pair->after, replay);
}

static bool produce(void *context, size_t number, Error *error) {
    const Confirmation *confirmation = context;
    ConfirmJob *job = &confirmation->jobs.items[number];
    SCOPED(replayer_release)
    Replayer replayer = {.confirmation = confirmation, .arena = &job->arena, .error = error};
    job->replays = ARENA_ARRAY(&job->arena, Replay, job->count);
    for (uint32_t i = 0; i < job->count; i++) {
        const RunPair *pair = job->suspects[i].pair;
        WORKING_ON_CASE(pair->after->module, pair->after->case_name);
        if (!replay_suspect(&replayer, pair, &job->replays[i]))
            return false;
    }
    return true;
}

/* ---- Keeping what they found */

static bool keep_replay(const Confirmation *confirmation, const Replay *replay, Suspect *suspect,
                        Error *error) {
    static const char *const kinds[SIDE_COUNT] = {TRACE_DIFFERENCE_BEFORE, TRACE_DIFFERENCE_AFTER};
    Arena *arena = confirmation->arena;
    const RunSummary *run = suspect->pair->after;
    if (!replay->summary.length)
        return true;
    for (Side side = 0; side < SIDE_COUNT; side++) {
        const PairBlobName name = {.kind = kinds[side],
                                   .module = run->module,
                                   .stage = run->stage,
                                   .case_name = run->case_name};
        if (replay->traces[side].present &&
            !store_put_pair_blob(confirmation->store, confirmation->pair, &name,
                                 &replay->traces[side], error))
            return false;
    }
    RunSummary *replayed = ARENA_NEW(arena, RunSummary);
    suspect->replayed = replayed;
    suspect->replayed_profile = arena_copy_text(arena, replay->profile);
    suspect->difference = copy_difference(arena, replay->difference);
    return run_summary_unpack(arena, arena_copy_text(arena, replay->summary), replayed, error);
}

static bool consume(void *context, size_t number, Error *error) {
    const Confirmation *confirmation = context;
    ConfirmJob *job = &confirmation->jobs.items[number];
    for (uint32_t i = 0; i < job->count; i++)
        if (!keep_replay(confirmation, &job->replays[i], &job->suspects[i], error))
            return false;
    arena_release(&job->arena);
    progress_update(confirmation->progress, "confirming", number + 1, confirmation->jobs.count,
                    job->suspects->pair->after->module);
    return true;
}

/* ---- Planning */

static bool takes(const ConfirmJob *job, const RunSummary *run) {
    const RunSummary *first = job->suspects->pair->after;
    return job->count < SUSPECTS_PER_JOB && text_equal(first->module, run->module) &&
           text_equal(first->stage, run->stage);
}

static bool plan(Confirmation *confirmation, Evidence *evidence, Error *error) {
    Archive *archives = confirmation->archives;
    if (!archive_open(&archives[SIDE_BEFORE], confirmation->store, confirmation->pair.base, error))
        return false;
    if (!archive_open(&archives[SIDE_AFTER], confirmation->store, confirmation->pair.commit, error))
        return false;
    for (uint32_t i = 0; i < evidence->suspects.count; i++) {
        Suspect *suspect = &evidence->suspects.items[i];
        if (!archive_prepare(&archives[SIDE_BEFORE], suspect->pair->before, error))
            return false;
        if (!archive_prepare(&archives[SIDE_AFTER], suspect->pair->after, error))
            return false;
        const uint32_t count = confirmation->jobs.count;
        if (!count || !takes(&confirmation->jobs.items[count - 1], suspect->pair->after))
            VECTOR_PUSH(confirmation->arena, &confirmation->jobs,
                        (ConfirmJob){.suspects = suspect});
        confirmation->jobs.items[confirmation->jobs.count - 1].count++;
    }
    return true;
}

bool confirm_suspects(Arena *arena, Store *store, CommitPair pair, Evidence *evidence,
                      const WorkOptions *options, Error *error) {
    if (!evidence->suspects.count)
        return true;
    SCOPED(confirmation_release)
    Confirmation confirmation = {
        .arena = arena, .store = store, .pair = pair, .progress = options->progress};
    if (!plan(&confirmation, evidence, error))
        return false;
    const Jobs jobs = {.context = &confirmation,
                       .count = confirmation.jobs.count,
                       .threads = options->threads,
                       .window = 16,
                       .produce = produce,
                       .consume = consume};
    return workers_run(&jobs, error);
}
