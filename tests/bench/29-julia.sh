#!/usr/bin/env bash
# The gate on ten edits of Julia code, against their times in a plain loop of Julia's own.
set -eu
# shellcheck source=tests/bench/common.sh
. "$(dirname "$0")/common.sh"
project=$(realpath "$(dirname "$0")/../..")
data=$project/tests/data/julia_plugin
julia=$(command -v "${JULIA:-julia}") || exit 0
cd "$SCRATCH"
mapfile -t calls <"$data/pairs.txt"
for SIDE in before after; do
    export SIDE
    "$julia" --startup-file=no "$project/cmd/julia/irlens.jl" "$data/pairs.jl" "${calls[@]/#/--call=}" --out $SIDE >/dev/null
    "$IRLENS" ingest $SIDE --commit $SIDE >/dev/null
    "$julia" --startup-file=no --load "$data/pairs.jl" -e 'for call in ARGS
        f, arguments... = eval.(Meta.parse(call).args)
        println(minimum(_ -> @elapsed(for _ in 1:10; f(arguments...); end), 1:100))
    end' "${calls[@]}" >$SIDE.seconds
done
"$IRLENS" check --format json >verdict.json || true
paste before.seconds after.seconds "$data/pairs.txt" | while read -r before after call; do
    verdict=$(jq -r --arg call "$call" 'if any(.findings[] | recurse(.folded[]?); .case == $call and .severity == "error")
        then "fails" else "passes" end' verdict.json)
    row "Julia: ${call%%(*}" "$verdict" 'timed by Julia' '' "$(calculate "$after / $before" 2) times as long"
done
