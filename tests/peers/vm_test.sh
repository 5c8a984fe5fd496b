#!/bin/bash
# vm_test.sh: programs print in the interpreter what they print natively. CSMITH_COUNT is the
# number of random programs.
set -u
# shellcheck source=tests/peers/common.sh
. tests/peers/common.sh
data=$PWD/tests/data/vm
cd "$scratch" || exit

# prints EXPECTED SOURCE FLAG...
prints() {
    clang-22 -w -S -emit-llvm "${@:2}" -o program.ll && "$IRLENS" exec program.ll | diff "$1" -
}

for source in "$data"/*.c "$data"/*.cpp; do
    for level in -O0 -O3; do
        check "${source##*/} $level" prints "${source%.*}.out" "$source" $level
    done
done
check "numbers.c with AVX-512" prints "$data/numbers.out" "$data/numbers.c" -O3 -march=x86-64-v4
# The host's headers will do for what this program uses.
check "control.c for AArch64" prints "$data/control.out" "$data/control.c" -O2 \
    --target=aarch64-linux-gnu -D__x86_64__ -isystem "/usr/include/$(gcc -dumpmachine)"
# Some seeds give programs that never end; those do not count.
for ((seed = 1, left = ${CSMITH_COUNT:-6}; left > 0; seed++)); do
    csmith --seed "$seed" >random.c && clang-22 -w -I/usr/include/csmith random.c -o random || exit
    timeout 0.5 ./random >native || continue
    for level in -O0 -O3; do
        check "Csmith $seed $level" prints native random.c -I/usr/include/csmith $level
    done
    check "Csmith $seed for Haswell" prints native random.c -I/usr/include/csmith -O3 -march=haswell
    left=$((left - 1))
done
