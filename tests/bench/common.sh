# shellcheck shell=bash disable=SC2034 # the benchmarks read what measure sets
# common.sh: sourced by each benchmark, which gets $IRLENS, $CORPUS and an empty folder $SCRATCH.

# measure COMMAND...: the best of $RUNS runs, after $PREPARE each time if that names a function.
# Sets $wall and $seconds (of CPU), and $kilobytes, the peak memory. Only status 2 and up is fatal.
measure() {
    local run status start elapsed user system memory
    wall='' seconds='' kilobytes=0
    for ((run = 0; run < ${RUNS:-3}; run++)); do
        ${PREPARE:-true}
        status=0 start=$(date +%s%N)
        /usr/bin/time -q -f '%U %S %M' -o "$SCRATCH/time" "$@" >/dev/null 2>"$SCRATCH/messages" ||
            status=$?
        elapsed=$(($(date +%s%N) - start))
        if ((status > 1)); then
            echo "status $status from $*: $(head -n 3 "$SCRATCH/messages")" >&2
            exit 1
        fi
        read -r user system memory <"$SCRATCH/time"
        wall=$(least "$wall" "$(calculate "$elapsed / 1e9")")
        seconds=$(least "$seconds" "$(calculate "$user + $system")")
        ((memory <= kilobytes)) || kilobytes=$memory
    done
}

calculate() { awk "BEGIN { printf \"%.${2:-3}f\", $1 }"; }
least() { calculate "${1:-$2} < $2 ? ${1:-$2} : $2"; }
# ratio A B: A divided by B, to one decimal place.
ratio() { calculate "$1 / ($2 > 0 ? $2 : 0.001)" "${3:-1}"; }
# figure: the last measurement, for a row.
figure() { echo "$(calculate "$wall" 2) s, $((kilobytes / 1024)) MB"; }

# row LABEL OURS PEER_NAME PEER RATIO
row() { printf '%-34s %-18s %-24s %-18s %s\n' "$@"; }
