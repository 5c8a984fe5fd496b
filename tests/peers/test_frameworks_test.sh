#!/bin/bash
# test_frameworks_test.sh: `irlens test` splits the programs of each C++ framework into their tests.
set -u
# shellcheck source=tests/peers/test_projects.sh
. tests/peers/test_projects.sh

doctest_main() {
    echo '#include <doctest/doctest.h>' |
        clang++-22 -c -xc++ -fPIC -DDOCTEST_CONFIG_IMPLEMENT_WITH_MAIN - -o "$scratch/doctest.o"
}

# Debian 12 has version 2 of Catch2, and later releases have version 3.
catch_main='Catch2WithMain'
[ -e /usr/include/catch2/catch_test_macros.hpp ] && catch_main='Catch2Main;Catch2'

each_test_is_a_case() {
    doctest_main && enter project CMakeLists.txt meson.build Makefile && cd frameworks &&
        "$IRLENS" test -- "-DCATCH_MAIN=$catch_main" "-DDOCTEST_MAIN=$scratch/doctest.o" &&
        names_tell_outcomes 22
}

cases_have_their_names() {
    [ "$(rows "select count(*) from runs where case_name in ('google: Sum.Small', 'Found.Once',
        'catch_tagged: adds a[0], \"b\" & <c>', 'doc: *, or any', 'doc: sum/fails')")" = 5 ]
}

start_up_is_left_out() { (($(steps 'google: Sum.Large') > 100 * $(steps 'google: Sum.Small'))); }

check "each test of a framework is a case, and ends as in its program" each_test_is_a_case
check "a case has its test's name" cases_have_their_names
check "a test's counts are its own" start_up_is_left_out
check "benchmarks run equally often" costs_times 'bench: sums/10000' 10 'bench: sums/1000'
