/* edits.c: which edited line of the source lies behind a finding. The two commits' copies of each
 * source file are aligned, and the lines that differ are held against the function's positions. */
#include "engine/compare/rules/rules.h"
#include "engine/compare/source_shape.h"
#include "engine/compare/test_edits.h"
#include "engine/listing/diff_sequence.h"

/* One pair of copies. Its lines are kept only if some were edited. */
typedef struct {
    bool is_archived;
    TextVector lines;
    bool *edited; /* parallel to them */
} EditedSource;

typedef struct SourceEdits {
    /* Both give an index into sources. */
    HandleMap by_name;    /* the files of a module and the name of one of their sources */
    HandleMap by_content; /* for a header that many modules include */
    VECTOR(EditedSource *) sources;
    const FileSummary *file; /* whose sources were last asked for */
    KnownSourceList known;
} SourceEdits;

static Sequence sequence_of(Arena *arena, const TextVector *lines) {
    uint64_t *keys = ARENA_ARRAY(arena, uint64_t, lines->count);
    for (uint32_t i = 0; i < lines->count; i++)
        keys[i] = hash_of(text_trim(lines->items[i]), 0);
    return (Sequence){keys, lines->count};
}

static EditedSource *align_copies(Arena *arena, Text before, Text after) {
    EditedSource *source = ARENA_NEW(arena, EditedSource);
    source->is_archived = after.length > 0;
    if (!before.length || !after.length || text_equal(before, after))
        return source;
    SCOPED(arena_release) Arena scratch = {0};
    const TextVector old = source_lines(&scratch, before);
    source->lines = source_lines(arena, arena_copy_text(arena, after));
    source->edited = ARENA_ARRAY(arena, bool, source->lines.count);
    const uint32_t *partners = sequence_align(&scratch, sequence_of(&scratch, &old),
                                              sequence_of(&scratch, &source->lines));
    for (uint32_t i = 0; i < source->lines.count; i++)
        source->edited[i] =
            partners[i] == NO_PARTNER && !source_line_is_comment(source->lines.items[i]);
    return source;
}

static SourceEdits *edits_of(Judge *judge) {
    if (!judge->edits)
        judge->edits = ARENA_NEW(judge->arena, SourceEdits);
    return judge->edits;
}

/* NULL on an error. */
static const EditedSource *find_source(Judge *judge, const ItemPair *pair, Text name) {
    SourceEdits *edits = edits_of(judge);
    const Comparison *comparison = judge->comparison;
    const FileSummary *earlier =
        pair->before.file ? pair->before.file : comparison->modules.items[pair->module].before;
    const uintptr_t files[SIDE_COUNT] = {(uintptr_t)earlier, (uintptr_t)pair->after.file};
    const uint64_t name_key = hash_of(name, hash_of((Text){(const char *)files, sizeof files}, 0));
    uint32_t number = handle_map_get(&edits->by_name, name_key);
    if (number != TABLE_NONE)
        return edits->sources.items[number];
    SCOPED(arena_release) Arena scratch = {0};
    Text before = {0}, after;
    if (earlier &&
        !snapshot_source(comparison->before, &scratch, earlier, name, &before, judge->error))
        return NULL;
    if (!snapshot_source(comparison->after, &scratch, pair->after.file, name, &after, judge->error))
        return NULL;
    const uint64_t content_key = hash_of(after, hash_of(before, 0));
    number = handle_map_get(&edits->by_content, content_key);
    if (number == TABLE_NONE) {
        number = edits->sources.count;
        handle_map_set(judge->arena, &edits->by_content, content_key, number);
        VECTOR_PUSH(judge->arena, &edits->sources, align_copies(judge->arena, before, after));
    }
    handle_map_set(judge->arena, &edits->by_name, name_key, number);
    return edits->sources.items[number];
}

/* Those that the file's positions name. NULL on an error. */
static const KnownSourceList *find_known_sources(Judge *judge, const FileSummary *file) {
    SourceEdits *edits = edits_of(judge);
    if (edits->file == file)
        return &edits->known;
    edits->file = file;
    edits->known = (KnownSourceList){0};
    const bool loaded = snapshot_known_sources(judge->comparison->after, judge->arena, file,
                                               &edits->known, judge->error);
    return loaded ? &edits->known : NULL;
}

bool source_find_state(Judge *judge, const ItemPair *pair, Text name, KnownSourceState *state) {
    const EditedSource *source = find_source(judge, pair, name);
    const KnownSourceList *known = source ? find_known_sources(judge, pair->after.file) : NULL;
    if (!known)
        return false;
    *state = source->is_archived ? SOURCE_ARCHIVED : SOURCE_NONE_ARCHIVED;
    for (uint32_t i = 0; *state == SOURCE_NONE_ARCHIVED && i < known->count; i++)
        if (known->items[i].digest.length)
            *state = SOURCE_NOT_ARCHIVED;
    return true;
}

typedef struct {
    Arena *arena;
    bool skips_tests;
    bool fills_gaps; /* also looks at a function's lines that the optimizer left no statement of */
    uint32_t preferred_line;
    HandleMap seen;
    EditedLine found;
    /* Of the first edited line. */
    Text source_function;
    const ItemPair *pair;
    StatementId statement;
} Search;

static void visit_line(Judge *judge, Search *search, const ItemPair *pair, const Scope *scope,
                       const EditedSource *source, uint32_t line, StatementId statement) {
    if (line == 0 || line > source->lines.count || !source->edited[line - 1])
        return;
    if (search->skips_tests && source_is_of_tests(pair->after.file->captured, scope->file))
        return;
    EditedLine *found = &search->found;
    const bool is_earlier = text_equal(scope->file, found->file) && line < found->line;
    const bool is_settled = found->count && found->line == search->preferred_line;
    if (!is_settled && (found->count == 0 || is_earlier || line == search->preferred_line)) {
        found->file = arena_copy_text(judge->arena, scope->file);
        found->line = line;
        found->code = text_brief(judge->arena, text_trim(source->lines.items[line - 1]));
        search->source_function = arena_copy_text(judge->arena, scope->name);
        search->pair = pair;
        search->statement = statement;
    }
    handle_map_set(search->arena, &search->seen, hash_of(scope->file, line), 0);
    found->count = found->line == search->preferred_line ? 1 : search->seen.count;
}

static bool never_ran(const FunctionProfile *profile, BlockId block) {
    return profile && block < profile->block_count && !profile->block_counts[block];
}

static bool may_stem_from_edit(const Judge *judge, const ItemPair *pair) {
    const ModulePair *module = &judge->comparison->modules.items[pair->module];
    return !module->toolchain_changed || module->sources.state == SOURCES_EDITED;
}

/* Looks at the statement's own line, and at those of the calls that it was inlined through. sources
 * is by scope, and filled as they are met. */
static bool search_statement(Judge *judge, Search *search, const ItemPair *pair,
                             const Listing *listing, StatementId statement,
                             const EditedSource **sources) {
    for (uint32_t at = listing->statements[statement].place; at != NO_PLACE;
         at = listing->places[at].inlined_at) {
        const Place *place = &listing->places[at];
        const Scope *scope = &listing->scopes[place->scope];
        const bool is_first_of_scope = !sources[place->scope];
        if (is_first_of_scope)
            sources[place->scope] = find_source(judge, pair, scope->file);
        const EditedSource *source = sources[place->scope];
        if (!source)
            return false;
        visit_line(judge, search, pair, scope, source, place->line, statement);
        const uint32_t end = search->fills_gaps && is_first_of_scope
                                 ? source_function_end(&source->lines, scope->line)
                                 : 0;
        for (uint32_t line = scope->line; line <= end; line++)
            visit_line(judge, search, pair, scope, source, line, statement);
    }
    return true;
}

static bool search_function(Judge *judge, Search *search, const ItemPair *pair,
                            const FunctionProfile *profile) {
    if (!may_stem_from_edit(judge, pair))
        return true;
    SCOPED(arena_release) Arena arena = {0};
    Listing listing;
    if (!snapshot_listing(judge->comparison->after, &arena, pair->after, &listing, judge->error))
        return false;
    const EditedSource **sources = ARENA_ARRAY(&arena, const EditedSource *, listing.scope_count);
    for (StatementId i = 0; i < listing.statement_count; i++)
        if (!never_ran(profile, listing.statements[i].block) &&
            !search_statement(judge, search, pair, &listing, i, sources))
            return false;
    return true;
}

static bool lines_name(const TextVector *lines, uint32_t first, uint32_t last, Text name) {
    for (uint32_t line = first; name.length && line && line <= last; line++)
        if (source_line_names(lines->items[line - 1], name))
            return true;
    return false;
}

/* Finds an edited declaration of something that the function's own lines name. */
static bool search_declarations(Judge *judge, const ItemPair *pair, EditedLine *found) {
    SCOPED(arena_release) Arena arena = {0};
    const ItemSummary *item = pair->after.item;
    const KnownSourceList *known = find_known_sources(judge, pair->after.file);
    Text text;
    if (!known || !snapshot_source(judge->comparison->after, &arena, pair->after.file,
                                   item->source_file, &text, judge->error))
        return false;
    const TextVector own = source_lines(&arena, text);
    const uint32_t end = source_function_end(&own, item->source_line);
    for (uint32_t i = 0; end && i < known->count; i++) {
        const EditedSource *source = find_source(judge, pair, known->items[i].name);
        if (!source)
            return false;
        for (uint32_t line = 1; line <= source->lines.count; line++) {
            if (!source->edited[line - 1] ||
                !lines_name(&own, item->source_line, end,
                            source_declared_name(&source->lines, line)))
                continue;
            const Text code = text_brief(judge->arena, text_trim(source->lines.items[line - 1]));
            *found = (EditedLine){1, known->items[i].name, code, line, .is_outside = true};
            return true;
        }
    }
    return true;
}

/* Widens the search step by step, from the lines of statements to what the function names. */
static bool search_around(Judge *judge, Search *search, const ItemPair *pair,
                          const FunctionProfile *profile) {
    if (!search_function(judge, search, pair, profile))
        return false;
    search->fills_gaps = !search->found.count && !profile;
    if (search->fills_gaps && !search_function(judge, search, pair, profile))
        return false;
    return search->found.count || !may_stem_from_edit(judge, pair) ||
           search_declarations(judge, pair, &search->found);
}

bool function_find_edit(Judge *judge, const ItemPair *pair, uint32_t preferred_line,
                        EditedLine *edit) {
    SCOPED(arena_release) Arena arena = {0};
    Search search = {.arena = &arena, .preferred_line = preferred_line};
    const bool searched = search_around(judge, &search, pair, NULL);
    *edit = search.found;
    return searched;
}

void draft_quote_edit(Judge *judge, Draft *draft, const EditedLine *edit) {
    if (edit->count == 0 || draft->edit.length)
        return;
    draft->edit = arena_format(judge->arena, "%.*s:%u", TEXT_FORMAT(edit->file), edit->line);
    draft->finding.edit = draft->edit;
    if (edit->count == 1)
        draft_explain(judge, draft, "The edit is %sat %s: `%s`.",
                      edit->is_outside ? "outside the function, " : "", draft->edit.bytes,
                      edit->code.bytes);
    else
        draft_explain(judge, draft, "%u of its source lines were edited, from %s: `%s`.",
                      edit->count, draft->edit.bytes, edit->code.bytes);
}

bool draft_explain_edit(Judge *judge, Draft *draft, const ItemPair *pair,
                        const FunctionProfile *profile) {
    SCOPED(arena_release) Arena arena = {0};
    Search search = {.arena = &arena};
    if (pair->status == STATUS_CHANGED && !search_around(judge, &search, pair, profile))
        return false;
    draft_quote_edit(judge, draft, &search.found);
    return true;
}

static bool search_run(Judge *judge, Search *search, const RunProfile *profile) {
    for (uint32_t i = 0; i < profile->function_count; i++) {
        const FunctionProfile *function = &profile->functions[i];
        const ItemPair *pair = comparison_find(judge->comparison, SIDE_AFTER, function->function);
        if (pair && pair->status == STATUS_CHANGED &&
            !search_function(judge, search, pair, function))
            return false;
    }
    return true;
}

bool draft_explain_library_edit(Judge *judge, Draft *draft, const RunProfile *profile, bool blame) {
    SCOPED(arena_release) Arena arena = {0};
    Search search = {.arena = &arena, .skips_tests = true};
    if (!search_run(judge, &search, profile))
        return false;
    search.fills_gaps = search.found.count == 0;
    if (search.fills_gaps && !search_run(judge, &search, profile))
        return false;
    draft_quote_edit(judge, draft, &search.found);
    if (!blame || search.found.count == 0)
        return true;
    draft_blame(judge, draft, item_name(search.pair->after));
    if (!text_contains(draft->finding.display, search.source_function.bytes) ||
        pair_is_of_tests(search.pair))
        draft->finding.display = search.source_function;
    draft->finding.statement = search.statement;
    draft->finding.source_file = search.found.file;
    draft->finding.source_line = search.found.line;
    return true;
}
