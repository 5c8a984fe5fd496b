#!/usr/bin/env bash
# irlens diff of two linked programs, Duktape before and after an edit, against objdump printing both.
set -eu
# shellcheck source=tests/bench/common.sh
. "$(dirname "$0")/common.sh"
duktape=$CORPUS/sources/usr/share/duktape
cd "$SCRATCH"
echo 'int main(void) { return 0; }' >main.c
cp "$duktape/duktape.c" old.c
sed '/^DUK_EXTERNAL void duk_gc(.*{$/s/$/ if (flags == 77) puts("collecting");/' old.c >new.c
for side in old new; do
    clang-22 -O2 -g -w -I"$duktape" $side.c main.c -lm -o $side
done

RUNS=9
measure objdump -d old new
peer=$(figure) peer_wall=$wall peer_seconds=$seconds
measure "$IRLENS" diff old new
row 'diff of two programs' "$(figure)" 'objdump -d' "$peer" \
    "$(ratio "$wall" "$peer_wall" 2) times as long; $(ratio "$seconds" "$peer_seconds" 2) by CPU time"
