/* carry_test.c: cases that were recorded with other layouts, and runs compared by their fields.
 * The code is tests/peers/fields/shapes.c at -O0, where an item is {int value; int weight;}. */
#include "engine/run/cases/lambdas.h"
#include "engine/run/difference/contrast.h"
#include "tests/support/cases.h"
#include "tests/support/support.h"

static const char *shapes(void) { return test_read("tests/data/cases/shapes.ll"); }

/* Rows write JSON with apostrophes. */
static BoundCase bind(const char *code, const char *keys) {
    return test_bind(code, test_replace(keys, "'", "\""));
}

/* Three items, and a pointer to that byte of them; it returns the int there, after adding 1 to each
 * weight. */
#define ROW(numbers, size, byte)                                                                   \
    "'function': 'use_row', 'objects': {'a': " numbers "}, 'args': [{'object': 'a'}, "             \
    "{'object': 'a', 'offset': " size "}, {'object': 'a', 'offset': " byte "}]"
#define ITEM(layout) ", 'layouts': {'item': '" layout "'}"
#define LIST(node) "'function': 'use_list', 'args': [{'object': 'a'}], 'objects': {'a': " node "}"

typedef struct {
    const char *name, *keys, *returned;
} CarriedRow;

static const CarriedRow carried[] = {
    {"a new member is zero", ROW("{'i32': [4, 5, 6]}", "12", "8") ITEM("4 bytes: value@0:i32"),
     "6"},
    {"an interior pointer moves",
     ROW("{'i32': [4, 5, 6]}", "12", "4") ITEM("4 bytes: weight@0:i32"), "6"},
    {"a layout without widths", ROW("{'i32': [4, 5, 6]}", "12", "8") ITEM("4 bytes: weight@0"),
     "7"},
    {"members swap", ROW("{'i32': [1, 2, 3, 4]}", "16", "8") ITEM("8 bytes: weight@0 value@4"),
     "4"},
    {"a member is gone",
     ROW("{'i32': [9, 1, 2, 9, 3, 4]}", "24", "20") ITEM("12 bytes: spare@0 value@4 weight@8"),
     "5"},
    {"a widened member keeps its sign",
     ROW("{'i16': [1, -5]}", "4", "2") ITEM("4 bytes: value@0:i16 weight@2:i16"), "-4"},
    {"a renamed member beside a new one",
     ROW("{'i32': [4, 5]}", "8", "4") ITEM("4 bytes: price@0:i32"), "5"},
    {"a renamed struct",
     ROW("{'i32': [4, 5]}", "8", "4") ", 'layouts': {'entry': '4 bytes: weight@0:i32'}", "6"},
    {"by value, with another signature",
     "'function': 'use_value', 'args': [-1, 7, 3], 'signature': 'i32 (i8, i32, i32)', "
     "'expect': {'return': 0, 'memory': '00000000000000000000000000000000'}" ITEM(
         "4 bytes: value@0"),
     "4294967275"},
    {"by value, once through memory",
     "'function': 'use_value', 'args': [{'zeros': 24}, 1, {'i64': [0, 0, 5]}, 2], "
     "'signature': 'void (ptr, i8, ptr, i32)'" ITEM(
         "24 bytes: a@0:i64 b@8:i64 value@16:i32 weight@20:i32"),
     "10"},
    {"a global",
     "'function': 'use_global', 'args': [1], 'globals': {'latest': {'i32': [8]}}" ITEM(
         "4 bytes: weight@0:i32"),
     "8"},
    {"bit fields, inner arrays and a pointer",
     LIST("{'i32': [125, 0, 7, 0, 0, 0], 'pointers': {'16': {'i32': [2, 0, 50], 'size': "
          "24}}}") ", 'layouts': {'item': '4 bytes: value@0:i32', "
                   "'node': '24 bytes: rank@0:i7 items@4:b32[2] next@16:p64'}",
     "79"},
    {"a flexible array",
     "'function': 'use_text', 'args': [{'u8': [2, 7, 9]}], "
     "'layouts': {'text': '1 bytes: length@0:u8 bytes@1:i8[0]'}",
     "9"},
};

static void test_carried(void **state) {
    const CarriedRow *row = *state;
    const BoundCase bound = bind(shapes(), row->keys);
    assert_text_equal(bound.reason, "");
    const RunSummary run = test_run_case(&bound);
    assert_text_equal(run.returned, row->returned);
    assert_text_equal(run.missed_expectation, "");
    assert_contains(test_string(run.carried), "the layout of ");
    Digest written;
    case_digest(bound.written, NULL, &written);
    assert_true(digest_equal(run.input, written));
}

typedef struct {
    const char *name, *keys, *reason;
} StaleRow;

static const StaleRow stale[] = {
    {"another kind of type", ROW("{'zeros': 8}", "8", "0") ITEM("8 bytes: value@0:float weight@4"),
     "item.value has another type"},
    {"a value that no longer fits",
     ROW("{'i64': [5000000000]}", "8", "0") ITEM("8 bytes: value@0:i64"),
     "cannot hold its recorded value"},
    {"a member gave way to another",
     ROW("{'zeros': 12}", "12", "0") ITEM("12 bytes: value@0:i32 mass@8:i32"),
     "item.mass gave way"},
    {"too small an object", ROW("{'zeros': 2}", "0", "0") ITEM("4 bytes: value@0"),
     "it is not certain"},
    {"a layout of no size", ROW("{'zeros': 8}", "8", "0") ITEM("0 bytes: value@0"),
     "the layout of item"},
    {"a member beyond the end", ROW("{'zeros': 8}", "8", "0") ITEM("4 bytes: value@400:i32"),
     "has another type"},
    {"another parameter too",
     "'function': 'use_value', 'args': [7, 3], 'signature': 'i32 (i32, i32)'" ITEM(
         "4 bytes: value@0"),
     "its arguments do not pair"},
};

static void test_stale(void **state) {
    const StaleRow *row = *state;
    const BoundCase bound = bind(shapes(), row->keys);
    assert_int_equal(bound.fit, CASE_STALE);
    assert_contains(test_string(bound.reason), row->reason);
    assert_text_equal(bound.carried, "");
}

static void test_a_renamed_member_changes_nothing(void **state) {
    (void)state;
    const BoundCase bound =
        bind(shapes(), ROW("{'zeros': 8}", "8", "0") ITEM("8 bytes: value@0 mass@4"));
    assert_int_equal(bound.fit, CASE_FITS);
    assert_text_equal(bound.carried, "");
}

/* ---- Comparing by fields */

#define THREE                                                                                      \
    ROW("{'i32': [1, 2, 3, 4, 5, 6]}", "24", "0") ITEM("8 bytes: value@0:i32 weight@4:i32")
#define ADD_TWO "%add = add nsw i32 %5, 1", "%add = add nsw i32 %5, 2"
#define RENAME "name: \"weight\"", "name: \"mass\""
#define NO_TYPES "!DISubroutineType(types:", "!DISubroutineType(none:"
/* Four new bytes after each item. */
#define GROW                                                                                       \
    "inbounds %struct.item,", "inbounds [3 x i32],", "line: 7, size: 64,", "line: 7, size: 96,"

typedef struct {
    const char *name, *keys, *edits[7];
    const char *deed; /* NULL if the results are the same */
} ContrastRow;

static const ContrastRow contrasts[] = {
    {"the field is named", THREE, {ADD_TWO}, "leaves 4 in items[0].weight"},
    {"a larger struct", THREE, {GROW}, NULL},
    {"a change in a larger struct", THREE, {GROW, ADD_TWO}, "leaves 4 in items[0].weight"},
    {"a renamed member", THREE, {RENAME}, NULL},
    {"a change in a renamed member", THREE, {RENAME, ADD_TWO}, "leaves 4 in items[0].weight"},
    {"one side has no types", THREE, {NO_TYPES}, NULL},
    {"a change where one side has no types",
     THREE,
     {NO_TYPES, ADD_TWO},
     "leaves 4 at byte 4 of *args[0]"},
    {"a long array",
     ROW("{'zeros': 80000}", "80000", "0") ITEM("8 bytes: value@0 weight@4"),
     {GROW},
     NULL},
    {"a returned array",
     "'function': 'use_heap', 'args': [3]",
     {GROW, "i64 noundef 8)", "i64 noundef 12)"},
     NULL},
};

static void test_contrast(void **state) {
    const ContrastRow *row = *state;
    const char *code = shapes();
    const BoundCase before = bind(code, row->keys);
    for (const char *const *edit = row->edits; *edit; edit += 2)
        code = test_replace(code, edit[0], edit[1]);
    const BoundCase after = bind(code, row->keys);
    assert_text_equal(after.reason, "");
    RunContrast contrast;
    Error error;
    const ContrastRequest request = {.cases = {&before, &after}};
    assert_succeeds(runs_contrast(test_arena(), &request, &contrast, &error), &error);
    assert_int_equal(contrast.change, row->deed ? RESULT_CHANGED : RESULT_SAME);
    if (row->deed)
        assert_text_equal(contrast.deeds[SIDE_AFTER], row->deed);
}

/* ---- Made-up names */

typedef struct {
    const char *name, *left, *right;
    bool match;
} NameRow;

static const NameRow names[] = {
    {"a lambda's line", "f<(lambda at a.cpp:4:16)>", "f<(lambda at src (2)/b.cpp:15:9)>", true},
    {"an unnamed struct", "Box<(unnamed struct at a.h:1:1), 2>",
     "Box<(unnamed struct at a.h:9:1), 2>", true},
    {"what follows a position", "Box<(lambda at a.h:1:1), 2>", "Box<(lambda at a.h:1:1), 3>",
     false},
    {"clang's counter", "g(int)::$_9::operator()", "g(int)::$_10::operator()", true},
    {"Rust's counter", "f<main::{closure_env#0}>", "f<main::{closure_env#2}>", true},
    {"a numbered struct", "%struct.anon.3 (ptr)", "%struct.anon (ptr)", true},
    {"another width", "i32 (ptr)", "i64 (ptr)", false},
};

static void test_name(void **state) {
    const NameRow *row = *state;
    assert_int_equal(lambdas_names_match(text_of(row->left), text_of(row->right)), row->match);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_a_renamed_member_changes_nothing)};
    return RUN_ROWS(test_carried, carried) + RUN_ROWS(test_stale, stale) +
           RUN_ROWS(test_contrast, contrasts) + RUN_ROWS(test_name, names) +
           cmocka_run_group_tests(tests, NULL, NULL);
}
