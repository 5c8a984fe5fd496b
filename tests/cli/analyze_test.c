/* analyze_test.c: irlens analyze, mostly against expectations written in tests/data/analyses. */
#include "tests/support/support.h"

#define AMDGCN "tests/data/analyses/amdgcn.ll"
#define NVPTX "tests/data/analyses/nvptx.ll"
#define LATTICE "tests/data/analyses/lattice.ll"

static json_t *named(json_t *list, Text name) {
    for (size_t i = 0; i < json_array_size(list); i++)
        if (text_is(name, test_json_at(json_array_get(list, i), "name")))
            return json_array_get(list, i);
    fail_msg("nothing is called %.*s", TEXT_FORMAT(name));
    return NULL;
}

static json_t *analyzed(Ran ran) {
    assert_status(ran, 0);
    return json_object_get(test_json(ran.output), "functions");
}

static const char *lattice_of(json_t *value) {
    const char *kind = test_json_at(value, "lattice.kind"),
               *text = test_json_at(value, "lattice.text");
    return *text ? test_format("%s %s", kind, text) : kind;
}

static const char *divergence_of(json_t *value) {
    json_t *why = json_object_get(value, "divergence");
    assert_string_equal(test_json_at(value, "divergent"), why ? "true" : "false");
    if (!why)
        return "uniform";
    json_t *cause = json_object_get(why, json_object_get(why, "value") ? "value" : "branch");
    const char *reason = test_json_at(why, "reason");
    return cause ? test_format("%s %s", reason, json_string_value(cause)) : reason;
}

typedef struct {
    const char *name, *path, *option;
    const char *(*describe)(json_t *value);
} Expectations;

static const Expectations expectations[] = {
    {"facts", LATTICE, "--only=lattice", lattice_of},
    {"divergence on amdgcn", AMDGCN, "--only=divergence", divergence_of},
    {"precise divergence on nvptx", NVPTX, "--precise", divergence_of},
};

static const char *found_for(const Expectations *row, json_t *function, Text line) {
    if (text_skip(&line, "  %"))
        return row->describe(
            named(json_object_get(function, "values"), text_slice(line, 0, text_find(line, " "))));
    json_t *block =
        named(json_object_get(function, "blocks"), text_slice(line, 0, text_find(line, ":")));
    return json_is_true(json_object_get(block, "dead")) ? "dead" : "live";
}

static void test_expectations(void **state) {
    const Expectations *row = *state;
    json_t *functions = analyzed(IRLENS("analyze", row->path, "--json", row->option));
    json_t *function = NULL;
    unsigned checked = 0, wrong = 0;
    Text rest = text_of(test_read(row->path));
    for (Text line; text_split(&rest, '\n', &line);) {
        if (text_starts_with(line, "define "))
            function =
                named(functions, text_slice(line, text_find(line, "@") + 1, text_find(line, "(")));
        if (!function || !text_contains(line, "; => "))
            continue;
        const char *found = found_for(row, function, line);
        checked++;
        if (!text_is(text_from(line, text_find(line, "; => ") + strlen("; => ")), found)) {
            print_error("%.*s\n    but irlens says: %s\n", TEXT_FORMAT(line), found);
            wrong++;
        }
    }
    assert_true(checked > 10);
    assert_int_equal(wrong, 0);
}

static void test_nvptx_follows_llvm_by_default(void **state) {
    (void)state;
    json_t *kernel = json_array_get(analyzed(IRLENS("analyze", NVPTX, "--json")), 0);
    json_t *values = json_object_get(kernel, "values");
    assert_string_equal(divergence_of(named(values, TEXT("n"))), "uniform");
    assert_string_equal(divergence_of(named(values, TEXT("block"))), "source");
    assert_string_equal(divergence_of(named(values, TEXT("entry"))), "source");
}

static void test_control_flow(void **state) {
    (void)state;
    json_t *function = named(analyzed(IRLENS("analyze", AMDGCN, "--json")), TEXT("control"));
    assert_string_equal(test_json_at(function, "blocks.0"),
                        "{\"name\":\"entry\",\"successors\":[\"then\",\"join\"],\"idom\":null,"
                        "\"ipdom\":\"join\",\"divergent_branch\":true,\"dead\":false}");
    assert_string_equal(test_json_at(function, "loops"),
                        "[{\"header\":\"loop\",\"depth\":1,\"blocks\":[\"loop\"]}]");
    assert_string_equal(test_json_at(function, "cycles.1"),
                        "{\"header\":\"right\",\"entries\":[\"right\",\"left\"],\"depth\":1,"
                        "\"blocks\":[\"right\",\"left\"]}");
    assert_string_equal(test_json_at(function, "metrics.divergent_branches"), "3");
}

static void test_explanations(void **state) {
    (void)state;
    json_t *functions = analyzed(IRLENS("analyze", LATTICE, "--json"));
    json_t *values = json_object_get(named(functions, TEXT("guards")), "values");
    assert_string_equal(test_json_at(named(values, TEXT("a")), "lattice.operands"),
                        "[{\"name\":\"x\",\"kind\":\"range\",\"text\":\"3..9\"}]");
    values = json_object_get(named(functions, TEXT("counters")), "values");
    assert_string_equal(test_json_at(named(values, TEXT("done")), "lattice.lost_at"), "i");
    json_t *recursive = named(functions, TEXT("count_down"));
    assert_string_equal(test_json_at(recursive, "callees"), "[\"count_down\"]");
    assert_string_equal(test_json_at(recursive, "callers"), "[\"count_down\",\"main\"]");
}

static void test_text(void **state) {
    (void)state;
    assert_contains(IRLENS("analyze", AMDGCN).output,
                    "\ncontrol: 8 blocks, 19 instructions, 1 loop, 2 cycles (1 irreducible), "
                    "3 divergent branches, 2 constants, 4 ranges, 5 live values at the peak\n");
    assert_contains(IRLENS("analyze", AMDGCN, "--only", "dom,loops").output,
                    "\ncontrol: 8 blocks, 19 instructions, 1 loop\n");
}

static void test_mistakes(void **state) {
    (void)state;
    const Ran unknown = IRLENS("analyze", AMDGCN, "--only", "dom,colour");
    assert_status(unknown, 2);
    assert_contains(unknown.messages, "no analysis 'colour'");
    assert_status(IRLENS("analyze", AMDGCN, "--only", ""), 2);
    const Ran damaged =
        IRLENS("analyze", test_write(test_folder(), "cut.ll", "define void @f() {\n  br label\n"));
    assert_status(damaged, 2);
    assert_contains(damaged.messages, "cut.ll:");
}

/* The parser is no verifier, so the analyses meet such code. */
static void test_invalid_code(void **state) {
    (void)state;
    const Ran ran =
        IRLENS("analyze", test_write(test_folder(), "odd.ll",
                                     "target triple = \"amdgcn\"\n"
                                     "define i32 @f(i32 %n, ptr %p) {\n"
                                     "entry:\n"
                                     "  %a = phi i32 [ 0, %late ], [ %b, %entry ]\n"
                                     "  %b = add i32 %b, %c\n"
                                     "  %f = fadd i32 %n, 1\n"
                                     "  %g = add ptr %p, %p\n"
                                     "  %h = extractvalue { i32 } { i32 1 }, 0\n"
                                     "  switch i32 %n, label %entry [ i32 1, label %late"
                                     " i32 1, label %late ]\n"
                                     "late:\n"
                                     "  %c = add i32 %a, 1\n"
                                     "  %d = phi i32 [ %c, %late ]\n"
                                     "  ret i32 %d\n"
                                     "}\n"));
    assert_status(ran, 0);
    assert_contains(ran.output, "f: 2 blocks, 9 instructions, 1 loop");
}

static Buffer kernel_start(void) {
    Buffer text = {0};
    buffer_add_string(&text, "target triple = \"amdgcn\"\n"
                             "define void @f(i32 %id, i1 %odd) {\nb:\n  br label %b0\n");
    return text;
}

static const char *analyze_kernel(Buffer *text) {
    buffer_add_string(text, "  ret void\n}\n");
    const char *path = test_write(test_folder(), "large.ll", buffer_string(text));
    buffer_release(text);
    const Ran ran = IRLENS("analyze", path, "--only", "postdom,loops,divergence,lattice,liveness");
    assert_status(ran, 0);
    return ran.output;
}

static void test_many_blocks(void **state) {
    (void)state;
    enum { COUNT = 100000 };
    Buffer text = kernel_start();
    for (unsigned i = 0; i < COUNT; i++)
        buffer_format(&text, "b%u:\n  br i1 %%odd, label %%b%u, label %%b%u\n", i, COUNT, i + 1);
    buffer_format(&text, "b%u:\n", COUNT);
    assert_contains(analyze_kernel(&text), "100002 blocks, 100002 instructions, 0 loops, "
                                           "99999 divergent branches");
}

/* Every search for joins crosses the rest of the ladder, so the bound on that work is reached. */
static void test_ladder(void **state) {
    (void)state;
    enum { COUNT = 5200 };
    Buffer text = kernel_start();
    for (unsigned i = 0; i < COUNT; i++)
        buffer_format(&text, "b%u:\n  br i1 %%odd, label %%b%u, label %%b%u\n", i, i + 1, i + 2);
    buffer_format(
        &text,
        "b%u:\n  br label %%b%u\nb%u:\n  %%side = phi i1 [ true, %%b%u ], [ false, %%b%u ]\n"
        "  br i1 %%side, label %%left, label %%end\nleft:\n  br label %%end\nend:\n",
        COUNT, COUNT + 1, COUNT + 1, COUNT, COUNT - 1);
    assert_contains(analyze_kernel(&text), "5201 divergent branches");
}

static void test_deep_nest(void **state) {
    (void)state;
    enum { DEPTH = 1000 };
    Buffer text = kernel_start();
    for (unsigned i = 0; i < DEPTH; i++)
        buffer_format(&text,
                      "b%u:\n  %%i%u = phi i32 [ 0, %%b%s ], [ %%j%u, %%l%u ]\n  br label %%b%u\n",
                      i, i, i ? test_format("%u", i - 1) : "", i, i, i + 1);
    buffer_format(&text, "b%u:\n  br label %%l%u\n", DEPTH, DEPTH - 1);
    for (int i = DEPTH - 1; i >= 0; i--)
        buffer_format(&text,
                      "l%d:\n  %%j%d = add i32 %%i%d, 1\n  %%c%d = icmp slt i32 %%j%d, %%id\n"
                      "  br i1 %%c%d, label %%b%d, label %%l%d\n",
                      i, i, i, i, i, i, i, i - 1);
    buffer_add_string(&text, "l-1:\n");
    assert_contains(
        analyze_kernel(&text),
        "1000 loops nested 1000 deep, 1000 divergent branches, 0 constants, 2000 ranges");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_nvptx_follows_llvm_by_default),
        cmocka_unit_test(test_control_flow),
        cmocka_unit_test(test_explanations),
        cmocka_unit_test(test_text),
        cmocka_unit_test(test_mistakes),
        cmocka_unit_test(test_invalid_code),
        cmocka_unit_test(test_many_blocks),
        cmocka_unit_test(test_ladder),
        cmocka_unit_test(test_deep_nest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) + RUN_ROWS(test_expectations, expectations);
}
