#!/usr/bin/env bash
# run.sh BENCHMARK...: prints one table. Each row measures irlens and its peer in this same run.
set -eu
# shellcheck source=tests/bench/common.sh
. "$(dirname "$0")/common.sh"
export SCRATCH
trap 'rm -rf "$SCRATCH"' EXIT
row Task irlens Peer '' Ratio
for benchmark; do
    SCRATCH=$(mktemp -d)
    "$benchmark"
    rm -rf "$SCRATCH"
done
