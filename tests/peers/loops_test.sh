#!/bin/bash
# loops_test.sh: irlens finds a loop no longer vectorized, or now vectorized, just where the
# compiler's own remarks say so. irlens is not shown the remarks.
set -uo pipefail
# shellcheck source=tests/peers/common.sh
. tests/peers/common.sh

# compile COMPILER EDIT [FLAG]...: prints the folder. Its file `vectorized` has the function and line
# of each vectorized loop.
compile() {
    local folder=$scratch/$1-$2${3:-}
    echo "$folder"
    [[ -d $folder ]] && return
    mkdir -p "$folder/ir"
    "$1" --target=x86_64-linux-gnu -O2 -g "-DEDIT=$2" -w -S -emit-llvm tests/data/loops/loops.c \
        -o "$folder/ir/loops.ll" "-foptimization-record-file=$folder/remarks" \
        -foptimization-record-passes=loop-vectorize || return
    [[ -z ${3:-} ]] || opt-22 -S -strip-debug "$folder/ir/loops.ll" -o "$folder/ir/loops.ll"
    awk '/^Name:/ { vectorized = $2 == "Vectorized"; line = "" }
         match($0, /Line: [0-9]+/) && line == "" { line = substr($0, RSTART + 6, RLENGTH - 6) }
         /^Function:/ && vectorized { print $2, line }' "$folder/remarks" | sort >"$folder/vectorized"
}

# found BEFORE AFTER WORDS: the function and line of each finding whose message has the words.
found() {
    rm -f "$scratch/irlens.db"
    "$IRLENS" ingest "$1/ir" --db "$scratch/irlens.db" --commit before >&2 &&
        "$IRLENS" ingest "$2/ir" --db "$scratch/irlens.db" --commit after >&2 &&
        "$IRLENS" check --db "$scratch/irlens.db" --commit after --format json |
        jq -r --arg words "$3" '.findings[] | recurse(.folded[]?) | select(.message | contains($words))
            | "\(.function) \(.line)"' | sort
}

# agrees FIELDS BEFORE AFTER: in both directions. FIELDS is 1 for functions, 1,2 for lines too.
agrees() {
    [[ -s $2/vectorized && -s $3/vectorized ]] &&
        diff <(comm -23 "$2/vectorized" "$3/vectorized" | cut -d' ' -f"$1") \
            <(found "$2" "$3" "no longer vectorized" | cut -d' ' -f"$1") &&
        diff <(comm -13 "$2/vectorized" "$3/vectorized" | cut -d' ' -f"$1") \
            <(found "$2" "$3" "is now vectorized" | cut -d' ' -f"$1")
}

loses() {
    ! cmp -s "$2/vectorized" "$3/vectorized" && agrees "$@"
}

for compiler in clang-14 clang-19 clang-22; do
    command -v $compiler >/dev/null || continue
    base=$(compile $compiler 0)
    check "loops from $compiler to clang-22" agrees 1,2 "$base" "$(compile clang-22 0)"
    for edit in 1 2 3 4 5 6 7 8; do
        # LLVM 14 marks a lone interleaved loop just as it marks a remainder.
        [[ $compiler$edit == clang-147 ]] && continue
        check "edit $edit with $compiler" loses 1,2 "$base" "$(compile $compiler $edit)"
    done
    check "an edit together with the step from $compiler to clang-22" loses 1,2 "$base" "$(compile clang-22 1)"
    check "an edit undone with $compiler" loses 1,2 "$(compile $compiler 1)" "$base"
done
for edit in 1 2 3 4 6 7; do
    check "edit $edit without debug info" loses 1 "$(compile clang-22 0 bare)" "$(compile clang-22 $edit bare)"
done
