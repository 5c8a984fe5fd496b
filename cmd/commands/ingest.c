/* ingest.c: irlens ingest. */
#include "cmd/ingesting.h"
#include "cmd/terminal.h"

static int ingest(const Arguments *arguments) {
    Store *store;
    IngestResult result;
    const int status = ingest_operands(arguments, &store, &result);
    if (!store)
        return status;
    store_close(store);
    SCOPED(buffer_release) Buffer out = {0};
    buffer_add_string(&out, "Stored ");
    buffer_add_printable(&out, result.commit.name);
    buffer_format(&out, ": %u file%s, %u function%s; ", result.module_count,
                  result.module_count == 1 ? "" : "s", result.function_count,
                  result.function_count == 1 ? "" : "s");
    if (result.commit.base.length) {
        buffer_add_string(&out, "its base is ");
        buffer_add_printable(&out, result.commit.base);
        buffer_add_string(&out, ", ");
        buffer_add_printable(&out, result.commit.base_reason);
    } else
        buffer_add_string(&out, "it has no base");
    buffer_add_string(&out, ".\n");
    return print_result(&out, status);
}

const Command ingest_command = {
    .name = "ingest",
    .operands = "PATH...",
    .summary = "store one commit's compiler output, without writing a report",
    .description =
        "Reads the compiler output in each PATH, a folder or a file. Analyses it, runs the\n"
        "cases of *.inputs.json, archives all of it as one commit and compares that with\n"
        "its base. Ingesting a commit again replaces it. A file that cannot be read is\n"
        "archived and reported, the rest is stored, and the status is 2.\n",
    .example = "irlens ingest build/ir --db nightly.db --config gcc-release\n",
    .least_operands = 1,
    .most_operands = ANY_NUMBER,
    .options = (const Option[]){OPTIONS_INGEST, {0}},
    .run = ingest,
};
