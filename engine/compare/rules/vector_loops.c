/* vector_loops.c: the rule vectorization-lost, and the note that a loop is now vectorized. It pairs
 * the loops of each source function across the commits, and compares their grades. */
#include "engine/base/files.h"
#include "engine/compare/rules/source_loops.h"

enum { MOST_REASONS = 3 };

typedef struct {
    Judge *judge;
    JudgedFunction *function;
    bool other_toolchain;               /* then loops come and go though the source is the same */
    HandleMap vector_lines[SIDE_COUNT]; /* counts of vector loads and stores, by line_in_scope */
    /* The vectorizer's reasons, chained by source line. They are loaded for the first loss. */
    bool has_reasons;
    RemarkList remarks;
    HandleMap first_reason;
    uint32_t *next_reason;
} LoopCheck;

static uint32_t copies_between(const SourceLoop *loop, Grade lowest, Grade highest) {
    uint32_t count = 0;
    for (Grade grade = lowest; grade <= highest; grade++)
        count += loop->copies[grade];
    return count;
}

static uint32_t count_copies(SourceLoops loops, Grade lowest, Grade highest) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < loops.count; i++)
        count += copies_between(&loops.items[i], lowest, highest);
    return count;
}

static uint32_t count_vector_copies(SourceLoops loops) {
    return count_copies(loops, GRADE_MANY_VECTORS, GRADE_VECTORIZED);
}

/* Whether a copy fell by two grades or more. A copy that is merely gone or new is no fall. */
static bool grade_fell(const SourceLoop *from, const SourceLoop *to) {
    for (Grade high = GRADE_MANY_VECTORS; high < GRADE_COUNT; high++) {
        const Grade low = high - 2;
        if (copies_between(to, high, GRADE_VECTORIZED) >=
            copies_between(from, high, GRADE_VECTORIZED))
            continue;
        if (to->best->grade <= low && from->worst->grade >= high)
            return true;
        if (copies_between(to, GRADE_SCALAR, low) > copies_between(from, GRADE_SCALAR, low))
            return true;
    }
    return false;
}

/* The ways to know a loop again, from the surest. */
typedef enum { BY_POSITION, BY_LINE, BY_LINES_FROM_LAST, MATCH_COUNT } Match;

static uint64_t match_key(SourceLoops loops, uint32_t index, Match match) {
    const SourceLoop *loop = &loops.items[index];
    if (match == BY_LINE)
        return loop->offset;
    if (match == BY_POSITION)
        return (uint64_t)loop->offset << 32 | loop->column;
    return (uint64_t)(loops.items[loops.count - 1].line - loop->line) << 32 | loop->column;
}

/* Whether the same loops are on both sides, though lines may have come between them. */
static bool loops_correspond(const LoopCheck *check, SourceLoops old, SourceLoops new) {
    if (old.count != new.count)
        return false;
    for (uint32_t i = 0; check->other_toolchain && i < new.count; i++)
        if (old.items[i].column != new.items[i].column)
            return false;
    return true;
}

/* For each loop of `new`, the index of the one in `old` that it was, or TABLE_NONE. */
static const uint32_t *pair_loops(const LoopCheck *check, SourceLoops old, SourceLoops new) {
    Arena *arena = check->function->arena;
    uint32_t *earlier = arena_handle_array(arena, new.count);
    if (loops_correspond(check, old, new)) {
        for (uint32_t i = 0; i < new.count; i++)
            earlier[i] = i;
        return earlier;
    }
    bool *taken = ARENA_ARRAY(arena, bool, old.count);
    for (Match match = 0; match < MATCH_COUNT; match++) {
        if (match == BY_LINES_FROM_LAST && (check->other_toolchain || new.count < old.count))
            break;
        HandleMap unpaired = {0};
        for (uint32_t i = old.count; i-- > 0;)
            if (!taken[i])
                handle_map_set(arena, &unpaired, match_key(old, i, match), i);
        for (uint32_t i = 0; i < new.count; i++) {
            const uint32_t found = handle_map_get(&unpaired, match_key(new, i, match));
            if (earlier[i] != TABLE_NONE || found == TABLE_NONE || taken[found])
                continue;
            earlier[i] = found;
            taken[found] = true;
        }
    }
    return earlier;
}

static uint64_t line_in_scope(const Listing *listing, const Place *place) {
    const Scope *scope = &listing->scopes[place->scope];
    return hash_of(loop_scope_name(scope->name), place->line - scope->line);
}

static uint32_t vectors_on(const HandleMap *lines, uint64_t line) {
    const uint32_t count = handle_map_get(lines, line);
    return count == TABLE_NONE ? 0 : count;
}

static HandleMap find_vector_lines(Arena *arena, const Listing *listing) {
    HandleMap lines = {0};
    for (StatementId i = 0; i < listing->statement_count; i++) {
        const uint32_t traits = listing->statements[i].traits;
        const Place *place = statement_place(listing, i);
        if (!place || !(traits & TRAIT_VECTOR) || !(traits & (TRAIT_LOAD | TRAIT_STORE)))
            continue;
        const uint64_t line = line_in_scope(listing, place);
        handle_map_set(arena, &lines, line, vectors_on(&lines, line) + 1);
    }
    return lines;
}

/* A short vector loop is unrolled whole, and leaves no cycle to pair a scalar one with. Returns the
 * most vector loads and stores that a line of the scalar loop had, or 0 if they are still there. */
static uint32_t unrolled_vectors_lost(const LoopCheck *check, const SourceLoop *loop) {
    const Listing *listing = &check->function->after.listing;
    const HandleMap *before = &check->vector_lines[SIDE_BEFORE];
    const HandleMap *after = &check->vector_lines[SIDE_AFTER];
    if (loop->best->grade != GRADE_SCALAR || after->count >= before->count)
        return 0;
    uint32_t most = 0;
    for (uint32_t i = 0; i < loop->best->statements.count; i++) {
        const Place *place = statement_place(listing, loop->best->statements.items[i]);
        if (!place)
            continue;
        const uint64_t line = line_in_scope(listing, place);
        if (vectors_on(after, line))
            return 0;
        most = GREATER(most, vectors_on(before, line));
    }
    return most;
}

/* Why the vectorizer left a loop alone; empty for any other remark. */
static Text vectorizer_reason(const Remark *remark) {
    if (remark->kind == REMARK_PASSED || !text_is(remark->pass, "loop-vectorize"))
        return (Text){0};
    Text reason = remark->message;
    text_skip(&reason, "loop not vectorized: ");
    if (text_is(reason, "loop not vectorized") || text_starts_with(remark->name, "Interleaving"))
        return (Text){0};
    return reason;
}

static uint64_t line_in_file(Text file, uint32_t line) {
    return hash_of(path_base_name(file), line);
}

static bool load_reasons(LoopCheck *check) {
    if (check->has_reasons)
        return true;
    Arena *arena = check->function->arena;
    if (!judge_remarks(check->judge, SIDE_AFTER, check->function->pair->after, &check->remarks))
        return false;
    check->next_reason = arena_handle_array(arena, check->remarks.count);
    for (uint32_t i = check->remarks.count; i-- > 0;) {
        const Remark *remark = &check->remarks.items[i];
        if (!vectorizer_reason(remark).length)
            continue;
        const uint64_t line = line_in_file(remark->file, remark->line);
        check->next_reason[i] = handle_map_get(&check->first_reason, line);
        handle_map_set(arena, &check->first_reason, line, i);
    }
    check->has_reasons = true;
    return true;
}

static void add_reasons_at(const LoopCheck *check, const Place *place, HandleMap *seen,
                           HandleVector *reasons) {
    Arena *arena = check->function->arena;
    const Text file = check->function->after.listing.scopes[place->scope].file;
    const uint64_t line = line_in_file(file, place->line);
    if (handle_map_get(seen, line) != TABLE_NONE)
        return;
    handle_map_set(arena, seen, line, 0);
    uint32_t reason = handle_map_get(&check->first_reason, line);
    for (; reason != TABLE_NONE; reason = check->next_reason[reason])
        VECTOR_PUSH(arena, reasons, reason);
}

/* The indices of the remarks on the loop's lines; of all remarks if the loop has no position. */
static HandleVector find_reasons(const LoopCheck *check, const LoopCopy *copy) {
    const Listing *listing = &check->function->after.listing;
    HandleVector reasons = {0};
    if (copy->place == NO_PLACE) {
        for (uint32_t i = 0; i < check->remarks.count; i++)
            VECTOR_PUSH(check->function->arena, &reasons, i);
        return reasons;
    }
    HandleMap seen = {0};
    add_reasons_at(check, &listing->places[copy->place], &seen, &reasons);
    for (uint32_t i = 0; i < copy->statements.count; i++) {
        const Place *place = statement_place(listing, copy->statements.items[i]);
        if (place)
            add_reasons_at(check, place, &seen, &reasons);
    }
    return reasons;
}

/* Reasons that point into the loop's body tell more than those at its first line, and go first. */
static void quote_reasons(const LoopCheck *check, const SourceLoop *loop, Draft *draft) {
    const HandleVector found = find_reasons(check, loop->worst);
    Interner reasons = {0};
    SCOPED(buffer_release) Buffer quotes = {0};
    for (int on_loop_line = 0; on_loop_line <= 1; on_loop_line++) {
        for (uint32_t i = 0; i < found.count && reasons.texts.count < MOST_REASONS; i++) {
            const Remark *remark = &check->remarks.items[found.items[i]];
            const Text reason = vectorizer_reason(remark);
            if (!reason.length || (remark->line == loop->line) != on_loop_line)
                continue;
            const uint32_t known = reasons.texts.count;
            if (interner_add(check->function->arena, &reasons, reason) != known)
                continue;
            buffer_format(&quotes, "%s\"%.*s\"", known ? "; " : "", TEXT_FORMAT(reason));
            if (!on_loop_line)
                buffer_format(&quotes, " (line %u)", remark->line);
        }
    }
    if (quotes.length)
        draft_explain(check->judge, draft, "The compiler says: %s.", buffer_string(&quotes));
}

static Draft draft_about_loop(const LoopCheck *check, RuleId rule, const LoopCopy *copy) {
    Judge *judge = check->judge;
    const Listing *listing = &check->function->after.listing;
    Draft draft = draft_about_function(judge, rule, check->function->pair->after);
    draft_locate(judge, &draft, listing, listing->blocks[copy->header].first_statement);
    if (copy->place == NO_PLACE)
        return draft;
    const uint32_t scope = listing->places[copy->place].scope;
    const Text name = listing->scopes[scope].name;
    draft_place(judge, &draft, listing, copy->place);
    draft_originate(judge, &draft, listing, scope);
    draft.finding.subject = arena_copy_text(judge->arena, loop_scope_name(name));
    if (draft.inherited)
        draft_explain(judge, &draft, "The loop is inlined from %s.", BRIEF(judge, name));
    return draft;
}

/* vector_copies is how many its source function had. */
static bool report_loss(LoopCheck *check, const LoopCopy *old, const SourceLoop *loop,
                        uint32_t vector_copies) {
    Judge *judge = check->judge;
    const LoopCopy *copy = loop->worst;
    if (!load_reasons(check))
        return false;
    Draft draft = draft_about_loop(check, RULE_VECTORIZATION_LOST, copy);
    draft_figures(judge, &draft, old->vectors, copy->vectors);
    draft.finding.baseline = vector_copies;
    if (copy->place != NO_PLACE && loop->best->grade >= GRADE_MANY_VECTORS)
        draft_explain(judge, &draft, "Another copy of it is still vectorized.");
    quote_reasons(check, loop, &draft);
    if (copy->has_call && !old->has_call)
        draft_explain(judge, &draft, "The loop now holds a call.");
    if (judge->remarks[SIDE_AFTER].list.count == 0 &&
        check->function->pair->after.file->stage.format->marks_vectorized_loops)
        draft_explain(judge, &draft,
                      "Compile with -fsave-optimization-record to see the compiler's reason.");
    draft_submit(
        judge, &draft,
        "A loop in %s is no longer vectorized: it has %s vector instruction%s, and had %s.",
        BRIEF(judge, draft.finding.display),
        copy->vectors ? phrase_count(copy->vectors).text : "no", copy->vectors > 1 ? "s" : "",
        phrase_count(old->vectors).text);
    return true;
}

static void report_gain(const LoopCheck *check, const SourceLoop *old, const SourceLoop *loop) {
    Draft draft = draft_about_loop(check, RULE_IMPROVED, loop->best);
    draft_figures(check->judge, &draft, old->worst->vectors, loop->best->vectors);
    draft_submit(check->judge, &draft, "A loop in %s is now vectorized.",
                 BRIEF(check->judge, draft.finding.display));
}

/* Loops without a position are counted by their cycles, and how many cycles a loop becomes depends
 * on the compiler. Across compilers, only the loss of the last vector loop is certain. */
static bool was_lost(const LoopCheck *check, const SourceLoop *from, const SourceLoop *to) {
    if (!from->best->vectors)
        return false;
    if (to->best->place == NO_PLACE && check->other_toolchain &&
        to->best->grade >= GRADE_MANY_VECTORS)
        return false;
    return grade_fell(from, to);
}

static bool report_unrolled_losses(LoopCheck *check, SourceLoops new, const uint32_t *earlier) {
    for (uint32_t i = 0; i < new.count; i++) {
        if (earlier[i] != TABLE_NONE)
            continue;
        const LoopCopy unrolled = {.vectors = unrolled_vectors_lost(check, &new.items[i])};
        if (!unrolled.vectors)
            continue;
        if (!report_loss(check, &unrolled, &new.items[i], count_vector_copies(new) + 1))
            return false;
    }
    return true;
}

/* The loops of one source function. Its count of vector loops must change too, or two loops that
 * changed places would be a loss. */
static bool compare_loops(LoopCheck *check, SourceLoops old, SourceLoops new) {
    const uint32_t *earlier = pair_loops(check, old, new);
    const uint32_t before = count_vector_copies(old), after = count_vector_copies(new);
    for (uint32_t i = 0; i < new.count; i++) {
        if (earlier[i] == TABLE_NONE)
            continue;
        const SourceLoop *was = &old.items[earlier[i]], *loop = &new.items[i];
        if (after > before && was_lost(check, loop, was))
            report_gain(check, was, loop);
        if (after >= before || !was_lost(check, was, loop))
            continue;
        if (!report_loss(check, was->best, loop, before))
            return false;
    }
    if (after < before)
        return true;
    return report_unrolled_losses(check, new, earlier);
}

bool check_vector_loops(Judge *judge, RuleId rule, JudgedFunction *function) {
    (void)rule;
    Arena *arena = function->arena;
    LoopCheck check = {
        .judge = judge,
        .function = function,
        .other_toolchain =
            judge->comparison->modules.items[function->pair->module].toolchain_changed,
        .vector_lines = {[SIDE_BEFORE] = find_vector_lines(arena, &function->before.listing),
                         [SIDE_AFTER] = find_vector_lines(arena, &function->after.listing)}};
    const SourceLoops before = source_loops_find(arena, &function->before);
    const SourceLoops after = source_loops_find(arena, &function->after);
    for (uint32_t first = 0; first < after.count;) {
        const Text scope = after.items[first].scope;
        const SourceLoops new = source_loops_in(after, scope);
        if (!compare_loops(&check, source_loops_in(before, scope), new))
            return false;
        first += new.count;
    }
    return true;
}

bool vector_loss_stands(Judge *judge, RuleId rule, OpenFinding *open) {
    const Finding *finding = &open->finding;
    (void)rule;
    const ItemPair *pair = finding_function(judge, finding);
    SCOPED(arena_release) Arena arena = {0};
    LoadedCode code;
    if (!code_load(judge, &arena, SIDE_AFTER, pair ? pair->after : (ItemRef){0}, &code))
        return false;
    const SourceLoops loops =
        source_loops_in(source_loops_find(&arena, &code), loop_scope_name(finding->subject));
    open->stands = count_vector_copies(loops) < finding->baseline &&
                   count_copies(loops, GRADE_SCALAR, GRADE_FEW_VECTORS) > 0;
    return true;
}
