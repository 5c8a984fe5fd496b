/* replay.c: runs stored cases again, from the archive alone. */
#include <stdlib.h>

#include "engine/ingest/runs_phase.h"
#include "engine/run/assemble.h"
#include "engine/run/difference/first_difference.h"
#include "engine/run/residual.h"
#include "engine/store/read.h"

/* One commit, and the last program that was linked from it. */
typedef struct {
    Store *store;
    CommitId commit;
    Arena *arena, *program_arena;
    FileSet inputs;
    StoredRunList runs;
    Linker linker;
    const CommitFile *module;
    LoadedCases cases;
    LinkedProgram linked;
} Archive;

typedef struct {
    CommitPair pair;
    Arena arena, programs[2];
    Archive before, after;
} PairReplayer;

static bool archive_open(Archive *archive, Error *error) {
    if (archive->linker.arena)
        return true;
    if (!fileset_from_archive(archive->arena, archive->store, archive->commit, &archive->inputs,
                              error) ||
        !store_load_runs(archive->store, archive->arena, archive->commit, &archive->runs, error))
        return false;
    archive->linker = (Linker){archive->arena, &archive->inputs, archive->store, archive->commit};
    return true;
}

static bool is_as_it_ran(const Archive *archive, const RunSummary *run, Digest key) {
    for (uint32_t i = 0; i < archive->runs.count; i++) {
        const StoredRun *stored = &archive->runs.items[i];
        if (link_same_sources(stored->key, key) &&
            text_equal(stored->summary.case_name, run->case_name))
            return true;
    }
    return false;
}

static bool load_program(Archive *archive, const CommitFile *module, const CommitFile *inputs,
                         Error *error) {
    if (archive->program_arena != archive->arena)
        arena_release(archive->program_arena);
    archive->module = NULL;
    if (!linker_prepare(&archive->linker, module, error) ||
        !link_load_cases(archive->program_arena, &archive->inputs, inputs, &archive->cases,
                         error) ||
        !linker_link(archive->program_arena, &archive->linker, module, &archive->cases.file,
                     &archive->linked, error))
        return false;
    archive->module = module;
    return true;
}

static bool bind_residual(const Archive *archive, Arena *arena, LinkedProgram **linked,
                          BoundCase *bound, Error *error) {
    const CommitFile file = residual_file(arena, archive->module, bound->subject->name);
    if (arena->failed)
        return error_memory(error);
    const CommitFile *archived = fileset_find(&archive->inputs, file.path);
    Text content;
    if (!archived)
        return error_at(error, (Location){file.path.bytes}, "this file is not in the archive");
    return fileset_read(arena, &archive->inputs, archived, &content, error) &&
           (*linked = residual_bind(arena, &archive->linked, &archive->cases, &file, content, bound,
                                    error));
}

/* Fails also for a plugin's run, and in a shard's store that lacks a module which the run used. */
static bool archive_bind(Archive *archive, Arena *arena, const RunSummary *run, BoundCase *bound,
                         Error *error) {
    const CommitFile *module = link_find_module(
        &archive->inputs, run->module, residual_original_stage(run->stage, run->case_name));
    const CommitFile *inputs =
        module ? fileset_companion(&archive->inputs, module, ROLE_INPUTS) : NULL;
    if (!inputs)
        return error_set(error, "case '%.*s' was not run by the interpreter",
                         TEXT_FORMAT(run->case_name));
    if (module != archive->module && !load_program(archive, module, inputs, error))
        return false;
    const LoadedCases *cases = &archive->cases;
    const Case *subject = cases_find(&cases->file, run->case_name, error);
    Digest key;
    if (!subject ||
        !case_bind(arena, &archive->linked.program, subject,
                   cases->contents[subject - cases->file.cases.items], cases->limits, bound, error))
        return false;
    if (bound->fit != CASE_FITS)
        return cases_blame(&cases->file, subject, bound->reason, error);
    LinkedProgram *linked = &archive->linked;
    if (!text_equal(module->stage, run->stage) &&
        !bind_residual(archive, arena, &linked, bound, error))
        return false;
    if (!link_run_key(linked, bound, &key))
        return error_memory(error);
    return is_as_it_ran(archive, run, key) ||
           error_set(error,
                     "the store lacks a module that case '%s' ran with; merge the other shards",
                     subject->name.bytes);
}

bool runs_load_case(Arena *arena, Store *store, CommitId commit, const RunSummary *run,
                    BoundCase *bound, Error *error) {
    Archive *archive = ARENA_NEW(arena, Archive);
    if (!archive)
        return error_memory(error);
    *archive = (Archive){store, commit, arena, arena};
    return archive_open(archive, error) && archive_bind(archive, arena, run, bound, error);
}

static bool put_trace(PairReplayer *replayer, Arena *arena, const char *kind, const RunSummary *run,
                      const Trace *trace, Error *error) {
    Store *store = replayer->after.store;
    const PairBlobName name = {kind, run->module, run->stage, run->case_name};
    SCOPED(buffer_release) Buffer packed = {0};
    PreparedBlob blob;
    trace_pack(trace, &packed);
    const bool put = (!packed.failed || error_memory(error)) &&
                     store_prepare_blob(store, arena, buffer_text(&packed), &blob, error) &&
                     store_put_pair_blob(store, replayer->pair, &name, &blob, error);
    buffer_release(&packed);
    return put;
}

static bool find_difference(PairReplayer *replayer, Arena *scratch, const BoundCase *base,
                            const RunSummary *after, const Replay *replay,
                            RunDifference *difference, Error *error) {
    BoundCase bound;
    if (!archive_open(&replayer->after, error))
        return false;
    if (!archive_bind(&replayer->after, scratch, after, &bound, error))
        return !error->out_of_memory;
    ComparedRun earlier = {base, replay->before.costs.steps}, later = {&bound, after->costs.steps};
    return first_difference_find(scratch, &earlier, &later, difference, error) &&
           (!difference->found ||
            (put_trace(replayer, scratch, TRACE_DIFFERENCE_BEFORE, after, &earlier.trace, error) &&
             put_trace(replayer, scratch, TRACE_DIFFERENCE_AFTER, after, &later.trace, error)));
}

/* What a run borrows ends with its program, so the caller gets copies, by way of the packed form.
 */
static bool copy_run(Arena *arena, Replay *replay, const RunDifference *difference, Error *error) {
    SCOPED(buffer_release) Buffer summary = {0};
    SCOPED(buffer_release) Buffer profile = {0};
    run_summary_pack(&replay->before, &summary);
    run_profile_pack(&replay->profile, &profile);
    const Text packed_summary = buffer_finish(&summary, arena),
               packed_profile = buffer_finish(&profile, arena);
    replay->difference = *difference;
    RunPlace *place = &replay->difference.place;
    Text *const texts[] = {&replay->difference.description, &place->source_file,
                           &place->function.module, &place->function.stage,
                           &place->function.symbol};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        *texts[i] = arena_copy_text(arena, *texts[i]);
    if (!packed_summary.bytes || !packed_profile.bytes || arena->failed)
        return error_memory(error);
    replay->replayed = true;
    return run_summary_unpack(arena, packed_summary, &replay->before, error) &&
           run_profile_unpack(arena, packed_profile, &replay->profile, error);
}

static bool replay_case(void *context, Arena *arena, const RunSummary *before,
                        const RunSummary *after, Replay *replay, Error *error) {
    PairReplayer *replayer = context;
    if (!archive_open(&replayer->before, error))
        return false;
    SCOPED(arena_release) Arena scratch = {0};
    BoundCase bound;
    RunDifference difference = {0};
    const bool sound = !archive_bind(&replayer->before, &scratch, before, &bound, error)
                           ? !error->out_of_memory
                           : case_run(&scratch, &bound, &(CaseWatch){.profile = &replay->profile},
                                      &replay->before, error) &&
                                 (digest_equal(replay->before.result, after->result) ||
                                  after->outcome == OUTCOME_UNSUPPORTED ||
                                  find_difference(replayer, &scratch, &bound, after, replay,
                                                  &difference, error)) &&
                                 copy_run(arena, replay, &difference, error);
    arena_release(&scratch);
    return sound;
}

bool runs_replayer_create(Store *store, CommitPair pair, Replayer *replayer, Error *error) {
    PairReplayer *made = calloc(1, sizeof *made);
    *replayer = (Replayer){replay_case, made};
    if (!made)
        return error_memory(error);
    made->pair = pair;
    made->before = (Archive){store, pair.base, &made->arena, &made->programs[0]};
    made->after = (Archive){store, pair.commit, &made->arena, &made->programs[1]};
    return true;
}

void runs_replayer_destroy(Replayer *replayer) {
    PairReplayer *made = replayer->context;
    if (!made)
        return;
    arena_release(&made->programs[0]);
    arena_release(&made->programs[1]);
    arena_release(&made->arena);
    free(made);
}
