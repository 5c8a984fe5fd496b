#!/bin/bash
# library_test.sh: programs on the real C++ and Rust standard libraries print in the interpreter
# what they print natively. VARIANTS lists the ways to compile them, separated by commas.
set -u
# shellcheck source=tests/peers/common.sh
. tests/peers/common.sh
data=$PWD/tests/data/library
cd "$scratch" || exit

# same_as_native SOURCE FLAG...
same_as_native() {
    clang-22 -w "$@" -S -emit-llvm -o program.ll &&
        clang-22 -O0 program.ll -lstdc++ -lm -o program &&
        TZ=UTC ./program <input >native &&
        "$IRLENS" exec program.ll <input >interpreted &&
        diff native interpreted
}

crate_runs() {
    rustc --crate-type=lib --emit=llvm-ir "$@" "$data/standard/crate.rs" -o crate.ll &&
        "$IRLENS" exec crate.ll --inputs "$data/standard/crate.inputs.json" --json >cases.json &&
        grep 'panicked at .*crate.rs:[0-9:]* index out of bounds' cases.json
}

printf '12 abc\nrest\n' >input
IFS=, read -ra variants <<<"${VARIANTS:--O0,-O2}"
for variant in "${variants[@]}"; do
    for source in "$data"/standard/*.cpp; do
        # shellcheck disable=SC2086 # A variant may be several flags.
        check "${source##*/} $variant" same_as_native "$source" $variant
    done
done
for source in "$data"/{text,files}.c; do
    check "${source##*/} fortified" same_as_native "$source" -O2 -D_FORTIFY_SOURCE=2
done
if command -v rustc >/dev/null; then
    check "a Rust crate on its own" crate_runs
    check "a Rust crate on its own, optimized" crate_runs -O
else
    echo "skip a Rust crate on its own"
fi
