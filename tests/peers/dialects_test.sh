#!/usr/bin/env bash
# dialects_test.sh: clang's assembly for each of its targets is split into the real functions, an
# edited number shows, and debug info does not.
set -u
# shellcheck source=tests/peers/common.sh
. "$(dirname "$0")/common.sh"
cd "$scratch" || exit
printf '%s\n' 'int far(int);' 'int add(int x) { return x + STEP; }' \
    'int call(int x) { return x ? far(x) : 3; }' >x.c

target_is_read() {
    local compile=(clang-22 -O2 -w -S "--target=$1" x.c)
    "${compile[@]}" -DSTEP=5 -o plain.s && "${compile[@]}" -DSTEP=5 -g -o debug.s &&
        "${compile[@]}" -DSTEP=6 -o edited.s && "$IRLENS" diff plain.s debug.s &&
        "$IRLENS" diff plain.s edited.s --json | jq -e '.summary.same == 1 and
            [.functions[] | [(.name | ltrimstr("_")), .status]] == [["add", "changed"]]'
}

for target in avr bpf hexagon lanai loongarch64 m68k mips64el mipsel msp430 powerpc powerpc64 \
    powerpc64le s390x sparc sparcv9 thumbv7m-none-eabi ve wasm32 xcore; do
    check "$target" target_is_read "$target"
done

constrained_names_are_demangled() {
    cat >names.cc <<'END'
#include <type_traits>
template <class T, std::enable_if_t<std::is_signed_v<T>, bool> = true> T negate(T x) { return -x; }
template <class T> requires(sizeof(T) > 2) T halve(T x) { return x / 2; }
int use(int x) { return negate(x) + halve(x); }
END
    clang++-22 -std=c++20 -S -emit-llvm names.cc &&
        "$IRLENS" diff /dev/null names.ll --json | jq -e '[.functions[].display] | debug |
            any(contains("negate<int, true>(int)")) and any(contains("halve<int>("))'
}
check "names with enable_if and requires" constrained_names_are_demangled

expected_value_is_no_line() {
    echo 'void assert_is(const char *, int, int); void f(int x) { assert_is(__FILE__, N, x); }' >a.c
    for form in -emit-llvm -O2; do
        clang-22 -O2 -g -S $form -DN=70 a.c -o old && clang-22 -O2 -g -S $form -DN=71 a.c -o new &&
            "$IRLENS" diff old new --stat | grep 'changed f' || return
    done
}
check "a number beside __FILE__ that is not the line" expected_value_is_no_line
