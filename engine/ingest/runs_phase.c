/* runs_phase.c: the phase that runs a commit's cases. A job is one stage of one module; the stages
 * of a module are stored together, since a case that one of them cannot run may be fine at another.
 *
 * A job that runs out of the host's memory may only have had a greedy neighbour. It is put off
 * until the workers have ended and then run alone. A case that still does not fit is stored as not
 * run. */
#include "engine/ingest/phases.h"
#include "engine/ingest/prepared_run.h"

typedef struct {
    CaseFit fit;
    bool optimized_away; /* if it does not fit, the optimizer may be why */
    Text reason;
    bool unchanged; /* the base has this very run */
    bool too_large; /* for the host's memory */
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
    uint32_t next_case;    /* the first that has no outcome yet */
    bool is_running_case;  /* and not assembling the program */
    bool out_of_memory;
} RunJob;

/* The jobs of one inputs file. */
typedef struct {
    RunJob *first, *end;
} StageJobs;

typedef struct {
    Ingest *ingest;
    Arena arena;
    VECTOR(RunJob) jobs;
    Interner base_runs; /* each as run_identity gives it */
    size_t first_pending;
    VECTOR(StageJobs) put_off;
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
    const bool too_large = outcome->too_large;
    *outcome = (CaseOutcome){.fit = bound.fit,
                             .too_large = too_large,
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
    if (too_large)
        return run_prepare_too_large(phase->ingest->store, &job->arena, &bound, outcome->key,
                                     &outcome->run, error);
    RunSummary summary;
    return run_prepare(phase->ingest->store, &job->arena, &scratch, &bound, outcome->key, &summary,
                       &outcome->run, error);
}

typedef struct {
    const RunPhase *phase;
    RunJob *job;
} Attempt;

/* Goes on at the job's next case. The program is assembled anew, since a run that was unwound may
 * have left it half changed. */
static bool run_remaining_cases(void *context, Error *error) {
    const RunPhase *phase = ((Attempt *)context)->phase;
    RunJob *job = ((Attempt *)context)->job;
    job->is_running_case = false;
    const CaseFile *file = &job->cases->file;
    WORKING_ON_FILE(text_of(fileset_display_name(job->module->file)));
    SCOPED(arena_release) Arena modules = {0};
    const ProgramRequest request = {.home = job->module, .cases = file};
    LinkedProgram linked;
    if (!program_assemble(&modules, &phase->ingest->linker, &request, &linked, error)) {
        job->outcomes = NULL;
        if (!linked.home_unreadable) {
            job->failure = ARENA_NEW(&job->arena, Error);
            *job->failure = *error;
        }
        return true;
    }
    if (!job->outcomes)
        job->outcomes = ARENA_ARRAY(&job->arena, CaseOutcome, file->cases.count);
    job->is_running_case = true;
    for (; job->next_case < file->cases.count; job->next_case++)
        if (!run_case(phase, job, &linked, job->next_case, error))
            return false;
    return true;
}

static bool produce(void *context, size_t number, Error *error) {
    const RunPhase *phase = context;
    RunJob *job = &phase->jobs.items[number];
    const WorkOutcome outcome = recovery_run(run_remaining_cases, &(Attempt){phase, job}, error);
    job->out_of_memory = outcome == WORK_OUT_OF_MEMORY;
    return outcome != WORK_FAILED;
}

/* With no other job beside it, a case that runs out of memory is itself to blame. */
static bool finish_alone(const RunPhase *phase, RunJob *job, Error *error) {
    for (;;) {
        const WorkOutcome outcome =
            recovery_run(run_remaining_cases, &(Attempt){phase, job}, error);
        if (outcome != WORK_OUT_OF_MEMORY)
            return outcome == WORK_DONE;
        if (!job->is_running_case || job->outcomes[job->next_case].too_large)
            recovery_pass_on(error);
        job->outcomes[job->next_case].too_large = true;
    }
}

/* ---- Storing */

static void warn_too_large(Ingest *ingest, const RunJob *job, const Case *subject) {
    const Text message =
        arena_format(ingest->arena, "%s: case '%s' was not run at stage %.*s: " RUN_TOO_LARGE,
                     fileset_display_name(job->inputs), subject->name.bytes,
                     TEXT_FORMAT(job->module->file->stage.name));
    const Problem warning = {
        .path = job->inputs->path, .module = job->inputs->module, .message = message};
    VECTOR_PUSH(ingest->arena, &ingest->result->warnings, warning);
}

static bool store_case(Ingest *ingest, const RunJob *job, uint32_t index, Error *error) {
    const Case *subject = &job->cases->file.cases.items[index];
    const CaseOutcome *outcome = &job->outcomes[index];
    if (!case_fit_gives_run(outcome->fit)) {
        Error mistake;
        cases_blame(&job->cases->file, subject, outcome->reason, &mistake);
        ingest_report_error(ingest, job->inputs, &mistake);
        return true;
    }
    if (outcome->too_large)
        warn_too_large(ingest, job, subject);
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

static bool store_and_release(Ingest *ingest, StageJobs stages, Error *error) {
    if (!store_stages(ingest, stages.first, stages.end, error))
        return false;
    for (RunJob *job = stages.first; job < stages.end; job++)
        arena_release(&job->arena);
    return true;
}

static bool finish_put_off(RunPhase *phase, Error *error) {
    for (uint32_t i = 0; i < phase->put_off.count; i++) {
        const StageJobs stages = phase->put_off.items[i];
        for (RunJob *job = stages.first; job < stages.end; job++)
            if (job->out_of_memory && !finish_alone(phase, job, error))
                return false;
        if (!store_and_release(phase->ingest, stages, error))
            return false;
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
    const StageJobs stages = {.first = jobs + phase->first_pending, .end = jobs + index + 1};
    phase->first_pending = index + 1;
    for (const RunJob *job = stages.first; job < stages.end; job++) {
        if (job->out_of_memory) {
            VECTOR_PUSH(&phase->arena, &phase->put_off, stages);
            return true;
        }
    }
    return store_and_release(phase->ingest, stages, error);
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
    if (!workers_run(&jobs, error))
        return false;
    return finish_put_off(&phase, error);
}
