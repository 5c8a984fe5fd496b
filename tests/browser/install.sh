#!/bin/sh
# install.sh: puts the packages of package.json into build/browser, unless they are there already.
set -eu
cd "$(dirname "$0")/../.."
cmp -s tests/browser/package.json build/browser/installed.json && exit
mkdir -p build/browser
cp tests/browser/package.json build/browser/
(cd build/browser && npm install --no-audit --no-fund --ignore-scripts --loglevel=error >&2)
cp tests/browser/package.json build/browser/installed.json
