#!/bin/bash
# 27-estimate-builds.sh: estimated against measured ratios, on other builds of the programs than -O2.
set -eu
# shellcheck source=tests/bench/estimates.sh
. tests/bench/estimates.sh
programs=$(realpath tests/data/programs)
cd "$SCRATCH"

code_of() { objdump -d -j .text "$1" | tail -n +3; }

declare -A builds=(
    [O2]="clang-22 -O2" [O1]="clang-22 -O1" [O3]="clang-22 -O3" [Os]="clang-22 -Os" [clang14]="clang-14 -O2"
    [scalar]="clang-22 -O2 -fno-vectorize -fno-slp-vectorize" [outlined]="clang-22 -O2 -fno-inline"
)
for program in heapsort image javascript nbody queens trees; do
    for build in "${!builds[@]}"; do
        read -ra command <<<"${builds[$build]}"
        "${command[@]}" -w -I"$CORPUS/sources/usr/share/duktape" -S -emit-llvm "$programs/$program.c" -o "$program-$build.ll"
        "${command[@]}" -w -Xclang -disable-llvm-passes "$program-$build.ll" -lm -o "$program-$build"
    done
    # A build whose machine code is that of -O2 would measure only the noise of the clock.
    others=()
    for build in O1 O3 Os scalar outlined clang14; do
        cmp -s <(code_of "$program-O2") <(code_of "$program-$build") || others+=("$program-$build")
    done
    compare builds "$program-O2" "${others[@]}"
done
summarize builds
