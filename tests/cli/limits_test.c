/* limits_test.c: input beyond a limit is refused by name, under a cap on memory. The sanitizers
 * reserve more than any cap allows, so this tests the ordinary build. */
#include "engine/base/files.h"
#include "tests/support/support.h"

/* What the scripts below may use: `bomb` is 2 GiB of blanks, gzipped. */
static const char prelude[] =
    "repeat() { yes \"$2\" | head -n \"$1\" | tr -d '\\n'; }\n"
    "bomb() { repeat 1048576 '        ' | gzip >../part; for i in $(seq 256); do cat ../part; "
    "done; }\n"
    "one_case() { echo '{\"cases\": [{\"name\": \"c\", \"function\": \"f\",' \"$1}]}\" "
    ">good.inputs.json; }\n"
    "set -e; cd ir\n";

typedef struct {
    const char *name, *script, *message; /* with no message, the run succeeds */
    bool stops;                          /* there is no report */
} Excess;

static const Excess excesses[] = {
    {"a huge module", "truncate -s 2G x.ll", "x.ll: larger than the limit of 900 MiB"},
    {"huge remarks", "truncate -s 2G good.opt.yaml", "good.opt.yaml: larger than the limit"},
    {"a module that does not fit", "truncate -s 800M x.ptx",
     "x.ptx: its 800 MiB are too much for the limit on memory"},
    {"a module that fits only once", "truncate -s 300M x.s", "x.s: its 300 MiB are too much"},
    {"inputs that do not fit", "truncate -s 800M good.inputs.json",
     "good.inputs.json: its 800 MiB"},
    {"a gzip bomb", "bomb >x.mir.gz", "x.mir.gz: decompresses to more than the limit"},
    {"a gzip bomb as a manifest", "bomb >irlens-manifest.json",
     "irlens-manifest.json: decompresses to more than the limit"},
    {"gzip in members, with padding",
     "{ head -n 1 good.ll | gzip; tail -n +2 good.ll | gzip; head -c 512 /dev/zero; } >x.ll.gz"},
    {"gzip that is cut short", "gzip <good.ll | head -c -4 >x.ll.gz", "x.ll.gz: damaged"},
    {"gzip with a wrong checksum",
     "{ gzip <good.ll | head -c -8; printf 'abcd\\1\\0\\0\\0'; } >x.ll.gz",
     "x.ll.gz: damaged compressed data: incorrect data check"},
    {"a deep type", "{ printf '@g = global '; repeat 9999 '[1 x '; } >x.ll",
     "nested deeper than the limit of 256"},
    {"deep JSON", "repeat 9999 [ >good.inputs.json",
     "good.inputs.json:1:2049: nested deeper than the limit of 2048"},
    {"too many zeros", "one_case '\"args\": [{\"zeros\": 10000000000000}]'", "to 1073741824"},
    {"too many repeats", "one_case '\"args\": [{\"i64\": [1, 2], \"repeat\": 1000000000}]'",
     "exceed 1073741824 bytes"},
    {"a pipe as a case's file", "mkfifo p; one_case '\"args\": [null], \"files\": {\"a\": \"p\"}'",
     "p: this is a pipe or a device"},
    {"a huge source",
     "printf '.file 1 \"a.c\"\\nf:\\n.loc 1 1 1\\nret\\n' >x.s; truncate -s 800M a.c"},
    {"a pipe, a folder and a device named like modules",
     "mkfifo a.ll; mkdir b.ll; ln -s /dev/zero c.ll"},
    {"a link to itself", "ln -s x.ll x.ll", "x.ll: cannot open"},
    {"links that multiply",
     "for i in $(seq 30); do mkdir $i; ln -s ../$((i + 1)) $i/a; ln -s a $i/b; done",
     "in more ways than the limit of 1000", true},
    {"huge settings", "truncate -s 2M irlens.yaml", "irlens.yaml: larger than the limit of 1 MiB",
     true},
    {"a pipe as settings", "mkfifo irlens.yaml", "irlens.yaml: this is a pipe", true},
    {"a broken link as settings", "ln -s gone irlens.yaml", "irlens.yaml: cannot open", true},
    {"aliases that multiply",
     "echo \"plugins: [&p {match: x, command: [$(repeat 9999 word,)]}, $(repeat 9999 '*p,')]\" "
     ">irlens.yaml",
     "aliases expand to more than the limit of 1 MiB", true},
    {"many anchors", "echo \"stages: [$(seq -f '&a%g x,' 2000)]\" >irlens.yaml",
     "more anchors than the limit of 1000", true},
    {"a deep mask", "echo \"mask: '$(repeat 99999 '(')'\" >irlens.yaml", "limit of 1000 bytes",
     true},
    {"a mask that repeats", "echo \"mask: '((a{255}[[:digit:](]){2,255}){255,}'\" >irlens.yaml",
     "irlens.yaml:1:7: a mask's repetitions exceed the limit", true},
    {"a mask that doubles", "echo \"mask: 'a$(repeat 40 +)'\" >irlens.yaml",
     "repetitions exceed the limit", true},
    {"an ordinary mask", "echo \"mask: '([0-9a-f]{8,64}-){4}[+({]+\\\\('\" >irlens.yaml"},
};

static Ran run_capped(const char *folder, const char *path) {
    return RUN_IN(folder, "sh", "-c", "ulimit -v 500000 && exec \"$0\" run \"$1\" -j64",
                  path_resolve(test_arena(), "build/irlens").bytes, path);
}

static void test_excess(void **state) {
    const Excess *row = *state;
    const char *folder = test_folder();
    test_write(folder, "ir/good.ll", "define i32 @f(ptr %p) {\n  ret i32 1\n}\n");
    assert_status(RUN_IN(folder, "sh", "-c", test_format("%s%s", prelude, row->script)), 0);
    const Ran ran = run_capped(folder, "ir");
    assert_status(ran, row->message ? 2 : 0);
    if (row->message)
        assert_contains(ran.messages, row->message);
    if (!row->stops)
        assert_contains(IRLENS_IN(folder, "query", "SELECT module FROM functions").output, "good");
    assert_int_equal(file_exists(test_format("%s/irlens-report/index.html", folder)), !row->stops);
}

static void test_many_threads_under_a_cap(void **state) {
    (void)state;
    assert_status(run_capped(test_folder(), path_resolve(test_arena(), "corpus/commits").bytes), 0);
}

static void test_a_case_beyond_the_cap_spares_the_others(void **state) {
    (void)state;
    const char *folder = test_folder();
    test_write(folder, "ir/a.ll",
               "declare ptr @malloc(i64)\n"
               "define i32 @take(i64 %size) {\n"
               "  %block = call ptr @malloc(i64 %size)\n"
               "  store i8 1, ptr %block\n"
               "  ret i32 7\n"
               "}\n");
    test_write(folder, "ir/a.inputs.json",
               "{\"cases\": [{\"name\": \"a\", \"function\": \"take\", \"args\": [1]},"
               " {\"name\": \"big\", \"function\": \"take\", \"args\": [600000000]},"
               " {\"name\": \"c\", \"function\": \"take\", \"args\": [2]}]}");
    const char *query = "SELECT group_concat(outcome, ' ') FROM (SELECT outcome FROM runs"
                        " WHERE commit_id = '%s' ORDER BY case_name)";
    const Ran capped = run_capped(folder, "ir");
    assert_status(capped, 0);
    assert_contains(capped.messages, "case 'big' was not run");
    assert_contains(IRLENS_IN(folder, "query", test_replace(query, "%s", "ir")).output,
                    "returned unsupported returned");
    assert_status(IRLENS_IN(folder, "run", "ir", "--commit", "later", "--check"), 0);
    assert_contains(IRLENS_IN(folder, "query", test_replace(query, "%s", "later")).output,
                    "returned returned returned");

    /* The base's run of the large case cannot be replayed, but the others' can. */
    const char *module = test_format("%s/ir/a.ll", folder);
    test_write(folder, "ir/a.ll", test_replace(test_read(module), "ret i32 7", "ret i32 8"));
    const Ran changed = run_capped(folder, "ir");
    assert_status(changed, 0);
    assert_contains(changed.output, "error: result-changed");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_many_threads_under_a_cap),
        cmocka_unit_test(test_a_case_beyond_the_cap_spares_the_others)};
    return RUN_ROWS(test_excess, excesses) + cmocka_run_group_tests(tests, NULL, NULL);
}
