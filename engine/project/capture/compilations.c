/* compilations.c: captures a compilation database: asks each compiler what it is, then compiles the
 * units on several threads and gathers what they made, in the database's order. */
#include "engine/base/files.h"
#include "engine/project/capture/compilation.h"
#include "engine/project/capture/dependencies.h"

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

static const Compiler *find_compiler(Batch *batch, Text program) {
    Arena *arena = batch->staging->arena;
    for (uint32_t i = 0; i < batch->compilers.count; i++)
        if (text_equal(batch->compilers.items[i]->program, program))
            return batch->compilers.items[i];
    Compiler *compiler = ARENA_NEW(arena, Compiler);
    VECTOR_PUSH(arena, &batch->compilers, compiler);
    compiler->program = program;
    compiler_identify(arena, compiler);
    return compiler;
}

static const Compiler *find_clang(Batch *batch) {
    static const char advice[] = "IR needs clang; install it, or name it with --clang";
    static const Compiler missing = {.problem = {advice, sizeof advice - 1}};
    const char *program = clang_locate(batch->staging->arena, batch->staging->options->clang);
    if (!program)
        return &missing;
    return find_compiler(batch, text_of(program));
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
        job_take_definitions(job, &batch->dependencies);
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

/* Copies what a job made out of its arena, and releases that. */
static bool consume(void *context, size_t index, Error *error) {
    (void)error;
    Batch *batch = context;
    UnitJob *job = &batch->jobs[index];
    job_gather(job, &batch->dependencies);
    arena_release(&job->arena);
    progress_update(batch->staging->options->progress, "compiling", index + 1, batch->units.count,
                    job->unit->module);
    return true;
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
    result->skipped_count = skipped.count;
    units_pass_over(staging->arena, &skipped, &result->manifest);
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
