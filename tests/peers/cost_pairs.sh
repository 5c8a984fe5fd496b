# shellcheck shell=bash
# cost_pairs.sh: sourced by what builds the pairs of tests/data/costs. Each prints the same before and after
# its edit, and its first line says what the edit does: "slower, PART" or "same".
pairs_folder=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../data/costs")

# The pairs' files; those in Rust only if rustc is installed.
list_pairs() {
    ls "$pairs_folder"/*.c "$pairs_folder"/*.cpp
    ! command -v rustc >/dev/null || ls "$pairs_folder"/*.rs
}

name_of_pair() { basename "${1%.*}"; }
# part_of_pair FILE: "memory", or nothing for one that stays the same.
part_of_pair() { sed -nE '1s/^.. slower, ([a-z ]+):.*/\1/p' "$1"; }

# rust_constants AFTER SCALE: what a pair in Rust expects of its crate.
rust_constants() { echo "const AFTER: bool = $1 == 1; const SCALE: u64 = $2;"; }

# emit_pair FILE AFTER SCALE NAME.ll: optimized IR that has a main, and beside it the program NAME.
emit_pair() {
    case $1 in
    *.rs)
        printf '%s\n' '#![no_main]' "$(rust_constants "$2" "$3") #[path = \"$1\"] mod pair;" \
            'extern "C" { fn printf(format: *const u8, ...) -> i32; }' \
            '#[no_mangle] extern "C" fn main() -> i32 {' \
            '    unsafe { printf(b"%lu\n\0".as_ptr(), pair::run()) }; 0 }' |
            rustc - --edition 2021 --crate-name pair -O -C debuginfo=2 -C codegen-units=1 \
                --emit "llvm-ir=$4,link=${4%.ll}"
        ;;
    *)
        local driver=clang-22
        [[ $1 == *.cpp ]] && driver=clang++-22
        "$driver" -O2 -g -DAFTER="$2" -DSCALE="$3" -S -emit-llvm "$1" -o "$4" &&
            "$driver" -O2 -Xclang -disable-llvm-passes "$4" -lm -o "${4%.ll}"
        ;;
    esac
}
