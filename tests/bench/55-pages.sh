#!/usr/bin/env bash
# How soon the report's heaviest pages respond in Chromium, beside its smallest page.
set -eu
# shellcheck source=tests/bench/common.sh
. "$(dirname "$0")/common.sh"
tests/browser/install.sh
CHROMIUM=$(command -v chromium)
export CHROMIUM NODE_PATH=$PWD/build/browser/node_modules
timer=$PWD/tests/browser/time-pages.js
cd "$SCRATCH"

"$IRLENS" run "$CORPUS/modules" --out site >/dev/null
# largest PATTERN: of the pages in the modules' folders.
largest() { find site -path "site/*-*/$1" -not -path 'site/raw/*' -printf '%s %p\n' | sort -n | sed -n '$s/^[0-9]* //p'; }
node "$timer" site/history.html site/index.html "$(largest index.html)" \
    "$(largest '*-??????????.html')" "$(largest '*.stages.html')" >seconds
{
    read -r smallest _
    for name in 'the index' 'the largest module' 'the largest function' 'its two stages'; do
        read -r load search
        row "open $name" "$load s" 'the smallest page' "$smallest s" \
            "$(ratio "$load" "$smallest") times as long; a search from there takes $search s"
    done
} <seconds
ours=$(du -sb site | cut -f1) inputs=$(cat "$CORPUS"/modules/*.ll | wc -c)
row 'the whole report' "$((ours / 1000000)) MB" 'its modules' "$((inputs / 1000000)) MB" \
    "$(ratio "$ours" "$inputs") times as large"
