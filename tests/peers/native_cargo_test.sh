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
tally/measures.bench: total (1+1)|passed
tally/measures.bench: total (1+1)/long|passed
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

# reaches TEST MODULE FUNCTION: whether that test ran code of that function.
reaches() {
    [ "$(query "SELECT count(*) > 0 FROM profiles WHERE case_name LIKE '%$1'
        AND function_module = '$2' AND function LIKE '%$3%'")" = 1 ]
}

counts_each_kind_of_crate() {
    reaches sums_on_a_thread tally/tally.lib total &&
        reaches reads_a_file tally/sums.test largest &&
        reaches starts_the_tool tool/tool.bin main &&
        reaches starts_the_tool tally/tally.lib-abort total &&
        reaches loads_the_plugin plugin/plugin.lib-abort plugin_double
}

steps_of() { query "SELECT steps FROM runs WHERE case_name LIKE '%$1'"; }

runs_one_benchmark_at_a_time() { [ "$(steps_of /long)" -gt $((10 * $(steps_of '(1+1)'))) ]; }

compiles_only_what_changed() {
    touch before && sed -i 's/number \* 2/number * 3/' project/plugin/src/lib.rs && commit bug
    "$IRLENS" test project --check >verdict
    [ $? = 1 ] && grep 'left: 12' verdict &&
        find cache -path '*/deps/*.ll' -newer before -printf '%f\n' | diff - <(echo plugin.ll) &&
        jq -r '.findings[] | select(.severity == "error") | .case' irlens-report/report.json |
        diff - <(echo 'tool/starts.test: loads_the_plugin')
}

shows_the_compilers_message() {
    echo 'fn broken() -> u8 { "text" }' >>project/tool/src/main.rs
    "$IRLENS" test project 2>messages
    [ $? = 2 ] && grep -A1 'mismatched types' messages | grep tool/src/main.rs
}

names_the_clang_to_install() {
    local release
    release=$(rustc -vV | sed -n 's/^LLVM version: \([0-9]*\).*/\1/p')
    printf '#!/bin/sh\necho clang version 3.0.0\n' >old-clang && chmod +x old-clang
    "$IRLENS" test project --clang ./old-clang 2>messages
    [ $? = 2 ] && grep "install the package clang-$release" messages
}

check "each test is a case, and passes as under cargo test" lists_each_test
check "libraries, generics, binaries and plugins are counted" counts_each_kind_of_crate
check "a criterion benchmark counts only its own work" runs_one_benchmark_at_a_time
check "an edit compiles one crate, and its bug fails one test" compiles_only_what_changed
check "a failed build shows rustc's message" shows_the_compilers_message
check "a clang that cannot read rustc's IR is refused" names_the_clang_to_install
