/* acceptances.c: looks findings up among the acceptances of the settings and of the store. */
#include "engine/compare/acceptances.h"

#include "engine/base/table.h"
#include "engine/store/acceptances.h"
#include "engine/store/pairs.h"

/* What one acceptance says. */
typedef struct {
    Text reason;
    int64_t ratio; /* 0 if it does not say, as in the settings */
} Consent;

typedef struct {
    const Settings *settings;
    Interner ids;
    VECTOR(Consent) consents; /* by number in ids */
} Reasons;

static void add_reason(Arena *arena, Reasons *reasons, Text id, Consent consent) {
    const uint32_t number = interner_add(arena, &reasons->ids, id);
    if (number == reasons->consents.count)
        VECTOR_PUSH(arena, &reasons->consents, consent);
    else
        reasons->consents.items[number].ratio = consent.ratio;
}

static Reasons reasons_of(Arena *arena, const Settings *settings) {
    Reasons reasons = {.settings = settings};
    for (uint32_t i = 0; i < settings->accepted.count; i++) {
        const AcceptedSetting *accepted = &settings->accepted.items[i];
        add_reason(arena, &reasons, accepted->id,
                   (Consent){.reason = accepted->reason, .ratio = accepted->ratio});
    }
    return reasons;
}

/* An accepted native cost may rise by its threshold again. With no ratio given, only the first rise
 * is accepted: a later one has a baseline that is not its own `before`. */
static bool covers(const Reasons *reasons, const Consent *consent, const Finding *finding) {
    const RuleId rule = rule_named(finding->rule);
    if (!finding->has_ratio || rule == RULE_COUNT)
        return true;
    int64_t before;
    if (consent->ratio == 0)
        return text_to_signed(finding->before, &before) && before == finding->baseline;
    const Threshold threshold = {.percent = reasons->settings->rules[rule].threshold.percent};
    return !threshold_passed(threshold, consent->ratio, finding_ratio(finding));
}

static Text reason_for(const Reasons *reasons, const Finding *finding) {
    const uint32_t found = interner_find(&reasons->ids, finding->id);
    if (found == TABLE_NONE || !covers(reasons, &reasons->consents.items[found], finding))
        return (Text){0};
    return reasons->consents.items[found].reason;
}

/* A folded finding follows the one that it is under. */
static void mark(const Reasons *reasons, FindingList *findings) {
    const Finding *leader = NULL;
    for (uint32_t i = 0; i < findings->count; i++) {
        Finding *finding = &findings->items[i];
        finding->accepted = reason_for(reasons, finding);
        if (!finding->folded_under.length)
            leader = finding;
        else if (leader && !finding->accepted.length)
            finding->accepted = leader->accepted;
    }
}

bool acceptances_mark(Arena *arena, Store *store, const Settings *settings, FindingList *findings,
                      Error *error) {
    if (findings->count == 0)
        return true;
    AcceptanceList stored;
    if (!store_load_acceptances(store, arena, &stored, error))
        return false;
    Reasons reasons = reasons_of(arena, settings);
    for (uint32_t i = 0; i < stored.count; i++)
        add_reason(arena, &reasons, stored.items[i].finding,
                   (Consent){.reason = stored.items[i].reason, .ratio = stored.items[i].ratio});
    mark(&reasons, findings);
    return true;
}

void acceptances_mark_by_settings(Arena *arena, const Settings *settings, FindingList *findings) {
    const Reasons reasons = reasons_of(arena, settings);
    mark(&reasons, findings);
}

bool findings_count(Arena *arena, Store *store, const StoredCommit *commit, FindingCounts *counts,
                    Error *error) {
    *counts = (FindingCounts){0};
    FindingList findings;
    Settings settings;
    if (!store_load_own_findings(store, arena, commit, &findings, error))
        return false;
    if (findings.count == 0)
        return true;
    if (!settings_from_store(arena, store, commit->id, &settings, error) ||
        !acceptances_mark(arena, store, &settings, &findings, error))
        return false;
    for (uint32_t i = 0; i < findings.count; i++) {
        const Finding *finding = &findings.items[i];
        if (finding->since.length || finding->folded_under.length || finding->accepted.length)
            continue;
        counts->counts[finding->severity]++;
        if (!counts->worst && finding->severity != SEVERITY_NOTE)
            counts->worst = finding;
    }
    return true;
}
