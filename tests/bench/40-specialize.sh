#!/usr/bin/env bash
# The residual of a stack machine against the plain interpreter, both built by clang -O2.
set -eu
# shellcheck source=tests/bench/common.sh
. "$(dirname "$0")/common.sh"
toy=$(dirname "$0")/../data/programs/hinted/toy.c

clang-22 -O2 -DPLAIN "$toy" -o "$SCRATCH/plain"
measure "$SCRATCH/plain" 300000
plain=$wall peer=$(figure)
for hints in HINT_OPCODE HINT_DEPTH; do
    clang-22 -O1 "-D$hints" -S -emit-llvm "$toy" -o "$SCRATCH/toy.ll"
    "$IRLENS" specialize "$SCRATCH/toy.ll" --function run -o "$SCRATCH/residual.ll" 2>/dev/null
    clang-22 -O2 "$SCRATCH/residual.ll" -o "$SCRATCH/residual"
    measure "$SCRATCH/residual" 300000
    row "residual, $hints" "$(figure)" 'plain interpreter' "$peer" "$(ratio "$plain" "$wall") times faster"
done
