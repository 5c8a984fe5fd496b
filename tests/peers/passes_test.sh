#!/usr/bin/env bash
# passes_test.sh: real dumps of passes in each form, with -opt-bisect-limit as the oracle.
set -u
# shellcheck source=tests/peers/common.sh
. "$(dirname "$0")/common.sh"
cp "$(dirname "$0")"/../data/passes/* "$scratch" && cd "$scratch" || exit
echo '{"cases": [{"name": "main", "function": "main"}]}' >undefined.inputs.json

# The first pass after which the native program prints something else.
native_culprit() {
    local good=0 bad=1024 middle start
    # The back end does not optimize, or it would take advantage of the same flags earlier.
    prints() {
        dump "$1" -mllvm -opt-bisect-limit="$2" 2>bisect.log && clang-22 -O0 undefined.O2.ll -o program && ./program
    }
    start=$(prints "$1" 0)
    while ((bad - good > 1)); do
        middle=$(((good + bad) / 2))
        if [ "$(prints "$1" $middle)" = "$start" ]; then good=$middle; else bad=$middle; fi
    done
    prints "$1" $bad >/dev/null && sed -n "s/^BISECT: running pass ($bad) \([^ ]*\) on .*/\1/p" bisect.log
}

culprit() { "$IRLENS" passes "$1" --inputs undefined.inputs.json --case main --json | jq -r .first_result_change; }
dump() { clang-22 -w -O2 -S -emit-llvm -DCALL="$1" undefined.c -o undefined.O2.ll "${@:2}"; }
# LLVM 22 names a pass as its pipeline does in the one place, and by its class in the other.
plain_name() { tr -d -- - <<<"${1%Pass}" | tr '[:upper:]' '[:lower:]' | sed s/indvarsimplify/indvars/; }

agrees_with_native() {
    local wanted found
    wanted=$(native_culprit "$1") && dump "$1" -mllvm -print-changed 2>changed.txt && found=$(culprit changed.txt) &&
        echo "natively $wanted, and irlens says $found" && [ "$(plain_name "$found")" = "$(plain_name "$wanted")" ] &&
        "$IRLENS" passes changed.txt --inputs undefined.inputs.json --case main | grep "undefined behaviour in the program: in $1"
}
for function in wraps halves positive shifts widens; do
    check "the pass that changes the result of $function" agrees_with_native $function
done

# in_form FLAG...: that dump names the pass too, although it shows only a loop.
in_form() {
    rm -rf folder && dump widens "$@" 2>form.txt || return
    [ "$(culprit "$([ -d folder ] && echo folder || echo form.txt)")" = IndVarSimplifyPass ]
}
check "-print-after-all" in_form -mllvm -print-after-all
check "with debug info and names" in_form -g -fno-discard-value-names -mllvm -print-after-all
check "-print-module-scope" in_form -mllvm -print-changed -mllvm -print-module-scope
check "-print-before-all too" in_form -mllvm -print-after-all -mllvm -print-before-all
check "-ir-dump-directory" in_form -mllvm -print-after-all -mllvm -ir-dump-directory=folder

never_names_an_innocent() {
    dump doubles -mllvm -print-changed -mllvm -print-loop-func-scope 2>whole.txt && dump doubles -mllvm -print-changed 2>parts.txt &&
        [[ $(culprit parts.txt) =~ ^(null|$(culprit whole.txt))$ ]]
}
check "a dump of loops names the right pass or none" never_names_an_innocent

# LLVM 14 has no comment mark before a banner, and names no function in that of a loop.
older_banners() {
    dump widens -mllvm -print-after-all 2>all.txt &&
        sed -E 's/^; \*\*\*/***/; s/ on loop .* in function \w+/ on Loop at depth 1 containing: %1<header>/; s/$/\r/' all.txt | gzip >older.txt.gz &&
        diff <("$IRLENS" passes all.txt) <("$IRLENS" passes older.txt.gz)
}
check "LLVM 14's banners, with CRLF and gzip" older_banners

cut_short() {
    head -n "$(($(grep -n '^define' all.txt | sed -n '200s/:.*//p') + 1))" all.txt >cut.txt &&
        "$IRLENS" passes cut.txt 2>warning | grep SROAPass && grep 'cut short' warning
}
check "a dump that is cut short" cut_short

machine_passes() {
    llc-22 undefined.O2.ll -o /dev/null "$1" 2>llc.txt && "$IRLENS" passes llc.txt --function main --json |
        jq -e '[.passes[].name] | any(test("prologepilog")) and all(test("[Vv]erifier") | not)'
}
check "llc -print-after-all" machine_passes -print-after-all
check "llc -print-changed" machine_passes -print-changed

pipelines_part() {
    clang-22 -O2 -Xclang -disable-llvm-passes -S -emit-llvm -DCALL=wraps undefined.c -w -o start.ll &&
        opt-22 -disable-output -print-after-all -passes=sroa,early-cse,instcombine start.ll 2>with.txt &&
        opt-22 -disable-output -print-after-all -passes=sroa,instcombine start.ll 2>without.txt &&
        "$IRLENS" passes with.txt without.txt --function wraps | grep 'part at EarlyCSEPass' &&
        "$IRLENS" passes without.txt with.txt --function wraps | grep 'part at EarlyCSEPass' &&
        "$IRLENS" passes with.txt with.txt --function wraps --json | jq -e '.first_difference == null'
}
check "where two pipelines part" pipelines_part

rust_passes() {
    echo 'pub fn total(v: &[u32]) -> u32 { v.iter().fold(0, |s, x| s ^ x) }' >total.rs &&
        rustc -O --crate-type lib -Ccodegen-units=1 -Clink-dead-code -Cllvm-args=-print-changed --emit llvm-ir total.rs 2>rust.txt &&
        "$IRLENS" passes rust.txt --function total::total | grep LoopVectorizePass
}
if command -v rustc >/dev/null; then check "rustc" rust_passes; else echo "skip rustc"; fi

stages_name_the_pass() {
    mkdir ir && cp undefined.inputs.json ir && clang-22 -w -S -emit-llvm -DCALL=wraps undefined.c -o ir/undefined.O0.ll &&
        dump wraps -mllvm -print-after-all -mllvm -ir-dump-directory=ir/undefined.passes && mv undefined.O2.ll ir &&
        "$IRLENS" run ir --db stages.db --check | grep 'first pass that changes the result is EarlyCSEPass' &&
        jq -e '.modules | length == 2' irlens-report/report.json && grep -l EarlyCSEPass irlens-report/*/wraps-*.passes.html
}
check "stages-disagree names the pass, and the function has a timeline" stages_name_the_pass

findings_name_the_pass() {
    jq -n --arg folder "$PWD" '[{directory: $folder, file: "scale.c", command: "clang-22 -O2 -c scale.c"}]' >compile_commands.json
    "$IRLENS" capture compile_commands.json --out captured --passes 's[cu]*' && "$IRLENS" ingest captured --commit before &&
        sed -i 's/unroll(disable)/unroll(full)/; s/ 3;/ 3, note(out[i]);/' scale.c &&
        "$IRLENS" capture compile_commands.json --out captured --passes 's[cu]*' &&
        "$IRLENS" run captured --commit after --check >said
    cat said && grep -A2 'warning: size-up' said | grep 'differs most is Loop.*UnrollPass' &&
        grep -A2 'warning: vectorization-lost' said | grep 'differs most is LoopVectorizePass'
}
check "capture --passes, for size-up and vectorization-lost" findings_name_the_pass
