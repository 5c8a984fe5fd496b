/* run_case_test.c: arguments, results, expectations, and cases that do not fit. */
#include "tests/support/cases.h"
#include "tests/support/support.h"

typedef struct {
    const char *name, *keys, *expected;
} Row;

static const char *values(void) { return test_read("tests/data/cases/values.ll"); }

/* Rows write JSON with apostrophes. */
static const char *quoted(const char *text) {
    return strchr(text, '\'') ? test_replace(text, "'", "\"") : text;
}

static RunSummary run_keys(const char *code, const char *keys) {
    const BoundCase bound = test_bind(code, quoted(keys));
    assert_text_equal(bound.reason, "");
    return test_run_case(&bound);
}

static const Row results[] = {
    {"signed and unsigned", "'function': 'add', 'args': [4294967295, -2]", "-3"},
    {"zeroext is unsigned", "'function': 'byte', 'args': [-56]", "200"},
    {"beyond a double", "'function': 'long', 'args': ['0x7fffffffffffffff']",
     "'9223372036854775807'"},
    {"wide", "'function': 'wide', 'args': ['18446744073709551615']", "'18446744073709551616'"},
    {"float", "'function': 'halve', 'args': [3]", "1.5"},
    {"not a number", "'function': 'halve', 'args': ['nan']", "'nan'"},
    {"aggregate", "'function': 'pair', 'args': [[1, [2, -3]]]", "[-1, [2, -3]]"},
    {"repeated elements", "'function': 'element', 'args': [{'i32': [1, 2], 'repeat': 2}, 3]", "2"},
    {"into a global", "'function': 'element', 'args': [{'global': 'table', 'offset': 4}, 0]", "20"},
    {"nested buffer",
     "'function': 'second', 'args': [{'zeros': 16, 'pointers': {'8': {'i32': [9]}}}]", "9"},
    {"object that points to itself",
     "'function': 'second', 'args': [{'object': 'o'}], 'objects': {'o': {'i32': [4], 'size': 16, "
     "'pointers': {'8': {'object': 'o'}}}}",
     "4"},
    {"global", "'function': 'count', 'args': [], 'globals': {'counter': {'i32': [6]}}", "6"},
    {"function pointer", "'function': 'apply', 'args': [{'global': 'add'}]", "3"},
    {"null", "'function': 'identity', 'args': [null]", "null"},
    {"bare address", "'function': 'identity', 'args': [{'address': 8}]", "{'address': 8}"},
    {"pointer to a global", "'function': 'identity', 'args': [{'global': 'counter'}]",
     "{'global': 'counter'}"},
    {"pointer to a string", "'function': 'greeting'", "{'string': 'hello'}"},
    {"no address is shown", "'function': 'boxed', 'args': [1]", "{'zeros': 8}"},
    {"exit status", "'function': 'leave', 'args': [4], 'expect': {'outcome': 'exited'}", "4"},
    {"file", "'function': 'first_byte', 'args': [{'string': 'in'}], 'files': {'in': 'any'}", "102"},
    {"main", "'argv': ['p', 'word'], 'stdin': 'A', 'expect': {'stdout': 'word\\n'}", "65"},
    {"overload", "'function': 'geo::area(int, int)', 'args': [2, 3]", "6"},
    {"overload by signature", "'function': 'geo::area', 'args': [3], 'signature': 'i32 (i32)'",
     "9"},
    {"without the ABI tag", "'function': 'geo::name'", "7"},
    {"Rust name", "'function': 'tally::one'", "1"},
    {"Rust symbol with another hash", "'function': '_ZN5tally3one17hfedcba9876543210E'", "1"},
};

static void test_result(void **state) {
    const Row *row = *state;
    const RunSummary run = run_keys(values(), row->keys);
    assert_text_equal(run.missed_expectation, "");
    if (!json_equal(test_json(test_format("[%s]", test_string(run.returned))),
                    test_json(test_format("[%s]", quoted(row->expected)))))
        fail_msg("it returned %s", test_string(run.returned));
    if (!strstr(row->keys, "expect")) /* what is spelt can be expected */
        assert_text_equal(run_keys(values(), test_format("%s, 'expect': {'return': %s}", row->keys,
                                                         row->expected))
                              .missed_expectation,
                          "");
}

static const Row misses[] = {
    {"return", "'function': 'add', 'args': [1, 3], 'expect': {'return': 3}",
     "return: expected 3, got 4"},
    {"lane", "'function': 'pair', 'args': [[1, [2, 3]]], 'expect': {'return': [-1, [2, 4]]}",
     "return: expected"},
    {"buffer", "'function': 'greeting', 'expect': {'return': {'string': 'hell'}}",
     "return: expected"},
    {"outcome",
     "'function': 'element', 'args': [{'zeros': 4}, 1], 'expect': {'outcome': 'returned'}",
     "outcome: expected returned, got trapped"},
    {"no return", "'function': 'element', 'args': [null, 0], 'expect': {'return': 0}",
     "but the outcome is trapped"},
    {"output", "'argv': ['p', 'a\\nb'], 'expect': {'stdout': 'a\\nc\\n'}", "on line 2"},
    {"memory", "'function': 'boxed', 'args': [1], 'expect': {'memory': '00'}", "memory: "},
};

static void test_miss(void **state) {
    const Row *row = *state;
    assert_contains(test_string(run_keys(values(), row->keys).missed_expectation), row->expected);
}

typedef struct {
    const char *name, *keys;
    CaseFit fit;
    const char *reason;
} MisfitRow;

static const MisfitRow misfits[] = {
    {"unknown function", "'function': 'elemnt'", CASE_ABSENT, "the nearest is 'element'"},
    {"deleting destructor", "'function': 'Box::~Box'", CASE_ABSENT, "there is no 'Box::~Box'"},
    {"promoted argument", "'function': 'promoted', 'args': [null], 'signature': 'ptr (ptr)'",
     CASE_STALE, "is now ptr (ptr) as optimized"},
    {"other module", "'function': 'add', 'module': 'y'", CASE_ABSENT, "in module 'y'"},
    {"ambiguous", "'function': 'geo::area', 'args': [1]", CASE_MISTAKEN,
     "it may be _ZN3geo4areaEi of x or"},
    {"count", "'function': 'add', 'args': [1]", CASE_MISTAKEN, "args: 1 given, but add takes 2"},
    {"buffer for an integer", "'function': 'long', 'args': [{'zeros': 1}]", CASE_MISTAKEN,
     "args[0]: expected a whole number that fits i64"},
    {"number for a pointer", "'function': 'identity', 'args': [0]", CASE_MISTAKEN,
     "args[0]: expected null or a buffer"},
    {"lane too large", "'function': 'pair', 'args': [[1, [2, 70000]]]", CASE_MISTAKEN,
     "args[0][1][1]: expected a whole number that fits i16"},
    {"unknown target", "'function': 'identity', 'args': [{'global': 'none'}]", CASE_MISTAKEN,
     "no global 'none'"},
    {"unknown global", "'function': 'count', 'globals': {'none': {'zeros': 1}}", CASE_MISTAKEN,
     "globals.none: "},
    {"constant global", "'function': 'count', 'globals': {'table': {'zeros': 1}}", CASE_MISTAKEN,
     "no variable"},
    {"global too small", "'function': 'count', 'globals': {'counter': {'zeros': 5}}", CASE_MISTAKEN,
     "5 bytes given, but it has 4"},
    {"return of void", "'function': 'release', 'args': [null], 'expect': {'return': 1}",
     CASE_MISTAKEN, "expect.return: "},
    {"signature", "'function': 'add', 'args': [1], 'signature': 'i32 (i32)', 'command': 'again'",
     CASE_STALE, "is now i32 (i32, i32), was i32 (i32); record it again with: again"},
    {"recorded function is gone", "'function': 'gone', 'signature': 'void ()'", CASE_STALE,
     "there is no 'gone'"},
    {"recorded global is gone",
     "'function': 'count', 'signature': 'i32 ()', 'globals': {'none': {'zeros': 1}}", CASE_FITS,
     ""},
};

static void test_misfit(void **state) {
    const MisfitRow *row = *state;
    const BoundCase bound = test_bind(values(), quoted(row->keys));
    assert_contains(test_string(bound.reason), row->reason);
    assert_int_equal(bound.fit, row->fit);
}

static void test_result_follows_pointers_and_ignores_addresses(void **state) {
    (void)state;
    const char *keys = "'function': 'boxed', 'args': [1]";
    const char *shifted = test_replace(values(), "  %inner = call",
                                       "  %waste = call ptr @malloc(i64 9)\n  %inner = call");
    const RunSummary run = run_keys(values(), keys);
    assert_true(digest_equal(run.result, run_keys(shifted, keys).result));
    assert_false(
        digest_equal(run.result, run_keys(values(), test_replace(keys, "[1]", "[2]")).result));
}

static void test_state_leaves_out_the_output(void **state) {
    (void)state;
    const RunSummary one = run_keys(values(), "'argv': ['p', '1']"),
                     two = run_keys(values(), "'argv': ['p', '2']");
    assert_true(digest_equal(one.state, two.state));
    assert_false(digest_equal(one.result, two.result));
}

static void test_buffers_can_be_freed_and_cost_nothing(void **state) {
    (void)state;
    const RunSummary run = run_keys(values(), "'function': 'release', 'args': [{'zeros': 64}]");
    assert_int_equal(run.outcome, OUTCOME_RETURNED);
    assert_int_equal(run.costs.allocations, 0);
    assert_int_equal(run.costs.steps, 2);
}

static void test_layouts_without_debug_info(void **state) {
    (void)state;
    const char *code = "%T = type { i32, i32 }\n"
                       "define ptr @f(ptr align 4 dereferenceable(8) %p) {\n"
                       "  %q = getelementptr %T, ptr %p, i64 0, i32 1\n  ret ptr %q\n}\n";
    const char *keys = quoted("'function': 'f', 'args': [{'zeros': 8}], 'layouts': {'%T': '8 "
                              "bytes: @0 @4', 'args[0]': '8 bytes'}");
    assert_int_equal(test_bind(code, keys).fit, CASE_FITS);
    assert_int_equal(test_bind(test_replace(code, "{ i32,", "{ i64,"), keys).fit, CASE_STALE);
    assert_int_equal(test_bind(test_replace(code, "able(8)", "able(12)"), keys).fit, CASE_STALE);
}

static void test_layouts_reach_a_containers_elements(void **state) {
    (void)state;
    const char *code = "define void @f(ptr %p) !dbg !0 {\n  ret void\n}\n"
                       "!0 = distinct !DISubprogram(name: \"f<int>\", type: !1)\n"
                       "!1 = !DISubroutineType(types: !2)\n!2 = !{null, !3}\n"
                       "!3 = !DICompositeType(name: \"vector\", scope: !4, templateParams: !5)\n"
                       "!4 = !DINamespace(name: \"std\", scope: null)\n!5 = !{!6}\n"
                       "!6 = !DITemplateTypeParameter(name: \"T\", type: !7)\n"
                       "!7 = !DICompositeType(name: \"Item\", size: 32, elements: !8)\n!8 = !{!9}\n"
                       "!9 = !DIDerivedType(tag: DW_TAG_member, name: \"price\", size: 32)\n";
    const char *keys = quoted("'function': 'f', 'args': [null], 'layouts': {'Item': '4 bytes: "
                              "price@0', 'the instance': 'f<int>'}");
    assert_int_equal(test_bind(code, keys).fit, CASE_FITS);
    assert_int_equal(test_bind(test_replace(code, "size: 32)", "offset: 32)"), keys).fit,
                     CASE_STALE);
    assert_int_equal(test_bind(test_replace(code, "f<int>", "f<char>"), keys).fit, CASE_STALE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_result_follows_pointers_and_ignores_addresses),
        cmocka_unit_test(test_state_leaves_out_the_output),
        cmocka_unit_test(test_buffers_can_be_freed_and_cost_nothing),
        cmocka_unit_test(test_layouts_without_debug_info),
        cmocka_unit_test(test_layouts_reach_a_containers_elements),
    };
    return RUN_ROWS(test_result, results) + RUN_ROWS(test_miss, misses) +
           RUN_ROWS(test_misfit, misfits) + cmocka_run_group_tests(tests, NULL, NULL);
}
