/* residuals_phase.c: specializes a case's function for that case, runs the case on the result, and
 * stores both as a stage of their own. A job is one stage of one module. Which stages need one is
 * told from what is stored, so a project with no hint and no known argument parses nothing here. */
#include "engine/ingest/derive.h"
#include "engine/ingest/phases.h"
#include "engine/ingest/runs_phase.h"
#include "engine/rewrite/specialize.h"
#include "engine/run/residual.h"
#include "engine/store/read.h"

typedef struct {
    const Case *subject;
    const RunSummary *original;
    CommitFile file;
    const char *source; /* what messages call the module that has the function */
    bool made;
    PreparedBlob text, record;
    Derived derived;
    PreparedRun run; /* its summary is not present if the residual is unchecked */
    Text complaint;
} Attempt;

typedef struct {
    const CommitFile *module, *inputs;
    const LoadedCases *cases;
    VECTOR(Attempt) attempts;
    Arena arena;
} ResidualJob;

typedef struct {
    Ingest *ingest;
    Arena arena;
    StoredFileList files, base_files;
    Linker linker;
    VECTOR(ResidualJob) jobs;
    const CommitFile *loaded_file;
    LoadedCases *loaded;
} ResidualsPhase;

static bool is_stage(const StoredFile *file, Text module, Text stage) {
    return text_equal(file->summary.module, module) && text_equal(file->summary.stage.name, stage);
}

static bool module_has_hint(ResidualsPhase *phase, FunctionName entry, bool *found, Error *error) {
    for (uint32_t i = 0; i < phase->files.count; i++) {
        StoredFile *file = &phase->files.items[i];
        if (!is_stage(file, entry.module, entry.stage))
            continue;
        if (!file->items && !store_load_items(phase->ingest->store, &phase->arena, file, error))
            return false;
        for (uint32_t j = 0; j < file->summary.item_count; j++)
            for (uint32_t k = 0; k < file->summary.items[j].callee_count; k++)
                *found |= text_is(file->summary.items[j].callees[k], HINT_NAME);
        if (*found)
            return true;
    }
    /* Of another shard's module, only reading it can tell. */
    const FileSet *inputs = phase->ingest->inputs;
    for (uint32_t i = 0; phase->ingest->request->shard_count && i < inputs->files.count; i++)
        *found |= !inputs->files.items[i].in_share &&
                  text_equal(inputs->files.items[i].module, entry.module);
    return true;
}

static bool load_cases(ResidualsPhase *phase, const CommitFile *file, Error *error) {
    if (file == phase->loaded_file)
        return true;
    phase->loaded_file = file;
    return (phase->loaded = ARENA_NEW(&phase->arena, LoadedCases))
               ? link_load_cases(&phase->arena, phase->ingest->inputs, file, phase->loaded, error)
               : error_memory(error);
}

/* Runs come sorted, so those of a job are together. */
static bool plan_run(ResidualsPhase *phase, const RunSummary *run, Error *error) {
    const FileSet *set = phase->ingest->inputs;
    const CommitFile *module = link_find_module(set, run->module, run->stage);
    const CommitFile *inputs = module ? fileset_companion(set, module, ROLE_INPUTS) : NULL;
    if (!inputs || !inputs->in_share || run->stale.length)
        return true;
    if (!load_cases(phase, inputs, error))
        return false;
    const Case *subject = cases_find(&phase->loaded->file, run->case_name, error);
    bool wanted = subject && subject->known.count;
    if (subject && !wanted && !module_has_hint(phase, run->entry, &wanted, error))
        return false;
    if (!wanted)
        return true;
    if ((!phase->jobs.count || phase->jobs.items[phase->jobs.count - 1].module != module) &&
        !VECTOR_PUSH(&phase->arena, &phase->jobs, (ResidualJob){module, inputs, phase->loaded}))
        return error_memory(error);
    const Attempt attempt = {subject, run, residual_file(&phase->arena, module, subject->name)};
    return VECTOR_PUSH(&phase->arena, &phase->jobs.items[phase->jobs.count - 1].attempts,
                       attempt) &&
                   !phase->arena.failed
               ? linker_prepare(&phase->linker, module, error)
               : error_memory(error);
}

/* One attempt under way. */
typedef struct {
    const Ingest *ingest;
    ResidualJob *job;
    const LinkedProgram *linked;
    Attempt *attempt;
    Arena arena;
    Buffer text;
    BoundCase bound;
    ResidualRecord record;
    Error *error;
} Maker;

/* Keeps what the error says as the attempt's complaint, so that the ingest goes on. */
static bool complain(Maker *maker, const char *headline) {
    if (maker->error->out_of_memory)
        return false;
    SCOPED(buffer_release) Buffer message = {0};
    buffer_format(
        &message, "%s: case '%s': %s at stage %.*s: ", fileset_display_name(maker->job->inputs),
        maker->attempt->subject->name.bytes, headline, TEXT_FORMAT(maker->job->module->stage));
    error_describe(maker->error, &message);
    maker->attempt->complaint = buffer_finish(&message, &maker->job->arena);
    return maker->attempt->complaint.bytes || error_memory(maker->error);
}

static bool check(Maker *maker, const LinkedProgram *linked) {
    const RunSummary *before = maker->attempt->original;
    PreparedRun *run = &maker->attempt->run;
    RunSummary after;
    maker->record.check = RESIDUAL_UNCHECKED;
    if (before->outcome != OUTCOME_RETURNED && before->outcome != OUTCOME_EXITED)
        return true;
    if (!link_run_key(linked, &maker->bound, &run->key))
        return error_memory(maker->error);
    if (!runs_prepare(maker->ingest->store, &maker->job->arena, &maker->arena, &maker->bound,
                      &after, run, maker->error))
        return false;
    maker->record.steps_before = before->costs.steps;
    maker->record.steps_after = after.costs.steps;
    maker->record.check =
        digest_equal(before->result, after.result) ? RESIDUAL_AGREES : RESIDUAL_DISAGREES;
    if (maker->record.check == RESIDUAL_AGREES)
        return true;
    if (before->outcome != after.outcome)
        error_set(maker->error, "its outcome is '%s' (%.*s), not '%s'",
                  outcome_names[after.outcome], TEXT_FORMAT(after.message),
                  outcome_names[before->outcome]);
    else if (!text_equal(before->returned, after.returned))
        error_set(maker->error, "it returns %.*s, not %.*s", TEXT_FORMAT(after.returned),
                  TEXT_FORMAT(before->returned));
    else
        error_set(maker->error, "its %s differs",
                  text_equal(before->output, after.output) ? "memory" : "output");
    return complain(maker, "the residual disagrees with the original");
}

static bool prepare(Maker *maker) {
    Attempt *attempt = maker->attempt;
    Store *store = maker->ingest->store;
    Arena *arena = &maker->job->arena;
    const Text text = buffer_text(&maker->text);
    SCOPED(buffer_release) Buffer packed = {0};
    residual_record_pack(&maker->record, &packed);
    /* With an empty set, since the original's remarks and records are not about this code. */
    attempt->made =
        (!packed.failed || error_memory(maker->error)) &&
        store_prepare_blob(store, arena, buffer_text(&packed), &attempt->record, maker->error) &&
        store_prepare_file(store, arena, maker->ingest->part.commit, attempt->file.path, text,
                           &attempt->text, maker->error) &&
        derive_module(arena, store, &(FileSet){0}, &attempt->file, text, attempt->text.digest,
                      &attempt->derived, maker->error);
    buffer_release(&packed);
    return attempt->made;
}

static bool make(Maker *maker) {
    Attempt *attempt = maker->attempt;
    const Case *subject = attempt->subject;
    const VmFunction *entry = maker->bound.entry;
    const bool *reaches = functions_reaching_hint(&maker->arena, entry->module);
    if (!reaches)
        return error_memory(maker->error);
    if (!subject->known.count && !reaches[entry->body - entry->module->functions])
        return true;
    attempt->source = entry->module->source.path;
    maker->record = (ResidualRecord){entry->name.module, entry->name.stage, subject->name};
    if (!specialize(&maker->arena, entry->module,
                    &(SpecializeRequest){entry->body, subject, subject->known}, &maker->text,
                    &maker->record.residual, maker->error))
        return complain(maker, "no residual could be made");
    const Text text = {buffer_string(&maker->text), maker->text.length};
    if (maker->text.failed)
        return error_memory(maker->error);
    const LinkedProgram *linked = residual_bind(&maker->arena, maker->linked, maker->job->cases,
                                                &attempt->file, text, &maker->bound, maker->error);
    return linked ? check(maker, linked) && prepare(maker)
                  : complain(maker, "the residual cannot be run");
}

static bool produce(void *context, size_t number, Error *error) {
    const ResidualsPhase *phase = context;
    ResidualJob *job = &phase->jobs.items[number];
    const LoadedCases *cases = job->cases;
    SCOPED(arena_release) Arena modules = {0};
    LinkedProgram linked;
    bool sound = linker_link(&modules, &phase->linker, job->module, &cases->file, &linked, error);
    for (uint32_t i = 0; sound && i < job->attempts.count; i++) {
        Maker maker = {phase->ingest, job, &linked, &job->attempts.items[i], .error = error};
        const Case *subject = maker.attempt->subject;
        sound = case_bind(&maker.arena, &linked.program, subject,
                          cases->contents[subject - cases->file.cases.items], cases->limits,
                          &maker.bound, error) &&
                (maker.bound.fit != CASE_FITS || make(&maker));
        buffer_release(&maker.text);
        arena_release(&maker.arena);
    }
    arena_release(&modules);
    return sound;
}

static bool share_sources(ResidualsPhase *phase, const Attempt *attempt, Error *error) {
    const Ingest *ingest = phase->ingest;
    SourceLinkList links = {0};
    for (uint32_t i = 0; i < phase->files.count; i++) {
        const CommitFile *file = fileset_find(ingest->inputs, phase->files.items[i].summary.path);
        if (file && strcmp(fileset_display_name(file), attempt->source) == 0)
            return store_load_source_links(ingest->store, &phase->arena, &phase->files.items[i],
                                           &links, error) &&
                   (!links.count || store_link_sources(ingest->store, ingest->part.commit,
                                                       attempt->file.path, &links, error));
    }
    return true;
}

static bool store_attempt(ResidualsPhase *phase, const Attempt *attempt, Error *error) {
    const Ingest *ingest = phase->ingest;
    const PreparedFile text = {attempt->file.path, ROLE_DERIVED, .content = attempt->text};
    const PreparedFile record = {
        arena_format(&phase->arena, "%s" RESIDUAL_RECORD_SUFFIX, text.path.bytes), ROLE_DERIVED,
        .content = attempt->record};
    return (record.path.bytes || error_memory(error)) &&
           store_add_file(ingest->store, &ingest->part, &text, error) &&
           store_add_file(ingest->store, &ingest->part, &record, error) &&
           derive_store(ingest->store, ingest->part.commit, &attempt->file, &attempt->derived,
                        error) &&
           share_sources(phase, attempt, error) &&
           (!attempt->run.summary.present ||
            store_add_run(ingest->store, &ingest->part, &attempt->run, error));
}

/* A case may well run an interpreter on a program that is not known. So a complaint is kept with
 * the commit only where a residual was asked for, or the base had one. One that disagrees is
 * stored, and stages-disagree tells of it. */
static bool tell(const ResidualsPhase *phase, const ResidualJob *job, const Attempt *attempt) {
    Ingest *ingest = phase->ingest;
    bool expected = attempt->subject->known.count > 0;
    for (uint32_t i = 0; i < phase->base_files.count; i++)
        expected |=
            is_stage(&phase->base_files.items[i], attempt->file.module, attempt->file.stage);
    ProblemList *list =
        expected && !attempt->made ? &ingest->inputs->warnings : &ingest->result->warnings;
    const Problem problem = {job->inputs->path, job->inputs->module,
                             arena_copy_text(ingest->arena, attempt->complaint)};
    return problem.message.bytes && VECTOR_PUSH(ingest->arena, list, problem);
}

static bool consume(void *context, size_t number, Error *error) {
    ResidualsPhase *phase = context;
    ResidualJob *job = &phase->jobs.items[number];
    bool sound = true;
    for (uint32_t i = 0; sound && i < job->attempts.count; i++) {
        const Attempt *attempt = &job->attempts.items[i];
        sound = (!attempt->made || store_attempt(phase, attempt, error)) &&
                (!attempt->complaint.length || tell(phase, job, attempt) || error_memory(error));
    }
    arena_release(&job->arena);
    progress_update(phase->ingest->request->options.progress, "specializing", number + 1,
                    phase->jobs.count, job->module->path);
    return sound;
}

static bool plan(ResidualsPhase *phase, Error *error) {
    const Ingest *ingest = phase->ingest;
    StoredRunList runs = {0};
    if (!store_load_runs(ingest->store, &phase->arena, ingest->part.commit, &runs, error) ||
        (runs.count && !store_list_files(ingest->store, &phase->arena, ingest->part.commit,
                                         &phase->files, error)))
        return false;
    for (uint32_t i = 0; i < runs.count; i++)
        if (!plan_run(phase, &runs.items[i].summary, error))
            return false;
    return !phase->jobs.count || ingest->base == NO_COMMIT ||
           store_list_files(ingest->store, &phase->arena, ingest->base, &phase->base_files, error);
}

bool phase_residuals(Ingest *ingest, Error *error) {
    ResidualsPhase phase = {ingest};
    phase.linker = (Linker){&phase.arena, ingest->inputs, ingest->store, ingest->part.commit};
    const bool done =
        plan(&phase, error) &&
        workers_run(&(Jobs){&phase, phase.jobs.count, ingest->request->options.threads,
                            .produce = produce, .consume = consume},
                    error);
    for (uint32_t i = 0; i < phase.jobs.count; i++)
        arena_release(&phase.jobs.items[i].arena);
    arena_release(&phase.arena);
    return done;
}
