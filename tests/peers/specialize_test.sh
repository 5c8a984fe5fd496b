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

# Typed pointers stay typed.
agrees_in_llvm_14() {
    clang-14 -S -emit-llvm -Iengine/rewrite "$@" -o "$scratch/original.ll" &&
        "$IRLENS" specialize "$scratch/original.ll" --function run -o "$scratch/residual.ll" &&
        opt-14 -verify -disable-output "$scratch/residual.ll" &&
        diff <(lli-22 "$scratch/original.ll" 300) <(lli-22 "$scratch/residual.ll" 300)
}

if command -v clang-14 >/dev/null && command -v opt-14 >/dev/null; then
    for source in tests/data/specialize/{regex,tape,threaded}.c tests/data/programs/hinted/toy.c; do
        for level in -O0 -O2; do
            check "${source##*/} $level from clang 14" agrees_in_llvm_14 "$source" $level
        done
    done
else
    echo "skip typed pointers"
fi
for module in tests/data/specialize/*.O?.ll.gz; do
    check "${module##*/}" agrees "$module"
done
