#!/bin/bash
# recording_test.sh: what `record` keeps beside an inputs file, and the cases that use it.
set -u
# shellcheck source=tests/peers/common.sh
. tests/peers/common.sh
data=$PWD/tests/data/cases
cd "$scratch" || exit

# emit NAME SOURCE FLAG...
emit() { mkdir -p "$1" && clang-22 -g -S -emit-llvm "$data/$2.c" -o "$1/$2.ll" "${@:3}"; }
bytes_of() { cat "$@" | wc -c; }

shared_buffer_is_stored_once() {
    emit whole tables && "$IRLENS" record whole/tables.ll --function 'sum_*' --function find -o whole/tables.inputs.json &&
        (($(find whole/tables.inputs.data -type f | wc -l) == 1)) && (($(bytes_of whole/tables.inputs.json) < 9000)) &&
        "$IRLENS" run whole --commit base --check --only changed
}

# The archived cases run again on the new code, whose search reads other entries than the old one did.
another_search_finds_the_same() {
    emit whole tables -DLINEAR && "$IRLENS" run whole --commit linear --only changed &&
        jq -e 'any(.findings[]; .rule == "steps-up") and all(.findings[]; .rule | test("result|expect") | not)' irlens-report/report.json
}

only_what_is_read_is_kept() {
    emit whole tables && "$IRLENS" record whole/tables.ll --function peek -o whole/tables.inputs.json --max-bytes 4k &&
        jq -e '[.cases[] | select(.function == "peek") | .objects[].at] | length == 4 and all(. > 0)' whole/tables.inputs.json &&
        "$IRLENS" exec whole/tables.ll --inputs whole/tables.inputs.json
}

unused_data_goes() {
    emit again tables && mkdir again/x.inputs.data && echo mine >again/x.inputs.data/notes.txt &&
        "$IRLENS" record again/tables.ll --function sum_even -o again/x.inputs.json && old=$(ls again/x.inputs.data/*.gz) &&
        emit again tables -DSTEP=5 && "$IRLENS" record again/tables.ll --function sum_even -o again/x.inputs.json &&
        [[ ! -e $old && -e again/x.inputs.data/notes.txt ]] && "$IRLENS" exec again/tables.ll --inputs again/x.inputs.json
}

missing_data_is_named() {
    rm again/x.inputs.data/*.gz
    "$IRLENS" exec again/tables.ll --inputs again/x.inputs.json 2>&1 | grep 'objects.o1.file: x.inputs.data/.*No such file'
}

check "a shared buffer is stored once" shared_buffer_is_stored_once
check "a sorted table stays whole" another_search_finds_the_same
check "a large buffer is cut to what is read" only_what_is_read_is_kept
check "recording again removes only its own data" unused_data_goes
check "missing data is named" missing_data_is_named

record_copy() { "$IRLENS" record files/copy.ll --file data=given --function main -o files/copy.inputs.json "$@"; }

main_keeps_what_it_used() {
    emit files copy && mkdir -p given/out && echo read >given/in.txt && echo unread >given/other.txt && touch given/out/keep &&
        record_copy --env NAME=in.txt && rm -r given/in.txt &&
        jq -e '.cases[0] | debug | (.files | keys) == ["data/", "data/in.txt", "data/out/"] and .env.NAME == "in.txt" and
            .expect.outcome == "exited" and .expect.stdout == "read\n"' files/copy.inputs.json &&
        "$IRLENS" run files --db files.db --check --only changed
}

failure_is_saved_only_if_told() {
    cp files/copy.inputs.json before.json && record_copy --env NAME=absent 2>&1 | grep -e --allow-failure &&
        cmp before.json files/copy.inputs.json && record_copy --env NAME=absent --allow-failure &&
        jq -e '.cases[0].expect.return == 3' files/copy.inputs.json
}

case_names_a_folder() {
    mv given files/given && printf '%s\n' '{"cases": [{"name": "c", "argv": ["copy"], "env": {"NAME": "other.txt"},
        "files": {"data": "given"}, "expect": {"stdout": "unread\n"}}]}' >files/copy.inputs.json &&
        "$IRLENS" run files --db folder.db --commit one --check --only changed && rm -r files/given &&
        "$IRLENS" trace --db folder.db --commit one --case c --json | grep main
}

check "main keeps the files, folders and variables that it used" main_keeps_what_it_used
check "a failing run is saved only if told" failure_is_saved_only_if_told
check "a case names a folder, which is archived" case_names_a_folder

alias_has_its_name() {
    printf '%s\n' 'define i32 @_ZN4pair5firstEv() { ret i32 12 }' '@_ZN4pair6secondEv = alias i32 (), ptr @_ZN4pair5firstEv' >twins.ll &&
        echo '{"cases": [{"name": "c", "function": "pair::second", "args": [], "expect": {"return": 12}}]}' >twins.json &&
        "$IRLENS" exec twins.ll --inputs twins.json
}

check "a case names an alias by its demangled name" alias_has_its_name
