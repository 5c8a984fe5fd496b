/* merge.c: irlens merge. */
#include <sys/stat.h>

#include "cmd/store_option.h"
#include "cmd/stored_pair.h"
#include "cmd/terminal.h"
#include "engine/ingest/bases.h"
#include "engine/store/shards.h"
#include "engine/store/upkeep.h"

static bool is_same_file(const char *first, const char *second) {
    struct stat one, other;
    if (stat(first, &one) != 0 || stat(second, &other) != 0)
        return false;
    return one.st_dev == other.st_dev && one.st_ino == other.st_ino;
}

/* If store is NULL, this only makes sure that the others can be opened. */
static bool merge_each(const Arguments *arguments, Store *store, Merged *merged, Error *error) {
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

/* A sentence for each commit that lacks shards. */
static bool list_gaps(Arena *arena, Store *store, const CommitList *commits, TextVector *gaps,
                      Error *error) {
    for (uint32_t i = 0; i < commits->count; i++) {
        const StoredCommit *commit = &commits->items[i];
        TextVector missing = {0};
        if (!store_missing_shards(store, arena, commit->id, &missing, error))
            return false;
        if (missing.count == 0)
            continue;
        const Text gap = arena_format(arena, "commit '%s' lacks %s", commit->name.bytes,
                                      shards_describe(arena, &missing).bytes);
        VECTOR_PUSH(arena, gaps, gap);
    }
    return true;
}

static bool merge(const Arguments *arguments, const WorkOptions *options, Merged *merged,
                  TextVector *gaps, Error *error) {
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
    if (!bases_follow_merge(arguments->arena, store, &arrival, &merged->commits, error))
        return false;
    for (uint32_t i = 0; i < warnings.count; i++)
        print_message("irlens: warning: %s", warnings.items[i].message.bytes);
    if (!stored_pairs_prepare(store, &merged->commits, options, error))
        return false;
    if (!list_gaps(arguments->arena, store, &merged->commits, gaps, error))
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
    Merged merged = {0};
    TextVector gaps = {0};
    if (!merge(arguments, &options, &merged, &gaps, &error))
        return print_error(&error);
    const uint32_t count = merged.commits.count;
    print_message("merged %u commit%s into %s", count, plural_ending(count), path);
    for (uint32_t i = 0; i < merged.rebuilt.count; i++)
        print_message("commit '%s' was built again, and the later build replaces the earlier",
                      merged.rebuilt.items[i].name.bytes);
    for (uint32_t i = 0; i < gaps.count; i++)
        print_message("irlens: warning: %s, so `irlens check` fails", gaps.items[i].bytes);
    return EXIT_FINE;
}

const Command merge_command = {
    .name = "merge",
    .operands = "OTHER.db...",
    .summary = "join the stores of a CI matrix or of parallel jobs",
    .description =
        "Adds the other stores' commits and acceptances, and computes findings afresh. A\n"
        "commit that several hold gets the configs and shards of all, each from its latest\n"
        "build. Any other path with two contents is refused, and then nothing is merged.\n"
        "A commit that still lacks a shard is named, and fails `check`. The other stores\n"
        "are only read. A commit with no base gets one as in `ingest`, by the current\n"
        "folder's git repository.\n",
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
