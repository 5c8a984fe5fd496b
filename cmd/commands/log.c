/* log.c: irlens log. */
#include "cmd/row_printer.h"
#include "cmd/store_option.h"
#include "engine/compare/acceptances.h"
#include "engine/store/totals.h"

enum { GIT_HASH_LENGTH = 40, SHORT_HASH_LENGTH = 12 };

static Cell text_cell(Text text) {
    return (Cell){.kind = text.length ? CELL_TEXT : CELL_NULL, .text = text};
}

static Cell number_cell(int64_t number) { return (Cell){.kind = CELL_INTEGER, .integer = number}; }

/* A table is for people, who get the start of a git hash. Every --commit takes that. */
static Cell name_cell(const RowPrinter *printer, Text name) {
    const size_t digits = strspn(name.bytes, "0123456789abcdef");
    if (printer->format != ROWS_TABLE || digits < GIT_HASH_LENGTH)
        return text_cell(name);
    const Text suffix = text_from(name, digits);
    if (suffix.length > 0 && !text_is(suffix, "-dirty"))
        return text_cell(name);
    return text_cell(arena_format(printer->arena, "%.*s%.*s", SHORT_HASH_LENGTH, name.bytes,
                                  TEXT_FORMAT(suffix)));
}

static const char *const columns[] = {"commit",  "time",      "branch",       "base",
                                      "modules", "functions", "instructions", "cases",
                                      "steps",   "errors",    "warnings",     "subject"};

static bool add_commit(Store *store, const StoredCommit *commit, const QuerySink *sink,
                       Error *error) {
    Totals totals;
    FindingCounts findings;
    SCOPED(arena_release) Arena arena = {0};
    StoredCommit only = *commit;
    if (!store_load_totals(store, &(CommitList){.items = &only, .count = 1}, NULL, &totals,
                           error) ||
        !findings_count(&arena, store, commit, &findings, error))
        return false;
    const TimeText time = store_time_text(commit->time);
    const Cell cells[COUNT_OF(columns)] = {
        name_cell(sink->context, commit->name),
        text_cell(text_of(time.text)),
        text_cell(commit->branch),
        name_cell(sink->context, commit->base),
        number_cell(totals.files),
        number_cell((int64_t)totals.of[TOTAL_FUNCTIONS].whole),
        number_cell((int64_t)totals.of[TOTAL_INSTRUCTIONS].whole),
        number_cell(totals.cases),
        number_cell((int64_t)totals.of[TOTAL_STEPS].whole),
        number_cell(findings.counts[SEVERITY_ERROR]),
        number_cell(findings.counts[SEVERITY_WARNING]),
        text_cell(commit->subject)};
    return sink->row(sink->context, cells, error);
}

static bool list_commits(const Arguments *arguments, uint64_t limit, const QuerySink *sink,
                         Error *error) {
    SCOPED(store_release) Store *store = arguments_store(arguments, STORE_READ, error);
    if (!store)
        return false;
    CommitList commits = {0};
    if (!store_list_commits(store, arguments->arena, &commits, error))
        return false;
    if (!sink->columns(sink->context, columns, COUNT_OF(columns), error))
        return false;
    const char *branch = arguments_value(arguments, "branch", NULL);
    uint64_t listed = 0;
    for (uint32_t i = commits.count; i > 0 && listed < limit; i--) {
        const StoredCommit *commit = &commits.items[i - 1];
        if (branch && !text_is(commit->branch, branch))
            continue;
        if (!add_commit(store, commit, sink, error))
            return false;
        listed++;
    }
    return true;
}

static int run(const Arguments *arguments) {
    uint64_t limit = UINT64_MAX;
    if (!arguments_number(arguments, "limit", &limit))
        return EXIT_BAD_INPUT;
    SCOPED(row_printer_release) RowPrinter printer = {0};
    QuerySink sink;
    if (!row_printer_start(&printer, arguments, &sink))
        return EXIT_BAD_INPUT;
    WORKING_ON_FILE(text_of(arguments_store_path(arguments)));
    Error error;
    /* The store is closed before a table is printed, so that a pager keeps no writer waiting. */
    if (!list_commits(arguments, limit, &sink, &error))
        return row_printer_finish(&printer, &error);
    return row_printer_finish(&printer, NULL);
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
