#!/bin/sh
# formats_test.sh: what real compilers print. Comments, debug info and the order of functions are
# noise for every target, and a changed constant or string never is.
set -u
folder=$(mktemp -d) || exit 2
trap 'rm -rf "$folder"' EXIT
source=tests/data/formats/noise.c

report() { # STATUS NAME
    if [ "$1" -eq 0 ]; then echo "ok $2"; else echo "not ok $2"; fi
}

# check NAME EXTENSION COMPILER...: each side is compiled under the same name.
check() {
    name=$1 extension=$2
    shift 2
    if ! command -v "$1" >/dev/null; then
        echo "skip $name"
        return
    fi
    for side in base noise constant string; do
        case $side in
        base) flags= ;;
        noise) flags='-g -DREORDERED' ;;
        constant) flags=-DSCALE=1.38 ;;
        string) flags=-DGREETING=bye ;;
        esac
        # shellcheck disable=SC2086 # flags holds several words
        "$@" $flags -S "$source" -o "$folder/$side.$extension" || break
    done
    "$IRLENS" diff "$folder/base.$extension" "$folder/noise.$extension" >&2
    report $? "$name is silent on noise"
    for side in constant string; do
        [ "$("$IRLENS" diff "$folder/base.$extension" "$folder/$side.$extension" --json |
            jq .summary.changed)" = 1 ]
        report $? "$name shows a changed $side"
    done
    rm -f "$folder"/*
}

check "gcc -O0" s gcc -O0
check "gcc -O2" s gcc -O2
check "gcc -O3 in Intel's syntax" s gcc -O3 -masm=intel -fPIC -ffunction-sections
for target in x86_64-linux-gnu aarch64-linux-gnu riscv64-linux-gnu arm64-apple-macos; do
    check "clang for $target" s clang-22 -O2 -target $target
done
check "clang for nvptx" ptx clang-22 -O2 -target nvptx64 -march=sm_80
check "clang for amdgcn" gcn clang-22 -O2 -target amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib

# One kernel in three SSA forms: two loops side by side, and two divergent branches.
shape() {
    [ "$("$IRLENS" analyze "$1" --json | jq -c '.functions[] | select(.name == "steps") |
        [[.loops[].depth], ([.blocks[] | select(.divergent_branch)] | length)]')" = '[[1,1],2]' ]
}

if command -v clang-22 >/dev/null && command -v spirv-dis >/dev/null; then
    steps=tests/data/samples/mir/steps.cl
    clang-22 -O1 -fno-unroll-loops -S -emit-llvm -target amdgcn-amd-amdhsa -mcpu=gfx900 -nogpulib \
        $steps -o "$folder/steps.ll"
    clang-22 -O1 -fno-unroll-loops -c -target spirv64 $steps -o "$folder/steps.spv" \
        '-D__builtin_amdgcn_workitem_id_x()=get_local_id(0)'
    spirv-dis "$folder/steps.spv" -o "$folder/steps.spvasm"
    shape "$folder/steps.ll" && shape tests/data/samples/mir/amdgcn-generic.mir &&
        shape "$folder/steps.spvasm"
    report $? "LLVM IR, MachineIR and SPIR-V agree on loops and divergence"
else
    echo "skip LLVM IR, MachineIR and SPIR-V agree on loops and divergence"
fi
