/* diff.c: what surrounds the rows of a diff. */
#include "report/panes/diff.h"

#include "report/panes/diff_rows.h"
#include "report/panes/listing.h"

enum { MOST_REMARKS = 40 };

void metrics_describe(View *view, const ItemPair *pair, bool only_changed) {
    const Metrics *metrics = &pair_item(pair).item->metrics;
    NamedMetric metric;
    for (uint32_t position = 0; metrics_next(metrics, &position, &metric);) {
        Change change = {.has_after = true, .after = metric.value};
        change.has_before = pair->before.item &&
                            metrics_find(&pair->before.item->metrics, metric.name, &change.before);
        if ((only_changed || metric.value == 0) &&
            (!change.has_before || change.before == change.after))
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

static Text source_name(const Subject *subject, uint32_t scope) {
    return subject->listing.scopes[scope].file;
}

/* The lines that one scope of the listing covers; range->text stays NULL if they are not known. */
static bool find_range(Sources *sources, const Subject *subject, uint32_t scope, SourceRange *range,
                       Error *error) {
    const Listing *listing = &subject->listing;
    const Scope *own = &listing->scopes[scope];
    const SourceText *text;
    if (!sources_find(sources, subject->side, subject->item.file, own->file, &text, error))
        return false;
    uint32_t first = own->line ? own->line : UINT32_MAX, last = own->line;
    for (uint32_t i = 0; text && i < listing->place_count; i++) {
        const Place *place = &listing->places[i];
        if (place->scope != scope || !place->line)
            continue;
        first = !own->line && place->line < first ? place->line : first;
        last = place->line > last ? place->line : last;
    }
    if (text && first <= last && last <= text->line_count)
        *range = (SourceRange){text, first, source_function_end(text, last)};
    return true;
}

/* Optimizing can drop a function's last lines on one side only, which is no change of source. */
static void even_out(SourceRange ranges[2]) {
    for (int side = SIDE_BEFORE; side <= SIDE_AFTER; side++) {
        SourceRange *shorter = &ranges[side];
        const SourceRange *longer = &ranges[!side];
        const uint32_t wanted = shorter->first + (longer->last - longer->first);
        if (wanted > shorter->last && wanted <= shorter->text->line_count &&
            !text_equal(shorter->text->lines[shorter->last - 1],
                        longer->text->lines[longer->last - 1]))
            shorter->last = wanted;
    }
}

static bool describe_scope(Page *page, View *view, Sources *sources, const Subject subjects[2],
                           const uint32_t scopes[2], Error *error) {
    SourceRange ranges[2] = {0};
    for (int side = SIDE_BEFORE; side <= SIDE_AFTER; side++)
        if (!find_range(sources, &subjects[side], scopes[side], &ranges[side], error))
            return false;
    if (!ranges[SIDE_BEFORE].text || !ranges[SIDE_AFTER].text)
        return true;
    view_flag(view, "has_source", true);
    even_out(ranges);
    SCOPED(buffer_release) Buffer rows = {0};
    diff_rows_of_source(page, ranges, &rows);
    if (!rows.length && !rows.failed)
        return true;
    View *item = view_item(view, "sources");
    view_text(item, "name", source_name(&subjects[SIDE_AFTER], scopes[SIDE_AFTER]));
    if (scopes[SIDE_AFTER])
        view_text(
            item, "inlined",
            page_short_name(page, subjects[SIDE_AFTER].listing.scopes[scopes[SIDE_AFTER]].name));
    view_take_markup(item, "rows", &rows);
    return true;
}

static Text scope_key(Arena *arena, const Scope *scope) {
    return arena_format(arena, "%.*s\n%.*s", TEXT_FORMAT(scope->name), TEXT_FORMAT(scope->file));
}

/* The function's own source, and that of each function that is inlined on both sides, unless its
 * name is overloaded. */
static bool describe_sources(Page *page, View *view, Sources *sources, const Subject subjects[2],
                             Error *error) {
    Arena *arena = &page->arena;
    const uint32_t counts[2] = {subjects[0].listing.scope_count, subjects[1].listing.scope_count};
    if (!counts[SIDE_BEFORE] || !counts[SIDE_AFTER])
        return true;
    Interner names = {0};
    uint32_t(*scopes)[2] = arena_zeroed_array(arena, counts[0] + counts[1], sizeof *scopes);
    for (int side = SIDE_BEFORE; side <= SIDE_AFTER; side++) {
        for (uint32_t i = 1; i < counts[side]; i++) {
            const uint32_t name =
                interner_add(arena, &names, scope_key(arena, &subjects[side].listing.scopes[i]));
            if (arena->failed)
                return error_memory(error);
            scopes[name][side] = scopes[name][side] ? UINT32_MAX : i;
        }
    }
    bool described = describe_scope(page, view, sources, subjects, (uint32_t[]){0, 0}, error);
    for (uint32_t i = 0; described && i < names.texts.count; i++)
        if (scopes[i][0] && scopes[i][0] != UINT32_MAX && scopes[i][1] &&
            scopes[i][1] != UINT32_MAX)
            described = describe_scope(page, view, sources, subjects, scopes[i], error);
    return described;
}

/* The inliner's costs and call sites shift with any edit, while its decision stays. */
static Text remark_key(const Remark *remark) {
    if (!text_is(remark->pass, "inline"))
        return remark->message;
    return text_slice(remark->message, 0, text_find(remark->message, "(cost="));
}

/* Remarks pair by their words, since their lines move with every comment. */
static void describe_remarks(Page *page, View *view, const RemarkList remarks[2]) {
    Interner messages[2] = {0};
    for (int side = SIDE_BEFORE; side <= SIDE_AFTER; side++)
        for (uint32_t i = 0; i < remarks[side].count; i++)
            interner_add(&page->arena, &messages[side], remark_key(&remarks[side].items[i]));
    for (int side = SIDE_BEFORE; side <= SIDE_AFTER; side++) {
        uint32_t told = 0;
        for (uint32_t i = 0; i < remarks[side].count && told < MOST_REMARKS; i++) {
            const Remark *remark = &remarks[side].items[i];
            if (interner_find(&messages[!side], remark_key(remark)) != TABLE_NONE)
                continue;
            interner_add(&page->arena, &messages[!side], remark_key(remark));
            View *item = view_item(view, "remarks");
            remark_describe(item, remark);
            view_string(item, "change", side == SIDE_BEFORE ? "removed" : "added");
            view_string(item, "label", side == SIDE_BEFORE ? "gone" : "new");
            told++;
        }
    }
}

bool diff_describe(Page *page, View *view, const SiteEntry *entry, Sources *sources,
                   const RemarkList remarks[2], const char *prefix, Error *error) {
    const ItemPair *pair = entry->pair;
    ListingDiff diff;
    Subject subjects[2];
    if (!comparison_diff(page->site->comparison, &page->arena, pair, &diff, error) ||
        !subject_describe(page, entry, SIDE_BEFORE, &diff.before.listing, &subjects[0], error) ||
        !subject_describe(page, entry, SIDE_AFTER, &diff.after.listing, &subjects[1], error))
        return false;
    SCOPED(buffer_release) Buffer rows = {0};
    diff_rows_of_code(page, &diff, subjects, prefix, &rows);
    view_take_markup(view, "rows", &rows);
    view_number(view, "lines_added", diff.lines_added);
    view_number(view, "lines_removed", diff.lines_removed);
    if (diff.blocks_moved)
        view_count(view, "blocks_moved", diff.blocks_moved, "block");
    if (!pair->before.item || !pair->after.item)
        return true;
    listing_describe_graph(page, view, &subjects[SIDE_AFTER], prefix, diff.after.blocks);
    describe_remarks(page, view,
                     (RemarkList[]){remarks_of_function(remarks[0], pair->before.item->symbol),
                                    remarks_of_function(remarks[1], pair->after.item->symbol)});
    return describe_sources(page, view, sources, subjects, error);
}
