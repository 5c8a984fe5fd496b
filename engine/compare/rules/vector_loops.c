/* vector_loops.c: the rule vectorization-lost. One loop of the source becomes several in the code
 * (a vector body, an epilogue, a scalar remainder), so cycles are gathered by where their source
 * loop starts, and a source loop has vector code if any part of it has. */
#include "engine/base/files.h"
#include "engine/compare/rules/rules.h"

enum { MOST_REASONS = 3 };

typedef struct {
    Text scope; /* the name of the source function; empty without debug info */
    uint32_t line, column;
    uint32_t place;   /* or NO_PLACE */
    uint32_t number;  /* in order of discovery, which `of_cycle` goes by */
    BlockId header;   /* of its first cycle */
    uint32_t vectors; /* statements */
    StatementId call; /* its first call of a function, or NO_STATEMENT */
} SourceLoop;

typedef struct {
    const LoadedCode *code;
    VECTOR(SourceLoop) list; /* by scope, line and column */
    uint32_t *of_cycle;      /* the number of each cycle's loop */
} SourceLoops;

/* Without a place of its own, a loop goes by the line of the function that its latch stems from. */
static uint32_t latch_place(const Listing *listing, BlockId latch) {
    const ListingBlock *block = &listing->blocks[latch];
    if (block->loop_place != NO_PLACE || block->statement_count == 0)
        return block->loop_place;
    uint32_t place = listing->statements[block->first_statement + block->statement_count - 1].place;
    while (place != NO_PLACE && listing->places[place].inlined_at != NO_PLACE)
        place = listing->places[place].inlined_at;
    return place;
}

static uint32_t *place_cycles(Arena *arena, const LoadedCode *code) {
    const Annotations *annotations = &code->annotations;
    uint32_t *places = arena_handle_array(arena, annotations->cycle_count);
    for (BlockId block = 0; block < annotations->block_count; block++) {
        const CycleId cycle = annotations->blocks[block].cycle;
        if (cycle == NO_CYCLE)
            continue;
        /* Of several latches, one that names the loop's place outranks the others. */
        if (places[cycle] != NO_PLACE && code->listing.blocks[block].loop_place == NO_PLACE)
            continue;
        const BlockSpan successors = listing_successors(&code->listing, block);
        for (uint32_t i = 0; i < successors.count; i++)
            if (successors.ids[i] == annotations->cycles[cycle].header)
                places[cycle] = latch_place(&code->listing, block);
    }
    return places;
}

/* TABLE_NONE if it is in no loop. */
static uint32_t loop_of_statement(const SourceLoops *loops, StatementId statement) {
    const Annotations *annotations = &loops->code->annotations;
    const BlockId block = loops->code->listing.statements[statement].block;
    if (block >= annotations->block_count || annotations->blocks[block].cycle == NO_CYCLE)
        return TABLE_NONE;
    return loops->of_cycle[annotations->blocks[block].cycle];
}

static uint64_t position_key(const Listing *listing, const Place *place) {
    return hash_of(listing->scopes[place->scope].name, (uint64_t)place->line << 32 | place->column);
}

/* A vector body that was unrolled away is in no cycle, and is known by its source positions. */
static void weigh_loops(Arena *arena, SourceLoops *loops) {
    const Listing *listing = &loops->code->listing;
    HandleMap unrolled = {0};
    for (StatementId i = 0; i < listing->statement_count; i++) {
        const Place *place = statement_place(listing, i);
        if (place && listing->statements[i].traits & TRAIT_VECTOR &&
            loop_of_statement(loops, i) == TABLE_NONE)
            handle_map_set(arena, &unrolled, position_key(listing, place), i);
    }
    for (StatementId i = 0; i < listing->statement_count; i++) {
        if (loop_of_statement(loops, i) == TABLE_NONE)
            continue;
        SourceLoop *loop = &loops->list.items[loop_of_statement(loops, i)];
        const uint32_t traits = listing->statements[i].traits;
        const Place *place = statement_place(listing, i);
        const bool is_access = place && traits & (TRAIT_LOAD | TRAIT_STORE);
        const bool has_unrolled_twin =
            is_access && handle_map_get(&unrolled, position_key(listing, place)) != TABLE_NONE;
        if (traits & TRAIT_VECTOR || has_unrolled_twin)
            loop->vectors++;
        if (traits & TRAIT_CALL && loop->call == NO_STATEMENT)
            loop->call = i;
    }
}

static int compare_loops(const void *left, const void *right) {
    const SourceLoop *a = left, *b = right;
    const int order = text_compare(a->scope, b->scope);
    if (order)
        return order;
    if (a->line != b->line)
        return a->line < b->line ? -1 : 1;
    return (a->column > b->column) - (a->column < b->column);
}

/* Loops without a position cannot be told apart, and count as one. */
static SourceLoops find_loops(Arena *arena, const LoadedCode *code) {
    const Listing *listing = &code->listing;
    const uint32_t cycle_count = code->annotations.cycle_count;
    const uint32_t *places = place_cycles(arena, code);
    SourceLoops loops = {.code = code, .of_cycle = arena_handle_array(arena, cycle_count)};
    HandleMap by_position = {0};
    for (CycleId cycle = 0; cycle < cycle_count; cycle++) {
        SourceLoop loop = {.place = places[cycle],
                           .number = loops.list.count,
                           .header = code->annotations.cycles[cycle].header,
                           .call = NO_STATEMENT};
        uint64_t key = 0;
        if (loop.place != NO_PLACE) {
            const Place *place = &listing->places[loop.place];
            loop.scope = listing->scopes[place->scope].name;
            loop.line = place->line;
            loop.column = place->column;
            key = position_key(listing, place);
        }
        if (handle_map_get(&by_position, key) == TABLE_NONE) {
            VECTOR_PUSH(arena, &loops.list, loop);
            handle_map_set(arena, &by_position, key, loop.number);
        }
        loops.of_cycle[cycle] = handle_map_get(&by_position, key);
    }
    weigh_loops(arena, &loops);
    VECTOR_SORT(&loops.list, compare_loops);
    return loops;
}

/* The loops of one source function. */
typedef struct {
    const SourceLoop *items;
    uint32_t count, vector_count;
} LoopSpan;

static LoopSpan loops_in(const SourceLoops *loops, Text scope) {
    LoopSpan span = {0};
    for (uint32_t i = 0; i < loops->list.count; i++) {
        const SourceLoop *loop = &loops->list.items[i];
        if (!text_equal(loop->scope, scope))
            continue;
        if (!span.items)
            span.items = loop;
        span.count++;
        span.vector_count += loop->vectors > 0;
    }
    return span;
}

/* A loop's line within its function. */
static uint64_t loop_offset(const Listing *listing, const SourceLoop *loop) {
    if (loop->place == NO_PLACE)
        return 0;
    return loop->line - listing->scopes[listing->places[loop->place].scope].line;
}

/* The loop that `after[index]` was, or NULL. Where loops came or went, it is the one at the same
 * line of its function, else the one at the same distance from the last loop. */
static const SourceLoop *earlier_loop(const JudgedFunction *function, LoopSpan before,
                                      LoopSpan after, uint32_t index) {
    if (before.count == after.count)
        return &before.items[index];
    const SourceLoop *loop = &after.items[index], *from_end = NULL;
    for (const SourceLoop *old = before.items; old < before.items + before.count; old++) {
        if (old->column != loop->column)
            continue;
        if (loop_offset(&function->before.listing, old) ==
            loop_offset(&function->after.listing, loop))
            return old;
        if (before.count < after.count && before.items[before.count - 1].line - old->line ==
                                              after.items[after.count - 1].line - loop->line)
            from_end = old;
    }
    return from_end;
}

static uint64_t line_key(Text file, uint32_t line) { return hash_of(path_base_name(file), line); }

static HandleMap lines_of_loop(Arena *arena, const SourceLoops *loops, const SourceLoop *loop) {
    const Listing *listing = &loops->code->listing;
    HandleMap lines = {0};
    if (loop->place != NO_PLACE)
        handle_map_set(
            arena, &lines,
            line_key(listing->scopes[listing->places[loop->place].scope].file, loop->line), 0);
    for (StatementId i = 0; i < listing->statement_count; i++) {
        const Place *place = statement_place(listing, i);
        if (place && loop_of_statement(loops, i) == loop->number)
            handle_map_set(arena, &lines, line_key(listing->scopes[place->scope].file, place->line),
                           0);
    }
    return lines;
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

/* Reasons that point into the loop's body tell more than those at its first line, and go first. */
static void quote_reasons(Judge *judge, Arena *arena, RemarkList remarks, const SourceLoops *loops,
                          const SourceLoop *loop, Draft *draft) {
    const HandleMap lines = lines_of_loop(arena, loops, loop);
    Interner reasons = {0};
    SCOPED(buffer_release) Buffer quotes = {0};
    for (int on_loop_line = 0; on_loop_line <= 1; on_loop_line++) {
        for (uint32_t i = 0; i < remarks.count && reasons.texts.count < MOST_REASONS; i++) {
            const Remark *remark = &remarks.items[i];
            const Text reason = vectorizer_reason(remark);
            if (!reason.length || (remark->line == loop->line) != on_loop_line)
                continue;
            if (loop->line &&
                handle_map_get(&lines, line_key(remark->file, remark->line)) == TABLE_NONE)
                continue;
            const uint32_t known = reasons.texts.count;
            if (interner_add(arena, &reasons, reason) != known)
                continue;
            buffer_format(&quotes, "%s\"%.*s\"", known ? "; " : "", TEXT_FORMAT(reason));
            if (!on_loop_line)
                buffer_format(&quotes, " (line %u)", remark->line);
        }
    }
    if (quotes.length)
        draft_explain(judge, draft, "The compiler says: %s.", buffer_string(&quotes));
}

static Draft draft_about_loop(Judge *judge, RuleId rule, const JudgedFunction *function,
                              const SourceLoop *loop) {
    const Listing *listing = &function->after.listing;
    Draft draft = draft_about_function(judge, rule, function->pair->after);
    draft_locate(judge, &draft, listing, listing->blocks[loop->header].first_statement);
    draft_place(judge, &draft, listing, loop->place);
    draft.finding.subject = arena_copy_text(judge->arena, loop->scope);
    if (loop->place != NO_PLACE)
        draft_originate(judge, &draft, listing, listing->places[loop->place].scope);
    if (draft.inherited)
        draft_explain(judge, &draft, "The loop is inlined from %s.", BRIEF(judge, loop->scope));
    return draft;
}

static bool report_loss(Judge *judge, JudgedFunction *function, const SourceLoops *loops,
                        const SourceLoop *old, const SourceLoop *loop, uint32_t vector_loops) {
    Draft draft = draft_about_loop(judge, RULE_VECTORIZATION_LOST, function, loop);
    RemarkList remarks;
    if (!judge_remarks(judge, SIDE_AFTER, function->pair->after, &remarks))
        return false;
    draft_figures(judge, &draft, old->vectors, 0);
    draft.finding.baseline = vector_loops;
    quote_reasons(judge, function->arena, remarks, loops, loop, &draft);
    if (loop->call != NO_STATEMENT && old->call == NO_STATEMENT)
        draft_explain(judge, &draft, "The loop now holds a call.");
    if (judge->remarks[SIDE_AFTER].list.count == 0 &&
        function->pair->after.file->stage.format->marks_vectorized_loops)
        draft_explain(judge, &draft,
                      "Compile with -fsave-optimization-record to see the compiler's reason.");
    draft_submit(judge, &draft,
                 "A loop in %s is no longer vectorized: it has no vector instruction, and had %s.",
                 BRIEF(judge, draft.finding.display), phrase_count(old->vectors).text);
    return true;
}

static void report_gain(Judge *judge, JudgedFunction *function, const SourceLoop *loop) {
    Draft draft = draft_about_loop(judge, RULE_IMPROVED, function, loop);
    draft_figures(judge, &draft, 0, loop->vectors);
    draft_submit(judge, &draft, "A loop in %s is now vectorized.",
                 BRIEF(judge, draft.finding.display));
}

/* The count of vector loops must change too, or two loops that changed places would be a loss. */
static bool compare_spans(Judge *judge, JudgedFunction *function, const SourceLoops *after,
                          LoopSpan old, LoopSpan new) {
    if (old.count == 0 || old.vector_count == new.vector_count)
        return true;
    const bool lost = new.vector_count < old.vector_count;
    for (uint32_t i = 0; i < new.count; i++) {
        const SourceLoop *loop = &new.items[i];
        const SourceLoop *earlier = earlier_loop(function, old, new, i);
        if (!earlier)
            continue;
        if (lost && earlier->vectors && !loop->vectors) {
            if (!report_loss(judge, function, after, earlier, loop, old.vector_count))
                return false;
        } else if (!lost && !earlier->vectors && loop->vectors) {
            report_gain(judge, function, loop);
        }
    }
    return true;
}

bool check_vector_loops(Judge *judge, RuleId rule, JudgedFunction *function) {
    (void)rule;
    const SourceLoops before = find_loops(function->arena, &function->before);
    const SourceLoops after = find_loops(function->arena, &function->after);
    for (uint32_t first = 0; first < after.list.count;) {
        const Text scope = after.list.items[first].scope;
        const LoopSpan new = loops_in(&after, scope);
        if (!compare_spans(judge, function, &after, loops_in(&before, scope), new))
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
    const SourceLoops loops = find_loops(&arena, &code);
    const LoopSpan span = loops_in(&loops, finding->subject);
    open->stands = span.vector_count < finding->baseline && span.vector_count < span.count;
    return true;
}
