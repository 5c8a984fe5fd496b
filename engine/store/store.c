/* store.c: opening, migrating, and transactions. The store keeps SQLite's rollback journal and not
 * a write-ahead log, so that at rest it is one file, which can be cached, copied and read-only. */
#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "engine/base/files.h"
#include "engine/store/schema.h"
#include "engine/store/seals.h"

#define ROLE_AS_NAME(constant, name) [constant] = (name),
const char *const file_role_names[ROLE_COUNT] = {FILE_ROLES(ROLE_AS_NAME)};

/* From "Database File Format", section 1.3. */
enum { HEADER_SIZE = 100, HEADER_USER_VERSION = 60, HEADER_APPLICATION_ID = 68 };
static const char header_magic[] = "SQLite format 3";

static uint32_t big_endian(const unsigned char *bytes) {
    return (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
}

static bool check_version(const Store *store, const Schema *schema, int64_t version, Error *error) {
    if (version >= 0 && version <= schema->version)
        return true;
    return store_fail(store, error,
                      "this store was written by a newer irlens (its version is %lld, and this "
                      "irlens knows up to %d)",
                      (long long)version, schema->version);
}

/* Done by hand, since SQLite may write to a database merely by opening it. */
static bool check_header(const Store *store, const Schema *schema, Error *error) {
    struct stat status;
    if (stat(store->path, &status) == 0 && !S_ISREG(status.st_mode))
        return store_fail(store, error, "a store is a file, and this is none");
    SCOPED(host_descriptor_close) const int descriptor = open(store->path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        if (errno != ENOENT)
            return error_system(error, store->path, "open");
        if (store->mode == STORE_CREATE)
            return folder_create_for(store->path, error);
        return store_fail(store, error,
                          "there is no store here; `irlens run` makes one, and --db names it");
    }
    unsigned char header[HEADER_SIZE] = {0};
    const ssize_t length = pread(descriptor, header, sizeof header, 0);
    if (length < 0)
        return error_system(error, store->path, "read");
    /* An empty file is a new store: it is what a kill leaves before the first write. */
    if (length == 0)
        return true;
    if (memcmp(header, header_magic, sizeof header_magic) != 0)
        return store_fail(store, error, "this is not an irlens store, nor any SQLite database");
    if (big_endian(header + HEADER_APPLICATION_ID) != STORE_APPLICATION_ID)
        return store_fail(store, error, "this SQLite database is not an irlens store");
    return check_version(store, schema, big_endian(header + HEADER_USER_VERSION), error);
}

static bool announce_wait(void *context, Error *error) {
    (void)error;
    const Store *store = context;
    store->waiting(store->path);
    return true;
}

/* SQLite's busy handler. It never gives up. */
static int wait_for_lock(void *context, int pauses) {
    enum { PAUSE_MILLISECONDS = 10, SILENT_PAUSES = 100 };
    Store *store = context;
    if (pauses == SILENT_PAUSES && store->waiting) {
        /* Without memory for the notice, the wait goes on in silence. */
        Error ignored;
        recovery_run(announce_wait, store, &ignored);
        store->waiting = NULL;
    }
    sqlite3_sleep(PAUSE_MILLISECONDS);
    return true;
}

static void connect(Access *access, const char *name, int flags) {
    sqlite3 **connection = &access->store->connection;
    flags |= SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX;
    if (!access_check(access, sqlite3_open_v2(name, connection, flags, NULL)))
        return;
    sqlite3_extended_result_codes(*connection, true);
    sqlite3_busy_handler(*connection, wait_for_lock, access->store);
    /* A store may come from anywhere, so nothing in its schema may run. */
    sqlite3_db_config(*connection, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
    sqlite3_db_config(*connection, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
    sqlite3_db_config(*connection, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, NULL);
    sql_script(access, "PRAGMA cache_size = -16000; PRAGMA cell_size_check = ON;"
                       "PRAGMA secure_delete = OFF");
}

static void disconnect(sqlite3 **connection) { sqlite3_close(*connection); }

/* From here on the store is a temporary file, which SQLite deletes on closing. */
static void switch_to_private_copy(Access *access) {
    if (access->failed)
        return;
    Store *store = access->store;
    store_forget_statements(store);
    SCOPED(disconnect) sqlite3 *original = store->connection;
    connect(access, "", SQLITE_OPEN_CREATE);
    if (access->failed)
        return;
    sqlite3_backup *backup = sqlite3_backup_init(store->connection, "main", original, "main");
    if (backup) {
        sqlite3_backup_step(backup, -1);
        sqlite3_backup_finish(backup);
    }
    /* A backup leaves its failure with the connection that it writes to. */
    access_check(access, sqlite3_errcode(store->connection));
}

static int64_t read_version(Access *access, const Schema *schema) {
    const int64_t version = sql_run(access, "PRAGMA user_version", NULL);
    if (!access->failed)
        access_require(access, check_version(access->store, schema, version, access->error));
    return version;
}

static void migrate(Access *access, const Schema *schema) {
    if (read_version(access, schema) == schema->version)
        return;
    if (access->store->mode == STORE_READ)
        switch_to_private_copy(access);
    if (access->failed)
        return;
    SCOPED(transaction_abandon) Transaction transaction = {0};
    access_require(access, transaction_begin(&transaction, access->store, access->error));
    /* Another process may have done it while this one waited. */
    int64_t version = read_version(access, schema);
    if (access->failed)
        return;
    for (; version < schema->version; version++)
        sql_script(access, schema->migrations[version]);
    char stamp[80];
    (void)snprintf(stamp, sizeof stamp, "PRAGMA application_id = %d; PRAGMA user_version = %d",
                   STORE_APPLICATION_ID, schema->version);
    sql_script(access, stamp);
    if (!access->failed)
        access_require(access, transaction_commit(&transaction, access->error));
}

/* name is SQLite's, for which "" is a temporary file. */
static bool open_database(Store *store, const char *name, const Schema *schema, Error *error) {
    SCOPED(access_leave) Access access = access_enter(store, error);
    connect(&access, name, store->mode == STORE_CREATE ? SQLITE_OPEN_CREATE : 0);
    migrate(&access, schema);
    /* The SELECT takes the shared lock, which the transaction then holds until the store closes. */
    if (store->mode == STORE_READ)
        sql_script(&access, "PRAGMA query_only = ON; BEGIN; SELECT 1 FROM stored_commit LIMIT 1");
    return access_leave(&access);
}

static bool open_path(Store *store, const char *path, const Schema *schema, Error *error) {
    if (!*path)
        return error_set(error, "the store's name is empty");
    store->path = arena_copy_text(&store->arena, text_of(path)).bytes;
    if (!check_header(store, schema, error))
        return false;
    /* With "./", SQLite cannot take the name for ":memory:" or a URI. */
    const Text name = path_join(&store->arena, TEXT("."), text_of(path));
    return open_database(store, name.bytes, schema, error);
}

static Store *allocate_store(StoreMode mode, StoreWaiting *waiting) {
    Store *store = heap_allocate(sizeof *store);
    *store =
        (Store){.mode = mode, .waiting = waiting, .lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP};
    return store;
}

/* Takes a store out of its SCOPED variable, so that it stays open. */
static Store *hand_over(Store **variable) {
    Store *store = *variable;
    *variable = NULL;
    return store;
}

Store *store_open_with_schema(const char *path, StoreMode mode, StoreWaiting *waiting,
                              const Schema *schema, Error *error) {
    SCOPED(store_release) Store *store = allocate_store(mode, waiting);
    if (!open_path(store, path, schema, error))
        return NULL;
    return hand_over(&store);
}

Store *store_open(const char *path, StoreMode mode, StoreWaiting *waiting, Error *error) {
    return store_open_with_schema(path, mode, waiting, &store_schema, error);
}

Store *store_open_to_verify(const char *path, StoreWaiting *waiting, bool *damaged, Error *error) {
    SCOPED(store_release) Store *store = allocate_store(STORE_READ, waiting);
    const bool opened = open_path(store, path, &store_schema, error);
    *damaged = store->corrupt;
    if (!opened)
        return NULL;
    return hand_over(&store);
}

Store *store_open_empty(Error *error) {
    SCOPED(store_release) Store *store = allocate_store(STORE_CREATE, NULL);
    store->path = "a temporary store";
    if (!open_database(store, "", &store_schema, error))
        return NULL;
    return hand_over(&store);
}

/* Undoes every level of the open transaction, if there is one. */
static void roll_back(Store *store) {
    pthread_mutex_lock(&store->lock);
    if (store->depth > 0) {
        /* After a failed write SQLite plays the journal back only when it next reads. Should
         * either fail, the next process that opens the store does it. */
        sqlite3_exec(store->connection, "ROLLBACK", NULL, NULL, NULL);
        sqlite3_exec(store->connection, "PRAGMA user_version", NULL, NULL, NULL);
    }
    store->depth = 0;
    pthread_mutex_unlock(&store->lock);
}

void store_close(Store *store) {
    if (!store)
        return;
    roll_back(store);
    store_forget_statements(store);
    sqlite3_close(store->connection);
    pthread_mutex_destroy(&store->lock);
    arena_release(&store->arena);
    free(store);
}

const char *store_path(const Store *store) { return store->path; }

static bool can_write(const Store *store) {
    if (sqlite3_db_readonly(store->connection, "main") == 1)
        return false;
    const Text file = text_of(sqlite3_db_filename(store->connection, "main"));
    if (file.length == 0) /* a private copy */
        return true;
    /* SQLite notices a read-only folder only when it fails to make the journal there. */
    SCOPED(arena_release) Arena arena = {0};
    const Text folder = arena_copy_text(&arena, path_folder(file));
    return access(folder.bytes, W_OK) == 0;
}

bool transaction_begin(Transaction *transaction, Store *store, Error *error) {
    assert(!transaction->store);
    transaction->store = store;
    SCOPED(access_leave) Access access = access_enter(store, error);
    if (store->depth == 0) {
        if (store->mode == STORE_DERIVE && !can_write(store))
            switch_to_private_copy(&access);
        sql_script(&access, "BEGIN IMMEDIATE");
    }
    if (!access.failed)
        store->depth++;
    return access_leave(&access);
}

bool transaction_commit(Transaction *transaction, Error *error) {
    Store *store = transaction->store;
    assert(store);
    SCOPED(access_leave) Access access = access_enter_to_write(store, error);
    if (store->depth == 1) {
        seals_renew(&access);
        sql_script(&access, "COMMIT");
    }
    if (access.failed)
        roll_back(store);
    else
        store->depth--;
    transaction->store = NULL;
    return access_leave(&access);
}

void transaction_abandon(Transaction *transaction) {
    if (transaction->store)
        roll_back(transaction->store);
    transaction->store = NULL;
}
