/* pass_bisection.h: the first pass after which a case gives another result. */
#pragma once

#include "engine/passes/history.h"
#include "engine/run/loaded_cases.h"

typedef struct {
    const PassHistory *history;
    const LinkedProgram *program; /* its home module gives way to the versions */
    const LoadedCases *cases;
    const Case *subject;
} BisectionRequest;

typedef struct {
    bool has_changed;
    /* The last step with the old result and the first with a new one. Those between them cannot
     * run. */
    uint32_t good, bad;
    Text pass;      /* empty if the dump is too partial to tell */
    Text sentences; /* the pass, the results, where the runs part, and any undefined behaviour */
} PassBisection;

/* Fails if the case runs on no version. The texts live in arena. */
bool passes_bisect(Arena *arena, const BisectionRequest *request, PassBisection *bisection,
                   Error *error);
