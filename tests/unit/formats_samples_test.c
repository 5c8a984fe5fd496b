/* formats_samples_test.c: real output of each compiler: its pairs, and its vendor's figures. */
#include "engine/formats/ptx/ptxas.h"
#include "engine/listing/encoding.h"
#include "engine/listing/names.h"
#include "tests/support/formats.h"

typedef struct {
    const char *name, *extension;
    const char *changed; /* the base name of the one function that is; NULL for noise */
} Pair;

static const Pair pairs[] = {
    {"asm/noise/clang_aarch64", "s"},
    {"asm/noise/clang_intel", "s"},
    {"asm/noise/gcc_att", "s"},
    {"asm/noise/gcc_cxx_lineinfo", "s"},
    {"asm/noise/rustc_hash", "s"},
    {"asm/changed/clang_aarch64", "s", "checksum"},
    {"asm/changed/gcc_spill", "s", "mix"},
    {"asm/changed/rustc_digits", "s", "digits"},
    {"julia/noise/globals-native-nodbg-1.12", "s"},
    {"julia/changed/bigconst-native-nodbg-1.12", "s", "mix"},
    {"gcn/noise/lineinfo", "gcn"},
    {"gcn/noise/order", "gcn"},
    {"gcn/changed/constant", "gcn", "collatz"},
    {"gcn/changed/spill", "gcn", "fir"},
    {"ptx/noise/llvm_order", "ptx"},
    {"ptx/noise/nvcc_hash", "ptx"},
    {"ptx/noise/nvcc_lineinfo", "ptx"},
    {"ptx/noise/nvcc_registers", "ptx"},
    {"ptx/changed/llvm_constant", "ptx", "collatz"},
    {"ptx/changed/nvcc_operands", "ptx", "recur"},
    {"ptx/changed/nvcc_spill", "ptx", "fir"},
    {"sass/noise/cuobjdump_order", "sass"},
    {"sass/noise/nvdisasm_lineinfo", "sass"},
    {"sass/changed/nvdisasm_constant", "sass", "collatz"},
    {"sass/changed/nvdisasm_spill", "sass", "fir"},
    {"spirv/noise/glsl_order", "spvasm"},
    {"spirv/noise/glsl_rawid", "spvasm"},
    {"spirv/noise/opencl_order", "spvasm"},
    {"spirv/changed/glsl_weight", "spvasm", "weight"},
    {"spirv/changed/opencl_combine", "spvasm", "combine"},
};

static void expect_round_trip(const Listed *listed) {
    Buffer buffers[LISTING_PART_COUNT] = {0};
    Text parts[LISTING_PART_COUNT];
    listing_pack(&listed->listing, buffers);
    for (int i = 0; i < LISTING_PART_COUNT; i++)
        parts[i] = buffer_finish(&buffers[i], test_arena());
    Listing copy;
    CodeHashes hashes;
    Error error;
    assert_succeeds(listing_unpack(test_arena(), parts, &copy, &error), &error);
    listing_hash(&copy, &hashes);
    assert_memory_equal(&hashes, &listed->hashes, sizeof hashes);
    assert_string_equal(listing_text(&copy, &cleanup_defaults),
                        listing_text(&listed->listing, &cleanup_defaults));
    for (StatementId i = 0; i < copy.statement_count; i++)
        assert_memory_equal(&copy.statements[i], &listed->listing.statements[i], sizeof(Statement));
    for (uint32_t i = 0; i < copy.place_count; i++)
        assert_memory_equal(&copy.places[i], &listed->listing.places[i], sizeof(Place));
}

static void test_pair(void **state) {
    const Pair *pair = *state;
    const Code before = code_of_file(test_format(SAMPLES "%s.a.%s", pair->name, pair->extension));
    /* The content alone must tell the format. */
    const Code after = code_of(
        "after.txt", test_read(test_format(SAMPLES "%s.b.%s", pair->name, pair->extension)));
    const Difference difference = code_compare(&before, &after);
    assert_ptr_equal(before.unit.reader, after.unit.reader);
    assert_int_equal(before.unit.opaque_count + after.unit.opaque_count, 0);
    assert_int_equal(difference.changed_functions, pair->changed != NULL);
    if (pair->changed)
        assert_text_equal(name_base(test_arena(), difference.changed), pair->changed);
    else
        assert_in_range(difference.worst, STATUS_SAME, STATUS_MOVED);
    for (uint32_t i = 0; i < after.count; i++)
        expect_round_trip(&after.items[i]);
}

/* Which of the vendors' figures the text of a format holds, and under which name. */
static const struct {
    const char *folder, *theirs, *ours;
} figures[] = {
    {"gcn/", "sgprs", "sgprs"},
    {"gcn/", "vgprs", "vgprs"},
    {"gcn/", "agprs", "agprs"},
    {"gcn/", "scratch_bytes", "stack_bytes"},
    {"gcn/", "occupancy", "occupancy"},
    {"gcn/", "sgpr_spills", "sgpr_spills"},
    {"gcn/", "vgpr_spills", "vgpr_spills"},
    {"gcn/", "lds_bytes", "shared_bytes"},
    {"ptx/", "shared_bytes", "shared_bytes"},
    {"ptx/memory", "stack_bytes", "local_bytes"},
    {"sass/kernels_nvdisasm", "registers", "registers"},
    {"sass/kernels_nvdisasm", "stack_bytes", "stack_bytes"},
    {"sass/changed/", "registers", "registers"},
    {"sass/noise/nvdisasm", "registers", "registers"},
};

static unsigned check_figures(const char *path, const Listed *listed, const json_t *theirs) {
    unsigned checked = 0;
    for (size_t i = 0; i < COUNT_OF(figures); i++) {
        const json_t *expected = json_object_get(theirs, figures[i].theirs);
        int64_t value = -1;
        if (!expected || !text_starts_with(text_of(path), figures[i].folder))
            continue;
        metrics_find(&listed->metrics, text_of(figures[i].ours), &value);
        if (value != json_integer_value(expected))
            fail_msg("%s: %s of %s is %ld", path, figures[i].ours, test_string(listed->item.symbol),
                     (long)value);
        checked++;
    }
    return checked;
}

static void test_vendor_figures(void **state) {
    (void)state;
    unsigned checked = 0;
    const char *path;
    json_t *files = json_object_get(test_json(test_read(SAMPLES "stats.json")), "files"),
           *functions;
    json_object_foreach(files, path, functions) {
        const Code code = code_of_file(test_format(SAMPLES "%s", path));
        int64_t bytes = 0; /* of all sections, with their padding and embedded callees */
        for (uint32_t i = 0; i < code.count; i++) {
            const Listed *listed = &code.items[i];
            const json_t *theirs = json_object_get(functions, test_string(listed->item.symbol));
            checked += theirs ? check_figures(path, listed, theirs) : 0;
            bytes += json_integer_value(json_object_get(theirs, "section_bytes")) -
                     16 * listed->metrics.values[METRIC_INSTRUCTIONS];
        }
        if (text_starts_with(text_of(path), "sass/"))
            assert_int_equal(bytes, 0);
    }
    assert_true(checked > 200);
}

typedef struct {
    const char *name, *path, *function;
    const char *figures; /* NAME=VALUE, or NAME= for an absent one */
} Measured;

static const Measured measured[] = {
    {"PTX", "ptx/memory_nvcc.ptx", "mirror",
     "barriers=1 dynamic_shared=1 const_bytes=16 global_loads_f32=4 virtual_registers_f32=19 "
     "param_bytes=32 calls=1 vector_operations=1 registers= spills="},
    {"SASS", "sass/kernels_nvdisasm.sass", "block_sum",
     "shared_bytes=512 barriers=2 named_barriers=1 spills="},
    {"SASS without figures", "sass/kernels_sm120.sass", "collatz",
     "reconvergences=1 registers= shared_bytes="},
    {"GCN", "gcn/changed/spill.b.gcn", "fir",
     "spills=10 registers=24 arguments=2 wavefront_size=64"},
    {"SPIR-V", "spirv/blur_glsl.spvasm", "main",
     "shared_bytes=256 barriers=1 blocks=10 registers="},
    {"x86", "asm/shapes_clang_att.s", "_Z4areaPK3Box",
     "instructions=14 calls=2 stack_bytes=24 spills=0"},
    {"gcc marks no spills", "asm/text_gcc_intel.s", "dispatch", "calls=4 stack_bytes=8 spills="},
    {"saves are no spills", "asm/text_clang_riscv64.s", "dispatch",
     "stack_bytes=16 spills=0 stores=1"},
    {"AArch64", "asm/noise/clang_aarch64.a.s", "checksum", "loads=1 stores=0 stack_bytes=0"},
    {"MachineIR", "mir/x86-64-isel.mir", "find", "instructions=54 blocks=9 loads=1 spills="},
    {"allocated MachineIR", "mir/x86-64-regalloc.mir", "find", "spills=0 stack_bytes=0"},
};

static void expect_figures(const Metrics *metrics, const char *expected) {
    for (Text rest = text_of(expected), figure, name; text_split(&rest, ' ', &figure);) {
        const char *whole = test_string(figure);
        int64_t value;
        text_split(&figure, '=', &name);
        const char *found =
            metrics_find(metrics, name, &value) ? test_format("%ld", (long)value) : "";
        assert_string_equal(test_format("%.*s=%s", TEXT_FORMAT(name), found), whole);
    }
}

static void test_measured(void **state) {
    const Measured *row = *state;
    const Code code = code_of_file(test_format(SAMPLES "%s", row->path));
    expect_figures(&code_item(&code, row->function)->metrics, row->figures);
}

static void test_ptxas(void **state) {
    (void)state;
    const Text text = TEXT("ptxas info    : 0 bytes gmem\n"
                           "ptxas info    : Compiling entry function 'k' for 'sm_80'\n"
                           "ptxas info    : Function properties for k\n"
                           "    96 bytes stack frame, 80 bytes spill stores, 88 bytes spill loads\n"
                           "ptxas info    : Function properties for helper\n"
                           "    8 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads\n"
                           "ptxas info    : Used 24 registers, used 1 barriers, 512 bytes smem\n");
    static const char *const expected[][2] = {
        {"k", "registers=24 spills=80 spill_load_bytes=88 stack_bytes=96 shared_bytes=512"},
        {"helper", "stack_bytes=8 spills=0 registers="},
        {"other", "stack_bytes= spills="}};
    PtxasReport report;
    ptxas_read(test_arena(), text, &report);
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        Metrics metrics = {0};
        ptxas_add_metrics(test_arena(), &report, text_of(expected[i][0]), &metrics);
        expect_figures(&metrics, expected[i][1]);
    }
}

typedef struct {
    const char *path, *function;
    const char *file; /* of its own scope */
} Placed;

static const Placed placed[] = {
    {"ptx/noise/nvcc_lineinfo.a.ptx", "smooth", "/project/base/kernels.cu"},
    {"sass/noise/nvdisasm_lineinfo.a.sass", "collatz", "/project/base/kernels.cu"},
    {"gcn/noise/lineinfo.b.gcn", "fill", "spill.cu"},
    {"asm/noise/gcc_cxx_lineinfo.a.s", "guarded", "shapes.cpp"},
    {"julia/collatz-native-1.12.s", "collatz", "/src/cases.jl"},
};

static void test_placed(void **state) {
    const Placed *row = *state;
    const Code code = code_of_file(test_format(SAMPLES "%s", row->path));
    const Listing *listing = &code_item(&code, row->function)->listing;
    assert_true(listing->place_count > 1);
    assert_text_equal(listing->scopes[0].file, row->file);
}

static const char *const machines[][3] = {
    {"gcn/kernels_gfx1100.gcn", "amdgcn-amd-amdhsa", "gfx1100 (RDNA 3)"},
    {"ptx/kernels_nvcc.ptx", "nvptx", "sm_80"},
    {"sass/kernels_sm120.sass", "nvidia", "sm_120"},
    {"asm/text_clang_riscv64.s", "riscv", ""},
};

static void test_machine(void **state) {
    const char *const *row = *state;
    const Code code = code_of_file(test_format(SAMPLES "%s", row[0]));
    assert_text_equal(code.unit.target, row[1]);
    assert_text_equal(code.unit.cpu, row[2]);
}

/* Cut in the middle of its first function's code. */
static void test_truncated(void **state) {
    const Pair *pair = *state;
    const char *path = test_format(SAMPLES "%s.a.%s", pair->name, pair->extension);
    const char *text = test_read(path), *end = text;
    const Code whole = code_of(path, text);
    const Listed *function = whole.items;
    while (!function->listing.statement_count)
        function++;
    for (uint32_t line = 0; line < function->listing.statements[1].raw_line; line++)
        end = strchr(end, '\n') + 1;
    Code code;
    Error error;
    assert_false(code_try(test_arena(), path, test_string((Text){text, (size_t)(end - text)}),
                          &code, &error));
    assert_contains(error.message, "the file ends within");
    assert_true(error.line > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_vendor_figures),
                                       cmocka_unit_test(test_ptxas)};
    return RUN_ROWS(test_pair, pairs) + RUN_ROWS(test_truncated, pairs) +
           RUN_ROWS(test_measured, measured) + RUN_ROWS(test_placed, placed) +
           RUN_ROWS(test_machine, machines) + cmocka_run_group_tests(tests, NULL, NULL);
}
