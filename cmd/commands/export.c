/* export.c: irlens export. */
#include "cmd/store_option.h"
#include "cmd/terminal.h"
#include "engine/ingest/bases.h"
#include "engine/store/upkeep.h"

static int run(const Arguments *arguments) {
    const char *name = arguments_value(arguments, "commit", NULL);
    const char *folder = arguments_value(arguments, "out", "");
    if (!*folder)
        return usage_error(arguments, "--out must name the folder to write to");
    WORKING_ON_FILE(text_of(arguments_store_path(arguments)));
    Error error;
    SCOPED(store_release) Store *store = arguments_store(arguments, STORE_READ, &error);
    if (!store)
        return print_error(&error);
    StoredCommit commit;
    if (!commit_require(arguments->arena, store, ".", name, &commit, &error))
        return print_error(&error);
    uint32_t count = 0;
    const bool force = arguments_flag(arguments, "force");
    if (!store_export(store, commit.id, folder, force, &count, &error))
        return print_error(&error);
    print_message("exported %u file%s of %s to %s", count, plural_ending(count), commit.name.bytes,
                  folder);
    return EXIT_FINE;
}

const Command export_command = {
    .name = "export",
    .operands = "",
    .summary = "write a commit's input files, byte for byte",
    .description =
        "Each file goes to its path below the folder that was ingested, and is checked\n"
        "against its digest first. Sources from elsewhere are left out. An earlier export\n"
        "is replaced, but if one of its files was edited, nothing is written.\n",
    .example = "irlens export --commit 4f2a9c1 --out old\n",
    .options =
        (const Option[]){OPTION_DB,
                         {"commit", 0, "ID",
                          "the commit (default: the one that is checked out, else the newest)"},
                         {"out", 'o', "DIR", "where to write"},
                         OPTION_FORCE,
                         {0}},
    .run = run,
};
