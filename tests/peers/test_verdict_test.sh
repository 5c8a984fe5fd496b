#!/usr/bin/env bash
# test_verdict_test.sh: what `irlens test` and `irlens bisect` say of one edit after another.
# shellcheck disable=SC2016 # jq expands the filters
set -u
# shellcheck source=tests/peers/scores_project.sh
. tests/peers/scores_project.sh

start_again() { git reset -q --hard "$first" && rm -f irlens.db* && cp "$scratch/first.db" irlens.db; }

# judged STATUS FILTER: commits the edits, and holds the errors and warnings to a jq filter.
judged() {
    commit edit
    "$IRLENS" test --check --only changed
    [ $? = "$1" ] || return
    jq -e "[.findings[] | select(.severity != \"note\")] as \$all |
        [\$all[] | select(.severity == \"error\")] as \$errors | $2" irlens-report/report.json
}

first_run_passes() { "$IRLENS" test --check && cp irlens.db "$scratch/first.db"; }

comment_is_quiet() {
    start_again && sed -i '1i /* Scores. */' scores.c tests/present.c && judged 0 '$all == []'
}

slowdown_is_one_error() {
    start_again && slow_down &&
        judged 1 '($errors | length == 1) and ($errors[0] | .rule == "steps-up" and
            .function == "find_score" and .file == "scores.c" and (.folded | length > 0))'
}

slow_test_has_values() {
    local case
    case=$(jq -r '.findings[0].case' irlens-report/report.json)
    "$IRLENS" trace --case "$case" --json | grep -q find_score &&
        grep -qs find_score irlens-report/*/*.trace/*
}

acceptance_holds_its_ratio() {
    "$IRLENS" accept steps-up --reason simpler && "$IRLENS" check || return
    sed -i 's|^    while (low < high) {|&\n        for (volatile int i = 0; i < 9; i++) {}|' scores.c &&
        judged 1 '$errors[0].rule == "steps-up"'
}

inlined_slowdown_names_the_library() {
    start_again &&
        sed -i 's|^        sum = sum|        for (volatile int j = 0; j < 1; j++) sum = sum|' scores.h &&
        judged 1 '$errors[0] | .display == "checksum" and .file == "scores.h"'
}

bug_is_followed_to_its_line() {
    start_again && break_result &&
        judged 1 '($errors | length == 1) and ($errors[0] | .rule == "test-failed" and
            .case == "present" and .file == "scores.c" and (.cause | test(" tests/present.c:10: .*Assertion")))' &&
        "$IRLENS" trace --case present --json | grep -q find_score
}

inlined_bug_names_its_line() {
    start_again && sed -i 's/31 + scores.i./2 + (scores[i] << 31)/' scores.h &&
        judged 1 '$errors[0] | .rule == "test-failed" and .display == "checksum" and .file == "scores.h"'
}

known_failure_stays_open() {
    echo >README && judged 0 '$errors == [] and .open[0].rule == "test-failed"' &&
        git checkout -q "$first" scores.c && judged 0 '$errors == [] and .open == []'
}

longer_and_new_tests_pass() {
    start_again && sed -i 's/500/5000/g' tests/present.c && cp tests/absent.c tests/more.c &&
        judged 0 '$errors == []'
}

larger_test_is_no_warning() {
    start_again && sed -i "s|^    return 0;|$(printf '    assert(find_score(0, 0, %s) < 0);' {1..40})\n&|" tests/present.c &&
        git diff | grep -q '^+.*assert' && judged 0 '$all == []'
}

test_is_known_by_its_runner() {
    start_again && sed 's/500/50/g' tests/present.c >verify.c &&
        printf '%s\n' 'add_executable(verify verify.c)' 'target_link_libraries(verify scores)' \
            'add_test(NAME verify COMMAND verify)' >>CMakeLists.txt && judged 0 '$all == []' &&
        sed -i 's/50/5000/g' verify.c && judged 0 '$errors == []'
}

shorter_tests_hide_no_slowdown() {
    start_again && sed -i 's/500/20/g' tests/present.c tests/absent.c && slow_down &&
        judged 1 '$errors[0] | .rule == "steps-up" and .function == "find_score"'
}

new_interface_is_a_warning() {
    start_again && sed -i 's/int wanted/int wanted, int missing/; s/low : -1/low : missing/' scores.[ch] &&
        sed -i -E 's/(find_score\(.*2 \* i( \+ 1)?)\)/\1, -1)/' tests/*.c &&
        judged 0 'any($all[]; .rule == "not-compared")'
}

new_failing_test_is_an_error() {
    start_again && echo 'int main(void) { return 3; }' >tests/wrong.c &&
        judged 1 '$errors[0] | .rule == "test-failed" and .case == "wrong"'
}

failed_build_stores_nothing() {
    start_again && break_build && commit broken || return
    "$IRLENS" test --check 2>"$scratch/message"
    [ $? = 2 ] && grep 'scores.c:.*error' "$scratch/message" &&
        [ "$("$IRLENS" log --json | jq length)" = 1 ]
}

base_needs_no_history() {
    git reset -q --hard "$first" && rm -f irlens.db* && slow_down && commit slower || return
    "$IRLENS" test --check --base "$first"
    [ $? = 1 ] && [ "$(git status --porcelain)" = "" ] && [ "$(git branch | wc -l)" = 1 ]
}

bisection_steps_over_a_broken_commit() {
    local culprit
    start_again && break_build && commit broken && git checkout -q "$first" scores.c && commit mended &&
        slow_down && commit slower && culprit=$(git rev-parse HEAD) && echo >README &&
        judged 1 '$errors[0].cause | test("irlens bisect")' &&
        "$IRLENS" bisect "$first..HEAD" --case present --json | jq -e ".commit == \"$culprit\""
}

check "the first commit passes" first_run_passes
check "a comment raises nothing" comment_is_quiet
check "a slowdown of two tests is one error" slowdown_is_one_error
check "the interpreter has run the test behind it" slow_test_has_values
check "an accepted cost may not rise further" acceptance_holds_its_ratio
check "a slowdown that is inlined into a test names the library" inlined_slowdown_names_the_library
check "a failed assert is followed to the library's line" bug_is_followed_to_its_line
check "a failure stays open until it is fixed" known_failure_stays_open
check "a bug that is inlined into a test names its line" inlined_bug_names_its_line
check "longer and new tests are no error" longer_and_new_tests_pass
check "a test's function may grow" larger_test_is_no_warning
check "a test's source may have any name" test_is_known_by_its_runner
check "shorter tests hide no slowdown" shorter_tests_hide_no_slowdown
check "tests that follow a new interface are not compared" new_interface_is_a_warning
check "a new test that fails is an error" new_failing_test_is_an_error
check "a failed build stores nothing" failed_build_stores_nothing
check "--base needs no history" base_needs_no_history
check "bisect steps over a commit that does not build" bisection_steps_over_a_broken_commit
