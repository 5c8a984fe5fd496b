/* reporting.h: how `run` and `test` end. */
#pragma once

#include "cmd/report_options.h"
#include "cmd/verdict_options.h"
#include "engine/store/store.h"

#define OPTION_CHECK                                                                               \
    { "check", 0, NULL, "exit with 1 if there is a new finding of severity error" }

/* Writes the commit's report, prints its verdict, and returns the exit status. */
int report_and_judge(const Arguments *arguments, Store *store, const StoredCommit *commit,
                     const ReportOptions *options, const VerdictOptions *printing);
