/* report.c: irlens report. */
#include "cmd/cleanup_options.h"
#include "cmd/report_options.h"
#include "cmd/store_option.h"
#include "cmd/stored_pair.h"
#include "cmd/terminal.h"
#include "engine/base/files.h"
#include "engine/ingest/bases.h"
#include "engine/store/history.h"
#include "report/paths.h"

typedef struct {
    const Arguments *arguments;
    ReportOptions options;
    WorkOptions pipeline;
    Store *store;
    const StoredCommit *nights;
} Request;

/* NULL on failure. */
static Verdict *load_verdict(const Request *request, Arena *arena, const char *commit,
                             Error *error) {
    Verdict *verdict = ARENA_NEW(arena, Verdict);
    if (!verdict) {
        error_memory(error);
        return NULL;
    }
    if (!stored_pair_load(arena, request->store, commit,
                          arguments_value(request->arguments, "base", NULL), &request->pipeline,
                          verdict, error))
        return NULL;
    arguments_cleanup(request->arguments, &verdict->after->settings.cleanup);
    return verdict;
}

static bool write_one(const Request *request, Error *error) {
    const Arguments *arguments = request->arguments;
    const Verdict *verdict =
        load_verdict(request, arguments->arena, arguments_value(arguments, "commit", NULL), error);
    return verdict && report_write(request->store, verdict, &request->options, error);
}

static const Verdict *judge_night(void *context, Arena *arena, uint32_t night, Error *error) {
    const Request *request = context;
    return load_verdict(request, arena, request->nights[night].name.bytes, error);
}

static bool write_range(Request *request, Text range, Error *error) {
    Arena *arena = request->arguments->arena;
    const size_t dots = text_find(range, "..");
    const Text from = arena_copy_text(arena, text_slice(range, 0, dots));
    const Text to = text_from(range, dots + 2);
    StoredCommit first = {0}, last;
    CommitList chain = {0};
    if (!from.bytes)
        return error_memory(error);
    if ((from.length && !commit_require(arena, request->store, ".", from.bytes, &first, error)) ||
        !commit_require(arena, request->store, ".", to.length ? to.bytes : NULL, &last, error) ||
        !store_load_chain(request->store, arena, last.id, UINT32_MAX, &chain, error))
        return false;
    uint32_t start = 0;
    while (from.length && start < chain.count && chain.items[start].id != first.id)
        start++;
    if (start == chain.count)
        return error_set(error, "%s is not among the commits that led to %s", first.name.bytes,
                         last.name.bytes);
    request->nights = chain.items + start;
    const ReportRange nights = {chain.count - start, judge_night, request};
    return report_write_range(request->store, &nights, &request->options, error);
}

static int run(const Arguments *arguments) {
    Request request = {arguments};
    const char *range = arguments_value(arguments, "range", NULL);
    if (!arguments_report(arguments, &request.options))
        return EXIT_BAD_INPUT;
    if (range && !strstr(range, ".."))
        return usage_error(arguments, "--range takes FIRST..LAST, not '%s'", range);
    if (range && arguments_value(arguments, "commit", NULL))
        return usage_error(arguments, "choose either --commit or --range");
    request.pipeline = (WorkOptions){request.options.threads, request.options.progress};
    Error error;
    request.store = arguments_store(arguments, STORE_DERIVE, &error);
    const bool written = request.store && (range ? write_range(&request, text_of(range), &error)
                                                 : write_one(&request, &error));
    store_close(request.store);
    if (!written)
        return print_error(&error);
    SCOPED(buffer_release) Buffer out = {0};
    buffer_add_printable(
        &out, path_join(arguments->arena, text_of(request.options.folder), TEXT(PAGE_INDEX)));
    buffer_add_byte(&out, '\n');
    out.failed |= arguments->arena->failed;
    return print_result(&out, EXIT_FINE);
}

const Command report_command = {
    .name = "report",
    .operands = "",
    .summary = "write the pages of a stored commit against its base",
    .description =
        "Writes index.html, report.json, functions.json and the pages that they link,\n"
        "from the store alone, and prints the index's path. The pages work from file://\n"
        "and fetch nothing. What an earlier report left in the folder is removed; nothing\n"
        "else is.\n",
    .example = "irlens report --commit nightly-42 --base v1.0 --out public\n"
               "irlens report --range nightly-35..nightly-42 --only changed\n",
    .options = (const Option[]){OPTION_DB,
                                OPTIONS_STORED_PAIR,
                                {"range", 0, "A..B",
                                 "a report for each commit from A to B; either may be left out"},
                                OPTIONS_REPORT,
                                OPTION_JOBS,
                                {0}},
    .run = run,
};
