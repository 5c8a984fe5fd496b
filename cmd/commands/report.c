/* report.c: irlens report. */
#include "cmd/cleanup_options.h"
#include "cmd/report_options.h"
#include "cmd/store_option.h"
#include "cmd/stored_pair.h"
#include "cmd/terminal.h"
#include "engine/ingest/bases.h"
#include "engine/store/history.h"

typedef struct {
    const Arguments *arguments;
    ReportOptions options;
    Store *store;
    const StoredCommit *range; /* the commits of --range, oldest first */
} Request;

/* NULL on failure. */
static Verdict *load_verdict(const Request *request, Arena *arena, const char *commit,
                             Error *error) {
    const char *base = arguments_value(request->arguments, "base", NULL);
    const WorkOptions work = {.threads = request->options.threads,
                              .progress = request->options.progress};
    Verdict *verdict = ARENA_NEW(arena, Verdict);
    if (!stored_pair_load(arena, request->store, commit, base, &work, verdict, error))
        return NULL;
    arguments_cleanup(request->arguments, &verdict->cleanup);
    return verdict;
}

static bool write_one(const Request *request, Error *error) {
    const char *commit = arguments_value(request->arguments, "commit", NULL);
    const Verdict *verdict = load_verdict(request, request->arguments->arena, commit, error);
    if (!verdict)
        return false;
    return report_write(request->store, verdict, &request->options, error);
}

static const Verdict *judge_in_range(void *context, Arena *arena, uint32_t index, Error *error) {
    const Request *request = context;
    return load_verdict(request, arena, request->range[index].name.bytes, error);
}

/* The commits of "FIRST..LAST", oldest first. Either name may be left out. */
static bool find_range(Arena *arena, Store *store, Text range, CommitList *commits, Error *error) {
    const size_t dots = text_find(range, "..");
    const Text from = arena_copy_text(arena, text_slice(range, 0, dots));
    const Text to = text_from(range, dots + strlen(".."));
    StoredCommit first = {0}, last;
    if (from.length && !commit_require(arena, store, ".", from.bytes, &first, error))
        return false;
    if (!commit_require(arena, store, ".", to.length ? to.bytes : NULL, &last, error))
        return false;
    CommitList chain = {0};
    if (!store_load_chain(store, arena, last.id, UINT32_MAX, &chain, error))
        return false;
    for (uint32_t i = 0; i < chain.count; i++) {
        if (from.length == 0 || chain.items[i].id == first.id) {
            *commits = (CommitList){.items = chain.items + i, .count = chain.count - i};
            return true;
        }
    }
    return error_set(error, "%s is not among the commits that led to %s", first.name.bytes,
                     last.name.bytes);
}

static bool write_range(Request *request, Text range, Error *error) {
    CommitList commits = {0};
    if (!find_range(request->arguments->arena, request->store, range, &commits, error))
        return false;
    request->range = commits.items;
    const ReportRange reports = {.commits = commits.items,
                                 .count = commits.count,
                                 .judge = judge_in_range,
                                 .context = request};
    return report_write_range(request->store, &reports, &request->options, error);
}

static bool write_report(Request *request, const char *range, Error *error) {
    SCOPED(store_release) Store *store = arguments_store(request->arguments, STORE_DERIVE, error);
    if (!store)
        return false;
    request->store = store;
    if (range)
        return write_range(request, text_of(range), error);
    return write_one(request, error);
}

static int run(const Arguments *arguments) {
    Request request = {.arguments = arguments};
    if (!arguments_report(arguments, &request.options))
        return EXIT_BAD_INPUT;
    const char *range = arguments_value(arguments, "range", NULL);
    if (range && !strstr(range, ".."))
        return usage_error(arguments, "--range takes FIRST..LAST, not '%s'", range);
    if (range && arguments_flag(arguments, "commit"))
        return usage_error(arguments, "choose either --commit or --range");
    WORKING_ON_FILE(text_of(arguments_store_path(arguments)));
    Error error;
    if (!write_report(&request, range, &error))
        return print_error(&error);
    SCOPED(buffer_release) Buffer out = {0};
    report_index_path(arguments, &request.options, &out);
    buffer_add_byte(&out, '\n');
    return print_result(&out, EXIT_FINE);
}

const Command report_command = {
    .name = "report",
    .operands = "",
    .summary = "write the pages of a stored commit against its base",
    .description =
        "Writes index.html, report.json, functions.json and the pages that they link,\n"
        "from the store alone, and prints the index's path. The pages work from file://\n"
        "and fetch nothing. What an earlier report left in the folder is replaced. Any\n"
        "other file stays; if one is in a page's way, nothing is written.\n",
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
