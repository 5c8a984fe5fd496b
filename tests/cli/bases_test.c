/* bases_test.c: which commit is judged, and against which base. tests/data/histories.sh defines the
 * words of the scripts, and how a verdict is written: "B<A!" is B failing against A. */
#include "tests/support/support.h"

typedef struct {
    const char *name, *script, *verdicts;
} History;

#define STORED_A "commit A; ingest; "
#define FAILED_TOPIC STORED_A "branch topic; commit B; commit C 1000; job; "
#define STAMP "echo $minutes.$RANDOM >version; "
#define UNSTAMP "git checkout -q version; "
#define IN_CI "GITHUB_SHA=$(hash_of HEAD) "

static const History meant_commits[] = {
    {"HEAD, not the newest", STORED_A "commit B 1000; ingest; commit C; ingest; on B; check",
     "B<A! "},
    {"HEAD is not stored", STORED_A "commit B 1000; check; shallow; check", "refused refused "},
    {"a job without a checkout",
     STORED_A "commit B 1000; ingest; commit C; ingest; commit D; outside; check; "
              "GITHUB_SHA=$(hash_of B) check; CI_COMMIT_SHA=$(hash_of D) check",
     "C<B~ B<A! refused "},
    {"a job that checked out another commit than its own",
     STORED_A "commit B 1000; export GITHUB_SHA=$(hash_of A); gate", "B<A! "},
    {"a name of the user's", STORED_A "commit B; gate --commit nightly-5", "nightly-5<A "},
    {"only names of the user's", "commit A; ingest --commit n1; commit B; " IN_CI "check", "n1< "},
    {"a name from another checkout",
     STORED_A "commit B; ingest --commit v1; commit C 1000; check; on A; check", "refused A< "},
    {"the tree as it is", STORED_A "echo 1000 >rounds; gate; git checkout -q .; check",
     "A*<A! A< "},
    {"another project's store",
     STORED_A "outside; git init -q; dated commit --allow-empty -m other; check", "A< "},
    {"a job's hash finds its dirty build",
     STORED_A "commit B 1000; " STAMP IN_CI "ingest; outside; check --commit $(hash_of B)",
     "B*<A! "},
    {"a matrix in which one build modifies a file",
     "commit A; " IN_CI "ingest --config x; " STAMP IN_CI "gate --config y", "A< "},
};

static const History merges[] = {
    {"the first parent's side",
     STORED_A "branch topic; commit B 1000; gate; on main; commit C; merge M topic; gate",
     "B<A! M<A! "},
    {"a pull request's merge commit",
     STORED_A "branch topic; commit B 1000; ingest; on main; commit C; ingest; commit D; "
              "branch pull; merge M topic; export GITHUB_BASE_REF=main; gate --branch topic; "
              "shallow; gate --branch topic",
     "M<C! M<C! "},
    {"a topic that merged its target in",
     STORED_A "commit B 1000; ingest; branch topic A; commit C; merge M main; gate", "M<B~ "},
    {"nothing but the merged side is stored",
     "commit A; branch topic; commit B; ingest; commit C 1000; ingest; on main; commit D; "
     "merge M topic; gate",
     "M<B! "},
    {"far from the last stored commit",
     STORED_A "for i in {1..300}; do printf 'commit refs/heads/main\\ncommitter t <t> 1700000061 "
              "+0000\\ndata 0\\n'; ((i > 1)) || echo from $(hash_of A); done | git fast-import "
              "--quiet; commit B 1000; gate --branch other",
     "B<A! "},
};

static const History shallow_clones[] = {
    {"git's default branch", FAILED_TOPIC, "C<A! "},
    {"the CI's target",
     STORED_A "branch release; commit R; ingest; branch topic; commit B; commit C 1000; "
              "GITHUB_BASE_REF=release job; CI_MERGE_REQUEST_TARGET_BRANCH_NAME=release job",
     "C<R! C<R! "},
    {"the CI's default branch",
     "branch trunk; " STORED_A "branch topic; commit B; commit C 1000; CI_DEFAULT_BRANCH=trunk job",
     "C<A! "},
    {"a retry", FAILED_TOPIC "job", "C<A! C<A! "},
    {"an amended commit", STORED_A "commit B; commit C 1000; job; amend D; job", "C<A! D<A! "},
    {"an amended commit with a name of the user's",
     "commit A; ingest --commit 1; commit B 1000; gate --commit 2; amend C; gate --commit 3",
     "2<1! 3<1! "},
    {"a forced push", FAILED_TOPIC "commit D; job; git reset -q A; commit E 10; commit F 1000; job",
     "C<A! D<C~ F<A! "},
    {"a rebased main",
     STORED_A "commit B; commit C 1000; job; git reset -q --hard A; commit D; "
              "dated cherry-pick C; job",
     "C<A! C<A! "},
    {"the next night on main", STORED_A "commit B; commit C 1000; job; commit D; commit E; job",
     "C<A! E<C~ "},
    {"a fork's main",
     STORED_A
     "git checkout -q --detach; commit B; commit C 1000; shallow; git checkout -q --detach; "
     "GITHUB_HEAD_REF=main GITHUB_BASE_REF=main gate; on main; commit D; commit E; job",
     "C<A! E<A "},
};

static const History dirty_trees[] = {
    {"a build that modifies a file",
     "commit A; " STAMP "ingest; " UNSTAMP "commit B 1000; " STAMP "gate; " UNSTAMP
     "commit C; " STAMP "gate",
     "B*<A*! C*<B*~ "},
    {"only the job's build modifies it",
     STORED_A "commit B 1000; " STAMP IN_CI "ingest; " UNSTAMP "commit C; gate", "C<B*~ "},
    {"an experiment that is committed",
     STORED_A "commit B; echo 1000 >rounds; gate; commit C; gate", "B*<A! C<A! "},
    {"and edited further",
     STORED_A "commit B; echo 1000 >rounds; gate; commit C; echo 1001 >rounds; gate",
     "B*<A! C*<A! "},
    {"an experiment that is dropped",
     "commit A 1000; ingest; commit B; echo 10 >rounds; gate; commit C 1000; gate", "B*<A C<A "},
    {"an experiment beside the build's own change",
     "commit A; " STAMP "ingest; " UNSTAMP "commit B; echo 1000 >rounds; " STAMP "gate; " UNSTAMP
     "commit C; " STAMP "gate",
     "B*<A*! C*<A*! "},
};

static const History orders[] = {
    {"a descendant is no base",
     "commit A 1000; commit B 10; ingest; on A; gate --branch main; on B; check", "A< B<A "},
    {"nor in a shallow clone",
     "commit A 1000; commit B; commit C 10; job; git reset -q --hard A; job; on C; check",
     "C< A< C<A "},
    {"a regression between the two stays open",
     "commit A 1000; ingest; commit B 10; commit C 1000; gate; commit D; gate; on B; gate; on C; "
     "check; on main; commit E; gate",
     "C<A D<C B<A C<B! E<D~ "},
    {"jobs that are merged in either order",
     "commit A 1000; ingest; cp $store ../b.db; cp $store ../c.db; commit B 10; "
     "store=../b.db ingest; commit C 1000; store=../c.db ingest; outside; "
     "for order in '../b.db ../c.db' '../c.db ../b.db'; do rm $store; "
     "for job in $order; do irlens merge $job; done; check --commit $(hash_of C); done",
     "C<B! C<B! "},
    {"a failed attempt in a merged archive",
     FAILED_TOPIC "amend D; shallow; store=../job.db ingest; mv $store ../old.db; outside; "
                  "irlens merge ../old.db ../job.db; check",
     "C<A! D<A! "},
    {"nor part of its history",
     "commit A; commit B; ingest; on A; ingest --branch main; "
     "irlens report --range B.. 2>/dev/null || check",
     "A< "},
    {"--base closes no circle", STORED_A "commit B; ingest; on A; ingest --base B || check", "A< "},
};

#define NIGHTS "outside; echo 10 >rounds; ingest; echo 1000 >rounds; gate; "

static const History folders[] = {
    {"a retry that differs in noise", NIGHTS "NOISE=later gate", "ir-2<ir! ir-2<ir! "},
    {"the next night", NIGHTS "OTHER=1 gate", "ir-2<ir! ir-3<ir-2~ "},
    {"a job that began with no store",
     "outside; echo 10 >rounds; ingest --commit 1; echo 1000 >rounds; "
     "store=job.db ingest --commit 2; irlens merge job.db; check",
     "2<1! "},
    {"a return to the first night",
     "outside; echo 1000 >rounds; ingest; echo 10 >rounds; ingest; echo 1000 >rounds; gate",
     "ir-3<ir-2! "},
};

static void test_history(void **state) {
    const History *row = *state;
    const char *script =
        test_format("IRLENS=$0\n%s\n%s", test_read("tests/data/histories.sh"), row->script);
    const Ran ran = RUN_IN(test_folder(), "bash", "-c", script, test_irlens());
    assert_status(ran, 0);
    assert_string_equal(ran.output, row->verdicts);
}

int main(void) {
    int failures = RUN_ROWS(test_history, meant_commits);
    failures += RUN_ROWS(test_history, merges);
    failures += RUN_ROWS(test_history, shallow_clones);
    failures += RUN_ROWS(test_history, dirty_trees);
    failures += RUN_ROWS(test_history, orders);
    failures += RUN_ROWS(test_history, folders);
    return failures;
}
