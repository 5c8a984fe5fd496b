/* diff.c: what surrounds the rows of a diff. */
#include "report/panes/diff.h"

#include "engine/compare/source_shape.h"
#include "report/panes/diff_rows.h"
#include "report/panes/listing.h"
#include "report/sides.h"

enum { MOST_REMARKS = 40 };

void metrics_describe(View *view, const ItemPair *pair, bool only_changed) {
    const Metrics *metrics = &pair_item(pair).item->metrics;
    NamedMetric metric;
    for (uint32_t position = 0; metrics_next(metrics, &position, &metric);) {
        Change change = {.has_after = true, .after = metric.value};
        if (pair->before.item)
            change.has_before =
                metrics_find(&pair->before.item->metrics, metric.name, &change.before);
        const bool changed = change.has_before && change.before != change.after;
        if (!changed && (only_changed || metric.value == 0))
            continue;
        Text heading = metric.name;
        const char *list = only_changed ? "metrics" : "figures";
        for (int known = 0; known < METRIC_COUNT; known++) {
            if (text_is(metric.name, metric_names[known])) {
                heading = text_of(metric_headings[known]);
                list = "metrics";
                change.more_is_better = metric_more_is_better(known);
            }
        }
        view_text(page_add_change(view, list, change), "heading", heading);
    }
}

/* The lines that one scope of the listing covers; range->text stays NULL if they are not known. */
static bool find_range(Sources *sources, const Subject *subject, uint32_t scope, SourceRange *range,
                       Error *error) {
    const Listing *listing = &subject->listing;
    const Scope *own = &listing->scopes[scope];
    const SourceText *text;
    if (!sources_find(sources, subject->side, subject->item.file, own->file, &text, error))
        return false;
    if (!text)
        return true;
    /* It starts at its declaration, or if that is unknown at its lowest line. */
    uint32_t first = own->line ? own->line : UINT32_MAX, last = own->line;
    for (uint32_t i = 0; i < listing->place_count; i++) {
        const Place *place = &listing->places[i];
        if (place->scope != scope || !place->line)
            continue;
        if (!own->line)
            first = LESSER(first, place->line);
        last = GREATER(last, place->line);
    }
    if (first <= last && last <= text->line_count)
        *range =
            (SourceRange){.text = text, .first = first, .last = source_closing_line(text, last)};
    return true;
}

static Text last_line_of(const SourceRange *range) { return range->text->lines[range->last - 1]; }

/* Optimizing can drop a function's last lines on one side only, which is no change of source. */
static void even_out(SourceRange ranges[SIDE_COUNT]) {
    for (Side side = 0; side < SIDE_COUNT; side++) {
        SourceRange *shorter = &ranges[side];
        const SourceRange *longer = &ranges[side_opposite(side)];
        const uint32_t wanted = shorter->first + (longer->last - longer->first);
        if (wanted <= shorter->last || wanted > shorter->text->line_count)
            continue;
        if (!text_equal(last_line_of(shorter), last_line_of(longer)))
            shorter->last = wanted;
    }
}

static bool describe_scope(Page *page, View *view, Sources *sources,
                           const Subject subjects[SIDE_COUNT], const uint32_t scopes[SIDE_COUNT],
                           Error *error) {
    SourceRange ranges[SIDE_COUNT] = {0};
    for (Side side = 0; side < SIDE_COUNT; side++)
        if (!find_range(sources, &subjects[side], scopes[side], &ranges[side], error))
            return false;
    if (!ranges[SIDE_BEFORE].text || !ranges[SIDE_AFTER].text)
        return true;
    view_flag(view, "has_source", true);
    even_out(ranges);
    SCOPED(buffer_release) Buffer rows = {0};
    diff_rows_of_source(page, ranges, &rows);
    if (!rows.length)
        return true;
    const Scope *scope = &subjects[SIDE_AFTER].listing.scopes[scopes[SIDE_AFTER]];
    View *item = view_item(view, "sources");
    view_text(item, "name", scope->file);
    if (scopes[SIDE_AFTER] != 0)
        view_text(item, "inlined", page_short_name(page, scope->name));
    view_take_markup(item, "rows", &rows);
    return true;
}

static Text scope_key(Arena *arena, const Scope *scope) {
    return arena_format(arena, "%.*s\n%.*s", TEXT_FORMAT(scope->name), TEXT_FORMAT(scope->file));
}

/* In place of an inlined function's scope. Scope 0 is the function's own, so 0 is free. */
#define NOT_INLINED 0
#define OVERLOADED UINT32_MAX

static bool is_one_scope(uint32_t scope) { return scope != NOT_INLINED && scope != OVERLOADED; }

/* The function's own source, and that of each function that is inlined on both sides, unless its
 * name is overloaded. */
static bool describe_sources(Page *page, View *view, Sources *sources,
                             const Subject subjects[SIDE_COUNT], Error *error) {
    Arena *arena = &page->arena;
    const uint32_t counts[SIDE_COUNT] = {subjects[SIDE_BEFORE].listing.scope_count,
                                         subjects[SIDE_AFTER].listing.scope_count};
    if (!counts[SIDE_BEFORE] || !counts[SIDE_AFTER])
        return true;
    /* By name and then by side: the scope of the inlined function of that name. */
    Interner names = {0};
    uint32_t(*scopes)[SIDE_COUNT] =
        arena_zeroed_array(arena, counts[SIDE_BEFORE] + counts[SIDE_AFTER], sizeof *scopes);
    for (Side side = 0; side < SIDE_COUNT; side++) {
        for (uint32_t i = 1; i < counts[side]; i++) {
            const uint32_t name =
                interner_add(arena, &names, scope_key(arena, &subjects[side].listing.scopes[i]));
            scopes[name][side] = scopes[name][side] == NOT_INLINED ? i : OVERLOADED;
        }
    }
    if (!describe_scope(page, view, sources, subjects, (uint32_t[]){0, 0}, error))
        return false;
    for (uint32_t i = 0; i < names.texts.count; i++) {
        if (!is_one_scope(scopes[i][SIDE_BEFORE]) || !is_one_scope(scopes[i][SIDE_AFTER]))
            continue;
        if (!describe_scope(page, view, sources, subjects, scopes[i], error))
            return false;
    }
    return true;
}

static bool range_names(const SourceRange *range, Text name) {
    for (uint32_t line = range->first; range->text && line <= range->last; line++)
        if (source_line_names(range->text->lines[line - 1], name))
            return true;
    return false;
}

static bool is_named_outside(const SourceRange *ranges, uint32_t count, const NamedEdit *edit,
                             const EditedDeclaration *declaration) {
    bool is_named = false;
    for (const SourceRange *range = ranges; range < ranges + count; range++) {
        if (range->text && text_equal(range->text->name, edit->name) &&
            declaration->line >= range->first && declaration->line <= range->last)
            return false;
        is_named = is_named || range_names(range, declaration->name);
    }
    return is_named;
}

/* Quotes the edited macros, constants and fields that the function or its inlined code names. */
static bool describe_declarations(Page *page, View *view, Sources *sources, const Subject *subject,
                                  Error *error) {
    enum { MOST_QUOTED = 8, MOST_SCOPES = 40 };
    const NamedEdits *edits = &page->site->module_parts[subject->entry->pair->module].edited_files;
    const uint32_t count = edits->count ? LESSER(subject->listing.scope_count, MOST_SCOPES) : 0;
    SourceRange *ranges = ARENA_ARRAY(&page->arena, SourceRange, count);
    for (uint32_t i = 0; i < count; i++)
        if (!find_range(sources, subject, i, &ranges[i], error))
            return false;
    uint32_t quoted = 0;
    for (const NamedEdit *edit = edits->items; count && edit < edits->items + edits->count;
         edit++) {
        for (uint32_t i = 0; i < edit->file->declarations.count && quoted < MOST_QUOTED; i++) {
            const EditedDeclaration *declaration = &edit->file->declarations.items[i];
            if (!is_named_outside(ranges, count, edit, declaration))
                continue;
            View *item = view_item(view, "sources");
            view_text(item, "name", edit->name);
            view_text(item, "declared", declaration->name);
            SCOPED(buffer_release) Buffer rows = {0};
            diff_rows_around_line(edit->file, declaration->line, &rows);
            view_take_markup(item, "rows", &rows);
            quoted++;
        }
    }
    return true;
}

/* The inliner's costs and call sites shift with any edit, while its decision stays. */
static Text remark_key(const Remark *remark) {
    if (!text_is(remark->pass, "inline"))
        return remark->message;
    return text_slice(remark->message, 0, text_find(remark->message, "(cost="));
}

/* Remarks pair by their words, since their lines move with every comment. */
static void describe_remarks(Page *page, View *view, const RemarkList remarks[SIDE_COUNT]) {
    Interner messages[SIDE_COUNT] = {0};
    for (Side side = 0; side < SIDE_COUNT; side++)
        for (uint32_t i = 0; i < remarks[side].count; i++)
            interner_add(&page->arena, &messages[side], remark_key(&remarks[side].items[i]));
    for (Side side = 0; side < SIDE_COUNT; side++) {
        Interner *other = &messages[side_opposite(side)];
        uint32_t told = 0;
        for (uint32_t i = 0; i < remarks[side].count && told < MOST_REMARKS; i++) {
            const Remark *remark = &remarks[side].items[i];
            if (interner_find(other, remark_key(remark)) != TABLE_NONE)
                continue;
            interner_add(&page->arena, other, remark_key(remark)); /* so that it is told once */
            View *item = view_item(view, "remarks");
            remark_describe(item, remark);
            view_string(item, "change", side == SIDE_BEFORE ? "removed" : "added");
            view_string(item, "label", side == SIDE_BEFORE ? "gone" : "new");
            told++;
        }
    }
}

bool diff_describe(Page *page, View *view, const SiteEntry *entry, Sources *sources,
                   const RemarkList remarks[SIDE_COUNT], const char *prefix, Error *error) {
    const ItemPair *pair = entry->pair;
    ListingDiff diff;
    Subject subjects[SIDE_COUNT];
    Subject *before = &subjects[SIDE_BEFORE], *after = &subjects[SIDE_AFTER];
    if (!comparison_diff(page->site->comparison, &page->arena, pair, &diff, error))
        return false;
    if (!subject_describe(page, entry, SIDE_BEFORE, &diff.before.listing, before, error))
        return false;
    if (!subject_describe(page, entry, SIDE_AFTER, &diff.after.listing, after, error))
        return false;
    SCOPED(buffer_release) Buffer rows = {0};
    const uint64_t hidden = diff_rows_of_code(page, &diff, subjects, prefix, &rows);
    if (hidden)
        view_count(view, "hidden_facts", hidden, "line");
    view_string(view, "facts_class", hidden ? "hides-facts" : "");
    view_take_markup(view, "rows", &rows);
    view_number(view, "lines_added", diff.lines_added);
    view_number(view, "lines_removed", diff.lines_removed);
    if (diff.blocks_moved)
        view_count(view, "blocks_moved", diff.blocks_moved, "block");
    if (!pair->before.item || !pair->after.item)
        return true;
    listing_describe_graph(page, view, after, prefix, diff.after.blocks);
    const RemarkList own_remarks[SIDE_COUNT] = {
        remarks_of_function(remarks[SIDE_BEFORE], pair->before.item->symbol),
        remarks_of_function(remarks[SIDE_AFTER], pair->after.item->symbol)};
    describe_remarks(page, view, own_remarks);
    return describe_sources(page, view, sources, subjects, error) &&
           describe_declarations(page, view, sources, after, error);
}
