#!/usr/bin/env bash
# irlens diff of two modules of 4 MB against llvm-diff: after an edit, and after an upgrade of the
# compiler, which changes nearly every function.
set -eu
# shellcheck source=tests/bench/common.sh
. "$(dirname "$0")/common.sh"

compare() {
    local files=("$CORPUS/story/$2/stb_image.ll" "$CORPUS/story/$3/stb_image.ll") peer peer_wall peer_seconds
    measure llvm-diff-22 "${files[@]}"
    peer=$(figure) peer_wall=$wall peer_seconds=$seconds
    measure "$IRLENS" diff "${files[@]}"
    row "$1" "$(figure)" llvm-diff-22 "$peer" \
        "$(ratio "$peer_wall" "$wall") times as fast; $(ratio "$peer_seconds" "$seconds") by CPU time"
}

compare 'diff, after an edit' 3-devectorized 4-rounding
compare 'diff, after an upgrade' 0-base 1-upgrade
