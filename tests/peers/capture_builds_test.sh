#!/bin/bash
# capture_builds_test.sh: a captured program does what the one that its build made does.
# shellcheck disable=SC2016 # jq and CMake expand these
set -u
# shellcheck source=tests/peers/common.sh
. tests/peers/common.sh
data=$PWD/tests/data/capture
export XDG_CACHE_HOME=$scratch/cache

enter() { mkdir "$scratch/$1" && cd "$scratch/$1" || return; }

# database FILE COMMAND [FILE COMMAND]...
database() {
    jq -n --arg directory "$PWD" '$ARGS.positional | [range(0; length; 2) as $at |
        {directory: $directory, file: .[$at], command: .[$at + 1]}]' --args "$@" >compile_commands.json
}

# links_as_built NAME GENERATOR PROGRAM MODULE [BUILD-OPTION]...
links_as_built() {
    enter "$1" && cp -r "$data/linking/." . &&
        cmake -S . -B 'the build' -G "$2" -DCMAKE_EXPORT_COMPILE_COMMANDS=ON &&
        cmake --build 'the build' "${@:5}" && "$IRLENS" capture 'the build' --out ir &&
        "$IRLENS" exec "ir/$4" | diff <("the build/$3") -
}

check "make's links are followed" links_as_built make 'Unix Makefiles' app app/main.c.ll
check "Ninja Multi-Config has a program for each configuration" \
    links_as_built multi 'Ninja Multi-Config' Release/app Release/app/main.c.ll --config Release
check "Ninja's links are followed" links_as_built ninja Ninja app app/main.c.ll

case_reaches_an_unused_member() {
    echo '{"cases": [{"name": "c", "function": "unused", "args": [], "expect": {"return": 9}}]}' >cases.json &&
        "$IRLENS" exec ir/app/main.c.ll --inputs cases.json
}

link_adds() {
    printf '%s\n' 'int puts(const char *);' '__attribute__((destructor)) void last(void) { puts("added"); }' |
        clang-22 -xc - -S -emit-llvm -o added.ll &&
        "$IRLENS" exec ir/app/main.c.ll --link added.ll | diff <('the build/app' && echo added) -
}

only_changes_compile() {
    "$IRLENS" capture 'the build' --out ir | grep '10 modules in ir; 10 unchanged' &&
        sed -i 's/FIRST 1/FIRST 5/' first.h && "$IRLENS" capture 'the build' --out ir | grep '; 9 unchanged' &&
        "$IRLENS" exec ir/app/main.c.ll | grep -x 'answer 5' &&
        echo '; edited' >>ir/app/main.c.ll && "$IRLENS" capture 'the build' --out ir | grep '; 9 unchanged' &&
        "$IRLENS" capture 'the build' --out ir --stage O0 | grep -x 'captured 10 modules in ir'
}

one_target() {
    "$IRLENS" capture 'the build' --out some --target app | grep '7 modules' && [[ ! -e some/plugin ]] &&
        "$IRLENS" capture 'the build' --out some --target ap 2>&1 | grep "the nearest is 'app'"
}

missing_entry_is_named() {
    jq 'map(select(.file | endswith("main.c") | not))' 'the build/compile_commands.json' >fewer.json &&
        mv fewer.json 'the build/compile_commands.json' &&
        "$IRLENS" capture 'the build' --out ir | grep 'passed over build/CMakeFiles/app.dir/main.c.o'
}

check "main may be in an archive" "$IRLENS" exec ir/started/part.c.ll
check "a case reaches a member that the program does not need" case_reaches_an_unused_member
check "--link adds to the executable" link_adds
check "only what changed is compiled again" only_changes_compile
check "--target takes one target and its libraries" one_target
check "an object without an entry is named" missing_entry_is_named

spelling_is_captured() {
    enter "spelling$((++spellings))" && mkdir include && echo '#define VALUE 3' >include/value.h &&
        printf '%s\n' '#include "value.h"' 'int main(void) { return VALUE; }' >main.c && touch other.c &&
        database main.c "$1" && "$IRLENS" capture . --out ir || return
    "$IRLENS" exec ir/main.c.ll
    (($? == 3))
}

spellings=0
for command in 'env -u CFLAGS CPATH=include ccache gcc -c main.c' 'cmake -E env CPATH=include gcc -c main.c' \
    'gcc -Iinclude -dumpbase main -c main.c --output main.o' 'clang-22 -Iinclude other.c main.c old.o -lm -o app' \
    'clang-22 -Iinclude -fprofile-instr-generate -fcoverage-mapping -fcoverage-mcdc -c main.c'; do
    check "$command" spelling_is_captured "$command"
done

database_among_sources() {
    enter among && git init -q && mkdir lib tests && touch lib/a.c tests/b.c && cd tests &&
        database ../lib/a.c 'clang-22 -c ../lib/a.c' b.c 'clang-22 -c b.c' &&
        "$IRLENS" capture . --out ir && ls ir/lib/a.c.ll ir/tests/b.c.ll
}

modules_are_captured() {
    local interface='clang++-22 -std=c++20 @part.modmap -c part.cppm' importer='clang++-22 -std=c++20 @main.modmap -c main.cpp'
    enter modules && echo 'export module part; export int nine() { return 9; }' >part.cppm &&
        echo 'import part; int main() { return nine() - 9; }' >main.cpp &&
        echo '-x c++-module -fmodule-output=part.pcm' >part.modmap && echo '-fmodule-file=part=part.pcm' >main.modmap &&
        $interface && cp part.pcm built.pcm && database part.cppm "$interface" main.cpp "$importer" &&
        "$IRLENS" capture . --out ir && "$IRLENS" exec ir/main.cpp.ll && cmp part.pcm built.pcm
}

check "a database among the sources" database_among_sources
check "C++20 modules" modules_are_captured

write_kernel() { printf '%s\n' '__global__ void mark(int *out) {' '#ifdef __CUDA_ARCH__' '*out = __CUDA_ARCH__;' '#endif' '}' >k.cu; }

virtual_architecture() {
    enter virtual && write_kernel && database k.cu 'nvcc -gencode arch=compute_75,code=sm_86 -c k.cu' &&
        "$IRLENS" capture . --out ir && grep -w 750 ir/k.cu.sm_86.ptx && grep sm_86 ir/k.cu.sm_86.ptxas.txt && [[ ! -e ir/k.cu.sm_75.ptx ]]
}

cuda_by_clang() {
    local cuda
    # The nvcc in PATH may be a script outside the toolkit.
    cuda=$(nvcc --dryrun -E -x cu /dev/null 2>&1 | sed -n 's/^#\$ TOP=//p')
    enter cuda && write_kernel && database k.cu "clang++-22 --cuda-path=$cuda --offload-arch=sm_80,sm_90 -O2 -c k.cu" &&
        "$IRLENS" capture . --out ir && grep -w 900 ir/k.cu.sm_90.{ll,ptx} && grep registers ir/k.cu.sm_80.ptxas.txt &&
        grep device_stub ir/k.cu.ll && "$IRLENS" run ir --check
}

if command -v nvcc >/dev/null; then
    check "nvcc's virtual architecture" virtual_architecture
    check "CUDA that clang compiles" cuda_by_clang
else
    echo "skip CUDA"
fi

cargo_chooses() {
    enter cargo && cp -r "$data/guards/." . && mkdir .cargo && printf '%s\n' '[build]' 'build-dir = "between"' >.cargo/config.toml &&
        "$IRLENS" capture . --out ir -- -p guards --examples --test catching --bins | tee said &&
        grep 'passed over guards/extra.bin (needs features)' said && [[ ! -e between ]] &&
        "$IRLENS" capture . --out one --target tour && ls one/guards/tour.example.ll && [[ ! -e one/guards/catching.test.ll ]]
}

panics_are_caught() { "$IRLENS" exec ir/guards/catching.test.ll | grep '3 passed; 0 failed'; }

uncaught_panic_drops_and_traps() {
    "$IRLENS" exec --json ir/guards/tour.example.ll | jq -e '.cases[0] | debug | .outcome == "trapped" and
        .stdout == "dropped inner\ncaught\ndropped outer\n" and (.message | test("tour.rs:7.*: last")) and
        any(.stack[]; .line == 7 and (.file | endswith("tour.rs")))'
}

if command -v cargo >/dev/null; then
    check "cargo's packages, targets and build-dir" cargo_chooses
    check "Rust's panics are caught" panics_are_caught
    check "a panic that is not caught drops, and is a trap" uncaught_panic_drops_and_traps
else
    echo "skip cargo"
fi
