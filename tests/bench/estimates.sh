# shellcheck shell=bash
# estimates.sh: how well cycles, steps and cachegrind predict the ratio of two programs' times.
# An error is the factor by which a predicted ratio is off, in either direction.
# shellcheck source=tests/bench/common.sh
. tests/bench/common.sh
bench=$(realpath tests/bench)

# The usual estimate: hits of the first level, 5 for one of the last, and 35 for a miss of it.
cachegrind_estimate() {
    strip "$1" -o stripped # older versions cannot read newer debug info
    valgrind -q --tool=cachegrind --cache-sim=yes --cachegrind-out-file=simulated ./stripped >/dev/null 2>&1
    awk '$1 == "summary:" { missed = $3 + $6 + $9; deep = $4 + $7 + $10
        printf "%.0f\n", $2 + $5 + $8 - missed + 5 * (missed - deep) + 35 * deep }' simulated
}

# predict NAME: "cycles steps cachegrind", of NAME.ll and the program NAME.
predict() {
    echo "$("$IRLENS" exec --json "$1.ll" | jq -r '.cases[0] | "\(.cycles) \(.steps)"')" "$(cachegrind_estimate "$1")"
}

# compare GROUP BASE OTHER...: a row for each other program against the base; its errors go to the file GROUP.
compare() {
    local group=$1 names=("${@:2}") times base other ratios i
    mapfile -t times < <("$bench/least_times.py" "${names[@]/#/./}")
    read -ra base < <(predict "$2")
    for ((i = 1; i < ${#names[@]}; i++)); do
        read -ra other < <(predict "${names[i]}")
        ratios=("$(ratio "${times[i]}" "${times[0]}" 3)" "$(ratio "${other[0]}" "${base[0]}" 3)"
            "$(ratio "${other[1]}" "${base[1]}" 3)" "$(ratio "${other[2]}" "${base[2]}" 3)")
        echo "${ratios[*]}" >>"$group"
        row "estimate ${names[i]}" "cycles ${ratios[1]}" "steps ${ratios[2]}" "cachegrind ${ratios[3]}" "measured ${ratios[0]}"
    done
}

# errors GROUP COLUMN: "median, worst"
errors() {
    awk -v column="$2" '{ error = $column / $1; print (error < 1 ? 1 / error : error) }' "$1" | sort -g |
        awk '{ all[NR] = $1 } END { printf "%.3f, %.2f", (all[int((NR + 1) / 2)] + all[int(NR / 2) + 1]) / 2, all[NR] }'
}

summarize() {
    row "median and worst error, $(wc -l <"$1") $1" "cycles $(errors "$1" 2)" "steps $(errors "$1" 3)" \
        "cachegrind $(errors "$1" 4)" ""
}
