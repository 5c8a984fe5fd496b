/* provenance_test.c: what a module was compiled with and from: which changes excuse a cost, output
 * that is older than its source, edits that only gcc compiles, and files that are passed over. */
#include "engine/compare/snapshot.h"
#include "engine/model/manifest.h"
#include "tests/support/nights.h"
#include "tests/support/store.h"

#define SLOWER                                                                                     \
    { "sum.ll", "; BODY", "call void @free(ptr null), !dbg !6\n" }
#define FILE_ENTRY(module, members)                                                                \
    "{\"path\": \"" module ".ll\", \"module\": \"" module "\", \"stage\": \"ll\", " members "}"
#define MANIFEST(files, digest)                                                                    \
    {                                                                                              \
        MANIFEST_NAME, NULL,                                                                       \
            "{\"version\": 1, \"files\": [" files                                                  \
            "], \"sources\": [{\"name\": \"sum.c\", \"digest\": "                                  \
            "\"1\"}, {\"name\": \"sum.h\", \"digest\": \"" digest                                  \
            "\"}, {\"name\": \"other/sum.h\", "                                                    \
            "\"digest\": \"3\"}, {\"name\": \"avx.h\", \"digest\": \"4\"}]}"                       \
    }
#define CAPTURED(members) MANIFEST(FILE_ENTRY("sum", members), "2")
#define FLAGS(flags) "\"flags\": \"" flags "\", \"sources\": \"0 1\""
#define USING(digest) ", \"used_definitions\": \"" digest "\""
#define CHECKSUM(digits)                                                                           \
    {                                                                                              \
        "sum.ll", "directory: \"\"",                                                               \
            "directory: \"\", checksumkind: CSK_MD5, checksum: \"" digits "\""                     \
    }
#define MD5_OF_OLD "814fa5ca98406a903e22b43d9b610105" /* of "old\n" */
#define UPGRADE                                                                                    \
    { "sum.ll", "19.1.7", "22.1.8" }

static const struct Excuse {
    const char *name;
    Edit before[MOST_EDITS], after[MOST_EDITS];
    const char *severity, *says;
} excuses[] = {
    {"a flag of code generation",
     {CAPTURED(FLAGS("-O2"))},
     {SLOWER, CAPTURED(FLAGS("-O1"))},
     "warning",
     "from -O2 to -O1"},
    {"the first such flag",
     {CAPTURED(FLAGS(""))},
     {SLOWER, CAPTURED(FLAGS("-ftrapv"))},
     "warning",
     "from none to -ftrapv"},
    {"a definition",
     {CAPTURED(FLAGS("-O2 -DA=secret1"))},
     {SLOWER, CAPTURED(FLAGS("-O2 -DA=secret2"))},
     "error",
     "A definition (-D or --cfg) changed"},
    {"flags that generate nothing",
     {CAPTURED(FLAGS("-O2"))},
     {SLOWER, CAPTURED(FLAGS("-O2 -UA -Wall -fmax-errors=3 a.h"))},
     "error",
     "steps"},
    {"a flag and a header",
     {CAPTURED(FLAGS("-O2"))},
     {SLOWER, MANIFEST(FILE_ENTRY("sum", FLAGS("-O1")), "edited")},
     "error",
     "so did sum.h"},
    {"a flag and another -I",
     {CAPTURED(FLAGS("-O2"))},
     {SLOWER, CAPTURED("\"flags\": \"-O1\", \"sources\": \"0 2\"")},
     "error",
     "so did other/sum.h"},
    {"a flag that brings in a header",
     {CAPTURED(FLAGS("-O2"))},
     {SLOWER, CAPTURED("\"flags\": \"-O2 -mavx\", \"sources\": \"0 1 3\"")},
     "warning",
     "-mavx"},
    {"a flag and an unused definition",
     {CAPTURED(FLAGS("-O2 -DA=secret1") USING("0"))},
     {SLOWER, CAPTURED(FLAGS("-O1 -DA=secret2") USING("0"))},
     "warning",
     "from -O2 to -O1"},
    {"a flag and a used definition",
     {CAPTURED(FLAGS("-O2") USING("1"))},
     {SLOWER, CAPTURED(FLAGS("-O1") USING("2"))},
     "error",
     "a definition that sum uses"},
    {"an upgrade with unknown sources", {{0}}, {SLOWER, UPGRADE}, "error", "To let irlens know"},
    {"an upgrade with equal checksums",
     {CHECKSUM("aa")},
     {SLOWER, UPGRADE, CHECKSUM("aa")},
     "warning",
     "22.1.8"},
    {"an upgrade with another checksum",
     {CHECKSUM("aa")},
     {SLOWER, UPGRADE, CHECKSUM("bb")},
     "error",
     "so did sum.c"},
    {"an upgrade with equal archived sources",
     {{"sum.c", NULL, "old"}},
     {SLOWER, UPGRADE, {"sum.c", NULL, "old"}},
     "warning",
     "22.1.8"},
    {"an upgrade with another archived source",
     {{"sum.c", NULL, "old"}},
     {SLOWER, UPGRADE, {"sum.c", NULL, "new"}},
     "error",
     "so did sum.c"},
};

static const char *check_as_json(const Nights *nights) {
    return IRLENS_IN(nights->folder, "check", "--format", "json").output;
}

static void test_excuse(void **state) {
    const struct Excuse *row = *state;
    Nights nights = {.module = "sum"};
    assert_status(nights_add(&nights, row->before), 0);
    assert_status(nights_add(&nights, row->after), 0);
    const char *report = check_as_json(&nights);
    assert_string_equal(
        test_json_at(finding_of(test_json(report), "findings", "steps-up"), "severity"),
        row->severity);
    assert_contains(report, row->says);
    assert_lacks(report, "secret");
}

#define DEBUG_INFO(checksum, header, compiler)                                                     \
    "!llvm.ident = !{!0}\n!0 = !{!\"" compiler "\"}\n"                                             \
    "!1 = !DIFile(filename: \"a.c\", directory: \"\", checksumkind: CSK_MD5, checksum: "           \
    "\"" checksum                                                                                  \
    "\")\n!2 = !DIFile(filename: \"/usr/include/stdio.h\", directory: \"\", checksumkind: "        \
    "CSK_MD5, checksum: \"" header "\")\n"
#define COUNTING(limit)                                                                            \
    "define void @count() {\nentry:\n  %limit = " limit "\n  br label %loop\nloop:\n"              \
    "  %i = phi i32 [0, %entry], [%next, %loop]\n  %next = add i32 %i, 1\n"                        \
    "  %again = icmp ult i32 %next, %limit\n  br i1 %again, label %loop, label %done\n"            \
    "done:\n  ret void\n}\n"
#define CALLING COUNTING("call i32 @limit()") "declare i32 @limit()\n"
#define READING COUNTING("load i32, ptr @limit") "@limit = external global i32\n"
#define RETURNING(value) "define i32 @limit() {\n  ret i32 " value "\n}\n"
#define OLD DEBUG_INFO("aa", "cc", "clang 19")
#define UPGRADED DEBUG_INFO("aa", "dd", "clang 22")
#define EDITED DEBUG_INFO("bb", "dd", "clang 22")

/* The case's own module is only upgraded. Its steps rise because of the other module. */
static const struct Reached {
    const char *name, *code, *before, *after;
    int status;
} reached[] = {
    {"a callee that is upgraded", CALLING, RETURNING("9") OLD, RETURNING("999") UPGRADED, 0},
    {"a callee that is edited", CALLING, RETURNING("9") OLD, RETURNING("999") EDITED, 1},
    {"a callee that changed by itself", CALLING, RETURNING("9") OLD, RETURNING("999") OLD, 1},
    {"a global that is edited", READING, "@limit = global i32 9\n" OLD,
     "@limit = global i32 999\n" EDITED, 1},
};

static void test_reached(void **state) {
    const struct Reached *row = *state;
    const Edit cases = {"a.inputs.json", NULL,
                        "{\"cases\": [{\"name\": \"c\", \"function\": \"count\", \"args\": []}]}"};
    Nights nights = {0};
    NIGHT(&nights, cases, {"a.ll", NULL, test_format("%s" OLD, row->code)},
          {"b.ll", NULL, row->before});
    NIGHT(&nights, cases, {"a.ll", NULL, test_format("%s" UPGRADED, row->code)},
          {"b.ll", NULL, row->after});
    int status;
    assert_non_null(finding_of(nights_check(&nights, &status), "findings", "steps-up"));
    assert_int_equal(status, row->status);
}

static void test_values_are_not_archived(void **state) {
    (void)state;
    Nights nights = {.module = "sum"};
    assert_status(NIGHT(&nights, CAPTURED(FLAGS("-O2 -D A=secret")),
                        {"sum.ll", "!2 = ", "!9 = !{!\"clang -D A=secret\"}\n!2 = "}),
                  0);
    assert_status(IRLENS_IN(nights.folder, "export", "--commit", "n0", "--out", "back"), 0);
    assert_status(RUN_IN(nights.folder, "grep", "-r", "secret", "back"), 1);
    assert_contains(IRLENS_IN(nights.folder, "query", "SELECT flags || '.' FROM modules").output,
                    "-O2 -DA.");
}

#define IN_FOLDER(folder)                                                                          \
    { "sum.ll", "directory: \"\"", "directory: \"" folder "\"" }

static const struct Staleness {
    const char *name;
    Edit edits[MOST_EDITS];
    const char *alarms;
} stalenesses[] = {
    {"the same source", {CHECKSUM(MD5_OF_OLD), {"sum.c", NULL, "old\n"}}, ""},
    {"an edited source", {CHECKSUM(MD5_OF_OLD), {"sum.c", NULL, "new\n"}}, "stale-output "},
    {"an absent source", {CHECKSUM(MD5_OF_OLD)}, ""},
    {"a checkout with CRLF", {CHECKSUM(MD5_OF_OLD), {"sum.c", NULL, "old\r\n"}}, ""},
    {"a build that ran elsewhere",
     {CHECKSUM(MD5_OF_OLD), IN_FOLDER("/absent/build"), {"sum.c", NULL, "new\n"}},
     "stale-output "},
    {"a namesake of a library's source",
     {CHECKSUM(MD5_OF_OLD), IN_FOLDER("/absent/.cargo/registry"), {"sum.c", NULL, "new\n"}},
     ""},
    {"a header that only the manifest knows",
     {CAPTURED(FLAGS("")), {"sum.h", NULL, "new\n"}},
     "stale-output "},
    {"a failed capture",
     {CAPTURED(FLAGS("")), {UNFINISHED_CAPTURE_NAME, NULL, ""}},
     "stale-output "},
};

static void test_staleness(void **state) {
    const struct Staleness *row = *state;
    Nights nights = {.module = "sum"};
    int status;
    NIGHT(&nights, {0});
    assert_status(nights_add(&nights, row->edits), 0);
    assert_string_equal(alarms_of(nights_check(&nights, &status), "findings"), row->alarms);
    nights_add(&nights, row->edits);
    assert_string_equal(alarms_of(nights_check(&nights, &status), "open"), row->alarms);
    if (*row->alarms)
        assert_lacks(IRLENS_IN(nights.folder, "check").output, "unchanged");
    NIGHT(&nights, {0});
    assert_string_equal(alarms_of(nights_check(&nights, &status), "open"), "");
}

#define FUNCTION(name, code) ".globl " name "\n.type " name ", @function\n" name ":\n" code "ret\n"
#define ASSEMBLY(f, g, version)                                                                    \
    {                                                                                              \
        "a.s", NULL,                                                                               \
            ".text\n" FUNCTION("f", "movl $" f ", %eax\n") FUNCTION(                               \
                "g", "movl $" g ", %eax\n") ".ident \"GCC: " version                               \
                                            "\"\n.section .note.GNU-stack,\"\",@progbits\n"        \
    }
#define IR(g)                                                                                      \
    {                                                                                              \
        "a.ll", NULL,                                                                              \
            "define i32 @f() {\n  %r = call i32 @g()\n  ret i32 %r\n}\n"                           \
            "define i32 @g() {\n  ret i32 " g "\n}\n"                                              \
    }

static const struct GccEdit {
    const char *name;
    Edit after[MOST_EDITS];
    const char *alarms;
} gcc_edits[] = {
    {"an edit that only gcc compiles", {ASSEMBLY("1", "2", "12"), IR("1")}, "gcc-only-change "},
    {"an edit that both compile, and gcc inlines", {ASSEMBLY("2", "2", "12"), IR("2")}, ""},
    {"another gcc", {ASSEMBLY("1", "2", "13"), IR("1")}, ""},
};

static void test_gcc_edit(void **state) {
    const struct GccEdit *row = *state;
    Nights nights = {0};
    assert_status(NIGHT(&nights, ASSEMBLY("1", "1", "12"), IR("1")), 0);
    assert_status(nights_add(&nights, row->after), 0);
    int status;
    assert_string_equal(alarms_of(nights_check(&nights, &status), "findings"), row->alarms);
}

static void test_files_passed_over(void **state) {
    (void)state;
    const char *folder = test_folder();
    test_write(folder, "ir/a.ll", RETURNING("1"));
    test_write(folder, "ir/b.ll", RETURNING("2"));
    test_write(folder, "ir/libx.dll", "MZ");
    test_write(folder, "ir/notes.txt", "text");
    test_write(folder, "ir/sub/x.wasm", "");
    assert_status(IRLENS_IN(folder, "ingest", "ir", "--commit", "c", "--shard", "1/2"), 0);
    assert_status(IRLENS_IN(folder, "ingest", "ir", "--commit", "c", "--shard", "2/2"), 0);
    SCOPED(store_release)
    Store *store = test_store_open(test_format("%s/irlens.db", folder), STORE_READ);
    Snapshot snapshot;
    Error error;
    MUST(snapshot_from_store(test_arena(), store, TEXT("c"), &snapshot, &error));
    assert_int_equal(snapshot.passed_over.count, 2);
    assert_text_equal(snapshot.passed_over.items[0], "libx.dll");
    assert_text_equal(snapshot.passed_over.items[1], "sub/x.wasm");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_values_are_not_archived),
        cmocka_unit_test(test_files_passed_over),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) + RUN_ROWS(test_excuse, excuses) +
           RUN_ROWS(test_reached, reached) + RUN_ROWS(test_staleness, stalenesses) +
           RUN_ROWS(test_gcc_edit, gcc_edits);
}
