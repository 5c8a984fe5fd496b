/* rules.h: what a rule is given, and the functions that rule_list.h names. A rule returns false
 * only if something could not be loaded, with the judge's error filled in. */
#pragma once

#include "engine/compare/judge.h"
#include "engine/compare/run_pairs.h"

/* A finding, with what it takes to order and fold it. */
typedef struct {
    Finding finding;
    RuleId rule;    /* RULE_COUNT for a plugin's */
    Text key;       /* what names its function across commits */
    Text origin;    /* names the code at fault; findings of one rule and origin may fold */
    Text edit;      /* names the edited source line or struct behind it, if known; likewise */
    bool inherited; /* the fault lies in a callee */
    bool one_cause; /* all findings of its rule and origin fold, also within one module */
    bool moving;    /* its `after` changes from night to night, and is no part of its id */
    bool came_back; /* its case had no good run on the base, so that what it shows is news again */
    bool is_of_kernel;   /* its function is a GPU's kernel */
    bool is_aside;       /* a note on a figure that the gate lets pass */
    bool names_function; /* as a leader, its id is made of its rule and its origin alone */
    bool is_withdrawn;   /* it has turned out to be no news */
    bool unignorable;    /* the commit's own settings can neither turn it off nor ignore it */
    Text id_figures[SIDE_COUNT]; /* what its id is made of in place of `before` and `after`; or
                                    empty */
    struct Root *root;           /* of an instability of types; or NULL */
    uint32_t leader;             /* 1 + the draft to fold it under, which may be itself; or 0 */
    double magnitude;            /* larger comes first */
} Draft;

/* One of the base's findings, under the names that its function and its case have now. */
typedef struct {
    Finding finding;
    bool stands;
    const RunSummary *run;       /* of its case on the commit's code; NULL if none happened */
    const RunContrast *contrast; /* of that run with its reference; or NULL */
    bool is_deleted;             /* its case went with its function */
} OpenFinding;

typedef struct {
    Arena *arena; /* of the findings */
    const Evidence *evidence;
    /* With the base; but with an older reference while a case or module of that is judged. */
    const Comparison *comparison;
    const Settings *settings;
    Error *error;
    VECTOR(Draft) drafts;
    VECTOR(OpenFinding) open; /* parallel to the evidence's earlier findings */
    HandleMap open_by_topic;
    HandleMap causes; /* from a function to the draft that best explains why it takes more steps */
    HandleMap no_faster; /* the functions that ran in a changed case whose cycles did not fall */
    struct {
        Arena arena;
        const FileSummary *file;
        RemarkList list;
    } remarks[2]; /* by Side: those that were last asked for */
    struct {
        Arena arena;
        const SnapshotDump *dump;
        PassHistory history;
    } passes[2];               /* likewise */
    struct SourceEdits *edits; /* what edits.c has found out so far, or NULL */
} Judge;

/* One side of a function. */
typedef struct {
    ItemRef item;
    Listing listing;
    Annotations annotations; /* all zero unless they fit the listing */
} LoadedCode;

/* A function of the commit. Its code is loaded when a rule first asks. */
typedef struct {
    Arena *arena; /* ends when all rules have seen the function */
    const ItemPair *pair;
    LoadedCode before, after;
    bool loaded;
    uint32_t first_draft;  /* the drafts from here on are about this function */
    StatementId *partners; /* see function_find_partners */
} JudgedFunction;

/* A case that ran on both sides with the same input, and whose result or cost differs. */
typedef struct {
    Arena *arena;
    const RunSummary *before, *after; /* before is the replayed one, where there is one */
    RunProfile profiles[2];           /* by Side */
    RunDifference difference;
    RunContrast contrast; /* from the summaries alone, if the case could not be run again */
    bool came_back;       /* the commit has the case, and the base had no good run of it */
    bool has_traces;      /* around the first difference, for the report */
} JudgedCase;

typedef bool CommitCheck(Judge *judge);
typedef bool CaseCheck(Judge *judge, RuleId rule, JudgedCase *judged);
typedef bool FunctionCheck(Judge *judge, RuleId rule, JudgedFunction *function);
/* Sets open->stands, unless the finding is fixed. */
typedef bool StandingCheck(Judge *judge, RuleId rule, OpenFinding *open);

typedef struct {
    CommitCheck *on_commit;
    CaseCheck *on_case;
    FunctionCheck *on_code;    /* for each function that was added or whose code differs */
    FunctionCheck *on_figures; /* for each function that is on both sides */
    /* Without it, a finding stands for as long as the rule finds it again. */
    StandingCheck *stands;
    bool runs_when_off; /* on_commit sees to the settings itself */
} Rule;

extern const Rule rule_functions[RULE_COUNT];

CommitCheck check_toolchain, check_expectations, check_stages, check_drift, check_unreadable,
    check_lost_modules, check_lost_cases, check_stale_cases, check_reach, check_unchecked_changes,
    check_new_cases, check_failed_tests, check_unsteady_tests, check_shards, check_loosening;
CommitCheck check_totals, check_stale_output, check_gcc_only_changes, check_footprint,
    check_existing_instabilities;
CaseCheck check_trap, check_result, check_cost;
FunctionCheck check_barriers, check_vector_loops, check_types, check_boxes, check_dispatch,
    check_branches, check_metric, check_inlining;
FunctionCheck check_waste, check_vector_accesses, check_read_only_loads, check_lost_barriers,
    check_new_work, check_occupancy;
StandingCheck kernel_finding_stands, occupancy_stands;
StandingCheck trap_stands, result_stands, cost_stands, statements_stand, vector_loss_stands,
    metric_stands, inlining_loss_stands, module_loss_stands, case_loss_stands,
    unchecked_change_stands, footprint_stands;

/* drafts.c: making findings. */

/* Numbers as people read them: "12,345"; and " (+38%)", " (3.1 times as many)" or, from 0, "". */
typedef struct {
    char text[48];
} Phrase;
Phrase phrase_count(int64_t number);
Phrase phrase_growth(int64_t before, int64_t after);
/* A name or a value for a sentence. */
#define BRIEF(judge, text) text_brief((judge)->arena, text).bytes
/* What goes before item `index` of a list of `count` in a sentence. */
const char *list_separator(uint32_t index, uint32_t count);

Draft draft_new(const Judge *judge, RuleId rule);
Draft draft_about_function(Judge *judge, RuleId rule, ItemRef function);
/* Its function is the case's entry until draft_blame names another. */
Draft draft_about_case(Judge *judge, RuleId rule, const RunSummary *run);
void draft_blame(Judge *judge, Draft *draft, FunctionName function);
/* Points it at a statement of its function, and at that statement's source line. */
void draft_locate(Judge *judge, Draft *draft, const Listing *listing, StatementId statement);
/* The same for the source line alone. */
void draft_place(Judge *judge, Draft *draft, const Listing *listing, uint32_t place);
/* Says that the fault lies in this source function, which may have been inlined. */
void draft_originate(Judge *judge, Draft *draft, const Listing *listing, uint32_t scope);
void draft_figures(Judge *judge, Draft *draft, int64_t before, int64_t after);
/* Appends a sentence to its cause. */
void draft_explain(Judge *judge, Draft *draft, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* "on the base", or "on its last good run, in monday", for the comparison at hand. */
const char *judge_reference_phrase(Judge *judge);
/* Gives it its message and keeps it. */
void draft_submit(Judge *judge, Draft *draft, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* lookups.c: what several rules look at. */

bool code_load(const Judge *judge, Arena *arena, Side side, ItemRef item, LoadedCode *code);
bool function_load(Judge *judge, JudgedFunction *function);
/* Sets function->partners: for each statement, the one that it was before, or NO_STATEMENT. */
void function_find_partners(JudgedFunction *function);
/* The function of an earlier finding as it is now, or NULL if it is gone. */
const ItemPair *finding_function(const Judge *judge, const Finding *finding);
/* They last until those of another file are asked for. */
bool judge_remarks(Judge *judge, Side side, ItemRef function, RemarkList *remarks);
/* NULL if the statement has no source line. */
const Place *statement_place(const Listing *listing, StatementId statement);
/* The innermost of its places that is the project's own, past what was inlined from libraries;
 * failing that, the innermost with a line; or NO_PLACE. */
uint32_t statement_own_place(const Listing *listing, StatementId statement);
/* Where it is in its function's own file, since a line of an inlined library tells the user little.
 */
uint32_t statement_place_in_own_file(const Listing *listing, StatementId statement);
/* "`%3 = call ...` (line 12)" */
const char *statement_cite(Judge *judge, const Listing *listing, StatementId statement);
/* Its first line as it is printed, in brief. */
const char *statement_quote(Judge *judge, const Listing *listing, StatementId statement);

static inline Threshold judge_threshold(const Judge *judge, RuleId rule, Text module) {
    return settings_of_module(judge->settings, module)->rules[rule].threshold;
}

/* edits.c: which edited source lines a changed function was compiled from. */

typedef struct {
    uint32_t count; /* 0 if there is none; the rest is about the first */
    Text file, code;
    uint32_t line;
    bool is_outside; /* it declares something that the function uses */
} EditedLine;

/* An edit on the preferred line is the only one that is told. */
bool function_find_edit(Judge *judge, const ItemPair *pair, uint32_t preferred_line,
                        EditedLine *edit);
/* Adds it to the cause, unless the draft has an edit already. */
void draft_quote_edit(Judge *judge, Draft *draft, const EditedLine *edit);
/* Finds and quotes them; with a profile, only those that ran. */
bool draft_explain_edit(Judge *judge, Draft *draft, const ItemPair *pair,
                        const FunctionProfile *profile);
/* The same for all that a test ran of the library; with `blame`, the draft moves to that line. */
bool draft_explain_library_edit(Judge *judge, Draft *draft, const RunProfile *profile, bool blame);

typedef enum { SOURCE_ARCHIVED, SOURCE_NOT_ARCHIVED, SOURCE_NONE_ARCHIVED } KnownSourceState;
/* Whether the commit has that source of the function's file, or else any other. */
bool source_find_state(Judge *judge, const ItemPair *pair, Text name, KnownSourceState *state);

/* passes.c: for size-up and vectorization-lost, adds the pass whose work differs most. */
bool draft_explain_passes(Judge *judge, Draft *draft, const ItemPair *pair);
/* What bisecting the passes found for the case; empty if nothing. */
bool case_find_pass_blame(Judge *judge, const RunSummary *run, Text *sentences);

/* root_groups.c: sets the leaders of the drafts that follow from an instability of types. */
void roots_group(Judge *judge);

/* toolchain.c: softens a draft on a cost, and folds it with its like, if the toolchain is its
 * cause. judged is the case that the draft is about, or NULL. */
bool draft_allow_for_toolchain(Judge *judge, Draft *draft, const JudgedCase *judged);

/* kernels.c: the subject of its findings, where another file has a share in the rule. */
#define KERNEL_SUBJECT "lanes"

/* occupancy.c: -1 if the occupancy fell by the rule's threshold, 1 if it rose, and else 0. */
int occupancy_direction(const Judge *judge, const ItemPair *pair);
void draft_explain_register_limit(Judge *judge, Draft *draft, ItemRef kernel);

/* results.c: the contrast of two runs as far as their summaries tell. */
bool contrast_summaries(Judge *judge, const RunSummary *before, const RunSummary *after,
                        RunContrast *contrast);

/* Names the changed functions that the case ran; with `blame`, the only one is at fault. */
bool draft_name_changed_functions(Judge *judge, const JudgedCase *judged, bool blame, Draft *draft);
/* Tells of the first difference of the two runs, and places the draft there. */
void draft_point_at_difference(Judge *judge, const JudgedCase *judged, Draft *draft);

/* tests.c: why a native test's rise (sign 1) or fall (-1) in cost is not to be trusted; or NULL. */
const char *test_cost_doubt(const Judge *judge, const JudgedCase *judged, const RunMeasure *measure,
                            int sign);
/* Moves the blame from the draft's statement to the function of the library that it stems from. */
void test_blame_library(Judge *judge, const Listing *listing, Draft *draft);
/* Says why the VM could not run a test, unless refusal is empty. */
void test_explain_refusal(Judge *judge, Text refusal, Draft *draft);
/* Adds the command that finds the commit at fault, if more than one lie between the two sides. */
void test_suggest_bisect(Judge *judge, const RunSummary *run, Draft *draft);

/* costs.c: notes which of the drafts from `first` on explain a rise in steps. */
void costs_note_causes(Judge *judge, uint32_t first);
void costs_note_functions_no_faster(Judge *judge, const JudgedCase *judged);
/* Whether the draft calls a function improved that ran in a case which is no faster. */
bool costs_belie(const Judge *judge, const Draft *draft);

/* open_findings.c: the findings of earlier commits. */

bool open_findings_review(Judge *judge);
/* A hash of a finding's rule and of its case or function. */
uint64_t finding_topic(const Finding *finding);
/* Whether a later finding of the rule replaces an open one on the same topic. */
bool rule_keeps_one_finding(RuleId rule);
/* For such a rule, the base's finding on the same topic, whether or not it stands; or NULL. */
OpenFinding *open_finding_like(const Judge *judge, const Finding *finding);
void open_findings_list(Judge *judge, FindingList *findings); /* appends those that stand */

/* folding.c: gives the drafts their ids and their final severities, drops the ignored ones, sets
 * apart those that the base had too, and folds and orders the rest. */
FindingList drafts_conclude(Judge *judge);
bool finding_is_ignored(const Settings *settings, const Finding *finding);

/* figures.c: a figure of a function that a rule watches. A sentence reads "f VERB 12 UNIT". */
typedef struct {
    RuleId rule;
    MetricId metric;
    const char *verb, *unit;
} CodeMeasure;

enum { CODE_MEASURE_COUNT = 4 };

extern const CodeMeasure code_measures[CODE_MEASURE_COUNT];
