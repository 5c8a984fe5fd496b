/* edits.c: which edited line of the source lies behind a finding. The two commits' copies of each
 * source file are aligned, and the lines that differ are held against the function's positions. */
#include "engine/compare/rules/rules.h"
#include "engine/compare/test_edits.h"
#include "engine/listing/diff_sequence.h"

/* Each pair of copies is aligned once, and only the lines that differ are kept. */
typedef struct SourceEdits {
    /* Both give a pair's number. */
    HandleMap by_name;    /* the files of a module and the name of one of their sources */
    HandleMap by_content; /* for a header that many modules include */
    HandleMap by_line;    /* from a pair's number and an edited line to an index in codes */
    TextVector texts;     /* by number; empty for a source that was not edited */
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
    edits->texts.items[number] = arena_copy_text(judge->arena, after);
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
        VECTOR_PUSH(judge->arena, &edits->texts, (Text){0});
        keep_edited_lines(judge, before, after, *number);
    }
    handle_map_set(judge->arena, &edits->by_name, name_key, *number);
    return true;
}

typedef struct {
    Arena *arena;
    bool skips_tests;
    bool fills_gaps;  /* also looks at a function's lines that the optimizer left no statement of */
    HandleMap edited; /* by line_key */
    /* Of the first edited line. */
    Text file, code, source_function;
    uint32_t line;
    const ItemPair *pair;
    StatementId statement;
} Search;

static bool is_comment(Text code) {
    return code.length == 0 || text_starts_with(code, "//") || text_starts_with(code, "/*") ||
           text_starts_with(code, "* ");
}

static bool visit_line(Judge *judge, Search *search, const ItemPair *pair, const Scope *scope,
                       uint32_t line, StatementId statement) {
    uint32_t number;
    if (!find_edits(judge, pair, scope->file, &number))
        return false;
    const uint32_t code = handle_map_get(&judge->edits->by_line, line_key(number, line));
    if (code == TABLE_NONE || (search->fills_gaps && is_comment(judge->edits->codes.items[code])))
        return true;
    if (search->skips_tests && source_is_of_tests(pair->after.file->captured, scope->file))
        return true;
    const bool is_earlier = text_equal(scope->file, search->file) && line < search->line;
    if (search->edited.count == 0 || is_earlier) {
        search->file = arena_copy_text(judge->arena, scope->file);
        search->source_function = arena_copy_text(judge->arena, scope->name);
        search->line = line;
        search->code = judge->edits->codes.items[code];
        search->pair = pair;
        search->statement = statement;
    }
    handle_map_set(search->arena, &search->edited, line_key(number, line), 0);
    return true;
}

/* A function ends at the first closing brace that is indented no further than its name. */
static bool visit_whole_function(Judge *judge, Search *search, const ItemPair *pair,
                                 const Scope *scope, StatementId statement) {
    uint32_t number, line = 0;
    if (!find_edits(judge, pair, scope->file, &number))
        return false;
    ptrdiff_t own_indent = 0;
    for (Text rest = judge->edits->texts.items[number], text; text_split(&rest, '\n', &text);) {
        if (++line < scope->line)
            continue;
        const Text code = text_trim(text);
        if (line == scope->line)
            own_indent = code.bytes - text.bytes;
        if (!visit_line(judge, search, pair, scope, line, statement))
            return false;
        if (text_ends_with(code, "}") && code.bytes - text.bytes <= own_indent)
            break;
    }
    return true;
}

static bool never_ran(const FunctionProfile *profile, BlockId block) {
    return profile && block < profile->block_count && !profile->block_counts[block];
}

static bool search_function(Judge *judge, Search *search, const ItemPair *pair,
                            const FunctionProfile *profile) {
    if (pair->status != STATUS_CHANGED)
        return true;
    const ModulePair *module = &judge->comparison->modules.items[pair->module];
    if (module->toolchain_changed && module->sources.state != SOURCES_EDITED)
        return true;
    SCOPED(arena_release) Arena arena = {0};
    Listing listing;
    if (!snapshot_listing(judge->comparison->after, &arena, pair->after, &listing, judge->error))
        return false;
    bool *visited = ARENA_ARRAY(&arena, bool, listing.scope_count);
    for (StatementId i = 0; i < listing.statement_count; i++) {
        const Statement *statement = &listing.statements[i];
        if (statement->place == NO_PLACE || never_ran(profile, statement->block))
            continue;
        const Place *place = &listing.places[statement->place];
        const Scope *scope = &listing.scopes[place->scope];
        if (!visit_line(judge, search, pair, scope, place->line, i))
            return false;
        if (!search->fills_gaps || visited[place->scope] || scope->line == 0)
            continue;
        visited[place->scope] = true;
        if (!visit_whole_function(judge, search, pair, scope, i))
            return false;
    }
    return true;
}

static void quote_edit(Judge *judge, Draft *draft, const Search *search) {
    if (search->edited.count == 0 || draft->edit.length)
        return;
    draft->edit = arena_format(judge->arena, "%.*s:%u", TEXT_FORMAT(search->file), search->line);
    if (search->edited.count == 1)
        draft_explain(judge, draft, "The edit is at %s: `%s`.", draft->edit.bytes,
                      search->code.bytes);
    else
        draft_explain(judge, draft, "%u of its source lines were edited, from %s: `%s`.",
                      search->edited.count, draft->edit.bytes, search->code.bytes);
}

bool draft_explain_edit(Judge *judge, Draft *draft, const ItemPair *pair,
                        const FunctionProfile *profile) {
    SCOPED(arena_release) Arena arena = {0};
    Search search = {.arena = &arena};
    if (!search_function(judge, &search, pair, profile))
        return false;
    quote_edit(judge, draft, &search);
    return true;
}

static bool search_run(Judge *judge, Search *search, const RunProfile *profile) {
    for (uint32_t i = 0; i < profile->function_count; i++) {
        const FunctionProfile *function = &profile->functions[i];
        const ItemPair *pair = comparison_find(judge->comparison, SIDE_AFTER, function->function);
        if (pair && !search_function(judge, search, pair, function))
            return false;
    }
    return true;
}

bool draft_explain_library_edit(Judge *judge, Draft *draft, const RunProfile *profile, bool blame) {
    SCOPED(arena_release) Arena arena = {0};
    Search search = {.arena = &arena, .skips_tests = true};
    if (!search_run(judge, &search, profile))
        return false;
    search.fills_gaps = search.edited.count == 0;
    if (search.fills_gaps && !search_run(judge, &search, profile))
        return false;
    quote_edit(judge, draft, &search);
    if (!blame || search.edited.count == 0)
        return true;
    draft_blame(judge, draft, item_name(search.pair->after));
    if (!text_contains(draft->finding.display, search.source_function.bytes) ||
        pair_is_of_tests(search.pair))
        draft->finding.display = search.source_function;
    draft->finding.statement = search.statement;
    draft->finding.source_file = search.file;
    draft->finding.source_line = search.line;
    return true;
}
