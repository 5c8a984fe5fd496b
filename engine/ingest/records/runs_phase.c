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
    Interner told; /* a fault of a file is found for each of its stages */
} RecordsPhase;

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
    const bool taken =
        (!(packed_profile.failed || packed_trace.failed) || error_memory(error)) &&
        store_prepare_run(job->store, &job->arena, summary, summary->result,
                          buffer_text(&packed_profile), buffer_text(&packed_trace), &run, error) &&
        (VECTOR_PUSH(&job->arena, &job->runs, run) || error_memory(error));
    buffer_release(&packed_profile);
    buffer_release(&packed_trace);
    return taken;
}

/* A file that cannot be opened, or a module that cannot be read, has been reported already. */
static bool read_runs(Arena *arena, const FileSet *inputs, RecordsJob *job, Error *error) {
    Text content;
    Unit unit;
    if (!fileset_read(arena, inputs, job->module, &content, error) ||
        !unit_read(arena, job->module->path.bytes, content, &unit, error))
        return !error->out_of_memory;
    RecordSubject subject = {arena, job->module, &unit};
    RunTaker taker = {take_run, job};
    for (uint32_t i = 0; i < job->files.count; i++) {
        RecordReader reader = {&subject, job->files.items[i], &job->arena, &job->problems, error};
        if (fileset_read(arena, inputs, reader.file, &content, error)
                ? !supplied_runs_read(&reader, content, &taker)
                : error->out_of_memory)
            return false;
    }
    return true;
}

static bool produce(void *context, size_t number, Error *error) {
    const RecordsPhase *phase = context;
    SCOPED(arena_release) Arena arena = {0};
    const bool read = read_runs(&arena, phase->ingest->inputs, &phase->jobs.items[number], error);
    arena_release(&arena);
    return read;
}

static bool consume(void *context, size_t number, Error *error) {
    RecordsPhase *phase = context;
    Ingest *ingest = phase->ingest;
    RecordsJob *job = &phase->jobs.items[number];
    for (uint32_t i = 0; i < job->runs.count; i++)
        if (!store_add_run(ingest->store, &ingest->part, &job->runs.items[i], error))
            return false;
    for (uint32_t i = 0; i < job->problems.count; i++) {
        Problem problem = job->problems.items[i];
        if (interner_find(&phase->told, problem.message) != TABLE_NONE)
            continue;
        problem.message = arena_copy_text(ingest->arena, problem.message);
        if (!problem.message.bytes ||
            interner_add(ingest->arena, &phase->told, problem.message) == TABLE_NONE ||
            !VECTOR_PUSH(ingest->arena, &ingest->result->errors, problem))
            return error_memory(error);
    }
    arena_release(&job->arena);
    return true;
}

static bool plan_jobs(RecordsPhase *phase) {
    Ingest *ingest = phase->ingest;
    const FileSet *inputs = ingest->inputs;
    bool *used = ARENA_ARRAY(ingest->arena, bool, inputs->files.count);
    for (uint32_t i = 0; used && i < inputs->files.count; i++) {
        RecordsJob job = {ingest->store, &inputs->files.items[i]};
        if (job.module->role != ROLE_MODULE)
            continue;
        if (!records_find(ingest->arena, inputs, job.module, &job.files) ||
            (job.files.count && job.module->in_share &&
             !VECTOR_PUSH(ingest->arena, &phase->jobs, job)))
            return false;
        for (uint32_t j = 0; j < job.files.count; j++)
            used[job.files.items[j] - inputs->files.items] = true;
    }
    for (uint32_t i = 0; used && i < inputs->files.count; i++) {
        const CommitFile *file = &inputs->files.items[i];
        if (file->role != ROLE_RECORDS || !file->in_share || used[i])
            continue;
        const Text message =
            arena_format(ingest->arena, "%.*s: no stage of a module '%.*s' takes these records",
                         TEXT_FORMAT(file->path), TEXT_FORMAT(file->module));
        if (!message.bytes || !VECTOR_PUSH(ingest->arena, &ingest->inputs->warnings,
                                           (Problem){file->path, file->module, message}))
            return false;
    }
    return used;
}

bool phase_supplied_runs(Ingest *ingest, Error *error) {
    RecordsPhase phase = {ingest};
    const bool done = (plan_jobs(&phase) || error_memory(error)) &&
                      workers_run(&(Jobs){&phase, phase.jobs.count,
                                          ingest->request->options.threads, 16, produce, consume},
                                  error);
    for (uint32_t i = 0; i < phase.jobs.count; i++)
        arena_release(&phase.jobs.items[i].arena);
    return done;
}
