/* store.c: see store.h. */
#include "tests/support/store.h"

#include <sqlite3.h>

#include "engine/store/records.h"
#include "engine/store/upkeep.h"

const char *test_store_path(void) { return test_format("%s/test.db", test_folder()); }

Store *test_store_open(const char *path, StoreMode mode) {
    Error error;
    Store *store = store_open(path, mode, NULL, &error);
    MUST(store);
    return store;
}

CommitPart test_store_start(Transaction *transaction, Store *store, StoredCommit commit,
                            const char *config, const char *shard) {
    Error error;
    CommitPart part = {.config = text_of(config), .shard = text_of(shard)};
    MUST(transaction_begin(transaction, store, &error) &&
         store_start_commit(store, &commit, &part, &error));
    return part;
}

void test_store_add_file(Store *store, const CommitPart *part, const char *path, FileRole role,
                         Text content) {
    Error error;
    PreparedFile file = {text_of(path), role};
    MUST(store_prepare_file(store, test_arena(), part->commit, file.path, content, &file.content,
                            &error) &&
         store_add_file(store, part, &file, &error));
}

static void add_function(Derivation *derivation, Text word, uint32_t line) {
    Error error;
    ItemSummary item = {.raw_line = line};
    int64_t size = 0;
    text_split(&word, '=', &item.symbol);
    assert_true(text_to_signed(word, &size));
    item.key = text_slice(item.symbol, 0, text_find(item.symbol, "."));
    item.display = text_of(test_format("%s(int)", test_string(item.key)));
    item.hashes = (CodeHashes){digest_of(word), digest_of(word), digest_of(word)};
    metrics_set(&item.metrics, METRIC_INSTRUCTIONS, size);
    const Text parts[LISTING_PART_COUNT] = {word, item.symbol, TEXT(""), TEXT("anchors")};
    MUST(derivation_add_packed_item(derivation, &item, parts, TEXT("facts"), &error));
}

void test_store_add_module(Store *store, const CommitPart *part, const char *name,
                           const char *functions) {
    Error error;
    const char *path = test_format("%s.ll", name);
    const Digest key = digest_of(text_of(functions));
    Derivation *derivation = derivation_start(store, test_arena(), key, 1);
    uint32_t line = 1;
    for (Text rest = text_of(functions), word; text_split(&rest, ' ', &word); line++)
        if (word.length > 0)
            add_function(derivation, word, line);
    test_store_add_file(store, part, path, ROLE_MODULE, text_of(functions));
    MUST(
        derivation_add_extra(derivation, "note", text_of(functions), &error) &&
        derivation_finish(derivation, &(FileSummary){.stage.format = &llvm_format}, NULL, &error) &&
        store_add_derivation(store, derivation, &error) &&
        store_attach_derivation(store, part->commit, text_of(path), text_of(name), TEXT("ll"), key,
                                &error));
}

void test_store_add_run(Store *store, const CommitPart *part, const char *name, uint64_t steps) {
    Error error;
    const RunSummary summary = {TEXT("m"), TEXT("ll"), text_of(name), .costs.steps = steps};
    PreparedRun run;
    MUST(store_prepare_run(store, test_arena(), &summary, digest_of(summary.case_name), TEXT(""),
                           TEXT("a trace"), &run, &error) &&
         store_add_run(store, part, &run, &error));
}

CommitId test_store_commit(Store *store, StoredCommit commit, const char *functions,
                           uint64_t steps) {
    Error error;
    SCOPED(transaction_abandon) Transaction transaction = {0};
    const CommitPart part = test_store_start(&transaction, store, commit, "", "");
    test_store_add_module(store, &part, "m", functions);
    test_store_add_run(store, &part, "go", steps);
    MUST(transaction_commit(&transaction, &error));
    return part.commit;
}

static int add_row(void *out, int count, char **values, char **names) {
    (void)names;
    for (int i = 0; i < count; i++)
        buffer_format(out, "%s%s", i ? "|" : " ", values[i] ? values[i] : "");
    return 0;
}

const char *test_store_sql(const char *path, const char *sql) {
    sqlite3 *connection;
    Buffer rows = {0};
    assert_int_equal(sqlite3_open(path, &connection), SQLITE_OK);
    if (sqlite3_exec(connection, sql, add_row, &rows, NULL) != SQLITE_OK)
        fail_msg("%s: %s", sql, sqlite3_errmsg(connection));
    sqlite3_close(connection);
    return test_string(text_from(buffer_finish(&rows, test_arena()), 1));
}

const char *test_store_damage(const char *path) {
    Error error;
    Verification result;
    Store *store = test_store_open(path, STORE_READ);
    MUST(store_verify(store, test_arena(), NULL, &result, &error));
    store_close(store);
    const char *lines = "";
    for (uint32_t i = 0; i < result.damage.count; i++)
        lines = test_format("%s%s\n", lines, result.damage.items[i].bytes);
    return lines;
}
