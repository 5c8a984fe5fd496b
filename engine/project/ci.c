/* ci.c: the variables of GitHub Actions, GitLab CI, Buildkite, CircleCI, Bitbucket and Jenkins. */
#include "engine/project/ci.h"

#include <stdlib.h>

#include "engine/base/json_reader.h"

static Text first_set(const char *const *names) {
    for (; *names; names++) {
        const Text value = text_of(getenv(*names));
        if (value.length)
            return value;
    }
    return TEXT("");
}

#define FIRST_SET(...) first_set((const char *const[]){__VA_ARGS__, NULL})

/* GitHub has no variables for these, but describes the job's event in a file. */
static void read_github_event(Arena *arena, CiJob *job) {
    if (text_is(FIRST_SET("GITHUB_EVENT_NAME"), "schedule"))
        job->default_branch = job->branch; /* schedules run on no other */
    const Text path = FIRST_SET("GITHUB_EVENT_PATH");
    if (!path.length)
        return;
    Error ignored;
    const json_t *event = json_parse_file(arena, path.bytes, &ignored);
    const json_t *repository = json_object_get(event, "repository");
    const Text default_branch = json_member_text(arena, repository, "default_branch");
    if (default_branch.length)
        job->default_branch = default_branch;
    job->forced = json_is_true(json_object_get(event, "forced"));
}

CiJob ci_job(Arena *arena) {
    CiJob job = {
        .commit = FIRST_SET("GITHUB_SHA", "CI_COMMIT_SHA", "BUILDKITE_COMMIT", "CIRCLE_SHA1",
                            "BITBUCKET_COMMIT"),
        .branch = FIRST_SET("GITHUB_HEAD_REF", "GITHUB_REF_NAME", "CI_COMMIT_REF_NAME",
                            "BUILDKITE_BRANCH", "CIRCLE_BRANCH", "BITBUCKET_BRANCH",
                            "CHANGE_BRANCH", "BRANCH_NAME"),
        .target_branch = FIRST_SET("GITHUB_BASE_REF", "CI_MERGE_REQUEST_TARGET_BRANCH_NAME",
                                   "CI_EXTERNAL_PULL_REQUEST_TARGET_BRANCH_NAME",
                                   "BUILDKITE_PULL_REQUEST_BASE_BRANCH",
                                   "BITBUCKET_PR_DESTINATION_BRANCH", "CHANGE_TARGET"),
        .fork_point = FIRST_SET("CI_MERGE_REQUEST_DIFF_BASE_SHA"),
        .default_branch = FIRST_SET("CI_DEFAULT_BRANCH", "BUILDKITE_PIPELINE_DEFAULT_BRANCH")};
    if (text_is(job.commit, "HEAD")) /* a build that was started by hand on Buildkite */
        job.commit = TEXT("");
    /* A pull request from a fork's "main" is no commit of this repository's "main". */
    if (job.branch.length && text_equal(job.branch, job.target_branch))
        job.branch = arena_format(arena, "fork/%s", job.branch.bytes);
    read_github_event(arena, &job);
    return job;
}
