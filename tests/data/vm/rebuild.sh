#!/bin/bash
# rebuild.sh: compiles each program here to a module, and keeps what it prints natively.
set -eu
cd "$(dirname "$0")"
program=$(mktemp)
trap 'rm -f "$program"' EXIT
for source in *.c *.cpp; do
    name=${source%.*}
    clang-22 -w -O1 -fno-unroll-loops -fno-strict-aliasing -S -emit-llvm "$source" -o - | gzip -9n >"$name.ll.gz"
    clang-22 -w "$source" -lstdc++ -lm -o "$program"
    "$program" >"$name.out"
done
