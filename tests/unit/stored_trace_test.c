/* stored_trace_test.c: what a stored trace keeps, and the first difference of two runs. */
#include "engine/run/cases/observe.h"
#include "engine/run/difference/first_difference.h"
#include "engine/run/trace/stored_trace.h"
#include "tests/support/cases.h"
#include "tests/support/support.h"

#define LONG_RAMP "\"function\": \"ramp\", \"args\": [{\"zeros\": 16}, 300, 16]"

static const char *ring(void) { return test_read("tests/data/cases/ring.O0.ll"); }

static Text packed(const Trace *trace) {
    Buffer out = {0};
    trace_pack(trace, &out);
    return buffer_finish(&out, test_arena());
}

/* As it is read back from the store. */
static Trace trace_of(const char *code, const char *keys) {
    const BoundCase bound = test_bind(code, keys);
    Trace trace, unpacked;
    Error error;
    case_trace(test_arena(), &bound, test_run_case(&bound).costs.steps, NO_STEP, &trace);
    assert_succeeds(trace_unpack(test_arena(), packed(&trace), &unpacked, &error), &error);
    assert_true(text_equal(packed(&trace), packed(&unpacked)));
    return unpacked;
}

static const char *describe(const Trace *trace, uint32_t index) {
    const TraceEvent *event = &trace->events.items[index];
    Buffer out = {0};
    buffer_format(
        &out, "%.*s s%u=",
        TEXT_FORMAT(trace->functions.items[trace->frames.items[event->frame].function].symbol),
        event->statement);
    run_value_spell(event->value.kind, event->value.bits, trace->texts.items, &out);
    return buffer_finish(&out, test_arena()).bytes;
}

static void test_a_value_leads_to_its_origin(void **state) {
    (void)state;
    const Trace trace = trace_of(test_read("tests/data/trace/nest.ll"), "\"argv\": []");
    static const char *const chain[] = {"main s6=2", "twice s3=2", "twice s2=2", "twice s1=2",
                                        "twice s0=2"};
    uint32_t event = trace.events.count - 1;
    while (strcmp(describe(&trace, event), chain[0]) != 0)
        assert_true(event-- > 0);
    const TraceFrame *callee = &trace.frames.items[trace.events.items[event + 1].frame];
    assert_string_equal(describe(&trace, trace.arguments.items[callee->first_argument].origin),
                        "main s4=1");
    for (size_t i = 0; i < COUNT_OF(chain); event = trace.events.items[event].value.origin, i++)
        assert_string_equal(describe(&trace, event), chain[i]);
    assert_int_equal(event, TRACE_NONE);
}

static void test_a_long_run_keeps_its_start_and_end(void **state) {
    (void)state;
    const Trace trace = trace_of(ring(), LONG_RAMP);
    const TraceEvent *events = trace.events.items;
    uint32_t gaps = 0, turn = TRACE_NONE;
    for (uint32_t i = 1; i < trace.events.count; i++) {
        gaps += events[i].step - events[i - 1].step > 1;
        turn = events[i].iteration == TRACE_NONE ? turn : events[i].iteration;
    }
    assert_int_equal(gaps, 1);
    assert_int_equal(events[0].step, 0);
    assert_int_equal(events[trace.events.count - 1].step, trace.step_count - 1);
    assert_in_range(trace.events.count, TRACE_WINDOW_STEPS * 2 - 50, TRACE_WINDOW_STEPS * 5 / 2);
    assert_int_equal(trace.iterations.items[turn].count, 300);
    assert_true(trace.held.count > 0);
}

/* The inner cycle has two entries, and %n shares its register with the phi that counts it down. */
static const char tangle[] = "define i32 @inner(i32 %n, i32 %side) {\n"
                             "entry:\n  %odd = trunc i32 %side to i1\n"
                             "  br i1 %odd, label %a, label %b\n"
                             "a:\n  %i = phi i32 [%n, %entry], [%less, %b]\n  br label %b\n"
                             "b:\n  %j = phi i32 [%n, %entry], [%i, %a]\n"
                             "  %less = sub i32 %j, 1\n  %more = icmp sgt i32 %less, 0\n"
                             "  br i1 %more, label %a, label %exit\n"
                             "exit:\n  ret i32 %side\n}\n"
                             "define void @f() {\n"
                             "entry:\n  br label %loop\n"
                             "loop:\n  %k = phi i32 [0, %entry], [%next, %loop]\n"
                             "  %got = call i32 @inner(i32 3, i32 %k)\n"
                             "  %next = add i32 %got, 1\n  %on = icmp slt i32 %next, 2000\n"
                             "  br i1 %on, label %loop, label %exit\n"
                             "exit:\n  ret void\n}\n";

/* The iterations and arguments of the innermost frame at the first event of a step. */
static const char *stack_at(const BoundCase *bound, uint64_t step_count, uint64_t focus,
                            uint64_t step) {
    Trace trace;
    case_trace(test_arena(), bound, step_count, focus, &trace);
    const TraceEvent *event = trace.events.items;
    while (event->step < step)
        event++;
    assert_int_equal(event->step, step);
    const TraceFrame *frame = &trace.frames.items[event->frame];
    const char *text = test_format("s%u", event->statement);
    for (uint32_t i = event->iteration; i != TRACE_NONE; i = trace.iterations.items[i].parent)
        text = test_format("%s (%u)", text, (unsigned)trace.iterations.items[i].count);
    for (uint32_t i = 0; i < frame->argument_count; i++)
        text = test_format("%s %u", text,
                           (unsigned)trace.arguments.items[frame->first_argument + i].bits);
    return text;
}

static void test_a_window_may_start_anywhere(void **state) {
    (void)state;
    const BoundCase bound = test_bind(tangle, "\"function\": \"f\"");
    const uint64_t step_count = test_run_case(&bound).costs.steps;
    for (uint64_t step = 2 * TRACE_WINDOW_STEPS; step < 2 * TRACE_WINDOW_STEPS + 40; step++)
        assert_string_equal(stack_at(&bound, step_count, step + TRACE_WINDOW_STEPS / 2 - 5, step),
                            stack_at(&bound, step_count, step - 100, step));
}

static void test_an_endless_run_keeps_its_start(void **state) {
    (void)state;
    const BoundCase bound = test_bind("define void @f() {\n  br label %a\na:\n  br label %a\n}\n",
                                      "\"function\": \"f\"");
    Trace trace;
    case_trace(test_arena(), &bound, bound.limits.steps, NO_STEP, &trace);
    assert_int_equal(trace.step_count, bound.limits.steps);
    assert_in_range(trace.events.count, TRACE_WINDOW_STEPS - 2, TRACE_WINDOW_STEPS + 2);
}

typedef struct {
    const char *name, *ending, *keys;
    uint64_t step_limit;
} CheckpointRow;

static const CheckpointRow checkpoints[] = {
    {"a checkpoint before a return", "ret i32 0", "\"function\": \"main\""},
    {"a checkpoint before exit handlers", "ret i32 0", "\"argv\": []"},
    {"a checkpoint before exit", "call void @exit(i32 3)\n  ret i32 0", "\"argv\": []"},
    {"a checkpoint before a trap", "store i8 0, ptr null\n  ret i32 0", "\"argv\": []"},
    {"a checkpoint before the limit", "ret i32 0", "\"argv\": []", 1000000},
};

static void test_checkpoint(void **state) {
    const CheckpointRow *row = *state;
    BoundCase bound = test_bind(
        test_replace(test_read("tests/data/cases/churn.ll"), "ret i32 0", row->ending), row->keys);
    bound.limits.steps = row->step_limit ? row->step_limit : bound.limits.steps;
    RunSummary summary;
    RunProfile profile;
    Trace resumed, whole;
    case_observe(test_arena(), &bound, &summary, &profile, &resumed);
    case_trace(test_arena(), &bound, summary.costs.steps, NO_STEP, &whole);
    assert_true(summary.outcome != OUTCOME_UNSUPPORTED && summary.costs.steps >= 1000000);
    assert_true(text_equal(packed(&resumed), packed(&whole)));
}

static void test_the_last_event_is_the_trap(void **state) {
    (void)state;
    const Trace trace = trace_of(test_read("tests/data/cases/values.ll"),
                                 "\"function\": \"element\", \"args\": [{\"zeros\": 4}, 1]");
    assert_string_equal(describe(&trace, trace.events.count - 1), "element s1=");
}

static void test_a_vector_is_text(void **state) {
    (void)state;
    const Trace trace = trace_of(test_read("tests/data/cases/values.ll"),
                                 "\"function\": \"pair\", \"args\": [[1, [2, 3]]]");
    assert_contains(describe(&trace, 0), "pair s0=[-1,");
}

static void test_a_cut_trace_is_refused(void **state) {
    (void)state;
    const Trace trace = trace_of(test_read("tests/data/trace/nest.ll"), "\"argv\": []");
    const Text blob = packed(&trace);
    for (size_t length = 0; length < blob.length; length++)
        assert_false(
            trace_unpack(test_arena(), text_slice(blob, 0, length), &(Trace){0}, &(Error){0}));
}

typedef struct {
    const char *name, *file, *keys;
    const char *edits[7]; /* pairs of old and new */
    const char *description;
} DifferenceRow;

static const DifferenceRow differences[] = {
    {"in the omitted middle",
     "cases/ring.O0.ll",
     LONG_RAMP,
     {"[ 222,", "[ 223,"},
     "first differs at ring.c:41, iteration (150,7): 223, was 222"},
    {"a branch",
     "cases/ring.O0.ll",
     LONG_RAMP,
     {"%4, 150", "%4, 151"},
     "first differs at ring.c:41, iteration (150,0): goes to ring.c:41, went to ring.c:41"},
    {"below an added line",
     "cases/ring.O0.ll",
     LONG_RAMP,
     {"[ 222,", "[ 223,", "(line: 42,", "(line: 43,", "(line: 41,", "(line: 42,"},
     "first differs at ring.c:42, iteration (150,7): 223, was 222"},
    {"a return in a callee",
     "cases/ring.O0.ll",
     "\"function\": \"classify\", \"args\": [777]",
     {"%0, 777", "%0, 778"},
     "first differs at ring.c:30: returns 0, was 1"},
    {"another place",
     "cases/ring.O0.ll",
     LONG_RAMP,
     {"sext i32 %8 to i64", "sext i32 1 to i64"},
     "first differs at ring.c:41, iteration (0,0): stores at byte 1, was 0"},
    {"without debug info",
     "trace/nest.ll",
     "\"argv\": []",
     {"shl i32 %x, 1", "shl i32 %x, 2"},
     "first differs at block entry of twice, iteration (1,1): 4, was 2"},
    {"in nothing that is compared",
     "trace/nest.ll",
     "\"argv\": []",
     {"%d\\0A", "%x\\0A"},
     "where they can be aligned, the runs agree as far as block exit of main"},
};

static RunDifference find_difference(const char *old, const char *now, const char *keys,
                                     ComparedRun *after) {
    const BoundCase bounds[] = {test_bind(old, keys), test_bind(now, keys)};
    ComparedRun before = {&bounds[0], test_run_case(&bounds[0]).costs.steps};
    *after = (ComparedRun){&bounds[1], test_run_case(&bounds[1]).costs.steps};
    RunDifference difference;
    first_difference_find(test_arena(), &before, after, &difference);
    return difference;
}

static void test_difference(void **state) {
    const DifferenceRow *row = *state;
    const char *old = test_read(test_format("tests/data/%s", row->file)), *now = old;
    for (const char *const *edit = row->edits; *edit; edit += 2)
        now = test_replace(now, edit[0], edit[1]);
    ComparedRun after;
    const RunDifference difference = find_difference(old, now, row->keys, &after);
    assert_text_equal(difference.description, row->description);
    bool kept = false;
    for (uint32_t i = 0; i < after.trace.events.count; i++)
        kept |= after.trace.events.items[i].step == difference.step_after &&
                after.trace.events.items[i].statement == difference.place.statement;
    assert_true(kept);
}

static void test_optimizing_is_no_difference(void **state) {
    (void)state;
    const char *optimized = test_read("tests/data/cases/ring.O2.ll");
    static const char *const cases[] = {LONG_RAMP, "\"argv\": [], \"stdin\": \"2\""};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const RunDifference difference =
            find_difference(ring(), optimized, cases[i], &(ComparedRun){0});
        if (difference.found)
            fail_msg("%s", test_string(difference.description));
    }
}

typedef struct {
    const char *name, *body;
    const char *edits[5]; /* what an optimizer might do: pairs of old and new */
} LikenessRow;

#define AT(line, column) ", !dbg !" #line #column "\n"

static const LikenessRow likenesses[] = {
    {"a call that is folded away",
     "call void @g(i32 1)" AT(2, 1) "call void @g(i32 2)" AT(3, 1),
     {"call void @g(i32 1)" AT(2, 1), ""}},
    {"lines that match by chance",
     "store i32 1, ptr @v" AT(2, 1) "store i32 2, ptr @v" AT(3, 1) "load i32, ptr @v" AT(
         3, 2) "store i32 3, ptr @v" AT(4, 2) "store i32 4, ptr @v" AT(5, 2),
     {"store i32 1, ptr @v" AT(2, 1), "",
      "load i32, ptr @v" AT(3, 2) "store i32 3, ptr @v" AT(4, 2) "store i32 4, ptr @v" AT(5, 2),
      ""}},
    {"another store on the line",
     "store i32 1, ptr @v" AT(2, 1) "load i32, ptr @v" AT(2, 2),
     {"store i32 1, ptr @v" AT(2, 1) "load i32, ptr @v", "store i32 2, ptr @v"}},
    {"an undefined value", "store i32 1, ptr @v" AT(2, 1), {"i32 1, ptr", "i32 poison, ptr"}},
    {"the hash of an address",
     "%p = call ptr @malloc(i64 1)\n%n = ptrtoint ptr %p to i32\nstore i32 %n, ptr @v" AT(2, 1),
     {"@v =", "@unused = global i8 0\n@v ="}},
    {"a tagged pointer",
     "%n = xor i64 ptrtoint (ptr @v to i64), -281474976710656\nstore i64 %n, ptr @v" AT(2, 1),
     {"@v =", "@unused = global i8 0\n@v ="}},
};

static void test_likeness(void **state) {
    const LikenessRow *row = *state;
    const char *old = test_format(
        "@v = global i64 0\ndeclare ptr @malloc(i64)\n"
        "define void @f() !dbg !0 {\n%sret void\n}\n"
        "define void @g(i32 %%x) !dbg !1 {\nstore i32 %%x, ptr @v, !dbg !2\nret void\n}\n"
        "!0 = distinct !DISubprogram(name: \"f\", file: !3, line: 1)\n"
        "!1 = distinct !DISubprogram(name: \"g\", file: !3, line: 9)\n"
        "!2 = !DILocation(line: 9, column: 1, scope: !1)\n"
        "!3 = !DIFile(filename: \"x.c\", directory: \".\")\n",
        row->body);
    for (int place = 0; place < 8; place++)
        old = test_format("%s!%d%d = !DILocation(line: %d, column: %d, scope: !0)\n", old,
                          2 + place / 2, 1 + place % 2, 2 + place / 2, 1 + place % 2);
    const char *now = old;
    for (const char *const *edit = row->edits; *edit; edit += 2)
        now = test_replace(now, edit[0], edit[1]);
    const RunDifference difference =
        find_difference(old, now, "\"function\": \"f\"", &(ComparedRun){0});
    if (difference.found)
        fail_msg("%s", test_string(difference.description));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_value_leads_to_its_origin),
        cmocka_unit_test(test_a_long_run_keeps_its_start_and_end),
        cmocka_unit_test(test_a_window_may_start_anywhere),
        cmocka_unit_test(test_an_endless_run_keeps_its_start),
        cmocka_unit_test(test_the_last_event_is_the_trap),
        cmocka_unit_test(test_a_vector_is_text),
        cmocka_unit_test(test_a_cut_trace_is_refused),
        cmocka_unit_test(test_optimizing_is_no_difference),
    };
    return RUN_ROWS(test_difference, differences) + RUN_ROWS(test_likeness, likenesses) +
           RUN_ROWS(test_checkpoint, checkpoints) + cmocka_run_group_tests(tests, NULL, NULL);
}
