/* folding.c: from the rules' drafts to the list that people read, in which one cause is told once.
 */

#include "engine/compare/rules/rules.h"

enum { ID_DIGITS = 8, MOST_NAMED = 3 };

static bool matches_either(Text pattern, Text first, Text second) {
    if (pattern.length == 0)
        return true;
    if (first.length && settings_match(pattern, first))
        return true;
    return second.length && settings_match(pattern, second);
}

static bool ignore_covers(const Ignore *ignore, const Finding *finding) {
    if (!settings_match(ignore->rule, finding->rule))
        return false;
    if (!matches_either(ignore->module, finding->function.module, finding->case_module))
        return false;
    if (!matches_either(ignore->stage, finding->function.stage, (Text){0}))
        return false;
    if (!matches_either(ignore->case_name, finding->case_name, (Text){0}))
        return false;
    if (matches_either(ignore->function, finding->function.symbol, finding->display))
        return true;
    const Text without_parameters =
        text_slice(finding->display, 0, text_find(finding->display, "("));
    return matches_either(ignore->function, without_parameters, (Text){0});
}

bool finding_is_ignored(const Settings *settings, const Finding *finding) {
    for (uint32_t i = 0; i < settings->ignores.count; i++)
        if (ignore_covers(&settings->ignores.items[i], finding))
            return true;
    return false;
}

static uint64_t hash_texts(const Text *texts, size_t count) {
    uint64_t hash = 0;
    for (size_t i = 0; i < count; i++)
        hash = hash_of(texts[i], hash + 1);
    return hash;
}

#define HASH_TEXTS(...) hash_texts((const Text[]){__VA_ARGS__}, COUNT_OF(((Text[]){__VA_ARGS__})))

/* What a finding is about, at whichever stage. */
static uint64_t matter_of(const Draft *draft) {
    const Finding *finding = &draft->finding;
    const bool of_case = finding->case_name.length > 0;
    return HASH_TEXTS(finding->rule, of_case ? finding->case_module : finding->function.module,
                      of_case ? finding->case_name : draft->key, finding->subject);
}

/* An id holds the figures, so that accepting one regression does not accept the next; and no line
 * or commit, so that it outlasts a comment and a rebase. */
static Text make_id(Arena *arena, const Draft *draft, Interner *taken) {
    const Finding *finding = &draft->finding;
    uint64_t hash = HASH_TEXTS(finding->function.stage, finding->before,
                               draft->moving ? (Text){0} : finding->after) ^
                    matter_of(draft);
    for (;; hash++) {
        const Text id = arena_format(arena, "%0*x", ID_DIGITS, (uint32_t)hash);
        const uint32_t known = taken->texts.count;
        if (interner_add(arena, taken, id) == known)
            return id;
    }
}

typedef struct Entry {
    Draft draft;
    uint32_t arrival;
    struct Entry *leader;              /* that it is folded under, or NULL */
    struct Entry *first, *last, *next; /* of those folded under it; the next under its leader */
} Entry;

static int compare_entries(const void *left, const void *right) {
    const Entry *first = left, *second = right;
    const Draft *a = &first->draft, *b = &second->draft;
    const bool a_tells_story = a->rule == RULE_TOOLCHAIN_CHANGED;
    if (a_tells_story != (b->rule == RULE_TOOLCHAIN_CHANGED))
        return a_tells_story ? -1 : 1;
    if (a->finding.severity != b->finding.severity)
        return a->finding.severity > b->finding.severity ? -1 : 1;
    if (a->rule != b->rule)
        return a->rule < b->rule ? -1 : 1;
    if (a->inherited != b->inherited)
        return a->inherited ? 1 : -1;
    if (a->magnitude != b->magnitude)
        return a->magnitude > b->magnitude ? -1 : 1;
    return first->arrival < second->arrival ? -1 : 1;
}

typedef VECTOR(Entry) EntryList;

/* The commit that brought each of the base's findings, by its id. */
typedef struct {
    Interner ids;
    TextVector commits; /* by number in ids */
} EarlierIds;

static EarlierIds index_earlier(Judge *judge) {
    EarlierIds index = {0};
    const FindingList *earlier = &judge->evidence->earlier;
    for (uint32_t i = 0; i < earlier->count; i++)
        if (interner_add(judge->arena, &index.ids, earlier->items[i].id) == index.commits.count)
            VECTOR_PUSH(judge->arena, &index.commits, earlier->items[i].since);
    return index;
}

static EntryList admit_drafts(Judge *judge) {
    const EarlierIds earlier = index_earlier(judge);
    Interner taken = {0};
    for (uint32_t i = 0; i < judge->standing.count; i++)
        interner_add(judge->arena, &taken, judge->standing.items[i].id);
    EntryList entries = {0};
    for (uint32_t i = 0; i < judge->drafts.count; i++) {
        Draft draft = judge->drafts.items[i];
        Finding *finding = &draft.finding;
        const bool is_off = draft.rule != RULE_COUNT && judge->settings->rules[draft.rule].off;
        if (is_off || finding_is_ignored(judge->settings, finding))
            continue;
        finding->id = make_id(judge->arena, &draft, &taken);
        const uint32_t known = interner_find(&earlier.ids, finding->id);
        if (known != TABLE_NONE && finding->severity != SEVERITY_NOTE)
            finding->since = earlier.commits.items[known];
        VECTOR_PUSH(judge->arena, &entries, (Entry){.draft = draft, .arrival = i});
    }
    return entries;
}

static void fold_under(Entry *entry, Entry *leader) {
    if (leader->leader)
        leader = leader->leader;
    entry->leader = leader;
    if (leader->last)
        leader->last->next = entry;
    else
        leader->first = entry;
    leader->last = entry;
    entry->draft.finding.folded_under = leader->draft.finding.id;
}

/* Of two drafts with one origin. A header's function may be compiled into many modules. */
static bool repeats(const Draft *draft, const Draft *first) {
    return draft->inherited ||
           (draft->origin.length &&
            !text_equal(draft->finding.function.module, first->finding.function.module));
}

/* Entries are in order of importance, so none is folded under a lighter one. */
static void fold_entries(Arena *arena, EntryList *entries) {
    HandleMap by_matter = {0}, by_origin = {0};
    for (uint32_t i = 0; i < entries->count; i++) {
        Entry *entry = &entries->items[i];
        const Finding *finding = &entry->draft.finding;
        const uint64_t matter = matter_of(&entry->draft) + HASH_TEXTS(finding->since);
        const uint64_t origin = HASH_TEXTS(finding->rule, entry->draft.origin, finding->since);
        const uint32_t twin = handle_map_get(&by_matter, matter);
        const uint32_t source = handle_map_get(&by_origin, origin);
        if (twin != TABLE_NONE &&
            !text_equal(entries->items[twin].draft.finding.function.stage, finding->function.stage))
            fold_under(entry, &entries->items[twin]);
        else if (source != TABLE_NONE && repeats(&entry->draft, &entries->items[source].draft))
            fold_under(entry, &entries->items[source]);
        if (twin == TABLE_NONE)
            handle_map_set(arena, &by_matter, matter, i);
        if (source == TABLE_NONE)
            handle_map_set(arena, &by_origin, origin, i);
    }
}

/* How a folded finding differs from its leader, in a word or two. */
static Text folded_label(Judge *judge, const Entry *entry) {
    const Finding *finding = &entry->draft.finding;
    const Draft *leader = &entry->leader->draft;
    const bool at_other_stage =
        !text_equal(finding->function.stage, leader->finding.function.stage);
    if (at_other_stage && matter_of(&entry->draft) == matter_of(leader))
        return arena_format(judge->arena, "stage %s", BRIEF(judge, finding->function.stage));
    if (finding->case_name.length)
        return arena_format(judge->arena, "case %s", BRIEF(judge, finding->case_name));
    const bool in_other_module =
        !text_equal(finding->function.module, leader->finding.function.module);
    if (in_other_module && text_equal(entry->draft.key, leader->key))
        return arena_format(judge->arena, "module %s", BRIEF(judge, finding->function.module));
    if (finding->source_line && text_equal(finding->display, leader->finding.display))
        return arena_format(judge->arena, "line %u", finding->source_line);
    return text_brief(judge->arena,
                      finding->display.length ? finding->display : finding->function.module);
}

static void name_folded(Judge *judge, Entry *leader) {
    Interner labels = {0};
    for (const Entry *entry = leader->first; entry; entry = entry->next)
        interner_add(judge->arena, &labels, folded_label(judge, entry));
    const uint32_t count = labels.texts.count;
    const uint32_t named = count > MOST_NAMED + 1 ? MOST_NAMED : count;
    SCOPED(buffer_release) Buffer list = {0};
    for (uint32_t i = 0; i < named; i++)
        buffer_format(&list, "%s%.*s", list_separator(i, named + (named < count)),
                      TEXT_FORMAT(labels.texts.items[i]));
    if (named < count)
        buffer_format(&list, " and %s more", phrase_count(count - named).text);
    draft_explain(judge, &leader->draft, "Likewise %s.", buffer_string(&list));
}

static void list_entries(Judge *judge, EntryList *entries, bool open, FindingList *findings) {
    for (uint32_t i = 0; i < entries->count; i++) {
        Entry *leader = &entries->items[i];
        if (leader->leader || (leader->draft.finding.since.length > 0) != open)
            continue;
        if (leader->first)
            name_folded(judge, leader);
        VECTOR_PUSH(judge->arena, findings, leader->draft.finding);
        for (const Entry *entry = leader->first; entry; entry = entry->next)
            VECTOR_PUSH(judge->arena, findings, entry->draft.finding);
    }
}

/* Where a leader has been fixed, the first that stood under it takes its place. */
static void list_standing(Judge *judge, FindingList *findings) {
    Text group = {0}, leader = {0};
    for (uint32_t i = 0; i < judge->standing.count; i++) {
        Finding finding = judge->standing.items[i];
        if (finding.folded_under.length && text_equal(finding.folded_under, group)) {
            finding.folded_under = leader;
        } else {
            group = finding.folded_under.length ? finding.folded_under : finding.id;
            leader = finding.id;
            finding.folded_under = (Text){0};
        }
        finding.accepted = (Text){0};
        VECTOR_PUSH(judge->arena, findings, finding);
    }
}

FindingList drafts_conclude(Judge *judge) {
    EntryList entries = admit_drafts(judge);
    VECTOR_SORT(&entries, compare_entries);
    fold_entries(judge->arena, &entries);
    FindingList findings = {0};
    list_entries(judge, &entries, false, &findings);
    list_entries(judge, &entries, true, &findings);
    list_standing(judge, &findings);
    return findings;
}
