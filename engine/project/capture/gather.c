/* gather.c: enters what the units' jobs made in the manifest. */
#include "engine/project/capture/compilation.h"

void job_take_definitions(UnitJob *job, Dependencies *dependencies) {
    Arena *arena = dependencies->arena;
    job->definitions = flags_definitions(arena, job->unit, dependencies->manifest);
    for (uint32_t i = 0; i < job->definitions.count; i++)
        interner_add(arena, &dependencies->defined, job->definitions.items[i].name);
}

static void describe_sources(Dependencies *dependencies, const UnitJob *job,
                             const TextVector *paths, ManifestFile *file) {
    Arena *arena = dependencies->arena;
    DefinitionList used = dependencies_add(dependencies, file, paths, &job->definitions);
    flags_add_forced_headers(arena, job->unit, &used);
    file->definitions = definitions_digest(arena, &job->definitions);
    file->used_definitions = definitions_digest(arena, &used);
}

void job_gather(const UnitJob *job, Dependencies *dependencies) {
    Arena *arena = dependencies->arena;
    CaptureResult *result = job->staging->result;
    for (uint32_t i = 0; i < job->files.count; i++) {
        ManifestFile file = job->files.items[i];
        Text *const made_by_job[] = {&file.path, &file.stage, &file.flags, &file.cpu};
        for (size_t j = 0; j < COUNT_OF(made_by_job); j++)
            *made_by_job[j] = arena_copy_text(arena, *made_by_job[j]);
        if (file.stage.length)
            describe_sources(dependencies, job, &job->dependencies.items[i], &file);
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
}

void units_pass_over(Arena *arena, const UnitVector *skipped, Manifest *manifest) {
    for (uint32_t i = 0; i < skipped->count; i++) {
        const Text source = skipped->items[i].source;
        /* A skipped entry of C or C++ precompiles a header, or repeats another entry. */
        if (!word_matches(source, SOURCE_NAMES " " HEADER_NAMES))
            words_add(arena, &manifest->passed_over, roots_strip(arena, manifest, source));
    }
}
