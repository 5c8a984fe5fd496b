#!/usr/bin/env bash
# The analyses of control flow against LLVM's own, and how all analyses grow with a function.
# shellcheck disable=SC2016 # the inner shells expand their own variables
set -eu
# shellcheck source=tests/bench/common.sh
. "$(dirname "$0")/common.sh"

# Neither side uses threads, so CPU time is the steadier figure.
cpu_figure() { echo "$(calculate "$seconds" 2) s, $((kilobytes / 1024)) MB"; }

measure sh -c 'for file; do opt-22 -disable-output -disable-verify "$file" \
    -passes="function(require<domtree>,require<postdomtree>,require<loops>,require<cycles>)"; done' \
    - "$CORPUS"/modules/*.ll
theirs=$seconds peer=$(cpu_figure)
measure sh -c 'for file; do "$0" analyze --only dom,postdom,loops,cycles "$file"; done' \
    "$IRLENS" "$CORPUS"/modules/*.ll
row 'analyze, control flow' "$(cpu_figure)" 'opt-22, the same' "$peer" "$(ratio "$theirs" "$seconds") times as fast"

# kernel BLOCKS: counted loops, one after another, each with a divergent early return.
kernel() {
    awk -v loops=$(($1 / 2)) 'BEGIN {
        print "target triple = \"amdgcn\"\ndefine void @f(i32 %id) {\nl0:\n  br label %h1"
        for (i = 1; i <= loops; i++) {
            printf "h%d:\n  %%i%d = phi i32 [ 0, %%l%d ], [ %%j%d, %%l%d ]\n", i, i, i - 1, i, i
            printf "  %%c%d = icmp eq i32 %%i%d, %%id\n  br i1 %%c%d, label %%end, label %%l%d\n", i, i, i, i
            printf "l%d:\n  %%j%d = add i32 %%i%d, 1\n  %%d%d = icmp slt i32 %%j%d, 50\n", i, i, i, i, i
            printf "  br i1 %%d%d, label %%h%d, label %%h%d\n", i, i, i + 1
        }
        printf "h%d:\n  br label %%end\nend:\n  ret void\n}\n", loops + 1
    }' >"$SCRATCH/kernel.ll"
    measure "$IRLENS" analyze "$SCRATCH/kernel.ll"
}
kernel 10000
small=$seconds peer=$(cpu_figure)
kernel 100000
row 'analyze, 100,000 blocks' "$(cpu_figure)" '10,000 blocks' "$peer" "$(ratio "$seconds" "$small") times as long"
