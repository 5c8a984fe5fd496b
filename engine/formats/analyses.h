/* analyses.h: how a format joins the analyses of engine/ssa, and how they are run on a file.
 *
 * Every format gets the analyses of control flow, which need only a function's blocks and edges.
 * A format with SSA values also fills in a FormatAnalyses. Calls and the lattice are solved once
 * for the whole file, in a UnitAnalyses. All else is computed for one function at a time, in a
 * FunctionAnalysis, from which the Annotations that are stored and shown are made. */
#pragma once

#include "engine/formats/reader.h"
#include "engine/model/annotations.h"
#include "engine/ssa/divergence/divergence.h"
#include "engine/ssa/gpu/accesses.h"
#include "engine/ssa/lattice/lattice.h"

struct FormatAnalyses {
    /* Optional: makes what the Ssa of all the file's functions share. */
    bool (*share)(Arena *arena, Unit *unit, void **shared, Error *error);
    /* Leaves *ssa zero for a function that is not in SSA form. */
    bool (*ssa)(Arena *arena, Unit *unit, void *shared, uint32_t item, Ssa *ssa, Error *error);
    const DivergenceAdapter *divergence; /* optional */
    const LatticeAdapter *lattice;       /* optional */
    const GpuAdapter *gpu;               /* optional; needs both of those */
    /* Only if the Ssa's statements are not the listing's: the one that a statement is part of, or
     * NO_STATEMENT for a phi. */
    StatementId (*listed)(const void *function, StatementId statement);
    /* Optional, for a language whose compiler has done the inference: sets kind, text and lost_at
     * of the statements and of `returned`. The rest is already filled in. */
    void (*classify)(Arena *arena, const Uses *uses, Annotations *annotations);
    /* Optional, with the format's `cfg`: lets control flow be analysed with no listing or Ssa. */
    uint32_t (*statement_count)(const Unit *unit, uint32_t item);
};

/* What is known of a whole file: who calls whom, with what, and what comes back. */
typedef struct UnitAnalyses UnitAnalyses;

/* For a unit of any format. The result lives in arena, which must not outlive the unit's, and one
 * thread uses it at a time. On failure, fills error and returns NULL. */
UnitAnalyses *unit_analyses_prepare(Arena *arena, Unit *unit, Error *error);

/* All analyses of one function, with precise divergence; for a global, empty annotations. listing
 * is the item's. Adds the metrics loops and, where they apply, peak_live_values and
 * divergent_branches. The annotations live in arena, which may be short-lived. */
bool unit_analyses_annotate(Arena *arena, UnitAnalyses *analyses, uint32_t item,
                            const Listing *listing, Annotations *annotations, Metrics *metrics,
                            Error *error);

/* ---- Single analyses, for a caller that wants more detail or less work */

enum {
    ANALYSIS_DOMINATORS = 1 << 0,
    ANALYSIS_POST_DOMINATORS = 1 << 1,
    ANALYSIS_LOOPS = 1 << 2,
    ANALYSIS_CYCLES = 1 << 3,
    ANALYSIS_DIVERGENCE = 1 << 4,
    ANALYSIS_LATTICE = 1 << 5,
    ANALYSIS_LIVENESS = 1 << 6,
    ANALYSIS_CALLS = 1 << 7,
    ANALYSIS_ACCESSES = 1 << 8, /* which uses the lattice, and precise divergence */
    ANALYSIS_ALL = (1 << 9) - 1,
    ANALYSIS_PRECISE = 1 << 9, /* divergence may know better than LLVM */
};

struct UnitAnalyses {
    Unit *unit;
    uint32_t wanted; /* ANALYSIS_ flags */
    void *shared;
    /* These are zero unless the format has an Ssa and something that is wanted needs them. */
    SsaFunction *functions; /* by item */
    CallGraph calls;
    const Lattice *lattice;
};

/* What was not wanted or does not apply is zero. code.flow is always computed. */
typedef struct {
    Cfg cfg;
    SsaFunction code;
    Dominators post_dominators;
    Nest loops;
    Divergence divergence;
    const FunctionLattice *lattice;
    const StatementId *losses; /* see lattice_losses */
    const GpuFacts *gpu;       /* by statement */
} FunctionAnalysis;

/* unit_analyses_prepare, for some analyses only. */
UnitAnalyses *unit_analyses_select(Arena *arena, Unit *unit, uint32_t wanted, Error *error);
/* For a function. listing may be NULL. Adds the metrics that follow from what is wanted. */
bool function_analysis_compute(Arena *arena, const UnitAnalyses *analyses, uint32_t item,
                               const Listing *listing, FunctionAnalysis *analysis, Metrics *metrics,
                               Error *error);
/* Turns an analysis into the facts about each statement, block and cycle. */
void function_analysis_annotate(Arena *arena, const UnitAnalyses *analyses,
                                const FunctionAnalysis *analysis, uint32_t statement_count,
                                Annotations *annotations);
/* listed.c: for a format with `listed`, turns those into the facts of the listing's statements. */
void annotations_carry_to_listing(Arena *arena, const FormatAnalyses *format, const Uses *uses,
                                  uint32_t statement_count, Annotations *annotations);
