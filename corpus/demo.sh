#!/usr/bin/env bash
# demo.sh IRLENS FOLDER: ingests the demo's commits into FOLDER and reports on them.
set -eu
irlens=$1 folder=$2
rm -rf "$folder"
mkdir -p "$folder"
# These commits are not those of the repository that they lie in.
GIT_CEILING_DIRECTORIES=$(realpath "$(dirname "$0")")
export GIT_CEILING_DIRECTORIES
for commit in "$(dirname "$0")"/commits/*/; do
    name=$(basename "$commit")
    echo "== $name"
    "$irlens" ingest "$commit" --db "$folder/irlens.db" --commit "$name" --branch demo >/dev/null
    # Some of these commits are meant to fail the gate.
    "$irlens" check --db "$folder/irlens.db" || (($? == 1))
    echo
done
"$irlens" report --db "$folder/irlens.db" --range .. --out "$folder/report" >/dev/null
echo "Report: $(realpath "$folder")/report/index.html"
