#!/bin/bash
# polly_test.sh: on affine nests, trace prints the instances that Polly's own tracing prints.
set -uo pipefail
# shellcheck source=tests/peers/common.sh
. tests/peers/common.sh

agrees() {
    clang-22 -O0 -Xclang -disable-O0-optnone -fno-discard-value-names -DNEST="$1" -S -emit-llvm \
        tests/data/trace/affine.c -o - | opt-22 -S -passes=mem2reg -o "$scratch/nest.ll" &&
        opt-22 -passes='polly<no-default-opts>' -polly-process-unprofitable -polly-use-llvm-names \
            -polly-stmt-granularity=bb -polly-codegen-trace-stmts "$scratch/nest.ll" -o "$scratch/polly.bc" &&
        lli-22 "$scratch/polly.bc" | tr -d ' ' >"$scratch/expected" &&
        [ "$(wc -l <"$scratch/expected")" -ge 16 ] &&
        sed 's/(.*/(/' "$scratch/expected" | sort -u >"$scratch/statements" &&
        "$IRLENS" trace "$scratch/nest.ll" --function "$1" | tr -d ' ' |
        grep -F -f "$scratch/statements" | diff "$scratch/expected" -
}

for nest in square triangle cube; do
    check "trace agrees with Polly on the $nest" agrees $nest
done
