#!/usr/bin/env bash
# record.sh IRLENS STORE: makes a repository of the demo's project, and tests each commit into a new
# store. It needs clang, CMake and git.
set -eu
irlens=$(realpath "$1") store=$(realpath "$2") project=$(realpath "$(dirname "$0")")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export XDG_CACHE_HOME=$scratch/cache
# These commits are not those of a CI job that runs this.
unset "${!GITHUB_@}" "${!CI_@}"
cp -r "$project/source" "$scratch/score"
cd "$scratch/score"
git init -q -b demo
rm -f "$store"

# test_commit SUBJECT
test_commit() {
    git add -A
    git -c user.name=Demo -c user.email=demo@example.invalid -c commit.gpgsign=false commit -q -m "$1"
    "$irlens" test --db "$store" --out "$scratch/report" >/dev/null
}

test_commit "Add the score"
for edit in "$project"/edits/*.patch; do
    git apply "$edit"
    test_commit "$(head -n 1 "$edit")"
done
