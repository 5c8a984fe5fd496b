#!/usr/bin/env bash
# run.sh SECONDS FUZZER...: runs each target, seeded with the small files of the tests and the demo.
# What a target finds is left beside it, as FUZZER-crash-HASH.
set -eu
seeds=$(dirname "$2")/seeds
mkdir -p "$seeds"
find tests/data corpus/commits/0-base -type f -size -24k -not -name '*.c' | while read -r file; do
    gzip -dcf "$file" >"$seeds/${file//\//_}"
done
for flags in -c '-g1 -c' '-fPIC -shared' '-fno-pie -no-pie -nostartfiles -emain'; do
    # shellcheck disable=SC2086 # each holds several words
    gcc -O2 -w $flags -Wl,-z,noseparate-code,-z,norelro tests/data/binaries/ledger.c -o "$seeds/elf${flags// /}"
done
for target in aarch64 riscv64; do
    clang-22 -O2 --target=$target-linux-gnu -c tests/data/oracle/arithmetic.c -o "$seeds/elf-$target"
done
for form in -print-changed -print-after-all; do
    clang-22 -O2 -c tests/data/passes/scale.c -o /dev/null -mllvm $form 2>&1 | split -C 11000 - "$seeds/passes$form-"
done
ar rcs "$seeds/elf-archive" "$seeds/elf-c"
objdump -dr "$seeds/elf-c" >"$seeds/objdump-text"

fuzz() {
    mkdir -p "$3.found"
    if "$3" -max_total_time="$1" -max_len=12000 -timeout=20 -artifact_prefix="$3-" \
        "$3.found" "$2" >"$3.log" 2>&1; then
        echo "${3##*/}: $(tail -n 1 "$3.log")"
    else
        echo "${3##*/}: FAILED; see $3.log"
        return 1
    fi
}
export -f fuzz
# shellcheck disable=SC2016 # the inner shell expands these
printf '%s\n' "${@:2}" | xargs -n 1 -P "${FUZZ_JOBS:-$(nproc)}" bash -c 'fuzz "$@"' - "$1" "$seeds"
