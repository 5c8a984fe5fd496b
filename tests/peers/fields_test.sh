#!/usr/bin/env bash
# fields_test.sh: cases across changes of structs and moves of lambdas, with real compilers.
set -u
# shellcheck source=tests/peers/common.sh
. "$(dirname "$0")/common.sh"
sources=$PWD/tests/data/fields
cd "$scratch" || exit

# compile FILE LEVEL: into ir/a.ll.
compile() {
    case $1 in
    *.rs) rustc -g -A warnings -C "opt-level=$2" --emit llvm-ir -o ir/a.ll "$1" ;;
    *.cpp) clang++-22 -g -w "-O$2" -S -emit-llvm -o ir/a.ll "$1" ;;
    *) clang-22 -g -w "-O$2" -S -emit-llvm -o ir/a.ll "$1" ;;
    esac
}

# base FILE LEVEL PATTERN: records the functions, and stores the first commit.
base() {
    file=$1 level=$2
    rm -rf ir base irlens.db* && mkdir ir base && cp "$sources/$file" . && compile "$file" "$level" &&
        "$IRLENS" record ir/a.ll --function "$3" --out ir/a.inputs.json &&
        "$IRLENS" ingest ir --commit first && cp irlens.db base/
}

# edited SCRIPT FILTER: the verdict on the edited source passes the jq filter.
edited() {
    rm -f irlens.db* && cp base/irlens.db . && sed -E "$1" "$sources/$file" >"$file" &&
        ! cmp -s "$file" "$sources/$file" && compile "$file" "$level" &&
        "$IRLENS" ingest ir --commit second --base first || return
    "$IRLENS" check --format json >verdict.json
    jq -r '.findings[] | "\(.severity) \(.rule) \(.message)"' verdict.json
    jq -e "def alarms: [.findings[] | select(.severity != \"note\")];
           def results: [alarms[] | select(.rule | test(\"result|expect|trap|not-compared\"))];
           def says(\$text): any(alarms[]; tojson | contains(\$text));
           def harmless: results == [] and all(.runs[]; .outcome == \"returned\");
           def carried: harmless and says(\"carried over\");
           def untouched: harmless and (says(\"case-stale\") | not);
           $2" verdict.json
}

for level in 0 2; do
    check "C at O$level: records" base shapes.c $level 'use_*'
    check "C at O$level: a leading member" edited 's/^struct item \{/& long spare;/' carried
    check "C at O$level: a trailing member" edited 's/(int weight;)/\1 char spare;/' carried
    check "C at O$level: members swap" edited 's/int value;/int VALUE;/; s/int weight;/int value;/; s/VALUE/weight/' carried
    check "C at O$level: a wider member" edited 's/int value;/long value;/' carried
    check "C at O$level: a renamed member" edited 's/weight/mass/g' untouched
    check "C at O$level: a renamed struct" edited 's/struct item/struct entry/g; s/^struct entry \{/& int spare;/' carried
    check "C at O$level: lists, bits and arrays" edited 's/^struct (node|text) \{/& unsigned spare : 5; void *more;/' carried
    check "C at O$level: passed in registers, then in memory" edited 's/^struct item \{/& double spare[3];/' carried
    check "C at O$level: a wrong field is named" edited 's/^struct item \{/& long spare;/; s/weight \+= 1/weight += 1 + (i == 1)/' \
        'says("result-changed") and says("items[1].weight")'
    check "C at O$level: a wrong renamed field" edited 's/weight \+= 1/weight += 2/; s/weight/mass/g' 'says("result-changed")'
    check "C at O$level: a wrong field of a global" edited 's/^struct item \{/& long spare;/; s/latest.value = n/latest.value = -n/' \
        'says("latest.value")'
done

check "C++: records" base shapes.cpp 0 'use_*'
check "C++: elements of a vector" edited 's/^struct Item \{/& long spare = 0;/' carried
check "C++: a base class" edited 's/^struct Shape \{/& long spare = 0;/' carried
check "C++: lists, maps and shared pointers" edited 's/^struct Entry \{/& long spare = 0;/' carried
check "C++: a wrong element of a map" edited 's/^struct Entry \{/& long spare = 0;/; s/"new"\].key = 1/"new"].key = 2/' 'says("value.second.key")'
check "C++: the blocks of a deque are not guessed at" edited 's/^struct Job \{/& long spare = 0;/' \
    'says("does not tell where its elements are") and (says("result-changed") | not)'
check "C++: a wrong element is named" edited 's/^struct Item \{/& long spare = 0;/; s/count \+= 1/count += 2/' 'says("[0].count")'

for level in 0 2; do
    check "lambdas at O$level: records" base lambdas.cpp $level 'apply*'
    check "lambdas at O$level: a comment" edited '1i // A comment.' untouched
    check "lambdas at O$level: they swap" edited '/auto add =/{h;d}; /auto scale =/G; s/apply\(add, 2\) \+ apply\(scale, 3\)/apply(scale, 3) + apply(add, 2)/' untouched
    check "lambdas at O$level: one more" edited 's/^int use\(.*\{/& auto other = [\&](int x) { return x - amount; }; sink = apply(other, 1);/' untouched
done

check "Rust: records" base shapes.rs 0 '*use_*'
check "Rust: a new member" edited 's/^struct Item \{/& spare: u64,/; s/Item \{ value/Item { spare: 0, value/' carried
check "Rust: one more closure" edited 's/^fn main.*/& let first = || 1; first();/' untouched
check "Rust: a wrong element is named" edited 's/^struct Item \{/& spare: u64,/; s/Item \{ value/Item { spare: 0, value/; s/weight \+= 1/weight += 2/' 'says("[0].weight")'
