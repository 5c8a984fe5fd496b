#!/bin/sh
# lint.sh: checks the pages' scripts and the browser tests with eslint and tsc.
set -eu
cd "$(dirname "$0")/../.."
tests/browser/install.sh
tools=$PWD/build/browser/node_modules
NODE_PATH=$tools "$tools/.bin/eslint" --config tests/browser/eslint.config.js templates tests/browser
"$tools/.bin/tsc" --project tests/browser
