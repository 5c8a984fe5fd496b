#!/usr/bin/env bash
# project-demo.sh IRLENS FOLDER: makes a repository of the demo's project, and tests each commit.
set -eu
irlens=$(realpath "$1") project=$(realpath "$(dirname "$0")")/project
rm -rf "$2"
mkdir -p "$2"
folder=$(realpath "$2")
export XDG_CACHE_HOME=$folder/cache
# These commits are not those of a CI job that runs the demo.
unset "${!GITHUB_@}" "${!CI_@}"
cp -r "$project/source" "$folder/score"
cd "$folder/score"
git init -q -b demo

test_commit() {
    git add -A
    git -c user.name=Demo -c user.email=demo@example.invalid -c commit.gpgsign=false commit -q -m "$1"
    echo "== irlens test: $1"
    # Some of these commits are meant to fail the gate.
    "$irlens" test --check --db "$folder/irlens.db" --out "$folder/report" || (($? == 1))
    echo
}

test_commit "Add the score"
for edit in "$project"/edits/*.patch; do
    git apply "$edit"
    test_commit "$(head -n 1 "$edit")"
done
rm -r "$folder/report"
"$irlens" report --db "$folder/irlens.db" --range .. --out "$folder/report" >/dev/null
echo "Report of the project's tests: $folder/report/index.html"
