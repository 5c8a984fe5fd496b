#!/bin/bash
# provenance_test.sh: what real compilers say a module was made from, and what follows from that.
set -u
# shellcheck source=tests/peers/common.sh
. tests/peers/common.sh
export XDG_CACHE_HOME=$scratch/cache

# project NAME: goes into a new project, whose loop's length is in a header that holds only a macro.
project() {
    mkdir -p "$scratch/$1/ir" && cd "$scratch/$1" || return
    echo '#define ROUNDS 100' >rounds.h
    cat >a.c <<'END'
#include <stdio.h>
#include "rounds.h"
static int twice(int x) { return 2 * x; }
int scale(int x) {
#ifdef __clang__
    return x * 3;
#else
    return x + x + x;
#endif
}
int f(int x) {
    volatile int sum = 0;
    for (int i = 0; i < ROUNDS + EXTRA; i++)
        sum += twice(i);
    return x;
}
END
    echo '{"cases": [{"name": "one", "function": "f", "args": [1]}]}' >ir/a.c.inputs.json
}

capture() {
    jq -n --arg folder "$PWD" --arg command "$* -c a.c" \
        '[{directory: $folder, file: "a.c", command: $command}]' >compile_commands.json
    "$IRLENS" capture compile_commands.json --out ir
}

# gate COMMIT STATUS RULES: the rules of the new warnings and errors, sorted and joined by blanks.
gate() {
    "$IRLENS" run ir --commit "$1" --check
    [ $? = "$2" ] && jq -e --arg rules "$3" \
        '[.findings[] | select(.severity != "note") | .rule] | unique | join(" ") == $rules' \
        irlens-report/report.json
}

base() { project "$1" && capture "${@:2}" && gate base 0 ''; }

a_flag_excuses() {
    base flag clang-22 -O1 -DEXTRA=0 -DREVISION=secret1 &&
        capture clang-22 -O0 -DEXTRA=0 -DREVISION=secret2 && gate next 0 'inlining-lost steps-up' &&
        ! grep -r secret ir irlens-report
}

a_header_is_no_excuse() {
    base header clang-22 -O2 -DEXTRA=0 && echo '#define ROUNDS 1000' >rounds.h &&
        capture clang-22 -O2 -mtune=znver2 -DEXTRA=0 && gate next 1 steps-up
}

a_used_definition_is_no_excuse() {
    base definition clang-22 -O2 -DEXTRA=0 &&
        capture clang-22 -O2 -mtune=znver2 -DEXTRA=900 && gate next 1 steps-up
}

a_header_makes_output_stale() {
    base stale gcc -O2 -DEXTRA=0 && sed -i 's/$/\r/' a.c && gate converted 0 '' &&
        echo '#define ROUNDS 1000' >rounds.h && gate edited 0 stale-output
}

gcc_alone_compiles_one_of_two_edits() {
    base gcc gcc -O2 -DEXTRA=0 && sed -i 's/2 \* x/3 * x/' a.c &&
        capture gcc -O2 -DEXTRA=0 && "$IRLENS" run ir --commit both >both.txt &&
        ! grep gcc-only both.txt && sed -i 's/3 \* x/5 * x/; s/x + x + x/x + x/' a.c &&
        capture gcc -O2 -DEXTRA=0 && gate next 0 gcc-only-change
}

# The second caller makes gcc call `mix` where it had inlined it.
gcc_alone_reads_a_macro() {
    project macro || return
    cat >>a.c <<'END'
#ifdef __clang__
#define WIDTH 4
#else
#define WIDTH 6
#endif
int pad(int x) { return x + WIDTH; }
static int mix(int x) {
    for (int i = 0; i < x; i++)
        x = puts("a") + puts("b") * x + puts("c") / x + puts("d");
    return x;
}
int once(int x) { return mix(x) + 1; }
END
    capture gcc -O2 -DEXTRA=0 && gate base 0 '' &&
        echo 'int again(int x) { return mix(x) + 2; }' >>a.c &&
        capture gcc -O2 -DEXTRA=0 && "$IRLENS" run ir --commit inlining >inlining.txt &&
        grep -q 'call.*mix' ir/a.c.s && ! grep gcc-only inlining.txt &&
        sed -i 's/WIDTH 6/WIDTH 8/; s/mix(x) + 2/mix(x) + 3/' a.c &&
        capture gcc -O2 -DEXTRA=0 && gate next 0 gcc-only-change
}

a_recorded_command_line_is_hidden() {
    project recorded || return
    for kind in '-emit-llvm -o ir/a.c.ll' '-o ir/a.c.s'; do
        # shellcheck disable=SC2086
        clang-22 -g -grecord-command-line -frecord-command-line -DEXTRA=0 \
            '-DTOKEN="top secret"' -S a.c $kind || return
    done
    gate base 0 '' && "$IRLENS" export --commit base --out back && ! grep -r secret back
}

a_crate_knows_its_dependency() {
    cp -r "$ledger" "$scratch/ledger" && cd "$scratch/ledger" &&
        RUSTFLAGS='--cfg token="secret"' "$IRLENS" capture Cargo.toml --out ir &&
        ! grep secret ir/irlens-manifest.json && gate base 0 '' &&
        echo '// more' >>money/src/lib.rs && gate next 0 stale-output &&
        jq -e '[.findings[] | recurse(.folded[]?)] | any(.module == "report/report.bin")' \
            irlens-report/report.json
}

ledger=$PWD/tests/data/capture/ledger
check "a flag of code generation excuses a cost" a_flag_excuses
check "not if a header of macros changed too" a_header_is_no_excuse
check "nor if a definition did that the source uses" a_used_definition_is_no_excuse
check "an edited header makes the output stale, and CRLF does not" a_header_makes_output_stale
check "an edit that only gcc compiles is told from one beside it" gcc_alone_compiles_one_of_two_edits
check "so is an edit of a macro, and gcc's inlining is none" gcc_alone_reads_a_macro
check "a recorded command line loses its values" a_recorded_command_line_is_hidden
if command -v cargo >/dev/null; then
    check "a program is stale when its library is edited" a_crate_knows_its_dependency
fi
