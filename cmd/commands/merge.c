/* merge.c: irlens merge. */
#include <sys/stat.h>

#include "cmd/command.h"
#include "cmd/terminal.h"
#include "engine/ingest/bases.h"
#include "engine/ingest/ingest.h"
#include "engine/store/upkeep.h"

static bool is_same_file(const char *first, const char *second) {
    struct stat one;
    struct stat other;
    return stat(first, &one) == 0 && stat(second, &other) == 0 && one.st_dev == other.st_dev &&
           one.st_ino == other.st_ino;
}

/* With no store, only makes sure that the others can be opened. */
static bool merge_each(const Arguments *arguments, const char *path, Store *store,
                       CommitList *merged, Error *error) {
    for (uint32_t i = 0; i < arguments->operand_count; i++) {
        const char *name = arguments->operands[i];
        if (is_same_file(name, path))
            continue; /* as `merge *.db` has it */
        progress_update(progress_bar(), "merging", i, arguments->operand_count, text_of(name));
        Store *other = store_open(name, STORE_READ, print_waiting, error);
        const bool done =
            other && (!store || store_merge(store, arguments->arena, other, merged, error));
        store_close(other);
        if (!done)
            return false;
    }
    return true;
}

static int run(const Arguments *arguments) {
    WorkOptions options = {.progress = progress_bar()};
    if (!arguments_threads(arguments, &options.threads))
        return EXIT_BAD_INPUT;
    const char *path = arguments_value(arguments, "db", DEFAULT_STORE);
    Error error;
    CommitList merged = {0};
    if (!merge_each(arguments, path, NULL, NULL, &error))
        return print_error(&error);
    Store *store = store_open(path, STORE_CREATE, print_waiting, &error);
    bool done = store && store_begin(store, &error) &&
                merge_each(arguments, path, store, &merged, &error) &&
                bases_adopt(arguments->arena, store,
                            arguments_value(arguments, "base-branch", NULL), &merged, &error);
    for (uint32_t i = 0; done && i < merged.count; i++)
        done = ingest_prepare_pair(store, merged.items[i].name, merged.items[i].base, &options,
                                   &error);
    done = done && store_end(store, &error);
    store_close(store);
    if (!done)
        return print_error(&error);
    print_message("merged %u commit%s into %s", merged.count, merged.count == 1 ? "" : "s", path);
    return EXIT_FINE;
}

const Command merge_command = {
    .name = "merge",
    .operands = "OTHER.db...",
    .summary = "join the stores of a CI matrix or of parallel jobs",
    .description =
        "Adds the other stores' commits and acceptances, and computes findings afresh. A\n"
        "commit that several hold gets the files of all. One path with two contents is\n"
        "refused, and then nothing is merged. The other stores are only read. A commit\n"
        "with no base gets one as in `ingest`, by the current folder's git repository.\n",
    .example = "irlens merge --db nightly.db shard-1.db shard-2.db\n",
    .least_operands = 1,
    .most_operands = ANY_NUMBER,
    .options = (const Option[]){OPTION_DB,
                                {"base-branch", 0, "NAME",
                                 "where to find a base if no ancestor is stored"},
                                OPTION_JOBS,
                                {0}},
    .run = run,
};
