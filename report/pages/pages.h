/* pages.h: each kind of page. Every function writes its pages into the site's output. */
#pragma once

#include <assert.h>

#include "engine/store/history.h"
#include "report/site/sources.h"

/* What one thread holds while it writes the pages of one module. */
typedef struct {
    const Site *site;
    const ModulePair *module;
    Sources sources;
    RemarkList remarks[SIDE_COUNT];
    const ModuleHistory *history;
} ModuleWork;

/* index counts from the module's first entry. */
static inline const SiteEntry *module_work_entry(const ModuleWork *work, uint32_t index) {
    assert(index < work->module->pair_count);
    return &work->site->entries[work->module->first_pair + index];
}

/* The module's own page, its raw text, and all pages of its functions. */
bool module_pages_write(const Site *site, const ModulePair *module, Error *error);
bool function_page_write(ModuleWork *work, const SiteEntry *entry, Error *error);
bool diff_page_write(ModuleWork *work, const SiteEntry *entry, Error *error);
bool stages_page_write(ModuleWork *work, const SiteEntry *entry, Error *error);
bool raw_page_write(const Site *site, const ModulePair *module, const FileSummary *file,
                    Error *error);
/* With its trace data. */
bool case_page_write(const Site *site, const RunPair *run, Error *error);
bool index_page_write(const Site *site, Error *error);
bool history_page_write(const Site *site, Error *error);
bool tests_page_write(const Site *site, Error *error);         /* if there are cases */
bool edits_page_write(const Site *site, Error *error);         /* if a source was edited */
bool instabilities_page_write(const Site *site, Error *error); /* if there are any */
bool upgrade_page_write(const Site *site, Error *error);       /* if the toolchain changed */
bool timeline_page_write(const Site *site, const Timeline *timeline, Error *error);
bool functions_json_write(const Site *site, Error *error);
/* For open findings whose functions could be read in neither commit. */
bool absent_pages_write(const Site *site, Error *error);
/* Style sheets, scripts, and the names that the search box knows. */
bool assets_write(const Site *site, Error *error);

/* Appends to out, for a site that has no store and no output. */
bool standalone_page_add(const Site *site, Buffer *out, Error *error);

/* Pieces that several pages show. */

/* The name, tabs and figures above a function; tab is the flag to set for the open one. */
void heading_describe(Page *page, const SiteEntry *entry, const char *tab);
/* Adds a row to the page's list `cases`. */
void case_describe(Page *page, const RunPair *run);
/* Adds such rows, first for the cases with findings and then by growth. Returns how many there are.
 */
uint32_t tests_describe(Page *page, uint32_t most);
Change change_of_time(const RunPair *run); /* in cycles, or without those in steps */
/* Sets how many edited lines have code, and how many of those ran. */
void edits_describe_runs(Page *page);
/* Adds the project's trends and, if `listed`, a row for each commit. */
bool history_describe(Page *page, bool listed, Error *error);
/* Adds the list `toolchain`, and where that changed the list `totals`. */
void toolchain_describe(View *view, const Comparison *comparison);
void upgrade_describe_totals(Page *page);
/* Adds a chip for each status that some function has. */
void statuses_describe(View *view, const uint32_t counts[STATUS_COUNT]);
/* The same for errors and warnings. */
void severities_describe(View *view, const uint32_t counts[SEVERITY_COUNT]);
void commit_describe(Page *page, View *view, const StoredCommit *commit);
/* It is listed on the page of instabilities, and not on the index. */
bool finding_is_existing_instability(const Finding *finding);
/* "error", "warning", "note" or "quiet". */
const char *verdict_mood(const Verdict *verdict);
/* Appends the templates whose names have that ending: the stepper's, or else all the others. */
void assets_bundle(const Templates *templates, const char *ending, bool stepper, Buffer *out);
