/* site.h: the plan of one report, which all its pages share.
 *
 * An *entry* is a function or a global, with all that pages want to know about it: where its page
 * is, who calls it, its findings, what the cases saw of it, and the same function at other stages.
 * The plan also says which modules, cases and raw files get a page. With `--only changed`, most do
 * not.
 *
 * Invariant: a page is written if and only if the plan has it, and a link is made only by asking
 * the plan. So no link is dead. For example, with `--only changed` an unchanged callee's entry has
 * an empty path, and a call to it shows as plain text.
 *
 * The plan is made once, in one arena. After that it is only read, by every thread. */
#pragma once

#include "engine/compare/rewrites.h"
#include "engine/compare/verdict.h"
#include "engine/listing/print.h"
#include "engine/passes/versions.h"
#include "engine/store/store.h"
#include "report/html/template.h"
#include "report/report.h"
#include "report/site/observed.h"
#include "report/site/output.h"
#include "report/site/short_names.h"

typedef VECTOR(const Finding *) FindingRefs;

/* A function or a global; there is one for each pair of the comparison. */
typedef struct SiteEntry {
    const ItemPair *pair;
    ItemRef item;  /* the commit's, or if it was removed the base's */
    Text path;     /* of its page; empty if it has none */
    bool has_diff; /* it also has a page that compares it with the base's */
    const struct SiteEntry *first_stage, *next_stage; /* itself at each stage that has a page */
    const struct SiteEntry *made_from; /* the one of those that it is shown beside; or NULL */
    VECTOR(const struct SiteEntry *) callers;
    FindingRefs findings;
    Text timeline;                  /* the path of the page on its passes; or empty */
    Observed *observed[SIDE_COUNT]; /* by Side; NULL if no case reached it */
} SiteEntry;

/* One function of a dump of passes, on the page of the first stage that has it. */
typedef struct {
    const SiteEntry *entry;
    const PassHistory *history;
    const Definitions *definitions;
    const PassFunction *function;
} Timeline;

/* A source that the commit edited, under the name that a module gives it. */
typedef struct {
    Text name;
    struct EditedFile *file;
} NamedEdit;

typedef VECTOR(NamedEdit) NamedEdits;

/* What belongs to one stage of one module, besides its entries. */
typedef struct {
    HandleVector files,
        runs; /* the commit's, as indices into its files and the comparison's runs */
    NamedEdits edited_files;
} ModuleParts;

typedef struct {
    /* These are given. */
    const Comparison *comparison;
    const Templates *templates;
    CleanupOptions cleanup;
    /* So are these, but not for the page that stands alone. */
    Store *store;
    const Verdict *verdict;
    Destination *output;
    Text folder; /* within the output, with its final slash, in the site of a range; else empty */
    const Interner *nights; /* in the site of a range, the commits that have a report; else NULL */
    ReportExtent extent;
    unsigned threads;

    StoredCommit commit, base;
    CommitList chain;      /* the commits that led to this one, oldest first */
    SiteEntry *entries;    /* parallel to the comparison's pairs */
    bool *module_has_page; /* parallel to its modules */
    bool *run_has_page;    /* parallel to its runs */
    bool *file_has_page; /* parallel to the commit's files: its raw text is short enough to show */
    ModuleParts *module_parts; /* parallel to the comparison's modules */
    FindingRefs *run_findings; /* parallel to its runs: the new ones, the open, then the accepted */
    /* A list of findings for each function that neither commit has. */
    VECTOR(FindingRefs) absent;
    HandleMap absent_by_name;
    uint32_t functions_without_page;
    ShortNames short_names;
    NamedEdits edited_files; /* each once */
    VECTOR(Timeline) timelines;
    Rewrites rewrites; /* all zero unless the toolchain changed */
} Site;

bool site_plan(Arena *arena, Site *site, Error *error);
/* The first part of site_plan, which is all that the page that stands alone needs. */
bool site_plan_entries(Arena *arena, Site *site, Error *error);

/* Each gives NULL if there is none. */
const SiteEntry *site_entry(const Site *site, Side side, FunctionName name);
/* What a symbol means in the code of `caller`. */
const SiteEntry *site_callee(const Site *site, const SiteEntry *caller, Text symbol);
const RunPair *site_run_of_finding(const Site *site, const Finding *finding);

static inline const FindingRefs *site_findings_of_run(const Site *site, const RunPair *run) {
    return &site->run_findings[run - site->comparison->runs.items];
}
static inline const ModuleParts *site_module_parts(const Site *site, const ModulePair *module) {
    return &site->module_parts[module - site->comparison->modules.items];
}

static inline bool site_has_edits(const Site *site) { return site->edited_files.count > 0; }

/* With no base, nothing is "added". */
static inline Status entry_status(const Site *site, const SiteEntry *entry) {
    return site->comparison->before ? entry->pair->status : STATUS_SAME;
}
/* entry may be NULL. */
static inline bool entry_has_page(const SiteEntry *entry) { return entry && entry->path.length; }
static inline bool entry_was_renamed_or_relocated(const SiteEntry *entry) {
    return entry->pair->renamed || entry->pair->relocated;
}
/* Whether there is anything to tell about it besides that it is the same. */
static inline bool entry_differs(const Site *site, const SiteEntry *entry) {
    return entry_status(site, entry) != STATUS_SAME || entry_was_renamed_or_relocated(entry);
}
/* As entry_differs, but false for what has only moved within its source file. */
static inline bool entry_stands_out(const Site *site, const SiteEntry *entry) {
    return status_changes_code_or_facts(entry_status(site, entry)) ||
           entry_was_renamed_or_relocated(entry);
}
bool run_differs(const Site *site, const RunPair *run);

/* path is below the site's own folder. */
bool site_write(const Site *site, Text path, Text content, Error *error);
