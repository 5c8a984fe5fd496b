/* evidence.c: loads what the rules are given, and selects the cases that differ. */
#include "engine/compare/evidence.h"

#include "engine/compare/acceptances.h"
#include "engine/compare/run_pairs.h"
#include "engine/store/pairs.h"

static const Snapshot *load_snapshot(Arena *arena, Store *store, Text commit, Error *error) {
    Snapshot *snapshot = ARENA_NEW(arena, Snapshot);
    if (!snapshot_from_store(arena, store, commit, snapshot, error))
        return NULL;
    return snapshot;
}

bool comparison_load(Arena *arena, Store *store, Text commit, Text base, Comparison *comparison,
                     Error *error) {
    const Snapshot *after = load_snapshot(arena, store, commit, error);
    if (!after)
        return false;
    const Snapshot *before = NULL;
    if (base.length) {
        before = load_snapshot(arena, store, base, error);
        if (!before)
            return false;
    }
    return comparison_make(arena, before, after, (ComparisonScope){0}, comparison, error);
}

static bool load_earlier(Arena *arena, Store *store, const StoredCommit *base, FindingList *earlier,
                         Error *error) {
    if (base->id == NO_COMMIT)
        return true;
    StoredCommit its_base = {0};
    if (base->base.length && !store_find_commit(store, arena, base->base, &its_base, error))
        return false;
    const CommitPair pair = {.commit = base->id, .base = its_base.id};
    if (!store_load_findings(store, arena, pair, earlier, error))
        return false;
    for (uint32_t i = 0; i < earlier->count; i++)
        if (earlier->items[i].since.length == 0)
            earlier->items[i].since = base->name;
    return acceptances_mark(arena, store, earlier, error);
}

static bool load_pinned(Arena *arena, Store *store, Evidence *evidence, Error *error) {
    const Snapshot *after = evidence->comparison.after;
    if (after->settings.pinned_base.length == 0)
        return true;
    StoredCommit commit;
    if (!store_resolve_commit(store, arena, after->settings.pinned_base, &commit, error))
        return false;
    if (commit.id == NO_COMMIT)
        return true; /* the rule on drift says so */
    const Snapshot *pinned = load_snapshot(arena, store, commit.name, error);
    if (!pinned)
        return false;
    Comparison *comparison = ARENA_NEW(arena, Comparison);
    evidence->pinned = comparison;
    return comparison_make(arena, pinned, after, (ComparisonScope){0}, comparison, error);
}

bool evidence_load(Arena *arena, Store *store, const StoredCommit *commit, const StoredCommit *base,
                   Evidence *evidence, Error *error) {
    *evidence = (Evidence){0};
    if (!comparison_load(arena, store, commit->name, base->name, &evidence->comparison, error))
        return false;
    if (!load_earlier(arena, store, base, &evidence->earlier, error))
        return false;
    return load_pinned(arena, store, evidence, error);
}

bool select_suspects(Arena *arena, Evidence *evidence, Error *error) {
    const Comparison *comparison = &evidence->comparison;
    const Settings *settings = &comparison->after->settings;
    for (uint32_t i = 0; i < comparison->runs.count; i++) {
        const RunPair *pair = &comparison->runs.items[i];
        if (!pair->same_case || !run_happened(pair->before) || !run_happened(pair->after))
            continue;
        bool agree;
        if (!runs_agree(settings, pair->before, pair->after, &agree, error))
            return false;
        if (!agree || costs_differ(settings, pair->before, pair->after))
            VECTOR_PUSH(arena, &evidence->suspects, (Suspect){.pair = pair});
    }
    return true;
}
