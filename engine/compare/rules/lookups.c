/* lookups.c: loading and reading what several rules look at. */
#include "engine/compare/rules/rules.h"

static const Snapshot *snapshot_of(const Judge *judge, Side side) {
    return side == SIDE_BEFORE ? judge->comparison->before : judge->comparison->after;
}

bool code_load(const Judge *judge, Arena *arena, Side side, ItemRef item, LoadedCode *code) {
    *code = (LoadedCode){.item = item};
    if (!item.item)
        return true;
    const Snapshot *snapshot = snapshot_of(judge, side);
    if (!snapshot_listing(snapshot, arena, item, &code->listing, judge->error))
        return false;
    if (!snapshot_annotations(snapshot, arena, item, &code->annotations, judge->error))
        return false;
    if (code->annotations.block_count != code->listing.block_count ||
        code->annotations.statement_count > code->listing.statement_count)
        code->annotations = (Annotations){0};
    return true;
}

bool function_load(Judge *judge, JudgedFunction *function) {
    if (function->loaded)
        return true;
    const ItemPair *pair = function->pair;
    if (!code_load(judge, function->arena, SIDE_BEFORE, pair->before, &function->before))
        return false;
    if (!code_load(judge, function->arena, SIDE_AFTER, pair->after, &function->after))
        return false;
    function->loaded = true;
    return true;
}

void function_find_partners(JudgedFunction *function) {
    if (function->partners)
        return;
    const Listing *before = &function->before.listing, *after = &function->after.listing;
    ListingDiff diff;
    listing_diff(function->arena, before, after, &diff);
    function->partners = arena_handle_array(function->arena, after->statement_count);
    for (uint32_t i = 0; i < diff.row_count; i++) {
        const DiffRow *row = &diff.rows[i];
        if (row->before == NO_LINE || row->after == NO_LINE)
            continue;
        const Line *line = &after->lines[row->after];
        if (line->kind == LINE_STATEMENT)
            function->partners[line->statement] = before->lines[row->before].statement;
    }
}

const ItemPair *finding_function(const Judge *judge, const Finding *finding) {
    return comparison_find(judge->comparison, SIDE_AFTER, finding->function);
}

bool judge_remarks(Judge *judge, Side side, ItemRef function, RemarkList *remarks) {
    if (judge->remarks[side].file != function.file) {
        arena_release(&judge->remarks[side].arena);
        if (!snapshot_remarks(snapshot_of(judge, side), &judge->remarks[side].arena, function.file,
                              &judge->remarks[side].list, judge->error))
            return false;
        judge->remarks[side].file = function.file;
    }
    *remarks = remarks_of_function(judge->remarks[side].list, function.item->symbol);
    return true;
}

const Place *statement_place(const Listing *listing, StatementId statement) {
    const uint32_t place = listing->statements[statement].place;
    return place == NO_PLACE || listing->places[place].line == 0 ? NULL : &listing->places[place];
}

/* A project that was compiled by absolute paths looks foreign, but less so than its toolchain. */
static unsigned ownership_of(Text source, Text function_source) {
    /* Julia names the files of Base as it does a project's. */
    if (text_ends_with(source, ".jl") && !text_equal(source, function_source))
        return 1;
    if (!source_is_foreign(source))
        return 3;
    return text_starts_with(source, "library/") || source_is_of_toolchain(source) ? 1 : 2;
}

uint32_t statement_own_place(const Listing *listing, StatementId statement) {
    uint32_t chosen = NO_PLACE;
    unsigned best = 0;
    for (uint32_t at = listing->statements[statement].place; at != NO_PLACE;
         at = listing->places[at].inlined_at) {
        const Place *place = &listing->places[at];
        const unsigned ownership =
            ownership_of(listing->scopes[place->scope].file, listing->scopes[0].file);
        if (place->line == 0 || ownership <= best)
            continue;
        chosen = at;
        best = ownership;
    }
    return chosen;
}

static Listing without_final_comment(Arena *arena, const Listing *listing, uint32_t index) {
    Listing bare = *listing;
    Line *lines = ARENA_ARRAY(arena, Line, listing->line_count);
    memcpy(lines, listing->lines, listing->line_count * sizeof *lines);
    Line *line = &lines[index];
    while (line->token_count && listing->tokens[line->first_token + line->token_count - 1].aside)
        line->token_count--;
    bare.lines = lines;
    return bare;
}

const char *statement_quote(Judge *judge, const Listing *listing, StatementId statement) {
    SCOPED(arena_release) Arena arena = {0};
    SCOPED(buffer_release) Buffer line = {0};
    Printer printer;
    CleanupOptions options = cleanup_defaults;
    options.dbinfo = options.indent_calls = false;
    options.align_operands = options.align_preds = 0;
    const Listing bare =
        without_final_comment(&arena, listing, listing->statements[statement].line);
    printer_start(&arena, &bare, &options, SPELLING_CLEANED, &printer);
    printer_add_line(&printer, listing->statements[statement].line, &line);
    /* The blanks that align operands are of no use in a sentence. */
    SCOPED(buffer_release) Buffer words = {0};
    for (Text rest = text_trim(buffer_text(&line)), word; text_split(&rest, ' ', &word);)
        if (word.length)
            buffer_format(&words, "%s%.*s", words.length ? " " : "", TEXT_FORMAT(word));
    return BRIEF(judge, buffer_text(&words));
}

uint32_t statement_place_in_own_file(const Listing *listing, StatementId statement) {
    uint32_t place = listing->statements[statement].place;
    while (place != NO_PLACE && listing->places[place].inlined_at != NO_PLACE &&
           !text_equal(listing->scopes[listing->places[place].scope].file, listing->scopes[0].file))
        place = listing->places[place].inlined_at;
    return place;
}

const char *statement_cite(Judge *judge, const Listing *listing, StatementId statement) {
    const uint32_t own = statement_place_in_own_file(listing, statement);
    const uint32_t line = own == NO_PLACE ? 0 : listing->places[own].line;
    const char *quote = statement_quote(judge, listing, statement);
    if (line == 0)
        return arena_format(judge->arena, "`%s`", quote).bytes;
    return arena_format(judge->arena, "`%s` (line %u)", quote, line).bytes;
}
