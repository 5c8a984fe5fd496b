/* verdict.c: reads the outcome of judging back from the store. */
#include "engine/compare/verdict.h"

#include "engine/compare/acceptances.h"
#include "engine/compare/evidence.h"
#include "engine/compare/sentence.h"
#include "engine/store/pairs.h"

static void add_finding(Arena *arena, Verdict *verdict, Finding finding) {
    if (finding.accepted.length) {
        VECTOR_PUSH(arena, &verdict->accepted, finding);
        return;
    }
    const bool is_open = finding.since.length > 0;
    uint32_t *counts = is_open ? verdict->open_counts : verdict->counts;
    FindingList *list = is_open ? &verdict->open : &verdict->findings;
    if (!finding.folded_under.length)
        counts[finding.severity]++;
    VECTOR_PUSH(arena, list, finding);
}

/* A finding and those folded under it go to one list, unless one is accepted on its own. */
static void sort_findings(Arena *arena, const FindingList *all, Verdict *verdict) {
    for (Severity severity = SEVERITY_COUNT; severity-- > 0;) {
        const Finding *leader = NULL;
        for (uint32_t i = 0; i < all->count; i++) {
            Finding finding = all->items[i];
            if (!leader || !finding.folded_under.length)
                leader = &all->items[i];
            /* New findings are in order already, and all go in the first round. Open ones were
             * stored night by night. */
            const Severity round = finding.since.length ? leader->severity : SEVERITY_ERROR;
            if (round != severity)
                continue;
            if (finding.accepted.length && !leader->accepted.length)
                finding.folded_under = (Text){0};
            add_finding(arena, verdict, finding);
        }
    }
}

bool verdict_load(Arena *arena, Store *store, Text name, Text base_name, Verdict *verdict,
                  Error *error) {
    *verdict = (Verdict){0};
    if (!comparison_load(arena, store, name, base_name, &verdict->comparison, error))
        return false;
    StoredCommit commit, base = {0};
    if (!store_find_commit(store, arena, name, &commit, error))
        return false;
    if (base_name.length && !store_find_commit(store, arena, base_name, &base, error))
        return false;
    verdict->commit = commit.name;
    verdict->base = base.name;
    verdict->before = verdict->comparison.before;
    verdict->after = verdict->comparison.after;
    verdict->cleanup = verdict->after->settings.cleanup;
    if (text_equal(base_name, commit.base))
        verdict->base_reason = commit.base_reason;

    FindingList all = {0};
    const CommitPair pair = {.commit = commit.id, .base = base.id};
    if (!store_load_findings(store, arena, pair, &all, error))
        return false;
    if (!acceptances_mark(arena, store, &verdict->after->settings, &all, error))
        return false;
    sort_findings(arena, &all, verdict);
    if (!coverage_load(arena, store, pair, &verdict->comparison, &verdict->coverage, error))
        return false;
    SCOPED(buffer_release) Buffer sentence = {0};
    if (!sentence_of_verdict(verdict, &sentence, error))
        return false;
    verdict->sentence = buffer_finish(&sentence, arena);
    return true;
}

bool verdict_fails(const Verdict *verdict, bool fail_open) {
    return verdict->counts[SEVERITY_ERROR] || (fail_open && verdict->open_counts[SEVERITY_ERROR]);
}
