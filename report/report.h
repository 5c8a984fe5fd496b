/* report.h: the static site of a report. It is made from the store alone, and its bytes depend on
 * nothing else: not on the time, the folder or the number of threads.
 *
 * A report is first planned and then written:
 *   site/   plans which pages exist (a Site), and owns the folder that they go to. Every link is
 *           made from the plan, so none is dead, and pages can be written in any order.
 *   pages/  has a file for each kind of page. Its functions "describe" the page: they fill a View,
 *           a tree of named values.
 *   panes/  describes the parts that several pages show: code, source, diffs, findings, trends.
 *   draw/   makes the pictures, as SVG.
 *   html/   renders a View through one of templates/, and escapes all text.
 * For example, function_page.c loads mix_add's listing, panes/listing.c sets the value `code` to
 * its rows, and templates/function.html places that with {code}.
 *
 * The other files here are what commands print: a verdict (verdict_*.c) and a diff (diff_*.c). */
#pragma once

#include "engine/base/destination.h"
#include "engine/base/workers.h"
#include "engine/store/store.h"

typedef struct Comparison Comparison;
typedef struct Verdict Verdict;

/* What gets pages. */
typedef enum {
    EXTENT_PROJECT, /* all of the project, and of other code what changed, is hot or has a finding
                     */
    EXTENT_CHANGED, /* what changed or has a finding */
    EXTENT_ALL
} ReportExtent;

typedef struct {
    const char *folder;    /* where the site goes */
    const char *templates; /* a folder whose files replace the built-in ones; or NULL */
    ReportExtent extent;
    unsigned threads;         /* 0 for one per processor */
    const Progress *progress; /* or NULL */
    Overwriting overwriting;
} ReportOptions;

/* Refuses a folder in which the user's files are in a report's way, as far as that can be told
 * before there is a verdict. Writes nothing. */
bool report_check_folder(const ReportOptions *options, Error *error);

/* Writes index.html, the pages that it links and their JSON, for the verdict's pair of commits.
 * Removes what an earlier report left in the folder, and nothing else. */
bool report_write(Store *store, const Verdict *verdict, const ReportOptions *options, Error *error);

/* The site of several commits: each gets a report in a folder of its own, under one index.
 * `judge` compares commit number `night` with its base and gives the verdict in arena; or NULL. */
typedef struct {
    const StoredCommit *commits; /* oldest first */
    uint32_t count;
    const Verdict *(*judge)(void *context, Arena *arena, uint32_t night, Error *error);
    void *context;
} ReportRange;

bool report_write_range(Store *store, const ReportRange *range, const ReportOptions *options,
                        Error *error);

/* Appends one page, which needs no other file, with all differences of a comparison. */
bool report_diff_page(const Comparison *comparison, Buffer *out, Error *error);
