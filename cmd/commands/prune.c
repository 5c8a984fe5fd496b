/* prune.c: irlens prune. */
#include <sys/stat.h>
#include <time.h>

#include "cmd/store_option.h"
#include "cmd/stored_pair.h"
#include "cmd/terminal.h"
#include "engine/base/table.h"
#include "engine/compare/gaps.h"
#include "engine/store/upkeep.h"

enum { DEFAULT_KEEP = 100, SECONDS_A_DAY = 86400 };

/* --commit names what is removed, so no option of the policy may go with it. */
static bool check_commit_stands_alone(const Arguments *arguments) {
    static const char *const policy_options[] = {"keep", "thin", "max-age", "branch"};
    if (!arguments_flag(arguments, "commit"))
        return true;
    for (size_t i = 0; i < COUNT_OF(policy_options); i++) {
        if (arguments_flag(arguments, policy_options[i])) {
            usage_error(arguments, "--commit cannot go with --%s", policy_options[i]);
            return false;
        }
    }
    return true;
}

static bool read_policy(const Arguments *arguments, PrunePolicy *policy) {
    static const char *const periods[] = {"none", "day", "week", "month", NULL}; /* by Thinning */
    *policy = (PrunePolicy){.keep = DEFAULT_KEEP,
                            .not_before = INT64_MIN,
                            .branch = arguments_value(arguments, "branch", NULL)};
    if (!arguments_number(arguments, "keep", &policy->keep))
        return false;
    uint64_t days = UINT64_MAX;
    if (!arguments_number(arguments, "max-age", &days))
        return false;
    if (days < INT32_MAX)
        policy->not_before = time(NULL) - (int64_t)days * SECONDS_A_DAY;
    int thinning = THIN_WEEK;
    if (!arguments_choice(arguments, "thin", periods, &thinning))
        return false;
    policy->thinning = (Thinning)thinning;
    return check_commit_stands_alone(arguments);
}

/* Adds to `needed` the commits that this one is compared with, besides its base. */
static bool list_needed(Arena *arena, Store *store, const StoredCommit *commit, CommitList *needed,
                        Error *error) {
    SCOPED(arena_release) Arena scratch = {0};
    Settings settings;
    if (!settings_from_store(&scratch, store, commit->id, &settings, error))
        return false;
    for (uint32_t i = 0; i < settings.configs.count; i++) {
        const Text name = settings.configs.items[i].settings->pinned_base;
        StoredCommit pinned;
        if (!store_resolve_commit(store, arena, name, &pinned, error))
            return false;
        if (pinned.id != NO_COMMIT)
            VECTOR_PUSH(arena, needed, pinned);
    }
    GapList gaps;
    if (!gaps_load(&scratch, store, commit, &gaps, error))
        return false;
    StoredCommit last_good = {0};
    for (uint32_t i = 0; i < gaps.count; i++) {
        if (!gaps.items[i].open || text_equal(gaps.items[i].commit, last_good.name))
            continue;
        if (!store_find_commit(store, arena, gaps.items[i].commit, &last_good, error))
            return false;
        if (last_good.id != NO_COMMIT)
            VECTOR_PUSH(arena, needed, last_good);
    }
    return true;
}

/* Spares what the commits that stay need, and what those need in turn. */
static bool spare_needed(Arena *arena, Store *store, PrunePolicy *policy, Error *error) {
    CommitList all, doomed;
    if (!store_list_commits(store, arena, &all, error))
        return false;
    if (!store_plan_prune(store, arena, policy, &doomed, error))
        return false;
    /* Both lists are in one order. */
    for (uint32_t i = 0, next_doomed = 0; i < all.count; i++) {
        if (next_doomed < doomed.count && doomed.items[next_doomed].id == all.items[i].id)
            next_doomed++;
        else
            VECTOR_PUSH(arena, &policy->spared, all.items[i]);
    }
    HandleMap asked = {0};
    for (uint32_t i = 0; i < policy->spared.count; i++) {
        const StoredCommit commit = policy->spared.items[i];
        if (handle_map_get(&asked, (uint64_t)commit.id) != TABLE_NONE)
            continue;
        handle_map_set(arena, &asked, (uint64_t)commit.id, i);
        if (!list_needed(arena, store, &commit, &policy->spared, error))
            return false;
    }
    return true;
}

static bool choose_by_policy(Arena *arena, Store *store, PrunePolicy policy, CommitList *chosen,
                             Error *error) {
    if (!spare_needed(arena, store, &policy, error))
        return false;
    return store_plan_prune(store, arena, &policy, chosen, error);
}

/* The commits to remove. */
static bool choose(const Arguments *arguments, Store *store, const PrunePolicy *policy,
                   CommitList *chosen, Error *error) {
    const TextVector names = arguments_values(arguments, "commit");
    if (names.count == 0)
        return choose_by_policy(arguments->arena, store, *policy, chosen, error);
    for (uint32_t i = 0; i < names.count; i++) {
        StoredCommit commit;
        if (!store_require_commit(store, arguments->arena, names.items[i].bytes, &commit, error))
            return false;
        VECTOR_PUSH(arguments->arena, chosen, commit);
    }
    return true;
}

static bool remove_commits(const Arguments *arguments, Store *store, const PrunePolicy *policy,
                           CommitList *removed, Error *error) {
    SCOPED(transaction_abandon) Transaction transaction = {0};
    if (!transaction_begin(&transaction, store, error))
        return false;
    if (!choose(arguments, store, policy, removed, error))
        return false;
    CommitList rebased = {0};
    if (!store_remove_commits(store, arguments->arena, removed, &rebased, error))
        return false;
    const WorkOptions options = {.progress = progress_bar()};
    if (!stored_pairs_prepare(store, &rebased, &options, error))
        return false;
    return transaction_commit(&transaction, error);
}

static void list_commits(const char *verb, const CommitList *commits, Buffer *out) {
    for (uint32_t i = 0; i < commits->count; i++) {
        buffer_format(out, "%s ", verb);
        buffer_add_printable(out, commits->items[i].name);
        buffer_add_byte(out, '\n');
    }
    if (commits->count == 0)
        buffer_add_string(out, "no commit to remove\n");
}

static bool dry_run(const Arguments *arguments, const PrunePolicy *policy, Buffer *out,
                    Error *error) {
    SCOPED(store_release) Store *store = arguments_store(arguments, STORE_READ, error);
    if (!store)
        return false;
    CommitList chosen = {0};
    if (!choose(arguments, store, policy, &chosen, error))
        return false;
    list_commits("would remove", &chosen, out);
    return true;
}

static bool remove_and_compact(const Arguments *arguments, const PrunePolicy *policy, Buffer *out,
                               Error *error) {
    SCOPED(store_release) Store *store = arguments_store(arguments, STORE_WRITE, error);
    if (!store)
        return false;
    CommitList removed = {0};
    if (!remove_commits(arguments, store, policy, &removed, error))
        return false;
    list_commits("removed", &removed, out);
    return store_compact(store, error);
}

static double megabytes_of(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0)
        return 0;
    return (double)status.st_size / 1e6;
}

static int run(const Arguments *arguments) {
    PrunePolicy policy;
    if (!read_policy(arguments, &policy))
        return EXIT_BAD_INPUT;
    const char *path = arguments_store_path(arguments);
    WORKING_ON_FILE(text_of(path));
    SCOPED(buffer_release) Buffer out = {0};
    Error error;
    if (arguments_flag(arguments, "dry-run")) {
        if (!dry_run(arguments, &policy, &out, &error))
            return print_error(&error);
        return print_result(&out, EXIT_FINE);
    }
    const double size_before = megabytes_of(path);
    if (!remove_and_compact(arguments, &policy, &out, &error)) {
        print_flush(&out); /* if only compacting failed, the commits are gone all the same */
        return print_error(&error);
    }
    buffer_format(&out, "the store takes %.2f MB, and took %.2f MB\n", megabytes_of(path),
                  size_before);
    return print_result(&out, EXIT_FINE);
}

const Command prune_command = {
    .name = "prune",
    .operands = "",
    .summary = "thin old commits and free the space",
    .description =
        "On each branch the newest commits stay, and of the older ones the last of each\n"
        "week. So does the pinned_base of each commit that stays, and a base that is\n"
        "pinned with --base. A commit that loses its base keeps its findings, and is shown\n"
        "against the nearest one that is left. Whatever no commit needs is then freed,\n"
        "such as what a repeated ingest has replaced.\n",
    .example = "irlens prune --keep 30 --max-age 730\n"
               "irlens prune --branch old-feature --keep 0 --thin none\n",
    .options =
        (const Option[]){
            OPTION_DB,
            {"keep", 0, "N", "how many of each branch's newest commits stay (default 100)"},
            {"thin", 0, "PERIOD", "of the rest keep one a day, week (the default), month, or none"},
            {"max-age", 0, "DAYS", "remove whatever is older, on dead branches too"},
            {"branch", 0, "NAME", "prune only this branch"},
            {"commit", 0, "ID", "remove just this commit; repeatable"},
            {"dry-run", 0, NULL, "only say what would be removed"},
            {0}},
    .run = run,
};
