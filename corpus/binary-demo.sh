#!/usr/bin/env bash
# binary-demo.sh IRLENS FOLDER: links two versions of a shared library, and judges the second.
set -eu
irlens=$(realpath "$1") source=$(realpath "$(dirname "$0")")/binary/wavetable.c
rm -rf "$2"
mkdir -p "$2/lib"
cd "$2"
# These commits are not those of the repository that they lie in.
GIT_CEILING_DIRECTORIES=$(dirname "$PWD")
export GIT_CEILING_DIRECTORIES
for bits in 10 20; do
    echo "== a shared library with a table of 2^$bits samples"
    cp "$source" lib
    sed -i "1a #define TABLE_BITS $bits" lib/wavetable.c
    (cd lib && gcc -O2 -g -fPIC -shared wavetable.c -lm -o libwavetable.so)
    "$irlens" ingest lib --commit "$bits-bits" --branch demo >/dev/null
    "$irlens" check
    echo
done
"$irlens" report --out report >/dev/null
echo "Report of the library: $PWD/report/index.html"
