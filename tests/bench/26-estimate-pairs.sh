#!/bin/bash
# 26-estimate-pairs.sh: estimated against measured ratios, on edits with a known cost.
set -eu
# shellcheck source=tests/bench/estimates.sh
. tests/bench/estimates.sh
# shellcheck source=tests/peers/cost_pairs.sh
. tests/peers/cost_pairs.sh
cd "$SCRATCH"

for pair in $(list_pairs); do
    name=$(name_of_pair "$pair")
    emit_pair "$pair" 0 10 "$name-before.ll"
    emit_pair "$pair" 1 10 "$name.ll"
    compare pairs "$name-before" "$name"
done
summarize pairs
