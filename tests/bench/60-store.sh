#!/bin/bash
# The store's growth against packed git, and its speed with many commits. COMMITS sets how many.
set -eu
# shellcheck source=tests/bench/common.sh
source tests/bench/common.sh

size() { du -bs "$1" | cut -f1; }

growth() {
    local store=$SCRATCH/history.db commit store_start='' git_start
    local git=(git --git-dir "$SCRATCH/git" -c user.name=bench -c user.email=bench@localhost)
    "${git[@]}" init -q
    for commit in "$CORPUS"/history/*; do
        "$IRLENS" ingest "$commit" --db "$store" --commit "${commit##*/}" &>/dev/null
        "${git[@]}" --work-tree "$commit" add -A
        "${git[@]}" --work-tree "$commit" commit -qm "${commit##*/}"
        if [[ -z $store_start ]]; then
            "${git[@]}" gc -q
            store_start=$(size "$store") git_start=$(size "$SCRATCH/git/objects/pack")
        fi
    done
    "${git[@]}" gc -q
    local ours=$((($(size "$store") - store_start) / 1000))
    local theirs=$((($(size "$SCRATCH/git/objects/pack") - git_start) / 1000))
    row "store's growth over history/" "$ours KB" "git, packed" "$theirs KB" \
        "$(ratio "$theirs" "$ours")x smaller"
}

night=0
ingest=("$IRLENS" ingest "$SCRATCH/night" --db "$SCRATCH/nights.db")

# The demo's first commit, with a function whose code is new every night.
next_night() {
    night=$((night + 1))
    {
        cat corpus/commits/0-base/mix.O2.ll
        printf 'define i32 @nightly() {\n  ret i32 %d\n}\n' "$night"
    } >"$SCRATCH/night/mix.O2.ll"
}

fill_to() {
    while ((night < $1)); do
        next_night
        "${ingest[@]}" &>/dev/null
    done
}

many_commits() {
    local commits=${COMMITS:-1000} few few_figure query
    cp -r corpus/commits/0-base "$SCRATCH/night"
    fill_to 10
    RUNS=9 PREPARE=next_night measure "${ingest[@]}"
    few=$wall few_figure=$(figure)
    fill_to "$commits"
    RUNS=9 PREPARE=next_night measure "${ingest[@]}"
    row "ingest with $commits commits stored" "$(figure)" "with 10" "$few_figure" \
        "$(ratio "$wall" "$few" 2)x the time"
    for query in "function-history nightly" "first-change nightly" largest-growth \
        costliest-cases "case-history add-quiet-voice" open-findings; do
        # shellcheck disable=SC2086 # a name and its parameter
        measure "$IRLENS" query --db "$SCRATCH/nights.db" $query
        row "query ${query%% *}" "$(figure)" "" "" "of $commits commits"
    done
}

growth
many_commits
