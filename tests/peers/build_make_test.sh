#!/bin/bash
# build_make_test.sh: a hand-written Makefile is built through the compiler wrapper.
set -u
# shellcheck source=tests/peers/built.sh
. tests/peers/built.sh
enter_project handmade
options=(--build make --test 'make check')
kept=(alone.c alone/sum.c generate.c lib/spare.c lib/sum.o/sum.c plugin.c table.c tester.c twice.c)

builds() {
    find . -type f -exec md5sum {} + | sort >"$scratch/before" &&
        ends_with 0 && all_passed &&
        find . -type f -exec md5sum {} + | sort | diff "$scratch/before" -
}

archives() {
    modules_are "${kept[@]}" &&
        grep 'GCC: ' "$(output)/tester.c.s" &&
        grep 'DIFile(filename: "lib/sum.c"' "$(output)/lib/sum.o/sum.c.ll" &&
        grep '^tester.o: tester.c include/sum.h' "$(output)/../source/tester.d" &&
        manifest '.executables[] | select(.name == "tester") | .library_modules |
            index("lib/sum.o/sum.c") and index("twice.c") and (index("alone/sum.c") | not)' &&
        ! grep -r optnone "$(output)"
}

reads_the_same_elsewhere() {
    local first
    first=$(output)
    local -x XDG_CACHE_HOME=$scratch/another-cache
    ends_with 0 && diff -r -x irlens-manifest.json "$first" "$(output)"
}

compiles_little() {
    echo 'int more(void) { return 2; }' >>lib/spare.c
    commit && ends_with 0 && compiled_is lib/spare.c.ll
}

sees_a_header() {
    sed -i 's/START 0/START 1/' include/sum.h
    commit && ends_with 1 && git revert --no-edit HEAD
}

drops_a_unit() {
    sed -i 's| lib/spare.o||' Makefile
    commit && ends_with 0 && manifest 'all(.files[]; .module != "lib/spare.c")'
}

fails() {
    echo 'int broken(void) { return missing; }' >>twice.c
    ends_with 2 && said "twice.c:2:27: error: use of undeclared identifier 'missing'"
}

names_what_is_wrong() {
    printf '#!/bin/sh\necho clang version 9.0.1\n' >"$scratch/old-clang"
    chmod +x "$scratch/old-clang"
    ends_with 2 --clang "$scratch/old-clang" && said 'too old; install the package clang-' &&
        ends_with 2 --clang no-such-clang && said 'install the package clang' || return
    options=(--build "$(command -v gcc) generate.c" --test ./a.out)
    ends_with 2 && said 'compiled no C or C++'
}

check "its tests pass, and the project stays as it was" builds
check "each unit is archived, with gcc's assembly" archives
check "the archive reads the same in another cache" reads_the_same_elsewhere
check "an edit compiles one file" compiles_little
check "an edit of a header that the Makefile does not track is seen" sees_a_header
check "a unit that is no longer built drops out" drops_a_unit
check "a failed build gives the compiler's message" fails
check "an unfit clang and a bypassed wrapper are named" names_what_is_wrong
