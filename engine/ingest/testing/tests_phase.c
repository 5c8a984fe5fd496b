/* tests_phase.c: the phase that stores the runs of native tests. */
#include "engine/base/files.h"
#include "engine/ingest/phases.h"
#include "engine/ingest/prepared_run.h"
#include "engine/run/archive.h"
#include "engine/run/cases/observe.h"

static bool store_test(const Ingest *ingest, const TestRun *test, Text trace, Error *error) {
    SCOPED(arena_release) Arena arena = {0};
    PreparedRun run;
    /* With no key, no later commit takes the run over. */
    if (!store_prepare_run(ingest->store, &arena, &test->summary, (Digest){0}, test->profile, trace,
                           &run, error))
        return false;
    return store_add_run(ingest->store, &ingest->part, &run, error);
}

/* ---- Values and a trace, for the tests behind findings */

static uint64_t hash_name(FunctionName name) {
    return hash_of(name.symbol, hash_of(name.module, 0));
}

/* The counts stay those of the native run. */
static bool add_values(Arena *arena, const RunProfile *interpreted, TestRun *test, Error *error) {
    RunProfile profile;
    if (!run_profile_unpack(arena, test->profile, &profile, error))
        return false;
    HandleMap by_name = {0};
    for (uint32_t i = 0; i < interpreted->function_count; i++)
        handle_map_set(arena, &by_name, hash_name(interpreted->functions[i].function), i);
    profile.texts = interpreted->texts;
    profile.text_count = interpreted->text_count;
    for (uint32_t i = 0; i < profile.function_count; i++) {
        FunctionProfile *function = &profile.functions[i];
        const uint32_t twin = handle_map_get(&by_name, hash_name(function->function));
        if (twin == TABLE_NONE)
            continue;
        function->observations = interpreted->functions[twin].observations;
        function->statement_count = interpreted->functions[twin].statement_count;
    }
    SCOPED(buffer_release) Buffer packed = {0};
    run_profile_pack(&profile, &packed);
    test->profile = buffer_finish(&packed, arena);
    return true;
}

static bool interpret_and_store(Ingest *ingest, ArchivedProgram *program, TestRun test,
                                Error *error) {
    SCOPED(arena_release) Arena arena = {0};
    RunSummary *summary = &test.summary;
    WORKING_ON_CASE(summary->module, summary->case_name);
    const LinkModule *home = linker_find(&ingest->linker, summary->program, summary->stage);
    if (home && !linker_prepare(&ingest->linker, home, error))
        return false;
    BoundCase bound;
    Error reason;
    if (!test_bind(&arena, &ingest->linker, program, summary, &bound, &reason))
        summary->refusal = error_text(&arena, &reason);
    else if (summary->costs.steps > bound.limits.steps)
        summary->refusal = TEXT("it takes more steps than the limit allows");
    if (summary->refusal.length)
        return store_test(ingest, &test, TEXT(""), error);

    RunSummary interpreted;
    RunProfile profile;
    Trace trace;
    case_observe(&arena, &bound, &interpreted, &profile, &trace);
    summary->refusal = test_refusal(&arena, summary->outcome, &interpreted);
    if (summary->refusal.length)
        return store_test(ingest, &test, TEXT(""), error);
    if (!add_values(&arena, &profile, &test, error))
        return false;
    SCOPED(buffer_release) Buffer packed = {0};
    trace_pack(&trace, &packed);
    return store_test(ingest, &test, buffer_text(&packed), error);
}

static int compare_suspicion(const void *left, const void *right) {
    const TestRun *first = left, *second = right;
    if (first->suspicion != second->suspicion)
        return first->suspicion > second->suspicion ? -1 : 1;
    return text_compare(first->summary.case_name, second->summary.case_name);
}

static bool store_tests(Ingest *ingest, const TestRunList *tests, Error *error) {
    SCOPED(arena_release) Arena arena = {0};
    TestRunList suspects = {0};
    for (uint32_t i = 0; i < tests->count; i++) {
        const TestRun *test = &tests->items[i];
        if (test->suspicion > 0 && test->summary.entry.symbol.length)
            VECTOR_PUSH(&arena, &suspects, *test);
        else if (!store_test(ingest, test, TEXT(""), error))
            return false;
    }
    VECTOR_SORT(&suspects, compare_suspicion);
    SCOPED(archived_program_release) ArchivedProgram program = {0};
    for (uint32_t i = 0; i < suspects.count; i++) {
        const bool is_stored = i < MOST_INTERPRETED_TESTS
                                   ? interpret_and_store(ingest, &program, suspects.items[i], error)
                                   : store_test(ingest, &suspects.items[i], TEXT(""), error);
        if (!is_stored)
            return false;
    }
    return true;
}

/* ---- The whole */

/* Each shard has its own share of them, and so its own file. */
static bool archive_earlier_tests(const Ingest *ingest, const EarlierTests *tests, Error *error) {
    SCOPED(arena_release) Arena arena = {0};
    SCOPED(buffer_release) Buffer packed = {0};
    earlier_tests_pack(tests, &packed);
    const Text name = arena_format(&arena, "irlens-earlier-tests-%u", ingest->request->shard);
    PreparedFile file = {.path = path_join(&arena, ingest->part.config, name),
                         .role = ROLE_EARLIER_TESTS,
                         .outside = true};
    if (!store_prepare_blob(ingest->store, &arena, buffer_text(&packed), &file.content, error))
        return false;
    return store_add_file(ingest->store, &ingest->part, &file, error);
}

bool phase_tests(Ingest *ingest, Error *error) {
    const IngestRequest *request = ingest->request;
    if (request->tests && !store_tests(ingest, request->tests, error))
        return false;
    if (!request->earlier_tests || !request->earlier_tests->commit.length)
        return true;
    return archive_earlier_tests(ingest, request->earlier_tests, error);
}
