/* displays_test.c: names with parameters, and types that differ in a part. */
#include "engine/listing/displays.h"
#include "tests/support/support.h"

typedef struct {
    const char *name, *stem;
    uint32_t arity;
} SplitCase;

static const SplitCase splits[] = {
    {"a::f<int, char>(std::pair<int, long>, void (*)(int, int)) const", "a::f<int, char>", 2},
    {"(anonymous namespace)::f()", "(anonymous namespace)::f", 0},
    {"S::operator()(int)", "S::operator()", 1},
    {"f(::Vector{<:Real}, ::Tuple{Int64, Int64})", "f", 2},
    {"core::ptr::drop_in_place<(u8, u8)>", "", 0},
    {"main", "", 0},
    {"))", "", 0},
};

static void test_split(void **state) {
    const SplitCase *row = *state;
    const SplitDisplay split = display_split(text_of(row->name));
    assert_text_equal(split.stem, row->stem);
    assert_int_equal(split.arity, row->arity);
}

#define LONG "Pair{Symbol, Vector{Float64}}, Dict{String, Matrix{Float32}}, "

static void test_contrast(void **state) {
    (void)state;
    const Text was = TEXT("Tuple{" LONG LONG "Ref{Int64}, " LONG "Nothing}");
    const Text is = TEXT("Tuple{" LONG LONG "Ref{Any}, " LONG "Nothing}");
    assert_text_equal(display_contrast(test_arena(), is, was), "Tuple{… Float32}}, Ref{Any} …");
    assert_text_equal(display_contrast(test_arena(), TEXT("Vector{Any}"), TEXT("Vector{Int}")),
                      "Vector{Any}");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_contrast)};
    return cmocka_run_group_tests(tests, NULL, NULL) + RUN_ROWS(test_split, splits);
}
