/* binaries_test.c: binaries in the store and under the gate, and those that cannot be read. */
#include <stdlib.h>

#include "engine/base/files.h"
#include "tests/support/site.h"
#include "tests/support/store.h"

/* Links tests/data/binaries/ledger.c as folder/name. */
static const char *link_ledger(const char *folder, const char *name, const char *flag) {
    const char *path = test_write(folder, name, "");
    assert_status(RUN("gcc", "-O2", "-g", "-w", flag, "tests/data/binaries/ledger.c", "-o", path),
                  0);
    return path;
}

static Text read_bytes(const char *path) {
    Text bytes;
    Error error;
    assert_succeeds(file_read(test_arena(), path, &bytes, &error), &error);
    return bytes;
}

static const char *write_bytes(const char *name, Text bytes) {
    const char *path = test_write(test_folder(), name, "");
    Error error;
    assert_succeeds(file_write(path, bytes, &error), &error);
    return path;
}

static Ran night(const char *folder, const char *commit, const char *flag) {
    link_ledger(folder, "out/ledger", flag);
    return IRLENS_IN(folder, "run", "out", "--commit", commit, "--check");
}

static void test_growth_is_a_warning_until_it_is_undone(void **state) {
    (void)state;
    const char *folder = test_folder();
    assert_status(night(folder, "small", "-DROWS=8"), 0);
    assert_lacks(night(folder, "larger", "-DROWS=80").output, "footprint-up");
    const Ran grown = night(folder, "huge", "-DROWS=100080");
    assert_contains(grown.output, "warning: footprint-up");
    assert_contains(grown.output, "Sections: .bss +800,000. Symbols: rows +800,000.");
    const char *site = test_format("%s/irlens-report", folder);
    site_crawl(site);
    const json_t *report = test_json(site_read(site, "report.json"));
    assert_string_equal(test_json_at(report, "sizes.0.symbols.0.after"), "800640");
    assert_contains(IRLENS_IN(folder, "query", "size-growth", "kind=global").output, "800576");
    assert_contains(IRLENS_IN(folder, "query", "size-history", "rows", "--format", "csv").output,
                    "global,rows,640\n");
    assert_contains(night(folder, "still", "-DROWS=100081").output, "footprint-up");
    assert_lacks(night(folder, "undone", "-DROWS=80").output, "footprint-up");
    assert_string_equal(test_store_damage(test_format("%s/irlens.db", folder)), "");
}

typedef struct {
    const char *name, *before, *after, *says;
} Growth;

#define TABLE(name, length) "@" name " [" length " x i8] zeroinitializer\n"
#define USER(name) "define ptr @" name "() {\n  ret ptr @t\n}\n"
#define CONSTANT(length) TABLE("t = private constant", length) USER("f")

static const Growth growths[] = {
    {"a global that grew", TABLE("t = global", "100"), TABLE("t = global", "9000"),
     "The global t takes 9,000 bytes, was 100"},
    {"a global that grew a little", TABLE("t = global", "900000"), TABLE("t = global", "950000")},
    {"a new global", TABLE("t = global", "1"), TABLE("t = global", "1") TABLE("u = global", "9000"),
     "The global u is new"},
    {"a private table", CONSTANT("100"), CONSTANT("9000"), "The constant data of f takes 9,000"},
    {"a table with one more user", CONSTANT("9000"), CONSTANT("9000") USER("g")},
};

static void test_growth_in_ir(void **state) {
    const Growth *row = *state;
    const char *folder = test_folder();
    test_write(folder, "x.ll", row->before);
    assert_status(IRLENS_IN(folder, "ingest", "x.ll", "--commit", "old"), 0);
    test_write(folder, "x.ll", row->after);
    const Ran ran = IRLENS_IN(folder, "run", "x.ll", "--commit", "new", "--check");
    if (row->says)
        assert_contains(ran.output, row->says);
    else
        assert_lacks(ran.output, "footprint-up");
}

static void test_a_stored_binary_needs_no_tool(void **state) {
    (void)state;
    const char *folder = test_folder();
    const char *store = test_format("%s/irlens.db", folder);
    night(folder, "old", "-DNOTHING");
    night(folder, "new", "-DGROW");
    /* Not even a release that reads binaries otherwise. */
    test_store_sql(store,
                   "UPDATE stored_derivation SET version = 1, seal = NULL, key = randomblob(16)");
    test_write(folder, "x.ll", "@x = global i8 0\n");
    assert_status(RUN_IN(folder, "env", "PATH=/nowhere", test_irlens(), "ingest", "x.ll",
                         "--commit", "sealing"),
                  0);
    const Ran ran = RUN_IN(folder, "env", "PATH=/nowhere", test_irlens(), "report", "--out",
                           "later", "--commit", "new");
    assert_status(ran, 0);
    const json_t *report = test_json(test_read(test_format("%s/later/report.json", folder)));
    assert_string_equal(test_json_at(report, "summary.changed"), "1");
    assert_string_equal(test_json_at(report, "unreadable"), "[]");
    const Ran fresh = RUN_IN(folder, "env", "PATH=/nowhere", test_irlens(), "clean", "out/ledger");
    assert_status(fresh, 2);
    assert_contains(fresh.messages, "install binutils");
}

static void test_builds_are_stored_as_deltas(void **state) {
    (void)state;
    const char *folder = test_folder();
    night(folder, "old", "-DNOTHING");
    night(folder, "new", "-DRATE=2.5");
    const char *sizes =
        test_store_sql(test_format("%s/irlens.db", folder),
                       "SELECT 4 * min(length(data)) < max(length(data)) FROM stored_file"
                       " JOIN stored_blob ON id = blob WHERE path = 'ledger'");
    assert_string_equal(sizes, "1");
}

static void test_a_stripped_file_goes_by_section(void **state) {
    (void)state;
    const char *folder = test_folder();
    link_ledger(folder, "old/libledger.so.1.2", "-DNOTHING");
    link_ledger(folder, "new/libledger.so.1.3", "-DTITLE=\"ledgex\"");
    assert_status(RUN_IN(folder, "ln", "-s", "libledger.so.1.3", "new/libledger.so"), 0);
    assert_status(RUN_IN(folder, "strip", "old/libledger.so.1.2", "new/libledger.so.1.3"), 0);
    const Ran ran = IRLENS_IN(folder, "diff", "old", "new", "--json");
    assert_status(ran, 1);
    assert_contains(ran.messages, "libledger.so.1.3: It is stripped");
    const json_t *diff = test_json(ran.output);
    assert_string_equal(test_json_at(diff, "globals.0.name"), "(.rodata)");
    assert_string_equal(test_json_at(diff, "globals.1"), "(absent)");
}

static void expect_refusal(const char *path, const char *reason) {
    const Ran ran = IRLENS("diff", path, path);
    assert_status(ran, 2);
    assert_contains(ran.messages, path);
    assert_contains(ran.messages, reason);
}

static void test_what_cannot_be_read_is_named(void **state) {
    (void)state;
    const char *folder = test_folder();
    const Text object = read_bytes(link_ledger(folder, "x.o", "-c"));
    assert_status(RUN_IN(folder, "ar", "rcs", "x.a", "x.o"), 0);
    const Text archive = read_bytes(test_format("%s/x.a", folder));
    for (size_t eighths = 0; eighths < 8; eighths++) {
        expect_refusal(
            write_bytes("cut.o", text_slice(object, 0, 20 + object.length * eighths / 8)),
            "cut short");
        expect_refusal(
            write_bytes("cut.a", text_slice(archive, 0, 20 + archive.length * eighths / 8)),
            "cut short");
    }
    const Text other = arena_copy_text(test_arena(), object);
    ((char *)other.bytes)[18] = 21; /* EM_PPC64 */
    expect_refusal(write_bytes("other.o", other), "is not for x86-64");
    assert_status(RUN("gcc", "-flto", "-c", "-w", "tests/data/binaries/ledger.c", "-o",
                      test_format("%s/lto.o", folder)),
                  0);
    expect_refusal(test_format("%s/lto.o", folder), "-ffat-lto-objects");
    assert_status(RUN_IN(folder, "ar", "rcsT", "thin.a", "x.o"), 0);
    expect_refusal(test_format("%s/thin.a", folder), "thin archive");
    expect_refusal(test_write(folder, "arm.s", "x.o:     file format elf32-littlearm\n"),
                   "elf32-littlearm");
}

static void test_damage_is_survived(void **state) {
    (void)state;
    uint64_t seed = 1;
    static const char *const flags[] = {"-c", "-pie"};
    for (size_t kind = 0; kind < COUNT_OF(flags); kind++) {
        const Text whole = read_bytes(link_ledger(test_folder(), "whole", flags[kind]));
        for (unsigned round = 0; round < 25; round++) {
            const Text damaged = arena_copy_text(test_arena(), whole);
            for (unsigned hit = 0; hit < 12; hit++)
                ((char *)damaged.bytes)[4 + test_random(&seed, (uint32_t)whole.length - 4)] =
                    (char)test_random(&seed, 256);
            const Ran ran = IRLENS("clean", write_bytes("damaged", damaged));
            assert_true(ran.status == 0 || (ran.status == 2 && strstr(ran.messages, "damaged")));
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_growth_is_a_warning_until_it_is_undone),
        cmocka_unit_test(test_a_stored_binary_needs_no_tool),
        cmocka_unit_test(test_builds_are_stored_as_deltas),
        cmocka_unit_test(test_a_stripped_file_goes_by_section),
        cmocka_unit_test(test_what_cannot_be_read_is_named),
        cmocka_unit_test(test_damage_is_survived),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) + RUN_ROWS(test_growth_in_ir, growths);
}
