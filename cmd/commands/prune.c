/* prune.c: irlens prune. */
#include <sys/stat.h>
#include <time.h>

#include "cmd/command.h"
#include "cmd/terminal.h"
#include "engine/ingest/ingest.h"
#include "engine/store/upkeep.h"

enum { DEFAULT_KEEP = 100, SECONDS_A_DAY = 86400 };

static bool read_policy(const Arguments *arguments, PrunePolicy *policy) {
    static const char *const periods[] = {"none", "day", "week", "month", NULL};
    static const char *const policy_options[] = {"keep", "thin", "max-age", "branch"};
    *policy = (PrunePolicy){.keep = DEFAULT_KEEP,
                            .not_before = INT64_MIN,
                            .branch = arguments_value(arguments, "branch", NULL)};
    int thinning = THIN_WEEK;
    uint64_t days = UINT64_MAX;
    if (!arguments_number(arguments, "keep", &policy->keep) ||
        !arguments_number(arguments, "max-age", &days) ||
        !arguments_choice(arguments, "thin", periods, &thinning))
        return false;
    policy->thinning = (Thinning)thinning;
    if (days < INT32_MAX)
        policy->not_before = time(NULL) - (int64_t)days * SECONDS_A_DAY;
    for (size_t i = 0; arguments_flag(arguments, "commit") && i < COUNT_OF(policy_options); i++)
        if (arguments_flag(arguments, policy_options[i]))
            return !usage_error(arguments, "--commit cannot go with --%s", policy_options[i]);
    return true;
}

static bool choose(const Arguments *arguments, Store *store, const PrunePolicy *policy,
                   CommitList *doomed, Error *error) {
    if (!arguments_flag(arguments, "commit"))
        return store_plan_prune(store, arguments->arena, policy, doomed, error);
    uint32_t position = 0;
    for (const char *name; (name = arguments_next(arguments, "commit", &position));) {
        StoredCommit commit;
        if (!store_require_commit(store, arguments->arena, name, &commit, error))
            return false;
        if (!VECTOR_PUSH(arguments->arena, doomed, commit))
            return error_memory(error);
    }
    return true;
}

static bool prune(const Arguments *arguments, Store *store, const PrunePolicy *policy,
                  CommitList *doomed, Error *error) {
    const WorkOptions options = {.progress = progress_bar()};
    CommitList rebased = {0};
    bool pruned = store_begin(store, error) && choose(arguments, store, policy, doomed, error) &&
                  store_remove_commits(store, arguments->arena, doomed, &rebased, error);
    for (uint32_t i = 0; pruned && i < rebased.count; i++)
        pruned = ingest_prepare_pair(store, rebased.items[i].name, rebased.items[i].base, &options,
                                     error);
    return pruned && store_end(store, error);
}

static double megabytes_of(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 ? (double)status.st_size / 1e6 : 0;
}

static int run(const Arguments *arguments) {
    PrunePolicy policy;
    if (!read_policy(arguments, &policy))
        return EXIT_BAD_INPUT;
    const char *path = arguments_value(arguments, "db", DEFAULT_STORE);
    const bool dry = arguments_flag(arguments, "dry-run");
    const double size_before = megabytes_of(path);
    Error error;
    CommitList doomed = {0};
    Store *store = store_open(path, dry ? STORE_READ : STORE_WRITE, print_waiting, &error);
    const bool pruned = store && (dry ? choose : prune)(arguments, store, &policy, &doomed, &error);
    const bool compacted = pruned && (dry || store_compact(store, &error));
    store_close(store);
    if (!pruned)
        return print_error(&error);
    SCOPED(buffer_release) Buffer out = {0};
    for (uint32_t i = 0; i < doomed.count; i++) {
        buffer_add_string(&out, dry ? "would remove " : "removed ");
        buffer_add_printable(&out, doomed.items[i].name);
        buffer_add_byte(&out, '\n');
    }
    if (doomed.count == 0)
        buffer_add_string(&out, "no commit to remove\n");
    if (!dry && compacted)
        buffer_format(&out, "the store takes %.2f MB, and took %.2f MB\n", megabytes_of(path),
                      size_before);
    const int status = print_result(&out, EXIT_FINE);
    return compacted ? status : print_error(&error);
}

const Command prune_command = {
    .name = "prune",
    .operands = "",
    .summary = "thin old commits and free the space",
    .description =
        "On each branch the newest commits stay, and of the older ones the last of each\n"
        "week. A base that is pinned with --base stays too. A commit that loses its base\n"
        "is compared with the nearest one that is left. Whatever no commit needs is then\n"
        "freed, such as what a repeated ingest has replaced.\n",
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
