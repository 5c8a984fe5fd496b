/* analyses.h: how a format joins the analyses, and how they are run on a file. */
#pragma once

#include "engine/facts/annotations.h"
#include "engine/formats/format.h"
#include "engine/ssa/divergence_adapter.h"
#include "engine/ssa/lattice_adapter.h"
#include "engine/ssa/uses.h"

struct FormatAnalyses {
    /* Optional: makes what the Ssa of all the file's functions share. */
    bool (*share)(Arena *arena, Unit *unit, void **shared, Error *error);
    /* Leaves *ssa zero for a function that is not in SSA form. */
    bool (*ssa)(Arena *arena, Unit *unit, void *shared, uint32_t item, Ssa *ssa, Error *error);
    const DivergenceAdapter *divergence; /* optional */
    const LatticeAdapter *lattice;       /* optional */
    /* Optional, for a language whose compiler has done the inference: sets kind, text and lost_at
     * of the statements and of `returned`. The rest is filled in. False if memory runs out. */
    bool (*classify)(Arena *arena, const Uses *uses, Annotations *annotations);
};

/* What is known of a whole file: who calls whom, with what, and what comes back. */
typedef struct UnitFacts UnitFacts;

/* For a unit of any format. The result lives in arena, which must not outlive the unit's, and one
 * thread uses it at a time. On failure, fills error and returns NULL. */
UnitFacts *unit_facts_prepare(Arena *arena, Unit *unit, Error *error);

/* All analyses of one function, with precise divergence; for a global, empty annotations. listing
 * is the item's. Adds the metrics loops and, where they apply, peak_live_values and
 * divergent_branches. The annotations live in arena, which may be short-lived. */
bool unit_facts_annotate(Arena *arena, UnitFacts *facts, uint32_t item, const Listing *listing,
                         Annotations *annotations, Metrics *metrics, Error *error);
