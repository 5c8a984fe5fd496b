/* verdict_options.c: from options to a printed verdict. */
#include "cmd/verdict_options.h"

#include "cmd/terminal.h"

bool arguments_verdict(const Arguments *arguments, VerdictOptions *options) {
    int format = VERDICT_TEXT;
    if (!arguments_format(arguments, verdict_format_names, &format))
        return false;
    *options =
        (VerdictOptions){.format = (VerdictFormat)format,
                         .style = {.colour = terminal_wants_colour(),
                                   .everything = arguments_flag(arguments, "all"),
                                   .fail_open = arguments_flag(arguments, "fail-open"),
                                   .report_url = arguments_value(arguments, "report-url", NULL)}};
    return true;
}

int print_verdict(const Verdict *verdict, const VerdictOptions *options) {
    SCOPED(buffer_release) Buffer out = {0};
    verdict_write(verdict, options->format, options->style, &out);
    const bool fails = verdict_fails(verdict, options->style.fail_open);
    return print_result(&out, fails ? EXIT_FOUND : EXIT_FINE);
}
