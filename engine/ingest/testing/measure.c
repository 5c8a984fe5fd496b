/* measure.c: rounds of runs. The first has every test, and each later one those still in doubt. */
#include "engine/ingest/testing/measure.h"

#include "engine/base/files.h"
#include "engine/base/mutex.h"
#include "engine/listing/names.h"
#include "engine/project/tests/command.h"
#include "engine/run/native/counts.h"

enum { RUNS_OF_STEADY_COST = 2, RUNS_OF_FAILURE = 3, RUNS_OF_VARYING_COST = 7 };

typedef struct {
    Arena *arena;
    pthread_mutex_t lock; /* of the arena */
    const Measurement *measurement;
    const CountPlans *plans;
    TestRunList *runs;
    HandleVector round; /* indices into runs */
} Measurer;

Digest test_identity(Text config, Text name) {
    return digest_combine(digest_combine(digest_of(TEXT("test")), digest_of(config)),
                          digest_of(name));
}

static bool load_plans(Measurer *measurer, Error *error) {
    const Measurement *measurement = measurer->measurement;
    CountPlans *plans = count_plans_create(measurer->arena);
    measurer->plans = plans;
    for (uint32_t i = 0; i < measurement->build->units.count; i++) {
        const BuiltUnit *unit = &measurement->build->units.items[i];
        const Text module = path_join(measurer->arena, measurement->config, unit->module);
        if (!count_plans_add(plans, module, unit->stage, unit->plan.bytes, error))
            return false;
    }
    return true;
}

/* The function that a test's page starts from: its own body, else main, else any. NULL for none. */
static const FunctionName *choose_entry(Arena *scratch, const NativeTest *test,
                                        const RunProfile *profile) {
    enum { ANY = 1, IN_TEST_MODULE, MAIN, OWN };
    Text word = test->own_name;
    for (size_t at = 0; at < test->own_name.length; at++)
        if (strchr(".:", test->own_name.bytes[at]))
            word = text_from(test->own_name, at + 1);
    const char *own = arena_copy_text(scratch, word).bytes;
    const FunctionName *best = NULL;
    int best_rank = 0;
    for (uint32_t i = 0; i < profile->function_count; i++) {
        const FunctionName *name = &profile->functions[i].function;
        int rank = path_is_of_tests(name->module) ? IN_TEST_MODULE : ANY;
        if (text_is(name->symbol, "main"))
            rank = MAIN;
        if (rank == IN_TEST_MODULE && *own && text_contains(name->symbol, own))
            rank = OWN;
        if (rank > best_rank) {
            best = name;
            best_rank = rank;
        }
    }
    return best;
}

/* Paths in the mirror become relative, as the user knows them. */
static Text without_mirror(Arena *arena, const Workspace *workspace, Text output) {
    const Text prefix = arena_format(arena, "%.*s/", TEXT_FORMAT(workspace->mirror));
    SCOPED(buffer_release) Buffer kept = {0};
    for (size_t at; (at = text_find(output, prefix.bytes)) != TEXT_NOT_FOUND;) {
        buffer_add_text(&kept, text_slice(output, 0, at));
        output = text_from(output, at + prefix.length);
    }
    buffer_add_text(&kept, output);
    return buffer_finish(&kept, arena);
}

static void set_outcome(RunSummary *summary, Outcome outcome) {
    summary->outcome = outcome;
    summary->result = summary->state = digest_of(text_of(outcome_names[outcome]));
}

/* The run that stands for a test is the first that passed, else the first of all. */
static void keep_run(Measurer *measurer, TestRun *run, const TestResult *result,
                     const FunctionName *entry, Text profile, RunCosts costs) {
    HOLDING(&measurer->lock);
    Arena *arena = measurer->arena;
    RunSummary *summary = &run->summary;
    const bool is_first = summary->repeats.count++ == 0;
    const bool had_passed = !is_first && summary->outcome == OUTCOME_PASSED;
    if (result->outcome == OUTCOME_FAILED && summary->repeats.failures++ == 0)
        summary->output = without_mirror(arena, measurer->measurement->workspace, result->output);
    if (had_passed && result->outcome == OUTCOME_PASSED)
        run_costs_widen(&summary->repeats.least, &summary->repeats.greatest, &costs);
    if (!is_first && (had_passed || result->outcome != OUTCOME_PASSED))
        return;
    set_outcome(summary, result->outcome);
    summary->message = arena_copy_text(arena, result->message);
    summary->repeats.needs_others = result->has_partial_counts && result->outcome == OUTCOME_PASSED;
    if (summary->repeats.needs_others)
        summary->message =
            TEXT("passes only among the other tests of its program, so it has no cost");
    summary->costs = summary->repeats.least = summary->repeats.greatest = costs;
    run->profile = arena_copy_text(arena, profile);
    if (!entry)
        return;
    summary->entry = *entry;
    summary->module = entry->module;
    summary->stage = entry->stage;
}

static bool take_result(void *context, uint32_t position, const TestResult *result, Error *error) {
    Measurer *measurer = context;
    const Measurement *measurement = measurer->measurement;
    const uint32_t index = measurer->round.items[position];
    const NativeTest *test = &measurement->suite->tests.items[measurement->chosen.items[index]];
    /* A command such as `make check` builds its own programs. It is the only test, so no other
     * thread is here. */
    if (measurement->build->kind == BUILD_CUSTOM && measurement->suite->tests.count == 1) {
        if (!build_collect(measurer->arena, measurement->workspace, measurement->options,
                           measurement->build, error))
            return false;
        if (!load_plans(measurer, error))
            return false;
    }
    SCOPED(arena_release) Arena scratch = {0};
    SCOPED(buffer_release) Buffer packed = {0};
    RunProfile profile = {0};
    RunCosts costs = {0};
    if (test->is_counted && result->outcome != OUTCOME_SKIPPED) {
        if (!counts_load(&scratch, measurer->plans, result->counts, result->startup_counts,
                         &profile, &costs, error))
            return false;
        run_profile_pack(&profile, &packed);
    }
    keep_run(measurer, &measurer->runs->items[index], result,
             choose_entry(&scratch, test, &profile), buffer_text(&packed), costs);
    return true;
}

/* Cycles differ a little with the addresses that a program gets. */
static bool costs_vary(const Repeats *repeats) {
    const RunCosts *least = &repeats->least, *greatest = &repeats->greatest;
    if (memcmp(least, greatest, offsetof(RunCosts, estimate)) != 0)
        return true;
    return !cycles_are_alike(least->estimate.cycles, greatest->estimate.cycles);
}

static bool needs_another_run(const Measurement *measurement, const RunSummary *run) {
    const Repeats *repeats = &run->repeats;
    if (repeats->count == 0)
        return true;
    if (!measurement->is_suspect(measurement->context, run))
        return false;
    if (run->outcome == OUTCOME_FAILED)
        return repeats->count < RUNS_OF_FAILURE;
    const uint32_t wanted = costs_vary(repeats) ? RUNS_OF_VARYING_COST : RUNS_OF_STEADY_COST;
    return repeats->count - repeats->failures < wanted && repeats->count < 2 * RUNS_OF_VARYING_COST;
}

static TestRequest start_round(Measurer *measurer, TestTaker *take, void *context) {
    const BuildOptions *options = measurer->measurement->options;
    measurer->round.count = 0;
    return (TestRequest){.threads = options->threads,
                         .progress = options->progress,
                         .take = take,
                         .context = context};
}

static void add_to_round(Measurer *measurer, uint32_t run, TestRequest *request) {
    VECTOR_PUSH(measurer->arena, &measurer->round, run);
    VECTOR_PUSH(measurer->arena, &request->chosen, measurer->measurement->chosen.items[run]);
}

/* ---- Each program with all its tests, as the project's own runner starts it */

typedef struct {
    Measurer *measurer;
    uint32_t *failures; /* by run */
} ProgramCheck;

static bool take_joint_result(void *context, uint32_t position, const TestResult *result,
                              Error *error) {
    (void)error;
    const ProgramCheck *check = context;
    Measurer *measurer = check->measurer;
    if (result->outcome != OUTCOME_FAILED)
        return true;
    HOLDING(&measurer->lock);
    const uint32_t index = measurer->round.items[position];
    RunSummary *summary = &measurer->runs->items[index].summary;
    summary->repeats.count++;
    summary->repeats.failures++;
    summary->output =
        without_mirror(measurer->arena, measurer->measurement->workspace, result->output);
    if (++check->failures[index] < RUNS_OF_FAILURE)
        return true;
    set_outcome(summary, OUTCOME_FAILED);
    summary->message = TEXT("passes alone, but not among the other tests of its program");
    return true;
}

static bool check_programs(Measurer *measurer, Error *error) {
    Arena *arena = measurer->arena;
    const Measurement *measurement = measurer->measurement;
    const TestRunList *runs = measurer->runs;
    bool *is_sound = ARENA_ARRAY(arena, bool, measurement->suite->tests.count);
    for (uint32_t i = 0; i < runs->count; i++)
        is_sound[measurement->chosen.items[i]] = runs->items[i].summary.outcome != OUTCOME_FAILED;
    const TestSuite joined = tests_join(arena, measurement->suite, is_sound);
    ProgramCheck check = {measurer, ARENA_ARRAY(arena, uint32_t, runs->count)};
    for (uint32_t round = 0; round < RUNS_OF_FAILURE; round++) {
        TestRequest request = start_round(measurer, take_joint_result, &check);
        for (uint32_t i = 0; i < runs->count; i++)
            if (joined.tests.items[measurement->chosen.items[i]].command &&
                runs->items[i].summary.outcome == OUTCOME_PASSED && check.failures[i] == round)
                add_to_round(measurer, i, &request);
        if (request.chosen.count && !tests_run(measurement->workspace, &joined, &request, error))
            return false;
    }
    return true;
}

/* ---- The whole */

static void note_invocation(Arena *arena, const Measurement *measurement, const NativeTest *test,
                            RunSummary *run) {
    const TextVector *words = &test->command->arguments;
    if (!measurement->manifest || measurement->build->kind == BUILD_CARGO || words->count == 0)
        return;
    const Text name = path_base_name(words->items[0]);
    for (uint32_t i = 0; i < measurement->manifest->executables.count; i++) {
        const ManifestExecutable *executable = &measurement->manifest->executables.items[i];
        if (text_equal(executable->name, name))
            run->program = path_join(arena, measurement->config, executable->modules.items[0]);
    }
    SCOPED(buffer_release) Buffer arguments = {0};
    for (uint32_t i = 0; run->program.length && i < words->count; i++) {
        const Text word = i == 0 ? name : words->items[i];
        buffer_add_text(&arguments, without_mirror(arena, measurement->workspace, word));
        buffer_add_byte(&arguments, '\0');
    }
    run->arguments = buffer_finish(&arguments, arena);
}

bool tests_measure(Arena *arena, const Measurement *measurement, TestRunList *runs, Error *error) {
    Measurer measurer = {.arena = arena,
                         .lock = PTHREAD_MUTEX_INITIALIZER,
                         .measurement = measurement,
                         .runs = runs};
    if (!load_plans(&measurer, error))
        return false;
    *runs = (TestRunList){0};
    for (uint32_t i = 0; i < measurement->chosen.count; i++) {
        const Text name = measurement->suite->tests.items[measurement->chosen.items[i]].name;
        /* A test that runs no counted code has no module of its own. */
        const RunSummary summary = {.module = path_join(arena, measurement->config, TEXT("tests")),
                                    .stage = TEXT("ll"),
                                    .case_name = name,
                                    .input = test_identity(measurement->config, name)};
        VECTOR_PUSH(arena, runs, (TestRun){.summary = summary});
    }
    for (;;) {
        TestRequest request = start_round(&measurer, take_result, &measurer);
        for (uint32_t i = 0; i < runs->count; i++)
            if (needs_another_run(measurement, &runs->items[i].summary))
                add_to_round(&measurer, i, &request);
        if (request.chosen.count == 0)
            break;
        if (!tests_run(measurement->workspace, measurement->suite, &request, error))
            return false;
    }
    if (measurement->checks_programs && !check_programs(&measurer, error))
        return false;
    for (uint32_t i = 0; i < runs->count; i++) {
        const NativeTest *test = &measurement->suite->tests.items[measurement->chosen.items[i]];
        note_invocation(arena, measurement, test, &runs->items[i].summary);
    }
    return true;
}
