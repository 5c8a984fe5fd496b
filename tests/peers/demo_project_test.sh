#!/usr/bin/env bash
# demo_project_test.sh: the demo's stored runs say what fresh runs of its project say.
set -u
# shellcheck source=tests/peers/common.sh
. "$(dirname "$0")/common.sh"

alarms() {
    "$IRLENS" query --db "$1" --format csv "SELECT c.subject, f.rule FROM findings f
        JOIN commit_details c ON c.id = f.commit_id WHERE f.severity != 'note' ORDER BY 1, 2" | tail -n +2
}

finds_each_regression() {
    diff <(alarms "$1") - <<'END'
Keep the lyrics with the notes,cycles-up
Simplify the search,steps-up
Use the whole range,test-failed
END
}

runs_afresh() { corpus/project/record.sh "$IRLENS" "$scratch/fresh.db" && finds_each_regression "$scratch/fresh.db"; }
reads_stored() { corpus/project-demo.sh "$IRLENS" "$scratch/demo" && finds_each_regression "$scratch/demo/irlens.db"; }

check "a fresh run of the demo's project finds each regression" runs_afresh
check "the demo's stored runs show each regression" reads_stored
