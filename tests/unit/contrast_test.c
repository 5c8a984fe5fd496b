/* contrast_test.c: what counts as a case's result, and what only depends on addresses. */
#include "engine/run/cases/expectation.h"
#include "engine/run/cases/moved.h"
#include "engine/run/difference/contrast.h"
#include "engine/run/difference/first_difference.h"
#include "tests/support/cases.h"
#include "tests/support/support.h"

/* The body goes in at BODY. An edit of "; more" adds a global, and so moves all addresses. */
static const char frame[] = "; more\n"
                            "@total = global i64 0\n"
                            "@pair = global [2 x i32] [i32 0, i32 11]\n"
                            "@hits = internal global i64 0\n"
                            "@table = global ptr null\n"
                            "@stderr = external global ptr\n"
                            "@format = private constant [9 x i8] c\"%p: %ld\\0A\\00\"\n"
                            "@number = private constant [5 x i8] c\"%ld\\0A\\00\"\n"
                            "@name = private constant [4 x i8] c\"out\\00\"\n"
                            "@mode = private constant [2 x i8] c\"w\\00\"\n"
                            "@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] "
                            "[{ i32, ptr, ptr } { i32 1, ptr @start, ptr null }]\n"
                            "declare ptr @malloc(i64)\n"
                            "declare ptr @fopen(ptr, ptr)\n"
                            "declare i32 @remove(ptr)\n"
                            "declare i32 @printf(ptr, ...)\n"
                            "declare i32 @fprintf(ptr, ptr, ...)\n"
                            "define void @start() {\n"
                            "  %block = call ptr @malloc(i64 8)\n"
                            "  store i64 99, ptr %block\n"
                            "  store ptr %block, ptr @table\n"
                            "  ret void\n"
                            "}\n"
                            "define void @keep(ptr %local) {\n  ret void\n}\n"
                            "define i64 @f(ptr %out) {\n"
                            "entry:\n"
                            "  %heap = call ptr @malloc(i64 8)\n"
                            "  %other = call ptr @malloc(i64 8)\n"
                            "  %address = ptrtoint ptr %heap to i64\n"
                            "  %tagged = shl i64 %address, 12\n"
                            "  %second = getelementptr i8, ptr %out, i64 8\n"
                            "  BODY\n"
                            "}\n";

#define CALL "\"function\": \"f\", \"args\": [{\"zeros\": 16}]"
#define MOVE "; more", "@unused = global i32 1"
#define RETURN "\nret i64 0"
#define PRINT(format, ...) "call i32 (ptr, ...) @printf(ptr @" format ", " __VA_ARGS__ ")\n"
#define WRITE(stream, number)                                                                      \
    "call i32 (ptr, ptr, ...) @fprintf(ptr " stream ", ptr @number, i64 " number ")\n"
#define OPEN "%file = call ptr @fopen(ptr @name, ptr @mode)\n"
/* Leaves 7 in an object that only %word leads to, which is the address after those steps. */
#define HIDE(shift, tag)                                                                           \
    "store i64 7, ptr %heap\n%moved = " shift "\n%word = or i64 %moved, " tag "\n"
#define BOXED HIDE("add i64 %address, 0", "-1125899906842624")
#define HALVED HIDE("lshr i64 %address, 1", "-9223372036854775808")
#define LEAVE "store i64 %word, ptr %out" RETURN
/* Loops for a number of turns that five bits of an address decide, plus 3. */
#define PROBE                                                                                      \
    "%high = lshr i64 %address, 4\n%bits = and i64 %high, 31\n%turns = add i64 %bits, 3\n"         \
    "br label %loop\nloop:\n%i = phi i64 [0, %entry], [%next, %loop]\n%next = add i64 %i, 1\n"     \
    "%more = icmp ult i64 %next, %turns\nbr i1 %more, label %loop, label %done\ndone:" RETURN

static const char *code_with(const char *body, const char *const *edits) {
    const char *code = test_replace(frame, "BODY", body);
    for (; edits && *edits; edits += 2)
        code = test_replace(code, edits[0], edits[1]);
    return code;
}

static RunContrast contrast_of(const BoundCase *before, const BoundCase *after, bool costs_differ) {
    const ContrastRequest request = {.cases = {before, after}, .costs_differ = costs_differ};
    RunContrast contrast;
    Error error;
    assert_succeeds(runs_contrast(test_arena(), &request, &contrast, &error), &error);
    return contrast;
}

typedef struct {
    const char *name, *body;
    const char *edits[5]; /* pairs of old and new */
    ResultChange change;
    const char *deed; /* a part of the after side's; or NULL */
} ContrastRow;

static const ContrastRow contrast_rows[] = {
    {"an unused global",
     "store ptr %heap, ptr %out\nstore ptr %other, ptr @table" RETURN,
     {MOVE},
     RESULT_SAME},
    {"a return value", "ret i64 7", {"ret i64 7", "ret i64 8"}, RESULT_CHANGED, "returns 8"},
    {"a trap", "ret i64 7", {"ret i64 7", "unreachable"}, RESULT_CHANGED, "traps"},
    {"a global", "store i64 7, ptr @total" RETURN, {"i64 7", "i64 8"}, RESULT_CHANGED, "leaves 8"},
    {"a global that is no longer written",
     "store i64 7, ptr @total" RETURN,
     {"store i64 7, ptr @total", ""},
     RESULT_CHANGED,
     "leaves 0"},
    {"the heap behind a global",
     "%block = load ptr, ptr @table\nstore i64 7, ptr %block" RETURN,
     {"i64 7", "i64 8"},
     RESULT_CHANGED,
     "leaves 8"},
    {"a global of another type",
     "store i32 7, ptr @total" RETURN,
     {"i32 7", "i32 8", "@total = global i64", "@total = global i32"},
     RESULT_SAME},
    {"what only a constructor wrote",
     "store i64 7, ptr @total" RETURN,
     {"i64 99", "i64 98"},
     RESULT_SAME},
    {"an initial value that no run changes",
     "store i32 7, ptr @pair" RETURN,
     {"i32 11", "i32 12"},
     RESULT_SAME},
    {"an internal global",
     "store i64 7, ptr @hits" RETURN,
     {"i64 7", "i64 8"},
     RESULT_INTERNAL,
     "hits"},
    {"stderr",
     "%errors = load ptr, ptr @stderr\n" WRITE("%errors", "7") RETURN,
     {"i64 7", "i64 8"},
     RESULT_INTERNAL,
     "prints \"8\" to stderr"},
    {"an internal global and a return value",
     "store i64 7, ptr @hits\nret i64 7",
     {"i64 7", "i64 8"},
     RESULT_CHANGED,
     "returns 8"},
    {"a file",
     OPEN WRITE("%file", "7") RETURN,
     {"i64 7", "i64 8"},
     RESULT_CHANGED,
     "writes \"8\" to out"},
    {"a file that is no longer made",
     OPEN RETURN,
     {OPEN, ""},
     RESULT_CHANGED,
     "leaves no file out"},
    {"a scratch file",
     OPEN WRITE("%file", "7") "call i32 @remove(ptr @name)" RETURN,
     {"i64 7", "i64 8"},
     RESULT_SAME},
    {"a tagged pointer", "store i64 %tagged, ptr %out\nret i64 %tagged", {MOVE}, RESULT_VARIES},
    {"a word beside a tagged pointer",
     "store i64 %tagged, ptr %out\nstore i64 7, ptr %second" RETURN,
     {MOVE, "i64 7", "i64 8"},
     RESULT_CHANGED,
     "leaves 8"},
    {"the tag of a pointer",
     "%word = or i64 %tagged, 1\nstore i64 %word, ptr %out" RETURN,
     {MOVE, "%tagged, 1", "%tagged, 2"},
     RESULT_CHANGED},
    {"a boxed pointer that moves", BOXED LEAVE, {MOVE}, RESULT_SAME},
    {"behind a boxed pointer", BOXED LEAVE, {"i64 7", "i64 8"}, RESULT_CHANGED, "leaves 8"},
    {"the box of a pointer",
     BOXED LEAVE,
     {"-1125899906842624", "-562949953421312"},
     RESULT_CHANGED,
     "its tag"},
    {"a halved pointer that moves", HALVED LEAVE, {MOVE}, RESULT_SAME},
    {"behind a halved pointer", HALVED LEAVE, {MOVE, "i64 7", "i64 8"}, RESULT_CHANGED, "leaves 8"},
    {"behind a pointer above its tag",
     HIDE("shl i64 %address, 17", "5") LEAVE,
     {"i64 7", "i64 8"},
     RESULT_CHANGED,
     "leaves 8"},
    {"behind a low tag that leads beyond its object",
     HIDE("add i64 %address, 0", "13") LEAVE,
     {"i64 7", "i64 8"},
     RESULT_CHANGED,
     "leaves 8"},
    {"a low tag that leads beyond its object",
     HIDE("add i64 %address, 0", "13") LEAVE,
     {"%moved, 13", "%moved, 14"},
     RESULT_CHANGED,
     "leaves 14"},
    {"behind a returned boxed pointer", BOXED "ret i64 %word", {"i64 7", "i64 8"}, RESULT_CHANGED},
    {"behind a boxed pointer in a global",
     BOXED "store i64 %word, ptr @total" RETURN,
     {"i64 7", "i64 8"},
     RESULT_CHANGED,
     "leaves 8"},
    {"a tagged pointer that is lost",
     "store i64 %tagged, ptr %out" RETURN,
     {"store i64 %tagged", "store i64 0"},
     RESULT_CHANGED},
    {"a value that has become an address",
     "ret i64 7",
     {"ret i64 7", "ret i64 %tagged"},
     RESULT_CHANGED},
    {"a value that has come to depend on an order",
     "%less = icmp ugt ptr %heap, %other\n%bit = zext i1 %less to i64\nret i64 0",
     {"ret i64 0", "ret i64 %bit", "icmp ugt", "icmp ult"},
     RESULT_CHANGED},
    {"an order of objects",
     "%less = icmp ugt ptr %heap, %other\n%bit = zext i1 %less to i64\nret i64 %bit",
     {"icmp ugt", "icmp ult"},
     RESULT_VARIES},
    {"a printed pointer", PRINT("format", "ptr %heap, i64 7") RETURN, {MOVE}, RESULT_VARIES},
    {"a number beside a printed pointer",
     PRINT("format", "ptr %heap, i64 6") PRINT("format", "ptr @total, i64 7") RETURN,
     {MOVE, "i64 7", "i64 8"},
     RESULT_CHANGED,
     ": 8\""},
    {"lines in the order of addresses, one of them changed",
     "%less = icmp ult ptr %heap, %other\n%a = select i1 %less, i64 6, i64 7\n%b = select i1 "
     "%less, i64 7, i64 6\n" PRINT("number", "i64 %a") PRINT("number", "i64 %b") RETURN,
     {"i64 7", "i64 8"},
     RESULT_CHANGED},
    {"a trap that depends on an order",
     "%less = icmp ult ptr %heap, %other\n%bit = zext i1 %less to i64\n%q = udiv i64 1, %bit\nret "
     "i64 %q",
     {"icmp ult", "icmp ugt"},
     RESULT_VARIES,
     "traps"},
};

static void test_contrast(void **state) {
    const ContrastRow *row = *state;
    const BoundCase before = test_bind(code_with(row->body, NULL), CALL);
    const BoundCase after = test_bind(code_with(row->body, row->edits), CALL);
    const RunContrast contrast = contrast_of(&before, &after, false);
    assert_int_equal(contrast.change, row->change);
    if (row->deed)
        assert_contains(test_string(contrast.deeds[SIDE_AFTER]), row->deed);

    /* The summaries show that the runs are worth contrasting, and undoing swaps the digests. */
    const RunSummary old = test_run_case(&before), now = test_run_case(&after);
    if (!result_has_changed(row->change))
        return;
    assert_false(digest_equal(old.result, now.result) && digest_equal(old.effects, now.effects));
    assert_false(digest_equal(contrast.digests[SIDE_BEFORE], contrast.digests[SIDE_AFTER]));
    const RunContrast undone = contrast_of(&after, &before, false);
    if (result_has_changed(undone.change))
        assert_true(digest_equal(undone.digests[SIDE_AFTER], contrast.digests[SIDE_BEFORE]));
}

static void test_a_global_that_main_leaves_is_internal(void **state) {
    (void)state;
    const char *code =
        "@sink = global i32 0\ndefine i32 @main() {\nstore i32 7, ptr @sink\nret i32 0\n}\n";
    const BoundCase before = test_bind(code, "\"function\": \"main\"");
    const BoundCase after = test_bind(test_replace(code, "7", "8"), "\"function\": \"main\"");
    assert_int_equal(contrast_of(&before, &after, false).change, RESULT_INTERNAL);
}

static void test_a_number_that_looks_like_a_tagged_pointer(void **state) {
    (void)state;
    const char *body = BOXED "store i64 NUMBER, ptr %out\nret i64 0";
    const BoundCase probe = test_bind(code_with(BOXED "ret i64 %word", NULL), CALL);
    body = test_replace(body, "NUMBER", test_string(test_run_case(&probe).returned));
    const BoundCase before = test_bind(code_with(body, NULL), CALL);
    const char *const *const edits[] = {(const char *[]){"i64 7", "i64 8", NULL},
                                        (const char *[]){MOVE, NULL}};
    for (size_t i = 0; i < COUNT_OF(edits); i++) {
        const BoundCase after = test_bind(code_with(body, edits[i]), CALL);
        assert_int_equal(contrast_of(&before, &after, false).change, RESULT_VARIES);
    }
}

static void test_effects_hold_no_address(void **state) {
    (void)state;
    const char *body = "store ptr %heap, ptr @table\nstore i64 1, ptr @hits" RETURN;
    const BoundCase before = test_bind(code_with(body, NULL), CALL);
    const BoundCase after = test_bind(code_with(body, (const char *[]){MOVE, NULL}), CALL);
    assert_true(digest_equal(test_run_case(&before).effects, test_run_case(&after).effects));
    assert_false(digest_equal(test_run_case(&before).effects, (Digest){0}));
}

static void test_costs_span_the_layouts(void **state) {
    (void)state;
    const BoundCase before = test_bind(code_with(PROBE, NULL), CALL);
    const char *globals = "";
    for (int i = 0; i < 20; i++) {
        globals = test_format("%s@unused%d = global i32 1\n", globals, i);
        const BoundCase moved =
            test_bind(code_with(PROBE, (const char *[]){"; more", globals, NULL}), CALL);
        const RunContrast contrast = contrast_of(&before, &moved, true);
        assert_true(contrast.least[SIDE_AFTER].steps < contrast.greatest[SIDE_BEFORE].steps);
        assert_true(contrast.least[SIDE_BEFORE].steps < contrast.greatest[SIDE_AFTER].steps);
    }
    const BoundCase slower =
        test_bind(code_with(PROBE, (const char *[]){"%bits, 3", "%bits, 90", NULL}), CALL);
    const RunContrast contrast = contrast_of(&before, &slower, true);
    assert_true(contrast.least[SIDE_AFTER].steps > 2 * contrast.greatest[SIDE_BEFORE].steps);
}

/* Two addresses of one kind. */
typedef struct {
    const char *name, *first, *second;
} AddressRow;

static const AddressRow address_rows[] = {
    {"heap", "%heap", "%other"},
    {"stack", "%local", "%neighbour"},
    {"globals", "@total", "@hits"},
    {"functions", "@start", "@f"},
    {"a global and the heap", "@total", "%heap"},
};

static int64_t returned_under(const BoundCase *bound, uint32_t layout) {
    const BoundCase moved = case_moved(test_arena(), bound, layout);
    int64_t number = 0;
    assert_true(text_to_signed(test_run_case(&moved).returned, &number));
    return number;
}

static void test_layouts_move_addresses(void **state) {
    const AddressRow *row = *state;
    const char *locals = "%local = alloca i64\n%neighbour = alloca i64\n"
                         "call void @keep(ptr %local)\ncall void @keep(ptr %neighbour)\n";
    const char *shown = test_format(
        "%s%%a = ptrtoint ptr %s to i64\n%%b = shl i64 %%a, 1\nret i64 %%b", locals, row->first);
    const BoundCase address = test_bind(code_with(shown, NULL), CALL);
    uint64_t varied = 0;
    for (uint32_t layout = 1; layout < 24; layout++)
        varied |= (uint64_t)(returned_under(&address, layout) ^ returned_under(&address, 0)) >> 1;
    const uint64_t free_bits = 0x7f7fff3fffc0;
    assert_int_equal(varied & free_bits, free_bits);

    const char *compared =
        test_format("%s%%a = icmp ult ptr %s, %s\n%%b = zext i1 %%a to i64\nret i64 %%b", locals,
                    row->first, row->second);
    const BoundCase order = test_bind(code_with(compared, NULL), CALL);
    assert_int_not_equal(returned_under(&order, 0), returned_under(&order, 1));
}

typedef struct {
    const char *name, *body, *expect;
    const char *missed; /* a part of the message; "" if it is met */
} ExpectationRow;

static const ExpectationRow expectation_rows[] = {
    {"a tagged return value", "ret i64 %tagged", "\"return\": 1234", ""},
    {"a steady return value", "ret i64 7", "\"return\": 8", "return: expected 8, got 7"},
    {"a pointer to the wrong object", "ret i64 %address", "\"return\": {\"global\": \"total\"}",
     "return: expected"},
    {"a tagged pointer in memory", "store i64 %tagged, ptr %out" RETURN,
     "\"memory\": \"00000000000000000000000000000001\"", ""},
    {"steady memory", "store ptr %heap, ptr %out" RETURN,
     "\"memory\": \"00000000000000000000000000000001\"", "memory:"},
    {"a printed pointer", PRINT("format", "ptr %heap, i64 7") RETURN, "\"stdout\": \"0x10: 7\\n\"",
     ""},
    {"a number beside a printed pointer",
     PRINT("format", "ptr %heap, i64 6") PRINT("format", "ptr %heap, i64 7") RETURN,
     "\"stdout\": \"0x10: 6\\n0x10: 8\\n\"", "on line 2"},
};

static void test_expectation(void **state) {
    const ExpectationRow *row = *state;
    const BoundCase bound =
        test_bind(code_with(row->body, NULL), test_format(CALL ", \"expect\": {%s}", row->expect));
    const char *missed = test_string(test_run_case(&bound).missed_expectation);
    assert_contains(missed, row->missed);
    assert_int_equal(*missed == 0, *row->missed == 0);
}

static void test_a_made_expectation_holds_no_address(void **state) {
    (void)state;
    RunSummary summary;
    const BoundCase varying = test_bind(
        code_with(
            PRINT("format", "ptr %heap, i64 7") "store i64 %tagged, ptr %out\nret i64 %tagged",
            NULL),
        CALL);
    CaseExpectation expect = expectation_make(test_arena(), &varying, &summary);
    assert_true(expect.has_outcome);
    assert_false(expect.returned || expect.has_output || expect.memory.length);
    const BoundCase steady = test_bind(
        code_with(PRINT("number", "i64 7") "store ptr %heap, ptr %out" RETURN, NULL), CALL);
    expect = expectation_make(test_arena(), &steady, &summary);
    assert_true(expect.returned && expect.has_output && expect.memory.length);
}

static void test_an_expected_stop(void **state) {
    (void)state;
    const char *code = code_with("unreachable", NULL);
    const BoundCase expected = test_bind(code, CALL ", \"expect\": {\"outcome\": \"trapped\"}");
    const BoundCase unexpected = test_bind(code, CALL);
    assert_true(test_run_case(&expected).stop_expected);
    assert_false(test_run_case(&unexpected).stop_expected);
}

typedef struct {
    const char *name, *body;
    const char *edits[3];
    const char *description;
} WriterRow;

static const WriterRow writer_rows[] = {
    {"an added store",
     RETURN,
     {"ret i64 0", "store i32 5, ptr %second" RETURN},
     "first differs at block entry of f, which leaves 5"},
    {"a removed store",
     "store i32 5, ptr @total" RETURN,
     {"store i32 5, ptr @total", ""},
     "of the old code, which leaves 5"},
    {"a file",
     OPEN WRITE("%file", "7") RETURN,
     {"i64 7", "i64 8"},
     "first differs at block entry of f, which writes \"8\" to out"},
    {"stdout", PRINT("number", "i64 7") RETURN, {"i64 7", "i64 8"}, "which prints \"8\""},
};

static void test_writer(void **state) {
    const WriterRow *row = *state;
    const BoundCase bounds[] = {test_bind(code_with(row->body, NULL), CALL),
                                test_bind(code_with(row->body, row->edits), CALL)};
    const RunContrast contrast = contrast_of(&bounds[SIDE_BEFORE], &bounds[SIDE_AFTER], false);
    ComparedRun runs[SIDE_COUNT];
    for (Side side = 0; side < SIDE_COUNT; side++)
        runs[side] = (ComparedRun){&bounds[side], test_run_case(&bounds[side]).costs.steps,
                                   contrast.spots[side], contrast.deeds[side]};
    RunDifference difference;
    first_difference_find(test_arena(), &runs[SIDE_BEFORE], &runs[SIDE_AFTER], &difference);
    assert_contains(test_string(difference.description), row->description);
    assert_true(difference.found);
}

typedef struct {
    const char *name, *code;
    bool fitted;
} FittedRow;

#define INTERNAL(convention, attributes)                                                           \
    "define internal " convention " i32 @f() " attributes " {\n  ret i32 1\n}\n"
#define PRODUCER(name) "!llvm.ident = !{!0}\n!0 = !{!\"" name "\"}\n"
#define SUBPROGRAM(flags)                                                                          \
    "!1 = distinct !DISubprogram(name: \"f\", spFlags: DISPFlagDefinition" flags ")\n"

static const FittedRow fitted_rows[] = {
    {"an external function", "define i32 @f() {\n  ret i32 1\n}\n", false},
    {"of an unknown producer", INTERNAL("", ""), true},
    {"optnone", INTERNAL("", "#0") "attributes #0 = { noinline optnone }\n", false},
    {"unoptimized debug info", INTERNAL("", "!dbg !1") SUBPROGRAM(""), false},
    {"optimized debug info", INTERNAL("", "!dbg !1") SUBPROGRAM(" | DISPFlagOptimized"), true},
    {"optimized after the front end", INTERNAL("fastcc", "!dbg !1") SUBPROGRAM(""), true},
    {"clang's, without optnone",
     "define internal void @f(i32 %x) {\n  %a = alloca i32\n  store i32 %x, ptr %a\n  ret "
     "void\n}\n" PRODUCER("clang version 22"),
     false},
    {"rustc at opt-level 0", INTERNAL("", "") PRODUCER("rustc version 1.90.0"), false},
    {"rustc at opt-level 2", INTERNAL("fastcc", "") PRODUCER("rustc version 1.90.0"), true},
};

static void test_fitted(void **state) {
    const FittedRow *row = *state;
    const BoundCase bound = test_bind(row->code, "\"function\": \"f\", \"args\": []");
    assert_int_equal(test_run_case(&bound).fitted_entry, row->fitted);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_number_that_looks_like_a_tagged_pointer),
        cmocka_unit_test(test_a_global_that_main_leaves_is_internal),
        cmocka_unit_test(test_effects_hold_no_address),
        cmocka_unit_test(test_costs_span_the_layouts),
        cmocka_unit_test(test_a_made_expectation_holds_no_address),
        cmocka_unit_test(test_an_expected_stop),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    failures += RUN_ROWS(test_contrast, contrast_rows);
    failures += RUN_ROWS(test_layouts_move_addresses, address_rows);
    failures += RUN_ROWS(test_expectation, expectation_rows);
    failures += RUN_ROWS(test_writer, writer_rows);
    failures += RUN_ROWS(test_fitted, fitted_rows);
    return failures != 0;
}
