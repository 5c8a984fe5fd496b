/* faults_test.c: a command whose allocations or writes fail gives a message or its usual result,
 * leaks nothing and leaves a sound store. The sanitizers bring their own allocator, so this tests
 * the ordinary build.
 *
 * It tries a sample of the faults. FAULTS=N tries N of each kind and FAULTS=0 all of them;
 * FIRST_FAULT=N resumes there, and FAULTY=NAME keeps to one command. */
#include <stdlib.h>
#include <unistd.h>

#include "engine/base/digest.h"
#include "engine/base/files.h"
#include "tests/support/support.h"

typedef struct {
    const char *name;
    const char *words; /* separated by blanks; what it writes is irlens.db or below out/ */
    const char *store; /* of which irlens.db starts as a copy; or NULL */
    int status;
    unsigned sample; /* how many faults of each kind to try, if not the usual */
} Trial;

#define CASE "--inputs b/sum.inputs.json --case direct"

static const Trial trials[] = {
    {"run", "two -j1 --format json --out out", "one.db", 0, 50},
    {"diff", "a b -j1", NULL, 1},
    {"clean", "b/sum.ll"},
    {"analyze", "b/sum.ll --json"},
    {"exec", "b/sum.ll --inputs b/sum.inputs.json --json --check-lattice"},
    {"trace", "b/sum.ll --scalars " CASE},
    {"record", "main.ll --function sum -o out/sum.inputs.json", NULL, 0, 200},
    {"instrument", "b/sum.ll --scalars -o out/sum.ll"},
    {"specialize", "b/sum.ll --function sum --known 0 -o out/sum.ll " CASE},
    {"check", "--commit a --base b -j1", "both.db"},
    {"report", "--out out -j1", "both.db"},
    {"query", "first-change sum", "both.db"},
    {"log", "--format csv", "both.db"},
    {"export", "--out out", "both.db"},
    {"merge", "b.db -j1", "a.db"},
    {"prune", "--commit a", "both.db"},
    {"accept", "--all --reason intended", "both.db"},
    {"verify", "", "both.db"},
};

static const char *folder, *program, *preload;

static const char *at(const char *name) { return test_format("%s/%s", folder, name); }

static void ingest(const char *path, const char *store) {
    assert_status(RUN_IN(folder, program, "ingest", path, "--db", store), 0);
}

static void prepare_inputs(void) {
    static const char *const files[] = {"filter.c", "filter.O2.ll", "filter.O2.opt.yaml",
                                        "filter.inputs.json"};
    folder = test_folder();
    program = path_resolve(test_arena(), "build/irlens").bytes;
    preload = test_format("LD_PRELOAD=%s", path_resolve(test_arena(), "build/faults.so").bytes);
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        test_write(folder, test_format("one/%s", files[i]),
                   test_read(test_format("corpus/commits/2-devectorized/%s", files[i])));
        test_write(folder, test_format("two/%s", files[i]),
                   test_read(test_format("corpus/commits/3-rounding/%s", files[i])));
    }
    const char *sum = test_replace(test_read("tests/data/rules/sum.ll"), "i32 200", "i32 4");
    const char *cases = test_replace(test_read("tests/data/rules/sum.inputs.json"), "200", "4");
    test_write(folder, "a/sum.ll", sum);
    test_write(folder, "a/sum.inputs.json", cases);
    test_write(folder, "b/sum.ll", test_replace(sum, "udiv i32 %i, 1", "udiv i32 %i, 2"));
    test_write(folder, "b/sum.inputs.json", cases);
    test_write(folder, "main.ll",
               test_replace(test_replace(sum, "@total", "@main"), "ret i32 %result", "ret i32 0"));
    ingest("one", "one.db");
    ingest("a", "a.db");
    ingest("b", "b.db");
    ingest("a", "both.db");
    ingest("b", "both.db");
}

static void start_afresh(const Trial *trial) {
    Arena arena = {0};
    Text store;
    Error error;
    unlink(at("irlens.db-journal"));
    unlink(at("log"));
    assert_succeeds(folder_remove(at("out"), &error) && folder_create(at("out"), &error) &&
                        (!trial->store || (file_read(&arena, at(trial->store), &store, &error) &&
                                           file_write(at("irlens.db"), store, &error))),
                    &error);
    arena_release(&arena);
}

/* 0 for a file that is not there. */
static uint64_t hash_of_file(const char *path, uint64_t seed) {
    Arena arena = {0};
    Text content;
    const uint64_t hash =
        file_read(&arena, path, &content, &(Error){0}) ? hash_of(content, seed) : 0;
    arena_release(&arena);
    return hash;
}

/* Pages name the time of their commit, which for `run` is now. */
static uint64_t hash_of_output(const Trial *trial) {
    if (strcmp(trial->name, "run") == 0)
        return hash_of_file(at("out/report.json"), 0);
    TextVector paths = {0};
    Error error;
    uint64_t hash = 0;
    assert_succeeds(folder_list(test_arena(), at("out"), &paths, &error), &error);
    for (uint32_t i = 0; i < paths.count; i++)
        hash = hash_of_file(at(test_format("out/%s", paths.items[i].bytes)), hash);
    return hash;
}

static const char *describe_store(const char *name) {
    const Ran ran =
        RUN_IN(folder, program, "query", "--db", name,
               "SELECT (SELECT group_concat(commit_id || digest) FROM files),"
               " (SELECT group_concat(commit_id || id || message) FROM finding_details),"
               " (SELECT group_concat(case_name || steps) FROM runs),"
               " (SELECT sum(value) FROM function_metrics),"
               " (SELECT group_concat(finding_id) FROM acceptances)");
    assert_status(ran, 0);
    return ran.output;
}

typedef struct {
    Ran ran;
    long allocations, writes, live;
    uint64_t output;
    const char *store; /* as describe_store has it; NULL if no byte of it has changed */
} Result;

static Result run_with(const Trial *trial, const char *fault) {
    const char *words[24] = {"env", preload, "FAULT_LOG=log", fault, program, trial->name};
    size_t count = 6;
    for (Text rest = text_of(trial->words), word; text_split(&rest, ' ', &word);)
        words[count++] = test_string(word);
    start_afresh(trial);
    Result result = {test_run(folder, NULL, words)};
    if (!file_exists(at("log")))
        return result;
    char *rest = (char *)test_read(at("log"));
    result.allocations = strtol(rest, &rest, 10);
    result.writes = strtol(rest, &rest, 10);
    result.live = strtol(rest, &rest, 10);
    result.output = result.ran.status == trial->status ? hash_of_output(trial) : 0;
    if (trial->store && hash_of_file(at("irlens.db"), 0) != hash_of_file(at(trial->store), 0)) {
        assert_status(RUN_IN(folder, program, "verify"), 0);
        result.store = describe_store("irlens.db");
    }
    return result;
}

/* A fault may be survived, as when a cache cannot grow, but must never change the result. */
static const char *find_flaw(const Result *result, const Result *usual, const char *store_before) {
    const Ran *ran = &result->ran;
    const char *store = result->store ? result->store : store_before;
    const bool stored = strcmp(store, usual->store ? usual->store : store_before) == 0;
    if (ran->status != 2 && ran->status != usual->ran.status)
        return "another status";
    if (ran->status == 2 && !strstr(ran->messages, "memory") && !strstr(ran->messages, "full") &&
        !strstr(ran->messages, "space"))
        return "a message that misleads";
    if (ran->status != 2 &&
        (strcmp(ran->output, usual->ran.output) != 0 || result->output != usual->output || !stored))
        return "another result";
    if (!stored && strcmp(store, store_before) != 0)
        return "half a change in the store";
    /* libxml2 does not survive a failed allocation, so that one ends the program on the spot. */
    return result->live > usual->live && !strstr(ran->messages, "libxml2") ? "a leak" : NULL;
}

static unsigned count_flaws(const Trial *trial, const Result *usual, const char *kind, long total) {
    const char *store_before = trial->store ? describe_store(trial->store) : "";
    uint64_t tries = trial->sample ? trial->sample : 12, first = 1;
    text_to_unsigned(text_of(getenv("FAULTS")), &tries);
    text_to_unsigned(text_of(getenv("FIRST_FAULT")), &first);
    unsigned flaws = 0;
    for (long number = (long)first; number <= total;
         number += tries ? total / (long)tries + 1 : 1) {
        const char *fault = test_format("%s=%ld", kind, number);
        const Result result = run_with(trial, fault);
        const char *flaw = find_flaw(&result, usual, store_before);
        if (flaw)
            print_error("%s irlens %s %s: %s, with status %d: %s\n", fault, trial->name,
                        trial->words, flaw, result.ran.status, result.ran.messages);
        flaws += flaw != NULL;
    }
    return flaws;
}

static void test_faults(void **state) {
    const Trial *trial = *state;
    const Result usual = run_with(trial, "FAIL_WRITE=0");
    assert_status(usual.ran, trial->status);
    assert_true(usual.allocations > 0);
    assert_int_equal(count_flaws(trial, &usual, "FAIL_ALLOCATION", usual.allocations) +
                         count_flaws(trial, &usual, "FAIL_WRITE", usual.writes),
                     0);
}

static void test_output_that_cannot_be_written(void **state) {
    const Trial *trial = *state;
    /* The last is a pipe with no reader, under a parent that ignores SIGPIPE. */
    static const char *const outputs[] = {"exec >/dev/full", "exec >&-",
                                          "trap '' PIPE; mkfifo out/p; exec 3<>out/p >out/p 3<&-"};
    const bool prints = *run_with(trial, "FAIL_WRITE=0").ran.output;
    for (size_t i = 0; i < COUNT_OF(outputs); i++) {
        start_afresh(trial);
        const Ran ran = RUN_IN(folder, "sh", "-c",
                               test_format("%s; rm -f out/p; exec \"$0\" %s %s", outputs[i],
                                           trial->name, trial->words),
                               program);
        assert_status(ran, prints ? 2 : trial->status);
        if (prints)
            assert_contains(ran.messages, "standard output");
    }
}

static void test_a_full_disk_spares_the_cases_that_were_there(void **state) {
    (void)state;
    const char *cases = test_read(at("a/sum.inputs.json"));
    const char *path = test_write(test_folder(), "sum.inputs.json", cases);
    assert_status(RUN_IN(folder, "env", preload, "FAIL_WRITE=1", program, "record", "main.ll",
                         "--function", "sum", "-o", path),
                  2);
    assert_string_equal(test_read(path), cases);
}

static void test_interrupt(void **state) {
    (void)state;
    const char *place = test_folder();
    test_write(place, "one/x.ll", "define void @f() {\n  ret void\n}\n");
    test_write(place, "two/x.ll", "define void @f() {\n  br label %1\n1:\n  br label %1\n}\n");
    test_write(place, "two/x.inputs.json",
               "{\"cases\": [{\"name\": \"endless\", \"function\": \"f\", \"args\": []}]}");
    test_write(place, "two/irlens.yaml", "limits:\n  max_steps: 900G\n");
    assert_status(IRLENS_IN(place, "ingest", "one"), 0);
    assert_status(RUN_IN(place, "timeout", "--preserve-status", "-s", "INT", "1", test_irlens(),
                         "ingest", "two"),
                  130);
    assert_status(IRLENS_IN(place, "verify"), 0);
    assert_lacks(IRLENS_IN(place, "log").output, "two");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_full_disk_spares_the_cases_that_were_there),
        cmocka_unit_test(test_interrupt)};
    prepare_inputs();
    for (size_t i = 0; getenv("FAULTY") && i < COUNT_OF(trials); i++)
        if (strcmp(getenv("FAULTY"), trials[i].name) == 0)
            return test_rows(test_faults, &trials[i], 1, sizeof *trials);
    return RUN_ROWS(test_faults, trials) + RUN_ROWS(test_output_that_cannot_be_written, trials) +
           cmocka_run_group_tests(tests, NULL, NULL);
}
