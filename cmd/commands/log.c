/* log.c: irlens log. */
#include "cmd/row_printer.h"
#include "cmd/store_option.h"
#include "engine/store/history.h"

enum { GIT_HASH_LENGTH = 40, SHORT_HASH_LENGTH = 12 };

static Cell text_cell(Text text) {
    return (Cell){text.length ? CELL_TEXT : CELL_NULL, .text = text};
}
static Cell number_cell(int64_t number) { return (Cell){CELL_INTEGER, .integer = number}; }

/* People get the start of a git hash, which every --commit takes. */
static Cell name_cell(const RowPrinter *printer, Text name) {
    const size_t digits = strspn(name.bytes, "0123456789abcdef");
    const Text suffix = text_from(name, digits);
    if (printer->format != ROWS_TABLE || digits < GIT_HASH_LENGTH ||
        (suffix.length > 0 && !text_is(suffix, "-dirty")))
        return text_cell(name);
    const Text brief =
        arena_format(printer->arena, "%.*s%s", SHORT_HASH_LENGTH, name.bytes, name.bytes + digits);
    return text_cell(brief.bytes ? brief : name);
}

static const char *const columns[] = {"commit",  "time",      "branch",       "base",
                                      "modules", "functions", "instructions", "cases",
                                      "steps",   "errors",    "warnings",     "subject"};

static bool add_commit(Store *store, const StoredCommit *commit, const QuerySink *sink,
                       Error *error) {
    Totals totals;
    if (!store_load_totals(store, commit, &totals, error))
        return false;
    const TimeText time = store_time_text(commit->time);
    const Cell cells[COUNT_OF(columns)] = {name_cell(sink->context, commit->name),
                                           text_cell(text_of(time.text)),
                                           text_cell(commit->branch),
                                           name_cell(sink->context, commit->base),
                                           number_cell(totals.files),
                                           number_cell(totals.functions),
                                           number_cell(totals.instructions),
                                           number_cell(totals.cases),
                                           number_cell((int64_t)totals.steps),
                                           number_cell(totals.findings[SEVERITY_ERROR]),
                                           number_cell(totals.findings[SEVERITY_WARNING]),
                                           text_cell(commit->subject)};
    return sink->row(sink->context, cells, error);
}

static int run(const Arguments *arguments) {
    RowPrinter printer;
    QuerySink sink;
    uint64_t limit = UINT64_MAX;
    if (!arguments_number(arguments, "limit", &limit) ||
        !row_printer_start(&printer, arguments, &sink))
        return EXIT_BAD_INPUT;
    const char *branch = arguments_value(arguments, "branch", NULL);
    Error error;
    CommitList commits = {0};
    Store *store = arguments_store(arguments, STORE_READ, &error);
    bool listed = store && store_list_commits(store, arguments->arena, &commits, &error) &&
                  sink.columns(sink.context, columns, COUNT_OF(columns), &error);
    for (uint32_t i = commits.count; listed && limit > 0 && i-- > 0;) {
        if (!branch || text_is(commits.items[i].branch, branch)) {
            listed = add_commit(store, &commits.items[i], &sink, &error);
            limit--;
        }
    }
    store_close(store);
    return row_printer_finish(&printer, listed ? NULL : &error);
}

const Command log_command = {
    .name = "log",
    .operands = "",
    .summary = "list the stored commits, newest first",
    .description = "Each row has a commit's base, its totals, and the errors and warnings that it\n"
                   "brought. Times are in UTC.\n",
    .example = "irlens log -n 10 --branch main\n",
    .options = (const Option[]){OPTION_DB,
                                {"branch", 0, "NAME", "only this branch"},
                                {"limit", 'n', "N", "at most this many"},
                                OPTIONS_ROW_FORMAT,
                                {0}},
    .run = run,
};
