/* trace_data.h: a case's stored traces as scripts for the stepper, which loads them on demand.
 * templates/stepper.d.ts describes the data. */
#pragma once

#include "report/site/site.h"

/* Writes the commit's trace of the case, and the base's if the two runs have a first difference.
 * Thread-safe. */
bool trace_data_write(const Site *site, const RunPair *run, Error *error);

/* Appends the "#..." that opens a function page's stepper at a step of the commit's run. */
void trace_data_fragment(Text module, Text stage, Text case_name, uint64_t step, Buffer *out);
/* Appended to such a fragment, this makes the step one of the base's run. */
#define TRACE_FRAGMENT_BASE "&side=base"
