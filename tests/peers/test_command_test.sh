#!/bin/bash
# test_command_test.sh: `irlens test` on a C project, built by CMake, Meson and make in turn.
set -u
# shellcheck source=tests/peers/test_projects.sh
. tests/peers/test_projects.sh

counts_threads_and_children() {
    costs_times threads 4 single && costs_times fork 2 single && costs_times fails_by_crash 1 single
}

# eventually COMMAND...: it succeeds within 20 seconds.
eventually() {
    for _ in {1..200}; do
        "$@" && return
        sleep 0.1
    done
    return 1
}

children_are_gone() {
    local child
    [ -s "$CHILDREN" ] || return
    while read -r child; do
        [ ! -e "/proc/$child" ] || return
    done <"$CHILDREN"
}

cmake_tests_end_as_in_ctest() {
    enter cmake meson.build Makefile frameworks || return
    echo input | "$IRLENS" test -j 4 --check >output
    [ $? = 1 ] && names_tell_outcomes 32 && grep 'killed by SIGSEGV' output &&
        grep 'time limit of 1 second' output
}

# filter_passes NAME: that test passes when it is the only one chosen.
filter_passes() {
    rm -f irlens.db* && "$IRLENS" test --filter "$1" --check && names_tell_outcomes 1
}

unsteady_test_is_no_error() {
    filter_passes unsteady && echo "A new line" >README && commit &&
        "$IRLENS" test --filter unsteady --check &&
        [ "$(rows "select count(distinct steps) from runs")" = 2 ]
}

interrupt_ends_the_test() {
    rm "$CHILDREN"
    sed -i 's/hang TIMEOUT 1 /hang TIMEOUT 60 /' CMakeLists.txt
    # With job control, the command has a group of its own.
    set -m
    env --default-signal=INT "$IRLENS" test --filter fails_by_hang &
    local group=$!
    set +m
    eventually test -s "$CHILDREN"
    kill -INT -- "-$group"
    wait "$group"
    [ $? = 130 ] && eventually children_are_gone
}

meson_tests_end_as_in_meson() {
    enter meson CMakeLists.txt Makefile frameworks && "$IRLENS" test -j 4 && names_tell_outcomes 18
}

make_check_is_one_test() {
    enter make CMakeLists.txt meson.build frameworks &&
        "$IRLENS" test --build make --test 'make check' --check && names_tell_outcomes 1 &&
        (($(steps 'make check') > 6 * 100000))
}

test_command_may_do_all_compiling() {
    rm -f irlens.db* && "$IRLENS" test --build true --test 'make check' --check &&
        (($(steps 'make check') > 6 * 100000))
}

compiler_by_path_is_reported() {
    rm -f irlens.db* && printf 'sum.o: sum.c\n\t%s -O2 -c $<\n' "$(command -v gcc)" >>Makefile &&
        "$IRLENS" test --build 'make probe' --test 'make check' 2>&1 | grep 'sum.o was compiled past'
}

compiler_by_path_is_counted_in_cmake() {
    enter path meson.build Makefile frameworks &&
        sed -i "s|^project(|set(CMAKE_C_COMPILER $(command -v gcc))\n&|" CMakeLists.txt &&
        filter_passes single && (($(steps single) > 100000))
}

check "CTest's properties decide how each test ends" cmake_tests_end_as_in_ctest
check "threads, children and a crash keep their counts" counts_threads_and_children
check "no child of a test outlives it" children_are_gone
check "a chosen test gets its fixture" filter_passes client
check "a chosen test gets what it depends on" filter_passes consumes
check "an unsteady test is no error" unsteady_test_is_no_error
check "Ctrl-C ends a test's children" interrupt_ends_the_test
check "Meson's options decide how each test ends" meson_tests_end_as_in_meson
check "threads, children and a crash keep their counts under Meson" counts_threads_and_children
check "a Makefile's test command is one test" make_check_is_one_test
check "the test command may do all the compiling" test_command_may_do_all_compiling
check "an object from a compiler that is named by its path is reported" compiler_by_path_is_reported
check "CMake's compiler is counted also when it is named by its path" compiler_by_path_is_counted_in_cmake
