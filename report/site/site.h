/* site.h: what all pages of one report share: which pages exist, who calls whom, and what the cases
 * saw. It is planned once, in one arena, and then read by every thread. */
#pragma once

#include "engine/compare/verdict.h"
#include "engine/listing/print.h"
#include "engine/store/store.h"
#include "report/html/template.h"
#include "report/site/observed.h"
#include "report/site/output.h"

typedef VECTOR(const Finding *) FindingRefs;

/* A function or a global; there is one for each pair of the comparison. */
typedef struct SiteEntry {
    const ItemPair *pair;
    ItemRef item;  /* the commit's, or if it was removed the base's */
    Text path;     /* of its page; empty if it has none */
    bool has_diff; /* page */
    const struct SiteEntry *first_stage, *next_stage; /* itself at each stage that has a page */
    VECTOR(const struct SiteEntry *) callers;
    FindingRefs findings;
    Observed *observed[2]; /* by Side; NULL if no case reached it */
} SiteEntry;

typedef struct {
    /* These are given. */
    const Comparison *comparison;
    const Templates *templates;
    CleanupOptions cleanup;
    /* So are these, but not for the page that stands alone. */
    Store *store;
    const Verdict *verdict;
    Output *output;
    Text folder; /* within the output, with its final slash, in the site of a range; else empty */
    bool only_changed;

    StoredCommit commit, base;
    CommitList chain;
    SiteEntry *entries;    /* parallel to the comparison's pairs */
    bool *module_has_page; /* parallel to its modules */
    bool *run_has_page;    /* parallel to its runs */
    bool *file_has_page;  /* parallel to the commit's files: its raw text is short enough to show */
    FindingRefs homeless; /* they name a function that neither commit has */
} Site;

bool site_plan(Arena *arena, Site *site, Error *error);

/* Each gives NULL if there is none. */
const SiteEntry *site_entry(const Site *site, Side side, FunctionName name);
/* What a symbol means in the code of `caller`. */
const SiteEntry *site_callee(const Site *site, const SiteEntry *caller, Text symbol);
const RunPair *site_run_of_finding(const Site *site, const Finding *finding);

/* With no base, nothing is "added". */
static inline Status entry_status(const Site *site, const SiteEntry *entry) {
    return site->comparison->before ? entry->pair->status : STATUS_SAME;
}
/* Whether there is anything to tell about it besides that it is the same. */
static inline bool entry_differs(const Site *site, const SiteEntry *entry) {
    return entry_status(site, entry) != STATUS_SAME || entry->pair->renamed ||
           entry->pair->relocated;
}
/* The same, less what has only moved within its source file. */
static inline bool entry_stands_out(const Site *site, const SiteEntry *entry) {
    return entry_status(site, entry) > STATUS_MOVED || entry->pair->renamed ||
           entry->pair->relocated;
}
bool run_differs(const Site *site, const RunPair *run);

/* path is below the site's own folder. */
bool site_write(const Site *site, Text path, Text content, Error *error);
/* The same; it fails if the buffer has, and releases it. */
bool site_write_buffer(const Site *site, Text path, Buffer *content, Error *error);
