/* verdict.c: judging a pair of stored commits, and reading the outcome back. */
#include "engine/compare/verdict.h"

#include "engine/compare/judge.h"
#include "engine/compare/sentence.h"
#include "engine/store/pairs.h"

typedef struct {
    StoredCommit commit, base;
} StoredPair;

static CommitPair pair_ids(const StoredPair *pair) {
    return (CommitPair){pair->commit.id, pair->base.id};
}

static bool load_snapshot(Arena *arena, Store *store, Text commit, Snapshot **snapshot,
                          Error *error) {
    *snapshot = ARENA_NEW(arena, Snapshot);
    return *snapshot ? snapshot_from_store(arena, store, commit, *snapshot, error)
                     : error_memory(error);
}

static bool load_comparison(Arena *arena, Store *store, Text commit, Text base, StoredPair *pair,
                            Verdict *verdict, Error *error) {
    *pair = (StoredPair){0};
    *verdict = (Verdict){0};
    if (!store_find_commit(store, arena, commit, &pair->commit, error) ||
        !load_snapshot(arena, store, commit, &verdict->after, error))
        return false;
    if (base.length && (!store_find_commit(store, arena, base, &pair->base, error) ||
                        !load_snapshot(arena, store, base, &verdict->before, error)))
        return false;
    verdict->commit = pair->commit.name;
    verdict->base = pair->base.name;
    verdict->base_reason =
        text_equal(base, pair->commit.base) ? pair->commit.base_reason : (Text){0};
    return comparison_make(arena, verdict->before, verdict->after, (ComparisonScope){0},
                           &verdict->comparison, error);
}

/* Gives `accepted` to each finding that is, and to those folded under it. An id holds the finding's
 * figures, so it is accepted in whichever commit it turns up: a branch's, and then the merge's. */
static bool mark_accepted(Arena *arena, Store *store, FindingList *findings, Error *error) {
    AcceptanceList acceptances = {0};
    HandleMap by_id = {0};
    if (findings->count && !store_load_acceptances(store, arena, &acceptances, error))
        return false;
    for (uint32_t i = 0; i < acceptances.count; i++)
        if (!handle_map_set(arena, &by_id, hash_of(acceptances.items[i].finding, 0), i))
            return error_memory(error);
    for (uint32_t i = 0; i < findings->count; i++) {
        Finding *finding = &findings->items[i];
        uint32_t found = handle_map_get(&by_id, hash_of(finding->id, 0));
        found =
            found != TABLE_NONE ? found : handle_map_get(&by_id, hash_of(finding->folded_under, 0));
        finding->accepted = found == TABLE_NONE ? (Text){0} : acceptances.items[found].reason;
    }
    return true;
}

static bool load_earlier(Arena *arena, Store *store, const StoredCommit *base, FindingList *earlier,
                         Error *error) {
    StoredCommit its_base = {0};
    if (base->id == NO_COMMIT)
        return true;
    if ((base->base.length && !store_find_commit(store, arena, base->base, &its_base, error)) ||
        !store_load_findings(store, arena, (CommitPair){base->id, its_base.id}, earlier, error))
        return false;
    for (uint32_t i = 0; i < earlier->count; i++)
        if (earlier->items[i].since.length == 0)
            earlier->items[i].since = base->name;
    return mark_accepted(arena, store, earlier, error);
}

static bool load_pinned(Arena *arena, Store *store, const Snapshot *after, Hearing *hearing,
                        Error *error) {
    const Text name = after->settings.pinned_base;
    StoredCommit commit;
    if (name.length == 0)
        return true;
    /* This also takes the start of a hash. A commit that is missing becomes a finding. */
    if (!store_require_commit(store, arena, name.bytes, &commit, error))
        return !error->out_of_memory && !store_error_is_damage(error);
    Snapshot *pinned;
    Comparison *comparison = ARENA_NEW(arena, Comparison);
    hearing->pinned = comparison;
    return (comparison || error_memory(error)) &&
           load_snapshot(arena, store, commit.name, &pinned, error) &&
           comparison_make(arena, pinned, after, (ComparisonScope){0}, comparison, error);
}

bool verdict_judge(Store *store, Text commit, Text base, Digest key, const Replayer *replayer,
                   Error *error) {
    SCOPED(arena_release) Arena arena = {0};
    StoredPair pair;
    Verdict verdict;
    FindingList findings;
    Hearing hearing = {&verdict.comparison, replayer};
    const bool fine = load_comparison(&arena, store, commit, base, &pair, &verdict, error) &&
                      load_earlier(&arena, store, &pair.base, &hearing.earlier, error) &&
                      load_pinned(&arena, store, verdict.after, &hearing, error) &&
                      judge_hearing(&arena, &hearing, &findings, error) &&
                      store_put_findings(store, pair_ids(&pair), key, &findings, error);
    arena_release(&arena);
    return fine;
}

/* A finding and those folded under it go to one list, unless one is accepted on its own. */
static bool sort_findings(Arena *arena, const FindingList *all, Verdict *verdict) {
    for (Severity severity = SEVERITY_COUNT; severity-- > 0;) {
        const Finding *leader = NULL;
        for (uint32_t i = 0; i < all->count; i++) {
            Finding finding = all->items[i];
            leader = finding.folded_under.length && leader ? leader : &all->items[i];
            /* New findings are in order already; open ones come night by night. */
            if (severity != (finding.since.length ? leader->severity : SEVERITY_ERROR))
                continue;
            if (finding.accepted.length && !leader->accepted.length)
                finding.folded_under = (Text){0};
            if (!finding.accepted.length && !finding.folded_under.length)
                (finding.since.length ? verdict->open_counts : verdict->counts)[finding.severity]++;
            FindingList *list = finding.accepted.length ? &verdict->accepted
                                : finding.since.length  ? &verdict->open
                                                        : &verdict->findings;
            if (!VECTOR_PUSH(arena, list, finding))
                return false;
        }
    }
    return true;
}

static Coverage measure_coverage(const Comparison *comparison) {
    Coverage coverage = {0};
    for (uint32_t i = 0; i < comparison->modules.count; i++)
        coverage.modules += comparison->modules.items[i].after != NULL;
    for (uint32_t i = 0; i < comparison->after->file_count; i++) {
        const FileSummary *file = &comparison->after->files[i];
        const uint32_t known = coverage.functions;
        for (uint32_t item = 0; item < file->item_count; item++)
            coverage.functions += file->items[item].kind == ITEM_FUNCTION;
        coverage.unreadable_files += file->problem.length > 0;
        coverage.files_without_functions += !file->problem.length && coverage.functions == known;
        coverage.opaque_count += file->opaque_count;
    }
    for (uint32_t i = 0; i < comparison->after->run_count; i++) {
        const RunPair *pair = &comparison->runs.items[i];
        const Outcome outcome = pair->after->outcome;
        coverage.cases++;
        coverage.cases_not_run += outcome == OUTCOME_UNSUPPORTED;
        coverage.cases_stopped += outcome == OUTCOME_TRAPPED || outcome == OUTCOME_LIMIT;
        coverage.cases_compared += pair->same_case && outcome != OUTCOME_UNSUPPORTED &&
                                   pair->before->outcome != OUTCOME_UNSUPPORTED;
    }
    return coverage;
}

bool verdict_load(Arena *arena, Store *store, Text commit, Text base, Verdict *verdict,
                  Error *error) {
    StoredPair pair;
    FindingList all = {0};
    if (!load_comparison(arena, store, commit, base, &pair, verdict, error) ||
        !store_load_findings(store, arena, pair_ids(&pair), &all, error) ||
        !mark_accepted(arena, store, &all, error))
        return false;
    if (!sort_findings(arena, &all, verdict))
        return error_memory(error);
    verdict->coverage = measure_coverage(&verdict->comparison);
    SCOPED(buffer_release) Buffer sentence = {0};
    sentence_of_verdict(verdict, &sentence);
    verdict->sentence = buffer_finish(&sentence, arena);
    return verdict->sentence.bytes || error_memory(error);
}

bool verdict_fails(const Verdict *verdict, bool fail_open) {
    return verdict->counts[SEVERITY_ERROR] || (fail_open && verdict->open_counts[SEVERITY_ERROR]);
}
