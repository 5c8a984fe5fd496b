/* run.c: runs the chosen tests, and makes sure that a failure is the test's own.
 *
 * A test that fails beside others runs again alone. If it still fails and was split from a program,
 * that program runs as a whole, once for all its tests. */
#include <malloc.h>

#include "engine/base/files.h"
#include "engine/base/mutex.h"
#include "engine/project/tests/turns.h"

enum { SHOWN_OUTPUT_BYTES = 4096 };

typedef struct {
    pthread_mutex_t mutex;
    const char *counts; /* NULL until it has run */
    const char *folder;
} Startup;

typedef struct {
    const TestSuite *suite;
    const TestRequest *request;
    const char *folder; /* holds all folders of counts */
    Startup *startups;
    uint64_t done;

    /* Of the current round. */
    const TestRound *round;
    Turns turns;
    ProcessKeeper *keepers; /* by job */

    /* The last program that ran as a whole. Only a job that runs alone uses these. */
    const TestCommand *whole;
    ProcessResult whole_ended;
    Arena whole_arena;
} Session;

static void end_round(Session *session) {
    for (uint32_t i = 0; session->keepers && i < session->round->count; i++)
        process_keeper_release(&session->keepers[i]);
    session->keepers = NULL;
    session->whole = NULL;
    arena_release(&session->whole_arena);
}

static void session_release(Session *session) {
    end_round(session);
    folder_discard(&session->folder);
}

static const NativeTest *test_at(const Session *session, uint32_t position) {
    return &session->suite->tests.items[session->request->chosen.items[position]];
}

static bool empty_folder(const char *path, Error *error) {
    if (folder_exists(path) && !folder_remove(path, error))
        return false;
    return folder_create(path, error);
}

/* The first test that needs a start-up runs it, so it has that test's fixtures and locks. */
static bool count_startup(Session *session, uint32_t index, const char **counts, Error *error) {
    Startup *startup = &session->startups[index];
    HOLDING(&startup->mutex);
    if (!startup->counts) {
        if (!folder_create(startup->folder, error))
            return false;
        SCOPED(arena_release) Arena scratch = {0};
        const TestCommand *command = session->suite->startups.items[index].command;
        ProcessResult ended;
        Error ignored; /* the test will not start either, and says why */
        test_command_run(&scratch, command, startup->folder, true, &ended, &ignored);
        startup->counts = startup->folder;
    }
    *counts = startup->counts;
    return true;
}

/* One job while it runs. */
typedef struct {
    Session *session;
    Arena *arena;
    const TestJob *job;
    const NativeTest *test; /* its first */
    const char *counts;
    ProcessKeeper *keeper; /* or NULL */
    bool has_started;
    ProcessResult ended;
    TestResult result; /* of that test */
} Attempt;

static bool attempt_run(Attempt *attempt, Error *error) {
    if (!empty_folder(attempt->counts, error))
        return false;
    if (attempt->keeper)
        process_keeper_release(attempt->keeper);
    const TestCommand *command = attempt->job->command;
    const char *counts = attempt->test->is_counted ? attempt->counts : NULL;
    Error cause;
    attempt->has_started = test_command_run_kept(attempt->arena, command, counts, attempt->keeper,
                                                 &attempt->ended, &cause);
    if (attempt->has_started)
        attempt->result =
            test_command_judge(attempt->arena, command, attempt->test, &attempt->ended);
    else
        attempt->result = (TestResult){.outcome = OUTCOME_FAILED,
                                       .message = TEXT("does not start"),
                                       .output = error_text(attempt->arena, &cause)};
    return true;
}

static bool attempt_has_failed(const Attempt *attempt) {
    if (attempt->has_started && attempt->job->command->is_shared)
        return attempt->ended.status != 0;
    return attempt->result.outcome == OUTCOME_FAILED;
}

static void check_in_whole_program(Attempt *attempt) {
    Session *session = attempt->session;
    const TestCommand *whole = attempt->job->command->whole;
    if (session->whole != whole) {
        session->whole = NULL;
        arena_release(&session->whole_arena);
        Error ignored;
        if (!test_command_run(&session->whole_arena, whole, NULL, true, &session->whole_ended,
                              &ignored))
            return;
        session->whole = whole;
    }
    const TestResult there =
        test_command_judge(attempt->arena, whole, attempt->test, &session->whole_ended);
    if (there.outcome == OUTCOME_FAILED)
        return;
    attempt->result = there;
    attempt->result.has_partial_counts = true;
}

static bool run_and_check(Attempt *attempt, Turn *turn, Error *error) {
    const TestCommand *command = attempt->job->command;
    if (!attempt_run(attempt, error))
        return false;
    if (!attempt_has_failed(attempt))
        return true;
    if (turn_continue_alone(turn) && !attempt_run(attempt, error))
        return false;
    if (command->whole && attempt->result.outcome == OUTCOME_FAILED)
        check_in_whole_program(attempt);
    return true;
}

static bool run_in_turn(Attempt *attempt, Turn *turn, Error *error) {
    Session *session = attempt->session;
    const Text skip_reason = attempt->job->command->skip_reason;
    if (skip_reason.length) {
        test_result_set(&attempt->result, OUTCOME_SKIPPED, skip_reason);
        return folder_create(attempt->counts, error);
    }
    if (turn->failed_setup != NO_TEST) {
        const Text setup = session->suite->runner->orders[turn->failed_setup].name;
        test_result_set(&attempt->result, OUTCOME_FAILED,
                        arena_format(attempt->arena, "cannot run, as its fixture %.*s fails",
                                     TEXT_FORMAT(setup)));
        return folder_create(attempt->counts, error);
    }
    const char *startup_counts = NULL;
    const uint32_t startup = attempt->test->startup;
    if (startup != NO_TEST && !count_startup(session, startup, &startup_counts, error))
        return false;
    if (!run_and_check(attempt, turn, error))
        return false;
    attempt->result.startup_counts = startup_counts;
    return true;
}

/* From the start of a line, if there is one. */
static Text end_of_output(Text output) {
    if (output.length <= SHOWN_OUTPUT_BYTES)
        return output;
    const Text end = text_from(output, output.length - SHOWN_OUTPUT_BYTES);
    const size_t newline = text_find(end, "\n");
    return newline < end.length / 2 ? text_from(end, newline + 1) : end;
}

static bool hand_over(const Attempt *attempt, Error *error) {
    const TestRequest *request = attempt->session->request;
    const TestJob *job = attempt->job;
    for (uint32_t i = 0; i < job->positions.count; i++) {
        SCOPED(arena_release) Arena scratch = {0};
        const uint32_t position = job->positions.items[i];
        TestResult result = attempt->result;
        if (i > 0 && attempt->has_started)
            result = test_command_judge(&scratch, job->command, test_at(attempt->session, position),
                                        &attempt->ended);
        result.output = result.outcome == OUTCOME_FAILED ? end_of_output(result.output) : TEXT("");
        result.counts = attempt->counts;
        if (!request->take(request->context, position, &result, error))
            return false;
    }
    return true;
}

static bool run_job(void *context, size_t index, Error *error) {
    Session *session = context;
    const TestJob *job = &session->round->items[index];
    const NativeTest unreported = {.startup = NO_TEST, .command = job->command};
    SCOPED(arena_release) Arena arena = {0};
    SCOPED(folder_discard) const char *counts = NULL;
    Attempt attempt = {.session = session, .arena = &arena, .job = job, .test = &unreported};
    if (job->positions.count)
        attempt.test = test_at(session, job->positions.items[0]);
    if (job->is_needed)
        attempt.keeper = &session->keepers[index];
    {
        SCOPED(turn_end) Turn turn = turn_take(&session->turns, (uint32_t)index);
        counts = arena_format(&arena, "%s/%zu", session->folder, index).bytes;
        attempt.counts = counts;
        if (!run_in_turn(&attempt, &turn, error))
            return false;
        turn.has_failed = attempt.result.outcome == OUTCOME_FAILED;
    }
    return hand_over(&attempt, error);
}

/* Names the job that is awaited, which is the one to know of if it hangs. */
static void show_progress(const Session *session, size_t next_job) {
    Text name = {0};
    if (next_job < session->round->count && session->round->items[next_job].positions.count)
        name = test_at(session, session->round->items[next_job].positions.items[0])->name;
    const TestRequest *request = session->request;
    progress_update(request->progress, "testing", session->done, request->chosen.count, name);
}

static bool finish_job(void *context, size_t index, Error *error) {
    (void)error;
    Session *session = context;
    session->done += session->round->items[index].positions.count;
    show_progress(session, index + 1);
    return true;
}

bool tests_run(const Workspace *workspace, const TestSuite *suite, const TestRequest *request,
               Error *error) {
    SCOPED(arena_release) Arena arena = {0};
    SCOPED(session_release) Session session = {.suite = suite, .request = request};
    session.folder = path_join(&arena, workspace->folder, TEXT("test-counts")).bytes;
    if (!empty_folder(session.folder, error))
        return false;
    session.startups = ARENA_ARRAY(&arena, Startup, suite->startups.count);
    for (uint32_t i = 0; i < suite->startups.count; i++)
        session.startups[i] =
            (Startup){.mutex = PTHREAD_MUTEX_INITIALIZER,
                      .folder = arena_format(&arena, "%s/startup-%u", session.folder, i).bytes};

    /* Each test starts with a fork, which is slower for all memory that listing them has freed. */
    malloc_trim(0);
    const TestRoundList rounds = tests_plan_rounds(&arena, suite, &request->chosen);
    for (uint32_t i = 0; i < rounds.count; i++) {
        session.round = &rounds.items[i];
        session.turns = turns_create(&arena, suite->runner, session.round);
        session.keepers = ARENA_ARRAY(&arena, ProcessKeeper, session.round->count);
        show_progress(&session, 0);
        const Jobs jobs = {.context = &session,
                           .count = session.round->count,
                           .threads = request->threads,
                           .produce = run_job,
                           .consume = finish_job};
        if (!workers_run(&jobs, error))
            return false;
        end_round(&session);
    }
    return true;
}
