#!/bin/bash
# record.sh IRLENS N: writes version-N.db, a store that every later irlens must open, and
# version-N.txt, what its views and table-valued functions must then answer. Run it from the
# project's top folder, once, when version N of the schema is released.
set -eu
irlens=$1
store=tests/data/store/version-$2.db
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

rm -f "$store"
mkdir "$scratch/before" "$scratch/after"
files=({mix,filter}.{c,O2.ll,inputs.json} mix.O2.opt.yaml)
(cd corpus/commits/0-base && cp "${files[@]}" "$scratch/before")
(cd corpus/commits/3-rounding && cp "${files[@]}" "$scratch/after")
echo '{"cases": []}' >"$scratch/after/lost.inputs.json" # for the view `problems`
"$irlens" ingest "$scratch/before" --db "$store"
(cd "$scratch/after" && "$irlens" ingest . --db "$OLDPWD/$store") || [ $? = 2 ]
"$irlens" accept result-changed --reason 'rounds down now' --db "$store"

"$irlens" query --list | sed -n 's/^  \([a-z_]*\)(\(.*\))$/\1 \2/p' |
    while read -r name columns; do
        sql="SELECT count(*) OVER () AS total, $columns FROM $name ORDER BY $columns LIMIT 4"
        echo "> $sql"
        "$irlens" query "$sql" --db "$store" --format csv
    done >"${store%.db}.txt"
