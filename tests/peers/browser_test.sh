#!/bin/sh
# browser_test.sh [FILE...]: runs tests/browser/*.test.js against the Chromium and Firefox on PATH.
# If CORPUS names a folder with story/COMMIT/ in it, the findings of those commits are followed too.
set -eu
if ! CHROMIUM=$(command -v chromium) || ! FIREFOX=$(command -v firefox-esr || command -v firefox); then
    echo "not ok browser: chromium or firefox-esr is not installed"
    exit 1
fi
tests/browser/install.sh
SCRATCH=$(mktemp -d)
trap 'rm -rf "$SCRATCH"' EXIT
export CHROMIUM FIREFOX SCRATCH NODE_PATH="$PWD/build/browser/node_modules"
[ $# -gt 0 ] || set -- tests/browser/*.test.js
status=0
for file; do
    node --test-reporter=tap "$file" >"$SCRATCH/output" 2>&1 || {
        status=1
        sed 's/^/# /' "$SCRATCH/output"
    }
    sed -nE 's/^(ok|not ok) [0-9]+ - /\1 /p' "$SCRATCH/output"
done
exit $status
