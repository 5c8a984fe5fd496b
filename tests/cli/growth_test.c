/* growth_test.c: judging and reporting take memory and room in proportion to the job. Each runs
 * under a cap on memory that growth with the square would pass several times over. The sanitizers
 * reserve more than any cap allows, so this tests the ordinary build. */
#include <stdlib.h>

#include "engine/base/files.h"
#include "tests/support/support.h"

/* Writes what the compiler gave for one commit, 0 or 1, into the folder of that name. */
typedef void Writer(const char *folder, uint32_t commit, uint32_t size);

/* Each case gives another result, so one statement of one function has all the findings. */
static void write_cases(const char *folder, uint32_t commit, uint32_t size) {
    SCOPED(buffer_release) Buffer cases = {0};
    for (uint32_t i = 0; i < size; i++)
        buffer_format(&cases, "%s{\"name\": \"c%u\", \"function\": \"f\", \"args\": [%u]}",
                      i ? ",\n" : "", i, i);
    test_write(folder, test_format("%u/a.inputs.json", commit),
               test_format("{\"cases\": [%s]}", buffer_string(&cases)));
    test_write(folder, test_format("%u/a.ll", commit),
               test_format("define i32 @f(i32 %%x) {\n  %%y = add i32 %%x, %u\n  ret i32 %%y\n}\n",
                           commit));
}

/* The instances of one Rust generic have other hashes in their symbols, and other code. */
static void write_instances(const char *folder, uint32_t commit, uint32_t size) {
    SCOPED(buffer_release) Buffer code = {0};
    for (uint32_t i = 0; i < size; i++)
        buffer_format(&code,
                      "define internal i32 @_ZN4core3ptr13drop_in_place17h%08x%08xE(i32 %%x) {\n"
                      "  %%y = add i32 %%x, %u\n  ret i32 %%y\n}\n",
                      i * 2654435761u, commit + 0xabcdef, i + commit * size);
    test_write(folder, test_format("%u/a.ll", commit), buffer_string(&code));
}

/* Every loop of one function loses its vectors. */
static void write_loops(const char *folder, uint32_t commit, uint32_t size) {
    SCOPED(buffer_release) Buffer code = {0};
    buffer_add_string(&code, "define void @f(ptr %p, i1 %again) !dbg !0 {\n  br label %b0\n");
    for (uint32_t i = 0; i < size; i++)
        buffer_format(&code,
                      "b%u:\n  store %s zeroinitializer, ptr %%p, !dbg !%u\n"
                      "  br i1 %%again, label %%b%u, label %%b%u, !dbg !%u\n",
                      i, commit ? "i32" : "<4 x i32>", i + 2, i, i + 1, i + 2);
    buffer_format(&code, "b%u:\n  ret void\n}\n", size);
    buffer_add_string(&code, "!0 = distinct !DISubprogram(name: \"f\", file: !1, line: 1)\n"
                             "!1 = !DIFile(filename: \"a.c\", directory: \"\")\n");
    for (uint32_t i = 0; i < size; i++)
        buffer_format(&code, "!%u = !DILocation(line: %u, column: 1, scope: !0)\n", i + 2, i + 2);
    test_write(folder, test_format("%u/a.ll", commit), buffer_string(&code));
}

typedef struct {
    const char *name;
    Writer *write;
    uint32_t size;
    const char *report; /* its options */
} Growth;

static const Growth growths[] = {
    {"changed cases", write_cases, 1500, "--commit 1"},
    {"changed cases in a range", write_cases, 1500, "--range 0..1"},
    {"instances of one generic", write_instances, 4000, "--commit 1"},
    {"lost loops in one function", write_loops, 4000, "--commit 1"},
};

static uint64_t bytes_of_report(const Growth *row, uint32_t size) {
    const char *folder = test_folder();
    row->write(folder, 0, size);
    row->write(folder, 1, size);
    const char *script = test_format("set -e; ulimit -v 300000; exec 3>&1 >&2\n"
                                     "for c in 0 1; do \"$0\" ingest $c --commit $c -j1; done\n"
                                     "\"$0\" report %s --out site -j1\n"
                                     "find site -type f -exec cat {} + | wc -c >&3",
                                     row->report);
    const Ran ran =
        RUN_IN(folder, "sh", "-c", script, path_resolve(test_arena(), "build/irlens").bytes);
    assert_status(ran, 0);
    return strtoull(ran.output, NULL, 10);
}

static void test_growth(void **state) {
    const Growth *row = *state;
    const uint64_t small = bytes_of_report(row, row->size / 10);
    assert_in_range(bytes_of_report(row, row->size), 2 * small, 11 * small);
}

int main(void) { return RUN_ROWS(test_growth, growths); }
