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

# same_trace VERSION 'FLAGS' OPTION SOURCE... [-- ARGUMENT...]; OPTION is --scalars or empty.
same_trace() {
    local clang=clang-$1 flags option=$3 traced=() links=()
    read -ra flags <<<"$2"
    shift 3
    while (($#)) && [[ $1 != -- ]]; do
        local module=module${#traced[@]}.ll
        "$clang" -w -S -emit-llvm -I/usr/include/csmith "${flags[@]}" "$1" -o "$module" &&
            "$IRLENS" instrument "$module" ${option:+"$option"} -o "traced-$module" || return
        ((${#traced[@]})) && links+=(--link "$module")
        traced+=("traced-$module")
        shift
    done
    [[ $clang != clang-22 ]] || opt-22 -passes=verify -disable-output "${traced[0]}" || return
    "$clang" -w "${flags[0]}" "${traced[@]}" -lm -lstdc++ -o traced || return
    { ./traced "${@:2}"; echo "status $?"; } | comparable >native
    { "$IRLENS" trace module0.ll "${links[@]}" ${option:+"$option"} "$@"; echo "status $?"; } |
        comparable >interpreted
    grep -q '^Stmt_' native && diff native interpreted
}

# Some seeds give programs that never end, or whose trace is huge; those are passed over.
is_short() {
    csmith --seed "$1" >random.c && clang-22 -w -S -emit-llvm -I/usr/include/csmith random.c &&
        "$IRLENS" exec random.ll --max-steps 5M >/dev/null 2>&1
}

survives_crash() {
    echo 'int main(void) { for (int i = 0; ; i++) if (i == 2) __builtin_trap(); }' >crash.c &&
        clang-22 -S -emit-llvm -fno-discard-value-names crash.c &&
        "$IRLENS" instrument crash.ll -o traced.ll && clang-22 traced.ll -o traced || return
    ! ./traced >native && [[ $(tail -n 1 native) == 'Stmt_if_then()' ]] &&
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
        llc-22 -mcpu=sm_80 kernel.ll -o kernel.ptx && grep -q vprintf kernel.ptx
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
for run in 'heapsort 50' 'queens 5' 'nbody 3' 'trees 4'; do
    read -r program size <<<"$run"
    check "$run -O0" same_trace 22 -O0 --scalars "$data/programs/$program.c" -- "$size"
    check "$run -O2" same_trace 22 -O2 '' "$data/programs/$program.c" -- "$size"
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
