/* page.h: one page being made: its view, its links, and the frame that every page has.
 *
 *     SCOPED(page_release) Page page = {0};
 *     page_start(&page, site, TEXT("history.html"), TEXT("History"));
 *     view_text(page.view, "name", name);
 *     return page_write(&page, "history.html", error);
 *
 * All that is loaded or made for a page lives in its arena. */
#pragma once

#include "engine/store/totals.h"
#include "report/html/markup.h"
#include "report/paths.h"
#include "report/site/site.h"

typedef struct {
    const Site *site;
    Arena arena;
    Text path;
    View *view;
} Page;

/* Copies path. From then on the page must not move. */
void page_start(Page *page, const Site *site, Text path, Text title);
void page_release(Page *page);
/* Fills the template from the view, and writes that to the page's path. */
bool page_write(const Page *page, const char *template, Error *error);
/* Appends the template, filled from the view. */
void page_render(const Page *page, const char *template, Buffer *out);

/* The URL, from this page, of a path of the site. An empty path gives an empty URL. */
Text page_link(Page *page, Text path);
/* The same for a path that paths.h has just written; the buffer is released. */
Text page_take_link(Page *page, Buffer *path);
/* Each is empty if there is no such page. */
Text page_link_to_diff(Page *page, const SiteEntry *entry);
Text page_link_to_hunk(Page *page, const SiteEntry *entry, StatementId statement); /* in its diff */
Text page_link_to_module(Page *page, Text module, Text stage);
Text page_link_to_file_module(Page *page, const FileSummary *file);
Text page_link_to_case(Page *page, const RunPair *run);
Text page_link_to_statement(Page *page, FunctionName function, StatementId statement);
/* The commit's own report if the site has one, or else its row in the history. */
Text page_link_to_commit(Page *page, Text commit);
/* The stepper on a function's page, at one step of a case. */
Text page_link_to_step(Page *page, FunctionName function, const RunSummary *run, uint64_t step);

Text page_short_name(Page *page, Text name);
Text page_commit_name(Page *page, Text commit); /* with a git hash cut short */
/* Sets markup in which what the text has between backticks is code. */
void view_quoting(View *view, const char *name, Text text);
/* Sets `where` to "mix.c:11", unless line is 0. */
void where_describe(View *view, Text source_file, uint32_t line);
/* Sets `name`, and `whole_name` if that is longer. */
void page_describe_name(Page *page, View *view, Text display);
/* Sets name, link, module and stage, and status where there is a base. */
void page_describe_entry(Page *page, View *view, const SiteEntry *entry);

/* A figure on both sides; either may be absent. */
typedef struct {
    bool has_before, has_after;
    int64_t before, after;
    bool more_is_better;
} Change;

/* Adds one item to the named list, with `after`; and where the sides differ `before`, `delta`,
 * `growth`, `ratio` and `direction` ("worse" or "better"). figure.html and its like show it. */
View *page_add_change(View *view, const char *list, Change change);
/* The same with the whole total as `after`, and the change of the parts that both commits have. */
View *page_add_total(View *view, const char *list, const Total *total);
bool metric_more_is_better(MetricId metric);
Change change_of_metric(const ItemPair *pair, MetricId metric);
Change change_of_steps(const SiteEntry *entry);
Change change_of_cycles(const SiteEntry *entry);
/* Of cycles, where 0 means that there are none. */
Change change_of_estimate(uint64_t before, uint64_t after);
