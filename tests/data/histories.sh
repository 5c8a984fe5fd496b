# The words in which tests/cli/bases_test.c tells a history. Sourced in an empty folder, with
# $IRLENS set; leaves the shell in a new repository, on main.
# shellcheck shell=bash disable=SC2119,SC2120 # the arguments come from the tests
set -e
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_SYSTEM=/dev/null
export GIT_AUTHOR_NAME=test GIT_AUTHOR_EMAIL=test@example.org
export GIT_COMMITTER_NAME=test GIT_COMMITTER_EMAIL=test@example.org
top=$PWD
store=$top/irlens.db
minutes=0

irlens() { "$IRLENS" "$@" --db "$store"; }

# dated COMMAND...: runs git a minute after the last time.
dated() {
    local date="$((1700000000 + 60 * ++minutes)) +0000"
    GIT_AUTHOR_DATE=$date GIT_COMMITTER_DATE=$date git "$@" >/dev/null
}

# commit SUBJECT [ROUNDS]: the code loops that many times, and 1000 after 10 is a regression.
commit() {
    if [[ ${2:-} ]]; then echo "$2" >rounds; fi
    git add rounds version
    dated commit --allow-empty -m "$1"
    git tag -f "$1" >/dev/null
}
amend() { dated commit --amend --allow-empty -m "$1"; }
branch() { git checkout -qb "$@"; }
on() { cd "$top/upstream" && git checkout -q "$1"; }
merge() { dated merge --no-ff -m "$1" "$2"; }

build() {
    mkdir -p ir
    cat >ir/a.ll <<END
; ${NOISE:-}
define i32 @f() {
entry:
  br label %loop
loop:
  %round = phi i32 [0, %entry], [%next, %loop]
  %next = add i32 %round, 1
  %again = icmp slt i32 %next, $(<rounds)
  br i1 %again, label %loop, label %done
done:
  ret i32 0
}
define i32 @g() {
  ret i32 ${OTHER:-0}
}
END
    echo '{"cases": [{"name": "one", "function": "f", "args": []}]}' >ir/a.inputs.json
}

# A commit's subject, with * for a dirty tree; its name if that is no hash.
label() {
    local hash=${1%-dirty}
    if ((${#hash} < 40)); then
        printf %s "$1"
        return
    fi
    printf %s "$(git -C "$top/upstream" log -1 --format=%s "$hash")"
    if [[ $hash != "$1" ]]; then printf '*'; fi
}

# check [OPTION]...: prints "COMMIT<BASE", then ! if the gate fails and ~ if an error is still open.
check() {
    local status=0 json
    json=$(irlens check --json "$@" 2>/dev/null) || status=$?
    if ((status == 2)); then
        printf 'refused '
        return
    fi
    label "$(sed -n 's/^ *"commit": *"\([^"]*\)".*/\1/p' <<<"$json" | head -n 1)"
    printf '<'
    label "$(sed -n 's/^ *"base": *"\([^"]*\)".*/\1/p' <<<"$json" | head -n 1)"
    if ((status == 1)); then
        printf '!'
    elif ! irlens check --fail-open "$@" >/dev/null; then
        printf '~'
    fi
    printf ' '
}
ingest() { build && irlens ingest ir -j1 "$@" >/dev/null; }
gate() { ingest "$@" && check; }

# shallow [DEPTH]: goes into a new clone of what is checked out.
shallow() {
    cd "$top"
    rm -rf clone
    git clone -q --depth "${1:-1}" "file://$top/upstream" clone
    cd clone
}
back() { cd "$top/upstream"; }
# The usual job: a shallow clone, and the gate.
job() { shallow "$@" && gate && back; }
outside() { mkdir -p "$top/outside" && cd "$top/outside"; }
hash_of() { git -C "$top/upstream" rev-parse "$1"; }

git init -qb main upstream
cd upstream
echo 10 >rounds
echo 0 >version
