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
packages() { make -s deb && dpkg -x build/irlens_*.deb "$scratch/deb" && reports "$scratch/deb/usr"; }

check "make install" installs
check "make uninstall" uninstalls
check "make deb" packages
