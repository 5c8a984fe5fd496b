/* runs_phase.c: the phase that runs a commit's cases. A job is one stage of one module; the stages
 * of a module are stored together, since a case that one of them cannot run may be fine at another.
 */
#include "engine/ingest/phases.h"
#include "engine/ingest/prepared_run.h"

typedef struct {
    CaseFit fit;
    bool optimized_away; /* if it does not fit, the optimizer may be why */
    Text reason;
    bool unchanged; /* the base has this very run */
    Digest key;
    PreparedRun run;
} CaseOutcome;

typedef struct {
    LinkModule *module;
    const CommitFile *inputs;
    const LoadedCases *cases;
    Arena arena;
    CaseOutcome *outcomes; /* by case; NULL if the program could not be linked */
    Error *failure;        /* why not, unless that is reported elsewhere */
} RunJob;

typedef struct {
    Ingest *ingest;
    Arena arena;
    VECTOR(RunJob) jobs;
    Interner base_runs; /* each as run_identity gives it */
    size_t first_pending;
} RunPhase;

static void phase_release(RunPhase *phase) {
    for (uint32_t i = 0; i < phase->jobs.count; i++)
        arena_release(&phase->jobs.items[i].arena);
    arena_release(&phase->arena);
}

/* ---- Planning */

static Digest run_identity(Text module, Text stage, Digest key) {
    return digest_combine(digest_combine(digest_of(module), digest_of(stage)), key);
}

static bool learn_base_runs(RunPhase *phase, Error *error) {
    const Ingest *ingest = phase->ingest;
    if (!phase->jobs.count || ingest->base == NO_COMMIT)
        return true;
    SCOPED(arena_release) Arena scratch = {0};
    StoredRunList runs = {0};
    if (!store_load_runs(ingest->store, &scratch, ingest->base, &runs, error))
        return false;
    for (uint32_t i = 0; i < runs.count; i++) {
        const StoredRun *run = &runs.items[i];
        const Digest identity = run_identity(run->summary.module, run->summary.stage, run->key);
        interner_add_copy(&phase->arena, &phase->base_runs, digest_text(&identity));
    }
    return true;
}

static bool archive_attachments(const Ingest *ingest, const LoadedCases *cases, Error *error) {
    for (uint32_t i = 0; i < cases->attachments.count; i++) {
        const CaseAttachment *attachment = &cases->attachments.items[i];
        PreparedFile file = {.path = attachment->file.path,
                             .role = ROLE_CASE_FILE,
                             .outside = attachment->file.outside};
        if (!file.outside && fileset_find(ingest->set, file.path))
            continue; /* it is archived in its own role */
        SCOPED(arena_release) Arena scratch = {0};
        if (!store_prepare_file(ingest->store, &scratch, ingest->part.commit, file.path,
                                attachment->content, &file.content, error))
            return false;
        if (!store_add_file(ingest->store, &ingest->part, &file, error))
            return false;
    }
    return true;
}

static bool plan_inputs(RunPhase *phase, const CommitFile *inputs, Error *error) {
    Ingest *ingest = phase->ingest;
    Linker *linker = &ingest->linker;
    LoadedCases *cases = ARENA_NEW(&phase->arena, LoadedCases);
    Error mistake;
    if (!cases_load(&phase->arena, ingest->set, inputs, cases, &mistake)) {
        ingest_report_error(ingest, inputs, &mistake);
        return true;
    }
    bool has_module = false;
    for (LinkModule *module = linker_named(linker, inputs->module); module; module = module->next) {
        /* Of a crate's codegen units, the first stands for all. */
        if (module != linker_find(linker, inputs->module, module->file->stage.name))
            continue;
        has_module = true;
        if (fileset_companion(ingest->set, module->file, ROLE_INPUTS) != inputs)
            continue;
        if (!linker_prepare(linker, module, error))
            return false;
        VECTOR_PUSH(&phase->arena, &phase->jobs,
                    (RunJob){.module = module, .inputs = inputs, .cases = cases});
    }
    if (!has_module) {
        error_in_file(&mistake, fileset_display_name(inputs),
                      "there is no LLVM IR of a module '%.*s' to run its cases",
                      TEXT_FORMAT(inputs->module));
        ingest_report_error(ingest, inputs, &mistake);
    }
    return archive_attachments(ingest, cases, error);
}

/* ---- On the workers */

static bool run_case(const RunPhase *phase, RunJob *job, LinkedProgram *linked, uint32_t index,
                     Error *error) {
    const Case *subject = &job->cases->file.cases.items[index];
    WORKING_ON_CASE(text_of(job->cases->file.path), subject->name);
    SCOPED(arena_release) Arena scratch = {0};
    const BoundCase bound = cases_bind(&scratch, job->cases, subject, &linked->program);
    const bool is_fitted = bound.entry && case_entry_is_fitted(&bound);
    CaseOutcome *outcome = &job->outcomes[index];
    *outcome = (CaseOutcome){.fit = bound.fit,
                             .optimized_away = bound.fit != CASE_MISTAKEN || is_fitted,
                             .reason = arena_copy_text(&job->arena, bound.reason)};
    if (!case_fit_gives_run(bound.fit))
        return true;
    outcome->key = run_key(linked, &bound);
    const CommitFile *file = job->module->file;
    const Digest identity = run_identity(file->module, file->stage.name, outcome->key);
    outcome->unchanged = interner_find(&phase->base_runs, digest_text(&identity)) != TABLE_NONE;
    if (outcome->unchanged)
        return true;
    RunSummary summary;
    return run_prepare(phase->ingest->store, &job->arena, &scratch, &bound, outcome->key, &summary,
                       &outcome->run, error);
}

static bool produce(void *context, size_t number, Error *error) {
    const RunPhase *phase = context;
    RunJob *job = &phase->jobs.items[number];
    const CaseFile *file = &job->cases->file;
    WORKING_ON_FILE(text_of(fileset_display_name(job->module->file)));
    SCOPED(arena_release) Arena modules = {0};
    const ProgramRequest request = {.home = job->module, .cases = file};
    LinkedProgram linked;
    if (!program_assemble(&modules, &phase->ingest->linker, &request, &linked, error)) {
        if (!linked.home_unreadable) {
            job->failure = ARENA_NEW(&job->arena, Error);
            *job->failure = *error;
        }
        return true;
    }
    job->outcomes = ARENA_ARRAY(&job->arena, CaseOutcome, file->cases.count);
    for (uint32_t i = 0; i < file->cases.count; i++)
        if (!run_case(phase, job, &linked, i, error))
            return false;
    return true;
}

/* ---- Storing */

static bool store_case(Ingest *ingest, const RunJob *job, uint32_t index, Error *error) {
    const Case *subject = &job->cases->file.cases.items[index];
    const CaseOutcome *outcome = &job->outcomes[index];
    if (!case_fit_gives_run(outcome->fit)) {
        Error mistake;
        cases_blame(&job->cases->file, subject, outcome->reason, &mistake);
        ingest_report_error(ingest, job->inputs, &mistake);
        return true;
    }
    if (!outcome->unchanged)
        return store_add_run(ingest->store, &ingest->part, &outcome->run, error);
    const CommitFile *file = job->module->file;
    bool reused = false;
    if (!store_reuse_run(ingest->store, &ingest->part, ingest->base, file->module, file->stage.name,
                         subject->name, outcome->key, &reused, error))
        return false;
    if (!reused)
        return error_set(error, "the base's run of '%s' has vanished", subject->name.bytes);
    return true;
}

static bool fits_some_stage(const RunJob *first, const RunJob *end, uint32_t index) {
    for (const RunJob *job = first; job < end; job++)
        if (job->outcomes && job->outcomes[index].fit == CASE_FITS)
            return true;
    return false;
}

static bool store_stages(Ingest *ingest, const RunJob *first, const RunJob *end, Error *error) {
    for (const RunJob *job = first; job < end; job++)
        if (job->failure)
            ingest_report_error(ingest, job->inputs, job->failure);
    for (uint32_t i = 0; i < first->cases->file.cases.count; i++) {
        const bool fits_somewhere = fits_some_stage(first, end, i);
        for (const RunJob *job = first; job < end; job++) {
            if (!job->outcomes)
                continue;
            /* A function that runs at O0 may be inlined or refitted at O2: nobody's mistake. */
            const CaseOutcome *outcome = &job->outcomes[i];
            if (outcome->fit != CASE_FITS && fits_somewhere && outcome->optimized_away)
                continue;
            if (!store_case(ingest, job, i, error))
                return false;
        }
    }
    return true;
}

static bool consume(void *context, size_t index, Error *error) {
    RunPhase *phase = context;
    RunJob *jobs = phase->jobs.items;
    progress_update(phase->ingest->request->options.progress, "running", index + 1,
                    phase->jobs.count, jobs[index].module->file->path);
    const bool has_further_stage =
        index + 1 < phase->jobs.count && jobs[index + 1].inputs == jobs[index].inputs;
    if (has_further_stage)
        return true;
    if (!store_stages(phase->ingest, jobs + phase->first_pending, jobs + index + 1, error))
        return false;
    for (; phase->first_pending <= index; phase->first_pending++)
        arena_release(&jobs[phase->first_pending].arena);
    return true;
}

bool phase_runs(Ingest *ingest, Error *error) {
    const FileSet *set = ingest->set;
    if (!linker_open(&ingest->linker, set, ingest->store, ingest->part.commit, error))
        return false;
    SCOPED(phase_release) RunPhase phase = {.ingest = ingest};
    for (uint32_t i = 0; i < set->files.count; i++) {
        const CommitFile *file = &set->files.items[i];
        if (file->role == ROLE_INPUTS && file->in_share && !plan_inputs(&phase, file, error))
            return false;
    }
    if (!learn_base_runs(&phase, error))
        return false;
    const Jobs jobs = {.context = &phase,
                       .count = phase.jobs.count,
                       .threads = ingest->request->options.threads,
                       .produce = produce,
                       .consume = consume};
    return workers_run(&jobs, error);
}
