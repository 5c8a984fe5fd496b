#!/bin/bash
# intrinsics_test.sh: intrinsics give in the interpreter what llc's code gives, on random operands.
# SEEDS is how many sets of those to try.
set -u
# shellcheck source=tests/peers/common.sh
. tests/peers/common.sh
root=$PWD
cd "$scratch" || exit

# agrees TABLE SEED. opt declares the intrinsics; llc leaves those of matrices to a pass of its own.
agrees() {
    python3 "$root/tests/peers/intrinsics.py" "$root/tests/data/intrinsics/$1.txt" "$2" |
        opt-22 -S -o calls.ll &&
        opt-22 -passes=lower-matrix-intrinsics calls.ll | llc-22 -O1 -relocation-model=pic -filetype=obj -o calls.o &&
        clang-22 calls.o -lm -o calls && ./calls >native &&
        "$IRLENS" exec calls.ll >interpreted && diff native interpreted
}

if ! grep -qw avx2 /proc/cpuinfo; then
    echo "skip the intrinsics, since this processor lacks AVX2"
    exit
fi
for ((seed = 1; seed <= ${SEEDS:-1}; seed++)); do
    check "generic intrinsics, seed $seed" agrees generic "$seed"
    check "x86's intrinsics, seed $seed" agrees x86 "$seed"
done
