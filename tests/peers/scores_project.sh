# shellcheck shell=bash
# scores_project.sh: sourced by the tests that judge commits of tests/data/projects/scores.
# shellcheck source=tests/peers/common.sh
. tests/peers/common.sh
export XDG_CACHE_HOME=$scratch/cache CC=clang-22
cp -r tests/data/projects/scores "$scratch/scores"
cd "$scratch/scores" || exit

commit() {
    git add -A . && git -c user.name=Test -c user.email=test@example.invalid commit -q -m "$1"
}

git init -q -b main
echo 'irlens*' >.git/info/exclude
commit first
# shellcheck disable=SC2034 # the tests use it
first=$(git rev-parse HEAD)

slow_down() { sed -i 's|low + (high - low) / 2|low|' scores.c; }
break_result() { sed -i 's|scores\[middle\] < wanted|scores[middle] <= wanted|' scores.c; }
break_build() { echo 'int broken(' >>scores.c; }
