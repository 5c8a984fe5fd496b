/* runs_phase.c: the phase that runs a commit's cases. A job is one stage of one module; the stages
 * of a module are stored together, since a case that one of them cannot run may be fine at another.
 */
#include "engine/ingest/runs_phase.h"

#include "engine/run/assemble.h"
#include "engine/run/cases/observe.h"
#include "engine/store/read.h"

typedef struct {
    CaseFit fit;
    bool optimized_away; /* it does not fit, and the optimizer may be why */
    Text reason;
    bool unchanged; /* the base has this very run */
    PreparedRun run;
} CaseOutcome;

typedef struct {
    const CommitFile *module, *inputs;
    const LoadedCases *cases;
    Arena arena;
    CaseOutcome *outcomes; /* by case; NULL if the program could not be linked */
    Error *failure;        /* why not, unless that is reported elsewhere */
} RunJob;

typedef struct {
    Arena *arena;
    Store *store;
    const FileSet *inputs;
    const CommitPart *part;
    CommitId base;
    const WorkOptions *options;
    ProblemList *errors;
    Linker linker;
    VECTOR(RunJob) jobs;
    Interner base_runs; /* each as run_identity gives it */
    size_t first_pending;
} RunPhase;

/* Each mistake once, though several stages make it. */
static bool report(RunPhase *phase, const CommitFile *file, const Error *cause, Error *error) {
    if (cause->out_of_memory)
        return error_memory(error);
    SCOPED(buffer_release) Buffer message = {0};
    error_describe(cause, &message);
    const Problem problem = {file->path, file->module, buffer_finish(&message, phase->arena)};
    for (uint32_t i = 0; i < phase->errors->count; i++)
        if (text_equal(phase->errors->items[i].message, problem.message))
            return true;
    return (problem.message.bytes && VECTOR_PUSH(phase->arena, phase->errors, problem)) ||
           error_memory(error);
}

static Digest run_identity(Text module, Text stage, Digest key) {
    return digest_combine(digest_combine(digest_of(module), digest_of(stage)), key);
}

static bool learn_base_runs(RunPhase *phase, Error *error) {
    SCOPED(arena_release) Arena scratch = {0};
    StoredRunList runs = {0};
    bool sound = store_load_runs(phase->store, &scratch, phase->base, &runs, error);
    for (uint32_t i = 0; sound && i < runs.count; i++) {
        const StoredRun *run = &runs.items[i];
        const Digest identity = run_identity(run->summary.module, run->summary.stage, run->key);
        sound = interner_add_copy(phase->arena, &phase->base_runs, digest_text(&identity)) !=
                    TABLE_NONE ||
                error_memory(error);
    }
    arena_release(&scratch);
    return sound;
}

static bool archive_attachments(RunPhase *phase, const LoadedCases *cases, Error *error) {
    for (uint32_t i = 0; i < cases->attachments.count; i++) {
        const CaseAttachment *attachment = &cases->attachments.items[i];
        const CommitFile *known = fileset_find(phase->inputs, attachment->file.path);
        PreparedFile file = {attachment->file.path, ROLE_CASE_FILE, attachment->outside};
        if (known && !attachment->outside) /* it is archived in its own role */
            continue;
        if (!store_prepare_file(phase->store, phase->arena, phase->part->commit, file.path,
                                attachment->content, &file.content, error) ||
            !store_add_file(phase->store, phase->part, &file, error))
            return false;
    }
    return true;
}

static bool has_job(const RunPhase *phase, uint32_t first, const CommitFile *module) {
    for (uint32_t i = first; i < phase->jobs.count; i++)
        if (text_equal(phase->jobs.items[i].module->stage, module->stage))
            return true;
    return false;
}

static bool plan_file(RunPhase *phase, const CommitFile *file, Error *error) {
    LoadedCases *cases = ARENA_NEW(phase->arena, LoadedCases);
    Error cause;
    if (!cases)
        return error_memory(error);
    if (!link_load_cases(phase->arena, phase->inputs, file, cases, &cause))
        return report(phase, file, &cause, error);
    const uint32_t first = phase->jobs.count;
    bool has_module = false;
    for (uint32_t i = 0; i < phase->inputs->files.count; i++) {
        const CommitFile *module = &phase->inputs->files.items[i];
        if (!text_equal(module->module, file->module) || !link_is_llvm(module))
            continue;
        has_module = true;
        if (fileset_companion(phase->inputs, module, ROLE_INPUTS) != file ||
            has_job(phase, first, module))
            continue;
        if (!linker_prepare(&phase->linker, module, error))
            return false;
        if (!VECTOR_PUSH(phase->arena, &phase->jobs, (RunJob){module, file, cases}))
            return error_memory(error);
    }
    error_at(&cause, (Location){fileset_display_name(file)},
             "there is no LLVM IR of a module '%.*s' to run its cases", TEXT_FORMAT(file->module));
    return (has_module || report(phase, file, &cause, error)) &&
           archive_attachments(phase, cases, error);
}

bool runs_prepare(Store *store, Arena *arena, Arena *scratch, const BoundCase *bound,
                  RunSummary *summary, PreparedRun *run, Error *error) {
    RunProfile profile;
    Trace trace;
    const bool runs = bound->fit == CASE_FITS;
    if (!case_observe(scratch, bound, summary, &profile, &trace, error))
        return false;
    SCOPED(buffer_release) Buffer packed_profile = {0};
    SCOPED(buffer_release) Buffer packed_trace = {0};
    if (runs) {
        run_profile_pack(&profile, &packed_profile);
        trace_pack(&trace, &packed_trace);
    }
    const bool prepared =
        packed_profile.failed || packed_trace.failed
            ? error_memory(error)
            : store_prepare_run(store, arena, summary, run->key, buffer_text(&packed_profile),
                                buffer_text(&packed_trace), run, error);
    buffer_release(&packed_profile);
    buffer_release(&packed_trace);
    return prepared;
}

static bool run_one(RunPhase *phase, RunJob *job, Arena *scratch, LinkedProgram *linked,
                    uint32_t index, Error *error) {
    const LoadedCases *cases = job->cases;
    const Case *subject = &cases->file.cases.items[index];
    CaseOutcome *outcome = &job->outcomes[index];
    BoundCase bound;
    if (!case_bind(scratch, &linked->program, subject, cases->contents[index], cases->limits,
                   &bound, error))
        return false;
    *outcome = (CaseOutcome){
        bound.fit, bound.fit != CASE_MISTAKEN || (bound.entry && case_entry_is_fitted(&bound)),
        arena_copy_text(&job->arena, bound.reason)};
    if (!outcome->reason.bytes)
        return error_memory(error);
    if (bound.fit > CASE_STALE)
        return true;
    if (!link_run_key(linked, &bound, &outcome->run.key))
        return error_memory(error);
    const Digest identity = run_identity(job->module->module, job->module->stage, outcome->run.key);
    outcome->unchanged = interner_find(&phase->base_runs, digest_text(&identity)) != TABLE_NONE;
    return outcome->unchanged || runs_prepare(phase->store, &job->arena, scratch, &bound,
                                              &(RunSummary){0}, &outcome->run, error);
}

static bool run_job(RunPhase *phase, RunJob *job, Arena *modules, Error *error) {
    const CaseFile *file = &job->cases->file;
    LinkedProgram linked;
    if (!linker_link(modules, &phase->linker, job->module, file, &linked, error)) {
        if (error->out_of_memory || linked.unreadable)
            return !error->out_of_memory;
        if (!(job->failure = ARENA_NEW(&job->arena, Error)))
            return error_memory(error);
        *job->failure = *error;
        return true;
    }
    if (!(job->outcomes = ARENA_ARRAY(&job->arena, CaseOutcome, file->cases.count)))
        return error_memory(error);
    bool sound = true;
    for (uint32_t i = 0; sound && i < file->cases.count; i++) {
        SCOPED(arena_release) Arena scratch = {0};
        sound = run_one(phase, job, &scratch, &linked, i, error);
        arena_release(&scratch);
    }
    return sound;
}

static bool produce(void *context, size_t job, Error *error) {
    RunPhase *phase = context;
    SCOPED(arena_release) Arena modules = {0};
    const bool done = run_job(phase, &phase->jobs.items[job], &modules, error);
    arena_release(&modules);
    return done;
}

static bool store_case(RunPhase *phase, const RunJob *job, const Case *subject,
                       const CaseOutcome *outcome, Error *error) {
    Error cause;
    if (outcome->fit > CASE_STALE) {
        cases_blame(&job->cases->file, subject, outcome->reason, &cause);
        return report(phase, job->inputs, &cause, error);
    }
    if (!outcome->unchanged)
        return store_add_run(phase->store, phase->part, &outcome->run, error);
    bool reused = false;
    return store_reuse_run(phase->store, phase->part, phase->base, job->module->module,
                           job->module->stage, subject->name, outcome->run.key, &reused, error) &&
           (reused || error_set(error, "the base's run of '%s' has vanished", subject->name.bytes));
}

/* A function that runs at O0 may be inlined or refitted at O2, which is nobody's mistake. */
static bool store_stages(RunPhase *phase, const RunJob *first, const RunJob *end, Error *error) {
    const CaseFile *file = &first->cases->file;
    for (const RunJob *job = first; job < end; job++)
        if (job->failure && !report(phase, job->inputs, job->failure, error))
            return false;
    for (uint32_t i = 0; i < file->cases.count; i++) {
        bool fits_somewhere = false;
        for (const RunJob *job = first; job < end; job++)
            fits_somewhere |= job->outcomes && job->outcomes[i].fit == CASE_FITS;
        for (const RunJob *job = first; job < end; job++) {
            const CaseOutcome *outcome = job->outcomes ? &job->outcomes[i] : NULL;
            if (outcome &&
                (outcome->fit == CASE_FITS || !fits_somewhere || !outcome->optimized_away) &&
                !store_case(phase, job, &file->cases.items[i], outcome, error))
                return false;
        }
    }
    return true;
}

static bool consume(void *context, size_t index, Error *error) {
    RunPhase *phase = context;
    RunJob *jobs = phase->jobs.items;
    progress_update(phase->options->progress, "running", index + 1, phase->jobs.count,
                    jobs[index].module->path);
    if (index + 1 < phase->jobs.count && jobs[index + 1].inputs == jobs[index].inputs)
        return true;
    const bool stored = store_stages(phase, jobs + phase->first_pending, jobs + index + 1, error);
    for (; phase->first_pending <= index; phase->first_pending++)
        arena_release(&jobs[phase->first_pending].arena);
    return stored;
}

bool runs_ingest(Arena *arena, Store *store, const FileSet *inputs, const CommitPart *part,
                 CommitId base, const WorkOptions *options, ProblemList *errors, Error *error) {
    RunPhase phase = {arena, store,   inputs, part,
                      base,  options, errors, {arena, inputs, store, part->commit}};
    for (uint32_t i = 0; i < inputs->files.count; i++) {
        const CommitFile *file = &inputs->files.items[i];
        if (file->role == ROLE_INPUTS && file->in_share && !plan_file(&phase, file, error))
            return false;
    }
    if (phase.jobs.count && base != NO_COMMIT && base != part->commit &&
        !learn_base_runs(&phase, error))
        return false;
    const Jobs jobs = {&phase, phase.jobs.count, options->threads, .produce = produce,
                       .consume = consume};
    const bool done = workers_run(&jobs, error);
    for (uint32_t i = 0; i < phase.jobs.count; i++)
        arena_release(&phase.jobs.items[i].arena);
    return done;
}
