/* totals.c: sums a commit's parts, and pairs them by name with those of the commit before. */
#include "engine/store/totals.h"

#include "engine/base/table.h"
#include "engine/model/run.h"
#include "engine/store/database.h"

#define SELECT_FILES                                                                               \
    "SELECT module, stage, problem != '', functions, instructions FROM stored_file"                \
    " CROSS JOIN stored_derivation d ON d.id = derivation"                                         \
    " CROSS JOIN stored_roster r ON r.id = roster WHERE commit_id = ?"
#define SELECT_RUNS                                                                                \
    "SELECT module, stage, case_name, outcome, steps, cycles FROM stored_run WHERE commit_id = ?"
#define IN_SCOPE " AND module = ? AND stage = ?"

typedef struct {
    uint64_t name, figure;
    bool is_partial; /* a file of it is unreadable, or its run was cut short */
} Part;

typedef struct {
    VECTOR(Part) parts;
    HandleMap by_name;
} Tally;

typedef struct {
    Arena arena;
    Tally of[TOTAL_COUNT];
} Tallies;

static void tallies_release(Tallies *tallies) {
    arena_release(&tallies->arena);
    *tallies = (Tallies){0};
}

static void add_part(Tallies *tallies, TotalId id, Part part) {
    Tally *tally = &tallies->of[id];
    const uint32_t known = handle_map_get(&tally->by_name, part.name);
    if (known != TABLE_NONE) {
        tally->parts.items[known].figure += part.figure;
        tally->parts.items[known].is_partial |= part.is_partial;
        return;
    }
    handle_map_set(&tallies->arena, &tally->by_name, part.name, tally->parts.count);
    VECTOR_PUSH(&tallies->arena, &tally->parts, part);
}

static void add_files(Rows rows, Tallies *tallies, Totals *totals) {
    while (rows_next(&rows)) {
        const uint64_t name = hash_of(row_view(&rows, 1), hash_of(row_view(&rows, 0), 0));
        const bool is_partial = row_integer(&rows, 2);
        add_part(tallies, TOTAL_FUNCTIONS,
                 (Part){name, (uint64_t)row_integer(&rows, 3), is_partial});
        add_part(tallies, TOTAL_INSTRUCTIONS,
                 (Part){name, (uint64_t)row_integer(&rows, 4), is_partial});
        totals->files++;
    }
}

static void add_runs(Rows rows, Tallies *tallies, Totals *totals) {
    while (rows_next(&rows)) {
        const uint64_t name = hash_of(row_view(&rows, 2),
                                      hash_of(row_view(&rows, 1), hash_of(row_view(&rows, 0), 0)));
        const Outcome outcome = row_choice(&rows, 3, outcome_names, OUTCOME_COUNT);
        const bool is_partial = !outcome_is_normal_end(outcome) && outcome != OUTCOME_PASSED;
        const uint64_t steps = (uint64_t)row_integer(&rows, 4);
        const uint64_t cycles = (uint64_t)row_integer(&rows, 5);
        if (steps)
            add_part(tallies, TOTAL_STEPS, (Part){name, steps, is_partial});
        if (cycles)
            add_part(tallies, TOTAL_CYCLES, (Part){name, cycles, is_partial});
        totals->cases++;
    }
}

static Total sum_up(const Tally *before, const Tally *after) {
    Total total = {0};
    uint64_t whole_before = 0;
    for (uint32_t i = 0; i < before->parts.count; i++)
        whole_before += before->parts.items[i].figure;
    for (uint32_t i = 0; i < after->parts.count; i++) {
        const Part *part = &after->parts.items[i];
        const uint32_t earlier = handle_map_get(&before->by_name, part->name);
        total.whole += part->figure;
        if (earlier == TABLE_NONE || part->is_partial || before->parts.items[earlier].is_partial)
            continue;
        total.shared_before += before->parts.items[earlier].figure;
        total.shared_after += part->figure;
    }
    total.has_other_parts = total.whole - total.shared_after != whole_before - total.shared_before;
    return total;
}

static void tally_commit(Access *access, CommitId commit, const TotalsScope *scope,
                         Tallies *tallies, Totals *totals) {
    if (!scope) {
        add_files(SQL_ROWS(access, SELECT_FILES, sql_integer(commit)), tallies, totals);
        add_runs(SQL_ROWS(access, SELECT_RUNS, sql_integer(commit)), tallies, totals);
        return;
    }
    add_files(SQL_ROWS(access, SELECT_FILES IN_SCOPE, sql_integer(commit), sql_text(scope->module),
                       sql_text(scope->stage)),
              tallies, totals);
    add_runs(SQL_ROWS(access, SELECT_RUNS IN_SCOPE, sql_integer(commit), sql_text(scope->module),
                      sql_text(scope->stage)),
             tallies, totals);
}

bool store_load_totals(Store *store, const CommitList *commits, const TotalsScope *scope,
                       Totals *totals, Error *error) {
    SCOPED(access_leave) Access access = access_enter(store, error);
    SCOPED(tallies_release) Tallies before = {0};
    for (uint32_t i = 0; i < commits->count; i++) {
        Tallies after = {0};
        totals[i] = (Totals){0};
        tally_commit(&access, commits->items[i].id, scope, &after, &totals[i]);
        for (TotalId id = 0; id < TOTAL_COUNT; id++)
            totals[i].of[id] = sum_up(&before.of[id], &after.of[id]);
        tallies_release(&before);
        before = after;
    }
    return access_leave(&access);
}
