#!/usr/bin/env bash
# The verdict on edits of Julia code. Nothing is timed here; tests/bench does that.
set -u
# shellcheck source=tests/peers/common.sh
. "$(dirname "$0")/common.sh"
plugin=$PWD/cmd/julia/irlens.jl kinds=$PWD/tests/data/julia_plugin/kinds.jl

if ! julia=$(command -v "${JULIA:-julia}"); then
    echo "skip the verdict on Julia: no julia on PATH, and no JULIA"
    exit 0
fi
cd "$scratch" && mkdir before after || exit
sed 's/ # s\/.*//' "$kinds" >before/kinds.jl
sed -f <(grep -n ' # s/' "$kinds" | sed 's/:.* # s\//s\//') before/kinds.jl >after/kinds.jl
calls=('scale(Scale(2.0), 3.0)' 'shifted(collect(1:500))' 'report([1.0])' 'columns(ones(50, 20))'
    'smallest([i * 7919 % 10007 for i in 1:500])' 'roomy()' 'viewed()' 'other()' 'zigzag(7)' 'captured(4)')

judge() {
    "$julia" --startup-file=no "$plugin" "$1/kinds.jl" "${calls[@]/#/--call=}" --time 0 --out "$1" &&
        "$IRLENS" run "$1" --commit "$1" --out "$1-report"
}
check "the first commit" judge before
check "the edits" judge after

# holds SIDE FILTER: `top` are the findings that are not folded, and `every` all.
holds() {
    jq -r '.findings[] | "\(.rule) \(.function) \(.line)"' "$1-report/report.json"
    jq -e "def top: .findings[]; def every: top | recurse(.folded[]?); $2" "$1-report/report.json"
}
line_of() { grep -n -m1 -F "$1" before/kinds.jl | cut -d: -f1; }
answers() { [ "$("$IRLENS" query --format csv "$1" | tail -n +2 | tr -d '\r' | paste -sd' ' | tee /dev/stderr)" = "$2" ]; }
page_has() { compgen -G "$1" | xargs grep -lF -- "$2"; }

roots="[$(line_of 'factor::T'), $(line_of 'const offset'), $(line_of 'sum = 0.0')]"
check "one finding at each root: a field, a global and an assignment" holds after \
    "[top | select(.rule | IN(\"type-unstable\", \"dispatch-up\")) | .line] | sort == $roots"
check "work in Base is counted" holds after \
    '[every | select(.severity == "error" and .rule != "result-changed") | .case[:7]] | contains(["shifted", "smalles"])'
check "nothing that got slower is improved" holds after 'all(every; .rule != "improved")'
check "equal collections are one result" holds after '[top | select(.rule == "result-changed") | .case] == ["other()"]'
check "allocations are placed on their line" holds after \
    "any(every; .rule == \"allocations-up\" and .line == $(line_of 'view(A'))"
check "allocations are those of a warm call" answers \
    "SELECT allocations >= 20, allocations = 0 FROM run_costs WHERE case_name LIKE 'columns%' AND allocations NOT NULL
    ORDER BY commit_id DESC" '0,1 1,0'
check "stepped statements are no cost" answers \
    'SELECT DISTINCT stage FROM run_costs WHERE coalesce(steps, cycles, allocations, peak_heap) NOT NULL' optimized.jlir
check "a first run lists the box" holds before \
    '[top | select(.rule == "existing-instability") | .message] | any(test("captured.*boxed variable"))'
check "on a page of its own" page_has before-report/instabilities.html 'boxed variable'
check "values are observed from least to greatest" page_has 'before-report/*/zigzag*.html' '-1..1'
check "a call has its fate and effects" page_has 'before-report/*/report*.html' '# not inlined ('
check "an inlined function says so" page_has 'before-report/*/total*.html' 'This function was inlined'

foreign_code() {
    cat >generator.jl <<'END'
const BODY = only(code_lowered(square, (Float64,); debuginfo = :source))
generate(world, source, self, x) = copy(BODY)
@eval function again(x)
    $(Expr(:meta, :generated, generate))
    $(Expr(:meta, :generated_only))
end
END
    printf '%s\n' 'doubled(v) = map(x -> 2x, v)' 'square(x) = x * x' 'include("generator.jl")' >model.jl
    "$julia" --startup-file=no "$plugin" model.jl --base --time 0 --work 20 --call 'doubled([1, 2])' --call 'again(3.0)' --out ir &&
        rm irlens.db && "$IRLENS" run ir --source-root . --check
}
check "--base raises no mismatch" foreign_code
check "generated code keeps its file" answers "SELECT DISTINCT source_file, source_line FROM statements
    WHERE function LIKE 'again%' AND stage = 'typed.jlir'" model.jl,2
check "a count that was cut off is absent" answers \
    "SELECT steps IS NULL, cycles IS NULL, allocations > 0 FROM run_costs WHERE case_name LIKE 'doubled%' AND stage = 'optimized.jlir'" 1,1,1
