/* reporting.c: from a commit that was just stored to its report and its verdict. */
#include "cmd/reporting.h"

#include "cmd/cleanup_options.h"
#include "cmd/terminal.h"
#include "engine/compare/share_verdict.h"

int report_and_judge(const Arguments *arguments, Store *store, const StoredCommit *commit,
                     const ReportOptions *options, const VerdictOptions *printing) {
    Verdict verdict;
    Error error;
    if (!verdict_load(arguments->arena, store, commit->name, commit->base, &verdict, &error))
        return print_error(&error);
    if (arguments_flag(arguments, "shard") &&
        !verdict_excuse_other_shards(arguments->arena, &verdict, &error))
        return print_error(&error);
    arguments_cleanup(arguments, &verdict.cleanup);
    if (!report_write(store, &verdict, options, &error))
        return print_error(&error);
    int status = print_verdict(&verdict, printing);
    if (status == EXIT_FOUND && !arguments_flag(arguments, "check"))
        status = EXIT_FINE;
    SCOPED(buffer_release) Buffer out = {0};
    buffer_add_string(&out, "Report: ");
    report_index_path(arguments, options, &out);
    if (printing->format != VERDICT_TEXT) {
        /* JSON, Markdown and JUnit must stand alone on stdout. */
        print_message("%s", buffer_string(&out));
        return status;
    }
    buffer_add_byte(&out, '\n');
    return print_result(&out, status);
}
