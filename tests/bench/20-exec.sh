#!/bin/bash
# 20-exec.sh: the interpreter beside native code and LLVM's own interpreter, in CPU time.
set -eu
# shellcheck source=tests/bench/common.sh
. tests/bench/common.sh
programs=$CORPUS/programs
processor_figure() { echo "$seconds s, $((kilobytes / 1024)) MB"; }

# A native run is too short to time alone, so ten are timed together.
product=1
for name in heapsort image javascript nbody queens trees; do
    # shellcheck disable=SC2016 # The inner shell expands it.
    measure bash -c 'for run in {1..10}; do "$0"; done' "$programs/$name"
    native=$(calculate "$seconds / 10")
    measure "$IRLENS" exec "$programs/$name.O2.ll"
    row "exec $name" "$(processor_figure)" native "$native s" "$(ratio "$seconds" "$native") times as long"
    product=$(calculate "$product * $seconds / $native")
done
row "exec, geometric mean" "" native "" "$(calculate "$product ^ (1 / 6)" 1) times as long"

measure "$IRLENS" exec "$programs/queens.O2.ll"
ours=$seconds shown=$(processor_figure)
RUNS=1 measure lli-22 -force-interpreter "$programs/queens.O2.ll"
row "exec queens" "$shown" "lli -force-interpreter" "$(processor_figure)" "$(ratio "$seconds" "$ours" 0) times faster"
