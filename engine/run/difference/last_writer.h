/* last_writer.h: the statement of a run that gave one spot of its result its final content. */
#pragma once

#include "engine/model/contrast.h"
#include "engine/run/cases/run_case.h"

typedef struct {
    const VmFunction *function; /* NULL if the run never changed the spot */
    StatementId statement;
    uint64_t step;
} LastWriter;

/* Runs the case. Where a system header's code wrote the spot, the writer is the project's own
 * statement that called it. */
LastWriter last_writer_find(const BoundCase *bound, ResultSpot spot);
