/* compilations.c: captures a compilation database: asks each compiler what it is, then compiles the
 * units on several threads and gathers what they made, in the database's order. */
#include "engine/base/files.h"
#include "engine/model/cases/cases.h"
#include "engine/project/capture/links.h"
#include "engine/project/capture/reuse.h"

typedef struct {
    Staging *staging;
    UnitVector units;
    UnitJob *jobs;
    VECTOR(Compiler *) compilers;
    Dependencies dependencies;
    Reuse reuse;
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
        /* gcc writes no LLVM IR, so clang compiles its units too. */
        if (compiler->kind == COMPILER_GCC && !clang)
            clang = find_clang(batch);
        if (compiler->kind == COMPILER_GCC)
            job->clang = clang;
        batch->staging->result->reused_count += reuse_take(&batch->reuse, job);
    }
}

static bool produce(void *context, size_t index, Error *error) {
    Batch *batch = context;
    UnitJob *job = &batch->jobs[index];
    WORKING_ON_FILE(job->unit->source);
    return job->files.count || unit_compile(job, error);
}

/* Copies what a job made out of its arena, and releases that. */
static bool consume(void *context, size_t index, Error *error) {
    (void)error;
    Batch *batch = context;
    UnitJob *job = &batch->jobs[index];
    job_gather(job, &batch->dependencies);
    reuse_note(&batch->reuse, job);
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

static bool choose_target(LinkGraph *graph, Text name, Interner *modules, Error *error) {
    NearestName nearest = {.wanted = name};
    for (uint32_t i = 0; i < graph->units->count; i++) {
        const Compilation *unit = &graph->units->items[i];
        if (unit->target.length)
            nearest_name_offer(&nearest, unit->target);
        if (text_equal(unit->target, name))
            interner_add(graph->arena, modules, unit->module);
    }
    for (uint32_t i = 0; i < graph->links->count; i++) {
        if (!text_equal(graph->links->items[i].target, name))
            continue;
        nearest_name_offer(&nearest, name);
        const TextVector linked = link_graph_describe(graph, &graph->links->items[i]).modules;
        for (uint32_t j = 0; j < linked.count; j++)
            interner_add(graph->arena, modules, linked.items[j]);
    }
    if (!nearest.name.length)
        return error_set(
            error, "--target needs a build by CMake or Meson, whose objects name their targets");
    return nearest.distance == 0 ||
           error_set(error, "there is no target '%s'; the nearest is '%.*s'", name.bytes,
                     TEXT_FORMAT(nearest.name));
}

/* Lists the executables, and drops the units that the chosen targets do not need. */
static bool follow_links(Batch *batch, const UnitVector *skipped, Error *error) {
    Arena *arena = batch->staging->arena;
    Manifest *manifest = &batch->staging->result->manifest;
    const TextVector *targets = &batch->staging->options->targets;
    const LinkList links =
        build_folder_links(arena, units_build_folder(batch->staging, &batch->units));
    LinkGraph graph = {.arena = arena, .links = &links, .units = &batch->units};
    link_graph_index(&graph);
    Interner chosen = {0}, other_objects = {0};
    for (uint32_t i = 0; i < targets->count; i++)
        if (!choose_target(&graph, targets->items[i], &chosen, error))
            return false;
    for (uint32_t i = 0; i < links.count; i++) {
        if (targets->count && !words_contain(targets, links.items[i].target))
            continue;
        const ManifestExecutable executable = link_graph_describe(&graph, &links.items[i]);
        if (link_makes_program(&links.items[i]) && executable.modules.count)
            VECTOR_PUSH(arena, &manifest->executables, executable);
    }
    for (uint32_t i = 0; i < skipped->count; i++)
        interner_add(arena, &other_objects,
                     path_normalize(arena, path_join(arena, skipped->items[i].directory,
                                                     skipped->items[i].object)));
    for (uint32_t i = 0; i < graph.unknown_objects.texts.count; i++)
        if (interner_find(&other_objects, graph.unknown_objects.texts.items[i]) == TABLE_NONE)
            words_add(arena, &manifest->passed_over,
                      roots_strip(arena, manifest, graph.unknown_objects.texts.items[i]));
    uint32_t kept = 0;
    for (uint32_t i = 0; i < batch->units.count; i++)
        if (!targets->count || interner_find(&chosen, batch->units.items[i].module) != TABLE_NONE)
            batch->units.items[kept++] = batch->units.items[i];
    batch->units.count = kept;
    return true;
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
    units_pass_over(staging->arena, &skipped, &result->manifest);
    units_name(staging->arena, &result->manifest, &batch.units);
    if (!follow_links(&batch, &skipped, error))
        return false;
    reuse_start(&batch.reuse, staging);
    plan_jobs(&batch);
    list_host_code(&batch);
    const Jobs jobs = {.context = &batch,
                       .count = batch.units.count,
                       .threads = staging->options->threads,
                       .produce = produce,
                       .consume = consume};
    if (!workers_run(&jobs, error))
        return false;
    reuse_finish(&batch.reuse);
    return true;
}
