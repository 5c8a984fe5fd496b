#!/usr/bin/env bash
# ci_recipes_test.sh: the shell steps of docs/ci/, with stand-ins for the two services' clients.
set -u
recipes=$PWD/docs/ci
# shellcheck source=tests/peers/scores_project.sh
. tests/peers/scores_project.sh
export REQUESTS=$scratch/requests COMMENTS=$scratch/comments TEST_OPTIONS=
printf '%s\n' summary.md comment.md >>.git/info/exclude

# Each stand-in notes a request that carries a comment, and answers any other with $COMMENTS.
mkdir "$scratch/bin"
ln -s "$IRLENS" "$scratch/bin/irlens"
cat >"$scratch/bin/gh" <<'END'
#!/bin/sh
case $* in *comment.md*) echo "$*" >>"$REQUESTS" ;; *) cat "$COMMENTS" ;; esac
END
chmod +x "$scratch/bin/gh"
cp "$scratch/bin/gh" "$scratch/bin/curl"
PATH=$scratch/bin:$PATH

# Both run a job as a fresh runner would, up to the first step that fails. The argument is the commit
# that a pull request branched from, or empty for a push.
github() {
    local step
    git update-ref refs/remotes/origin/target "${1:-HEAD}"
    for step in "Build and test" "Write the summary" ${1:+Comment} Gate; do
        GITHUB_SHA=$(git rev-parse HEAD) GITHUB_BASE_REF=${1:+target} GITHUB_STEP_SUMMARY=/dev/null \
            GITHUB_REPOSITORY=team/scores NUMBER=7 bash -e -c \
            "$(yq -r ".jobs.irlens.steps[] | select(.name == \"$step\").run" "$recipes/github-actions.yml")" ||
            return
    done
}

gitlab() (
    CI_COMMIT_SHA=$(git rev-parse HEAD)
    export CI_COMMIT_SHA CI_MERGE_REQUEST_DIFF_BASE_SHA=$1 CI_JOB_URL=https://example.invalid/1 IRLENS_TOKEN=1
    bash -e -c "$(yq -r '.irlens.script[]' "$recipes/gitlab-ci.yml")"
    status=$?
    [ -z "$1" ] || bash -e -c "$(yq -r '."irlens-comment".script[]' "$recipes/gitlab-ci.yml")" || exit 9
    exit $status
)

# job SERVICE BASE STATUS REQUESTS: with no store, it ends so and sends so many comments.
job() {
    rm -rf irlens* summary.md && : >"$REQUESTS"
    "$1" "$2"
    [ $? = "$3" ] && [ "$(wc -l <"$REQUESTS")" = "$4" ]
}

edit() { git reset -q --hard "$first" && "$@" && commit edit && echo '[]' >"$COMMENTS"; }

quiet_request() { edit touch README && job "$1" "$first" 0 0; }
slow_request() { edit slow_down && job "$1" "$first" 1 1 && grep find_score comment.md; }
slow_first_push() { edit slow_down && job "$1" "" 1 0; }

mended_request() {
    edit touch README &&
        echo '[{"id": 42, "body": "<!-- irlens -->", "user": {"type": "Bot"}}]' >"$COMMENTS" &&
        job "$1" "$first" 0 1 && grep /42 "$REQUESTS"
}

# The store holds a commit that passed, which must not be judged in its place.
broken_push() {
    break_build && commit broken
    "$1" ""
    [ $? = 2 ]
}

for service in github gitlab; do
    check "$service: a quiet pull request gets no comment" quiet_request $service
    check "$service: a slower one fails, with a comment" slow_request $service
    check "$service: a push with no store has a base" slow_first_push $service
    check "$service: an earlier comment is corrected" mended_request $service
    check "$service: a failed build fails the job" broken_push $service
done
