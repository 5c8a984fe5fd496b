/* ptxas.h: what `ptxas -v` says of each function. ptxas allocates registers after PTX, so only its
 * output, saved as x.ptxas.txt beside x.ptx, shows their number and the spills. */
#pragma once

#include "engine/base/error.h"
#include "engine/base/table.h"
#include "engine/model/metrics.h"

/* Lives in the arena given to ptxas_read, and borrows from the text. */
typedef struct {
    Interner functions;
    VECTOR(Metrics) metrics;
    Text architecture; /* that it compiled for; or empty */
} PtxasReport;

/* Lines that are not ptxas's are passed over. */
void ptxas_read(Arena *arena, Text text, PtxasReport *report);
/* Adds the metrics of a function, if the report has any. */
void ptxas_add_metrics(Arena *arena, const PtxasReport *report, Text symbol, Metrics *metrics);
