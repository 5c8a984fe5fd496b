/* seals.c: which rows each seal covers. */
#include "engine/store/seals.h"

#include "engine/base/packing.h"

typedef struct {
    const char *damage;
    const char *read, *write, *next_unsealed;
    const char *covered[5]; /* ends with NULL */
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
};

static Digest digest_of_rows(Access *access, const Seal *seal, int64_t id) {
    SCOPED(buffer_release) Buffer packed = {0};
    for (const char *const *sql = seal->covered; *sql; sql++) {
        Rows rows = SQL_ROWS(access, *sql, sql_integer(id));
        while (rows_next(&rows)) {
            for (int column = 0; column < sqlite3_column_count(rows.statement); column++) {
                const int type = sqlite3_column_type(rows.statement, column);
                pack_unsigned(&packed, (unsigned)type);
                if (type == SQLITE_INTEGER)
                    pack_signed(&packed, row_integer(&rows, column));
                else
                    pack_text(&packed, row_view(&rows, column));
            }
        }
        pack_unsigned(&packed, 0);
    }
    access_allocated(access, !packed.failed);
    const Digest digest = digest_of(buffer_text(&packed));
    buffer_release(&packed);
    return digest;
}

void seal_check(Access *outer, SealKind kind, int64_t id) {
    if (outer->failed)
        return;
    Access access = access_enter(outer->store, outer->error);
    Rows rows = SQL_ROWS(&access, seals[kind].read, sql_integer(id));
    if (rows_next(&rows) && (access.store->depth == 0 || row_view(&rows, 0).length > 0)) {
        const Digest written = row_digest(&rows, 0);
        if (!digest_equal(written, digest_of_rows(&access, &seals[kind], id)))
            access_damaged(&access, seals[kind].damage);
    }
    access_require(outer, access_leave(&access));
}

void seal_break(Access *access, SealKind kind, int64_t id) {
    SQL_RUN(access, seals[kind].write, sql_integer(id), sql_reference(0));
}

void seals_renew(Access *outer) {
    for (const Seal *seal = seals; seal < seals + SEAL_KIND_COUNT && !outer->failed; seal++) {
        Access access = access_enter(outer->store, outer->error);
        int64_t last = 0;
        /* A damaged index may name one row for ever. */
        for (int64_t id; (id = sql_run(&access, seal->next_unsealed, NULL)) && id != last;) {
            const Digest digest = digest_of_rows(&access, seal, id);
            SQL_RUN(&access, seal->write, sql_integer(id), sql_digest(&digest));
            last = id;
        }
        access_require(outer, access_leave(&access));
    }
}
