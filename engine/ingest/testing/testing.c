/* testing.c: the steps from a project to a stored commit. */
#include "engine/ingest/testing/testing.h"

#include <math.h>

#include "engine/base/files.h"
#include "engine/compare/run_pairs.h"
#include "engine/ingest/testing/earlier_files.h"
#include "engine/ingest/testing/measure.h"
#include "engine/store/read.h"

void testing_release(Testing *testing) {
    workspace_release(&testing->workspace);
    arena_release(&testing->commit_arena);
    arena_release(&testing->arena);
}

/* All that changes how the project is built, so that two such builds do not undo each other. */
static Text flavour_of(Arena *arena, const TestingRequest *request) {
    SCOPED(buffer_release) Buffer flavour = {0};
    const char *const settings[] = {request->ingest.config, request->build.command,
                                    request->build.clang};
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        buffer_format(&flavour, "%s\n", settings[i] ? settings[i] : "");
    for (uint32_t i = 0; i < request->build.arguments.count; i++)
        buffer_format(&flavour, "%.*s\n", TEXT_FORMAT(request->build.arguments.items[i]));
    return buffer_finish(&flavour, arena);
}

static Measurement measurement_of(Testing *testing, Build *build, const BuildOptions *options,
                                  const TestSuite *suite) {
    return (Measurement){.workspace = &testing->workspace,
                         .build = build,
                         .options = options,
                         .suite = suite,
                         .config = text_of(testing->request->ingest.config)};
}

static bool never(void *context, const RunSummary *run) {
    (void)context, (void)run;
    return false;
}

/* After --build ./configure, it is the test command that compiles. */
static bool let_tests_build(Testing *testing, Error *error) {
    Measurement measurement =
        measurement_of(testing, &testing->build, &testing->request->build, &testing->suite);
    measurement.is_suspect = never;
    VECTOR_PUSH(&testing->commit_arena, &measurement.chosen, 0);
    TestRunList runs;
    if (!tests_measure(&testing->commit_arena, &measurement, &runs, error))
        return false;
    if (testing->build.units.count || runs.items[0].summary.outcome != OUTCOME_FAILED)
        return build_check_output(&testing->workspace, &testing->build, error);
    const RunSummary *run = &runs.items[0].summary;
    testing->build.failure = arena_format(&testing->commit_arena, "%.*sThe test command %.*s.",
                                          TEXT_FORMAT(run->output), TEXT_FORMAT(run->message));
    return true;
}

bool testing_build(Testing *testing, const char *commit, Error *error) {
    const TestingRequest *request = testing->request;
    Workspace *workspace = &testing->workspace;
    if (!workspace->is_locked &&
        !workspace_open(&testing->arena, request->project, flavour_of(&testing->arena, request),
                        workspace, error))
        return false;
    arena_release(&testing->commit_arena);
    testing->commit = commit;
    testing->build = (Build){0};
    testing->suite = (TestSuite){0};
    if (!workspace_sync(workspace, commit, error))
        return false;
    if (!project_build(&testing->commit_arena, workspace, &request->build, &testing->build, error))
        return false;
    if (testing->build.failure.length)
        return true;
    if (!tests_list(&testing->commit_arena, workspace, &testing->build, request->test_command,
                    &testing->suite, error))
        return false;
    return testing->build.units.count || let_tests_build(testing, error);
}

static bool passes_filter(Arena *arena, const char *filter, Text name) {
    return !filter || settings_match(arena_format(arena, "*%s*", filter), name) ||
           text_contains(name, filter);
}

/* A test's shard goes by its name, so it stays there when others are added. */
static HandleVector choose_tests(Arena *arena, const TestingRequest *request,
                                 const TestSuite *suite) {
    const IngestRequest *ingest = &request->ingest;
    HandleVector chosen = {0};
    for (uint32_t i = 0; i < suite->tests.count; i++) {
        const Text name = suite->tests.items[i].name;
        if (ingest->shard_count && hash_of(name, 0) % ingest->shard_count != ingest->shard - 1)
            continue;
        if (passes_filter(arena, request->filter, name))
            VECTOR_PUSH(arena, &chosen, i);
    }
    return chosen;
}

static bool matches_any_test(Arena *arena, const char *filter, const TestSuite *suite) {
    for (uint32_t i = 0; i < suite->tests.count; i++)
        if (passes_filter(arena, filter, suite->tests.items[i].name))
            return true;
    return false;
}

/* ---- Which tests to repeat */

typedef struct {
    const Settings *settings;
    StoredCommit commit; /* NO_COMMIT if there is no base */
    StoredRunList runs;
    HandleMap by_input;
    bool may_get_base; /* from a merge, when no test can be repeated any more */
} Baseline;

static const RunSummary *base_run_of(const Baseline *baseline, Digest input) {
    const uint32_t index = handle_map_get(&baseline->by_input, hash_of(digest_text(&input), 0));
    return index == TABLE_NONE ? NULL : &baseline->runs.items[index].summary;
}

static bool differs_from_base(void *context, const RunSummary *run) {
    const Baseline *baseline = context;
    const RunSummary *before = base_run_of(baseline, run->input);
    if (run->outcome == OUTCOME_FAILED)
        return !before || before->outcome != OUTCOME_FAILED;
    if (run->outcome == OUTCOME_SKIPPED || run->costs.steps == 0)
        return false;
    if (baseline->commit.id == NO_COMMIT)
        return baseline->may_get_base;
    /* It may be compared with a good run before the base's. */
    if (!before || before->outcome != OUTCOME_PASSED)
        return true;
    RunSummary like = *run;
    like.stage = before->stage;
    return costs_differ(baseline->settings, before, &like);
}

static double suspicion_of(const Baseline *baseline, const RunSummary *run) {
    const RunSummary *before = base_run_of(baseline, run->input);
    if (run->outcome == OUTCOME_FAILED)
        return before && before->outcome == OUTCOME_FAILED ? 0 : INFINITY;
    for (size_t i = 0; before && i < RUN_MEASURE_COUNT; i++) {
        const RunMeasure *measure = &run_measures[i];
        if (run_cost_change(baseline->settings, measure, before, run) == COST_RISEN)
            return (double)run_measure_total(measure, run) /
                   (double)(run_measure_total(measure, before) + 1);
    }
    return 0;
}

/* A test that did just what it did on the base keeps the base's cycles, if its own are alike. Its
 * profile is then stored once, and its trend is level. */
static bool keep_steady_figures(Arena *arena, Store *store, const Baseline *baseline, TestRun *run,
                                Error *error) {
    RunSummary *summary = &run->summary;
    const uint32_t index =
        handle_map_get(&baseline->by_input, hash_of(digest_text(&summary->input), 0));
    if (index == TABLE_NONE || summary->repeats.count != 1)
        return true;
    const StoredRun *before = &baseline->runs.items[index];
    const RunCosts *costs = &before->summary.costs;
    if (memcmp(costs, &summary->costs, offsetof(RunCosts, estimate)) != 0 ||
        !cycles_are_alike(costs->estimate.cycles, summary->costs.estimate.cycles) || !costs->steps)
        return true;
    SCOPED(arena_release) Arena scratch = {0};
    Text packed;
    RunProfile old, new;
    if (!store_load_blob(store, &scratch, before->profile, &packed, error) ||
        !run_profile_unpack(&scratch, packed, &old, error) ||
        !run_profile_unpack(&scratch, run->profile, &new, error))
        return false;
    if (!run_profiles_have_same_counts(&old, &new))
        return true;
    run->profile = arena_copy_text(arena, packed);
    summary->costs = summary->repeats.least = summary->repeats.greatest = *costs;
    return true;
}

static bool load_baseline(Testing *testing, Store *store, const IngestRequest *request,
                          Baseline *baseline, Error *error) {
    Arena *arena = &testing->commit_arena;
    *baseline = (Baseline){.settings = &testing->files.settings,
                           .may_get_base = request->config || request->shard_count};
    if (!ingest_find_base(arena, store, &testing->files, request, &baseline->commit, error))
        return false;
    if (baseline->commit.id == NO_COMMIT)
        return true;
    if (!store_load_runs(store, arena, baseline->commit.id, &baseline->runs, error))
        return false;
    for (uint32_t i = 0; i < baseline->runs.count; i++)
        handle_map_set(arena, &baseline->by_input,
                       hash_of(digest_text(&baseline->runs.items[i].summary.input), 0), i);
    return true;
}

/* ---- The base's tests on the commit's library */

static bool any_cost_differs(Baseline *baseline, const TestRunList *runs) {
    for (uint32_t i = 0; i < runs->count; i++) {
        const RunSummary *run = &runs->items[i].summary;
        const RunSummary *before = base_run_of(baseline, run->input);
        if (before && run_finished(before) && run_finished(run) && differs_from_base(baseline, run))
            return true;
    }
    return false;
}

static bool passed_and_differs(void *context, const RunSummary *run) {
    return run_finished(run) && differs_from_base(context, run);
}

static bool measure_earlier(Testing *testing, Baseline *baseline, EarlierTests *earlier,
                            Error *error) {
    Arena *arena = &testing->commit_arena;
    const TestingRequest *request = testing->request;
    BuildOptions options = request->build;
    options.keeps_output = true;
    Build build = {0};
    if (!project_build(arena, &testing->workspace, &options, &build, error))
        return false;
    earlier->failure = build.failure;
    if (build.failure.length)
        return true;
    TestSuite suite;
    Error reason;
    if (!tests_list(arena, &testing->workspace, &build, request->test_command, &suite, &reason)) {
        earlier->failure = error_text(arena, &reason);
        return true;
    }
    Measurement measurement = measurement_of(testing, &build, &options, &suite);
    measurement.is_suspect = passed_and_differs;
    measurement.context = baseline;
    const HandleVector chosen = choose_tests(arena, request, &suite);
    for (uint32_t i = 0; i < chosen.count; i++) {
        const NativeTest *test = &suite.tests.items[chosen.items[i]];
        const RunSummary *before =
            base_run_of(baseline, test_identity(measurement.config, test->name));
        if (test->is_counted && before && run_finished(before))
            VECTOR_PUSH(arena, &measurement.chosen, chosen.items[i]);
    }
    return tests_measure(arena, &measurement, &earlier->runs, error);
}

static bool run_earlier_tests(Testing *testing, Store *store, Baseline *baseline,
                              const TestRunList *runs, EarlierTests *earlier, Error *error) {
    if (baseline->commit.id == NO_COMMIT)
        return true;
    EarlierFiles files;
    if (!earlier_files_find(&testing->commit_arena, &testing->workspace, store, &baseline->commit,
                            &testing->files, &files, error))
        return false;
    if (!files.paths.count || (!files.library_differs && !any_cost_differs(baseline, runs)))
        return true;
    earlier->commit = baseline->commit.name;
    if (!earlier_files_restore(&testing->workspace, store, &files, error))
        return false;
    if (!measure_earlier(testing, baseline, earlier, error))
        return false;
    /* The ingest reads the commit's sources from the mirror. */
    return workspace_sync(&testing->workspace, testing->commit, error);
}

/* ---- Storing */

/* Only the runner knows which of the build's programs are tests. */
static bool mark_tests(const Testing *testing, Error *error) {
    SCOPED(arena_release) Arena arena = {0};
    const char *path = path_join(&arena, testing->build.output, TEXT(MANIFEST_NAME)).bytes;
    Manifest manifest;
    if (!manifest_read(&arena, path, &manifest, error))
        return false;
    const TestProgramList programs = tests_list_programs(&arena, &testing->suite);
    manifest_mark_tests(&manifest, testing->build.output, &programs);
    SCOPED(buffer_release) Buffer document = {0};
    manifest_write(&manifest, &document);
    return file_write(path, buffer_text(&document), error);
}

static bool find_files(Testing *testing, IngestRequest *request, Error *error) {
    Arena *arena = &testing->commit_arena;
    if (!mark_tests(testing, error))
        return false;
    const char *settings = testing->request->settings;
    const Text own_settings = path_join(arena, testing->workspace.source, TEXT(SETTINGS_FILE));
    if (!settings && file_exists(own_settings.bytes))
        settings = own_settings.bytes;
    const FileSetRequest wanted = {.paths = &testing->build.output.bytes,
                                   .path_count = 1,
                                   .source_roots = request->source_roots,
                                   .source_root_count = request->source_root_count,
                                   .settings = settings,
                                   .config = request->config,
                                   .shard = request->shard,
                                   .shard_count = request->shard_count};
    return fileset_from_paths(arena, &wanted, &testing->files, error);
}

static IngestRequest ingest_request_of(Testing *testing, const char *name, const char *base) {
    IngestRequest request = testing->request->ingest;
    request.commit = name;
    request.base = base;
    request.repository = testing->workspace.project.bytes;
    const char **roots =
        ARENA_ARRAY(&testing->commit_arena, const char *, request.source_root_count + 2);
    for (uint32_t i = 0; i < request.source_root_count; i++)
        roots[i] = request.source_roots[i];
    roots[request.source_root_count++] = testing->workspace.mirror.bytes;
    if (folder_exists(testing->workspace.build.bytes))
        roots[request.source_root_count++] = testing->workspace.build.bytes;
    request.source_roots = roots;
    return request;
}

bool testing_store(Testing *testing, Store *store, const char *name, const char *base,
                   IngestResult *result, Error *error) {
    Arena *arena = &testing->commit_arena;
    const char *filter = testing->request->filter;
    if (!matches_any_test(arena, filter, &testing->suite))
        return error_set(error, "none of the %u tests matches '%s'", testing->suite.tests.count,
                         filter);
    IngestRequest request = ingest_request_of(testing, name, base);
    if (!find_files(testing, &request, error))
        return false;
    Baseline baseline;
    if (!load_baseline(testing, store, &request, &baseline, error))
        return false;

    Measurement measurement =
        measurement_of(testing, &testing->build, &testing->request->build, &testing->suite);
    measurement.chosen = choose_tests(arena, testing->request, &testing->suite);
    measurement.manifest = testing->files.roots.items[0].manifest;
    measurement.is_suspect = differs_from_base;
    measurement.context = &baseline;
    measurement.checks_programs = true;
    TestRunList runs;
    if (!tests_measure(arena, &measurement, &runs, error))
        return false;
    /* The test command may have compiled more. */
    if (testing->build.kind == BUILD_CUSTOM && !find_files(testing, &request, error))
        return false;
    for (uint32_t i = 0; i < runs.count; i++) {
        if (!keep_steady_figures(arena, store, &baseline, &runs.items[i], error))
            return false;
        runs.items[i].suspicion = suspicion_of(&baseline, &runs.items[i].summary);
    }
    EarlierTests earlier = {0};
    if (!run_earlier_tests(testing, store, &baseline, &runs, &earlier, error))
        return false;

    request.tests = &runs;
    request.earlier_tests = &earlier;
    return ingest_commit(arena, store, &testing->files, &request, result, error);
}

static bool always(void *context, const RunSummary *run) {
    (void)context;
    return run->outcome != OUTCOME_SKIPPED;
}

bool testing_measure(Testing *testing, Text name, RunSummary *run, Error *error) {
    Arena *arena = &testing->commit_arena;
    *run = (RunSummary){0};
    Measurement measurement =
        measurement_of(testing, &testing->build, &testing->request->build, &testing->suite);
    measurement.is_suspect = always;
    for (uint32_t i = 0; i < testing->suite.tests.count; i++)
        if (text_equal(testing->suite.tests.items[i].name, name))
            VECTOR_PUSH(arena, &measurement.chosen, i);
    TestRunList runs;
    if (!tests_measure(arena, &measurement, &runs, error))
        return false;
    if (runs.count)
        *run = runs.items[0].summary;
    return true;
}
