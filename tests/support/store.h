/* store.h: small stores made without a compiler's output, for the store's own tests. */
#pragma once

#include "engine/store/write.h"
#include "tests/support/support.h"

/* Fails the test with the message of the variable `error`. */
#define MUST(call) assert_succeeds(call, &error)

const char *test_store_path(void); /* of no file yet */
Store *test_store_open(const char *path, StoreMode mode);

/* Begins the transaction, which the caller commits. */
CommitPart test_store_start(Transaction *transaction, Store *store, StoredCommit commit,
                            const char *config, const char *shard);
void test_store_add_file(Store *store, const CommitPart *part, const char *path, FileRole role,
                         Text content);
/* Module NAME at stage "ll", in NAME.ll. functions is like "f=3 g=10": names and instructions. */
void test_store_add_module(Store *store, const CommitPart *part, const char *name,
                           const char *functions);
void test_store_add_run(Store *store, const CommitPart *part, const char *name, uint64_t steps);
/* A whole commit: module "m" with those functions, and its case "go". */
CommitId test_store_commit(Store *store, StoredCommit commit, const char *functions,
                           uint64_t steps);

/* Runs SQL as the sqlite3 shell would, and returns the rows as "a|b c|d". */
const char *test_store_sql(const char *path, const char *sql);
/* What verify finds, a line each; "" if the store is sound. */
const char *test_store_damage(const char *path);
