#!/bin/bash
# Rebuilds each program's module, and the output that it prints natively. Needs clang-22 and
# Rust 1.95.
set -euo pipefail
cd "$(dirname "$0")"
data=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
rust_std=$(echo "$(rustc --print target-libdir)"/libstd-*.so)

for source in *.c *.cpp; do
    name=${source%.*}
    clang-22 -w -fno-builtin -S -emit-llvm "$source" -o - | gzip -9n >"$name.ll.gz"
    clang-22 -w -fno-builtin "$source" -lstdc++ -lm -Wl,--as-needed "$rust_std" -Wl,-rpath,"${rust_std%/*}" \
        -o "$scratch/$name"
    (cd "$scratch" && printf '12 abc\nrest\n' | TZ=UTC "./$name" >"$data/$name.out")
done
