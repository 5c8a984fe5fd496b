/* kept_findings.c: the rows of stored_kept, and how they join what is found later. */
#include "engine/store/kept_findings.h"

#include "engine/store/finding_lists.h"
#include "engine/store/seals.h"

bool kept_findings_put(Store *store, CommitId commit, const KeptFindings *kept, Error *error) {
    SCOPED(access_leave) Access access = access_enter_to_write(store, error);
    const BlobId blob = finding_list_put(&access, &kept->findings);
    SQL_RUN(&access, "REPLACE INTO stored_kept(id, findings, outdated) VALUES(?, ?, ?)",
            sql_integer(commit), sql_reference(blob), sql_integer(kept->outdated));
    return access_leave(&access);
}

bool kept_findings_load(Store *store, Arena *arena, CommitId commit, KeptFindings *kept,
                        Error *error) {
    *kept = (KeptFindings){0};
    SCOPED(access_leave) Access access = access_enter(store, error);
    seal_check(&access, SEAL_KEPT, commit);
    Rows rows = SQL_ROWS(&access, "SELECT findings, outdated FROM stored_kept WHERE id = ?",
                         sql_integer(commit));
    if (!rows_next(&rows))
        return access_leave(&access);
    kept->present = true;
    kept->outdated = row_integer(&rows, 1) != 0;
    return finding_list_load(store, arena, row_integer(&rows, 0), &kept->findings, error);
}

bool kept_findings_outdate(Store *store, CommitId commit, Error *error) {
    SCOPED(access_leave) Access access = access_enter_to_write(store, error);
    seal_check(&access, SEAL_KEPT, commit);
    SQL_RUN(&access, "UPDATE stored_kept SET outdated = 1, seal = NULL WHERE id = ?",
            sql_integer(commit));
    return access_leave(&access);
}

/* Equal for two findings that tell of one state of one thing, from whichever base. */
static uint64_t state_of(const Finding *finding) {
    const bool of_case = finding->case_name.length > 0;
    const Text texts[] = {
        finding->rule,           of_case ? finding->case_module : finding->function.module,
        finding->function.stage, of_case ? finding->case_name : finding->function.symbol,
        finding->subject,        finding->after};
    uint64_t hash = 0;
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        hash = hash_of(texts[i], hash + 1);
    return hash;
}

FindingList kept_findings_apply(Arena *arena, const KeptFindings *kept, const FindingList *judged) {
    if (!kept->present)
        return *judged;
    if (!kept->outdated)
        return kept->findings;
    HandleMap open_states = {0};
    Interner open_ids = {0};
    for (uint32_t i = 0; i < kept->findings.count; i++) {
        const Finding *finding = &kept->findings.items[i];
        if (finding->since.length == 0)
            continue;
        handle_map_set(arena, &open_states, state_of(finding), i);
        interner_add(arena, &open_ids, finding->id);
    }
    FindingList all = {0};
    Interner listed = {0};
    for (uint32_t i = 0; i < judged->count; i++) {
        Finding finding = judged->items[i];
        if (handle_map_get(&open_states, state_of(&finding)) != TABLE_NONE ||
            interner_find(&open_ids, finding.id) != TABLE_NONE)
            continue;
        if (interner_find(&listed, finding.folded_under) == TABLE_NONE)
            finding.folded_under = (Text){0};
        interner_add(arena, &listed, finding.id);
        VECTOR_PUSH(arena, &all, finding);
    }
    for (uint32_t i = 0; i < kept->findings.count; i++)
        if (kept->findings.items[i].since.length)
            VECTOR_PUSH(arena, &all, kept->findings.items[i]);
    return all;
}
