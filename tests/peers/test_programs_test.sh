#!/usr/bin/env bash
# test_programs_test.sh: cases of the interpreter that run the main of a captured test target.
# shellcheck disable=SC2016 # jq expands the filters
set -u
# shellcheck source=tests/peers/scores_project.sh
. tests/peers/scores_project.sh
ir=$scratch/ir

sed -i 's|^    return 0;|    puts("500 found");\n&|; 1i #include <stdio.h>' tests/present.c
cp tests/present.c tool.c
printf '%s\n' 'add_executable(tool tool.c)' 'target_link_libraries(tool scores)' >>CMakeLists.txt
commit "Print a summary"
first=$(git rev-parse HEAD)
cmake -B "$scratch/build" -DCMAKE_EXPORT_COMPILE_COMMANDS=ON -DCMAKE_C_FLAGS=-O2 >/dev/null
mkdir -p "$ir/present/tests" "$ir/tool"
echo '{"cases": [{"name": "present", "argv": ["present"]}]}' >"$ir/present/tests/present.c.inputs.json"
echo '{"cases": [{"name": "tool", "argv": ["tool"]}]}' >"$ir/tool/tool.c.inputs.json"

# judged STATUS FILTER: captures the edits, and holds the errors and warnings to a jq filter.
judged() {
    commit edit
    "$IRLENS" capture "$scratch/build" --out "$ir" || return
    "$IRLENS" run "$ir" --commit "$(git rev-parse HEAD)" --check --only changed "${@:3}"
    [ $? = "$1" ] && jq -e "[.findings[] | select(.severity != \"note\")] | $2" irlens-report/report.json
}

judged_again() { judged "$@" --base "$first"; }
start_again() { git reset -q --hard "$first"; }

longer_test_passes() { sed -i 's/500/5000/g' tests/present.c && judged_again 0 '. == []'; }

other_program_is_compared() {
    start_again && sed -i 's/500/5000/g' tool.c && judged_again 1 'any(.rule == "result-changed")'
}

shorter_test_hides_no_slowdown() {
    start_again && sed -i 's/500/20/g' tests/present.c && slow_down &&
        judged_again 1 '[.[], .[].folded[]] | any(.case == "present" and .rule == "steps-up")'
}

edited_test_may_not_fail() {
    start_again && sed -i 's/return 0/return 1/' tests/present.c &&
        judged_again 1 'any(.case == "present")'
}

changed_header_is_a_warning() {
    start_again && sed -i 's/int wanted/int wanted, int missing/; s/low : -1/low : missing/' scores.[ch] &&
        sed -i -E 's/(find_score\(.*2 \* i( \+ 1)?)\)/\1, -1)/' tests/*.c tool.c &&
        judged_again 0 'any(.rule == "not-compared" and (.cause | test("scores.h")))'
}

check "the first commit passes" judged 0 '. == []'
check "a longer test with other output is no error" longer_test_passes
check "the same edit of another program is one" other_program_is_compared
check "a shorter test hides no slowdown" shorter_test_hides_no_slowdown
check "an edited test that fails is an error" edited_test_may_not_fail
check "a test that follows a new interface is not compared" changed_header_is_a_warning
