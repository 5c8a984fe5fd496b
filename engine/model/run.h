/* run.h: what one case did, whether the VM ran it or a plugin did. */
#pragma once

#include "engine/base/digest.h"
#include "engine/base/error.h"
#include "engine/model/estimate.h"

typedef enum {
    OUTCOME_RETURNED,
    OUTCOME_EXITED,
    OUTCOME_TRAPPED,
    OUTCOME_LIMIT,
    OUTCOME_UNSUPPORTED,
    /* Of a native test. */
    OUTCOME_PASSED,
    OUTCOME_FAILED,
    OUTCOME_SKIPPED,
    OUTCOME_COUNT
} Outcome;

/* An inputs file or a plugin's record may name only the outcomes before this one. */
enum { OUTCOME_COUNT_OF_CASES = OUTCOME_PASSED };

extern const char *const outcome_names[OUTCOME_COUNT];

/* The guest returned from its entry or called exit. */
static inline bool outcome_is_normal_end(Outcome outcome) {
    return outcome == OUTCOME_RETURNED || outcome == OUTCOME_EXITED;
}

/* irlens stopped the run, so how far the guest got says nothing about the guest. */
static inline bool outcome_is_cut_short(Outcome outcome) {
    return outcome == OUTCOME_LIMIT || outcome == OUTCOME_UNSUPPORTED;
}

/* The figures that a plugin may leave out. Each is 0 then. */
enum {
    ABSENT_STEPS = 1 << 0,
    ABSENT_ALLOCATIONS = 1 << 1,
    ABSENT_BYTES = 1 << 2,
    ABSENT_DETAILS = 1 << 3, /* all that only irlens measures, such as cache misses */
};

/* The counted figures: name in JSON and SQL, member, and what says that it is absent. */
#define RUN_COUNTS(X)                                                                              \
    X("steps", steps, ABSENT_STEPS)                                                                \
    X("allocations", allocations, ABSENT_ALLOCATIONS)                                              \
    X("bytes_allocated", bytes_allocated, ABSENT_BYTES)                                            \
    X("peak_heap", peak_heap, ABSENT_DETAILS)                                                      \
    X("library_bytes", library_bytes, ABSENT_DETAILS)

typedef struct {
    uint64_t steps, allocations, bytes_allocated, peak_heap, library_bytes;
    Estimate estimate; /* the VM gives one only for a run that it profiles */
    /* The rest is only for a plugin's run. */
    uint64_t absent;
    uint64_t method; /* a hash; costs and states that were found in different ways do not compare */
    uint64_t timed_cycles; /* how long a native call took; 0 if it was not timed */
    uint64_t processor;    /* a hash of the one that it was timed on */
} RunCosts;

/* Whether the figure at that offset in RunCosts was measured. */
bool run_costs_have(const RunCosts *costs, size_t offset);

/* The runs of one native test, whose outcome and costs may vary. */
typedef struct {
    uint32_t count, failures;
    RunCosts least, greatest; /* of those that passed */
    /* It passes only among the other tests of its program. Its counts are those of a run alone,
     * which failed, so it has no cost. */
    bool needs_others;
} Repeats;

/* A statement of a run, such as the one that trapped or a call on the way to it. */
typedef struct {
    FunctionName function;
    StatementId statement;
    Text source_file;
    uint32_t source_line;
} RunPlace;

/* Small enough to load for every case of a commit. A run is (module, stage, case_name). */
typedef struct {
    Text module, stage, case_name;
    FunctionName entry;
    Digest input; /* of the case's arguments, stdin and files: equal means "the same case" */
    Outcome outcome;
    Text returned; /* JSON, spelt like an argument; empty for void */
    Text output;
    Digest result; /* outcome, return value, output and reachable memory; never an address */
    Digest state;  /* the same without the output, of which parts may be masked */
    Text message;  /* of a trap, a limit or what is unsupported */
    const RunPlace *stack; /* where it stopped, innermost first */
    uint32_t stack_depth;
    RunCosts costs;
    Text missed_expectation; /* "return: expected 3, got 4"; empty if met or absent */
    Text stale;              /* why the case no longer fits the code and was not run; else empty */
    bool fitted_entry;       /* the entry is internal, so an optimizer may have specialized it */
    /* Of the files that it wrote, its stderr and the globals that it changed. If this differs, the
     * two runs are worth contrasting. Zero for a plugin's run and for one that release 1.0 stored.
     */
    Digest effects;
    bool stop_expected; /* it trapped or hit a limit, as its `expect` says it should */
    Text carried; /* which struct changed, if the case's objects were carried over to it; else empty
                   */
    Repeats repeats; /* all zero but for a native test */
    /* Of a test, so that the VM can try it: a module of the executable that it starts,
     * or empty if that is not all IR; and its argv, each word with a zero byte after it. */
    Text program, arguments;
    Text refusal; /* why the VM could not follow the test, if it was tried */
} RunSummary;

static inline bool run_is_test(const RunSummary *run) { return run->outcome >= OUTCOME_PASSED; }

/* So its costs cannot be held against those of a run that came to its end. */
static inline bool run_stopped_early(const RunSummary *run) {
    return run->outcome == OUTCOME_TRAPPED || run->outcome == OUTCOME_LIMIT ||
           run->outcome == OUTCOME_FAILED;
}

/* The module that the VM assembles the run's program from. */
static inline Text run_home(const RunSummary *run) {
    return run_is_test(run) ? run->program : run->module;
}

/* The first difference that matters between two runs of one case. */
typedef struct {
    bool found;       /* else `description` says how far the runs agreed, or is empty */
    RunPlace place;   /* on the after side */
    Text description; /* "first differs at filter.c:41, iteration (2,7): 124, was 123" */
    uint64_t step_before, step_after;
} RunDifference;

typedef enum { VALUE_NONE, VALUE_INTEGER, VALUE_FLOAT, VALUE_POINTER, VALUE_TEXT } ValueKind;

/* bits is a sign-extended integer (i1: 0 or 1), a double, a guest address, or for VALUE_TEXT an
 * index into the texts of the profile or trace that holds it. */
typedef struct {
    uint64_t first, last, least, greatest;
    uint8_t kind; /* ValueKind; VALUE_NONE if the statement gave no value that can be shown */
    bool constant;
    uint32_t types; /* index of a text that counts run-time types, or UINT32_MAX */
    uint64_t allocations, bytes_allocated; /* by the statement, as far as a plugin tells */
} Observation;

typedef struct {
    FunctionName function;
    uint64_t calls, steps; /* its own steps, without its callees' */
    uint64_t allocations, bytes_allocated, library_bytes;
    uint64_t *block_counts;
    uint64_t *edge_counts;     /* block by block, in the order of each block's successors */
    Observation *observations; /* by StatementId */
    uint32_t block_count, edge_count, statement_count;
    Estimate estimate;
    uint64_t *block_cycles;  /* with the costs below; NULL if the run has no cycles */
    StatementCostList costs; /* in no particular order */
} FunctionProfile;

/* One call path. Deep recursion is counted in the first frame of the same function. */
typedef struct {
    uint32_t parent;   /* an earlier node, or UINT32_MAX */
    uint32_t function; /* index into the profile's functions */
    uint64_t steps;    /* its own */
} CallNode;

typedef struct {
    FunctionProfile *functions; /* those that ran; in the VM, in order of first call */
    CallNode *calls;
    Text *texts;
    uint32_t function_count, call_count, text_count;
} RunProfile;

/* The sum of its functions'. */
Estimate run_profile_estimate(const RunProfile *profile);
/* Whether the same functions ran, with the same steps, and took each edge as often. */
bool run_profiles_have_same_counts(const RunProfile *one, const RunProfile *other);
/* Widens the range to hold costs. */
void run_costs_widen(RunCosts *least, RunCosts *greatest, const RunCosts *costs);

/* Spells one of an observation's or a trace's values for people. */
void run_value_spell(ValueKind kind, uint64_t bits, const Text *texts, Buffer *out);

/* The unpackers borrow from blob. */
void run_summary_pack(const RunSummary *run, Buffer *out);
bool run_summary_unpack(Arena *arena, Text blob, RunSummary *run, Error *error);
void run_profile_pack(const RunProfile *profile, Buffer *out);
bool run_profile_unpack(Arena *arena, Text blob, RunProfile *profile, Error *error);
