/* residual.c: where the residual of a case is stored, and the program that it runs in. */
#include "engine/run/residual.h"

#include "engine/model/residual.h"

CommitFile residual_file(Arena *arena, const CommitFile *module, Text case_name) {
    return (CommitFile){.path = arena_format(arena, "%.*s" RESIDUAL_STAGE_INFIX "%.*s.ll",
                                             TEXT_FORMAT(module->path), TEXT_FORMAT(case_name)),
                        .role = ROLE_DERIVED,
                        .module = module->module,
                        .stage = arena_format(arena, "%.*s" RESIDUAL_STAGE_INFIX "%.*s",
                                              TEXT_FORMAT(module->stage), TEXT_FORMAT(case_name)),
                        .config = module->config};
}

Text residual_original_stage(Text stage, Text case_name) {
    const size_t length = stage.length - case_name.length;
    const Text start = text_slice(stage, 0, length);
    return text_equal(text_from(stage, length), case_name) &&
                   text_ends_with(start, RESIDUAL_STAGE_INFIX)
               ? text_slice(start, 0, length - strlen(RESIDUAL_STAGE_INFIX))
               : stage;
}

LinkedProgram *residual_bind(Arena *arena, const LinkedProgram *original, const LoadedCases *cases,
                             const CommitFile *file, Text content, BoundCase *bound, Error *error) {
    const uint32_t count = original->program.unit_count;
    const Case *subject = bound->subject;
    LinkedProgram *linked = ARENA_NEW(arena, LinkedProgram);
    VmUnit *units = ARENA_ARRAY(arena, VmUnit, count);
    if (!linked || !units) {
        error_memory(error);
        return NULL;
    }
    /* All take the residual's stage, so that its run adds nothing to the original's counts. */
    for (uint32_t i = 0; i < count; i++) {
        units[i] = original->program.units[i];
        units[i].stage = file->stage;
    }
    if (!(units[bound->entry->unit].module = llvm_load(arena, file->path.bytes, content, error)))
        return NULL;
    *linked = (LinkedProgram){{arena, vm_link(arena, units, count, error), units, count},
                              digest_combine(original->digest, digest_of(content))};
    return linked->program.program &&
                   case_bind(arena, &linked->program, subject,
                             cases->contents[subject - cases->file.cases.items], cases->limits,
                             bound, error) &&
                   (bound->fit == CASE_FITS || error_set(error, "%.*s", TEXT_FORMAT(bound->reason)))
               ? linked
               : NULL;
}
