#!/usr/bin/env bash
# analyses_test.sh: the analyses against LLVM 22's own, and the lattice against runs of Csmith's
# programs. IRLENS_RANDOM_MODULES and IRLENS_LATTICE_PROGRAMS set how many of each are made.
set -u
tools=tests/peers/analyses
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

expect() {
    local name=$1
    shift
    if "$@"; then echo "ok $name"; else echo "not ok $name"; fi
}

agrees() { python3 "$tools/check_analyses.py" --irlens "$IRLENS" "$@"; }

random_modules() {
    local seed triples=(amdgcn nvptx) options
    for ((seed = 1; seed <= ${IRLENS_RANDOM_MODULES:-12}; seed++)); do
        options=(--triple "${triples[seed % 2]}")
        ((seed % 3)) && options+=(--irreducible)
        python3 "$tools/random_cfg.py" "$seed" "${options[@]}" >"$scratch/random$seed.ll" || return
    done
    agrees "$scratch"/random*.ll
}

generic_machine_code() {
    python3 "$tools/random_cfg.py" 1 --irreducible | opt-22 -S -passes=strip |
        llc-22 -O0 -global-isel -stop-after=irtranslator -o "$scratch/random.mir" &&
        agrees "$scratch/random.mir" tests/data/samples/mir/{amdgcn-generic,x86-64-*}.mir
}

# Prints a Csmith program as LLVM IR, compiled with the given options.
csmith_module() {
    local seed=$1
    shift
    (cd "$scratch" && csmith --seed "$seed" --max-funcs 4) |
        clang-22 -x c -w -I/usr/include/csmith -S -emit-llvm "$@" -o - -
}

constants() {
    csmith_module 1 -O0 >"$scratch/constants.ll" &&
        python3 "$tools/count_constants.py" "$IRLENS" "$scratch/constants.ll" corpus/commits/0-base/*.O0.ll
}

# A program that is stopped at the limit of steps has still been checked that far.
facts_hold() {
    local seed file
    for ((seed = 1; seed <= ${IRLENS_LATTICE_PROGRAMS:-4}; seed++)); do
        csmith_module "$seed" -O0 -Xclang -disable-O0-optnone |
            opt-22 -S -passes=mem2reg -o "$scratch/plain.ll" &&
            csmith_module "$seed" -O2 >"$scratch/optimized.ll" || return
        for file in plain optimized; do
            "$IRLENS" exec "$scratch/$file.ll" --check-lattice --json --max-steps 5M |
                grep -Eq '"lattice_violations": ?0\b' || { echo "seed $seed, $file"; return 1; }
        done
    done
}

expect "small GPU modules" agrees tests/data/analyses/{amdgcn,nvptx}.ll
expect "the demo's modules" agrees corpus/commits/0-base/*.O2.ll
expect "random control flow" random_modules
expect "MachineIR" generic_machine_code
expect "the constants of ipsccp" constants
expect "facts hold for Csmith's programs" facts_hold
