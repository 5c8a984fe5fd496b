/* judging.c: judges a stored commit against its base. Judging runs forwards, in three phases:
 *
 *   select    pairs each case with its last good run, and picks those that differ or are gone;
 *   confirm   runs those again on the workers, and stores the traces around what differs;
 *   rules     turn all that into findings. They run nothing and write nothing. */
#include "engine/base/version.h"
#include "engine/compare/acceptances.h"
#include "engine/compare/coverage.h"
#include "engine/compare/judge.h"
#include "engine/ingest/confirm.h"
#include "engine/ingest/derive.h"
#include "engine/ingest/renew.h"

/* A pair that was judged under another key is judged again. */
static Digest judging_key(void) {
    const char version = DERIVATION_VERSION;
    return digest_combine(digest_of(TEXT(IRLENS_VERSION)), digest_of((Text){&version, 1}));
}

static bool judge(Store *store, const StoredCommit *commit, const StoredCommit *base,
                  const WorkOptions *options, Error *error) {
    const CommitPair pair = {.commit = commit->id, .base = base->id};
    if (!commit_renew(store, base->id, options, error))
        return false;
    if (!commit_renew(store, commit->id, options, error))
        return false;
    if (!store_clear_pair(store, pair, error))
        return false;
    progress_update(options->progress, "comparing", 0, 1, commit->name);
    SCOPED(arena_release) Arena arena = {0};
    Evidence evidence;
    if (!evidence_load(&arena, store, commit, base, &evidence, error))
        return false;
    if (!select_evidence(&arena, &evidence, error))
        return false;
    if (!confirm_suspects(&arena, store, pair, &evidence, options, error))
        return false;
    FindingList findings;
    if (!rules_apply(&arena, &evidence, &findings, error))
        return false;
    if (!coverage_store(store, pair, &evidence, error))
        return false;
    if (!store_put_findings(store, pair, judging_key(), &findings, error))
        return false;
    /* The store may have put those in their place that were found against a pruned base. */
    if (!store_load_findings(store, &arena, pair, &findings, error))
        return false;
    const Settings *settings = &evidence.base.comparison.after->settings;
    if (!acceptances_mark(&arena, store, settings, &findings, error))
        return false;
    const GapList gaps = evidence_next_gaps(&arena, &evidence, &findings);
    return gaps_store(store, pair, &gaps, error);
}

/* base is zeroed if the name is empty or not stored. */
static bool find_base(Arena *arena, Store *store, const StoredCommit *commit, Text name,
                      StoredCommit *base, bool *judged, Error *error) {
    *base = (StoredCommit){0};
    if (name.length && !store_find_commit(store, arena, name, base, error))
        return false;
    const CommitPair pair = {.commit = commit->id, .base = base->id};
    return store_pair_is_prepared(store, pair, judging_key(), judged, error);
}

/* Open findings and gaps are handed on from base to base, so each commit on the way must have been
 * judged. One that an older irlens judged will do, but for the base itself. */
static bool judge_bases(Arena *arena, Store *store, const StoredCommit *base,
                        const WorkOptions *options, Error *error) {
    CommitList chain = {0};
    HandleMap seen = {0}; /* bases that are named by hand may form a cycle */
    StoredCommit commit = *base;
    while (commit.id != NO_COMMIT && handle_map_get(&seen, (uint64_t)commit.id) == TABLE_NONE) {
        StoredCommit older;
        bool judged;
        if (!find_base(arena, store, &commit, commit.base, &older, &judged, error))
            return false;
        const CommitPair pair = {.commit = commit.id, .base = older.id};
        if (!judged && chain.count && !store_pair_was_judged(store, pair, &judged, error))
            return false;
        if (judged)
            break;
        handle_map_set(arena, &seen, (uint64_t)commit.id, 0);
        VECTOR_PUSH(arena, &chain, commit);
        commit = older;
    }
    for (uint32_t i = chain.count; i-- > 0; commit = chain.items[i])
        if (!judge(store, &chain.items[i], &commit, options, error))
            return false;
    return true;
}

bool ingest_prepare_pair(Store *store, Text name, Text base_name, const WorkOptions *options,
                         Error *error) {
    const WorkOptions chosen = options ? *options : (WorkOptions){0};
    SCOPED(arena_release) Arena arena = {0};
    StoredCommit commit, base;
    bool judged;
    if (!store_find_commit(store, &arena, name, &commit, error))
        return false;
    if (!commit.id)
        return error_set(error, "the commit '%.*s' is not stored", TEXT_FORMAT(name));
    if (!find_base(&arena, store, &commit, base_name, &base, &judged, error))
        return false;
    if (base_name.length && !base.id)
        return error_set(error, "the commit '%.*s' is not stored", TEXT_FORMAT(base_name));
    if (judged)
        return true;
    SCOPED(transaction_abandon) Transaction transaction = {0};
    if (!transaction_begin(&transaction, store, error))
        return false;
    if (!judge_bases(&arena, store, &base, &chosen, error))
        return false;
    if (!judge(store, &commit, &base, &chosen, error))
        return false;
    return transaction_commit(&transaction, error);
}
