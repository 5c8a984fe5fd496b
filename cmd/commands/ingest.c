/* ingest.c: irlens ingest. */
#include "cmd/ingesting.h"
#include "cmd/store_option.h"
#include "cmd/terminal.h"

static void describe_result(const IngestResult *result, Buffer *out) {
    const StoredCommit *commit = &result->commit;
    buffer_add_string(out, "Stored ");
    buffer_add_printable(out, commit->name);
    buffer_add_string(out, ": ");
    buffer_add_count(out, result->module_count, "file");
    buffer_add_string(out, ", ");
    buffer_add_count(out, result->function_count, "function");
    if (commit->base.length) {
        buffer_add_string(out, "; its base is ");
        buffer_add_printable(out, commit->base);
        buffer_add_string(out, ", ");
        buffer_add_printable(out, commit->base_reason);
    } else {
        buffer_add_string(out, "; it has no base");
    }
    buffer_add_string(out, ".\n");
}

static int ingest(const Arguments *arguments) {
    WORKING_ON_FILE(text_of(arguments_store_path(arguments)));
    IngestRequest request;
    FileSet files;
    if (!ingest_find_files(arguments, &request, &files))
        return EXIT_BAD_INPUT;
    SCOPED(store_release) Store *store = NULL;
    IngestResult result;
    const int status = ingest_files(arguments, &request, &files, &store, &result);
    if (!store)
        return status;
    SCOPED(buffer_release) Buffer out = {0};
    describe_result(&result, &out);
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
