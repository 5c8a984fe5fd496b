/* passes_phase.c: dumps of passes. One is read at a time, since a dump can be very large. */
#include "engine/base/files.h"
#include "engine/base/recovery.h"
#include "engine/ingest/phases.h"
#include "engine/passes/reader.h"
#include "engine/run/pass_bisection.h"
#include "engine/store/write.h"

enum { MOST_BISECTED = 20 }; /* cases of one module */

typedef struct {
    Ingest *ingest;
    Arena *arena;
    const CommitFile *dump;
    const StoredRunList *runs;
    PassHistory history;
} DumpWork;

/* A case that cannot run on the dump gets no blame, which is no fault of the ingest. */
static bool bisect_run(DumpWork *work, const RunSummary *run, Error *error) {
    Linker *linker = &work->ingest->linker;
    SCOPED(arena_release) Arena arena = {0};
    LinkModule *home = linker_find(linker, run->module, run->stage);
    const CommitFile *inputs =
        home ? fileset_companion(work->ingest->set, home->file, ROLE_INPUTS) : NULL;
    if (!inputs)
        return true;
    if (!linker_prepare(linker, home, error))
        return false;
    Error ignored;
    LoadedCases cases;
    LinkedProgram program;
    PassBisection found;
    if (!cases_load(&arena, work->ingest->set, inputs, &cases, &ignored) ||
        !program_assemble(&arena, linker, &(ProgramRequest){.home = home, .cases = &cases.file},
                          &program, &ignored))
        return true;
    const BisectionRequest request = {&work->history, &program, &cases,
                                      cases_find_loaded(&cases, run->case_name, &ignored)};
    if (request.subject && passes_bisect(work->arena, &request, &found, &ignored) &&
        found.has_changed)
        VECTOR_PUSH(work->arena, &work->history.blames,
                    (PassBlame){run->case_name, found.sentences});
    return true;
}

static bool bisect_disagreements(DumpWork *work, Error *error) {
    Interner names = {0};
    VECTOR(const RunSummary *) firsts = {0}; /* by name; NULL once it is bisected */
    uint32_t bisected = 0;
    for (uint32_t i = 0; i < work->runs->count && bisected < MOST_BISECTED; i++) {
        const RunSummary *run = &work->runs->items[i].summary;
        if (!text_equal(run->module, work->dump->module) || run->outcome == OUTCOME_UNSUPPORTED)
            continue;
        const uint32_t number = interner_add(work->arena, &names, run->case_name);
        if (number == firsts.count)
            VECTOR_PUSH(work->arena, &firsts, run);
        const RunSummary *first = firsts.items[number];
        if (!first || digest_equal(first->result, run->result))
            continue;
        firsts.items[number] = NULL;
        bisected++;
        if (!bisect_run(work, first, error))
            return false;
    }
    return true;
}

static bool store_history(DumpWork *work, Error *error) {
    const Ingest *ingest = work->ingest;
    SCOPED(buffer_release) Buffer packed = {0};
    pass_history_pack(&work->history, &packed);
    PreparedFile file = {
        .path = pass_history_path(work->arena, work->dump->module, work->dump->stage.label),
        .role = ROLE_DERIVED};
    return store_prepare_file(ingest->store, work->arena, ingest->part.commit, file.path,
                              buffer_text(&packed), &file.content, error) &&
           store_add_file(ingest->store, &ingest->part, &file, error);
}

static bool take_dump(Ingest *ingest, const CommitFile *dump, const StoredRunList *runs,
                      Error *error) {
    SCOPED(arena_release) Arena arena = {0};
    DumpWork work = {ingest, &arena, dump, runs};
    const char *name = fileset_display_name(dump);
    WORKING_ON_FILE(text_of(name));
    Error fault;
    Text content;
    const bool is_read = !dump->stray_link && folder_exists(dump->origin)
                             ? pass_dump_load(&arena, dump->origin, &work.history, &fault)
                             : fileset_read(&arena, ingest->set, dump, &content, &fault) &&
                                   pass_dump_read(&arena, name, content, &work.history, &fault);
    if (!is_read) {
        ingest_report_error(ingest, dump, &fault);
        return true;
    }
    if (work.history.warning.length)
        VECTOR_PUSH(ingest->arena, &ingest->result->warnings,
                    (Problem){.message = arena_format(ingest->arena, "%s: %s", name,
                                                      work.history.warning.bytes)});
    return bisect_disagreements(&work, error) && store_history(&work, error);
}

bool phase_passes(Ingest *ingest, Error *error) {
    SCOPED(arena_release) Arena arena = {0};
    StoredRunList runs = {0};
    bool has_runs = false;
    for (uint32_t i = 0; i < ingest->set->files.count; i++) {
        const CommitFile *file = &ingest->set->files.items[i];
        if (file->role != ROLE_PASSES || !file->in_share)
            continue;
        if (!has_runs && !store_load_runs(ingest->store, &arena, ingest->part.commit, &runs, error))
            return false;
        has_runs = true;
        if (!take_dump(ingest, file, &runs, error))
            return false;
    }
    return true;
}
