#!/usr/bin/env bash
# binaries_test.sh: in what real linkers make, each edit changes its own function and no other.
set -u
# shellcheck source=tests/peers/common.sh
. "$(dirname "$0")/common.sh"
cp "$(dirname "$0")"/../data/binaries/* "$scratch"
cd "$scratch" || exit

# differs_in OLD NEW NAMES: exactly those functions are changed.
differs_in() {
    "$IRLENS" diff "$1" "$2" --json >diff.json
    (($? == 1)) && jq -e --arg names "$3" '[.functions[] | select(.status != "moved") | .name] |
        sort | debug | join(" ") == $names' diff.json && return
    "$IRLENS" diff "$1" "$2"
    return 1
}

# edit_shows MACRO NAMES COMMAND...
edit_shows() { "${@:3}" "-D$1" -o edited && differs_in base edited "$2"; }

edits_show() {
    local link=("$@" -O2 -w ledger.c)
    "${link[@]}" -o base && edit_shows GROW early "${link[@]}" &&
        edit_shows 'TITLE="ledgex"' title "${link[@]}" &&
        edit_shows RATE=1.0626 interest "${link[@]}" &&
        edit_shows CALLEE=debit post "${link[@]}" && jq -e '.globals[0].name == "hooks"' diff.json &&
        edit_shows LIBRARY=puts parse "${link[@]}" &&
        edit_shows CASE=4 apply "${link[@]}" &&
        "${link[@]}" -DVARIABLE=outgo -o edited && differs_in base edited peek &&
        "${link[@]}" '-DMONTH="Marsh"' -o edited && ! "$IRLENS" diff base edited >said &&
        grep '^+.*Marsh' said
}

comment_is_quiet() {
    mkdir -p elsewhere && { echo '/* A comment. */' && cat ledger.c; } >elsewhere/ledger.c &&
        "$@" -O2 -g -w ledger.c -o base && (cd elsewhere && "$@" -O2 -g -w ledger.c -o ../edited) &&
        "$IRLENS" diff base edited --json | jq -e '[.functions[] | [.name, .status]] | debug ==
            [["checked", "moved"]]' &&
        "$IRLENS" diff base edited --all -f checked | grep 'ledger.c:8[0-9]'
}

sizes_agree() {
    "$@" -O2 -w ledger.c -o base && rm -f irlens.db && "$IRLENS" ingest base --commit one &&
        diff <(nm -S -t d base | awk 'NF == 4 && $3 ~ /[TtDdBb]/ && $4 !~ /^(\.L|CSW)/ {
                sub(/@.*/, "", $4); print $4 "|" $2 + 0 }' | sort) \
            <(sqlite3 irlens.db "SELECT name, bytes FROM sizes WHERE kind IN ('function', 'global')
                AND name NOT IN ('_IO_stdin_used', '__abi_tag', '__FRAME_END__')" | sort) &&
        diff <(size base | awk 'NR > 1 { print $4 }') \
            <(sqlite3 irlens.db "SELECT bytes FROM sizes WHERE kind = 'loaded'")
}

for way in 'gcc -pie' 'gcc -fno-pie -no-pie' 'gcc -fPIC -shared' 'gcc -c' 'gcc -static' \
    'gcc -fno-plt -Wl,-z,pack-relative-relocs' 'gcc -fcf-protection -Wl,-z,ibtplt' \
    'clang-22 -pie' 'clang-22 -fno-pie -no-pie' 'clang-22 -fPIC -shared' \
    'clang-22 -c -ffunction-sections -fdata-sections' 'clang-22 -c -fno-pic' \
    'aarch64-linux-gnu-gcc -fno-section-anchors' 'aarch64-linux-gnu-gcc -fPIC -shared' \
    'clang-22 --target=aarch64-linux-gnu -c' 'clang-22 --target=aarch64-linux-gnu -fno-pie -no-pie' \
    'riscv64-linux-gnu-gcc -fno-section-anchors' 'riscv64-linux-gnu-gcc -fPIC -c' \
    'riscv64-linux-gnu-gcc -fno-section-anchors -fno-pie -no-pie'; do
    read -ra command <<<"$way"
    check "edits: $way" edits_show "${command[@]}"
    check "a comment: $way" comment_is_quiet "${command[@]}"
done
for way in 'gcc -pie' 'clang-22 -fPIC -shared' 'gcc -c'; do
    read -ra command <<<"$way"
    check "sizes: $way" sizes_agree "${command[@]}"
done

handlers_show() {
    local link=("$@" -O2 handlers.cc)
    "${link[@]}" -o base && edit_shows GROW early "${link[@]}" &&
        edit_shows CAUGHT=std::domain_error attempt "${link[@]}"
}
for way in 'g++ -pie' 'g++ -fno-pie -no-pie' 'clang++-22 -pie' 'clang++-22 -c'; do
    read -ra command <<<"$way"
    check "handlers: $way" handlers_show "${command[@]}"
done

archives_keep_statics_apart() {
    echo 'static __attribute__((noipa)) int step(int x) { return x + N; } int NAME(int x) { return step(x) * 2; }' >s.c
    gcc -O2 -c s.c -DNAME=one -DN=1 -o one.o && gcc -O2 -c s.c -DNAME=two -DN=2 -o two.o &&
        ar rcs old.a one.o two.o && ar rcs turned.a two.o one.o && "$IRLENS" diff old.a turned.a &&
        gcc -O2 -c s.c -DNAME=two -DN=3 -o two.o && ar rcs new.a one.o two.o &&
        differs_in old.a new.a step.1
}
check "an archive's members" archives_keep_statics_apart

# text_shows LINK DISASSEMBLE
text_shows() {
    local link disassemble edit
    read -ra link <<<"$1 -O2 -w ledger.c"
    read -ra disassemble <<<"$2"
    for edit in NOTHING GROW CALLEE=debit; do
        "${link[@]}" "-D$edit" -o base && "${disassemble[@]}" base >"${edit%=*}.txt" || return
    done
    differs_in NOTHING.txt GROW.txt early && differs_in NOTHING.txt CALLEE.txt post &&
        tail -n +4 GROW.txt >cut.txt && "$IRLENS" diff GROW.txt cut.txt 2>&1 | grep 'no strings'
}
while IFS='|' read -r link disassemble; do
    check "text: $link, $disassemble" text_shows "$link" "$disassemble"
done <<'END'
gcc|objdump -d
gcc -g|objdump -dSl --no-show-raw-insn
gcc -fPIC -shared|objdump -d -M intel
gcc -c|objdump -drw
clang-22|llvm-objdump-22 -d
clang-22 -c|llvm-objdump-22 -dr --no-show-raw-insn
aarch64-linux-gnu-gcc -fno-toplevel-reorder|aarch64-linux-gnu-objdump -d
aarch64-linux-gnu-gcc -fno-toplevel-reorder -c|aarch64-linux-gnu-objdump -dr
riscv64-linux-gnu-gcc -fno-toplevel-reorder|riscv64-linux-gnu-objdump -d
riscv64-linux-gnu-gcc -fno-toplevel-reorder -c|riscv64-linux-gnu-objdump -dr
END

llvm_serves_alone() {
    mkdir -p only && ln -sf "$(command -v llvm-objdump-22)" only/llvm-objdump-22 &&
        printf '%s\n' '#!/bin/sh' "PATH=$PWD/only exec $IRLENS \"\$@\"" >alone && chmod +x alone &&
        IRLENS=$PWD/alone edits_show "$@"
}
for compiler in gcc 'aarch64-linux-gnu-gcc -fno-section-anchors' 'riscv64-linux-gnu-gcc -fno-section-anchors'; do
    read -ra command <<<"$compiler"
    check "llvm-objdump alone: $compiler" llvm_serves_alone "${command[@]}"
done

rust_positions_move() {
    echo '#[no_mangle] pub fn pick(v: &[u8], i: usize) -> u8 { v[i] } fn main() {
        println!("{} picked", pick(b"ab", std::env::args().count())); }' >pick.rs
    rustc -O pick.rs -o base && sed -i '1i // A comment.' pick.rs && rustc -O pick.rs -o edited &&
        "$IRLENS" diff base edited --stat && sed -i 's/picked/chosen/' pick.rs &&
        rustc -O pick.rs -o edited && ! "$IRLENS" diff base edited >said && grep '^+.*chosen' said
}
if command -v rustc >/dev/null; then
    check "Rust" rust_positions_move
else
    echo "skip Rust"
fi
