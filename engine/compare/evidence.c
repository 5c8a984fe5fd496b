/* evidence.c: loads a commit, its references and what its base handed on. */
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

static bool load_earlier(Arena *arena, Store *store, const StoredCommit *base,
                         const Settings *settings, FindingList *earlier, Error *error) {
    if (base->id == NO_COMMIT)
        return true;
    CommitPair pair;
    if (!store_own_pair(store, base, &pair, error))
        return false;
    if (!store_load_findings(store, arena, pair, earlier, error))
        return false;
    for (uint32_t i = 0; i < earlier->count; i++)
        if (earlier->items[i].since.length == 0)
            earlier->items[i].since = base->name;
    return acceptances_mark(arena, store, settings, earlier, error);
}

static bool load_pinned(Arena *arena, Store *store, Evidence *evidence, Error *error) {
    const Snapshot *after = evidence->base.comparison.after;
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

const Reference *evidence_reference(const Evidence *evidence, Text commit) {
    for (uint32_t i = 0; i < evidence->older.count; i++)
        if (text_equal(evidence->older.items[i]->comparison.before->name, commit))
            return evidence->older.items[i];
    return NULL;
}

/* What the commit has and the base has no good state of. Any of it may be a gap's, come back. */
typedef struct {
    HandleMap inputs;
    HandleMap stages; /* of modules that the base lacks, which may have had another name */
    HandleMap names;  /* of cases that the base lacks and of their modules, whatever the inputs */
} Arrivals;

static uint64_t input_key(Text stage, Digest input) {
    return hash_of(digest_text(&input), hash_of(stage, 0));
}

static uint64_t name_key(Text name, Text stage) { return hash_of(name, hash_of(stage, 0)); }

static Arrivals find_arrivals(Arena *arena, const Comparison *comparison) {
    Arrivals arrivals = {0};
    for (uint32_t i = 0; i < comparison->after->run_count; i++) {
        const RunPair *pair = &comparison->runs.items[i];
        const bool ran_on_base = pair->same_case && run_happened(pair->before);
        if (ran_on_base && (run_finished(pair->before) || !run_finished(pair->after)))
            continue;
        const RunSummary *run = pair->after;
        if (run_is_arrival(pair->before, run)) {
            handle_map_set(arena, &arrivals.names, name_key(run->module, run->stage), i);
            handle_map_set(arena, &arrivals.names, name_key(run->case_name, run->stage), i);
        }
        if (pair->before && !run_happened(pair->after))
            continue;
        handle_map_set(arena, &arrivals.inputs, input_key(run->stage, run->input), i);
    }
    for (uint32_t i = 0; i < comparison->modules.count; i++) {
        const ModulePair *module = &comparison->modules.items[i];
        const bool was_read = module_is_readable(module, SIDE_BEFORE) || module->renamed_from;
        if (module_is_readable(module, SIDE_AFTER) && !was_read)
            handle_map_set(arena, &arrivals.stages, hash_of(module->stage, 0), i);
    }
    return arrivals;
}

/* A reference costs as much as the base, so it is loaded only if it may have something to say. */
static bool may_close(const Comparison *comparison, const Arrivals *arrivals, const Gap *gap) {
    const bool is_case = gap->case_name.length > 0;
    if (is_case &&
        handle_map_get(&arrivals->inputs, input_key(gap->stage, gap->input)) != TABLE_NONE)
        return true;
    const Text name = comparison_later_module(comparison, gap->home, gap->stage);
    if (handle_map_get(&arrivals->names, name_key(name, gap->stage)) != TABLE_NONE)
        return true;
    if (handle_map_get(&arrivals->names, name_key(gap->case_name, gap->stage)) != TABLE_NONE)
        return true;
    if (module_is_readable(comparison_find_module(comparison, name, gap->stage), SIDE_AFTER))
        return !is_case || gap->untried || gap->open;
    if (gap->open && gap->is_orphan)
        return true;
    return gap->open && handle_map_get(&arrivals->stages, hash_of(gap->stage, 0)) != TABLE_NONE;
}

static bool load_reference(Arena *arena, Store *store, const StoredCommit *commit,
                           Evidence *evidence, Error *error) {
    const Snapshot *before = load_snapshot(arena, store, commit->name, error);
    if (!before)
        return false;
    Reference *reference = ARENA_NEW(arena, Reference);
    reference->commit = commit->id;
    VECTOR_PUSH(arena, &evidence->older, reference);
    return comparison_make(arena, before, evidence->base.comparison.after, (ComparisonScope){0},
                           &reference->comparison, error);
}

/* A gap whose commit has been pruned is dropped. */
static bool load_gaps(Arena *arena, Store *store, const StoredCommit *base, Evidence *evidence,
                      Error *error) {
    GapList gaps = {0};
    if (base->id != NO_COMMIT && !gaps_load(arena, store, base, &gaps, error))
        return false;
    if (gaps.count == 0)
        return true;
    gaps_mark_open(&gaps, &evidence->earlier); /* some may have been accepted since */
    const Comparison *comparison = &evidence->base.comparison;
    const Arrivals arrivals = find_arrivals(arena, comparison);
    StoredCommit commit = {0};
    for (uint32_t i = 0; i < gaps.count; i++) {
        const Gap *gap = &gaps.items[i];
        if (!text_equal(commit.name, gap->commit) &&
            !store_find_commit(store, arena, gap->commit, &commit, error))
            return false;
        if (commit.id == NO_COMMIT)
            continue;
        VECTOR_PUSH(arena, &evidence->base_gaps, *gap);
        for (uint32_t j = 0; j < gap->mended.count; j++) {
            Finding finding = gap->mended.items[j];
            finding.case_module = gap->home;
            VECTOR_PUSH(arena, &evidence->earlier, finding);
        }
        if (evidence_reference(evidence, gap->commit) || !may_close(comparison, &arrivals, gap))
            continue;
        if (!load_reference(arena, store, &commit, evidence, error))
            return false;
    }
    return true;
}

bool evidence_load(Arena *arena, Store *store, const StoredCommit *commit, const StoredCommit *base,
                   Evidence *evidence, Error *error) {
    *evidence = (Evidence){.base.commit = base->id};
    if (!comparison_load(arena, store, commit->name, base->name, &evidence->base.comparison, error))
        return false;
    if (!load_earlier(arena, store, base, &evidence->base.comparison.after->settings,
                      &evidence->earlier, error))
        return false;
    evidence->first_mended = evidence->earlier.count;
    if (!load_gaps(arena, store, base, evidence, error))
        return false;
    return load_pinned(arena, store, evidence, error);
}
