#!/usr/bin/env bash
# What `make install` and `make deb` put together works away from the checkout.
set -u
# shellcheck source=tests/peers/common.sh
. "$(dirname "$0")/common.sh"
cp -r corpus/commits/0-base "$scratch/ir"

reports() {
    (cd "$scratch" && rm -rf irlens-report && "$1/bin/irlens" run ir && test -s irlens-report/index.html) &&
        test -s "$1/include/irlens_concrete.h" -a -s "$1/share/irlens/julia/irlens.jl" &&
        test -s "$1/share/doc/irlens/docs/ci/gitlab-ci.yml" &&
        bash -n "$1/share/bash-completion/completions/irlens"
}
installs() { make -s install DESTDIR="$scratch/a root" PREFIX=/opt && reports "$scratch/a root/opt"; }
uninstalls() { make -s uninstall DESTDIR="$scratch/a root" PREFIX=/opt && [[ -z $(find "$scratch/a root" -type f) ]]; }
packages() { rm -f build/irlens_*.deb && make -s deb && dpkg -x build/irlens_*.deb "$scratch/deb" && reports "$scratch/deb/usr"; }
tests_a_project() { corpus/project/record.sh "$scratch/deb/usr/bin/irlens" "$scratch/runs.db"; }

check "make install" installs
check "make uninstall" uninstalls
check "make deb" packages
check "the packaged irlens tests a project" tests_a_project
