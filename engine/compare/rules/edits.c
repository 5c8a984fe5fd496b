/* edits.c: which edited line of the source lies behind a finding. The two commits' copies of each
 * source file are aligned, and the lines that differ are held against the function's positions. */
#include "engine/compare/rules/rules.h"
#include "engine/listing/diff_sequence.h"

typedef struct {
    TextVector lines;   /* of the commit's copy, trimmed */
    uint32_t *partners; /* by line from 0; NULL if there is nothing to compare, or no difference */
} SourceEdits;

static Sequence split_lines(Arena *arena, Text text, TextVector *lines) {
    for (Text line; text_split(&text, '\n', &line);)
        VECTOR_PUSH(arena, lines, text_trim(line));
    uint64_t *keys = ARENA_ARRAY(arena, uint64_t, lines->count);
    for (uint32_t i = 0; i < lines->count; i++)
        keys[i] = hash_of(lines->items[i], 0);
    return (Sequence){keys, lines->count};
}

static bool find_edits(Judge *judge, Arena *arena, const ItemPair *pair, Text name,
                       SourceEdits *edits) {
    const Comparison *comparison = judge->comparison;
    Text before, after;
    if (!snapshot_source(comparison->before, arena, pair->before.file, name, &before, judge->error))
        return false;
    if (!snapshot_source(comparison->after, arena, pair->after.file, name, &after, judge->error))
        return false;
    if (!before.length || !after.length || text_equal(before, after))
        return true;
    const Sequence old = split_lines(arena, before, &(TextVector){0});
    const Sequence new = split_lines(arena, after, &edits->lines);
    edits->partners = sequence_align(arena, old, new);
    return true;
}

static bool line_was_edited(const SourceEdits *edits, uint32_t line) {
    if (!edits->partners || line == 0 || line > edits->lines.count)
        return false;
    return edits->partners[line - 1] == NO_PARTNER;
}

typedef struct {
    Arena *arena;
    Interner files;
    VECTOR(SourceEdits) edits; /* by number in files */
    HandleMap edited;          /* from a file's number and a line */
    Text file, code;           /* of the first edited line */
    uint32_t line;
} Search;

static bool visit_place(Judge *judge, Search *search, const ItemPair *pair, Text file,
                        uint32_t line) {
    const uint32_t number = interner_add(search->arena, &search->files, file);
    if (number == search->edits.count) {
        VECTOR_PUSH(search->arena, &search->edits, (SourceEdits){0});
        if (!find_edits(judge, search->arena, pair, file, &search->edits.items[number]))
            return false;
    }
    const SourceEdits *edits = &search->edits.items[number];
    if (!line_was_edited(edits, line))
        return true;
    if (search->edited.count == 0 || (text_equal(file, search->file) && line < search->line)) {
        search->file = file;
        search->line = line;
        search->code = edits->lines.items[line - 1];
    }
    handle_map_set(search->arena, &search->edited, (uint64_t)number << 32 | line, 0);
    return true;
}

static bool never_ran(const FunctionProfile *profile, BlockId block) {
    return profile && block < profile->block_count && !profile->block_counts[block];
}

bool draft_explain_edit(Judge *judge, Draft *draft, const ItemPair *pair,
                        const FunctionProfile *profile) {
    if (pair->status != STATUS_CHANGED)
        return true;
    const ModulePair *module = &judge->comparison->modules.items[pair->module];
    if (module->toolchain_changed && module->sources.state != SOURCES_EDITED)
        return true;
    SCOPED(arena_release) Arena arena = {0};
    Search search = {.arena = &arena};
    Listing listing;
    if (!snapshot_listing(judge->comparison->after, &arena, pair->after, &listing, judge->error))
        return false;
    for (StatementId i = 0; i < listing.statement_count; i++) {
        const Statement *statement = &listing.statements[i];
        if (statement->place == NO_PLACE || never_ran(profile, statement->block))
            continue;
        const Place *place = &listing.places[statement->place];
        if (!visit_place(judge, &search, pair, listing.scopes[place->scope].file, place->line))
            return false;
    }
    if (search.edited.count)
        draft->edit = arena_format(judge->arena, "%.*s:%u", TEXT_FORMAT(search.file), search.line);
    if (search.edited.count == 1)
        draft_explain(judge, draft, "The edit is at %.*s:%u: `%s`.", TEXT_FORMAT(search.file),
                      search.line, BRIEF(judge, search.code));
    else if (search.edited.count > 1)
        draft_explain(judge, draft, "%u of its source lines were edited, from %.*s:%u: `%s`.",
                      search.edited.count, TEXT_FORMAT(search.file), search.line,
                      BRIEF(judge, search.code));
    return true;
}
