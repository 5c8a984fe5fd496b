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

/* Who ignores a case's steps means its time. */
static bool ignore_covers(const Ignore *ignore, const Finding *finding) {
    const bool of_cycles = rule_named(finding->rule) == RULE_CYCLES_UP;
    const Text like = of_cycles ? text_of(rule_defaults[RULE_STEPS_UP].name) : (Text){0};
    if (!matches_either(ignore->rule, finding->rule, like))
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
    settings = settings_of_module(settings, finding->function.module);
    const RuleId rule = rule_named(finding->rule);
    if (rule != RULE_COUNT && settings->rules[rule].off)
        return true;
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

typedef struct {
    Interner taken;
    HandleMap tries; /* from a hash to how many ids have been made of it */
} Ids;

/* An id holds the figures, so that accepting one regression does not accept the next; and no line
 * or commit, so that it outlasts a comment and a rebase. */
static Text make_id(Arena *arena, const Draft *draft, Ids *ids) {
    const Finding *finding = &draft->finding;
    const Text *figures = draft->id_figures;
    const Text before = figures[SIDE_BEFORE].length ? figures[SIDE_BEFORE] : finding->before;
    const Text after = figures[SIDE_AFTER].length ? figures[SIDE_AFTER] : finding->after;
    const uint64_t hash =
        HASH_TEXTS(finding->function.stage, before, draft->moving ? (Text){0} : after) ^
        matter_of(draft);
    /* Instances of one generic share their key, and often their figures. */
    uint32_t tries = handle_map_get(&ids->tries, hash);
    if (tries == TABLE_NONE)
        tries = 0;
    for (;;) {
        const Text id = arena_format(arena, "%0*x", ID_DIGITS, (uint32_t)hash + tries++);
        const uint32_t known = ids->taken.texts.count;
        if (interner_add(arena, &ids->taken, id) != known)
            continue;
        handle_map_set(arena, &ids->tries, hash, tries);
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

/* The rules whose finding on a case makes that of `rule` on the same case no further news. */
static bool follows_from(RuleId rule, RuleId cause) {
    if (rule == RULE_EXPECTATION_FAILED)
        return cause == RULE_RESULT_CHANGED || cause == RULE_NEW_TRAP;
    if (rule == RULE_CASE_STALE || rule == RULE_CASE_LOST)
        return cause == RULE_NOT_COMPARED;
    return false;
}

/* The rules whose finding on a kernel, at any stage, explains that of `rule` on the same kernel. */
static bool follows_in_kernel(RuleId rule, RuleId cause) {
    switch (rule) {
    case RULE_BARRIER_LOST:
    case RULE_DIVERGENCE_UP: return cause == RULE_BARRIER_DIVERGENT;
    case RULE_UNCOALESCED: return cause == RULE_VECTOR_ACCESS_LOST;
    case RULE_OCCUPANCY_DOWN: return cause == RULE_DOUBLE_PRECISION_NEW;
    case RULE_REGISTERS_UP:
    case RULE_STACK_UP:
    case RULE_SIZE_UP: return cause != rule;
    default: return false;
    }
}

static uint64_t kernel_of(const Finding *finding) {
    return HASH_TEXTS(TEXT("kernel"), finding->function.module, finding->display, finding->since);
}

static uint64_t case_of(const Finding *finding) {
    return HASH_TEXTS(finding->case_module, finding->function.stage, finding->case_name);
}

static bool leads_its_case(RuleId rule) {
    return follows_from(RULE_EXPECTATION_FAILED, rule) || follows_from(RULE_CASE_STALE, rule);
}

typedef struct {
    Judge *judge;
    Ids ids;
    HandleMap open_by_id;
    HandleMap open_by_content; /* those about cases, which may have been renamed since */
    HandleMap case_leaders;    /* from a case to the new entry that others on it may follow from */
    HandleMap warned_kernels;
    EntryList entries;
} Admission;

static OpenFinding *open_with_id(const Admission *admission, Text id) {
    const uint32_t index = handle_map_get(&admission->open_by_id, hash_of(id, 0));
    return index == TABLE_NONE ? NULL : &admission->judge->open.items[index];
}

static uint64_t content_of(const Finding *finding) {
    return HASH_TEXTS(finding->before, finding->after, finding->subject,
                      digest_text(&finding->input)) ^
           finding_topic(finding);
}

/* A finding keeps its id, and so its acceptance, when its case or module is renamed. */
static void inherit_id(const Admission *admission, Finding *finding) {
    if (!finding->case_name.length || open_with_id(admission, finding->id))
        return;
    const uint32_t index = handle_map_get(&admission->open_by_content, content_of(finding));
    if (index != TABLE_NONE)
        finding->id = admission->judge->open.items[index].finding.id;
}

static bool follows_from_new_entry(const Admission *admission, const Draft *draft) {
    const uint32_t index = handle_map_get(&admission->case_leaders, case_of(&draft->finding));
    return index != TABLE_NONE &&
           follows_from(draft->rule, admission->entries.items[index].draft.rule);
}

/* For a draft that the base had too. True if the earlier finding stands for it. */
static bool is_told_by_open_finding(const Admission *admission, Draft *draft) {
    OpenFinding *open = open_with_id(admission, draft->finding.id);
    if (!open || draft->finding.severity == SEVERITY_NOTE ||
        open->finding.severity == SEVERITY_NOTE)
        return false;
    const bool is_confirmed_anew = draft->came_back && !open->finding.accepted.length;
    if (is_confirmed_anew || follows_from_new_entry(admission, draft)) {
        open->stands = false;
        return false;
    }
    const OpenFinding *leader = open_with_id(admission, open->finding.folded_under);
    open->stands |= leader && leader->stands;
    draft->finding.since = open->finding.since;
    return open->stands;
}

/* A further regression takes the place of the open one, and is fixed only when that is too. */
static void supersede(Judge *judge, Draft *draft) {
    Finding *finding = &draft->finding;
    if (finding->severity == SEVERITY_NOTE || !rule_keeps_one_finding(draft->rule))
        return;
    OpenFinding *open = open_finding_like(judge, finding);
    if (!open || !open->stands)
        return;
    const Finding *old = &open->finding;
    /* An accepted ratio is that to the cost before the first rise, so later ones add up. */
    if (old->accepted.length && !finding->has_ratio)
        return;
    if (severity_is_worse(old->severity, finding->severity))
        return;
    open->stands = false;
    if (!text_equal(old->subject, finding->subject) || !digest_equal(old->input, finding->input))
        return;
    finding->baseline = old->baseline;
    finding->baseline_cycles = old->baseline_cycles;
    finding->evidence = old->evidence;
    finding->parts = old->parts;
    draft_explain(judge, draft, "It replaces the finding %.*s, open since %s.",
                  TEXT_FORMAT(old->id), BRIEF(judge, commit_short_name(old->since)));
}

static void admit_draft(Admission *admission, uint32_t arrival) {
    Judge *judge = admission->judge;
    Draft draft = judge->drafts.items[arrival];
    Finding *finding = &draft.finding;
    const bool is_off = draft.rule != RULE_COUNT && judge->settings->rules[draft.rule].off;
    if (!draft.unignorable && (is_off || finding_is_ignored(judge->settings, finding)))
        return;
    if (draft.is_withdrawn || costs_belie(judge, &draft))
        return;
    if (draft.rule == RULE_IMPROVED &&
        handle_map_get(&admission->warned_kernels, kernel_of(finding)) != TABLE_NONE)
        return;
    finding->id = make_id(judge->arena, &draft, &admission->ids);
    inherit_id(admission, finding);
    if (is_told_by_open_finding(admission, &draft))
        return;
    if (!finding->since.length)
        supersede(judge, &draft);
    if (!finding->since.length && finding->severity != SEVERITY_NOTE && leads_its_case(draft.rule))
        handle_map_set(judge->arena, &admission->case_leaders, case_of(finding),
                       admission->entries.count);
    VECTOR_PUSH(judge->arena, &admission->entries, (Entry){.draft = draft, .arrival = arrival});
}

static EntryList admit_drafts(Judge *judge) {
    Admission admission = {.judge = judge};
    for (uint32_t i = 0; i < judge->open.count; i++) {
        const OpenFinding *open = &judge->open.items[i];
        handle_map_set(judge->arena, &admission.open_by_id, hash_of(open->finding.id, 0), i);
        handle_map_set(judge->arena, &admission.open_by_content, content_of(&open->finding), i);
        /* A function's finding with the id of one that stands is about another of the same key. */
        if (open->stands && !open->finding.case_name.length && open->finding.function.symbol.length)
            interner_add(judge->arena, &admission.ids.taken, open->finding.id);
    }
    for (uint32_t i = 0; i < judge->drafts.count; i++) {
        const Draft *draft = &judge->drafts.items[i];
        if (draft->is_of_kernel && draft->rule != RULE_IMPROVED &&
            !finding_is_ignored(judge->settings, &draft->finding))
            handle_map_set(judge->arena, &admission.warned_kernels, kernel_of(&draft->finding), i);
    }
    for (uint32_t i = 0; i < judge->drafts.count; i++)
        admit_draft(&admission, i);
    return admission.entries;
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

/* One slowdown may show in the steps of some cases, and only in the cycles of others. */
static Text family_of(const Draft *draft) {
    return draft->rule == RULE_CYCLES_UP ? text_of(rule_defaults[RULE_STEPS_UP].name)
                                         : draft->finding.rule;
}

/* Of two drafts with one origin. A header's function may be compiled into many modules. */
static bool repeats(const Draft *draft, const Draft *first) {
    if (draft->inherited || draft->one_cause)
        return true;
    return draft->origin.length &&
           !text_equal(draft->finding.function.module, first->finding.function.module);
}

/* The first entry with that key, or NULL if that is this one. */
static Entry *first_with(Arena *arena, HandleMap *firsts, uint64_t key, EntryList *entries,
                         uint32_t index) {
    const uint32_t first = handle_map_get(firsts, key);
    if (first != TABLE_NONE)
        return &entries->items[first];
    handle_map_set(arena, firsts, key, index);
    return NULL;
}

/* The most important finding on its kernel that explains it; or NULL. */
static Entry *find_cause_in_kernel(Arena *arena, HandleMap *firsts, EntryList *entries,
                                   uint32_t index) {
    const Draft *draft = &entries->items[index].draft;
    const uint64_t kernel = kernel_of(&draft->finding);
    if (draft->is_of_kernel && draft->rule != RULE_COUNT)
        first_with(arena, firsts, kernel + draft->rule, entries, index);
    for (RuleId cause = 0; cause < RULE_IMPROVED && draft->finding.display.length; cause++) {
        const uint32_t first = follows_in_kernel(draft->rule, cause)
                                   ? handle_map_get(firsts, kernel + cause)
                                   : TABLE_NONE;
        if (first != TABLE_NONE)
            return &entries->items[first];
    }
    return NULL;
}

static Entry *find_leader(Arena *arena, HandleMap *firsts, EntryList *entries, uint32_t index) {
    const Draft *draft = &entries->items[index].draft;
    const Finding *finding = &draft->finding;
    const uint64_t night = HASH_TEXTS(finding->since);
    Entry *twin = first_with(arena, firsts, matter_of(draft) + night, entries, index);
    Entry *source = first_with(arena, firsts, HASH_TEXTS(family_of(draft), draft->origin) + night,
                               entries, index);
    Entry *of_edit = NULL, *of_case = NULL;
    if (finding->case_name.length && draft->edit.length)
        of_edit = first_with(arena, firsts,
                             HASH_TEXTS(family_of(draft), TEXT("edit"), draft->edit) + night,
                             entries, index);
    if (leads_its_case(draft->rule))
        first_with(arena, firsts, case_of(finding) + night, entries, index);
    else if (handle_map_get(firsts, case_of(finding) + night) != TABLE_NONE)
        of_case = &entries->items[handle_map_get(firsts, case_of(finding) + night)];
    Entry *of_kernel = find_cause_in_kernel(arena, firsts, entries, index);

    if (of_case && follows_from(draft->rule, of_case->draft.rule))
        return of_case;
    if (of_kernel)
        return of_kernel;
    if (twin && !text_equal(twin->draft.finding.function.stage, finding->function.stage))
        return twin;
    if (source && repeats(draft, &source->draft))
        return source;
    return of_edit;
}

/* A native cost varies, and so does which test it slows most. */
static void name_after_function(Arena *arena, Draft *draft) {
    const uint64_t hash = HASH_TEXTS(draft->finding.rule, draft->origin);
    draft->finding.id = arena_format(arena, "%0*x", ID_DIGITS, (uint32_t)hash);
}

/* The entry of the leader that a rule chose, if that is news as much as this one; or NULL. */
static Entry *find_chosen_leader(const HandleMap *by_arrival, EntryList *entries,
                                 const Entry *entry) {
    const uint32_t index =
        entry->draft.leader ? handle_map_get(by_arrival, entry->draft.leader - 1) : TABLE_NONE;
    if (index == TABLE_NONE)
        return NULL;
    const Finding *own = &entry->draft.finding, *chosen = &entries->items[index].draft.finding;
    const bool may_fold = text_equal(own->since, chosen->since) &&
                          !severity_is_worse(own->severity, chosen->severity);
    return may_fold ? &entries->items[index] : NULL;
}

/* Entries are in order of importance, so none is folded under a lighter one. */
static void fold_entries(Arena *arena, EntryList *entries) {
    HandleMap firsts = {0}, by_arrival = {0};
    for (uint32_t i = 0; i < entries->count; i++)
        handle_map_set(arena, &by_arrival, entries->items[i].arrival, i);
    for (uint32_t i = 0; i < entries->count; i++) {
        Entry *leader = find_chosen_leader(&by_arrival, entries, &entries->items[i]);
        if (leader == &entries->items[i])
            continue;
        if (!leader)
            leader = find_leader(arena, &firsts, entries, i);
        if (leader)
            fold_under(&entries->items[i], leader);
        else if (entries->items[i].draft.names_function)
            name_after_function(arena, &entries->items[i].draft);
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
        if (text_equal(family_of(&entry->draft), family_of(&leader->draft)) &&
            entry->draft.is_aside == leader->draft.is_aside)
            interner_add(judge->arena, &labels, folded_label(judge, entry));
    const uint32_t count = labels.texts.count;
    if (count == 0)
        return;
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

FindingList drafts_conclude(Judge *judge) {
    EntryList entries = admit_drafts(judge);
    VECTOR_SORT(&entries, compare_entries);
    fold_entries(judge->arena, &entries);
    FindingList findings = {0};
    list_entries(judge, &entries, false, &findings);
    list_entries(judge, &entries, true, &findings);
    open_findings_list(judge, &findings);
    return findings;
}
