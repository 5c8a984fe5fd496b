#!/usr/bin/env bash
# A whole first run against LLVM merely parsing the same files, a second commit, and scaling.
set -eu
# shellcheck source=tests/bench/common.sh
. "$(dirname "$0")/common.sh"
cd "$SCRATCH"

# shellcheck disable=SC2016 # the inner shell expands it
measure sh -c 'for file; do opt-22 -disable-output -disable-verify "$file"; done' - "$CORPUS"/modules/*.ll
parsing=$wall peer=$(figure)

start_afresh() { rm -rf irlens.db irlens-report; }
PREPARE=start_afresh measure "$IRLENS" run "$CORPUS/modules"
first=$wall first_figure=$(figure)
row 'run, first commit' "$first_figure" 'opt-22, parsing only' "$peer" "$(ratio "$first" "$parsing" 2) of its time"

# One more comment line and one changed constant, as a commit would bring.
mv irlens.db first.db
mkdir next
ln -s "$CORPUS"/modules/*.ll next/
rm next/image.clang22.ll
perl -pe 's/\bline: (\d+)/"line: " . ($1 + 1)/ge; $done ||= s/(= add nsw i32 %\d+, )1\b/${1}2/' \
    "$CORPUS/modules/image.clang22.ll" >next/image.clang22.ll
start_from_first() { start_afresh && cp first.db irlens.db; }
PREPARE=start_from_first measure "$IRLENS" run next --only changed
row 'run, one file changed' "$(figure)" 'the first commit' "$first_figure" "$(ratio "$wall" "$first" 2) of its time"

# Each copy puts its functions in another section, or the store would keep their code only once.
mkdir tenfold
for copy in {0..9}; do
    for file in "$CORPUS"/modules/*.ll; do
        sed "/^define /s/ {\$/ section \"copy$copy\" {/;s/\\( personality .*\\| !dbg .*\\)\\( section \"copy.\"\\) {\$/\\2\\1 {/" \
            "$file" >"tenfold/$copy-${file##*/}"
    done
done
RUNS=1 PREPARE=start_afresh measure "$IRLENS" run tenfold
row 'run, ten times the modules' "$(figure)" 'the first commit' "$first_figure" "$(ratio "$wall" "$first") times as long"
