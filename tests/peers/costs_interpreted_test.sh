#!/usr/bin/env bash
# costs_interpreted_test.sh: the gate on pairs with a known cost, run in the interpreter. It takes
# those that are short; ALL_PAIRS=1 takes the others too.
# shellcheck disable=SC2016 # jq expands the filters
set -u
# shellcheck source=tests/peers/common.sh
. tests/peers/common.sh
# shellcheck source=tests/peers/cost_pairs.sh
. tests/peers/cost_pairs.sh
cd "$scratch" || exit

# errors_are FOLDER COMMIT PARTS: the errors of that commit name these parts, and nothing else.
errors_are() {
    "$IRLENS" run "$1" --commit "$2" --db "$name.db" --out report --only changed
    jq -e --arg parts "$3" '.runs[0].cycles > 0 and
        ([.findings[] | select(.severity == "error") | .part // .rule] | join(",")) == $parts' report/report.json
}

nothing_improved() { jq -e 'all(.findings[]; .rule != "improved")' report/report.json; }

judge_pair() {
    local after part
    name=$(name_of_pair "$1") part=$(part_of_pair "$1")
    for after in 0 1; do
        mkdir "$name$after" && emit_pair "$1" "$after" 1 "$name.ll" && mv "$name.ll" "$name$after/pair.ll" || return
        echo '{"cases": [{"name": "whole", "function": "main"}]}' >"$name$after/pair.inputs.json"
    done
    errors_are "${name}0" before '' && errors_are "${name}1" after "$part" || return
    cp report/report.json "$name.json"
    [[ -z $part ]] || nothing_improved || return
    errors_are "${name}0" again ''
}

says() { jq -r '.findings[0].message' "$1.json" | grep -E "$2"; }

for pair in $(list_pairs); do
    [[ -n ${ALL_PAIRS:-} || $pair == */fat_struct.c ]] || grep -q SCALE "$pair" || continue
    check "$(name_of_pair "$pair")" judge_pair "$pair"
done
check "a finding names the load and the struct that grew" says fat_struct \
    'walk. takes [0-9.]+ times the cycles.*memory: the load at .*fat_struct.c:12 now misses the cache [0-9]+% of the time.*, as .Node. grew from 16 to 512 bytes'
check "a finding names the flush" says end_of_line 'system calls: .std::.*flush. at .*end_of_line.cpp:9 makes 8,000'
