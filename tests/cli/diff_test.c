/* diff_test.c: irlens diff: statuses, pairing, and each way of showing them. */
#include "engine/base/files.h"
#include "tests/support/support.h"

#define EDITS_MODULE "tests/data/samples/llvm/edits.ll"
#define FUNCTION(name, value)                                                                      \
    "define i32 @" name "(i32 %x) {\n  %y = mul i32 %x, " value "\n  ret i32 %y\n}\n"
#define CALLER(callee) "define i32 @top() {\n  %y = call i32 @" callee "(i32 1)\n  ret i32 %y\n}\n"
#define WRAPPER(name, callee)                                                                      \
    "define i32 @" name "(i32 %x) {\n  %y = call i32 @" callee "(i32 %x)\n  ret i32 %y\n}\n"
#define LAMBDA(counter, value)                                                                     \
    WRAPPER("_Z1wI3$_" counter "Eii", "_ZN3$_" counter "clEi")                                     \
    FUNCTION("_ZN3$_" counter "clEi", value)
#define INSTANCE(digit) "_ZN1m1g17h" digit "123456789abcdefE"

static const json_t *entry_of(const json_t *diff, const char *name) {
    static const char *const lists[] = {"functions", "globals"};
    for (size_t list = 0; list < COUNT_OF(lists); list++) {
        const json_t *entries = json_object_get(diff, lists[list]);
        for (size_t i = 0; i < json_array_size(entries); i++)
            if (strcmp(test_json_at(json_array_get(entries, i), "name"), name) == 0)
                return json_array_get(entries, i);
    }
    return NULL;
}

static void test_zero_byte_in_a_comment(void **state) {
    (void)state;
    static const char code[] =
        ".text\n.type f,@function\nf:\nret\n.size f, .-f\n.section .debug_loclists\n.byte 0 # \0\n";
    const char *path = test_write(test_folder(), "x.s", "");
    Error error;
    assert_succeeds(file_write(path, (Text){code, sizeof code - 1}, &error), &error);
    assert_string_equal(IRLENS("diff", path, path).output, "Functions: 1 same.\n");
}

static void test_each_real_edit_shows(void **state) {
    (void)state;
    Text rows = text_of(test_read("tests/data/samples/llvm/edits.tsv")), row, cells[4];
    assert_true(text_split(&rows, '\n', &row));
    while (text_split(&rows, '\n', &row)) {
        for (size_t i = 0; i < COUNT_OF(cells); i++)
            assert_true(text_split(&row, '\t', &cells[i]));
        const char *edited = test_write(
            test_folder(), "edits.ll",
            test_replace(test_read(EDITS_MODULE), test_string(cells[0]), test_string(cells[1])));
        const Ran ran = IRLENS("diff", EDITS_MODULE, edited, "--json");
        const json_t *entry = entry_of(test_json(ran.output), test_string(cells[2]));
        assert_text_equal(cells[3], entry ? test_json_at(entry, "status") : "same");
        assert_status(ran, text_is(cells[3], "facts") || text_is(cells[3], "changed"));
        if (entry)
            assert_string_not_equal(test_json_at(entry, "lines.0.before"),
                                    test_json_at(entry, "lines.0.after"));
    }
}

typedef struct {
    const char *name;
    const char *before[2], *after[2]; /* a.ll and b.ll of each folder */
    int status;
    const char *shows;
} PairingCase;

static const PairingCase pairings[] = {
    {"another order",
     {FUNCTION("f", "2") FUNCTION("g", "3")},
     {FUNCTION("g", "3") FUNCTION("f", "2")},
     0,
     "Functions: 2 same.\n"},
    {"lambdas that are counted anew",
     {CALLER("_Z1wI3$_0Eii") LAMBDA("0", "2") LAMBDA("1", "3")},
     {CALLER("_Z1wI3$_1Eii") LAMBDA("0", "3") LAMBDA("1", "2")},
     0,
     "Functions: 5 same.\n"},
    {"another lambda behind a wrapper",
     {CALLER("_Z1wI3$_0Eii") LAMBDA("0", "2") LAMBDA("1", "3")},
     {CALLER("_Z1wI3$_1Eii") LAMBDA("0", "2") LAMBDA("1", "3")},
     1,
     "changed top"},
    {"two lambdas that change places",
     {CALLER("_Z1wI3$_0Eii") LAMBDA("0", "2") LAMBDA("1", "3")},
     {CALLER("_Z1wI3$_0Eii") LAMBDA("0", "3") LAMBDA("1", "2")},
     1,
     "changed top  (a.ll)  +1 -1"},
    {"a rename", {FUNCTION("f", "2")}, {FUNCTION("h", "2")}, 0, "renamed f -> h  (a.ll)\n"},
    {"a rename in doubt",
     {FUNCTION("f", "2") FUNCTION("g", "2")},
     {FUNCTION("h", "2")},
     1,
     "1 added, 2 removed"},
    {"another function", {FUNCTION("f", "2")}, {FUNCTION("h", "3")}, 1, "1 added, 1 removed"},
    {"a move",
     {FUNCTION("f", "2") FUNCTION("g", "3")},
     {FUNCTION("f", "2"), FUNCTION("g", "3")},
     0,
     "moved   g  (a.ll -> b.ll)\n"},
    {"a move with a change",
     {FUNCTION("f", "2") FUNCTION("g", "3")},
     {FUNCTION("f", "2"), FUNCTION("g", "4")},
     1,
     "changed g  (a.ll -> b.ll)  +1 -1\n"},
    {"instances under other hashes",
     {FUNCTION(INSTANCE("0"), "2") FUNCTION(INSTANCE("1"), "3") CALLER(INSTANCE("1"))},
     {FUNCTION(INSTANCE("2"), "3") FUNCTION(INSTANCE("3"), "2") CALLER(INSTANCE("2"))},
     0,
     "Functions: 3 same."},
    {"one instance changed",
     {FUNCTION(INSTANCE("0"), "2") FUNCTION(INSTANCE("1"), "3")},
     {FUNCTION(INSTANCE("2"), "4") FUNCTION(INSTANCE("3"), "2")},
     1,
     "Functions: 1 changed, 1 same."},
    {"a call of another instance",
     {FUNCTION(INSTANCE("0"), "2") FUNCTION(INSTANCE("1"), "3") CALLER(INSTANCE("0"))},
     {FUNCTION(INSTANCE("0"), "2") FUNCTION(INSTANCE("1"), "3") CALLER(INSTANCE("1"))},
     1,
     "changed top  (a.ll)  +1 -1"},
    {"an unreadable file",
     {FUNCTION("f", "2"), FUNCTION("g", "3")},
     {FUNCTION("f", "2"), "define i32 @g( {\n"},
     2,
     "Unreadable, so not compared: b.ll\nFunctions: 1 same."},
    {"data beside code",
     {FUNCTION("f", "2"), "@x = global i32 1\n"},
     {FUNCTION("f", "2"), "@x = global i32 1\n"},
     0,
     "No function found in b.ll"},
    {"data alone",
     {"@x = global i32 1\n"},
     {"@x = global i32 1\n"},
     0,
     "No function found in a.ll"},
    {"nothing at all",
     {"declare void @f()\n"},
     {"declare void @f()\n"},
     0,
     "No function found in a.ll"},
};

static const char *write_folders(const char *const before[2], const char *const after[2]) {
    const char *folder = test_folder();
    for (int i = 0; i < 2; i++) {
        if (before[i])
            test_write(folder, i ? "old/b.ll" : "old/a.ll", before[i]);
        if (after[i])
            test_write(folder, i ? "new/b.ll" : "new/a.ll", after[i]);
    }
    return folder;
}

static void test_pairing(void **state) {
    const PairingCase *row = *state;
    const Ran ran = IRLENS_IN(write_folders(row->before, row->after), "diff", "old", "new");
    assert_status(ran, row->status);
    assert_contains(ran.output, row->shows);
}

#define OLD "corpus/commits/2-devectorized"
#define NEW "corpus/commits/3-rounding"
#define OLD_FILE OLD "/filter.O0.ll"
#define NEW_FILE NEW "/filter.O0.ll"

typedef struct {
    const char *name, *arguments[10];
    int status;
    const char *shows, *lacks; /* in stdout, or with status 2 in stderr */
} UsageCase;

static const UsageCase usages[] = {
    {"unified",
     {OLD_FILE, NEW_FILE},
     1,
     "changed blend  (filter.O0.ll)  +1 -2\n@@ filter.c:16\n",
     "\033"},
    {"colour", {OLD_FILE, NEW_FILE, "--color", "always"}, 1, "\033[7m"},
    {"side by side", {OLD_FILE, NEW_FILE, "-y", "--width", "60", "-U", "0"}, 1, " | +   %", "load"},
    {"names only", {OLD_FILE, NEW_FILE, "--stat"}, 1, "changed blend", "@@"},
    {"a page", {OLD_FILE, NEW_FILE, "--html"}, 1, "blend", "<link"},
    {"one function", {OLD_FILE, NEW_FILE, "-f", "filter_halve"}, 0, "Functions: 1 same.", "blend"},
    {"two functions",
     {NEW_FILE, "-f", "blend", "-f", "filter_halve"},
     1,
     "changed blend -> filter_halve"},
    {"two stages",
     {NEW, "--stage", "O0", "--stage", "O2.ll", "--stat"},
     1,
     "(filter.O0.ll -> filter.O2.ll)"},
    {"a new file in git", {"/dev/null", NEW_FILE, "--all"}, 1, "+ define"},
    {"a deleted file in git", {OLD_FILE, "/dev/null"}, 1, "removed blend", "define"},
    {"an ambiguous function", {OLD, NEW, "-f", "filter_halve"}, 2, "may mean"},
    {"no such function", {OLD_FILE, NEW_FILE, "-f", "nothing"}, 2, "defines no 'nothing'"},
    {"no such stage", {OLD_FILE, NEW_FILE, "--stage", "O3"}, 2, "has no stage 'O3'"},
    {"one path", {OLD_FILE}, 2, "give two paths"},
    {"a file and a folder", {OLD_FILE, NEW}, 2, "two files or two folders"},
    {"no such file", {OLD_FILE, "absent.ll"}, 2, "absent.ll"},
    {"an unknown option", {OLD_FILE, NEW_FILE, "--option", "tidy=1"}, 2, "dbinfo"},
};

static void test_usage(void **state) {
    const UsageCase *row = *state;
    const char *arguments[COUNT_OF(row->arguments) + 3] = {test_irlens(), "diff"};
    memcpy(arguments + 2, row->arguments, sizeof row->arguments);
    const Ran ran = test_run(NULL, NULL, arguments);
    assert_status(ran, row->status);
    assert_contains(row->status == 2 ? ran.messages : ran.output, row->shows);
    if (row->lacks)
        assert_lacks(ran.output, row->lacks);
}

static void test_masks_hide_only_their_strings(void **state) {
    (void)state;
    static const char module[] =
        "@s = private constant { [5 x i8], i32 } { [5 x i8] c\"v1.2\\00\", i32 7 }\n"
        "@t = private constant [5 x i8] c\"v1.2\\00\"\n"
        "define ptr @f() {\n  ret ptr @s\n}\ndefine ptr @g() {\n  ret ptr @t\n}\n";
    const char *longer = test_replace(module, "@t = private constant [5 x i8] c\"v1.2",
                                      "@t = private constant [6 x i8] c\"v1.20");
    const char *folder = write_folders(
        (const char *[2]){module},
        (const char *[2]){test_replace(longer, "1.2\\00\", i32 7", "1.3\\00\", i32 8")});
    assert_contains(IRLENS_IN(folder, "diff", "old", "new").output, "Functions: 2 changed.");
    test_write(folder, "irlens.yaml", "mask: ['v[0-9.]+']\n");
    assert_contains(IRLENS_IN(folder, "diff", "old", "new").output,
                    "Functions: 1 changed, 1 same.");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_each_real_edit_shows),
                                       cmocka_unit_test(test_zero_byte_in_a_comment),
                                       cmocka_unit_test(test_masks_hide_only_their_strings)};
    return RUN_ROWS(test_pairing, pairings) + RUN_ROWS(test_usage, usages) +
           cmocka_run_group_tests(tests, NULL, NULL);
}
