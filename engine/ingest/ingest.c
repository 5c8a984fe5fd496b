/* ingest.c: the table of phases, run in one transaction. */
#include "engine/base/files.h"
#include "engine/ingest/phases.h"
#include "engine/store/read.h"
#include "engine/store/write.h"

static bool phase_start(Ingest *ingest, Error *error) {
    return store_start_commit(ingest->store, &ingest->result->commit, &ingest->part, error);
}

void ingest_report(Ingest *ingest, const Problem *problem) {
    const uint32_t known = ingest->told.texts.count;
    if (interner_add_copy(ingest->arena, &ingest->told, problem->message) < known)
        return;
    Problem kept = *problem;
    kept.message = ingest->told.texts.items[known];
    VECTOR_PUSH(ingest->arena, &ingest->result->errors, kept);
}

void ingest_report_error(Ingest *ingest, const CommitFile *file, const Error *error) {
    SCOPED(buffer_release) Buffer message = {0};
    error_describe(error, &message);
    ingest_report(
        ingest,
        &(Problem){.path = file->path, .module = file->module, .message = buffer_text(&message)});
}

static bool store_problems(Ingest *ingest, const ProblemList *problems, Error *error) {
    for (uint32_t i = 0; i < problems->count; i++)
        if (!store_add_problem(ingest->store, &ingest->part, &problems->items[i], error))
            return false;
    return true;
}

static void append_problems(Arena *arena, ProblemList *list, const ProblemList *more) {
    for (uint32_t i = 0; i < more->count; i++)
        VECTOR_PUSH(arena, list, more->items[i]);
}

/* The result's own warnings are only printed; the set's stay with the commit. */
static bool phase_problems(Ingest *ingest, Error *error) {
    IngestResult *result = ingest->result;
    append_problems(ingest->arena, &result->errors, &ingest->set->problems);
    append_problems(ingest->arena, &result->warnings, &ingest->set->warnings);
    if (!store_problems(ingest, &result->errors, error))
        return false;
    return store_problems(ingest, &ingest->set->warnings, error);
}

static void summarize_module(Ingest *ingest, const CommitFile *file, const StoredFile *stored) {
    Arena *arena = ingest->arena;
    IngestResult *result = ingest->result;
    Problem problem = {
        .path = file->path, .module = file->module, .message = stored->summary.problem};
    result->module_count++;
    result->function_count += stored->function_count;
    if (problem.message.length) {
        VECTOR_PUSH(arena, &result->errors, problem);
        return;
    }
    const uint32_t unknown = stored->summary.opaque_count;
    if (!unknown)
        return;
    const Text line =
        file->first_opaque_line ? arena_format(arena, ":%u", file->first_opaque_line) : TEXT("");
    problem.message = arena_format(
        arena, "%s%.*s: %u piece%s of unknown syntax, kept opaque and compared as text",
        file->path.bytes, TEXT_FORMAT(line), unknown, plural_ending(unknown));
    VECTOR_PUSH(arena, &result->warnings, problem);
}

/* From the store, so that a module which was derived on an earlier night is told of again. */
static bool phase_summary(Ingest *ingest, Error *error) {
    StoredFileList files = {0};
    if (!store_list_files(ingest->store, ingest->arena, ingest->part.commit, &files, error))
        return false;
    for (uint32_t i = 0; i < files.count; i++) {
        const CommitFile *file = fileset_find(ingest->set, files.items[i].summary.path);
        if (file && file->in_share)
            summarize_module(ingest, file, &files.items[i]);
    }
    return true;
}

static bool phase_judge(Ingest *ingest, Error *error) {
    const StoredCommit *commit = &ingest->result->commit;
    return ingest_prepare_pair(ingest->store, commit->name, commit->base, &ingest->request->options,
                               error);
}

static bool (*const phases[])(Ingest *, Error *) = {
    phase_identify,   phase_start,    phase_plugins,   phase_files,  phase_sources,
    phase_provenance, phase_runs,     phase_residuals, phase_passes, phase_supplied_runs,
    phase_tests,      phase_problems, phase_summary,   phase_judge,  phase_successors,
};

static void ingest_release(Ingest *ingest) {
    linker_release(&ingest->linker);
    folder_discard(&ingest->plugin_folder);
}

static Ingest ingest_start(Arena *arena, Store *store, FileSet *set, const IngestRequest *request,
                           IngestResult *result) {
    *result = (IngestResult){0};
    Ingest ingest = {.arena = arena,
                     .store = store,
                     .set = set,
                     .request = request,
                     .result = result,
                     .part.config = text_of(request->config)};
    if (request->shard_count)
        ingest.part.shard = arena_format(arena, "%u/%u", request->shard, request->shard_count);
    return ingest;
}

bool ingest_find_base(Arena *arena, Store *store, FileSet *set, const IngestRequest *request,
                      StoredCommit *base, Error *error) {
    IngestResult result;
    SCOPED(ingest_release) Ingest ingest = ingest_start(arena, store, set, request, &result);
    if (!phase_identify(&ingest, error))
        return false;
    return store_commit_by_id(store, arena, ingest.base, base, error);
}

bool ingest_commit(Arena *arena, Store *store, FileSet *set, const IngestRequest *request,
                   IngestResult *result, Error *error) {
    SCOPED(ingest_release) Ingest ingest = ingest_start(arena, store, set, request, result);
    SCOPED(transaction_abandon) Transaction transaction = {0};
    if (!transaction_begin(&transaction, store, error))
        return false;
    for (size_t i = 0; i < COUNT_OF(phases); i++)
        if (!phases[i](&ingest, error))
            return false;
    result->commit.id = ingest.part.commit;
    return transaction_commit(&transaction, error);
}
