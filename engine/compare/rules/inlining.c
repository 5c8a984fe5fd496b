/* inlining.c: the rule inlining-lost: a function makes more calls of a callee, and holds fewer
 * inlined copies of it. */
#include "engine/compare/rules/rules.h"
#include "engine/listing/names.h"

/* A listing's calls, counted by the key of their callee. */
typedef struct {
    Interner keys;
    HandleVector counts, firsts; /* by number in keys; the first is a statement */
} Calls;

static Calls count_calls(Arena *arena, const Listing *listing) {
    Calls calls = {0};
    for (StatementId i = 0; i < listing->statement_count; i++) {
        const Text callee = listing_callee(listing, i);
        if (callee.length == 0)
            continue;
        const uint32_t number = interner_add(arena, &calls.keys, name_key(arena, callee));
        if (number == calls.counts.count) {
            VECTOR_PUSH(arena, &calls.firsts, i);
            VECTOR_PUSH(arena, &calls.counts, 0);
        }
        calls.counts.items[number]++;
    }
    return calls;
}

static uint32_t calls_of(const Calls *calls, Text key) {
    const uint32_t number = interner_find(&calls->keys, key);
    return number == TABLE_NONE ? 0 : calls->counts.items[number];
}

/* Debug info names a function without its scope, and a template with its arguments. */
static bool scope_is(const Scope *scope, const ItemSummary *callee, Text base_name) {
    if (text_equal(scope->name, callee->symbol) || text_equal(scope->name, callee->display))
        return true;
    if (!text_equal(text_slice(scope->name, 0, text_find(scope->name, "<")), base_name))
        return false;
    return !callee->source_file.length || text_equal(scope->file, callee->source_file);
}

static uint32_t inlined_copies(Arena *arena, const Listing *listing, const ItemSummary *callee) {
    const Text base_name = name_base(arena, callee->symbol);
    HandleMap sites = {0};
    for (uint32_t i = 0; i < listing->place_count; i++) {
        const Place *place = &listing->places[i];
        if (place->inlined_at != NO_PLACE &&
            scope_is(&listing->scopes[place->scope], callee, base_name))
            handle_map_set(arena, &sites, place->inlined_at, i);
    }
    return sites.count;
}

static const Remark *find_remark(RemarkList remarks, RemarkKind kind, Text callee) {
    for (uint32_t i = 0; i < remarks.count; i++)
        if (remarks.items[i].kind == kind && text_is(remarks.items[i].pass, "inline") &&
            text_equal(remarks.items[i].callee, callee))
            return &remarks.items[i];
    return NULL;
}

/* With no debug info to tell, a caller that shrank as it gained a callee had held its body. */
static bool was_inlined(const JudgedFunction *function, const ItemSummary *callee,
                        uint32_t calls_before) {
    const Listing *before = &function->before.listing, *after = &function->after.listing;
    if (before->scope_count && after->scope_count)
        return inlined_copies(function->arena, before, callee) >
               inlined_copies(function->arena, after, callee);
    return calls_before == 0 && after->statement_count < before->statement_count &&
           function->pair->after.item->callee_count > function->pair->before.item->callee_count;
}

static void explain_loss(Judge *judge, RemarkList remarks, const ItemPair *callee, Draft *draft) {
    const Remark *remark = find_remark(remarks, REMARK_MISSED, callee->after.item->symbol);
    if (remark) {
        const size_t because = text_find(remark->message, "because ");
        draft_explain(
            judge, draft, "The compiler says: \"%.*s\".",
            TEXT_FORMAT(text_from(remark->message,
                                  because == TEXT_NOT_FOUND ? 0 : because + strlen("because "))));
    }
    const int64_t size = callee->after.item->metrics.values[METRIC_INSTRUCTIONS];
    const int64_t old_size =
        callee->before.item ? callee->before.item->metrics.values[METRIC_INSTRUCTIONS] : size;
    if (size > old_size)
        draft_explain(judge, draft, "The callee has %s instructions, was %s.",
                      phrase_count(size).text, phrase_count(old_size).text);
}

bool check_inlining(Judge *judge, RuleId rule, JudgedFunction *function) {
    const ItemRef caller = function->pair->after;
    const Listing *listing = &function->after.listing;
    if (!function->pair->before.item)
        return true;
    const Calls before = count_calls(function->arena, &function->before.listing);
    const Calls after = count_calls(function->arena, listing);
    for (uint32_t i = 0; i < after.counts.count; i++) {
        const uint32_t old = calls_of(&before, after.keys.texts.items[i]),
                       new = after.counts.items[i];
        const ItemPair *callee = comparison_resolve(judge->comparison, SIDE_AFTER, caller,
                                                    listing_callee(listing, after.firsts.items[i]));
        if (!threshold_passed(judge_threshold(judge, rule, function->pair->after.file->module), old,
                              new))
            continue;
        if (!callee || callee->renamed || !was_inlined(function, callee->after.item, old))
            continue;
        RemarkList remarks;
        if (!judge_remarks(judge, SIDE_AFTER, caller, &remarks))
            return false;
        Draft draft = draft_about_function(judge, rule, caller);
        draft_locate(judge, &draft, listing, after.firsts.items[i]);
        draft_figures(judge, &draft, old, new);
        draft.origin = arena_copy_text(judge->arena, after.keys.texts.items[i]);
        draft.finding.subject = draft.origin;
        draft.inherited = true;
        explain_loss(judge, remarks, callee, &draft);
        draft_submit(judge, &draft,
                     "%s is no longer inlined into %s, which calls it in %u place%s, was %u.",
                     BRIEF(judge, callee->after.item->display), BRIEF(judge, draft.finding.display),
                     new, plural_ending(new), old);
    }
    return true;
}

bool inlining_loss_stands(Judge *judge, RuleId rule, OpenFinding *open) {
    const Finding *finding = &open->finding;
    const ItemPair *pair = finding_function(judge, finding);
    SCOPED(arena_release) Arena arena = {0};
    LoadedCode code;
    if (!code_load(judge, &arena, SIDE_AFTER, pair ? pair->after : (ItemRef){0}, &code))
        return false;
    const Calls calls = count_calls(&arena, &code.listing);
    open->stands = threshold_passed(judge_threshold(judge, rule, finding->function.module),
                                    finding->baseline, calls_of(&calls, finding->subject));
    return true;
}
