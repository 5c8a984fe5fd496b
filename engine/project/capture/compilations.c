/* compilations.c: captures a compilation database: asks each compiler what it is, then compiles the
 * units on several threads and gathers what they made, in the database's order. */
#include <stdio.h>

#include "engine/base/files.h"
#include "engine/project/capture/compilation.h"

enum { NEWEST_CLANG = 40, OLDEST_CLANG = 9 };

typedef struct {
    Staging *staging;
    UnitVector units;
    UnitJob *jobs;
    VECTOR(Compiler *) compilers;
} Batch;

/* What program prints for one option; empty, with the compiler's problem set, if it fails. */
static Text ask(Arena *arena, Compiler *compiler, const char *option) {
    TextVector words = {0};
    WORDS_ADD(arena, &words, compiler->program.bytes, option);
    ProcessResult result;
    Error problem = {0};
    if (words_run(arena, &words, (Text){0}, &result, &problem) && result.status == 0)
        return arena_copy_text(arena, text_trim(result.output));
    arena->failed |= problem.out_of_memory;
    compiler->problem = arena_format(arena, "cannot run `%s %s`", compiler->program.bytes, option);
    return TEXT("");
}

/* Names such as cc, c++ and mpicc do not tell what they are. */
static void identify(Arena *arena, Compiler *compiler) {
    const Text answer = ask(arena, compiler, "--version");
    const size_t cuda = text_find(answer, "Cuda compilation tools");
    compiler->kind = cuda != TEXT_NOT_FOUND           ? COMPILER_NVCC
                     : text_contains(answer, "clang") ? COMPILER_CLANG
                                                      : COMPILER_GCC;
    const Text from_version = text_from(answer, cuda == TEXT_NOT_FOUND ? 0 : cuda);
    compiler->version =
        arena_copy_text(arena, text_slice(from_version, 0, text_find(from_version, "\n")));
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
    if (!compiler || !VECTOR_PUSH(arena, &batch->compilers, compiler))
        return NULL;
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
    program = program ? program : process_find(arena, "clang");
    return program ? find_compiler(batch, text_of(program)) : &missing;
}

static bool plan(Batch *batch) {
    batch->jobs = ARENA_ARRAY(batch->staging->arena, UnitJob, batch->units.count);
    const Compiler *clang = NULL;
    for (uint32_t i = 0; batch->jobs && i < batch->units.count; i++) {
        UnitJob *job = &batch->jobs[i];
        *job = (UnitJob){.staging = batch->staging, .unit = &batch->units.items[i]};
        job->compiler = job->clang = find_compiler(batch, job->unit->program);
        if (job->compiler && job->compiler->kind == COMPILER_GCC)
            job->clang = clang = clang ? clang : find_clang(batch);
    }
    return !batch->staging->arena->failed;
}

static bool produce(void *context, size_t index, Error *error) {
    return unit_compile(&((Batch *)context)->jobs[index], error);
}

static bool consume(void *context, size_t index, Error *error) {
    Batch *batch = context;
    Arena *arena = batch->staging->arena;
    CaptureResult *result = batch->staging->result;
    UnitJob *job = &batch->jobs[index];
    bool kept = true;
    for (uint32_t i = 0; i < job->files.count; i++) {
        ManifestFile file = job->files.items[i];
        Text *const made_by_job[] = {&file.path, &file.stage, &file.flags, &file.cpu};
        for (size_t j = 0; j < COUNT_OF(made_by_job); j++)
            *made_by_job[j] = arena_copy_text(arena, *made_by_job[j]);
        kept &= VECTOR_PUSH(arena, &result->manifest.files, file);
    }
    for (uint32_t i = 0; i < job->dropped_flags.count; i++)
        words_include(arena, &result->dropped_flags, job->dropped_flags.items[i]);
    const ManifestFailure failure = {job->unit->module,
                                     roots_strip(arena, &result->manifest, job->failure)};
    if (failure.message.length)
        kept &= VECTOR_PUSH(arena, &result->manifest.failures, failure);
    else
        result->module_count++;
    arena_release(&job->arena);
    progress_update(batch->staging->options->progress, "compiling", index + 1, batch->units.count,
                    job->unit->module);
    return (kept && !arena->failed) || error_memory(error);
}

bool capture_compile_database(Staging *staging, Error *error) {
    Batch batch = {.staging = staging};
    CaptureResult *result = staging->result;
    if (!units_read(staging->arena, staging->project.bytes, &batch.units, &result->skipped_count,
                    error) ||
        !units_find_roots(staging, &batch.units, error))
        return false;
    if (!units_name(staging->arena, &result->manifest, &batch.units) || !plan(&batch))
        return error_memory(error);
    const Jobs jobs = {.context = &batch,
                       .count = batch.units.count,
                       .threads = staging->options->threads,
                       .produce = produce,
                       .consume = consume};
    const bool compiled = workers_run(&jobs, error);
    for (uint32_t i = 0; i < batch.units.count; i++)
        arena_release(&batch.jobs[i].arena);
    return compiled && cmake_find_executables(staging, &batch.units, error);
}
