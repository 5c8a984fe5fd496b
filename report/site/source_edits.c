/* source_edits.c: a header that many modules include is aligned once. */
#include "report/site/source_edits.h"

#include "engine/compare/source_shape.h"
#include "engine/listing/diff_sequence.h"
#include "report/sides.h"

static Sequence hash_lines(Arena *arena, const Text *lines, uint32_t count) {
    uint64_t *keys = ARENA_ARRAY(arena, uint64_t, count);
    for (uint32_t i = 0; i < count; i++)
        keys[i] = hash_of(lines[i], 0);
    return (Sequence){keys, count};
}

static DiffRow source_row(RowKind kind, uint32_t before, uint32_t after) {
    const uint8_t weight = kind == ROW_SAME ? WEIGHT_NONE : WEIGHT_CODE;
    return (DiffRow){.before = before, .after = after, .kind = kind, .weight = weight};
}

uint32_t source_lines_align(Arena *arena, const Text *const lines[SIDE_COUNT],
                            const uint32_t counts[SIDE_COUNT], DiffRow **rows) {
    SCOPED(arena_release) Arena scratch = {0};
    const Sequence before = hash_lines(&scratch, lines[SIDE_BEFORE], counts[SIDE_BEFORE]);
    const Sequence after = hash_lines(&scratch, lines[SIDE_AFTER], counts[SIDE_AFTER]);
    const uint32_t *partners = sequence_align(&scratch, before, after);
    *rows = ARENA_ARRAY(arena, DiffRow, before.count + after.count);
    /* Up to each line that both sides have, and then up to the end: the old lines, then the new. */
    uint32_t count = 0, old_line = 0, new_line = 0;
    for (uint32_t common = 0; common <= after.count; common++) {
        const bool at_end = common == after.count;
        const uint32_t partner = at_end ? before.count : partners[common];
        if (partner == NO_PARTNER)
            continue;
        while (old_line < partner)
            (*rows)[count++] = source_row(ROW_REMOVED, old_line++, NO_LINE);
        while (new_line < common)
            (*rows)[count++] = source_row(ROW_ADDED, NO_LINE, new_line++);
        if (!at_end)
            (*rows)[count++] = source_row(ROW_SAME, old_line++, new_line++);
    }
    return count;
}

/* NULL if only the ends of lines differ. */
static EditedFile *align_copies(Arena *arena, Text name, const Text contents[SIDE_COUNT]) {
    EditedFile *file = ARENA_NEW(arena, EditedFile);
    name = arena_copy_text(arena, name);
    for (Side side = 0; side < SIDE_COUNT; side++)
        file->texts[side] = source_text_split(arena, name, arena_copy_text(arena, contents[side]));
    const SourceText *before = file->texts[SIDE_BEFORE], *after = file->texts[SIDE_AFTER];
    file->row_count =
        source_lines_align(arena, (const Text *[]){before->lines, after->lines},
                           (uint32_t[]){before->line_count, after->line_count}, &file->rows);
    file->states = ARENA_ARRAY(arena, uint8_t, after->line_count);
    const TextVector lines = {.items = after->lines, .count = after->line_count};
    for (const DiffRow *row = file->rows; row < file->rows + file->row_count; row++) {
        if (row->kind != ROW_ADDED)
            continue;
        file->states[row->after] = LINE_WITHOUT_CODE;
        const Text declared = source_declared_name(&lines, row->after + 1);
        if (declared.length && before->line_count)
            VECTOR_PUSH(arena, &file->declarations, (EditedDeclaration){row->after + 1, declared});
    }
    return file->row_count > LESSER(before->line_count, after->line_count) ? file : NULL;
}

/* The sources that one file names. */
typedef struct {
    Interner names;
    TextVector digests; /* parallel to them; each may be empty */
} NamedSources;

static void add_source(Arena *arena, NamedSources *sources, Text name, Text digest) {
    if (name.length && interner_add(arena, &sources->names, name) == sources->digests.count)
        VECTOR_PUSH(arena, &sources->digests, digest);
}

/* Where a format has no list of its sources, the positions of its functions tell. */
static bool list_sources(const Snapshot *snapshot, Arena *arena, const FileSummary *file,
                         NamedSources *sources, Error *error) {
    KnownSourceList known = {0};
    if (!snapshot_known_sources(snapshot, arena, file, &known, error))
        return false;
    for (uint32_t i = 0; i < known.count; i++)
        add_source(arena, sources, known.items[i].name, known.items[i].digest);
    for (uint32_t i = 0; i < file->item_count; i++)
        add_source(arena, sources, file->items[i].source_file, (Text){0});
    return true;
}

typedef struct {
    Site *site;
    Arena *arena, scratch;
    Error *error;
    Interner base_names; /* of all the base's sources; filled when first needed */
    VECTOR(const FileSummary *) base_files; /* parallel to them: one that names it */
    HandleMap by_content;                   /* into aligned */
    VECTOR(EditedFile *) aligned;
} Search;

static void search_release(Search *search) { arena_release(&search->scratch); }

static bool index_base(Search *search) {
    const Snapshot *base = search->site->comparison->before;
    for (const FileSummary *file = base->files; file < base->files + base->file_count; file++) {
        SCOPED(arena_release) Arena arena = {0};
        NamedSources sources = {0};
        if (!list_sources(base, &arena, file, &sources, search->error))
            return false;
        for (uint32_t i = 0; i < sources.names.texts.count; i++)
            if (interner_add_copy(&search->scratch, &search->base_names,
                                  sources.names.texts.items[i]) == search->base_files.count)
                VECTOR_PUSH(&search->scratch, &search->base_files, file);
    }
    return true;
}

/* A source that is new to one module may be old to another. NULL if it is new to all. */
static bool find_in_base(Search *search, Text name, const FileSummary **file) {
    if (search->base_files.count == 0 && !index_base(search))
        return false;
    const uint32_t number = interner_find(&search->base_names, name);
    *file = number == TABLE_NONE ? NULL : search->base_files.items[number];
    return true;
}

static bool compare_source(Search *search, const FileSummary *files[SIDE_COUNT], Text name,
                           EditedFile **edited) {
    SCOPED(arena_release) Arena arena = {0};
    Text contents[SIDE_COUNT] = {0};
    for (Side side = 0; side < SIDE_COUNT; side++) {
        if (!files[side])
            continue;
        if (!snapshot_source(side_snapshot(search->site->comparison, side), &arena, files[side],
                             name, &contents[side], search->error))
            return false;
        if (!contents[side].length) /* it was not archived */
            return true;
    }
    if (text_equal(contents[SIDE_BEFORE], contents[SIDE_AFTER]))
        return true;
    const uint64_t key = hash_of(contents[SIDE_AFTER], hash_of(contents[SIDE_BEFORE], 0));
    if (handle_map_get(&search->by_content, key) == TABLE_NONE) {
        EditedFile *file = align_copies(search->arena, name, contents);
        handle_map_set(&search->scratch, &search->by_content, key, search->aligned.count);
        VECTOR_PUSH(&search->scratch, &search->aligned, file);
        if (file)
            VECTOR_PUSH(search->arena, &search->site->edited_files,
                        (NamedEdit){file->texts[SIDE_AFTER]->name, file});
    }
    *edited = search->aligned.items[handle_map_get(&search->by_content, key)];
    return true;
}

static bool search_module(Search *search, const ModulePair *module, ModuleParts *parts) {
    const Comparison *comparison = search->site->comparison;
    SCOPED(arena_release) Arena arena = {0};
    NamedSources before = {0}, after = {0};
    if (module->before &&
        !list_sources(comparison->before, &arena, module->before, &before, search->error))
        return false;
    if (!list_sources(comparison->after, &arena, module->after, &after, search->error))
        return false;
    for (uint32_t i = 0; i < after.names.texts.count; i++) {
        const Text name = after.names.texts.items[i], digest = after.digests.items[i];
        const uint32_t earlier = interner_find(&before.names, name);
        if (earlier != TABLE_NONE && digest.length &&
            text_equal(digest, before.digests.items[earlier]))
            continue;
        const FileSummary *files[SIDE_COUNT] = {module->before, module->after};
        if (earlier == TABLE_NONE && !find_in_base(search, name, &files[SIDE_BEFORE]))
            return false;
        EditedFile *edited = NULL;
        if (!compare_source(search, files, name, &edited))
            return false;
        if (edited)
            VECTOR_PUSH(search->arena, &parts->edited_files,
                        (NamedEdit){arena_copy_text(search->arena, name), edited});
    }
    return true;
}

bool source_edits_find(Arena *arena, Site *site, Error *error) {
    const Comparison *comparison = site->comparison;
    SCOPED(search_release) Search search = {.site = site, .arena = arena, .error = error};
    for (uint32_t i = 0; comparison->before && i < comparison->modules.count; i++) {
        const ModulePair *module = &comparison->modules.items[i];
        if (module->after && !search_module(&search, module, &site->module_parts[i]))
            return false;
    }
    return true;
}

static void mark_listing(const Listing *listing, EditedFile *const *files,
                         const Observed *observed) {
    for (StatementId i = 0; i < listing->statement_count; i++) {
        const BlockId block = listing->statements[i].block;
        const bool ran = observed && block < observed->block_count && observed->block_counts[block];
        for (uint32_t at = listing->statements[i].place; at != NO_PLACE;
             at = listing->places[at].inlined_at) {
            const Place *place = &listing->places[at];
            EditedFile *file = files[place->scope];
            if (!file || place->line == 0 || place->line > file->texts[SIDE_AFTER]->line_count)
                continue;
            uint8_t *state = &file->states[place->line - 1];
            if (*state != LINE_KEPT)
                *state = GREATER(*state, ran ? LINE_RUN : LINE_NOT_RUN);
        }
    }
}

static bool mark_entry(const Site *site, const SiteEntry *entry, Error *error) {
    const NamedEdits *edits = &site->module_parts[entry->pair->module].edited_files;
    if (!edits->count || !entry->pair->after.item || entry->pair->status == STATUS_SAME)
        return true;
    SCOPED(arena_release) Arena arena = {0};
    Listing listing;
    if (!snapshot_listing(site->comparison->after, &arena, entry->item, &listing, error))
        return false;
    EditedFile **files = ARENA_ARRAY(&arena, EditedFile *, listing.scope_count);
    for (uint32_t scope = 0; scope < listing.scope_count; scope++)
        for (uint32_t i = 0; i < edits->count; i++)
            if (text_equal(edits->items[i].name, listing.scopes[scope].file))
                files[scope] = edits->items[i].file;
    mark_listing(&listing, files, entry->observed[SIDE_AFTER]);
    return true;
}

bool source_edits_mark_runs(const Site *site, Error *error) {
    for (uint32_t i = 0; i < site->comparison->pairs.count; i++)
        if (!mark_entry(site, &site->entries[i], error))
            return false;
    return true;
}
