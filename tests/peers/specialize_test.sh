#!/usr/bin/env bash
# LLVM accepts each residual, and built natively it prints what the original does.
set -u
# shellcheck source=tests/peers/common.sh
. "$(dirname "$0")/common.sh"

agrees() {
    gzip -dc "$1" >"$scratch/original.ll" &&
        "$IRLENS" specialize "$1" --function run -o "$scratch/residual.ll" &&
        [[ -z $(opt-22 -passes=verify -disable-output "$scratch/residual.ll" 2>&1 | tee /dev/stderr) ]] &&
        diff <(lli-22 "$scratch/original.ll" 300) <(lli-22 "$scratch/residual.ll" 300)
}

for module in tests/data/specialize/*.O?.ll.gz; do
    check "${module##*/}" agrees "$module"
done
