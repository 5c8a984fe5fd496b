/* store_test.c: opening, migrating, writing and reading back. */
#include "tests/support/store.h"

#include <sys/fsuid.h>
#include <sys/stat.h>
#include <unistd.h>

#include "engine/base/files.h"
#include "engine/store/acceptances.h"
#include "engine/store/history.h"
#include "engine/store/pairs.h"
#include "engine/store/read.h"
#include "engine/store/schema.h"
#include "engine/store/totals.h"

enum { NOBODY = 65534 };

#define COMMIT(id, ...) ((StoredCommit){.name = TEXT(id), __VA_ARGS__})

static Digest digest_of_file(const char *path) {
    Error error;
    Text content;
    MUST(file_read(test_arena(), path, &content, &error));
    return digest_of(content);
}

static void expect_refused(const char *path, const char *message) {
    const Digest before = digest_of_file(path);
    for (StoreMode mode = STORE_READ; mode <= STORE_CREATE; mode++) {
        Error error;
        assert_null(store_open(path, mode, NULL, &error));
        assert_contains(error.message, message);
    }
    assert_true(digest_equal(digest_of_file(path), before));
    assert_false(file_exists(test_format("%s-wal", path)));
}

static void test_what_is_not_ours_is_refused_untouched(void **state) {
    (void)state;
    expect_refused(test_write(test_folder(), "notes.db", "my notes\n"), "not an irlens store");
    const char *foreign = test_store_path();
    test_store_sql(foreign, "PRAGMA journal_mode = WAL; CREATE TABLE commits(x)");
    expect_refused(foreign, "not an irlens store");
    const char *newer = test_store_path();
    store_close(test_store_open(newer, STORE_CREATE));
    test_store_sql(newer, "PRAGMA user_version = 999");
    expect_refused(newer, "newer irlens");
    Error error;
    const char *missing = test_store_path();
    assert_null(store_open(missing, STORE_WRITE, NULL, &error));
    assert_contains(error.message, "no store here");
    assert_false(file_exists(missing));
    assert_null(store_open(test_folder(), STORE_CREATE, NULL, &error));
    assert_contains(error.message, "a store is a file");
}

static Schema with_migration(const char *sql) {
    const char **migrations =
        ARENA_ARRAY(test_arena(), const char *, (size_t)store_schema.version + 1);
    memcpy(migrations, store_schema.migrations, (size_t)store_schema.version * sizeof *migrations);
    migrations[store_schema.version] = sql;
    return (Schema){migrations, store_schema.version + 1};
}

static void test_migration_is_whole_and_spares_readers(void **state) {
    (void)state;
    Error error;
    const char *path = test_store_path();
    Store *store = test_store_open(path, STORE_CREATE);
    test_store_commit(store, COMMIT("a"), "f=1", 1);
    store_close(store);
    const Digest before = digest_of_file(path);

    const Schema broken = with_migration("DELETE FROM stored_run; SELECT nonsense");
    assert_null(store_open_with_schema(path, STORE_WRITE, NULL, &broken, &error));
    const Schema later =
        with_migration("UPDATE stored_commit SET subject = 'migrated', seal = NULL");
    StoredCommit commit;
    store = store_open_with_schema(path, STORE_READ, NULL, &later, &error);
    MUST(store && store_newest_commit(store, test_arena(), &commit, &error));
    assert_text_equal(commit.subject, "migrated");
    store_close(store);
    assert_true(digest_equal(digest_of_file(path), before));

    StoredRunList runs;
    store = store_open_with_schema(path, STORE_WRITE, NULL, &later, &error);
    MUST(store && store_load_runs(store, test_arena(), commit.id, &runs, &error));
    assert_int_equal(runs.count, 1);
    store_close(store);
    assert_string_equal(test_store_sql(path, "SELECT subject FROM commit_details"), "migrated");
    expect_refused(path, "newer irlens");
}

static void test_only_the_outermost_commit_lasts(void **state) {
    (void)state;
    Error error;
    const char *path = test_store_path();
    Store *store = test_store_open(path, STORE_CREATE);
    test_store_commit(store, COMMIT("a"), "f=1", 1);
    SCOPED(transaction_abandon) Transaction transaction = {0};
    MUST(transaction_begin(&transaction, store, &error));
    test_store_commit(store, COMMIT("a"), "g=2", 2);
    test_store_commit(store, COMMIT("b"), "f=3", 3);
    transaction_abandon(&transaction);
    assert_false(store_accept(store, &(Acceptance){0}, &error));
    store_close(store);
    assert_string_equal(test_store_sql(path, "SELECT * FROM function_metrics"),
                        "a|m|ll|f|instructions|1");
}

static void test_a_read_only_store_can_be_derived_in(void **state) {
    (void)state;
    Error error;
    const char *path = test_store_path();
    Store *store = test_store_open(path, STORE_CREATE);
    const CommitPair pair = {test_store_commit(store, COMMIT("a"), "f=1", 1)};
    store_close(store);
    const char *folder = test_string(path_folder(text_of(path)));
    assert_true(chmod(path, 0444) == 0 && chmod(folder, 0755) == 0 &&
                chmod(test_format("%s/..", folder), 0711) == 0);
    const Digest before = digest_of_file(path);
    bool prepared;
    setfsuid(NOBODY); /* root could write anyway; for others this does nothing */
    store = store_open(path, STORE_DERIVE, NULL, &error);
    setfsuid(geteuid());
    MUST(store);
    SCOPED(transaction_abandon) Transaction transaction = {0};
    MUST(transaction_begin(&transaction, store, &error) &&
         store_put_findings(store, pair, before, &(FindingList){0}, &error) &&
         transaction_commit(&transaction, &error) &&
         store_pair_is_prepared(store, pair, before, &prepared, &error));
    assert_true(prepared);
    store_close(store);
    assert_true(digest_equal(digest_of_file(path), before));
}

static void test_items_come_back_and_are_written_once(void **state) {
    (void)state;
    Error error;
    const char *path = test_store_path();
    Store *store = test_store_open(path, STORE_CREATE);
    test_store_commit(store, COMMIT("a", .time = 86400), "g=2 f=1", 1);
    test_store_commit(store, COMMIT("comment", .base = TEXT("a")), " g=2 f=1", 1);
    const CommitId last = test_store_commit(store, COMMIT("edit"), "  g=2 f=5", 9);
    StoredFileList files;
    Text extra;
    MUST(store_load_files(store, test_arena(), last, &files, &error) &&
         store_load_extra(store, test_arena(), files.items, "note", &extra, &error));
    const ItemSummary *item = &files.items[0].summary.items[1];
    assert_text_equal(item->display, "f(int)");
    assert_int_equal(item->raw_line, 4);
    assert_int_equal(files.items[0].instructions, 7);
    assert_text_equal(files.items[0].items[1].anchors, "anchors");
    assert_text_equal(extra, "  g=2 f=5");
    store_close(store);
    assert_string_equal(test_store_sql(path, "SELECT count(*) FROM stored_item;"
                                             "SELECT count(*) FROM stored_roster"),
                        "3 2");
    assert_string_equal(test_store_sql(path, "SELECT * FROM commits LIMIT 2"),
                        "a||1970-01-02T00:00:00Z comment|a|1970-01-01T00:00:00Z");
    assert_string_equal(test_store_sql(path, "SELECT * FROM runs WHERE steps > 1"),
                        "edit|m|ll|go|returned|9");
    assert_string_equal(test_store_damage(path), "");
}

static void ingest_part(Store *store, const char *config, const char *shard, const char *module) {
    Error error;
    SCOPED(transaction_abandon) Transaction transaction = {0};
    const CommitPart part = test_store_start(&transaction, store, COMMIT("a"), config, shard);
    test_store_add_module(store, &part, module, "f=1");
    if (*shard)
        test_store_add_file(store, &part, "shared.h", ROLE_SOURCE, TEXT("int x;"));
    MUST(transaction_commit(&transaction, &error));
}

static void test_a_part_replaces_only_itself(void **state) {
    (void)state;
    const char *path = test_store_path();
    const char *const paths = "SELECT path FROM files ORDER BY 1";
    Store *store = test_store_open(path, STORE_CREATE);
    ingest_part(store, "arm", "", "arm/a");
    ingest_part(store, "x86", "1/2", "x86/a");
    ingest_part(store, "x86", "2/2", "x86/b");
    ingest_part(store, "x86", "2/2", "x86/c");
    assert_string_equal(test_store_sql(path, paths), "arm/a.ll shared.h x86/a.ll x86/c.ll");
    ingest_part(store, "x86", "1/3", "x86/c");
    assert_string_equal(test_store_sql(path, "SELECT module FROM modules ORDER BY 1"),
                        "arm/a x86/c");
    ingest_part(store, "x86", "", "x86/d");
    assert_string_equal(test_store_sql(path, paths), "arm/a.ll x86/d.ll");
    ingest_part(store, "", "", "e");
    assert_string_equal(test_store_sql(path, paths), "e.ll");
    store_close(store);
    assert_string_equal(test_store_damage(path), "");
}

static Text version_of_file(unsigned version) {
    Buffer text = {0};
    uint64_t seed = 3;
    for (unsigned i = 0; i < 60; i++)
        buffer_format(&text, "!%u = line: %u\n", i + version, test_random(&seed, 9999) + version);
    return buffer_finish(&text, test_arena());
}

static void test_delta_chains_are_bounded(void **state) {
    (void)state;
    enum { VERSIONS = 300 };
    Error error;
    const char *path = test_store_path();
    Store *store = test_store_open(path, STORE_CREATE);
    SCOPED(transaction_abandon) Transaction outer = {0};
    MUST(transaction_begin(&outer, store, &error));
    for (unsigned i = 0; i < VERSIONS; i++) {
        const StoredCommit commit = {.name = text_of(test_format("%u", i))};
        SCOPED(transaction_abandon) Transaction transaction = {0};
        const CommitPart part = test_store_start(&transaction, store, commit, "", "");
        test_store_add_file(store, &part, "x.ll", ROLE_MODULE, version_of_file(i));
        MUST(transaction_commit(&transaction, &error));
    }
    MUST(transaction_commit(&outer, &error));
    for (unsigned i = 0; i < VERSIONS; i++) {
        const Text expected = version_of_file(i);
        Text content;
        MUST(store_load_content(store, test_arena(), digest_of(expected), &content, &error));
        assert_string_equal(content.bytes, expected.bytes);
    }
    store_close(store);
    assert_string_equal(
        test_store_sql(path, "WITH RECURSIVE chain(id, depth) AS (SELECT id, 0 FROM stored_blob"
                             " WHERE base IS NULL UNION SELECT b.id, depth + 1 FROM chain"
                             " JOIN stored_blob b ON b.base = chain.id)"
                             "SELECT sum(depth = 0), max(depth) FROM chain"),
        "2|4");
}

static const char *chain_of(Store *store, const char *name) {
    Error error;
    StoredCommit commit;
    CommitList chain;
    MUST(store_require_commit(store, test_arena(), name, &commit, &error) &&
         store_load_chain(store, test_arena(), commit.id, 10, &chain, &error));
    const char *names = "";
    for (uint32_t i = 0; i < chain.count; i++)
        names = test_format("%s%s", names, chain.items[i].name.bytes);
    return names;
}

static void test_chains_keep_to_their_branch(void **state) {
    (void)state;
    const Text trunk = TEXT("main");
    const StoredCommit commits[] = {
        COMMIT("a", .branch = trunk),
        COMMIT("x", .branch = TEXT("topic"), .parents = TEXT("a"), .base = TEXT("a")),
        COMMIT("b", .branch = trunk, .parents = TEXT("lost x"), .base = TEXT("x")),
        COMMIT("d", .branch = trunk, .parents = TEXT("b"), .base = TEXT("b")),
        COMMIT("c", .branch = trunk, .parents = TEXT("lost"), .base = TEXT("b")),
        COMMIT("e", .branch = trunk, .base = TEXT("a"), .base_given = true),
        COMMIT("p", .branch = TEXT("p"), .parents = TEXT("q")),
        COMMIT("q", .branch = TEXT("p"), .parents = TEXT("p")),
        COMMIT("a", .branch = trunk)};
    Store *store = test_store_open(test_store_path(), STORE_CREATE);
    for (size_t i = 0; i < COUNT_OF(commits); i++)
        test_store_commit(store, commits[i], "f=1", 1);
    assert_string_equal(chain_of(store, "x"), "ax");
    assert_string_equal(chain_of(store, "e"), "abce");
    assert_string_equal(chain_of(store, "q"), "pq");
    assert_string_equal(chain_of(store, NULL), "a");
    store_close(store);
}

#define HASH_END "0123456789abcdef0123456789abcdef012"

static void test_the_start_of_a_hash_names_a_commit(void **state) {
    (void)state;
    Error error;
    StoredCommit found;
    Arena *arena = test_arena();
    Store *store = test_store_open(test_store_path(), STORE_CREATE);
    assert_false(store_require_commit(store, arena, NULL, &found, &error));
    const CommitId clean = test_store_commit(store, COMMIT("4f2a1" HASH_END), "f=1", 1);
    const CommitId dirty = test_store_commit(store, COMMIT("4f2a1" HASH_END "-dirty"), "f=1", 1);
    test_store_commit(store, COMMIT("4f2a2" HASH_END), "f=1", 1);
    test_store_commit(store, COMMIT("20251"), "f=1", 1);
    MUST(store_require_commit(store, arena, "4f2a1", &found, &error));
    assert_int_equal(found.id, clean);
    MUST(store_require_commit(store, arena, "4f2a1-dirty", &found, &error));
    assert_int_equal(found.id, dirty);
    assert_false(store_require_commit(store, arena, "4f2a", &found, &error));
    assert_contains(error.message, "more than one");
    assert_false(store_require_commit(store, arena, "2025", &found, &error));
    assert_contains(error.message, "the newest is '20251'");
    store_close(store);
}

static void test_histories(void **state) {
    (void)state;
    Error error;
    static const char *const nights[] = {"g=1", "f.1=2 g=1", "f.2=2", "f.2=5", "f.3=1 f.4=1"};
    static const Status expected[] = {STATUS_SAME, STATUS_ADDED, STATUS_SAME, STATUS_CHANGED,
                                      STATUS_REMOVED};
    Store *store = test_store_open(test_store_path(), STORE_CREATE);
    CommitId last = NO_COMMIT;
    for (size_t i = 0; i < COUNT_OF(nights); i++)
        last = test_store_commit(store, (StoredCommit){.name = text_of(nights[i])}, nights[i], i);
    CommitList chain;
    CasePoint cases[COUNT_OF(nights)];
    FunctionPoint points[COUNT_OF(nights)];
    Totals totals[COUNT_OF(nights)];
    MUST(store_load_chain(store, test_arena(), last, 99, &chain, &error) &&
         store_load_totals(store, &chain, NULL, totals, &error) &&
         store_load_case_history(store, &chain, TEXT("m"), TEXT("ll"), TEXT("go"), cases, &error));
    const ModuleHistory *history =
        store_load_module_history(store, test_arena(), &chain, TEXT("m"), TEXT("ll"), &error);
    MUST(history);
    module_history_function(history, &(ItemSummary){.symbol = TEXT("f.2"), .key = TEXT("f")},
                            points);
    for (size_t i = 0; i < COUNT_OF(nights); i++) {
        assert_int_equal(points[i].status, expected[i]);
        assert_int_equal(cases[i].costs.steps, i);
    }
    assert_int_equal(points[3].metrics->values[METRIC_INSTRUCTIONS], 5);
    assert_int_equal(totals[1].of[TOTAL_FUNCTIONS].whole, 2);
    assert_int_equal(totals[1].of[TOTAL_INSTRUCTIONS].whole, 3);
    assert_int_equal(totals[1].of[TOTAL_STEPS].whole, 1);
    store_close(store);
}

static void test_pairs(void **state) {
    (void)state;
    Error error;
    const char *path = test_store_path();
    Store *store = test_store_open(path, STORE_CREATE);
    CommitPair pair = {.base = test_store_commit(store, COMMIT("a"), "f=1", 1)};
    pair.commit = test_store_commit(store, COMMIT("b", .base = TEXT("a")), "f=2", 1);
    Finding items[] = {{TEXT("1"), TEXT("size-up"), SEVERITY_WARNING, .message = TEXT("new")},
                       {TEXT("2"), TEXT("steps-up"), SEVERITY_ERROR, .since = TEXT("a")}};
    const Digest key = digest_of(TEXT("settings"));
    const PairBlobName name = {"replay", .case_name = TEXT("go")};
    PreparedBlob blob;
    SCOPED(transaction_abandon) Transaction transaction = {0};
    MUST(transaction_begin(&transaction, store, &error) &&
         store_prepare_blob(store, test_arena(), TEXT("replayed"), &blob, &error) &&
         store_put_pair_blob(store, pair, &name, &blob, &error) &&
         store_put_findings(store, pair, key, &(FindingList){items, 2}, &error) &&
         transaction_commit(&transaction, &error));
    assert_string_equal(test_store_sql(path, "SELECT * FROM findings"),
                        "b|a|size-up|warning|||new");

    FindingList findings;
    Text content;
    bool prepared;
    MUST(store_pair_is_prepared(store, pair, key, &prepared, &error) && prepared);
    MUST(store_pair_is_prepared(store, pair, blob.digest, &prepared, &error) && !prepared);
    test_store_commit(store, COMMIT("a"), "f=2", 1);
    MUST(store_pair_is_prepared(store, pair, key, &prepared, &error) && !prepared);
    MUST(store_load_findings(store, test_arena(), pair, &findings, &error) &&
         store_load_pair_blob(store, test_arena(), pair, &name, &content, &error));
    assert_text_equal(findings.items[1].since, "a");
    assert_text_equal(content, "replayed");
    MUST(transaction_begin(&transaction, store, &error) && store_clear_pair(store, pair, &error) &&
         store_load_pair_blob(store, test_arena(), pair, &name, &content, &error));
    assert_text_equal(content, "");
    transaction_abandon(&transaction);
    store_close(store);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_what_is_not_ours_is_refused_untouched),
        cmocka_unit_test(test_migration_is_whole_and_spares_readers),
        cmocka_unit_test(test_only_the_outermost_commit_lasts),
        cmocka_unit_test(test_a_read_only_store_can_be_derived_in),
        cmocka_unit_test(test_items_come_back_and_are_written_once),
        cmocka_unit_test(test_a_part_replaces_only_itself),
        cmocka_unit_test(test_delta_chains_are_bounded),
        cmocka_unit_test(test_chains_keep_to_their_branch),
        cmocka_unit_test(test_the_start_of_a_hash_names_a_commit),
        cmocka_unit_test(test_histories),
        cmocka_unit_test(test_pairs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
