#!/usr/bin/env bash
# The Julia plugin on a real Julia: $JULIA, or the one on PATH.
set -u
# shellcheck source=tests/peers/common.sh
. "$(dirname "$0")/common.sh"
data=tests/data/julia_plugin

if ! julia=$(command -v "${JULIA:-julia}"); then
    echo "skip the Julia plugin: no julia on PATH, and no JULIA"
    exit 0
fi

plugin() { "$julia" --startup-file=no cmd/julia/irlens.jl --time 0 "$@"; }

# step SOURCE NAME: writes the folder NAME for the calls of expected.txt, and ingests it.
step() {
    local calls
    mapfile -t calls < <(sed 's/ -> .*//; s/^/--call=/' "$data/expected.txt")
    plugin "$1" "${calls[@]}" --steps 5000 --work 100000 --out "$scratch/$2" &&
        "$IRLENS" ingest "$scratch/$2" --db "$scratch/irlens.db" --commit "$2"
}

# Steps that end unlike native code show as a message, and a value outside its type as a mismatch.
gives_expected_results() {
    jq -r 'select(.record == "run") | "\(.case) -> \([.return, .message, .mismatch | values] | join("; "))"' \
        "$scratch/first/hard.$1.records.jsonl" | sed 's/; its work could not be counted.*//' | diff "$data/expected.txt" -
}

# The stepper adds in another order than the vector loop does.
rounding_passes_the_gate() {
    echo 'total(v) = (s = 0.0; @simd(for i in eachindex(v); @inbounds s += v[i]; end); s)' >"$scratch/simd.jl" &&
        plugin "$scratch/simd.jl" --call 'total(rand(300))' --out "$scratch/simd" &&
        "$IRLENS" run "$scratch/simd" --db "$scratch/simd.db" --commit simd --out "$scratch/simd-report" --check
}

sees_through_any() {
    jq -se '"tape_gradient(::Float64, ::Int64)" as $f | map(select(.function == $f))
        | map(select(.record == "call" and (.callee | startswith("(::var"))).statement) as [$call]
        | any(.record == "lattice" and .statement == $call and .text == "Any")
          and any(.[].statements[]?; .statement == $call and .types == {Float64: 3})' \
        "$scratch/first/hard.typed.records.jsonl"
}

# Another process, another folder, and a closure that shifts the numbers of all the others.
ignores_noise() {
    mkdir "$scratch/edited" &&
        { echo 'unrelated = x -> x' && cat "$data/hard.jl"; } >"$scratch/edited/hard.jl" &&
        step "$scratch/edited/hard.jl" second &&
        for level in lowered typed optimized; do
            diff "$scratch"/{first,second}/"hard.$level.records.jsonl" &&
                "$IRLENS" diff "$scratch"/{first,second}/"hard.$level.jlir" || return
        done &&
        "$IRLENS" diff "$scratch"/{first,second}/hard.s --function 'callback(::Int64)' &&
        "$IRLENS" check --db "$scratch/irlens.db" --format json | jq '.findings | map(select(.severity != "note"))' |
        diff - <(echo '[]')
}

finds_instability() {
    local commit
    for commit in 4-spills 5-unstable; do
        "$IRLENS" ingest "corpus/commits/$commit" --db "$scratch/demo.db" --commit "$commit" || return
    done
    "$IRLENS" check --db "$scratch/demo.db" | tee /dev/stderr |
        grep -Pzo 'type-unstable response.jl:6 (?s:.*)the field .slope::Any. of .Dual.'
}

# refuses MESSAGE ARGUMENT...
refuses() {
    plugin "${@:2}" 2>"$scratch/error"
    (($? == 2)) && grep -F -- "$1" "$scratch/error"
}

check "irlens takes what the plugin writes" step "$data/hard.jl" first
for level in lowered typed optimized; do
    check "$level code gives the native results" gives_expected_results "$level"
done
check "a dynamic call has its callee and run-time type" sees_through_any
check "steps that round differently fail no gate" rounding_passes_the_gate
check "an unrelated edit changes nothing" ignores_noise
check "the demo's untyped field is found" finds_instability
check "a bad option is refused" refuses "--depth needs a whole number" "$data/hard.jl" --depth deep
check "a call without a method is refused" refuses "no single method matches swap(::Int64)" \
    "$data/hard.jl" --call 'swap(1)' --out "$scratch/refused"
