#!/bin/bash
# build_systems_test.sh: CMake and Meson projects are built through the compiler wrapper.
set -u
# shellcheck source=tests/peers/built.sh
. tests/peers/built.sh
enter_project parts

cmake_builds() {
    echo 'int spare(void) { return 1; }' >extras/spare.c
    commit && ends_with 0 && all_passed &&
        modules_are extras/build/release.c extras/extras/offset.c extras/extras/spare.c \
            scale/scale.c tester/tester.cpp &&
        manifest '.passed_over == [] and (.executables[0].library_modules | length) == 4' &&
        ! grep -rF "$scratch" "$(output)" --exclude irlens-manifest.json
}

follows_a_pattern() {
    git mv extras/spare.c extras/other.c
    ends_with 0 && compiled_is extras/extras/other.c.ll &&
        manifest 'all(.files[]; .module != "extras/extras/spare.c")'
}

keeps_assertions() {
    sed -i 's/\* 3/* 4/' scale.c
    ends_with 1 && compiled_is scale/scale.c.ll && git checkout scale.c
}

names_a_missing_tool() {
    mkdir "$scratch/bin"
    ln -s "$(command -v clang-22)" "$(command -v git)" "$(command -v touch)" "$(command -v cat)" \
        "$scratch/bin"
    XDG_CACHE_HOME=$scratch/bare PATH=$scratch/bin ends_with 2 && said 'install the package cmake'
}

meson_builds() {
    local -x XDG_CACHE_HOME=$scratch/meson
    rm CMakeLists.txt "$scratch/irlens.db"
    commit && CC=$(command -v clang-22) CXX=clang++-22 ends_with 0 && all_passed &&
        modules_are libextras.a/build/release.c libextras.a/extras/offset.c libscale.so/scale.c \
            tester/tester.cpp &&
        manifest 'all(.files[]; .stage != "s")' &&
        grep 'DIFile(filename: "scale.c"' "$(output)/libscale.so/scale.c.ll"
}

check "CMake builds libraries, generated code and a precompiled header" cmake_builds
check "a renamed source takes the old one's place" follows_a_pattern
check "assert still fails a test" keeps_assertions
check "a missing cmake is named with its package" names_a_missing_tool
check "Meson builds the same with clang" meson_builds
