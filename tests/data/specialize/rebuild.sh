#!/usr/bin/env bash
# Compiles the interpreters that the specializer's tests read.
set -eu
cd "$(dirname "$0")"
compile() { clang-22 -S -emit-llvm -fno-ident -fdebug-compilation-dir=. -I../../../engine/rewrite "${@:2}" -o - | gzip -9n >"$1.ll.gz"; }
for level in O0 O1 O2; do
    for name in regex tape threaded; do compile "$name.$level" "-$level" "$name.c"; done
    compile "toy.$level" "-$level" -g ../programs/hinted/toy.c
    compile "toy-depth.$level" "-$level" -DHINT_DEPTH ../programs/hinted/toy.c
done
compile mistakes -O0 -g mistakes.c
