#!/bin/bash
# 25-count.sh: counted programs beside native code, in CPU time, and their steps beside the
# interpreter's. Duktape seeds a hash with an address, so its steps differ a little.
set -eu
# shellcheck source=tests/bench/common.sh
. tests/bench/common.sh
programs=$CORPUS/programs

# A run is too short to time alone, so twenty are timed together.
measure_twenty() {
    # shellcheck disable=SC2016 # The inner shell expands it.
    measure bash -c 'for run in {1..20}; do "$0"; done' "$1"
    seconds=$(calculate "$seconds / 20" 4)
}

product=1
for name in heapsort image javascript nbody queens trees; do
    "$IRLENS" instrument --count "$programs/$name.O2.ll" -o "$SCRATCH/$name.ll"
    clang-22 -O2 -w -Xclang -disable-llvm-passes "$SCRATCH/$name.ll" -lm -o "$SCRATCH/$name"
    counted=$("$SCRATCH/$name" 2>&1 >/dev/null | sed -n 's/^steps //p')
    interpreted=$("$IRLENS" exec --json "$programs/$name.O2.ll" | grep -oE -m1 '"steps": ?[0-9]+')
    interpreted=${interpreted//[^0-9]/}
    agreement="the same steps"
    if ((counted != interpreted)); then
        agreement="steps differ by $(calculate "100 * ($counted / $interpreted - 1)" 4)%"
        [[ $name == javascript ]] || { echo "$name: $agreement" >&2 && exit 1; }
    fi
    measure_twenty "$programs/$name"
    native=$seconds
    measure_twenty "$SCRATCH/$name"
    row "count $name" "$seconds s" native "$native s" \
        "$(ratio "$seconds" "$native" 2) times as long, $agreement"
    product=$(calculate "$product * $seconds / $native")
done
row "count, geometric mean" "" native "" "$(calculate "$product ^ (1 / 6)" 2) times as long"
