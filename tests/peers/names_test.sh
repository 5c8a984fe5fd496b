#!/usr/bin/env bash
# names_test.sh: whatever a name holds, it stays text in Markdown as GitHub's parser reads it, in
# JUnit, in CSV and on the terminal. SEED and ROUNDS choose other names.
set -u
# shellcheck source=tests/peers/common.sh
. "$(dirname "$0")/common.sh"

check "random names stay text in every output" \
    python3 "$(dirname "$0")/names.py" "$IRLENS" "$scratch" "${SEED:-1}" "${ROUNDS:-40}"
