/* faults_test.c: a run whose allocations or writes fail ends with a message and a sound store.
 * The sanitizers bring their own allocator, so this tests the ordinary build. */
#include <stdlib.h>

#include "engine/base/files.h"
#include "tests/support/support.h"

typedef struct {
    const char *folder, *program, *preload;
    long allocations, writes, live; /* of a run without a fault */
    const char *verdict;
} Bench;

static Ran run_with(const Bench *bench, const char *fault, long *counts[3]) {
    assert_status(RUN_IN(bench->folder, "sh", "-c",
                         "rm -rf irlens.db* irlens-report log && cp first.db irlens.db"),
                  0);
    const Ran ran = RUN_IN(bench->folder, "env", bench->preload, "FAULT_LOG=log", fault,
                           bench->program, "run", "two", "-j1", "--format", "json");
    if (ran.status > 2)
        fail_msg("%s: status %d\n%s", fault, ran.status, ran.messages);
    char *rest = (char *)test_read(test_format("%s/log", bench->folder));
    for (int i = 0; i < 3; i++)
        *counts[i] = strtol(rest, &rest, 10);
    return ran;
}

static Bench prepare(void) {
    Bench bench = {
        test_folder(), path_resolve(test_arena(), "build/irlens").bytes,
        test_format("LD_PRELOAD=%s", path_resolve(test_arena(), "build/faults.so").bytes)};
    static const char *const files[] = {"filter.c", "filter.O2.ll", "filter.O2.opt.yaml",
                                        "filter.inputs.json"};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        test_write(bench.folder, test_format("one/%s", files[i]),
                   test_read(test_format("corpus/commits/2-devectorized/%s", files[i])));
        test_write(bench.folder, test_format("two/%s", files[i]),
                   test_read(test_format("corpus/commits/3-rounding/%s", files[i])));
    }
    assert_status(RUN_IN(bench.folder, bench.program, "ingest", "one", "--db", "first.db"), 0);
    const Ran ran = run_with(&bench, "FAIL_WRITE=0",
                             (long *[]){&bench.allocations, &bench.writes, &bench.live});
    assert_status(ran, 0);
    bench.verdict = ran.output;
    return bench;
}

/* A fault may be survived, as when a cache cannot grow, but must never change the verdict. */
static void check_fault(const Bench *bench, const char *fault) {
    long allocations, writes, live;
    const Ran ran = run_with(bench, fault, (long *[]){&allocations, &writes, &live});
    const bool explained =
        ran.status == 2 && (strstr(ran.messages, "memory") || strstr(ran.messages, "full") ||
                            strstr(ran.messages, "space"));
    if (!explained && (ran.status != 0 || strcmp(ran.output, bench->verdict) != 0))
        fail_msg("%s: status %d, with another verdict\n%s", fault, ran.status, ran.messages);
    /* libxml2 does not survive a failed allocation, so that one ends the program on the spot. */
    if (live > bench->live && !strstr(ran.messages, "libxml2"))
        fail_msg("%s: %ld blocks were not freed", fault, live - bench->live);
    assert_status(RUN_IN(bench->folder, bench->program, "verify"), 0);
    const Ran stored =
        RUN_IN(bench->folder, bench->program, "check", "--commit", "two", "--format", "json");
    if (stored.status != 2 && strcmp(stored.output, bench->verdict) != 0)
        fail_msg("%s: the store holds another verdict", fault);
}

/* FAULTS=0 tries every one; FIRST_FAULT=N resumes there. */
static void check_faults(const Bench *bench, const char *name, long total) {
    uint64_t tries = 60, first = 1;
    text_to_unsigned(text_of(getenv("FAULTS")), &tries);
    text_to_unsigned(text_of(getenv("FIRST_FAULT")), &first);
    for (long number = (long)first; number <= total; number += tries ? total / (long)tries + 1 : 1)
        check_fault(bench, test_format("%s=%ld", name, number));
}

static void test_allocations(void **state) {
    (void)state;
    const Bench bench = prepare();
    check_faults(&bench, "FAIL_ALLOCATION", bench.allocations);
}

static void test_writes(void **state) {
    (void)state;
    const Bench bench = prepare();
    check_faults(&bench, "FAIL_WRITE", bench.writes);
}

static void test_interrupt(void **state) {
    (void)state;
    const char *folder = test_folder();
    test_write(folder, "one/x.ll", "define void @f() {\n  ret void\n}\n");
    test_write(folder, "two/x.ll", "define void @f() {\n  br label %1\n1:\n  br label %1\n}\n");
    test_write(folder, "two/x.inputs.json",
               "{\"cases\": [{\"name\": \"endless\", \"function\": \"f\", \"args\": []}]}");
    test_write(folder, "two/irlens.yaml", "limits:\n  max_steps: 900G\n");
    assert_status(IRLENS_IN(folder, "ingest", "one"), 0);
    assert_status(RUN_IN(folder, "timeout", "--preserve-status", "-s", "INT", "1", test_irlens(),
                         "ingest", "two"),
                  130);
    assert_status(IRLENS_IN(folder, "verify"), 0);
    assert_lacks(IRLENS_IN(folder, "log").output, "two");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_allocations),
                                       cmocka_unit_test(test_writes),
                                       cmocka_unit_test(test_interrupt)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
