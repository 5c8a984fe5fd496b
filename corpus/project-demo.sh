#!/usr/bin/env bash
# project-demo.sh IRLENS FOLDER: judges the stored runs of the project's tests, and reports on them.
set -eu
irlens=$1 store=$2/irlens.db
rm -rf "$2"
mkdir -p "$2"
cp "$(dirname "$0")/project/runs.db" "$store"
"$irlens" log --db "$store" --format csv | tail -n +2 | tac | while IFS=, read -r commit rest; do
    echo "== irlens test: ${rest##*,}"
    # Some of these commits are meant to fail the gate.
    "$irlens" check --db "$store" --commit "$commit" || (($? == 1))
    echo
done
"$irlens" report --db "$store" --range .. --out "$2/report" >/dev/null
echo "Report of the project's tests: $(realpath "$2")/report/index.html"
