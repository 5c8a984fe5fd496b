# shellcheck shell=bash
# built.sh: sourced by the tests of what `irlens test` builds. Each works in a copy of one project.
# shellcheck source=tests/peers/common.sh
. tests/peers/common.sh
export XDG_CACHE_HOME=$scratch/cache
export GIT_AUTHOR_NAME=a GIT_AUTHOR_EMAIL=a@b GIT_COMMITTER_NAME=a GIT_COMMITTER_EMAIL=a@b
unset CC CXX CFLAGS CXXFLAGS MAKEFLAGS
options=()

enter_project() {
    cp -r "tests/data/projects/$1" "$scratch/project"
    cd "$scratch/project" || exit
    git init -q && commit && git tag -am v1 v1
}

commit() { git add -A && git commit -qm change; }

# ends_with STATUS OPTION...: its messages are left in $scratch/said.
ends_with() {
    touch "$scratch/start"
    "$IRLENS" test --db "$scratch/irlens.db" --out "$scratch/report" --only changed --check \
        "${options[@]}" "${@:2}" >"$scratch/said" 2>&1
    local status=$?
    cat "$scratch/said"
    [ $status = "$1" ]
}

said() { grep -F -- "$1" "$scratch/said"; }
output() { echo "$XDG_CACHE_HOME"/irlens/*/output; }
manifest() { jq -e "$1" "$(output)/irlens-manifest.json"; }
modules_are() { diff <(echo "$*") <(manifest '[.files[].module] | unique[]' | xargs); }
# The IR that the last command has compiled.
compiled_is() { diff <(echo "$*") <(cd "$(output)" && find . -name '*.ll' -newer "$scratch/start" | cut -c3- | sort | xargs); }
all_passed() {
    "$IRLENS" query "select distinct outcome from runs" --db "$scratch/irlens.db" --format csv |
        tail -n +2 | tr -d '\r' | diff - <(echo passed)
}
