/* store_merge_test.c: merging and pruning change no verdict that they should not. Each row is what
 * a CI would run, a command a line, in a folder of its own. */
#include "tests/support/script.h"

#define CHECK(status)                                                                              \
    { "check", status }
#define OPEN(rules)                                                                                \
    { "query SELECT group_concat(rule) FROM open_findings", 0, rules }
#define FAILING {"ingest one"}, {"ingest two"}, CHECK(1)
#define ACCEPT(store)                                                                              \
    { "accept result-changed -m fine --db " store }
#define WITHDRAW(store)                                                                            \
    { "accept result-changed --withdraw --db " store, 0, "Reopened" }
/* `one` and `two` differ in what a.ll returns. */
#define RETURNS(values)                                                                            \
    { "query SELECT group_concat(return) FROM results", 0, "\n" values "\n" }

static const Script acceptances[] = {
    {"an old copy brings no acceptance back",
     {FAILING,
      ACCEPT("irlens.db"),
      {"cp irlens.db job.db"},
      WITHDRAW("irlens.db"),
      {"merge job.db"},
      CHECK(1),
      {"query SELECT count(*) FROM acceptances", 0, "\n0\n"}}},
    {"a job's withdrawal reaches the archive",
     {FAILING,
      ACCEPT("irlens.db"),
      {"cp irlens.db job.db"},
      WITHDRAW("job.db"),
      {"merge job.db irlens.db --db new.db"},
      {"check --db new.db", 1},
      {"merge job.db"},
      CHECK(1)}},
    {"accepted again after a withdrawal",
     {FAILING,
      ACCEPT("irlens.db"),
      WITHDRAW("irlens.db"),
      {"cp irlens.db old.db"},
      {"cp irlens.db job.db"},
      ACCEPT("job.db"),
      {"merge job.db old.db"},
      CHECK(0)}},
};

#define JOB(folder, store, options)                                                                \
    {"cp irlens.db " store}, { "ingest " folder " --commit c --db " store " " options }
#define FRESH_JOB(folder, store, options)                                                          \
    { "ingest " folder " --commit c --db " store " " options }
#define OLD(options)                                                                               \
    { "ingest one --commit c " options }

static const Script rebuilds[] = {
    {"each config's later build wins",
     {OLD("--config x"),
      OLD("--config y"),
      JOB("two", "x.db", "--config x"),
      JOB("two", "y.db", "--config y"),
      {"merge x.db y.db irlens.db --db new.db"},
      {"merge y.db x.db", 0, "was built again"},
      RETURNS("3,3"),
      {"cp new.db irlens.db"},
      RETURNS("3,3")}},
    {"the replaced build does not come back",
     {OLD(""),
      {"cp irlens.db old.db"},
      JOB("two", "job.db", ""),
      {"merge job.db"},
      {"merge old.db", 0, "merged 0 commits"},
      RETURNS("3")}},
    {"a job that starts with no store",
     {OLD(""), FRESH_JOB("two", "job.db", ""), {"merge job.db"}, RETURNS("3")}},
    {"an old job that started with no store",
     {FRESH_JOB("one", "job.db", ""),
      {"merge job.db"},
      {"ingest two --commit c"},
      {"merge job.db"},
      RETURNS("3")}},
    {"two rebuilds of one part",
     {OLD(""),
      JOB("two", "x.db", ""),
      JOB("three", "y.db", ""),
      {"merge x.db y.db", 2, "neither build is a rebuild of the other"},
      RETURNS("2")}},
    {"two jobs with other modules",
     {FRESH_JOB("one/a.ll", "x.db", ""),
      {"merge x.db"},
      FRESH_JOB("one/b.ll", "y.db", ""),
      {"merge y.db"},
      {"query SELECT count(*) FROM modules", 0, "\n2\n"}}},
    {"shards that share a changed file",
     {{"write one/irlens.yaml stages: [x]"},
      {"write two/irlens.yaml stages: [y]"},
      OLD("--shard 1/2"),
      OLD("--shard 2/2"),
      JOB("two", "x.db", "--shard 1/2"),
      JOB("two", "y.db", "--shard 2/2"),
      {"merge x.db y.db --db new.db"},
      {"merge x.db y.db"},
      RETURNS("3"),
      CHECK(0)}},
    {"fewer shards",
     {OLD("--shard 1/3"),
      OLD("--shard 2/3"),
      OLD("--shard 3/3"),
      JOB("two", "x.db", "--shard 1/2"),
      FRESH_JOB("two", "y.db", "--shard 2/2"),
      {"merge x.db"},
      CHECK(1),
      {"merge y.db"},
      CHECK(0),
      RETURNS("3")}},
    {"the rebuilt commit is the newest",
     {OLD(""),
      {"ingest two"},
      JOB("one", "job.db", ""),
      {"merge job.db --db new.db"},
      {"query SELECT commit_name(NULL) --db new.db", 0, "\nc\n"}}},
    {"a commit of release 1.0",
     {{"cp version-1.db irlens.db"},
      {"cp irlens.db job.db"},
      {"merge version-1.db", 0, "merged 0 commits"},
      {"ingest one --commit after --db job.db"},
      {"merge job.db version-1.db"},
      RETURNS("2")}},
};

static const Script shards[] = {
    {"a missing shard fails until it is merged",
     {FRESH_JOB("one", "x.db", "--shard 1/2"),
      FRESH_JOB("one", "y.db", "--shard 2/2"),
      {"merge x.db", 0, "commit 'c' lacks shard 2/2"},
      {"check", 1, "shard-missing"},
      {"merge y.db"},
      CHECK(0),
      OPEN("\n\n")}},
    {"a shard without a module",
     {FRESH_JOB("one/a.ll", "x.db", "--shard 1/2"),
      FRESH_JOB("one/a.ll", "y.db", "--shard 2/2"),
      {"merge x.db y.db"},
      CHECK(0)}},
    {"one config's shard",
     {OLD("--config x --shard 1/2"),
      OLD("--config y --shard 2/2"),
      OLD("--config y --shard 1/2"),
      {"check", 1, "lacks shard x 2/2,"}}},
    {"missing again", {OLD("--shard 1/2"), {"ingest one --commit d --shard 1/2"}, CHECK(1)}},
    {"a job judges its own share",
     {{"ingest one"},
      {"run one --commit c --shard 1/2 --check"},
      CHECK(1),
      {"run two --commit d --base one --shard 1/2 --check", 1, "result-changed"}}},
};

#define STAYS_OPEN CHECK(0), OPEN("\nresult-changed\n")
#define REGRESSED_AT_TWO                                                                           \
    {"ingest one"}, {"ingest two"}, {"ingest two --commit later --base two"}, STAYS_OPEN

static const Script prunings[] = {
    {"an open finding does not become new",
     {REGRESSED_AT_TWO,
      {"prune --commit two"},
      STAYS_OPEN,
      {"ingest two --commit last --base later"},
      STAYS_OPEN}},
    {"nor when the commit is built again",
     {REGRESSED_AT_TWO,
      {"prune --commit two"},
      {"ingest two --commit later --base one"},
      STAYS_OPEN}},
    {"nor after a merge",
     {REGRESSED_AT_TWO,
      {"prune --commit two"},
      {"cp irlens.db old.db"},
      {"rm irlens.db"},
      {"merge old.db"},
      STAYS_OPEN}},
    {"with no base left, and after a merge",
     {REGRESSED_AT_TWO,
      {"prune --commit one --commit two"},
      STAYS_OPEN,
      {"cp irlens.db old.db"},
      {"rm irlens.db"},
      {"merge old.db"},
      STAYS_OPEN}},
    {"a new finding stays new, and accepted",
     {{"ingest one"},
      {"ingest two"},
      {"ingest three --base two"},
      {"prune --commit two"},
      CHECK(1),
      {"accept --all -m fine"},
      {"prune --commit one"},
      OPEN("\n\n")}},
    {"pinned bases stay, unless they are named",
     {{"ingest one --commit a"},
      {"ingest one --commit b"},
      {"write one/irlens.yaml pinned_base: a"},
      {"ingest one --commit c"},
      {"write one/irlens.yaml pinned_base: c"},
      {"ingest one --commit d"},
      {"prune --keep 1 --thin none"},
      {"query SELECT group_concat(id) FROM commits", 0, "a,c,d"},
      {"prune --commit c", 0, "removed c"}}},
};

int main(void) {
    return RUN_ROWS(script_run, acceptances) + RUN_ROWS(script_run, rebuilds) +
           RUN_ROWS(script_run, shards) + RUN_ROWS(script_run, prunings);
}
