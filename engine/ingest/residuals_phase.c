/* residuals_phase.c: specializes a case's function for that case, runs the case on the result, and
 * stores both as a stage of their own. A job is one stage of one module. Which stages need one is
 * told from what is stored, so a project with no hint and no known argument parses nothing here. */
#include "engine/ingest/derive.h"
#include "engine/ingest/phases.h"
#include "engine/ingest/prepared_run.h"
#include "engine/rewrite/specialize.h"
#include "engine/run/residual.h"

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
    LinkModule *module;
    const CommitFile *inputs;
    const LoadedCases *cases;
    VECTOR(Attempt) attempts;
    Arena arena;
} ResidualJob;

typedef struct {
    Ingest *ingest;
    Arena arena;
    StoredFileList base_files;
    VECTOR(ResidualJob) jobs;
    HandleMap hints; /* by LinkModule: 1 if it calls the hint, 0 if not */
    const CommitFile *loaded_file;
    LoadedCases *loaded;
} ResidualsPhase;

static void phase_release(ResidualsPhase *phase) {
    for (uint32_t i = 0; i < phase->jobs.count; i++)
        arena_release(&phase->jobs.items[i].arena);
    arena_release(&phase->arena);
}

/* ---- Planning */

static bool calls_hint(const FileSummary *file) {
    for (uint32_t i = 0; i < file->item_count; i++)
        for (uint32_t j = 0; j < file->items[i].callee_count; j++)
            if (text_is(file->items[i].callees[j], HINT_NAME))
                return true;
    return false;
}

static bool file_may_have_hint(ResidualsPhase *phase, const LinkModule *module, bool *found,
                               Error *error) {
    const uint64_t key = (uint64_t)(module - phase->ingest->linker.modules);
    const uint32_t known = handle_map_get(&phase->hints, key);
    /* Of another shard's module, only reading it can tell. */
    *found = known == 1 || !module->file->in_share;
    if (known != TABLE_NONE || !module->stored)
        return true;
    SCOPED(arena_release) Arena scratch = {0};
    StoredFile stored = *module->stored;
    if (!store_load_items(phase->ingest->store, &scratch, &stored, error))
        return false;
    *found |= calls_hint(&stored.summary);
    handle_map_set(&phase->arena, &phase->hints, key, *found ? 1 : 0);
    return true;
}

static bool module_may_have_hint(ResidualsPhase *phase, FunctionName entry, bool *found,
                                 Error *error) {
    const LinkModule *module = linker_named(&phase->ingest->linker, entry.module);
    for (; module && !*found; module = module->next)
        if (text_equal(module->file->stage.name, entry.stage) &&
            !file_may_have_hint(phase, module, found, error))
            return false;
    return true;
}

static bool load_cases(ResidualsPhase *phase, const CommitFile *file, Error *error) {
    if (file == phase->loaded_file)
        return true;
    phase->loaded_file = file;
    phase->loaded = ARENA_NEW(&phase->arena, LoadedCases);
    return cases_load(&phase->arena, phase->ingest->set, file, phase->loaded, error);
}

/* Runs come sorted, so those of a job are together. */
static bool plan_run(ResidualsPhase *phase, const RunSummary *run, Error *error) {
    Ingest *ingest = phase->ingest;
    LinkModule *module = linker_find(&ingest->linker, run->module, run->stage);
    const CommitFile *inputs =
        module ? fileset_companion(ingest->set, module->file, ROLE_INPUTS) : NULL;
    if (!inputs || !inputs->in_share || run->stale.length)
        return true;
    if (!load_cases(phase, inputs, error))
        return false;
    const Case *subject = cases_find_loaded(phase->loaded, run->case_name, error);
    if (!subject)
        return true;
    bool wanted = subject->known.count > 0;
    if (!module_may_have_hint(phase, run->entry, &wanted, error))
        return false;
    if (!wanted)
        return true;
    if (!phase->jobs.count || phase->jobs.items[phase->jobs.count - 1].module != module)
        VECTOR_PUSH(&phase->arena, &phase->jobs,
                    (ResidualJob){.module = module, .inputs = inputs, .cases = phase->loaded});
    const Attempt attempt = {.subject = subject,
                             .original = run,
                             .file = residual_file(&phase->arena, module->file, subject->name)};
    VECTOR_PUSH(&phase->arena, &phase->jobs.items[phase->jobs.count - 1].attempts, attempt);
    return linker_prepare(&ingest->linker, module, error);
}

static bool plan(ResidualsPhase *phase, Error *error) {
    const Ingest *ingest = phase->ingest;
    StoredRunList runs = {0};
    if (!store_load_runs(ingest->store, &phase->arena, ingest->part.commit, &runs, error))
        return false;
    for (uint32_t i = 0; i < runs.count; i++)
        if (!plan_run(phase, &runs.items[i].summary, error))
            return false;
    if (!phase->jobs.count || ingest->base == NO_COMMIT)
        return true;
    return store_list_files(ingest->store, &phase->arena, ingest->base, &phase->base_files, error);
}

/* ---- On the workers */

/* One attempt under way. */
typedef struct {
    const Ingest *ingest;
    ResidualJob *job;
    LinkedProgram *linked;
    Attempt *attempt;
    Arena arena;
    Buffer text;
    BoundCase bound;
    ResidualRecord record;
    Error *error;
} Maker;

static void maker_release(Maker *maker) {
    buffer_release(&maker->text);
    arena_release(&maker->arena);
}

/* Keeps what the error says as the attempt's complaint, so that the ingest goes on. */
static void complain(Maker *maker, const char *headline) {
    ResidualJob *job = maker->job;
    maker->attempt->complaint = arena_format(
        &job->arena, "%s: case '%s': %s at stage %.*s: %s", fileset_display_name(job->inputs),
        maker->attempt->subject->name.bytes, headline, TEXT_FORMAT(job->module->file->stage.name),
        error_text(&maker->arena, maker->error).bytes);
}

static void describe_disagreement(const RunSummary *before, const RunSummary *after, Error *error) {
    if (before->outcome != after->outcome)
        error_set(error, "its outcome is '%s' (%.*s), not '%s'", outcome_names[after->outcome],
                  TEXT_FORMAT(after->message), outcome_names[before->outcome]);
    else if (!text_equal(before->returned, after->returned))
        error_set(error, "it returns %.*s, not %.*s", TEXT_FORMAT(after->returned),
                  TEXT_FORMAT(before->returned));
    else if (!text_equal(before->output, after->output))
        error_set(error, "its output differs");
    else
        error_set(error, "its memory differs");
}

/* Runs the case on the residual, if the original's run gave something to compare with. */
static bool check(Maker *maker, const LinkedProgram *linked) {
    const RunSummary *before = maker->attempt->original;
    maker->record.check = RESIDUAL_UNCHECKED;
    if (!outcome_is_normal_end(before->outcome))
        return true;
    RunSummary after;
    if (!run_prepare(maker->ingest->store, &maker->job->arena, &maker->arena, &maker->bound,
                     run_key(linked, &maker->bound), &after, &maker->attempt->run, maker->error))
        return false;
    maker->record.steps_before = before->costs.steps;
    maker->record.steps_after = after.costs.steps;
    maker->record.check = RESIDUAL_AGREES;
    if (!digest_equal(before->result, after.result)) {
        maker->record.check = RESIDUAL_DISAGREES;
        describe_disagreement(before, &after, maker->error);
        complain(maker, "the residual disagrees with the original");
    }
    return true;
}

static bool prepare(Maker *maker) {
    Attempt *attempt = maker->attempt;
    Store *store = maker->ingest->store;
    Arena *arena = &maker->job->arena;
    const Text text = buffer_text(&maker->text);
    SCOPED(buffer_release) Buffer packed = {0};
    residual_record_pack(&maker->record, &packed);
    if (!store_prepare_blob(store, arena, buffer_text(&packed), &attempt->record, maker->error))
        return false;
    if (!store_prepare_file(store, arena, maker->ingest->part.commit, attempt->file.path, text,
                            &attempt->text, maker->error))
        return false;
    attempt->made = true;
    /* With an empty set, since the original's remarks and records are not about this code. */
    return derive_module(arena, store, &(FileSet){0}, &attempt->file, text, attempt->text.digest,
                         &attempt->derived, maker->error);
}

static bool make(Maker *maker) {
    Attempt *attempt = maker->attempt;
    const Case *subject = attempt->subject;
    WORKING_ON_CASE(text_of(maker->job->cases->file.path), subject->name);
    maker->bound = cases_bind(&maker->arena, maker->job->cases, subject, &maker->linked->program);
    if (maker->bound.fit != CASE_FITS)
        return true;
    const VmFunction *entry = maker->bound.entry;
    const bool *reaches = functions_reaching_hint(&maker->arena, entry->module);
    if (!subject->known.count && !reaches[entry->body - entry->module->functions])
        return true;
    attempt->source = entry->module->source.path;
    maker->record = (ResidualRecord){
        .module = entry->name.module, .stage = entry->name.stage, .case_name = subject->name};
    const SpecializeRequest request = {
        .function = entry->body, .arguments = subject, .known = subject->known};
    if (!specialize(&maker->arena, entry->module, &request, &maker->text, &maker->record.residual,
                    maker->error)) {
        complain(maker, "no residual could be made");
        return true;
    }
    const Text text = {buffer_string(&maker->text), maker->text.length};
    const LinkedProgram *linked = residual_bind(&maker->arena, maker->linked, maker->job->cases,
                                                &attempt->file, text, &maker->bound, maker->error);
    if (!linked) {
        complain(maker, "the residual cannot be run");
        return true;
    }
    if (!check(maker, linked))
        return false;
    return prepare(maker);
}

static bool produce(void *context, size_t number, Error *error) {
    const ResidualsPhase *phase = context;
    ResidualJob *job = &phase->jobs.items[number];
    SCOPED(arena_release) Arena modules = {0};
    const ProgramRequest request = {.home = job->module, .cases = &job->cases->file};
    LinkedProgram linked;
    if (!program_assemble(&modules, &phase->ingest->linker, &request, &linked, error))
        return false;
    for (uint32_t i = 0; i < job->attempts.count; i++) {
        SCOPED(maker_release)
        Maker maker = {.ingest = phase->ingest,
                       .job = job,
                       .linked = &linked,
                       .attempt = &job->attempts.items[i],
                       .error = error};
        if (!make(&maker))
            return false;
    }
    return true;
}

/* ---- Storing */

/* A residual's positions mean the sources that its original's do. */
static bool share_sources(ResidualsPhase *phase, const Attempt *attempt, Error *error) {
    const Ingest *ingest = phase->ingest;
    const LinkModule *original = linker_named(&ingest->linker, attempt->original->entry.module);
    while (original && strcmp(fileset_display_name(original->file), attempt->source) != 0)
        original = original->next;
    if (!original || !original->stored)
        return true;
    SourceLinkList links = {0};
    if (!store_load_source_links(ingest->store, &phase->arena, original->stored, &links, error))
        return false;
    if (!links.count)
        return true;
    return store_link_sources(ingest->store, ingest->part.commit, attempt->file.path, &links,
                              error);
}

static bool store_attempt(ResidualsPhase *phase, const Attempt *attempt, Error *error) {
    const Ingest *ingest = phase->ingest;
    const PreparedFile text = {
        .path = attempt->file.path, .role = ROLE_DERIVED, .content = attempt->text};
    const PreparedFile record = {
        .path = arena_format(&phase->arena, "%s" RESIDUAL_RECORD_SUFFIX, text.path.bytes),
        .role = ROLE_DERIVED,
        .content = attempt->record};
    if (!store_add_file(ingest->store, &ingest->part, &text, error))
        return false;
    if (!store_add_file(ingest->store, &ingest->part, &record, error))
        return false;
    if (!derive_store(ingest->store, ingest->part.commit, &attempt->file, &attempt->derived, error))
        return false;
    if (!share_sources(phase, attempt, error))
        return false;
    if (!attempt->run.summary.present)
        return true;
    return store_add_run(ingest->store, &ingest->part, &attempt->run, error);
}

static bool base_has_stage(const ResidualsPhase *phase, const CommitFile *file) {
    for (uint32_t i = 0; i < phase->base_files.count; i++) {
        const FileSummary *summary = &phase->base_files.items[i].summary;
        if (text_equal(summary->module, file->module) &&
            text_equal(summary->stage.name, file->stage.name))
            return true;
    }
    return false;
}

/* A case may well run an interpreter on a program that is not known. So a complaint is kept with
 * the commit only where a residual was asked for, or the base had one. One that disagrees is
 * stored, and stages-disagree tells of it. */
static void report_complaint(const ResidualsPhase *phase, const ResidualJob *job,
                             const Attempt *attempt) {
    Ingest *ingest = phase->ingest;
    const bool expected = attempt->subject->known.count || base_has_stage(phase, &attempt->file);
    ProblemList *list =
        expected && !attempt->made ? &ingest->set->warnings : &ingest->result->warnings;
    const Problem problem = {.path = job->inputs->path,
                             .module = job->inputs->module,
                             .message = arena_copy_text(ingest->arena, attempt->complaint)};
    VECTOR_PUSH(ingest->arena, list, problem);
}

static bool consume(void *context, size_t number, Error *error) {
    ResidualsPhase *phase = context;
    ResidualJob *job = &phase->jobs.items[number];
    for (uint32_t i = 0; i < job->attempts.count; i++) {
        const Attempt *attempt = &job->attempts.items[i];
        if (attempt->made && !store_attempt(phase, attempt, error))
            return false;
        if (attempt->complaint.length)
            report_complaint(phase, job, attempt);
    }
    arena_release(&job->arena);
    progress_update(phase->ingest->request->options.progress, "specializing", number + 1,
                    phase->jobs.count, job->module->file->path);
    return true;
}

bool phase_residuals(Ingest *ingest, Error *error) {
    SCOPED(phase_release) ResidualsPhase phase = {.ingest = ingest};
    if (!plan(&phase, error))
        return false;
    const Jobs jobs = {.context = &phase,
                       .count = phase.jobs.count,
                       .threads = ingest->request->options.threads,
                       .produce = produce,
                       .consume = consume};
    return workers_run(&jobs, error);
}
