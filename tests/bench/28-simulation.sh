#!/bin/bash
# 28-simulation.sh: the programs as `irlens test` builds and runs them, with the whole cost model,
# beside native code and cachegrind in CPU time; and their cycles beside the interpreter's.
set -eu
# shellcheck source=tests/bench/common.sh
. tests/bench/common.sh
bench=$(realpath tests/bench)
programs=$(realpath tests/data/programs)
export XDG_CACHE_HOME=$SCRATCH/cache
cd "$SCRATCH"

# test_program NAME TEST-COMMAND
test_program() {
    "$IRLENS" test "$1" --commit one --db "$1.db" --out report --only changed --test "$2" \
        --build "clang-22 -O2 -w -I'$CORPUS/sources/usr/share/duktape' $1.c -lm -o $1" >/dev/null
}

against_native=1 against_cachegrind=1
for name in heapsort image javascript nbody queens trees; do
    mkdir "$name" && cp "$programs/$name.c" "$name/"
    native=$CORPUS/programs/$name
    test_program "$name" "'$bench/least_times.py' './$name' '$native' >'$SCRATCH/times'"
    { read -r simulated && read -r plain; } <"$SCRATCH/times"
    test_program "$name" "./$name"
    cycles=$("$IRLENS" query --db "$name.db" --json 'SELECT cycles FROM run_costs' | jq '.[0].cycles')
    interpreted=$("$IRLENS" exec --json "$native.O2.ll" | jq '.cases[0].cycles')
    row "simulate $name" "$(calculate "$simulated") s" native "$(calculate "$plain") s" \
        "$(ratio "$simulated" "$plain") times as long, $(ratio "$cycles" "$interpreted" 2) of the interpreter's cycles"
    RUNS=1 measure valgrind -q --tool=cachegrind --cache-sim=yes --branch-sim=yes --cachegrind-out-file=simulated "$native"
    row "" "" cachegrind "$seconds s" "$(ratio "$seconds" "$simulated") times as fast"
    against_native=$(calculate "$against_native * $simulated / $plain")
    against_cachegrind=$(calculate "$against_cachegrind * $seconds / $simulated")
done
row "simulate, geometric mean" "" native "" "$(calculate "$against_native ^ (1 / 6)" 1) times as long"
row "" "" cachegrind "" "$(calculate "$against_cachegrind ^ (1 / 6)" 1) times as fast"
