/* edits.c: which edited line of the source lies behind a finding. The two commits' copies of each
 * source file are aligned, and the lines that differ are held against the function's positions. */
#include "engine/compare/rules/rules.h"
#include "engine/listing/diff_sequence.h"

/* Each pair of copies is aligned once, and only the lines that differ are kept. */
typedef struct SourceEdits {
    /* Both give a pair's number. */
    HandleMap by_name;    /* the files of a module and the name of one of their sources */
    HandleMap by_content; /* for a header that many modules include */
    HandleMap by_line;    /* from a pair's number and an edited line to an index in codes */
    TextVector codes;     /* trimmed, and in brief */
} SourceEdits;

static uint64_t line_key(uint32_t number, uint32_t line) { return (uint64_t)number << 32 | line; }

static Sequence split_lines(Arena *arena, Text text, TextVector *lines) {
    for (Text line; text_split(&text, '\n', &line);)
        VECTOR_PUSH(arena, lines, text_trim(line));
    uint64_t *keys = ARENA_ARRAY(arena, uint64_t, lines->count);
    for (uint32_t i = 0; i < lines->count; i++)
        keys[i] = hash_of(lines->items[i], 0);
    return (Sequence){keys, lines->count};
}

static void keep_edited_lines(Judge *judge, Text before, Text after, uint32_t number) {
    if (!before.length || !after.length || text_equal(before, after))
        return;
    SourceEdits *edits = judge->edits;
    SCOPED(arena_release) Arena scratch = {0};
    TextVector lines = {0};
    const Sequence old = split_lines(&scratch, before, &(TextVector){0});
    const Sequence new = split_lines(&scratch, after, &lines);
    const uint32_t *partners = sequence_align(&scratch, old, new);
    for (uint32_t i = 0; i < lines.count; i++) {
        if (partners[i] != NO_PARTNER)
            continue;
        handle_map_set(judge->arena, &edits->by_line, line_key(number, i + 1), edits->codes.count);
        VECTOR_PUSH(judge->arena, &edits->codes, text_brief(judge->arena, lines.items[i]));
    }
}

/* Sets the number of the two commits' copies of a source, whose edited lines are then known. */
static bool find_edits(Judge *judge, const ItemPair *pair, Text name, uint32_t *number) {
    if (!judge->edits)
        judge->edits = ARENA_NEW(judge->arena, SourceEdits);
    SourceEdits *edits = judge->edits;
    const uintptr_t files[SIDE_COUNT] = {(uintptr_t)pair->before.file, (uintptr_t)pair->after.file};
    const uint64_t name_key = hash_of(name, hash_of((Text){(const char *)files, sizeof files}, 0));
    *number = handle_map_get(&edits->by_name, name_key);
    if (*number != TABLE_NONE)
        return true;
    const Comparison *comparison = judge->comparison;
    SCOPED(arena_release) Arena scratch = {0};
    Text before, after;
    if (!snapshot_source(comparison->before, &scratch, pair->before.file, name, &before,
                         judge->error))
        return false;
    if (!snapshot_source(comparison->after, &scratch, pair->after.file, name, &after, judge->error))
        return false;
    const uint64_t content_key = hash_of(after, hash_of(before, 0));
    *number = handle_map_get(&edits->by_content, content_key);
    if (*number == TABLE_NONE) {
        *number = edits->by_content.count;
        handle_map_set(judge->arena, &edits->by_content, content_key, *number);
        keep_edited_lines(judge, before, after, *number);
    }
    handle_map_set(judge->arena, &edits->by_name, name_key, *number);
    return true;
}

typedef struct {
    Arena *arena;
    HandleMap edited; /* by line_key */
    Text file, code;  /* of the first edited line */
    uint32_t line;
} Search;

static bool visit_place(Judge *judge, Search *search, const ItemPair *pair, Text file,
                        uint32_t line) {
    uint32_t number;
    if (!find_edits(judge, pair, file, &number))
        return false;
    const uint32_t code = handle_map_get(&judge->edits->by_line, line_key(number, line));
    if (code == TABLE_NONE)
        return true;
    if (search->edited.count == 0 || (text_equal(file, search->file) && line < search->line)) {
        search->file = file;
        search->line = line;
        search->code = judge->edits->codes.items[code];
    }
    handle_map_set(search->arena, &search->edited, line_key(number, line), 0);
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
                      search.line, search.code.bytes);
    else if (search.edited.count > 1)
        draft_explain(judge, draft, "%u of its source lines were edited, from %.*s:%u: `%s`.",
                      search.edited.count, TEXT_FORMAT(search.file), search.line,
                      search.code.bytes);
    return true;
}
