/* merge.c: irlens merge. */
#include <sys/stat.h>

#include "cmd/store_option.h"
#include "cmd/stored_pair.h"
#include "cmd/terminal.h"
#include "engine/ingest/bases.h"
#include "engine/store/upkeep.h"

static bool is_same_file(const char *first, const char *second) {
    struct stat one, other;
    if (stat(first, &one) != 0 || stat(second, &other) != 0)
        return false;
    return one.st_dev == other.st_dev && one.st_ino == other.st_ino;
}

/* If store is NULL, this only makes sure that the others can be opened. */
static bool merge_each(const Arguments *arguments, Store *store, CommitList *merged, Error *error) {
    for (uint32_t i = 0; i < arguments->operand_count; i++) {
        const char *name = arguments->operands[i];
        if (is_same_file(name, arguments_store_path(arguments)))
            continue; /* `merge *.db` names the store itself too */
        WORKING_ON_FILE(text_of(name));
        progress_update(progress_bar(), "merging", i, arguments->operand_count, text_of(name));
        SCOPED(store_release) Store *other = store_open(name, STORE_READ, print_waiting, error);
        if (!other)
            return false;
        if (store && !store_merge(store, arguments->arena, other, merged, error))
            return false;
    }
    return true;
}

static bool merge(const Arguments *arguments, const WorkOptions *options, CommitList *merged,
                  Error *error) {
    /* A mistyped operand must not leave a new, empty store behind. */
    if (!merge_each(arguments, NULL, NULL, error))
        return false;
    SCOPED(store_release) Store *store = arguments_store(arguments, STORE_CREATE, error);
    if (!store)
        return false;
    SCOPED(transaction_abandon) Transaction transaction = {0};
    if (!transaction_begin(&transaction, store, error))
        return false;
    if (!merge_each(arguments, store, merged, error))
        return false;
    ProblemList warnings = {0};
    const Arrival arrival = {.repository = ".",
                             .base_branch = arguments_value(arguments, "base-branch", NULL),
                             .options = options,
                             .warnings = &warnings};
    if (!bases_follow_merge(arguments->arena, store, &arrival, merged, error))
        return false;
    for (uint32_t i = 0; i < warnings.count; i++)
        print_message("irlens: warning: %s", warnings.items[i].message.bytes);
    if (!stored_pairs_prepare(store, merged, options, error))
        return false;
    return transaction_commit(&transaction, error);
}

static int run(const Arguments *arguments) {
    WorkOptions options = {.progress = progress_bar()};
    if (!arguments_threads(arguments, &options.threads))
        return EXIT_BAD_INPUT;
    const char *path = arguments_store_path(arguments);
    WORKING_ON_FILE(text_of(path));
    Error error;
    CommitList merged = {0};
    if (!merge(arguments, &options, &merged, &error))
        return print_error(&error);
    print_message("merged %u commit%s into %s", merged.count, plural_ending(merged.count), path);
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
