/* report_options.c: mistakes are found when the options are read, before any long work. */
#include "cmd/report_options.h"

#include "cmd/cleanup_options.h"
#include "cmd/terminal.h"

bool arguments_report(const Arguments *arguments, ReportOptions *options) {
    static const char *const choices[] = {"changed", "all", NULL};
    int only = 1;
    CleanupOptions cleanup = cleanup_defaults;
    *options = (ReportOptions){.folder = arguments_value(arguments, "out", DEFAULT_REPORT),
                               .templates = arguments_value(arguments, "templates", NULL),
                               .progress = progress_bar()};
    if (!*options->folder)
        return !usage_error(arguments, "--out must name a folder");
    if (!arguments_choice(arguments, "only", choices, &only) ||
        !arguments_threads(arguments, &options->threads) || !arguments_cleanup(arguments, &cleanup))
        return false;
    options->only_changed = only == 0;
    return true;
}
