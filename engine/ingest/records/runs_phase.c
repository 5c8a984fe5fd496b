/* runs_phase.c: stores the runs that records describe. A job is one stage of one module. */
#include "engine/ingest/phases.h"
#include "engine/ingest/records/supplied_runs.h"
#include "engine/store/write.h"

typedef struct {
    Store *store;
    const CommitFile *module;
    RecordFiles files;
    Arena arena;
    VECTOR(PreparedRun) runs;
    ProblemList problems;
} RecordsJob;

typedef struct {
    Ingest *ingest;
    VECTOR(RecordsJob) jobs;
} RecordsPhase;

static void phase_release(RecordsPhase *phase) {
    for (uint32_t i = 0; i < phase->jobs.count; i++)
        arena_release(&phase->jobs.items[i].arena);
}

static bool take_run(void *context, const RunSummary *summary, const RunProfile *profile,
                     const Trace *trace, Error *error) {
    RecordsJob *job = context;
    SCOPED(buffer_release) Buffer packed_profile = {0};
    SCOPED(buffer_release) Buffer packed_trace = {0};
    PreparedRun run;
    run_profile_pack(profile, &packed_profile);
    if (trace->events.count)
        trace_pack(trace, &packed_trace);
    /* No later commit reuses the run, so any key that the interpreter never makes will do. */
    if (!store_prepare_run(job->store, &job->arena, summary, summary->result,
                           buffer_text(&packed_profile), buffer_text(&packed_trace), &run, error))
        return false;
    VECTOR_PUSH(&job->arena, &job->runs, run);
    return true;
}

/* A file that cannot be opened, or a module that cannot be read, has been reported already. */
static bool produce(void *context, size_t number, Error *error) {
    const RecordsPhase *phase = context;
    const FileSet *set = phase->ingest->set;
    RecordsJob *job = &phase->jobs.items[number];
    WORKING_ON_FILE(job->module->path);
    SCOPED(arena_release) Arena arena = {0};
    Text content;
    Unit unit;
    if (!fileset_read(&arena, set, job->module, &content, error))
        return true;
    if (!unit_read(&arena, job->module->path.bytes, content, &unit, error))
        return true;
    RecordSubject subject = {.arena = &arena, .module = job->module, .unit = &unit};
    RunTaker taker = {.take = take_run, .context = job};
    for (uint32_t i = 0; i < job->files.count; i++) {
        RecordReader reader = {.subject = &subject,
                               .file = job->files.items[i],
                               .problem_arena = &job->arena,
                               .problems = &job->problems,
                               .error = error};
        if (!fileset_read(&arena, set, reader.file, &content, error))
            continue;
        if (!supplied_runs_read(&reader, content, &taker))
            return false;
    }
    return true;
}

static bool consume(void *context, size_t number, Error *error) {
    RecordsPhase *phase = context;
    Ingest *ingest = phase->ingest;
    RecordsJob *job = &phase->jobs.items[number];
    for (uint32_t i = 0; i < job->runs.count; i++)
        if (!store_add_run(ingest->store, &ingest->part, &job->runs.items[i], error))
            return false;
    for (uint32_t i = 0; i < job->problems.count; i++)
        ingest_report(ingest, &job->problems.items[i]);
    arena_release(&job->arena);
    return true;
}

static void plan_jobs(RecordsPhase *phase) {
    Ingest *ingest = phase->ingest;
    FileSet *set = ingest->set;
    bool *used = ARENA_ARRAY(ingest->arena, bool, set->files.count);
    for (uint32_t i = 0; i < set->files.count; i++) {
        RecordsJob job = {.store = ingest->store, .module = &set->files.items[i]};
        if (job.module->role != ROLE_MODULE)
            continue;
        job.files = records_find(ingest->arena, set, job.module);
        if (job.files.count && job.module->in_share)
            VECTOR_PUSH(ingest->arena, &phase->jobs, job);
        for (uint32_t j = 0; j < job.files.count; j++)
            used[job.files.items[j] - set->files.items] = true;
    }
    for (uint32_t i = 0; i < set->files.count; i++) {
        const CommitFile *file = &set->files.items[i];
        if (file->role != ROLE_RECORDS || !file->in_share || used[i])
            continue;
        const Text message =
            arena_format(ingest->arena, "%.*s: no stage of a module '%.*s' takes these records",
                         TEXT_FORMAT(file->path), TEXT_FORMAT(file->module));
        VECTOR_PUSH(ingest->arena, &set->warnings,
                    (Problem){.path = file->path, .module = file->module, .message = message});
    }
}

bool phase_supplied_runs(Ingest *ingest, Error *error) {
    SCOPED(phase_release) RecordsPhase phase = {.ingest = ingest};
    plan_jobs(&phase);
    const Jobs jobs = {.context = &phase,
                       .count = phase.jobs.count,
                       .threads = ingest->request->options.threads,
                       .window = 16,
                       .produce = produce,
                       .consume = consume};
    return workers_run(&jobs, error);
}
