/* test.c: irlens test, which builds a project, runs its tests natively, ingests and reports. */
#include "cmd/ingesting.h"
#include "cmd/reporting.h"
#include "cmd/store_option.h"
#include "cmd/terminal.h"
#include "cmd/testing_options.h"
#include "engine/base/files.h"
#include "engine/ingest/testing/merge_base.h"

static bool open_store(const Arguments *arguments, Store **store, Error *error) {
    if (!*store)
        *store = arguments_store(arguments, STORE_CREATE, error);
    return *store != NULL;
}

/* Sets *base to the stored commit that --base means, or to NULL if that cannot be the base. */
static bool prepare_base(const Arguments *arguments, Testing *testing, Store **store,
                         const char **base, Error *error) {
    const char *name = testing->request->ingest.base;
    if (file_exists(arguments_store_path(arguments)) && !open_store(arguments, store, error))
        return false;
    MergeBase found;
    if (!merge_base_find(arguments->arena, *store, testing->request, &found, error))
        return false;
    *base = found.name.length ? found.name.bytes : NULL;
    if (!*base || found.is_stored)
        return true;
    print_message("Testing the base, %.*s, first.", TEXT_FORMAT(commit_short_name(found.name)));
    if (!testing_build(testing, *base, error))
        return false;
    /* A commit that mends the build must be able to pass. */
    if (testing->build.failure.length) {
        print_warning("the merge base with %s does not build, so it is not the base:\n%.*s", name,
                      TEXT_FORMAT(testing->build.failure));
        *base = NULL;
        return true;
    }
    IngestResult result;
    if (!open_store(arguments, store, error))
        return false;
    return testing_store(testing, *store, *base, NULL, &result, error);
}

static int run(const Arguments *arguments) {
    ReportOptions options;
    if (!arguments_report(arguments, &options))
        return EXIT_BAD_INPUT;
    VerdictOptions printing;
    if (!arguments_verdict(arguments, &printing))
        return EXIT_BAD_INPUT;
    TestingRequest request;
    if (!arguments_testing(arguments, arguments->operand_count ? arguments->operands[0] : ".",
                           &request))
        return EXIT_BAD_INPUT;
    Error error;
    if (!report_check_folder(&options, &error))
        return print_error(&error);

    WORKING_ON_FILE(text_of(request.project));
    SCOPED(store_release) Store *store = NULL;
    SCOPED(testing_release) Testing testing = {.request = &request};
    const char *base = NULL;
    if (request.ingest.base && !prepare_base(arguments, &testing, &store, &base, &error))
        return print_error(&error);
    if (!testing_build(&testing, NULL, &error))
        return print_error(&error);
    if (testing.build.failure.length) {
        print_message("irlens: the project does not build:\n%.*s",
                      TEXT_FORMAT(testing.build.failure));
        return EXIT_BAD_INPUT;
    }
    IngestResult result;
    if (!open_store(arguments, &store, &error))
        return print_error(&error);
    if (!testing_store(&testing, store, request.ingest.commit, base, &result, &error))
        return print_error(&error);
    for (uint32_t i = 0; i < testing.build.notes.count; i++)
        print_warning("%.*s", TEXT_FORMAT(testing.build.notes.items[i]));
    const int ingest_status = print_ingest_problems(&testing.files, &result);
    const int report_status =
        report_and_judge(arguments, store, &result.commit, &options, &printing);
    return GREATER(ingest_status, report_status); /* bad input outranks a finding */
}

const Command test_command = {
    .name = "test",
    .operands = "[PROJECT] [-- CONFIGURE-ARG...]",
    .summary = "build a project, run its own tests, and say whether it got worse",
    .description =
        "Builds the project with CMake, Meson or cargo, optimized and with counters, in a\n"
        "cache folder. Runs each of its tests natively, stores the counts with the\n"
        "compiler's output, and goes on as `run` does. A test that fails, or that takes\n"
        "more cycles because of a change in the library, is an error. With --base REF, the\n"
        "merge base with REF is tested first, unless it is stored.\n"
        "This runs the project's build and tests with your rights.\n",
    .example = "irlens test --check --base origin/main\n"
               "irlens test --check -- -DBUILD_SHARED_LIBS=ON\n"
               "irlens test --build 'make all tests' --test 'make check'\n",
    .most_operands = 1,
    .takes_guest_arguments = true,
    .options = (const Option[]){OPTIONS_BUILD,
                                {"filter", 0, "PATTERN",
                                 "only the tests whose names hold this text or shell pattern"},
                                OPTIONS_INGEST,
                                OPTIONS_REPORT,
                                OPTION_CHECK,
                                OPTIONS_VERDICT,
                                {0}},
    .run = run,
};
