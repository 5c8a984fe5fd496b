/* store_upkeep_test.c: damage is found, and pruning and merging lose nothing that is needed. */
#include <stdlib.h>

#include "engine/store/acceptances.h"
#include "engine/store/pairs.h"
#include "engine/store/read.h"
#include "engine/store/upkeep.h"
#include "tests/support/store.h"

enum { DAY = 86400, A_MONDAY = 4 * DAY };

static Text long_text(int version) {
    Buffer text = {0};
    for (int i = 0; i < 200; i++)
        buffer_format(&text, "line: %d\n", i * i + version);
    return buffer_finish(&text, test_arena());
}

/* Commits "0", "1"... a day apart, each with a finding and based on the one before. */
static const char *make_history(int count) {
    Error error;
    const char *path = test_store_path();
    Store *store = test_store_open(path, STORE_CREATE);
    SCOPED(transaction_abandon) Transaction outer = {0};
    MUST(transaction_begin(&outer, store, &error));
    CommitPair pair = {0};
    for (int i = 0; i < count; i++) {
        const StoredCommit commit = {.name = text_of(test_format("%d", i)),
                                     .base = text_of(i ? test_format("%d", i - 1) : ""),
                                     .time = A_MONDAY + i * DAY};
        SCOPED(transaction_abandon) Transaction transaction = {0};
        const CommitPart part = test_store_start(&transaction, store, commit, "", "");
        test_store_add_module(store, &part, "m", test_format("f=%d g=1000", i));
        test_store_add_file(store, &part, "m.c", ROLE_SOURCE, long_text(i));
        test_store_add_run(store, &part, "go", (uint64_t)i);
        pair = (CommitPair){part.commit, pair.commit};
        Finding finding = {commit.name, TEXT("size-up"), SEVERITY_WARNING};
        MUST(store_add_problem(store, &part, &(Problem){.message = TEXT("oops")}, &error) &&
             store_put_findings(store, pair, (Digest){0}, &(FindingList){&finding, 1}, &error) &&
             transaction_commit(&transaction, &error));
    }
    MUST(transaction_commit(&outer, &error));
    store_close(store);
    return path;
}

typedef struct {
    const char *name, *sql, *complaint;
    bool stops_reading;
} Damage;

static const Damage damages[] = {
    {"a plain blob", "UPDATE stored_blob SET data = 'x' || substr(data, 2) WHERE encoding = 0",
     "is not what was stored", true},
    {"a whole copy", "UPDATE stored_blob SET data = substr(data, 1, 50) WHERE encoding = 1",
     "m.c in commit 1", true},
    {"a delta's base", "UPDATE stored_blob SET base = id WHERE encoding = 2", "m.c in commit 1",
     true},
    {"a size", "UPDATE stored_blob SET size = 1 << 40 WHERE encoding = 2", "m.c in commit 1", true},
    {"a lost blob", "DELETE FROM stored_blob WHERE encoding = 1", "missing", true},
    {"a path", "UPDATE stored_file SET path = 'n.c' WHERE path = 'm.c'", "commit 1", true},
    {"a lost file", "DELETE FROM stored_file WHERE path = 'm.ll'", "commit 1", true},
    {"a run", "UPDATE stored_run SET steps = 7", "commit 1", true},
    {"a hash", "UPDATE stored_item SET hashes = zeroblob(48)", "m.ll in commit 1", true},
    {"a name", "UPDATE stored_symbol SET name = 'h'", "functions are not", true},
    {"a lost function", "DELETE FROM stored_member WHERE position = 1", "functions are not", true},
    {"a compiler", "UPDATE stored_derivation SET compiler = 'x'", "module's rows", true},
    {"swapped code", "UPDATE stored_item SET code = names", "another's code"},
    {"swapped facts", "UPDATE stored_item SET annotations = names", "another's facts"},
    {"a metric", "UPDATE stored_metric SET value = -1", "metrics are not"},
    {"a lost metric", "DELETE FROM stored_metric", "metrics are not"},
    {"a finding", "UPDATE stored_finding SET severity = 'note'", "findings are not"},
    {"the order of commits", "UPDATE stored_commit SET ingested = -ingested", "commit 1", true},
    {"an acceptance", "INSERT INTO stored_acceptance VALUES('f', 'why', 0, zeroblob(16), 0, 0, 0)",
     "an acceptance is not"},
    {"a lost commit", "DELETE FROM stored_commit WHERE name = '0'", "base of commit 1"},
    {"a lost view", "DROP VIEW runs", "runs is missing"},
};

static void test_damage(void **state) {
    const Damage *damage = *state;
    const char *path = make_history(2);
    test_store_sql(path, damage->sql);
    assert_contains(test_store_damage(path), damage->complaint);
    Error error;
    StoredFileList files;
    uint32_t count;
    Store *store = test_store_open(path, STORE_READ);
    const bool read = store_load_files(store, test_arena(), 2, &files, &error) &&
                      store_export(store, 2, test_folder(), false, &count, &error);
    assert_int_equal(!read && store_error_is_damage(&error), damage->stops_reading);
    store_close(store);
}

static void test_export_stays_in_its_folder(void **state) {
    (void)state;
    Error error;
    uint32_t count;
    Store *store = test_store_open(test_store_path(), STORE_CREATE);
    SCOPED(transaction_abandon) Transaction transaction = {0};
    const CommitPart part =
        test_store_start(&transaction, store, (StoredCommit){.name = TEXT("a")}, "", "");
    test_store_add_file(store, &part, "../x.ll", ROLE_MODULE, TEXT("x"));
    assert_false(store_export(store, part.commit, test_format("%s/out", test_folder()), false,
                              &count, &error));
    assert_contains(error.message, "outside");
    transaction_abandon(&transaction);
    store_close(store);
}

static void prune(const char *path, const PrunePolicy *policy) {
    Error error;
    CommitList doomed;
    CommitList rebased;
    Store *store = test_store_open(path, STORE_WRITE);
    SCOPED(transaction_abandon) Transaction transaction = {0};
    MUST(transaction_begin(&transaction, store, &error) &&
         store_plan_prune(store, test_arena(), policy, &doomed, &error) &&
         store_remove_commits(store, test_arena(), &doomed, &rebased, &error) &&
         transaction_commit(&transaction, &error) && store_compact(store, &error));
    store_close(store);
    assert_string_equal(test_store_damage(path), "");
}

typedef struct {
    const char *name;
    PrunePolicy policy;
    const char *left; /* commit|base */
} Pruning;

static const Pruning prunings[] = {
    {"only the newest", {2, THIN_NONE}, "28| 29|28"},
    {"one a week", {1, THIN_WEEK}, "6| 13|6 20|13 27|20 29|27"},
    {"one a month", {1, THIN_MONTH}, "26| 29|26"},
    {"an age", {100, THIN_DAY, A_MONDAY + 28 * DAY}, "28| 29|28"},
    {"everything", {0, THIN_NONE}, ""},
};

static void test_pruning(void **state) {
    const Pruning *pruning = *state;
    const char *path = make_history(30);
    prune(path, &pruning->policy);
    assert_string_equal(test_store_sql(path, "SELECT id, base FROM commits"), pruning->left);
    assert_string_equal(test_store_sql(path, "SELECT count(*) FROM stored_item"),
                        test_store_sql(path, "SELECT count(DISTINCT same_hash) FROM functions"));
    if (!*pruning->left)
        assert_string_equal(test_store_sql(path, "SELECT count(*) FROM stored_blob"), "0");
}

static void test_pruning_spares_pins_and_other_branches(void **state) {
    (void)state;
    const char *path = make_history(3);
    Store *store = test_store_open(path, STORE_WRITE);
    test_store_commit(store, (StoredCommit){.name = TEXT("t"), .branch = TEXT("topic")}, "f=1", 1);
    test_store_commit(
        store, (StoredCommit){.name = TEXT("3"), .base = TEXT("1"), .base_given = true}, "f=1", 1);
    store_close(store);
    prune(path, &(PrunePolicy){.keep = 1});
    assert_string_equal(test_store_sql(path, "SELECT id FROM commits"), "1 t 3");
    prune(path, &(PrunePolicy){.branch = "topic"});
    assert_string_equal(test_store_sql(path, "SELECT id FROM commits"), "1 3");
}

/* Each commit brings a finding, and those of all earlier commits stay open. */
static const char *make_open_findings(uint32_t count) {
    Error error;
    const char *path = test_store_path();
    Store *store = test_store_open(path, STORE_CREATE);
    SCOPED(transaction_abandon) Transaction transaction = {0};
    MUST(transaction_begin(&transaction, store, &error));
    Finding *all = ARENA_ARRAY(test_arena(), Finding, count);
    for (uint32_t i = 0; i < count; i++) {
        const StoredCommit commit = {.name = text_of(test_format("%u", i))};
        CommitPart part = {0};
        MUST(store_start_commit(store, &commit, &part, &error));
        Finding *newest = &all[count - 1 - i];
        *newest = (Finding){.id = commit.name, .evidence = digest_of(commit.name)};
        MUST(store_put_findings(store, (CommitPair){part.commit}, (Digest){0},
                                &(FindingList){newest, i + 1}, &error));
        newest->since = commit.name;
    }
    MUST(transaction_commit(&transaction, &error));
    store_close(store);
    return path;
}

static void test_open_findings_are_stored_once(void **state) {
    (void)state;
    const char *const pages = "PRAGMA page_count";
    const long empty = strtol(test_store_sql(make_open_findings(0), pages), NULL, 10);
    const long few = strtol(test_store_sql(make_open_findings(250), pages), NULL, 10);
    const char *path = make_open_findings(1000);
    assert_in_range(strtol(test_store_sql(path, pages), NULL, 10) - empty, 1, 6 * (few - empty));

    prune(path, &(PrunePolicy){.keep = 1});
    Error error;
    FindingList findings;
    Store *store = test_store_open(path, STORE_READ);
    MUST(store_load_findings(store, test_arena(), (CommitPair){1000}, &findings, &error));
    store_close(store);
    assert_int_equal(findings.count, 1000);
    for (uint32_t i = 0; i < findings.count; i++)
        assert_text_equal(findings.items[i].id, test_format("%u", 999 - i));
}

static bool merge(const char *path, const char *other_path, uint32_t *count, Error *error) {
    Store *store = test_store_open(path, STORE_CREATE);
    Store *other = test_store_open(other_path, STORE_READ);
    Merged merged = {0};
    SCOPED(transaction_abandon) Transaction transaction = {0};
    const bool done = transaction_begin(&transaction, store, error) &&
                      store_merge(store, test_arena(), other, &merged, error) &&
                      transaction_commit(&transaction, error);
    *count = merged.commits.count;
    transaction_abandon(&transaction);
    store_close(other);
    store_close(store);
    return done;
}

static const char *make_job(const char *shard, const char *module, int source_version) {
    Error error;
    const char *path = test_store_path();
    Store *store = test_store_open(path, STORE_CREATE);
    SCOPED(transaction_abandon) Transaction transaction = {0};
    const CommitPart part =
        test_store_start(&transaction, store, (StoredCommit){.name = TEXT("n")}, "", shard);
    test_store_add_module(store, &part, module, "f=4");
    test_store_add_file(store, &part, "m.c", ROLE_SOURCE, long_text(source_version));
    MUST(store_accept(store, &(Acceptance){text_of(module), .reason = TEXT("fine")}, &error) &&
         transaction_commit(&transaction, &error));
    store_close(store);
    return path;
}

static void test_merging(void **state) {
    (void)state;
    Error error;
    uint32_t count;
    const char *history = make_history(3);
    const char *path = test_store_path();
    MUST(merge(path, history, &count, &error) && count == 3);
    MUST(merge(path, history, &count, &error) && count == 0);
    const char *const everything = "SELECT * FROM commits; SELECT * FROM files; SELECT * FROM runs;"
                                   "SELECT * FROM function_metrics; SELECT * FROM problems";
    assert_string_equal(test_store_sql(path, everything), test_store_sql(history, everything));

    MUST(merge(path, make_job("1/2", "a", 9), &count, &error));
    assert_false(merge(path, make_job("2/2", "c", 8), &count, &error));
    assert_contains(error.message, "'m.c' with other content");
    MUST(merge(path, make_job("2/2", "b", 9), &count, &error));
    assert_string_equal(test_store_sql(path, "SELECT path FROM files WHERE commit_id = 'n';"
                                             "SELECT finding_id FROM acceptances;"
                                             "SELECT count(*) FROM stored_blob WHERE base"),
                        "a.ll b.ll m.c a b 3");
    assert_string_equal(test_store_damage(path), "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_export_stays_in_its_folder),
        cmocka_unit_test(test_pruning_spares_pins_and_other_branches),
        cmocka_unit_test(test_open_findings_are_stored_once),
        cmocka_unit_test(test_merging),
    };
    return RUN_ROWS(test_damage, damages) + RUN_ROWS(test_pruning, prunings) +
           cmocka_run_group_tests(tests, NULL, NULL);
}
