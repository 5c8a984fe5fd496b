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
        (void)VECTOR_PUSH(arena, lines, text_trim(line));
    uint64_t *keys = ARENA_ARRAY(arena, uint64_t, lines->count);
    for (uint32_t i = 0; keys && i < lines->count; i++)
        keys[i] = hash_of(lines->items[i], 0);
    return (Sequence){keys, keys ? lines->count : 0};
}

static bool find_edits(Judge *judge, Arena *arena, const ItemPair *pair, Text name,
                       SourceEdits *edits) {
    Text before, after;
    if (!snapshot_source(judge->comparison->before, arena, pair->before.file, name, &before,
                         judge->error) ||
        !snapshot_source(judge->comparison->after, arena, pair->after.file, name, &after,
                         judge->error))
        return false;
    if (before.length && after.length && !text_equal(before, after)) {
        const Sequence old = split_lines(arena, before, &(TextVector){0});
        edits->partners = sequence_align(arena, old, split_lines(arena, after, &edits->lines));
        return edits->partners || error_memory(judge->error);
    }
    return true;
}

typedef struct {
    Arena arena;
    Interner files;
    VECTOR(SourceEdits) edits; /* by number in files */
    HandleMap edited;          /* from a file's number and a line */
    Text file, code;           /* of the first edited line */
    uint32_t line;
} Search;

static bool visit_place(Judge *judge, Search *search, const ItemPair *pair, Text file,
                        uint32_t line) {
    const uint32_t number = interner_add(&search->arena, &search->files, file);
    if (number == search->edits.count &&
        VECTOR_PUSH(&search->arena, &search->edits, (SourceEdits){0}) &&
        !find_edits(judge, &search->arena, pair, file, &search->edits.items[number]))
        return false;
    if (search->arena.failed)
        return error_memory(judge->error);
    const SourceEdits *edits = &search->edits.items[number];
    if (!edits->partners || line == 0 || line > edits->lines.count ||
        edits->partners[line - 1] != NO_PARTNER)
        return true;
    if (search->edited.count == 0 || (text_equal(file, search->file) && line < search->line)) {
        search->file = file;
        search->line = line;
        search->code = edits->lines.items[line - 1];
    }
    return handle_map_set(&search->arena, &search->edited, (uint64_t)number << 32 | line, 0) ||
           error_memory(judge->error);
}

bool draft_explain_edit(Judge *judge, Draft *draft, const ItemPair *pair,
                        const FunctionProfile *profile) {
    if (pair->status != STATUS_CHANGED ||
        judge->comparison->modules.items[pair->module].toolchain_changed)
        return true;
    Search search = {0};
    Listing listing;
    bool fine = snapshot_listing(judge->comparison->after, &search.arena, pair->after, &listing,
                                 judge->error);
    for (StatementId i = 0; fine && i < listing.statement_count; i++) {
        const Statement *statement = &listing.statements[i];
        if (profile && statement->block < profile->block_count &&
            !profile->block_counts[statement->block])
            continue;
        if (statement->place != NO_PLACE) {
            const Place *place = &listing.places[statement->place];
            fine =
                visit_place(judge, &search, pair, listing.scopes[place->scope].file, place->line);
        }
    }
    if (fine && search.edited.count == 1)
        draft_explain(judge, draft, "The edit is at %.*s:%u: `%s`.", TEXT_FORMAT(search.file),
                      search.line, BRIEF(judge, search.code));
    else if (fine && search.edited.count > 1)
        draft_explain(judge, draft, "%u of its source lines were edited, from %.*s:%u: `%s`.",
                      search.edited.count, TEXT_FORMAT(search.file), search.line,
                      BRIEF(judge, search.code));
    arena_release(&search.arena);
    return fine;
}
