#!/usr/bin/env bash
# Ingesting the -print-changed dump of stb_image at -O2, against clang writing it.
set -eu
# shellcheck source=tests/bench/common.sh
. "$(dirname "$0")/common.sh"
cd "$SCRATCH"
mkdir with without
compile=(clang-22 -O2 -S -emit-llvm -x c -DSTB_IMAGE_IMPLEMENTATION "$CORPUS/sources/stb_image.h" -o with/stb_image.ll)
# shellcheck disable=SC2016 # the inner shell expands these
measure sh -c 'exec "$@" -mllvm -print-changed 2>with/stb_image.passes.txt' - "${compile[@]}"
peer=$(figure) peer_wall=$wall
cp with/stb_image.ll without
"$IRLENS" ingest without --db without.db >/dev/null

start_afresh() { rm -f with.db; }
PREPARE=start_afresh measure "$IRLENS" ingest with --db with.db
dump=$(stat -c %s with/stb_image.passes.txt) added=$(($(stat -c %s with.db) - $(stat -c %s without.db)))
row "a dump of $((dump >> 20)) MB" "$(figure)" 'clang writing it' "$peer" \
    "$(ratio "$wall" "$peer_wall" 2) of its time; the store grows by 1/$((dump / added)) of its size"
