/* acceptances.c: the findings that `irlens accept` was given. A withdrawn acceptance keeps its row,
 * and each change of a row has a later revision, so a merge can tell which store has the news. */
#include "engine/store/acceptances.h"

#include "engine/base/packing.h"
#include "engine/store/database.h"

static Digest seal_of(const Acceptance *acceptance) {
    const TimeText time = store_time_text(acceptance->time);
    const Digest seal = digest_combine(
        digest_combine(digest_of(acceptance->finding), digest_of(acceptance->reason)),
        digest_of(text_of(time.text)));
    if (acceptance->revision == 0 && !acceptance->withdrawn)
        return seal; /* as version 1 of the schema has it */
    SCOPED(buffer_release) Buffer state = {0};
    pack_signed(&state, acceptance->revision);
    pack_unsigned(&state, acceptance->withdrawn);
    pack_signed(&state, acceptance->ratio);
    return digest_combine(seal, digest_of(buffer_text(&state)));
}

static void put_row(Access *access, const Acceptance *acceptance) {
    const Digest seal = seal_of(acceptance);
    SQL_RUN(
        access,
        "REPLACE INTO stored_acceptance(finding, reason, time, revision, withdrawn, seal, ratio)"
        " VALUES(?, ?, ?, ?, ?, ?, ?)",
        sql_text(acceptance->finding), sql_text(acceptance->reason), sql_integer(acceptance->time),
        sql_integer(acceptance->revision), sql_integer(acceptance->withdrawn), sql_digest(&seal),
        sql_integer(acceptance->ratio));
}

static bool revise(Store *store, Acceptance acceptance, Error *error) {
    SCOPED(access_leave) Access access = access_enter_to_write(store, error);
    const int64_t last =
        SQL_RUN(&access, "SELECT revision FROM stored_acceptance WHERE finding = ?",
                sql_text(acceptance.finding));
    acceptance.revision = store_clock_after(last);
    put_row(&access, &acceptance);
    return access_leave(&access);
}

bool store_accept(Store *store, const Acceptance *acceptance, Error *error) {
    return revise(store, *acceptance, error);
}

bool store_withdraw_acceptance(Store *store, Text finding, Error *error) {
    return revise(store, (Acceptance){.finding = finding, .withdrawn = true}, error);
}

static bool load_rows(Store *store, Arena *arena, bool with_withdrawn, AcceptanceList *acceptances,
                      Error *error) {
    *acceptances = (AcceptanceList){0};
    SCOPED(access_leave) Access access = access_enter(store, error);
    Rows rows = sql_rows(&access,
                         "SELECT finding, reason, time, revision, withdrawn, seal, ratio"
                         " FROM stored_acceptance ORDER BY 1",
                         NULL);
    while (rows_next(&rows)) {
        const Acceptance acceptance = {.finding = row_text(&rows, arena, 0),
                                       .reason = row_text(&rows, arena, 1),
                                       .time = row_integer(&rows, 2),
                                       .ratio = row_integer(&rows, 6),
                                       .revision = row_integer(&rows, 3),
                                       .withdrawn = row_integer(&rows, 4) != 0};
        if (!digest_equal(row_digest(&rows, 5), seal_of(&acceptance)))
            access_damaged(&access, "an acceptance is not as it was written");
        if (with_withdrawn || !acceptance.withdrawn)
            VECTOR_PUSH(arena, acceptances, acceptance);
    }
    return access_leave(&access);
}

bool store_load_acceptances(Store *store, Arena *arena, AcceptanceList *acceptances, Error *error) {
    return load_rows(store, arena, false, acceptances, error);
}

bool store_merge_acceptances(Store *store, Store *other, Error *error) {
    SCOPED(arena_release) Arena arena = {0};
    AcceptanceList theirs;
    if (!load_rows(other, &arena, true, &theirs, error))
        return false;
    SCOPED(access_leave) Access access = access_enter_to_write(store, error);
    for (uint32_t i = 0; i < theirs.count; i++) {
        const Acceptance *acceptance = &theirs.items[i];
        /* Of two changes at one instant, the withdrawal wins. */
        const bool is_old_news =
            SQL_RUN(&access,
                    "SELECT (revision, withdrawn, time) >= (?, ?, ?) FROM stored_acceptance"
                    " WHERE finding = ?",
                    sql_integer(acceptance->revision), sql_integer(acceptance->withdrawn),
                    sql_integer(acceptance->time), sql_text(acceptance->finding));
        if (!is_old_news)
            put_row(&access, acceptance);
    }
    return access_leave(&access);
}
