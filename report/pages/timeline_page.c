/* timeline_page.c: each pass that changed a function, with its diff and figures. */
#include "report/pages/pages.h"
#include "report/panes/diff_rows.h"

/* Only two versions are in memory at a time. */
typedef struct {
    Arena arenas[2];
    ListedVersion listed[2];
    const ListedVersion *earlier; /* the last one that could be listed; or NULL */
    bool was_machine;
    unsigned turn;
} VersionPair;

static void version_pair_release(VersionPair *pair) {
    arena_release(&pair->arenas[0]);
    arena_release(&pair->arenas[1]);
}

static void describe_figures(View *view, const ListedVersion *earlier, const ListedVersion *later) {
    static const MetricId shown[] = {METRIC_INSTRUCTIONS, METRIC_BLOCKS, METRIC_LOOPS,
                                     METRIC_VECTOR_OPERATIONS};
    for (size_t i = 0; i < COUNT_OF(shown); i++)
        page_add_change(view, "cells",
                        (Change){earlier != NULL, true,
                                 earlier ? earlier->metrics.values[shown[i]] : 0,
                                 later->metrics.values[shown[i]], metric_more_is_better(shown[i])});
}

static void describe_diff(const Page *page, View *view, const SiteEntry *entry,
                          const ListedVersion *earlier, const ListedVersion *later) {
    SCOPED(page_release) Page scratch = {.site = page->site, .path = page->path};
    ListingDiff diff;
    listing_diff(&scratch.arena, earlier ? &earlier->listing : NULL, &later->listing, &diff);
    const Subject subjects[SIDE_COUNT] = {
        {entry, SIDE_BEFORE, entry->item, diff.before.listing,
         earlier ? earlier->annotations : (Annotations){0}},
        {entry, SIDE_AFTER, entry->item, diff.after.listing, later->annotations}};
    SCOPED(buffer_release) Buffer rows = {0};
    diff_rows_in_brief(&scratch, &diff, subjects, &rows);
    view_take_markup(view, "rows", &rows);
    view_format(view, "lines", "+%u −%u", diff.lines_added, diff.lines_removed);
}

static void describe_version(Page *page, const Timeline *timeline, const VersionCursor *cursor,
                             VersionPair *pair) {
    const PassVersion *version = cursor->version;
    const bool is_first = cursor->next == 1;
    View *view = view_item(page->view, "passes");
    const Text pass = pass_name_of(timeline->history, version);
    view_text(view, "pass", pass.length ? pass : TEXT("At the start"));
    view_number(view, "number", cursor->next - 1);
    if (version->kind != VERSION_WHOLE) {
        view_string(view, "remark",
                    version->kind == VERSION_REMOVED ? "removes the function"
                                                     : "the dump shows too little of this change");
        return;
    }
    if (!is_first && version[-1].kind == VERSION_PARTIAL)
        view_string(view, "remark", "with the changes that are not shown above");
    Arena *arena = &pair->arenas[pair->turn];
    ListedVersion *listed = &pair->listed[pair->turn];
    Error fault;
    arena_release(arena);
    if (!version_list(arena, timeline->definitions, timeline->function, version,
                      buffer_text(&cursor->text), listed, &fault)) {
        view_format(view, "remark", "cannot be read: %s", fault.message);
        return;
    }
    const ListedVersion *earlier = version->is_machine == pair->was_machine ? pair->earlier : NULL;
    describe_figures(view, earlier, listed);
    describe_diff(page, view, timeline->entry, earlier, listed);
    pair->earlier = listed;
    pair->was_machine = version->is_machine;
    pair->turn = !pair->turn;
}

bool timeline_page_write(const Site *site, const Timeline *timeline, Error *error) {
    SCOPED(page_release) Page page = {0};
    SCOPED(version_pair_release) VersionPair pair = {0};
    SCOPED(version_cursor_release) VersionCursor cursor = {.function = timeline->function};
    page_start(&page, site, timeline->entry->timeline, timeline->entry->item.item->display);
    heading_describe(&page, timeline->entry, "on_timeline");
    view_text(page.view, "warning", timeline->history->warning);
    while (version_cursor_next(&cursor))
        describe_version(&page, timeline, &cursor, &pair);
    return page_write(&page, "timeline.html", error);
}
