#!/bin/bash
# native_cargo_test.sh: irlens test on a cargo workspace with each kind of crate and of test.
set -u
# shellcheck source=tests/peers/common.sh
. tests/peers/common.sh
if ! command -v cargo >/dev/null; then
    echo "skip cargo"
    exit
fi
cp -r tests/data/projects/cargo "$scratch/project"
cd "$scratch" || exit
export XDG_CACHE_HOME=$scratch/cache
unset RUSTFLAGS CARGO_ENCODED_RUSTFLAGS

commit() {
    git -C project add -A &&
        git -C project -c user.name=test -c user.email=test@example.com commit -qm "$1"
}

# query SQL: its rows, with "|" between columns.
query() { "$IRLENS" query --json "$1" | jq -r '.[] | map(tostring) | join("|")'; }

lists_each_test() {
    git init -q project && commit first && "$IRLENS" test project --check 2>messages &&
        grep 'tally/broken.bench does not build' messages &&
        [ -z "$(git -C project status --porcelain --ignored)" ] &&
        query 'SELECT case_name, outcome FROM runs ORDER BY 1' | diff - <(
            cat <<'END'
doc: tally/src/lib.rs - total|passed
doc: tally/src/lib.rs - total (2)|skipped
tally/nightly.bench: sums|passed
tally/plain.test|passed
tally/sums.test: is_configured|passed
tally/sums.test: reads_a_file|passed
tally/sums.test: sums_on_a_thread|passed
tally/tally.lib-test: tests::overflows|passed
tally/tally.lib-test: tests::takes_a_day|skipped
tool/starts.test: loads_the_plugin|passed
tool/starts.test: starts_the_tool|passed
END
        )
}

check "each test is a case, and passes as under cargo test" lists_each_test
