/* archive.c: from a stored run back to its program and its case. */
#include "engine/run/archive.h"

#include "engine/run/residual.h"
#include "engine/store/shards.h"

bool archive_open(Archive *archive, Store *store, CommitId commit, Error *error) {
    if (!fileset_from_archive(&archive->arena, store, commit, &archive->set, error))
        return false;
    if (!linker_open(&archive->linker, &archive->set, store, commit, error))
        return false;
    TextVector missing = {0};
    if (!store_missing_shards(store, &archive->arena, commit, &missing, error))
        return false;
    archive->lacks_shards = missing.count > 0;
    if (!archive->lacks_shards)
        return true;
    return store_load_runs(store, &archive->arena, commit, &archive->runs, error);
}

void archive_release(Archive *archive) {
    linker_release(&archive->linker);
    arena_release(&archive->arena);
}

void archived_program_release(ArchivedProgram *program) {
    arena_release(&program->arena);
    *program = (ArchivedProgram){0};
}

/* A residual runs in the program of the stage that it was made from. */
static LinkModule *home_of(const Archive *archive, Text module, Text name) {
    const Stage stage = stage_make(name);
    return linker_find(&archive->linker, module,
                       stage_is_residual(&stage) ? stage.parent : stage.name);
}

bool archive_prepare(Archive *archive, Text module, Text stage, Error *error) {
    const LinkModule *home = home_of(archive, module, stage);
    return !home || linker_prepare(&archive->linker, home, error);
}

static bool load_program(const Archive *archive, const RunSummary *run, ArchivedProgram *program,
                         Error *error) {
    LinkModule *home = home_of(archive, run->module, run->stage);
    const CommitFile *inputs =
        home ? fileset_companion(&archive->set, home->file, ROLE_INPUTS) : NULL;
    if (!inputs)
        return error_set(error, "case '%.*s' was not run by the interpreter",
                         TEXT_FORMAT(run->case_name));
    if (home == program->home)
        return true;
    archived_program_release(program);
    if (!cases_load(&program->arena, &archive->set, inputs, &program->cases, error))
        return false;
    const ProgramRequest request = {.home = home, .cases = &program->cases.file};
    if (!program_assemble(&program->arena, &archive->linker, &request, &program->linked, error))
        return false;
    program->home = home;
    return true;
}

static const LinkedProgram *bind_residual(Arena *arena, const Archive *archive,
                                          const ArchivedProgram *program, BoundCase *bound,
                                          Error *error) {
    const CommitFile file = residual_file(arena, program->home->file, bound->subject->name);
    const CommitFile *archived = fileset_find(&archive->set, file.path);
    if (!archived) {
        error_in_file(error, file.path.bytes, "this file is not in the archive");
        return NULL;
    }
    Text content;
    if (!fileset_read(arena, &archive->set, archived, &content, error))
        return NULL;
    return residual_bind(arena, &program->linked, &program->cases, &file, content, bound, error);
}

static bool has_run_with(const Archive *archive, Text case_name, Digest key) {
    for (uint32_t i = 0; i < archive->runs.count; i++) {
        const StoredRun *stored = &archive->runs.items[i];
        if (run_keys_share_sources(stored->key, key) &&
            text_equal(stored->summary.case_name, case_name))
            return true;
    }
    return false;
}

bool test_bind(Arena *arena, const Linker *linker, ArchivedProgram *program, const RunSummary *run,
               BoundCase *bound, Error *error) {
    LinkModule *home = linker_find(linker, run->program, run->stage);
    if (!home)
        return error_set(error, "the program that it starts is not all in the stored IR");
    if (home != program->home) {
        archived_program_release(program);
        if (!program_assemble(&program->arena, linker, &(ProgramRequest){.home = home},
                              &program->linked, error))
            return false;
        program->home = home;
    }
    Case *subject = ARENA_NEW(arena, Case);
    subject->name = arena_copy_text(arena, run->case_name);
    Text rest = run->arguments;
    for (Text word; text_split(&rest, '\0', &word);)
        VECTOR_PUSH(arena, &subject->argv, arena_copy_text(arena, word));
    const Settings *settings = settings_of_module(&linker->set->settings, run->program);
    case_bind(arena, &program->linked.program, subject, NULL, cases_limits(settings), bound);
    if (bound->fit != CASE_FITS)
        return error_set(error, "%.*s", TEXT_FORMAT(bound->reason));
    return true;
}

bool archive_bind(Arena *arena, const Archive *archive, ArchivedProgram *program,
                  const RunSummary *run, BoundCase *bound, Error *error) {
    if (run_is_test(run))
        return test_bind(arena, &archive->linker, program, run, bound, error);
    if (!load_program(archive, run, program, error))
        return false;
    const Case *subject = cases_find_loaded(&program->cases, run->case_name, error);
    if (!subject)
        return false;
    *bound = cases_bind(arena, &program->cases, subject, &program->linked.program);
    if (bound->fit != CASE_FITS)
        return cases_blame(&program->cases.file, subject, bound->reason, error);
    const LinkedProgram *linked = &program->linked;
    if (!text_equal(program->home->file->stage.name, run->stage))
        linked = bind_residual(arena, archive, program, bound, error);
    if (!linked)
        return false;
    if (archive->lacks_shards && !has_run_with(archive, run->case_name, run_key(linked, bound)))
        return error_set(error,
                         "the store lacks a module that case '%s' ran with; merge the other shards",
                         subject->name.bytes);
    return true;
}

static bool load_foreign_program(const Archive *archive, const ForeignCase *foreign,
                                 ArchivedProgram *program, Error *error) {
    LinkModule *home = home_of(archive, foreign->module, foreign->stage);
    if (!home)
        return error_set(error, "there is no LLVM IR of its module");
    if (home == program->home && foreign->old_tests == program->old_tests)
        return true;
    archived_program_release(program);
    program->old_tests = foreign->old_tests;
    program->cases = *foreign->cases;
    program->cases.limits =
        cases_limits(settings_of_module(&archive->set.settings, foreign->module));
    const CommitFile *inputs = fileset_companion(&archive->set, home->file, ROLE_INPUTS);
    LoadedCases own;
    Error ignored; /* the commit's own ingest has told of it */
    if (inputs && cases_load(&program->arena, &archive->set, inputs, &own, &ignored))
        program->cases.file.link = own.file.link;
    ProgramRequest request = {.home = home, .cases = &program->cases.file};
    if (foreign->old_tests)
        request.old_tests = &foreign->old_tests->linker;
    if (!program_assemble(&program->arena, &archive->linker, &request, &program->linked, error))
        return false;
    program->home = home;
    return true;
}

bool archive_bind_foreign(Arena *arena, const Archive *archive, ArchivedProgram *program,
                          const ForeignCase *foreign, BoundCase *bound, Error *error) {
    if (!load_foreign_program(archive, foreign, program, error))
        return false;
    Case *subject = ARENA_NEW(arena, Case);
    *subject = *foreign->subject;
    subject->expect = (CaseExpectation){0};
    subject->command = (Text){0};
    if (foreign->function.length && subject->function.length)
        subject->function = arena_copy_text(arena, foreign->function);
    const Text *contents =
        foreign->cases->contents[foreign->subject - foreign->cases->file.cases.items];
    case_bind(arena, &program->linked.program, subject, contents, program->cases.limits, bound);
    if (bound->fit != CASE_FITS)
        return error_set(error, "%.*s", TEXT_FORMAT(bound->reason));
    return true;
}
