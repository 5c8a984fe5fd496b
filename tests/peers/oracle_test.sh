#!/usr/bin/env bash
# oracle_test.sh: no edit that changes llc's output reads `same`. SEED and EDITS choose others.
set -u
# shellcheck source=tests/peers/common.sh
. "$(dirname "$0")/common.sh"

check "random edits of IR and flags, judged by llc" \
    python3 "$(dirname "$0")/oracle.py" "$IRLENS" "$scratch" "${SEED:-1}" "${EDITS:-120}"
