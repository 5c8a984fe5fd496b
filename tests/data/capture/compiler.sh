#!/bin/sh
# Stands in for clang, gcc, nvcc, nvdisasm, cargo or rustc, by the name that it is called. What it
# "compiles" is its own command line.
tool=${0##*/}
output=
previous=
for word; do
    [ "$previous" = -o ] && output=$word
    [ "$previous" = -MF ] && printf 'unit: ../a.c \\\n /usr/include/stdio.h ../a\\ b.h\n' >"$word"
    previous=$word
done

artifact() { # PACKAGE KIND FILE
    printf '{"package_id":"%s","target":{"name":"%s","kind":["%s"]},' "$1" "$1" "$2"
    printf '"profile":{"opt_level":"3"},"filenames":["%s"]}\n' "$3"
}

cargo_build() {
    folder=${RUSTC_WORKSPACE_WRAPPER%/*}/release
    mkdir -p "$folder/deps" "$folder/deps/core-02.remarks"
    if [ "$1" = libraries ]; then
        echo stale >"$folder/deps/core-01.ll"
        echo current >"$folder/deps/core-02.ll"
        echo remark >"$folder/deps/core-02.remarks/core.opt.opt.yaml"
        artifact core rlib "$folder/deps/libcore-02.rmeta"
        artifact foreign lib "$folder/deps/libforeign-03.rmeta"
    elif [ -e broken ]; then
        echo '{"package_id":"app","target":{"name":"app","kind":["bin"]},' \
            '"message":{"level":"error","rendered":"error: no such name"}}'
        exit 101
    else
        echo program | tee "$folder/deps/app-04.ll" >"$folder/deps/app-04"
        ln -f "$folder/deps/app-04" "$folder/app"
        artifact app bin "$folder/app"
    fi
}

case "$tool $*" in
'nvcc --version') echo 'Cuda compilation tools, release 0.1' ;;
*' --version' | 'rustc -vV') echo "$tool version 1" ;;
*' -dumpmachine') echo x86_64-linux-gnu ;;
'cargo metadata'*)
    printf '{"workspace_root":"%s","target_directory":"%s/target","packages":[' "$PWD" "$PWD"
    printf '{"id":"core","name":"core","targets":[{"kind":["rlib"]}]},'
    printf '{"id":"app","name":"app","targets":[{"kind":["bin"]}]}]}\n'
    ;;
cargo*--lib*) cargo_build libraries ;;
cargo*) cargo_build programs ;;
nvdisasm*) echo sass ;;
nvcc*--dryrun) echo '#$ cicc -arch compute_90 x; cicc -arch compute_75 x; ptxas -arch=sm_80 x' >&2 ;;
nvcc*-cubin*) printf 'Used 8 registers\nCompile time = 1 ms\n' >&2 ;;
clang*-fgcc-only*) echo "clang: error: unknown argument: '-fgcc-only'" >&2 && exit 1 ;;
*broken.c*) echo "broken.c:1:2: error: expected '-O2'" >&2 && exit 1 ;;
*) { printf '"target-cpu"="fast"\ntarget ' && printf '[%s]' "$@"; } >"$output" ;;
esac
