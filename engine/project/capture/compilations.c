/* compilations.c: captures a compilation database: asks each compiler what it is, then compiles the
 * units on several threads and gathers what they made, in the database's order. */
#include <stdio.h>

#include "engine/base/files.h"
#include "engine/project/capture/compilation.h"
#include "engine/project/capture/dependencies.h"

enum { NEWEST_CLANG = 40, OLDEST_CLANG = 9 };

typedef struct {
    Staging *staging;
    UnitVector units;
    UnitJob *jobs;
    VECTOR(Compiler *) compilers;
    Dependencies dependencies;
} Batch;

static void batch_release(Batch *batch) {
    if (!batch->jobs)
        return;
    for (uint32_t i = 0; i < batch->units.count; i++)
        arena_release(&batch->jobs[i].arena);
}

/* What program prints for one option; empty, with the compiler's problem set, if it fails. */
static Text ask(Arena *arena, Compiler *compiler, const char *option) {
    TextVector words = {0};
    WORDS_ADD(arena, &words, compiler->program.bytes, option);
    ProcessResult result;
    Error problem;
    if (words_run(arena, &words, (Text){0}, &result, &problem) && result.status == 0)
        return arena_copy_text(arena, text_trim(result.output));
    compiler->problem = arena_format(arena, "cannot run `%s %s`", compiler->program.bytes, option);
    return TEXT("");
}

/* Asks the program itself, since a name such as cc, c++ or mpicc may stand for any compiler. */
static void identify(Arena *arena, Compiler *compiler) {
    Text answer = ask(arena, compiler, "--version");
    const size_t cuda = text_find(answer, "Cuda compilation tools");
    if (cuda != TEXT_NOT_FOUND) {
        compiler->kind = COMPILER_NVCC;
        answer = text_from(answer, cuda);
    } else {
        compiler->kind = text_contains(answer, "clang") ? COMPILER_CLANG : COMPILER_GCC;
    }
    compiler->version = arena_copy_text(arena, text_slice(answer, 0, text_find(answer, "\n")));
    if (compiler->kind != COMPILER_GCC || compiler->problem.length)
        return;
    /* gcc begins with the name that it was called by. */
    const Text release = text_from(compiler->version, text_find(compiler->version, " "));
    compiler->version = arena_format(arena, "gcc%.*s", TEXT_FORMAT(release));
    compiler->machine = ask(arena, compiler, "-dumpmachine");
}

static const Compiler *find_compiler(Batch *batch, Text program) {
    Arena *arena = batch->staging->arena;
    for (uint32_t i = 0; i < batch->compilers.count; i++)
        if (text_equal(batch->compilers.items[i]->program, program))
            return batch->compilers.items[i];
    Compiler *compiler = ARENA_NEW(arena, Compiler);
    VECTOR_PUSH(arena, &batch->compilers, compiler);
    compiler->program = program;
    identify(arena, compiler);
    return compiler;
}

static const Compiler *find_clang(Batch *batch) {
    static const char advice[] = "IR needs clang; install it, or name it with --clang";
    static const Compiler missing = {.problem = {advice, sizeof advice - 1}};
    Arena *arena = batch->staging->arena;
    const char *program = batch->staging->options->clang;
    if (program && strchr(program, '/') && file_exists(program))
        program = path_resolve(arena, program).bytes;
    for (int version = NEWEST_CLANG; !program && version >= OLDEST_CLANG; version--) {
        char name[32];
        snprintf(name, sizeof name, "clang-%d", version);
        program = process_find(arena, name);
    }
    if (!program)
        program = process_find(arena, "clang");
    if (!program)
        return &missing;
    return find_compiler(batch, text_of(program));
}

static void take_definitions(Batch *batch, UnitJob *job) {
    Arena *arena = batch->staging->arena;
    job->definitions = flags_definitions(arena, job->unit, &batch->staging->result->manifest);
    for (uint32_t i = 0; i < job->definitions.count; i++)
        interner_add(arena, &batch->dependencies.defined, job->definitions.items[i].name);
}

static void plan_jobs(Batch *batch) {
    batch->jobs = ARENA_ARRAY(batch->staging->arena, UnitJob, batch->units.count);
    const Compiler *clang = NULL;
    for (uint32_t i = 0; i < batch->units.count; i++) {
        const Compilation *unit = &batch->units.items[i];
        const Compiler *compiler = find_compiler(batch, unit->program);
        UnitJob *job = &batch->jobs[i];
        *job = (UnitJob){
            .staging = batch->staging, .unit = unit, .compiler = compiler, .clang = compiler};
        take_definitions(batch, job);
        if (compiler->kind != COMPILER_GCC)
            continue;
        /* gcc writes no LLVM IR, so clang compiles its units too. */
        if (!clang)
            clang = find_clang(batch);
        job->clang = clang;
    }
}

static bool produce(void *context, size_t index, Error *error) {
    Batch *batch = context;
    UnitJob *job = &batch->jobs[index];
    WORKING_ON_FILE(job->unit->source);
    return unit_compile(job, error);
}

static void describe_sources(Batch *batch, const UnitJob *job, const TextVector *paths,
                             ManifestFile *file) {
    Arena *arena = batch->staging->arena;
    DefinitionList used = dependencies_add(&batch->dependencies, file, paths, &job->definitions);
    flags_add_forced_headers(arena, job->unit, &used);
    file->definitions = definitions_digest(arena, &job->definitions);
    file->used_definitions = definitions_digest(arena, &used);
}

/* Copies what a job made out of its arena, and releases that. */
static bool consume(void *context, size_t index, Error *error) {
    (void)error;
    Batch *batch = context;
    Arena *arena = batch->staging->arena;
    CaptureResult *result = batch->staging->result;
    UnitJob *job = &batch->jobs[index];
    for (uint32_t i = 0; i < job->files.count; i++) {
        ManifestFile file = job->files.items[i];
        Text *const made_by_job[] = {&file.path, &file.stage, &file.flags, &file.cpu};
        for (size_t j = 0; j < COUNT_OF(made_by_job); j++)
            *made_by_job[j] = arena_copy_text(arena, *made_by_job[j]);
        if (file.stage.length)
            describe_sources(batch, job, &job->dependencies.items[i], &file);
        VECTOR_PUSH(arena, &result->manifest.files, file);
    }
    for (uint32_t i = 0; i < job->dropped_flags.count; i++)
        words_include(arena, &result->dropped_flags, job->dropped_flags.items[i]);
    const ManifestFailure failure = {.module = job->unit->module,
                                     .message =
                                         roots_strip(arena, &result->manifest, job->failure)};
    if (failure.message.length)
        VECTOR_PUSH(arena, &result->manifest.failures, failure);
    else
        result->module_count++;
    arena_release(&job->arena);
    progress_update(batch->staging->options->progress, "compiling", index + 1, batch->units.count,
                    job->unit->module);
    return true;
}

/* A change to one of them shows in no module, so the verdict names them. */
static void list_skipped(Staging *staging, const UnitVector *skipped) {
    Manifest *manifest = &staging->result->manifest;
    staging->result->skipped_count = skipped->count;
    for (uint32_t i = 0; i < skipped->count; i++) {
        const Text source = skipped->items[i].source;
        /* A skipped entry of C or C++ precompiles a header, or repeats another entry. */
        if (!word_matches(source, SOURCE_NAMES " " HEADER_NAMES))
            words_add(staging->arena, &manifest->passed_over,
                      roots_strip(staging->arena, manifest, source));
    }
}

/* Of what nvcc compiles, only the device's code is captured. */
static void list_host_code(const Batch *batch) {
    Arena *arena = batch->staging->arena;
    Manifest *manifest = &batch->staging->result->manifest;
    for (uint32_t i = 0; i < batch->units.count; i++) {
        if (batch->jobs[i].compiler->kind != COMPILER_NVCC)
            continue;
        const Text source = roots_strip(arena, manifest, batch->units.items[i].source);
        words_add(arena, &manifest->passed_over,
                  arena_format(arena, "%.*s (host code)", TEXT_FORMAT(source)));
    }
}

bool capture_compile_database(Staging *staging, Error *error) {
    SCOPED(batch_release) Batch batch = {.staging = staging};
    CaptureResult *result = staging->result;
    batch.dependencies = (Dependencies){.arena = staging->arena, .manifest = &result->manifest};
    UnitVector skipped = {0};
    if (!units_read(staging->arena, staging->project.bytes, &batch.units, &skipped, error))
        return false;
    if (!units_find_roots(staging, &batch.units, error))
        return false;
    list_skipped(staging, &skipped);
    units_name(staging->arena, &result->manifest, &batch.units);
    plan_jobs(&batch);
    list_host_code(&batch);
    const Jobs jobs = {.context = &batch,
                       .count = batch.units.count,
                       .threads = staging->options->threads,
                       .produce = produce,
                       .consume = consume};
    if (!workers_run(&jobs, error))
        return false;
    return cmake_find_executables(staging, &batch.units, error);
}
