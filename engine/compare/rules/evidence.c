/* evidence.c: loading and reading what several rules look at. */
#include "engine/compare/rules/rules.h"

static const Snapshot *snapshot_of(const Judge *judge, Side side) {
    return side == SIDE_BEFORE ? judge->comparison->before : judge->comparison->after;
}

bool code_load(const Judge *judge, Arena *arena, Side side, ItemRef item, LoadedCode *code) {
    *code = (LoadedCode){item};
    if (!item.item)
        return true;
    const Snapshot *snapshot = snapshot_of(judge, side);
    if (!snapshot_listing(snapshot, arena, item, &code->listing, judge->error) ||
        !snapshot_annotations(snapshot, arena, item, &code->annotations, judge->error))
        return false;
    if (code->annotations.block_count != code->listing.block_count ||
        code->annotations.statement_count > code->listing.statement_count)
        code->annotations = (Annotations){0};
    return true;
}

bool function_load(Judge *judge, JudgedFunction *function) {
    function->loaded = function->loaded || (code_load(judge, function->arena, SIDE_BEFORE,
                                                      function->pair->before, &function->before) &&
                                            code_load(judge, function->arena, SIDE_AFTER,
                                                      function->pair->after, &function->after));
    return function->loaded;
}

bool function_partners(Judge *judge, JudgedFunction *function) {
    if (function->partners)
        return true;
    const Listing *before = &function->before.listing, *after = &function->after.listing;
    ListingDiff diff;
    function->partners = arena_handle_array(function->arena, after->statement_count);
    if (!function->partners || !listing_diff(function->arena, before, after, &diff))
        return error_memory(judge->error);
    for (const DiffRow *row = diff.rows; row < diff.rows + diff.row_count; row++)
        if (row->before != NO_LINE && row->after != NO_LINE &&
            after->lines[row->after].kind == LINE_STATEMENT)
            function->partners[after->lines[row->after].statement] =
                before->lines[row->before].statement;
    return true;
}

const ItemPair *finding_function(const Judge *judge, const Finding *finding) {
    return comparison_find(judge->comparison, SIDE_AFTER, finding->function);
}

const RunSummary *finding_run(const Judge *judge, const Finding *finding) {
    const RunPair *pair = comparison_find_run(judge->comparison, finding->case_module,
                                              finding->function.stage, finding->case_name);
    return pair ? pair->after : NULL;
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

const char *statement_quote(Judge *judge, const Listing *listing, StatementId statement) {
    SCOPED(arena_release) Arena arena = {0};
    SCOPED(buffer_release) Buffer line = {0};
    Printer printer;
    CleanupOptions options = cleanup_defaults;
    options.dbinfo = options.indent_calls = false;
    options.align_operands = options.align_preds = 0;
    if (printer_start(&arena, listing, &options, SPELLING_CLEANED, &printer))
        printer_add_line(&printer, listing->statements[statement].line, &line);
    judge->arena->failed |= arena.failed || line.failed;
    const char *quote = BRIEF(judge, text_trim(buffer_text(&line)));
    buffer_release(&line);
    arena_release(&arena);
    return quote;
}

bool runs_agree(Judge *judge, const RunSummary *left, const RunSummary *right, bool *agree) {
    const Masks masks = judge->settings->masks;
    *agree = digest_equal(left->result, right->result);
    if (*agree || masks.count == 0 || !digest_equal(left->state, right->state) ||
        text_equal(left->output, right->output))
        return true;
    SCOPED(arena_release) Arena arena = {0};
    Text first, second;
    const bool fine = mask_text(&arena, masks, left->output, &first, judge->error) &&
                      mask_text(&arena, masks, right->output, &second, judge->error);
    *agree = fine && text_equal(first, second);
    arena_release(&arena);
    return fine;
}
