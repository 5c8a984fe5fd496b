/* run_case.h: one recorded case on a linked program. Runs repeat exactly, so whatever needs to
 * know how a run ends can run the case again. */
#pragma once

#include "engine/model/cases/cases.h"
#include "engine/vm/vm.h"

/* Start with the first four members; the first unit is the module of the inputs file. */
typedef struct CaseProgram {
    Arena *arena; /* the program's */
    VmProgram *program;
    const VmUnit *units;
    uint32_t unit_count;
    const struct FunctionSpellings *spellings; /* made when first needed */
    struct DataTypes *types;                   /* likewise */
    struct CaseProgram **moved;                /* the same, by address layout; see moved.h */
} CaseProgram;

typedef enum {
    CASE_FITS,
    CASE_STALE,    /* it was recorded for other code */
    CASE_ABSENT,   /* its function is not there, perhaps only because it was inlined */
    CASE_MISTAKEN, /* it cannot be right as it is written */
} CaseFit;

/* The case gets a run: one that happened, or one that says that the case is stale. */
static inline bool case_fit_gives_run(CaseFit fit) { return fit == CASE_FITS || fit == CASE_STALE; }

/* A case, checked against a program. It borrows both. */
typedef struct {
    CaseProgram *program;
    const Case *subject; /* as it is run: `written`, unless that was carried over */
    const Case *written;
    VmLimits limits;
    const VmFile *files; /* parallel to the case's */
    Digest input;
    const VmFunction *entry; /* NULL if the case is absent or has a mistake of its own */
    CaseFit fit;
    Text reason;  /* why it does not fit, starting with the key at fault */
    Text carried; /* which struct changed, if it fits because its objects were carried over */
} BoundCase;

/* contents holds those of the case's files. */
void case_bind(Arena *arena, CaseProgram *program, const Case *subject, const Text *contents,
               VmLimits limits, BoundCase *bound);

/* Whether an optimizer may have fitted the entry to its callers. */
bool case_entry_is_fitted(const BoundCase *bound);

typedef struct FinishedRun FinishedRun;     /* result.h */
typedef struct CaseArguments CaseArguments; /* arguments.h */

/* What follows a run; each member may be NULL. */
typedef struct {
    /* It also sees the constructors, whose steps count only for a case that runs main. */
    const VmObserver *observer;
    void *context; /* for the functions below; if there is an observer, they get its context */
    /* Both come after the constructors and before the entry is called. */
    void (*placed)(void *context, const CaseArguments *arguments);
    void (*starting)(void *context, Vm *vm);
    /* It gets the output too, as VmOptions.write would. */
    bool (*write)(void *context, int stream, Text bytes);
    RunProfile *profile;
    /* While the machine is as the run left it. */
    void (*finished)(void *context, const FinishedRun *run);
    /* Once all is summed up but the expectation; the machine is destroyed next. */
    void (*ended)(void *context, Vm *vm, const RunSummary *summary);
} CaseWatch;

/* The case must fit or be stale; a stale one is not run, and its summary says so. watch may be
 * NULL. A case that misses its expectation is run again, unwatched, under other address layouts. */
void case_run(Arena *arena, const BoundCase *bound, const CaseWatch *watch, RunSummary *summary);
/* Just one run, whose expectation is not checked. It has `effects` only if watch has `finished`. */
void case_run_once(Arena *arena, const BoundCase *bound, const CaseWatch *watch,
                   RunSummary *summary);
/* The summary of a case that irlens did not run: it is unsupported, for that reason. */
RunSummary case_summary_not_run(const BoundCase *bound, Text reason);
