/* ingest_test.c: how files are named, what is archived, and what bad input does to a run. */
#include <unistd.h>

#include <md5.h>

#include "engine/base/files.h"
#include "tests/support/support.h"

#define MODULE "define i32 @f(i32 %a) {\n  %b = add i32 %a, 1\n  ret i32 %b\n}\n"

static const char *ask(const char *folder, const char *sql) {
    const Ran ran = IRLENS_IN(folder, "query", sql, "--format", "csv");
    assert_status(ran, 0);
    return test_replace(strchr(ran.output, '\n') + 1, "\n", strchr(ran.output, '\r') ? "" : "\r");
}

static const char *stages(const char *folder) {
    return ask(folder, "SELECT DISTINCT module, stage FROM function_metrics ORDER BY 1, 2");
}

typedef struct {
    const char *name, *expected;
} Naming;

static const Naming namings[] = {
    {"a/x.O2.ll", "a/x,O2.ll\r"},
    {"x.c.ll", "x.c,ll\r"},
    {"X.LL", "X,ll\r"},
    {"x.sm_80.ll.gz", "x,sm_80.ll\r"},
    {"größe x.ll", "größe x,ll\r"},
    {"deps/geo-0123456789abcdef.ll", "deps/geo,ll\r"},
    {"geo-0123456789abcdef.geo.62e46c915d293219-cgu.0.rcgu.ll", "geo,ll\r"},
};

static void test_naming(void **state) {
    const Naming *row = *state;
    const char *folder = test_folder();
    test_write(folder, test_format("ir/%s", row->name), MODULE);
    test_write(folder, "ir/notes.txt", "passed over");
    assert_status(IRLENS_IN(folder, "ingest", "ir"), 0);
    assert_string_equal(stages(folder), row->expected);
}

static void test_ambiguous_names(void **state) {
    (void)state;
    const char *folder = test_folder();
    test_write(folder, "ir/geo-0123456789abcdef.ll", MODULE);
    test_write(folder, "ir/geo-fedcba9876543210.ll", MODULE);
    assert_contains(IRLENS_IN(folder, "ingest", "ir").messages, "the name 'geo' is ambiguous");
    assert_string_equal(stages(folder), "geo-0123456789abcdef,ll\rgeo-fedcba9876543210,ll\r");
}

typedef struct {
    const char *name, *content;
} Saving;

static const Saving savings[] = {
    {"CRLF", "define i32 @f(i32 %a) {\r\n  %b = add i32 %a, 1\r\n  ret i32 %b\r\n}\r\n"},
    {"a byte-order mark", "\xef\xbb\xbf" MODULE},
    {"tabs and no final newline",
     "define\ti32 @f(i32 %a) {\n\t%b = add i32 %a,\t1\n\tret i32 %b\n}"},
    {"tput's colour codes",
     "\x1b[1mdefine\x1b(B\x1b[m i32 @f(i32 %a) {\n  %b = add i32 %a, 1\n  ret i32 %b\n}\n"},
    {"a comment in Latin-1", "; d\xe9j\xe0 vu\n" MODULE},
    {"colour codes", "\x1b[95mdefine\x1b[39m i32 @f(i32 %a) {\n  %b = \x1b[1;96madd\x1b[0m i32 %a, "
                     "1\n  ret i32 %b\n}\n"},
};

static void test_saving(void **state) {
    const Saving *row = *state;
    const char *folder = test_folder();
    test_write(folder, "one/x.ll", MODULE);
    test_write(folder, "elsewhere/saved", row->content);
    test_write(folder, "two/.keep", "");
    assert_int_equal(symlink("../elsewhere/saved", test_format("%s/two/x.ll", folder)), 0);
    assert_int_equal(symlink(".", test_format("%s/two/loop", folder)), 0);
    assert_status(IRLENS_IN(folder, "ingest", "one"), 0);
    const Ran ran = IRLENS_IN(folder, "run", "two", "--format", "json");
    assert_status(ran, 0);
    assert_string_equal(test_json_at(test_json(ran.output), "summary.same"), "1");
    assert_status(IRLENS_IN(folder, "export", "--commit", "two", "--out", "back"), 0);
    assert_string_equal(test_read(test_format("%s/back/x.ll", folder)), row->content);
}

/* The rest of the line of messages that is about that file. */
static const char *message_about(const char *messages, const char *file) {
    const char *start = strstr(messages, test_format("%s:", file));
    assert_non_null(start);
    return test_format("%.*s", (int)strcspn(start, "\n"), start);
}

/* Without a zero byte decoding cannot tell, so each reader must name the cause itself. */
static void test_what_is_no_text(void **state) {
    (void)state;
    static const char *const extensions[] = {"ll",  "mir",  "jlir", "spvasm",
                                             "ptx", "sass", "gcn",  "s"};
    char noise[600] = "", high[200] = "";
    uint64_t seed = 1;
    for (size_t i = 0; i + 1 < sizeof noise; i++)
        noise[i] = (char)(1 + test_random(&seed, 255));
    memset(high, 0xff, sizeof high - 1);
    const char *const kinds[][3] = {
        {"noise", noise, "binary"}, {"high", high, "binary"}, {"wide", "\xff\xfe;", "in UTF-16"}};
    for (size_t k = 0; k < COUNT_OF(kinds); k++) {
        const char *folder = test_folder();
        for (size_t i = 0; i < COUNT_OF(extensions); i++)
            test_write(folder, test_format("%s.%s", kinds[k][0], extensions[i]), kinds[k][1]);
        const Ran ran = IRLENS_IN(folder, "ingest", ".");
        assert_status(ran, 2);
        for (size_t i = 0; i < COUNT_OF(extensions); i++) {
            const char *file = test_format("%s.%s", kinds[k][0], extensions[i]);
            assert_contains(message_about(ran.messages, file),
                            test_format(": the file is %s", kinds[k][2]));
        }
    }
}

typedef struct {
    const char *name, *cut_at, *message;
} Cut;

static const Cut cuts[] = {
    {"asm/noise/gcc_att.a.s", "\t.ident", "is it cut short?"},
    {"asm/noise/clang_aarch64.a.s", "\t.ident", "is it cut short?"},
    {"gcn/noise/order.a.gcn", "\t.ident", "is it cut short?"},
    {"sass/kernels_nvdisasm.sass", "\t.section\t.text.", "ends before the code"},
    {"mir/amdgcn-generic.mir", "\n  attributes", "ends within the module"},
    {"llvm/awkward.ll", "", "the file is empty"},
};

static void test_cut(void **state) {
    const Cut *row = *state;
    const Text whole = text_of(test_read(test_format("tests/data/samples/%s", row->name)));
    const char *folder = test_folder(), *name = strrchr(row->name, '/') + 1;
    test_write(folder, name, test_string(text_slice(whole, 0, text_find(whole, row->cut_at))));
    const Ran ran = IRLENS_IN(folder, "ingest", name);
    assert_status(ran, 2);
    assert_contains(ran.messages, name);
    assert_contains(ran.messages, row->message);
}

/* Whatever the width of a tab in the editor that saved them. */
static void test_samples_indented_with_tabs(void **state) {
    (void)state;
    const char *script = "cp -r tests/data/samples $0/tabs && find $0/tabs -type f | while read f; "
                         "do unexpand --first-only -t $1 $f >$0/copy && mv $0/copy $f; done";
    for (int width = 2; width <= 8; width *= 2) {
        const char *folder = test_folder();
        assert_status(RUN("sh", "-c", script, folder, test_format("%d", width)), 0);
        assert_status(IRLENS("diff", "tests/data/samples", test_format("%s/tabs", folder)), 0);
    }
}

static void test_bad_file(void **state) {
    (void)state;
    const char *folder = test_folder();
    test_write(folder, "ir/good.ll", MODULE);
    test_write(folder, "ir/bad.ll", "define i32 @g() {\n  ret i32 %nowhere\n}\n");
    test_write(folder, "ir/new.ll", "define void @h() {\n  frobnicate\n  ret void\n}\n");
    test_write(folder, "ir/kernel.cubin", "a kernel");
    for (int night = 0; night < 2; night++) {
        const Ran ran = IRLENS_IN(folder, "run", "ir");
        assert_status(ran, 2);
        assert_contains(ran.messages, "ir/bad.ll:2:11: '%nowhere' is never defined");
        assert_contains(ran.messages, "1 piece of unknown syntax");
        assert_contains(ran.messages, "nvdisasm");
    }
    assert_contains(test_read(test_format("%s/irlens-report/report.json", folder)),
                    "\"unreadable\"");
    assert_string_equal(stages(folder), "good,ll\rnew,ll\r");
    assert_status(IRLENS_IN(folder, "export", "--commit", "ir", "--out", "back"), 0);
    assert_contains(test_read(test_format("%s/back/bad.ll", folder)), "%nowhere");
}

typedef struct {
    const char *name, *arguments[4], *message;
} Refusal;

static const Refusal refusals[] = {
    {"a missing folder", {"nowhere"}, "and for files ending in .ll"},
    {"an empty folder", {"empty"}, "empty: nothing to read; looked for"},
    {"two files by one path", {"ir", "other"}, "would both be stored as 'x.ll'"},
    {"a base that is not stored", {"ir", "--base", "never"}, "no commit is stored"},
    {"a shard out of range", {"ir", "--shard", "3/2"}, "--shard takes I/N"},
    {"a configuration that climbs", {"ir", "--config", "../x"}, "--config takes a name"},
    {"a folder as the store", {"ir", "--db", "other"}, "other: a store is a file"},
    {"a misspelt option", {"ir", "--comit", "x"}, "did you mean --commit?"},
    {"no threads", {"ir", "-j0"}, "-j takes a number"},
    {"no operand", {NULL}, "expected PATH..."},
};

static void test_refusal(void **state) {
    const Refusal *row = *state;
    const char *folder = test_folder();
    test_write(folder, "ir/x.ll", MODULE);
    test_write(folder, "other/x.ll", MODULE);
    test_write(folder, "empty/notes.txt", "");
    const Ran ran =
        IRLENS_IN(folder, "run", row->arguments[0], row->arguments[1], row->arguments[2]);
    assert_status(ran, 2);
    assert_contains(ran.messages, row->message);
}

static void test_folder_names(void **state) {
    (void)state;
    const char *folder = test_folder();
    static const char *const constants[] = {"1", "1", "2", "2", "3"};
    for (size_t i = 0; i < COUNT_OF(constants); i++) {
        test_write(folder, "night/x.ll", test_replace(MODULE, "1", constants[i]));
        assert_status(IRLENS_IN(folder, "ingest", "night/"), 0);
    }
    assert_string_equal(ask(folder, "SELECT id, base FROM commits ORDER BY id"),
                        "night,\rnight-2,night\rnight-3,night-2\r");
}

static void test_sources(void **state) {
    (void)state;
    const char *folder = test_folder(), *source = "int f(void) { return 1; } /* the source */\n";
    test_write(folder, "secret.c", "outside every root");
    test_write(folder, "project/src/f.c", source);
    test_write(folder, "ir/x.ll",
               test_format("define i32 @f() !dbg !0 {\n  ret i32 1, !dbg !2\n}\n!0 = distinct "
                           "!DISubprogram(name: \"f\", file: !1, line: 1)\n"
                           "!1 = !DIFile(filename: \"src/f.c\", directory: \"/elsewhere\", "
                           "checksumkind: CSK_MD5, checksum: \"%s\")\n"
                           "!2 = !DILocation(line: 1, scope: !0)\n!3 = !DIFile(filename: "
                           "\"../secret.c\", directory: \".\")\n",
                           MD5Data((const uint8_t *)source, strlen(source),
                                   (char[MD5_DIGEST_STRING_LENGTH]){0})));
    assert_status(IRLENS_IN(folder, "run", "ir", "--source-root", "project"), 0);
    assert_status(RUN_IN(folder, "grep", "-rq", "the source \\*/", "irlens-report"), 0);
    assert_status(RUN_IN(folder, "grep", "-rq", "outside every root", "irlens-report"), 1);
    test_write(folder, "project/src/f.c", "another version");
    assert_status(IRLENS_IN(folder, "run", "ir", "--source-root", "project"), 0);
    assert_status(RUN_IN(folder, "grep", "-rq", "another version", "irlens-report"), 1);
}

#define GIT(folder, ...)                                                                           \
    assert_status(RUN_IN(folder, "git", "-c", "user.name=test", "-c",                              \
                         "user.email=test@example.org", __VA_ARGS__),                              \
                  0)

static const char *commit(const char *folder, const char *constant) {
    test_write(folder, "ir/x.ll", test_replace(MODULE, "1", constant));
    GIT(folder, "add", "ir");
    GIT(folder, "commit", "-qm", constant);
    return test_replace(RUN_IN(folder, "git", "rev-parse", "HEAD").output, "\n", "");
}

static const char *ingest(const char *folder, const char *store) {
    const Ran ran = IRLENS_IN(folder, "ingest", "ir", "--db", store);
    assert_status(ran, 0);
    return ran.output;
}

static void test_bases_in_git(void **state) {
    (void)state;
    const char *folder = test_folder(), *clone = test_folder(),
               *store = test_format("%s/irlens.db", test_folder());
    GIT(folder, "init", "-qb", "main");
    test_write(folder, "ir/y.ll", MODULE);
    const char *first = commit(folder, "10");
    assert_contains(ingest(folder, store), "it has no base");
    commit(folder, "20");
    const char *third = commit(folder, "30");
    assert_contains(
        ingest(folder, store),
        test_format("%s: 2 files, 2 functions; its base is %s, the nearest", third, first));
    GIT(folder, "tag", "v1", first);
    const json_t *named = test_json(
        IRLENS_IN(folder, "check", "--db", store, "--commit", "v1", "--base", "HEAD", "--json")
            .output);
    assert_string_equal(test_json_at(named, "commit"), first);
    assert_string_equal(test_json_at(named, "base"), third);
    assert_contains(IRLENS_IN(folder, "check", "--db", store, "--base", "HEAD~").messages,
                    "no commit '");
    GIT(folder, "checkout", "-qb", "side", first);
    commit(folder, "40");
    assert_contains(ingest(folder, store), test_format("its base is %s", first));
    GIT(folder, "checkout", "-q", "main");
    test_write(folder, "ir/x.ll", MODULE);
    assert_contains(ingest(folder, store),
                    test_format("%s-dirty: 2 files, 2 functions; its base is %s,", third, third));
    const char *fourth = commit(folder, "50");
    GIT(clone, "clone", "-q", "--depth=1", test_format("file://%s", folder), ".");
    assert_contains(ingest(clone, store),
                    test_format("%s: 2 files, 2 functions; its base is %s,", fourth, third));
    /* As if the build no longer wrote it. */
    GIT(clone, "update-index", "--assume-unchanged", "ir/y.ll");
    assert_int_equal(unlink(test_format("%s/ir/y.ll", clone)), 0);
    assert_contains(ingest(clone, store),
                    test_format("%s: 1 file, 1 function; its base is %s,", fourth, third));
    assert_contains(IRLENS("check", "--db", store).output, "module-lost");
}

static const char *base_of(const char *store, const char *commit) {
    const char *sql = "SELECT base, branch FROM commit_details WHERE id = :commit";
    return strchr(IRLENS("query", sql, test_format("commit=%s", commit), "--db", store, "--format",
                         "csv")
                      .output,
                  '\n') +
           1;
}

/* SHA-256, a worktree, a tag named like the branch, and the environment of a hook. */
static void test_unusual_repositories(void **state) {
    (void)state;
    const char *folder = test_folder(), *tree = test_format("%s/tree", test_folder()),
               *store = test_format("%s/irlens.db", test_folder());
    GIT(folder, "init", "-qb", "main", "--object-format=sha256");
    const char *first = commit(folder, "10");
    ingest(folder, store);
    GIT(folder, "worktree", "add", "-qb", "side", tree);
    commit(tree, "20");
    const char *third = commit(tree, "30");
    GIT(tree, "tag", "side");
    assert_status(RUN_IN(tree, "env", test_format("GIT_DIR=%s/.git/worktrees/tree", folder),
                         test_irlens(), "ingest", "ir", "--db", store),
                  0);
    assert_string_equal(base_of(store, third), test_format("%s,side\n", first));
    assert_status(IRLENS("check", "--db", store, "--commit", test_format("%.8s", third)), 0);

    const Ran ran =
        RUN_IN(folder, "env", "GIT_TEST_ASSUME_DIFFERENT_OWNER=1", "GIT_CONFIG_NOSYSTEM=1",
               "GIT_CONFIG_GLOBAL=/dev/null", test_irlens(), "ingest", "ir", "--db", store);
    assert_status(ran, 0);
    assert_contains(ran.messages, "safe.directory");
}

/* Each job starts with no store, so only the merge can find its base. */
static void test_bases_after_merging(void **state) {
    (void)state;
    const char *folder = test_folder(), *elsewhere = test_folder();
    const char *archive = test_format("%s/archive.db", elsewhere),
               *job = test_format("%s/job.db", elsewhere);
    GIT(folder, "init", "-qb", "main");
    const char *first = commit(folder, "10");
    ingest(folder, archive);
    const char *second = commit(folder, "20");
    ingest(folder, archive);
    GIT(folder, "checkout", "-qb", "side", first);
    commit(folder, "30");
    const char *side = commit(folder, "40");
    ingest(folder, job);
    const char *store = test_format("%s/with-git.db", elsewhere);
    assert_status(IRLENS_IN(folder, "merge", archive, job, "--db", store), 0);
    assert_string_equal(base_of(store, side), test_format("%s,side\n", first));
    assert_status(IRLENS_IN(elsewhere, "merge", job, "--db", archive, "--base-branch", "main"), 0);
    assert_string_equal(base_of(archive, side), test_format("%s,side\n", second));
}

static void test_names_that_sqlite_would_take_for_something_else(void **state) {
    (void)state;
    static const char *const names[] = {":memory:", "file:x.db?mode=memory"};
    const char *folder = test_folder();
    test_write(folder, "ir/x.ll", MODULE);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        ingest(folder, names[i]);
        assert_contains(IRLENS("verify", "--db", test_format("%s/%s", folder, names[i])).output,
                        "1 commit");
    }
}

/* The first writer's plugin holds the store until the second has said that it waits. */
static void test_a_second_writer_says_that_it_waits(void **state) {
    (void)state;
    const char *folder = test_folder();
    test_write(folder, "one/x.ll", MODULE);
    test_write(
        folder, "one/irlens.yaml",
        test_format("plugins: {match: x.ll, command: [sh, -c, "
                    "'cd \"%s\"; touch held; until grep -qs waiting said; do sleep 0.1; done']}\n",
                    folder));
    test_write(folder, "two/x.ll", MODULE);
    assert_status(RUN_IN(folder, "sh", "-c",
                         "\"$0\" ingest one & until [ -e held ]; do sleep 0.1; done; "
                         "\"$0\" ingest two 2>said && wait $!",
                         test_irlens()),
                  0);
    assert_string_equal(test_read(test_format("%s/said", folder)),
                        "irlens: waiting for another process that is using irlens.db\n");
    assert_string_equal(base_of(test_format("%s/irlens.db", folder), "two"), "one,\n");
}

static void test_threads_and_store_alone(void **state) {
    (void)state;
    const char *folder = test_folder();
    assert_status(RUN("cp", "-r", "corpus/commits/0-base", test_format("%s/night", folder)), 0);
    assert_status(IRLENS_IN(folder, "run", "night", "-j1", "--db", "one.db", "--out", "one"), 0);
    assert_status(IRLENS_IN(folder, "ingest", "night", "-j5", "--db", "five.db"), 0);
    assert_status(RUN_IN(folder, "rm", "-r", "night"), 0);
    assert_status(IRLENS_IN(folder, "report", "-j5", "--db", "one.db", "--out", "again"), 0);
    assert_status(RUN_IN(folder, "diff", "-r", "one", "again"), 0);
    assert_string_equal(IRLENS_IN(folder, "check", "--db", "five.db", "--format", "json").output,
                        test_read(test_format("%s/one/report.json", folder)));
}

static void test_every_command_has_help(void **state) {
    (void)state;
    Text rest = text_of(strstr(IRLENS("--help").output, "Commands:\n") + strlen("Commands:\n"));
    const char *manual = IRLENS("--manual").output, *completion = IRLENS("--completion").output;
    unsigned count = 0;
    for (Text line; text_split(&rest, '\n', &line) && line.length;) {
        const char *name = test_string((Text){line.bytes + 2, strcspn(line.bytes + 2, " ")});
        if (!*name)
            continue;
        const Ran ran = IRLENS(name, "--help");
        assert_status(ran, 0);
        assert_contains(strstr(ran.output, "Example:"), test_format("irlens %s", name));
        assert_contains(manual, test_format(".SS \"irlens %s", name));
        assert_contains(completion, test_format(" %s) ", name));
        count++;
    }
    assert_true(count >= 20);
    assert_contains(IRLENS("rn").messages, "did you mean run?");
    assert_contains(IRLENS("--version").output, "irlens 2.");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_ambiguous_names),
        cmocka_unit_test(test_what_is_no_text),
        cmocka_unit_test(test_bad_file),
        cmocka_unit_test(test_samples_indented_with_tabs),
        cmocka_unit_test(test_folder_names),
        cmocka_unit_test(test_sources),
        cmocka_unit_test(test_bases_in_git),
        cmocka_unit_test(test_unusual_repositories),
        cmocka_unit_test(test_bases_after_merging),
        cmocka_unit_test(test_names_that_sqlite_would_take_for_something_else),
        cmocka_unit_test(test_a_second_writer_says_that_it_waits),
        cmocka_unit_test(test_threads_and_store_alone),
        cmocka_unit_test(test_every_command_has_help)};
    return RUN_ROWS(test_naming, namings) + RUN_ROWS(test_saving, savings) +
           RUN_ROWS(test_cut, cuts) + RUN_ROWS(test_refusal, refusals) +
           cmocka_run_group_tests(tests, NULL, NULL);
}
