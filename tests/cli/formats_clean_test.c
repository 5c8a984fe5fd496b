/* formats_clean_test.c: `irlens clean` with each option, and `irlens demangle`. */
#include "tests/support/formats.h"

typedef struct {
    const char *option, *path;
    const char *without, *with; /* what only the default shows, and what only the option does */
} Effect;

static const Effect effects[] = {
    {"dbinfo=false", "sass/noise/nvdisasm_lineinfo.a.sass", "//## File", NULL},
    {"dbinfo=false", "julia/collatz-native-1.12.s", "within `collatz`", NULL},
    {"demangle=false", "ptx/kernels_llvm.ptx", "smooth(float, float)", "_Z6smoothff"},
    {"keep_loop_comments=true", "ptx/kernels_llvm.ptx", NULL, "in Loop: Header"},
    {"keep_block_comments=true", "gcn/kernels_gfx1100.gcn", NULL, "; %bb.0:"},
    {"keep_demoting_comments=true", "ptx/kernels_nvcc.ptx", NULL, "tile has been demoted"},
    {"keep_misc_comments=true", "julia/collatz-native-1.12.s", NULL, "#DEBUG_VALUE"},
    {"indent_calls=false", "ptx/kernels_nvcc.ptx",
     "(\n                param0,\n                param1\n        );", "(param0, param1);"},
    {"align_preds=0", "ptx/kernels_nvcc.ptx", "\n   @%p0 bra     $L", "\n        @%p0 bra"},
    {"align_operands=0", "gcn/kernels_gfx1100.gcn", "\n    s_mov_b32             s4",
     "\n    s_mov_b32 s4"},
    {"metadata=true", "gcn/kernels_gfx1100.gcn", NULL, ".vgpr_count:"},
    {"metadata=true", "spirv/scan_opencl.spvasm", NULL, "OpCapability Kernel"},
    {"metadata=true", "mir/x86-64-isel.mir", NULL, "frameInfo:"},
    {"kernel_metadata=true", "gcn/kernels_gfx1100.gcn", NULL, ".amdhsa_next_free_vgpr"},
};

static void test_effect(void **state) {
    const Effect *effect = *state;
    const char *path = test_format(SAMPLES "%s", effect->path);
    const Ran usual = IRLENS("clean", path),
              changed = IRLENS("clean", path, "--option", effect->option);
    assert_status(usual, 0);
    assert_status(changed, 0);
    if (effect->without) {
        assert_contains(usual.output, effect->without);
        assert_lacks(changed.output, effect->without);
    }
    if (effect->with) {
        assert_lacks(usual.output, effect->with);
        assert_contains(changed.output, effect->with);
    }
    static const char *const untidy[] = {"\t", " \n", "\n\n", "-- Begin", "callseq", ".loc "};
    for (size_t i = 0; i < COUNT_OF(untidy); i++)
        assert_lacks(changed.output, untidy[i]);
}

static void test_order_is_noise(void **state) {
    (void)state;
    const Ran first = IRLENS("clean", SAMPLES "gcn/noise/order.a.gcn");
    assert_contains(first.output, "collatz:");
    assert_string_equal(first.output, IRLENS("clean", SAMPLES "gcn/noise/order.b.gcn").output);
}

static void test_one_function(void **state) {
    (void)state;
    const char *path = SAMPLES "ptx/kernels_llvm.ptx";
    const Ran ran = IRLENS("clean", path, "--function", "blas::block_sum<float, 128>");
    assert_contains(ran.output, "[param_0]");
    assert_lacks(ran.output, "collatz");
    assert_contains(IRLENS("clean", path, "--function", "x").messages, "no function named x");
}

static void test_mistakes(void **state) {
    (void)state;
    static const char *const mistakes[][2] = {
        {"colour=true", "dbinfo, demangle, keep_loop_comments"},
        {"demangle=1", "takes true or false"},
        {"align_preds=-1", "takes a number"}};
    const char *path = SAMPLES "ptx/kernels_llvm.ptx";
    for (size_t i = 0; i < COUNT_OF(mistakes); i++) {
        const Ran ran = IRLENS("clean", path, "--option", mistakes[i][0]);
        assert_status(ran, 2);
        assert_contains(ran.messages, mistakes[i][1]);
    }
    assert_contains(IRLENS("clean", "--help").output, "align_operands=24");
}

static void test_demangle(void **state) {
    (void)state;
    const char *text = "see _Z4areai. _Zebra my_Z1fv .text._Z1fv $_Z1fv f.cold\nlast _ZN1a1fEv";
    assert_string_equal(
        test_run(NULL, text, (const char *const[]){test_irlens(), "demangle", NULL}).output,
        "see area(int). _Zebra my_Z1fv .text.f() $f() f.cold\nlast a::f()");
    assert_string_equal(IRLENS("demangle", "--base-name", "_ZN1a1fEv", "g.cold").output, "f\ng\n");
    assert_string_equal(IRLENS("demangle", "$_Z1kv$_Z1fi", "_Z1kv_param_0").output,
                        "$k()$f(int)\nk()_param_0\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_order_is_noise), cmocka_unit_test(test_one_function),
        cmocka_unit_test(test_mistakes), cmocka_unit_test(test_demangle)};
    return RUN_ROWS(test_effect, effects) + cmocka_run_group_tests(tests, NULL, NULL);
}
