/* seals.c: which rows each seal covers. */
#include "engine/store/seals.h"

#include "engine/base/packing.h"

typedef struct {
    const char *damage;                       /* the message if the seal does not fit */
    const char *read, *write, *next_unsealed; /* SQL on the seal itself */
    const char *covered[5];                   /* SQL for the rows that it covers; ends with NULL */
} Seal;

#define SEAL_OF(table)                                                                             \
    "SELECT seal FROM " table " WHERE id = ?", "UPDATE " table " SET seal = ?2 WHERE id = ?1",     \
        "SELECT id FROM " table " WHERE seal IS NULL LIMIT 1"

static const Seal seals[SEAL_KIND_COUNT] = {
    [SEAL_COMMIT] = {"a commit's rows are not as they were written",
                     SEAL_OF("stored_commit"),
                     {"SELECT name, branch, parents, subject, time, base, base_reason, base_given,"
                      " ingested FROM stored_commit WHERE id = ?",
                      "SELECT * FROM stored_file WHERE commit_id = ? ORDER BY 2, 3, 4, 5",
                      "SELECT * FROM stored_run WHERE commit_id = ? ORDER BY 2, 3, 4",
                      "SELECT * FROM stored_problem WHERE commit_id = ? ORDER BY 2, 3, 4, 5, 6"}},
    [SEAL_DERIVATION] = {"a module's rows are not as they were written",
                         SEAL_OF("stored_derivation"),
                         {"SELECT key, version, layout, source_references, format, compiler,"
                          " target, cpu, flags, problem, note, opaque, r.*"
                          " FROM stored_derivation d JOIN stored_roster r ON r.id = d.roster"
                          " WHERE d.id = ?",
                          "SELECT * FROM stored_extra WHERE derivation = ? ORDER BY 2"}},
    [SEAL_PAIR] = {"findings are not as they were written",
                   SEAL_OF("stored_pair"),
                   {"SELECT commit_id, base, findings FROM stored_pair WHERE id = ?",
                    "SELECT * FROM stored_finding WHERE pair = ? ORDER BY 2",
                    "SELECT * FROM stored_pair_blob WHERE pair = ? ORDER BY 2, 3, 4, 5"}},
    [SEAL_BUILD] = {"a commit's builds are not as they were written",
                    SEAL_OF("stored_build"),
                    {"SELECT commit_id, config, shard, token, built, merged, replaced"
                     " FROM stored_build WHERE id = ?"}},
    [SEAL_KEPT] = {"findings are not as they were written",
                   SEAL_OF("stored_kept"),
                   {"SELECT id, findings, outdated FROM stored_kept WHERE id = ?"}},
};

static void pack_row(Rows *rows, Buffer *out) {
    for (int column = 0; column < sqlite3_column_count(rows->statement); column++) {
        const int type = sqlite3_column_type(rows->statement, column);
        pack_unsigned(out, (unsigned)type);
        if (type == SQLITE_INTEGER)
            pack_signed(out, row_integer(rows, column));
        else
            pack_text(out, row_view(rows, column));
    }
}

static Digest digest_of_rows(Access *access, const Seal *seal, int64_t id) {
    SCOPED(buffer_release) Buffer packed = {0};
    for (const char *const *sql = seal->covered; *sql; sql++) {
        Rows rows = SQL_ROWS(access, *sql, sql_integer(id));
        while (rows_next(&rows))
            pack_row(&rows, &packed);
        pack_unsigned(&packed, 0); /* ends the table, since no type is 0 */
    }
    return digest_of(buffer_text(&packed));
}

static void check_rows(Access *access, const Seal *seal, int64_t id) {
    Rows rows = SQL_ROWS(access, seal->read, sql_integer(id));
    if (!rows_next(&rows))
        return;
    const bool in_transaction = access->store->depth > 0;
    if (in_transaction && row_view(&rows, 0).length == 0)
        return;
    const Digest written = row_digest(&rows, 0);
    if (!digest_equal(written, digest_of_rows(access, seal, id)))
        access_damaged(access, seal->damage);
}

/* This and seals_renew take accesses of their own, to keep below ACCESS_STATEMENT_LIMIT. */
void seal_check(Access *outer, SealKind kind, int64_t id) {
    if (outer->failed)
        return;
    SCOPED(access_leave) Access access = access_enter(outer->store, outer->error);
    check_rows(&access, &seals[kind], id);
    access_require(outer, access_leave(&access));
}

void seal_break(Access *access, SealKind kind, int64_t id) {
    SQL_RUN(access, seals[kind].write, sql_integer(id), sql_null());
}

static void seal_unsealed(Access *access, const Seal *seal) {
    for (int64_t last = 0;;) {
        const int64_t id = sql_run(access, seal->next_unsealed, NULL);
        /* A damaged index may name one row for ever. */
        if (id == 0 || id == last)
            return;
        const Digest digest = digest_of_rows(access, seal, id);
        SQL_RUN(access, seal->write, sql_integer(id), sql_digest(&digest));
        last = id;
    }
}

void seals_renew(Access *outer) {
    for (SealKind kind = 0; kind < SEAL_KIND_COUNT && !outer->failed; kind++) {
        SCOPED(access_leave) Access access = access_enter(outer->store, outer->error);
        seal_unsealed(&access, &seals[kind]);
        access_require(outer, access_leave(&access));
    }
}
