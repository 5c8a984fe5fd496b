/* report_options.h: the options of the commands that write a report. */
#pragma once

#include "cmd/command.h"
#include "report/report.h"

#define OPTIONS_REPORT                                                                             \
    {"out", 'o', "DIR", "the report's folder (default " DEFAULT_REPORT ")"},                       \
        {"only", 0, "WHAT", "what gets pages: project (default), changed or all"},                 \
        {"templates", 0, "DIR", "files that replace the built-in templates"}, OPTION_FORCE,        \
        OPTION_CLEANUP

/* Reads OPTIONS_REPORT and OPTION_JOBS. Prints what is wrong and returns false. Before writing,
 * apply arguments_cleanup to the settings of the verdict's commit; it cannot fail after this. */
bool arguments_report(const Arguments *arguments, ReportOptions *options);
/* Appends the path of the report's index.html, fit for a terminal. */
void report_index_path(const Arguments *arguments, const ReportOptions *options, Buffer *out);
