/* interface_test.c: what scripts rely on is still there. The files of tests/data/interface list
 * what has been released, so a line may be added to them but never removed. */
#include "tests/support/support.h"

#define OLD "corpus/commits/2-devectorized/"
#define NEW "corpus/commits/3-rounding/"

static const char *store, *site;

static void write_report(void) {
    store = test_format("%s/irlens.db", test_folder());
    site = test_folder();
    static const char *const commits[] = {"corpus/commits/1-comment", OLD, NEW};
    for (size_t i = 0; i < COUNT_OF(commits); i++)
        assert_status(
            IRLENS("ingest", commits[i], "--db", store, "--commit", test_format("%zu", i)), 0);
    assert_status(IRLENS("report", "--db", store, "--out", site), 0);
}

/* Each line is a command and its options. */
static void test_options(void **state) {
    (void)state;
    Text rest = text_of(test_read("tests/data/interface/options.txt"));
    for (Text line, word; text_split(&rest, '\n', &line) && text_split(&line, ' ', &word);) {
        const Ran help = IRLENS(test_string(word), "--help");
        assert_status(help, 0);
        while (text_split(&line, ' ', &word))
            assert_contains(help.output, test_format(" %s%s", test_string(word),
                                                     word.length == 2 ? ", --" : " "));
    }
}

/* Adds " a.b " for the key b of the object, or of any object in the array, at the key a. */
static void add_keys(json_t *json, const char *prefix, Buffer *keys) {
    const char *key;
    json_t *member;
    json_object_foreach(json, key, member) {
        buffer_format(keys, " %s%s ", prefix, key);
        add_keys(member, test_format("%s%s.", prefix, key), keys);
    }
    for (size_t i = 0; i < json_array_size(json); i++)
        add_keys(json_array_get(json, i), prefix, keys);
}

static void expect_keys(const char *name, const char *document) {
    Buffer buffer = {0};
    add_keys(test_json(document), "", &buffer);
    const char *keys = buffer_finish(&buffer, test_arena()).bytes;
    Text rest = text_of(test_read(test_format("tests/data/interface/%s.txt", name)));
    for (Text key; text_split(&rest, '\n', &key);)
        if (!strstr(keys, test_format(" %s ", test_string(key))))
            fail_msg("%s has lost the key %s", name, test_string(key));
}

static void test_keys(void **state) {
    (void)state;
    write_report();
    expect_keys("report", test_read(test_format("%s/report.json", site)));
    expect_keys("report", IRLENS("check", "--db", store, "--json").output);
    expect_keys("functions", test_read(test_format("%s/functions.json", site)));
    expect_keys("log", IRLENS("log", "--db", store, "--json").output);
    expect_keys("diff", IRLENS("diff", OLD, NEW, "--json").output);
    expect_keys("analyze", IRLENS("analyze", NEW "mix.O2.ll", "--json").output);
    expect_keys(
        "exec",
        IRLENS("exec", NEW "mix.O2.ll", "--inputs", NEW "mix.inputs.json", "--json").output);
    const Ran trace = IRLENS("trace", NEW "mix.O2.ll", "--inputs", NEW "mix.inputs.json", "--json",
                             "--scalars", "--memory", "--max-lines", "40");
    expect_keys("trace", test_format("[%s{}]", test_replace(trace.output, "\n", ",")));
}

static void test_json_and_another_format_conflict(void **state) {
    (void)state;
    const Ran ran = IRLENS("log", "--json", "--format", "csv");
    assert_status(ran, 2);
    assert_contains(ran.messages, "either --json or another --format");
}

static void test_a_dash_is_standard_input(void **state) {
    (void)state;
    const char *path = NEW "mix.O2.ll", *module = test_read(path);
    static const char *const commands[] = {"clean", "analyze"};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        const Ran ran =
            test_run(NULL, module, (const char *[]){test_irlens(), commands[i], "-", 0});
        assert_status(ran, 0);
        assert_string_equal(ran.output, IRLENS(commands[i], path).output);
    }
    assert_status(test_run(NULL, module, (const char *[]){test_irlens(), "diff", path, "-", 0}), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_options), cmocka_unit_test(test_keys),
                                       cmocka_unit_test(test_json_and_another_format_conflict),
                                       cmocka_unit_test(test_a_dash_is_standard_input)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
