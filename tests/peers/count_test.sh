#!/bin/bash
# count_test.sh: counted programs take the interpreter's steps, and keep their counts however they
# run and end.
set -u
# shellcheck source=tests/peers/common.sh
. tests/peers/common.sh
data=$PWD/tests/data
cc -D_GNU_SOURCE -fexceptions -I. tests/peers/count/driver.c build/release/libirlens.a \
    -lz -lxxhash -lmd -lm -pthread -o "$scratch/driver" || exit
cd "$scratch" || exit
./driver runtime | clang-22 -O2 -fPIC -Wall -Wextra -Werror -c -x c - -o runtime.o || exit

# compile CLANG NAME SOURCE FLAG...: NAME.o and NAME.plan.
compile() {
    "$1" -w -g -O2 -fPIC -S -emit-llvm "${@:4}" "$3" -o "$2.ll" &&
        ./driver count "$2.ll" "$2.plan" >counted.ll && ! grep -m1 '!DI\|!dbg' counted.ll &&
        "$1" -O2 -fPIC -ffunction-sections -Xclang -disable-llvm-passes -c counted.ll -o "$2.o"
}

# counted COMMAND...: runs it, and puts its profile in the file `profile`.
counted() {
    rm -rf counts && mkdir counts || return
    IRLENS_COUNTS=$PWD/counts "$@"
    echo "status $?" >profile
    ./driver load counts '' ./*.plan >>profile
}

has() {
    local line
    for line; do
        grep -q "^$line" profile || { echo "no '$line' in:" && cat profile && return 1; }
    done
}

# same_steps CLANG LEVEL: two modules, standalone and with the runtime.
same_steps() {
    local name steps
    for name in steps plugin; do
        compile "$1" $name "$data/count/$name.c" "$2" &&
            "$IRLENS" instrument --count $name.ll -o alone-$name.ll || return
    done
    "$1" -w "$2" alone-steps.ll alone-plugin.ll -o alone &&
        "$1" runtime.o steps.o plugin.o -o linked || return
    steps=$("$IRLENS" exec steps.ll --link plugin.ll --json | grep -oE -m1 '"steps": ?[0-9]+')
    steps="steps ${steps//[^0-9]/}"
    counted ./linked && has "$steps\$" && ./alone 2>&1 | grep -x "$steps"
}

# awkward CLANG LINK-FLAG...
awkward() {
    compile "$1" awkward "$data/count/awkward.c" &&
        "$1" "${@:2}" runtime.o awkward.o -o awkward && counted ./awkward || return
    has 'status 0' 'probe calls=1 ' 'even calls=1000001 ' 'leave calls=1 ' 'plain calls=1 ' || return
    [[ $1 == clang-14 ]] || has 'allocates calls=1 allocations=3/38 library=9 '
}

needs_nothing() {
    clang-22 awkward.o -o bare && counted ./bare && has 'status 0' 'steps 0' &&
        env -u IRLENS_COUNTS ./awkward && IRLENS_COUNTS=$PWD/absent ./awkward
}

build_processes() {
    compile clang-22 processes "$data/count/processes.c" &&
        compile clang-22 plugin "$data/count/plugin.c" &&
        clang-22 -shared -Wl,-z,defs runtime.o plugin.o -o plugin.so &&
        clang-22 runtime.o processes.o -pthread -ldl -o processes
}

keeps_counts() { counted ./processes "$1" && has "${@:2}"; }

reuses_files() {
    keeps_counts threads 'work calls=5000001 ' || return
    local files=(counts/*)
    cp profile first && ((${#files[@]} <= 5)) && counted ./processes threads && diff first profile
}

# leaves_out_framework FLAG LINK-FLAG...
leaves_out_framework() {
    compile clang++-22 framework "$data/count/framework.cpp" "$1" &&
        clang++-22 runtime.o framework.o "${@:2}" -o framework && counted ./framework || return
    has 'status 0' '_Z7libraryi calls=1 ' || return
    # What remains is what the macros expand to.
    awk -F 'steps=' '!/^_Z7library/ { rest += $2 } END { exit rest > 300 }' profile || ! cat profile
}

for version in 14 19 22; do
    if ! command -v "clang-$version" >/dev/null; then
        echo "skip clang-$version"
        continue
    fi
    for level in -O0 -O2; do
        check "clang-$version $level: the interpreter's steps" same_steps "clang-$version" $level
    done
    check "clang-$version: awkward code" awkward "clang-$version"
done
check "a static program" awkward clang-22 -static
check "unused sections are dropped" awkward clang-22 -Wl,--gc-sections,-z,start-stop-gc
check "without the runtime or a folder" needs_nothing
check "a program and a plugin link" build_processes
check "threads" reuses_files
check "fork and _exit" keeps_counts fork 'status 0' 'work calls=8000002 '
check "exec" keeps_counts exec 'status 0' 'work calls=2 '
check "a crash" keeps_counts crash 'status 134' 'work calls=1 '
check "dlclose" keeps_counts plugin 'status 0' 'plugged calls=4 '
check "GoogleTest counts no steps" leaves_out_framework -DWITH_GTEST -lgtest_main -lgtest -pthread
check "doctest counts no steps" leaves_out_framework -DWITH_DOCTEST
