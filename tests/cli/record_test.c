/* record_test.c: `irlens record`, and how its cases replay and age. */
#include "tests/support/support.h"

#define RING_O0 "tests/data/cases/ring.O0.ll"
#define RING_O2 "tests/data/cases/ring.O2.ll"

static const char *new_path(void) { return test_format("%s/ring.inputs.json", test_folder()); }

static Ran record(const char *path, const char *function, const char *option) {
    return test_run(NULL, "2",
                    (const char *const[]){test_irlens(), "record", RING_O0, "--function", function,
                                          "-o", path, option, NULL});
}

static void test_a_graph_with_globals_replays_at_another_level(void **state) {
    (void)state;
    const char *path = new_path();
    const Ran ran = record(path, "ring_sum", NULL);
    assert_status(ran, 0);
    assert_string_equal(ran.output, "498896\n");
    const json_t *json = test_json(test_read(path));
    assert_string_equal(test_json_at(json, "cases.0.expect.return"), "174");
    assert_string_equal(test_json_at(json, "cases.0.args.1.string"), "A");
    assert_string_equal(test_json_at(json, "cases.0.args.2.global"), "triple");
    assert_string_equal(test_json_at(json, "cases.0.globals"),
                        "{\"bias\":{\"hex\":\"64\",\"size\":4}}");
    assert_string_equal(test_json_at(json, "cases.0.layouts.Node"),
                        "16 bytes: value@0:i32 next@8:p64");
    const Ran replayed = IRLENS("exec", RING_O2, "--inputs", path, "--json");
    assert_status(replayed, 0);
    assert_string_equal(test_json_at(test_json(replayed.output), "cases.0.return"), "174");
}

static void test_calls_that_reach_new_blocks_are_preferred(void **state) {
    (void)state;
    const char *path = new_path();
    assert_status(record(path, "classify", "--max-calls=2"), 0);
    const json_t *json = test_json(test_read(path));
    assert_string_equal(test_json_at(json, "cases.0.args"), "[0]");
    assert_string_equal(test_json_at(json, "cases.1.args"), "[777]");
    assert_string_equal(test_json_at(json, "cases.2"), "(absent)");
}

static void test_what_cannot_be_recorded_is_named(void **state) {
    (void)state;
    const char *path = new_path();
    const Ran ran = record(path, "*", "--max-bytes=10");
    assert_status(ran, 0);
    assert_contains(ran.messages,
                    "no call of dice is kept: run by itself it returns another value");
    assert_contains(ran.messages, "no call of ignore is kept: a case cannot pass variadic");
    assert_contains(ran.messages, "no call of ring_sum is kept: it reaches more memory");
    assert_contains(test_read(path), "\"stdin\": \"2\"");
    assert_status(IRLENS("exec", RING_O2, "--inputs", path), 0);
    assert_status(record(new_path(), "ramp", NULL), 2);
    assert_contains(record(new_path(), "ring_sun", NULL).messages, "the nearest is 'ring_sum'");
}

static void test_recording_again_keeps_other_cases(void **state) {
    (void)state;
    const char *path = test_write(test_folder(), "ring.inputs.json",
                                  "{\"cases\": [{\"name\": \"triple-1\", \"function\": \"ramp\", "
                                  "\"args\": [{\"u8\": [1]}, 1, 1]}]}");
    assert_status(record(path, "ring_sum", NULL), 0);
    assert_status(record(path, "triple", "--max-calls=1"), 0);
    const char *once = test_read(path);
    assert_status(record(path, "triple", "--max-calls=1"), 0);
    assert_string_equal(test_read(path), once);
    const json_t *json = test_json(once);
    assert_string_equal(test_json_at(json, "cases.0.args.0.u8"), "[1]");
    assert_string_equal(test_json_at(json, "cases.1.name"), "ring_sum-1");
    assert_string_equal(test_json_at(json, "cases.2.name"), "triple-2");
}

static void test_a_changed_layout_is_a_warning(void **state) {
    (void)state;
    const char *folder = test_folder(), *path = test_format("%s/ir/ring.inputs.json", folder);
    test_write(folder, "ir/ring.O0.ll", test_read(RING_O0));
    test_write(folder, "ir/ring.O2.ll", test_read(RING_O2));
    assert_status(record(path, "[ri]*", NULL), 0); /* is_rare is inlined at O2 */
    assert_status(IRLENS_IN(folder, "ingest", "ir", "--commit", "one"), 0);
    assert_lacks(IRLENS_IN(folder, "check").output, "case-stale");
    test_write(folder, "ir/ring.O0.ll",
               test_replace(test_read(RING_O0), "size: 64, offset: 64", "size: 64, offset: 128"));
    test_write(folder, "ir/ring.O2.ll",
               test_replace(test_read(RING_O2), "size: 64, offset: 64", "size: 64, offset: 128"));
    assert_status(IRLENS_IN(folder, "ingest", "ir", "--commit", "two"), 0);
    const Ran ran = IRLENS_IN(folder, "check", "--format", "json");
    assert_status(ran, 0);
    assert_contains(ran.output, "case-stale");
    assert_contains(ran.output, "irlens record " RING_O0 " --function '[ri]*'");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_graph_with_globals_replays_at_another_level),
        cmocka_unit_test(test_calls_that_reach_new_blocks_are_preferred),
        cmocka_unit_test(test_what_cannot_be_recorded_is_named),
        cmocka_unit_test(test_recording_again_keeps_other_cases),
        cmocka_unit_test(test_a_changed_layout_is_a_warning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
