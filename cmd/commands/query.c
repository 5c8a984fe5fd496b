/* query.c: irlens query. */
#include "cmd/row_printer.h"
#include "cmd/store_option.h"
#include "cmd/terminal.h"

static int print_list(void) {
    SCOPED(buffer_release) Buffer out = {0};
    buffer_add_string(&out, "Named queries, with parameters in order or as NAME=VALUE:\n");
    for (const NamedQuery *query = named_queries; query->name; query++)
        buffer_format(&out, "  %s %s\n      %s\n", query->name, query->parameters, query->summary);
    buffer_add_byte(&out, '\n');
    Error error;
    SCOPED(store_release) Store *store = store_open_empty(&error);
    if (!store)
        return print_error(&error);
    if (!store_describe_tables(store, &out, &error))
        return print_error(&error);
    return print_result(&out, EXIT_FINE);
}

static bool ask_store(const Arguments *arguments, const QuerySink *sink, Error *error) {
    SCOPED(store_release) Store *store = arguments_store(arguments, STORE_READ, error);
    if (!store)
        return false;
    return store_query(store, arguments->operands[0], arguments->operands + 1,
                       arguments->operand_count - 1, sink, error);
}

static int run(const Arguments *arguments) {
    if (arguments_flag(arguments, "list"))
        return print_list();
    if (arguments->operand_count == 0)
        return usage_error(arguments, "give SQL or a query's name; --list shows the names");
    SCOPED(row_printer_release) RowPrinter printer = {0};
    QuerySink sink;
    if (!row_printer_start(&printer, arguments, &sink))
        return EXIT_BAD_INPUT;
    WORKING_ON_FILE(text_of(arguments_store_path(arguments)));
    Error error;
    /* The store is closed before a table is printed, so that a pager keeps no writer waiting. */
    if (!ask_store(arguments, &sink, &error))
        return row_printer_finish(&printer, &error);
    return row_printer_finish(&printer, NULL);
}

const Command query_command = {
    .name = "query",
    .operands = "SQL|NAME [[PARAMETER=]VALUE]...",
    .summary = "ask the store with read-only SQL or a named query",
    .description =
        "Views hold commits, functions, metrics, runs and findings. Table-valued\n"
        "functions reach code, facts, observed values, traces, remarks and files.\n"
        "PARAMETER=VALUE sets :PARAMETER. JSON is an array of row objects, and CSV is safe\n"
        "to open in a spreadsheet.\n",
    .example = "irlens query --list\n"
               "irlens query function-history mix_add\n"
               "irlens query 'SELECT * FROM runs WHERE steps > :n' n=1000 --format csv\n",
    .most_operands = ANY_NUMBER,
    .options = (const Option[]){OPTION_DB,
                                OPTIONS_ROW_FORMAT,
                                {"list", 0, NULL, "list the named queries, views and functions"},
                                {0}},
    .run = run,
};
