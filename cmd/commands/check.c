/* check.c: irlens check, the gate. */
#include "cmd/store_option.h"
#include "cmd/stored_pair.h"
#include "cmd/terminal.h"
#include "cmd/verdict_options.h"

static int run_check(const Arguments *arguments) {
    VerdictOptions options;
    if (!arguments_verdict(arguments, &options))
        return EXIT_BAD_INPUT;
    WorkOptions work = {.progress = progress_bar()};
    if (!arguments_threads(arguments, &work.threads))
        return EXIT_BAD_INPUT;
    WORKING_ON_FILE(text_of(arguments_store_path(arguments)));
    Error error;
    SCOPED(store_release) Store *store = arguments_store(arguments, STORE_DERIVE, &error);
    if (!store)
        return print_error(&error);
    const char *commit = arguments_value(arguments, "commit", NULL);
    const char *base = arguments_value(arguments, "base", NULL);
    Verdict verdict;
    if (!stored_pair_load(arguments->arena, store, commit, base, &work, &verdict, &error))
        return print_error(&error);
    return print_verdict(&verdict, &options);
}

const Command check_command = {
    .name = "check",
    .operands = "",
    .summary = "print a commit's findings, and fail if one is an error",
    .description =
        "Compares a stored commit with its base, or with any other. Exits with 1 if there\n"
        "is a new finding of severity `error` that has not been accepted. As JSON, it\n"
        "prints what report.json holds.\n",
    .example = "irlens check\n"
               "irlens check --commit 4f2a91c --base v1.2 --format markdown >comment.md\n",
    .options = (const Option[]){OPTION_DB, OPTIONS_STORED_PAIR, OPTIONS_VERDICT, OPTION_JOBS, {0}},
    .run = run_check,
};
