#!/bin/bash
# Rebuilds commits/ from source/ and edits/. Needs clang-22, nvcc and Julia 1.12.
#   rebuild.sh            everything
#   rebuild.sh FILE...    only what is made from these files of source/
set -euo pipefail
cd "$(dirname "$0")"
corpus=$PWD

compile_c() {
    local flags=(-g -S -emit-llvm -fno-discard-value-names --target=x86_64-linux-gnu
        "-ffile-prefix-map=$PWD=.")
    [[ $PWD != */9-new-processor ]] || flags+=(-march=x86-64-v2)
    clang-22 "${flags[@]}" -O0 "$1.c" -o "$1.O0.ll"
    clang-22 "${flags[@]}" -O2 "$1.c" -o "$1.O2.ll" "-foptimization-record-file=$1.O2.opt.yaml" \
        '-foptimization-record-passes=inline|vectorize'
    [[ $PWD/$1 != */9-new-processor/mix ]] || clang-22 "${flags[@]}" -g0 -O2 mix.c -o /dev/null \
        -mllvm -print-changed -mllvm -filter-print-funcs=mix_add 2>&1 | grep -v ' filtered out ' >mix.O2.passes.txt
}

compile_cuda() {
    nvcc -arch=sm_80 -lineinfo -ptx "$1.cu" -o "$1.ptx"
    sed -i "s|\"$PWD/|\"|" "$1.ptx"
    ptxas -v -arch=sm_80 "$1.ptx" -o /dev/null 2>&1 | grep -v 'Compile time' >"$1.ptxas.txt"
}

compile_julia() {
    julia --startup-file=no --cpu-target=x86-64 "$corpus/../cmd/julia/irlens.jl" "$1" \
        --call 'sensitivity(1.5, 40)' --trace 400 --out . >/dev/null
}

# One line for each kind of source. Other files are only copied.
compile() {
    case $1 in
    *.c) compile_c "${1%.c}" ;;
    *.cu) compile_cuda "${1%.cu}" ;;
    *.jl) compile_julia "$1" ;;
    esac
}

# write_commit NAME FILE...: the edited sources, and the modules of those files.
write_commit() {
    mkdir -p "$corpus/commits/$1"
    cd "$corpus/commits/$1"
    cp "$edited"/* .
    for file in "${@:2}"; do
        compile "$file"
    done
}

edited=$(mktemp -d)
trap 'rm -rf "$edited"' EXIT
cp source/* ../engine/rewrite/irlens_concrete.h "$edited"
if [ $# -eq 0 ]; then
    rm -rf commits
    cd source
    set -- *
fi

write_commit 0-base "$@"
for edit in "$corpus"/edits/*.patch; do
    if grep -q '^@@' "$edit"; then patch --silent --no-backup-if-mismatch -p1 -d "$edited" <"$edit"; fi
    write_commit "$(basename "$edit" .patch)" "$@"
done
# The build of this commit stops short.
rm -f "$corpus"/commits/6-half-built/pack.{O*,inputs.json}
