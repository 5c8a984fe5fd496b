/* recovery_test.c: a failed allocation releases what is SCOPED on its way to the nearest recovery
 * point, crosses from a worker to the thread that started it, and names the file or case. */
#include <stdatomic.h>

#include "engine/base/mutex.h"
#include "engine/base/workers.h"
#include "tests/support/store.h"

/* Notes its name in a log when it is released. */
typedef struct {
    char *log;
    char name;
} Marker;

static void marker_release(const Marker *marker) {
    marker->log[strlen(marker->log)] = marker->name;
}

/* No vector may be that long, so this fails without asking the system for memory. */
static bool allocate_too_much(void *context, Error *error) {
    (void)context, (void)error;
    SCOPED(arena_release) Arena arena = {0};
    HandleVector vector = {0};
    VECTOR_PUSH(&arena, &vector, 1);
    VECTOR_RESERVE(&arena, &vector, (size_t)INT32_MAX + 1);
    return true;
}

static bool succeed(void *context, Error *error) {
    (void)context, (void)error;
    return true;
}

static bool refuse(void *context, Error *error) {
    (void)context;
    return error_set(error, "bad input");
}

static void test_outcomes(void **state) {
    (void)state;
    Error error;
    assert_int_equal(recovery_run(succeed, NULL, &error), WORK_DONE);
    assert_int_equal(recovery_run(refuse, NULL, &error), WORK_FAILED);
    assert_string_equal(error.message, "bad input");
    assert_int_equal(recovery_run(allocate_too_much, NULL, &error), WORK_OUT_OF_MEMORY);
    assert_text_equal(error_text(test_arena(), &error), "out of memory");
}

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

static bool fail_holding_things(void *log, Error *error) {
    SCOPED(marker_release) const Marker first = {.log = log, .name = 'a'};
    SCOPED(marker_release) const Marker second = {.log = log, .name = 'b'};
    SCOPED(buffer_release) Buffer buffer = {0}; /* the sanitizers would report its leak */
    buffer_add_string(&buffer, "some bytes");
    HOLDING(&mutex);
    return allocate_too_much(NULL, error);
}

static bool fail_one_call_deeper(void *log, Error *error) {
    SCOPED(marker_release) const Marker marker = {.log = log, .name = 'c'};
    return fail_holding_things(log, error);
}

static void test_scoped_things_are_released_innermost_first(void **state) {
    (void)state;
    char log[8] = "";
    Error error;
    assert_int_equal(recovery_run(fail_one_call_deeper, log, &error), WORK_OUT_OF_MEMORY);
    assert_string_equal(log, "bac");
    assert_int_equal(pthread_mutex_trylock(&mutex), 0);
    pthread_mutex_unlock(&mutex);
}

static bool recover_then_fail(void *context, Error *error) {
    char *log = context;
    SCOPED(marker_release) const Marker marker = {.log = log, .name = 'd'};
    Error inner;
    if (recovery_run(fail_holding_things, log, &inner) == WORK_OUT_OF_MEMORY)
        log[strlen(log)] = '|';
    return allocate_too_much(NULL, error);
}

static void test_recovery_points_nest(void **state) {
    (void)state;
    char log[8] = "";
    Error error;
    assert_int_equal(recovery_run(recover_then_fail, log, &error), WORK_OUT_OF_MEMORY);
    assert_string_equal(log, "ba|d");
}

static bool fail_in_file(void *context, Error *error) {
    WORKING_ON_FILE(TEXT("sum.ll"));
    return allocate_too_much(context, error);
}

static bool fail_in_case(void *context, Error *error) {
    WORKING_ON_CASE(TEXT("sum.inputs.json"), TEXT("long"));
    return allocate_too_much(context, error);
}

static bool fail_in_case_within_file(void *context, Error *error) {
    WORKING_ON_FILE(TEXT("outer.ll"));
    return fail_in_case(context, error);
}

static bool fail_after_leaving_case(void *context, Error *error) {
    WORKING_ON_FILE(TEXT("outer.ll"));
    recovery_run(fail_in_case, context, error);
    return allocate_too_much(context, error);
}

static const struct Naming {
    const char *name;
    Work *work;
    const char *message;
} namings[] = {
    {"a file", fail_in_file, "sum.ll: out of memory"},
    {"the innermost activity", fail_in_case_within_file,
     "sum.inputs.json: out of memory in case 'long'"},
    {"not one that unwinding has left", fail_after_leaving_case, "outer.ll: out of memory"},
};

static void test_the_message_names(void **state) {
    const struct Naming *row = *state;
    Error error;
    assert_int_equal(recovery_run(row->work, NULL, &error), WORK_OUT_OF_MEMORY);
    assert_text_equal(error_text(test_arena(), &error), row->message);
}

enum { JOB_COUNT = 20, FAILING_JOB = 7 };

typedef struct {
    const char *name;
    unsigned threads;
    bool fails_in_consume;
} Crossing;

static const Crossing crossings[] = {
    {"on one thread", 1},
    {"on a worker", 4},
    {"while consuming", 4, true},
};

typedef struct {
    const Crossing *row;
    atomic_int producing; /* jobs that have begun and not yet released what they hold */
    size_t consumed;
    char log[8];
} Batch;

static void end_producing(Batch **batch) { (*batch)->producing--; }

static bool produce(void *context, size_t job, Error *error) {
    SCOPED(end_producing) Batch *batch = context;
    batch->producing++;
    if (job == FAILING_JOB && !batch->row->fails_in_consume)
        return fail_in_case(NULL, error);
    return true;
}

static bool consume(void *context, size_t job, Error *error) {
    Batch *batch = context;
    if (job == FAILING_JOB && batch->row->fails_in_consume)
        return fail_in_case(NULL, error);
    batch->consumed++;
    return true;
}

static bool run_batch(void *context, Error *error) {
    Batch *batch = context;
    SCOPED(marker_release) const Marker marker = {.log = batch->log, .name = 'e'};
    const Jobs jobs = {.context = batch,
                       .count = JOB_COUNT,
                       .threads = batch->row->threads,
                       .window = 3,
                       .produce = produce,
                       .consume = consume};
    return workers_run(&jobs, error);
}

static void test_unwinding_reaches_the_caller_of_the_workers(void **state) {
    Batch batch = {.row = *state};
    Error error;
    assert_int_equal(recovery_run(run_batch, &batch, &error), WORK_OUT_OF_MEMORY);
    assert_text_equal(error_text(test_arena(), &error),
                      "sum.inputs.json: out of memory in case 'long'");
    assert_int_equal(batch.consumed, FAILING_JOB);
    assert_int_equal(batch.producing, 0);
    assert_string_equal(batch.log, "e");
}

static bool fail_in_transaction(void *store, Error *error) {
    SCOPED(transaction_abandon) Transaction transaction = {0};
    test_store_start(&transaction, store, (StoredCommit){.name = TEXT("lost")}, "", "");
    return allocate_too_much(NULL, error);
}

static void test_a_transaction_is_undone_and_the_store_stays_usable(void **state) {
    (void)state;
    const char *path = test_store_path();
    SCOPED(store_release) Store *store = test_store_open(path, STORE_CREATE);
    Error error;
    assert_int_equal(recovery_run(fail_in_transaction, store, &error), WORK_OUT_OF_MEMORY);
    test_store_commit(store, (StoredCommit){.name = TEXT("kept")}, "f=1", 1);
    assert_string_equal(test_store_sql(path, "SELECT id FROM commits"), "kept");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_outcomes),
        cmocka_unit_test(test_scoped_things_are_released_innermost_first),
        cmocka_unit_test(test_recovery_points_nest),
        cmocka_unit_test(test_a_transaction_is_undone_and_the_store_stays_usable),
    };
    return RUN_ROWS(test_the_message_names, namings) +
           RUN_ROWS(test_unwinding_reaches_the_caller_of_the_workers, crossings) +
           cmocka_run_group_tests(tests, NULL, NULL);
}
