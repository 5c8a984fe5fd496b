#!/bin/bash
# results_test.sh: on what compilers really write, an address fails no gate and hides no change.
set -u
# shellcheck source=tests/peers/common.sh
. tests/peers/common.sh
data=$PWD/tests/data/results

# start SOURCE CASES COMMAND...: stores a first commit in a new folder. With no CASES, it records.
start() {
    source=$1 compile=("${@:3}")
    cd "$(mktemp -d -p "$scratch")" && mkdir ir && cp "$data/$source" . || return
    "${compile[@]}" "$source" -o ir/a.ll || return
    if [ -n "$2" ]; then
        echo "{\"cases\": [$2]}" >ir/a.inputs.json
    else
        "$IRLENS" record ir/a.ll --function main --function grow --function name \
            -o ir/a.inputs.json || return
    fi
    "$IRLENS" ingest ir --source-root . --commit first
}

# gives STATUS EDIT: the gate's status once sed has made that edit.
gives() {
    sed "$2" "$data/$source" >"$source" && "${compile[@]}" "$source" -o ir/a.ll || return
    commits=$((${commits:-0} + 1))
    "$IRLENS" ingest ir --source-root . --commit "edit-$commits" --base first || return
    "$IRLENS" check --base first --json | tee verdict.json
    [ "${PIPESTATUS[0]}" = "$1" ]
}

changes_result() {
    gives 1 "$1" &&
        jq -e '.findings | any(.rule == "result-changed" and .severity == "error")' verdict.json
}

has_one_error() { jq -e '[.findings[] | select(.severity == "error")] | length == 1' verdict.json; }

move='s|// More globals.|int unused = 1;|; s|// More allocations.|static int *volatile more = new int;|'
for flags in "-O0" "-O2 -g"; do
    # shellcheck disable=SC2086
    check "addresses.cpp $flags" start addresses.cpp "" clang++-22 $flags -S -emit-llvm
    check "an unused global" gives 0 's|// More globals.|int unused = 1;|'
    check "a field beside addresses" changes_result "$move; s/i + 100/i + 101/"
    check "a number beside printed addresses" changes_result "$move; s/+ 1000/+ 1001/"
    check "a string that a global holds" changes_result 's/"!"/"?"/'
done

for flags in "-O0 -g" "-O2"; do
    # shellcheck disable=SC2086
    check "tagged.c $flags" start tagged.c '{"name": "a", "function": "fill", "args": [{"zeros": 24}]}' \
        clang-22 $flags -S -emit-llvm
    check "tagged pointers that move" gives 0 's|// More globals.|int unused = 1;|'
    for string in halved boxed packed; do
        check "the $string string" changes_result "s/(\"$string/(\"${string^}/"
    done
    check "the tag of a NaN" changes_result 's/0xfffc/0xfffd/'
done

check inlined.c start inlined.c '{"name": "a", "function": "first", "args": [5]},
    {"name": "b", "function": "second", "args": [{"zeros": 4}, 5]}' clang-22 -O2 -g -S -emit-llvm
check "an edit of an inlined helper" changes_result 's/37/41/'
check "it is one error" has_one_error

command -v rustc >/dev/null || exit 0
for flags in "" -g; do
    # shellcheck disable=SC2086
    check "internal.rs $flags" start internal.rs '{"name": "a", "function": "internal::step", "args": [5]}' \
        rustc $flags --crate-name internal --crate-type cdylib -C codegen-units=1 --emit llvm-ir
    check "an internal function at opt-level 0" changes_result 's/37/41/'
done
