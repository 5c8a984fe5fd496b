/* store_archive_test.c: export, verify, merge, prune and the table-valued functions, on the demo.
 */
#include "engine/base/files.h"
#include "tests/support/store.h"

static const char *const nights[] = {"0-base", "1-comment", "2-devectorized"};

static const char *folder_of(const char *night) { return test_format("corpus/commits/%s", night); }

static void ingest(const char *store, const char *night, const char *option) {
    assert_status(IRLENS("ingest", folder_of(night), "--db", store, "--commit", night, option), 0);
}

/* A copy of a store with all the nights. */
static const char *demo_store(void) {
    static const char *original;
    if (!original) {
        original = test_store_path();
        for (size_t i = 0; i < COUNT_OF(nights); i++)
            ingest(original, nights[i], NULL);
    }
    const char *copy = test_store_path();
    assert_status(RUN("cp", original, copy), 0);
    return copy;
}

static const char *ask(const char *store, const char *query) {
    const Ran ran = IRLENS("query", query, "--db", store, "--format", "csv");
    assert_status(ran, 0);
    return strchr(ran.output, '\n') + 1;
}

static void expect_exact_export(const char *store, const char *night) {
    const char *out = test_folder();
    assert_status(IRLENS("export", "--db", store, "--commit", night, "--out", out), 0);
    assert_status(RUN("diff", "-r", folder_of(night), out), 0);
}

static void test_export_is_exact(void **state) {
    (void)state;
    const char *store = demo_store();
    for (size_t i = 0; i < COUNT_OF(nights); i++)
        expect_exact_export(store, nights[i]);
    assert_status(IRLENS("export", "--db", store), 2);
    assert_status(IRLENS("export", "--db", store, "--commit", "9", "--out", test_folder()), 2);
}

static void test_verify(void **state) {
    (void)state;
    const char *store = demo_store();
    Ran ran = IRLENS("verify", "--db", store);
    assert_status(ran, 0);
    assert_contains(ran.output, "is sound: 3 commits");
    test_store_sql(store, "UPDATE stored_blob SET data = x'00' WHERE id ="
                          " (SELECT max(blob) FROM stored_file WHERE path = 'mix.O2.ll')");
    ran = IRLENS("verify", "--db", store);
    assert_status(ran, 1);
    assert_contains(ran.output, "mix.O2.ll in commit 2-devectorized");
    assert_status(IRLENS("export", "--db", store, "--out", test_folder()), 2);

    assert_status(IRLENS("prune", "--db", store, "--commit", "2-devectorized"), 0);
    ingest(store, "2-devectorized", NULL);
    assert_status(IRLENS("verify", "--db", store), 0);

    assert_status(RUN("truncate", "-s", "50000", store), 0);
    assert_status(IRLENS("verify", "--db", store), 1);
    assert_status(IRLENS("verify", "--db", "README.md"), 2);
}

static const char *verdict_of(const char *store) {
    return IRLENS("check", "--db", store, "--format", "json").output;
}

static void test_merged_shards_give_one_runs_verdict(void **state) {
    (void)state;
    const char *store = demo_store();
    const char *expected = verdict_of(store);
    assert_contains(expected, "steps-up");
    assert_status(IRLENS("prune", "--db", store, "--commit", "2-devectorized"), 0);
    const char *first = test_store_path();
    const char *second = test_store_path();
    ingest(first, "2-devectorized", "--shard=1/2");
    ingest(second, "2-devectorized", "--shard=2/2");
    assert_status(IRLENS("merge", "--db", store, first, store, second), 0);
    assert_contains(ask(store, "SELECT rule FROM findings"), "steps-up");
    assert_string_equal(verdict_of(store), expected);
    expect_exact_export(store, "2-devectorized");
    assert_string_equal(test_store_damage(store), "");
}

static void test_configurations_both_survive_and_rivals_are_refused(void **state) {
    (void)state;
    const char *const folders[] = {test_folder(), test_folder()};
    const char *jobs[4];
    for (int i = 0; i < 4; i++) {
        test_write(folders[i % 2], "x.ll",
                   test_format("define i32 @f() {\n  ret i32 %d\n}\n", i % 2));
        jobs[i] = test_store_path();
        assert_status(IRLENS("ingest", folders[i % 2], "--commit", "a", "--db", jobs[i],
                             i < 2 ? test_format("--config=job%d", i) : NULL),
                      0);
    }
    const char *store = test_store_path();
    assert_status(IRLENS("merge", "--db", store, jobs[0], "missing.db"), 2);
    assert_false(file_exists(store));
    assert_status(IRLENS("merge", "--db", store, jobs[0], jobs[1]), 0);
    const Ran ran = IRLENS("merge", "--db", store, jobs[2], jobs[3]);
    assert_status(ran, 2);
    assert_contains(ran.messages, "'x.ll' with other content");
    assert_string_equal(ask(store, "SELECT path FROM modules ORDER BY 1"),
                        "job0/x.ll\njob1/x.ll\n");
}

static void test_a_regression_outlives_pruning(void **state) {
    (void)state;
    const char *store = demo_store();
    assert_string_equal(
        IRLENS("prune", "--db", store, "--keep=1", "--thin=none", "--dry-run").output,
        "would remove 0-base\nwould remove 1-comment\n");
    assert_status(IRLENS("prune", "--db", store, "--keep=1", "--commit=0-base"), 2);
    assert_status(IRLENS("prune", "--db", store, "--keep=1", "--thin=none"), 0);
    assert_string_equal(ask(store, "SELECT id, base FROM commits"), "2-devectorized,\n");
    expect_exact_export(store, "2-devectorized");
    assert_status(IRLENS("report", "--db", store, "--out", test_folder()), 0);
    ingest(store, "3-rounding", NULL);
    assert_contains(ask(store, "open-findings"), "2-devectorized,steps-up,error");
    assert_string_equal(test_store_damage(store), "");
}

static void test_a_full_disk_leaves_the_store_as_it_was(void **state) {
    (void)state;
    const char *store = demo_store();
    const char *before = RUN("cksum", store).output;
    const char *script = "trap '' XFSZ; ulimit -f $(($(wc -c <\"$1\") / 512));"
                         "exec \"$0\" ingest --db \"$1\" corpus/commits/4-spills --commit 4";
    const Ran ran = RUN("sh", "-c", script, test_irlens(), store);
    assert_status(ran, 2);
    assert_contains(ran.messages, "test.db");
    assert_string_equal(test_store_damage(store), "");
    assert_string_equal(RUN("cksum", store).output, before);
}

/* tests/data/store/record.sh wrote both files. */
static void check_released_store(const char *recorded, const char *answers) {
    const char *store = test_store_path();
    assert_status(RUN("cp", recorded, store), 0);
    assert_status(IRLENS("verify", "--db", store), 0);
    assert_string_equal(ask(store, "SELECT id, base FROM commits"), "before,\nafter,before\n");
    assert_contains(ask(store, "SELECT text FROM code WHERE function = 'mix_add'"), "ret ");
    /* Each line that starts with "> " is a query, and its answer follows. */
    for (Text rest = text_of(test_read(answers)), sql;
         text_skip(&rest, "> ") && text_split(&rest, '\n', &sql);) {
        const size_t next = text_find(rest, "\n> ");
        const Text answer = next == TEXT_NOT_FOUND ? rest : text_slice(rest, 0, next + 1);
        assert_text_equal(
            answer, IRLENS("query", test_string(sql), "--db", store, "--format", "csv").output);
        rest = text_from(rest, answer.length);
    }
    assert_status(IRLENS("export", "--db", store, "--out", test_folder()), 0);
    assert_status(IRLENS("report", "--db", store, "--out", test_folder()), 0);
    assert_contains(verdict_of(store), "vectorization-lost");
}

static void test_a_store_of_version_1_still_works(void **state) {
    (void)state;
    check_released_store("tests/data/store/version-1.db", "tests/data/store/version-1.txt");
}

static void test_a_store_of_version_2_still_works(void **state) {
    (void)state;
    check_released_store("tests/data/store/version-2.db", "tests/data/store/version-2.txt");
}

static void test_a_base_of_release_1_gets_its_cycles_by_replay(void **state) {
    (void)state;
    const char *store = test_store_path();
    assert_status(RUN("cp", "tests/data/store/version-1.db", store), 0);
    assert_status(IRLENS("ingest", "corpus/commits/2-devectorized", "--commit", "new", "--base",
                         "before", "--db", store),
                  0);
    assert_contains(IRLENS("check", "--commit", "new", "--db", store).output,
                    "It takes 1,051 cycles, was 457");
}

/* A bit may be flipped in space that nothing uses; else it must show, and verify must see it. */
static void test_flipped_bits_never_change_an_answer(void **state) {
    (void)state;
    static const char *const commands[][2] = {{"check", "--format=json"},
                                              {"query", "SELECT * FROM results"}};
    const char *store = test_store_path(), *answers[COUNT_OF(commands)];
    assert_status(RUN("cp", "tests/data/store/version-1.db", store), 0);
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        answers[i] = IRLENS(commands[i][0], commands[i][1], "--db", store).output;
    Text sound;
    Error error;
    assert_succeeds(file_read(test_arena(), store, &sound, &error), &error);
    uint64_t seed = 1;
    unsigned refused = 0;
    for (int try = 0; try < 24; try++) {
        Text damaged = arena_copy_text(test_arena(), sound);
        uint32_t at;
        while (!sound.bytes[at = test_random(&seed, (uint32_t)sound.length)]) {
        }
        ((char *)damaged.bytes)[at] ^= (char)(1 << test_random(&seed, 8));
        damaged.length = try % 8 ? damaged.length : at;
        assert_succeeds(file_write(store, damaged, &error), &error);
        const bool noticed = IRLENS("verify", "--db", store).status != 0;
        for (size_t i = 0; i < COUNT_OF(commands); i++) {
            const Ran ran = IRLENS(commands[i][0], commands[i][1], "--db", store);
            refused += ran.status == 2;
            if (ran.status == 2)
                assert_true(noticed);
            else
                assert_string_equal(ran.output, answers[i]);
        }
    }
    assert_true(refused > 0);
}

static void test_the_manuals_examples_have_answers(void **state) {
    (void)state;
    const char *store = demo_store();
    int count = 0;
    for (const char *at = test_read("docs/queries.md"); (at = strstr(at, "```sql\n")); count++) {
        at += strlen("```sql\n");
        assert_string_not_equal(ask(store, test_string((Text){at, strcspn(at, "`")})), "");
    }
    assert_in_range(count, 6, 99);
}

typedef struct {
    const char *name, *sql;
} Truth;

#define THE_CASE " case_name = 'add-quiet-voice' AND stage = 'O0.ll'"
#define ITS_STEPS "(SELECT steps FROM runs WHERE commit_id = commit_name(NULL) AND" THE_CASE ")"
#define THE_FUNCTION " function = 'mix_add' AND stage = 'O0.ll'"
#define ITS(metric)                                                                                \
    "(SELECT value FROM function_metrics WHERE commit_id = commit_name(NULL) AND" THE_FUNCTION     \
    " AND metric = '" metric "')"

/* Each table-valued function against a figure that got into the store by another way. */
static const Truth truths[] = {
    {"statements", "SELECT count(*) = " ITS("instructions") " FROM statements WHERE" THE_FUNCTION},
    {"code",
     "SELECT count(DISTINCT statement) = " ITS("instructions") " FROM code WHERE" THE_FUNCTION},
    {"blocks", "SELECT count(idom) + 1 = " ITS("blocks") " FROM blocks WHERE" THE_FUNCTION},
    {"edges",
     "SELECT count(DISTINCT successor) + 1 = " ITS("blocks") " FROM edges WHERE" THE_FUNCTION},
    {"raw lines", "SELECT min(instr(f.text, 'ret ') > 0) FROM statements s, file_lines f"
                  " WHERE path = 'mix.O0.ll' AND line = raw_line AND s.text LIKE 'ret %'"
                  " AND" THE_FUNCTION},
    {"calls", "SELECT count(*) > 0 FROM calls WHERE module = 'selftest' AND callee = 'mix_add'"},
    {"results", "SELECT count(*) = (SELECT count(*) FROM runs WHERE commit_id = '0-base')"
                " FROM results('0-base')"},
    {"profiles", "SELECT sum(steps) = " ITS_STEPS " FROM profiles WHERE" THE_CASE},
    {"counts", "SELECT sum(count) = (SELECT sum(count) FROM block_counts WHERE block > 0"
               " AND" THE_CASE ") FROM edge_counts WHERE" THE_CASE},
    {"observations",
     "SELECT min(least <= first AND first <= greatest) FROM observations WHERE" THE_CASE
     " AND typeof(first) = 'integer'"},
    {"trace", "SELECT max(step) + 1 = " ITS_STEPS " AND count(coordinates) > 0"
              " FROM trace WHERE" THE_CASE},
    {"either of two names",
     "SELECT count(*) = (SELECT sum(function = 'mix_add' OR module = 'pack') FROM code)"
     " FROM code WHERE function = 'mix_add' OR module = 'pack'"},
};

static void test_truth(void **state) {
    const Truth *truth = *state;
    assert_string_equal(ask(demo_store(), truth->sql), "1\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_export_is_exact),
        cmocka_unit_test(test_verify),
        cmocka_unit_test(test_merged_shards_give_one_runs_verdict),
        cmocka_unit_test(test_configurations_both_survive_and_rivals_are_refused),
        cmocka_unit_test(test_a_regression_outlives_pruning),
        cmocka_unit_test(test_a_full_disk_leaves_the_store_as_it_was),
        cmocka_unit_test(test_a_store_of_version_1_still_works),
        cmocka_unit_test(test_a_store_of_version_2_still_works),
        cmocka_unit_test(test_a_base_of_release_1_gets_its_cycles_by_replay),
        cmocka_unit_test(test_flipped_bits_never_change_an_answer),
        cmocka_unit_test(test_the_manuals_examples_have_answers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) + RUN_ROWS(test_truth, truths);
}
