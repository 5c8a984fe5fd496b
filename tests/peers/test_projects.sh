# shellcheck shell=bash
# test_projects.sh: sourced by the tests of `irlens test` on tests/data/projects/runners.
# shellcheck source=tests/peers/common.sh
. tests/peers/common.sh
projects=$PWD/tests/data/projects
export XDG_CACHE_HOME=$scratch/cache CHILDREN=$scratch/children

# enter NAME REMOVED...: goes to a new repository with a copy of the project, less those files.
enter() {
    cp -r "$projects/runners" "$scratch/$1" && cd "$scratch/$1" && rm -rf "${@:2}" &&
        git init -q && echo "irlens*" >.gitignore && commit
}

commit() {
    git add -A && git -c user.name=test -c user.email=test@example.org commit -qm change
}

rows() { "$IRLENS" query "$1" --format csv | tail -n +2; }
steps() { rows "select steps from runs where case_name = '$1'"; }

# names_tell_outcomes COUNT: there are that many tests, and each has ended as its name says.
names_tell_outcomes() {
    rows "select outcome, case_name from runs"
    [ "$(rows "select count(*) from runs")" = "$1" ] &&
        [ -z "$(rows "select case_name from runs where outcome != case
            when case_name like '%fails%' then 'failed'
            when case_name like '%skipped%' then 'skipped' else 'passed' end")" ]
}

# costs_times NAME FACTOR OTHER: the first test takes FACTOR times the steps of the other, within 5%.
costs_times() {
    local own other
    own=$(steps "$1") other=$(steps "$3")
    echo "$1 takes $own steps, and $3 takes $other"
    ((other > 0 && own * 100 > other * $2 * 95 && own * 100 < other * $2 * 105))
}
