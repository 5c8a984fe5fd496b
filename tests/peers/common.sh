# shellcheck shell=bash
# common.sh: sourced by the shell tests. Gives them $scratch, which is removed when they end.
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# check NAME COMMAND...: one test, whose output shows only if it fails.
check() {
    if "${@:2}" >"$scratch/check.log" 2>&1; then
        echo "ok $1"
    else
        echo "not ok $1"
        tail -n 30 "$scratch/check.log" | sed 's/^/# /'
    fi
}
