/* residual.c: a program with one module replaced by its residual. */
#include "engine/run/residual.h"

#include "engine/model/residual.h"

CommitFile residual_file(Arena *arena, const CommitFile *module, Text case_name) {
    return (CommitFile){.path = arena_format(arena, "%.*s" RESIDUAL_STAGE_INFIX "%.*s.ll",
                                             TEXT_FORMAT(module->path), TEXT_FORMAT(case_name)),
                        .role = ROLE_DERIVED,
                        .module = module->module,
                        .stage = stage_of_residual(arena, &module->stage, case_name),
                        .config = module->config};
}

LinkedProgram *residual_bind(Arena *arena, const LinkedProgram *original, const LoadedCases *cases,
                             const CommitFile *file, Text content, BoundCase *bound, Error *error) {
    const LlvmModule *residual = llvm_load(arena, file->path.bytes, content, error);
    if (!residual)
        return NULL;
    const uint32_t count = original->program.unit_count;
    VmUnit *units = ARENA_ARRAY(arena, VmUnit, count);
    /* All take the residual's stage, so that its run adds nothing to the original's counts. */
    for (uint32_t i = 0; i < count; i++) {
        units[i] = original->program.units[i];
        units[i].stage = file->stage.name;
    }
    units[bound->entry->unit].module = residual;
    VmProgram *program = vm_link(arena, units, count);
    LinkedProgram *linked = ARENA_NEW(arena, LinkedProgram);
    linked->program =
        (CaseProgram){.arena = arena, .program = program, .units = units, .unit_count = count};
    linked->digest = digest_combine(original->digest, digest_of(content));
    *bound = cases_bind(arena, cases, bound->written, &linked->program);
    if (bound->fit == CASE_FITS)
        return linked;
    error_set(error, "%.*s", TEXT_FORMAT(bound->reason));
    return NULL;
}
