/* run.c: irlens run, which is ingest and then report. */
#include "cmd/ingesting.h"
#include "cmd/reporting.h"
#include "cmd/store_option.h"
#include "cmd/terminal.h"
#include "engine/run/loaded_cases.h"

static int run(const Arguments *arguments) {
    ReportOptions options;
    if (!arguments_report(arguments, &options))
        return EXIT_BAD_INPUT;
    VerdictOptions printing;
    if (!arguments_verdict(arguments, &printing))
        return EXIT_BAD_INPUT;
    WORKING_ON_FILE(text_of(arguments_store_path(arguments)));
    IngestRequest request;
    FileSet files;
    if (!ingest_find_files(arguments, &request, &files))
        return EXIT_BAD_INPUT;
    fileset_list_origins(arguments->arena, &files, &options.overwriting.inputs);
    cases_list_named_files(arguments->arena, &files, &options.overwriting.inputs);
    Error error;
    if (!report_check_folder(&options, &error))
        return print_error(&error);
    SCOPED(store_release) Store *store = NULL;
    IngestResult result;
    const int ingest_status = ingest_files(arguments, &request, &files, &store, &result);
    if (!store)
        return ingest_status;
    const int report_status =
        report_and_judge(arguments, store, &result.commit, &options, &printing);
    return GREATER(ingest_status, report_status); /* bad input outranks a finding */
}

const Command run_command = {
    .name = "run",
    .operands = "PATH...",
    .summary = "store one commit's compiler output, compare it, and write its report",
    .description = "The main job: `ingest`, then `report`. Reads the compiler output and the ELF\n"
                   "binaries in each PATH, a folder or a file; analyses them; runs the cases of\n"
                   "*.inputs.json; archives all of it as one commit; compares that with its base;\n"
                   "writes the report and prints the verdict. A file that cannot be read is\n"
                   "reported, the rest get their report, and the status is 2.\n",
    .example = "irlens run build/ir\n"
               "irlens run build/ir --db nightly.db --out public --check --format markdown\n",
    .least_operands = 1,
    .most_operands = ANY_NUMBER,
    .options = (const Option[]){OPTIONS_INGEST, OPTIONS_REPORT, OPTION_CHECK, OPTIONS_VERDICT, {0}},
    .run = run,
};
