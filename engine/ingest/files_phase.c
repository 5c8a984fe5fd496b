/* files_phase.c: workers read, compress and derive; the calling thread writes the store. */
#include <sys/stat.h>

#include "engine/base/files.h"
#include "engine/ingest/derive.h"
#include "engine/ingest/links.h"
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

static void phase_release(FilesPhase *phase) {
    for (uint32_t i = 0; i < phase->jobs.count; i++)
        arena_release(&phase->jobs.items[i].arena);
}

typedef struct {
    const Ingest *ingest;
    FileJob *job;
    bool store_failed;
} Reading;

static bool read_file(void *context, Error *error) {
    Reading *reading = context;
    const Ingest *ingest = reading->ingest;
    FileJob *job = reading->job;
    const CommitFile *file = &ingest->set->files.items[job->file];
    SCOPED(arena_release) Arena scratch = {0};
    Text content;
    if (!fileset_read(&scratch, ingest->set, file, &content, error))
        return false;
    bool stored = store_prepare_file(ingest->store, &job->arena, ingest->part.commit, file->path,
                                     content, &job->blob, error);
    if (stored && file->role == ROLE_MODULE)
        stored = derive_module(&job->arena, ingest->store, ingest->set, file, content,
                               job->blob.digest, &job->derived, error);
    reading->store_failed = !stored;
    return stored;
}

static bool produce(void *context, size_t number, Error *error) {
    const FilesPhase *phase = context;
    FileJob *job = &phase->jobs.items[number];
    const CommitFile *file = &phase->ingest->set->files.items[job->file];
    Reading reading = {.ingest = phase->ingest, .job = job};
    if (file_work_on(fileset_display_name(file), job->size, read_file, &reading, error))
        return true;
    if (reading.store_failed)
        return false;
    /* A file that cannot be opened, or is too much for memory, leaves only its problem. */
    arena_release(&job->arena);
    job->blob = (PreparedBlob){0};
    job->derived = (Derived){0};
    problem_add(&job->arena, &job->derived.problems, file, error);
    return true;
}

static bool store_file(Ingest *ingest, CommitFile *file, const FileJob *job, Error *error) {
    const PreparedFile prepared = {
        .path = file->path, .role = file->role, .outside = file->outside, .content = job->blob};
    file->content = job->blob.digest;
    file->hashed = true;
    file->first_opaque_line = job->derived.first_opaque_line;
    if (!store_add_file(ingest->store, &ingest->part, &prepared, error))
        return false;
    if (file->role != ROLE_MODULE)
        return true;
    return derive_store(ingest->store, ingest->part.commit, file, &job->derived, error);
}

static bool consume(void *context, size_t number, Error *error) {
    FilesPhase *phase = context;
    Ingest *ingest = phase->ingest;
    FileJob *job = &phase->jobs.items[number];
    CommitFile *file = &ingest->set->files.items[job->file];
    WORKING_ON_FILE(text_of(fileset_display_name(file)));
    if (job->blob.present && !store_file(ingest, file, job, error))
        return false;
    for (uint32_t i = 0; i < job->derived.problems.count; i++)
        ingest_report(ingest, &job->derived.problems.items[i]);
    for (uint32_t i = 0; i < job->derived.references.count; i++)
        source_reference_keep(ingest->arena, &ingest->references[job->file],
                              &job->derived.references.items[i]);
    arena_release(&job->arena);
    phase->bytes_done += job->size;
    progress_update(ingest->request->options.progress, "reading", phase->bytes_done,
                    phase->bytes_total, file->path);
    return true;
}

/* The largest go first, so that no thread is left alone with one at the end. */
static int compare_jobs(const void *left, const void *right) {
    const FileJob *first = left, *second = right;
    if (first->size != second->size)
        return first->size < second->size ? 1 : -1;
    return first->file < second->file ? -1 : 1;
}

static uint64_t size_on_disk(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 ? (uint64_t)status.st_size : 0;
}

bool phase_files(Ingest *ingest, Error *error) {
    const FileSet *set = ingest->set;
    const WorkOptions *options = &ingest->request->options;
    SCOPED(phase_release) FilesPhase phase = {.ingest = ingest};
    links_admit_modules(ingest->set);
    ingest->references = ARENA_ARRAY(ingest->arena, SourceReferenceList, set->files.count);
    for (uint32_t i = 0; i < set->files.count; i++) {
        if (!set->files.items[i].in_share || set->files.items[i].role == ROLE_PASSES)
            continue;
        const FileJob job = {.file = i, .size = size_on_disk(set->files.items[i].origin)};
        phase.bytes_total += job.size;
        VECTOR_PUSH(ingest->arena, &phase.jobs, job);
    }
    VECTOR_SORT(&phase.jobs, compare_jobs);
    const unsigned threads = options->threads ? options->threads : workers_default_threads();
    const Jobs jobs = {.context = &phase,
                       .count = phase.jobs.count,
                       .threads = threads,
                       .window = 4 * (size_t)threads,
                       .produce = produce,
                       .consume = consume};
    progress_update(options->progress, "reading", 0, phase.bytes_total, TEXT(""));
    return workers_run(&jobs, error);
}
