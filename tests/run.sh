#!/usr/bin/env bash
# run.sh TEST...: runs test programs side by side and ends with "N passed, N failed".
# A cmocka program counts each of its tests. Any other counts the lines that it prints as
# "ok NAME", "not ok NAME" and "skip NAME"; one that exits non-zero without a failure adds one.
set -u
# The tests' commits are not those of the CI job that runs them.
unset "${!GITHUB_@}" "${!CI_@}" "${!BUILDKITE_@}" "${!CIRCLE_@}" "${!BITBUCKET_@}" "${!CHANGE_@}" BRANCH_NAME
logs=$(mktemp -d)
trap 'rm -rf "$logs"' EXIT

run_one() {
    local log=$1/${2//\//_}
    "$2" >"$log" 2>&1 </dev/null
    echo $? >"$log.status"
}
export -f run_one
# shellcheck disable=SC2016 # the inner shell expands these
printf '%s\0' "$@" | xargs -0 -r -n 1 -P "${TEST_JOBS:-$(nproc)}" bash -c 'run_one "$0" "$1"' "$logs"

passed=0 failed=0 skipped=0
for test; do
    log=$logs/${test//\//_}
    good=$(grep -acE '^(\[ +OK \]|ok) ' "$log")
    ran=$(grep -acE '^(\[ RUN +\]|ok|not ok|skip) ' "$log")
    skips=$(grep -aE '^(\[ +SKIPPED \]|skip) ' "$log" | grep -av 'test(s)' | sort -u | wc -l)
    bad=$((ran - good - skips))
    if ((bad == 0)) && [[ $(cat "$log.status") != 0 || $ran == 0 ]]; then bad=1; fi
    if ((bad > 0)); then
        echo "FAILED  $test"
        grep -avE '^(\[ +OK \]|\[ RUN +\]|ok) ' "$log"
    else
        echo "ok      $test ($good)"
    fi
    passed=$((passed + good)) failed=$((failed + bad)) skipped=$((skipped + skips))
done
echo "$passed passed, $failed failed$( ((skipped > 0)) && echo ", $skipped skipped")"
((failed == 0))
