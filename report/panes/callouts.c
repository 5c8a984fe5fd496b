/* callouts.c: a finding that knows no statement takes the first one of its source line. */
#include "report/panes/callouts.h"

#include "engine/base/files.h"
#include "report/panes/findings.h"

static uint64_t line_key(Text file, uint32_t line) { return hash_of(path_base_name(file), line); }

/* From a source line to the first statement that stems from it. */
static HandleMap index_lines(Arena *arena, const Listing *listing) {
    HandleMap firsts = {0};
    for (StatementId i = listing->statement_count; i-- > 0;) {
        for (uint32_t at = listing->statements[i].place; at != NO_PLACE;
             at = code_outer_place(listing, at)) {
            const Place *place = &listing->places[at];
            handle_map_set(arena, &firsts,
                           line_key(listing->scopes[place->scope].file, place->line), i);
        }
    }
    return firsts;
}

/* An open finding's line is kept up to date, but its statement is one of older code. */
static StatementId causing_statement(const Finding *finding, const Listing *listing,
                                     const HandleMap *lines) {
    if (!finding->since.length && finding->statement < listing->statement_count)
        return finding->statement;
    if (!finding->source_line)
        return NO_STATEMENT;
    const uint32_t first =
        handle_map_get(lines, line_key(finding->source_file, finding->source_line));
    return first == TABLE_NONE ? NO_STATEMENT : first;
}

/* The views of the findings that go under one statement. */
typedef VECTOR(const View *) Callout;

static Text render_callout(Page *page, const Callout *callout) {
    SCOPED(buffer_release) Buffer markup = {0};
    for (uint32_t i = 0; i < callout->count; i++)
        template_render(templates_find(page->site->templates, "finding.html"), callout->items[i],
                        &markup);
    return buffer_finish(&markup, &page->arena);
}

bool callouts_describe(SourcePane *pane, const Subject *subject, const Text **callouts,
                       Error *error) {
    Page *page = pane->page;
    const Listing *listing = &subject->listing;
    const FindingRefs *findings = &subject->entry->findings;
    if (!findings->count)
        return true;
    const HandleMap lines = index_lines(&page->arena, listing);
    Callout *under = ARENA_ARRAY(&page->arena, Callout, listing->statement_count);
    for (uint32_t i = 0; i < findings->count; i++) {
        const Finding *finding = findings->items[i];
        const StatementId statement = causing_statement(finding, listing, &lines);
        View *view =
            statement == NO_STATEMENT ? view_item(page->view, "findings") : view_new(&page->arena);
        finding_describe(page, view, finding);
        if (!source_pane_add_finding(pane, subject, finding, view, error))
            return false;
        if (statement == NO_STATEMENT)
            continue;
        VECTOR_PUSH(&page->arena, &under[statement], view);
        /* The statement may be out of sight, so a line above the code points to it. */
        finding_describe(page, view_item(page->view, "pointers"), finding);
    }
    Text *rendered = ARENA_ARRAY(&page->arena, Text, listing->statement_count);
    for (StatementId i = 0; i < listing->statement_count; i++)
        if (under[i].count)
            rendered[i] = render_callout(page, &under[i]);
    *callouts = rendered;
    return true;
}

bool callouts_describe_for_diff(Page *page, const SiteEntry *entry, Error *error) {
    if (!entry->findings.count)
        return true;
    Listing listing;
    if (!snapshot_listing(page->site->comparison->after, &page->arena, entry->item, &listing,
                          error))
        return false;
    const HandleMap lines = index_lines(&page->arena, &listing);
    for (uint32_t i = 0; i < entry->findings.count; i++) {
        View *view = view_item(page->view, "findings");
        finding_describe(page, view, entry->findings.items[i]);
        const StatementId statement = causing_statement(entry->findings.items[i], &listing, &lines);
        if (statement != NO_STATEMENT)
            view_format(view, "statement", "s%u", statement);
    }
    return true;
}
