/* page.h: one page being made: its view, its links, and the frame that every page has. A lack of
 * memory is remembered in the page's arena and reported by page_finish. */
#pragma once

#include "report/html/markup.h"
#include "report/paths.h"
#include "report/site/site.h"

typedef struct {
    const Site *site;
    Arena arena;
    Text path;
    View *view;
} Page;

/* Takes and releases path. The page must not move until it is finished. */
void page_start(Page *page, const Site *site, Buffer *path, Text title);
void page_start_at(Page *page, const Site *site, Text path, Text title);
/* If `filled`, writes the page from the template; either way releases it. Returns `filled`, or
 * false on failure. */
bool page_finish(Page *page, bool filled, const char *template, Error *error);
/* Appends the template, filled from the view. */
void page_render(Page *page, const char *template, Buffer *out);

/* The URL, from this page, of a path of the site. An empty path gives an empty URL. */
Text page_link(Page *page, Text path);
/* The same for a path that paths.h has just written; the buffer is released. */
Text page_take_link(Page *page, Buffer *path);
/* Each is empty if there is no such page. */
Text page_link_to_diff(Page *page, const SiteEntry *entry);
Text page_link_to_module(Page *page, Text module, Text stage);
Text page_link_to_case(Page *page, const RunPair *run);
Text page_link_to_statement(Page *page, FunctionName function, StatementId statement);
/* The stepper on a function's page, at one step of a case. */
Text page_link_to_step(Page *page, FunctionName function, const RunSummary *run, uint64_t step);

Text page_short_name(Page *page, Text name);
Text page_commit_name(Page *page, Text commit); /* with a git hash cut short */
/* Sets name, link, module and stage, and status where there is a base. */
void page_describe_entry(Page *page, View *view, const SiteEntry *entry);

/* A figure on both sides; either may be absent. */
typedef struct {
    bool has_before, has_after;
    int64_t before, after;
    bool more_is_better;
} Change;

/* Adds one item to the named list, with `after`; and where the sides differ `before`, `delta`,
 * `growth` and `direction` ("worse" or "better"). figure.html and its like show it. */
View *page_add_change(View *view, const char *list, Change change);
bool metric_more_is_better(MetricId metric);
Change change_of_metric(const ItemPair *pair, MetricId metric);
Change change_of_steps(const SiteEntry *entry);
