/* files_phase.c: workers read, compress and derive; the calling thread writes the store. */
#include <sys/stat.h>

#include "engine/base/files.h"
#include "engine/ingest/derive.h"
#include "engine/ingest/phases.h"
#include "engine/store/write.h"

typedef struct {
    uint32_t file;
    uint64_t size;
    Arena arena;
    PreparedBlob blob; /* not present if the file could not be opened */
    Derived derived;
} FileJob;

typedef struct {
    Ingest *ingest;
    VECTOR(FileJob) jobs;
    uint64_t bytes_done, bytes_total;
} FilesPhase;

static bool produce(void *context, size_t number, Error *error) {
    const FilesPhase *phase = context;
    const Ingest *ingest = phase->ingest;
    FileJob *job = &phase->jobs.items[number];
    const CommitFile *file = &ingest->inputs->files.items[job->file];
    SCOPED(arena_release) Arena reading = {0};
    Text content;
    const bool opened = fileset_read(&reading, ingest->inputs, file, &content, error);
    const bool succeeded = opened &&
                           store_prepare_file(ingest->store, &job->arena, ingest->part.commit,
                                              file->path, content, &job->blob, error) &&
                           (file->role != ROLE_MODULE ||
                            derive_module(&job->arena, ingest->store, ingest->inputs, file, content,
                                          job->blob.digest, &job->derived, error));
    arena_release(&reading);
    if (succeeded || (opened && !error->out_of_memory))
        return succeeded;
    /* A file that cannot be opened, or is too much for memory, leaves only its problem. */
    arena_release(&job->arena);
    job->blob = (PreparedBlob){0};
    job->derived = (Derived){0};
    return problem_add(&job->arena, &job->derived.problems, file, error);
}

/* A companion is read for itself, and for each stage of its module. */
static bool is_told(const ProblemList *told, const Problem *problem) {
    for (uint32_t i = 0; i < told->count; i++)
        if (text_equal(told->items[i].message, problem->message))
            return true;
    return false;
}

static bool keep_results(Ingest *ingest, const FileJob *job) {
    Arena *arena = ingest->arena;
    for (uint32_t i = 0; i < job->derived.problems.count; i++) {
        Problem problem = job->derived.problems.items[i];
        if (is_told(&ingest->result->errors, &problem))
            continue;
        problem.message = arena_copy_text(arena, problem.message);
        if (!problem.message.bytes || !VECTOR_PUSH(arena, &ingest->result->errors, problem))
            return false;
    }
    for (uint32_t i = 0; i < job->derived.references.count; i++)
        if (!source_reference_keep(arena, &ingest->references[job->file],
                                   &job->derived.references.items[i]))
            return false;
    return true;
}

static bool consume(void *context, size_t number, Error *error) {
    FilesPhase *phase = context;
    Ingest *ingest = phase->ingest;
    FileJob *job = &phase->jobs.items[number];
    CommitFile *file = &ingest->inputs->files.items[job->file];
    if (job->blob.present) {
        const PreparedFile prepared = {file->path, file->role, file->outside, job->blob};
        if (!store_add_file(ingest->store, &ingest->part, &prepared, error) ||
            (file->role == ROLE_MODULE &&
             !derive_store(ingest->store, ingest->part.commit, file, &job->derived, error)))
            return false;
        file->content = job->blob.digest;
        file->hashed = true;
        file->first_opaque_line = job->derived.first_opaque_line;
    }
    const bool kept = keep_results(ingest, job);
    arena_release(&job->arena);
    progress_update(ingest->request->options.progress, "reading", phase->bytes_done += job->size,
                    phase->bytes_total, file->path);
    return kept || error_memory(error);
}

/* The largest go first, so that no thread is left alone with one at the end. */
static int compare_jobs(const void *left, const void *right) {
    const FileJob *first = left, *second = right;
    if (first->size != second->size)
        return first->size < second->size ? 1 : -1;
    return first->file < second->file ? -1 : 1;
}

bool phase_files(Ingest *ingest, Error *error) {
    const FileSet *inputs = ingest->inputs;
    FilesPhase phase = {ingest};
    if (!(ingest->references =
              ARENA_ARRAY(ingest->arena, SourceReferenceList, inputs->files.count)))
        return error_memory(error);
    for (uint32_t i = 0; i < inputs->files.count; i++) {
        struct stat status;
        if (!inputs->files.items[i].in_share)
            continue;
        const FileJob job = {
            i, stat(inputs->files.items[i].origin, &status) == 0 ? (uint64_t)status.st_size : 0};
        phase.bytes_total += job.size;
        if (!VECTOR_PUSH(ingest->arena, &phase.jobs, job))
            return error_memory(error);
    }
    VECTOR_SORT(&phase.jobs, compare_jobs);
    const unsigned threads = ingest->request->options.threads ? ingest->request->options.threads
                                                              : workers_default_threads();
    progress_update(ingest->request->options.progress, "reading", 0, phase.bytes_total, TEXT(""));
    const bool succeeded = workers_run(
        &(Jobs){&phase, phase.jobs.count, threads, 4 * (size_t)threads, produce, consume}, error);
    for (uint32_t i = 0; i < phase.jobs.count; i++)
        arena_release(&phase.jobs.items[i].arena);
    return succeeded;
}
