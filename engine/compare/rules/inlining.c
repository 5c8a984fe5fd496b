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

/* A listing's inlined copies of functions, counted under each name that a function may go by. */
typedef struct {
    HandleMap counts; /* by the hash of a name */
    HandleMap seen;   /* a name together with a call */
} Copies;

static uint32_t copies_named(const Copies *copies, uint64_t name) {
    const uint32_t count = handle_map_get(&copies->counts, name);
    return count == TABLE_NONE ? 0 : count;
}

static void count_copy(Arena *arena, Copies *copies, uint64_t name, uint32_t call) {
    const uint64_t key = hash_of((Text){(const char *)&call, sizeof call}, name);
    if (handle_map_get(&copies->seen, key) != TABLE_NONE)
        return;
    handle_map_set(arena, &copies->seen, key, 0);
    handle_map_set(arena, &copies->counts, name, copies_named(copies, name) + 1);
}

static uint64_t name_in_file(Text base_name, Text file) {
    return hash_of(file, hash_of(base_name, 1));
}

/* Debug info names a function without its scope, and a template with its arguments. */
static Copies count_copies(Arena *arena, const Listing *listing) {
    Copies copies = {0};
    for (uint32_t i = 0; i < listing->place_count; i++) {
        const Place *place = &listing->places[i];
        if (place->inlined_at == NO_PLACE)
            continue;
        const Scope *scope = &listing->scopes[place->scope];
        const Text base_name = text_slice(scope->name, 0, text_find(scope->name, "<"));
        count_copy(arena, &copies, hash_of(scope->name, 0), place->inlined_at);
        count_copy(arena, &copies, name_in_file(base_name, scope->file), place->inlined_at);
        count_copy(arena, &copies, name_in_file(base_name, TEXT("")), place->inlined_at);
    }
    return copies;
}

static uint32_t copies_of(Arena *arena, const Copies *copies, const ItemSummary *callee) {
    const uint32_t by_symbol = copies_named(copies, hash_of(callee->symbol, 0));
    const uint32_t by_display = copies_named(copies, hash_of(callee->display, 0));
    const uint32_t by_base_name =
        copies_named(copies, name_in_file(name_base(arena, callee->symbol), callee->source_file));
    const uint32_t by_whole_name = GREATER(by_symbol, by_display);
    return GREATER(by_whole_name, by_base_name);
}

/* What tells why a function makes more calls. It is loaded when there are any. */
typedef struct {
    bool loaded;
    Copies copies[SIDE_COUNT];
    RemarkList remarks;
    HandleMap refusals; /* from the hash of a callee to the first remark on not inlining it */
} Inlining;

static bool load_inlining(Judge *judge, const JudgedFunction *function, Inlining *inlining) {
    if (inlining->loaded)
        return true;
    inlining->copies[SIDE_BEFORE] = count_copies(function->arena, &function->before.listing);
    inlining->copies[SIDE_AFTER] = count_copies(function->arena, &function->after.listing);
    if (!judge_remarks(judge, SIDE_AFTER, function->pair->after, &inlining->remarks))
        return false;
    for (uint32_t i = inlining->remarks.count; i-- > 0;) {
        const Remark *remark = &inlining->remarks.items[i];
        if (remark->kind == REMARK_MISSED && text_is(remark->pass, "inline"))
            handle_map_set(function->arena, &inlining->refusals, hash_of(remark->callee, 0), i);
    }
    inlining->loaded = true;
    return true;
}

/* With no debug info to tell, a caller that shrank as it gained a callee had held its body. */
static bool was_inlined(const JudgedFunction *function, const Inlining *inlining,
                        const ItemSummary *callee, uint32_t calls_before) {
    const Listing *before = &function->before.listing, *after = &function->after.listing;
    if (before->scope_count && after->scope_count)
        return copies_of(function->arena, &inlining->copies[SIDE_BEFORE], callee) >
               copies_of(function->arena, &inlining->copies[SIDE_AFTER], callee);
    return calls_before == 0 && after->statement_count < before->statement_count &&
           function->pair->after.item->callee_count > function->pair->before.item->callee_count;
}

static void explain_loss(Judge *judge, const Inlining *inlining, const ItemPair *callee,
                         Draft *draft) {
    const uint32_t refusal =
        handle_map_get(&inlining->refusals, hash_of(callee->after.item->symbol, 0));
    if (refusal != TABLE_NONE) {
        const Remark *remark = &inlining->remarks.items[refusal];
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
    Inlining inlining = {0};
    for (uint32_t i = 0; i < after.counts.count; i++) {
        const uint32_t old = calls_of(&before, after.keys.texts.items[i]),
                       new = after.counts.items[i];
        const ItemPair *callee = comparison_resolve(judge->comparison, SIDE_AFTER, caller,
                                                    listing_callee(listing, after.firsts.items[i]));
        if (!threshold_passed(judge_threshold(judge, rule, function->pair->after.file->module), old,
                              new))
            continue;
        if (!callee || callee->renamed)
            continue;
        if (!load_inlining(judge, function, &inlining))
            return false;
        if (!was_inlined(function, &inlining, callee->after.item, old))
            continue;
        Draft draft = draft_about_function(judge, rule, caller);
        draft_locate(judge, &draft, listing, after.firsts.items[i]);
        draft_figures(judge, &draft, old, new);
        draft.origin = arena_copy_text(judge->arena, after.keys.texts.items[i]);
        draft.finding.subject = draft.origin;
        draft.inherited = true;
        explain_loss(judge, &inlining, callee, &draft);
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
