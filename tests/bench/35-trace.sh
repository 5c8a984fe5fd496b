#!/usr/bin/env bash
# How fast trace prints, and what cases cost to ingest, one of them of over 100 million steps.
set -eu
# shellcheck source=tests/bench/common.sh
. "$(dirname "$0")/common.sh"
cd "$SCRATCH"

queens=$CORPUS/programs/queens.O0.ll
lines=$("$IRLENS" trace "$queens" | wc -l)
measure "$IRLENS" exec "$queens"
peer=$(figure)
measure "$IRLENS" trace "$queens"
row 'trace, queens' "$(figure)" 'exec' "$peer" "$(ratio "$lines / 1e6" "$seconds") million lines a second"

start_afresh() { rm -f with.db; }
for program in queens heapsort trees nbody; do
    mkdir "$program"
    ln -s "$CORPUS/programs/$program.O2.ll" "$program/"
    echo '{"cases": [{"name": "whole", "argv": ["main"]}]}' >"$program/$program.inputs.json"
    measure "$IRLENS" exec "$program/$program.O2.ll"
    peer=$(figure) plain=$seconds
    PREPARE=start_afresh measure "$IRLENS" ingest "$program" --db with.db --commit one
    row "ingest a case, $program" "$(figure)" 'exec' "$peer" "$(ratio "$seconds" "$plain") times as long"
done

mkdir ir
ln -s "$CORPUS/programs/image.O2.ll" ir/
"$IRLENS" ingest ir --db without.db --commit one >/dev/null
echo '{"cases": [{"name": "whole", "argv": ["image"]}]}' >ir/image.inputs.json
measure "$IRLENS" exec ir/image.O2.ll
peer=$(figure) plain=$seconds
PREPARE=start_afresh measure "$IRLENS" ingest ir --db with.db --commit one
steps=$("$IRLENS" query --db with.db --format csv 'SELECT steps / 1000000 FROM runs' | tail -n 1 | tr -d '\r')
added=$((($(stat -c %s with.db) - $(stat -c %s without.db)) / 1024))
row "ingest, ${steps} million steps" "$(figure)" 'exec' "$peer" "$(ratio "$seconds" "$plain") times as long, $added KB stored"
