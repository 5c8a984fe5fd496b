#!/bin/bash
# The store under kills and rival writers, and as the plain sqlite3 shell sees it.
# KILLS sets how many ingests are killed.
set -u
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
store=$scratch/irlens.db
nights=(corpus/commits/[!6]*) # a half built one has a source that no module names, so none archives

check() {
    if "$2"; then echo "ok $1"; else echo "not ok $1"; fi
}

# is_exact COMMIT FOLDER: but for dumps of passes, of which only the versions are stored.
is_exact() {
    rm -rf "$scratch/out"
    "$IRLENS" export --db "$store" --commit "$1" --out "$scratch/out" 2>/dev/null &&
        diff -r --exclude "*.passes.txt" "$2" "$scratch/out"
}

is_sound() { "$IRLENS" verify --db "$store" >/dev/null; }

kills() {
    local start span killed=0 try night delay
    start=$(date +%s%N)
    "$IRLENS" ingest "${nights[0]}" --db "$store" --commit first &>/dev/null || return
    span=$((($(date +%s%N) - start) / 1000))
    for ((try = 0; killed < ${KILLS:-20}; try++)); do
        night=${nights[try % ${#nights[@]}]}
        printf -v delay '%de-6' $((span * (RANDOM + 1) / 32768 + 1))
        (
            timeout -s KILL "$delay" "$IRLENS" ingest "$night" --db "$store" --commit "try$try"
            exit
        ) &>/dev/null || killed=$((killed + 1))
        is_sound || return
        if "$IRLENS" query --db "$store" 'SELECT id FROM commits' | grep -qx "try$try"; then
            is_exact "try$try" "$night" || return
        fi
    done
}

rivals() {
    local jobs=() i
    store=$scratch/rivals.db
    for i in "${!nights[@]}"; do
        "$IRLENS" ingest "${nights[i]}" --db "$store" --commit "job$i" &>/dev/null &
        jobs+=($!)
    done
    for i in "${!nights[@]}"; do
        wait "${jobs[i]}" && is_exact "job$i" "${nights[i]}" || return
    done
    is_sound
}

views() {
    local view
    for view in commits function_metrics runs findings; do
        (($(sqlite3 -readonly -safe "$store" "SELECT count(*) FROM $view") > 0)) || return
    done
}

check "a killed ingest leaves its commit whole or absent" kills
check "writers at once all get their turn" rivals
check "the sqlite3 shell reads the views" views
