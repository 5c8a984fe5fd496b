#!/usr/bin/env bash
# costs_native_test.sh: `irlens test` on projects in which each pair with a known cost is a test.
# shellcheck disable=SC2016 # jq expands the filters
set -u
# shellcheck source=tests/peers/common.sh
. tests/peers/common.sh
# shellcheck source=tests/peers/cost_pairs.sh
. tests/peers/cost_pairs.sh
export XDG_CACHE_HOME=$scratch/cache CC=clang-22 CXX=clang++-22

make_cmake_project() {
    local pair name
    mkdir -p src tests && cp "$pairs_folder/pair.h" src
    printf '%s\n' 'cmake_minimum_required(VERSION 3.15)' 'project(pairs C CXX)' 'enable_testing()' >CMakeLists.txt
    printf '%s\n' 'int run_pair(void);' 'int main(void) { return run_pair() & 0; }' >tests/run.c
    for pair in "$pairs_folder"/*.c "$pairs_folder"/*.cpp; do
        name=$(name_of_pair "$pair")
        sed 's/^int main(void)/int run_pair(void)/; s/^int main()/extern "C" int run_pair()/
             s/\bprintf(.*);/return &/' "$pair" >"src/$(basename "$pair")"
        printf '%s\n' "add_executable($name tests/run.c src/$(basename "$pair"))" \
            "target_link_libraries($name m)" "add_test(NAME $name COMMAND $name)" >>CMakeLists.txt
    done
    sed -i '1a #include "after.h"' src/pair.h
}

make_cargo_project() {
    local pair name
    mkdir -p src tests && cp "$pairs_folder"/*.rs src
    printf '%s\n' '[package]' 'name = "pairs"' 'version = "0.1.0"' 'edition = "2021"' \
        '[profile.test]' 'overflow-checks = false' 'debug-assertions = false' >Cargo.toml
    echo 'include!("after.h");' >src/lib.rs
    for pair in "$pairs_folder"/*.rs; do
        name=$(name_of_pair "$pair")
        echo "pub mod $name;" >>src/lib.rs
        echo "#[test] fn $name() { assert!(pairs::$name::run() > 0); }" >>tests/run.rs
    done
}

# test_commit AFTER NAME: leaves the verdict in ../NAME.json.
test_commit() {
    if [[ -e Cargo.toml ]]; then rust_constants "$1" 1; else echo "#define AFTER $1"; fi >src/after.h
    git add -A && git -c user.name=Test -c user.email=test@example.invalid commit -q -m "$2" &&
        "$IRLENS" test --only changed && cp irlens-report/report.json "../$2.json"
}

# test_project KIND
test_project() {
    mkdir "$scratch/$1" && cd "$scratch/$1" && git init -q -b main && echo 'irlens*' >.git/info/exclude &&
        "make_$1_project" && test_commit 0 "$1-before" && test_commit 1 "$1-after" &&
        test_commit 0 "$1-again" && jq -e 'all(.findings[]; .severity != "error")' "../$1-again.json"
}

# Its errors name its part and nothing else, and its cycles are the same when it is changed back.
judge_pair() {
    local kind=cmake name
    [[ $1 == *.rs ]] && kind=cargo
    name=$(name_of_pair "$1")
    jq -e --arg name "$name" --arg parts "$(part_of_pair "$1")" '
        [.findings[] | ., .folded[] | select(.severity == "error" and (.case | endswith($name)))] |
        debug | map(.part) | join(",") == $parts' "$scratch/$kind-after.json" &&
        jq -es --arg name "$name" '[.[].runs[] | select(.case | endswith($name)) | .cycles] |
            debug | length == 2 and max / min < 1.02' "$scratch/$kind"-{before,again}.json
}

check "no pair in C or C++ fails backwards" test_project cmake
if command -v cargo >/dev/null; then
    check "no pair in Rust fails backwards" test_project cargo
else
    echo "skip the pairs in Rust, since cargo is not installed"
fi
for pair in $(list_pairs); do
    [[ $pair == *.rs && ! -d $scratch/cargo ]] || check "$(name_of_pair "$pair")" judge_pair "$pair"
done
