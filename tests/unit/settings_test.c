/* settings_test.c: irlens.yaml, its thresholds and its masks. */
#include "tests/support/support.h"

#include "engine/compare/settings.h"

static Settings parse(const char *text) {
    const Source source = test_source("irlens.yaml", text);
    Settings settings;
    Error error;
    assert_succeeds(settings_parse(test_arena(), &source, &settings, &error), &error);
    return settings;
}

/* The first block of YAML in the manual, which shows every key. */
static void test_the_manuals_example(void **state) {
    (void)state;
    Text example =
        text_of(strstr(test_read("docs/settings.md"), "```yaml\n") + strlen("```yaml\n"));
    const Settings settings = parse(test_string(text_slice(example, 0, text_find(example, "```"))));
    assert_true(settings.rules[RULE_STEPS_UP].threshold.percent == 5);
    assert_int_equal(settings.rules[RULE_STEPS_UP].threshold.least, 1000);
    assert_int_equal(settings.rules[RULE_VECTORIZATION_LOST].severity, SEVERITY_ERROR);
    assert_true(settings.rules[RULE_NOT_REACHED].off);
    assert_false(settings.rules[RULE_SIZE_UP].off);
    assert_false(settings.cleanup.demangle);
    assert_int_equal(settings.max_steps, 500000000);
    assert_int_equal(settings.max_memory, 2ULL << 30);
    assert_int_equal(settings.ignores.count, 2);
    assert_text_equal(settings.ignores.items[1].function, "debug_*");
    assert_int_equal(settings.masks.count, 2);
    assert_text_equal(settings.stages.items[0], "fast");
    assert_text_equal(settings.pinned_base, "v2.0");
    assert_text_equal(settings.base_branch, "main");
    assert_string_equal(settings.plugins.items[0].command[1], "tools/records.py");
    assert_null(settings.plugins.items[0].command[2]);
    assert_int_equal(settings.plugins.items[0].seconds, 120);
    assert_text_equal(settings.accepted.items[0].id, "3fa91c07");
}

static void test_an_id_is_text(void **state) {
    (void)state;
    const Settings settings = parse("accept:\n- {id: 00123456, reason: a}\n"
                                    "- {id: 1e234567, reason: 12}\n- {id: 3FA91C07, reason: c}\n");
    assert_text_equal(settings.accepted.items[0].id, "00123456");
    assert_text_equal(settings.accepted.items[1].id, "1e234567");
    assert_text_equal(settings.accepted.items[1].place, "irlens.yaml:3");
    assert_text_equal(settings.accepted.items[2].id, "3fa91c07");
}

static void test_nothing_gives_the_defaults(void **state) {
    (void)state;
    static const char *const texts[] = {"", "# none yet\n", "---\n", "rules:\nignore:\nmask: []\n"};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        assert_true(parse(texts[i]).rules[RULE_STEPS_UP].threshold.percent == 10);
}

static void test_tabs_and_capitals(void **state) {
    (void)state;
    const Settings settings = parse("rules:\n\tsize-up: Error\ncleanup:\n\tdbinfo: "
                                    "FALSE\nignore:\n\t- rule: drift\n\t\tmodule: m\n");
    assert_int_equal(settings.rules[RULE_SIZE_UP].severity, SEVERITY_ERROR);
    assert_false(settings.cleanup.dbinfo);
    assert_text_equal(settings.ignores.items[0].module, "m");
}

typedef struct {
    const char *name, *text, *problem;
} Mistake;

static const Mistake mistakes[] = {
    {"a misspelt key", "rule:\n  size-up: off\n",
     "irlens.yaml:1:1: unknown key 'rule'; did you mean 'rules'?"},
    {"an unknown key", "\nthresholds: 3\n",
     "irlens.yaml:2:1: unknown key 'thresholds'; known here: rules, cleanup"},
    {"a misspelt rule", "rules:\n  step-up: off\n",
     ":2:3: unknown key 'step-up'; did you mean 'steps-up'?"},
    {"a rule for an id", "accept: {id: steps-up, reason: x}\n", "expected a finding's id"},
    {"no reason", "accept: {id: 3fa91c07, reason: ' '}\n",
     "needs the finding's 'id' and a 'reason'"},
    {"a key twice", "mask: a\nmask: b\n", ":2:1: 'mask' is given twice"},
    {"a severity", "rules:\n  size-up: fatal\n", ":2:12: expected error, warning, note or off"},
    {"a percentage", "rules:\n  size-up: {percent: -3}\n", ":2:22: expected a percentage"},
    {"two points", "rules:\n  size-up: {percent: 1.2.3}\n", "expected a percentage"},
    {"no threshold", "rules:\n  new-trap: {percent: 3}\n", "the rule new-trap has no threshold"},
    {"a number", "limits: {max_steps: many}\n", ":1:21: expected a whole number"},
    {"an overflow", "limits: {max_memory: 99999999999999G}\n", "expected a whole number"},
    {"a limit of 0", "limits: {max_steps: 0}\n", "expected a number above 0"},
    {"a cleanup value", "cleanup:\n  dbinfo: perhaps\n", "irlens.yaml:2:11: "},
    {"an empty ignore", "ignore:\n  - {}\n", ":2:5: name a rule"},
    {"a bare ignore", "ignore: [size-up]\n", "expected keys with values"},
    {"a bad mask", "mask:\n  - 'a('\n", ":2:5: the mask 'a(' is no regular expression"},
    {"an empty mask", "mask: ['a*']\n", "matches the empty string"},
    {"a mask read as a list", "mask:\n  - [0-9]\n", "quote it"},
    {"a stage", "stages: [a.b]\n", "without '.'"},
    {"half a plugin", "plugins:\n  - command: [x]\n", ":2:5: a plugin needs"},
    {"a shell command", "plugins:\n  - {command: python3 x.py, match: a}\n",
     "no shell runs a command"},
    {"a slow plugin", "plugins:\n  - {command: x, match: a, seconds: 5M}\n",
     "at most 86400 seconds"},
    {"not YAML", "rules: {\n", "irlens.yaml:2:1: "},
    {"not UTF-8", "\nmask: \xff\n", "irlens.yaml:2:"},
    {"two documents", "mask: a\n---\nmask: b\n", ":2:1: the settings must be one document"},
    {"deep nesting", "mask: [[[[[[[[[[[[[[[[[[[[[[[[\n", "nested deeper than the limit of 16"},
    {"a list at the top", "- a\n", ":1:1: expected keys with values"},
};

static void test_mistake(void **state) {
    const Mistake *row = *state;
    const Source source = test_source("irlens.yaml", row->text);
    Settings settings;
    Error error;
    Buffer problem = {0};
    assert_false(settings_parse(test_arena(), &source, &settings, &error));
    error_describe(&error, &problem);
    assert_contains(buffer_finish(&problem, test_arena()).bytes, row->problem);
}

static void test_thresholds(void **state) {
    (void)state;
    const Threshold steps = rule_defaults[RULE_STEPS_UP].threshold;
    assert_true(threshold_passed(steps, 1000, 1101));
    assert_false(threshold_passed(steps, 1000, 1100));
    assert_true(threshold_passed(steps, 10, 110));
    assert_false(threshold_passed(steps, 10, 109));
    assert_true(threshold_passed(steps, 0, 100));
    assert_false(threshold_passed(steps, 5000, 100));
}

static void test_masks(void **state) {
    (void)state;
    const Settings settings = parse("mask: ['[0-9]+\\.[0-9]+', '^built .*']\n");
    Text masked;
    Error error;
    assert_succeeds(mask_text(test_arena(), settings.masks,
                              TEXT("v1.20\0 or 2.0\nbuilt today\nnot built 7\n"), &masked, &error),
                    &error);
    assert_true(text_equal(masked, TEXT("v<masked>\0 or <masked>\n<masked>\nnot built 7\n")));
}

static void test_patterns(void **state) {
    (void)state;
    assert_true(settings_match(TEXT("vendor/*"), TEXT("vendor/a/b")));
    assert_true(settings_match(TEXT("operator[]"), TEXT("operator[]")));
    assert_false(settings_match(TEXT("vendor"), TEXT("vendor/a")));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_the_manuals_example),
        cmocka_unit_test(test_an_id_is_text),
        cmocka_unit_test(test_nothing_gives_the_defaults),
        cmocka_unit_test(test_thresholds),
        cmocka_unit_test(test_masks),
        cmocka_unit_test(test_patterns),
        cmocka_unit_test(test_tabs_and_capitals),
    };
    return RUN_ROWS(test_mistake, mistakes) + cmocka_run_group_tests(tests, NULL, NULL);
}
