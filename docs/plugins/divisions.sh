#!/bin/sh
# divisions.sh: an example plugin. It counts each function's integer divisions in an LLVM module,
# and notes those whose divisor is no constant, since the compiler cannot turn them into
# multiplications. irlens passes the module's path, and reads the records from standard output.
set -eu

awk '
BEGIN { print "{\"record\": \"header\", \"version\": 1}" }

/^define / && match($0, /@[-A-Za-z0-9$._]+\(/) {
    name = substr($0, RSTART + 1, RLENGTH - 2)
    statement = divisions = 0
}

# Statements count from 1. Debug calls, and the further lines of a switch, are none.
name != "" && /^  [%a-z]/ && !/@llvm\.dbg\./ {
    statement++
    if ($3 !~ /^[su](div|rem)$/)
        next
    divisions++
    if (/, %/)
        printf "{\"record\": \"finding\", \"function\": \"%s\", \"statement\": %d, " \
            "\"rule\": \"slow-division\", \"severity\": \"note\", " \
            "\"message\": \"%s divides by a variable.\"}\n", name, statement, name
}

name != "" && /^}/ {
    printf "{\"record\": \"metric\", \"function\": \"%s\", \"name\": \"divisions\", " \
        "\"value\": %d}\n", name, divisions
    name = ""
}' "$1"
