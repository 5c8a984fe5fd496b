#!/bin/bash
# capture_test.sh: from real CMake, cargo and CUDA projects to findings, as the guides say.
set -u
# shellcheck source=tests/peers/common.sh
. tests/peers/common.sh
cp -r tests/data/capture/{shop,ledger,cuda} "$scratch"
cp corpus/source/echo.cu "$scratch/cuda"
cd "$scratch" || exit
export XDG_CACHE_HOME=$scratch/cache

# capture_cmake PROJECT OPTION...
capture_cmake() {
    cmake -S "$1" -B "$1/build" -DCMAKE_BUILD_TYPE=Release -DCMAKE_EXPORT_COMPILE_COMMANDS=ON &&
        "$IRLENS" capture "$1/build/compile_commands.json" --out ir "${@:2}"
}

# judge COMMIT STATUS CONDITION: runs ir/ against the commit "base", and tests report.json with jq.
judge() {
    "$IRLENS" run ir --commit "$1" --base base --check --only changed
    [ $? = "$2" ] && jq -e "$3" irlens-report/report.json
}

has() { echo "any(.findings[]; .rule | test(\"^($1)\$\"))"; }
unchanged='.summary | .same > 0 and .changed + .facts + .added + .removed == 0'
test_module=ir/shop_test/tests/main.cpp

shop_runs() {
    CXX=g++ capture_cmake shop --stage O0 &&
        g++ -Ishop '-DCURRENCY="EUR (net)"' '-DDATA=""' shop/*/*.cpp -o native &&
        ./native >expected &&
        "$IRLENS" exec $test_module.O0.ll | diff expected - &&
        "$IRLENS" exec $test_module.ll | diff expected -
}

shop_is_recorded() {
    capture_cmake shop &&
        "$IRLENS" record $test_module.ll --function main --function 'shop::*' \
            -o $test_module.inputs.json &&
        "$IRLENS" run ir --commit base --check &&
        "$IRLENS" query "select outcome from runs" --format csv | grep returned
}

# shop_edited NAME SED-SCRIPT STATUS CONDITION: an edited checkout under another path.
shop_edited() {
    cp -r shop "$1" && rm -r "${1:?}/build" && sed -i "$2" "$1"/stock/util.* &&
        CXX=g++ capture_cmake "$1" && judge "$1" "$3" "$4"
}

check "a gcc project's test runs at O0 and O3" shop_runs
check "its calls are recorded and run" shop_is_recorded
check "another checkout changes nothing" shop_edited "other place" '' 0 \
    "($unchanged) and .findings == []"
check "a vector passed by value costs more" shop_edited by-value \
    's/const std::vector<Item> &items/std::vector<Item> items/' 0 "$(has 'allocations-up|bytes-up')"
check "another result fails the gate" shop_edited result 's/long sum = 0/long sum = 1/' 1 \
    "$(has result-changed)"
carried="$(has case-stale) and ($(has 'result-changed|expectation-failed|not-compared') | not)"
check "a new field only warns" shop_edited field 's/^    int count;/& int code;/' 0 "$carried"
# Reaching a member that is no longer the first takes one more step, and no more cycles.
check "a new leading field only warns" shop_edited leading 's/^struct Item {/& long code;/' 0 "$carried"

program=ir/report/report.bin

ledger_runs() {
    rm -rf ir irlens.db* && "$IRLENS" capture ledger/Cargo.toml --out ir &&
        [ ! -e ledger/target ] &&
        env cache/irlens/ledger-*/programs/release/report 'shop 1' >expected &&
        "$IRLENS" exec $program.ll -- 'shop 1' | diff expected - &&
        "$IRLENS" exec $program.ll -- none 2>&1 | grep 'trap.*panicked at .*main.rs.*no such shop' &&
        "$IRLENS" record $program.ll --function main --function money::total \
            -o $program.inputs.json &&
        "$IRLENS" run ir --commit base --check --only changed
}

# ledger_edited NAME FILE SED-SCRIPT CONDITION
ledger_edited() {
    sed -i "$3" "ledger/money/$2" && "$IRLENS" capture ledger --out ir && judge "$1" 0 "$4"
}

if command -v cargo >/dev/null; then
    check "a cargo program runs and is recorded" ledger_runs
    check "a version bump changes nothing" ledger_edited bump Cargo.toml s/0.1.0/0.2.0/ \
        "($unchanged) and .findings == []"
    check "an edit changes one function" ledger_edited edit src/lib.rs 's/\* 19/* 21/' \
        '.summary | .changed == 1 and .added + .removed == 0'
else
    echo "skip cargo"
fi

kernel_spills() {
    rm -rf ir irlens.db* && capture_cmake cuda && ls ir/effects/echo.cu.sm_{80,90}.ptx &&
        "$IRLENS" run ir --commit base && sed -i 's/TAPS = 6/TAPS = 20/' cuda/echo.cu &&
        capture_cmake cuda && judge spills 0 "$(has spills-up)"
}

if command -v nvcc >/dev/null; then
    check "a kernel that spills is found" kernel_spills
else
    echo "skip CUDA"
fi
