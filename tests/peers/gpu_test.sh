#!/usr/bin/env bash
# gpu_test.sh: the analyses and rules for kernels, on what clang and nvcc make of real edits.
set -u
# shellcheck source=tests/peers/common.sh
. "$(dirname "$0")/common.sh"
tests=$(realpath "$(dirname "$0")/..")
cd "$scratch" || exit
cp "$tests"/data/gpu/* .
clang=(clang-22 -O2 -g1 -w -S --cuda-device-only --offload-arch=sm_80 --cuda-feature=+ptx70 -nocudainc -nocudalib)

check "predicted strides hold on all lanes" \
    python3 "$tests/peers/strides.py" "$IRLENS" "$scratch" "${SEED:-1}" "${KERNELS:-200}"

by_clang_as_ir() { "${clang[@]}" -emit-llvm "$@" edits.cu -o "$folder/k.sm_80.ll"; }
by_clang() { by_clang_as_ir "$@" && "${clang[@]}" "$@" edits.cu -o "$folder/k.sm_80.ptx"; }
by_nvcc() {
    for architecture in sm_80 sm_90; do
        nvcc -w -arch=$architecture -lineinfo -ptx "$@" edits.cu -o "$folder/k.$architecture.ptx" &&
            ptxas -arch=$architecture -v "$folder/k.$architecture.ptx" -o k.cubin \
                2>"$folder/k.$architecture.ptxas.txt" || return
        ! command -v nvdisasm >/dev/null || nvdisasm k.cubin >"$folder/k.$architecture.sass" || return
    done
}

# findings_are_as_commented COMPILE [RULE THAT IT CANNOT SHOW]
findings_are_as_commented() {
    local folder
    rm -rf irlens.db
    for edited in 0 1; do
        folder=$1$edited && mkdir "$folder" && "$1" -DEDITED=$edited && "$IRLENS" run "$folder" --commit "$folder" || return
    done
    diff <(sed -nE '/^\/\/ [a-z-]+$/{s/...//; N; s/(.*)\nKERNEL (\w+).*/\2 \1/p}' edits.cu |
        grep -vE " (none|${2:-none})$" | sort) \
        <(jq -r '.findings[] | select(.severity != "note") | "\(.function) \(.rule)"' irlens-report/report.json | sort) &&
        jq -e '[.findings[] | select(.severity != "note") | .function] as $warned |
            all(.findings[]; .rule != "improved" or (.function | IN($warned[]) | not))' irlens-report/report.json
}
check "one finding for each edit: clang's IR" findings_are_as_commented by_clang_as_ir occupancy-down
check "one finding for each edit: clang's IR and PTX" findings_are_as_commented by_clang

divergent_lines() {
    "$IRLENS" query --format csv "SELECT DISTINCT s.function, s.source_line FROM blocks b CROSS JOIN statements s
        ON (s.module, s.stage, s.function, s.block) = (b.module, b.stage, b.function, b.block)
        WHERE b.stage = '$1' AND b.divergent_branch AND (s.text LIKE '%br i1 %' OR s.text LIKE '%@%bra%') ORDER BY 1, 2"
}

divergence_agrees() {
    local source
    rm -rf irlens.db && mkdir both && for source in edits conditions; do
        "${clang[@]}" -DEDITED=1 -emit-llvm $source.cu -o both/$source.ll && "${clang[@]}" -DEDITED=1 $source.cu -o both/$source.ptx || return
    done
    "$IRLENS" ingest both --commit both && divergent_lines ll >lines && (($(wc -l <lines) > 12)) &&
        divergent_lines ptx | diff lines -
}
check "the same conditions diverge in IR and in PTX" divergence_agrees

amd_accesses() {
    cat >amd.cl <<'END'
__attribute__((reqd_work_group_size(16, 16, 1))) kernel void turn(global float *out, int row) {
    local float tile[16][16];
    const unsigned x = __builtin_amdgcn_workitem_id_x(), y = __builtin_amdgcn_workitem_id_y();
    tile[y][x] = out[y * 16 + x];
    __builtin_amdgcn_s_barrier();
    out[x * row] = tile[x][y];
}
END
    clang-22 -O2 -S -emit-llvm --target=amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib amd.cl &&
        "$IRLENS" analyze amd.ll --json | jq -e '[.functions[] | select(.name == "turn") | .accesses[] |
            [.spread, .sectors // .bank_conflict]] | debug ==
            [["stride", 4], ["stride", 1], ["pattern", 8], ["run-time stride", 16]]'
}
check "amdgcn, with a block of 16 by 16" amd_accesses

sass_is_captured() {
    mkdir -p real && jq -n --arg folder "$PWD" '[{directory: $folder, file: "edits.cu",
        command: "nvcc -arch=sm_80 -DEDITED=0 -c edits.cu"}]' >compile_commands.json &&
        "$IRLENS" capture compile_commands.json --out real && "$IRLENS" analyze real/edits.cu.sm_80.sass --json |
        jq -e 'any(.functions[]; .name == "halving" and .metrics.barriers == 2 and .metrics.loops == 1)'
}

library_functions_are_no_news() {
    local kernel='__global__ void wave(float *v)'
    echo "$kernel { v[threadIdx.x] *= 2; }" >wave.cu
    rm -rf irlens.db && nvcc -lineinfo -ptx wave.cu && "$IRLENS" ingest wave.ptx --commit plain || return
    printf '%s\n' '#include <cstdio>' "$kernel"' { v[threadIdx.x] = sinf(v[threadIdx.x]); printf("%f", v[0]); }' >wave.cu
    nvcc -lineinfo -ptx wave.cu && "$IRLENS" run wave.ptx --commit sine --check >said &&
        grep -q '1 changed' said && ! grep -E 'double-precision|local-memory' said
}

the_demo_says_why() {
    local commit
    rm -rf irlens.db && for commit in 3-rounding 4-spills 8-uncoalesced; do
        mkdir "$commit" && cp "$tests/../corpus/commits/$commit"/echo.* "$commit" &&
            "$IRLENS" run "$commit" --commit "$commit" --check >"$commit.txt" || return
    done
    grep -F '__launch_bounds__(1024, 2)` caps it at 32 registers' 4-spills.txt &&
        grep 'warning: uncoalesced echo.cu:19' 8-uncoalesced.txt
}
check "the demo's spill names its bounds, and its access its line" the_demo_says_why

if command -v nvcc >/dev/null; then
    check "one finding for each edit: nvcc, two architectures" findings_are_as_commented by_nvcc
    check "sinf and printf" library_functions_are_no_news
else
    echo "skip nvcc"
fi
if command -v nvcc >/dev/null && command -v nvdisasm >/dev/null; then
    check "capture has nvdisasm write SASS" sass_is_captured
else
    echo "skip nvdisasm"
fi
