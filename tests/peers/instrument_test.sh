#!/bin/bash
# instrument_test.sh: instrumented programs print natively what `irlens trace` prints.
# CSMITH_COUNT is the number of random programs.
set -u
# shellcheck source=tests/peers/common.sh
. tests/peers/common.sh
data=$PWD/tests/data
cd "$scratch" || exit

# Addresses differ between the two, and so do the values that were never written.
comparable() { sed -E 's/=0x[0-9a-f]+/=ADDRESS/g'; }

# same_trace VERSION 'FLAGS' OPTION SOURCE...: OPTION is --scalars or empty.
same_trace() {
    local clang=clang-$1 source flags option=$3 traced=() links=()
    read -ra flags <<<"$2"
    for source in "${@:4}"; do
        local module=module${#traced[@]}.ll
        "$clang" -w -S -emit-llvm -I/usr/include/csmith "${flags[@]}" "$source" -o "$module" &&
            "$IRLENS" instrument "$module" ${option:+"$option"} -o "traced-$module" || return
        ((${#traced[@]})) && links+=(--link "$module")
        traced+=("traced-$module")
    done
    if command -v "opt-$1" >/dev/null; then
        "opt-$1" -passes=verify -disable-output "${traced[0]}" || return
    fi
    "$clang" -w "${flags[0]}" "${traced[@]}" -lm -lstdc++ -o traced || return
    { timeout 20 ./traced; echo "status $?"; } | comparable >native
    { "$IRLENS" trace module0.ll "${links[@]}" ${option:+"$option"}; echo "status $?"; } |
        comparable >interpreted
    grep -q '^Stmt_' native && diff native interpreted
}

# Some seeds give programs that never end, or whose trace is huge; those are passed over.
is_short() {
    csmith --seed "$1" >random.c && clang-22 -w -S -emit-llvm -I/usr/include/csmith random.c &&
        "$IRLENS" exec random.ll --max-steps 2M >/dev/null 2>&1
}

survives_crash() {
    echo 'int main(void) { for (int i = 0; ; i++) if (i == 2) __builtin_trap(); }' >crash.c &&
        clang-22 -S -emit-llvm -fno-discard-value-names crash.c &&
        "$IRLENS" instrument crash.ll -o traced.ll && clang-22 traced.ll -o traced || return
    ! ./traced >native && [[ $(tail -n 1 native) == Stmt_if_then* ]] &&
        grep -x 'Stmt_for_cond(2)' native
}

# printf calls the program's own malloc.
own_allocator() {
    cat >heap.c <<'EOF'
static _Alignas(16) char heap[1 << 20], *next = heap;
void *malloc(unsigned long size) { return (next += (size + 15) / 16 * 16) - (size + 15) / 16 * 16; }
void free(void *memory) {}
int main(void) { return 0; }
EOF
    clang-22 -w -S -emit-llvm heap.c && "$IRLENS" instrument heap.ll -o traced.ll &&
        clang-22 traced.ll -o traced && [[ $(./traced) == 'Stmt_0()' ]]
}

kernel_compiles() {
    "$IRLENS" instrument "$data/instrument/kernel.ll" --scalars -o kernel.ll &&
        opt-22 -passes=verify -disable-output kernel.ll &&
        llc-22 -mcpu=sm_80 kernel.ll -o kernel.ptx && grep -q vprintf kernel.ptx || return
    ! command -v ptxas >/dev/null || ptxas -arch=sm_80 kernel.ptx -o kernel.cubin
}

flow=("$data/instrument/flow.c" "$data/instrument/other.c")
for version in 14 19 22; do
    if ! command -v "clang-$version" >/dev/null; then
        echo "skip clang-$version"
        continue
    fi
    check "flow.c, clang-$version -O0" same_trace $version '-O0 -g' --scalars "${flow[@]}"
    check "flow.c, clang-$version -O2" same_trace $version '-O2 -g' '' "${flow[@]}"
done
check "exceptions -O0" same_trace 22 -O0 '' "$data/vm/exceptions.cpp"
check "exceptions -O2" same_trace 22 -O2 '' "$data/vm/exceptions.cpp"
for program in heapsort queens nbody trees; do
    sed -E 's/(COUNT|STEPS) = [0-9]+/\1 = 20/; s/size = 8; size <= 12/size = 4; size <= 6/
        s/(round|i) < (80|5000);/\1 < 9;/' "$data/programs/$program.c" >small.c
    check "$program -O0" same_trace 22 -O0 --scalars small.c
    check "$program -O2" same_trace 22 -O2 '' small.c
done
check "a crash leaves the trace so far" survives_crash
check "a program with its own malloc" own_allocator
check "an nvptx kernel compiles" kernel_compiles
for ((seed = 1, left = ${CSMITH_COUNT:-3}; left > 0 && seed < 1000; seed++)); do
    is_short "$seed" || continue
    left=$((left - 1))
    check "Csmith $seed -O0" same_trace 22 -O0 --scalars random.c
    check "Csmith $seed -O2" same_trace 22 -O2 '' random.c
done
