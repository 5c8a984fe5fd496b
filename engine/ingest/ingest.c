/* ingest.c: the table of phases, run in one transaction. */
#include "engine/base/files.h"
#include "engine/ingest/phases.h"
#include "engine/ingest/runs_phase.h"
#include "engine/store/read.h"

static bool phase_start(Ingest *ingest, Error *error) {
    return store_start_commit(ingest->store, &ingest->result->commit, &ingest->part, error);
}

static bool phase_runs(Ingest *ingest, Error *error) {
    return runs_ingest(ingest->arena, ingest->store, ingest->inputs, &ingest->part, ingest->base,
                       &ingest->request->options, &ingest->result->errors, error);
}

static bool store_problems(Ingest *ingest, const ProblemList *problems, ProblemList *told,
                           Error *error) {
    for (uint32_t i = 0; i < problems->count; i++) {
        if (!store_add_problem(ingest->store, &ingest->part, &problems->items[i], error))
            return false;
        if (told && !VECTOR_PUSH(ingest->arena, told, problems->items[i]))
            return error_memory(error);
    }
    return true;
}

static bool phase_problems(Ingest *ingest, Error *error) {
    IngestResult *result = ingest->result;
    return store_problems(ingest, &result->errors, NULL, error) &&
           store_problems(ingest, &ingest->inputs->problems, &result->errors, error) &&
           store_problems(ingest, &ingest->inputs->warnings, &result->warnings, error);
}

static bool tell(Ingest *ingest, ProblemList *list, const CommitFile *file, Text message) {
    return message.bytes &&
           VECTOR_PUSH(ingest->arena, list, (Problem){file->path, file->module, message});
}

static bool tell_of_module(Ingest *ingest, const CommitFile *file, const StoredFile *stored) {
    IngestResult *result = ingest->result;
    const uint32_t unknown = stored->summary.opaque_count;
    result->module_count++;
    result->function_count += stored->function_count;
    if (stored->summary.problem.length)
        return tell(ingest, &result->errors, file, stored->summary.problem);
    const Text line = file->first_opaque_line
                          ? arena_format(ingest->arena, ":%u", file->first_opaque_line)
                          : TEXT("");
    return (stored->function_count ||
            tell(ingest, &result->warnings, file,
                 arena_format(ingest->arena, "%s: no function was found", file->path.bytes))) &&
           (!unknown ||
            tell(ingest, &result->warnings, file,
                 arena_format(
                     ingest->arena,
                     "%s%.*s: %u piece%s of unknown syntax, kept opaque and compared as text",
                     file->path.bytes, TEXT_FORMAT(line), unknown, unknown == 1 ? "" : "s")));
}

/* From the store, so that a module which was derived on an earlier night is told of again. */
static bool phase_summary(Ingest *ingest, Error *error) {
    StoredFileList files = {0};
    if (!store_list_files(ingest->store, ingest->arena, ingest->part.commit, &files, error))
        return false;
    for (uint32_t i = 0; i < files.count; i++) {
        const CommitFile *file = fileset_find(ingest->inputs, files.items[i].summary.path);
        if (file && file->in_share && !tell_of_module(ingest, file, &files.items[i]))
            return error_memory(error);
    }
    return true;
}

static bool phase_judge(Ingest *ingest, Error *error) {
    const StoredCommit *commit = &ingest->result->commit;
    return ingest_prepare_pair(ingest->store, commit->name, commit->base, &ingest->request->options,
                               error);
}

static bool (*const phases[])(Ingest *, Error *) = {
    phase_identify,  phase_start,         phase_plugins,  phase_files,   phase_sources, phase_runs,
    phase_residuals, phase_supplied_runs, phase_problems, phase_summary, phase_judge,
};

bool ingest_commit(Arena *arena, Store *store, FileSet *inputs, const IngestRequest *request,
                   IngestResult *result, Error *error) {
    *result = (IngestResult){0};
    Ingest ingest = {arena,   store,  inputs,
                     request, result, .part.config = text_of(request->config)};
    if (request->shard_count &&
        !(ingest.part.shard = arena_format(arena, "%u/%u", request->shard, request->shard_count))
             .bytes)
        return error_memory(error);
    bool succeeded = store_begin(store, error);
    for (size_t i = 0; succeeded && i < COUNT_OF(phases); i++)
        succeeded = phases[i](&ingest, error);
    if (ingest.plugin_folder)
        folder_remove(ingest.plugin_folder, &(Error){0});
    result->commit.id = ingest.part.commit;
    if (succeeded && store_end(store, error))
        return true;
    store_abandon(store);
    return false;
}
